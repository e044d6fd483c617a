#include "sim/nodes/gates.h"

/* While cycles are looked for. */
typedef struct GateEntry
{
	Gate gate;
	int left;			  /* of its jobs, that are not yet known to be able to end */
	VECTOR(int) awaiting; /* jobs */
} GateEntry;

void
gates_init(Gates *gates)
{
	name_table_init(gates, sizeof(GateEntry));
}

static Gate *
gate_named(Gates *gates, Span id)
{
	const NameEntry *entry = name_table_enter(gates, id);
	Gate *gate = name_payload(gates, entry);

	gate->id = entry->name;
	return gate;
}

/* 13_4 is a task of the array 13. */
void
gates_enter(Gates *gates, NodeJob *job)
{
	Strings after = job->details->after;
	const char *mark = strrchr(job->id, '_');

	job->own_gate = gate_named(gates, span_of(job->id));
	job->own_gate->unfinished++;
	if (mark)
	{
		job->array_gate = gate_named(gates, (Span){job->id, (int) (mark - job->id)});
		job->array_gate->unfinished++;
	}
	job->after = after.count > 0 ? new_array(Gate *, after.count) : NULL;
	for (int i = 0; i < after.count; i++)
		job->after[i] = gate_named(gates, span_of(after.items[i]));
}

void
gates_note_start(const NodeJob *job)
{
	if (job->array_gate)
		job->array_gate->running++;
}

void
gates_leave(const NodeJob *job)
{
	if (job->own_gate)
		job->own_gate->unfinished--;
	if (job->array_gate)
		job->array_gate->unfinished--;
}

void
gates_note_end(const NodeJob *job)
{
	gates_leave(job);
	if (job->array_gate)
		job->array_gate->running--;
}

typedef struct Unwinding
{
	int *awaited; /* by job: how many ids it still waits for */
	JobOrder able;
} Unwinding;

static void
let_end(Unwinding *unwinding, Gate *gate)
{
	GateEntry *entry = (GateEntry *) gate;

	if (gate == NULL || --entry->left > 0)
		return;
	gate->doomed = false;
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
		if (gate_is_shut(job->after[i]))
		{
			*vector_push(((GateEntry *) job->after[i])->awaiting) = position;
			count++;
		}
	return job->details->after_any ? Min(count, 1) : count;
}

/* Let every job end that waits for nothing, again and again. What is left is doomed. */
JobOrder
gates_find_cycles(Gates *gates, const NodeJob *jobs, int count)
{
	Unwinding unwinding = {new_array(int, count)};

	for (int i = 0; i < gates->entries.count; i++)
	{
		GateEntry *entry = name_payload(gates, gates->entries.items[i]);

		entry->left = entry->gate.unfinished;
		entry->gate.doomed = entry->left > 0;
	}
	for (int job = 0; job < count; job++)
	{
		CHECK_FOR_INTERRUPTS();
		if (job_is_waiting(&jobs[job]) && gate_awaited(&jobs[job]))
			unwinding.awaited[job] = note_awaiting(&jobs[job], job);
		if (unwinding.awaited[job] == 0)
			*vector_push(unwinding.able) = job;
	}
	for (int next = 0; next < unwinding.able.count; next++)
	{
		const NodeJob *job = &jobs[unwinding.able.items[next]];

		CHECK_FOR_INTERRUPTS();
		let_end(&unwinding, job->own_gate);
		let_end(&unwinding, job->array_gate);
	}
	return unwinding.able;
}
