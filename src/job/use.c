#include "job/use.h"

#include "job/charge.h"
#include "job/events.h"
#include "job/stage.h"
#include "share/status.h"

#define BYTES_PER_GIB 0x1p30

/* A larger figure is a counter that was never set. */
#define LARGEST_FIGURE 1e18

/* Samples may show GPUs a little busier than they can be. */
#define MOST_GPU_PERCENT 110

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

/* Such a node never told its part. Only the last of a run's rows has its state. */
static bool
is_on_failed_node(const JobRecord *job)
{
	const JsonNode *run = span_contains(job->details, "\"outcome\":") ? run_details(job) : NULL;
	const JsonNode *outcome = run ? json_given_member(run, "outcome") : NULL;
	Span state = outcome && outcome->kind == JSON_STRING ? span_of(outcome->text) : job->state;

	return span_is(status_spelt_out(state), "NODE_FAIL");
}

/* As rates over so many seconds, or NaN. */
static void
find_recorded_use(const JobRecord *job, double seconds, double gpus, double used[USE_TIME])
{
	/* No process takes no memory, so a peak of 0 was never sampled. Then a cpu time of 0 was not either. */
	double peak = job->used_memory_bytes > 0 ? if_sound(job->used_memory_bytes) : NAN;
	double cpu = job->used_cpu_seconds > 0 || peak > 0 ? if_sound(job->used_cpu_seconds) : NAN;

	used[USE_CPU] = cpu / seconds;
	used[USE_MEMORY] = peak / BYTES_PER_GIB * charged_part(job);
	used[USE_GPU] = gpus * if_sound(job->used_gpu_percent) / 100;
}

static inline bool
is_impossible(UseKind kind, double used, double held)
{
	if (kind == USE_GPU)
		return used > held * MOST_GPU_PERCENT / 100;
	return kind != USE_TIME && used > held * MOST_OVERUSE;
}

int
run_use_rates(const JobRecord *job, TimestampTz until, const double held[USE_TIME],
			  UseFigures rates[USE_KINDS])
{
	double seconds = seconds_between(job->started, until);
	double used[USE_KINDS] = {NAN, NAN, NAN, NAN};
	int impossible = 0;

	if (judged_stage(job, NULL) == STAGE_FINISHED)
	{
		used[USE_TIME] = charged_part(job);
		if (!is_on_failed_node(job))
			find_recorded_use(job, seconds, held[USE_GPU], used);
	}
	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		double rate = kind == USE_TIME ? seconds_allowed(job) / seconds : held[kind];

		rates[kind] = (UseFigures){seconds > 0 && rate > 0 ? rate : 0};
		if (rates[kind].allocated == 0 || isnan(used[kind]))
			continue;
		if (is_impossible(kind, used[kind], rate))
			impossible |= 1 << kind;
		else
			rates[kind] =
				(UseFigures){rate, rate, kind == USE_GPU ? fmin(used[kind], rate) : used[kind],
							 fmax(rate - used[kind], 0)};
	}
	return impossible;
}
