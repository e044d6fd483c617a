#include "sim/nodes/misspelt.h"

#include "sim/nodes/words.h"

/* Only Slurm's own tree tells a site's idle accounts from those that it does not have. */
static bool
can_tell_shares(const Site *site)
{
	if (!site->settings.describes_site)
		return true;
	return site->tree && share_find(site->tree, span_of("root")) != NO_SHARE;
}

static FewNames
unknown_shares(const Site *site)
{
	const NameTable *limits = &site->settings.limits;
	bool *has_jobs = new_array(bool, limits->entries.count);
	FewNames unknown = {0};

	for (int i = 0; i < site->set->stored->shared_counts[SHARED_SHARE]; i++)
	{
		Strings lineage = site->shares[i].lineage;

		CHECK_FOR_INTERRUPTS();
		for (int level = 0; level < lineage.count; level++)
		{
			const NameEntry *entry = name_table_find(limits, span_of(lineage.items[level]));

			if (entry)
				has_jobs[entry->id] = true;
		}
	}
	for (int id = 0; id < limits->entries.count; id++)
	{
		Span name = name_table_name(limits, limits->entries.items[id]);
		bool is_in_tree = site->tree && share_find(site->tree, name) != NO_SHARE;

		if (settings_share_limits(&site->settings, id)->limits.count > 0 && !has_jobs[id] &&
			!is_in_tree)
			few_add(&unknown, quoted(name));
	}
	return unknown;
}

static void
note_named(const Settings *settings, const char *name, bool *is_named)
{
	for (Span rest = span_of(name); rest.data;)
	{
		const QosSettings *qos = settings_qos_named(settings, span_split(&rest, ','));

		CHECK_FOR_INTERRUPTS();
		if (qos)
			is_named[qos - settings->qos.items] = true;
	}
}

static FewNames
unknown_qos(const Site *site)
{
	const Settings *settings = &site->settings;
	bool *is_named = new_array(bool, settings->qos.count);
	FewNames unknown = {0};

	note_named(settings, DEFAULT_QOS, is_named);
	for (int i = 0; i < site->set->stored->shared_counts[SHARED_DETAILS]; i++)
		note_named(settings, site->set->details[i].qos, is_named);
	for (int i = 0; i < settings->partitions.count; i++)
		note_named(settings, settings->partitions.items[i].qos, is_named);
	for (int id = 0; id < settings->limits.entries.count; id++)
		note_named(settings, settings_share_limits(settings, id)->default_qos, is_named);

	for (int i = 0; i < settings->qos.count; i++)
	{
		const QosSettings *qos = &settings->qos.items[i];

		if (qos->limits.limits.count > 0 && !qos->is_defined && !is_named[i])
			few_add(&unknown, quoted(span_of(qos->name)));
	}
	return unknown;
}

void
warn_of_misspelt_limits(const Site *site)
{
	if (site->limits == NULL)
		return;

	FewNames shares = can_tell_shares(site) ? unknown_shares(site) : (FewNames){0};
	FewNames qos = unknown_qos(site);

	if (shares.count > 0)
		site_say(
			site,
			psprintf("the limits of %s have no effect: no such share is in the tree or has a job",
					 few_in_words(shares)),
			"A user's share is named like account/user.");
	if (qos.count > 0)
		site_say(
			site,
			psprintf("the limits of %s have no effect: no job, partition or share has such a QOS",
					 few_in_words(qos)),
			NULL);
}
