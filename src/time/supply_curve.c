#include "time/supply_curve.h"

#include "common/exact_sum.h"

typedef struct SupplyChange
{
	TimestampTz time;
	Quantity quantity;
	double amount;
} SupplyChange;

typedef struct SupplyStep
{
	TimestampTz from;
	SupplyParts parts;
} SupplyStep;

void
curve_add(SupplyCurve *curve, Quantity quantity, Period during, double amount)
{
	during = period_overlap(during, curve->period);
	if (period_is_empty(during) || !(amount > 0))
		return;
	*vector_push(curve->changes) = (SupplyChange){during.start, quantity, amount};
	*vector_push(curve->changes) = (SupplyChange){during.end, quantity, -amount};
}

static int
compare_outages(const void *left, const void *right, void *unused)
{
	const Outage *a = left, *b = right;

	if (a->during.start != b->during.start)
		return three_way(a->during.start, b->during.start);
	return three_way(b->amount, a->amount);
}

/* Those of one quantity, each beginning no earlier than the one before ends. */
static Outages
outages_apart(const Outages *all, Quantity quantity)
{
	Outages apart = {0};
	TimestampTz reached = DT_NOBEGIN;

	for (const Outage *outage = all->items; outage < all->items + all->count; outage++)
		if (outage->quantity == quantity && outage->during.end > reached)
		{
			*vector_push(apart) = (Outage){
				{Max(outage->during.start, reached), outage->during.end}, quantity, outage->amount};
			reached = outage->during.end;
		}
	return apart;
}

static void
keep_outage(Outages *outages, Outage outage)
{
	if (!period_is_empty(outage.during))
		*vector_push(*outages) = outage;
}

/* A node that is down during its maintenance is down as planned. */
void
curve_add_outages(SupplyCurve *curve, Outages *outages)
{
	if (outages->count == 0)
		return;
	qsort_interruptible(outages->items, outages->count, sizeof(Outage), compare_outages, NULL);

	Outages planned = outages_apart(outages, PLANNED), down = outages_apart(outages, DOWN);
	const Outage *next = planned.items, *end = planned.items + planned.count;

	outages->count = 0;
	for (Outage *rest = down.items; rest < down.items + down.count; rest++)
	{
		for (; next < end && next->during.start < rest->during.end; next++)
		{
			Period before = {rest->during.start, next->during.start};

			keep_outage(outages, (Outage){before, DOWN, rest->amount});
			rest->during.start = Max(rest->during.start, next->during.end);
			if (next->during.end > rest->during.end)
				break;
			keep_outage(outages, *next);
		}
		keep_outage(outages, *rest);
	}
	for (; next < end; next++)
		keep_outage(outages, *next);
	for (int i = 0; i < outages->count; i++)
		curve_add(curve, outages->items[i].quantity, outages->items[i].during,
				  outages->items[i].amount);
}

static int
compare_changes(const void *a, const void *b, void *unused)
{
	return three_way(((const SupplyChange *) a)->time, ((const SupplyChange *) b)->time);
}

static SupplyParts
parts_of(const ExactSum *sums)
{
	SupplyParts parts = {exact_round(&sums[TOTAL])};

	parts.planned_down = Min(exact_round(&sums[PLANNED]), parts.total);
	parts.up = Max(parts.total - parts.planned_down - exact_round(&sums[DOWN]), 0);
	if (!exact_is_zero(&sums[STOPS]))
		parts.up = Min(parts.up, exact_round(&sums[RUNNING_ON]));
	parts.down = parts.total - parts.planned_down - parts.up;
	return parts;
}

void
curve_finish(SupplyCurve *curve)
{
	const SupplyChange *change = curve->changes.items, *end = change + curve->changes.count;
	ExactSum sums[QUANTITIES] = {0};

	if (curve->changes.count > 0)
		qsort_interruptible(curve->changes.items, curve->changes.count, sizeof(SupplyChange),
							compare_changes, NULL);
	for (TimestampTz time = curve->period.start;; time = change->time)
	{
		CHECK_FOR_INTERRUPTS();
		for (; change < end && change->time == time; change++)
			exact_add(&sums[change->quantity], change->amount);
		*vector_push(curve->steps) = (SupplyStep){time, parts_of(sums)};
		if (change == end)
			break;
	}
}

/* The last one that begins by then. */
static const SupplyStep *
step_at(const SupplyCurve *curve, TimestampTz time)
{
	const SupplyStep *first = curve->steps.items;

	for (int count = curve->steps.count; count > 1; count -= count / 2)
		if (first[count / 2].from <= time)
			first += count / 2;
	return first;
}

SupplyParts
curve_during(const SupplyCurve *curve, Period during)
{
	const SupplyStep *end = curve->steps.items + curve->steps.count;
	ExactSum total = {0}, down = {0}, planned = {0}, up = {0};
	uint64 whole = during.end - during.start;

	for (const SupplyStep *step = step_at(curve, during.start);
		 step < end && step->from < during.end; step++)
	{
		Period part =
			period_overlap(during, (Period){step->from, step + 1 < end ? step[1].from : DT_NOEND});

		CHECK_FOR_INTERRUPTS();
		exact_add_times(&total, step->parts.total, part.end - part.start);
		exact_add_times(&down, step->parts.down, part.end - part.start);
		exact_add_times(&planned, step->parts.planned_down, part.end - part.start);
		exact_add_times(&up, step->parts.up, part.end - part.start);
	}
	return (SupplyParts){exact_quotient(&total, whole), exact_quotient(&down, whole),
						 exact_quotient(&planned, whole), exact_quotient(&up, whole)};
}

int64
outages_length(const Outages *outages, Period during)
{
	int first = 0;
	int64 lost = 0;

	for (int count = outages->count; count > 1; count -= count / 2)
		if (outages->items[first + count / 2].during.start <= during.start)
			first += count / 2;
	for (int i = first; i < outages->count && outages->items[i].during.start < during.end; i++)
	{
		Period part = period_overlap(during, outages->items[i].during);

		lost += part.end - part.start;
	}
	return lost;
}
