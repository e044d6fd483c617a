/* The reservations of a site's past, for a replay on nodes. */
#ifndef FAIRSHARE_ANSWER_PAST_RESERVATIONS_H
#define FAIRSHARE_ANSWER_PAST_RESERVATIONS_H

#include "answer/scheduling.h"

/* The option `reservations`, as JSON to lay over the others; without data if none of that time is known. */
extern Span past_reservations(const Scheduling *scheduling, Period period);

#endif
