#include "cli/query.h"

#include <poll.h>
#include <signal.h>
#include <time.h>

/* Work that is over within so many seconds shows no progress. */
#define PATIENCE 2

static PGconn *connection;
static PGcancel *canceller;
static volatile sig_atomic_t query_in_hand;
static const char *our_schema;
static char stage[64]; /* of the call in hand, as the extension last told it */

static void
log_result(enum pg_log_level level, const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
	const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);

	if (message == NULL)
		log_lines(level, PG_LOG_PRIMARY, PQerrorMessage(connection));
	else
		pg_log_generic(level, PG_LOG_PRIMARY, "%s", message);
	if (detail)
		pg_log_generic(level, PG_LOG_DETAIL, "%s", detail);
	if (hint)
		pg_log_generic(level, PG_LOG_HINT, "%s", hint);
}

static void
on_notice(void *unused, const PGresult *result)
{
	const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);

	if (severity && strcmp(severity, "INFO") == 0)
		strlcpy(stage, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY), sizeof(stage));
	else
		log_result(PG_LOG_WARNING, result);
}

void
query_use(PGconn *opened)
{
	connection = opened;
	if (PQstatus(connection) != CONNECTION_OK)
	{
		log_lines(PG_LOG_ERROR, PG_LOG_PRIMARY, PQerrorMessage(connection));
		exit(EXIT_TROUBLE);
	}
	canceller = PQgetCancel(connection);
	PQsetNoticeReceiver(connection, on_notice, NULL);
}

void
query_disconnect(void)
{
	PQfinish(connection);
	connection = NULL;
}

void
query_cancel(void)
{
	char unheard[256];

	if (query_in_hand)
		PQcancel(canceller, unheard, sizeof(unheard));
}

static PGresult *
checked(PGresult *result)
{
	query_in_hand = false;
	if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
	{
		log_result(PG_LOG_ERROR, result);
		exit(EXIT_TROUBLE);
	}
	return result;
}

PGresult *
query(const char *sql)
{
	query_in_hand = true;
	return checked(PQexec(connection, sql));
}

/* Whatever fails here, PQgetResult reports. */
static void
await_result(void)
{
	time_t began = time(NULL);

	strlcpy(stage, "working", sizeof(stage));
	while (PQisBusy(connection))
	{
		(void) poll(&(struct pollfd){PQsocket(connection), POLLIN}, 1, 1000);
		if (!PQconsumeInput(connection))
			break;
		if (time(NULL) - began >= PATIENCE)
			progress_show("%s (%d s)", stage, (int) (time(NULL) - began));
	}
	progress_clear();
}

static PGresult *
query_with(const char *sql, int count, const char *const *arguments)
{
	query_in_hand = true;
	PQsendQueryParams(connection, sql, count, NULL, arguments, NULL, NULL, false);
	await_result();

	PGresult *result = checked(PQgetResult(connection));

	PQgetResult(connection); /* there is no other, but libpq must be asked */
	return result;
}

void
query_find_in(const char *schema)
{
	our_schema = schema;
}

PGresult *
call(const char *function, int count, const char *const *arguments)
{
	static const char *const lists[] = {"", "$1", "$1, $2", "$1, $2, $3"};

	return query_with(psprintf("SELECT * FROM %s.%s(%s)", our_schema, function, lists[count]),
					  count, arguments);
}

static Oid
find_take(void)
{
	const char *signature =
		psprintf("%s.fairshare_take(pg_catalog.text, pg_catalog.bytea, boolean)", our_schema);
	PGresult *found =
		query_with("SELECT $1::pg_catalog.regprocedure::pg_catalog.oid", 1, &signature);
	Oid function = atooid(PQgetvalue(found, 0, 0));

	PQclear(found);
	return function;
}

void
send_piece(const char *name, const char *bytes, int length, bool last)
{
	static Oid function;
	int unused, unused_length;
	char flag = (char) last;
	const PQArgBlock arguments[] = {{(int) strlen(name), false, {(int *) name}},
									{length, false, {(int *) bytes}},
									{1, false, {(int *) &flag}}};

	if (function == InvalidOid)
		function = find_take();
	query_in_hand = true;
	PQclear(checked(PQfn(connection, (int) function, &unused, &unused_length, false, arguments,
						 lengthof(arguments))));
}

char *
field_copy(const PGresult *result, int row, int column)
{
	if (PQgetisnull(result, row, column))
		return NULL;
	return pg_strdup(PQgetvalue(result, row, column));
}
