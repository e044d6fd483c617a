/* The rows of shares, and the tree that they make at present or in a period. */
#ifndef FAIRSHARE_CLI_SHARES_H
#define FAIRSHARE_CLI_SHARES_H

#include "input.h"
#include "tables.h"

#define SHARE_COLUMNS "name, parent, weight, options, valid_from, valid_to"

/* The name of a constraint, by which the two tables that load makes are known. */
#define LOAD_MARK "kept_by_fairshare_load"

/* Queries with those columns. A file is closed, and its text stays bound to $content. */
extern const char *shares_of_file(Input *input);
extern const char *shares_of_table(const UserTable *table);
extern const char *shares_with_history(const UserTable *table, const char *history);

/* The table in which load keeps the other rows of this one, as SQL; NULL if there is none. */
extern const char *shares_history_table(const UserTable *table);

/* Bind $tree to their tree. If any has a date, bind $shares to the rows, and $tree to the tree of the
 * present; report and history do that themselves, or choose a period. */
extern void shares_bind(const char *rows, const char *source, bool may_have_dates);
extern bool shares_have_dates(void);

/* A query for the names that --under shows of a tree. */
#define MEMBERS_OF(tree)                                                                           \
	"SELECT array_agg(name) FROM share_nodes(" tree ") WHERE $under = ANY (path)"

/* Bind $tree and $members as they are at $now. Neither this nor the next does anything without dates. */
extern void bind_present_tree(void);

/*
 * Bind $tree to every share of $during, each under its last parent; $members to those that were within
 * --under at some time of it; and $changes to the times at which the tree changes.
 */
extern void bind_period_tree(void);

/* After that: whether $during has more than one stretch. */
extern bool tree_changes(void);

#endif
