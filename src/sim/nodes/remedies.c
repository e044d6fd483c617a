#include "sim/nodes/remedies.h"

#include "sim/nodes/queue_state.h"
#include "sim/nodes/words.h"

typedef struct Trial
{
	QueueState state;
	int position; /* of the job */
	MemoryContext scratch;
	const char *resource; /* that is cut, in steps of this many units; or NULL for the time limit */
	int64 step;
} Trial;

typedef enum Start
{
	WAITS,
	STARTS,
	PREEMPTS, /* and so starts */
} Start;

/* The position of that job, or of the first task of that array. */
static int
find_job(const QueueState *state, const char *id)
{
	size_t length = strlen(id);
	int task = -1;

	for (int i = state->count - 1; i >= state->running; i--)
	{
		const char *own = state->jobs[i].id;

		if (strncmp(own, id, length) == 0 && (own[length] == '\0' || own[length] == '_'))
			task = i;
	}
	if (task < 0)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("no job %s is waiting at %s", quoted(span_of(id)),
					   time_text(state->site->origin)));
	return task;
}

static Start
start_as(const Trial *trial, NodeJob changed)
{
	MemoryContext caller = MemoryContextSwitchTo(trial->scratch);
	QueueState state = queue_state_copy(&trial->state);

	state.jobs[trial->position] = changed;
	queue_state_first_pass(&state, queue_state_begin(&state));

	const NodeJob *job = &state.jobs[trial->position];
	Start start = WAITS;

	if (job->stage == STAGE_RUNNING)
		start = job->victims.count > 0 ? PREEMPTS : STARTS;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(trial->scratch);
	return start;
}

static const char *
would_start(Start start, const char *change)
{
	return psprintf("It would start now %s%s.", change,
					start == PREEMPTS ? ", by pre-empting other jobs" : "");
}

/* Memory that goes with the cpus shrinks with them, and a type of GPU with all GPUs. */
static const void *
request_cut(const NodeJob *job, const char *resource, int64 amount)
{
	Resources request = node_job_request(job);
	int64 *place = resources_place(&request, resource);

	if (resource_core(resource) == RESOURCE_CPU && job->details->memory_per_cpu)
		request.core[RESOURCE_MEMORY] =
			(int64) ((int128) request.core[RESOURCE_MEMORY] * amount / *place);
	if (resource_core(resource) == RESOURCE_CPU)
		request.cpu_max = amount;
	*place = amount;
	for (int i = 0; i < request.named.count && resource_core(resource) == RESOURCE_GPU; i++)
		if (resource_is_gpu_type(request.named.items[i].name))
		{
			request.named.items[i].amount = Min(request.named.items[i].amount, amount);
			amount -= request.named.items[i].amount;
		}
	return resources_pack(&request, &resource_request_type);
}

static Start
start_with(const Trial *trial, int64 steps)
{
	NodeJob job = trial->state.jobs[trial->position];

	if (trial->resource)
		job.request = request_cut(&job, trial->resource, steps * trial->step);
	else
		job.time_limit = steps * trial->step;
	return start_as(trial, job);
}

typedef struct Cut
{
	int64 amount;
	Start start;
} Cut;

/* The most below `asked`, in whole steps, with which it starts, if any. */
static Cut
most_that_starts(const Trial *trial, int64 asked)
{
	int64 low = 1, high = (asked - 1) / trial->step;
	Start start = high < 1 ? WAITS : start_with(trial, 1);

	while (start != WAITS && low < high)
	{
		int64 middle = high - (high - low) / 2;
		Start with_more = start_with(trial, middle);

		if (with_more == WAITS)
			high = middle - 1;
		else
		{
			low = middle;
			start = with_more;
		}
	}
	return (Cut){low * trial->step, start};
}

static void
try_time_limit(Trial *trial, int64 asked, Remedies *remedies)
{
	trial->resource = NULL;
	trial->step = SECS_PER_MINUTE;

	Cut cut = most_that_starts(trial, asked);
	int64 limit = cut.amount;

	if (cut.start != WAITS)
		*vector_push(*remedies) = (Remedy){
			"time_limit",
			psprintf("%02d:%02d:00", (int) (limit / SECS_PER_HOUR),
					 (int) (limit / SECS_PER_MINUTE % MINS_PER_HOUR)),
			(double) limit / (double) asked,
			would_start(cut.start, psprintf("with a time limit of %s instead of %s",
											duration_in_words(limit), duration_in_words(asked)))};
}

/* Each of its nodes gets the same, so a step is one unit for each: a GPU, a task's cpus, or a GiB or a quarter. */
static int64
step_of(const NodeJob *job, CoreResource core, const Resources *request)
{
	int64 nodes = Min(Max(resources_get(request, "node") / MILLI, 1), MAX_POOL_NODES);

	if (core == RESOURCE_MEMORY)
		return nodes * MEBIBYTE * (request->core[core] / nodes > 4096 * MEBIBYTE ? 1024 : 256);
	if (core == RESOURCE_CPU && job->details->span)
		return nodes * MILLI * Min(Max(job->details->cpus_per_task, 1), MAX_POOL_NODES);
	return nodes * MILLI;
}

static void
try_resource(Trial *trial, CoreResource core, const Resources *request, Remedies *remedies)
{
	const char *name = core_resource_names[core];
	int64 asked = request->core[core];

	trial->resource = name;
	trial->step = step_of(&trial->state.jobs[trial->position], core, request);

	Cut cut = most_that_starts(trial, asked);
	int64 amount = cut.amount;

	if (cut.start != WAITS)
		*vector_push(*remedies) =
			(Remedy){name,
					 core == RESOURCE_MEMORY ? psprintf(INT64_FORMAT "M", amount / MEBIBYTE)
											 : psprintf(INT64_FORMAT, amount / MILLI),
					 (double) amount / (double) asked,
					 would_start(cut.start, psprintf("with %s instead of %s",
													 amount_in_words(name, (double) amount),
													 units_in_words(name, (double) asked)))};
}

/* Nodes with GPUs are no place to send a job that wants none. */
static bool
suits(const Partition *partition, const Resources *request)
{
	for (int i = 0; i < partition->usable->shapes.count; i++)
		if (partition->usable->shapes.items[i].shape->total->core[RESOURCE_GPU] == 0)
			return true;
	return request->core[RESOURCE_GPU] > 0;
}

static void
try_partitions(Trial *trial, const Resources *request, Remedies *remedies)
{
	const Settings *settings = &trial->state.site->settings;
	NodeJob job = trial->state.jobs[trial->position];
	CommonDetails details = *job.details;
	Strings own = details.partitions;

	job.details = &details;
	for (int i = 0; i < settings->partitions.count; i++)
	{
		const char *name = settings->partitions.items[i].name;

		details.partitions = (Strings){&name, 1};
		if (names_include(own, name) || !suits(&trial->state.site->cluster->partitions[i], request))
			continue;

		Start start = start_as(trial, job);

		if (start != WAITS)
			*vector_push(*remedies) = (Remedy){
				"partition", name, 1, would_start(start, psprintf("in partition %s", name))};
	}
}

static void
try_any_nodes(Trial *trial, Remedies *remedies)
{
	NodeJob job = trial->state.jobs[trial->position];
	CommonDetails details = *job.details;

	if (details.required_nodes.count == 0)
		return;
	details.required_nodes = (Strings){0};
	job.details = &details;

	Start start = start_as(trial, job);

	if (start != WAITS)
		*vector_push(*remedies) =
			(Remedy){"required_nodes", NULL, 1, would_start(start, "if it did not name its nodes")};
}

static int
compare_remedies(const void *left, const void *right, void *unused)
{
	const Remedy *a = left, *b = right;

	return a->kept != b->kept ? three_way(b->kept, a->kept) : strcmp(a->detail, b->detail);
}

Remedies
remedies_find(Site *site, const char *job_id)
{
	static const CoreResource cut[] = {RESOURCE_MEMORY, RESOURCE_CPU, RESOURCE_GPU};
	Trial trial = {queue_state_of(site), .scratch = scratch_context()};
	Remedies remedies = {0};

	trial.position = find_job(&trial.state, job_id);
	site->is_quiet = true;

	NodeJob job = trial.state.jobs[trial.position];
	Resources request = node_job_request(&job);

	if (job.request == NULL || start_as(&trial, job) != WAITS)
		return remedies;
	choices_make(site, &job, TO_WAIT);
	try_partitions(&trial, &request, &remedies);
	try_any_nodes(&trial, &remedies);
	try_time_limit(&trial, job.choices->duration, &remedies);
	for (size_t i = 0; i < lengthof(cut); i++)
		try_resource(&trial, cut[i], &request, &remedies);
	if (remedies.count > 1)
		qsort_interruptible(remedies.items, remedies.count, sizeof(Remedy), compare_remedies, NULL);
	return remedies;
}
