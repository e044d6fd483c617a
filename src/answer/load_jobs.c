/* The jobs of a load: each batch of the pile is merged with the stored rows that have its ids. */
#include "answer/load.h"

#include "catalog/pg_type.h"
#include "storage/itemptr.h"
#include "utils/builtins.h"
#include "utils/guc.h"

#include "answer/input/stored_jobs.h"
#include "common/encoding_sql.h"
#include "job/job_sql.h"
#include "job/repeats.h"
#include "job/stage.h"
#include "job/steps.h"

/* The state of a job that was last seen running or waiting before a gap. Its true row replaces it, if that comes. */
#define LOST_STATE "UNKNOWN"

static void
note_reach(TupleTableSlot *row, void *state)
{
	JobsReach *reach = state;
	JobRecord job = stored_job(row, 0);
	TimestampTz seen = job.started != NO_TIME ? job.started + Max(job.elapsed, 0) : job.submitted;

	if (job.ended != NO_TIME || seen != NO_TIME)
		reach->latest = Max(reach->latest, job.ended != NO_TIME ? job.ended : seen);
	if (job.started != NO_TIME && job_stage(&job) != STAGE_FINISHED && job.ended == NO_TIME)
		reach->first_open = Min(reach->first_open, seen);
}

/* It reads the job that ended last, and those that have not. */
JobsReach
jobs_reach(const Question *question, const UserTable *table)
{
	JobsReach reach = {DT_NOBEGIN, DT_NOEND};
	TimestampTz last_end =
		store_time(psprintf("SELECT pg_catalog.max(" JOB_UNTIL ") FROM %s t WHERE " JOB_UNTIL
							" OPERATOR(pg_catalog.<) 'infinity' AND raw_id IS NOT NULL",
							table->sql));

	user_table_query(table,
					 psprintf("SELECT %s FROM %s t WHERE raw_id IS NOT NULL AND " JOB_UNTIL
							  " OPERATOR(pg_catalog.>=) %s",
							  stored_job_columns(question, table), table->sql,
							  time_literal(last_end)),
					 note_reach, &reach);
	return reach;
}

/* Where a stored row is. */
typedef struct RowPlace
{
	Oid relation;
	ItemPointerData row;
	bool is_lost;
} RowPlace;

typedef struct Storing
{
	Question *question;
	const UserTable *table;
	JobColumns columns; /* that it has */
	Period wanted;
	bool is_before_gap;
	bool is_other_zone;
	ShiftedJobs shifted;
	StoredJobs stored;
	MemoryContext of_row;

	/* Of the batch in hand */
	PackedJobs *jobs;
	VECTOR(RowPlace) places;
} Storing;

/* With the record's columns before `end`, and with `has_place` the two of a RowPlace. */
static Rows *
fresh_jobs(const Question *question, JobColumn end, bool has_place)
{
	const char *names[JOB_COLUMNS + 2];
	Oid types[JOB_COLUMNS + 2];

	for (JobColumn column = 0; column < end; column++)
	{
		names[column] = job_columns[column].name;
		types[column] = job_column_type(question, column);
	}
	names[end] = "relation";
	types[end] = OIDOID;
	names[end + 1] = "place";
	types[end + 1] = TIDOID;
	return fresh_new(names, types, (int) end + (has_place ? 2 : 0));
}

static void
add_stored(TupleTableSlot *row, void *state)
{
	Storing *storing = state;
	MemoryContext caller = MemoryContextSwitchTo(storing->of_row);
	JobRecord job = stored_job(row, storing->places.count);
	Span packed = job_pack(&job, ALL_JOB_COLUMNS, caller);
	bool is_lost = span_is(job.state, LOST_STATE);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(storing->of_row);
	*vector_push(*storing->jobs) = packed;
	*vector_push(storing->places) =
		(RowPlace){DatumGetObjectId(row->tts_values[JOB_STORED]),
				   *(ItemPointer) DatumGetPointer(row->tts_values[JOB_STORED + 1]), is_lost};
}

/* Add the stored rows that have an id of the rows `from`. */
static void
find_stored(Storing *storing, Rows *fresh, const char *from)
{
	const char *found =
		psprintf("SELECT %s, t.tableoid, t.ctid FROM ids JOIN %s t ON",
				 stored_job_columns(storing->question, storing->table), storing->table->sql);

	memset(&storing->places, 0, sizeof(storing->places));
	store_query(
		fresh,
		psprintf(
			"WITH ids AS MATERIALIZED (SELECT DISTINCT raw_id, CASE WHEN raw_id IS NULL THEN job_id END AS job_id FROM %s) "
			"%s t.raw_id" EQUALS "ids.raw_id UNION ALL %s t.raw_id IS NULL AND t.job_id" EQUALS
			"ids.job_id",
			from, found, found),
		add_stored, storing);
}

static void
emit_change(Storing *storing, Rows *changes, Span packed)
{
	JobRecord job = job_unpack(packed);
	bool is_new = job.stored == NO_COUNT;
	const RowPlace *place = is_new ? &(RowPlace){0} : &storing->places.items[job.stored];
	TimestampTz over =
		job.ended != NO_TIME || job_stage(&job) != STAGE_FINISHED ? job.ended : job.submitted;

	if (is_new && (job.submitted > storing->wanted.end || job.ended < storing->wanted.start))
		return;
	if (storing->is_before_gap && (is_new || place->is_lost) && job_stage(&job) != STAGE_FINISHED)
	{
		job.state = span_of(LOST_STATE);
		packed = job_pack(&job, ALL_JOB_COLUMNS, CurrentMemoryContext);
	}
	if (pack_header(packed).known & USE_COLUMNS & ~storing->columns)
		caveat(
			storing->question,
			"what the jobs used is not kept, since %s has no columns for it yet. Run one load as its owner.",
			storing->table->name);
	storing->stored.all_over = Max(storing->stored.all_over, over);
	rows_job(changes, packed, JOB_STORED);
	rows_put(changes, ObjectIdGetDatum(place->relation), !is_new);
	rows_put(changes, PointerGetDatum(&place->row), !is_new);
	rows_emit(changes);
}

/* The update goes first, since it may free a key that a new row takes. */
static void
write_changes(Storing *storing, Rows *changes)
{
	const char *table = storing->table->sql, *names = column_names(changes, storing->columns, "");

	if (storing->places.count > 0)
		storing->stored.count +=
			store_run(changes,
					  "UPDATE %s t SET (%s) = (%s) FROM fresh f WHERE t.ctid" EQUALS
					  "f.place AND t.tableoid" EQUALS "f.relation AND %s",
					  table, names, column_names(changes, storing->columns, "f."),
					  rows_differ(changes, storing->columns));
	storing->stored.count += store_run(
		changes, "INSERT INTO %s (%s) SELECT %s FROM fresh WHERE place IS NULL ORDER BY line",
		table, names, names);
}

static void
merge_batch(Storing *storing, PackedJobs *jobs, Rows *ids, const char *from)
{
	Rows *changes = fresh_jobs(storing->question, JOB_STORED, true);
	int incoming = jobs->count;

	storing->jobs = jobs;
	find_stored(storing, ids, from);
	jobs_settle(jobs, MERGE_BY_KEY);
	if (storing->places.count > 0)
		jobs_find_shifted(jobs, storing->is_other_zone, &storing->shifted);

	/* A job is in the place of its first row, so the stored rows that are left met none of the file's. */
	for (int i = 0; i < jobs->count; i++)
		if (jobs->items[i].length > 0 &&
			(i < incoming || (pack_header(jobs->items[i]).marks & MARK_MERGED)))
			emit_change(storing, changes, jobs->items[i]);
	write_changes(storing, changes);
	fresh_end(changes);
}

static void
store_batch(PackedJobs *jobs, void *state)
{
	Storing *storing = state;
	Rows *ids = fresh_jobs(storing->question, JOB_RAW_ID + 1, false);

	for (int i = 0; i < jobs->count; i++)
	{
		if (is_packed_step(jobs->items[i]))
			continue;
		rows_job(ids, jobs->items[i], JOB_RAW_ID + 1);
		rows_emit(ids);
	}
	merge_batch(storing, jobs, ids, "fresh");
	fresh_end(ids);
}

/* A log says nothing of a job that just runs on, but its end shows how long it has. */
static void
extend_open_runs(Storing *storing)
{
	PackedJobs ends = {0};

	jobs_split(&ends, pile_log_ends(storing->question->files->pile));
	if (ends.count > 0)
		merge_batch(storing, &ends, NULL,
					psprintf("%s t WHERE " JOB_UNTIL EQUALS
							 "'infinity' AND pg_catalog.jsonb_exists(details, 'run')",
							 storing->table->sql));
}

static void
refuse_other_zone(const Storing *storing)
{
	const ShiftedJobs *shifted = &storing->shifted;
	const char *stored_zone = job_table_zone(storing->table);
	JobInputs inputs = pile_inputs(storing->question->files->pile);
	int minutes = abs(shifted->seconds) / SECS_PER_MINUTE, file = inputs.count - 1;

	while (file > 0 && inputs.items[file].lines_before >= shifted->line)
		file--;
	ereport(
		ERROR, errcode(ERRCODE_DATA_EXCEPTION),
		errmsg(
			"%s: job %s is stored with times %d:%02d hours %s: this file was read in the zone %s, and that one in %s",
			inputs.items[file].name, utf8_message(span_of(shifted->job_id)),
			minutes / MINS_PER_HOUR, minutes % MINS_PER_HOUR,
			shifted->seconds > 0 ? "earlier" : "later", name_of_zone(session_timezone),
			storing->is_other_zone && stored_zone ? stored_zone : "another"),
		errhint(
			"Every job would count twice. Give --timezone the zone in which the file was made, or export with SLURM_TIME_FORMAT=%%s."));
}

static void
set_locally(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

/* With an index each job is looked up by it, so that the time does not grow with the table. */
static void
choose_plans(const UserTable *table)
{
	static const char *const whole_scans[] = {"enable_hashjoin", "enable_mergejoin",
											  "enable_seqscan"};

	set_locally("work_mem", "32MB");
	if (table_has_index(table, "(raw_id"))
		for (size_t i = 0; i < lengthof(whole_scans); i++)
			set_locally(whole_scans[i], "off");
}

static void
note_open_state(TupleTableSlot *row, void *list)
{
	const char *state = slot_text(row, 0);
	JobStage stage = stage_of_state(span_of(state));

	if (stage == STAGE_WAITING || stage == STAGE_STARTED)
		appendStringInfo(list, ", %s", quote_literal_cstr(state));
}

static void
lose_open_jobs(const UserTable *table)
{
	const char *is_open = "raw_id IS NOT NULL AND " JOB_UNTIL EQUALS "'infinity'";
	StringInfoData states;

	initStringInfo(&states);
	store_query(NULL, psprintf("SELECT DISTINCT state FROM %s t WHERE %s", table->sql, is_open),
				note_open_state, &states);
	store_run(NULL,
			  "UPDATE %s t SET state = '" LOST_STATE "' WHERE %s AND state" EQUALS
			  "ANY (ARRAY[NULL%s]::pg_catalog.text[])",
			  table->sql, is_open, states.data);
}

StoredJobs
store_jobs(Question *question, const UserTable *table, Period wanted, const LoadedTime *loaded)
{
	const char *zone = job_table_zone(table);
	Storing storing = {question,
					   table,
					   columns_stored_in(table),
					   wanted,
					   loaded->is_before_gap,
					   .is_other_zone =
						   zone == NULL || strcmp(zone, name_of_zone(session_timezone)) != 0,
					   .stored = {0, DT_NOBEGIN},
					   .of_row = scratch_context()};
	int settings = NewGUCNestLevel();

	if (loaded->is_after_gap)
		lose_open_jobs(table);
	choose_plans(table);
	pile_visit(question->files->pile, store_batch, &storing);
	if (storing.shifted.count > storing.shifted.met)
		refuse_other_zone(&storing);
	extend_open_runs(&storing);
	AtEOXact_GUC(true, settings);
	return storing.stored;
}
