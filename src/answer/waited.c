/* One pass over the jobs, which keeps a few numbers for each. */
#include "answer/waited.h"

#include "common/hashfn.h"
#include "optimizer/optimizer.h"
#include "utils/guc.h"

#include "answer/asked.h"
#include "job/identity.h"

/* A row, until all rows of its job have been seen. */
typedef struct HeldRow
{
	uint64 job; /* a hash of its cluster and id; 0 if it has no id */
	WaitingRow row;
	int64 line;
	int32 kind;	 /* -1 if it only tells when another row joined the queue */
	int32 tasks; /* while it waits */
	int32 size;
} HeldRow;

typedef struct WaitsPass
{
	Waits *waits;
	const Question *question;
	const StatusLists *lists;
	bool is_of_log;
	TimestampTz held_from; /* of the runs before the period, those that ended since are held */
	StringInfoData key;
	VECTOR(HeldRow) held;
	bool has_parts;
	VECTOR(KeptRow) kept; /* for those */
	NameTable older;	  /* the jobs that were in the queue before held_from, by their hashes */
	bool is_too_long;
} WaitsPass;

static inline int
compare_rows(const HeldRow *a, const HeldRow *b)
{
	if (likely(a->job != b->job))
		return three_way(a->job, b->job);
	if (a->row.run.queued != b->row.run.queued)
		return three_way(a->row.run.queued, b->row.run.queued);
	if (a->row.run.started != b->row.run.started)
		return three_way(a->row.run.started, b->row.run.started);
	return three_way(a->row.run.ended, b->row.run.ended);
}

#define ST_SORT sort_rows
#define ST_ELEMENT_TYPE HeldRow
#define ST_COMPARE compare_rows
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static uint64
hash_of_job(const JobRecord *job)
{
	Span id =
		job->job_id.length > 0 ? job->job_id : (Span){(const char *) &job->raw_id, sizeof(int64)};
	uint64 seed = job->cluster.length > 0 ? name_hash(job->cluster.data, job->cluster.length) : 0;

	if (job->job_id.length == 0 && job->raw_id == NO_COUNT)
		return 0;
	return hash_bytes_extended((const unsigned char *) id.data, id.length, seed) | 1;
}

static const NameEntry *
kind_of(WaitsPass *pass, const JobRecord *job)
{
	NameTable *kinds = &pass->waits->kinds;
	Span key = key_of_job(&pass->key, job);
	const NameEntry *entry = name_table_find(kinds, key);

	if (likely(entry != NULL))
		return entry;

	JobRecord names = job_of_key(key);

	entry = name_table_insert(kinds, key);
	*(WaitKind *) name_payload(kinds, entry) = (WaitKind){
		job_is_selected(pass->question, job) && key_is_shown(&pass->waits->study->shown, key),
		stage_of_state(job->state) != STAGE_UNKNOWN ? judged_stage(&names, pass->lists)
													: STAGE_UNKNOWN};
	return entry;
}

/* In a log of jobs that have ended, nothing waits. */
static JobStage
stage_of(const WaitsPass *pass, const WaitKind *kind, const JobRecord *job)
{
	if (kind->stage != STAGE_UNKNOWN)
		return kind->stage;
	return pass->is_of_log ? STAGE_FINISHED : judged_stage(job, pass->lists);
}

static HeldRow
held_row(WaitsPass *pass, const JobRecord *job)
{
	const NameEntry *entry = kind_of(pass, job);
	const WaitKind *kind = name_payload(&pass->waits->kinds, entry);
	HeldRow held = {hash_of_job(job), waiting_row(job, stage_of(pass, kind, job)), job->line,
					kind->counts ? entry->id : -1, 1};

	if (held.row.run.started == NO_TIME)
		held.tasks = (int32) Min(waiting_tasks(job->job_id, job->tasks), PG_INT32_MAX);
	return held;
}

static bool
is_earlier(const HeldRow *held, const JobRecord *job, Period period)
{
	return held->row.stage != STAGE_WAITING && job->ended < period.start &&
		   (job->started == NO_TIME || job->started < period.start);
}

/* As for a report, the period of all jobs goes by those of all shares. */
static void
note_time(Waits *waits, const WaitingRow *row)
{
	TimestampTz time = row->run.started;

	if (time >= waits->period.end)
		time = row->run.queued;
	if (time != NO_TIME && time >= waits->period.start && time < waits->period.end)
		waits->seen =
			(Period){Min(waits->seen.start, time), Max(waits->seen.end, time + USECS_PER_SEC)};
}

static void
hold_job(const Job *job, void *state)
{
	WaitsPass *pass = state;
	Period period = pass->waits->period;
	HeldRow held = held_row(pass, &job->record);

	note_time(pass->waits, &held.row);
	if (is_earlier(&held, &job->record, period))
	{
		/* Those of a table must not crowd out the period's own. A second scan can find them. */
		if (pass->held.count >= MAX_WAITS && pass->held_from != DT_NOBEGIN)
			pass->held_from = period.start;
		if (job->record.ended < pass->held_from)
			return;
		held.kind = -1;
	}

	bool is_later = job->record.submitted != NO_TIME && job->record.submitted >= period.end &&
					held.row.run.started >= period.end;

	if (is_later || (held.kind < 0 && held.job == 0))
		return;
	if (pass->waits->sized_by && held.kind >= 0)
		held.size = size_class(job, pass->waits->sized_by);
	if (pass->held.count >= 2 * MAX_WAITS)
		pass->is_too_long = true;
	else
		*vector_push(pass->held) = held;
}

static inline Span
bytes_of_hash(const uint64 *job)
{
	return (Span){(const char *) job, sizeof(*job)};
}

static void
hold_earlier_run(const Job *job, void *state)
{
	WaitsPass *pass = state;
	uint64 hash = hash_of_job(&job->record);

	if (name_table_find(&pass->older, bytes_of_hash(&hash)) == NULL)
		return;

	HeldRow held = held_row(pass, &job->record);

	held.kind = -1;
	if (is_earlier(&held, &job->record, pass->waits->period))
		*vector_push(pass->held) = held;
}

/* How many changes lie at or before the time. It is a binary search without branches, since it runs for each job. */
static int
stretch_at(const Changes *changes, TimestampTz time)
{
	int count = 0;

	for (int span = changes->count + 1; span > 1; span -= span / 2)
		count += changes->items[count + span / 2 - 1] <= time ? span / 2 : 0;
	return count;
}

static inline bool
waited_by_fate(const Waits *waits, const KeptRow *kept, WaitFate fate, Period during,
			   Waited *waited)
{
	const QueuedRun *run = &kept->row.run;

	if (fate < FATE_EARLY || fate == FATE_NONE)
		return false;
	if (fate == FATE_WAITING)
		*waited = (Waited){-kept->tasks, kept->kind, stretch_at(&waits->changes, during.end - 1)};
	else
		*waited =
			(Waited){run_wait(run, during), kept->kind, stretch_at(&waits->changes, run->started)};
	return true;
}

bool
waited_in(const Waits *waits, const KeptRow *kept, Period during, Waited *waited)
{
	return waited_by_fate(waits, kept, wait_fate(&kept->row, during), during, waited);
}

static void
judge_row(WaitsPass *pass, const HeldRow *held, const WaitingRow *row)
{
	Waits *waits = pass->waits;
	WaitFate fate = wait_fate(row, waits->period);
	KeptRow kept = {*row, held->kind, held->tasks, held->size};
	Waited waited;

	if (fate < FATE_STARTED)
	{
		WaitKind *kind = name_payload(&waits->kinds, waits->kinds.entries.items[held->kind]);
		OddJobs *odd = &kind->odd[fate];

		*odd = (OddJobs){odd->count + 1, odd->count == 0 ? held->line : Min(odd->line, held->line)};
	}
	if (waits->runs.count > MAX_WAITS || pass->kept.count > 2 * MAX_WAITS)
		return;
	if (pass->has_parts)
		*vector_push(pass->kept) = kept;
	if (waited_by_fate(waits, &kept, fate, waits->period, &waited))
		*vector_push(waits->runs) = waited;
	pass->is_too_long |= waits->runs.count > MAX_WAITS || pass->kept.count > 2 * MAX_WAITS;
}

/* Every job that is held has all its rows there. */
static void
judge_held(void *state)
{
	WaitsPass *pass = state;

	sort_rows(pass->held.items, pass->held.count);
	for (const HeldRow *held = pass->held.items; held < pass->held.items + pass->held.count; held++)
	{
		bool follows = held > pass->held.items && held->job != 0 && held[-1].job == held->job;
		WaitingRow row = follows ? waiting_row_after(&held->row, &held[-1].row) : held->row;

		CHECK_FOR_INTERRUPTS();
		if (held->kind >= 0)
			judge_row(pass, held, &row);
	}
	pass->held.count = 0;
}

/* A page's other parts do not read all columns that tell of waits. */
static Jobs
table_for_waits(const Jobs *jobs)
{
	Jobs own = *jobs;
	Needs needs = jobs->question->needs;

	if (needs.purpose == FOR_WAITS)
		return own;
	own.question = quiet_question(jobs->question);
	own.question->needs = (Needs){FOR_WAITS, .qos = needs.qos};
	own.rows = job_table_open(own.question, own.table);
	return own;
}

/* The leader judges rows while workers find them. At the usual cost of handing one over, the planner never has them do so. */
static int
favour_workers(void)
{
	int settings = NewGUCNestLevel();

	set_config_option("parallel_tuple_cost",
					  float_text(fmin(parallel_tuple_cost, cpu_tuple_cost / 2)), PGC_USERSET,
					  PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
	return settings;
}

/* Of those that started in the period. Returns the time in which their other runs may have ended unseen. */
static Period
find_older_jobs(WaitsPass *pass)
{
	Period period = pass->waits->period, unseen = {pass->held_from, pass->held_from};

	name_table_init(&pass->older, 0);
	for (const HeldRow *held = pass->held.items; held < pass->held.items + pass->held.count; held++)
	{
		const QueuedRun *run = &held->row.run;

		CHECK_FOR_INTERRUPTS();
		if (held->job == 0 || held->kind < 0 || run->queued >= unseen.end ||
			run->started < period.start || run->started >= period.end)
			continue;
		name_table_enter(&pass->older, bytes_of_hash(&held->job));
		unseen.start = Min(unseen.start, run->queued);
	}
	return unseen;
}

/*
 * A run that ended before the period matters only if it is of a submission that has another. All of a table's
 * rows are held at once, so its scan looks back only by a tenth of the period. If a job has been in the
 * queue for longer, a second scan looks for its earlier runs.
 */
static void
pass_over_table(WaitsPass *pass, const Jobs *given)
{
	Jobs jobs = table_for_waits(given);
	Period period = pass->waits->period, scanned = period;
	TimestampTz until = Min(period.end, jobs.question->now);
	int settings = favour_workers();

	jobs_visit_parts(&jobs, hold_job, NULL, pass);
	if (period.start != DT_NOBEGIN && period.start < until)
		scanned.start -= (until - period.start) / 10;
	pass->held_from = scanned.start;
	jobs_visit_rows(&jobs, job_table_wait_condition(jobs.rows, scanned),
					pass->waits->sized_by ? ALL_TIME : period, hold_job, pass);

	Period before = find_older_jobs(pass);

	if (before.start < before.end && jobs_have(given, ROLE_ENDED) && !pass->is_too_long)
		jobs_visit_rows(&jobs, job_table_condition(jobs.rows, before), (Period){0},
						hold_earlier_run, pass);
	AtEOXact_GUC(true, settings);
	judge_held(pass);
}

/* Without the option `now` the statuses are of the present, even of a job that started while Slurm was asked. */
static Period
period_of_waits(const Study *study, const char *name)
{
	const Question *question = study->question;
	Period period = study->during;

	if (pg_strcasecmp(name, "all") == 0 || period.end == question->now)
		period.end = DT_NOEND;
	if (option_given(question, OPTION_NOW))
		period.end = Min(period.end, question->now);
	return period;
}

static bool
are_of_swf(const Jobs *jobs)
{
	for (int i = 0; i < jobs->inputs.count; i++)
		if (jobs->inputs.items[i].format && strcmp(jobs->inputs.items[i].format->name, "swf") != 0)
			return false;
	return true;
}

const Waits *
waits_measure(const Study *study, const char *period)
{
	Waits *waits = palloc0(sizeof(Waits));
	WaitsPass pass = {waits, study->question, question_lists(study->question),
					  are_of_swf(study->jobs), DT_NOBEGIN};

	*waits =
		(Waits){study, period_of_waits(study, period),
				shares_changes(study->shares, study->of_trees), .seen = {DT_NOEND, DT_NOBEGIN}};
	pass.has_parts = waits_have_parts(study->question);
	if (option_is(study->question, OPTION_BY, "size"))
		waits->sized_by = study->counting->items;
	name_table_init(&waits->kinds, sizeof(WaitKind));
	initStringInfo(&pass.key);

	/* A vector stays in the memory context of its first item. */
	(void) vector_push(waits->runs);
	(void) vector_push(pass.held);
	(void) vector_push(pass.kept);
	waits->runs.count = pass.held.count = pass.kept.count = 0;

	if (study->jobs->table)
		pass_over_table(&pass, study->jobs);
	else
		jobs_visit_parts(study->jobs, hold_job, judge_held, &pass);
	pfree(pass.held.items);
	if (pass.is_too_long ||
		(pass.has_parts &&
		 !waits_divide(waits, pass.kept.items, pass.kept.count, pg_strcasecmp(period, "all") == 0)))
		return NULL;
	pfree(pass.kept.items);
	check_waits(study->jobs, waits, &study->shown);
	return waits;
}

/* A page of use says nothing of jobs that were withdrawn, which every site has. */
void
check_waits(const Jobs *jobs, const Waits *waits, const Shown *shown)
{
	const Question *question = jobs->question;
	const char *const words[] = {
		"left out of the waits, for lack of a submission or a wait",
		"left out of the waits: ran, but with no start",
		"left out: cancelled or ended before starting",
		psprintf("left out for a status that is not known. If it means waiting, name it with %s.",
				 option_name(question, OPTION_QUEUED)),
		"with a start before the submission, and taken not to have waited"};
	WaitFate first_untold = asks_for(question, WAITS) ? FATE_STARTED : FATE_WITHDRAWN;

	for (WaitFate fate = 0; fate < first_untold; fate++)
	{
		OddJobs all = {0, PG_INT64_MAX};

		for (int i = 0; i < waits->kinds.entries.count; i++)
		{
			const NameEntry *entry = waits->kinds.entries.items[i];
			OddJobs odd = ((const WaitKind *) name_payload(&waits->kinds, entry))->odd[fate];

			CHECK_FOR_INTERRUPTS();
			if (odd.count > 0 && key_is_shown(shown, name_table_name(&waits->kinds, entry)))
				all = (OddJobs){all.count + odd.count, Min(all.line, odd.line)};
		}
		tell_of_jobs(jobs, all, words[fate]);
	}
}
