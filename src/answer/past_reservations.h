/* The reservations and outages of a site's past, for a replay on nodes. */
#ifndef FAIRSHARE_ANSWER_PAST_RESERVATIONS_H
#define FAIRSHARE_ANSWER_PAST_RESERVATIONS_H

#include "answer/past_nodes.h"

/* The option `reservations`, as JSON to lay over the others; without data if none of that time is known. */
extern Span past_reservations(const PastNodes *past, Period period);

#endif
