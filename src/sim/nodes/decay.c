#include "sim/nodes/decay.h"

/* Of one share, without those below it. */
typedef struct Account
{
	double rate; /* of its running jobs */
	double usage;
	int64 time; /* up to which that is counted */
} Account;

struct Decay
{
	const Site *site;
	double lifetime; /* the seconds in which usage falls to 1/e; 0 for no decay */
	Account *accounts;
	ShareFactor *lines;
	Factoring *factoring;

	/* Most accounts are brought up to date over the same seconds. These are what is left of a usage, and of a rate. */
	int64 seconds;
	double of_usage;
	double of_rate;

	double *rests; /* what our factors lacked of the scheduler's at first; may be NULL */
};

/* What is left of a rate of 1 that lasted so many seconds, and ended so many ago. */
static double
decayed(double lifetime, double seconds, double ago)
{
	return lifetime == 0 ? seconds : -lifetime * expm1(-seconds / lifetime) * exp(-ago / lifetime);
}

/* Slurm charges billing units, which are the cpus unless it has weights. */
static double
rate_of(const QosSettings *qos, const Resources *held)
{
	int64 billing = resources_get(held, "billing");

	return (double) (billing > 0 ? billing : held->core[RESOURCE_CPU]) / MILLI *
		   (qos ? fmin(qos->usage_factor, 1e100) : 1);
}

static double
lifetime_of(const Site *site)
{
	return (double) site->settings.half_life / M_LN2;
}

void
decay_add_own_past(Site *site, double *usage)
{
	const ScheduleJobs *jobs = site->set->stored;
	double lifetime = lifetime_of(site);
	MemoryContext caller = MemoryContextSwitchTo(site->scratch);

	for (const StoredJob *job = jobs->jobs; job < jobs->jobs + jobs->count; job++)
	{
		const void *stored = stored_part(site->set, job, SHARED_REQUEST);
		TimestampTz end = Min(job->ended, site->origin);
		int share = site_share(site, job)->place;
		Resources request;

		CHECK_FOR_INTERRUPTS();
		if (job->started >= end || stored == NULL || share == NO_SHARE)
			continue;
		resources_unpack(stored, &request);
		usage[share] += rate_of(site_qos(site, job), &request) *
						decayed(lifetime, seconds_between(job->started, end),
								seconds_between(end, site->origin));
		MemoryContextReset(site->scratch);
	}
	MemoryContextSwitchTo(caller);
}

static void
add_older_usage(const Site *site, double *usage)
{
	double lifetime = lifetime_of(site);
	double left = lifetime > 0 ? exp(-seconds_between(site->older_at, site->origin) / lifetime) : 1;

	for (int share = 0; site->older_usage && share < site->tree->count; share++)
		if (site->older_usage[share] > 0)
			usage[share] += site->older_usage[share] * left;
}

static double *
find_past_usage(Site *site, bool has_past)
{
	const NamedWeights *told = &site->settings.usage;
	double *usage = new_array(double, site->tree->count);

	if (site->usage)
	{
		Ledger *ledger = ledger_new(site->tree, 1);

		ledger_book(ledger, 0, site->usage, NULL);
		ledger_refuse_negative(ledger, 0, "usage");
		return ledger_amounts(ledger, 0, 1);
	}
	for (int i = 0; i < told->count; i++)
	{
		int share = share_find(site->tree, span_of(told->items[i].name));

		if (share != NO_SHARE)
			usage[share] = told->items[i].weight;
	}
	if (told->count == 0 && has_past)
	{
		decay_add_own_past(site, usage);
		add_older_usage(site, usage);
	}
	return usage;
}

/* sshare prints six decimals, so ours is the better figure where it rounds to that. */
static double *
find_rests(const Decay *decay)
{
	const NamedWeights *told = &decay->site->settings.priority.reported_factors;
	double *rests = new_array(double, decay->site->tree->count);

	for (int i = 0; i < told->count; i++)
	{
		int share = share_find(decay->site->tree, span_of(told->items[i].name));
		double rest = share == NO_SHARE ? 0 : told->items[i].weight - decay->lines[share].factor;

		CHECK_FOR_INTERRUPTS();
		if (fabs(rest) > 1e-6)
			rests[share] = rest;
	}
	return rests;
}

Decay *
decay_new(Site *site, int64 now, bool has_past)
{
	int count = site->tree->count;
	Decay *decay = palloc(sizeof(Decay));

	*decay = (Decay){site,
					 lifetime_of(site),
					 new_array(Account, count),
					 new_array(ShareFactor, count),
					 factoring_new(site->tree, site->settings.priority.algorithm,
								   site->settings.priority.dampening),
					 .of_usage = 1};
	if (site->past_usage == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(site->context);

		site->past_usage = find_past_usage(site, has_past);
		MemoryContextSwitchTo(caller);
	}
	for (int share = 0; share < count; share++)
		decay->accounts[share] = (Account){0, fmin(site->past_usage[share], 1e200), now};
	decay_update_factors(decay, now);
	if (has_past && site->settings.priority.reported_factors.count > 0)
		decay->rests = find_rests(decay);
	return decay;
}

static inline void
bring_up_to_date(Decay *decay, Account *account, int64 now)
{
	if (decay->seconds != now - account->time && (account->usage > 0 || account->rate > 0))
	{
		decay->seconds = now - account->time;
		decay->of_usage = decay->lifetime > 0 ? exp((double) -decay->seconds / decay->lifetime) : 1;
		decay->of_rate = decayed(decay->lifetime, (double) decay->seconds, 0);
	}
	if (account->usage > 0)
		account->usage *= decay->of_usage;
	if (account->rate > 0)
		account->usage += account->rate * decay->of_rate;
	account->time = now;
}

void
decay_charge(Decay *decay, const NodeJob *job, const Resources *held, int64 now, int sign)
{
	int share = site_share(decay->site, job->stored)->place;

	if (share == NO_SHARE)
		return;
	bring_up_to_date(decay, &decay->accounts[share], now);
	decay->accounts[share].rate += sign * rate_of(job->chosen->qos, held);
}

void
decay_update_factors(Decay *decay, int64 now)
{
	const Site *site = decay->site;
	const ShareTree *tree = site->tree;
	double total = 0;

	for (int share = 0; share < tree->count; share++)
	{
		bring_up_to_date(decay, &decay->accounts[share], now);
		decay->lines[share] = share_factor_of_usage(decay->accounts[share].usage);
	}
	for (int share = tree->count - 1; share >= 0; share--)
	{
		int parent = tree->nodes[share].parent;

		if (parent == NO_SHARE)
			total += decay->lines[share].raw_usage;
		else
			decay->lines[parent].raw_usage += decay->lines[share].raw_usage;
	}
	factoring_update(decay->factoring, decay->lines, total);
}

double
decay_own_factor(const Decay *decay, const NodeJob *job)
{
	int share = site_share(decay->site, job->stored)->place;

	return share == NO_SHARE ? NAN : decay->lines[share].factor;
}

double
decay_factor(const Decay *decay, const NodeJob *job)
{
	double factor = decay_own_factor(decay, job);

	if (isnan(factor) || decay->rests == NULL)
		return factor;
	return fmin(fmax(factor + decay->rests[site_share(decay->site, job->stored)->place], 0), 1);
}
