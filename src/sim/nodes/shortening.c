#include "sim/nodes/shortening.h"

/* A limit that is cut has whole minutes, as in Slurm. Room that was made by pre-empting is for all of it. */
static int64
longest_that_fits(const Nodes *nodes, const Choice *choice, const Grant *grants)
{
	int64 least = choice_least_time(choice);

	if (least == choice->duration ||
		grants_fit(nodes, &choice->ask, grants, nodes->now, choice->duration) ||
		!grants_fit(nodes, &choice->ask, grants, nodes->now, least))
		return choice->duration;

	int64 low = least / SECS_PER_MINUTE, high = choice->duration / SECS_PER_MINUTE;

	while (low < high)
	{
		int64 middle = high - (high - low) / 2;

		if (grants_fit(nodes, &choice->ask, grants, nodes->now, middle * SECS_PER_MINUTE))
			low = middle;
		else
			high = middle - 1;
	}
	return Max(low * SECS_PER_MINUTE, least);
}

bool
run_start_shortened(Run *run, NodeJob *job, Choice *choice, Grant *grants, bool backfilled)
{
	int64 asked = choice->duration;

	choice->duration = longest_that_fits(run->nodes, choice, grants);
	if (run_start(run, job, choice, grants, backfilled))
		return true;
	choice->duration = asked;
	return false;
}
