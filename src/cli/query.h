/*
 * Queries with named parameters.
 *
 * A query is a printf format whose arguments are other SQL of ours, or quoted names. What users type
 * or files hold is bound to a name, and the query says $name.
 */
#ifndef FAIRSHARE_CLI_QUERY_H
#define FAIRSHARE_CLI_QUERY_H

#include "cli.h"

/* Take a connection for all queries, and close it. */
extern void query_use(PGconn *opened);
extern void query_disconnect(void);

/* Stop the query in hand, if any. This is safe in a signal handler. */
extern void query_cancel(void);

/* The value is not copied, and may be NULL. A name that is bound again loses its old value. */
extern void bind_text(const char *name, const char *type, const char *value);
extern void bind_boolean(const char *name, bool value);
extern void bind_bigint(const char *name, int64 value);
extern void bind_bytes(const char *name, const char *bytes, int length);

/* The length of the text that is bound to a name; 0 if none is. */
extern int64 bound_length(const char *name);

/* A table's or a column's name, as SQL. */
extern const char *quoted_name(const char *name);

/* Any error ends the command. */
extern PGresult *query(const char *format, ...) pg_attribute_printf(1, 2);
extern PGresult *query_binary(const char *sql);

#define execute(...) PQclear(query(__VA_ARGS__))

/* The rows of one of the extension's functions, which has at most three arguments. */
extern PGresult *call(const char *function, int count, const char *const *arguments);

/* A call of fairshare_take. It goes by the fast path, on which the server copies the bytes least often. */
extern void send_piece(const char *name, const char *bytes, int length, bool last);

/* The first field of the first row, or NULL. The result is then gone. */
extern char *first_value(PGresult *result);

#define query_value(...) first_value(query(__VA_ARGS__))

/* The same, bound to a name. */
extern char *bind_query(const char *name, const char *type, const char *sql);

/* A copy of a field, or NULL. */
extern char *field_copy(const PGresult *result, int row, int column);

/* The file or table that the server's errors and warnings are about, or NULL. */
extern void query_speak_of(const char *subject);

/* If a later query fails with the same error as this one would, the error is about `whose`. */
extern void query_suspect(const char *sql, const char *whose);

#endif
