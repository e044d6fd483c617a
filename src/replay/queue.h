/*
 * The waiting jobs: groups in an order that may change, and within each, order of submission.
 * Without a share tree there is one group.
 *
 * Backfilling must find the next job that is narrow and short enough without reading the queue. So
 * a group also files its jobs in a lane per width, where a tree of least predictions finds the
 * first short one. A search costs a step for each width that fits, however many jobs wait.
 */
#ifndef FAIRSHARE_REPLAY_QUEUE_H
#define FAIRSHARE_REPLAY_QUEUE_H

#include "replay/engine.h"

typedef struct Group
{
	dlist_head tasks;
	VECTOR(struct Lane *) lanes; /* those that are not empty, by width */
	int share;					 /* in the tree; NO_SHARE for the jobs that have no rank */
} Group;

typedef struct Queue
{
	VECTOR(Group *) groups;		 /* those that are not empty, in order */
	VECTOR(struct Lane *) spare; /* lanes */
	bool indexed;				 /* it keeps lanes */
	qsort_arg_comparator compare_groups;
	void *compare_state;
} Queue;

extern void queue_add(Queue *queue, Group *group, Task *task);
extern void queue_remove(Queue *queue, Group *group, Task *task);
extern void queue_repredict(Group *group, Task *task, int64 prediction);

/* After the order of groups has changed. */
extern void queue_reorder(Queue *queue);

static inline Task *
queue_head(const Queue *queue)
{
	return queue->groups.count > 0 ? task_of(queue->groups.items[0]->tasks.head.next) : NULL;
}

/* What may be backfilled: at most `free` wide, and at most `window` long or else `extra` wide. */
typedef struct Gap
{
	int64 free;
	int64 window;
	int64 extra;
} Gap;

/* Whether any job is at most this wide. */
extern bool queue_has_width(const Queue *queue, int64 cpus);

/* The first job that fits the gap or, with `shortest`, the first of the shortest; or NULL. */
extern Task *queue_find(const Queue *queue, const Gap *gap, bool shortest);

#endif
