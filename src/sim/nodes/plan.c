#include "sim/nodes/plan.h"

#include "sim/nodes/preemption.h"

const char *const reason_names[] = {
	[REASON_HELD] = "held",
	[REASON_DEPENDENCY] = "dependency",
	[REASON_BEGIN_TIME] = "begin_time",
	[REASON_PARTITION] = "partition",
	[REASON_NO_NODE] = "no_node",
	[REASON_ARRAY_LIMIT] = "array_limit",
	[REASON_LIMIT] = "limit",
	[REASON_LICENCE] = "licence",
	[REASON_RESERVATION] = "reservation",
	[REASON_UNKNOWN] = "unknown",
	[REASON_RESOURCES] = "resources",
	[REASON_PRIORITY] = "priority",
};

/* As far as the present: the order, who starts, and why the others wait. */
static JobPlan
plan_now(const QueueState *state, Run *run, bool explains)
{
	JobPlan plan = {new_array(PlanRow, state->count - state->running)};
	bool *listed = new_array(bool, state->count);

	line_foreach(entry, &run->line)
		if (!listed[entry->job - state->jobs] && !entry->choice->ask.is_attracted)
		{
			listed[entry->job - state->jobs] = true;
			plan.rows[plan.count++] = (PlanRow){entry->job, entry->choice};
		}
	queue_state_first_pass(state, run);

	for (PlanRow *row = plan.rows; row < plan.rows + plan.count; row++)
	{
		row->starts_now = row->is_planned = row->job->stage == STAGE_RUNNING;
		if (row->starts_now)
			row->choice = row->job->chosen;
	}
	if (explains)
		plan_explain(&plan, state, run);
	for (PlanRow *row = plan.rows; row < plan.rows + plan.count; row++)
	{
		if (row->reason == REASON_RESOURCES && row->choice->preempts &&
			!preemption_may_help(run, row->choice))
			row->detail = psprintf("%s Pre-empting all that it may now would not make enough room.",
								   row->detail);
		row->partition = row->choice->partition_name;
		row->priority = choice_best_priority(row->job, row->choice);
	}
	return plan;
}

/* Whether a job that is planned depends on it. */
static bool
is_wanted(const NodeJob *job)
{
	return (job->runs && job->runs->wanted) || (job->array && job->array->wanted);
}

static void
watch(Run *run, PlanRow *row)
{
	NodeJob *job = unconstify(NodeJob *, row->job);

	row->is_planned = job->watched = true;
	run->watched++;
	for (int i = 0; job->after && i < job->details->after.count; i++)
		job->after[i]->wanted = true;
}

/* Leave only the jobs that are planned in the line. What one depends on is among them, wherever it stands. */
static void
plan_narrow(const JobPlan *plan, Run *run)
{
	PlanRow *end = plan->rows + plan->count;

	for (PlanRow *row = plan->rows; row < end && run->watched < run->site->settings.planned; row++)
		if (job_is_waiting(row->job))
			watch(run, row);
	for (int before = -1; run->site->set->is_linked && run->watched != before;)
	{
		CHECK_FOR_INTERRUPTS();
		before = run->watched;
		for (PlanRow *row = plan->rows; row < end; row++)
			if (job_is_waiting(row->job) && !row->is_planned && is_wanted(row->job))
				watch(run, row);
	}
	for (PlanRow *row = plan->rows; row < end; row++)
		if (row->job->stage == STAGE_LEFT_OUT)
			row->is_planned = true;
		else if (row->job->stage == STAGE_QUEUED && !row->is_planned)
			line_leave(&run->line, unconstify(NodeJob *, row->job), STAGE_LEFT_OUT);
	line_sort(&run->line);
	run->engine.stopped = run->watched == 0;
}

/* Its reason may be another for now, such as a begin time. */
static bool
fits_nowhere(const NodeJob *job)
{
	for_each_choice(choice, job)
		if (choice->barrier == REASON_NONE && !choice_exceeds_limit_alone(choice))
			return false;
	return job->choice_count > 0;
}

JobPlan
plan_make(const QueueState *state, bool explains)
{
	Run *run = queue_state_begin(state);

	run->keeps_order = true;
	site_warn(state->site);

	JobPlan plan = plan_now(state, run, explains);

	plan_narrow(&plan, run);
	engine_run(&run->engine, NEVER);
	for (PlanRow *row = plan.rows; row < plan.rows + plan.count; row++)
		if (plan_start(row) != NEVER)
		{
			row->partition = row->job->partition_name;
			row->priority = row->job->priority;
		}
		else
			row->is_stuck = row->reason == REASON_HELD || row->exceeds_alone ||
							fits_nowhere(row->job) || dependency_dooming(row->job);
	if (run->preemption)
		plan_tell_victims(&plan, explains);
	return plan;
}

const char *
plan_nodes(const Site *site, const PlanRow *row, int most)
{
	StringInfoData names;
	int count = 0;

	if (plan_start(row) == NEVER || row->job->allotments == NULL)
		return NULL;
	initStringInfo(&names);
	for_each_allotted(node, allotment, row->job->allotments)
		if (count++ < most)
			appendStringInfo(&names, "%s%s", count > 1 ? "," : "", site->cluster->nodes[node].name);
	if (count > most)
		appendStringInfo(&names, " +%d", count - most);
	return names.data;
}

const char *
plan_detail(const Site *site, const PlanRow *row, const char *detail)
{
	if (site && row->preemption)
		return detail ? psprintf("%s %s", detail, row->preemption) : row->preemption;
	if (row->is_planned)
		return detail;
	if (site == NULL)
		return psprintf("%s Planning stopped before it.", detail);
	return psprintf("%s Planning stopped before it, after " INT64_FORMAT " jobs that wait.", detail,
					site->settings.planned);
}
