/* With the option book_licences, a booking has a job's licences as well as its nodes. */
#include "sim/nodes/run.h"

static bool
books_licences(const Run *run, const NodeJob *job)
{
	return job->licences && run->site->settings.books_licences;
}

bool
run_yields_licences(const Run *run, NodeJob *job, const PartitionChoice *choice)
{
	int64 now = run->engine.now;
	int taken;

	job->yielded_licence = books_licences(run, job) &&
						   licences_earliest(job->licences, now, choice->duration, &taken) != now;
	return job->yielded_licence;
}

Allotment *
run_earliest(Run *run, const NodeJob *job, const PartitionChoice *choice, int64 until, int64 *start,
			 int *taken)
{
	int64 duration = choice_least_time(choice);

	*taken = ALL_NEEDS;
	if (!books_licences(run, job))
		return search_earliest(run->search, &choice->ask, duration, until, start);

	/* Licences and nodes put the start off in turn, until both are free. */
	int64 from = licences_earliest(job->licences, run->engine.now, duration, taken);

	while (from < until)
	{
		Allotment *allotments =
			search_earliest_from(run->search, &choice->ask, duration, from, until, start);

		if (allotments == NULL)
			break;
		from = licences_earliest(job->licences, *start, duration, taken);
		if (from == *start)
			return allotments;
		allotments_free(allotments);
	}
	return NULL;
}

void
run_book_licences(const Run *run, const NodeJob *job, int taken, int64 start, int64 duration,
				  int sign)
{
	if (books_licences(run, job))
		licences_book(job->licences, taken, start, start + duration, sign);
}
