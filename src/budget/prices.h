/* What an hour of a resource costs, and which of several prices holds. */
#ifndef FAIRSHARE_BUDGET_PRICES_H
#define FAIRSHARE_BUDGET_PRICES_H

#include "common/memory.h"
#include "common/times.h"

#define MAX_PRICES 10000

typedef struct Price
{
	const char *resource;
	Span partition; /* no data for any; and likewise the QOS */
	Span qos;
	Period dates;
	const char *figure; /* a decimal number that is not negative */
	int64 line;
} Price;

typedef struct PriceList
{
	VECTOR(Price) rows;
	const char *currency; /* NULL if no row names one */
} PriceList;

/* A row for the same jobs whose dates overlap the price's, unless one's lie within the other's; or NULL. */
extern const Price *prices_clash(const PriceList *list, const Price *price);

typedef struct PriceMatch
{
	const Price *price; /* NULL if there is none */
	const Price *rival; /* one that is just as specific, or NULL */
} PriceMatch;

/* The row that names most of a type of GPU, the partition and the QOS; and of those, the one with the narrowest dates. */
extern PriceMatch prices_match(const PriceList *list, const char *resource, Span partition,
							   Span qos, TimestampTz time);

/* From when to when it holds within a period, given the narrower rows for the same jobs. */
extern Period price_time(const PriceList *list, const Price *price, Period period);

#endif
