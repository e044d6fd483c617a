/* What is shared out of each resource: as the option `capacity` says, or what the nodes have, or what is in use. */
#ifndef FAIRSHARE_ANSWER_CAPACITY_H
#define FAIRSHARE_ANSWER_CAPACITY_H

#include "answer/input/counted.h"
#include "answer/input/nodes.h"

typedef enum CapacitySource
{
	OF_USE,
	OF_OPTION,
	OF_NODES,
} CapacitySource;

/* By resource that is counted, and in its unit. */
typedef struct Capacities
{
	double amounts[MAX_COUNTED]; /* NaN for what is in use */
	CapacitySource sources[MAX_COUNTED];
} Capacities;

/* What the option says of it; or NaN. */
extern double capacity_given(const Question *question, const Counted *resource);

/* Whether the option `unit` leaves that open. */
extern bool amounts_may_be_cpus(const Question *question);

/* Of the nodes in these partitions. `machines` may be NULL. */
extern Capacities capacities_find(Question *question, const Counting *counting,
								  const Machines *machines, Strings partitions);

/* As it follows "against". */
extern const char *capacities_in_words(const Capacities *capacities, const Counting *counting,
									   bool over_time);

/* That much of one resource, as a value. A fraction of its smallest unit is rounded up. */
extern void capacity_enter(Resources *value, const char *name, const Counted *resource,
						   double amount);

#endif
