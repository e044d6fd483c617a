/*
 * A share tree from HTCondor's group quotas.
 *
 * Static quotas come out of the parent's amount first, and dynamic ones are fractions of the rest.
 * Dynamic ones are scaled down if they are too much, and static ones only if the site forbids
 * oversubscription. Neither is scaled up. So where something is left, a further
 * child takes it: weights alone would hand it to the others.
 */
#include "read/htcondor/condor.h"

#include "common/encoding_sql.h"
#include "common/json_text.h"
#include "read/htcondor/config.h"

/* HTCondor counts the pool's cpus as it runs. This setting is ours, and tells them. */
#define POOL_SETTING "FAIRSHARE_POOL_CPUS"

/* Amounts are rounded to one part in this many, so that 0.7 and 0.3 leave nothing. */
#define PRECISION 1e9

typedef struct QuotaGroup
{
	Span name;
	struct QuotaGroup *parent; /* NULL for the pool, and for a group that is dropped */
	double quota;
	bool is_static;
	bool is_capped;
	double amount;	   /* in cpus; NaN if that depends on a size that is not known */
	double static_sum; /* these two are of its children's quotas */
	double dynamic_sum;
	bool has_children;
} QuotaGroup;

static double
rounded(double value)
{
	return rint(value * PRECISION) / PRECISION;
}

static void
enter_names(NameTable *groups, Span list)
{
	for (int start = 0, end = 0; start < list.length; start = ++end)
	{
		CHECK_FOR_INTERRUPTS();
		while (end < list.length && list.data[end] != ',' && !is_blank(list.data[end]))
			end++;

		Span name = {list.data + start, end - start};

		if (name.length > 0 && !span_contains(name, NO_ACCOUNT_SHARE))
			name_table_enter(groups, condor_folded(name));
	}
}

/* NULL if it is not listed, or was dropped itself. HTCondor then drops the group too. */
static QuotaGroup *
parent_of(const NameTable *groups, Span name, QuotaGroup *pool)
{
	const char *dot = memrchr(name.data, '.', name.length);

	if (dot == NULL)
		return pool;

	const NameEntry *entry = name_table_find(groups, (Span){name.data, (int) (dot - name.data)});
	QuotaGroup *parent = entry ? name_payload(groups, entry) : NULL;

	return parent && parent->parent ? parent : NULL;
}

static bool
has_switch(CondorConfig *config, const char *setting, const char *group)
{
	return config_boolean(config, psprintf("%s_%s", setting, group),
						  config_boolean(config, setting, false));
}

static void
read_quota(CondorConfig *config, const char *name, QuotaGroup *group)
{
	group->quota = config_number(config, psprintf("GROUP_QUOTA_%s", name), PG_INT32_MAX);
	group->is_static = !isnan(group->quota);
	if (!group->is_static)
		group->quota = config_number(config, psprintf("GROUP_QUOTA_DYNAMIC_%s", name), 1);
	if (isnan(group->quota))
		group->quota = 0;
	group->is_capped = !has_switch(config, "GROUP_ACCEPT_SURPLUS", name) &&
					   !has_switch(config, "GROUP_AUTOREGROUP", name);

	group->parent->has_children = true;
	if (group->is_static)
		group->parent->static_sum += group->quota;
	else
		group->parent->dynamic_sum += group->quota;
}

/* Whether its children's weights are cpus, and not fractions. */
static bool
weighs_in_cpus(const QuotaGroup *parent)
{
	return parent->static_sum > 0 && (!isnan(parent->amount) || parent->dynamic_sum == 0);
}

/* What the static quotas of its children leave. */
static double
dynamic_amount(const QuotaGroup *parent)
{
	return parent->amount - Min(parent->static_sum, parent->amount);
}

static double
amount_of(const QuotaGroup *group, bool may_oversubscribe)
{
	const QuotaGroup *parent = group->parent;

	if (group->quota == 0)
		return 0;
	if (!group->is_static)
		return rounded(group->quota / Max(parent->dynamic_sum, 1) * dynamic_amount(parent));
	if (parent->amount == 0 || (!may_oversubscribe && parent->static_sum > parent->amount))
		return rounded(group->quota / parent->static_sum * parent->amount);
	return group->quota;
}

/* Among fractions, a static quota has only its guarantee. */
static double
weight_of(const QuotaGroup *group)
{
	if (weighs_in_cpus(group->parent))
		return group->amount;
	return group->is_static ? 0 : group->quota;
}

static double
weight_left(const QuotaGroup *parent)
{
	double fraction = Max(1 - parent->dynamic_sum, 0);

	if (!weighs_in_cpus(parent))
		return rounded(fraction);
	return isnan(parent->amount) ? 0 : rounded(fraction * dynamic_amount(parent));
}

static Span
options_of(const QuotaGroup *group)
{
	StringInfoData json;

	json_object_begin(&json);
	if (group->is_static && group->amount > 0)
		json_write_float(&json, "min", group->amount);
	if (group->is_capped && !isnan(group->amount))
		json_write_float(&json, "max", group->amount);

	Span options = span_of(span_copy(json_object_finish(&json)));

	pfree(json.data);
	return options;
}

static void
add_share(ShareRecords *shares, Span name, const QuotaGroup *parent, double weight, Span options)
{
	ShareRecord *share = vector_push(*shares);

	*share = plain_share(name, parent->name, weight);
	share->options = options;
}

static void
warn_of_unknown_pool(const Reader *reader)
{
	const char *message = reader_message(
		reader, 0, (Span){0},
		"what part of the pool a static quota is depends on the pool's size, so pledges may be off");

	ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", utf8_message(span_of(message))),
			errhint("Give its cpus with %s. Or add a line such as " POOL_SETTING " = 1000.",
					reader->options.caller == CALLER_COMMAND ? "--capacity"
															 : "the option \"pool_cpus\""));
}

ShareRecords
condor_read_groups(Reader *reader)
{
	ShareRecords shares = {0};
	CondorConfig config;
	NameTable groups;
	bool needs_pool = false;

	config_read(&config, &reader->lines);
	name_table_init(&groups, sizeof(QuotaGroup));
	enter_names(&groups, config_text(&config, "GROUP_NAMES"));

	/* In this order a parent comes before its children. */
	NameEntry **sorted = name_table_sorted(&groups);
	QuotaGroup pool = {.amount = config_number(&config, POOL_SETTING, PG_INT32_MAX)};
	bool may_oversubscribe =
		config_boolean(&config, "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION", true);

	if (isnan(pool.amount) && reader->options.pool_cpus > 0)
		pool.amount = reader->options.pool_cpus;

	for (int i = 0; i < groups.entries.count; i++)
	{
		QuotaGroup *group = name_payload(&groups, sorted[i]);

		CHECK_FOR_INTERRUPTS();
		group->name = (Span){sorted[i]->name, sorted[i]->length};
		group->parent = parent_of(&groups, group->name, &pool);
		if (group->parent)
			read_quota(&config, sorted[i]->name, group);
	}

	add_share(&shares, span_of(NO_ACCOUNT_SHARE), &pool, weight_left(&pool), span_of("{}"));
	for (int i = 0; i < groups.entries.count; i++)
	{
		QuotaGroup *group = name_payload(&groups, sorted[i]);

		CHECK_FOR_INTERRUPTS();
		if (group->parent == NULL)
			continue;
		group->amount = amount_of(group, may_oversubscribe);
		needs_pool |= group->parent->static_sum > 0 && isnan(group->parent->amount);
		add_share(&shares, group->name, group->parent, weight_of(group), options_of(group));
		if (group->has_children && weight_left(group) > 0)
			add_share(&shares, span_join(group->name, '.', span_of(NO_ACCOUNT_SHARE)), group,
					  weight_left(group), span_of("{}"));
	}
	if (needs_pool)
		warn_of_unknown_pool(reader);
	return shares;
}
