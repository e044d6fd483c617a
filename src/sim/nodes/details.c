#include "sim/nodes/details.h"

#include "sim/nodes/option_values.h"

/* A job is in the line once for each. */
#define MAX_JOB_PARTITIONS 100

/* Keys of one kind lie together, and are written in this order, which stored values depend on. */
enum
{
	PARTITIONS,
	QOS,
	RESERVATION,
	LICENCES,
	AFTER_KIND,
	HELD,
	EXCLUSIVE,
	SPAN,
	MEMORY_PER_CPU,
	NO_REQUEUE,
	EXCLUSIVE_USER,
	EXCLUSIVE_MCS,
	AFTER_ANY,
	TASKS,
	THROTTLE,
	MAX_NODES,
	CPUS_PER_TASK,
	CPUS_PER_GPU,
	MEMORY_PER_GPU,
	TIME_MIN,
	AFTER,
	LABELS,
	REQUIRED_NODES,
	EXCLUDED_NODES,
	NODES,
	ELIGIBLE,
	ACCRUING,
	NOT_BEFORE,
	PRIORITY,
	NICE,
	WAIT, /* a reader's keys from here on do not bear on a plan */
	RUN,
	DOUBTS,
	SCHEDULER_START,
	KEYS
};

static const char *const keys[KEYS + 1] = {
	"partitions",	  "qos",		   "reservation",	 "licences",	   "after_kind",
	"held",			  "exclusive",	   "span",			 "memory_per_cpu", "no_requeue",
	"exclusive_user", "exclusive_mcs", "after_any",		 "tasks",		   "throttle",
	"max_nodes",	  "cpus_per_task", "cpus_per_gpu",	 "memory_per_gpu", "time_min",
	"after",		  "labels",		   "required_nodes", "excluded_nodes", "nodes",
	"eligible",		  "accruing",	   "not_before",	 "priority",	   "nice",
	"wait",			  "run",		   "doubts",		 "scheduler_start"};

static const char *
read_name(const JsonNode *node)
{
	return json_given(node) ? pstrdup(json_string(node)) : NULL;
}

static int64
read_number(const JsonNode *node, int64 least, int64 absent)
{
	if (!json_given(node))
		return absent;

	int64 number = json_integer(node);

	if (number < least || number > PG_UINT32_MAX)
		json_fail(node, "\"%s\" is out of range: %s", node->key, node->text);
	return number;
}

/* Ids are often typed as numbers. */
static Strings
read_names(const JsonNode *node)
{
	VECTOR(const char *) names = {0};

	if (!json_given(node))
		return (Strings){0};
	json_foreach(name, json_expect(node, JSON_ARRAY))
		*vector_push(names) = pstrdup(name->kind == JSON_NUMBER ? name->text : json_string(name));
	return (Strings){names.count > 0 ? names.items : new_array(const char *, 1), names.count};
}

static Strings
read_labels(const JsonNode *node)
{
	ResourceReader reader = {&resource_request_type};
	Strings labels = read_names(node);

	for (int i = 0; i < labels.count; i++)
		resource_read_label(&reader, span_of(labels.items[i]));

	const Resources *value = resource_read_finish(&reader);

	return (Strings){value->labels.items, value->labels.count};
}

static int
compare_holdings(const void *a, const void *b, void *unused)
{
	return strcmp(((const NodeHolding *) a)->node, ((const NodeHolding *) b)->node);
}

/* An object with what it holds on each, or an array of their names. */
static void
read_nodes(CommonDetails *details, const JsonNode *nodes)
{
	if (!json_given(nodes))
		return;
	json_foreach(node, nodes->kind == JSON_ARRAY ? nodes : json_expect(nodes, JSON_OBJECT))
	{
		NodeHolding *holding = vector_push(details->nodes);

		*holding =
			(NodeHolding){pstrdup(nodes->kind == JSON_ARRAY ? json_string(node) : node->key)};
		if (nodes->kind == JSON_OBJECT && json_given(node))
		{
			void *parsed = resources_type.parse(json_string(node));

			holding->resources = memcpy(palloc(VARSIZE(parsed)), parsed, VARSIZE(parsed));
			pfree(parsed);
		}
	}
	if (details->nodes.count > 1)
		qsort_interruptible(details->nodes.items, details->nodes.count, sizeof(NodeHolding),
							compare_holdings, NULL);
	for (int i = 1; i < details->nodes.count; i++)
		if (strcmp(details->nodes.items[i - 1].node, details->nodes.items[i].node) == 0)
			json_fail(nodes, "node \"%s\" is given twice", details->nodes.items[i].node);
}

/* UNTOLD without a node, and NO_TIME for null. */
static TimestampTz
read_time(const JsonNode *node)
{
	if (node == NULL)
		return UNTOLD;
	return json_given(node) ? iso_time_of(node) : NO_TIME;
}

CommonDetails
details_read(const JsonNode *object, OwnDetails *own)
{
	const JsonNode *members[KEYS] = {0};

	if (json_given(object))
		json_members(object, keys, 0, members);
	own->eligible = read_time(members[ELIGIBLE]);
	own->accruing = read_time(members[ACCRUING]);
	own->not_before = json_given(members[NOT_BEFORE]) ? iso_time_of(members[NOT_BEFORE]) : UNTOLD;
	own->priority = read_number(members[PRIORITY], 0, NO_PRIORITY);
	own->nice = read_number(members[NICE], PG_INT32_MIN, 0);

	CommonDetails details = {
		.partitions = read_names(members[PARTITIONS]),
		.qos = read_name(members[QOS]),
		.reservation = read_name(members[RESERVATION]),
		.licences = read_name(members[LICENCES]),
		.held = json_flag(members[HELD]),
		.exclusive = json_flag(members[EXCLUSIVE]),
		.span = json_flag(members[SPAN]),
		.memory_per_cpu = json_flag(members[MEMORY_PER_CPU]),
		.exclusive_user = json_flag(members[EXCLUSIVE_USER]),
		.exclusive_mcs = json_flag(members[EXCLUSIVE_MCS]),
		.no_requeue = json_flag(members[NO_REQUEUE]),
		.tasks = read_number(members[TASKS], 0, 0),
		.throttle = read_number(members[THROTTLE], 0, 0),
		.max_nodes = read_number(members[MAX_NODES], 0, 0),
		.cpus_per_task = read_number(members[CPUS_PER_TASK], 0, 0),
		.cpus_per_gpu = read_number(members[CPUS_PER_GPU], 0, 0),
		.memory_per_gpu = read_number(members[MEMORY_PER_GPU], 0, 0),
		.time_min = read_number(members[TIME_MIN], 0, 0),
		.after = read_names(members[AFTER]),
		.after_any = json_flag(members[AFTER_ANY]),
		.after_kind = read_name(members[AFTER_KIND]),
		.labels = read_labels(members[LABELS]),
		.required_nodes = read_names(members[REQUIRED_NODES]),
		.excluded_nodes = read_names(members[EXCLUDED_NODES]),
	};

	if (details.partitions.count > MAX_JOB_PARTITIONS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a job names at most %d partitions, not %d", MAX_JOB_PARTITIONS,
					   details.partitions.count));
	read_nodes(&details, members[NODES]);
	return details;
}

static void
write_names(StringInfo out, int key, Strings names)
{
	if (names.items == NULL)
		return;
	json_write_open(out, keys[key], '[');
	for (int i = 0; i < names.count; i++)
		json_write_string(out, NULL, names.items[i]);
	appendStringInfoChar(out, ']');
}

static void
write_nodes(StringInfo out, const CommonDetails *details)
{
	StringInfoData text;

	initStringInfo(&text);
	json_write_open(out, keys[NODES], '{');
	for (int i = 0; i < details->nodes.count; i++)
	{
		const NodeHolding *holding = &details->nodes.items[i];
		Resources held;

		resetStringInfo(&text);
		if (holding->resources)
		{
			resources_unpack(holding->resources, &held);
			resources_print(&text, &held);
		}
		json_write_string(out, holding->node, holding->resources ? text.data : NULL);
	}
	appendStringInfoChar(out, '}');
}

void
details_write_common(StringInfo out, const CommonDetails *details)
{
	const char *names[] = {details->qos, details->reservation, details->licences,
						   details->after_kind};
	const bool flags[] = {details->held,		   details->exclusive,	details->span,
						  details->memory_per_cpu, details->no_requeue, details->exclusive_user,
						  details->exclusive_mcs,  details->after_any};
	const int64 counts[] = {details->tasks,			details->throttle,	   details->max_nodes,
							details->cpus_per_task, details->cpus_per_gpu, details->memory_per_gpu,
							details->time_min};

	write_names(out, PARTITIONS, details->partitions);
	for (size_t i = 0; i < lengthof(names); i++)
		if (names[i])
			json_write_string(out, keys[QOS + i], names[i]);
	for (size_t i = 0; i < lengthof(flags); i++)
		if (flags[i])
			json_write_true(out, keys[HELD + i]);
	for (size_t i = 0; i < lengthof(counts); i++)
		if (counts[i] > 0)
			json_write_integer(out, keys[TASKS + i], counts[i]);
	write_names(out, AFTER, details->after);
	write_names(out, LABELS, details->labels);
	write_names(out, REQUIRED_NODES, details->required_nodes);
	write_names(out, EXCLUDED_NODES, details->excluded_nodes);
	if (details->nodes.count > 0)
		write_nodes(out, details);
}

void
details_write_own(StringInfo out, const OwnDetails *details)
{
	const TimestampTz times[] = {details->eligible, details->accruing, details->not_before};

	for (size_t i = 0; i < lengthof(times); i++)
		if (times[i] == NO_TIME)
			json_write_string(out, keys[ELIGIBLE + i], NULL);
		else if (times[i] != UNTOLD)
			json_write_time(out, keys[ELIGIBLE + i], times[i]);
	if (details->priority != NO_PRIORITY)
		json_write_integer(out, keys[PRIORITY], details->priority);
	if (details->nice != 0)
		json_write_integer(out, keys[NICE], details->nice);
}
