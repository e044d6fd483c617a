/*
 * The siblings that want more, in the order in which they get it.
 *
 * Those at the lowest level form a group, and rise together: a unit of level gives each its own rate
 * of every resource. Each has the level of its next event. If one falls below the group, that is
 * paused until the lower ones have caught up.
 */
#ifndef FAIRSHARE_SHARE_DRF_SIBLINGS_H
#define FAIRSHARE_SHARE_DRF_SIBLINGS_H

#include "common/exact_sum.h"
#include "common/memory.h"
#include "lib/binaryheap.h"

/* Levels and amounts within this relative distance are equal. */
#define NEARLY 1e-12

typedef struct Level
{
	bool weighted; /* all within guarantees come first, then the higher priorities */
	int64 priority;
	double height;
} Level;

typedef struct Sibling
{
	Level level; /* at which it was offered */
	double rise; /* from there to its next event */
	double
		*rates; /* for a unit of level: of each resource, what it is given and then what it holds */
	int64 joined_at; /* by its family's clock; 0 while it is in no group */
} Sibling;

typedef struct SiblingGroup
{
	Level level;
	int members;
	int64 paused_at;
	ExactSum *rates; /* exact, so that one is 0 when nobody takes that resource */
} SiblingGroup;

typedef struct SiblingQueue
{
	int width; /* of the rates */
	int64 clock;
	binaryheap *waiting;
	binaryheap *events;
	SiblingGroup rising;
	VECTOR(SiblingGroup) paused; /* the highest first */
} SiblingQueue;

extern SiblingQueue *siblings_new(int members, int width);
extern void siblings_reset(SiblingQueue *siblings);

/* Enter one that is in no group. It stays in place, and unchanged, until it is due or all are reset. */
extern void siblings_offer(SiblingQueue *siblings, Sibling *sibling);

/* Take out one whose event has come; NULL if there is none. */
extern Sibling *siblings_take_due(SiblingQueue *siblings);

/* Form the group that rises next, and return how far it rises until something happens; -1 if none does. */
extern double siblings_regroup(SiblingQueue *siblings);

/* How far it has risen since it was offered. */
extern double siblings_risen(const SiblingQueue *siblings, const Sibling *sibling);

#endif
