/* Users' tables and views, and which of their columns has each role. */
#ifndef FAIRSHARE_CLI_TABLES_H
#define FAIRSHARE_CLI_TABLES_H

#include "options.h"

typedef struct UserTable
{
	const char *name;	  /* as it was typed */
	const char *relation; /* as SQL; if it does not exist, what to create */
	bool exists;
	const char *summary; /* for a table of usage summaries, an expression for their sum */
	PGresult *columns;	 /* name, and its type's category */
	PGresult *roles;	 /* role, type, column, and the unit in its name */
} UserTable;

/* By its name as that is spelt, or else as SQL would read it. */
extern UserTable table_find(OptionId id);

/* The same, after any other load that is creating a table. They wait until this transaction ends. */
extern UserTable table_find_to_create(OptionId id);

/* One that must exist, with the roles of `subject`: jobs, shares or grants. */
extern UserTable table_open(OptionId id, const char *subject);

/* A small one as a file would have it, for a reader. */
extern const char *table_as_csv(const UserTable *table);

extern bool table_has_column(const UserTable *table, const char *name);
extern bool table_has_role(const UserTable *table, const char *role);

/* The name of the column that has the role, or NULL. */
extern const char *table_role_column(const UserTable *table, const char *role);

/* The unit that the name of that column ends in, such as gb, or m for thousandths; or NULL. */
extern const char *table_role_unit(const UserTable *table, const char *role);

/* Returns the expression, which converts the role's column. If a query fails by it, the error names the column. */
extern const char *table_cast(const UserTable *table, const char *role, const char *expression);

/* An expression of the role's type, which is NULL if no column has the role. */
extern const char *table_role(const UserTable *table, const char *role);

#endif
