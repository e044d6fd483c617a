/*
 * Asking the extension. A run is a conversation with the support functions of sql/81_asking.sql,
 * within one transaction:
 *
 * 1. fairshare_ask takes the subcommand, and its options as JSON (question.c).
 * 2. fairshare_next names a kind of file that the answer needs, and fairshare_take takes it in
 *    pieces. This repeats until none is named (input/send.c).
 * 3. fairshare_reply returns what is to be printed. Meanwhile it tells its progress in messages of
 *    the level INFO (query.c).
 */
#include "cli/cli.h"

#include "cli/input/privacy.h"
#include "cli/input/send.h"
#include "cli/options.h"
#include "cli/output/output.h"
#include "cli/output/split.h"
#include "cli/output/state.h"
#include "cli/query.h"
#include "cli/question.h"
#include "cli/session.h"

static void
open_question(const char *subcommand, const char *json, const char *subject)
{
	PQclear(call("fairshare_ask", 3, (const char *[]){subcommand, json, subject ? subject : ""}));
}

/* It is the window that a history of that period would ask sacct for. */
Window
ask_window(const char *period)
{
	session_begin("READ ONLY");
	open_question("history", period_as_json(period), NULL);

	Window window = send_time_for_window();

	session_commit();
	return window;
}

static void
send_caveat(const char *message)
{
	PQclear(call("fairshare_caveat", 1, &message));
}

/* Returns the exit status. */
static int
deliver(const PGresult *reply)
{
	if (option_given(OPTION_SPLIT))
	{
		split_write(option(OPTION_OUTPUT), reply);
		return 0;
	}

	const char *content = PQgetvalue(reply, 0, REPLY_CONTENT);
	const char *alerts = field_copy(reply, 0, REPLY_ALERTS);

	if (alerts)
		return state_settle(content, alerts, field_copy(reply, 0, REPLY_DOUBT));
	output_deliver(content);
	return 0;
}

int
ask(void)
{
	inputs_protect();
	state_open();

	/* A file or a snapshot that cannot be read ends the command before a server starts. */
	SimpleStringList paths = job_paths();

	if (option_given(OPTION_SITE))
		site_time();

	/* After a lock, each statement of a load must see what the one before it stored. */
	session_begin(command->id == LOAD ? "ISOLATION LEVEL READ COMMITTED"
									  : "ISOLATION LEVEL REPEATABLE READ READ ONLY");
	open_question(command->name, options_as_json(), why_subject);
	privacy_listener = send_caveat;
	send_files(&paths);

	PGresult *reply = call("fairshare_reply", 0, NULL);

	session_commit();
	return deliver(reply);
}
