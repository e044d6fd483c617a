#include "answer/output/frame.h"

#include "access/xact.h"
#include "catalog/pg_collation.h"
#include "utils/builtins.h"

/* A page may be published, so it has no path. */
static const char *
last_name(const char *path)
{
	const char *slash = last_dir_separator(path);

	return slash ? slash + 1 : path;
}

static const char *
without_path(const char *sentence, const char *path)
{
	if (path == NULL || last_name(path) == path)
		return sentence;

	Datum shorter =
		DirectFunctionCall3Coll(replace_text, C_COLLATION_OID, CStringGetTextDatum(sentence),
								CStringGetTextDatum(path), CStringGetTextDatum(last_name(path)));

	return TextDatumGetCString(shorter);
}

/* A caveat as a page shows it. */
static const char *
without_paths(const Question *question, const char *sentence)
{
	const Files *files = question->files;
	JobInputs inputs = files->pile ? pile_inputs(files->pile) : (JobInputs){0};

	for (int i = 0; i < inputs.count; i++)
		sentence = without_path(sentence, inputs.items[i].name);
	for (FileKind kind = 0; kind < FILE_KINDS; kind++)
		sentence = without_path(sentence, files->texts[kind].name);
	return sentence;
}

/* The command spells out the bytes of a name that are not UTF-8. */
static const char *
source_words(const Question *question)
{
	if (site_gives_jobs(question))
		return site_is_snapshot(question) ? "a snapshot of Slurm" : "Slurm's own records";
	if (!option_given(question, OPTION_JOBS))
		return psprintf("the table %s", option(question, OPTION_JOBS_TABLE));

	Strings files = option_items(question, OPTION_JOBS);
	const char *name = files.count > 0 ? last_name(files.items[0]) : "-";

	if (files.count > 1)
		return psprintf("%d files of jobs", files.count);
	return strcmp(name, "-") == 0 || strstr(name, "\\x") ? "a file of jobs" : name;
}

static const char *
with_part(const char *title, const char *part)
{
	return part ? psprintf("%s: %s", title, part) : title;
}

Frame
frame_of(const Question *question, const char *title, const JobGroups *groups, int group)
{
	if (option_given(question, OPTION_TITLE))
		title = option(question, OPTION_TITLE);
	if (!option_given(question, OPTION_SPLIT))
		title = with_part(title, option(question, OPTION_UNDER));

	Frame frame = {
		with_part(title, selection_in_words(question,
											groups ? groups->items[group] : (JobGroup){OPTIONS})),
		source_words(question),
		name_of_zone(session_timezone),
		session_timezone,
		.made = GetCurrentTransactionStartTimestamp(),
		.at = question->now,
		.answer = topic_name(question->options.topic),
		.follows = group > 0,
		.is_followed = groups && group + 1 < groups->count,
	};

	for (int i = 0; i < question->caveats.count; i++)
		*vector_push(frame.caveats) = without_paths(question, question->caveats.items[i]);
	return frame;
}
