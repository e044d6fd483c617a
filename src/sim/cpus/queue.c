#include "sim/cpus/queue.h"

#include "common/name_table.h"

static inline void
merge_shortest(ShortestByWidth *shortest, const Steps *others)
{
	Least own[MAX_STEPS];
	int count = shortest->count, i = 0;

	memcpy(own, shortest->steps, count * sizeof(Least));
	shortest->count = 0;
	for (int k = 0; k < others->count; k++)
	{
		for (; i < count && own[i].cpus < others->items[k].cpus; i++)
			shortest_add(shortest, own[i]);
		shortest_add(shortest, others->items[k]);
	}
	for (; i < count; i++)
		shortest_add(shortest, own[i]);
}

static inline void
keep_shortest(Steps *kept, const ShortestByWidth *shortest)
{
	kept->count = 0;
	for (int i = 0; i < shortest->count; i++)
		*vector_push(*kept) = shortest->steps[i];
}

static pg_noinline void
build_shortest(Group *group)
{
	const Steps *own = group->members ? &group->members->steps : &group->own_steps;
	ShortestByWidth shortest;

	shortest.count = 0;
	if (group->lanes_changed)
	{
		lanes_add_to_shortest(&group->lanes, &shortest);
		keep_shortest(&group->own_steps, &shortest);
		group->lanes_changed = false;
		shortest.count = 0;
	}
	for (int i = 0; i < own->count; i++)
		shortest_add(&shortest, own->items[i]);
	for (int side = 0; side < 2; side++)
		if (group->children[side])
			merge_shortest(&shortest, &group->children[side]->steps);
	keep_shortest(&group->steps, &shortest);
}

/* The shortest by width are found only for a search, and so once for all the moves of a ranking. */
static void
refresh(Group *group)
{
	Group *below[] = {group->members, group->children[0], group->children[1]};

	for (size_t i = 0; i < lengthof(below); i++)
		if (below[i] && below[i]->stale)
		{
			check_stack_depth();
			CHECK_FOR_INTERRUPTS();
			refresh(below[i]);
		}
	build_shortest(group);
	group->stale = false;
}

/* The group, those above it in its treap, and so on for its host. */
static inline void
mark_stale(Group *group)
{
	for (; group->entered && !group->stale; group = group->above ? group->above : group->host)
		group->stale = true;
}

/* In the treap: as good as random, so that no order of shares can make it deep. */
static inline uint64
height(const Group *group)
{
	return name_mix(name_mix(group->share + 2));
}

/* The pointer that leads to the group. */
static Group **
link_to(const Group *group)
{
	if (group->above == NULL)
		return &group->host->members;
	return &group->above->children[group->above->children[1] == group];
}

/* Rotate a group over the one above it. */
static void
lift(Group *group)
{
	Group *above = group->above;
	int side = above->children[1] == group;
	Group *between = group->children[!side];

	mark_stale(group);
	*link_to(above) = group;
	group->above = above->above;
	group->children[!side] = above;
	above->above = group;
	above->children[side] = between;
	if (between)
		between->above = above;
}

static void
enter(const Queue *queue, Group *group)
{
	Group **link = &group->host->members;

	group->above = NULL;
	while (*link)
	{
		group->above = *link;
		link = &(*link)->children[!queue->goes_before(group, *link, queue->order_state)];
	}
	*link = group;
	group->entered = true;
	group->stale = false;
	mark_stale(group);
	while (group->above && height(group) > height(group->above))
		lift(group);
}

static void
leave(Group *group)
{
	Group **children = group->children;

	mark_stale(group);
	while (children[0] || children[1])
	{
		bool lifts_later =
			!children[0] || (children[1] && height(children[1]) > height(children[0]));

		lift(children[lifts_later]);
	}
	*link_to(group) = NULL;
	group->entered = false;
}

static inline void
note_change(Group *group)
{
	group->lanes_changed = true;
	mark_stale(group);
}

void
queue_add(Queue *queue, Group *group, Task *task)
{
	if (dlist_is_empty(&group->tasks))
		dlist_push_tail(&queue->with_tasks, &group->link);
	dlist_push_tail(&group->tasks, &task->link);
	task->arrival = queue->arrivals++;
	if (queue->indexed)
	{
		lanes_add(&group->lanes, &group->tasks);
		note_change(group);
	}

	for (; group->host && !group->entered; group = group->host)
		enter(queue, group);
}

void
queue_remove(Queue *queue, Group *group, Task *task)
{
	dlist_delete(&task->link);
	if (queue->indexed)
	{
		lanes_remove(&group->lanes, task);
		note_change(group);
	}

	if (dlist_is_empty(&group->tasks))
	{
		dlist_delete(&group->link);
		for (; group->host && !group->members; group = group->host)
			leave(group);
	}
}

void
queue_repredict(Group *group, Task *task, int64 prediction)
{
	task->prediction = prediction;
	lanes_note_prediction(&group->lanes, task);
	note_change(group);
}

void
queue_reorder(Queue *queue, Group *group)
{
	if (!group->entered)
		return;
	leave(group);
	enter(queue, group);
}

/* Whether the group, or one below it, may hold a job that fits the gap and is better than `best`. */
static inline bool
is_promising(const Queue *queue, const Group *group, const Gap *gap, const Task *best)
{
	if (best && !queue->shortest_first)
		return false;
	for (int i = 0; i < group->steps.count && group->steps.items[i].cpus <= gap->free; i++)
		if (gap_may_take(gap, group->steps.items[i]) &&
			(!best || group->steps.items[i].prediction < best->prediction))
			return true;
	return false;
}

/* In order, the groups of a treap that may hold a better job than `best`. */
static Task *
find_below(const Queue *queue, Group *group, const Gap *gap, Task *best)
{
	check_stack_depth();
	for (; group && is_promising(queue, group, gap, best); group = group->children[1])
	{
		if (group->children[0])
			best = find_below(queue, group->children[0], gap, best);
		if (best && !queue->shortest_first)
			break;

		Task *task = group->members ? find_below(queue, group->members, gap, best)
									: lanes_find(&group->lanes, gap, queue->shortest_first);

		if (task && (!best || task->prediction < best->prediction))
			best = task;
	}
	return best;
}

/* The root of the top level's treap, which is not empty. */
static inline Group *
fresh_root(Queue *queue)
{
	if (queue->top.members->stale)
		refresh(queue->top.members);
	return queue->top.members;
}

bool
queue_may_have_width(Queue *queue, int64 cpus)
{
	if (queue->top.members == NULL)
		return lanes_may_have_width(&queue->top.lanes, cpus);
	return fresh_root(queue)->steps.items[0].cpus <= cpus;
}

Task *
queue_find(Queue *queue, const Gap *gap)
{
	if (queue->top.members == NULL)
		return lanes_find(&queue->top.lanes, gap, queue->shortest_first);
	return find_below(queue, fresh_root(queue), gap, NULL);
}
