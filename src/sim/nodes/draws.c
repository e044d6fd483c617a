#include "sim/nodes/draws.h"

#include "common/progress.h"
#include "sim/nodes/arrivals.h"
#include "sim/nodes/chance.h"

/* Jobs times draws. */
#define MAX_DRAWN_STARTS 50000000

/* With more jobs at once, a draw saves time by backfilling less often. */
#define MOST_EXACT 300

typedef struct DrawnStart
{
	int64 start;
	bool is_too_early;
} DrawnStart;

static void
leave_out_others(Run *run)
{
	line_foreach(entry, &run->line)
		if (!entry_is_gone(entry) && entry->job->stage == STAGE_QUEUED && !entry->job->watched)
			line_leave(&run->line, entry->job, STAGE_LEFT_OUT);
	line_sort(&run->line);
}

/*
 * One future, under the site's own policy, limits and priorities. Once the arrivals have run out,
 * the order stays as it is, and a start is only a bound. The starts are by job, and then by draw.
 */
static void
run_draw(const QueueState *original, const Runtimes *runtimes, Followed followed, int draw,
		 int64 draws, DrawnStart *starts)
{
	Site *site = original->site;
	QueueState state = queue_state_copy(original);
	uint64 key = chance_key(site->settings.seed, draw);

	for (int i = 0; i < state.running; i++)
		state.jobs[i].job.runtime =
			runtimes_draw(runtimes, &state.jobs[i], -running_since(site, &state.jobs[i]), key);
	for (int i = state.running; i < state.count; i++)
		state.jobs[i].job.runtime = runtimes_draw(runtimes, &state.jobs[i], 0, key);

	Run *run = queue_state_begin(&state);

	queue_state_first_pass(&state, run);
	for (int i = 0; i < followed.count; i++)
	{
		NodeJob *job = &state.jobs[followed.items[i]];

		job->watched = job_is_waiting(job);
		run->watched += job->watched;
	}
	leave_out_others(run);
	run->engine.stopped = run->watched == 0;
	if (state.count > MOST_EXACT)
		run->slack = runtimes_mean(runtimes) / RUNTIME_TO_SLACK;
	run->looks_ahead = true;

	int64 horizon = arrivals_submit(run, runtimes, state.count, key);

	engine_run(&run->engine, horizon);
	run->keeps_order = true;
	engine_run(&run->engine, NEVER);
	for (int i = 0; i < followed.count; i++)
	{
		int64 start = state.jobs[followed.items[i]].start;

		starts[i * draws + draw] = (DrawnStart){start, start > horizon};
	}
}

static int
compare_starts(const void *left, const void *right, void *unused)
{
	const DrawnStart *a = left, *b = right;

	return a->start != b->start ? three_way(a->start, b->start)
								: three_way(a->is_too_early, b->is_too_early);
}

/*
 * One more draw would fall below each quantile with its probability. The future has surprises that no draw
 * has, so the band is a little wider than 80% of them.
 */
static Simulated
quantiles_of(DrawnStart *starts, int64 count)
{
	static const double probabilities[QUANTILES] = {0.08, 0.5, 0.925};
	Simulated simulated = {NO_BAND};

	qsort_interruptible(starts, count, sizeof(DrawnStart), compare_starts, NULL);
	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		double place =
			fmin(fmax(probabilities[quantile] * (double) (count + 1) - 1, 0), (double) (count - 1));
		DrawnStart below = starts[(int64) floor(place)], above = starts[(int64) ceil(place)];

		if (above.start != NEVER)
			simulated.band.at[quantile] =
				(double) below.start +
				(double) (above.start - below.start) * (place - floor(place));
		simulated.is_too_early[quantile] = above.is_too_early;
	}
	return simulated;
}

Simulated *
draws_run(const QueueState *state, const Runtimes *runtimes, Followed followed, int64 draws)
{
	if (followed.count * draws > MAX_DRAWN_STARTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a forecast's jobs times its draws may be at most %d", MAX_DRAWN_STARTS),
				errhint("Lower the option \"draws\" or \"planned\"."));

	Simulated *simulated = new_array(Simulated, followed.count);
	DrawnStart *starts = new_array(DrawnStart, followed.count * draws);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int draw = 0; draw < draws && followed.count > 0; draw++)
	{
		run_draw(state, runtimes, followed, draw, draws, starts);
		MemoryContextReset(scratch);
		progress_step();
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	for (int i = 0; i < followed.count; i++)
		simulated[i] = quantiles_of(&starts[i * draws], draws);
	pfree(starts);
	return simulated;
}

/* The square of the weighted mean of the square roots. `weight` is the simulation's. */
static double
blend(double simulated, double empirical, double weight)
{
	double root = weight * sqrt(simulated) + (1 - weight) * sqrt(empirical);

	return root * root;
}

Band
draws_blend(const Simulated *simulated, const Band *empirical, double weight)
{
	Band band = *empirical;

	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		double own = simulated->band.at[quantile], other = empirical->at[quantile];

		if (isfinite(own))
			band.at[quantile] =
				blend(simulated->is_too_early[quantile] ? fmax(own, other) : own, other, weight);
	}
	band_put_in_order(&band);
	return band;
}
