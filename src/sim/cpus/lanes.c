#include "sim/cpus/lanes.h"

#include "common/pg_prng.h"
#include "port/pg_bitutils.h"

#define VACANT PG_INT64_MAX

/* A job's place in the order of backfilling: the least is the best. */
typedef uint64 Turn;

#define NO_TURN PG_UINT64_MAX

/* Jobs of one width. They take slots in order, and are moved together when those run out. */
struct Lane
{
	/* Of the lane and all below it */
	int32 narrowest;
	int64 shortest;
	Turn best;

	Lane *children[2];
	uint64 height; /* in the treap: at random, so that no widths can make it deep */
	int32 cpus;
	int32 live;
	int32 used;
	int32 size; /* a power of two */
	Turn own_best;
	Task **tasks;
	int64 *least; /* a binary tree from 1, whose leaf size + i is slot i's prediction */
};

/* Jobs lie in the workload in order of submission. A waiting job's prediction fits in 31 bits. */
static inline Turn
turn_of(const Filing *filing, const Task *task)
{
	Turn position = task->job - filing->jobs;

	return filing->shortest_first ? (Turn) task->prediction << 32 | position : position;
}

static inline void
set_slot(Lane *lane, int slot, int64 prediction)
{
	int64 *least = lane->least;
	int node = lane->size + slot;

	for (least[node] = prediction; node > 1; node /= 2)
		least[node / 2] = Min(least[node], least[node ^ 1]);
}

static void
take_slot(Lane *lane, Task *task)
{
	task->slot = lane->used++;
	lane->tasks[task->slot] = task;
	set_slot(lane, task->slot, task->prediction);
}

static void
repack(Lane *lane)
{
	Lane old = *lane;

	lane->size = (int32) pg_nextpower2_32(Max(lane->live + lane->live / 2 + 1, 4));
	lane->used = 0;
	lane->tasks = new_array(Task *, lane->size);
	lane->least = new_array(int64, 2 * lane->size);
	for (int node = 0; node < 2 * lane->size; node++)
		lane->least[node] = VACANT;
	for (int slot = 0; slot < old.used; slot++)
		if (old.least[old.size + slot] != VACANT)
			take_slot(lane, old.tasks[slot]);
	if (old.tasks)
	{
		pfree(old.tasks);
		pfree(old.least);
	}
}

/* The first job with a prediction of at most `longest`. There is one. */
static inline Task *
first_within(const Lane *lane, int64 longest)
{
	int node = 1;

	while (node < lane->size)
		node = 2 * node + (lane->least[2 * node] > longest);
	return lane->tasks[node - lane->size];
}

/* The lane's best job with a prediction of at most `longest`. There is one. */
static inline Task *
best_within(const Filing *filing, const Lane *lane, int64 longest)
{
	return first_within(lane, filing->shortest_first ? lane->least[1] : longest);
}

static void
find_own_best(const Filing *filing, Lane *lane)
{
	lane->own_best = turn_of(filing, best_within(filing, lane, VACANT - 1));
}

static inline Lane *
take_in(Lane *lane, const Lane *below)
{
	lane->narrowest = Min(lane->narrowest, below->narrowest);
	lane->shortest = Min(lane->shortest, below->shortest);
	lane->best = Min(lane->best, below->best);
	return lane;
}

static inline Lane *
refresh(Lane *lane)
{
	lane->narrowest = lane->cpus;
	lane->shortest = lane->least[1];
	lane->best = lane->own_best;

	/* In place of a child that it lacks, the lane itself changes nothing, and needs no branch. */
	for (int side = 0; side < 2; side++)
		take_in(lane, lane->children[side] ? lane->children[side] : lane);
	return lane;
}

static Lane *
new_lane(Filing *filing, int32 cpus)
{
	Lane *lane = filing->spare.count > 0 ? filing->spare.items[--filing->spare.count]
										 : palloc0(sizeof(Lane));

	lane->children[0] = lane->children[1] = NULL;
	lane->height = pg_prng_uint64(&pg_global_prng_state);
	lane->cpus = cpus;
	lane->used = 0;
	lane->own_best = NO_TURN;
	return lane;
}

/* This and the other walks recurse about log(widths) deep. */
Lane *
lanes_add(Filing *filing, Lane *root, Task *task)
{
	if (root == NULL)
		root = new_lane(filing, task->job->cpus);
	if (root->cpus == task->job->cpus)
	{
		if (root->used == root->size)
			repack(root);
		take_slot(root, task);
		root->live++;
		root->own_best = Min(root->own_best, turn_of(filing, task));
		return refresh(root);
	}

	int side = task->job->cpus > root->cpus;
	Lane *child = lanes_add(filing, root->children[side], task);

	root->children[side] = child;
	if (child->height <= root->height)
		return take_in(root, child);
	root->children[side] = child->children[!side];
	child->children[!side] = refresh(root);
	return refresh(child);
}

static Lane *
join(Lane *narrow, Lane *wide)
{
	if (narrow == NULL || wide == NULL)
		return narrow ? narrow : wide;
	if (narrow->height > wide->height)
	{
		narrow->children[1] = join(narrow->children[1], wide);
		return refresh(narrow);
	}
	wide->children[0] = join(narrow, wide->children[0]);
	return refresh(wide);
}

Lane *
lanes_remove(Filing *filing, Lane *root, const Task *task)
{
	if (root->cpus != task->job->cpus)
	{
		int side = task->job->cpus > root->cpus;

		root->children[side] = lanes_remove(filing, root->children[side], task);
		return refresh(root);
	}
	set_slot(root, task->slot, VACANT);
	if (--root->live == 0)
	{
		*vector_push(filing->spare) = root;
		return join(root->children[0], root->children[1]);
	}
	if (root->own_best == turn_of(filing, task))
		find_own_best(filing, root);
	return refresh(root);
}

void
lanes_note_prediction(const Filing *filing, Lane *root, const Task *task)
{
	if (root->cpus == task->job->cpus)
	{
		set_slot(root, task->slot, task->prediction);
		find_own_best(filing, root);
	}
	else
		lanes_note_prediction(filing, root->children[task->job->cpus > root->cpus], task);
	refresh(root);
}

static inline Least
least_of(const Lane *root)
{
	return (Least){root->narrowest, (int32) root->shortest};
}

void
lanes_add_to_shortest(const Lane *root, ShortestByWidth *shortest)
{
	if (root == NULL || shortest_reach(shortest, root->shortest))
		return;
	if (shortest->count >= shortest->room - 1)
	{
		shortest_add(shortest, least_of(root));
		return;
	}
	lanes_add_to_shortest(root->children[0], shortest);
	shortest_add(shortest, (Least){root->cpus, (int32) root->least[1]});
	lanes_add_to_shortest(root->children[1], shortest);
}

typedef struct LaneSearch
{
	const Filing *filing;
	Gap gap;
	Task *found;
	Turn turn; /* of that job */
} LaneSearch;

static inline bool
is_promising(const LaneSearch *search, const Lane *root)
{
	return root && root->best < search->turn && gap_may_take(&search->gap, least_of(root));
}

static inline void
search_lane(LaneSearch *search, const Lane *lane)
{
	int64 longest = lane->cpus <= search->gap.extra ? VACANT - 1 : search->gap.window;

	if (lane->cpus > search->gap.free || lane->least[1] > longest || lane->own_best > search->turn)
		return;

	Task *task = best_within(search->filing, lane, longest);
	Turn turn = turn_of(search->filing, task);

	if (turn < search->turn)
	{
		search->found = task;
		search->turn = turn;
	}
}

/* The side with the better job goes first, since it may rule out the other. */
static void
search_below(LaneSearch *search, const Lane *root)
{
	Lane *const *children = root->children;
	int first = children[0] && children[1] && children[1]->best < children[0]->best;

	search_lane(search, root);
	if (is_promising(search, children[first]))
		search_below(search, children[first]);
	if (is_promising(search, children[!first]))
		search_below(search, children[!first]);
}

Task *
lanes_find(const Filing *filing, const Lane *root, const Gap *gap)
{
	LaneSearch search = {filing, *gap, NULL, NO_TURN};

	if (is_promising(&search, root))
		search_below(&search, root);
	return search.found;
}
