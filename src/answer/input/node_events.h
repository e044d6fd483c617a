/* What happened to the nodes: from a site's listings, or from the table beside that of the nodes. */
#ifndef FAIRSHARE_ANSWER_NODE_EVENTS_H
#define FAIRSHARE_ANSWER_NODE_EVENTS_H

#include "answer/input/jobs.h"
#include "read/slurm/events.h"
#include "resource/resources.h"
#include "time/buckets.h"

#define EVENTS_SUFFIX "_events"

/* Its text is in the server's encoding. What is not told is NULL. */
typedef struct NodeEvent
{
	NodeEventKind kind;
	const char *name;
	const char *nodes; /* a host list */
	const Resources *resources;
	Strings shares; /* that a reservation is for */
	Period during;
	double unused; /* the part of a reservation that no job used; NaN if that is left to the jobs */
	const char *id; /* by which a job may name a reservation too */
} NodeEvent;

/* Whether it is the controller that is down. */
static inline bool
event_is_stop(const NodeEvent *event)
{
	return event->kind == EVENT_DOWN && event->name == NULL && event->nodes == NULL;
}

typedef struct NodeEvents
{
	const char *source;		/* for messages */
	VECTOR(NodeEvent) list; /* by their starts */
} NodeEvents;

#define for_each_event(event, events)                                                              \
	for (const NodeEvent *(event) = (events)->list.items;                                          \
		 (event) < (events)->list.items + (events)->list.count; (event)++)

/* The table's columns, and the words in the first. */
#define EVENT_COLUMNS 9
extern const char *const event_columns[EVENT_COLUMNS];
extern const char *const event_kind_names[];

/* These return NULL if there is no such file or table. Files tell only of the site's window. */
extern const NodeEvents *events_of_site(Question *question, JobInputs jobs);
extern const NodeEvents *events_of_table(Question *question, Period period);

/* Whether load or slurmdbd's script made it. */
extern bool events_table_is_slurms(const UserTable *table);

/* The nodes that it names. */
extern Strings event_hosts(const NodeEvents *events, const NodeEvent *event);

/* Cut the buckets where what was up depends on what jobs used. `events` may be NULL. */
extern void events_cut(const NodeEvents *events, Buckets *buckets);

#endif
