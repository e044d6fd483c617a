#include "sim/nodes/trust.h"

#include "sim/nodes/arrivals.h"
#include "sim/nodes/chance.h"
#include "sim/nodes/draws.h"
#include "sim/nodes/past_waits.h"

#define LONGEST_PAST (28 * USECS_PER_DAY)
#define SHORTEST_PAST (LONGEST_PAST / 8)

/* Of a longer queue, evenly spread jobs are scored. */
#define MOST_SCORED 200

/* While so few jobs are scored, or at so few moments, it tries another round. With fewer moments in the end, the weight is the usual one. */
#define LEAST_JOBS 200
#define LEAST_MOMENTS 5
#define ROUNDS 4

/* Of the weights that are tried, from 0 to 1. */
#define STEPS 10

/* A simulation that is right is still beaten by chance, by so small a part of the loss. */
#define AS_GOOD 0.1

typedef struct Scored
{
	const StoredJob *job;
	Simulated simulated;
	Band empirical;
} Scored;

/* The forecasts of one moment. They do not depend on when they are scored. */
typedef struct Rehearsal
{
	TimestampTz time;
	int queue_length;
	VECTOR(Scored) jobs;
} Rehearsal;

typedef struct Score
{
	double losses[STEPS + 1]; /* by weight */
	int moments;
	int64 jobs;
} Score;

struct Trust
{
	Site *site;
	MemoryContext context;
	VECTOR(Rehearsal) rehearsals;
};

Trust *
trust_new(const Site *site)
{
	Trust *trust = palloc(sizeof(Trust));

	*trust = (Trust){site_for_past(site), CurrentMemoryContext};
	return trust;
}

/* As a plan would choose them: the first in line, of those that may start. */
static Followed
choose_followed(const QueueState *original)
{
	QueueState state = queue_state_copy(original);
	Run *run = queue_state_begin(&state);
	Followed followed = {0};

	line_foreach(entry, &run->line)
		if (!entry->job->watched && !job_is_hopeless(entry->job) &&
			followed.count < original->site->settings.planned)
		{
			entry->job->watched = true;
			*vector_push(followed) = entry->job->number;
		}
	return followed;
}

/* Only jobs that are free to start tell how well the waiting itself is foreseen. */
static void
rehearse(Trust *trust, Rehearsal *rehearsal)
{
	Site *site = trust->site;

	site_move(site, rehearsal->time);

	QueueState state = queue_state_of(site);
	const Runtimes *runtimes = state.count > state.running ? runtimes_learn(site) : NULL;

	if (runtimes == NULL)
		return;

	Followed followed = choose_followed(&state);
	const Simulated *simulated = draws_run(&state, runtimes, followed, TRUST_DRAWS);
	PastWaits *waits = past_waits_new(site);

	rehearsal->queue_length = followed.count;
	for (int i = 0; i < followed.count; i += (followed.count + MOST_SCORED - 1) / MOST_SCORED)
	{
		const NodeJob *job = &state.jobs[followed.items[i]];

		if (job->not_before > 0 || job->details->after.count > 0)
			continue;

		Scored scored = {job->stored, simulated[i],
						 past_waits_outlook(waits, job->stored, true).band};
		MemoryContext caller = MemoryContextSwitchTo(trust->context);

		*vector_push(rehearsal->jobs) = scored;
		MemoryContextSwitchTo(caller);
	}
}

static const Rehearsal *
rehearsal_at(Trust *trust, TimestampTz time)
{
	for (int i = 0; i < trust->rehearsals.count; i++)
		if (trust->rehearsals.items[i].time == time)
			return &trust->rehearsals.items[i];

	MemoryContext caller = MemoryContextSwitchTo(trust->context);
	Rehearsal *rehearsal = vector_push(trust->rehearsals);
	MemoryContext scratch = scratch_context();

	*rehearsal = (Rehearsal){time};
	MemoryContextSwitchTo(scratch);
	rehearse(trust, rehearsal);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return rehearsal;
}

static void
forget_before(Trust *trust, TimestampTz time)
{
	for (int i = trust->rehearsals.count - 1; i >= 0; i--)
		if (trust->rehearsals.items[i].time < time)
		{
			if (trust->rehearsals.items[i].jobs.items)
				pfree(trust->rehearsals.items[i].jobs.items);
			vector_remove(trust->rehearsals, i);
		}
}

/* Both the truth and the forecast are cut off at what was known: now, or when the job was cancelled. */
static void
add_losses(const Rehearsal *rehearsal, TimestampTz now, Score *score)
{
	double weight = (double) rehearsal->queue_length / rehearsal->jobs.count;

	score->moments++;
	score->jobs += rehearsal->queue_length;
	for (int i = 0; i < rehearsal->jobs.count; i++)
	{
		const Scored *scored = &rehearsal->jobs.items[i];
		const StoredJob *job = scored->job;
		double known =
			seconds_between(rehearsal->time, job->started <= now ? now : Min(job->ended, now));
		double truth = job->started <= now ? seconds_between(rehearsal->time, job->started) : known;

		CHECK_FOR_INTERRUPTS();
		for (int step = 0; step <= STEPS; step++)
		{
			Band band = draws_blend(&scored->simulated, &scored->empirical, (double) step / STEPS);

			for (int quantile = 0; quantile < QUANTILES; quantile++)
				band.at[quantile] = fmin(band.at[quantile], known);
			score->losses[step] += weight * band_loss(&band, truth);
		}
	}
}

/*
 * One moment falls at random in each part of a fixed grid, so a later forecast has mostly the same ones.
 */
static void
score_round(Trust *trust, Period known, int64 spacing, int round, Score *score)
{
	uint64 key = chance_key(chance_key(trust->site->settings.seed, spacing), round);
	TimestampTz part = known.start - (known.start - EARLIEST_TIME) % spacing;

	for (; part < known.end; part += spacing)
	{
		int64 offset = (int64) (chance(key, part) * (double) spacing);
		TimestampTz time = part + offset - offset % USECS_PER_SEC;

		if (time < known.start || time >= known.end)
			continue;

		const Rehearsal *rehearsal = rehearsal_at(trust, time);

		if (rehearsal->jobs.count > 0)
			add_losses(rehearsal, known.end, score);
	}
}

/* A tie goes to the usual weight. */
static double
best_weight(const Score *score)
{
	int best = (int) rint(USUAL_WEIGHT * STEPS);

	for (int step = 0; step <= STEPS; step++)
		if (score->losses[step] < score->losses[best])
			best = step;
	if (score->losses[STEPS] <= (1 + AS_GOOD) * score->losses[best])
		return 1;
	return (double) best / STEPS;
}

/* Where the jobs cover less time, the grid is finer. */
double
trust_at(Trust *trust, TimestampTz now)
{
	TimestampTz since = Max(known_past_begins(trust->site->set->stored, now), now - LONGEST_PAST);
	int64 past = LONGEST_PAST;
	Score score = {0};

	while (past > SHORTEST_PAST && now - since <= past / 2)
		past /= 2;
	forget_before(trust, since);
	for (int round = 0;
		 round < ROUNDS && (score.moments < LEAST_MOMENTS || score.jobs < LEAST_JOBS); round++)
		score_round(trust, (Period){since, now}, past / TRUST_MOMENTS, round, &score);
	return score.moments < LEAST_MOMENTS ? USUAL_WEIGHT : best_weight(&score);
}
