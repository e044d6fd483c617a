/* Reservations and outages as the simulator's option `reservations`: those of the past, and those to come. */
#ifndef FAIRSHARE_ANSWER_PAST_RESERVATIONS_H
#define FAIRSHARE_ANSWER_PAST_RESERVATIONS_H

#include "answer/past_nodes.h"

/* The option `reservations`, as JSON to lay over the others; without data if none of that time is known. */
extern Span past_reservations(const PastNodes *past, Period period);

/* The same for a plan: those that the options have, the dated rows' maintenance after that time, and events_ahead. */
extern Span reservations_ahead(Span options, const Machines *machines, const NodeEvents *events,
							   TimestampTz now);

#endif
