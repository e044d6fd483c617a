#include "answer/fitting.h"

#include "answer/present_nodes.h"
#include "answer/reserved_fit.h"
#include "answer/scheduling.h"
#include "common/json_text.h"
#include "resource/stranded.h"

/* Of the caveats */
enum
{
	NO_REQUEST,
	UNKNOWN_STATUS,
	SPREAD,
	UNKNOWN_LICENCE,
};

typedef VECTOR(const void *) Requests;

typedef struct Fitter
{
	const Question *question;
	Fitting *fitting;
	const StatusLists *lists;
	JobNotes *notes;
	const Pool *pool;
	ReservedPools *reserved; /* or NULL */
	Licences *licences;
	MemoryContext context;
	Requests asks; /* the least that each job takes of a node, if it could use a GPU now */
} Fitter;

static const void *
copy_of(const Fitter *fitter, const void *value)
{
	return memcpy(MemoryContextAlloc(fitter->context, VARSIZE(value)), value, VARSIZE(value));
}

static void
keep_unfit(Fitter *fitter, const JobRecord *job, const void *request, JobFit fit, int64 tasks)
{
	MemoryContext caller = MemoryContextSwitchTo(fitter->context);

	fit.stopped_by = pstrdup(fit.stopped_by);
	fit.detail = pstrdup(fit.detail);
	*vector_push(fitter->fitting->unfit) = (UnfitJob){span_copy(job->job_id),
													  span_copy(job->share),
													  span_copy(job->partition),
													  copy_of(fitter, request),
													  fit,
													  tasks,
													  job->line,
													  span_copy(job->account)};
	fitter->fitting->unfit_tasks += (double) tasks;
	MemoryContextSwitchTo(caller);
}

static void
keep_ask(Fitter *fitter, const JobAsk *ask)
{
	Resources least = job_least_request(ask);
	const void *stored = copy_of(fitter, resources_pack(&least, &resource_request_type));
	MemoryContext caller = MemoryContextSwitchTo(fitter->context);

	*vector_push(fitter->asks) = stored;
	MemoryContextSwitchTo(caller);
}

static void
judge_licences(Fitter *fitter, const Resources *request, const JsonNode *details, JobFit *fit)
{
	CommonDetails told = {.licences =
							  json_given(details)
								  ? json_string_or_null(json_given_member(details, "licences"))
								  : NULL};
	const LicenceAsk *ask = licences_asked(fitter->licences, &told, request);

	if (ask && ask->has_unknown)
		notes_add(fitter->notes, UNKNOWN_LICENCE,
				  "with a licence whose total is not known, and which is not checked");
	if (ask == NULL || !fit->fits || licences_could_suffice(ask))
		return;
	fit->fits = false;
	fit->stopped_by = "licence";
	fit->detail = licences_in_words(ask);
}

/* A job that is held, dependent or deferred would not use a GPU if it could. */
static void
judge_request(Fitter *fitter, const JobRecord *job, const void *stored)
{
	int64 tasks = job->tasks != NO_COUNT ? job->tasks : 1;
	Span details = job->details;
	Resources request;

	resources_unpack(stored, &request);
	if (request_is_too_wide(fitter->pool, &request))
	{
		details = json_overlay(details, NULL, span_of(SPREADS));
		notes_add(fitter->notes, SPREAD, TOO_WIDE);
	}

	const JsonNode *parsed =
		details.length > 0 ? json_parse_argument(span_copy(details), "details") : NULL;
	JobAsk ask = job_ask(&request, job->partition, parsed);
	JobFit fit = job_fit(fitter->pool, &ask);

	if (json_given(parsed))
		fit = reserved_fit(fitter->reserved,
						   span_of(json_string_or_null(json_member(parsed, "reservation"))), &ask,
						   fit);
	judge_licences(fitter, &request, parsed, &fit);
	fitter->fitting->waiting += (double) tasks;
	if (!fit.fits)
		keep_unfit(fitter, job, stored, fit, tasks);
	else if (request.core[RESOURCE_GPU] > 0 &&
			 waiting_obstacle(job, fitter->question->now) == OBSTACLE_NONE)
		keep_ask(fitter, &ask);
}

static void
judge_job(const Job *given, void *state)
{
	Fitter *fitter = state;
	JobStage stage = judged_stage(&given->record, fitter->lists);

	if (stage != STAGE_WAITING && stage != STAGE_UNKNOWN)
		return;

	JobRecord job = notes_take(fitter->notes, given, true, stage == STAGE_WAITING);

	if (stage == STAGE_UNKNOWN)
		return notes_add(
			fitter->notes, UNKNOWN_STATUS,
			psprintf("left out for a status that is not known. If it waits, name it with %s.",
					 option_name(fitter->question, OPTION_QUEUED)));

	const void *request = request_to_place(fitter->notes, &job, stage);

	if (request)
		judge_request(fitter, &job, request);
	else
		notes_add(fitter->notes, NO_REQUEST, "without a request cannot be checked");
}

/* `kind` is what such a node has when it is idle, as a stored offer; or nothing. */
static Requests
asks_that_fit(const Fitter *fitter, Span kind)
{
	Requests fitting = {0};
	Resources offer;

	if (kind.data == NULL)
		return fitting;
	resources_unpack(memcpy(palloc(kind.length), kind.data, kind.length), &offer);
	for (int i = 0; i < fitter->asks.count; i++)
	{
		Resources request;
		Demand demand;

		CHECK_FOR_INTERRUPTS();
		resources_unpack(fitter->asks.items[i], &request);
		demand_init(&demand, &request);
		if (demand_fits(&demand, &offer))
			*vector_push(fitting) = fitter->asks.items[i];
	}
	return fitting;
}

static void
strand_kind(const Fitter *fitter, Span kind, void *builder)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	const Pool *pool = pool_open_indexed(pool_build(builder));
	Requests asks = asks_that_fit(fitter, kind);
	const StrandedList *lists = pool_stranded(pool, asks.items, asks.count);

	MemoryContextSwitchTo(caller);
	for (const PoolNode *node = pool->nodes; node < pool->nodes + pool->node_count; node++)
		for (int i = 0; i < lists[node->shape].count; i++)
		{
			const Stranded *item = &lists[node->shape].items[i];

			if (strcmp(item->resource, "gpu") == 0 && item->stranded > 0)
				*vector_push(fitter->fitting->stranded) =
					(StrandedNode){pstrdup(node->name), item->available, item->stranded,
								   span_copy(span_of(item->stopped_by))};
		}
	MemoryContextDelete(scratch);
}

static Span
offer_of(const Machine *machine, const Resources *value)
{
	if (value == NULL)
		return (Span){0};

	Resources offer = node_offer(value, machine->partitions);
	const char *stored = resources_pack(&offer, &resources_type);

	return (Span){stored, (int) VARSIZE(stored)};
}

/* Nodes of one kind are set against the jobs that such a node could hold. One that takes no jobs has nothing free. */
static void
find_stranded(const Fitter *fitter, const Machines *machines)
{
	NameTable kinds;

	name_table_init(&kinds, sizeof(void *));
	for_each_machine(machine, machines)
	{
		CHECK_FOR_INTERRUPTS();
		if (machine->available == NULL || machine->available->core[RESOURCE_GPU] == 0 ||
			machine_is_down(machine, DT_NOEND))
			continue;

		void **builder =
			name_payload(&kinds, name_table_enter(&kinds, offer_of(machine, machine->total)));

		if (*builder == NULL)
			*builder = pool_builder();
		pool_add(*builder, span_of(machine->name), offer_of(machine, machine->available).data);
		fitter->fitting->free_gpus += (double) machine->available->core[RESOURCE_GPU];
	}
	fitter->fitting->free_gpus /= MILLI;
	for (int i = 0; i < kinds.entries.count; i++)
		strand_kind(fitter, name_table_name(&kinds, kinds.entries.items[i]),
					*(void **) name_payload(&kinds, kinds.entries.items[i]));
}

static bool
has_gpus(const Machine *machine)
{
	return machine->total && machine->total->core[RESOURCE_GPU] > 0;
}

static bool
hides_free_gpus(const Machine *machine)
{
	return has_gpus(machine) && machine->available == NULL;
}

static void
count_unknown_nodes(const Machines *machines, Fitting *fitting)
{
	int with_gpus = 0;

	for_each_machine(machine, machines)
	{
		with_gpus += has_gpus(machine);
		fitting->unknown_nodes += hides_free_gpus(machine);
	}
	fitting->knows_stranded = with_gpus == 0 || fitting->unknown_nodes < with_gpus;
}

static int
compare_unfit(const void *left, const void *right, void *unused)
{
	const UnfitJob *a = left, *b = right;
	int order = a->id && b->id ? natural_compare(a->id, b->id) : three_way(!a->id, !b->id);

	return order != 0 ? order : three_way(a->line, b->line);
}

static int
compare_names(const void *a, const void *b, void *unused)
{
	return strcmp(((const StrandedNode *) a)->name, ((const StrandedNode *) b)->name);
}

Fitting *
fitting_find(Question *question, bool tells_stranded)
{
	Fitting *fitting = palloc0(sizeof(Fitting));
	const Machines *machines = machines_open(question, NODES_REQUIRED);
	const Jobs *jobs = jobs_open(question);
	Fitter fitter = {question,
					 fitting,
					 question_lists(question),
					 notes_new(jobs, machines),
					 .licences = site_licences(question),
					 .context = CurrentMemoryContext};

	jobs_refuse_log(jobs, "so no job is known to wait");
	if (!jobs_have(jobs, ROLE_STARTED))
		jobs_require_status(jobs, "so no job is known to wait");
	SPEAKING_OF(machines->source, fitter.pool = pool_open_indexed(machines_pool(machines, true)));
	fitter.reserved = reserved_pools_new(question, machines);
	machines_tell_of_sizeless(question, machines);
	if (tells_stranded)
		machines_tell(
			question, machines, hides_free_gpus,
			"does not show what is free, so it is not known whether its GPUs are stranded. Give that in a column \"available\", as in cpu=8,gpu=1.");
	count_unknown_nodes(machines, fitting);
	jobs_visit(jobs, ALL_TIME, judge_job, &fitter);
	fitting->knows_stranded &= notes_tell(fitter.notes);
	if (tells_stranded)
		machines =
			machines_closed_by(machines, events_ahead(question, machines), question->now, true);
	find_stranded(&fitter, machines);

	if (fitting->unfit.count > 1)
		qsort_interruptible(fitting->unfit.items, fitting->unfit.count, sizeof(UnfitJob),
							compare_unfit, NULL);
	if (fitting->stranded.count > 1)
		qsort_interruptible(fitting->stranded.items, fitting->stranded.count, sizeof(StrandedNode),
							compare_names, NULL);
	return fitting;
}
