#include "sim/nodes/settings.h"

#include "sim/nodes/option_values.h"
#include "sim/nodes/preempt_rules.h"

/* Each is looked up by its name, for every job. */
#define MAX_PARTITIONS 10000
#define MAX_QOS 10000

#define MAX_DRAWS 10000

#define WEEK ((int64) 7 * SECS_PER_DAY)

const char *const node_policy_names[] = {"easy", "fcfs", "sjbf", "conservative", "slurm", NULL};

static bool
is_not_denied(const JsonNode *node)
{
	return !json_given(node) || json_boolean(node);
}

static NamedWeights
read_weights(const JsonNode *node)
{
	NamedWeights weights = {0};

	json_foreach(member, object_or_empty(node))
		if (json_given(member))
			*vector_push(weights) = (NamedWeight){member->key, json_amount(member)};
	return weights;
}

static const Resources *
read_total(const JsonNode *node)
{
	if (!json_given(node))
		return NULL;

	Resources *total = palloc(sizeof(Resources));

	*total = resources_parse(span_of(json_string(node)), &resources_type);
	return total;
}

static PartitionSettings
read_partition(const JsonNode *object)
{
	static const char *const keys[] = {
		"nodes",	  "default",		  "state",			 "tier",		   "factor",
		"time_limit", "default_time",	  "min_nodes",		 "max_nodes",	   "exclusive",
		"qos",		  "allowed_accounts", "denied_accounts", "allowed_qos",	   "denied_qos",
		"total",	  "exclusive_user",	  "cpus_per_gpu",	 "memory_per_gpu", "memory_per_cpu",
		NULL};
	PartitionSettings partition = {object->key};

	object = object_with_keys(json_expect(object, JSON_OBJECT), keys);
	partition.nodes = names_or_none(json_member(object, "nodes"));
	partition.is_default = json_flag(json_member(object, "default"));
	partition.state = json_string_or_null(json_member(object, "state"));
	partition.tier = count_or(json_member(object, "tier"), 1, PG_UINT16_MAX);
	partition.factor = count_or(json_member(object, "factor"), 1, PG_UINT32_MAX);
	partition.time_limit = seconds_or(json_member(object, "time_limit"), NO_DURATION);
	partition.default_time = seconds_or(json_member(object, "default_time"), NO_DURATION);
	partition.min_nodes = count_or(json_member(object, "min_nodes"), 0, PG_UINT32_MAX);
	partition.max_nodes = count_or(json_member(object, "max_nodes"), 0, PG_UINT32_MAX);
	partition.exclusive = json_flag(json_member(object, "exclusive"));
	partition.qos = json_string_or_null(json_member(object, "qos"));
	partition.allowed_accounts = names_or_none(json_member(object, "allowed_accounts"));
	partition.denied_accounts = names_or_none(json_member(object, "denied_accounts"));
	partition.allowed_qos = names_or_none(json_member(object, "allowed_qos"));
	partition.denied_qos = names_or_none(json_member(object, "denied_qos"));
	partition.total = read_total(json_member(object, "total"));
	partition.exclusive_user = json_flag(json_member(object, "exclusive_user"));
	partition.cpus_per_gpu = count_or(json_member(object, "cpus_per_gpu"), 0, PG_INT32_MAX);
	partition.memory_per_gpu = count_or(json_member(object, "memory_per_gpu"), 0, PG_INT32_MAX);
	partition.memory_per_cpu = count_or(json_member(object, "memory_per_cpu"), 0, PG_INT32_MAX);
	return partition;
}

static void
check_size(const Settings *settings)
{
	if (settings->partitions.count > MAX_PARTITIONS || settings->qos.count > MAX_QOS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a site has at most %d partitions and %d QOS", MAX_PARTITIONS, MAX_QOS));
}

void
settings_add_partition(Settings *settings, const char *name)
{
	*vector_push(settings->partitions) =
		read_partition(&(JsonNode){.kind = JSON_OBJECT, .key = name});
	check_size(settings);
}

static QosSettings
read_qos(const JsonNode *object)
{
	static const char *const keys[] = {"priority", "usage_factor", "limits",
									   "flags",	   "limit_factor", NULL};
	QosSettings qos = {object->key};

	object = object_with_keys(json_expect(object, JSON_OBJECT), keys);
	qos.priority = count_or(json_member(object, "priority"), 0, PG_UINT32_MAX);
	qos.usage_factor = amount_or(json_member(object, "usage_factor"), 1);
	qos.limits = limit_list_read(json_member(object, "limits"));
	qos.flags = names_or_none(json_member(object, "flags"));
	qos.limit_factor = amount_or(json_member(object, "limit_factor"), NAN);
	qos.is_defined =
		json_given_member(object, "priority") || json_given_member(object, "usage_factor");
	return qos;
}

/* Each is an object, or just its total. */
static void
read_licences(Settings *settings, const JsonNode *licences)
{
	static const char *const keys[] = {"total", "used", "reserved", NULL};

	json_foreach(licence, object_or_empty(licences))
	{
		const JsonNode *members[lengthof(keys)] = {licence};

		if (!json_given(licence))
			continue;
		if (licence->kind == JSON_OBJECT)
			json_members(licence, keys, 0, members);
		if (!json_given(members[0]))
			json_fail(licence, "licence \"%s\" needs a \"total\"", licence->key);
		*vector_push(settings->licences) = (LicenceSettings){
			licence->key, count_or(members[0], 0, PG_UINT32_MAX),
			count_or(members[1], 0, PG_UINT32_MAX), count_or(members[2], 0, PG_UINT32_MAX)};
	}
}

/* As in Slurm, these may be negative. */
static NamedWeights
read_resource_weights(const JsonNode *node)
{
	NamedWeights weights = {0};
	NameTable seen;

	name_table_init(&seen, 0);
	json_foreach(member, object_or_empty(node))
	{
		if (!json_given(member))
			continue;

		const char *name = resource_canonical_name(span_of(member->key));
		double weight = json_float(member);

		if (name_table_enter(&seen, span_of(name))->id != weights.count)
			json_fail(node, "\"tres\" has two weights for %s", name);
		weight = copysign(fmin(fabs(weight), PG_UINT32_MAX), weight);
		*vector_push(weights) = (NamedWeight){name, weight};
	}
	return weights;
}

/* The first keys are in the order of PriorityTerm. */
static PrioritySettings
read_priority(const JsonNode *object)
{
	static const char *const keys[] = {"age",
									   "association",
									   "fairshare",
									   "size",
									   "partition",
									   "qos",
									   "tres",
									   "raw",
									   "max_age",
									   "favor_small",
									   "size_by_time",
									   "accrue_always",
									   "algorithm",
									   "dampening",
									   "increase_only",
									   "reported_at",
									   "reported_factors",
									   NULL};
	static const char *const scaled[] = {"association", "partition", "qos", "tres", NULL};
	static const int scaled_terms[] = {TERM_ASSOCIATION, TERM_PARTITION, TERM_QOS, TERMS};
	static const char *const algorithms[] = {"fair_tree", "classic", "depth_oblivious", NULL};
	PrioritySettings priority = {json_given(object)};

	if (!priority.given)
		return priority;
	object = object_with_keys(object, keys);
	for (int term = 0; term < TERMS; term++)
		priority.weights[term] =
			(double) count_or(json_member(object, keys[term]), 0, PG_UINT32_MAX);
	priority.tres = read_resource_weights(json_member(object, "tres"));

	Strings raw = names_or_none(json_member(object, "raw"));
	const JsonNode *algorithm = json_given_member(object, "algorithm");
	const JsonNode *reported_at = json_given_member(object, "reported_at");

	for (int i = 0; i < raw.count; i++)
		priority.raw[scaled_terms[choose("raw term", raw.items[i], scaled)]] = true;
	priority.max_age = seconds_or(json_member(object, "max_age"), WEEK);
	priority.favor_small = json_flag(json_member(object, "favor_small"));
	priority.size_by_time = json_flag(json_member(object, "size_by_time"));
	priority.accrue_always = json_flag(json_member(object, "accrue_always"));
	if (algorithm)
		priority.algorithm = choose("algorithm", json_string(algorithm), algorithms);
	priority.dampening = amount_or(json_member(object, "dampening"), 1);
	if (priority.dampening == 0)
		json_fail(object, "\"dampening\" must be more than 0");
	priority.increase_only = json_flag(json_member(object, "increase_only"));
	priority.reported_at = reported_at ? iso_time_of(reported_at) : NO_TIME;
	priority.reported_factors = read_weights(json_member(object, "reported_factors"));
	return priority;
}

static void
read_policy(Settings *settings, const JsonNode *policy, const JsonNode *strategy)
{
	static const char *const strategies[] = {"first", "best", "spread", "slurm", NULL};

	if (json_given(policy))
		settings->policy = choose("policy", json_string(policy), node_policy_names);
	settings->picks_as_slurm = settings->policy == POLICY_SLURM;
	if (!json_given(strategy))
		return;

	int chosen = choose("strategy", json_string(strategy), strategies);

	settings->picks_as_slurm = chosen > PLACE_SPREAD;
	settings->strategy = settings->picks_as_slurm ? PLACE_FIRST : chosen;
}

static void
read_site(Settings *settings, const JsonNode *partitions, const JsonNode *qos,
		  const JsonNode *limits)
{
	int defaults = 0;

	json_foreach(member, object_or_empty(partitions))
	{
		PartitionSettings partition = read_partition(member);

		defaults += partition.is_default;
		*vector_push(settings->partitions) = partition;
	}
	if (defaults > 1)
		json_fail(partitions, "only one partition can be the default");
	json_foreach(member, object_or_empty(qos))
		*vector_push(settings->qos) = read_qos(member);
	check_size(settings);

	settings->describes_site = json_given(partitions) && json_given(qos);
	name_table_init(&settings->limits, sizeof(LimitList));
	json_foreach(member, object_or_empty(limits))
	{
		NameEntry *share = name_table_enter(&settings->limits, span_of(member->key));

		*(LimitList *) name_payload(&settings->limits, share) = limit_list_read(member);
	}
}

static double
read_fraction(const JsonNode *node)
{
	double fraction = json_float(node);

	if (fraction < 0 || fraction > 1)
		json_fail(node, "\"%s\" must be from 0 to 1, not %s", node->key, node->text);
	return fraction;
}

static void
read_forecasting(Settings *settings, const JsonNode *object)
{
	const JsonNode *seed = json_given_member(object, "seed");
	const JsonNode *weight = json_given_member(object, "simulation_weight");

	settings->seed = seed ? json_integer(seed) : 0;
	settings->draws = count_or(json_member(object, "draws"), 30, MAX_DRAWS);
	settings->moments = count_or(json_member(object, "moments"), 50, MAX_DRAWS);
	settings->simulation_weight = weight ? read_fraction(weight) : NAN;
	if (settings->draws == 0)
		json_fail(object, "\"draws\" must be 1 or more");
}

Settings
settings_from_options(const JsonNode *options)
{
	static const char *const keys[] = {"policy",		 "strategy",
									   "partitions",	 "qos",
									   "limits",		 "priority",
									   "reservations",	 "down",
									   "node_weights",	 "count_memory",
									   "enforce_limits", "usage",
									   "half_life",		 "recalculate",
									   "backfill_jobs",	 "backfill_window",
									   "licences",		 "book_licences",
									   "preemption",	 "planned",
									   "seed",			 "draws",
									   "moments",		 "simulation_weight",
									   "resource",		 NULL};
	const JsonNode *object = object_with_keys(options, keys);
	const JsonNode *resource = json_given_member(object, "resource");
	Settings settings = {0};

	read_policy(&settings, json_member(object, "policy"), json_member(object, "strategy"));
	read_site(&settings, json_member(object, "partitions"), json_member(object, "qos"),
			  json_member(object, "limits"));
	settings.priority = read_priority(json_member(object, "priority"));
	settings.reservations = json_given_member(object, "reservations");
	settings.down = names_or_none(json_member(object, "down"));
	settings.node_weights = read_weights(json_member(object, "node_weights"));
	settings.counts_memory = is_not_denied(json_member(object, "count_memory"));
	settings.enforces_limits = is_not_denied(json_member(object, "enforce_limits"));
	settings.usage = read_weights(json_member(object, "usage"));
	settings.half_life = seconds_or(json_member(object, "half_life"), WEEK);
	settings.recalculate =
		seconds_or(json_member(object, "recalculate"), (int64) 5 * SECS_PER_MINUTE);
	settings.backfill_jobs = count_or(json_member(object, "backfill_jobs"), 0, PG_INT32_MAX);
	settings.backfill_window = seconds_or(json_member(object, "backfill_window"), NO_DURATION);
	read_licences(&settings, json_member(object, "licences"));
	settings.books_licences = json_flag(json_member(object, "book_licences"));
	settings.preemption = preempt_rules_read(json_member(object, "preemption"), &settings);
	settings.planned = count_or(json_member(object, "planned"), 1000, PG_INT32_MAX);
	read_forecasting(&settings, object);
	settings.resource = resource ? resource_canonical_name(span_of(json_string(resource))) : "cpu";
	return settings;
}

const QosSettings *
settings_qos_named(const Settings *settings, Span name)
{
	for (int i = 0; name.data && i < settings->qos.count; i++)
		if (span_is(name, settings->qos.items[i].name))
			return &settings->qos.items[i];
	return NULL;
}

bool
names_include(Strings names, const char *name)
{
	for (int i = 0; name && i < names.count; i++)
		if (span_is(span_of(name), names.items[i]))
			return true;
	return false;
}

QosOrder
settings_qos_order(const Settings *settings, const PartitionSettings *partition,
				   const QosSettings *own)
{
	const QosSettings *other = settings_qos(settings, partition->qos);

	if (qos_has_flag(own, "OverPartQOS"))
		return (QosOrder){{own, other}};
	return (QosOrder){{other, own}};
}
