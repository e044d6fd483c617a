/*
 * The bookings of one backfill pass: nodes that are set aside for a waiting job's earliest start.
 * They matter only to a later job that has room now, so they are promised in order, and made when
 * such a job turns up.
 */
#ifndef FAIRSHARE_SIM_NODES_BOOKINGS_H
#define FAIRSHARE_SIM_NODES_BOOKINGS_H

#include "sim/nodes/run.h"

typedef struct Bookings Bookings;

extern Bookings *bookings_new(Run *run);
extern void bookings_promise(Bookings *bookings, NodeJob *job, const PartitionChoice *choice);
extern void bookings_make(Bookings *bookings);

/* At the end of the pass. */
extern void bookings_lift(Bookings *bookings);

/* Between passes: these were given back before their time. */
extern void bookings_note_release(Bookings *bookings, const Allotment *allotments);

/* The same if it is not known what. */
extern void bookings_forget(Bookings *bookings);

#endif
