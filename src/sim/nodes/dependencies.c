#include "sim/nodes/dependencies.h"

/* With what the search for cycles needs. */
typedef struct NamedJobsEntry
{
	NamedJobs named;
	int left;			  /* of its jobs, that are not yet known to be able to end */
	VECTOR(int) awaiting; /* jobs */
} NamedJobsEntry;

void
dependencies_init(Dependencies *dependencies)
{
	name_table_init(dependencies, sizeof(NamedJobsEntry));
}

static NamedJobs *
jobs_named(Dependencies *dependencies, Span id)
{
	const NameEntry *entry = name_table_enter(dependencies, id);
	NamedJobs *named = name_payload(dependencies, entry);

	named->id = entry->name;
	return named;
}

/* 13_4 is a task of the array 13. */
void
dependencies_enter(Dependencies *dependencies, NodeJob *job)
{
	Strings after = job->details->after;
	const char *mark = strrchr(job->id, '_');

	job->runs = jobs_named(dependencies, span_of(job->id));
	job->runs->unfinished++;
	if (mark)
	{
		job->array = jobs_named(dependencies, (Span){job->id, (int) (mark - job->id)});
		job->array->unfinished++;
	}
	job->after = after.count > 0 ? new_array(NamedJobs *, after.count) : NULL;
	for (int i = 0; i < after.count; i++)
		job->after[i] = jobs_named(dependencies, span_of(after.items[i]));
}

void
dependencies_note_start(const NodeJob *job)
{
	if (job->array)
		job->array->running++;
}

void
dependencies_leave(const NodeJob *job)
{
	if (job->runs)
		job->runs->unfinished--;
	if (job->array)
		job->array->unfinished--;
}

void
dependencies_note_end(const NodeJob *job)
{
	dependencies_leave(job);
	if (job->array)
		job->array->running--;
}

typedef struct Unwinding
{
	int *awaited; /* by job: how many ids it still waits for */
	JobOrder able;
} Unwinding;

static void
let_end(Unwinding *unwinding, NamedJobs *named)
{
	NamedJobsEntry *entry = (NamedJobsEntry *) named;

	if (named == NULL || --entry->left > 0)
		return;
	named->doomed = false;
	for (int i = 0; i < entry->awaiting.count; i++)
		if (--unwinding->awaited[entry->awaiting.items[i]] == 0)
			*vector_push(unwinding->able) = entry->awaiting.items[i];
}

/* Tell those that the job waits for. Returns how many of them must end. */
static int
note_awaiting(const NodeJob *job, int position)
{
	int count = 0;

	for (int i = 0; i < job->details->after.count; i++)
		if (are_unfinished(job->after[i]))
		{
			*vector_push(((NamedJobsEntry *) job->after[i])->awaiting) = position;
			count++;
		}
	return job->details->after_any ? Min(count, 1) : count;
}

/* Let every job end that waits for nothing, again and again. What is left is doomed. */
JobOrder
dependencies_find_cycles(Dependencies *dependencies, const NodeJob *jobs, int count)
{
	Unwinding unwinding = {new_array(int, count)};

	for (int i = 0; i < dependencies->entries.count; i++)
	{
		NamedJobsEntry *entry = name_payload(dependencies, dependencies->entries.items[i]);

		entry->left = entry->named.unfinished;
		entry->named.doomed = entry->left > 0;
	}
	for (int job = 0; job < count; job++)
	{
		CHECK_FOR_INTERRUPTS();
		if (job_is_waiting(&jobs[job]) && dependency_awaited(&jobs[job]))
			unwinding.awaited[job] = note_awaiting(&jobs[job], job);
		if (unwinding.awaited[job] == 0)
			*vector_push(unwinding.able) = job;
	}
	for (int next = 0; next < unwinding.able.count; next++)
	{
		const NodeJob *job = &jobs[unwinding.able.items[next]];

		CHECK_FOR_INTERRUPTS();
		let_end(&unwinding, job->runs);
		let_end(&unwinding, job->array);
	}
	return unwinding.able;
}
