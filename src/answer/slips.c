#include "answer/slips.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/input/capacity.h"
#include "answer/input/prices.h"
#include "answer/input/site_files.h"
#include "common/encoding_sql.h"
#include "read/hours.h"

/* A message lists so many names at most. */
#define MOST_NAMED 12

static const char *
names_in_words(const NameTable *names)
{
	NameEntry **sorted = name_table_sorted(names);
	StringInfoData words;

	initStringInfo(&words);
	for (int i = 0; i < Min(names->entries.count, MOST_NAMED); i++)
		appendStringInfo(&words, "%s%s", i > 0 ? ", " : "", sorted[i]->name);
	if (names->entries.count > MOST_NAMED)
		appendStringInfo(&words, " and %d more", names->entries.count - MOST_NAMED);
	return words.data;
}

/* Also where the figures need none. Jobs of a file may be of another cluster than the database's. */
static const Machines *
nodes_to_ask(const Study *study)
{
	if (study->machines || study->jobs->pile)
		return study->machines;
	return machines_open(quiet_question(study->question), NODES_IF_THERE);
}

static void
enter_partitions(NameTable *names, const Study *study)
{
	PartitionRecords records = site_file_partitions(study->question);
	const Machines *machines = nodes_to_ask(study);

	for (int i = 0; i < records.count; i++)
		name_table_enter(names, span_of(utf8_message(records.items[i].name)));
	if (machines == NULL)
		return;
	for_each_machine(machine, machines)
		for (int i = 0; i < machine->partitions.count; i++)
			name_table_enter(names, span_of(machine->partitions.items[i]));
}

static void
enter_qos(NameTable *names, const Study *study)
{
	QosRecords records = site_file_qos(study->question);

	for (int i = 0; i < records.count; i++)
		name_table_enter(names, span_of(utf8_message(records.items[i].name)));
}

/* The letter case of a QOS does not matter. */
static bool
has_value(const NameTable *names, const SoughtValue *value)
{
	if (value->filter == OPTION_PARTITION)
		return name_table_find(names, span_of(value->value)) != NULL;
	for (int i = 0; i < names->entries.count; i++)
		if (pg_strcasecmp(names->entries.items[i]->name, value->value) == 0)
			return true;
	return false;
}

/* Where nothing lists them, an idle QOS cannot be told from a slip, nor a partition by only the queue's jobs. */
static void
require_known_value(const Study *study, const SoughtValue *value)
{
	bool is_partition = value->filter == OPTION_PARTITION;
	const char *hint = "Is it misspelt?";
	NameTable known;

	name_table_init(&known, 0);
	if (is_partition)
		enter_partitions(&known, study);
	else
		enter_qos(&known, study);
	if (has_value(&known, value))
		return;
	if (known.entries.count == 0 && (!is_partition || jobs_only_of_queue(study->jobs)))
		return;
	if (known.entries.count > 0)
		hint = psprintf("The cluster has %s.", names_in_words(&known));
	else if (asks_for(study->question, CHECK))
		hint = "Is it misspelt? If it is only idle, give the nodes with their partitions.";
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("no job has the %s \"%s\"", is_partition ? "partition" : "qos", value->value),
			errhint("%s", hint));
}

static bool
is_item_of(const Question *question, OptionId id, const char *value)
{
	Strings items = option_items(question, id);

	for (int i = 0; i < items.count; i++)
		if (strcmp(items.items[i], value) == 0)
			return true;
	return false;
}

/* Names in the weights of billing are sought too, but choose no jobs. */
void
require_known_filters(const Study *study, const Sought *sought)
{
	if (!asks_for_alerts(study->question))
		return;
	for (const SoughtValue *value = sought->items; value < sought->items + sought->count; value++)
		if (!value->is_found && value->filter != OPTION_STATUS &&
			is_item_of(study->question, value->filter, value->value))
			require_known_value(study, value);
}

static void
enter_if_type(NameTable *types, const char *name)
{
	if (resource_is_gpu_type(name))
		name_table_enter(types, span_of(name));
}

static void
enter_gpu_types(NameTable *types, const Survey *survey, const Machines *machines)
{
	for (int i = 0; i < survey->resources.entries.count; i++)
		enter_if_type(types, survey->resources.entries.items[i]->name);
	if (machines == NULL)
		return;
	for_each_machine(machine, machines)
		for (int i = 0; machine->total && i < machine->total->named.count; i++)
			enter_if_type(types, machine->total->named.items[i].name);
}

const char *
place_of_resource(const Question *question, const Counted *resource)
{
	const GivenPrices *prices = question->prices;

	for (int i = 0; prices && i < prices->list.rows.count; i++)
		if (counts(resource, prices->list.rows.items[i].resource))
			return psprintf("%s: ", price_place(prices, &prices->list.rows.items[i]));
	return "";
}

/* No node has a licence, and a usual resource is surely spelt right. One that is given a capacity is there. */
static bool
may_be_idle(const Study *study, const Counted *resource)
{
	const char *capacity = option(study->question, OPTION_CAPACITY);

	if (!resource->is_compared || strncmp(resource->name, "license/", strlen("license/")) == 0)
		return true;
	if (capacity && strchr(capacity, '=') && !isnan(capacity_given(study->question, resource)))
		return true;
	return study->machines == NULL && resource_core(resource->name) < CORE_RESOURCES;
}

void
check_absent_resource(const Study *study, const Survey *survey, const Counted *resource,
					  bool is_accounted)
{
	Question *question = study->question;
	const char *place = place_of_resource(question, resource);
	const char *absence =
		psprintf("%sno job and no node has the resource \"%s\"", place, resource->name);
	const char *as_type = resource_folded(psprintf("gpu:%s", resource->name));
	bool may_lack_lists = !study->jobs->pile && jobs_may_be_of_slurm(study->jobs);
	const char *advice =
		psprintf("Is it misspelt%s?",
				 may_lack_lists ? ", or were the jobs loaded without ReqTRES and AllocTRES" : "");
	bool is_error = asks_for_alerts(question) && option_given(question, OPTION_RESOURCE) &&
					!may_be_idle(study, resource);
	NameTable types;

	name_table_init(&types, 0);
	enter_gpu_types(&types, survey, study->machines);
	if (name_table_find(&types, span_of(as_type)))
	{
		advice = psprintf("For that type of GPU, write %s.", as_type);
		is_error = true;
	}
	else if (resource_is_gpu_type(resource->name) && types.entries.count > 0 &&
			 (study->machines || is_accounted))
	{
		advice = psprintf("The known types are %s.", names_in_words(&types));
		is_error |= !is_accounted;
	}
	else if (counts_gpus(resource) && !is_accounted)
		refuse("%s" NOT_ACCOUNTED, place, resource->name);

	if (is_error)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", absence),
				errhint("%s", advice));
	if (survey->facts.selected > 0)
		caveat(question, "%s. %s", absence, advice);
}
