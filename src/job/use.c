#include "job/use.h"

#include "job/charge.h"
#include "job/events.h"
#include "job/stage.h"

#define BYTES_PER_GIB 0x1p30

/* A larger figure is a counter that was never set. */
#define LARGEST_FIGURE 1e18

const char *const use_names[USE_KINDS] = {"cpu", "memory", "gpu", "time"};

double
run_fraction(const JobRecord *job)
{
	const JsonNode *run = span_contains(job->details, "\"fraction\":") ? run_details(job) : NULL;
	const JsonNode *fraction = run ? json_given_member(run, "fraction") : NULL;

	return fraction ? fmin(json_amount(fraction), 1) : NAN;
}

/* A run of several rows has its limit once. */
static double
seconds_allowed(const JobRecord *job)
{
	double limit = job->time_limit > 0 ? (double) job->time_limit / USECS_PER_SEC : NAN;
	double fraction = run_fraction(job);

	if (!isnan(fraction))
		return limit * fraction;
	return span_is(job->state, "RESIZING") ? NAN : limit;
}

static inline double
if_sound(double figure)
{
	return figure >= 0 && figure < LARGEST_FIGURE ? figure : NAN;
}

void
run_use_rates(const JobRecord *job, TimestampTz until, const double held[USE_TIME],
			  UseFigures rates[USE_KINDS])
{
	double seconds = seconds_between(job->started, until), part = charged_part(job);
	bool is_over = judged_stage(job, NULL) == STAGE_FINISHED;

	/* No process takes no memory, so a peak of 0 was never sampled. */
	double peak = job->used_memory_bytes > 0 ? if_sound(job->used_memory_bytes) : NAN;
	double percent = if_sound(job->used_gpu_percent);
	const double used[USE_KINDS] = {
		[USE_CPU] = if_sound(job->used_cpu_seconds) / seconds,
		[USE_MEMORY] = peak / BYTES_PER_GIB * part,
		[USE_GPU] = held[USE_GPU] * (percent > 100 ? 100 : percent) / 100,
		[USE_TIME] = part,
	};

	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		double rate = kind == USE_TIME ? seconds_allowed(job) / seconds : held[kind];

		if (!(seconds > 0 && rate > 0))
			rates[kind] = (UseFigures){0};
		else if (!is_over || isnan(used[kind]))
			rates[kind] = (UseFigures){rate};
		else
			rates[kind] = (UseFigures){rate, rate, used[kind]};
	}
}
