#include "sim/nodes/limit_words.h"

#include "sim/nodes/words.h"

static const char *
whose_limit(const LimitCounter *counter)
{
	const JobLimit *limit = counter->limit;

	if (counter->qos == NULL)
		return psprintf("%s of %s", limit->key, counter->whose);
	if (limit->scope == FOR_USER || limit->scope == FOR_ACCOUNT)
		return psprintf("%s of QOS %s, for %s %s,", limit->key, counter->qos->name,
						limit->scope == FOR_USER ? "user" : "account",
						counter->whose ? counter->whose : "(none)");
	return psprintf("%s of QOS %s", limit->key, counter->qos->name);
}

static const char *
origin_in_words(const LimitCheck *check)
{
	const JobLimit *limit = check->counter->limit;

	if (check->scaled_by)
		return psprintf(" (%s times %s, the LimitFactor of QOS %s)",
						units_in_words(limit->resource, limit->amount),
						float_text(check->scaled_by->limit_factor), check->scaled_by->name);
	return limit->origin ? psprintf(" (%s)", limit->origin) : "";
}

static const char *
explain_limit(Breach breach)
{
	const JobLimit *limit = breach.counter->limit;
	const char *whose = whose_limit(breach.counter), *name = limit->resource;
	const LimitCheck *check = breach.check;
	double used = check_used(check, 0);

	if (limit->kind == LIMIT_JOBS)
		return psprintf("The limit %s is %s, and %.0f %s.", whose,
						count_in_words((int64) fmin(limit->amount, 1e18), "running job"), used,
						used == 1 ? "runs or starts now" : "run or start now");
	if (limit->kind == LIMIT_WALL)
		return psprintf("The limit %s is %s, and the job asks for %s.", whose,
						duration_in_words((int64) limit->amount),
						duration_in_words((int64) breach.amount));

	bool in_minutes = limit->kind == LIMIT_MINUTES_LEFT || limit->kind == LIMIT_JOB_MINUTES;
	const char *stated =
		psprintf("The limit %s is %s%s%s", whose, amount_in_words(name, check->allowed),
				 in_minutes ? " times minutes" : "", origin_in_words(check));

	if (breach.amount > check->allowed)
		return psprintf("%s, and the job alone needs %s.", stated,
						units_in_words(name, breach.amount));
	if (breach.counter->counts_nodes)
		return psprintf("%s: jobs that run or start now are on %s, and this one needs another.",
						stated, units_in_words(name, used));
	return psprintf("%s: jobs that run or start now have %s, and this one needs %s.", stated,
					units_in_words(name, used), units_in_words(name, breach.amount));
}

/* A site makes a QOS for a LimitFactor, so the default one is taken to have none. */
static const char *
doubt_in_words(const Site *site, const PartitionChoice *choice, const LimitCounter *counter)
{
	if (!site->lacks_limit_factors || !counter_takes_limit_factor(counter) || choice->qos == NULL ||
		span_is(span_of(choice->qos->name), DEFAULT_QOS))
		return "";
	return psprintf(
		" QOS %s may raise that with a LimitFactor, which the site's list of QOS does not show.",
		choice->qos->name);
}

const char *
breach_in_words(const Site *site, const PartitionChoice *choice, Breach breach)
{
	return psprintf("%s%s", explain_limit(breach), doubt_in_words(site, choice, breach.counter));
}
