#include "answer/input/capacity.h"

#include "answer/input/gpu_types.h"
#include "common/exact_sum.h"

/* In GiB: less than a cluster has. */
#define LITTLE_MEMORY 100

/* The part of a list that names the resource; no data if none does. */
static Span
part_for(const char *list, const Counted *resource)
{
	for (Span rest = span_of(list); rest.data;)
	{
		Span part = span_trim(span_split(&rest, ',')), amount = part;

		if (span_contains(part, "=") &&
			counts(resource, resource_as_counted(span_trim(span_split(&amount, '=')))))
			return part;
	}
	return (Span){0};
}

/* A value of resources does not tell 0 from none. */
static double
listed_capacity(const char *list, const Counted *resource)
{
	Resources value = gpu_types_folded(resources_parse(span_of(list), &resources_type));
	double amount = counted_amount(resource, &value);

	return amount > 0 || part_for(list, resource).data ? amount : NAN;
}

double
capacity_given(const Question *question, const Counted *resource)
{
	const char *typed = option(question, OPTION_CAPACITY);
	volatile double amount = NAN;

	if (typed && strpbrk(typed, "=,") == NULL)
		return strtod(typed, NULL);
	if (typed)
		SPEAKING_OF(option_name(question, OPTION_CAPACITY),
					amount = listed_capacity(typed, resource));
	return amount;
}

/* In a list a bare size is in MiB, as for Slurm, though the report shows GiB. */
static void
check_size(Question *question, const Counted *resource, double gibibytes)
{
	Span part = part_for(option(question, OPTION_CAPACITY), resource);

	if (part.length > 0 && !is_letter(part.data[part.length - 1]) && gibibytes > 0 &&
		gibibytes < LITTLE_MEMORY)
		caveat(question, "%s %.*s is in MiB, so it is %s GiB. Add a unit, such as G.",
			   option_name(question, OPTION_CAPACITY), SPAN_FORMAT(part), float_text(gibibytes));
}

bool
amounts_may_be_cpus(const Question *question)
{
	const char *unit = option(question, OPTION_UNIT);

	return unit == NULL || strcasestr(unit, "core") || strcasestr(unit, "cpu");
}

/* A node that is in several partitions is worth what the dearest would charge for it. */
static double
worth_of(const Machine *machine, const Tariff *tariff, Strings partitions)
{
	double most = NAN;

	for (int i = 0; i < Max(machine->partitions.count, 1); i++)
	{
		const char *partition = i < machine->partitions.count ? machine->partitions.items[i] : NULL;
		Rate rate = tariff_rate(tariff, span_of(partition), (Span){0});

		if (partition == NULL ||
			machine_is_in(&(Machine){.partitions = {&partition, 1}}, partitions))
			most = fmax(most, rate_charge(&rate, machine->total, true));
	}
	return most;
}

double
machine_amount(const Machine *machine, const Counting *counting, const Counted *resource,
			   Strings partitions)
{
	if (counts(resource, "node"))
		return 1;
	if (machine->total == NULL)
		return NAN;
	return counts(resource, "billing") ? worth_of(machine, counting->tariff, partitions)
									   : counted_amount(resource, machine->total);
}

static double
capacity_of_nodes(const Counting *counting, const Counted *resource, const Machines *machines,
				  Strings partitions)
{
	ExactSum sum = {0};

	for_each_machine(machine, machines)
	{
		double amount = machine_is_in(machine, partitions)
							? machine_amount(machine, counting, resource, partitions)
							: NAN;

		CHECK_FOR_INTERRUPTS();
		if (!isnan(amount))
			exact_add(&sum, amount);
	}
	return exact_is_zero(&sum) ? NAN : exact_round(&sum);
}

/* By its last registration. */
static double
capacity_of_cluster(const Question *question, const Counted *resource, const NodeEvents *events)
{
	double amount = 0;

	for_each_event(event, events)
	{
		if (event->kind == EVENT_CLUSTER && event->resources &&
			event->during.start <= question->now)
			amount = counted_amount(resource, event->resources);
	}
	return amount > 0 ? amount : NAN;
}

static void
check_nodes(Question *question, const Counted *resource, const Machines *machines,
			Strings partitions)
{
	bool has_any = false;

	for (int i = 0; i < machines->dated.count; i++)
		has_any |= machine_is_in(&machines->dated.items[i], partitions);
	if (!has_any)
		caveat(question, "%s: no node is in the partition %s, so what is in use is shared out",
			   machines->source,
			   partitions.count == 1 ? partitions.items[0] : option(question, OPTION_PARTITION));
	if (resource->noun == NULL && !amounts_may_be_cpus(question))
		caveat(
			question,
			"the amounts are in %s, but are set against the cpus of %s. Give their own capacity with %s, as a plain number.",
			resource->unit, machines->source, option_name(question, OPTION_CAPACITY));
}

Capacities
capacities_find(Question *question, const Counting *counting, const Machines *machines,
				const NodeEvents *events, Strings partitions)
{
	const char *typed = option(question, OPTION_CAPACITY),
			   *name = option_name(question, OPTION_CAPACITY);
	Capacities capacities = {0};

	if (typed && strchr(typed, '=') == NULL && counting->count > 1)
		refuse("with several resources, %s is like cpu=4544,memory=16T,gpu=56", name);
	for (int i = 0; i < counting->count; i++)
	{
		const Counted *resource = &counting->items[i];
		double amount = capacity_given(question, resource);
		CapacitySource source = OF_OPTION;

		if (resource->is_size && !isnan(amount))
			check_size(question, resource, amount);
		if (isnan(amount) && machines)
		{
			source = OF_NODES;
			amount = capacity_of_nodes(counting, resource, machines, partitions);
			check_nodes(question, resource, machines, partitions);
		}
		else if (isnan(amount) && events && partitions.count == 0)
		{
			source = OF_NODES;
			amount = capacity_of_cluster(question, resource, events);
		}
		else if (isnan(amount) && typed)
			caveat(question, "%s has no %s, so what is in use of it is shared out", name,
				   resource->name);
		capacities.amounts[i] = amount;
		capacities.sources[i] = isnan(amount) ? OF_USE : source;
	}
	return capacities;
}

bool
capacities_have_past(const Capacities *capacities)
{
	for (int i = 0; i < MAX_COUNTED; i++)
		if (capacities->supplies[i])
			return true;
	return false;
}

double
capacity_during(const Capacities *capacities, int resource, Period during)
{
	const Supply *supply = capacities->supplies[resource];

	return supply ? supply_during(supply, during).up : capacities->amounts[resource];
}

/* Those of one source, as "264 cores and 8 GPUs"; NULL if there are none. */
static const char *
amounts_in_words(const Capacities *capacities, const Counting *counting, CapacitySource source,
				 Period during)
{
	const char *words = NULL;

	for (int i = 0; i < counting->count; i++)
	{
		const Counted *resource = &counting->items[i];
		const char *part = resource->unit ? resource->unit : "units";
		bool has_past = capacities->supplies[i] && !period_is_empty(during);

		if ((has_past ? OF_PAST : capacities->sources[i]) != source)
			continue;
		if (source == OF_PAST)
			part = psprintf("%.10g %s", rint(100 * capacity_during(capacities, i, during)) / 100,
							part);
		else if (source != OF_USE)
			part = psprintf("%.10g %s", capacities->amounts[i], part);
		words = words ? psprintf("%s and %s", words, part) : part;
	}
	return words;
}

static const char *
and_then(const char *words, const char *more)
{
	return words ? psprintf("%s, and %s", words, more) : more;
}

const char *
capacities_in_words(const Capacities *capacities, const Counting *counting, Period during)
{
	const char *given = amounts_in_words(capacities, counting, OF_OPTION, during);
	const char *of_past = amounts_in_words(capacities, counting, OF_PAST, during);
	const char *of_nodes = amounts_in_words(capacities, counting, OF_NODES, during);
	const char *in_use = amounts_in_words(capacities, counting, OF_USE, during);
	const char *words = given ? psprintf("a capacity of %s", given) : NULL;

	if (of_past)
		words = and_then(words, psprintf("the %s that were up on average", of_past));
	if (of_nodes)
		words = and_then(words, psprintf("the %s of %s nodes", of_nodes,
										 period_is_empty(during) ? "the" : "today's"));
	if (words == NULL)
		return period_is_empty(during) ? "all that is in use" : "all that was used";
	return in_use ? and_then(words, psprintf("the %s in use", in_use)) : words;
}

void
capacity_enter(Resources *value, const char *name, const Counted *resource, double amount)
{
	double units = amount * (double) (resource->is_size ? GIBIBYTE : MILLI);

	if (units >= 0x1p62)
		ereport(
			ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("a capacity of %s of \"%s\" is too large", float_text(amount), resource->name));

	/* 0.07 is a little more than 70 thousandths. */
	*resources_place(value, name) = (int64) Max(ceil(units * (1 - 0x1p-50)), 0);
}
