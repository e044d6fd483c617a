#include "sim/nodes/settings.h"

#include "sim/nodes/details.h"
#include "sim/nodes/preempt_rules.h"

/* Each is looked up by its name, for every job. */
#define MAX_PARTITIONS 10000
#define MAX_QOS 10000

#define MAX_DRAWS 10000

const char *const node_policy_names[] = {"easy", "fcfs", "sjbf", "conservative", "slurm", NULL};

static int64
read_count(const JsonNode *node, int64 absent, int64 most)
{
	int64 count = json_given(node) ? json_integer(node) : absent;

	if (json_given(node) && (count < 0 || count > most))
		json_fail(node, "\"%s\" must be from 0 to " INT64_FORMAT ", not %s", node->key, most,
				  node->text);
	return count;
}

static bool
is_not_denied(const JsonNode *node)
{
	return !json_given(node) || json_boolean(node);
}

static Strings
read_names(const JsonNode *node)
{
	if (!json_given(node))
		return (Strings){0};

	Strings names = json_strings(node);

	json_foreach(name, node)
		json_string(name);
	return names.items ? names : (Strings){new_array(const char *, 1)};
}

/* An object that may be absent, for json_foreach. */
static const JsonNode *
object_or_empty(const JsonNode *node)
{
	static const JsonNode empty = {JSON_OBJECT};

	return json_given(node) ? json_expect(node, JSON_OBJECT) : &empty;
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

static PartitionSettings
read_partition(const JsonNode *object)
{
	static const char *const keys[] = {
		"nodes",	  "default",		  "state",			 "tier",		   "factor",
		"time_limit", "default_time",	  "min_nodes",		 "max_nodes",	   "exclusive",
		"qos",		  "allowed_accounts", "denied_accounts", "allowed_qos",	   "denied_qos",
		"total",	  "exclusive_user",	  "cpus_per_gpu",	 "memory_per_gpu", "memory_per_cpu",
		NULL};
	const JsonNode *members[lengthof(keys)], **next = members;
	PartitionSettings partition = {object->key};

	json_members(object, keys, 0, members);
	partition.nodes = read_names(*next++);
	partition.is_default = json_flag(*next++);
	partition.state = json_string_or_null(*next++);
	partition.tier = read_count(*next++, 1, PG_UINT16_MAX);
	partition.factor = read_count(*next++, 1, PG_UINT32_MAX);
	partition.time_limit = limit_read_seconds(*next++, NO_DURATION);
	partition.default_time = limit_read_seconds(*next++, NO_DURATION);
	partition.min_nodes = read_count(*next++, 0, PG_UINT32_MAX);
	partition.max_nodes = read_count(*next++, 0, PG_UINT32_MAX);
	partition.exclusive = json_flag(*next++);
	partition.qos = json_string_or_null(*next++);
	partition.allowed_accounts = read_names(*next++);
	partition.denied_accounts = read_names(*next++);
	partition.allowed_qos = read_names(*next++);
	partition.denied_qos = read_names(*next++);
	if (json_given(*next))
	{
		Resources *total = palloc(sizeof(Resources));

		*total = resources_parse(span_of(json_string(*next)), &resources_type);
		partition.total = total;
	}
	next++;
	partition.exclusive_user = json_flag(*next++);
	partition.cpus_per_gpu = read_count(*next++, 0, PG_INT32_MAX);
	partition.memory_per_gpu = read_count(*next++, 0, PG_INT32_MAX);
	partition.memory_per_cpu = read_count(*next++, 0, PG_INT32_MAX);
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
	const JsonNode *members[lengthof(keys)];

	json_members(object, keys, 0, members);
	return (QosSettings){object->key,
						 read_count(members[0], 0, PG_UINT32_MAX),
						 json_given(members[1]) ? json_amount(members[1]) : 1,
						 limit_list_read(members[2]),
						 read_names(members[3]),
						 json_given(members[0]) || json_given(members[1]),
						 .limit_factor = json_given(members[4]) ? json_amount(members[4]) : NAN};
}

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
			licence->key, read_count(members[0], 0, PG_UINT32_MAX),
			read_count(members[1], 0, PG_UINT32_MAX), read_count(members[2], 0, PG_UINT32_MAX)};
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
	const JsonNode *members[lengthof(keys)], **next = members;
	PrioritySettings priority = {json_given(object)};

	if (!priority.given)
		return priority;
	json_members(object, keys, 0, members);
	for (int term = 0; term < TERMS; term++)
		priority.weights[term] = (double) read_count(*next++, 0, PG_UINT32_MAX);
	priority.tres = read_resource_weights(*next++);

	Strings raw = read_names(*next++);

	for (int i = 0; i < raw.count; i++)
		priority.raw[scaled_terms[choose("raw term", raw.items[i], scaled)]] = true;
	priority.max_age = limit_read_seconds(*next++, (int64) 7 * SECS_PER_DAY);
	priority.favor_small = json_flag(*next++);
	priority.size_by_time = json_flag(*next++);
	priority.accrue_always = json_flag(*next++);
	if (json_given(*next))
		priority.algorithm = choose("algorithm", json_string(*next), algorithms);
	priority.dampening = json_given(next[1]) ? json_amount(next[1]) : 1;
	if (priority.dampening == 0)
		json_fail(object, "\"dampening\" must be more than 0");
	priority.increase_only = json_flag(next[2]);
	priority.reported_at = json_given(next[3]) ? details_read_time(next[3]) : NO_TIME;
	priority.reported_factors = read_weights(next[4]);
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
	const JsonNode *members[lengthof(keys)] = {0}, **next = members + 5;
	Settings settings = {0};

	if (json_given(options))
		json_members(options, keys, 0, members);
	read_policy(&settings, members[0], members[1]);
	read_site(&settings, members[2], members[3], members[4]);
	settings.priority = read_priority(*next++);
	settings.reservations = json_given(*next) ? *next : NULL;
	next++;
	settings.down = read_names(*next++);
	settings.node_weights = read_weights(*next++);
	settings.counts_memory = is_not_denied(*next++);
	settings.enforces_limits = is_not_denied(*next++);
	settings.usage = read_weights(*next++);
	settings.half_life = limit_read_seconds(*next++, (int64) 7 * SECS_PER_DAY);
	settings.recalculate = limit_read_seconds(*next++, (int64) 5 * SECS_PER_MINUTE);
	settings.backfill_jobs = read_count(*next++, 0, PG_INT32_MAX);
	settings.backfill_window = limit_read_seconds(*next++, NO_DURATION);
	read_licences(&settings, *next++);
	settings.books_licences = json_flag(*next++);
	settings.preemption = preempt_rules_read(*next++, &settings);
	settings.planned = read_count(*next++, 1000, PG_INT32_MAX);

	const JsonNode *seed = *next++, *draws = *next++, *moments = *next++, *weight = *next++,
				   *resource = *next;

	settings.seed = json_given(seed) ? json_integer(seed) : 0;
	settings.draws = read_count(draws, 30, MAX_DRAWS);
	settings.moments = read_count(moments, 50, MAX_DRAWS);
	settings.simulation_weight = json_given(weight) ? read_fraction(weight) : NAN;
	settings.resource =
		json_given(resource) ? resource_canonical_name(span_of(json_string(resource))) : "cpu";
	if (settings.draws == 0)
		json_fail(options, "\"draws\" must be 1 or more");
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
