/*
 * What advance reservations leave of one node to a job. One that names none may not overlap any
 * with its time limit, whoever it belongs to. Of a node that is reserved in part it may use the
 * other cpus, unless it is exclusive.
 */
#ifndef FAIRSHARE_SIM_NODES_RESERVED_ROOM_H
#define FAIRSHARE_SIM_NODES_RESERVED_ROOM_H

#include "sim/nodes/calendar.h"
#include "sim/nodes/nodes.h"

/* Of these amounts, what it may have from `start` to `end`, perhaps in `buffer`; NULL if it is barred. */
extern const int64 *reserved_room(const NodeState *node, const NodeAsk *ask, int64 start, int64 end,
								  const int64 *free, int64 *buffer);

/* It is barred at every time from `start` until this one, which may be NEVER. */
extern int64 reserved_until(const NodeState *node, const NodeAsk *ask, int64 start, int64 duration);

/* Of those of others that hold the node or some of it in that time, the last to end; or NULL. */
extern const NodeStretch *reserved_by(const NodeState *node, const NodeAsk *ask, int64 start,
									  int64 end);

/* The first time after that one at which they may leave it more, or NEVER. */
extern int64 reserved_next_turn(const NodeState *node, const NodeAsk *ask, int64 time);

#endif
