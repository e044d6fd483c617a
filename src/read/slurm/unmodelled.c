/* What a site uses that bears on its schedule, and that a plan leaves out. */
#include "read/slurm/options.h"

typedef VECTOR(const char *) Features;

static bool
is_off(Span value)
{
	static const char *const words[] = {"OFF", "none", "default", "flat"};
	Span rest = value;

	if (value.length == 0)
		return true;
	span_split(&rest, '/');
	for (size_t i = 0; i < lengthof(words); i++)
		if (span_is(rest.data ? rest : value, words[i]))
			return true;
	return false;
}

static void
add_once(Features *features, const char *feature, bool is_used)
{
	for (int i = 0; i < features->count; i++)
		is_used &= strcmp(features->items[i], feature) != 0;
	if (is_used)
		*vector_push(*features) = feature;
}

static void
add_settings(Features *features, const SiteRecords *site)
{
	static const char *const settings[][2] = {{"TopologyPlugin", "a topology"},
											  {"MCSPlugin", "MCS labels"},
											  {"PrioritySiteFactorPlugin", "a site factor"}};
	static const char *const parameters[] = {
		"assoc_limit_stop",		  "pack_serial_at_end",	   "bf_busy_nodes",
		"time_min_as_soft_limit", "bf_max_job_assoc=",	   "bf_max_job_part=",
		"bf_max_job_user=",		  "bf_max_job_user_part=", "bf_max_job_start=",
		"bf_min_age_reserve=",	  "bf_min_prio_reserve=",  "bf_job_part_count_reserve="};

	for (size_t i = 0; i < lengthof(settings); i++)
	{
		Span value = site_setting(site, settings[i][0]);

		add_once(features, settings[i][1], !is_off(value));
	}
	add_once(features, "reclaim_licenses",
			 setting_lists(site_setting(site, "PreemptParameters"), "reclaim_licenses", NULL));
	for (size_t i = 0; i < lengthof(parameters); i++)
	{
		Span value;

		/* 0 is the default of those that have a value. */
		if (setting_lists(site_setting(site, "SchedulerParameters"), parameters[i], &value))
			add_once(features, pnstrdup(parameters[i], strcspn(parameters[i], "=")),
					 !span_is(value, "0"));
	}
}

/* These need each share's usage of every resource since the last reset. */
static void
add_limits(Features *features, Span limits)
{
	add_once(features, "GrpTRESMins", span_contains(limits, "\"GrpTRESMins\""));
	add_once(features, "GrpWall", span_contains(limits, "\"GrpWall\""));
}

static void
add_reservation(Features *features, const ReservationRecord *reservation)
{
	add_once(features, "reserved licences", reservation->licences.length > 0);
	add_once(features, "reserved GRES",
			 reservation->parts.count > 0 && span_contains(reservation->resources, "gres/"));
	add_once(features, "MAGNETIC for groups",
			 reservation->groups.length > 0 && reservation_has_flag(reservation, "MAGNETIC"));
}

const char *
site_unmodelled(const SiteRecords *site)
{
	Features features = {0};
	const char *preemption = site_unmodelled_preemption(site);

	if (preemption)
		add_once(&features, preemption, true);
	add_settings(&features, site);
	for (int i = 0; i < site->partitions.count; i++)
	{
		const PartitionRecord *partition = &site->partitions.items[i];
		Span sharing = partition->oversubscribe;

		add_once(&features, "OverSubscribe=FORCE",
				 span_skip(&sharing, "FORCE") && !span_is(sharing, ":1"));
		add_once(&features, "LLN", partition->least_loaded);
		add_once(&features, "MaxCPUsPerNode", partition->max_cpus_per_node > 0);
		add_once(&features, "MaxCPUsPerSocket", partition->max_cpus_per_socket > 0);
		add_once(&features, "a topology", !is_off(partition->topology));
	}
	for (int i = 0; i < site->shares.count; i++)
		add_limits(&features, site->shares.items[i].limits);
	for (int i = 0; i < site->qos.count; i++)
	{
		Strings flags = site->qos.items[i].flags;

		add_limits(&features, site->qos.items[i].limits);
		for (int k = 0; k < flags.count && !is_off(site_setting(site, "PreemptMode")); k++)
			add_once(&features, "NoReserve jobs on booked nodes",
					 span_is(span_of(flags.items[k]), "NoReserve"));
	}
	for (int i = 0; i < site->nodes.count; i++)
	{
		const char *state =
			site->nodes.items[i]->state.length > 0 ? span_upper(site->nodes.items[i]->state) : "";

		add_once(&features, "advance reservations that are not listed",
				 (strstr(state, "RESERVED") || strstr(state, "RESV") || strstr(state, "MAINT")) &&
					 !(site->reservations.are_known &&
					   name_table_find(&site->reservations.nodes, site->nodes.items[i]->name)));
	}
	for (int i = 0; i < site->reservations.list.count; i++)
		add_reservation(&features, &site->reservations.list.items[i]);

	const char *list = NULL;

	for (int i = 0; i < features.count; i++)
		list = list ? psprintf("%s, %s", list, features.items[i]) : features.items[i];
	return list ? psprintf("the site uses what a plan does not model: %s", list) : NULL;
}
