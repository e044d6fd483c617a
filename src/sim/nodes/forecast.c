#include "sim/nodes/forecast.h"

#include "sim/nodes/arrivals.h"
#include "sim/nodes/chance.h"

/* Jobs times draws. */
#define MAX_DRAWN_STARTS 50000000

/* The rows of the plan that are drawn: those that wait, and have a planned start. */
typedef struct Drawn
{
	VECTOR(int) rows;
	int *positions; /* of their jobs in the moment */
	int64 *starts;	/* by those, and then by draw */
	int64 draws;
	int64 horizon; /* no job arrives later */
} Drawn;

static Drawn
choose_rows(const JobPlan *plan, const Moment *moment)
{
	Drawn drawn = {.positions = new_array(int, plan->count), .draws = moment->site->settings.draws};

	for (int i = 0; i < plan->count; i++)
	{
		const PlanRow *row = &plan->rows[i];

		if (row->starts_now || plan_start(row) == NEVER)
			continue;
		drawn.positions[drawn.rows.count] = (int) (row->job - moment->jobs);
		*vector_push(drawn.rows) = i;
		drawn.horizon = Max(drawn.horizon, 2 * row->job->start + SECS_PER_DAY);
	}
	if (drawn.rows.count * drawn.draws > MAX_DRAWN_STARTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a forecast's jobs times its draws may be at most %d", MAX_DRAWN_STARTS),
				errhint("Lower the option \"draws\" or \"planned\"."));
	drawn.starts = new_array(int64, drawn.rows.count * drawn.draws);
	return drawn;
}

/* The jobs that the plan left out stay out. */
static void
run_draw(const Moment *original, const Runtimes *runtimes, Drawn *drawn, int draw)
{
	Site *site = original->site;
	Moment moment = moment_copy(original);
	uint64 key = chance_key(site->settings.seed, draw);

	for (int i = 0; i < moment.count; i++)
		moment.jobs[i].job.runtime =
			runtimes_draw(runtimes, &moment.jobs[i],
						  i < moment.running ? -moment_started(site, &moment.jobs[i]) : 0, key);

	Run *run = moment_begin(&moment);

	moment_first_pass(&moment, run);
	for (int i = 0; i < drawn->rows.count; i++)
	{
		NodeJob *job = &moment.jobs[drawn->positions[i]];

		job->watched = job_is_waiting(job);
		run->watched += job->watched;
	}
	for (NodeJob *job = moment.jobs + moment.running; job < moment.jobs + moment.count; job++)
		if (job->stage == STAGE_QUEUED && !job->watched)
			line_leave(&run->line, job, STAGE_LEFT_OUT);
	line_sort(&run->line);
	run->engine.stopped = run->watched == 0;

	arrivals_submit(run, runtimes, moment.count, drawn->horizon, key);
	engine_run(&run->engine, NEVER);
	for (int i = 0; i < drawn->rows.count; i++)
		drawn->starts[i * drawn->draws + draw] = moment.jobs[drawn->positions[i]].start;
}

static int
compare_starts(const void *a, const void *b, void *unused)
{
	return three_way(*(const int64 *) a, *(const int64 *) b);
}

/* So that one more draw would fall below it with that probability. */
static int64
quantile(const int64 *sorted, int64 count, double probability)
{
	double place = fmin(fmax(probability * (double) (count + 1) - 1, 0), (double) (count - 1));
	int64 below = sorted[(int64) floor(place)], above = sorted[(int64) ceil(place)];

	return above == NEVER ? NEVER
						  : below + (int64) rint((double) (above - below) * (place - floor(place)));
}

static void
draw_all(Forecast *forecast, const Moment *original, const Moment *planned,
		 const Runtimes *runtimes)
{
	/* The future has surprises that no draw has, so the band is a little wider than that of the draws. */
	static const double probabilities[QUANTILES] = {0.08, 0.5, 0.925};
	Drawn drawn = choose_rows(&forecast->plan, planned);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int draw = 0; draw < drawn.draws && drawn.rows.count > 0; draw++)
	{
		run_draw(original, runtimes, &drawn, draw);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	for (int i = 0; i < drawn.rows.count; i++)
	{
		int64 *starts = &drawn.starts[i * drawn.draws];

		qsort_interruptible(starts, drawn.draws, sizeof(int64), compare_starts, NULL);
		for (int each = 0; each < QUANTILES; each++)
			forecast->starts[drawn.rows.items[i]][each] =
				quantile(starts, drawn.draws, probabilities[each]);
	}
}

Forecast
forecast_make(Site *site)
{
	Moment original = moment_of(site), planned = moment_copy(&original);
	const Runtimes *runtimes = runtimes_learn(site);
	Forecast forecast = {plan_make(&planned, false), .from_history = runtimes != NULL};

	forecast.starts =
		(int64(*)[QUANTILES]) new_array(int64, forecast.plan.count * (int64) QUANTILES);
	for (int i = 0; i < forecast.plan.count; i++)
		for (int each = 0; each < QUANTILES; each++)
			forecast.starts[i][each] = plan_start(&forecast.plan.rows[i]);
	if (runtimes)
		draw_all(&forecast, &original, &planned, runtimes);
	return forecast;
}
