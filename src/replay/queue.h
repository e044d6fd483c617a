/*
 * The waiting jobs: groups in an order that may change, and within each, order of submission.
 * Without a share tree there is one group.
 */
#ifndef FAIRSHARE_REPLAY_QUEUE_H
#define FAIRSHARE_REPLAY_QUEUE_H

#include "replay/lanes.h"

typedef struct Group
{
	dlist_head tasks;
	Lane *lanes;
	int share; /* in the tree; NO_SHARE for the jobs that have no rank */
} Group;

typedef struct Queue
{
	VECTOR(Group *) groups; /* those that are not empty, in order */
	bool indexed;			/* it keeps lanes */
	Filing filing;
	qsort_arg_comparator compare_groups;
	void *compare_state;
} Queue;

extern void queue_add(Queue *queue, Group *group, Task *task);
extern void queue_remove(Queue *queue, Group *group, Task *task);
extern void queue_repredict(Queue *queue, Group *group, Task *task, int64 prediction);

/* After the order of groups has changed. */
extern void queue_reorder(Queue *queue);

static inline Task *
queue_head(const Queue *queue)
{
	return queue->groups.count > 0 ? task_of(queue->groups.items[0]->tasks.head.next) : NULL;
}

/* Whether any job is at most this wide. */
extern bool queue_has_width(const Queue *queue, int64 cpus);

/* The first job that fits the gap or, with `shortest_first`, the first of the shortest; or NULL. */
extern Task *queue_find(const Queue *queue, const Gap *gap);

#endif
