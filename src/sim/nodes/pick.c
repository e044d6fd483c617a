#include "sim/nodes/pick.h"

typedef struct Picking
{
	const Cluster *cluster;
	const NodeAsk *ask;
	Candidate *candidates;
	int count;
	int turns;	 /* the candidates that are picked */
	int taken;	 /* their nodes */
	int64 tasks; /* that have no place yet */
} Picking;

/* Neighbours of one weight, without those that are picked. */
typedef struct Neighbours
{
	int first;
	int end;
	double weight;
	double cpus;
	bool suffices;
} Neighbours;

static inline bool
is_enough(const Picking *picking)
{
	return picking->tasks <= 0 && picking->taken >= picking->ask->min_nodes;
}

static inline bool
wants_more(const Picking *picking)
{
	return !is_enough(picking) && picking->taken < picking->ask->max_nodes;
}

/* As many of its nodes as are wanted. Only the last that is picked can have some left. */
static void
take(Picking *picking, Candidate *candidate)
{
	const NodeAsk *ask = picking->ask;
	int64 wanted = 1;

	if (candidate->nodes > 1)
		wanted = Min(Max(ask->min_nodes - picking->taken,
						 (picking->tasks + candidate->tasks - 1) / candidate->tasks),
					 ask->max_nodes - picking->taken);
	candidate->turn = ++picking->turns;
	candidate->taken = (int) Min(wanted, candidate->nodes);
	picking->taken += candidate->taken;
	picking->tasks -= candidate->tasks * candidate->taken;
}

static void
take_in_order(Picking *picking, int first, int end)
{
	for (int i = first; i < end && wants_more(picking); i++)
		if (picking->candidates[i].turn == 0)
			take(picking, &picking->candidates[i]);
}

static int
compare_numbers(const void *a, const void *b)
{
	return three_way(*(const int *) a, *(const int *) b);
}

/* Start afresh. Returns false if a node that the job names has no room. */
static bool
take_required(Picking *picking)
{
	const NodeAsk *ask = picking->ask;

	picking->turns = picking->taken = 0;
	picking->tasks = ask->tasks;
	for (Candidate *each = picking->candidates; each < picking->candidates + picking->count; each++)
	{
		each->turn = 0;
		if (ask->required_count > 0 &&
			bsearch(&each->first, ask->required, ask->required_count, sizeof(int), compare_numbers))
			take(picking, each);
	}
	return picking->taken == ask->required_count;
}

static Neighbours
neighbours_from(const Picking *picking, int first)
{
	const Candidate *candidates = picking->candidates;
	const ClusterNode *nodes = picking->cluster->nodes;
	Neighbours run = {first, first, nodes[candidates[first].first].weight};
	int128 tasks = 0;
	int count = 0, next;

	do
	{
		const Candidate *each = &candidates[run.end++];

		if (each->turn == 0)
		{
			run.cpus += (double) each->usable_cpus * each->nodes;
			tasks += (int128) each->tasks * each->nodes;
			count += each->nodes;
		}
		next = each->first + each->nodes;
	} while (run.end < picking->count && candidates[run.end].first == next &&
			 nodes[next].weight == run.weight);
	run.suffices = tasks >= picking->tasks && count >= picking->ask->min_nodes - picking->taken;
	run.weight = count > 0 ? run.weight : INFINITY;
	return run;
}

/* The lowest weight; then the fewest usable cpus that suffice, or else the most. */
static bool
is_better(const Neighbours *run, const Neighbours *best)
{
	if (run->weight != best->weight)
		return run->weight < best->weight;
	if (run->suffices != best->suffices)
		return run->suffices;
	return run->suffices ? run->cpus < best->cpus : run->cpus > best->cpus;
}

/* Where one more node may do, it is the one with the fewest cpus that is enough. */
static void
take_tightest(Picking *picking, const Neighbours *run)
{
	Candidate *best = NULL;

	if (picking->ask->min_nodes - picking->taken > 1)
		return;
	for (Candidate *each = picking->candidates + run->first; each < picking->candidates + run->end;
		 each++)
		if (each->turn == 0 && each->tasks >= picking->tasks &&
			(!best || each->usable_cpus < best->usable_cpus))
			best = each;
	if (best)
		take(picking, best);
}

/*
 * As Slurm's select/cons_tres does without a topology. Until the job has enough:
 *
 *   1. Split the nodes, in the numeric order of their names, into runs of neighbours of one weight.
 *   2. Take the best run (is_better).
 *   3. If one more node may do, take that run's tightest. Otherwise take its nodes in order.
 */
static void
take_as_slurm(Picking *picking)
{
	while (wants_more(picking) && picking->turns < picking->count)
	{
		Neighbours best = neighbours_from(picking, 0);

		CHECK_FOR_INTERRUPTS();
		for (Neighbours run = best; run.end < picking->count;)
		{
			run = neighbours_from(picking, run.end);
			if (is_better(&run, &best))
				best = run;
		}
		take_tightest(picking, &best);
		take_in_order(picking, best.first, best.end);
	}
}

static int
compare_sizes(const void *left, const void *right, void *unused)
{
	const Candidate *a = left, *b = right;

	return a->tasks != b->tasks ? three_way(b->tasks, a->tasks) : three_way(a->first, b->first);
}

static int
compare_turns(const void *a, const void *b, void *unused)
{
	return three_way(((const Candidate *) a)->turn, ((const Candidate *) b)->turn);
}

static int
compare_nodes(const void *a, const void *b, void *unused)
{
	return three_way(((const Candidate *) a)->first, ((const Candidate *) b)->first);
}

/* Its nodes from so many on become a candidate of their own, after all others. */
static Candidate *
split_off(Picking *picking, Candidate *candidate, int kept)
{
	Candidate *rest = &picking->candidates[picking->turns++];

	*rest = *candidate;
	rest->first += kept;
	rest->nodes -= kept;
	candidate->nodes = kept;
	return rest;
}

/* Returns the spare tasks that are left. */
static int64
deal_to(Picking *picking, Candidate *candidate, int64 spare)
{
	int64 more = candidate->tasks - 1;

	candidate->nodes = candidate->taken;
	if ((int128) more * candidate->nodes <= spare)
		return spare - more * candidate->nodes;
	if (spare >= more)
		candidate = split_off(picking, candidate, (int) (spare / more));
	if (spare % more > 0 && candidate->nodes > 1)
		split_off(picking, candidate, 1)->tasks = 1;
	candidate->tasks = 1 + spare % more;
	return 0;
}

/* Each node gets a task, and those that were picked first as many more as they hold. */
static void
deal_tasks(Picking *picking)
{
	Candidate *candidates = picking->candidates;
	int64 spare = picking->ask->tasks - picking->taken;
	int picked = picking->turns;

	for (int i = 0, kept = 0; kept < picked; i++)
		if (candidates[i].turn > 0)
			candidates[kept++] = candidates[i];
	if (picked > 1 && spare > 0)
		qsort_interruptible(candidates, picked, sizeof(Candidate), compare_turns, NULL);
	for (int i = 0; i < picked; i++)
		spare = deal_to(picking, &candidates[i], spare);
	if (picking->turns > 1)
		qsort_interruptible(candidates, picking->turns, sizeof(Candidate), compare_nodes, NULL);
}

/* The nodes that the job names go first. */
int
pick_nodes(const Cluster *cluster, const NodeAsk *ask, Candidate *candidates, int count)
{
	Picking picking = {cluster, ask, candidates, count};

	if (!take_required(&picking))
		return 0;
	if (cluster->settings->picks_as_slurm)
		take_as_slurm(&picking);
	else
		take_in_order(&picking, 0, count);

	/* It may not take as many nodes as those were: the largest may do. */
	if (!is_enough(&picking) && picking.taken >= ask->max_nodes)
	{
		qsort_interruptible(candidates, count, sizeof(Candidate), compare_sizes, NULL);
		take_required(&picking);
		take_in_order(&picking, 0, count);
	}
	if (!is_enough(&picking))
		return 0;
	deal_tasks(&picking);
	return picking.turns;
}
