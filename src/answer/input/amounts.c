/* How much a job holds of each resource that is counted. */
#include "answer/input/surveyor.h"

#include "answer/input/gpu_types.h"
#include "job/held.h"
#include "job/stage.h"

/* A site has few different lists of resources. Past this many, what is known of them is forgotten. */
#define MAX_KNOWN_LISTS 20000

void
forget_holdings(Surveyor *surveyor)
{
	MemoryContextReset(surveyor->of_holdings);

	MemoryContext caller = MemoryContextSwitchTo(surveyor->of_holdings);

	name_table_init(&surveyor->holdings,
					offsetof(Holding, amounts) + surveyor->plan.counting->count * sizeof(double));
	MemoryContextSwitchTo(caller);
}

static bool
goes_by_gpu_type(const Counting *counting)
{
	for_each_counted(resource, counting)
		if (resource_is_gpu_type(resource->name))
			return true;
	return counting->tariff && tariff_mentions(counting->tariff, "gpu:");
}

/* Slurm's lists, which have billing, name every type that the site accounts for. */
static void
learn_holding(Surveyor *surveyor, const JobRecord *job, Holding *holding)
{
	const Counting *counting = surveyor->plan.counting;
	const Resources *held = &holding->resources;

	holding->resources = gpu_types_folded(job_held(job));
	holding->has_billing = resources_get(held, "billing") > 0;
	holding->is_bare = !holding->has_billing && held->core[RESOURCE_GPU] == 0;
	holding->lacks_gpu_type =
		!holding->has_billing && resources_untyped_gpus(held) > 0 && goes_by_gpu_type(counting);
	for (int i = 0; i < counting->count; i++)
		holding->amounts[i] = counted_amount(&counting->items[i], held);
	for (int i = 0; i < held->named.count; i++)
		name_table_enter(&surveyor->survey->resources, span_of(held->named.items[i].name));
}

/* NULL if the job has no list of resources. */
static const Holding *
holding_of(Surveyor *surveyor, const JobRecord *job, bool waits)
{
	JobRecord counted;

	if (job->request.length == 0 && job->allocation.length == 0)
	{
		if (!surveyor->bills_cpus_alone || !(job->amount >= 0 && job->amount < PG_INT32_MAX))
			return NULL;
		counted = *job;
		counted.allocation = span_of(psprintf("cpu=%.3f", job->amount));
		job = &counted;
	}

	/* The last is empty unless it waits. Most jobs have only an allocation, which is then the key as it is. */
	const Span names[] = {job->allocation, job->request, span_of(waits ? "w" : "")};
	Span lists = job->request.length == 0 && !waits
					 ? job->allocation
					 : join_names(&surveyor->scratch, names, lengthof(names));
	const NameEntry *entry = name_table_find(&surveyor->holdings, lists);

	if (likely(entry != NULL))
		return name_payload(&surveyor->holdings, entry);
	if (surveyor->holdings.entries.count >= MAX_KNOWN_LISTS)
		forget_holdings(surveyor);

	MemoryContext caller = MemoryContextSwitchTo(surveyor->of_holdings);
	Holding *holding =
		name_payload(&surveyor->holdings, name_table_insert(&surveyor->holdings, lists));

	learn_holding(surveyor, job, holding);
	MemoryContextSwitchTo(caller);
	return holding;
}

/* The joules that it used in each hour of its run. */
static double
energy_rate(const JobRecord *job, double joules)
{
	double seconds = job->elapsed != NO_DURATION ? (double) job->elapsed / USECS_PER_SEC : NAN;

	if (isnan(seconds) && job->started != NO_TIME && job->ended != NO_TIME)
		seconds = seconds_between(job->started, job->ended);
	return joules > 0 && seconds > 0 ? joules * SECS_PER_HOUR / seconds : NAN;
}

static void
find_amounts(const Surveyor *surveyor, Judged *job)
{
	const Counting *counting = surveyor->plan.counting;
	const Holding *holding = job->holding;

	for (int i = 0; i < counting->count; i++)
	{
		double amount = holding ? holding->amounts[i] : NAN;

		if (counting->items[i].is_cpu)
			amount = job->record->amount;
		else if (holding && i == surveyor->billing)
			amount = rate_charge(&job->kind->rate, &holding->resources, job->waits);
		else if (holding && i == surveyor->energy)
			amount = energy_rate(job->record, amount);
		job->amounts[i] = amount * job->tasks;

		/* Billing has the factor in it already. */
		if (surveyor->usage_factors && i != surveyor->billing)
			job->amounts[i] *= job->kind->usage_factor;
		surveyor->survey->facts.shown |= (uint32) (amount > 0) << i;
	}
}

/* Every job has a node, and every run uses energy. */
static void
note_resources(const Surveyor *surveyor, const Judged *job)
{
	const Holding *holding = job->holding;
	const JobRecord *record = job->record;

	surveyor->survey->facts.has_lists = true;
	surveyor->survey->facts.has_billing |= holding->has_billing;
	if (holding->is_bare)
		note(surveyor, job, ODD_NO_LIST, "");
	if (holding->lacks_gpu_type && !job->waits)
		note(surveyor, job, ODD_UNTYPED_GPUS, "");
	if (surveyor->node >= 0 && holding->amounts[surveyor->node] == 0)
		note(surveyor, job, ODD_NOT_SHOWN, "node");
	if (surveyor->energy >= 0 && holding->amounts[surveyor->energy] == 0 && job->until != NO_TIME &&
		record->started < job->until && (record->ended != NO_TIME || record->elapsed > 0))
		note(surveyor, job, ODD_NOT_SHOWN, "energy");
	for (const JsonNode *doubt = first_doubt(record); doubt; doubt = doubt->next)
		if (doubt->kind == JSON_STRING)
			note(surveyor, job, ODD_ASSUMED_AMOUNT, psprintf("%s=%s", doubt->key, doubt->text));
		else
			note(surveyor, job, ODD_UNKNOWN_AMOUNT, doubt->key);
}

static void
note_missing_amounts(const Surveyor *surveyor, const Judged *job)
{
	const Counting *counting = surveyor->plan.counting;
	bool lacks = false;

	for (int i = 0; i < counting->count; i++)
		if (counting->items[i].is_cpu)
			lacks |= isnan(job->amounts[i]);
		else if (job->holding == NULL)
			lacks |= !is_counted_if_any(surveyor->question, counting->items[i].name);
	if (lacks)
		note(surveyor, job, ODD_NO_AMOUNT, "");
	surveyor->survey->facts.lacks_amounts |= lacks;
	if (surveyor->billing >= 0 && job->holding && isnan(job->amounts[surveyor->billing]))
		note(surveyor, job, ODD_NO_WEIGHTS, "");
	if (job->waits && (job->record->marks & MARK_BARE_REQUEST))
		note(surveyor, job, ODD_NO_REQUEST, "");
}

/* Each is about its CountGap, as a digit. */
static void
note_gaps(const Surveyor *surveyor, uint8 gaps, const Judged *job)
{
	for (CountGap gap = 0; gap < GAPS; gap++)
		if (gaps & 1 << gap)
			note(surveyor, job, ODD_GAP, (const char[]){(char) ('0' + gap), '\0'});
}

void
weigh_job(Surveyor *surveyor, const Job *given, Judged *job)
{
	const JobRecord *record = job->record;

	job->tasks = record->tasks != NO_COUNT ? (double) record->tasks : 1;
	if (surveyor->question->needs.resources)
	{
		job->waits = judged_stage(record, surveyor->lists) == STAGE_WAITING;
		job->holding = holding_of(surveyor, record, job->waits);
	}
	find_amounts(surveyor, job);
	if (job->holding)
		note_resources(surveyor, job);

	/* Only what is running or queued bears on an alert. */
	if (job->kind->class == JOBS_OTHER && asks_for(surveyor->question, CHECK))
		return;
	if (given->gaps)
		note_gaps(surveyor, given->gaps, job);
	if (given->skips_gpus)
		note(surveyor, job, ODD_SKIPPED_GPUS, "");
	note_missing_amounts(surveyor, job);
}
