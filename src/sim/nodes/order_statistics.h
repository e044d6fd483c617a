/* The n-th smallest number in each of many ranges of one array, however they nest or overlap. */
#ifndef FAIRSHARE_SIM_NODES_ORDER_STATISTICS_H
#define FAIRSHARE_SIM_NODES_ORDER_STATISTICS_H

#include "common/memory.h"

typedef struct RankQuery
{
	int from;
	int to;	  /* just past the range */
	int rank; /* 0 for its smallest */
	int64 *answer;
} RankQuery;

typedef VECTOR(RankQuery) RankQueries;

/* No number is negative. Both they and the queries are used up. */
extern void answer_rank_queries(int64 *numbers, int count, RankQueries *queries);

#endif
