#include "cli/session.h"

#include "common/string.h"
#include "cli/options.h"
#include "cli/query.h"
#include "cli/server.h"

static bool throwaway;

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

/* The first words of a remedy. To ask for them makes the server read the file of every extension. */
static const char *
remedy(void)
{
	PGresult *result = query(
		"SELECT FROM pg_catalog.pg_available_extensions WHERE name OPERATOR(pg_catalog.=) 'fairshare'"
		" AND default_version OPERATOR(pg_catalog.=) '" FAIRSHARE_VERSION "'");

	if (PQntuples(result) > 0)
		return "Run";
	return "Install fairshare " FAIRSHARE_VERSION " on its server, and run";
}

static void
check_extension(void)
{
	enum
	{
		DATABASE,
		VERSION,
		SCHEMA,
	};
	PGresult *result = query(
		"SELECT pg_catalog.current_database(), extversion, extnamespace::pg_catalog.regnamespace "
		"FROM (SELECT) one LEFT JOIN pg_catalog.pg_extension ON extname OPERATOR(pg_catalog.=) 'fairshare'");
	const char *database = PQgetvalue(result, 0, DATABASE);
	const char *version = field_copy(result, 0, VERSION);

	if (version == NULL)
		pg_fatal("the extension is not in database \"%s\". %s CREATE EXTENSION fairshare there.",
				 database, remedy());
	if (strverscmp(version, FAIRSHARE_VERSION) > 0)
		pg_fatal(
			"the extension in database \"%s\" is of release %s, and this command of %s. Use the command of %s.",
			database, version, FAIRSHARE_VERSION, version);
	if (strcmp(version, FAIRSHARE_VERSION) != 0)
		pg_fatal(
			"the extension in database \"%s\" is of release %s, and this command needs %s. %s ALTER EXTENSION fairshare UPDATE there.",
			database, version, FAIRSHARE_VERSION, remedy());
	query_find_in(field_copy(result, 0, SCHEMA));
	PQclear(result);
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

static bool
names_database(void)
{
	return option_given(OPTION_DBNAME) || is_set("PGDATABASE") || is_set("PGSERVICE");
}

/* Whether a table is named, or must give the jobs. To set two users against each other takes only shares. */
static bool
needs_tables(void)
{
	if (command->id == LOAD || option_given(OPTION_SHARES_TABLE) ||
		option_given(OPTION_NODES_TABLE) || option_given(OPTION_GRANTS_TABLE) ||
		option_given(OPTION_PRICES_TABLE))
		return true;
	if (option_given(OPTION_VERSUS) && option_given(OPTION_SHARES))
		return false;
	return !option_given(OPTION_JOBS) && !site_gives_jobs();
}

void
session_begin(const char *mode)
{
	throwaway = !names_database() && !needs_tables();
	if (throwaway)
		server_start();
	query_use(open_connection());
	PQclear(query(psprintf("BEGIN %s; SET LOCAL client_min_messages = warning", mode)));
	check_extension();
}

void
session_commit(void)
{
	PQclear(query("COMMIT"));
}
