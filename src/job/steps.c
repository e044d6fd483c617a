#include "job/steps.h"

#include "common/name_table.h"
#include "job/held.h"
#include "job/stage.h"

/* A step's run is among this many of its id that started last before it. */
#define NEIGHBOURS 64

#define NONE (-1)

typedef struct Step
{
	int run;	  /* its place among those of its id */
	int64 number; /* NO_COUNT for one that has a name instead, such as batch */
	Span name;
	double cpu;
	double memory;
	double gpu; /* percent times seconds */
	int64 source;
	bool is_beside;
	bool is_open;
} Step;

typedef struct Run
{
	JobRecord job;
	int position;
	bool may_lack_last; /* only exports that saw it under way have its steps */
} Run;

/* The rows and the steps of one id, as chains of positions. Each is the first plus 1. */
typedef struct Chains
{
	int row;
	int step;
} Chains;

typedef struct Adder
{
	PackedJobs *jobs;
	const PackedJobs *packed_steps;
	int *next_row;
	int *next_step;

	/* Of the id in hand */
	VECTOR(Run) runs;
	VECTOR(Step) steps;
	bool has_open;
} Adder;

PackedJobs
steps_take(PackedJobs *jobs)
{
	PackedJobs steps = {0};

	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!is_packed_step(jobs->items[i]))
			continue;
		*vector_push(steps) = jobs->items[i];
		jobs->items[i] = (Span){0};
	}
	return steps;
}

static int
compare_runs(const void *left, const void *right, void *unused)
{
	const JobRecord *a = &((const Run *) left)->job, *b = &((const Run *) right)->job;

	return a->started != b->started ? three_way(a->started, b->started)
									: three_way(a->ended, b->ended);
}

static inline int
compare_steps(const Step *a, const Step *b)
{
	if (a->run != b->run)
		return three_way(a->run, b->run);
	if (a->number != b->number)
		return three_way(a->number, b->number);
	if (a->name.length != b->name.length || a->name.length == 0)
		return three_way(a->name.length, b->name.length);
	return memcmp(a->name.data, b->name.data, a->name.length);
}

#define ST_SORT sort_steps
#define ST_ELEMENT_TYPE Step
#define ST_COMPARE compare_steps
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The place among the runs of the one that was going on as the step started; or NONE. */
static int
find_run(const Adder *adder, const JobRecord *step)
{
	int count = 0; /* of those that had started, by bisection */

	for (int span = adder->runs.count + 1; span > 1; span -= span / 2)
		if (adder->runs.items[count + span / 2 - 1].job.started <= step->started)
			count += span / 2;
	for (int i = count - 1; i >= Max(count - NEIGHBOURS, 0); i--)
	{
		const JobRecord *job = &adder->runs.items[i].job;

		if (step->started <= job_reached(job) &&
			(job->cluster.length == 0 || step->cluster.length == 0 ||
			 span_equal(job->cluster, step->cluster)))
			return i;
	}
	return NONE;
}

static double
seconds_run(const JobRecord *job)
{
	return job->elapsed != NO_DURATION ? (double) job->elapsed / USECS_PER_SEC : NAN;
}

/* Unpack the runs and the steps of one id. A step of no run is dropped. */
static void
gather(Adder *adder, Chains chains)
{
	JobRecord record;

	adder->runs.count = adder->steps.count = 0;
	adder->has_open = false;
	for (int i = chains.row - 1; i != NONE; i = adder->next_row[i])
	{
		Run *run = vector_push(adder->runs);

		CHECK_FOR_INTERRUPTS();
		job_unpack_into(&run->job, adder->jobs->items[i]);
		run->position = i;
		run->may_lack_last = false;
	}
	if (adder->runs.count > 1)
		qsort_interruptible(adder->runs.items, adder->runs.count, sizeof(Run), compare_runs, NULL);
	for (int i = chains.step - 1; i != NONE; i = adder->next_step[i])
	{
		CHECK_FOR_INTERRUPTS();
		job_unpack_into(&record, adder->packed_steps->items[i]);

		int run = record.started != NO_TIME ? find_run(adder, &record) : NONE;
		bool is_beside = record.marks & MARK_BESIDE;
		bool is_open = record.marks & MARK_OPEN;
		Span digits = record.name;
		int64 number;

		if (run == NONE)
			continue;
		if (is_beside || !span_to_integer(span_take_digits(&digits), &number) ||
			number > PG_INT32_MAX)
			number = NO_COUNT;

		/* fmin passes over one that is not known. */
		double seconds = fmin(seconds_run(&record), seconds_run(&adder->runs.items[run].job));

		*vector_push(adder->steps) = (Step){run,
											number,
											record.name,
											record.used_cpu_seconds,
											record.used_memory_bytes,
											record.used_gpu_percent * seconds,
											record.source,
											is_beside,
											is_open};
		adder->runs.items[run].may_lack_last |= is_open;
		adder->has_open |= is_open;
	}
}

static int
compare_sources(const void *left, const void *right, void *unused)
{
	const Step *a = left, *b = right;

	if (a->run != b->run)
		return three_way(a->run, b->run);
	return a->source != b->source ? three_way(a->source, b->source)
								  : three_way(b->is_open, a->is_open);
}

/* Exports that were joined without their headers are one, and there the sum on a finished job's row shows it. */
static void
find_runs_seen_over(Adder *adder)
{
	const Step *steps = adder->steps.items, *open = NULL;

	qsort_interruptible(adder->steps.items, adder->steps.count, sizeof(Step), compare_sources,
						NULL);
	for (const Step *step = steps; step < steps + adder->steps.count; step++)
	{
		if (step->is_open)
			open = step;
		else if (open == NULL || open->run != step->run || open->source != step->source ||
				 step->name.length == 0)
			adder->runs.items[step->run].may_lack_last = false;
	}
}

/* An earlier export may show a step under way. */
static void
drop_repeats(Adder *adder)
{
	int kept = 0;

	if (adder->steps.count > 1)
		sort_steps(adder->steps.items, adder->steps.count);
	for (int i = 0; i < adder->steps.count; i++)
	{
		const Step *step = &adder->steps.items[i];
		Step *last = &adder->steps.items[Max(kept - 1, 0)];

		if (kept == 0 || compare_steps(last, step) != 0)
		{
			adder->steps.items[kept++] = *step;
			continue;
		}
		last->cpu = fmax(last->cpu, step->cpu);
		last->memory = fmax(last->memory, step->memory);
		last->gpu = fmax(last->gpu, step->gpu);
	}
	adder->steps.count = kept;
}

/*
 * sacct leaves out the steps that lie outside its window, and TotalCPU lacks them too. Since Slurm 21.08 a rerun's
 * numbers begin at 0, and before that they went on from `before`, the last of the earlier runs.
 */
static bool
lack_some(const Step *steps, const Step *end, int64 before)
{
	int64 last = NO_COUNT;

	for (const Step *step = steps; step < end; last = step->number, step++)
		if (step->number - 1 > last && (last != NO_COUNT || step->number - 1 != before))
			return true;
	return false;
}

/* A step may go on through a resize. */
static bool
may_be_measured(const Adder *adder, int place)
{
	const JobRecord *job = &adder->runs.items[place].job;
	const JobRecord *before = place > 0 ? &adder->runs.items[place - 1].job : NULL;

	if (before && span_is(before->state, "RESIZING") && before->ended >= job->started)
		return false;
	return job_stage(job) == STAGE_FINISHED && !adder->runs.items[place].may_lack_last &&
		   !span_is(job->state, "RESIZING");
}

static inline double
known_sum(double a, double b)
{
	return isnan(a) || isnan(b) ? fmax(a, b) : a + b;
}

/* A slice of a GPU has a type such as 1g.10gb, and shows no utilization but 0. */
static double
percent_of_gpus(const JobRecord *job, double percent_seconds)
{
	if (isnan(percent_seconds) ||
		(span_contains(job->allocation, "g.") && span_contains(job->allocation, "gb")))
		return NAN;

	double seconds = seconds_run(job) * ((double) job_held(job).core[RESOURCE_GPU] / MILLI);

	return seconds > 0 ? fmin(percent_seconds / seconds, 100) : NAN;
}

/* As seff does: cpu time is rounded to the second, and memory is that of the largest step. */
static void
add_to_run(JobRecord *job, const Step *steps, const Step *end)
{
	double of_all = NAN, cpu = NAN, memory = NAN, gpu = NAN;

	for (const Step *step = steps; step < end; step++)
	{
		if (step->name.length == 0)
			of_all = step->cpu;
		else
			cpu = known_sum(cpu, step->cpu);
		memory = step->is_beside ? known_sum(memory, step->memory) : fmax(memory, step->memory);
		gpu = known_sum(gpu, step->gpu);
	}
	cpu = fmax(of_all, cpu);

	/* A bare 0 would say that nothing was gathered. */
	if (!steps->is_beside && (cpu >= 0.5 || memory > 0))
		cpu = floor(cpu + 0.5);
	job->used_cpu_seconds = fmax(job->used_cpu_seconds, cpu);
	job->used_memory_bytes = fmax(job->used_memory_bytes, memory);
	job->used_gpu_percent = fmax(job->used_gpu_percent, percent_of_gpus(job, gpu));
	job->marks |= MARK_MERGED;
}

static void
add_to_runs(Adder *adder, MemoryContext context)
{
	int64 last_number = NO_COUNT;

	for (int first = 0, next = 0; first < adder->steps.count; first = next)
	{
		const Step *steps = &adder->steps.items[first];
		Run *run = &adder->runs.items[steps->run];

		while (next < adder->steps.count && adder->steps.items[next].run == steps->run)
			next++;

		const Step *end = steps + (next - first);
		bool is_whole = !lack_some(steps, end, last_number);

		last_number = Max(last_number, end[-1].number);
		if (!is_whole || !may_be_measured(adder, steps->run))
			continue;
		add_to_run(&run->job, steps, end);
		adder->jobs->items[run->position] = job_pack(&run->job, ALL_JOB_COLUMNS, context);
	}
}

static NameTable
chain_by_id(Adder *adder)
{
	const PackedJobs *jobs = adder->jobs, *steps = adder->packed_steps;
	NameTable ids;

	name_table_init(&ids, sizeof(Chains));
	for (int i = 0; i < steps->count; i++)
	{
		Chains *chains =
			name_payload(&ids, name_table_enter(&ids, job_unpack_ids(steps->items[i]).job_id));

		CHECK_FOR_INTERRUPTS();
		adder->next_step[i] = chains->step - 1;
		chains->step = i + 1;
	}
	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (jobs->items[i].length == 0 || (pack_header(jobs->items[i]).marks & MARK_OWN))
			continue;

		const NameEntry *id = name_table_find(&ids, job_unpack_ids(jobs->items[i]).job_id);

		if (id == NULL)
			continue;

		Chains *chains = name_payload(&ids, id);

		adder->next_row[i] = chains->row - 1;
		chains->row = i + 1;
	}
	return ids;
}

void
steps_add_up(PackedJobs *jobs, const PackedJobs *steps)
{
	if (steps->count == 0)
		return;

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Adder adder = {jobs, steps, new_array(int, jobs->count), new_array(int, steps->count)};
	NameTable ids = chain_by_id(&adder);

	for (int i = 0; i < ids.entries.count; i++)
	{
		gather(&adder, *(const Chains *) name_payload(&ids, ids.entries.items[i]));
		if (adder.has_open)
			find_runs_seen_over(&adder);
		drop_repeats(&adder);
		add_to_runs(&adder, caller);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}
