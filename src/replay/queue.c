#include "replay/queue.h"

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
	if (queue->indexed)
		group->lanes = lanes_add(&queue->filing, group->lanes, task);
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
	if (queue->indexed)
		group->lanes = lanes_remove(&queue->filing, group->lanes, task);
}

void
queue_repredict(Queue *queue, Group *group, Task *task, int64 prediction)
{
	task->prediction = prediction;
	lanes_note_prediction(&queue->filing, group->lanes, task);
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
		if (lanes_narrowest(queue->groups.items[i]->lanes) <= cpus)
			return true;
	return false;
}

Task *
queue_find(const Queue *queue, const Gap *gap)
{
	bool shortest = queue->filing.shortest_first;
	Task *best = NULL;

	for (int i = 0; i < queue->groups.count && (shortest || !best); i++)
	{
		Task *task = lanes_find(&queue->filing, queue->groups.items[i]->lanes, gap);

		if (task && (!best || task->prediction < best->prediction))
			best = task;
	}
	return best;
}
