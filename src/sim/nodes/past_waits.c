#include "sim/nodes/past_waits.h"

#include "sim/nodes/arrivals.h"

/* Precedents that have started, and those together with the ones that still wait. */
#define MOST_STARTED 2000
#define MOST_PRECEDENTS 10000
#define DAYS_READ 60

/* On a busy site the latest jobs have only short waits. So each class of age, eight times the last, has its own precedents. */
#define AGE_CLASSES 6
#define CLASS_FACTOR 8

/* A shorter wait is the scheduler's reaction, and says nothing of a job that it has passed over. */
#define PROMPT_START 30

/* A precedent weighs 1/e as much if it is so much older, and for each way in which it is unlike. */
#define DAYS_TO_FADE 14
#define FOR_UNLIKE (1 / M_E)

/* With fewer, none counts. With so many, they weigh as much as the job's own age. */
#define FEW_PRECEDENTS 5
#define AS_MUCH_AS_AGE 15

#define YEAR (365.0 * SECS_PER_DAY)

/* What jobs are compared by. Two sizes are alike by the square root of their ratio. */
typedef struct Features
{
	double root_of_cpus;
	double root_of_limit;
	uint64 partitions; /* a bit each */
	int32 owner;
	bool has_gpus;
} Features;

typedef struct PastWait
{
	Features features;
	double seconds;
	double weight;
	int64 hour; /* of its submission */
	bool has_started;
} PastWait;

/* The latest jobs that waited longer than some time. */
typedef struct Precedents
{
	VECTOR(PastWait) list; /* the shortest first */
	int sooner;			   /* the jobs among them that had started by then */
	double *weights;	   /* for the job in hand; NULL until the list is made */
} Precedents;

struct PastWaits
{
	const Site *site;
	NameTable partitions;
	Precedents by_age[AGE_CLASSES];

	/* The tasks of an array come one after another. */
	Features last_features;
	double last_age;
	Outlook last_outlook;
};

static Features
features_of(PastWaits *waits, const StoredJob *job)
{
	const Site *site = waits->site;
	const void *stored = stored_part(site->set, job, SHARED_REQUEST);
	Strings partitions = stored_details(site->set, job)->partitions;
	Resources request = {0};
	MemoryContext caller = MemoryContextSwitchTo(site->scratch);

	if (stored)
		resources_unpack(stored, &request);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(site->scratch);

	Features features = {.root_of_cpus = sqrt(fmax((double) request.core[RESOURCE_CPU] / MILLI, 1)),
						 .root_of_limit =
							 sqrt(job->time_limit == NO_DURATION ? YEAR : (double) job->time_limit),
						 .owner = job->shared[SHARED_OWNER],
						 .has_gpus = request.core[RESOURCE_GPU] > 0};

	/* The first bit is for a job that names none. Past 63, partitions share the others. */
	if (partitions.count == 0)
		features.partitions = 1;
	for (int i = 0; i < partitions.count; i++)
	{
		int id = name_table_id(&waits->partitions, span_of(partitions.items[i]));

		features.partitions |= UINT64CONST(2) << id % 63;
	}
	return features;
}

/* Until it started, gave up or is still waiting. Negative if it has not begun to wait. */
static double
seconds_waited_by(const Site *site, const StoredJob *job)
{
	TimestampTz end = Min(Min(job->started, job->ended), site->origin);

	if (job->started > end && (stored_details(site->set, job)->held || job->own.eligible > end ||
							   job->own.not_before > end))
		return -1;
	if (job->started > site->origin && job->ended > site->origin &&
		!stored_is_waiting(site->set, job, site->origin))
		return -1;
	return seconds_between(stored_ready_since(job, end), end);
}

/* A burst of one owner's jobs tells little more than one of them. The list is in order of submission. */
static void
discount_bursts(const Site *site, PastWait *list, int count)
{
	int *counts = new_array(int, site->set->stored->shared_counts[SHARED_OWNER]);

	for (int first = 0, end; first < count; first = end)
	{
		for (end = first; end < count && list[end].hour == list[first].hour; end++)
			counts[list[end].features.owner]++;
		for (int i = first; i < end; i++)
			list[i].weight /= sqrt(counts[list[i].features.owner]);
		for (int i = first; i < end; i++)
			counts[list[i].features.owner] = 0;
	}
	pfree(counts);
}

/* Of equal waits, those that go on were still there when the others ended. */
static int
compare_waits(const void *left, const void *right, void *unused)
{
	const PastWait *a = left, *b = right;

	return a->seconds != b->seconds ? three_way(a->seconds, b->seconds)
									: three_way(b->has_started, a->has_started);
}

static void
find_precedents(PastWaits *waits, Precedents *precedents, double longer_than)
{
	const Site *site = waits->site;
	const ScheduleJobs *set = site->set->stored;
	int first = stored_count_until(
		set, Max(site->origin - DAYS_READ * USECS_PER_DAY, known_past_begins(set, site->origin)));
	int started = 0, sooner = 0;

	for (int i = stored_count_until(set, site->origin) - 1;
		 i >= first && started < MOST_STARTED && precedents->list.count < MOST_PRECEDENTS; i--)
	{
		const StoredJob *job = &set->jobs[i];
		double seconds = seconds_waited_by(site, job);
		bool has_started = job->started <= site->origin;

		CHECK_FOR_INTERRUPTS();
		if (seconds <= longer_than)
		{
			sooner += has_started;
			continue;
		}

		double days = seconds_between(job->submitted, site->origin) / SECS_PER_DAY;

		*vector_push(precedents->list) =
			(PastWait){features_of(waits, job), seconds, exp(-days / DAYS_TO_FADE),
					   (job->submitted - EARLIEST_TIME) / USECS_PER_HOUR, has_started};
		started += has_started;
	}

	int count = precedents->list.count;

	discount_bursts(site, precedents->list.items, count);
	if (count > 1)
		qsort_interruptible(precedents->list.items, count, sizeof(PastWait), compare_waits, NULL);
	precedents->sooner = sooner;
	precedents->weights = new_array(double, count);
}

static const Precedents *
precedents_at_age(PastWaits *waits, double age)
{
	Precedents *precedents = waits->by_age;
	double least = PROMPT_START;

	while (precedents < waits->by_age + AGE_CLASSES - 1 && age >= least * CLASS_FACTOR)
	{
		precedents++;
		least *= CLASS_FACTOR;
	}
	if (precedents->weights == NULL)
		find_precedents(waits, precedents, least);
	return precedents;
}

PastWaits *
past_waits_new(const Site *site)
{
	PastWaits *waits = palloc0(sizeof(PastWaits));

	waits->site = site;
	waits->last_age = NAN;
	name_table_init(&waits->partitions, 0);
	return waits;
}

static inline double
likeness(const Features *a, const Features *b)
{
	double smaller =
		Min(a->root_of_cpus, b->root_of_cpus) * Min(a->root_of_limit, b->root_of_limit);
	double larger = Max(a->root_of_cpus, b->root_of_cpus) * Max(a->root_of_limit, b->root_of_limit);
	bool in_same_place = (a->partitions & b->partitions) != 0 && a->has_gpus == b->has_gpus;

	return smaller / larger * (a->owner == b->owner ? 1 : FOR_UNLIKE) *
		   (in_same_place ? 1 : FOR_UNLIKE);
}

/*
 * Kaplan and Meier's quantiles of the rest of the waits that were longer than `age`. The band is a little wider
 * than 80% of them, since the future is not just like the past.
 */
static Outlook
by_precedents(const Precedents *precedents, const Features *features, double age)
{
	static const double probabilities[QUANTILES] = {0.08, 0.5, 0.93};
	const PastWait *list = precedents->list.items;
	double *weights = precedents->weights;
	int count = precedents->list.count, next = count, quantile = 0;
	int prompt = age < PROMPT_START ? precedents->sooner : 0;
	Outlook outlook = {.precedents = prompt};
	double at_risk = 0;

	for (; next > 0 && list[next - 1].seconds > age; next--)
	{
		weights[next - 1] = list[next - 1].weight * likeness(features, &list[next - 1].features);
		at_risk += weights[next - 1];
		outlook.precedents += list[next - 1].has_started;
	}
	if (outlook.precedents < FEW_PRECEDENTS)
		return (Outlook){0};

	/* The part of the precedents that is still waiting after so long. */
	double waiting = (double) count / (count + prompt), waited = age;

	outlook.longest = count > 0 ? fmax(list[count - 1].seconds - age, 0) : 0;
	for (;; next++)
	{
		for (; quantile < QUANTILES && waiting <= 1 - probabilities[quantile]; quantile++)
			outlook.band.at[quantile] = waited - age;
		if (quantile == QUANTILES || next == count)
			break;
		if (list[next].has_started)
			waiting *= 1 - weights[next] / Max(at_risk, weights[next]);
		at_risk -= weights[next];
		waited = list[next].seconds;
	}

	/* Too many still wait to tell these, so they lie at twice the longest wait. */
	for (; quantile < QUANTILES; quantile++)
		outlook.band.at[quantile] = 2 * list[count - 1].seconds - age;
	return outlook;
}

/*
 * With few precedents it leans on a rule of thumb: whatever has lasted so long tends to last about
 * as long again. The mean of the two is geometric. However short the precedents, P90 is at least
 * three times the age.
 */
static Outlook
outlook_at_age(PastWaits *waits, const Features *features, double age)
{
	static const double times_its_age[QUANTILES] = {0.1, 1, 6};
	Outlook outlook = by_precedents(precedents_at_age(waits, age), features, age);
	double weight = (double) outlook.precedents / (outlook.precedents + AS_MUCH_AS_AGE);
	double *at = outlook.band.at;

	for (int quantile = 0; quantile < QUANTILES; quantile++)
		at[quantile] =
			expm1(weight * log1p(at[quantile]) +
				  (1 - weight) * log1p(fmax(age, 10 * SECS_PER_MINUTE) * times_its_age[quantile]));
	at[P90] = fmax(at[P90], 3 * age);
	return outlook;
}

static bool
are_the_same(const Features *a, const Features *b)
{
	return a->root_of_cpus == b->root_of_cpus && a->root_of_limit == b->root_of_limit &&
		   a->partitions == b->partitions && a->owner == b->owner && a->has_gpus == b->has_gpus;
}

Outlook
past_waits_outlook(PastWaits *waits, const StoredJob *job, bool is_eligible)
{
	TimestampTz now = waits->site->origin;
	double age = is_eligible ? seconds_between(stored_ready_since(job, now), now) : 0;
	Features features = features_of(waits, job);

	CHECK_FOR_INTERRUPTS();
	if (age != waits->last_age || !are_the_same(&features, &waits->last_features))
		waits->last_outlook = outlook_at_age(waits, &features, age);
	waits->last_age = age;
	waits->last_features = features;
	return waits->last_outlook;
}
