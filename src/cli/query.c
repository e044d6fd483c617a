#include "query.h"

#include <signal.h>

#include "options.h"
#include "session.h"

/* A merge binds up to 256, each of 16 resources up to 9, and all else fewer than 200. */
#define MAX_PARAMETERS 600

typedef struct Parameter
{
	const char *name;
	const char *type;
	const char *value;
	int length; /* of bytes; -1 for text */
} Parameter;

static PGconn *connection;
static PGcancel *canceller;
static volatile sig_atomic_t query_in_hand;
static const char *subject;
static SimpleStringList suspects; /* each query, and then whose it is */

static Parameter bound[MAX_PARAMETERS];
static int bound_count;

void
query_speak_of(const char *file_or_table)
{
	subject = file_or_table;
}

void
query_suspect(const char *sql, const char *whose)
{
	if (simple_string_list_member(&suspects, sql))
		return;
	simple_string_list_append(&suspects, sql);
	simple_string_list_append(&suspects, whose);
}

static const char *
message_of(const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);

	return message ? message : "";
}

/* The server does not say whose value it could not convert, so each suspect is tried alone. */
static void
blame_suspect(const PGresult *failure)
{
	const char *state = PQresultErrorField(failure, PG_DIAG_SQLSTATE);

	/* Bad data, or a type that has no such cast. */
	if (state == NULL || (strncmp(state, "22", 2) != 0 && strcmp(state, "42846") != 0))
		return;
	if (PQtransactionStatus(connection) == PQTRANS_INERROR)
		PQclear(PQexec(connection, "ROLLBACK"));
	query_in_hand = true;
	for (const SimpleStringListCell *cell = suspects.head; cell; cell = cell->next->next)
		if (strcmp(message_of(PQexec(connection, cell->val)), message_of(failure)) == 0)
		{
			subject = cell->next->val;
			break;
		}
	query_in_hand = false;
}

/* The extension begins a message with the line, if there is one. */
static void
log_result(enum pg_log_level level, const PGresult *result)
{
	const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
	const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
	const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);

	if (message == NULL)
		log_lines(level, PG_LOG_PRIMARY, PQerrorMessage(connection));
	else if (subject == NULL)
		pg_log_generic(level, PG_LOG_PRIMARY, "%s", message);
	else
		pg_log_generic(level, PG_LOG_PRIMARY, "%s%s %s", subject,
					   strncmp(message, "line ", 5) == 0 ? "," : ":", message);
	if (detail)
		pg_log_generic(level, PG_LOG_DETAIL, "%s", detail);
	if (hint)
		pg_log_generic(level, PG_LOG_HINT, "%s", hint);
}

static void __attribute__((noreturn)) refuse_connection(void)
{
	log_lines(PG_LOG_ERROR, PG_LOG_PRIMARY, PQerrorMessage(connection));
	exit(EXIT_TROUBLE);
}

static void
on_notice(void *unused, const PGresult *result)
{
	static const char *told;

	/* A reader's warnings name jobs, which may be another share's. */
	if (!option_given(OPTION_UNDER) || subject == NULL)
		log_result(PG_LOG_WARNING, result);
	else if (subject != told)
		pg_log_warning("%s: it has oddities, which a report without --under names", subject);
	told = subject;
}

void
query_use(PGconn *opened)
{
	connection = opened;
	if (PQstatus(connection) != CONNECTION_OK)
		refuse_connection();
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

static Parameter *
find_parameter(const char *name, size_t length)
{
	for (int i = 0; i < bound_count; i++)
		if (strncmp(bound[i].name, name, length) == 0 && bound[i].name[length] == '\0')
			return &bound[i];
	return NULL;
}

static void
bind_parameter(Parameter parameter)
{
	Parameter *place = find_parameter(parameter.name, strlen(parameter.name));

	if (place == NULL && bound_count == MAX_PARAMETERS)
		pg_fatal("there are too many parameters");
	*(place ? place : &bound[bound_count++]) = parameter;
}

void
bind_text(const char *name, const char *type, const char *value)
{
	bind_parameter((Parameter){name, type, value, -1});
}

void
bind_boolean(const char *name, bool value)
{
	bind_text(name, "boolean", value ? "true" : "false");
}

void
bind_bigint(const char *name, int64 value)
{
	bind_text(name, "bigint", psprintf(INT64_FORMAT, value));
}

void
bind_bytes(const char *name, const char *bytes, int length)
{
	bind_parameter((Parameter){name, "bytea", bytes, length});
}

int64
bound_length(const char *name)
{
	const Parameter *parameter = find_parameter(name, strlen(name));

	return parameter && parameter->value ? (int64) strlen(parameter->value) : 0;
}

const char *
quoted_name(const char *name)
{
	const char *quoted = PQescapeIdentifier(connection, name, strlen(name));

	if (quoted == NULL)
		refuse_connection();
	return quoted;
}

/* A query as libpq takes it. */
typedef struct Statement
{
	StringInfoData sql;
	int count;
	const Parameter *used[MAX_PARAMETERS];
	const char *values[MAX_PARAMETERS];
	int lengths[MAX_PARAMETERS];
	int formats[MAX_PARAMETERS];
} Statement;

static void
append_parameter(Statement *statement, const char *name, size_t length)
{
	const Parameter *parameter = find_parameter(name, length);
	int number = 0;

	if (parameter == NULL)
		pg_fatal("nothing is bound to $%.*s", (int) length, name);
	while (number < statement->count && statement->used[number] != parameter)
		number++;
	statement->count = Max(statement->count, number + 1);
	statement->used[number] = parameter;
	statement->values[number] = parameter->value;
	statement->lengths[number] = parameter->length;
	statement->formats[number] = parameter->length >= 0;
	appendStringInfo(&statement->sql, "($%d::%s)", number + 1, parameter->type);
}

/* A dollar sign within quotes is a part of a name or a string. */
static void
number_parameters(Statement *statement, const char *sql)
{
	char open_quote = '\0';

	for (const char *next = sql; *next; next++)
	{
		if (*next == '$' && !open_quote)
		{
			size_t length = strspn(next + 1, "abcdefghijklmnopqrstuvwxyz_0123456789");

			append_parameter(statement, next + 1, length);
			next += length;
			continue;
		}
		if (*next == open_quote)
			open_quote = '\0';
		else if (!open_quote && (*next == '"' || *next == '\''))
			open_quote = *next;
		appendStringInfoChar(&statement->sql, *next);
	}
}

static PGresult *
checked(PGresult *result)
{
	query_in_hand = false;
	if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
	{
		blame_suspect(result);
		log_result(PG_LOG_ERROR, result);
		exit(EXIT_TROUBLE);
	}
	return result;
}

PGresult *
call(const char *function, int count, const char *const *arguments)
{
	static const char *const lists[] = {"", "$1", "$1, $2", "$1, $2, $3"};
	char *name = unconstify(char *, our_type(function)),
		 *sql = psprintf("SELECT * FROM %s(%s)", name, lists[count]);

	query_in_hand = true;

	PGresult *result =
		checked(PQexecParams(connection, sql, count, NULL, arguments, NULL, NULL, false));

	pfree(name);
	pfree(sql);
	return result;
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
	{
		const char *signature =
			psprintf("%s(pg_catalog.text, pg_catalog.bytea, boolean)", our_type("fairshare_take"));

		function = atooid(first_value(
			checked(PQexecParams(connection, "SELECT $1::pg_catalog.regprocedure::pg_catalog.oid",
								 1, NULL, &signature, NULL, NULL, false))));
	}
	query_in_hand = true;
	PQclear(checked(PQfn(connection, (int) function, &unused, &unused_length, false, arguments,
						 lengthof(arguments))));
}

static PGresult *
run(const char *sql, bool binary)
{
	Statement statement = {0};

	initStringInfo(&statement.sql);
	number_parameters(&statement, sql);
	query_in_hand = true;

	PGresult *result = PQexecParams(connection, statement.sql.data, statement.count, NULL,
									statement.values, statement.lengths, statement.formats, binary);

	pfree(statement.sql.data);
	return checked(result);
}

static PGresult *pg_attribute_printf(1, 0) run_formatted(const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);

	size_t size = vsnprintf(NULL, 0, format, again) + 1;
	char *sql = pg_malloc(size);

	va_end(again);
	vsnprintf(sql, size, format, arguments);

	PGresult *result = run(sql, false);

	pg_free(sql);
	return result;
}

PGresult *
query(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	PGresult *result = run_formatted(format, arguments);

	va_end(arguments);
	return result;
}

PGresult *
query_binary(const char *sql)
{
	return run(sql, true);
}

char *
field_copy(const PGresult *result, int row, int column)
{
	if (row >= PQntuples(result) || PQgetisnull(result, row, column))
		return NULL;
	return pg_strdup(PQgetvalue(result, row, column));
}

char *
first_value(PGresult *result)
{
	char *value = field_copy(result, 0, 0);

	PQclear(result);
	return value;
}

char *
bind_query(const char *name, const char *type, const char *sql)
{
	char *value = first_value(run(sql, false));

	bind_text(name, type, value);
	return value;
}
