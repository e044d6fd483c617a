#include "sim/nodes/site.h"

#include "common/display.h"
#include "sim/nodes/partition_ask.h"
#include "sim/nodes/relative_limits.h"

/* As in account/user/partition. */
#define MOST_LEVELS_BY_NAME 3

/* A share that the tree lacks goes by its name: account/user is below account. */
static void
trace_lineage(const ShareTree *tree, SiteShare *share, Span name)
{
	VECTOR(const char *) lineage = {0};

	for (share->place = NO_SHARE; name.length > 0;)
	{
		const char *slash = memrchr(name.data, '/', name.length);

		CHECK_FOR_INTERRUPTS();
		if (tree)
			share->place = share_find(tree, name);
		if (share->place != NO_SHARE)
			break;
		*vector_push(lineage) = span_copy(name);
		name.length = slash && lineage.count < MOST_LEVELS_BY_NAME ? (int) (slash - name.data) : 0;
	}
	for (int above = share->place; above != NO_SHARE; above = tree->nodes[above].parent)
		*vector_push(lineage) = share_name(tree, above);
	share->lineage = (Strings){lineage.items, lineage.count};
}

static SiteShare
open_share(const Site *site, Span name)
{
	const NameTable *limits = &site->settings.limits;
	Span rest = name;
	SiteShare share = {.place = NO_SHARE, .priority = -1};

	if (name.data == NULL)
		return share;
	share.account = span_copy(span_split(&rest, '/'));
	trace_lineage(site->tree, &share, name);
	for (int i = 0; i < share.lineage.count; i++)
	{
		const NameEntry *entry = name_table_find(limits, span_of(share.lineage.items[i]));
		const LimitList *list = entry ? name_payload(limits, entry) : NULL;

		if (list && share.priority < 0)
			share.priority = list->priority;
		if (list && share.default_qos == NULL)
			share.default_qos = list->default_qos;
	}
	return share;
}

static void
find_largest(Site *site)
{
	const Settings *settings = &site->settings;
	double *largest = site->largest;

	for (int i = 0; i < settings->partitions.count; i++)
		largest[TERM_PARTITION] =
			fmax(largest[TERM_PARTITION], (double) settings->partitions.items[i].factor);
	for (int i = 0; i < settings->qos.count; i++)
		largest[TERM_QOS] = fmax(largest[TERM_QOS], (double) settings->qos.items[i].priority);
	for (int id = 0; id < settings->limits.entries.count; id++)
		largest[TERM_ASSOCIATION] =
			fmax(largest[TERM_ASSOCIATION], (double) settings_share_limits(settings, id)->priority);
}

Site *
site_open(const Pool *pool, const ScheduleJobs *jobs, const ShareTree *tree,
		  const ShareUsage *usage, const JsonNode *options, TimestampTz origin)
{
	Site *site = palloc(sizeof(Site));

	if (origin < EARLIEST_TIME || origin > LATEST_TIME)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("at must be in the years 1 to 9999"));
	*site = (Site){pool,
				   job_set_open(jobs),
				   tree,
				   usage,
				   settings_from_options(options),
				   origin,
				   .context = CurrentMemoryContext,
				   .scratch = scratch_context()};
	site->cluster = cluster_new(pool, &site->settings);
	relative_limits_resolve(&site->settings, site->cluster);
	site->limits = limits_new(&site->settings);
	site->licences = licences_new(&site->settings);
	site->shares = new_array(SiteShare, jobs->shared_counts[SHARED_SHARE]);
	for (int i = 0; i < jobs->shared_counts[SHARED_SHARE]; i++)
		site->shares[i] = open_share(site, site->set->shared[SHARED_SHARE][i]);
	find_largest(site);
	site->has_tenants = site_has_tenants(site);
	return site;
}

Site *
site_for_past(const Site *site)
{
	Site *past = palloc(sizeof(Site));

	*past = *site;
	past->context = CurrentMemoryContext;
	past->usage = NULL;
	past->past_usage = NULL;
	past->checked = NULL;
	past->held_until = NULL;
	past->settings.usage.count = past->settings.priority.reported_factors.count = 0;
	past->settings.priority.reported_at = NO_TIME;
	past->licences = licences_new(&site->settings);
	licences_leave_present(past->licences);
	past->is_quiet = true;
	return past;
}

void
site_move(Site *site, TimestampTz origin)
{
	if (site->past_usage)
		pfree(site->past_usage);
	site->past_usage = NULL;
	site->origin = origin;
}

const QosSettings *
site_qos(const Site *site, const StoredJob *job)
{
	const char *name = stored_details(site->set, job)->qos;
	const QosSettings *best = NULL;

	if (name == NULL)
		name = site_share(site, job)->default_qos;
	for (Span rest = span_of(name ? name : DEFAULT_QOS); rest.data;)
	{
		const QosSettings *qos = settings_qos_named(&site->settings, span_split(&rest, ','));

		CHECK_FOR_INTERRUPTS();
		if (qos && (best == NULL || qos->priority > best->priority))
			best = qos;
	}
	return best;
}

const char *
site_time_in_words(const Site *site, int64 second)
{
	TimestampTz time = site_time(site, second);
	pg_tz *zone = site->zone ? site->zone : zone_stored("UTC");
	const char *abbreviation;
	struct pg_tm wall;
	fsec_t fraction;
	int offset;

	if (time == NO_TIME || timestamp2tm(time, &offset, &wall, &fraction, &abbreviation, zone) != 0)
		return "the end of time";
	return psprintf("%s %s", display_time_in(time, zone).text, abbreviation ? abbreviation : "UTC");
}

void
site_note(Site *site, SiteOddity oddity, const char *job_id)
{
	if (!site->is_quiet && site->oddities[oddity].count++ == 0)
		site->oddities[oddity].first = MemoryContextStrdup(site->context, job_id);
}

void
site_say(const Site *site, const char *message, const char *hint)
{
	if (site->warn)
		site->warn(site->listener, message);
	else
		ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", message),
				hint ? errhint("%s", hint) : 0);
}

void
site_warn_of(const Site *site, SiteOddity oddity)
{
	static const char *const texts[SITE_ODDITIES] = {
		[ODD_UNKNOWN_NODE] = "runs on a node that is not in the pool, and holds nothing for that",
		[ODD_OVERFILLS] =
			"holds more than its node has left, so nothing starts there until that is free",
		[ODD_UNPLACED] = "runs on nodes that are not told and fits none, so it holds none",
		[ODD_NO_SIZE] =
			"runs without saying what it holds, and is taken to fill any nodes that it names",
		[ODD_OUTLIVED] = "has outlived its time limit, and is taken to end in a minute",
		[ODD_NO_LIMIT] = "has no time limit, and is taken to run for a year",
		[ODD_NO_SHARE] = "has no fair-share factor in a tree, so that term of its priority is 0",
		[ODD_RESERVATION] = "names an advance reservation, but the site's are not known",
		[ODD_MCS] = "shares nodes only with jobs of its MCS label, which is not modelled",
		[ODD_HETEROGENEOUS] =
			"is a part of a heterogeneous job, and is planned as if it stood alone",
		[ODD_CLUSTER_WIDE] =
			"asks for a licence or the like whose total is not known, and which is taken to be free",
	};
	int64 count = site->oddities[oddity].count;

	if (count > 0 && !site->is_quiet && !(site->unsaid >> oddity & 1))
		site_say(site,
				 psprintf("job %s%s %s", site->oddities[oddity].first,
						  count > 1 ? psprintf(" (and " INT64_FORMAT " more)", count - 1) : "",
						  texts[oddity]),
				 NULL);
}

void
site_warn(Site *site)
{
	for (int oddity = 0; oddity < SITE_ODDITIES; oddity++)
		site_warn_of(site, oddity);
	site->is_quiet = true;
}
