#include "sim/nodes/shortening.h"

/* A limit that is cut has whole minutes, as in Slurm. Room that was made by pre-empting is for all of it. */
static int64
longest_that_fits(const Nodes *nodes, const PartitionChoice *choice, const Allotment *allotments)
{
	int64 least = choice_least_time(choice);

	if (least == choice->duration ||
		allotments_fit(nodes, &choice->ask, allotments, nodes->now, choice->duration) ||
		!allotments_fit(nodes, &choice->ask, allotments, nodes->now, least))
		return choice->duration;

	int64 low = least / SECS_PER_MINUTE, high = choice->duration / SECS_PER_MINUTE;

	while (low < high)
	{
		int64 middle = high - (high - low) / 2;

		if (allotments_fit(nodes, &choice->ask, allotments, nodes->now, middle * SECS_PER_MINUTE))
			low = middle;
		else
			high = middle - 1;
	}
	return Max(low * SECS_PER_MINUTE, least);
}

bool
run_start_shortened(Run *run, NodeJob *job, PartitionChoice *choice, Allotment *allotments,
					bool backfilled)
{
	int64 asked = choice->duration;

	choice->duration = longest_that_fits(run->nodes, choice, allotments);
	if (run_start(run, job, choice, allotments, backfilled))
		return true;
	choice->duration = asked;
	return false;
}
