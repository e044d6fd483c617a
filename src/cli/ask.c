/* Asking the extension: put the question, send the files that it asks for, and deliver its reply. */
#include "cli/cli.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/input.h"
#include "cli/options.h"
#include "cli/output/output.h"
#include "cli/input/privacy.h"
#include "cli/query.h"
#include "cli/session.h"
#include "cli/input/site.h"
#include "cli/output/split.h"
#include "cli/output/state.h"

/* These are the command's own business. */
static bool
stays_here(OptionId id)
{
	return id == OPTION_DBNAME || id == OPTION_ENCODING || id == OPTION_OUTPUT;
}

static void
append_string(StringInfo json, const char *text)
{
	appendStringInfoChar(json, '"');
	for (; *text; text++)
		if ((unsigned char) *text < ' ' || *text == '"' || *text == '\\')
			appendStringInfo(json, "\\u%04x", *text);
		else
			appendStringInfoChar(json, *text);
	appendStringInfoChar(json, '"');
}

/* To the extension, the name of a file only serves in messages. */
static void
append_value(StringInfo json, OptionId id, const char *value)
{
	append_string(json, options[id].value == PATH_VALUE ? spelled_out(value, "") : value);
}

static void
append_values(StringInfo json, OptionId id)
{
	const SimpleStringListCell *cell = id == OPTION_JOBS ? job_files.head : option_values(id);

	if (cell == NULL)
		return append_value(json, id, option(id));
	for (char before = '['; cell; cell = cell->next, before = ',')
	{
		appendStringInfoChar(json, before);
		append_value(json, id, cell->val);
	}
	appendStringInfoChar(json, ']');
}

static void
append_key(StringInfo json, char before, OptionId id)
{
	appendStringInfo(json, "%c\"", before);
	for (const char *letter = options[id].name; *letter; letter++)
		appendStringInfoChar(json, (char) (*letter == '-' ? '_' : *letter));
	appendStringInfoString(json, "\":");
}

static void
append_scenarios(StringInfo json)
{
	for (int i = 0; i < node_change_count; i++)
	{
		appendStringInfoString(json, i == 0 ? ",\"scenarios\":[" : ",");
		append_key(json, '{', node_changes[i].id);
		append_string(json, spelled_out(node_changes[i].text, ""));
		appendStringInfoString(json, i + 1 < node_change_count ? "}" : "}]");
	}
}

static const char *
options_as_json(void)
{
	bool on_terminal =
		!option_given(OPTION_OUTPUT) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfo(&json, "{\"on_terminal\":%s,\"throwaway\":%s", on_terminal ? "true" : "false",
					 session_is_throwaway() ? "true" : "false");
	if (option_given(OPTION_OUTPUT))
		appendStringInfoString(&json, ",\"to_file\":true");
	for (OptionId id = 0; id < OPTIONS; id++)
	{
		if (!option_given(id) || stays_here(id) || changes_nodes(id))
			continue;
		append_key(&json, ',', id);
		if (options[id].value == NO_VALUE)
			appendStringInfoString(&json, "true");
		else
			append_values(&json, id);
	}
	append_scenarios(&json);
	appendStringInfoChar(&json, '}');
	return json.data;
}

static void
show_progress(const Input *input)
{
	const char *slash = strrchr(input->name, '/'), *name = slash ? slash + 1 : input->name;

	if (input->size > 0)
		progress_show("reading %s (%d%%)", name, (int) (100 * input->taken / input->size));
	else
		progress_show("reading %s (" INT64_FORMAT " MB)", name, input->taken >> 20);
}

/* A piece that ends with a line spares the server a copy. */
static int
whole_lines(const StringInfoData *piece)
{
	int length = piece->len;

	while (length > 0 && piece->data[length - 1] != '\n')
		length--;
	return length > 0 ? length : piece->len;
}

static void
send_input(Input *input)
{
	static StringInfoData piece;
	const char *name = spelled_out(input->name, "");

	if (piece.data == NULL)
		initStringInfo(&piece);
	if (input->of_child)
		progress_show("waiting for %s", name);
	while (!input->ended)
	{
		input_read(input, &piece);

		int length = input->ended ? piece.len : whole_lines(&piece);

		send_piece(name, piece.data, length, input->ended);
		piece.len -= length;
		memmove(piece.data, piece.data + length, piece.len);
		if (!input->ended)
			show_progress(input);
	}
	progress_clear();
	input_close(input);
}

/* A report on an export that has stopped looks well, unless it tells the export's age. */
static void
send_time_of_files(const SimpleStringList *paths)
{
	int64 newest = 0;
	struct stat status;

	for (const SimpleStringListCell *path = paths->head; path; path = path->next)
		if (stat(path->val, &status) == 0 && S_ISREG(status.st_mode))
			newest = Max(newest, status.st_mtime);
	if (newest > 0)
		send_input(input_of_text(psprintf(INT64_FORMAT, newest), "the time of the files"));
}

/* What the extension calls a kind of file; the option that names one, or OPTIONS; and a site's, or SITE_FILES. */
static const struct
{
	const char *name;
	OptionId option;
	SiteFile site_file;
} kinds[] = {
	{"time", OPTIONS, SITE_TIME},
	{"scheduler_config", OPTION_SCHEDULER_CONFIG, SITE_FILES},
	{"config", OPTIONS, SITE_CONFIG},
	{"shares", OPTION_SHARES, SITE_FILES},
	{"usage", OPTIONS, SITE_SSHARE},
	{"assoc", OPTIONS, SITE_ASSOC},
	{"grants", OPTION_GRANTS, SITE_FILES},
	{"prices", OPTION_PRICES, SITE_FILES},
	{"nodes", OPTION_NODES, SITE_NODES},
	{"partitions", OPTIONS, SITE_PARTITIONS},
	{"qos", OPTIONS, SITE_QOS},
	{"licences", OPTIONS, SITE_LICENCES},
	{"calendar", OPTIONS, SITE_PRESENT_RESERVATIONS},
	{"past", OPTIONS, SITE_SACCT},
	{"steps", OPTIONS, SITE_STEPS},
	{"queue", OPTIONS, SITE_JOBS},
	{"window", OPTIONS, SITE_WINDOW},
	{"events", OPTIONS, SITE_EVENTS},
	{"reservations", OPTIONS, SITE_RESERVATIONS},
};

static void
send_kind(const char *kind, bool is_required, const SimpleStringList *job_paths)
{
	size_t i = 0;

	while (i < lengthof(kinds) && strcmp(kinds[i].name, kind) != 0)
		i++;
	if (strcmp(kind, "state") == 0)
		send_input(input_of_text(psprintf("%s\n", state_before()), "the state"));
	else if (i == lengthof(kinds))
		for (const SimpleStringListCell *path = job_paths->head; path; path = path->next)
			send_input(input_open(path->val));
	else if (kinds[i].option < OPTIONS && option_given(kinds[i].option))
		send_input(input_open(option(kinds[i].option)));
	else if (!site_is_given())
		send_time_of_files(job_paths);
	else if ((kinds[i].option == OPTION_SHARES || kinds[i].option == OPTION_GRANTS) &&
			 (site_has(SITE_SSHARE) || site_has(SITE_ASSOC)))
		send_input(site_open_tree());
	else if (kinds[i].site_file < SITE_FILES && (is_required || site_has(kinds[i].site_file)))
		send_input(site_open(kinds[i].site_file));
}

/* That of all jobs lasts until the site's present. */
static Window
window_of(const PGresult *next)
{
	Window window = {(int64) floor(strtod(PQgetvalue(next, 0, 2), NULL)), site_time()};

	if (!PQgetisnull(next, 0, 3))
		window.to = (int64) ceil(strtod(PQgetvalue(next, 0, 3), NULL));
	return window;
}

/* A value that is the name of no file names nodes. */
static void
send_scenario_files(void)
{
	for (int i = 0; i < node_change_count; i++)
		if (access(node_changes[i].text, F_OK) == 0)
			send_input(input_open(node_changes[i].text));
}

static void
send_files(const SimpleStringList *job_paths)
{
	for (PGresult *next; PQntuples(next = call("fairshare_next", 0, NULL)) > 0; PQclear(next))
	{
		const char *kind = PQgetvalue(next, 0, 0);

		if (strcmp(kind, "past") == 0 || strcmp(kind, "events") == 0)
			site_ask_for(window_of(next));
		if (strcmp(kind, "steps") == 0)
			site_ask_for_steps(window_of(next));
		if (strcmp(kind, "scenarios") == 0)
			send_scenario_files();
		else
			send_kind(kind, *PQgetvalue(next, 0, 1) == 't', job_paths);
	}
}

/* It is the window that a history of that period would ask sacct for. */
Window
ask_window(const char *period)
{
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoString(&json, "{\"slurm\":true,\"period\":");
	append_string(&json, period);
	if (option_given(OPTION_TIMEZONE))
	{
		appendStringInfoString(&json, ",\"timezone\":");
		append_string(&json, option(OPTION_TIMEZONE));
	}
	appendStringInfoChar(&json, '}');
	session_begin("READ ONLY");
	PQclear(call("fairshare_ask", 3, (const char *[]){"history", json.data, ""}));
	PQclear(call("fairshare_next", 0, NULL));
	send_input(site_open(SITE_TIME));

	Window window = window_of(call("fairshare_next", 0, NULL));

	session_commit();
	return window;
}

static void
send_caveat(const char *message)
{
	PQclear(call("fairshare_caveat", 1, &message));
}

int
ask(void)
{
	enum
	{
		FILE_NAME,
		SHARE,
		CONTENT,
		ALERTS,
		DOUBT
	};
	SimpleStringList paths = job_paths();

	if (option_given(OPTION_SITE))
		site_time();

	/* After a lock, each statement of a load must see what the one before it stored. */
	session_begin(command->id == LOAD ? "ISOLATION LEVEL READ COMMITTED"
									  : "ISOLATION LEVEL REPEATABLE READ READ ONLY");
	PQclear(
		call("fairshare_ask", 3,
			 (const char *[]){command->name, options_as_json(), why_subject ? why_subject : ""}));
	privacy_listener = send_caveat;
	send_files(&paths);

	PGresult *reply = call("fairshare_reply", 0, NULL);

	session_commit();
	if (option_given(OPTION_SPLIT))
	{
		split_write(option(OPTION_OUTPUT), reply);
		return 0;
	}
	if (fputs(PQgetvalue(reply, 0, CONTENT), output_stream()) == EOF)
		pg_fatal("out of memory");
	if (!PQgetisnull(reply, 0, ALERTS))
		return state_settle(PQgetvalue(reply, 0, ALERTS), field_copy(reply, 0, DOUBT));
	output_deliver();
	return 0;
}
