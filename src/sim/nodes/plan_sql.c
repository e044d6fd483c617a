/* The plan in SQL, with its priorities and its remedies. */
#include "sim/nodes/schedule_sql.h"

#include "sim/nodes/plan.h"
#include "sim/nodes/priority.h"
#include "sim/nodes/remedies.h"

static void
rows_priority(Rows *rows, int64 priority)
{
	rows_put(rows, Int64GetDatum(priority), priority != NO_PRIORITY);
}

static void
put_plan_row(Rows *rows, const Site *site, const PlanRow *row, int64 ordinal)
{
	const NodeJob *job = row->job;
	bool has_start = plan_start(row) != NEVER;

	rows_text(rows, job->id);
	rows_text(rows, stored_part(site->set, job->stored, SHARED_SHARE));
	rows_text(rows, row->partition);
	rows_bigint(rows, ordinal);
	rows_priority(rows, row->priority);
	rows_put(rows, BoolGetDatum(row->starts_now), true);
	rows_time(rows, site_time(site, plan_start(row)));
	rows_time(rows, site_time(site, plan_end(row)));
	rows_allotments(rows, site->cluster, has_start ? job->allotments : NULL);
	rows_text(rows, reason_names[row->reason]);

	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_text(rows, plan_detail(site, row, row->detail));
	MemoryContextSwitchTo(caller);
}

PG_FUNCTION_INFO_V1(schedule_plan);
Datum
schedule_plan(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Site *site = argument_site_at(fcinfo);

	if (site == NULL)
		return (Datum) 0;

	QueueState state = queue_state_of(site);
	JobPlan plan = plan_make(&state, true);

	for (int i = 0; i < plan.count; i++)
	{
		put_plan_row(rows, site, &plan.rows[i], i + 1);
		rows_emit(rows);
	}
	return (Datum) 0;
}

static void
put_tres_terms(Rows *rows, const Site *site, const LineEntry *entry)
{
	const NamedWeights *weights = &site->settings.priority.tres;
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	Resources request = node_job_request(entry->job);
	StringInfoData terms;

	initStringInfo(&terms);
	appendStringInfoChar(&terms, '{');
	for (int i = 0; i < weights->count; i++)
		json_write_float(&terms, weights->items[i].name,
						 priority_tres_term(site, entry->choice, &request, &weights->items[i]));
	appendStringInfoChar(&terms, '}');
	rows_jsonb(rows, terms.data);
	MemoryContextSwitchTo(caller);
}

/* A job with a list of QOS has a choice for each in a partition. */
static bool
is_best_in_partition(const NodeJob *job, const PartitionChoice *choice)
{
	for (const PartitionChoice *other = job->choices; other < job->choices + job->choice_count;
		 other++)
		if (other->partition == choice->partition && other->qos != choice->qos &&
			(other->priority > choice->priority ||
			 (other->priority == choice->priority && other < choice && !other->ask.is_attracted)))
			return false;
	return !choice->ask.is_attracted;
}

PG_FUNCTION_INFO_V1(schedule_priorities);
Datum
schedule_priorities(PG_FUNCTION_ARGS)
{
	static const PriorityTerm columns[] = {TERM_AGE,	   TERM_FAIRSHARE, TERM_SIZE,
										   TERM_PARTITION, TERM_QOS,	   TERM_ASSOCIATION};
	Rows *rows = rows_begin(fcinfo);
	Site *site = argument_site_at(fcinfo);

	if (site == NULL)
		return (Datum) 0;

	QueueState state = queue_state_of(site);
	Run *run = queue_state_begin(&state);
	bool has_terms = site->settings.priority.given;

	site_warn_of(site, ODD_NO_SHARE);
	line_foreach(entry, &run->line)
	{
		if (!is_best_in_partition(entry->job, entry->choice))
			continue;
		rows_text(rows, entry->job->id);
		rows_text(rows, entry->choice->partition_name);
		rows_priority(rows, entry->choice->priority);
		for (size_t i = 0; i < lengthof(columns); i++)
		{
			bool is_known = columns[i] != TERM_FAIRSHARE || !run_lacks_factor(run, entry->job);

			rows_float(rows, has_terms && is_known ? entry->choice->terms[columns[i]] : NAN);
		}
		if (has_terms)
			put_tres_terms(rows, site, entry);
		else
			rows_value(rows, NULL);
		rows_bigint(rows, entry->job->stored->own.nice);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(schedule_remedies);
Datum
schedule_remedies(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 4))
		return (Datum) 0;

	Remedies remedies = remedies_find(argument_site_at(fcinfo), argument_string(fcinfo, 3));

	for (int i = 0; i < remedies.count; i++)
	{
		rows_text(rows, remedies.items[i].change);
		rows_text(rows, remedies.items[i].value);
		rows_float(rows, remedies.items[i].kept);
		rows_text(rows, remedies.items[i].detail);
		rows_emit(rows);
	}
	return (Datum) 0;
}
