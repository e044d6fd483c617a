/* The connection, and calls over it. Any error ends the command. */
#ifndef FAIRSHARE_CLI_QUERY_H
#define FAIRSHARE_CLI_QUERY_H

#include "cli/cli.h"

/* Take a connection for all queries, and close it. */
extern void query_use(PGconn *opened);
extern void query_disconnect(void);

/* Stop the query in hand, if any. This is safe in a signal handler. */
extern void query_cancel(void);

extern PGresult *query(const char *sql);

/* Say where the extension is, as SQL, before any of its functions is called. */
extern void query_find_in(const char *schema);

/* The rows of one of those, which has at most three arguments. */
extern PGresult *call(const char *function, int count, const char *const *arguments);

/* The columns of fairshare_reply. It has one row or, with --split, one for each page. */
enum
{
	REPLY_FILE,
	REPLY_SHARE,
	REPLY_CONTENT,
	REPLY_ALERTS, /* NULL unless the answer raises alerts */
	REPLY_DOUBT,
};

/* A call of fairshare_take. It goes by the fast path, on which the server copies the bytes least often. */
extern void send_piece(const char *name, const char *bytes, int length, bool last);

/* A copy of a field, or NULL. */
extern char *field_copy(const PGresult *result, int row, int column);

#endif
