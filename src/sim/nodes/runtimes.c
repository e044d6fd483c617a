#include "sim/nodes/runtimes.h"

#include "sim/nodes/chance.h"

/* How far back it looks: for each owner, and for anyone's. */
#define OWN_PRECEDENTS 100
#define ALL_PRECEDENTS 1000

/* What a precedent weighs. One of the owner's latest, like the job in all, weighs 1. */
#define PER_LATER_JOB 0.7
#define AMONG_ALIKE 0.3 /* of its weight goes by the later jobs with its limit alone */
#define LEAST_FOR_AGE 0.01
#define FOR_OTHER_LIMIT 0.05
#define FOR_OTHER_REQUEST 0.3
#define FOR_ANYONE 0.05

/* How often a job's luck is that of its owner's other jobs with that limit. */
#define SHARED_LUCK 0.9

/* Jobs without a limit are each other's precedents, as if they had this one. */
#define NOMINAL_LIMIT 1e9

typedef struct Precedent
{
	double used; /* of its limit */
	double weight;
	int32 time_limit;
	int32 request;
} Precedent;

/* By what they used. */
typedef VECTOR(Precedent) Precedents;

struct Runtimes
{
	Precedents *by_owner;
	Precedents anyones[2]; /* without a limit, and with one */
	int64 seconds;		   /* of all, and how many they are */
	int count;
};

static double
limit_of(int64 time_limit)
{
	return time_limit == NO_DURATION ? NOMINAL_LIMIT : (double) time_limit;
}

static int
compare_precedents(const void *left, const void *right, void *unused)
{
	const Precedent *a = left, *b = right;

	return a->used != b->used ? three_way(a->used, b->used) : three_way(a->weight, b->weight);
}

static void
sort_precedents(Precedents *precedents)
{
	if (precedents->count > 1)
		qsort_interruptible(precedents->items, precedents->count, sizeof(Precedent),
							compare_precedents, NULL);
}

static double
weight_for_age(const Precedents *later, int32 time_limit)
{
	int alike = 0;

	for (int i = 0; i < later->count; i++)
		alike += later->items[i].time_limit == time_limit;
	return (1 - AMONG_ALIKE) * pow(PER_LATER_JOB, later->count) +
		   AMONG_ALIKE * pow(PER_LATER_JOB, alike) + LEAST_FOR_AGE;
}

static void
add_precedent(Runtimes *runtimes, const StoredJob *job)
{
	Precedents *own = &runtimes->by_owner[job->shared[SHARED_OWNER]];
	Precedents *anyones = &runtimes->anyones[job->time_limit != NO_DURATION];
	Precedent precedent = {
		fmin(seconds_between(job->started, job->ended) / limit_of(job->time_limit), 1), 0,
		(int32) job->time_limit, job->shared[SHARED_REQUEST]};

	runtimes->seconds += stored_runtime(job);
	runtimes->count++;
	if (anyones->count < ALL_PRECEDENTS)
		*vector_push(*anyones) = precedent;
	if (own->count < OWN_PRECEDENTS)
	{
		precedent.weight = weight_for_age(own, precedent.time_limit);
		*vector_push(*own) = precedent;
	}
}

Runtimes *
runtimes_learn(const Site *site)
{
	const ScheduleJobs *set = site->set->stored;
	int owners = set->shared_counts[SHARED_OWNER];
	Runtimes *runtimes = palloc(sizeof(Runtimes));

	*runtimes = (Runtimes){new_array(Precedents, owners)};
	for (int i = stored_count_until(set, site->origin) - 1;
		 i >= 0 && runtimes->count < MOST_HISTORY; i--)
		if (set->jobs[i].ended <= site->origin && set->jobs[i].started != NO_TIME)
			add_precedent(runtimes, &set->jobs[i]);
	for (int owner = 0; owner < owners; owner++)
		sort_precedents(&runtimes->by_owner[owner]);
	sort_precedents(&runtimes->anyones[0]);
	sort_precedents(&runtimes->anyones[1]);
	return runtimes->count < LEAST_HISTORY ? NULL : runtimes;
}

int64
runtimes_mean(const Runtimes *runtimes)
{
	return runtimes->seconds / runtimes->count;
}

static inline double
weight_for(const Precedent *precedent, const StoredJob *job)
{
	if ((precedent->time_limit == NO_DURATION) != (job->time_limit == NO_DURATION))
		return 0;
	return precedent->weight * (precedent->time_limit == job->time_limit ? 1 : FOR_OTHER_LIMIT) *
		   (precedent->request == job->shared[SHARED_REQUEST] ? 1 : FOR_OTHER_REQUEST);
}

/* The first that the job has not outlived. */
static int
first_beyond(const Precedents *precedents, double used)
{
	int low = 0, high = precedents->count;

	while (low < high && used > 0)
	{
		int middle = (low + high) / 2;

		if (precedents->items[middle].used <= used)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The part of its limit that a job uses in all, if it has `used` so far. `luck` is from 0, the shortest, to 1. */
static double
draw_from_anyone(const Runtimes *runtimes, const StoredJob *job, double used, double luck)
{
	bool has_limit = job->time_limit != NO_DURATION;
	const Precedents *anyones = &runtimes->anyones[has_limit];
	int first = first_beyond(anyones, used);

	if (first < anyones->count)
		return anyones->items[first + (int) (luck * (anyones->count - first))].used;

	/* It has outlived them all: up to three times as long as so far, or else up to its limit. */
	if (!has_limit && used > 0)
		return used * (1 + 2 * luck);
	return used + (1 - used) * luck;
}

/* The same, mostly from its owner's. `source`, from 0 to 1, decides whether. */
static double
draw_used(const Runtimes *runtimes, const StoredJob *job, double used, double source, double luck)
{
	const Precedents *own = &runtimes->by_owner[job->shared[SHARED_OWNER]];
	int next = first_beyond(own, used);
	double total = 0;

	for (int i = next; i < own->count; i++)
		total += weight_for(&own->items[i], job);
	if (source * (total + FOR_ANYONE) >= total)
		return draw_from_anyone(runtimes, job, used, luck);

	for (double left = luck * total; next < own->count - 1; next++)
	{
		left -= weight_for(&own->items[next], job);
		if (left < 0)
			break;
	}
	return own->items[next].used;
}

int32
runtimes_draw(const Runtimes *runtimes, const NodeJob *job, int64 elapsed, uint64 key)
{
	const StoredJob *stored = job->stored;
	uint64 own = chance_key(key, -1 - (int64) job->number);
	uint64 shared =
		chance_key(key, (int64) stored->shared[SHARED_OWNER] << 32 | (uint32) stored->time_limit);
	uint64 lucky = chance(own, 0) < SHARED_LUCK ? shared : own;
	double limit = limit_of(stored->time_limit);
	double used =
		draw_used(runtimes, stored, (double) elapsed / limit, chance(lucky, 1), chance(lucky, 2));

	return (int32) fmin(fmax(rint(used * limit) - (double) elapsed, 1), PG_INT32_MAX);
}

double
runtimes_quantile(const Runtimes *runtimes, const NodeJob *job, int64 elapsed, double probability)
{
	double limit = limit_of(job->time_limit);
	double used = 1;

	if (runtimes)
		used = draw_used(runtimes, job->stored, (double) elapsed / limit, 0, probability);
	else if (job->time_limit == NO_DURATION)
		return 0;
	return fmax(rint(used * limit) - (double) elapsed, 0);
}
