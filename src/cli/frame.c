/* What every page says of itself: its title, what it was made from, and when. */
#include "pages.h"

#include "inputs.h"
#include "mb/pg_wchar.h"
#include "selection.h"

/* A page may be published, so it has no path. */
static const char *
last_name(const char *path)
{
	char *name = pg_strdup(path);

	canonicalize_path(name);
	return last_dir_separator(name) ? last_dir_separator(name) + 1 : name;
}

/* The name of a file need not be UTF-8. */
static const char *
source_words(void)
{
	int files = 0;

	if (site_gives_jobs())
		return option_given(OPTION_SLURM) ? "Slurm's own records" : "a snapshot of Slurm";
	if (!jobs.from_files)
		return psprintf("the table %s", option(OPTION_JOBS_TABLE));
	for (const SimpleStringListCell *file = job_files.head; file; file = file->next)
		files++;
	if (files > 1)
		return psprintf("%d files of jobs", files);

	const char *name = last_name(job_files.head->val);
	int length = (int) strlen(name);

	if (strcmp(name, "-") == 0 || pg_encoding_verifymbstr(PG_UTF8, name, length) < length)
		return "a file of jobs";
	return name;
}

void
bind_frame(const char *title)
{
	bind_text("title", "text", option_given(OPTION_TITLE) ? option(OPTION_TITLE) : title);
	bind_text("selection", "text", selection_caption());
	bind_text("source", "text", source_words());
	bind_query(
		"frame", "jsonb",
		psprintf(
			"SELECT jsonb_build_object('title', concat_ws(': ', $title, %s, $selection), 'source', $source,"
			"                          'timezone', $timezone, 'made', %s, 'at', $now)",
			option_given(OPTION_SPLIT) ? "NULL" : "$under",
			option_given(OPTION_NOW) ? "$now" : "now()"));
}
