#include "answer/input/table_jobs.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/jsonb.h"

#include "common/encoding_sql.h"
#include "common/json_text.h"
#include "common/value_sql.h"
#include "job/wait.h"
#include "read/csv/csv.h"
#include "read/job_roles.h"
#include "read/reader_sql.h"
#include "resource/resources.h"

#define UNIX_EPOCH (-SECS_FROM_1970_TO_2000 * USECS_PER_SEC)
#define COUNT_ROLES (RESOURCE_ROLES | SHAPE_ROLES)
#define LENGTH_ROLES (ROLE_BIT(ROLE_RUNTIME) | ROLE_BIT(ROLE_ELAPSED))

/* A site has few different requests. Past this many, what is known of them is forgotten. */
#define MAX_KNOWN_REQUESTS 20000

/* How a column's values become a part of the record. */
typedef enum Passage
{
	AS_TEXT,
	AS_TIME,
	AS_EPOCH,
	AS_INTERVAL,
	AS_SECONDS,
	AS_AMOUNT,
	AS_COUNT,
	AS_DETAILS,
	AS_RESERVATION, /* which goes into the details */
	AS_CELL,		/* text that stands for a number or a time, and is read as a file's is */
	AS_RESOURCE,	/* together with the other columns of resources */
	AS_LENGTH,		/* only for a job that is over and has no end */
} Passage;

typedef struct Field
{
	int position; /* among the table's columns */
	Role role;	  /* ROLES for a column of load's that has none */
	JobColumn target;
	Passage passage;
	Oid type;	   /* of its expression */
	size_t offset; /* of its target in a record */
} Field;

/* What a row's columns of resources say. */
typedef struct KnownRequest
{
	Span request;
	Span allocation;
	double amount;
	bool has_gap;
	bool skips_gpus;
} KnownRequest;

struct JobTable
{
	Question *question;
	const UserTable *table;
	Reader *reader;
	Roles roles;
	bool is_loaded;
	bool reads_resources;
	bool has_cells;
	Oid resource_types[2];
	VECTOR(Field) fields;

	MemoryContext of_requests;
	NameTable requests; /* by the bytes of those columns */
	StringInfoData key;
};

static Oid
type_for(const JobTable *jobs, Oid type, ColumnKind kind)
{
	TYPCATEGORY category = TypeCategory(type);

	if (type == jobs->resource_types[0] || type == jobs->resource_types[1])
		return kind == KIND_RESOURCES ? type : TEXTOID;
	if (kind == KIND_JSON)
		return type == JSONBOID || type == JSONOID ? JSONBOID : TEXTOID;
	if (kind == KIND_COUNT && (type == INT2OID || type == INT4OID || type == INT8OID))
		return INT8OID;
	if (kind == KIND_TIME && category == TYPCATEGORY_DATETIME)
		return TIMESTAMPTZOID;
	if (kind == KIND_DURATION && category == TYPCATEGORY_TIMESPAN)
		return INTERVALOID;
	return category == TYPCATEGORY_NUMERIC && kind != KIND_TEXT && kind != KIND_COUNT ? FLOAT8OID
																					  : TEXTOID;
}

static Passage
passage_for(Oid type, ColumnKind kind)
{
	if (kind == KIND_RESOURCES)
		return AS_RESOURCE;
	if (kind == KIND_TEXT)
		return AS_TEXT;
	if (type == TEXTOID)
		return AS_CELL;
	if (kind == KIND_TIME)
		return type == FLOAT8OID ? AS_EPOCH : AS_TIME;
	if (kind == KIND_DURATION)
		return type == FLOAT8OID ? AS_SECONDS : AS_INTERVAL;
	if (kind == KIND_JSON)
		return AS_DETAILS;
	return kind == KIND_COUNT ? AS_COUNT : AS_AMOUNT;
}

static Field
field_for(const JobTable *jobs, int position, Role role, JobColumn target)
{
	ColumnKind kind = job_columns[target].kind;
	Oid type = type_for(jobs, jobs->table->types.items[position], kind);

	return (Field){
		position, role, target, passage_for(type, kind), type, job_columns[target].offset};
}

/* A time that the answer can do without must not fail it, as text might. An id is only for messages. */
static bool
is_worth_reading(const JobTable *jobs, const Field *field)
{
	Roles needed = csv_roles_read(jobs->reader);
	Oid own_type = jobs->table->types.items[field->position];

	if (field->passage == AS_RESOURCE)
		return jobs->reads_resources;
	if (field->role == ROLE_JOB_ID && !reader_wants_all(jobs->reader) &&
		jobs->question->needs.purpose != FOR_WAITS)
		return TypeCategory(own_type) == TYPCATEGORY_STRING;
	if (field->role == ROLE_JOB_NAME)
		return reader_wants_all(jobs->reader);
	if (needed & ROLE_BIT(field->role))
		return true;
	return field->passage == AS_TIME || field->passage == AS_EPOCH || field->passage == AS_COUNT;
}

static void
add_role(JobTable *jobs, Role role)
{
	bool is_count = (COUNT_ROLES & ROLE_BIT(role)) != 0;
	Field field = field_for(jobs, jobs->reader->table.columns[role], role,
							is_count ? JOB_ALLOCATION : job_role_column(role));
	bool is_length = (LENGTH_ROLES & ROLE_BIT(role)) != 0;

	if (is_length && !jobs->is_loaded && !(csv_roles_read(jobs->reader) & ROLE_BIT(role)))
		field.passage = AS_LENGTH;
	if (!is_length && !is_worth_reading(jobs, &field))
		return;
	jobs->has_cells |= field.passage == AS_CELL;
	*vector_push(jobs->fields) = field;
}

static void
add_record_column(JobTable *jobs, JobColumn target)
{
	int position = user_table_column(jobs->table, job_columns[target].name);
	Field field =
		position >= 0 ? field_for(jobs, position, ROLES, target) : (Field){.passage = AS_CELL};

	if (field.passage != AS_CELL)
		*vector_push(jobs->fields) = field;
}

/* It is only looked at, for a caveat. */
static void
add_unread_gpus(JobTable *jobs)
{
	int position = csv_unread_gpus(jobs->reader);
	Field field = {position, ROLES, JOB_ALLOCATION, AS_RESOURCE, TEXTOID};

	for (int i = 0; i < jobs->fields.count; i++)
		if (jobs->fields.items[i].position == position)
			return;
	if (position != NO_COLUMN)
		*vector_push(jobs->fields) = field;
}

static void
add_reservation(JobTable *jobs)
{
	int position = user_table_column(jobs->table, "reservation");

	if (position >= 0)
		*vector_push(jobs->fields) = (Field){position, ROLES, JOB_DETAILS, AS_RESERVATION, TEXTOID};
}

static void
open_headings(Reader *reader, void *roles)
{
	csv_open_jobs(reader);
	*(Roles *) roles = csv_close_jobs(reader);
}

JobTable *
job_table_open(Question *question, const UserTable *table)
{
	JobTable *jobs = palloc0(sizeof(JobTable));
	ReadOptions reading = question_reading(question, table->name, OPTIONS);

	*jobs = (JobTable){question, table, user_table_reader(table, &reading)};
	jobs->is_loaded = user_table_column(table, "raw_id") >= 0 &&
					  user_table_column(table, "tasks") >= 0 &&
					  user_table_column(table, "elapsed") >= 0;
	jobs->resource_types[0] = our_type(question, resources_type.name);
	jobs->resource_types[1] = our_type(question, resource_request_type.name);
	reader_run(jobs->reader, open_headings, &jobs->roles);
	jobs->reads_resources = csv_reads_resources(jobs->reader);

	for (Role role = 0; role < ROLES; role++)
		if (role_infos[role].subject == SUBJECT_JOBS && table_has(&jobs->reader->table, role))
			add_role(jobs, role);
	add_unread_gpus(jobs);
	if (jobs->is_loaded)
	{
		add_record_column(jobs, JOB_TASKS);
		add_record_column(jobs, JOB_DETAILS);
	}
	if (jobs->is_loaded && reader_wants_all(jobs->reader))
		add_record_column(jobs, JOB_PRIORITY);
	if (question->needs.reservations)
		add_reservation(jobs);

	jobs->of_requests = scratch_context();
	initStringInfo(&jobs->key);
	return jobs;
}

Roles
job_table_roles(const JobTable *jobs)
{
	return jobs->roles;
}

static const char *
column_sql(const JobTable *jobs, const Field *field)
{
	return quote_identifier(jobs->table->columns.items[field->position]);
}

const char *
job_table_columns(const JobTable *jobs)
{
	StringInfoData list;

	initStringInfo(&list);
	for (const Field *field = jobs->fields.items; field < jobs->fields.items + jobs->fields.count;
		 field++)
		appendStringInfo(&list, "%s%s::%s", list.len > 0 ? ", " : "", column_sql(jobs, field),
						 format_type_be_qualified(field->type));
	return list.data;
}

Oid
job_table_field(const JobTable *jobs, int number, int *position)
{
	if (number >= jobs->fields.count)
		return InvalidOid;
	*position = jobs->fields.items[number].position;
	return jobs->fields.items[number].type;
}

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
 * day wider, which is enough in any zone.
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
		value = psprintf("'%s'::pg_catalog.timestamptz", time_text(time));
	return psprintf("%s OPERATOR(pg_catalog.%s) %s", column->sql, operator, value);
}

/*
 * An end of 0 is none. Load's table has no such end, but one that is the start may be none, and the elapsed
 * time then tells. Its index has a coalesce, which goes to no other server.
 */
static const char *
ends_from(const JobTable *jobs, const Filter *filter, TimestampTz time, const char *further)
{
	TimeColumn until = filter->end;

	if (!filter->is_plain)
		until.sql = psprintf("coalesce(%s, 'infinity')", until.sql);

	const char *is_late = compare_sql(filter, &until, ">=", time);
	const char *is_open =
		jobs->is_loaded && !filter->is_raw
			? psprintf("%s" EQUALS "%s AND elapsed OPERATOR(pg_catalog.>) '0'", filter->end.sql,
					   filter->start.sql)
			: compare_sql(filter, &until, filter->is_plain ? "<=" : "=", UNIX_EPOCH);

	if (filter->is_plain)
		is_late = psprintf("(%s OR %s IS NULL)", is_late, until.sql);
	return psprintf("((%s%s) OR (%s))", is_late, further, is_open);
}

/* Most rows are older than the period, so the end is looked at first. */
const char *
job_table_condition(const JobTable *jobs, Period period)
{
	Filter filter = filter_of(jobs);

	if (filter.start.sql == NULL || filter.end.sql == NULL || period.start <= UNIX_EPOCH ||
		period.end >= LATEST_TIME)
		return NULL;
	return ends_from(jobs, &filter, period.start,
					 psprintf(" AND (%s OR %s IS NULL)",
							  compare_sql(&filter, &filter.start, "<=", period.end + USECS_PER_SEC),
							  filter.start.sql));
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

/* A column of its own comes last, and holds over the details. */
const char *
job_table_reservation_condition(const JobTable *jobs)
{
	for (int i = jobs->fields.count - 1; i >= 0; i--)
	{
		const Field *field = &jobs->fields.items[i];

		if (field->passage == AS_RESERVATION)
			return psprintf("%s IS NOT NULL", column_sql(jobs, field));
		if (field->passage == AS_DETAILS)
			return psprintf("%s::pg_catalog.jsonb OPERATOR(pg_catalog.?) 'reservation'",
							column_sql(jobs, field));
	}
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

const char *
job_table_place(const char *table, const JobRecord *job)
{
	if (job->job_id.length > 0)
		return psprintf("%s, job %.*s", table, SPAN_FORMAT(job->job_id));
	if (job->raw_id != NO_COUNT)
		return psprintf("%s, job " INT64_FORMAT, table, job->raw_id);
	return job->share.data ? psprintf("%s, a job of %s", table, quoted(job->share)) : table;
}

static inline Span
datum_bytes(Datum value)
{
	const text *bytes = DatumGetTextPP(value);

	return (Span){VARDATA_ANY(bytes), (int) VARSIZE_ANY_EXHDR(bytes)};
}

/* slurmdbd's tables have 0 for a time that has not come. */
static inline TimestampTz
time_of(TimestampTz time)
{
	if (time == UNIX_EPOCH || time == NO_TIME)
		return NO_TIME;
	return Min(Max(time, EARLIEST_TIME), LATEST_TIME);
}

/* The largest integers stand for none. */
static TimestampTz
time_of_epoch(double seconds)
{
	TimestampTz time;

	if (time_from_epoch(seconds, &time))
		return time_of(time);
	if (seconds > 0 && seconds < 1e18)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("the time %s is after the year 9999, as seconds since 1970",
					   float_text(seconds)),
				errhint("If it is in milliseconds, name a view that divides it by 1000."));
	return seconds < 0 ? EARLIEST_TIME : NO_TIME;
}

/* One that is negative, as SWF's -1, or endless is not known. */
static inline int64
duration_of(double seconds)
{
	double microseconds = rint(seconds * USECS_PER_SEC);

	return microseconds >= 0 && microseconds <= (double) LONGEST_DURATION ? (int64) microseconds
																		  : NO_DURATION;
}

static inline void
read_value(const Field *field, Datum value, JobRecord *job)
{
	void *place = (char *) job + field->offset;

	switch (field->passage)
	{
		case AS_TEXT:
			*(Span *) place = span_trim(datum_bytes(value));
			if (((Span *) place)->length == 0)
				*(Span *) place = (Span){0};
			break;
		case AS_TIME:
			*(TimestampTz *) place = time_of(DatumGetTimestampTz(value));
			break;
		case AS_EPOCH:
			*(TimestampTz *) place = time_of_epoch(DatumGetFloat8(value));
			break;
		case AS_INTERVAL:
			*(int64 *) place = duration_of(interval_seconds(DatumGetIntervalP(value)));
			break;
		case AS_SECONDS:
			*(int64 *) place = duration_of(DatumGetFloat8(value));
			break;
		case AS_AMOUNT:
			*(double *) place = DatumGetFloat8(value);
			break;
		case AS_COUNT:
			*(int64 *) place = Max(DatumGetInt64(value), NO_COUNT);
			break;
		default:
			break;
	}
}

/* A value as a file would have it. */
static Span
cell_of(const Field *field, NullableDatum value)
{
	Resources resources;

	if (value.isnull)
		return span_of("");
	if (field->type == TEXTOID)
		return cell_trim(datum_bytes(value.value));
	if (field->type == FLOAT8OID)
		return span_of(float_text(DatumGetFloat8(value.value)));
	if (field->type == INTERVALOID)
		return span_of(float_text(interval_seconds(DatumGetIntervalP(value.value))));
	resources_unpack(value_from_datum(value.value, &resources_type), &resources);
	return resources_text(&resources);
}

static void
fill_cells(JobTable *jobs, const NullableDatum *row, Passage passage)
{
	for (int i = 0; i < jobs->fields.count; i++)
		if (jobs->fields.items[i].passage == passage)
			jobs->reader->table.fields[jobs->fields.items[i].position] =
				cell_of(&jobs->fields.items[i], row[i]);
}

/* With `times`, those alone, and else the others. */
static void
read_cells(JobTable *jobs, const NullableDatum *row, bool times, JobRecord *job)
{
	fill_cells(jobs, row, AS_CELL);
	for (const Field *field = jobs->fields.items; field < jobs->fields.items + jobs->fields.count;
		 field++)
		if (field->passage == AS_CELL && (job_columns[field->target].kind == KIND_TIME) == times)
			job_set_role(jobs->reader, job, field->role, csv_cell(jobs->reader, field->role));
}

static const char *
place_of_cell(const JobTable *jobs, const JobRecord *job)
{
	const char *place = job_table_place(jobs->table->name, job);
	Span column = jobs->reader->column;

	return column.length > 0 ? psprintf("%s, column %s", place, quoted(utf8_to_server(column)))
							 : place;
}

static Span
key_of_resources(JobTable *jobs, const NullableDatum *row, const JobRecord *job)
{
	StringInfo key = &jobs->key;
	bool waits = stage_of_state(job->state) == STAGE_WAITING;

	key->len = 0;
	value_write(key, waits);
	value_write(key, job->amount);
	for (int i = 0; i < jobs->fields.count; i++)
	{
		if (jobs->fields.items[i].passage != AS_RESOURCE)
			continue;

		Span bytes = {(const char *) &row[i].value, sizeof(Datum)};

		if (row[i].isnull)
			bytes.length = -1;
		else if (jobs->fields.items[i].type != FLOAT8OID)
			bytes = datum_bytes(row[i].value);
		value_write(key, bytes.length);
		value_append(key, bytes.data, Max(bytes.length, 0));
	}
	return (Span){key->data, key->len};
}

static const KnownRequest *
learn_resources(JobTable *jobs, const NullableDatum *row, Span key, JobRecord job)
{
	Reader *reader = jobs->reader;
	int64 gaps = reader->found.notes[NOTE_EMPTY_RESOURCE].count;
	int64 skips = reader->found.notes[NOTE_UNREAD_GPUS].count;

	fill_cells(jobs, row, AS_RESOURCE);
	if (table_has(&reader->table, ROLE_AMOUNT))
		reader->table.fields[reader->table.columns[ROLE_AMOUNT]] =
			span_of(isnan(job.amount) ? "" : "1");
	SPEAKING_OF(place_of_cell(jobs, &job), csv_read_resources(reader, &job));

	MemoryContext caller = MemoryContextSwitchTo(jobs->of_requests);

	if (jobs->requests.context == NULL || jobs->requests.entries.count >= MAX_KNOWN_REQUESTS)
	{
		MemoryContextReset(jobs->of_requests);
		name_table_init(&jobs->requests, sizeof(KnownRequest));
	}

	KnownRequest *known = name_payload(&jobs->requests, name_table_insert(&jobs->requests, key));

	*known = (KnownRequest){span_of(span_copy(job.request)), span_of(span_copy(job.allocation)),
							job.amount, reader->found.notes[NOTE_EMPTY_RESOURCE].count > gaps,
							reader->found.notes[NOTE_UNREAD_GPUS].count > skips};
	MemoryContextSwitchTo(caller);
	return known;
}

static void
read_resources(JobTable *jobs, const NullableDatum *row, Job *job)
{
	Span key = key_of_resources(jobs, row, &job->record);
	const NameEntry *entry = jobs->requests.context ? name_table_find(&jobs->requests, key) : NULL;
	const KnownRequest *known =
		entry ? name_payload(&jobs->requests, entry) : learn_resources(jobs, row, key, job->record);

	job->record.request = known->request;
	job->record.allocation = known->allocation;
	job->record.amount = known->amount;
	job->has_gap = known->has_gap;
	job->skips_gpus = known->skips_gpus;
}

/* To print them costs more than all the rest, and those of a job that is over rarely bear on its use. */
static void
read_details(const JobTable *jobs, const NullableDatum *row, JobRecord *job)
{
	Purpose purpose = jobs->question->needs.purpose;
	bool are_needed = job->ended == NO_TIME || jobs->question->needs.reservations ||
					  (purpose != FOR_PRESENT && purpose != FOR_PERIOD);

	for (int i = jobs->fields.count - 1; i >= 0 && (are_needed || jobs->reads_resources); i--)
	{
		if (jobs->fields.items[i].passage != AS_DETAILS || row[i].isnull)
			continue;
		if (!are_needed && !span_contains(datum_bytes(row[i].value), "doubts"))
			return;
		if (purpose == FOR_WAITS && !may_tell_of_wait(datum_bytes(row[i].value), job))
			return;

		Jsonb *details = DatumGetJsonbP(row[i].value);

		if (JB_ROOT_IS_OBJECT(details))
			job->details = span_of(JsonbToCString(NULL, &details->root, (int) VARSIZE(details)));
	}
}

static void
read_reservation(const JobTable *jobs, const NullableDatum *row, JobRecord *job)
{
	int last = jobs->fields.count - 1;
	StringInfoData json;

	if (last < 0 || jobs->fields.items[last].passage != AS_RESERVATION || row[last].isnull)
		return;
	json_object_begin(&json);
	json_write_span(&json, "reservation", span_trim(datum_bytes(row[last].value)));
	job->details = json_overlay(job->details, NULL, json_object_finish(&json));
}

static bool
lies_outside(const JobRecord *job, Period period)
{
	return period.start == period.end || (period.end != DT_NOEND && job->started >= period.end) ||
		   (job->ended < period.start && job->ended != job->started);
}

void
job_table_read(JobTable *jobs, const NullableDatum *row, Period period, Job *job)
{
	JobRecord *record = &job->record;

	job_clear(record);
	job->has_gap = job->skips_gpus = false;
	for (int i = 0; i < jobs->fields.count; i++)
		if (!row[i].isnull)
			read_value(&jobs->fields.items[i], row[i].value, record);
	if (jobs->has_cells)
		SPEAKING_OF(place_of_cell(jobs, record), read_cells(jobs, row, true, record));

	bool counts = !lies_outside(record, period);

	if (jobs->has_cells && counts)
		SPEAKING_OF(place_of_cell(jobs, record), read_cells(jobs, row, false, record));
	if (record->ended == NO_TIME)
		fill_cells(jobs, row, AS_LENGTH);
	csv_complete_job(jobs->reader, record, jobs->is_loaded);
	if (jobs->reads_resources && counts)
		read_resources(jobs, row, job);
	if (jobs->is_loaded)
		read_details(jobs, row, record);
	if (jobs->question->needs.reservations)
		read_reservation(jobs, row, record);
}
