/* A site's pre-emption, as the option of that name. */
#include "read/slurm/options.h"

#include "read/slurm/site_values.h"

/* The most that the option takes. */
#define MAX_REORDERS 100

static bool
has_word(Strings words, const char *word)
{
	for (int i = 0; i < words.count; i++)
		if (span_is(span_of(words.items[i]), word))
			return true;
	return false;
}

static bool
has_type(const SiteRecords *site, const char *type)
{
	Span value = site_setting(site, "PreemptType");

	span_skip(&value, "preempt/");
	return span_is(value, type);
}

static Strings
cluster_mode(const SiteRecords *site)
{
	return site_preempt_mode(site_setting(site, "PreemptMode"));
}

static bool
preempts(const SiteRecords *site)
{
	return cluster_mode(site).count > 0 &&
		   (has_type(site, "qos") || has_type(site, "partition_prio"));
}

/* A job that would be suspended is taken to stay. */
static void
write_mode(StringInfo json, Strings modes)
{
	json_write_open(json, "mode", '[');
	if (has_word(modes, "REQUEUE"))
		json_write_string(json, NULL, "requeue");
	else if (has_word(modes, "CANCEL"))
		json_write_string(json, NULL, "cancel");
	else
		json_write_string(json, NULL, "off");
	if (has_word(modes, "PRIORITY"))
		json_write_string(json, NULL, "priority");
	if (has_word(modes, "WITHIN"))
		json_write_string(json, NULL, "within");
	appendStringInfoChar(json, ']');
}

static void
write_time(StringInfo json, const char *key, int64 microseconds)
{
	if (microseconds > 0)
		json_write_integer(json, key, microseconds / USECS_PER_SEC);
}

/* Before 23.02 these were among the SchedulerParameters, some with a prefix. */
static bool
has_parameter(const SiteRecords *site, const char *name, Span *value)
{
	Span older = site_setting(site, "SchedulerParameters");

	return setting_lists(site_setting(site, "PreemptParameters"), name, value) ||
		   setting_lists(older, psprintf("preempt_%s", name), value) ||
		   setting_lists(older, name, value);
}

static void
write_parameter(StringInfo json, const SiteRecords *site, const char *name, int64 most)
{
	Span value;

	if (!has_parameter(site, psprintf("%s=", name), &value))
		return;

	int64 count = site_count(name, value);

	if (count != NO_COUNT)
		json_write_integer(json, name, Min(count, most));
}

static void
write_partitions(StringInfo json, const PartitionRecords *partitions)
{
	json_write_open(json, "partitions", '{');
	for (int i = 0; i < partitions->count; i++)
	{
		const PartitionRecord *partition = &partitions->items[i];

		json_write_open(json, span_copy(partition->name), '{');
		if (partition->tells_preempt_mode)
			write_mode(json, partition->preempt_mode);
		if (partition->grace_seconds > 0)
			json_write_integer(json, "grace_time", Min(partition->grace_seconds, PG_INT32_MAX));
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, '}');
}

static void
write_preempted(StringInfo json, const QosRecords *all, Strings names)
{
	json_write_open(json, "preempts", '[');
	for (int i = 0; i < all->count; i++)
		if (has_word(names, span_copy(all->items[i].name)))
			json_write_string(json, NULL, span_copy(all->items[i].name));
	appendStringInfoChar(json, ']');
}

/* A QOS's exempt time holds under either kind. */
static void
write_qos(StringInfo json, const QosRecords *all, bool by_qos)
{
	json_write_open(json, "qos", '{');
	for (const QosRecord *qos = all->items; qos < all->items + all->count; qos++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!by_qos && qos->preempt_exempt_time == NO_DURATION)
			continue;
		json_write_open(json, span_copy(qos->name), '{');
		if (qos->preempt_exempt_time != NO_DURATION)
			json_write_integer(json, "exempt_time", qos->preempt_exempt_time / USECS_PER_SEC);
		if (by_qos && qos->preempt_mode.count > 0)
			write_mode(json, qos->preempt_mode);
		if (by_qos && qos->preempts.count > 0)
			write_preempted(json, all, qos->preempts);
		if (by_qos)
			write_time(json, "grace_time", qos->grace_time);
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, '}');
}

void
site_write_preemption(StringInfo json, const SiteRecords *site)
{
	bool by_qos = has_type(site, "qos");

	if (!preempts(site))
		return;
	json_write_open(json, "preemption", '{');
	json_write_string(json, "by", by_qos ? "qos" : "partition");
	write_mode(json, cluster_mode(site));
	write_time(json, "exempt_time",
			   site_duration("PreemptExemptTime", site_setting(site, "PreemptExemptTime"),
							 SECS_PER_MINUTE));
	write_parameter(json, site, "min_exempt_priority", PG_UINT32_MAX);
	write_parameter(json, site, "reorder_count", MAX_REORDERS);
	write_parameter(json, site, "requeue_delay", PG_INT32_MAX);
	if (has_parameter(site, "youngest_first", NULL))
		json_write_true(json, "youngest_first");
	if (has_parameter(site, "strict_order", NULL))
		json_write_true(json, "strict_order");
	if (!by_qos)
		write_partitions(json, &site->partitions);
	write_qos(json, &site->qos, by_qos);
	appendStringInfoChar(json, '}');
}

static bool
suspends(Strings modes)
{
	return has_word(modes, "SUSPEND") || has_word(modes, "GANG");
}

const char *
site_unmodelled_preemption(const SiteRecords *site)
{
	bool by_qos = has_type(site, "qos"), is_suspending = suspends(cluster_mode(site));
	bool is_hinted = cluster_mode(site).count > 0;

	for (int i = 0; i < site->partitions.count && !by_qos; i++)
	{
		is_suspending |= suspends(site->partitions.items[i].preempt_mode);
		is_hinted |= site->partitions.items[i].preempt_mode.count > 0;
	}
	for (int i = 0; i < site->qos.count && by_qos; i++)
		is_suspending |= suspends(site->qos.items[i].preempt_mode);
	if (is_suspending)
		return "pre-emption by SUSPEND or GANG";
	if (!preempts(site))
		return is_hinted ? "pre-emption without its PreemptType and PreemptMode" : NULL;
	return by_qos && site->qos.count == 0 ? "pre-emption by QOS without a list of them" : NULL;
}
