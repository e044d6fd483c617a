/* fairshare load: all of the files, or nothing. */
#include "answer/load.h"

#include "answer/answers.h"
#include "answer/asked.h"
#include "answer/efficiencies.h"

#define SITE_KINDS                                                                                 \
	(FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_USAGE) | FILE_BIT(FILE_ASSOC) | \
	 FILE_BIT(FILE_NODES) | FILE_BIT(FILE_PARTITIONS) | FILE_BIT(FILE_QOS) | FILE_BIT(FILE_PAST) | \
	 FILE_BIT(FILE_QUEUE) | FILE_BIT(FILE_LICENCES) | FILE_BIT(FILE_CALENDAR) | EVENT_FILES)

static bool
has_jobs(const Question *question)
{
	return option_given(question, OPTION_JOBS) || site_is_given(question);
}

static bool
may_create(const Question *question, OptionId file, OptionId table)
{
	return (option_given(question, file) || site_is_given(question)) &&
		   user_table_find(question, table) == NULL;
}

/* Loads take turns from before they read anything, so the later one has the newer files. */
static void
take_turn(Question *question)
{
	if (may_create(question, OPTION_JOBS, OPTION_JOBS_TABLE) ||
		may_create(question, OPTION_SHARES, OPTION_SHARES_TABLE) ||
		may_create(question, OPTION_NODES, OPTION_NODES_TABLE))
		lock_creation();
	if (has_jobs(question))
		job_table_prepare(question);
}

/*
 * The last load was no earlier than the latest that it told of, and a job that it left running may have
 * ended ever since it was last seen.
 */
static Period
window_reaching_back(const Question *question)
{
	const UserTable *table = user_table_require(question, OPTION_JOBS_TABLE);
	Period window = window_wanted(question);
	JobWindows covered = kept_windows(table);
	JobsReach reach = jobs_reach(question, table);

	if (reach.latest != DT_NOBEGIN)
		window.start = Min(window.start, Min(reach.latest, reach.first_open));
	if (covered.count > 0)
		window.start = Min(window.start, covered.items[covered.count - 1].end.time);
	return window;
}

static void
prepare_load(Question *question)
{
	Needs *needs = &question->needs;

	needs->purpose = FOR_LOAD;
	needs->required = FILE_BIT(FILE_PAST);
	needs->site_files = SITE_KINDS;

	/* Beside a file's tree, the site's still has the grants. */
	if (option_given(question, OPTION_SHARES))
		needs->site_files |= FILE_BIT(FILE_GRANTS);
	if (question->files->asked == 0)
		take_turn(question);
	if (question->files->asked == FILE_BIT(FILE_TIME) && site_is_given(question))
		needs->window = window_reaching_back(question);
	use_needs(question);
}

/* A snapshot may have more than was asked for. */
static Period
jobs_wanted(const Question *question)
{
	Period window = question->needs.window;

	if (!option_given(question, OPTION_SITE) || !option_given(question, OPTION_PERIOD) ||
		window.end == DT_NOEND)
		return ALL_TIME;
	return (Period){window.start, Max(window.start, window.end)};
}

static void
check_columns_serve(const Question *question)
{
	JobInputs inputs = pile_inputs(question->files->pile);

	for (int i = 0; i < inputs.count; i++)
		if (inputs.items[i].format == NULL || !inputs.items[i].format->from_slurm)
			return;
	if (!option_given(question, OPTION_SHARES) && !option_given(question, OPTION_NODES))
		option_only_for(question, OPTION_COLUMN,
						"your own files: Slurm's jobs are loaded as they are");
}

/* Under cron any output is a mail. */
static void
tell(Reply *reply, const char *outcome)
{
	if (outcome && option_given(reply->question, OPTION_ON_TERMINAL))
		print_sentence(reply, outcome);
}

static void
give_load(Reply *reply)
{
	Question *question = reply->question;
	const UserTable *table =
		has_jobs(question) ? user_table_require(question, OPTION_JOBS_TABLE) : NULL;
	const char *cluster = cluster_of(question);
	bool is_latest = !site_is_given(question) || store_site(question, cluster, table);

	tell(reply, store_shares(question));
	if (is_latest || option_given(question, OPTION_NODES))
		tell(reply, store_nodes(question, cluster));
	store_events(question, is_latest);
	if (table == NULL)
		return;
	if (question->files->pile == NULL)
		refuse("no file of jobs has come");
	check_columns_serve(question);

	LoadedTime loaded = find_loaded_time(question, table, jobs_wanted(question));
	StoredJobs stored = store_jobs(question, table, jobs_wanted(question), &loaded);

	store_windows(question, table, loaded.windows);
	if (stored.count > 0 && !site_is_given(question) && !loaded.is_before_gap)
		site_outdate(table, stored.all_over);
	tell(reply, psprintf(INT64_FORMAT " jobs added or updated in %s", stored.count, table->name));
}

const Answer load_answer = {NULL, LOAD, .prepare = prepare_load, .give = give_load};
