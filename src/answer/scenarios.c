#include "answer/scenarios.h"

#include "answer/input/gpu_types.h"
#include "answer/asked.h"
#include "answer/node_kinds.h"
#include "common/json_text.h"
#include "read/hostlist.h"

#define MAX_ADDED_NODES 100000

typedef struct Member
{
	Machine machine;
	double weight; /* NaN if the site gives it none */
	bool is_removed;
} Member;

typedef VECTOR(Member) Members;

/* A scenario in the making. */
typedef struct Draft
{
	Question *question;
	const char *typed;	 /* the option in hand with its value, for messages */
	Strings partitions;	 /* of the site, in order */
	Members members;	 /* the present ones, and then those that are added */
	NameTable present;	 /* their ids are their positions */
	NameTable resources; /* the further ones that they have */
	int64 least_memory;
} Draft;

static Member *
present_member(const Draft *draft, const char *name)
{
	const NameEntry *entry = name_table_find(&draft->present, span_of(name));

	return entry ? &draft->members.items[entry->id] : NULL;
}

static void
add_present(Draft *draft, const Machine *machine)
{
	const Resources *total = machine->total;

	name_table_insert(&draft->present, span_of(machine->name));
	*vector_push(draft->members) = (Member){*machine, NAN};
	draft->least_memory = Min(draft->least_memory, total->core[RESOURCE_MEMORY]);
	for (int i = 0; i < total->named.count; i++)
		name_table_enter(&draft->resources, span_of(total->named.items[i].name));
	if (total->core[RESOURCE_SCRATCH] > 0)
		name_table_enter(&draft->resources, span_of(core_resource_names[RESOURCE_SCRATCH]));
}

/* A site's partitions name their nodes, and other nodes name their partitions. */
static void
take_partitions(Draft *draft, const Settings *settings)
{
	VECTOR(const char *) *named = palloc0(draft->members.count * sizeof(*named));
	const char **names = new_array(const char *, settings->partitions.count);

	for (int i = 0; i < settings->partitions.count; i++)
	{
		const PartitionSettings *partition = &settings->partitions.items[i];

		CHECK_FOR_INTERRUPTS();
		names[i] = partition->name;
		for (int k = 0; k < partition->nodes.count; k++)
		{
			const Member *member = present_member(draft, partition->nodes.items[k]);

			if (member)
				*vector_push(named[member - draft->members.items]) = partition->name;
		}
	}
	draft->partitions = (Strings){names, sort_distinct(names, settings->partitions.count)};
	for (int i = 0; i < draft->members.count; i++)
		if (named[i].count > 0)
			draft->members.items[i].machine.partitions =
				(Strings){named[i].items, sort_distinct(named[i].items, named[i].count)};
}

static Draft
draft_of(const Scheduling *present)
{
	Settings settings =
		settings_from_options(json_parse_argument(span_copy(present->options), "options"));
	Draft draft = {present->question, .least_memory = PG_INT64_MAX};

	name_table_init(&draft.present, 0);
	name_table_init(&draft.resources, 0);
	for_each_machine(machine, present->machines)
		if (machine->total)
			add_present(&draft, machine);
	take_partitions(&draft, &settings);
	for (int i = 0; i < settings.node_weights.count; i++)
	{
		Member *member = present_member(&draft, settings.node_weights.items[i].name);

		if (member)
			member->weight = settings.node_weights.items[i].weight;
	}
	return draft;
}

/* Take 8: or 8x from the front. Returns 0 if there is neither. */
static int
take_count(const Draft *draft, char **part)
{
	char *rest;
	long count = strtol(*part, &rest, 10);

	rest += strspn(rest, " ");
	if (rest == *part || *rest == '\0' || strchr(":xX*", *rest) == NULL)
		return 0;
	if (count < 1 || count > MAX_ADDED_NODES)
		refuse("%s: a count must be from 1 to %d", draft->typed, MAX_ADDED_NODES);
	*part = rest + 1;
	return (int) count;
}

/* The node of that name, or else one of that partition if all there are alike. */
static Member
find_model(const Draft *draft, const char *typed)
{
	const char *name = span_copy(span_trim(span_of(typed)));
	const Member *model = present_member(draft, name);
	NameTable kinds;

	if (model)
		return *model;
	name_table_init(&kinds, 0);
	for (int i = 0; i < draft->present.entries.count; i++)
	{
		const Member *member = &draft->members.items[i];

		CHECK_FOR_INTERRUPTS();
		if (!machine_is_in(&member->machine, (Strings){&name, 1}))
			continue;
		name_table_enter(&kinds, machine_kind(&member->machine));
		model = model ? model : member;
	}
	if (model == NULL && strchr(name, ','))
		refuse("%s: there is no node \"%s\". Join several kinds with +, as in 4:g01+20:c01.",
			   draft->typed, name);
	if (model == NULL)
		refuse("%s: there is no %snode or partition \"%s\". Write 8:NODE for 8 like that node.",
			   draft->typed, spelt_for(draft->question, "file, ", ""), name);
	if (kinds.entries.count > 1)
		refuse("%s: partition %s has %d kinds of node. Name a node of one.", draft->typed, name,
			   kinds.entries.count);
	return *model;
}

/* Where there is just one partition, or none, it goes without saying. */
static Strings
checked_partitions(const Draft *draft, Strings own)
{
	const Machine site = {.partitions = draft->partitions};
	StringInfoData known;

	for (int i = 0; i < own.count && draft->partitions.count > 0; i++)
		if (!machine_is_in(&site, (Strings){&own.items[i], 1}))
			refuse("%s: there is no partition \"%s\"", draft->typed, own.items[i]);
	if (draft->partitions.count <= 1)
		return draft->partitions;
	if (own.count > 0)
		return own;

	initStringInfo(&known);
	for (int i = 0; i < draft->partitions.count; i++)
		appendStringInfo(&known, "%s%s", i > 0 ? ", " : "", draft->partitions.items[i]);
	refuse("%s: the new nodes need one of the partitions %s. Name it after @%s.", draft->typed,
		   known.data, spelt_for(draft->question, ", or in a file's column \"partitions\"", ""));
}

static void
check_known(const Draft *draft, const char *resource)
{
	if (!resource_is_gpu_type(resource) && !name_table_find(&draft->resources, span_of(resource)))
		caveat(
			draft->question,
			"%s: no present node has a resource named %s. The usual ones are cpu, memory and gpu.",
			draft->typed, resource);
}

/* A slip in what a new node has would make it look as if buying it were of no use. */
static void
check_resources(const Draft *draft, const Resources *total)
{
	if (total == NULL)
		refuse("%s: a node does not show what it has", draft->typed);
	if (total->core[RESOURCE_CPU] == 0)
		refuse("%s: a new node has no cpus. Give all that it has, as in cpu=64,memory=512G,gpu=4.",
			   draft->typed);
	if (total->core[RESOURCE_SCRATCH] > 0)
		check_known(draft, core_resource_names[RESOURCE_SCRATCH]);
	for (int i = 0; i < total->named.count; i++)
		check_known(draft, total->named.items[i].name);
	if (total->core[RESOURCE_MEMORY] < draft->least_memory / 10)
		caveat(draft->question,
			   "%s: a new node has only %s MiB of memory. Give it with a unit, as in memory=512G.",
			   draft->typed, float_text((double) total->core[RESOURCE_MEMORY] / MEBIBYTE));
}

/* Under names of their own. */
static void
add_copies(Draft *draft, Member model, int count)
{
	model.machine.partitions = checked_partitions(draft, model.machine.partitions);
	model.machine.service = IN_SERVICE;
	check_resources(draft, model.machine.total);
	if (count > MAX_POOL_NODES - draft->members.count)
		refuse("%s: there would be more than %d nodes", draft->typed, MAX_POOL_NODES);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		model.machine.name = psprintf("added#%d", draft->members.count + 1);
		*vector_push(draft->members) = model;
	}
}

/* Cut @PARTITIONS or ,partition=NAME out of the text. Returns no data if it has neither. */
static Span
take_partitions_typed(char *text)
{
	char *sign = strchr(text, '@');
	Span list = span_of(sign ? pstrdup(sign + 1) : NULL);

	if (sign)
		*sign = '\0';
	for (char *gap = strpbrk(text, ",: "); gap; gap = strpbrk(gap + 1, ",: "))
	{
		Span rest = span_of(gap + 1);

		CHECK_FOR_INTERRUPTS();
		if (!span_skip(&rest, "partition=") && !span_skip(&rest, "partitions="))
			continue;
		rest.length = (int) strcspn(rest.data, ",");
		list = list.data ? list : span_of(span_copy(rest));
		memmove(gap, rest.data + rest.length, strlen(rest.data + rest.length) + 1);
		break;
	}
	return list;
}

static Member
member_of_resources(const Draft *draft, const char *text)
{
	Resources *total = palloc(sizeof(Resources));

	SPEAKING_OF(draft->typed,
				*total = gpu_types_folded(resources_parse(span_of(text), &resources_type)));
	return (Member){{.total = total}, NAN};
}

/* [COUNT:]NODE or [COUNT:]RESOURCES, and then perhaps its partitions. */
static void
add_part(Draft *draft, char *part)
{
	int count = take_count(draft, &part);
	Span list = take_partitions_typed(part);
	Member model = strchr(part, '=') ? member_of_resources(draft, part) : find_model(draft, part);
	VECTOR(const char *) partitions = {0};

	while (list.data)
		*vector_push(partitions) = span_copy(span_trim(span_split(&list, ',')));
	if (partitions.count > 0)
		model.machine.partitions = (Strings){partitions.items, partitions.count};
	add_copies(draft, model, Max(count, 1));
}

static void
remove_named(const Draft *draft, const char *name)
{
	Member *member = present_member(draft, name);

	CHECK_FOR_INTERRUPTS();
	if (member == NULL)
		refuse("%s: there is no %snode \"%s\"", draft->typed,
			   spelt_for(draft->question, "file or ", ""), name);
	member->is_removed = true;
}

/* The last so many in service. */
static void
remove_alike(const Draft *draft, const char *name, int count)
{
	Member model = find_model(draft, name);
	Span kind = machine_kind(&model.machine);
	int found = 0;

	for (int i = draft->present.entries.count - 1; i >= 0 && found < count; i--)
	{
		Member *member = &draft->members.items[i];

		CHECK_FOR_INTERRUPTS();
		if (member->is_removed || machine_is_down(&member->machine, DT_NOEND) ||
			!span_equal(machine_kind(&member->machine), kind))
			continue;
		member->is_removed = true;
		found++;
	}
	if (found < count)
		refuse("%s: of the nodes in service, only %d %s like %s", draft->typed, found,
			   found == 1 ? "is" : "are", name);
}

static void
remove_listed(const Draft *draft, const char *list)
{
	Strings *names = palloc(sizeof(Strings));

	SPEAKING_OF(draft->typed, *names = hostlist_expand(span_trim(span_of(list))));
	if (names->count == 0)
		remove_named(draft, list);
	for (int i = 0; i < names->count; i++)
		remove_named(draft, names->items[i]);
}

/* A host list, or COUNT:NODE. */
static void
remove_part(Draft *draft, char *part)
{
	int count = take_count(draft, &part);

	if (count > 0)
		remove_alike(draft, part, count);
	else
		remove_listed(draft, part);
}

/* NULL unless the command has sent a file of that name. */
static const Machines *
machines_in_file(const Draft *draft, const char *name)
{
	const Files *files = draft->question->files;

	for (int i = 0; i < files->scenarios.count; i++)
		if (strcmp(files->scenarios.items[i].name, name) == 0)
			return machines_of_file(draft->question, &files->scenarios.items[i]);
	return NULL;
}

static void
apply_change(Draft *draft, OptionId id, const char *value)
{
	const Machines *listed = machines_in_file(draft, value);

	draft->typed = psprintf("%s%s %s", option_name(draft->question, id),
							spelt_for(draft->question, "", ","), value);
	if (listed == NULL)
	{
		for (char *rest = pstrdup(value); rest;)
			if (id == OPTION_ADD_NODES)
				add_part(draft, strsep(&rest, "+"));
			else
				remove_part(draft, strsep(&rest, "+"));
		return;
	}
	if (listed->list.count == 0)
		refuse("%s: no node was found", draft->typed);
	for_each_machine(machine, listed)
		if (id == OPTION_ADD_NODES)
			add_copies(draft, (Member){*machine, NAN}, 1);
		else
			remove_named(draft, machine->name);
}

static void
check_removed(const Draft *draft)
{
	const Member *down = NULL;
	bool any_left = false;

	for (const Member *member = draft->members.items;
		 member < draft->members.items + draft->members.count; member++)
	{
		any_left |= !member->is_removed;
		if (down == NULL && member->is_removed && machine_is_down(&member->machine, DT_NOEND))
			down = member;
	}
	if (down)
		caveat(draft->question, "%s: node %s is out of service already", draft->typed,
			   down->machine.name);
	if (!any_left)
		refuse("%s: no node would be left", draft->typed);
}

/* No partition names an added node, so all tell theirs by labels. */
static Scheduling
draft_finish(const Draft *draft, Scheduling scheduling)
{
	Machines *machines = palloc0(sizeof(Machines));
	StringInfoData json;

	machines->source = scheduling.machines->source;
	json_object_begin(&json);
	json_write_open(&json, "node_weights", '{');
	for (const Member *member = draft->members.items;
		 member < draft->members.items + draft->members.count; member++)
	{
		if (member->is_removed)
			continue;
		*vector_push(machines->list) = member->machine;
		if (!isnan(member->weight))
			json_write_float(&json, member->machine.name, member->weight);
	}
	appendStringInfoChar(&json, '}');

	scheduling.machines = machines;
	scheduling.pool = pool_open(machines_pool(machines, true));
	scheduling.options = json_overlay(scheduling.options, NULL, json_object_finish(&json));
	return scheduling;
}

Scheduling
scenario_apply(const Scenario *scenario, const Scheduling *present)
{
	Draft draft = draft_of(present);

	if (scenario->added)
		apply_change(&draft, OPTION_ADD_NODES, scenario->added);
	if (scenario->removed)
	{
		apply_change(&draft, scenario->added ? OPTION_INSTEAD_OF : OPTION_REMOVE_NODES,
					 scenario->removed);
		check_removed(&draft);
	}
	return draft_finish(&draft, *present);
}
