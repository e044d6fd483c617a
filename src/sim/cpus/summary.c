/* A schedule's figures, over the jobs that started. */
#include "sim/cpus/replay.h"

#include "common/exact_sum.h"

/* A job shorter than this counts as this long in its slowdown. */
#define SLOWDOWN_BOUND 10

double
bounded_slowdown(int64 wait, int64 runtime)
{
	return Max((double) (wait + runtime) / (double) Max(runtime, SLOWDOWN_BOUND), 1);
}

/* The least wait that at most `allowed` of these exceed. It shrinks the array as it narrows in. */
static int64
wait_exceeded_by(int64 *waits, int64 count, int64 allowed, int64 longest)
{
	int64 low = 0, high = longest;

	while (low < high)
	{
		int64 middle = low + (high - low) / 2, above = 0, kept = 0;

		CHECK_FOR_INTERRUPTS();
		for (int64 i = 0; i < count; i++)
			above += waits[i] > middle;

		bool higher = above > allowed;

		for (int64 i = 0; i < count; i++)
		{
			waits[kept] = waits[i];
			kept += (waits[i] > middle) == higher;
		}
		count = kept;
		if (higher)
			low = middle + 1;
		else
		{
			high = middle;
			allowed -= above;
		}
	}
	return low;
}

ScheduleSummary
schedule_summarize(const Schedule *schedule)
{
	const Workload *workload = schedule->workload;
	int64 *waits = new_array(int64, workload->count);
	int64 started = 0, delayed = 0, longest = 0, first = NEVER, last = PG_INT64_MIN;
	int128 waited = 0, work = 0;
	ExactSum slowdown = {0};
	ScheduleSummary summary = {workload->count, workload->count, NAN, NAN, NAN, NAN, NAN, NAN};

	for (int i = 0; i < workload->count; i++)
	{
		const SimJob *job = &workload->jobs[i];

		CHECK_FOR_INTERRUPTS();
		if (schedule->starts[i] == NEVER)
			continue;

		int64 wait = schedule->starts[i] - job->submitted;

		/* A wait of 0 exceeds none, so the next one takes its place. */
		waits[delayed] = wait;
		delayed += wait > 0;
		started++;
		waited += wait;
		work += (int64) job->runtime * job->cpus;
		exact_add(&slowdown, bounded_slowdown(wait, job->runtime));
		longest = Max(longest, wait);
		first = Min(first, job->submitted);
		last = Max(last, schedule->starts[i] + job->runtime);
	}
	if (started > 0)
		summary = (ScheduleSummary){
			.jobs = workload->count,
			.unstarted = workload->count - started,
			.mean_wait = (double) waited / (double) started,
			.p95_wait = (double) wait_exceeded_by(waits, delayed, started / 20, longest),
			.max_wait = (double) longest,
			.bounded_slowdown = exact_quotient(&slowdown, started),
			.utilization = (double) work / ((double) schedule->cpus * (double) (last - first)),
			.makespan = (double) (last - first),
		};
	pfree(waits);
	return summary;
}

void
schedule_free(Schedule *schedule)
{
	pfree(schedule->starts);
	pfree(schedule->backfilled);
}
