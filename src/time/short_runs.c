#include "time/short_runs.h"

static void
note_buckets(ShortRuns *runs, const Buckets *buckets)
{
	int64 longest = 0;

	runs->buckets = buckets->count;
	runs->edges = new_array(TimestampTz, buckets->count + 2);
	for (int k = 0; k < buckets->count + 2; k++)
		runs->edges[k] = bucket_edge(buckets, Min(k, buckets->count));
	for (int k = 0; k < buckets->count; k++)
		longest = Max(longest, bucket_length(buckets, k));
	runs->highest_rate = 0x1p61 / (double) longest;
}

void
short_runs_begin(ShortRuns *runs, const Buckets *buckets, int share)
{
	if (runs->edges == NULL)
		note_buckets(runs, buckets);
	while (runs->sums.count <= share)
		*vector_push(runs->sums) = NULL;
	runs->sums.items[share] = new_array(int128, buckets->count + 1);
}

void
short_runs_move(ShortRuns *runs, int share, ExactSum *changes)
{
	int128 *sums = short_runs_of(runs, share);

	for (int k = 0; sums && k < runs->buckets; k++)
	{
		ExactSum amount = {sums[k]};

		exact_merge(&changes[k], &amount);
		if (k + 1 < runs->buckets)
			exact_subtract(&changes[k + 1], &amount);
		sums[k] = 0;
	}
}
