/* What a table of events says of the nodes at present, and of the time to come. */
#ifndef FAIRSHARE_ANSWER_PRESENT_NODES_H
#define FAIRSHARE_ANSWER_PRESENT_NODES_H

#include "answer/input/node_events.h"
#include "answer/input/nodes.h"

/* The outages and reservations that are not over, unless a site tells of them itself. It may have none. */
extern const NodeEvents *events_ahead(Question *question, const Machines *machines);

/* Whether it closes its nodes at that time, with no return that a plan could count on. */
extern bool event_closes_at(const NodeEvent *event, TimestampTz now);

/* A copy, in which the nodes of such events are out of service. With `by_any`, so are all that are wholly reserved. */
extern const Machines *machines_closed_by(const Machines *machines, const NodeEvents *events,
										  TimestampTz now, bool by_any);

#endif
