/*
 * A work plan: a budget shared out by weight among ordered steps, as H2O AutoML does.
 * Stored, it is the frozen flag and then the items by step, id and algorithm.
 */
#ifndef FAIRSHARE_WORK_PLAN_H
#define FAIRSHARE_WORK_PLAN_H

#include "common/name_table.h"
#include "common/value.h"

#define MAX_WORK_ITEMS 1000000

extern const ValueType work_plan_type;

typedef enum WorkScope
{
	SCOPE_ALL,
	SCOPE_GROUP,
	SCOPE_KIND,
	WORK_SCOPES,
} WorkScope;

/* The key is (id, algorithm). */
typedef struct WorkItem
{
	int64 step;
	const char *id;
	const char *algorithm;
	const char *kind;
	int64 priority_group;
	int64 weight;					   /* never negative */
	const int128 *totals[WORK_SCOPES]; /* of the weights that it is compared with */
} WorkItem;

/* A plan while it is built or used. It keeps the memory context that it was created in. */
typedef struct WorkPlan
{
	NameTable items;
	NameTable totals[WORK_SCOPES];
	bool frozen;
} WorkPlan;

extern void *work_plan_new(void);
extern void work_plan_add(WorkPlan *plan, const WorkItem *item);

/* Open a stored plan, and store one without the items of an algorithm, if that is not NULL. */
extern void *work_plan_open(const void *stored);
extern void *work_plan_store(const WorkPlan *plan, const char *without);

/* Items come by position in the order in which they were added. */
static inline WorkItem *
work_item(const WorkPlan *plan, int position)
{
	return name_payload(&plan->items, plan->items.entries.items[position]);
}

/* NULL if there is no such item; the second raises an error instead. */
extern WorkItem *work_find(const WorkPlan *plan, const char *id, const char *algorithm);
extern WorkItem *work_require(const WorkPlan *plan, const char *id, const char *algorithm);

/* An error if the plan is frozen. `action` completes "cannot ...". */
extern void work_plan_must_be_open(const WorkPlan *plan, const char *action);

/* The item's part of `whole`. */
extern double work_part(const WorkItem *item, WorkScope scope, double whole);

#endif
