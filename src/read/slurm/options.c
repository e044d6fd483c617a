#include "read/slurm/options.h"

#include "common/json_text.h"
#include "read/hostlist.h"
#include "read/slurm_duration.h"
#include "read/slurm/gres.h"
#include "resource/resources.h"
#include "read/slurm/site_values.h"

/* Slurm's own, for what SchedulerParameters does not set. */
#define DEFAULT_BACKFILL_JOBS 500
#define DEFAULT_BACKFILL_MINUTES 1440

Span
site_setting(const SiteRecords *site, const char *name)
{
	for (int i = 0; i < site->settings.count; i++)
		if (span_is(site->settings.items[i].name, name))
			return site->settings.items[i].value;
	return (Span){0};
}

bool
setting_lists(Span list, const char *word, Span *value)
{
	while (list.length > 0)
	{
		Span item = span_trim(span_split(&list, ','));

		if (span_skip(&item, word) && (item.length == 0 || word[strlen(word) - 1] == '='))
		{
			if (value)
				*value = item;
			return true;
		}
	}
	return false;
}

static void
write_number(StringInfo json, const char *key, const SiteRecords *site, const char *name)
{
	if (site_setting(site, name).length > 0)
		json_write_integer(json, key, require_count(name, site_setting(site, name)));
}

static void
write_seconds(StringInfo json, const char *key, const SiteRecords *site, const char *name)
{
	int64 duration;

	if (!slurm_read_duration(site_setting(site, name), SECS_PER_MINUTE, &duration))
		refuse_value(name, site_setting(site, name), "a duration");
	if (duration != NO_DURATION)
		json_write_integer(json, key, duration / USECS_PER_SEC);
}

static void
write_false(StringInfo json, const char *key)
{
	json_write_key(json, key);
	appendStringInfoString(json, "false");
}

static void
write_tres_weights(StringInfo json, Span list)
{
	json_write_open(json, "tres", '{');
	while (list.length > 0)
	{
		Span value = tres_folded(span_split(&list, ',')), name = span_trim(span_split(&value, '='));
		double weight;

		if (value.data == NULL || !span_to_float(span_trim(value), &weight))
			refuse_value("a weight of PriorityWeightTRES", name, "like CPU=1000");
		json_write_float(json, resource_canonical_name(name), weight);
	}
	appendStringInfoChar(json, '}');
}

static void
write_priority_flags(StringInfo json, Span flags)
{
	static const char *const raw[][2] = {{"NO_NORMAL_ASSOC", "association"},
										 {"NO_NORMAL_PART", "partition"},
										 {"NO_NORMAL_QOS", "qos"},
										 {"NO_NORMAL_TRES", "tres"}};
	const char *terms[lengthof(raw)];
	int count = 0;

	for (size_t i = 0; i < lengthof(raw); i++)
		if (setting_lists(flags, raw[i][0], NULL) || setting_lists(flags, "NO_NORMAL_ALL", NULL))
			terms[count++] = raw[i][1];
	json_write_names(json, "raw", (Strings){terms, count});
	if (setting_lists(flags, "SMALL_RELATIVE_TO_TIME", NULL))
		json_write_true(json, "size_by_time");
	if (setting_lists(flags, "ACCRUE_ALWAYS", NULL))
		json_write_true(json, "accrue_always");
	if (setting_lists(flags, "INCR_ONLY", NULL))
		json_write_true(json, "increase_only");
	if (setting_lists(flags, "DEPTH_OBLIVIOUS", NULL))
		json_write_string(json, "algorithm", "depth_oblivious");
	else if (setting_lists(flags, "NO_FAIR_TREE", NULL))
		json_write_string(json, "algorithm", "classic");
}

/* Under priority/basic no term has a weight, which leaves the order of submission. */
static void
write_priority(StringInfo json, const SiteRecords *site)
{
	static const char *const weights[][2] = {{"age", "PriorityWeightAge"},
											 {"fairshare", "PriorityWeightFairShare"},
											 {"size", "PriorityWeightJobSize"},
											 {"partition", "PriorityWeightPartition"},
											 {"qos", "PriorityWeightQOS"},
											 {"association", "PriorityWeightAssoc"},
											 {"dampening", "FairShareDampeningFactor"}};

	json_write_open(json, "priority", '{');
	if (!span_is(site_setting(site, "PriorityType"), "priority/basic"))
	{
		for (size_t i = 0; i < lengthof(weights); i++)
			write_number(json, weights[i][0], site, weights[i][1]);
		write_tres_weights(json, site_setting(site, "PriorityWeightTRES"));
		write_seconds(json, "max_age", site, "PriorityMaxAge");
		if (span_is(site_setting(site, "PriorityFavorSmall"), "yes"))
			json_write_true(json, "favor_small");
		write_priority_flags(json, site_setting(site, "PriorityFlags"));
	}
	appendStringInfoChar(json, '}');
	write_seconds(json, "half_life", site, "PriorityDecayHalfLife");
	write_seconds(json, "recalculate", site, "PriorityCalcPeriod");
}

static int64
scheduler_parameter(const SiteRecords *site, const char *name, int64 fallback)
{
	Span value;

	if (!setting_lists(site_setting(site, "SchedulerParameters"), psprintf("%s=", name), &value))
		return fallback;
	return Min(require_count(name, value), PG_INT32_MAX);
}

static void
write_scheduler(StringInfo json, const SiteRecords *site)
{
	Span selection = site_setting(site, "SelectTypeParameters");
	bool is_builtin = span_is(site_setting(site, "SchedulerType"), "sched/builtin");

	json_write_string(json, "policy", is_builtin ? "fcfs" : "slurm");
	json_write_string(json, "strategy",
					  setting_lists(selection, "CR_LLN", NULL) ? "spread" : "slurm");
	json_write_integer(json, "backfill_jobs",
					   scheduler_parameter(site, "bf_max_job_test", DEFAULT_BACKFILL_JOBS));
	json_write_integer(json, "backfill_window",
					   SECS_PER_MINUTE *
						   scheduler_parameter(site, "bf_window", DEFAULT_BACKFILL_MINUTES));
	licences_write_option(json, site->licences, site_setting(site, "Licenses"));
	if (!is_builtin &&
		setting_lists(site_setting(site, "SchedulerParameters"), "bf_licenses", NULL))
		json_write_true(json, "book_licences");
	if (selection.length > 0 && !strstr(span_upper(selection), "MEMORY"))
		write_false(json, "count_memory");

	Span enforced = site_setting(site, "AccountingStorageEnforce");

	if (enforced.length > 0 && !setting_lists(enforced, "limits", NULL) &&
		!setting_lists(enforced, "safe", NULL) && !setting_lists(enforced, "all", NULL))
		write_false(json, "enforce_limits");
}

static void
write_if_set(StringInfo json, const char *key, int64 value, int64 unit)
{
	if (value >= 0)
		json_write_integer(json, key, value / unit);
}

static void
write_text(StringInfo json, const char *key, Span text)
{
	if (text.length > 0)
		json_write_span(json, key, text);
}

/* A partition's own, or else the cluster's; -1 for none. */
static int64
job_default(Span own, Span clusters, const char *name)
{
	const char *word = psprintf("%s=", name);
	Span value;

	if (!setting_lists(own, word, &value) && !setting_lists(clusters, word, &value))
		return -1;
	return Min(require_count(name, value), PG_INT32_MAX);
}

/* A partition's default memory of any kind takes the place of the cluster's. */
static void
write_gpu_defaults(StringInfo json, const SiteRecords *site, const PartitionRecord *partition)
{
	Span clusters = site_setting(site, "JobDefaults");
	MemoryRule own = partition->default_memory;
	bool has_own = own.per_cpu > 0 || own.per_node > 0;
	int64 memory =
		job_default(partition->job_defaults, has_own ? (Span){0} : clusters, "DefMemPerGPU");
	int64 per_cpu = own.per_cpu / MEBIBYTE;

	write_if_set(json, "cpus_per_gpu",
				 job_default(partition->job_defaults, clusters, "DefCpuPerGPU"), 1);
	write_if_set(json, "memory_per_gpu", memory, 1);
	if (memory > 0 && (has_own || span_to_integer(site_setting(site, "DefMemPerCPU"), &per_cpu)) &&
		per_cpu > 0)
		json_write_integer(json, "memory_per_cpu", Min(per_cpu, PG_INT32_MAX));
}

static void
write_partition(StringInfo json, const SiteRecords *site, const PartitionRecord *partition,
				bool whole_nodes)
{
	json_write_open(json, span_copy(partition->name), '{');
	if (partition->nodes.data)
	{
		Strings nodes = hostlist_expand(partition->nodes);

		json_write_open(json, "nodes", '[');
		for (int i = 0; i < nodes.count; i++)
			json_write_string(json, NULL, nodes.items[i]);
		appendStringInfoChar(json, ']');
	}
	if (partition->is_default)
		json_write_true(json, "default");
	if (whole_nodes || span_is(partition->oversubscribe, "EXCLUSIVE"))
		json_write_true(json, "exclusive");
	if (partition->exclusive_user)
		json_write_true(json, "exclusive_user");
	write_gpu_defaults(json, site, partition);
	write_text(json, "state", partition->state);
	write_text(json, "qos", partition->qos);
	write_text(json, "total", partition->total);
	write_if_set(json, "tier", partition->priority_tier, 1);
	write_if_set(json, "factor", partition->priority_job_factor, 1);
	write_if_set(json, "time_limit", partition->time_limit, USECS_PER_SEC);
	write_if_set(json, "default_time", partition->default_time, USECS_PER_SEC);
	write_if_set(json, "min_nodes", partition->min_nodes, 1);
	write_if_set(json, "max_nodes", partition->max_nodes, 1);
	json_write_names(json, "allowed_accounts", partition->accounts.allowed);
	json_write_names(json, "denied_accounts", partition->accounts.denied);
	json_write_names(json, "allowed_qos", partition->qos_access.allowed);
	json_write_names(json, "denied_qos", partition->qos_access.denied);
	appendStringInfoChar(json, '}');
}

static void
write_limits(StringInfo json, const char *key, Span limits)
{
	limits = json_overlay(limits, "QOS", (Span){0});
	if (limits.length <= (int) strlen("{}"))
		return;
	json_write_key(json, key);
	appendBinaryStringInfo(json, limits.data, limits.length);
}

static void
write_qos(StringInfo json, const QosRecord *qos)
{
	json_write_open(json, span_copy(qos->name), '{');
	write_if_set(json, "priority", qos->priority, 1);
	if (!isnan(qos->usage_factor))
		json_write_float(json, "usage_factor", qos->usage_factor);
	if (!isnan(qos->limit_factor))
		json_write_float(json, "limit_factor", qos->limit_factor);
	json_write_names(json, "flags", qos->flags);
	write_limits(json, "limits", qos->limits);
	appendStringInfoChar(json, '}');
}

static void
write_nodes(StringInfo json, const NodeRecords *nodes, const ReservationRecords *reservations)
{
	VECTOR(const char *) down = {0};

	json_write_open(json, "node_weights", '{');
	for (int i = 0; i < nodes->count; i++)
	{
		const NodeRecord *node = nodes->items[i];

		if (node->details.length == 0)
			continue;
		json_foreach(detail, json_parse_argument(span_copy(node->details), "details"))
			if (strcmp(detail->key, "weight") == 0 && json_float(detail) != 1)
				json_write_float(json, span_copy(node->name), json_float(detail));
			else if (strcmp(detail->key, "accepts_jobs") == 0 && !json_boolean(detail) &&
					 !reservations_explain(reservations, node->name, node->state))
				*vector_push(down) = span_copy(node->name);
	}
	appendStringInfoChar(json, '}');
	json_write_names(json, "down", (Strings){down.items, down.count});
}

Span
site_options(const SiteRecords *site)
{
	bool whole_nodes = span_is(site_setting(site, "SelectType"), "select/linear");
	StringInfoData json;

	json_object_begin(&json);
	write_scheduler(&json, site);
	if (site->settings.count > 0)
		write_priority(&json, site);

	json_write_open(&json, "partitions", '{');
	for (int i = 0; i < site->partitions.count; i++)
		write_partition(&json, site, &site->partitions.items[i], whole_nodes);
	appendStringInfoChar(&json, '}');

	json_write_open(&json, "limits", '{');
	for (int i = 0; i < site->shares.count; i++)
		write_limits(&json, span_copy(site->shares.items[i].name), site->shares.items[i].limits);
	appendStringInfoChar(&json, '}');

	json_write_open(&json, "qos", '{');
	for (int i = 0; i < site->qos.count; i++)
		write_qos(&json, &site->qos.items[i]);
	appendStringInfoChar(&json, '}');

	site_write_preemption(&json, site);
	if (site->nodes.count > 0)
		write_nodes(&json, &site->nodes, &site->reservations);
	json_write_reservations(&json, &site->reservations, site_setting(site, "ResvOverRun"));
	return json_object_finish(&json);
}
