#include "answer/input/table_fields.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"

#include "common/encoding_sql.h"
#include "common/json_text.h"
#include "common/value_sql.h"
#include "job/details.h"
#include "job/wait.h"
#include "read/csv/csv.h"
#include "read/job_roles.h"
#include "read/reader_sql.h"
#include "resource/resources.h"

/* A site has few different requests. Past this many, what is known of them is forgotten. */
#define MAX_KNOWN_REQUESTS 20000

const char *
job_table_place(const char *table, const JobRecord *job)
{
	if (job->job_id.length > 0)
		return psprintf("%s, job %.*s", table, SPAN_FORMAT(job->job_id));
	if (job->raw_id != NO_COUNT)
		return psprintf("%s, job " INT64_FORMAT, table, job->raw_id);
	return job->share.data ? psprintf("%s, a job of %s", table, quoted(job->share)) : table;
}

/* Nearly all values are short and in place, and those need no call of the server. */
static inline Span
datum_bytes(Datum value)
{
	const text *bytes = (const text *) DatumGetPointer(value);

	if (likely(VARATT_IS_SHORT(bytes) && !VARATT_IS_EXTERNAL(bytes)))
		return (Span){VARDATA_SHORT(bytes), (int) (VARSIZE_SHORT(bytes) - VARHDRSZ_SHORT)};
	bytes = DatumGetTextPP(value);
	return (Span){VARDATA_ANY(bytes), (int) VARSIZE_ANY_EXHDR(bytes)};
}

/* Without the spaces around it, and with no data if nothing is left. */
static inline Span
trimmed_text(Datum value)
{
	Span bytes = datum_bytes(value);

	if (likely(bytes.length > 0 && (uint8) bytes.data[0] > ' ' &&
			   (uint8) bytes.data[bytes.length - 1] > ' '))
		return bytes;
	bytes = span_trim(bytes);
	return bytes.length > 0 ? bytes : (Span){0};
}

/* slurmdbd's tables have 0 for a time that has not come. Load's has NULL, and an SWF log may begin at 0. */
static inline TimestampTz
time_of(const Field *field, TimestampTz time)
{
	if ((time == UNIX_EPOCH && !field->has_epoch) || time == NO_TIME)
		return NO_TIME;
	return Min(Max(time, EARLIEST_TIME), LATEST_TIME);
}

/* The largest integers stand for none. */
static TimestampTz
time_of_epoch(const Field *field, double seconds)
{
	TimestampTz time;

	if (time_from_epoch(seconds, &time))
		return time_of(field, time);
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

/* Likewise. A day is 24 hours and a month 30 days. */
static inline int64
duration_of_interval(const Interval *interval)
{
	int64 days = (int64) interval->month * DAYS_PER_MONTH + interval->day;
	int128 microseconds = (int128) days * USECS_PER_DAY + interval->time;

	return microseconds >= 0 && microseconds <= LONGEST_DURATION ? (int64) microseconds
																 : NO_DURATION;
}

static inline double
figure_of_use(Oid type, Datum value)
{
	if (type == INTERVALOID)
		return interval_seconds(DatumGetIntervalP(value));
	if (type == NUMERICOID)
		value = DirectFunctionCall1(numeric_float8_no_overflow, value);
	return DatumGetFloat8(value);
}

/* The other passages need more than the one value, and come later. */
static inline void
read_value(const Field *field, Datum value, JobRecord *job)
{
	void *place = (char *) job + field->offset;

	switch (field->passage)
	{
		case AS_TEXT:
			*(Span *) place = trimmed_text(value);
			break;
		case AS_TIME:
			*(TimestampTz *) place = time_of(field, DatumGetTimestampTz(value));
			break;
		case AS_EPOCH:
			*(TimestampTz *) place = time_of_epoch(field, DatumGetFloat8(value));
			break;
		case AS_INTERVAL:
			*(int64 *) place = duration_of_interval(DatumGetIntervalP(value));
			break;
		case AS_SECONDS:
			*(int64 *) place = duration_of(field->scale * DatumGetFloat8(value));
			break;
		case AS_AMOUNT:
			*(double *) place = DatumGetFloat8(value);
			break;
		case AS_USE:
			*(double *) place = field->scale * figure_of_use(field->type, value);
			break;
		case AS_COUNT:
			*(int64 *) place = Max(DatumGetInt64(value), NO_COUNT);
			break;
		default:
			break;
	}
}

static inline void
read_values(const JobTable *jobs, const NullableDatum *row, JobRecord *job)
{
	const Field *field = jobs->fields.items, *end = field + jobs->fields.count;

	for (; field < end; field++, row++)
		if (!row->isnull)
			read_value(field, row->value, job);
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

/* The times come first, since they tell whether the others matter. */
typedef enum CellTurn
{
	TIME_CELLS,
	OTHER_CELLS,
} CellTurn;

static void
read_cells(JobTable *jobs, const NullableDatum *row, CellTurn turn, JobRecord *job)
{
	Clock *clock = &jobs->reader->cells.clock;

	clock->near_change = false;
	fill_cells(jobs, row, AS_CELL);
	for (int i = 0; i < jobs->fields.count; i++)
	{
		const Field *field = &jobs->fields.items[i];
		CellTurn own = job_columns[field->target].kind == KIND_TIME ? TIME_CELLS : OTHER_CELLS;

		if (field->passage == AS_CELL && own == turn)
			job_set_role(jobs->reader, job, field->role, csv_cell(jobs->reader, field->role));
	}
	if (clock->near_change)
		job_order_times(job, clock->zone);
}

static const char *
place_of_cell(const JobTable *jobs, const JobRecord *job)
{
	const char *place = job_table_place(jobs->table->name, job);
	Span column = jobs->reader->column;

	return column.length > 0 ? psprintf("%s, column %s", place, quoted(utf8_to_server(column)))
							 : place;
}

/* Not in its caller: a function that catches errors keeps its variables out of registers. */
static pg_noinline void
read_cells_or_tell(JobTable *jobs, const NullableDatum *row, CellTurn turn, JobRecord *job)
{
	SPEAKING_OF(place_of_cell(jobs, job), read_cells(jobs, row, turn, job));
}

/* All that csv_read_resources goes by, as bytes that last until the next row. */
static Span
key_of_resources(JobTable *jobs, const NullableDatum *row, const JobRecord *job)
{
	StringInfo key = &jobs->key;
	bool waits = stage_of_state(job->state) == STAGE_WAITING;

	key->len = 0;
	value_write(key, waits);
	value_write(key, job->amount);
	for (int n = 0; n < jobs->resource_fields.count; n++)
	{
		int i = jobs->resource_fields.items[n];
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

static pg_noinline const KnownRequest *
learn_resources(JobTable *jobs, const NullableDatum *row, Span key, JobRecord job)
{
	static const NoteKind notes_of_gaps[GAPS] = {NOTE_EMPTY_CPUS, NOTE_EMPTY_MEMORY,
												 NOTE_EMPTY_TYPED_GPUS, NOTE_EMPTY_GPUS};
	Reader *reader = jobs->reader;
	Note *notes = reader->found.notes;
	uint8 gaps = 0;

	memset(notes, 0, sizeof(reader->found.notes));
	fill_cells(jobs, row, AS_RESOURCE);

	/* The amount has been read. Its cell only tells whether there is one. */
	if (table_has(&reader->table, ROLE_AMOUNT))
		reader->table.fields[reader->table.columns[ROLE_AMOUNT]] =
			span_of(isnan(job.amount) ? "" : "1");
	SPEAKING_OF(place_of_cell(jobs, &job), csv_read_resources(reader, &job));
	for (CountGap gap = 0; gap < GAPS; gap++)
		if (notes[notes_of_gaps[gap]].count > 0)
			gaps |= 1 << gap;

	MemoryContext caller = MemoryContextSwitchTo(jobs->of_requests);

	if (jobs->requests.context == NULL || jobs->requests.entries.count >= MAX_KNOWN_REQUESTS)
	{
		MemoryContextReset(jobs->of_requests);
		name_table_init(&jobs->requests, sizeof(KnownRequest));
	}

	KnownRequest *known = name_payload(&jobs->requests, name_table_insert(&jobs->requests, key));

	*known = (KnownRequest){span_of(span_copy(job.request)), span_of(span_copy(job.allocation)),
							job.amount, gaps, notes[NOTE_UNREAD_GPUS].count > 0};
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
	job->gaps = known->gaps;
	job->skips_gpus = known->skips_gpus;
}

/* To print them costs more than all the rest, and those of a job that is over rarely bear on its use. */
static bool
details_matter(const JobTable *jobs, Datum details, const JobRecord *job)
{
	const Needs *needs = &jobs->question->needs;

	if (needs->purpose == FOR_WAITS)
		return may_tell_of_wait(datum_bytes(details), job);
	if (job->ended == NO_TIME || needs->reservations ||
		(needs->purpose != FOR_PRESENT && needs->purpose != FOR_PERIOD))
		return true;
	if (!jobs->reads_resources && !needs->use)
		return false;

	Span bytes = datum_bytes(details);

	return details_mention(bytes, "doubts", 'b') ||
		   (needs->use && details_mention(bytes, "fraction", 'f'));
}

static void
read_details(const JobTable *jobs, NullableDatum value, JobRecord *job)
{
	if (value.isnull || !details_matter(jobs, value.value, job))
		return;

	Jsonb *details = DatumGetJsonbP(value.value);

	if (JB_ROOT_IS_OBJECT(details))
		job->details = span_of(JsonbToCString(NULL, &details->root, (int) VARSIZE(details)));
}

static void
read_reservation(NullableDatum value, JobRecord *job)
{
	StringInfoData json;

	if (value.isnull)
		return;
	json_object_begin(&json);
	json_write_span(&json, "reservation", span_trim(datum_bytes(value.value)));
	job->details = json_overlay(job->details, NULL, json_object_finish(&json));
}

/* The cells that tell whether a job whose end is its start ever ran. */
static pg_noinline void
fill_signs_of_run(JobTable *jobs, const NullableDatum *row)
{
	fill_cells(jobs, row, AS_LENGTH);
	fill_cells(jobs, row, AS_HOSTS);
	fill_cells(jobs, row, AS_RESOURCE);
}

/* An end that is the start may stand for none. */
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
	job->gaps = 0;
	job->skips_gpus = false;
	read_values(jobs, row, record);
	if (jobs->has_cells)
		read_cells_or_tell(jobs, row, TIME_CELLS, record);
	if (jobs->has_local_times)
		job_order_times(record, jobs->reader->cells.clock.zone);

	bool counts = !lies_outside(record, period);

	if (jobs->has_cells && counts)
		read_cells_or_tell(jobs, row, OTHER_CELLS, record);
	if (record->ended == NO_TIME)
		fill_cells(jobs, row, AS_LENGTH);
	else if (unlikely(record->ended == record->started))
		fill_signs_of_run(jobs, row);
	csv_complete_job(jobs->reader, record, jobs->is_loaded);
	if (jobs->reads_resources && counts)
		read_resources(jobs, row, job);
	if (jobs->details_field != NO_FIELD)
		read_details(jobs, row[jobs->details_field], record);
	if (jobs->reservation_field != NO_FIELD)
		read_reservation(row[jobs->reservation_field], record);
	if (jobs->hosts_field != NO_FIELD)
	{
		fill_cells(jobs, row, AS_HOSTS);
		csv_read_hosts(jobs->reader, record);
	}
}
