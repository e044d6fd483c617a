#include "session.h"

#include "common/string.h"
#include "options.h"
#include "server.h"
#include "site.h"

static bool throwaway;
static const char *schema;

static bool
is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

bool
session_is_throwaway(void)
{
	return throwaway;
}

const char *
our_type(const char *name)
{
	return psprintf("%s.%s", schema, name);
}

static void
check_extension(void)
{
	PGresult *result = query(
		"SELECT pg_catalog.current_database(), extversion, extnamespace::pg_catalog.regnamespace,"
		"       EXISTS (SELECT FROM pg_catalog.pg_available_extensions"
		"               WHERE name OPERATOR(pg_catalog.=) 'fairshare' AND default_version OPERATOR(pg_catalog.=) '" FAIRSHARE_VERSION
		"') "
		"FROM (SELECT) one LEFT JOIN pg_catalog.pg_extension ON extname OPERATOR(pg_catalog.=) 'fairshare'");
	const char *database = PQgetvalue(result, 0, 0), *version = field_copy(result, 0, 1);
	const char *remedy = *PQgetvalue(result, 0, 3) == 't' ? "Run"
														  : "Install fairshare " FAIRSHARE_VERSION
															" on its server, and run";

	if (version == NULL)
		pg_fatal("the extension is not in database \"%s\". %s CREATE EXTENSION fairshare there.",
				 database, remedy);
	if (strverscmp(version, FAIRSHARE_VERSION) > 0)
		pg_fatal(
			"the extension in database \"%s\" is of release %s, and this command of %s. Use the command of %s.",
			database, version, FAIRSHARE_VERSION, version);
	if (strcmp(version, FAIRSHARE_VERSION) != 0)
		pg_fatal(
			"the extension in database \"%s\" is of release %s, and this command needs %s. %s ALTER EXTENSION fairshare UPDATE there.",
			database, version, FAIRSHARE_VERSION, remedy);
	schema = field_copy(result, 0, 2);
	PQclear(result);
}

/* Users' tables are found by their own search path, and the extension after it. */
static void
apply_settings(void)
{
	bind_text("schema", "text", schema);
	bind_text("timezone", "text", option(OPTION_TIMEZONE));
	execute(
		"SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), $schema), false),"
		"       set_config('client_min_messages', 'warning', false), set_config('datestyle', 'ISO', false),"
		"       set_config('intervalstyle', 'postgres', false), set_config('extra_float_digits', '1', false),"
		"       set_config('standard_conforming_strings', 'on', false), set_config('jit', 'off', false)");
	if (option_given(OPTION_TIMEZONE))
	{
		query_speak_of("--timezone");
		execute("SELECT set_config('timezone', $timezone, false)");
		query_speak_of(NULL);
	}

	/* The server's own zone may be POSIX's JST-9, which the extension takes only as <JST>-9. */
	execute("SELECT set_config('timezone', regexp_replace(current_setting('timezone'),"
			"                  '^([A-Z]+)([-+]?0?[1-9][0-9:]*)$', '<\\1>\\2'), false)");
	bind_query("timezone", "text", "SELECT current_setting('timezone')");
}

/* Within these, no sum of a time and a length leaves what the server can hold. */
static void
check_range(const char *name, const char *value, const char *type)
{
	if (strcmp(type, "timestamptz") == 0 &&
		query_value("SELECT 1 WHERE $%s NOT BETWEEN '0001-01-01' AND '9999-12-31 24:00'", name))
		pg_fatal("--%s is \"%s\", which is not in the years 1 to 9999", name, value);
	if (strcmp(type, "interval") == 0 && query_value("SELECT 1 WHERE $%s <= '0'", name))
		pg_fatal("--%s is \"%s\", which is not more than zero", name, value);
	if (strcmp(type, "interval") == 0 && query_value("SELECT 1 WHERE $%s > '1000 years'", name))
		pg_fatal("--%s is \"%s\", which is more than 1000 years", name, value);
}

void
bind_typed(OptionId id, const char *value, const char *type, const char *expression)
{
	bind_text("typed", "text", value);
	query_speak_of(psprintf("--%s", options[id].name));
	bind_query(options[id].name, type, psprintf("SELECT %s", expression));
	query_speak_of(NULL);
	check_range(options[id].name, value, type);
}

static void
bind_option(OptionId id, const char *type, const char *expression)
{
	bind_typed(id, option(id), type, expression);
}

static void
bind_options(void)
{
	const char *list = "regexp_split_to_array($typed, ' *, *')";

	bind_text("guarantee", "text", option(OPTION_GUARANTEE));
	bind_text("method", "text", option(OPTION_METHOD));
	bind_text("under", "text", option(OPTION_UNDER));
	bind_text("depth", "bigint", option(OPTION_DEPTH));
	bind_text("fraction", "float8", option(OPTION_FRACTION));
	if (site_is_given() && !option_given(OPTION_NOW))
		bind_typed(OPTION_NOW, psprintf(INT64_FORMAT, site_time()), "timestamptz",
				   "to_timestamp($typed::bigint)");
	else
		bind_option(OPTION_NOW, "timestamptz", "$typed::timestamptz");
	bind_option(OPTION_EXECUTING, "text[]", list);
	bind_option(OPTION_QUEUED, "text[]", list);
	bind_option(OPTION_POLICIES, "text[]", list);
	bind_option(OPTION_PARTITION, "text[]", list);
	bind_option(OPTION_QOS, "text[]", list);
	bind_option(OPTION_STATUS, "text[]", list);

	bind_text("roles", "jsonb", "{}");
	for (const SimpleStringListCell *column = option_values(OPTION_COLUMN); column;
		 column = column->next)
	{
		bind_text("role", "text", pnstrdup(column->val, strcspn(column->val, "=")));
		bind_text("heading", "text", strchr(column->val, '=') + 1);
		bind_query("roles", "jsonb", "SELECT $roles || jsonb_build_object($role, $heading)");
	}
}

/* Unlike connectDatabase, this sets nothing that a pooler's next client would get. */
static PGconn *
open_connection(void)
{
	const char *keywords[] = {"dbname", "password", "client_encoding", "fallback_application_name",
							  NULL};
	const char *values[] = {option(OPTION_DBNAME), NULL, "UTF8", "fairshare", NULL};
	PGconn *connection = PQconnectdbParams(keywords, values, true);

	if (PQstatus(connection) == CONNECTION_BAD && PQconnectionNeedsPassword(connection))
	{
		PQfinish(connection);
		values[1] = simple_prompt("Password: ", false);
		connection = PQconnectdbParams(keywords, values, true);
	}
	return connection;
}

static void
connect_to_database(void)
{
	throwaway = command->id != LOAD &&
				(option_given(OPTION_JOBS) || site_gives_jobs() ||
				 (option_given(OPTION_VERSUS) && option_given(OPTION_SHARES))) &&
				!option_given(OPTION_SHARES_TABLE) && !option_given(OPTION_NODES_TABLE) &&
				!option_given(OPTION_GRANTS_TABLE) && !option_given(OPTION_DBNAME) &&
				!is_set("PGDATABASE") && !is_set("PGSERVICE");
	if (throwaway)
		server_start();
	query_use(open_connection());
}

void
session_begin(const char *mode)
{
	connect_to_database();
	execute("BEGIN %s", mode);
	execute("SET LOCAL client_min_messages = warning");
	check_extension();
}

void
session_open(void)
{
	connect_to_database();
	check_extension();
	apply_settings();
	bind_options();
}
