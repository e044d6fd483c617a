#include "time/buckets.h"

#include "common/int.h"
#include "common/memory.h"
#include "utils/datetime.h"

/* No calendar bucket differs from its nominal length by this factor. */
#define CALENDAR_SLACK 1.1

static const char *
describe_width(const Interval *width)
{
	char *text = palloc(MAXDATELEN + 1);
	struct pg_itm parts;

	interval2itm(*width, &parts);
	EncodeInterval(&parts, INTSTYLE_POSTGRES, text);
	return text;
}

const char *
period_text(Period period)
{
	return psprintf("from %s to %s", time_text(period.start), time_text(period.end));
}

const char *
buckets_text(const Buckets *buckets)
{
	return psprintf("%s by %s%s%s", period_text(buckets->period), describe_width(&buckets->width),
					buckets->zone ? " in " : "", buckets->zone ? buckets->zone : "");
}

static void
refuse_too_many(const Buckets *buckets)
{
	ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("too many buckets: a timeline %s has more than %d", buckets_text(buckets),
				   MAX_BUCKETS),
			errhint("Use a longer bucket or a shorter period."));
}

int
buckets_check(const Buckets *buckets)
{
	const Interval *width = &buckets->width;
	int64 length;

	if (TIMESTAMP_NOT_FINITE(buckets->period.start) || TIMESTAMP_NOT_FINITE(buckets->period.end) ||
		pg_sub_s64_overflow(buckets->period.end, buckets->period.start, &length))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the period %s is unbounded", period_text(buckets->period)),
				errhint("End the period at the time of the report."));
	if (length <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the period of a timeline is empty"));
	if (width->month < 0 || width->day < 0 || width->time < 0 ||
		(!follows_calendar(width) && width->time == 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the bucket \"%s\" is zero or has a negative part", describe_width(width)));
	if (follows_calendar(width) && buckets->zone == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the bucket \"%s\" needs a time zone", describe_width(width)),
				errhint("Add the zone whose calendar it follows as the last argument."));

	if (follows_calendar(width))
	{
		if ((double) length / USECS_PER_SEC / interval_seconds(width) >
			CALENDAR_SLACK * MAX_BUCKETS)
			refuse_too_many(buckets);
		return 0;
	}

	int64 count = (length - 1) / width->time + 1;

	if (count > MAX_BUCKETS)
		refuse_too_many(buckets);
	return (int) count;
}

/* As timestamptz + interval is in that zone: months and days on the wall clock, then the time. */
static TimestampTz
calendar_edge(const Buckets *buckets, pg_tz *zone, int k)
{
	const Interval *width = &buckets->width;
	struct pg_tm wall;
	fsec_t fraction;
	int offset;
	TimestampTz edge;

	/* Far enough past the end, the arithmetic below could overflow. */
	if (k * interval_seconds(width) >
			seconds_between(buckets->period.start, buckets->period.end) * CALENDAR_SLACK +
				3 * SECS_PER_DAY ||
		timestamp2tm(buckets->period.start, &offset, &wall, &fraction, NULL, zone) != 0)
		return DT_NOEND;

	int months = wall.tm_mon - 1 + k * width->month;

	wall.tm_year += months / MONTHS_PER_YEAR;
	wall.tm_mon = months % MONTHS_PER_YEAR + 1;
	wall.tm_mday = Min(wall.tm_mday, day_tab[isleap(wall.tm_year)][wall.tm_mon - 1]);
	j2date(date2j(wall.tm_year, wall.tm_mon, wall.tm_mday) + k * width->day, &wall.tm_year,
		   &wall.tm_mon, &wall.tm_mday);
	offset = DetermineTimeZoneOffset(&wall, zone);

	int64 time;

	if (tm2timestamp(&wall, fraction, &offset, &edge) != 0 ||
		pg_mul_s64_overflow(k, width->time, &time) || pg_add_s64_overflow(edge, time, &edge))
		return DT_NOEND;
	return edge;
}

Buckets
buckets_make(Period period, Interval width, const char *zone_name)
{
	pg_tz *zone = zone_name ? zone_named(zone_name) : NULL;
	Buckets buckets = {period, width, zone ? pg_get_timezone_name(zone) : NULL};
	VECTOR(TimestampTz) edges = {0};

	buckets.count = buckets_check(&buckets);
	if (buckets.count > 0)
		return buckets;

	*vector_push(edges) = period.start;
	for (int k = 1; edges.items[edges.count - 1] < period.end; k++)
	{
		TimestampTz edge = calendar_edge(&buckets, zone, k);

		CHECK_FOR_INTERRUPTS();
		if (k > MAX_BUCKETS)
			refuse_too_many(&buckets);
		if (edge > edges.items[edges.count - 1]) /* a zone may skip a whole day */
			*vector_push(edges) = Min(edge, period.end);
	}
	buckets.count = edges.count - 1;
	buckets.edges = edges.items;
	return buckets;
}

void
buckets_cut(Buckets *buckets, const TimestampTz *cuts, int count)
{
	VECTOR(TimestampTz) edges = {0};
	int next = 0;

	*vector_push(edges) = buckets->period.start;
	for (int k = 1; k <= buckets->count; k++)
	{
		for (; next < count && cuts[next] < bucket_edge(buckets, k); next++)
			if (cuts[next] > edges.items[edges.count - 1])
				*vector_push(edges) = cuts[next];
		*vector_push(edges) = bucket_edge(buckets, k);
	}
	if (edges.count - 1 == buckets->count)
		return;
	if (edges.count - 1 > MAX_BUCKETS)
		refuse_too_many(buckets);
	buckets->count = edges.count - 1;
	buckets->edges = edges.items;
	buckets->is_cut = true;
}

Buckets
buckets_uncut(const Buckets *buckets)
{
	return buckets->is_cut ? buckets_make(buckets->period, buckets->width, buckets->zone)
						   : *buckets;
}

void
buckets_list_cuts(const Buckets *buckets, Cuts *cuts)
{
	Buckets even = buckets_uncut(buckets);

	for (int k = 1; buckets->is_cut && k < buckets->count; k++)
		if (!buckets_have_edge(&even, buckets->edges[k]))
			*vector_push(*cuts) = buckets->edges[k];
}

int
bucket_search(const Buckets *buckets, TimestampTz time)
{
	int low = 0, high = buckets->count;

	while (high - low > 1)
	{
		int middle = (low + high) / 2;

		if (buckets->edges[middle] <= time)
			low = middle;
		else
			high = middle;
	}
	return low;
}

bool
buckets_are_alike(const Buckets *a, const Buckets *b)
{
	return memcmp(&a->width, &b->width, sizeof(Interval)) == 0 &&
		   (a->zone && b->zone ? strcmp(a->zone, b->zone) == 0 : a->zone == b->zone);
}

static bool
buckets_are_equal(const Buckets *a, const Buckets *b)
{
	if (a->period.start != b->period.start || a->period.end != b->period.end)
		return false;
	if (!buckets_are_alike(a, b) || a->count != b->count || a->is_cut != b->is_cut)
		return false;
	return a->edges == NULL || b->edges == NULL ||
		   memcmp(a->edges, b->edges, (a->count + 1) * sizeof(TimestampTz)) == 0;
}

void
buckets_must_agree(const Buckets *a, const Buckets *b)
{
	if (!buckets_are_equal(a, b))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("a timeline %s cannot take usage %s", buckets_text(a), buckets_text(b)),
			errhint(a->is_cut || b->is_cut
						? "The cuts too must be the same in all rows and merges."
						: "Period, bucket and time zone must be the same in all rows and merges."));
}
