/* What is shared out of each resource: as the option `capacity` says, or what the nodes have, or what is in use. */
#ifndef FAIRSHARE_ANSWER_CAPACITY_H
#define FAIRSHARE_ANSWER_CAPACITY_H

#include "answer/input/supply.h"

typedef enum CapacitySource
{
	OF_USE,
	OF_OPTION,
	OF_NODES,
	OF_PAST, /* only in words */
} CapacitySource;

/* By resource that is counted, and in its unit. */
typedef struct Capacities
{
	double amounts[MAX_COUNTED]; /* at present; NaN for what is in use */
	CapacitySource sources[MAX_COUNTED];
	Supply *supplies[MAX_COUNTED]; /* over a period, if the nodes' past is known */
} Capacities;

/* What the option says of it; or NaN. */
extern double capacity_given(const Question *question, const Counted *resource);

/* Whether the option `unit` leaves that open. */
extern bool amounts_may_be_cpus(const Question *question);

/* Of the nodes in these partitions, at present. `machines` and `events` may be NULL. */
extern Capacities capacities_find(Question *question, const Counting *counting,
								  const Machines *machines, const NodeEvents *events,
								  Strings partitions);

extern bool capacities_have_past(const Capacities *capacities);

/* The mean over a part of the period; NaN for what is in use. */
extern double capacity_during(const Capacities *capacities, int resource, Period during);

/* As it follows "against". The period is empty for the present. */
extern const char *capacities_in_words(const Capacities *capacities, const Counting *counting,
									   Period during);

/* That much of one resource, as a value. A fraction of its smallest unit is rounded up. */
extern void capacity_enter(Resources *value, const char *name, const Counted *resource,
						   double amount);

#endif
