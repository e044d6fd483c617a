#include "answer/input/timelines.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/datum.h"

#include "common/arguments_sql.h"
#include "common/value_sql.h"
#include "time/join.h"
#include "time/use_curve.h"

#define for_each_row(row, rows)                                                                    \
	for (const TimelineRow *(row) = (rows).items; (row) < (rows).items + (rows).count; (row)++)

const char *
column_of_timelines(const Question *question, const UserTable *table)
{
	if (option_given(question, OPTION_COLUMN) || user_table_column(table, "status") >= 0)
		return NULL;

	bool has_several;
	const char *found = user_table_column_of_type(
		table, our_type(question, share_timeline_type.name), &has_several);

	if (has_several)
		refuse(
			"%s has several columns of timelines. Name a view that has just one, and a column \"resource\" that says what it counts.",
			table->name);
	return found;
}

typedef struct Reading
{
	const Jobs *jobs;
	Period period;
	TimelineRows rows;
	MemoryContext context;
} Reading;

/* The columns of the query. */
enum
{
	VALUE,
	DURING,
	RESOURCE,
	UNIT
};

/* A timeline of no runs has no period, so its row's stands for that. */
static Period
period_of_row(const Reading *reading, const TupleTableSlot *slot, const Buckets *own)
{
	if (slot->tts_isnull[DURING] || is_sum_of_none(own))
		return own->period;

	Period during = period_from_datum(slot->tts_values[DURING]);

	if (own->count > 0 && compare_periods(&during, &own->period) != 0)
		refuse("%s has a timeline %s in a row whose \"during\" is %s", reading->jobs->table->name,
			   period_text(own->period), period_text(during));
	return during;
}

static void
keep_row(TupleTableSlot *slot, void *state)
{
	Reading *reading = state;

	if (slot->tts_isnull[VALUE])
		return;

	Datum value = slot->tts_values[VALUE];
	const void *head = PG_DETOAST_DATUM_SLICE(value, 0, TIMELINE_HEAD_SIZE - VARHDRSZ);
	Buckets own = timeline_head(value_from_datum(PointerGetDatum(head), &share_timeline_type));
	Period period = period_of_row(reading, slot, &own);

	if (period_is_empty(period_overlap(period, reading->period)))
		return;
	if (slot->tts_isnull[RESOURCE])
		refuse("%s has no resource for its timeline %s", reading->jobs->table->name,
			   period_text(period));

	MemoryContext caller = MemoryContextSwitchTo(reading->context);

	*vector_push(reading->rows) = (TimelineRow){
		period, own.width, own.count > 0 ? DatumGetPointer(datumCopy(value, false, -1)) : NULL,
		resource_as_counted(span_of(slot_text(slot, RESOURCE))), slot_text(slot, UNIT)};
	MemoryContextSwitchTo(caller);
}

static const char *
condition_of(const TimelineTable *table, Period period)
{
	if (!table->has_during || period.start == DT_NOBEGIN)
		return "true";
	return psprintf("during OPERATOR(pg_catalog.&&) '[%s,%s)'::pg_catalog.tstzrange",
					time_text(period.start), period.end == DT_NOEND ? "" : time_text(period.end));
}

TimelineRows
timelines_within(const Jobs *jobs, Period period)
{
	const TimelineTable *table = jobs->timelines;
	Reading reading = {jobs, period, .context = CurrentMemoryContext};

	user_table_query(
		jobs->table,
		psprintf("SELECT %s, %s, %s::pg_catalog.text, %s::pg_catalog.text FROM %s WHERE %s",
				 quote_identifier(table->column), table->has_during ? "during" : "NULL",
				 table->has_resource ? "resource" : "'cpu'", table->has_unit ? "unit" : "NULL",
				 jobs->table->sql, condition_of(table, period)),
		keep_row, &reading);
	if (reading.rows.count > 1)
		qsort(reading.rows.items, reading.rows.count, sizeof(TimelineRow), compare_periods);
	return reading.rows;
}

static void
check_question(const Jobs *jobs)
{
	static const OptionId of_jobs[] = {OPTION_QOS, OPTION_STATUS, OPTION_QOS_FACTOR,
									   OPTION_EXECUTING, OPTION_QUEUED};
	const Question *question = jobs->question;
	const char *name = jobs->table->name;

	if (!asks_for(question, REPORT | HISTORY))
		refuse("%s has timelines, not jobs. They serve only report and history.", name);
	for (size_t i = 0; i < lengthof(of_jobs); i++)
		option_only_for(question, of_jobs[i], psprintf("jobs, and %s has timelines", name));
	if (option_is(question, OPTION_BY, "qos"))
		refuse("%s has timelines, which do not tell the QOS", name);
	if (option_given(question, OPTION_RESOURCE) && !jobs->timelines->has_resource)
		refuse("%s does not say what its timelines count. Give it a column \"resource\".", name);
}

Roles
timelines_open(Jobs *jobs, const char *column)
{
	const Question *question = jobs->question;
	TimelineTable *table = palloc0(sizeof(TimelineTable));
	int during = user_table_column(jobs->table, "during");
	bool has_period = option_given(question, OPTION_PERIOD) || asks_for(question, HISTORY);

	*table =
		(TimelineTable){column, during >= 0 && jobs->table->types.items[during] == TSTZRANGEOID,
						user_table_column(jobs->table, "resource") >= 0,
						user_table_column(jobs->table, "unit") >= 0};
	jobs->timelines = table;
	check_question(jobs);
	table->rows = timelines_within(jobs, has_period ? question->needs.window : ALL_TIME);

	bool counts_cores = table->has_resource;

	for_each_row(row, table->rows)
		if (table->has_unit && strcmp(row->resource, "cpu") == 0)
			counts_cores = row->unit != NULL;
	return ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_PARTITION) | ROLE_BIT(ROLE_STARTED) |
		   ROLE_BIT(ROLE_ENDED) | ROLE_BIT(ROLE_AMOUNT) | (counts_cores ? ROLE_BIT(ROLE_CPUS) : 0);
}

static const char *
unit_in_words(const char *unit)
{
	return unit ? psprintf("\"%s\"", unit) : "no known unit";
}

/* NULL if it is not known, or if there are no rows at all. */
static const char *
stored_unit(const Jobs *jobs, const Counted *resource)
{
	TimelineRows rows = jobs->timelines->rows;
	const TimelineRow *first = NULL;

	for_each_row(row, rows)
	{
		if (!counts(resource, row->resource))
			continue;
		if (first == NULL)
			first = row;
		if (first->unit != row->unit &&
			strcmp(unit_in_words(first->unit), unit_in_words(row->unit)) != 0)
			refuse("%s counts the resource \"%s\" both in %s and in %s", jobs->table->name,
				   resource->name, unit_in_words(first->unit), unit_in_words(row->unit));
	}
	if (first == NULL && rows.count > 0)
		refuse(
			"%s has no timelines of the resource \"%s\" in the period, but some of \"%s\". Name the right one with %s.",
			jobs->table->name, resource->name, rows.items->resource,
			option_name(jobs->question, OPTION_RESOURCE));
	return first ? first->unit : NULL;
}

/* A unit that the user named for the timelines counts as if it were named again. */
Counting *
timelines_counting(const Jobs *jobs, Strings names)
{
	Question *question = jobs->question;
	Counting *counting = counting_open(jobs, names);

	for_each_counted(resource, counting)
	{
		const char *unit = stored_unit(jobs, resource);

		if (unit == NULL || option_given(question, OPTION_UNIT) ||
			(resource->unit && strcmp(unit, resource->unit) == 0))
			continue;
		if (counting->count > 1)
			refuse("%s counts the resource \"%s\" in \"%s\", so ask for that alone",
				   jobs->table->name, resource->name, unit);
		options_set(&question->options, OPTION_UNIT, unit);
		return counting_open(jobs, names);
	}
	return counting;
}

/* Several rows of one period add up, as those of shards must. But then each period should have as many. */
static void
check_repeats(const Jobs *jobs, const Period *periods, int count)
{
	int usual = 0;

	for (int first = 0, next = 0; first < count; first = next)
	{
		while (next < count && compare_periods(&periods[first], &periods[next]) == 0)
			next++;
		if (first == 0)
			usual = next;
		if (next - first != usual)
			return caveat(
				jobs->question,
				"%s: the timelines of one period are added up, and there are %d %s but %d %s. Is one missing, or there twice?",
				jobs->table->name, usual, period_text(periods[0]), next - first,
				period_text(periods[first]));
	}
}

static void
check_resource(const Jobs *jobs, const Counted *resource, Period during)
{
	Period *periods = new_array(Period, jobs->timelines->rows.count);
	int count = 0;

	for_each_row(row, jobs->timelines->rows)
		if (counts(resource, row->resource) && row_is_in(row, during))
			periods[count++] = row->period;
	SPEAKING_OF(jobs->timelines->has_resource
					? psprintf("%s, resource \"%s\"", jobs->table->name, resource->name)
					: jobs->table->name,
				check_cover_of(during, periods, count));
	check_repeats(jobs, periods, count);
}

/* A period that is not over ends with the timelines, as it would with the jobs. */
Period
timelines_period(const Jobs *jobs, const Counting *counting, Period named)
{
	Period stored = {DT_NOEND, DT_NOBEGIN}, during = named;
	TimestampTz now = jobs->question->now;

	for_each_row(row, jobs->timelines->rows)
		if (counting_find(counting, row->resource) && row_is_in(row, named))
			stored =
				(Period){Min(stored.start, row->period.start), Max(stored.end, row->period.end)};
	if (stored.start > stored.end)
		refuse("%s has no timeline%s", jobs->table->name,
			   named.start == DT_NOBEGIN ? "" : psprintf(" of the time %s", period_text(named)));
	if (named.start == DT_NOBEGIN)
		during.start = stored.start;
	if (named.end >= now)
		during.end = Min(named.end, stored.end);
	for_each_counted(resource, counting)
		check_resource(jobs, resource, during);
	if (named.start != DT_NOBEGIN && during.end < Min(named.end, now))
		caveat(jobs->question, "%s: the timelines end at %s, and so does the period",
			   jobs->table->name, timestamptz_to_str(during.end));
	return during;
}

static bool
have_edge(const Jobs *jobs, TimestampTz time)
{
	bool has_edge = true;

	for_each_row(row, jobs->timelines->rows)
	{
		if (row->value == NULL || time <= row->period.start || time >= row->period.end)
			continue;

		const void *stored = value_from_datum(PointerGetDatum(row->value), &share_timeline_type);
		Buckets own = timeline_buckets(stored);

		has_edge &= buckets_have_edge(&own, time);
		if (stored != row->value)
			pfree(unconstify(void *, stored));
	}
	return has_edge;
}

void
timelines_cut(const Jobs *jobs, const NodeEvents *events, Buckets *buckets)
{
	Buckets wished = *buckets;
	Cuts cuts = {0};
	TimestampTz lacking = NO_TIME;

	events_cut(events, &wished);
	for (int k = 1; k < wished.count; k++)
	{
		TimestampTz edge = bucket_edge(&wished, k);

		CHECK_FOR_INTERRUPTS();
		if (buckets_have_edge(buckets, edge))
			continue;
		if (have_edge(jobs, edge))
			*vector_push(cuts) = edge;
		else
			lacking = Min(lacking, edge);
	}
	buckets_cut(buckets, cuts.items, cuts.count);
	if (lacking != NO_TIME)
		caveat(
			jobs->question,
			"%s: the controller stopped or started at %s, inside a stored bucket, so for the capacity the use there is taken to be even. Store that day again.",
			jobs->table->name, timestamptz_to_str(lacking));
}

const Interval *
timelines_bucket(const Jobs *jobs)
{
	const Interval *widest = &jobs->timelines->rows.items->width;

	for_each_row(row, jobs->timelines->rows)
		if (interval_seconds(&row->width) > interval_seconds(widest))
			widest = &row->width;
	return widest;
}

TimestampTz
timelines_end(const Jobs *jobs)
{
	TimelineRows rows = jobs->timelines->rows;

	rows = timelines_within(jobs, (Period){rows.items[rows.count - 1].period.start, DT_NOEND});
	return rows.count > 0 ? rows.items[rows.count - 1].period.end : DT_NOBEGIN;
}

/* Widen the extent to the row's buckets that have any use. */
static void
extend_by_row(RunsExtent *extent, const TimelineRow *row)
{
	CHECK_FOR_INTERRUPTS();
	if (row->value == NULL)
		return;

	UseCurve use = use_curve_of(
		timeline_open(value_from_datum(PointerGetDatum(row->value), &share_timeline_type)));

	for (int k = 0; k < use.buckets.count; k++)
	{
		Period bucket = bucket_period(&use.buckets, k);

		if (use.amounts[k] != 0)
			*extent = (RunsExtent){
				1, Min(extent->first_start, bucket.start), Max(extent->last_start, bucket.start),
				Min(extent->first_end, bucket.end), Max(extent->last_end, bucket.end)};
	}
}

/* Only the rows at either end are opened. */
RunsExtent
timelines_extent(TimelineRows rows)
{
	RunsExtent extent = {0, DT_NOEND, DT_NOBEGIN, DT_NOEND, DT_NOBEGIN};

	for (int i = 0; i < rows.count && rows.items[i].period.start < extent.first_start; i++)
		extend_by_row(&extent, &rows.items[i]);
	for (int i = rows.count - 1; i >= 0 && extent.runs > 0; i--)
		if (rows.items[i].period.end > extent.last_end)
			extend_by_row(&extent, &rows.items[i]);
	return extent;
}
