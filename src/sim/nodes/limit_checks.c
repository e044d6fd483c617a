#include "sim/nodes/limit_checks.h"

/* Beyond it the sums in a counter would not be exact. */
#define MAX_USAGE_FACTOR 1e6

struct Limits
{
	const Settings *settings;
	NameTable counters; /* by a limit's address and whose it is */
	NameTable holders;	/* the payload is their Checks */
};

Limits *
limits_new(const Settings *settings)
{
	int count = 0;

	for (int i = 0; i < settings->qos.count; i++)
		count += settings->qos.items[i].limits.limits.count;
	for (int id = 0; id < settings->limits.entries.count; id++)
		count += settings_share_limits(settings, id)->limits.count;
	if (count == 0 || !settings->enforces_limits)
		return NULL;

	Limits *limits = palloc(sizeof(Limits));

	limits->settings = settings;
	name_table_init(&limits->counters, sizeof(LimitCounter));
	name_table_init(&limits->holders, sizeof(LimitChecks));
	return limits;
}

void
limits_clear(Limits *limits)
{
	for (int i = 0; i < limits->counters.entries.count; i++)
	{
		LimitCounter *counter = name_payload(&limits->counters, limits->counters.entries.items[i]);

		counter->used = counter->used_until = 0;
		counter->nodes.count = 0;
	}
}

static LimitCounter *
find_counter(Limits *limits, const JobLimit *limit, const QosSettings *qos, const char *whose)
{
	char *key = psprintf("%p %s", limit, whose ? whose : "");
	LimitCounter *counter =
		name_payload(&limits->counters, name_table_enter(&limits->counters, span_of(key)));

	if (counter->limit == NULL)
	{
		*counter = (LimitCounter){limit, qos, whose ? pstrdup(whose) : NULL};
		counter->counts_nodes = limit->kind == LIMIT_HELD && strcmp(limit->resource, "node") == 0;
		if (counter->counts_nodes)
			counter->nodes.items = vector_grow(NULL, &counter->nodes.capacity, sizeof(CountedNode));
	}
	pfree(key);
	return counter;
}

/*
 * For each kind and resource, the first limit that is set holds. But the Grp limits of shares all
 * hold unless a QOS sets that one, and a QOS's limit for each user or account takes the place of a
 * share's own.
 */
static bool
overrides(const LimitCounter *earlier, const JobLimit *limit)
{
	const JobLimit *first = earlier->limit;

	if (first->kind != limit->kind ||
		(limit->resource && strcmp(first->resource, limit->resource) != 0))
		return false;
	if (limit->scope == FOR_GROUP)
		return first->scope == FOR_GROUP && earlier->qos != NULL;
	return first->scope == limit->scope || (limit->scope == FOR_OWN && first->scope != FOR_GROUP);
}

/*
 * The first LimitFactor of the two QOS scales a share's limit, which stays a whole number. The
 * usage factor of the job's own QOS scales its time: once it runs or, with UsageFactorSafe, also
 * as it asks.
 */
static void
apply_factors(LimitCheck *check, const Holder *holder)
{
	const JobLimit *limit = check->counter->limit;
	const QosSettings *qos = holder->qos.items[0];

	if (qos == NULL || isnan(qos->limit_factor))
		qos = holder->qos.items[1];
	check->allowed = limit->amount;
	check->usage_factor = 1;
	if (holder->own_qos && (limit->kind == LIMIT_MINUTES_LEFT || limit->kind >= LIMIT_JOB_MINUTES))
	{
		check->usage_factor = fmin(holder->own_qos->usage_factor, MAX_USAGE_FACTOR);
		check->is_safe = qos_has_flag(holder->own_qos, "UsageFactorSafe");
	}
	if (qos && qos->limit_factor > 0 && counter_takes_limit_factor(check->counter))
	{
		double unit = resource_is_size(limit->resource) ? MEBIBYTE : MILLI;

		check->allowed = floor(limit->amount / unit * qos->limit_factor) * unit;
		check->scaled_by = qos;
	}
}

static void
add_checks(Limits *limits, LimitChecks *checks, const LimitList *list, const QosSettings *qos,
		   const char *share, const Holder *holder)
{
	const char *own = holder->lineage.count > 0 ? holder->lineage.items[0] : NULL;
	const char *whose[] = {[FOR_GROUP] = share,
						   [FOR_OWN] = qos ? NULL : own,
						   [FOR_USER] = holder->owner ? holder->owner : own,
						   [FOR_ACCOUNT] = holder->account};
	int before = checks->count;

	for (int i = 0; i < list->limits.count; i++)
	{
		const JobLimit *limit = &list->limits.items[i];
		LimitCheck check = {find_counter(limits, limit, qos, whose[limit->scope]), true};

		CHECK_FOR_INTERRUPTS();
		apply_factors(&check, holder);
		for (int position = 0; position < before && check.enforced; position++)
			check.enforced = !overrides(checks->items[position].counter, limit);
		if (check.enforced || limit->kind <= LIMIT_MINUTES_LEFT)
			*vector_push(*checks) = check;
	}
}

/* Counts of jobs come first, as in Slurm, and otherwise the order stays. */
static void
put_counts_first(LimitChecks *checks)
{
	for (int i = 0, counts = 0; i < checks->count; i++)
		if (checks->items[i].counter->limit->kind == LIMIT_JOBS)
		{
			LimitCheck check = checks->items[i];

			memmove(checks->items + counts + 1, checks->items + counts,
					(i - counts) * sizeof(LimitCheck));
			checks->items[counts++] = check;
		}
}

/* Limits are looked up in the two QOS, and then from the job's share up to the root. */
const LimitChecks *
limits_of(Limits *limits, Span key, const Holder *holder)
{
	const NameTable *by_share = &limits->settings->limits;
	int known = limits->holders.entries.count;
	LimitChecks *checks = name_payload(&limits->holders, name_table_enter(&limits->holders, key));

	if (limits->holders.entries.count > known)
	{
		MemoryContext caller = MemoryContextSwitchTo(limits->holders.context);
		const QosSettings *first = holder->qos.items[0], *second = holder->qos.items[1];

		if (first)
			add_checks(limits, checks, &first->limits, first, NULL, holder);
		if (second && second != first)
			add_checks(limits, checks, &second->limits, second, NULL, holder);
		for (int i = 0; i < holder->lineage.count; i++)
		{
			const NameEntry *share = name_table_find(by_share, span_of(holder->lineage.items[i]));

			if (share)
				add_checks(limits, checks, name_payload(by_share, share), NULL, share->name,
						   holder);
		}
		put_counts_first(checks);
		MemoryContextSwitchTo(caller);
	}
	return checks->count > 0 ? checks : NULL;
}

/* What a job of that request and duration counts for in a limit. */
static double
measure(const JobLimit *limit, const Resources *value, int64 duration)
{
	if (limit->resource == NULL)
		return limit->kind == LIMIT_JOBS ? 1 : (double) duration;

	double nodes = fmax((double) resources_get(value, "node") / MILLI, 1);
	double amount = strcmp(limit->resource, "node") == 0
						? nodes * MILLI
						: (double) resources_get(value, limit->resource);

	if (limit->kind == LIMIT_MINUTES_LEFT || limit->kind == LIMIT_JOB_MINUTES)
		return amount * (double) duration / SECS_PER_MINUTE;
	return limit->kind == LIMIT_PER_NODE ? amount / nodes : amount;
}

void
checks_measure(const LimitChecks *checks, const Resources *value, int64 duration, double *amounts)
{
	for (int i = 0; i < checks->count; i++)
	{
		const LimitCheck *check = &checks->items[i];

		amounts[i] = measure(check->counter->limit, value, duration) *
					 (check->is_safe ? check->usage_factor : 1);
	}
}

/* Where it is among the counter's nodes, or would be. */
static int
find_node(const LimitCounter *counter, int node, bool *is_there)
{
	int low = 0, high = counter->nodes.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (counter->nodes.items[middle].node < node)
			low = middle + 1;
		else
			high = middle;
	}
	*is_there = low < counter->nodes.count && counter->nodes.items[low].node == node;
	return low;
}

/* As an amount: those that it does not count yet. */
static double
new_nodes(const LimitCounter *counter, const Allotment *allotments)
{
	double amount = 0;
	bool is_there;

	for_each_allotted(node, allotment, allotments)
	{
		find_node(counter, node, &is_there);
		amount += is_there ? 0 : MILLI;
	}
	return amount;
}

static void
count_nodes(LimitCounter *counter, const Allotment *allotments, int sign)
{
	for_each_allotted(node, allotment, allotments)
	{
		bool is_there;
		int position = find_node(counter, node, &is_there);

		if (!is_there)
		{
			*vector_insert(counter->nodes, position) = (CountedNode){node};
			counter->used += MILLI;
		}
		counter->nodes.items[position].jobs += sign;
		if (counter->nodes.items[position].jobs == 0)
		{
			vector_remove(counter->nodes, position);
			counter->used -= MILLI;
		}
	}
}

Breach
checks_breach_on(const LimitChecks *checks, const double *amounts, const Allotment *allotments,
				 int64 now)
{
	for (int i = 0; i < checks->count; i++)
	{
		const LimitCheck *check = &checks->items[i];
		double amount = allotments && check->counter->counts_nodes
							? new_nodes(check->counter, allotments)
							: amounts[i];

		if (check_is_breached(check, amount, now))
			return (Breach){check->counter, amount, check};
	}
	return (Breach){0};
}

Breach
checks_breach_alone(const LimitChecks *checks, const double *amounts)
{
	for (int i = 0; i < checks->count; i++)
		if (checks->items[i].enforced && amounts[i] > checks->items[i].allowed)
			return (Breach){checks->items[i].counter, amounts[i], &checks->items[i]};
	return (Breach){0};
}

/* The minutes that are left follow from two sums, so time can pass without a charge. */
void
checks_charge(const LimitChecks *checks, const double *amounts, const Allotment *allotments,
			  int64 duration, int64 end, int sign)
{
	for (int i = 0; i < checks->count; i++)
	{
		const LimitCheck *check = &checks->items[i];
		LimitCounter *counter = check->counter;
		double amount = sign * amounts[i];

		if (counter->limit->kind == LIMIT_MINUTES_LEFT)
		{
			amount *= check->is_safe ? 1 : check->usage_factor;
			amount = rint(amount * SECS_PER_MINUTE / (double) duration);
			counter->used_until += amount * (double) end;
		}
		if (counter->counts_nodes && allotments)
			count_nodes(counter, allotments, sign);
		else if (counter->limit->kind <= LIMIT_MINUTES_LEFT)
			counter->used += amount;
	}
}

void
checks_book(const LimitChecks *checks, const double *amounts, int64 start)
{
	for (int i = 0; i < checks->count; i++)
	{
		LimitCounter *counter = checks->items[i].counter;

		if (!checks->items[i].enforced || counter->limit->kind > LIMIT_HELD)
			continue;
		counter->booked_from = counter->booked > 0 ? Min(counter->booked_from, start) : start;
		counter->booked = start == NEVER ? 0 : counter->booked + amounts[i];
	}
}

bool
checks_take_booked(const LimitChecks *checks, const double *amounts, int64 end)
{
	for (int i = 0; i < checks->count; i++)
	{
		const LimitCounter *counter = checks->items[i].counter;

		if (counter->booked > 0 && amounts[i] > 0 && end > counter->booked_from &&
			counter->used + counter->booked + amounts[i] > checks->items[i].allowed)
			return true;
	}
	return false;
}

int64
checks_longest(const LimitChecks *checks)
{
	for (int i = 0; i < checks->count; i++)
		if (checks->items[i].counter->limit->kind == LIMIT_WALL)
			return (int64) checks->items[i].counter->limit->amount;
	return NO_DURATION;
}
