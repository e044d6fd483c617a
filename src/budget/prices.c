#include "budget/prices.h"

#include "port/pg_bitutils.h"

#include "resource/resources.h"

/* What a row names, one bit each. */
enum
{
	NAMES_TYPE = 1 << 0,
	NAMES_PARTITION = 1 << 1,
	NAMES_QOS = 1 << 2,
	SHAPES = 1 << 3,
};

#define for_each_price(price, list)                                                                \
	for (const Price *(price) = (list)->rows.items;                                                \
		 (price) != NULL && (price) < (list)->rows.items + (list)->rows.count; (price)++)

static int
shape_of(const Price *price)
{
	return (resource_is_gpu_type(price->resource) ? NAMES_TYPE : 0) |
		   (price->partition.data ? NAMES_PARTITION : 0) | (price->qos.data ? NAMES_QOS : 0);
}

/* Slurm ignores the letter case of a QOS, but not of a partition. */
static bool
same_qos(Span a, Span b)
{
	return a.length == b.length && pg_strncasecmp(a.data, b.data, a.length) == 0;
}

static bool
for_same_jobs(const Price *a, const Price *b)
{
	return strcmp(a->resource, b->resource) == 0 && span_equal(a->partition, b->partition) &&
		   same_qos(a->qos, b->qos);
}

static bool
holds_at(const Price *price, TimestampTz time)
{
	return price->dates.start <= time && time < price->dates.end;
}

static bool
is_narrower(const Price *price, const Price *other)
{
	Period inner = price->dates, outer = other->dates;

	return outer.start <= inner.start && inner.end <= outer.end &&
		   (outer.start < inner.start || inner.end < outer.end);
}

const Price *
prices_clash(const PriceList *list, const Price *price)
{
	CHECK_FOR_INTERRUPTS();
	for_each_price(other, list)
		if (!period_is_empty(period_overlap(price->dates, other->dates)) &&
			!is_narrower(price, other) && !is_narrower(other, price) && for_same_jobs(price, other))
			return other;
	return NULL;
}

static bool
is_for(const Price *price, const char *resource, Span partition, Span qos)
{
	if (price->partition.data && !span_equal(price->partition, partition))
		return false;
	if (price->qos.data && !same_qos(price->qos, qos))
		return false;
	return strcmp(price->resource, resource) == 0 ||
		   (strcmp(price->resource, "gpu") == 0 && resource_is_gpu_type(resource));
}

PriceMatch
prices_match(const PriceList *list, const char *resource, Span partition, Span qos,
			 TimestampTz time)
{
	const Price *by_shape[SHAPES] = {0};
	PriceMatch match = {0};
	int most = -1;

	CHECK_FOR_INTERRUPTS();
	for_each_price(price, list)
	{
		if (!holds_at(price, time) || !is_for(price, resource, partition, qos))
			continue;

		const Price **narrowest = &by_shape[shape_of(price)];

		if (*narrowest == NULL || is_narrower(price, *narrowest))
			*narrowest = price;
	}
	for (int shape = 0; shape < SHAPES; shape++)
	{
		int names = pg_popcount32(shape);

		if (by_shape[shape] == NULL || names < most)
			continue;
		match = (PriceMatch){by_shape[shape], names == most ? match.price : NULL};
		most = names;
	}
	return match;
}

Period
price_time(const PriceList *list, const Price *price, Period period)
{
	Period time = period_overlap(price->dates, period), before;

	do
	{
		CHECK_FOR_INTERRUPTS();
		before = time;
		for_each_price(other, list)
		{
			if (!is_narrower(other, price) || !for_same_jobs(other, price))
				continue;
			if (holds_at(other, time.start))
				time.start = other->dates.end;
			if (holds_at(other, time.end - 1))
				time.end = other->dates.start;
		}
	} while (!period_is_empty(time) && (time.start != before.start || time.end != before.end));
	return time;
}
