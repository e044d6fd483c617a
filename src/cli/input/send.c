#include "cli/input/send.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/output/output.h"
#include "cli/output/state.h"
#include "cli/query.h"

/* The columns of fairshare_next. */
enum
{
	NEXT_KIND,
	NEXT_IS_REQUIRED,
	NEXT_FROM,
	NEXT_TO,
};

static void
show_progress(const Input *input)
{
	const char *name = input->name + folder_length(input->name);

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

/* Where a kind of file comes from. The option goes before the site. */
typedef struct Source
{
	const char *kind;	/* as the extension calls it */
	OptionId option;	/* OPTIONS if there is none */
	SiteFile site_file; /* SITE_FILES if a site has none */
} Source;

static const Source sources[] = {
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

static const Source *
source_of(const char *kind)
{
	for (size_t i = 0; i < lengthof(sources); i++)
		if (strcmp(sources[i].kind, kind) == 0)
			return &sources[i];
	pg_fatal("the extension asks for \"%s\", which is no kind of file", kind);
}

/* A site's grants are limits in its tree. Nothing is sent for a file that it lacks, unless that is an error. */
static void
send_site_file(const Source *source, bool is_required)
{
	bool is_of_tree = source->option == OPTION_SHARES || source->option == OPTION_GRANTS;

	if (is_of_tree && (site_has(SITE_SSHARE) || site_has(SITE_ASSOC)))
		send_input(site_open_tree());
	else if (source->site_file < SITE_FILES && (is_required || site_has(source->site_file)))
		send_input(site_open(source->site_file));
}

static void
send_source(const Source *source, bool is_required, const SimpleStringList *job_paths)
{
	if (source->option < OPTIONS && option_given(source->option))
		send_input(input_open(option(source->option)));
	else if (site_is_given())
		send_site_file(source, is_required);
	else if (source->site_file == SITE_TIME)
		send_time_of_files(job_paths);
}

/* A window without an end lasts until the site's present. */
static Window
window_of(const PGresult *next)
{
	Window window = {(int64) floor(strtod(PQgetvalue(next, 0, NEXT_FROM), NULL)), site_time()};

	if (!PQgetisnull(next, 0, NEXT_TO))
		window.to = (int64) ceil(strtod(PQgetvalue(next, 0, NEXT_TO), NULL));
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
send_next(const PGresult *next, const SimpleStringList *job_paths)
{
	const char *kind = PQgetvalue(next, 0, NEXT_KIND);
	bool is_required = *PQgetvalue(next, 0, NEXT_IS_REQUIRED) == 't';

	if (strcmp(kind, "past") == 0 || strcmp(kind, "events") == 0)
		site_ask_for(window_of(next));
	if (strcmp(kind, "steps") == 0)
		site_ask_for_steps(window_of(next));

	if (strcmp(kind, "jobs") == 0)
		for (const SimpleStringListCell *path = job_paths->head; path; path = path->next)
			send_input(input_open(path->val));
	else if (strcmp(kind, "scenarios") == 0)
		send_scenario_files();
	else if (strcmp(kind, "state") == 0)
		send_input(input_of_text(psprintf("%s\n", state_before()), "the state"));
	else
		send_source(source_of(kind), is_required, job_paths);
}

void
send_files(const SimpleStringList *job_paths)
{
	for (;;)
	{
		PGresult *next = call("fairshare_next", 0, NULL);

		if (PQntuples(next) == 0)
			return;
		send_next(next, job_paths);
		PQclear(next);
	}
}

/* The extension asks first for the time, and then for a file that has a window. */
Window
send_time_for_window(void)
{
	PQclear(call("fairshare_next", 0, NULL));
	send_input(site_open(SITE_TIME));
	return window_of(call("fairshare_next", 0, NULL));
}
