#include "replay/queue.h"

#include "common/name_table.h"

static inline Least
least_of_both(Least a, Least b)
{
	return (Least){Min(a.cpus, b.cpus), Min(a.prediction, b.prediction)};
}

/* Returns whether anything changed. */
static bool
refresh(Group *group)
{
	Least old = group->least;

	group->least = group->members ? group->members->least : group->own_least;
	for (int side = 0; side < 2; side++)
		if (group->children[side])
			group->least = least_of_both(group->least, group->children[side]->least);
	return group->least.cpus != old.cpus || group->least.prediction != old.prediction;
}

static inline Group *
next_up(const Group *group)
{
	return group->above ? group->above : group->host;
}

static void
refresh_upwards(Group *group)
{
	while (group->entered && refresh(group))
		group = next_up(group);
}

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

	*link_to(above) = group;
	group->above = above->above;
	group->children[!side] = above;
	above->above = group;
	above->children[side] = between;
	if (between)
		between->above = above;
	refresh(above);
	refresh(group);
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
	refresh(group);
	while (group->above && height(group) > height(group->above))
		lift(group);
	refresh_upwards(next_up(group));
}

/* The caller refreshes the host. */
static void
leave(Group *group)
{
	Group **children = group->children;

	while (children[0] || children[1])
		lift(children[!children[0] || (children[1] && height(children[1]) > height(children[0]))]);
	*link_to(group) = NULL;
	group->entered = false;
	for (Group *above = group->above; above; above = above->above)
		refresh(above);
}

static inline void
set_lanes(Group *group, Lane *lanes)
{
	group->lanes = lanes;
	if (lanes)
		group->own_least = lanes_least(lanes);
}

void
queue_add(Queue *queue, Group *group, Task *task)
{
	if (dlist_is_empty(&group->tasks))
		dlist_push_tail(&queue->with_tasks, &group->link);
	dlist_push_tail(&group->tasks, &task->link);
	if (queue->indexed)
		set_lanes(group, lanes_add(&queue->filing, group->lanes, task));

	refresh_upwards(group);
	for (; group->host && !group->entered; group = group->host)
		enter(queue, group);
}

void
queue_remove(Queue *queue, Group *group, Task *task)
{
	dlist_delete(&task->link);
	if (queue->indexed)
		set_lanes(group, lanes_remove(&queue->filing, group->lanes, task));

	if (dlist_is_empty(&group->tasks))
	{
		dlist_delete(&group->link);
		for (; group->host && !group->members; group = group->host)
			leave(group);
	}
	refresh_upwards(group);
}

void
queue_repredict(Queue *queue, Group *group, Task *task, int64 prediction)
{
	task->prediction = prediction;
	lanes_note_prediction(&queue->filing, group->lanes, task);
	set_lanes(group, group->lanes);
	refresh_upwards(group);
}

void
queue_reorder(Queue *queue, Group *group)
{
	if (!group->entered)
		return;
	leave(group);
	enter(queue, group);
}

/* In order, the groups of a treap that may hold a better job than `best`. */
static Task *
find_below(const Queue *queue, const Group *group, const Gap *gap, Task *best)
{
	check_stack_depth();
	for (; group && gap_may_take(gap, group->least); group = group->children[1])
	{
		if (best && (!queue->filing.shortest_first || best->prediction <= group->least.prediction))
			break;
		if (group->children[0])
			best = find_below(queue, group->children[0], gap, best);
		if (best && !queue->filing.shortest_first)
			break;

		Task *task = group->members ? find_below(queue, group->members, gap, best)
									: lanes_find(&queue->filing, group->lanes, gap);

		if (task && (!best || task->prediction < best->prediction))
			best = task;
	}
	return best;
}

Task *
queue_find(const Queue *queue, const Gap *gap)
{
	return find_below(queue, queue->top.members, gap, NULL);
}
