#include "sim/nodes/preemption.h"

/* A requeued job is submitted anew, so among equals it comes last. */
#define FIRST_REQUEUED (1 << 30)

/* Jobs that may pre-empt each other would go on for ever. */
#define MAX_REQUEUES 100

static inline int
mode_of(const PreemptRules *rules, const PreemptRule *rule)
{
	return rule->mode ? rule->mode : rules->mode;
}

static inline bool
gives_way(const PreemptRules *rules, const PreemptRule *rule)
{
	return mode_of(rules, rule) & (MODE_REQUEUE | MODE_CANCEL);
}

Preemption *
preemption_new(Run *run)
{
	const Cluster *cluster = run->site->cluster;
	const PreemptRules *rules = run->site->settings.preemption;

	if (rules == NULL)
		return NULL;

	Preemption *preemption = palloc(sizeof(Preemption));

	*preemption = (Preemption){.rules = rules,
							   .partitions = new_array(PreemptRule, cluster->partition_count),
							   .lowest_tier = NEVER,
							   .residents = new_array(Residents, cluster->count),
							   .released = new_array(int, cluster->count),
							   .alarm_at = NEVER,
							   .next_number = FIRST_REQUEUED};
	preemption->alarm.task = engine_admit(&run->engine, &preemption->alarm.job);
	for (int i = 0; i < rules->partitions.count; i++)
	{
		const PreemptRule *rule = &rules->partitions.items[i];
		const Partition *partition = cluster_find_partition(cluster, rule->name);

		if (partition == NULL || partition == cluster_whole(cluster))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"preemption\" names the partition %s, which does not exist",
						   quoted(span_of(rule->name))));
		preemption->partitions[partition->number] = *rule;
	}
	for (int i = 0; i < cluster->partition_count; i++)
		if (gives_way(rules, &preemption->partitions[i]))
			preemption->lowest_tier =
				Min(preemption->lowest_tier, cluster->partitions[i].settings.tier);
	return preemption;
}

/* Its partition's or its QOS's, whichever the site goes by. NULL if it has no such QOS. */
static const PreemptRule *
rule_of(const Run *run, const PartitionChoice *choice)
{
	const PreemptRules *rules = run->preemption->rules;

	if (!rules->by_qos)
		return &run->preemption->partitions[choice->partition->number];
	return choice->qos ? &rules->qos[qos_position(&run->site->settings, choice->qos)] : NULL;
}

/* Whether any job could ever have to give way to one with this choice and its rule. */
static bool
may_preempt(const Preemption *preemption, const PartitionChoice *choice, const PreemptRule *rule)
{
	if (!preemption->rules->by_qos)
		return choice->partition->settings.tier > preemption->lowest_tier;
	if (rule == NULL)
		return false;
	return rule->preempts.count > 0 || (rule->mode | preemption->rules->mode) & MODE_WITHIN;
}

void
preemption_note_waiting(const Run *run, NodeJob *job)
{
	for_each_choice(choice, job)
	{
		const PreemptRule *rule = rule_of(run, choice);

		choice->preempts = may_preempt(run->preemption, choice, rule) ? rule : NULL;
		choice->shortfall.until = PG_INT64_MIN;
	}
}

/* That of the first of its two QOS that sets one, or else the cluster's. */
static int64
exempt_time_of(const Settings *settings, const PartitionChoice *choice)
{
	const PreemptRules *rules = settings->preemption;
	QosOrder order = settings_qos_order(settings, &choice->partition->settings, choice->qos);

	for (size_t i = 0; i < lengthof(order.items); i++)
	{
		int qos = qos_position(settings, order.items[i]);

		if (qos >= 0 && rules->qos[qos].exempt_time != NO_DURATION)
			return rules->qos[qos].exempt_time;
	}
	return rules->exempt_time;
}

/*
 * A job can be pre-empted if its mode is requeue or cancel and its priority is not exempt, once it
 * has run for its exempt time.
 */
void
preemption_note_start(Run *run, NodeJob *job)
{
	const Settings *settings = &run->site->settings;
	const PreemptRules *rules = settings->preemption;
	const PreemptRule *rule = rule_of(run, job->chosen);
	int64 priority = job->priority != NO_PRIORITY ? job->priority : job->stored->own.priority;

	if (rule == NULL || !gives_way(rules, rule) || priority > rules->exempt_above ||
		job->requeues >= MAX_REQUEUES)
		return;

	int64 exempt_time = exempt_time_of(settings, job->chosen);

	/* What a plan starts in a second does not also end in it. */
	if ((run->is_first_pass || run->keeps_order) && !job->was_running)
		exempt_time = Max(exempt_time, 1);

	Resident resident = {.job = job,
						 .exempt_until = job->start - job->ran_before + exempt_time,
						 .priority = priority,
						 .kind = rules->by_qos ? qos_position(settings, job->chosen->qos)
											   : (int32) job->chosen->partition->settings.tier};

	for_each_allotted(node, allotment, job->allotments)
	{
		resident.allotment = allotment;
		*vector_push(run->preemption->residents[node]) = resident;
	}
}

void
preemption_note_end(Run *run, const NodeJob *job)
{
	Preemption *preemption = run->preemption;

	for_each_allotted(node, allotment, job->allotments)
	{
		Residents *residents = &preemption->residents[node];

		for (int i = 0; i < residents->count; i++)
			if (residents->items[i].job == job)
				residents->items[i] = residents->items[--residents->count];
		preemption->released[preemption->releases++ % run->site->cluster->count] = node;
	}
}

void
preemption_wake(Run *run, int64 time)
{
	if (time >= run->preemption->alarm_at)
		return;
	run->preemption->alarm_at = time;
	engine_wake(&run->engine, run->preemption->alarm.task, time);
}

bool
preemption_handle_due(Run *run, Task *task)
{
	NodeJob *job = node_job_of(task);

	if (job == &run->preemption->alarm)
	{
		run->preemption->alarm_at = NEVER;
		return true;
	}
	if (job->task != NULL)
		return false;

	/* Its number is out of turn, so it is a series of its own. */
	dependencies_leave(job);
	run->line.newest = NULL;
	run_enqueue(run, task, true);
	run->line.newest = NULL;
	return false;
}

/* It stays out of the line until its begin time, but what depends on it goes on waiting. */
static void
requeue(Run *run, NodeJob *victim, int64 end, int64 runtime)
{
	NodeJob *job = victim->next_run = palloc(sizeof(NodeJob));

	*job = node_job_new(run->site, victim->stored, run->preemption->next_number++, end);
	job->id = victim->id;
	job->details = victim->details;
	job->request = victim->request;
	job->time_limit = victim->time_limit;
	job->job.runtime = (int32) Min(runtime, WHOLE_LIMIT);
	job->requeues = victim->requeues + 1;
	job->not_before = job->accruing = end + run->preemption->rules->requeue_delay;
	if (run->site->set->is_linked)
		dependencies_enter(&run->dependencies, job);
	engine_wake(&run->engine, engine_admit(&run->engine, &job->job), job->not_before);
}

/*
 * A victim runs on for its grace time. In a plan or a forecast it is then over or, if it is
 * requeued, runs its whole time anew.
 *
 * A log has the work that was lost as runs of its own. So in a replay a victim loses none, and has
 * only the rest to do, whatever its mode.
 */
int64
preemption_evict(Run *run, NodeJob *victim, NodeJob *job)
{
	const PreemptRule *rule = rule_of(run, victim->chosen);
	int mode = mode_of(run->preemption->rules, rule);
	int64 due = victim->start + victim->job.runtime;
	int64 end = Min(due, run->engine.now + rule->grace_time);

	if (end < due)
	{
		victim->preempted_by = job;
		*vector_push(job->victims) = victim;
		if (run->purpose == TO_RERUN)
			requeue(run, victim, end, due - end);
		else if (mode & MODE_REQUEUE && !victim->details->no_requeue)
			requeue(run, victim, end, victim->ran_before + victim->job.runtime);
	}
	if (end < due || end == run->engine.now)
	{
		run_cut_short(run, victim, end);
		preemption_wake(run, run->engine.now);
	}
	return end;
}
