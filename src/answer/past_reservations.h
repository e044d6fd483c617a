/* Reservations and outages as the simulator's option `reservations`: those of the past, and those that nodes' rows plan. */
#ifndef FAIRSHARE_ANSWER_PAST_RESERVATIONS_H
#define FAIRSHARE_ANSWER_PAST_RESERVATIONS_H

#include "answer/past_nodes.h"

/* The option `reservations`, as JSON to lay over the others; without data if none of that time is known. */
extern Span past_reservations(const PastNodes *past, Period period);

/* The same for the dated rows that plan a maintenance after that time. */
extern Span maintenance_ahead(const Machines *machines, TimestampTz now);

#endif
