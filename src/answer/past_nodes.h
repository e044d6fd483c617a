/* The nodes as they were when some jobs came: which there were, and when each was out of service. */
#ifndef FAIRSHARE_ANSWER_PAST_NODES_H
#define FAIRSHARE_ANSWER_PAST_NODES_H

#include "answer/input/node_events.h"
#include "answer/input/nodes.h"

typedef VECTOR(Period) Absences;

typedef struct PastNodes
{
	Machines machines;		  /* by name. One that is out of service here was so all the time */
	const NodeEvents *events; /* may be NULL */
	NameTable nodes;
	Absences of_all;	  /* when none was up, so that a further one would not have been either */
	bool has_other_sizes; /* some nodes are not as they are today, or are gone */
	bool is_eventful;	  /* an outage or a reservation lies in the time of the jobs */
	const char *unknown; /* a node that the cluster had, and of which nothing else tells; or NULL */
} PastNodes;

/* `during` is from the jobs' first submission to their last end. */
extern const PastNodes *past_nodes(const Jobs *jobs, const Machines *machines, Period during);

/* Its outages and maintenance, in order and apart. */
extern Absences past_absences(const PastNodes *past, const char *node);

/* As elements of the option `reservations`: all absences but for the events' own reservations. */
extern void past_write_outages(StringInfo json, const PastNodes *past);

/* The option `reservations` of the dated rows that plan a maintenance after that time; nothing if there are none. */
extern Span maintenance_ahead(const Machines *machines, TimestampTz now);

#endif
