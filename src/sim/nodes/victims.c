/*
 * Whom a job pre-empts, as Slurm's select/cons_tres chooses them:
 *
 *   1. Sort the candidates (order_of).
 *   2. Remove them in that order, on paper, until the job fits. If it never does, nobody goes.
 *   3. Move the last one to the front (reorder), and do step 2 again, reorder_count + 1 times.
 *   4. The victims are those that the last try removed from the chosen nodes.
 *
 * So they need not be the smallest that would do. Limits, licences, reservations and bookings hold
 * for the job as for any other, and its victims still count in its limits.
 */
#include "sim/nodes/preemption.h"

#include "sim/nodes/reserved_room.h"

/* After so many removals in vain, it is worth knowing whether all would be enough. */
#define PATIENCE 64

/* A running job that may become a victim. */
typedef struct Prey
{
	NodeJob *job;
	int64 order;
	int64 overlap; /* with the nodes of the last try */
	int turn;	   /* in that try */
} Prey;

/* What one look at the nodes has found for one choice. */
typedef struct Hunt
{
	Run *run;
	const PartitionChoice *choice;
	int64 nodes; /* that it still lacks, and tasks */
	int64 tasks;
	int64 exempt_until; /* the first time at which one more job is a candidate, or may be */
	int64 ranked_until; /* the priorities that have spared a job hold until then */
	int64 duration;
	VECTOR(Prey) prey;
	int others; /* candidates on nodes that are of no use */
	int lent;	/* the first so many are off their nodes */
} Hunt;

static Hunt
hunt_for(Run *run, const PartitionChoice *choice)
{
	return (Hunt){run,
				  choice,
				  .nodes = choice->ask.min_nodes,
				  .tasks = choice->ask.tasks,
				  .exempt_until = NEVER,
				  .ranked_until = NEVER};
}

static inline bool
lacks_room(const Hunt *hunt)
{
	return hunt->nodes > 0 || hunt->tasks > 0;
}

/* Whether its priority is higher by at least the margin. */
static bool
outranks(Hunt *hunt, const Resident *resident, int margin)
{
	if (resident->priority != NO_PRIORITY && hunt->choice->priority >= resident->priority + margin)
		return true;
	hunt->ranked_until = hunt->run->keeps_order ? NEVER : hunt->run->next_update;
	return false;
}

static bool
gives_way_by_qos(Hunt *hunt, const Resident *resident, int mode)
{
	const PreemptRule *rule = hunt->choice->preempts;

	if (resident->kind == qos_position(&hunt->run->site->settings, hunt->choice->qos))
		return mode & MODE_WITHIN && outranks(hunt, resident, 1);
	for (int i = 0; i < rule->preempts.count; i++)
		if (rule->preempts.items[i] == resident->kind)
			return !(mode & MODE_PRIORITY) || outranks(hunt, resident, 1);
	return false;
}

/* Here an equal priority will do. */
static inline bool
gives_way_by_partition(Hunt *hunt, const Resident *resident, int mode)
{
	if (resident->kind >= hunt->choice->partition->settings.tier)
		return false;
	return !(mode & MODE_PRIORITY) || outranks(hunt, resident, 0);
}

static inline bool
is_candidate(Hunt *hunt, const Resident *resident)
{
	const PreemptRules *rules = hunt->run->preemption->rules;
	int mode = rules->mode | hunt->choice->preempts->mode;
	bool gives_way = rules->by_qos ? gives_way_by_qos(hunt, resident, mode)
								   : gives_way_by_partition(hunt, resident, mode);

	if (!gives_way)
		return false;
	if (resident->exempt_until <= hunt->run->engine.now)
		return true;
	hunt->exempt_until = Min(hunt->exempt_until, resident->exempt_until);
	return false;
}

/* How many tasks the node would hold without its candidates. `free` gets what it would have. */
static int64
tasks_after(Hunt *hunt, int number, int64 *free)
{
	const NodeAsk *ask = &hunt->choice->ask;

	if (!node_is_in(ask->set->members, number))
		return 0;

	const NodeState *node = nodes_state(hunt->run->nodes, number);
	const Residents *residents = &hunt->run->preemption->residents[number];

	memcpy(free, node->free, node->shape->width * sizeof(int64));
	for (int i = 0; i < residents->count; i++)
		if (is_candidate(hunt, &residents->items[i]))
			allotment_apply(free, node->shape->width, residents->items[i].allotment, true);
	return ask_fits(ask, node->shape, free, false) ? ask_tasks_held(ask, free) : 0;
}

static inline void
count_node(Hunt *hunt, int64 tasks)
{
	hunt->nodes -= tasks > 0;
	hunt->tasks -= Min(tasks, Max(hunt->tasks, 0));
}

/* What it lacked last time shrinks by no more than the nodes hold that have been released since. */
static bool
still_falls_short(Hunt *hunt)
{
	const Preemption *preemption = hunt->run->preemption;
	const Shortfall *last = &hunt->choice->shortfall;
	int count = hunt->run->site->cluster->count;
	int64 free[MAX_SLOTS];

	if (hunt->run->engine.now >= Min(last->until, last->exempt_until) ||
		preemption->releases - last->releases > count)
		return false;
	hunt->nodes = last->nodes;
	hunt->tasks = last->tasks;
	hunt->exempt_until = last->exempt_until;
	hunt->ranked_until = last->until;
	for (int64 next = last->releases; next < preemption->releases && lacks_room(hunt); next++)
		count_node(hunt, tasks_after(hunt, preemption->released[next % count], free));
	return lacks_room(hunt);
}

bool
preemption_may_help(Run *run, const PartitionChoice *choice)
{
	Hunt hunt = hunt_for(run, choice);
	int64 free[MAX_SLOTS];

	if (choice->barrier != REASON_NONE)
		return false;
	if (!still_falls_short(&hunt))
	{
		hunt = hunt_for(run, choice);
		for (int node = 0; node < run->site->cluster->count && lacks_room(&hunt); node++)
			count_node(&hunt, tasks_after(&hunt, node, free));
	}
	unconstify(PartitionChoice *, choice)->shortfall =
		(Shortfall){.until = lacks_room(&hunt) ? hunt.ranked_until : PG_INT64_MIN,
					.exempt_until = hunt.exempt_until,
					.releases = run->preemption->releases,
					.nodes = hunt.nodes,
					.tasks = hunt.tasks};
	if (lacks_room(&hunt))
		preemption_wake(run, hunt.exempt_until);
	return !lacks_room(&hunt);
}

static bool
is_candidates_allotment(Hunt *hunt, const Allotment *allotment)
{
	const Residents *residents = &hunt->run->preemption->residents[allotment->first];

	for (int i = 0; i < residents->count; i++)
		if (residents->items[i].allotment == allotment)
			return is_candidate(hunt, &residents->items[i]);
	return false;
}

/* Whether a task would also fit beside bookings and reservations, given what the node has without its candidates. */
static bool
fits_throughout(Hunt *hunt, const NodeState *node, int64 *free)
{
	const Change *changes = node->changes.items;
	int64 end = hunt->run->engine.now + hunt->duration;

	if (hunt->choice->ask.heeds_reservations &&
		reserved_until(node, &hunt->choice->ask, hunt->run->engine.now, hunt->duration) >
			hunt->run->engine.now)
		return false;
	for (int i = 0; node->bookings > 0 && i < node->changes.count && changes[i].time < end; i++)
	{
		if (!changes[i].is_end || !is_candidates_allotment(hunt, changes[i].allotment))
			allotment_apply(free, node->shape->width, changes[i].allotment, changes[i].is_end);
		if ((i + 1 == node->changes.count || changes[i + 1].time > changes[i].time) &&
			!ask_fits(&hunt->choice->ask, node->shape, free, false))
			return false;
	}
	return true;
}

/*
 * Those that are on their way out anyway go first. The others go by tier or their QOS's priority,
 * and then by fewest nodes; or with youngest_first by latest start. Ties go by submission.
 */
static int64
order_of(const Run *run, const NodeJob *job)
{
	const PreemptRules *rules = run->preemption->rules;
	int64 nodes = allotments_node_count(job->allotments);

	if (job->preempted_by || job->start + job->job.runtime == run->engine.now)
		return PG_INT64_MIN;
	if (rules->youngest_first)
		return job->ran_before - job->start;

	int64 level =
		rules->by_qos ? job->chosen->qos->priority : job->chosen->partition->settings.tier;

	return Min(level, PG_UINT16_MAX) << 16 | Min(nodes, PG_UINT16_MAX);
}

static int
compare_orders(const void *left, const void *right, void *unused)
{
	const Prey *a = left, *b = right;

	if (a->order != b->order)
		return three_way(a->order, b->order);
	return a->job->stored != b->job->stored ? three_way(a->job->stored, b->job->stored)
											: three_way(a->job->number, b->job->number);
}

/* The candidates on nodes that could then take a task. No other could be a victim. */
static void
gather(Hunt *hunt, const uint64 *withdrawn)
{
	Run *run = hunt->run;
	int64 free[MAX_SLOTS], gathering = ++run->preemption->gatherings;

	for (int number = 0; number < run->site->cluster->count; number++)
	{
		const Residents *residents = &run->preemption->residents[number];

		if (!node_is_in(hunt->choice->ask.set->members, number))
			continue;

		int64 tasks =
			withdrawn && node_is_in(withdrawn, number) ? 0 : tasks_after(hunt, number, free);
		bool is_of_use = tasks > 0 && fits_throughout(hunt, nodes_state(run->nodes, number), free);

		count_node(hunt, is_of_use ? tasks : 0);
		for (const Resident *each = residents->items; each < residents->items + residents->count;
			 each++)
			if (!is_of_use)
				hunt->others += is_candidate(hunt, each);
			else if (is_candidate(hunt, each) && each->job->gathered_in != gathering)
			{
				each->job->gathered_in = gathering;
				*vector_push(hunt->prey) = (Prey){each->job, order_of(run, each->job)};
			}
	}
}

static void
lend(Run *run, const NodeJob *job, bool is_lent)
{
	CHECK_FOR_INTERRUPTS();
	nodes_lend(run->nodes, job->allotments, job->task->start + job->task->prediction, is_lent);
}

/* Have just the first so many off their nodes. */
static void
lend_first(Hunt *hunt, int count)
{
	while (hunt->lent < count)
		lend(hunt->run, hunt->prey.items[hunt->lent++].job, true);
	while (hunt->lent > count)
		lend(hunt->run, hunt->prey.items[--hunt->lent].job, false);
}

static Allotment *
search_without(Hunt *hunt, int count, const uint64 *withdrawn)
{
	lend_first(hunt, count);
	search_forget(hunt->run->search);
	return search_now(hunt->run->search, &hunt->choice->ask, hunt->duration, withdrawn);
}

/* Remove them in order until it fits. Returns how many that took, or 0; `allotments` is where. */
static int
try_in_order(Hunt *hunt, const uint64 *withdrawn, Allotment **allotments)
{
	int count = 0;

	for (*allotments = NULL; *allotments == NULL && count < hunt->prey.count;)
	{
		if (count == PATIENCE)
		{
			Allotment *at_best = search_without(hunt, hunt->prey.count, withdrawn);

			if (at_best == NULL)
				break;
			allotments_free(at_best);
		}
		*allotments = search_without(hunt, ++count, withdrawn);
	}
	lend_first(hunt, 0);
	return *allotments ? count : 0;
}

/* Make `others` all nodes but those of the allotments, and note how many of those each removed job is on. */
static void
note_overlaps(Hunt *hunt, int removed, const Allotment *allotments, uint64 *others)
{
	memset(others, 0xff, node_bits_words(hunt->run->site->cluster->count) * sizeof(uint64));
	for_each_allotted(node, allotment, allotments)
		node_bits_remove(others, node);
	for (int i = 0; i < removed; i++)
	{
		Prey *prey = &hunt->prey.items[i];

		prey->turn = i;
		prey->overlap = 0;
		for_each_allotted(node, allotment, prey->job->allotments)
			prey->overlap += !node_is_in(others, node);
	}
}

static int
compare_overlaps(const void *left, const void *right, void *unused)
{
	const Prey *a = left, *b = right;

	return a->overlap != b->overlap ? three_way(b->overlap, a->overlap)
									: three_way(a->turn, b->turn);
}

/*
 * The one that made the difference goes to the front. Unless the order is strict, the others that
 * were removed follow by how many of the chosen nodes they are on.
 */
static void
reorder(Hunt *hunt, int removed)
{
	for (int i = 0; i < removed && hunt->run->preemption->rules->strict_order; i++)
		hunt->prey.items[i].overlap = 0;
	hunt->prey.items[removed - 1].overlap = NEVER;
	qsort_interruptible(hunt->prey.items, removed, sizeof(Prey), compare_overlaps, NULL);
}

/* Returns where the job would run. Its victims are among the first `removed`, and have an overlap. */
static Allotment *
choose_victims(Hunt *hunt, const uint64 *withdrawn, int *removed, uint64 *others)
{
	int64 tries =
		Min(hunt->run->preemption->rules->reorder_count + 2, hunt->prey.count + hunt->others);
	Allotment *allotments;

	qsort_interruptible(hunt->prey.items, hunt->prey.count, sizeof(Prey), compare_orders, NULL);
	while ((*removed = try_in_order(hunt, withdrawn, &allotments)) > 0)
	{
		note_overlaps(hunt, *removed, allotments, others);
		if (--tries == 0 || *removed == 1)
			break;
		allotments_free(allotments);
		reorder(hunt, *removed);
	}
	return allotments;
}

/* Allotments that exceed a limit are returned with nobody pre-empted, for run_start to refuse. */
static Allotment *
make_room(Hunt *hunt, NodeJob *job, const uint64 *withdrawn)
{
	Run *run = hunt->run;
	uint64 *others = node_bits_none(run->site->cluster->count);
	int removed;
	Allotment *allotments = choose_victims(hunt, withdrawn, &removed, others);

	if (allotments && run_allows(run, job, hunt->choice, allotments))
	{
		allotments_free(allotments);
		job->victims_gone = run->engine.now;
		for (int i = 0; i < removed; i++)
			if (hunt->prey.items[i].overlap > 0)
			{
				int64 gone = preemption_evict(run, hunt->prey.items[i].job, job);

				job->victims_gone = Max(job->victims_gone, gone);
			}
		allotments = search_without(hunt, 0, others);
	}
	pfree(others);
	return allotments;
}

Allotment *
preempt_for(Run *run, NodeJob *job, const PartitionChoice *choice, int64 duration,
			const uint64 *withdrawn)
{
	Hunt hunt = hunt_for(run, choice);
	Allotment *allotments = NULL;

	if ((job->victims.count > 0 && job->victims_gone > run->engine.now) ||
		!preemption_may_help(run, choice))
		return NULL;
	hunt.duration = duration;
	gather(&hunt, withdrawn);
	if (hunt.prey.count > 0 && !lacks_room(&hunt))
		allotments = make_room(&hunt, job, withdrawn);
	if (allotments == NULL)
		preemption_wake(run, hunt.exempt_until);
	if (hunt.prey.items)
		pfree(hunt.prey.items);
	return allotments;
}

static bool
have_same_candidates(const Preemption *preemption, const PartitionChoice *a,
					 const PartitionChoice *b)
{
	return a && b && a->preempts == b->preempts && a->partition == b->partition &&
		   (a->priority == b->priority ||
			!((preemption->rules->mode | a->preempts->mode) & (MODE_PRIORITY | MODE_WITHIN)));
}

static void
lend_candidates(Hunt *hunt, const Residents *residents, int64 gathering)
{
	for (int i = 0; i < residents->count; i++)
	{
		NodeJob *job = residents->items[i].job;

		if (job->gathered_in == gathering || job->preempted_by ||
			!is_candidate(hunt, &residents->items[i]))
			continue;
		job->gathered_in = gathering;
		*vector_push(hunt->run->preemption->lent) = job;
		lend(hunt->run, job, true);
	}
}

void
preemption_look_past(Run *run, const PartitionChoice *choice)
{
	Preemption *preemption = run->preemption;

	if (choice && choice->preempts == NULL)
		choice = NULL;
	if (have_same_candidates(preemption, choice, preemption->looks_past))
		return;
	while (preemption->lent.count > 0)
		lend(run, preemption->lent.items[--preemption->lent.count], false);
	preemption->looks_past = choice;
	if (choice == NULL)
		return;

	Hunt hunt = hunt_for(run, choice);
	int64 gathering = ++preemption->gatherings;

	for (int node = 0; node < run->site->cluster->count; node++)
		if (node_is_in(choice->partition->members, node))
			lend_candidates(&hunt, &preemption->residents[node], gathering);
}
