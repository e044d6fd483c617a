/* The jobs that waiting will never start: for a cause of their own, or through a chain of dependencies. */
#include "answer/verdicts.h"

#include "answer/slurm_reasons.h"

/* The rows that wait for the jobs of one id, or for the tasks of one array. */
typedef VECTOR(int) Awaiting;

/* The scheduler may know better than the plan, either way. */
static bool
is_stuck_itself(const PlanRow *row, const Verdict *verdict)
{
	if (plan_start(row) != NEVER || verdict->is_expected)
		return false;
	if (verdict->holdback == HELD_FOR_CAUSE)
	{
		ReasonClaim claim = slurm_reason(verdict->word->reason).claim;

		if (claim == CLAIMS_PERMANENT || claim == CLAIMS_CLOSED)
			return true;
	}
	return row->is_stuck;
}

/* The job is stuck, so those that wait at one of its gates have one hope less. */
static void
pass_on(const Verdicts *verdicts, NameTable *by_id, const NodeJob *job, const NamedJobs *named,
		Awaiting *stuck)
{
	const NameEntry *entry = named ? name_table_find(by_id, span_of(named->id)) : NULL;
	Awaiting *awaiting = entry ? name_payload(by_id, entry) : NULL;

	while (awaiting && awaiting->count > 0)
	{
		int position = awaiting->items[--awaiting->count];
		PlanRow *row = &verdicts->plan.rows[position];
		Verdict *verdict = &verdicts->items[position];

		if (row->is_stuck)
			continue;
		verdict->hopes--;
		if (verdict->hopes > 0)
			continue;
		row->is_stuck = true;
		verdict->stuck_behind = job;
		row->detail =
			psprintf("%s Job %s will not start until someone acts, so neither will this one.",
					 row->detail, job->id);
		*vector_push(*stuck) = position;
	}
}

void
verdicts_find_stuck(const Verdicts *verdicts)
{
	Awaiting stuck = {0};
	NameTable by_id;

	name_table_init(&by_id, sizeof(Awaiting));
	for (int position = 0; position < verdicts->plan.count; position++)
	{
		PlanRow *row = &verdicts->plan.rows[position];
		const NodeJob *job = row->job;

		CHECK_FOR_INTERRUPTS();
		row->is_stuck = is_stuck_itself(row, &verdicts->items[position]);
		verdicts->items[position].hopes = job->details->after_any ? job->details->after.count : 1;
		if (row->is_stuck)
			*vector_push(stuck) = position;
		for (int i = 0; job->after && plan_start(row) == NEVER && i < job->details->after.count;
			 i++)
		{
			Awaiting *awaiting =
				name_payload(&by_id, name_table_enter(&by_id, span_of(job->after[i]->id)));

			*vector_push(*awaiting) = position;
		}
	}
	while (stuck.count > 0)
	{
		const NodeJob *job = verdicts->plan.rows[stuck.items[--stuck.count]].job;

		CHECK_FOR_INTERRUPTS();
		pass_on(verdicts, &by_id, job, job->runs, &stuck);
		pass_on(verdicts, &by_id, job, job->array, &stuck);
	}
}
