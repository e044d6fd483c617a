/*
 * The waiting jobs: groups in an order that may change, and within each, order of submission.
 * Without a share tree all jobs are in the top group.
 *
 * A group holds either jobs or other groups, as its share does. Its members with waiting jobs form a
 * treap in their order, so that one can move without the others, and a search can skip many at once.
 */
#ifndef FAIRSHARE_SIM_CPUS_QUEUE_H
#define FAIRSHARE_SIM_CPUS_QUEUE_H

#include "sim/cpus/lanes.h"

/* A ShortestByWidth as it is kept. */
typedef VECTOR(Least) Steps;

typedef struct Group
{
	int share; /* in the tree; NO_SHARE for the jobs that have no rank */
	struct Group *host;
	struct Group *members;

	dlist_head tasks;
	Lanes lanes;		/* the same jobs, if the queue is indexed */
	Steps own_steps;	/* of its lanes */
	bool lanes_changed; /* since those were found */
	dlist_node link;	/* among the groups with tasks */

	/* In the treap of its host's members */
	bool entered;
	bool stale; /* its steps, and so those of all above it */
	struct Group *above;
	struct Group *children[2];
	Steps steps; /* of the group and all below it */
} Group;

typedef struct Queue
{
	Group top;
	dlist_head with_tasks; /* in no order */
	bool indexed;		   /* it keeps lanes */
	bool
		shortest_first; /* the best job to backfill is not the first, but the first of the shortest */
	int32 arrivals;
	bool (*goes_before)(const Group *a, const Group *b, void *state); /* of two with one host */
	void *order_state;
} Queue;

extern void queue_add(Queue *queue, Group *group, Task *task);
extern void queue_remove(Queue *queue, Group *group, Task *task);
extern void queue_repredict(Group *group, Task *task, int64 prediction);

/* After a change to what orders this group, and no other. */
extern void queue_reorder(Queue *queue, Group *group);

static inline Task *
queue_head(const Queue *queue)
{
	const Group *group = &queue->top;

	while (group->members)
	{
		group = group->members;
		while (group->children[0])
			group = group->children[0];
	}
	return dlist_is_empty(unconstify(dlist_head *, &group->tasks))
			   ? NULL
			   : task_of(group->tasks.head.next);
}

/* False only if no job of an indexed queue is at most this wide. */
extern bool queue_may_have_width(Queue *queue, int64 cpus);

/* The best job that fits the gap, or NULL. */
extern Task *queue_find(Queue *queue, const Gap *gap);

#endif
