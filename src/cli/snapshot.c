/* fairshare snapshot: save what Slurm's commands print, in a folder that --site reads. */
#include "cli/cli.h"

#include <time.h>

#include "cli/output/folder.h"
#include "cli/options.h"
#include "cli/input/site.h"

/* Enough for last-month, on any day. */
#define DEFAULT_DAYS 62

/* A job that ran in the period is taken to have begun its last step within this many seconds after it. */
#define LONGEST_RUN ((int64) 31 * 24 * 3600)

/* Only the extension knows periods and zones. The default does without, and so without a server. */
static Window
sacct_window(void)
{
	if (option_given(OPTION_PERIOD))
		return ask_window(option(OPTION_PERIOD));
	if (option_given(OPTION_TIMEZONE))
		return ask_window(CppAsString2(DEFAULT_DAYS) "d");
	option_only_for(OPTION_DBNAME,
					"a snapshot with --period or --timezone, which the database works out");

	time_t now = site_time();
	struct tm today;

	tzset();
	localtime_r(&now, &today);

	struct tm first = {.tm_year = today.tm_year,
					   .tm_mon = today.tm_mon,
					   .tm_mday = today.tm_mday - DEFAULT_DAYS,
					   .tm_isdst = -1};

	return (Window){mktime(&first), now};
}

int
run_snapshot(void)
{
	folder_begin(snapshot_path);

	Window window = sacct_window();

	site_ask_for(window);
	window.to = Max(window.to, Min(window.to + LONGEST_RUN, site_time()));
	site_ask_for_steps(window);

	/* sacct may take long, and comes after all that is of the present. */
	for (SiteFile file = 0; file < SITE_FILES; file++)
		if (site_has(file))
			folder_add(file, site_open(file));

	bool replaced = folder_deliver();

	if (progress_is_shown())
		printf("%s the snapshot in %s\n", replaced ? "Replaced" : "Saved", snapshot_path);
	return 0;
}
