#include "job/repeats.h"

#include "common/encoding_sql.h"
#include "common/name_table.h"
#include "job/assembly.h"
#include "job/identity.h"
#include "job/merge.h"
#include "job/stage.h"
#include "job/steps.h"

/*
 * In order of time a job's rows lie together, apart from those of other clusters. A row is compared
 * with no more than this many before it, so that an id which comes very often costs no more.
 */
#define NEIGHBOURS 64

#define NO_ROW (-1)

/* One of the rows that share a key. */
typedef struct Row
{
	JobRecord job;
	int position;
	VECTOR(int64) sources; /* of a user's own rows that were merged into it */
	Span merged;		   /* where a merged job's text lies */
} Row;

/* The first row of its group, by union-find. */
static int
find_leader(int *leaders, int position)
{
	while (leaders[position] != position)
	{
		leaders[position] = leaders[leaders[position]];
		position = leaders[position];
	}
	return position;
}

/* A key, and its first row. */
typedef struct KeyEntry
{
	Span key;
	uint32 hash;
	int first;
	char status;
} KeyEntry;

#define SH_PREFIX keys
#define SH_ELEMENT_TYPE KeyEntry
#define SH_KEY_TYPE Span
#define SH_KEY key
#define SH_HASH_KEY(table, key) name_hash((key).data, (key).length)
#define SH_EQUAL(table, a, b) span_equal(a, b)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) (entry)->hash
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

static void
join_by_key(keys_hash *keys, Span key, int *leaders, int position)
{
	bool is_known;

	if (key.length == 0)
		return;

	KeyEntry *entry = keys_insert(keys, key, &is_known);

	if (!is_known)
	{
		entry->first = position;
		return;
	}

	int a = find_leader(leaders, entry->first), b = find_leader(leaders, position);

	leaders[Max(a, b)] = Min(a, b);
}

/* Rows that are linked by their keys form a group. Its leader is the first, and `next` chains it. */
typedef struct Groups
{
	int *leaders;
	int *next;
} Groups;

static Groups
find_groups(const PackedJobs *jobs)
{
	Groups groups = {new_array(int, jobs->count), new_array(int, jobs->count)};
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	keys_hash *keys = keys_create(scratch, 2 * jobs->count, NULL);

	for (int i = 0; i < jobs->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		groups.leaders[i] = i;
		groups.next[i] = NO_ROW;
		if (jobs->items[i].length == 0)
			continue;

		JobKeys own = job_keys(job_unpack_ids(jobs->items[i]));

		join_by_key(keys, own.name, groups.leaders, i);
		join_by_key(keys, own.number, groups.leaders, i);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	for (int i = jobs->count - 1; i >= 0; i--)
	{
		int leader = find_leader(groups.leaders, i);

		if (leader == i)
			continue;
		groups.next[i] = groups.next[leader];
		groups.next[leader] = i;
	}
	return groups;
}

static bool
leads_several(const Groups *groups, int position)
{
	return groups->leaders[position] == position && groups->next[position] != NO_ROW;
}

/* A line that was cut comes last, since its times may be wrong. */
static TimestampTz
moment_of(const JobRecord *job)
{
	if (job->marks & MARK_CUT)
		return NO_TIME;
	return job->submitted != NO_TIME ? job->submitted : job->started;
}

static int
compare_rows(const void *left, const void *right, void *unused)
{
	const JobRecord *a = &((const Row *) left)->job, *b = &((const Row *) right)->job;

	if (moment_of(a) != moment_of(b))
		return three_way(moment_of(a), moment_of(b));
	if (a->started != b->started)
		return three_way(a->started, b->started);
	if (job_reached(a) != job_reached(b))
		return three_way(job_reached(a), job_reached(b));
	return three_way(a->line, b->line);
}

/* The group's rows in order of time. */
static Row *
unpack_group(const PackedJobs *jobs, const Groups *groups, int leader, int *count)
{
	VECTOR(Row) rows = {0};

	for (int i = leader; i != NO_ROW; i = groups->next[i])
	{
		CHECK_FOR_INTERRUPTS();
		*vector_push(rows) = (Row){job_unpack(jobs->items[i]), i};
	}
	qsort_interruptible(rows.items, rows.count, sizeof(Row), compare_rows, NULL);
	*count = rows.count;
	return rows.items;
}

void
job_begin_at(JobRecord *job, TimestampTz begin)
{
	if (job->elapsed != NO_DURATION)
		job->elapsed = Max(job->elapsed - (begin - job->started), 0);
	job->started = begin;
	if (job->submitted != NO_TIME)
		job->submitted = begin;
}

static bool
repeats_resized(const JobRecord *job, const JobRecord *resized)
{
	return span_is(resized->state, "RESIZING") && resized->submitted == job->submitted &&
		   job->started < resized->ended && resized->ended < job_reached(job) &&
		   same_job(job, resized, true);
}

/*
 * After a resize, Slurm's next row repeats the first start and the whole elapsed time. Begin it at
 * the resize, so that the first stretch counts once. Going backwards, each sees the others unchanged.
 */
static void
begin_after_resizes(Row *rows, int count)
{
	for (int i = count - 1; i > 0; i--)
	{
		CHECK_FOR_INTERRUPTS();
		for (int before = i - 1; before >= Max(i - NEIGHBOURS, 0); before--)
			if (repeats_resized(&rows[i].job, &rows[before].job))
			{
				job_begin_at(&rows[i].job, rows[before].job.ended);
				rows[i].job.marks |= MARK_MERGED;
				break;
			}
	}
	qsort_interruptible(rows, count, sizeof(Row), compare_rows, NULL);
}

/*
 * One export of a user's own lists no job twice: its rows may be a job's tasks, or its nodes. But a log
 * has a run once when it starts, and again when it is over. One that has both may also have its wait.
 */
static bool
shares_source(const Row *row, const JobRecord *job)
{
	int rows = 0; /* of the job's export, that the row stands for */

	if (!(job->marks & MARK_OWN) || job->source == NO_COUNT)
		return false;
	if (row->sources.count == 0 && row->job.source == job->source)
		rows = 1;
	for (int i = 0; i < row->sources.count; i++)
		rows += row->sources.items[i] == job->source;
	if (rows == 2 && job_stage(job) == STAGE_WAITING && same_amount(&row->job, job))
		return false;
	return rows > (is_run_seen_twice(&row->job, job) ? 1 : 0);
}

static void __attribute__((noreturn)) refuse_twins(const JobRecord *job)
{
	ereport(
		ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
		errmsg(
			"job %s has several rows with one submission, start and share, which a table cannot keep apart",
			quoted(span_of(utf8_message(job->job_id)))),
		errhint("Give each row an id of its own, and name that column with --column job_id=NAME."));
}

/* Among the rows just before `end`. */
static Row *
find_same(Row *kept, int end, const JobRecord *job, RepeatRule rule)
{
	for (int i = end - 1; i >= Max(end - NEIGHBOURS, 0); i--)
	{
		if ((job->stored != NO_COUNT && kept[i].job.stored != NO_COUNT) ||
			!same_job(&kept[i].job, job, false))
			continue;
		if (!shares_source(&kept[i], job))
			return &kept[i];
		if (rule == MERGE_BY_KEY && span_equal(kept[i].job.share, job->share))
			refuse_twins(job);
	}
	return NULL;
}

/* A job may be repeated very often, so no merge leaves anything behind. */
static void
merge_into(Row *row, const Row *repeat, MemoryContext garbage)
{
	if ((row->job.marks | repeat->job.marks) & MARK_OWN)
	{
		if (row->sources.count == 0)
			*vector_push(row->sources) = row->job.source;
		*vector_push(row->sources) = repeat->job.source;
	}

	MemoryContext caller = MemoryContextSwitchTo(garbage);
	JobRecord job = job_merge(&row->job, &repeat->job);
	Span merged = job_pack(&job, ALL_JOB_COLUMNS, caller);

	MemoryContextSwitchTo(caller);
	MemoryContextReset(garbage);
	if (row->merged.data)
		pfree(unconstify(char *, row->merged.data));
	row->merged = merged;
	row->job = job_unpack(merged);
	row->position = Min(row->position, repeat->position);
}

/* Returns how many rows are left. Two exports' rows that are all alike pair off, from the last. */
static int
merge_repeats(Row *rows, int count, RepeatRule rule, MemoryContext garbage)
{
	int kept = 0, last_paired = 0;

	for (int i = 0; i < count; i++)
	{
		Row *same = find_same(rows, kept, &rows[i].job, rule);

		CHECK_FOR_INTERRUPTS();
		if (same == NULL && (rows[i].job.marks & MARK_OWN))
			same = find_same(rows, last_paired, &rows[i].job, rule);
		if (same)
		{
			merge_into(same, &rows[i], garbage);
			last_paired = (int) (same - rows);
		}
		else
			rows[kept++] = rows[i];
	}
	return kept;
}

/* A new row may bridge two stretches of a run that a table has. They stay two rows, which must not overlap. */
static void
part_stretches(Row *rows, int count)
{
	for (int i = 0; i < count - 1; i++)
	{
		JobRecord *job = &rows[i].job, *next = &rows[i + 1].job;

		CHECK_FOR_INTERRUPTS();
		if (!((job->marks | next->marks) & MARK_MERGED) || !job_overlaps_later(job, next) ||
			!same_job(job, next, false))
			continue;

		JobRecord whole = *next;

		job_join_stretches(&whole, job);
		job->elapsed = job_elapsed_until(job, next->started);
		job->ended = next->started;
		next->ended = whole.ended;
		next->elapsed = Max(whole.elapsed - job->elapsed, 0);
		job->marks |= MARK_MERGED;
		next->marks |= MARK_MERGED;
	}
}

void
jobs_settle(PackedJobs *jobs, RepeatRule rule)
{
	PackedJobs steps = steps_take(jobs);

	jobs_assemble(jobs);

	Groups groups = find_groups(jobs);
	MemoryContext garbage = scratch_context();
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int leader = 0; leader < jobs->count; leader++)
	{
		if (!leads_several(&groups, leader))
			continue;

		int count;
		Row *rows = unpack_group(jobs, &groups, leader, &count);

		for (int i = 0; i < count; i++)
			jobs->items[rows[i].position] = (Span){0};
		begin_after_resizes(rows, count);
		if (rule != KEEP_REPEATS)
		{
			count = merge_repeats(rows, count, rule, garbage);
			part_stretches(rows, count);
		}
		for (int i = 0; i < count; i++)
			jobs->items[rows[i].position] = job_pack(&rows[i].job, ALL_JOB_COLUMNS, caller);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	MemoryContextDelete(garbage);
	steps_add_up(jobs, &steps);
}

static int
shift_from_stored(const Row *rows, int count, int position)
{
	for (int i = Max(position - NEIGHBOURS, 0); i < Min(position + NEIGHBOURS, count); i++)
	{
		const JobRecord *other = &rows[i].job;
		int seconds = zone_shift(other, &rows[position].job);

		if (seconds != 0 && other->stored != NO_COUNT && !(other->marks & MARK_MERGED))
			return seconds;
	}
	return 0;
}

static void
note_shifted(ShiftedJobs *found, const JobRecord *job, int seconds)
{
	if (found->count == 0 || job->line <= found->line)
	{
		snprintf(found->job_id, sizeof(found->job_id), "%.*s", SPAN_FORMAT(job->job_id));
		found->line = job->line;
		found->seconds = seconds;
	}
	found->count++;
}

void
jobs_find_shifted(const PackedJobs *jobs, bool other_zone, ShiftedJobs *found)
{
	Groups groups = find_groups(jobs);

	for (int leader = 0; leader < jobs->count; leader++)
	{
		if (jobs->items[leader].length == 0 || groups.leaders[leader] != leader)
			continue;

		int count;
		Row *rows = unpack_group(jobs, &groups, leader, &count);

		for (int i = 0; i < count; i++)
		{
			const JobRecord *job = &rows[i].job;
			bool suspect = job->stored == NO_COUNT && (other_zone || !(job->marks & MARK_OWN));
			int seconds = suspect ? shift_from_stored(rows, count, i) : 0;

			CHECK_FOR_INTERRUPTS();
			if (job->stored != NO_COUNT && (job->marks & MARK_MERGED))
				found->met++;
			if (seconds != 0)
				note_shifted(found, job, seconds);
		}
		pfree(rows);
	}
}
