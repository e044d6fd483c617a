#include "sim/nodes/queue_state.h"

#include "job/identity.h"
#include "sim/nodes/reported.h"
#include "sim/nodes/schedulers.h"

/* For a job that should have ended, but runs. */
#define GRACE SECS_PER_MINUTE

/* Each takes about 1 kB in a run. */
#define MAX_AT_ONCE 2000000

typedef VECTOR(NodeJob) NodeJobs;

static bool
is_not_yet(const Site *site, TimestampTz time)
{
	return time > site->origin;
}

/* The controller says since when a job's age counts. Otherwise it is since the job could have started. */
static int64
accruing_since(const Site *site, const NodeJob *job)
{
	const OwnDetails *own = &job->stored->own;
	TimestampTz since = own->accruing != UNTOLD ? own->accruing : own->eligible;

	if (own->accruing == UNTOLD && site->settings.priority.accrue_always)
		return job->job.submitted;
	if (since == UNTOLD && !job->details->held)
		return job->not_before;
	if (since == UNTOLD || is_not_yet(site, since))
		return Max(job->not_before, 0);
	return site_second_after(site, since);
}

static NodeJob
waiting_job(Site *site, const StoredJob *stored)
{
	NodeJob job = node_job_new(site, stored, 0, site_second_after(site, stored->submitted));

	if (stored->own.not_before != UNTOLD)
		job.not_before = Max(job.not_before, site_second_after(site, stored->own.not_before));
	job.accruing = accruing_since(site, &job);
	job.check = priority_check(site, &job);
	job.stuck = job.details->held ? REASON_HELD : REASON_NONE;

	int64 until = site->held_until ? site->held_until[stored - site->set->stored->jobs] : 0;

	if (until == NEVER && job.stuck == REASON_NONE)
		job.stuck = REASON_BEGIN_TIME;
	else if (until > 0 && until != NEVER)
		job.not_before = Max(job.not_before, until);
	return job;
}

static void
add_job(NodeJobs *jobs, NodeJob job)
{
	CHECK_FOR_INTERRUPTS();
	if (jobs->count == MAX_AT_ONCE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("at most %d jobs and tasks may run or wait", MAX_AT_ONCE));
	job.number = jobs->count;
	*vector_push(*jobs) = job;
}

/* An id such as 13_[1-8%3] or 13[1-8] lists its tasks. Those of any other are numbered from 1. */
static void
add_tasks(NodeJobs *jobs, NodeJob job)
{
	const char *id = job.id, *bracket = strstr(id, "_[");
	int stem = bracket ? (int) (bracket - id) : (int) strlen(id);
	TaskRange range = {1, job.details->tasks, 1};
	TaskList tasks;
	Span list = task_list_of(span_of(id), &tasks);
	bool is_listed = list.data != NULL;

	if (!is_listed && range.last <= 1)
	{
		add_job(jobs, job);
		return;
	}
	do
	{
		if (is_listed)
			task_range_take(&list, &range);
		for (int64 task = range.first; task <= range.last; task += Min(range.stride, PG_UINT32_MAX))
		{
			job.id = is_listed && !bracket
						 ? psprintf("%.*s" INT64_FORMAT "]", (int) strcspn(id, "[") + 1, id, task)
						 : psprintf("%.*s_" INT64_FORMAT, stem, id, task);
			add_job(jobs, job);
		}
	} while (is_listed && span_skip(&list, ","));
}

/* Those whose nodes are told go first, and then the largest, which are the hardest to place. */
static int
compare_running(const void *left, const void *right, void *unused)
{
	const NodeJob *a = left, *b = right;
	bool a_told = a->details->nodes.count > 0, b_told = b->details->nodes.count > 0;

	if (a_told != b_told)
		return three_way(b_told, a_told);
	if (a_told)
		return three_way(a->number, b->number);
	if (a->request && b->request)
	{
		int order = resources_compare(b->request, a->request);

		if (order != 0)
			return order;
	}
	else if (a->request != b->request)
		return a->request ? -1 : 1;
	return three_way(a->number, b->number);
}

QueueState
queue_state_of(Site *site)
{
	const ScheduleJobs *set = site->set->stored;
	const StoredJob *end = set->jobs + stored_count_until(set, site->origin);
	NodeJobs jobs = {0};

	for (const StoredJob *job = set->jobs; job < end; job++)
		if (is_not_yet(site, job->ended) && !is_not_yet(site, job->started))
			add_job(&jobs, node_job_new(site, job, 0, 0));
	if (jobs.count > 1)
		qsort_interruptible(jobs.items, jobs.count, sizeof(NodeJob), compare_running, NULL);

	int running = jobs.count;

	for (const StoredJob *job = set->jobs; job < end; job++)
		if (stored_is_waiting(site->set, job, site->origin))
			add_tasks(&jobs, waiting_job(site, job));
	return (QueueState){site, jobs.items, running, jobs.count};
}

QueueState
queue_state_copy(const QueueState *state)
{
	QueueState copy = *state;

	copy.jobs = new_array(NodeJob, state->count);
	for (int i = 0; i < state->count; i++)
		copy.jobs[i] = state->jobs[i];
	return copy;
}

/* What is not told of a node is an equal part of the request. Without either, none of it is known to be free. */
static NodeAsk
ask_of_holding(Site *site, const NodeJob *job, const NodeHolding *holding)
{
	Resources held = node_job_request(job);
	bool is_whole = job->details->exclusive || (job->request == NULL && holding->resources == NULL);

	if (holding->resources)
		resources_unpack(holding->resources, &held);
	*resources_place(&held, "node") =
		holding->resources ? MILLI : (int64) job->details->nodes.count * MILLI;
	held.cpu_max = held.labels.count = 0;
	held.version = NULL;
	return ask_make(site->cluster, &held, &(CommonDetails){.exclusive = is_whole},
					(Conditions){cluster_whole(site->cluster)}, CurrentMemoryContext);
}

static Allotment *
allotments_as_told(Run *run, const NodeJob *job, int64 end)
{
	Site *site = run->site;
	Allotment *allotments = NULL;
	bool unknown = false, overfills = false, has_no_size = false;

	for (int i = job->details->nodes.count - 1; i >= 0; i--)
	{
		int number = cluster_find_node(site->cluster, job->details->nodes.items[i].node);

		unknown |= number == NO_NODE;
		has_no_size |= job->request == NULL && job->details->nodes.items[i].resources == NULL;
		if (number == NO_NODE)
			continue;

		MemoryContext caller = MemoryContextSwitchTo(site->scratch);
		NodeAsk ask = ask_of_holding(site, job, &job->details->nodes.items[i]);
		const NodeState *node = nodes_state(run->nodes, number);
		Device *device = node_find_device(node, &ask, end);

		MemoryContextSwitchTo(caller);
		overfills |= !ask_fits(&ask, node->shape, node->free, device == NULL);

		Allotment *allotment = allotment_new(run->nodes, number, &ask, node->free, 1, device);

		allotment->tenant = job->choices->ask.tenant;
		allotments = allotments_prepend(site->cluster, allotment, allotments);
		MemoryContextReset(site->scratch);
	}
	if (unknown)
		site_note(site, ODD_UNKNOWN_NODE, job->id);
	if (has_no_size)
		site_note(site, ODD_NO_SIZE, job->id);
	if (overfills)
		site_note(site, ODD_OVERFILLS, job->id);
	return allotments;
}

static void
resume(Run *run, NodeJob *job)
{
	Site *site = run->site;
	Allotment *allotments = NULL;

	choices_make(site, job, TO_RESUME);

	int64 remaining = running_since(site, job) + job->choices->duration;

	if (remaining <= 0)
	{
		site_note(site, ODD_OUTLIVED, job->id);
		remaining = GRACE;
	}
	if (job->details->nodes.count > 0)
		allotments = allotments_as_told(run, job, remaining);
	else if (job->request == NULL)
		site_note(site, ODD_NO_SIZE, job->id);
	else
	{
		allotments = search_now(run->search, &job->choices->ask, remaining, NULL);
		if (allotments == NULL)
			site_note(site, ODD_UNPLACED, job->id);
	}
	job->was_running = true;
	job->ran_before = -running_since(site, job);
	run_resume(run, job, allotments, remaining);
}

/* It is known not to be eligible, and nothing in the set says why. The controller would have told. */
static bool
waits_for_unknown(const Site *site, const NodeJob *job)
{
	const OwnDetails *own = &job->stored->own;

	if (!is_not_yet(site, own->eligible) && !is_singleton(job))
		return false;
	if (job->not_before > 0 || dependency_awaited(job))
		return false;
	return job->details->after.items || (own->accruing == UNTOLD && job->details->throttle == 0);
}

Run *
queue_state_begin(const QueueState *state)
{
	Site *site = state->site;
	Run *run = run_new(site, &scheduler_of(site)->reactions, 0, TO_WAIT);

	run->is_first_pass = true;
	for (int i = 0; i < state->running; i++)
	{
		CHECK_FOR_INTERRUPTS();
		resume(run, &state->jobs[i]);
	}
	licences_heed_present(site->licences);
	for (int i = state->running; i < state->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		run_enqueue(run, engine_admit(&run->engine, &state->jobs[i].job), false);
	}
	for (NodeJob *job = state->jobs + state->running; job < state->jobs + state->count; job++)
	{
		if (job->stuck == REASON_NONE && waits_for_unknown(site, job))
			job->stuck = REASON_DEPENDENCY;
		if (dependency_awaited(job) && job->stored->own.accruing == UNTOLD &&
			!site->settings.priority.accrue_always)
			job->accruing = Max(job->not_before, 0);
	}
	run_reorder(run);
	return run;
}

void
queue_state_first_pass(const QueueState *state, Run *run)
{
	for (NodeJob *job = state->jobs + state->running; job < state->jobs + state->count; job++)
		if (job_is_hopeless(job))
			line_leave(&run->line, job, STAGE_LEFT_OUT);
	scheduler_of(run->site)->first_pass(run);
	run->is_first_pass = false;
}
