/* Options that need each other, or exclude each other. Their values are for the extension to check. */
#include "cli/options.h"

void
option_only_for(OptionId id, const char *form)
{
	if (option_given(id))
		pg_fatal("--%s is only for %s", options[id].name, form);
}

static bool
site_gives_shares(void)
{
	return site_is_given() && !option_given(OPTION_SHARES) && !option_given(OPTION_SHARES_TABLE);
}

static void
check_not_both(OptionId one, OptionId other)
{
	if (option_given(one) && option_given(other))
		usage_error("give --%s or --%s, not both", options[one].name, options[other].name);
}

static bool
reads_standard_input(OptionId id)
{
	return option_given(id) && strcmp(option(id), "-") == 0;
}

static void
check_standard_input(void)
{
	static const OptionId files[] = {OPTION_SHARES, OPTION_NODES, OPTION_GRANTS, OPTION_PRICES,
									 OPTION_SCHEDULER_CONFIG};
	int count = 0;

	for (size_t i = 0; i < lengthof(files); i++)
		count += reads_standard_input(files[i]);
	for (const SimpleStringListCell *file = option_values(OPTION_JOBS); file; file = file->next)
		count += strcmp(file->val, "-") == 0;
	if (count > 1)
		usage_error("only one file can be standard input");
}

static void
check_site(void)
{
	const char *site = option_given(OPTION_SLURM) ? "--slurm" : "--site";

	check_not_both(OPTION_SLURM, OPTION_SITE);
	if (command->id == LOAD && site_is_given() && !site_gives_jobs())
		usage_error("give files or %s, not both", site);
	if (site_is_given() && !site_gives_shares() && !site_gives_jobs() &&
		!(command->id & (RERUNNERS | FIT | PLANNERS)))
		usage_error("%s has nothing to read, since other options give both the shares and the jobs",
					site);
	if (option_given(OPTION_PERIOD) && command->id == LOAD && !site_is_given())
		usage_error("--period is not for load, except with --slurm or --site");
}

static void
check_state(void)
{
	if (command->id == BUDGET && option_given(OPTION_STATE) && !option_given(OPTION_BEFORE))
		pg_fatal("--state needs --before, which says what to speak of");
}

static void
check_pages(void)
{
	bool is_page = option_given(OPTION_FORMAT) && strcmp(option(OPTION_FORMAT), "html") == 0;

	if (!is_page && option_given(OPTION_SPLIT))
		usage_error("--split writes pages, and takes no --format but html");
	if (!is_page)
		option_only_for(OPTION_CHART, "--format html");
	if (option_given(OPTION_SPLIT) && !option_given(OPTION_OUTPUT))
		usage_error("--split needs --output, the folder for the pages");
	check_not_both(OPTION_SPLIT, OPTION_BY);
}

/* Options that describe an input need that input. */
static void
check_inputs(void)
{
	if (!option_given(OPTION_JOBS))
		option_only_for(OPTION_HEADER,
						command->id == LOAD ? "files of jobs" : "the files of --jobs");
	if (!option_given(OPTION_SHARES))
		option_only_for(OPTION_SHARES_HEADER, "the file of --shares");
	if (command->id != LOAD || site_is_given())
		return;
	if (!option_given(OPTION_JOBS))
		option_only_for(OPTION_JOBS_TABLE, "a load of jobs, from files, --slurm or --site");
	if (!option_given(OPTION_NODES))
		option_only_for(OPTION_NODES_TABLE, "a load of --nodes, --slurm or --site");
	if (!option_given(OPTION_SHARES))
		option_only_for(OPTION_SHARES_TABLE, "a load of --shares, --slurm or --site");
	if (!option_given(OPTION_SHARES) && !option_given(OPTION_NODES))
		option_only_for(OPTION_NOW, "a load of --shares, --nodes, --slurm or --site");
}

static void
check_arguments(void)
{
	if (command->id == LOAD && !option_given(OPTION_JOBS) && !option_given(OPTION_NODES) &&
		!option_given(OPTION_SHARES) && !site_is_given())
		usage_error(
			"load needs a file of jobs, or - for standard input, or --slurm, --shares or --nodes");
	if (command->id == SNAPSHOT && (snapshot_path == NULL || *snapshot_path == '\0'))
		usage_error("snapshot needs the name of a folder");
	if (command->id == WHY && (why_subject == NULL || *why_subject == '\0'))
		usage_error("why needs a job's id or a user%s",
					option_given(OPTION_JOBS) ? ", before --jobs" : "");
}

void
options_check(void)
{
	check_arguments();

	/* A load reads the file, and writes the table. */
	if (command->id != LOAD)
	{
		check_not_both(OPTION_JOBS, OPTION_JOBS_TABLE);
		check_not_both(OPTION_SHARES, OPTION_SHARES_TABLE);
		check_not_both(OPTION_NODES, OPTION_NODES_TABLE);
	}
	check_not_both(OPTION_GRANTS, OPTION_GRANTS_TABLE);
	check_not_both(OPTION_PRICES, OPTION_PRICES_TABLE);
	check_standard_input();
	check_inputs();
	check_site();
	check_pages();
	check_state();
}
