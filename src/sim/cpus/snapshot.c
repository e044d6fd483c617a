/*
 * Building a snapshot, and its text form: {"slices":[["2026-01-01T00:00:00+00:00",4],["...",0]]}
 *
 * Where that would be too long to dump, the times are microseconds since 2000. A slice then takes
 * at most 43 bytes, so that every snapshot's text is under 1 GB.
 */
#include "sim/cpus/snapshot.h"

#define MAX_SNAPSHOT_RUNS 12000000

/* Far above what that many runs can hold, and safe to add up. */
#define MAX_SNAPSHOT_CPUS (PG_INT64_MAX / 8)

/* Leaves room for the rest of a row. */
#define LONGEST_TEXT ((int) MaxAllocSize - (1 << 20))

/* Here a Slice's cpus are a change. */
typedef struct SnapshotBuilder
{
	MemoryContext context;
	VECTOR(Slice) changes;
	int64 parsed_cpus;
} SnapshotBuilder;

#define ST_SORT sort_slices
#define ST_ELEMENT_TYPE Slice
#define ST_COMPARE(a, b) three_way((a)->start, (b)->start)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void *
snapshot_builder(void)
{
	SnapshotBuilder *builder = palloc0(sizeof(SnapshotBuilder));

	builder->context = CurrentMemoryContext;
	return builder;
}

static void
add_change(SnapshotBuilder *builder, TimestampTz time, int64 cpus)
{
	if (builder->changes.count == 2 * MAX_SNAPSHOT_RUNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a cpu snapshot holds at most %d runs", MAX_SNAPSHOT_RUNS));

	MemoryContext caller = MemoryContextSwitchTo(builder->context);

	if (time != DT_NOEND)
		*vector_push(builder->changes) = (Slice){time, cpus};
	MemoryContextSwitchTo(caller);
}

void
snapshot_add(void *builder, Period run, int64 cpus)
{
	if (cpus < 0 || cpus > PG_INT32_MAX)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the run that starts at %s has " INT64_FORMAT " cpus", time_text(run.start),
					   cpus),
				errhint("It must have from 0 to 2147483647."));
	add_change(builder, run.start, cpus);
	add_change(builder, run.end, -cpus);
}

void *
snapshot_build(void *state)
{
	SnapshotBuilder *builder = state;
	const Slice *changes = builder->changes.items;
	Slice slice = {0};
	StringInfoData out;

	if (builder->changes.count > 1)
		sort_slices(builder->changes.items, builder->changes.count);
	value_begin(&out, offsetof(CpuSnapshot, slices));
	for (int i = 0; i < builder->changes.count;)
	{
		int64 before = slice.cpus;

		for (slice.start = changes[i].start;
			 i < builder->changes.count && changes[i].start == slice.start; i++)
			slice.cpus += changes[i].cpus;
		if (slice.cpus != before)
			value_write(&out, slice);
	}
	return value_finish(&out, &cpu_snapshot_type);
}

void *
snapshot_open(const void *value)
{
	const CpuSnapshot *snapshot = value;
	Timetable *timetable = palloc(sizeof(Timetable));

	*timetable = EMPTY_TIMETABLE;
	for (int i = 0; i < snapshot_count(snapshot); i++)
	{
		CHECK_FOR_INTERRUPTS();
		timetable_change(timetable, snapshot->slices[i].start,
						 snapshot->slices[i].cpus - (i > 0 ? snapshot->slices[i - 1].cpus : 0));
	}
	return timetable;
}

static TimestampTz
read_start(const JsonNode *node)
{
	if (node->kind != JSON_NUMBER)
		return json_time(node);

	TimestampTz start = json_integer(node);

	if (start != DT_NOBEGIN && !IS_VALID_TIMESTAMP(start))
		json_fail(node, "the time %s is out of range", node->text);
	return start;
}

static void
read_slice(const JsonNode *record, void *state)
{
	SnapshotBuilder *builder = state;
	const JsonNode *fields[2];

	json_elements(record, 2, fields);

	Slice slice = {read_start(fields[0]), json_integer(fields[1])};

	if (slice.start == DT_NOEND ||
		(builder->changes.count > 0 &&
		 slice.start <= builder->changes.items[builder->changes.count - 1].start))
		json_fail(record, "the slice at %s is out of order", fields[0]->text);
	if (slice.cpus < 0 || slice.cpus > MAX_SNAPSHOT_CPUS)
		json_fail(record, "the slice at %s has %s cpus", fields[0]->text, fields[1]->text);
	add_change(builder, slice.start, slice.cpus - builder->parsed_cpus);
	builder->parsed_cpus = slice.cpus;
}

static void *
parse_snapshot(const char *text)
{
	return value_parse_list(text, &cpu_snapshot_type, "slices", snapshot_builder, read_slice,
							snapshot_build);
}

/* Returns false if it gave up, because the text grew too long. */
static bool
print_slices(StringInfo out, const CpuSnapshot *snapshot, bool spell_times)
{
	appendStringInfoString(out, "{\"slices\":[");
	for (int i = 0; i < snapshot_count(snapshot); i++)
	{
		json_write_open(out, NULL, '[');
		if (!spell_times)
			json_write_integer(out, NULL, snapshot->slices[i].start);
		else if (out->len < LONGEST_TEXT)
			json_write_time(out, NULL, snapshot->slices[i].start);
		else
			return false;
		json_write_integer(out, NULL, snapshot->slices[i].cpus);
		appendStringInfoChar(out, ']');
	}
	appendStringInfoString(out, "]}");
	return true;
}

static void
print_snapshot(StringInfo out, const void *value)
{
	int start = out->len;

	if (print_slices(out, value, true))
		return;
	out->len = start;
	print_slices(out, value, false);
}

const ValueType cpu_snapshot_type = {"cpu_snapshot", 1, parse_snapshot, print_snapshot,
									 .digested = true};
