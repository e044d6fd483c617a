#include "answer/finished.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "job/charge.h"
#include "job/events.h"
#include "job/held.h"
#include "sim/nodes/words.h"

typedef struct FinishedPass
{
	FinishedJobs *finished;
	FinishedVisitor visit;
	void *state;
	bool states_runtimes;
	int64 rows;
	Sought sought;
} FinishedPass;

/* sacct adds the earlier jobs that lasted into its window, but not the others of their time. */
static Period
period_of_jobs(Question *question)
{
	bool is_live = option_given(question, OPTION_SLURM) && site_gives_jobs(question);
	const char *name =
		is_live || option_given(question, OPTION_PERIOD) ? period_wanted(question) : "all";
	Period period = period_named(name, question->now, session_timezone);

	if (period.start == DT_NOBEGIN)
		period = window_known(question, period);
	check_window(question, period, name);
	return period;
}

FinishedJobs *
finished_open(const Scheduling *scheduling)
{
	const Jobs *jobs = scheduling->jobs;
	FinishedJobs *finished = palloc0(sizeof(FinishedJobs));

	jobs_require(jobs, ROLE_SUBMITTED, "Submit");
	if (!jobs_have(jobs, ROLE_RUNTIME) && !jobs_have_times(jobs) && !jobs_have(jobs, ROLE_ELAPSED))
		refuse(
			"%s has neither a column \"runtime\" nor \"started\" and \"ended\". Name one with %s.",
			jobs_without(jobs, ROLE_BIT(ROLE_RUNTIME)),
			column_advice(scheduling->question, ROLE_RUNTIME));
	selection_check(jobs);

	*finished = (FinishedJobs){scheduling, .notes = notes_new(jobs, scheduling->machines),
							   .period = period_of_jobs(scheduling->question),
							   .context = CurrentMemoryContext};
	name_table_init(&finished->shares, 0);
	return finished;
}

/* A replay begins on an empty machine. tune also has the backlog with which its period began. */
static bool
is_chosen(const FinishedPass *pass, const JobRecord *job)
{
	Period period = pass->finished->period;
	const Question *question = pass->finished->scheduling->question;
	TimestampTz last_in_queue = asks_for(question, TUNE) ? job->ended : job->submitted;
	bool is_in_period =
		job->submitted == NO_TIME || (job->submitted < period.end && last_in_queue >= period.start);

	return is_in_period && job_passes(question, OPTION_QOS, job) &&
		   job_passes(question, OPTION_STATUS, job) &&
		   (pass->finished->of_all_partitions || job_passes(question, OPTION_PARTITION, job));
}

/* A run that was suspended runs again in one piece: as its first row, which has the time of them all. */
static int64
runtime_of(const FinishedPass *pass, const JobRecord *job, const JsonNode *run)
{
	JobStage stage = stage_of_state(job->state);

	if (stage == STAGE_WAITING || stage == STAGE_STARTED)
		return NO_DURATION;
	if (run && json_given_member(run, "runtime"))
		return detail_duration(run, "runtime");
	if (pass->states_runtimes && job->elapsed != NO_DURATION)
		return job->elapsed;
	if (job->started != NO_TIME && job->ended < job->started)
		SPEAKING_OF(job_table_place(jobs_place(pass->finished->scheduling->jobs, job->line), job),
					report_reversed_run("a run", job->started, job->ended));
	return finished_runtime(job);
}

/* On nodes a job goes by the text of its id. */
static void
add_key(FinishedJobs *finished, const FinishedJob *job)
{
	const JobRecord *record = &job->record;
	int64 number = finished->scheduling->machines ? NO_COUNT : record->raw_id;
	Span id = number == NO_COUNT ? job_known_as(record, job->row) : (Span){0};
	MemoryContext caller = MemoryContextSwitchTo(finished->context);
	RunKey key = {record->submitted, record->started,	  number, id.data ? span_copy(id) : "",
				  job->row,			 finished->keys.count};

	*vector_push(finished->keys) = key;
	MemoryContextSwitchTo(caller);
}

/* What is in doubt of other resources does not bear on a replay by processors, and nor do partitions. */
static JobRecord
take_notes(const FinishedJobs *finished, const Job *given, bool chosen)
{
	if (finished->scheduling->machines)
		return notes_take(finished->notes, given, chosen, true);

	Job bare = {given->record};

	bare.record.details = bare.record.partition = (Span){0};
	notes_take(finished->notes, &bare, chosen, false);
	return given->record;
}

static void
judge(const Job *given, void *state)
{
	FinishedPass *pass = state;
	FinishedJobs *finished = pass->finished;
	const JobRecord *record = &given->record;
	const JsonNode *run = run_details(record);
	bool chosen = is_chosen(pass, record) && !(run && json_member(run, "resumed"));
	FinishedJob job = {take_notes(finished, given, chosen),
					   .row = record->line > 0 ? record->line : ++pass->rows};

	sought_note(&pass->sought, record);
	if (finished->scheduling->tree == NULL)
		name_table_enter(&finished->shares, record->share);
	if (!chosen)
		return;

	finished->chosen++;
	finished->has_bare |= job.record.request.length != record->request.length;
	job.share = scheduling_share(finished->scheduling, record);
	job.runtime = runtime_of(pass, record, run);
	if (job.runtime == NO_DURATION && record->submitted < finished->period.start &&
		stage_of_state(record->state) == STAGE_FINISHED && record->ended == NO_TIME)
		return; /* Nothing says that it lasted into the period. */
	if (job.runtime == NO_DURATION)
		notes_add(finished->notes, RERUN_NOT_OVER,
				  "left out: never ran, not over, or with no runtime");
	else if (record->submitted == NO_TIME)
		notes_add(finished->notes, RERUN_LEFT_OUT, "left out for lack of a submission");
	else if (pass->visit(&job, pass->state))
		add_key(finished, &job);
}

static inline int64
second_of(TimestampTz time)
{
	return time / USECS_PER_SEC - (time % USECS_PER_SEC < 0);
}

/* Jobs of one second go in the order of their ids, and the runs of one job in that of their starts. */
static int
compare_keys(const void *first, const void *second, void *unused)
{
	const RunKey *a = first, *b = second;
	int order = three_way(second_of(a->submitted), second_of(b->submitted));

	if (order == 0)
		order = three_way(a->number, b->number);
	if (order == 0)
		order = natural_compare(a->id, b->id);
	if (order == 0)
		order = three_way(a->submitted, b->submitted);
	if (order == 0)
		order = three_way(a->started, b->started);
	return order != 0 ? order : three_way(a->row, b->row);
}

static void
seek(const Job *job, void *sought)
{
	sought_note(sought, &job->record);
}

/* Without a tree, tune makes one of all jobs. And only all of them tell whether a name is misspelt. */
static void
visit_period(const Jobs *jobs, FinishedPass *pass)
{
	Period period = pass->finished->period;
	const char *condition =
		jobs->rows && (pass->finished->scheduling->tree || !asks_for(jobs->question, TUNE))
			? job_table_submit_condition(jobs->rows, period)
			: NULL;
	bool all_found = true;

	jobs_visit_parts(jobs, judge, NULL, pass);
	if (jobs->rows)
		jobs_visit_rows(jobs, condition, (Period){period.start, DT_NOEND}, judge, pass);
	for (int i = 0; i < pass->sought.count; i++)
		all_found &= pass->sought.items[i].is_found;
	if (condition && !all_found)
		jobs_visit_rows(jobs, NULL, (Period){0}, seek, &pass->sought);
}

void
finished_visit(FinishedJobs *finished, FinishedVisitor visit, void *state)
{
	const Jobs *jobs = finished->scheduling->jobs;
	Question *question = jobs->question;
	FinishedPass pass = {finished, visit, state, jobs_have(jobs, ROLE_RUNTIME),
						 .sought = sought_by_filters(question)};

	visit_period(jobs, &pass);
	sought_tell(&pass.sought, question);
	notes_tell(finished->notes);
	if (finished->keys.count > 1)
		qsort_interruptible(finished->keys.items, finished->keys.count, sizeof(RunKey),
							compare_keys, NULL);
}

/* A log that is cleaned for a replay has no starts, but keeps its waits. */
TimestampTz
observed_start(const JobRecord *job)
{
	if (job->started != NO_TIME || !span_contains(job->details, "\"wait\""))
		return job->started;

	const JsonNode *wait =
		json_given_member(json_parse_argument(span_copy(job->details), "details"), "wait");
	double seconds = wait ? json_amount(wait) : INFINITY;

	return seconds < seconds_between(job->submitted, LATEST_TIME)
			   ? job->submitted + (int64) rint(seconds * USECS_PER_SEC)
			   : NO_TIME;
}

Period
observed_run(const JobRecord *job)
{
	JobStage stage = stage_of_state(job->state);
	Period run = {observed_start(job), job->ended};

	if (run.start == NO_TIME || stage == STAGE_WAITING)
		return (Period){0};
	if (stage == STAGE_STARTED)
		run.end = DT_NOEND;
	else if (run.end == NO_TIME && job->elapsed != NO_DURATION)
		run.end = run.start + Min(job->elapsed, LATEST_TIME - EARLIEST_TIME);
	return run;
}

void
tell_of_missing_starts(Question *question, int64 without_start, int64 all)
{
	if (without_start > 0 && real_waits_are_known(without_start, all))
		caveat(question, "the observed waits leave out %s with no start",
			   count_in_words(without_start, "job"));
	else if (without_start > 0 && without_start < all)
		caveat(question,
			   "the observed waits are not shown, since " INT64_FORMAT " of the jobs have no start",
			   without_start);
}

static void
glance_at(const Job *given, void *state)
{
	FinishedPass *pass = state;
	Glance *glance = pass->state;
	const JobRecord *job = &given->record;
	Period run = observed_run(job);

	if (job->submitted == NO_TIME || !is_chosen(pass, job) ||
		stage_of_state(job->state) == STAGE_WAITING || run.end == DT_NOEND)
		return;
	glance->during.start = Min(glance->during.start, job->submitted);
	glance->during.end = Max(glance->during.end,
							 period_is_empty(run) ? job->submitted : Max(job->submitted, run.end));
	if (!glance->holds_gpus)
		glance->holds_gpus = job_held(job).core[RESOURCE_GPU] > 0;
}

Glance
finished_glance(FinishedJobs *finished)
{
	const Jobs *jobs = finished->scheduling->jobs;
	Glance glance = {.during = {DT_NOEND, DT_NOBEGIN}};
	FinishedPass pass = {finished, .state = &glance};

	jobs_visit_parts(jobs, glance_at, NULL, &pass);
	if (jobs->rows)
		jobs_visit_rows(jobs, job_table_submit_condition(jobs->rows, finished->period),
						(Period){finished->period.start, DT_NOEND}, glance_at, &pass);
	return glance;
}

int64
logged_cpus(const Jobs *jobs)
{
	int64 cpus = NO_COUNT;

	for (const JobInput *input = jobs->inputs.items;
		 input < jobs->inputs.items + jobs->inputs.count; input++)
	{
		if (input->format == NULL || input->machine_cpus <= 0)
			continue;
		if (cpus != NO_COUNT && input->machine_cpus != cpus)
			refuse("%s is of a machine with " INT64_FORMAT
				   " cpus, and an earlier file of one with " INT64_FORMAT ". Choose with %s.",
				   input->name, input->machine_cpus, cpus,
				   option_name(jobs->question, OPTION_CPUS));
		cpus = input->machine_cpus;
	}
	return cpus;
}
