#include "replay/queue.h"

#include "port/pg_bitutils.h"

#define VACANT PG_INT64_MAX

/* A group's jobs of one width. They take slots in order, and are moved together when those run out. */
typedef struct Lane
{
	int32 cpus;
	int32 live;
	int32 used;
	int32 size; /* a power of two */
	Task **tasks;
	int64 *least; /* a binary tree from 1, whose leaf size + i is slot i's prediction */
} Lane;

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

/* Where the lane of this width is, or would go. */
static inline int
lane_position(const Group *group, int32 cpus)
{
	int position = 0;

	for (int span = group->lanes.count + 1; span > 1; span -= span / 2)
		position += span / 2 & -(group->lanes.items[position + span / 2 - 1]->cpus < cpus);
	return position;
}

static Lane *
lane_for(Queue *queue, Group *group, int32 cpus)
{
	int position = lane_position(group, cpus);

	if (position == group->lanes.count || group->lanes.items[position]->cpus != cpus)
	{
		Lane *lane = queue->spare.count > 0 ? queue->spare.items[--queue->spare.count]
											: palloc0(sizeof(Lane));

		lane->cpus = cpus;
		*vector_insert(group->lanes, position) = lane;
	}
	return group->lanes.items[position];
}

static int
group_position(const Queue *queue, const Group *group)
{
	int low = 0, high = queue->groups.count;

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (queue->groups.items[middle] == group)
			return middle;
		if (queue->compare_groups(&queue->groups.items[middle], &group, queue->compare_state) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void
queue_add(Queue *queue, Group *group, Task *task)
{
	if (dlist_is_empty(&group->tasks))
	{
		int position = group_position(queue, group);

		*vector_insert(queue->groups, position) = group;
	}
	dlist_push_tail(&group->tasks, &task->link);
	if (!queue->indexed)
		return;

	Lane *lane = lane_for(queue, group, task->job->cpus);

	if (lane->used == lane->size)
		repack(lane);
	take_slot(lane, task);
	lane->live++;
}

void
queue_remove(Queue *queue, Group *group, Task *task)
{
	dlist_delete(&task->link);
	if (dlist_is_empty(&group->tasks))
	{
		int position = group_position(queue, group);

		vector_remove(queue->groups, position);
	}
	if (!queue->indexed)
		return;

	int position = lane_position(group, task->job->cpus);
	Lane *lane = group->lanes.items[position];

	set_slot(lane, task->slot, VACANT);
	if (--lane->live == 0)
	{
		lane->used = 0;
		*vector_push(queue->spare) = lane;
		vector_remove(group->lanes, position);
	}
}

void
queue_repredict(Group *group, Task *task, int64 prediction)
{
	task->prediction = prediction;
	set_slot(group->lanes.items[lane_position(group, task->job->cpus)], task->slot, prediction);
}

void
queue_reorder(Queue *queue)
{
	if (queue->groups.count > 1)
		qsort_interruptible(queue->groups.items, queue->groups.count, sizeof(Group *),
							queue->compare_groups, queue->compare_state);
}

bool
queue_has_width(const Queue *queue, int64 cpus)
{
	for (int i = 0; i < queue->groups.count; i++)
		if (queue->groups.items[i]->lanes.items[0]->cpus <= cpus)
			return true;
	return false;
}

static Task *
find_in_group(const Group *group, const Gap *gap, bool shortest)
{
	Task *best = NULL;

	for (int i = 0; i < group->lanes.count && group->lanes.items[i]->cpus <= gap->free; i++)
	{
		const Lane *lane = group->lanes.items[i];
		int64 longest = lane->cpus <= gap->extra ? VACANT - 1 : gap->window;

		if (lane->least[1] > longest)
			continue;

		/* Jobs lie in the workload in order of submission. */
		Task *task = first_within(lane, shortest ? lane->least[1] : longest);

		if (!best ||
			(shortest && task->prediction != best->prediction ? task->prediction < best->prediction
															  : task->job < best->job))
			best = task;
	}
	return best;
}

Task *
queue_find(const Queue *queue, const Gap *gap, bool shortest)
{
	Task *best = NULL;

	for (int i = 0; i < queue->groups.count && (shortest || !best); i++)
	{
		Task *task = find_in_group(queue->groups.items[i], gap, shortest);

		if (task && (!best || task->prediction < best->prediction))
			best = task;
	}
	return best;
}
