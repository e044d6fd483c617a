#include "answer/recent_jobs.h"

#include "job/pack.h"
#include "lib/binaryheap.h"

typedef struct RecentJob
{
	Span packed;
	TimestampTz ended;
	int64 row;
	bool is_missed;
} RecentJob;

struct RecentJobs
{
	binaryheap *heap; /* the first to have ended is on top */
	int most;
	TimestampTz forgotten; /* the last end of a job that is not kept */
	RecentVisitor forget;
	void *state;
	MemoryContext context;
	MemoryContext scratch;
};

static int
compare_ends(Datum a, Datum b, void *unused)
{
	return three_way(((RecentJob *) DatumGetPointer(b))->ended,
					 ((RecentJob *) DatumGetPointer(a))->ended);
}

RecentJobs *
recent_jobs_new(int most, RecentVisitor forget, void *state)
{
	MemoryContext context = scratch_context(), caller = MemoryContextSwitchTo(context);
	RecentJobs *recent = palloc(sizeof(RecentJobs));

	*recent = (RecentJobs){binaryheap_allocate(most + 1, compare_ends, NULL),
						   most,
						   DT_NOBEGIN,
						   forget,
						   state,
						   context,
						   scratch_context()};
	MemoryContextSwitchTo(caller);
	return recent;
}

static void
visit_one(const RecentJobs *recent, const RecentJob *job, RecentVisitor visit)
{
	MemoryContext caller = MemoryContextSwitchTo(recent->scratch);
	JobRecord record = job_unpack(job->packed);

	CHECK_FOR_INTERRUPTS();
	visit(&record, job->row, recent->state);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(recent->scratch);
}

void
recent_jobs_offer(RecentJobs *recent, const JobRecord *job, int64 row, TimestampTz ended,
				  bool is_missed)
{
	if (ended <= recent->forgotten)
	{
		if (is_missed)
			recent->forget(job, row, recent->state);
		return;
	}

	RecentJob *kept = MemoryContextAlloc(recent->context, sizeof(RecentJob));

	*kept = (RecentJob){job_pack(job, ALL_JOB_COLUMNS, recent->context), ended, row, is_missed};
	binaryheap_add(recent->heap, PointerGetDatum(kept));
	if (recent->heap->bh_size <= recent->most)
		return;

	RecentJob *first = (RecentJob *) DatumGetPointer(binaryheap_remove_first(recent->heap));

	recent->forgotten = Max(recent->forgotten, first->ended);
	if (first->is_missed)
		visit_one(recent, first, recent->forget);
	pfree(unconstify(char *, first->packed.data));
	pfree(first);
}

void
recent_jobs_finish(RecentJobs *recent, RecentVisitor visit)
{
	for (int i = 0; i < recent->heap->bh_size; i++)
	{
		const RecentJob *job = (RecentJob *) DatumGetPointer(recent->heap->bh_nodes[i]);

		if (job->ended > recent->forgotten)
			visit_one(recent, job, visit);
		else if (job->is_missed)
			visit_one(recent, job, recent->forget);
	}
	MemoryContextDelete(recent->context);
}
