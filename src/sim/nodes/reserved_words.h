/* What advance reservations have to do with a job's wait, in sentences. None says whom one is for. */
#ifndef FAIRSHARE_SIM_NODES_RESERVED_WORDS_H
#define FAIRSHARE_SIM_NODES_RESERVED_WORDS_H

#include "sim/nodes/kept_out.h"

/* Of a choice that they keep out now. */
extern const char *kept_out_in_words(const Run *run, const PartitionChoice *choice);

/* Whether it would never start, even on idle nodes. */
extern bool is_kept_out_for_good(const Run *run, const PartitionChoice *choice);

/* If there is room for it now but for reservations, which one that is; otherwise NULL. */
extern const char *reserved_room_in_words(const Run *run, const PartitionChoice *choice);

#endif
