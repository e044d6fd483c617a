/* The nodes as they were when some jobs came: which there were, and when each was out of service. */
#ifndef FAIRSHARE_ANSWER_PAST_NODES_H
#define FAIRSHARE_ANSWER_PAST_NODES_H

#include "answer/input/node_events.h"
#include "answer/input/nodes.h"

typedef VECTOR(Period) Absences;

/* Jobs give way to a planned absence beforehand. One that is listed is written with the reservations. */
typedef enum AbsenceKind
{
	UNPLANNED,
	PLANNED,
	LISTED,
	ABSENCE_KINDS,
} AbsenceKind;

typedef struct PastNode
{
	const Machine *row;	  /* that holds for most of the time */
	const Machine *today; /* or NULL */
	Absences present;	  /* the times of all its rows */
	Absences by_kind[ABSENCE_KINDS];
	Absences all; /* those of every kind together */
	bool serves;  /* it takes jobs in the replay */
} PastNode;

typedef struct PastNodes
{
	Machines machines;		  /* by name. One that is out of service here was so all the time */
	const NodeEvents *events; /* may be NULL */
	NameTable nodes;		  /* the payload is a PastNode */
	Absences of_all;	  /* when none was up, so that a further one would not have been either */
	bool has_other_sizes; /* some nodes are not as they are today, or are gone */
	bool is_eventful;	  /* an outage or a reservation lies in the time of the jobs */
	const char *unknown; /* a node that the cluster had, and of which nothing else tells; or NULL */
} PastNodes;

/* `during` is from the jobs' first submission to their last end. */
extern const PastNodes *past_nodes(const Jobs *jobs, const Machines *machines, Period during);

/* Its outages and maintenance, in order and apart. */
extern Absences past_absences(const PastNodes *past, const char *node);

static inline PastNode *
past_node_at(const PastNodes *past, int number)
{
	return name_payload(&past->nodes, past->nodes.entries.items[number]);
}

/* Whether its state says that it is out for a maintenance. */
static inline bool
machine_is_in_maintenance(const Machine *machine)
{
	return machine->state && strcasestr(machine->state, "maint");
}

#endif
