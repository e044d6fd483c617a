/* What a plan's rows say of pre-emption. */
#include "sim/nodes/plan.h"

#include "sim/nodes/words.h"

static int
compare_victims(const void *left, const void *right, void *unused)
{
	const NodeJob *a = *(const NodeJob *const *) left, *b = *(const NodeJob *const *) right;

	return a->stored != b->stored ? three_way(a->stored, b->stored) : strcmp(a->id, b->id);
}

static void
add_sentence(PlanRow *row, const char *sentence)
{
	row->preemption = row->preemption ? psprintf("%s %s", row->preemption, sentence) : sentence;
}

static const char *
fate_in_words(int requeued, int count)
{
	if (requeued == count)
		return "requeued";
	return requeued == 0 ? "cancelled" : "requeued or cancelled";
}

static void
tell_victims(PlanRow *row, bool explains)
{
	const NodeJob **victims = row->job->victims.items;
	int count = row->job->victims.count, requeued = 0;
	FewNames few = {0};
	StringInfoData ids;

	initStringInfo(&ids);
	qsort_interruptible(victims, count, sizeof(NodeJob *), compare_victims, NULL);
	for (int i = 0; i < count; i++)
	{
		if (i > 0 && strcmp(victims[i - 1]->id, victims[i]->id) == 0)
			continue;
		appendStringInfo(&ids, "%s%s", i > 0 ? "," : "", victims[i]->id);
		few_add(&few, victims[i]->id);
		requeued += victims[i]->next_run != NULL;
	}
	row->victims = ids.data;
	if (explains)
		add_sentence(row,
					 psprintf("To start, it pre-empts job%s %s, which %s then %s.",
							  few.count > 1 ? "s" : "", few_in_words(few),
							  few.count > 1 ? "are" : "is", fate_in_words(requeued, few.count)));
}

void
plan_tell_victims(const JobPlan *plan, bool explains)
{
	for (PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		const NodeJob *job = row->job;

		CHECK_FOR_INTERRUPTS();
		if (plan_start(row) == NEVER)
			continue;
		if (job->victims.count > 0)
			tell_victims(row, explains);
		if (job->preempted_by && explains)
			add_sentence(row, psprintf("Once it has run for %s, job %s pre-empts it.",
									   duration_in_words(job->job.runtime), job->preempted_by->id));
	}
}
