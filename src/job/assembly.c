#include "job/assembly.h"

#include "common/json_text.h"
#include "common/name_table.h"
#include "job/logged_runs.h"

typedef VECTOR(int) Positions;

/* What the ends of all the files tell. */
typedef struct LogEnds
{
	/* Those that tell a time both as it was (`eligible`) and as it was read (`started`) */
	JobRecords clocks;
	TimestampTz last; /* until when any goes on, or NO_TIME */
} LogEnds;

/* By the file that is nearest in time, of those that show how their clock is set. */
static TimestampTz
true_time(const LogEnds *ends, TimestampTz local)
{
	const JobRecord *nearest = NULL;

	for (int i = 0; i < ends->clocks.count; i++)
		if (nearest == NULL ||
			llabs(ends->clocks.items[i].started - local) < llabs(nearest->started - local))
			nearest = &ends->clocks.items[i];
	if (nearest == NULL)
		return local;
	return Min(Max(local + (nearest->eligible - nearest->started), EARLIEST_TIME), LATEST_TIME);
}

static bool
is_log_end(Span packed)
{
	PackedHeader header = pack_header(packed);

	return (header.marks & MARK_EVENT) && !(header.known & JOB_BIT(JOB_ID));
}

/* Remove them from the jobs. */
static LogEnds
take_log_ends(PackedJobs *jobs)
{
	LogEnds ends = {0};
	TimestampTz last = DT_NOBEGIN, last_local = DT_NOBEGIN;

	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (jobs->items[i].length == 0 || !is_log_end(jobs->items[i]))
			continue;

		JobRecord end = job_unpack(jobs->items[i]);
		TimestampTz *latest = (end.marks & MARK_LOCAL_TIME) ? &last_local : &last;

		*latest = Max(*latest, event_of_record(&end).at);
		if (end.started != NO_TIME && end.eligible != NO_TIME)
			*vector_push(ends.clocks) = end;
		jobs->items[i] = (Span){0};
	}
	if (last_local != DT_NOBEGIN)
		last = Max(last, true_time(&ends, last_local));
	ends.last = last == DT_NOBEGIN ? NO_TIME : last;
	return ends;
}

void
routing_write(StringInfo json, Span original_id, bool is_original)
{
	json_write_span(json, "routed_from", original_id);
	if (is_original)
		json_write_true(json, "stands_in");
}

/* The id of the job that the row is a copy of, or is itself; no data for any other row. */
static Span
routed_from(const JobRecord *row, bool *is_original)
{
	const JsonNode *details = run_details(row);

	*is_original = details && json_flag(json_member(details, "stands_in"));
	return details ? span_of(json_string_or_null(json_member(details, "routed_from"))) : (Span){0};
}

/* The ids of the jobs that have a copy among the rows. With none, the table has no slots. */
static NameTable
find_copies(const JobRecords *rows)
{
	NameTable copied = {0};

	for (int i = 0; i < rows->count; i++)
	{
		bool is_original;
		Span id = routed_from(&rows->items[i], &is_original);

		if (id.data == NULL || is_original)
			continue;
		if (copied.slots == NULL)
			name_table_init(&copied, 0);
		name_table_enter(&copied, id);
	}
	return copied;
}

static bool
has_copy(const NameTable *copied, const JobRecord *row)
{
	bool is_original = false;
	Span id = copied->slots ? routed_from(row, &is_original) : (Span){0};

	return is_original && id.data && name_table_find(copied, id);
}

static int
compare_records(const void *a, const void *b, void *unused)
{
	return compare_run_keys(a, b);
}

/* A load removes no row, so one that stands for nothing any more is left as a phase of no length. */
static JobRecord
emptied(JobRecord row)
{
	StringInfoData json;

	row.ended = row.started != NO_TIME ? row.started : row.submitted;
	row.elapsed = 0;
	row.state = span_of("REVOKED");
	row.marks |= MARK_NO_IDENTITY;
	json_object_begin(&json);
	detail_write_time(&json, "continues", row.ended);
	json_write_true(&json, "resumed");
	run_details_set(&row, &json);
	return row;
}

/* Rows that have these marks, and replace no stored one yet, take any that are left. */
static void
replace_any(JobRecords *rows, JobRecords *stored, JobMark marks)
{
	for (int i = 0; i < rows->count && stored->count > 0; i++)
		if (rows->items[i].stored == NO_COUNT && (rows->items[i].marks & marks) == marks)
			rows->items[i].stored = stored->items[--stored->count].stored;
}

/* Each row replaces the stored one with its key. Rows that may yet meet another come last for the rest. */
static void
replace_stored(JobRecords *rows, JobRecords *stored)
{
	int next = 0, left = 0;

	if (rows->count > 1)
		qsort_interruptible(rows->items, rows->count, sizeof(JobRecord), compare_records, NULL);
	qsort_interruptible(stored->items, stored->count, sizeof(JobRecord), compare_records, NULL);
	for (int i = 0; i < stored->count; i++)
	{
		while (next < rows->count && compare_run_keys(&rows->items[next], &stored->items[i]) < 0)
			next++;
		if (next < rows->count && compare_run_keys(&rows->items[next], &stored->items[i]) == 0)
			rows->items[next++].stored = stored->items[i].stored;
		else
			stored->items[left++] = stored->items[i];
	}
	stored->count = left;
	replace_any(rows, stored, MARK_NO_IDENTITY);
	replace_any(rows, stored, 0);
	for (int i = 0; i < stored->count; i++)
		*vector_push(*rows) = emptied(stored->items[i]);
}

/* Nearly every run has a record of its start, one of its end that says the same, and no other. */
static bool
drop_plain_start(PackedJobs *jobs, const Positions *group)
{
	if (group->count != 2)
		return false;

	int start = (pack_header(jobs->items[group->items[0]]).marks & MARK_OPEN) ? 0 : 1;
	JobRecord open = job_unpack(jobs->items[group->items[start]]);
	JobRecord closed = job_unpack(jobs->items[group->items[1 - start]]);

	if (!(open.marks & MARK_OPEN) || (closed.marks & MARK_PARTIAL) ||
		compare_run_keys(&open, &closed) != 0)
		return false;
	jobs->items[group->items[start]] = (Span){0};
	return true;
}

/* The rows take the last of the places of their records. Those that never started are left as they are. */
static void
assemble_group(PackedJobs *jobs, const Positions *group, const LogEnds *ends, MemoryContext context)
{
	JobRecords all = {0}, taken = {0}, stored = {0};
	Positions places = {0};

	for (int i = 0; i < group->count; i++)
		*vector_push(all) = job_unpack(jobs->items[group->items[i]]);

	NameTable copied = find_copies(&all);

	for (int i = 0; i < all.count; i++)
	{
		JobRecord row = all.items[i];
		bool is_replaced = has_copy(&copied, &row);

		CHECK_FOR_INTERRUPTS();
		if (row.started == NO_TIME && !(row.marks & MARK_EVENT) && !is_replaced)
			continue;
		*vector_push(places) = group->items[i];
		jobs->items[group->items[i]] = (Span){0};
		if (row.stored != NO_COUNT)
			*vector_push(stored) = row;
		row.stored = NO_COUNT;
		if ((row.marks & MARK_LOCAL_TIME) && row.ended != NO_TIME)
			row.ended = true_time(ends, row.ended);
		if (!is_replaced)
			*vector_push(taken) = row;
	}
	if (places.count == 0)
		return;

	JobRecords rows = logged_runs(&taken, ends->last);

	if (stored.count > 0)
		replace_stored(&rows, &stored);
	for (int i = 0; i < rows.count; i++)
	{
		int place = Max(places.count - rows.count, 0) + i;

		rows.items[i].marks |= MARK_MERGED;

		Span packed = job_pack(&rows.items[i], ALL_JOB_COLUMNS, context);

		if (place < places.count)
			jobs->items[places.items[place]] = packed;
		else
			*vector_push(*jobs) = packed;
	}
}

/* The payload of each id is the positions of its rows. A user's own rows are never among them. */
static NameTable
find_partial_jobs(const PackedJobs *jobs)
{
	NameTable ids;

	name_table_init(&ids, sizeof(Positions));
	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (jobs->items[i].length > 0 && (pack_header(jobs->items[i]).marks & MARK_PARTIAL))
			name_table_enter(&ids, job_unpack_ids(jobs->items[i]).job_id);
	}
	for (int i = 0; i < jobs->count && ids.entries.count > 0; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (jobs->items[i].length == 0 || (pack_header(jobs->items[i]).marks & MARK_OWN))
			continue;

		const NameEntry *id = name_table_find(&ids, job_unpack_ids(jobs->items[i]).job_id);

		if (id)
			*vector_push(*(Positions *) name_payload(&ids, id)) = i;
	}
	return ids;
}

void
jobs_assemble(PackedJobs *jobs)
{
	MemoryContext lasting = scratch_context(), caller = MemoryContextSwitchTo(lasting);
	MemoryContext scratch = scratch_context();
	LogEnds ends = take_log_ends(jobs);
	NameTable ids = find_partial_jobs(jobs);

	MemoryContextSwitchTo(scratch);
	for (int i = 0; i < ids.entries.count; i++)
	{
		const Positions *group = name_payload(&ids, ids.entries.items[i]);

		CHECK_FOR_INTERRUPTS();
		if (!drop_plain_start(jobs, group))
			assemble_group(jobs, group, &ends, caller);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(lasting);
}
