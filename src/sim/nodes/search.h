/* Where a job fits on the machine of nodes: now, or at the earliest. */
#ifndef FAIRSHARE_SIM_NODES_SEARCH_H
#define FAIRSHARE_SIM_NODES_SEARCH_H

#include "sim/nodes/nodes.h"

typedef struct Search Search;

extern Search *search_new(const Nodes *nodes);

/* Whether it would fit now, but for the bookings. */
extern bool search_has_room(Search *search, const NodeAsk *ask);

/* Whether it would for so long: beside the bookings, and but for them. */
extern bool search_fits(Search *search, const NodeAsk *ask, int64 duration);
extern bool search_fits_unbooked(Search *search, const NodeAsk *ask, int64 duration);

/* Its allotments if it starts now, on no node among the `withdrawn`, which may be NULL; or NULL. */
extern Allotment *search_now(Search *search, const NodeAsk *ask, int64 duration,
							 const uint64 *withdrawn);

/* The same at the earliest time before `until`, which is put in `start`. */
extern Allotment *search_earliest(Search *search, const NodeAsk *ask, int64 duration, int64 until,
								  int64 *start);

/* The same from a later time on. */
extern Allotment *search_earliest_from(Search *search, const NodeAsk *ask, int64 duration,
									   int64 from, int64 until, int64 *start);

/* A search remembers what found no room. Tell it when anything is given back, or time has passed. */
extern void search_forget(Search *search);

#endif
