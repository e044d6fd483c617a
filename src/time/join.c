#include "time/join.h"

#include "common/name_table.h"
#include "time/regroup.h"

/* A period's timeline is kept as it came, until there is a second. */
typedef struct TimelinePart
{
	Period period;
	void *stored;
	TimelineState *sum;
} TimelinePart;

struct TimelineParts
{
	NameTable by_period; /* by its bytes; of TimelinePart */
};

int
compare_periods(const void *a, const void *b)
{
	const Period *one = a, *other = b;

	return one->start != other->start ? three_way(one->start, other->start)
									  : three_way(one->end, other->end);
}

static void
refuse_gap(Period gap)
{
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("no timeline covers the time %s", period_text(gap)),
		errhint(
			"An idle period needs a timeline too. fairshare_timeline gives one, and share_timeline_slice makes one from a timeline of no rows."));
}

void
check_cover_of(Period wanted, const Period *periods, int count)
{
	TimestampTz reached = wanted.start;

	for (int i = 0; i < count; i++)
	{
		if (periods[i].start > reached)
			refuse_gap((Period){reached, periods[i].start});
		if (i > 0 && periods[i].start < reached &&
			compare_periods(&periods[i - 1], &periods[i]) != 0)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the timelines %s and %s overlap in part", period_text(periods[i - 1]),
					   period_text(periods[i])),
				errhint(
					"Timelines add up if their periods are the same, and join if one follows the other. Cut one with share_timeline_slice."));
		reached = periods[i].end;
	}
	if (reached < wanted.end)
		refuse_gap((Period){reached, wanted.end});
}

void *
parts_create(void)
{
	TimelineParts *parts = palloc(sizeof(TimelineParts));

	name_table_init(&parts->by_period, sizeof(TimelinePart));
	return parts;
}

void
parts_add(TimelineParts *parts, const void *stored)
{
	NameTable *table = &parts->by_period;
	Buckets buckets = timeline_head(stored);

	if (buckets.count == 0)
		return;

	TimelinePart *part = name_payload(
		table, name_table_enter(table, (Span){(const char *) &buckets.period, sizeof(Period)}));

	if (part->stored == NULL && part->sum == NULL)
	{
		part->period = buckets.period;
		part->stored =
			memcpy(MemoryContextAlloc(table->context, VARSIZE(stored)), stored, VARSIZE(stored));
		return;
	}
	if (part->sum == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(table->context);

		part->sum = timeline_create();
		MemoryContextSwitchTo(caller);
		timeline_merge(part->sum, part->stored);
		pfree(part->stored);
		part->stored = NULL;
	}
	timeline_merge(part->sum, stored);
}

/* In the order of time, and each in its stored form. */
static TimelinePart *
sorted_parts(const TimelineParts *parts)
{
	const NameTable *table = &parts->by_period;
	TimelinePart *sorted = new_array(TimelinePart, table->entries.count);

	for (int i = 0; i < table->entries.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		sorted[i] = *(const TimelinePart *) name_payload(table, table->entries.items[i]);
		if (sorted[i].sum)
			sorted[i].stored = timeline_flatten(sorted[i].sum);
	}
	qsort(sorted, table->entries.count, sizeof(TimelinePart), compare_periods);
	return sorted;
}

static Buckets
buckets_of_whole(const TimelinePart *sorted, int count)
{
	Period whole = {sorted[0].period.start, sorted[count - 1].period.end};
	Period *periods = new_array(Period, count);
	Buckets first = timeline_buckets(sorted[0].stored);
	Cuts cuts = {0};

	for (int i = 0; i < count; i++)
	{
		Buckets own = timeline_buckets(sorted[i].stored);

		CHECK_FOR_INTERRUPTS();
		if (!buckets_are_alike(&first, &own))
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a timeline %s cannot be joined to one %s", buckets_text(&first),
					   buckets_text(&own)),
				errhint(
					"Bucket and time zone must be the same. share_timeline_slice gives a timeline wider buckets."));
		periods[i] = own.period;
		buckets_list_cuts(&own, &cuts);
	}
	check_cover_of(whole, periods, count);

	Buckets buckets = buckets_make(whole, first.width, first.zone);

	buckets_cut(&buckets, cuts.items, cuts.count);
	return buckets;
}

void *
parts_join(const TimelineParts *parts)
{
	int count = parts->by_period.entries.count;
	const TimelinePart *sorted = sorted_parts(parts);

	if (count == 0)
		return timeline_sum_of_none();
	if (count == 1 && sorted->sum)
		return sorted->stored; /* flattened just now */
	if (count == 1)
		return memcpy(palloc(VARSIZE(sorted->stored)), sorted->stored, VARSIZE(sorted->stored));

	Buckets buckets = buckets_of_whole(sorted, count);
	TimelineState *whole = timeline_create();
	MemoryContext of_part = scratch_context();

	timeline_use_buckets(whole, &buckets);

	MemoryContext caller = MemoryContextSwitchTo(of_part);

	for (int i = 0; i < count; i++)
	{
		regroup_timeline(timeline_open(sorted[i].stored), &buckets, whole);
		MemoryContextReset(of_part);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(of_part);
	return timeline_flatten(whole);
}

void *
parts_flatten(void *state)
{
	const TimelineParts *parts = state;
	StringInfoData out;

	value_begin(&out, VARHDRSZ);

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	const TimelinePart *sorted = sorted_parts(parts);

	for (int i = 0; i < parts->by_period.entries.count; i++)
	{
		share_timeline_type.print(&out, sorted[i].stored);
		appendStringInfoChar(&out, '\n');
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	SET_VARSIZE(out.data, out.len);
	return out.data;
}

void
parts_merge(void *parts, const void *lines)
{
	Span rest = {VARDATA(lines), (int) VARSIZE(lines) - VARHDRSZ};
	MemoryContext of_line = scratch_context(), caller = MemoryContextSwitchTo(of_line);

	while (rest.length > 0)
	{
		parts_add(parts, share_timeline_type.parse(span_copy(span_split(&rest, '\n'))));
		MemoryContextReset(of_line);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(of_line);
}
