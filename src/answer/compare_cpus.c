/* The replays on a machine that is only a count of processors. */
#include "answer/comparison.h"

#include "answer/asked.h"
#include "answer/free_room.h"
#include "answer/gains.h"
#include "common/progress.h"
#include "job/held.h"
#include "page/schedule_pages.h"

/* What a workload does not keep of a job. */
typedef struct RealJob
{
	TimestampTz started;
	int partition;
} RealJob;

typedef struct CpuComparer
{
	const FinishedJobs *finished;
	int64 cpus;
	void *builder;
	const char *gpu_words;
	NameTable partitions;
	VECTOR(RealJob) real; /* by the position of a key */
	int64 without_start;
	Workload *workload;
} CpuComparer;

static const char *
gpu_words(const Question *question)
{
	bool has_nodes =
		site_is_given(question) || (!question->files->pile && !option_given(question, OPTION_CPUS));

	return psprintf(
		"with GPUs, which a replay by processors ignores, so its waits may be far too short. Replay on nodes instead, with %s.",
		spelt_for(question, has_nodes ? "--on-nodes" : "--nodes FILE", "fairshare_replay_nodes"));
}

/* Why a workload cannot hold it, or NULL. */
static const char *
omission_of(const FinishedJob *job)
{
	double cpus = job->record.amount;

	if (job->runtime > PG_INT32_MAX * USECS_PER_SEC)
		return "left out for a runtime over 68 years";
	if (isnan(cpus))
		return "left out for lack of an amount";
	if (cpus <= 0 || cpus > PG_INT32_MAX)
		return "left out for holding no cpus, or more than any machine has";
	return NULL;
}

static bool
collect(const FinishedJob *job, void *state)
{
	CpuComparer *comparer = state;
	const JobRecord *record = &job->record;
	const char *omission = omission_of(job);

	if (omission)
	{
		notes_add(comparer->finished->notes, RERUN_LEFT_OUT, omission);
		return false;
	}
	if (job_held(record).core[RESOURCE_GPU] > 0)
		notes_add(comparer->finished->notes, RERUN_ALTERED, comparer->gpu_words);

	MemoryContext caller = MemoryContextSwitchTo(comparer->finished->context);
	RealJob *real = vector_push(comparer->real);

	MemoryContextSwitchTo(caller);
	*real = (RealJob){observed_start(record),
					  name_table_enter(&comparer->partitions, record->partition)->id};
	comparer->without_start += real->started == NO_TIME;
	workload_add(
		comparer->builder,
		&(JobRow){.id = comparer->finished->keys.count,
				  .submitted = record->submitted,
				  .runtime = (double) job->runtime / USECS_PER_SEC,
				  .estimate = fmin((double) record->time_limit / USECS_PER_SEC, PG_INT32_MAX),
				  .cpus = (int64) ceil(record->amount),
				  .owner = record->owner.length > 0 ? record->owner : job->share,
				  .share = job->share});
	return true;
}

/* Each job comes with its position for an id, and ends with its rank. */
static void
put_in_order(Workload *workload, const RunKey *keys)
{
	SimJob *by_position = new_array(SimJob, workload->count);

	for (int i = 0; i < workload->count; i++)
		by_position[workload->jobs[i].id] = workload->jobs[i];
	for (int i = 0; i < workload->count; i++)
	{
		workload->jobs[i] = by_position[keys[i].position];
		workload->jobs[i].id = i;
	}
	pfree(by_position);
}

static void
read_workload(CpuComparer *comparer, FinishedJobs *finished)
{
	const Jobs *jobs = finished->scheduling->jobs;

	name_table_init(&comparer->partitions, 0);
	finished_visit(finished, collect, comparer);
	if (finished->chosen == 0)
		caveat(jobs->question, "%s: no job was found", jobs_place(jobs, NO_COUNT));
	tell_of_missing_starts(jobs->question, comparer->without_start, comparer->real.count);
	comparer->workload = workload_build(comparer->builder);
	put_in_order(comparer->workload, finished->keys.items);
}

static const RealJob *
real_job(const CpuComparer *comparer, int number)
{
	return &comparer->real.items[comparer->finished->keys.items[number].position];
}

/* By partition. A job that the true machine cannot hold is left out. */
static const double *
means_of(const CpuComparer *comparer, const Schedule *schedule)
{
	int count = comparer->partitions.entries.count;
	double *means = new_array(double, count), *started = new_array(double, count);

	for (int i = 0; i < comparer->workload->count; i++)
	{
		const SimJob *job = &comparer->workload->jobs[i];
		int partition = real_job(comparer, i)->partition;

		if (schedule->starts[i] == NEVER || job->cpus > comparer->cpus)
			continue;
		means[partition] += (double) (schedule->starts[i] - job->submitted);
		started[partition]++;
	}
	for (int i = 0; i < count; i++)
		means[i] = started[i] > 0 ? means[i] / started[i] : NAN;
	return means;
}

/* A job that the machine has become too small for takes all of it. */
static const double *
replay_resized(void *state, const Replayed *replayed, const double *sizes)
{
	const CpuComparer *comparer = state;
	size_t size = VARSIZE(comparer->workload);
	Workload *narrowed = memcpy(palloc(size), comparer->workload, size);
	int64 cpus = (int64) fmax(rint((double) comparer->cpus * sizes[0]), 1);

	for (SimJob *job = narrowed->jobs; job < narrowed->jobs + narrowed->count; job++)
		if (job->cpus <= comparer->cpus)
			job->cpus = (int32) Min(job->cpus, cpus);

	Schedule schedule =
		replay_run(narrowed, cpus, replayed->policy, NULL, comparer->finished->scheduling->tree);
	const double *means = means_of(comparer, &schedule);

	schedule_free(&schedule);
	pfree(narrowed);
	return means;
}

/* Each part first has sums where its means will be. */
static void
learn_real_waits(const CpuComparer *comparer, Replayed *baseline)
{
	const NameTable *partitions = &comparer->partitions;
	Likeness *parts = new_array(Likeness, partitions->entries.count);
	NameEntry **sorted = name_table_sorted(partitions);
	FreeRoom *room = free_room_of_cpus(comparer->cpus);
	bool is_known = real_waits_are_known(comparer->without_start, comparer->workload->count);
	double sum = 0;

	progress_stage("measuring the real waits");
	for (int i = 0; i < comparer->workload->count; i++)
	{
		const SimJob *job = &comparer->workload->jobs[i];
		Likeness *part = &parts[real_job(comparer, i)->partition];
		Period waited = {job->submitted * USECS_PER_SEC, real_job(comparer, i)->started};

		CHECK_FOR_INTERRUPTS();
		part->jobs++;
		part->timed += waited.end != NO_TIME;
		if (!is_known || waited.end == NO_TIME || period_is_empty(waited))
			continue;
		part->observed += seconds_between(waited.start, waited.end);
		sum += seconds_between(waited.start, waited.end);
		free_room_add_wait(room, NULL,
						   &(Resources){.core[RESOURCE_CPU] = (int64) job->cpus * MILLI}, true,
						   waited, &part->beside_free_room);
	}
	free_room_measure(room, comparer->finished->scheduling->jobs);
	for (int i = 0; i < partitions->entries.count; i++)
	{
		int number = sorted[i]->id;

		*vector_push(baseline->likenesses) =
			likeness_of_sums(name_table_name(partitions, sorted[i]).data, number, parts[number],
							 baseline->means[number], is_known);
	}
	if (is_known)
		baseline->observed.mean =
			sum / (double) (comparer->workload->count - comparer->without_start);
}

static Replayed *
add_replay(const CpuComparer *comparer, Replays *replays, const char *policy, int total)
{
	progress_stage("replay %d of %d", replays->count + 1, total);

	Schedule schedule = replay_run(comparer->workload, comparer->cpus, policy, NULL,
								   comparer->finished->scheduling->tree);
	Replayed *replayed = vector_push(*replays);

	*replayed = replayed_of_schedule(&schedule, policy);
	replayed->number = replays->count - 1;
	replayed->means = means_of(comparer, &schedule);
	schedule_free(&schedule);
	return replayed;
}

Comparison
compare_on_cpus(FinishedJobs *finished, int64 cpus, Strings policies, const char *own)
{
	CpuComparer comparer = {finished, cpus, workload_builder(),
							gpu_words(finished->scheduling->question)};
	Comparison comparison = {0};
	int baseline = 0;

	read_workload(&comparer, finished);
	own = own ? own : usual_policy(policies);
	while (baseline < policies.count && strcmp(policies.items[baseline], own) != 0)
		baseline++;

	bool is_unasked = baseline >= policies.count;
	const Workload *workload = comparer.workload;

	if (is_unasked)
	{
		add_replay(&comparer, &comparison.replays, own, policies.count + 1)->is_unasked = true;
		baseline = 0;
	}
	for (int i = 0; i < policies.count; i++)
		add_replay(&comparer, &comparison.replays, policies.items[i], policies.count + is_unasked);
	comparison.replays.items[baseline].is_baseline = true;
	learn_real_waits(&comparer, &comparison.replays.items[baseline]);
	gains_find(comparison.replays,
			   &(Resizable){comparer.partitions.entries.count, true, replay_resized, &comparer});
	if (workload->count > 0)
		comparison.submitted =
			(Period){workload->jobs[0].submitted * USECS_PER_SEC,
					 workload->jobs[workload->count - 1].submitted * USECS_PER_SEC};
	return comparison;
}
