/* Sending an aggregate to each foreign table below the one that a query reads. */
#ifndef FAIRSHARE_ANSWER_SHARDS_H
#define FAIRSHARE_ANSWER_SHARDS_H

#include "common/compat.h"

/*
 * A query that selects nothing but this aggregate, written as SQL, over one table. It gives a row for each
 * foreign table that takes the aggregate, and one for all other rows. Any of them may be NULL.
 */
extern const char *query_by_shard(const char *aggregate, const char *table, const char *condition);

#endif
