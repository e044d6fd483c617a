#include "sim/cpus/lanes.h"

#include "port/pg_bitutils.h"

/* A waiting job's prediction fits in 31 bits. */
#define ANY_PREDICTION PG_INT32_MAX
#define VACANT PG_UINT32_MAX

#define FEWEST_SLOTS 8

/* A lane of up to this many slots is not split. */
#define SMALL_LANE 32

/* As many as `occupied` has bits. */
#define MAX_LANES 32

/* Where they would be more, ranges grow by this many bits. So no recursion here is over 8 deep. */
#define RANGE_STEP 4

typedef struct LaneSlot
{
	Task *task;
	int32 arrival; /* it stays when the slot is vacated, so that all remain in order */
	int32 cpus;
} LaneSlot;

typedef struct Lane
{
	int32 jobs;
	uint32 shortest; /* prediction */
	int32 narrowest; /* these two are bounds: such a job may have left */
	int32 widest;

	/* Jobs take slots in order, and are moved together when those run out or are mostly vacant. */
	int32 first; /* the slots before it are vacant */
	int32 used;
	int32 size;		/* a power of two */
	int32 expected; /* the slot whose job is expected to leave next */
	LaneSlot *slots;
	uint32 *least; /* a binary tree from 1, whose leaf size + i is slot i's prediction */

	Lanes finer; /* the same jobs, once a search has needed them so */
} Lane;

static bool file_task(Lanes *lanes, Task *task);

static inline bool
is_split(const Lane *lane)
{
	return lane->finer.by_width.count > 0;
}

static inline uint32
prediction_in(const Lane *lane, int slot)
{
	return lane->least[lane->size + slot];
}

static inline void
set_prediction(Lane *lane, int slot, uint32 prediction)
{
	uint32 *least = lane->least;
	size_t node = lane->size + slot;

	least[node] = prediction;
	for (; node > 1; node /= 2)
	{
		prediction = Min(prediction, least[node ^ 1]);
		least[node / 2] = prediction;
	}
	lane->shortest = prediction;
}

/* A binary search without branches. */
static inline int
slot_of(const Lane *lane, const Task *task)
{
	int slot = lane->first;

	if (lane->expected < lane->used && lane->slots[lane->expected].arrival == task->arrival)
		return lane->expected;
	for (int span = lane->used - slot; span > 1; span -= span / 2)
		slot += span / 2 & -(lane->slots[slot + span / 2].arrival <= task->arrival);
	return slot;
}

/* Give a job the next slot. Its prediction is left to the caller. */
static inline int
take_slot(Lane *lane, LaneSlot job)
{
	if (lane->jobs++ == 0)
		lane->narrowest = lane->widest = job.cpus;
	lane->narrowest = Min(lane->narrowest, job.cpus);
	lane->widest = Max(lane->widest, job.cpus);
	lane->slots[lane->used] = job;
	return lane->used++;
}

static void
drop_lanes(Lanes *lanes)
{
	for (int i = 0; i < lanes->by_width.count; i++)
	{
		Lane *lane = &lanes->by_width.items[i];

		drop_lanes(&lane->finer);
		pfree(lane->slots);
	}
	if (lanes->by_width.items)
		pfree(lanes->by_width.items);
	*lanes = (Lanes){0};
}

/* Move the jobs together, into as many slots as leave room to grow. */
static pg_noinline void
repack(Lane *lane)
{
	const Lane old = *lane;
	size_t size = pg_nextpower2_32(Max(old.jobs + old.jobs / 2 + 1, FEWEST_SLOTS));

	lane->slots = palloc_extended(size * (sizeof(LaneSlot) + 2 * sizeof(uint32)), MCXT_ALLOC_HUGE);
	lane->least = (uint32 *) (lane->slots + size);
	lane->size = (int32) size;
	lane->jobs = lane->first = lane->used = 0;
	for (int slot = old.first; slot < old.used; slot++)
		if (prediction_in(&old, slot) != VACANT)
			lane->least[size + take_slot(lane, old.slots[slot])] = prediction_in(&old, slot);
	for (size_t slot = lane->used; slot < size; slot++)
		lane->least[size + slot] = VACANT;
	for (size_t node = size - 1; node > 0; node--)
		lane->least[node] = Min(lane->least[2 * node], lane->least[2 * node + 1]);
	if (old.slots)
		pfree(old.slots);
	if (size <= SMALL_LANE && is_split(lane))
		drop_lanes(&lane->finer);
}

static inline void
add_to_lane(Lane *lane, Task *task)
{
	if (lane->used == lane->size)
		repack(lane);

	int slot = take_slot(lane, (LaneSlot){task, task->arrival, task->job->cpus});

	set_prediction(lane, slot, (uint32) task->prediction);
	if (is_split(lane))
		file_task(&lane->finer, task);
}

static inline void
remove_from_lane(Lane *lane, const Task *task)
{
	if (is_split(lane))
		lanes_remove(&lane->finer, task);
	set_prediction(lane, slot_of(lane, task), VACANT);
	if (--lane->jobs == 0)
		lane->first = lane->used = 0;
	while (lane->first < lane->used && prediction_in(lane, lane->first) == VACANT)
		lane->first++;
	if (lane->size > SMALL_LANE && lane->jobs < lane->size / 8)
		repack(lane);
	lane->expected = lane->first;
}

/* Where the lane for this width is, or would go. */
static inline int
lane_position(const Lanes *lanes, int32 cpus)
{
	int32 lowest = cpus >> lanes->range_bits << lanes->range_bits;
	int position = 0;

	for (int span = lanes->by_width.count + 1; span > 1; span -= span / 2)
		position += span / 2 & -(lanes->by_width.items[position + span / 2 - 1].narrowest < lowest);
	return position;
}

/* If there would be one lane too many, all are dropped instead, and the next ones get wider ranges. */
static pg_noinline bool
insert_lane(Lanes *lanes, int position)
{
	int range_bits = lanes->range_bits;
	uint32 moved = lanes->occupied & PG_UINT64_MAX << position;

	if (lanes->by_width.count == MAX_LANES)
	{
		drop_lanes(lanes);
		lanes->range_bits = range_bits + RANGE_STEP;
		return false;
	}
	*vector_insert(lanes->by_width, position) = (Lane){0};
	lanes->occupied = (lanes->occupied & ~moved) | moved << 1;
	return true;
}

/* Returns false if the lanes were dropped. */
static bool
file_task(Lanes *lanes, Task *task)
{
	int32 cpus = task->job->cpus;
	int position = lane_position(lanes, cpus);
	bool has_lane = position < lanes->by_width.count &&
					(lanes->by_width.items[position].narrowest ^ cpus) >> lanes->range_bits == 0;

	if (!has_lane && !insert_lane(lanes, position))
		return false;
	lanes->occupied |= (uint32) 1 << position;
	add_to_lane(&lanes->by_width.items[position], task);
	return true;
}

void
lanes_add(Lanes *lanes, dlist_head *tasks)
{
	dlist_iter iterator;

	file_task(lanes, task_of(dlist_tail_node(tasks)));
	while (unlikely(lanes->by_width.count == 0))
		dlist_foreach(iterator, tasks)
		{
			CHECK_FOR_INTERRUPTS();
			if (!file_task(lanes, task_of(iterator.cur)))
				break;
		}
}

void
lanes_remove(Lanes *lanes, const Task *task)
{
	int position = lane_position(lanes, task->job->cpus);
	Lane *lane = &lanes->by_width.items[position];

	remove_from_lane(lane, task);
	lanes->occupied &= ~((uint32) (lane->jobs == 0) << position);
}

void
lanes_note_prediction(Lanes *lanes, const Task *task)
{
	Lane *lane = &lanes->by_width.items[lane_position(lanes, task->job->cpus)];

	if (is_split(lane))
		lanes_note_prediction(&lane->finer, task);
	set_prediction(lane, slot_of(lane, task), (uint32) task->prediction);
}

/* Of a lane that has jobs. */
static Lanes *
finer_lanes(Lane *lane)
{
	while (!is_split(lane))
		for (int slot = lane->first; slot < lane->used; slot++)
		{
			CHECK_FOR_INTERRUPTS();
			if (prediction_in(lane, slot) != VACANT &&
				!file_task(&lane->finer, lane->slots[slot].task))
				break;
		}
	return &lane->finer;
}

/* The narrowest of the lanes with these bits. */
static inline Lane *
first_lane(const Lanes *lanes, uint32 bits)
{
	return &lanes->by_width.items[pg_rightmost_one_pos32(bits)];
}

bool
lanes_may_have_width(const Lanes *lanes, int64 cpus)
{
	if (lanes->occupied == 0)
		return false;

	const Lane *lane = first_lane(lanes, lanes->occupied);

	return is_split(lane) ? lanes_may_have_width(&lane->finer, cpus) : lane->narrowest <= cpus;
}

static inline Least
least_of(const Lane *lane)
{
	return (Least){lane->narrowest, (int32) lane->shortest};
}

/* The narrowest of the jobs that are shorter than all steps so far. There is one. */
static Least
next_step(const Lane *lane, const ShortestByWidth *shortest)
{
	Least next = {PG_INT32_MAX, ANY_PREDICTION};

	for (int slot = lane->first; slot < lane->used; slot++)
	{
		uint32 prediction = prediction_in(lane, slot);
		Least job = {lane->slots[slot].cpus, (int32) prediction};

		if (prediction == VACANT || shortest_reach(shortest, prediction))
			continue;
		if (job.cpus < next.cpus || (job.cpus == next.cpus && job.prediction < next.prediction))
			next = job;
	}
	return next;
}

void
lanes_add_to_shortest(Lanes *lanes, ShortestByWidth *shortest)
{
	for (uint32 left = lanes->occupied; left != 0; left &= left - 1)
	{
		Lane *lane = first_lane(lanes, left);

		if (shortest_reach(shortest, lane->shortest))
			continue;
		if (lane->narrowest == lane->widest || shortest->count >= MAX_STEPS - 1)
			shortest_add(shortest, least_of(lane));
		else if (lane->size > SMALL_LANE)
			lanes_add_to_shortest(finer_lanes(lane), shortest);
		else
			while (!shortest_reach(shortest, lane->shortest))
				shortest_add(shortest, next_step(lane, shortest));
	}
}

/* A job's place in the order of backfilling: the least is the best. */
typedef uint64 Turn;

typedef struct LaneSearch
{
	Gap gap; /* its window is at most ANY_PREDICTION */
	bool shortest_first;
	Task *found;
	Turn turn; /* of that job */
} LaneSearch;

static inline Turn
turn_of(const LaneSearch *search, uint32 prediction, int32 arrival)
{
	return search->shortest_first ? (Turn) prediction << 32 | arrival : (Turn) arrival;
}

/* Take a job that fits, if it is the best so far. */
static inline void
consider(LaneSearch *search, Lane *lane, int slot)
{
	Turn turn = turn_of(search, prediction_in(lane, slot), lane->slots[slot].arrival);

	if (turn < search->turn)
	{
		search->found = lane->slots[slot].task;
		search->turn = turn;
		lane->expected = slot;
	}
}

/* For a lane in which every job fits whose prediction is at most `longest`. There is one. */
static inline void
search_by_prediction(LaneSearch *search, Lane *lane, int64 longest)
{
	int node = lane->size + lane->first;

	if (search->shortest_first)
		longest = lane->shortest;

	/* It is seldom far from the front. So climb from there to the first subtree that has one, and then descend. */
	while (lane->least[node] > longest)
		node = node / 2 + node % 2;
	while (node < lane->size)
		node = 2 * node + (lane->least[2 * node] > longest);
	consider(search, lane, node - lane->size);
}

static inline void
search_each_slot(LaneSearch *search, Lane *lane)
{
	const Gap gap = search->gap;

	for (int slot = lane->first; slot < lane->used; slot++)
	{
		int32 cpus = lane->slots[slot].cpus;
		int64 longest = cpus <= gap.extra ? ANY_PREDICTION : gap.window;

		/* One branch, which is seldom taken, costs less than two that go either way. */
		if (likely((cpus > gap.free) | (prediction_in(lane, slot) > longest)))
			continue;
		consider(search, lane, slot);
		if (!search->shortest_first)
			break;
	}
}

static void
search_lanes(LaneSearch *search, Lanes *lanes)
{
	const Gap gap = search->gap;

	for (uint32 left = lanes->occupied; left != 0; left &= left - 1)
	{
		Lane *lane = first_lane(lanes, left);
		int64 longest = lane->narrowest <= gap.extra ? ANY_PREDICTION : gap.window;

		if (lane->narrowest > gap.free)
			break;
		if (lane->shortest > longest ||
			turn_of(search, lane->shortest, lane->slots[lane->first].arrival) > search->turn)
			continue;

		bool is_uniform = lane->widest <= gap.free &&
						  (lane->widest <= gap.extra) == (lane->narrowest <= gap.extra);

		if (is_uniform)
			search_by_prediction(search, lane, longest);
		else if (lane->size <= SMALL_LANE)
			search_each_slot(search, lane);
		else
			search_lanes(search, finer_lanes(lane));
	}
}

Task *
lanes_find(Lanes *lanes, const Gap *gap, bool shortest_first)
{
	LaneSearch search = {{gap->free, Min(gap->window, ANY_PREDICTION), gap->extra},
						 shortest_first,
						 .turn = PG_UINT64_MAX};

	search_lanes(&search, lanes);
	return search.found;
}
