/* The conditions by which a query leaves out the jobs that an answer does not need. */
#include "answer/input/table_fields.h"

#include "catalog/pg_type.h"
#include "utils/formatting.h"

#include "read/job_roles.h"

static const Field *
field_of(const JobTable *jobs, Role role)
{
	for (int i = 0; i < jobs->fields.count; i++)
		if (jobs->fields.items[i].role == role && jobs->fields.items[i].passage != AS_CELL)
			return &jobs->fields.items[i];
	return NULL;
}

/* A column of times, as a condition compares it. */
typedef struct TimeColumn
{
	const char *sql; /* NULL if there is none */
	Passage passage;
	bool lacks_zone;
} TimeColumn;

typedef struct Filter
{
	TimeColumn start;
	TimeColumn end;
	bool is_raw;   /* by the columns that a view's own times are made of */
	bool is_plain; /* it has only what a foreign data wrapper sends on */
} Filter;

static TimeColumn
time_column(const JobTable *jobs, const Field *field)
{
	if (field == NULL || field->passage == AS_CELL)
		return (TimeColumn){0};
	return (TimeColumn){column_sql(jobs, field), field->passage,
						jobs->table->types.items[field->position] != TIMESTAMPTZOID};
}

/* It says nothing of a column that the user has chosen. */
static TimeColumn
raw_column(const JobTable *jobs, const char *name, Role role)
{
	int position = user_table_column(jobs->table, name);

	if (position < 0 || field_of(jobs, role) == NULL ||
		jobs->reader->options.roles.headings[role].data)
		return (TimeColumn){0};

	Field field = field_for(jobs, position, role, job_role_column(role));

	return time_column(jobs, &field);
}

static Filter
filter_of(const JobTable *jobs)
{
	TimeColumn start = raw_column(jobs, "raw_started", ROLE_STARTED),
			   end = raw_column(jobs, "raw_ended", ROLE_ENDED);

	if (start.sql && end.sql)
		return (Filter){start, end, .is_raw = true, .is_plain = true};
	start = time_column(jobs, field_of(jobs, ROLE_STARTED));
	end = time_column(jobs, field_of(jobs, ROLE_ENDED));
	return (Filter){start, end,
					.is_plain = end.passage == AS_EPOCH || reads_foreign_table(jobs->table->oid)};
}

/*
 * The time is of the column's own kind, so that an index or another server can compare them. One without a zone is a
 * day wider, which is enough in any zone. If the server gives it the zone, it may yet be read as the later of two.
 */
static const char *
compare_sql(const Filter *filter, const TimeColumn *column, const char *operator, TimestampTz time)
{
	const char *value;

	if (column->passage == AS_EPOCH)
		value = psprintf("(" INT64_FORMAT ")", (time - UNIX_EPOCH) / USECS_PER_SEC);
	else if (column->lacks_zone && filter->is_plain)
		value = psprintf("'%s'::pg_catalog.timestamp",
						 time_text(time + (operator[0] == '<' ? USECS_PER_DAY : - USECS_PER_DAY)));
	else
		value = psprintf(
			"'%s'::pg_catalog.timestamptz",
			time_text(column->lacks_zone && operator[0] == '<' ? time + 2 * USECS_PER_HOUR : time));
	return psprintf("%s OPERATOR(pg_catalog.%s) %s", column->sql, operator, value);
}

/*
 * An end of 0 is none, and an earlier one is a fault to be told of. Load's table has no such end, but one that is
 * the start may be none, and the elapsed time then tells. Its index has a coalesce, which goes to no other server.
 */
static const char *
ends_from(const JobTable *jobs, const Filter *filter, TimestampTz time, const char *further)
{
	TimeColumn until = filter->end;

	if (!filter->is_plain)
		until.sql = psprintf("coalesce(%s, 'infinity')", until.sql);

	const char *is_late = compare_sql(filter, &until, ">=", time);
	const char *is_open = jobs->is_loaded && !filter->is_raw
							  ? psprintf("%s" EQUALS "%s AND elapsed OPERATOR(pg_catalog.>) '0'",
										 filter->end.sql, filter->start.sql)
							  : compare_sql(filter, &until, "<=", UNIX_EPOCH);

	if (filter->is_plain)
		is_late = psprintf("(%s OR %s IS NULL)", is_late, until.sql);
	return psprintf("((%s%s) OR (%s))", is_late, further, is_open);
}

/*
 * Most rows are older than the period, so the end is looked at first. A run that starts after the period and ends
 * within it passes, to be refused. One that ends between 1970 and the period does not, whenever it starts: to find
 * it would take reading all the older rows, which an index or a partition by the end is there to spare.
 */
const char *
job_table_condition(const JobTable *jobs, Period period)
{
	Filter filter = filter_of(jobs);

	if (filter.start.sql == NULL || filter.end.sql == NULL || period.start <= UNIX_EPOCH ||
		period.end >= LATEST_TIME)
		return NULL;

	TimestampTz last = period.end + USECS_PER_SEC;
	const char *has_begun =
		psprintf(" AND (%s OR %s IS NULL OR %s)", compare_sql(&filter, &filter.start, "<=", last),
				 filter.start.sql, compare_sql(&filter, &filter.end, "<=", last));

	return ends_from(jobs, &filter, period.start, has_begun);
}

/*
 * The end of a job that waits may be an estimate that has passed. The planner takes IS NULL to hold for few
 * rows, as it does here, and <> ALL for most. So the latter is there only to spare most rows the cost of lower().
 * mysql_fdw would send array_position to a server that lacks it.
 */
const char *
job_table_wait_condition(const JobTable *jobs, Period period)
{
	Filter filter = filter_of(jobs);
	const Field *status = field_of(jobs, ROLE_STATUS);

	if (filter.start.sql == NULL || filter.end.sql == NULL || period.start <= UNIX_EPOCH)
		return NULL;

	const char *ends_late = ends_from(jobs, &filter, period.start, "");

	if (status == NULL || filter.is_raw)
		return ends_late;

	const char *state = column_sql(jobs, status);

	if (reads_foreign_table(jobs->table->oid))
		return psprintf(
			"(%s OR pg_catalog.lower(%s::pg_catalog.text) OPERATOR(pg_catalog.<>) ALL (" USUAL_ENDS
			"::pg_catalog.text[]))",
			ends_late, state);
	return psprintf(
		"(%s OR (%s IS NOT NULL AND %s::pg_catalog.text OPERATOR(pg_catalog.<>) ALL (%s::pg_catalog.text[])"
		" AND pg_catalog.array_position(" USUAL_ENDS
		"::pg_catalog.text[], pg_catalog.lower(%s::pg_catalog.text)) IS NULL))",
		ends_late, state, state, asc_toupper(USUAL_ENDS, strlen(USUAL_ENDS)), state);
}

/* A column of its own holds over the details. */
const char *
job_table_reservation_condition(const JobTable *jobs)
{
	const Field *fields = jobs->fields.items;

	if (jobs->reservation_field != NO_FIELD)
		return psprintf("%s IS NOT NULL", column_sql(jobs, &fields[jobs->reservation_field]));
	if (jobs->details_field != NO_FIELD)
		return psprintf("%s::pg_catalog.jsonb OPERATOR(pg_catalog.?) 'reservation'",
						column_sql(jobs, &fields[jobs->details_field]));
	return NULL;
}

const char *
job_table_submit_condition(const JobTable *jobs, Period period)
{
	Filter filter = filter_of(jobs);
	TimeColumn time = time_column(jobs, field_of(jobs, ROLE_SUBMITTED));
	const char *lasts = job_table_wait_condition(jobs, period);

	if (time.sql == NULL || lasts == NULL || period.end >= LATEST_TIME)
		return NULL;
	return psprintf("((%s AND (%s OR %s)) OR %s IS NULL OR %s OR %s)",
					compare_sql(&filter, &time, "<=", period.end + USECS_PER_SEC),
					compare_sql(&filter, &time, ">=", period.start), lasts, time.sql,
					compare_sql(&filter, &time, "<=", UNIX_EPOCH),
					compare_sql(&filter, &time, ">=", LATEST_TIME));
}
