/* Which limit stops a job, in sentences with its figures. */
#ifndef FAIRSHARE_SIM_NODES_LIMIT_WORDS_H
#define FAIRSHARE_SIM_NODES_LIMIT_WORDS_H

#include "sim/nodes/node_job.h"

/* At the site's origin. */
extern const char *breach_in_words(const Site *site, const PartitionChoice *choice, Breach breach);

#endif
