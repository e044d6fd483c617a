#include "answer/input/files.h"

#include "port/pg_bitutils.h"

#include "answer/input/loaded_site.h"
#include "answer/input/site_files.h"
#include "answer/input/windows.h"
#include "common/encoding_sql.h"
#include "read/reader_sql.h"

#define JOB_FILES                                                                                  \
	(FILE_BIT(FILE_PAST) | FILE_BIT(FILE_STEPS) | FILE_BIT(FILE_QUEUE) | FILE_BIT(FILE_JOBS))

const char *const file_kind_names[] = {
	"time",		"scheduler_config", "config",		"shares",	 "usage",	   "assoc",
	"grants",	"prices",			"nodes",		"scenarios", "partitions", "qos",
	"calendar", "licences",			"past",			"steps",	 "queue",	   "jobs",
	"window",	"events",			"reservations", "state",	 NULL};

bool
site_is_given(const Question *question)
{
	return option_given(question, OPTION_SLURM) || option_given(question, OPTION_SITE) ||
		   question->files->site;
}

bool
site_is_snapshot(const Question *question)
{
	return question->files->site ? question->files->site->is_snapshot
								 : option_given(question, OPTION_SITE);
}

static bool
loaded_site_lacks(const Question *question, FileKind kind)
{
	return question->files->site && !(question->files->site->kinds & FILE_BIT(kind));
}

bool
site_gives_shares(const Question *question)
{
	return site_is_given(question) && !option_given(question, OPTION_SHARES) &&
		   !option_given(question, OPTION_SHARES_TABLE) &&
		   !loaded_site_lacks(question, FILE_SHARES);
}

/* For load, the table is where they go. */
bool
site_gives_jobs(const Question *question)
{
	if (question->files->site)
		return !loaded_site_lacks(question, FILE_TIME);
	return site_is_given(question) && !option_given(question, OPTION_JOBS) &&
		   (asks_for(question, LOAD) || !option_given(question, OPTION_JOBS_TABLE));
}

bool
file_is_named(const Question *question, FileKind kind)
{
	static const OptionId named_by[FILE_KINDS] = {[FILE_SCHEDULER_CONFIG] = OPTION_SCHEDULER_CONFIG,
												  [FILE_SHARES] = OPTION_SHARES,
												  [FILE_GRANTS] = OPTION_GRANTS,
												  [FILE_NODES] = OPTION_NODES,
												  [FILE_JOBS] = OPTION_JOBS,
												  [FILE_PRICES] = OPTION_PRICES,
												  [FILE_STATE] = OPTION_STATE};

	if (kind == FILE_SCENARIOS)
		return question->options.by_command && question->options.node_changes.count > 0;
	return named_by[kind] != 0 && option_given(question, named_by[kind]);
}

static bool
has_rows(const TextFile *file)
{
	return file && span_contains(span_trim((Span){file->content.data, file->content.len}), "\n");
}

/* Those that options name, and those of a site that the answer has a use for. */
static uint32
kinds_wanted(const Question *question)
{
	uint32 kinds = site_is_given(question) ? question->needs.site_files : 0;

	if (!site_gives_shares(question) && !asks_for(question, LOAD))
		kinds &= ~FILE_BIT(FILE_SHARES);
	if (!site_gives_jobs(question))
		kinds &= ~JOB_FILES;
	if (option_given(question, OPTION_NODES_TABLE) && !asks_for(question, LOAD))
		kinds &= ~FILE_BIT(FILE_NODES);
	if (!(kinds & FILE_BIT(FILE_NODES)) || file_is_named(question, FILE_NODES))
		kinds &= ~EVENT_FILES;
	if (has_rows(file_of(question, FILE_RESERVATIONS)))
		kinds |= FILE_BIT(FILE_ASSOC);
	if ((kinds & JOB_FILES) || question->files->site)
		kinds |= FILE_BIT(FILE_WINDOW);
	for (FileKind kind = 0; kind < FILE_KINDS; kind++)
		if (file_is_named(question, kind))
			kinds |= FILE_BIT(kind);
	return kinds | FILE_BIT(FILE_TIME);
}

/* load keeps a site's queue as it is, and a loaded site's past is its table. */
static bool
goes_on_pile(const Question *question, FileKind kind)
{
	if (question->files->site)
		return kind == FILE_QUEUE && !loaded_site_lacks(question, kind);
	return (FILE_BIT(kind) & JOB_FILES) && !(kind == FILE_QUEUE && asks_for(question, LOAD));
}

FileKind
files_ask(Question *question)
{
	Files *files = question->files;
	uint32 left = kinds_wanted(question) & ~files->asked;

	files->coming = left != 0 ? pg_rightmost_one_pos32(left) : FILE_KINDS;
	files->asked |= FILE_BIT(files->coming);
	if (goes_on_pile(question, files->coming) && files->pile == NULL)
		files->pile = pile_new(question);
	return files->coming;
}

bool
files_have_come(const Question *question, FileKind last)
{
	return (kinds_wanted(question) & ~question->files->asked & (FILE_BIT(last + 1) - 1)) == 0;
}

bool
file_is_required(const Question *question, FileKind kind)
{
	return (question->needs.required & FILE_BIT(kind)) != 0;
}

void
files_take(Question *question, const char *name, Span piece, bool last)
{
	Files *files = question->files;

	if (files->asked == 0 || files->coming == FILE_KINDS)
		refuse("no file has been asked for");
	if (files->coming == FILE_PAST && piece.length > 0)
		files->past_stops_in_line = !strchr("\r\n", piece.data[piece.length - 1]);
	if (goes_on_pile(question, files->coming))
		return pile_take(files->pile, name, piece, last);

	TextFile *file = &files->texts[files->coming];

	if (file->name == NULL)
	{
		/* A slip in the options shows before anything slow is read. */
		question_reading(question, name,
						 files->coming == FILE_SHARES ? OPTION_SHARES_HEADER : OPTIONS);
		file->name = pstrdup(name);
		initStringInfo(&file->content);
	}
	appendBinaryStringInfo(&file->content, piece.data, piece.length);
	if (last && files->coming == FILE_SCENARIOS)
	{
		*vector_push(files->scenarios) = *file;
		*file = (TextFile){0};
	}
	if (last && files->coming == FILE_WINDOW)
		check_past_is_whole(question);
	if (last && files->coming == FILE_TIME && site_is_given(question) &&
		!option_given(question, OPTION_NOW))
		input_time_known(question, &question->now);
}

void
files_note(Question *question, const char *message)
{
	Files *files = question->files;

	caveat(question, "%s", message);
	if (files->coming == FILE_KINDS)
		return;

	const char **caveats = &files->texts[files->coming].caveats;

	*caveats = *caveats ? psprintf("%s\n%s", *caveats, message) : pstrdup(message);
}

void
file_read(const TextFile *file, const ReadOptions *reading, FileReader read, void *result)
{
	FileCall call = {{file->content.data, file->content.len}, result};
	Reader *reader = reader_new(reading);

	reader_run(reader, read, &call);
	warn_of_notes(reader);
}

bool
input_time_known(const Question *question, TimestampTz *time)
{
	const TextFile *file = file_of(question, FILE_TIME);

	if (file)
		*time = time_of_file(file);
	return file != NULL;
}

TimestampTz
time_of_file(const TextFile *file)
{
	TimestampTz time;
	int64 epoch;

	if (!span_to_integer(span_trim((Span){file->content.data, file->content.len}), &epoch) ||
		epoch < 0 || !time_from_epoch((double) epoch, &time))
		refuse("%s: it should hold one time in seconds since 1970, as date +%%s prints them",
			   file->name);
	return time;
}

const char *
controller_setting(Question *question, const char *name)
{
	SettingRecords settings = site_file_settings(question);

	for (int i = 0; i < settings.count; i++)
		if (span_is(settings.items[i].name, name))
			return span_copy(utf8_to_server(settings.items[i].value));
	return NULL;
}
