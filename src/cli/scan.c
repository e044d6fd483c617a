#include "scan.h"

#include "batches.h"
#include "jobs.h"
#include "query.h"

/* Small batches are the fastest. But each costs the text of the tree and of its results, so it is this many times that. */
#define LEAST_BATCH_BYTES (256 << 10)
#define MOST_BATCH_BYTES (16 << 20)
#define BATCH_TO_OVERHEAD 16

/* Batches' results are merged once they take this many bytes more than twice the first. */
#define PENDING_BYTES (4 << 20)

/* The results of one measure that are not merged yet. */
typedef struct Pending
{
	char *values[PARTS];
	int count;
	size_t bytes;
} Pending;

Measure *
scan_add(Scan *scan, const char *name, const char *type, const char *aggregate, const char *merge)
{
	if (scan->count == MAX_MEASURES)
		pg_fatal("there are too many measures");
	scan->measures[scan->count] = (Measure){name, type, aggregate, merge};
	return &scan->measures[scan->count++];
}

void
scan_warn(Scan *scan, const char *condition, const char *text)
{
	if (jobs.shown)
		condition = psprintf("(%s) AND %s", condition, jobs.shown);
	scan_add(scan, "odd", "bigint", psprintf("count(*) FILTER (WHERE %s)", condition), "sum(part)")
		->warning = text;
	if (jobs.from_files)
		scan_add(scan, "odd", "bigint", psprintf("min(line) FILTER (WHERE %s)", condition),
				 "min(part)");
}

static void
merge(const Measure *measure, Pending *pending)
{
	static const char *names[PARTS];
	StringInfoData rows;

	if (pending->count == 1)
		return;
	initStringInfo(&rows);
	for (int i = 0; i < pending->count; i++)
	{
		if (names[i] == NULL)
			names[i] = psprintf("part_%d", i);
		bind_text(names[i], measure->type, pending->values[i]);
		appendStringInfo(&rows, "%s($%s)", i > 0 ? ", " : "", names[i]);
	}

	char *merged =
		query_value("SELECT %s FROM (VALUES %s) parts (part)%s%s", measure->merge, rows.data,
					measure->joined ? ", " : "", measure->joined ? measure->joined : "");

	for (int i = 0; i < pending->count; i++)
		pg_free(pending->values[i]);
	pfree(rows.data);
	*pending = (Pending){{merged}, 1, merged ? strlen(merged) : 0};
}

static void
add_result(const Measure *measure, Pending *pending, char *value)
{
	pending->values[pending->count++] = value;
	if (value == NULL || pending->values[0] == NULL)
		return;
	pending->bytes += strlen(value);
	if (pending->bytes > PENDING_BYTES + 2 * strlen(pending->values[0]))
		merge(measure, pending);
}

static char *
scan_query(const Scan *scan)
{
	StringInfoData sql;

	initStringInfo(&sql);
	for (int i = 0; i < scan->count; i++)
		appendStringInfo(&sql, "%s %s", i == 0 ? "SELECT" : ",", scan->measures[i].aggregate);
	appendStringInfo(&sql, " FROM %s", scan->from);
	return sql.data;
}

static void
give_warnings(const Scan *scan)
{
	for (const Measure *measure = scan->measures; measure < scan->measures + scan->count; measure++)
	{
		if (measure->warning == NULL || strcmp(measure->result, "0") == 0)
			continue;

		const char *place = jobs_place(jobs.from_files ? measure[1].result : NULL);

		if (strcmp(measure->result, "1") == 0)
			pg_log_warning("%s: 1 job %s", place, measure->warning);
		else
			pg_log_warning("%s%s: %s jobs %s", place, jobs.from_files ? " and later" : "",
						   measure->result, measure->warning);
	}
}

static int64
batch_size(int64 overhead)
{
	return Min(Max(BATCH_TO_OVERHEAD * overhead, LEAST_BATCH_BYTES), MOST_BATCH_BYTES);
}

void
scan_run(Scan *scan)
{
	Pending *pending = pg_malloc0(scan->count * sizeof(Pending));
	const char *sql = scan_query(scan);
	int64 overhead = 0;

	for (int part = 0; part < PARTS;)
	{
		if (part > 0)
			progress_show("adding up (%d%%)", 100 * part / PARTS);
		part = jobs.from_files ? batch_bind(part, batch_size(overhead)) : PARTS;

		PGresult *result = query("%s", sql);

		overhead = bound_length("tree");
		for (int i = 0; i < scan->count; i++)
		{
			overhead += PQgetlength(result, 0, i);
			add_result(&scan->measures[i], &pending[i], field_copy(result, 0, i));
		}
		PQclear(result);
	}
	for (int i = 0; i < scan->count; i++)
	{
		Measure *measure = &scan->measures[i];

		merge(measure, &pending[i]);
		measure->result = pending[i].values[0];
		bind_text(measure->name, measure->type, measure->result);
	}
	progress_clear();
	pg_free(pending);
	give_warnings(scan);
}

const char *
scan_expression(Scan *scan)
{
	if (!jobs.from_files)
		return psprintf("(%s)", scan_query(scan));
	scan_run(scan);
	return psprintf("$%s", scan->measures[0].name);
}
