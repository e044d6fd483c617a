#include "answer/scheduling.h"

#include "answer/asked.h"
#include "answer/input/site_files.h"
#include "common/encoding_sql.h"
#include "common/json_text.h"
#include "job/charge.h"
#include "read/job_roles.h"
#include "read/slurm/options.h"
#include "resource/job_ask.h"
#include "sim/nodes/misspelt.h"

typedef struct SettingsFile
{
	FileKind kind;
	const char *name; /* in a snapshot */
	const char *loss;
} SettingsFile;

static const SettingsFile settings_files[] = {
	{FILE_CONFIG, "scontrol-config.txt", "the weights of priorities are not known"},
	{FILE_PARTITIONS, "scontrol-partitions.txt", "the partitions' limits and tiers are not known"},
	{FILE_ASSOC, "assoc.psv", "the limits of accounts and users are not known"},
	{FILE_QOS, "qos.psv", "the limits and priorities of QOS are not known"},
	{FILE_USAGE, "sshare.psv", "past usage is only that of its jobs"},
};

void
scheduling_needs(Question *question, FileKind jobs)
{
	Needs *needs = &question->needs;

	*needs = (Needs){FOR_ROWS, .resources = true, .qos = true, .reservations = jobs == FILE_QUEUE};
	needs->required = FILE_BIT(jobs);
	needs->site_files =
		needs->required | FILE_BIT(FILE_PAST) | FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_NODES);
	for (size_t i = 0; i < lengthof(settings_files); i++)
		needs->site_files |= FILE_BIT(settings_files[i].kind);
	needs->site_files |= FILE_BIT(FILE_LICENCES);
	needs->site_files |= jobs == FILE_QUEUE ? FILE_BIT(FILE_CALENDAR) : EVENT_FILES;
	needs->window = window_wanted(question);
}

static const ShareUsage *
usage_of(ShareRecords records)
{
	UsageState *usage = usage_create();
	bool has_any = false;

	for (const ShareRecord *share = records.items; share < records.items + records.count; share++)
	{
		CHECK_FOR_INTERRUPTS();
		if (isnan(share->raw_usage))
			continue;
		usage_add(usage, utf8_to_server(share->name), span_of(DEFAULT_STATUS), share->raw_usage);
		has_any = true;
	}
	return has_any ? usage_flatten(usage) : NULL;
}

const ShareUsage *
past_usage(Question *question, const Shares *shares)
{
	const ShareUsage *usage = shares ? usage_of(shares->records) : NULL;

	return usage ? usage : usage_of(site_file_shares(question, FILE_USAGE));
}

static NamedWeights
factors_of(ShareRecords records)
{
	NamedWeights factors = {0};

	for (const ShareRecord *share = records.items; share < records.items + records.count; share++)
		if (share->factor >= 0 && share->factor <= 1)
			*vector_push(factors) =
				(NamedWeight){span_copy(utf8_to_server(share->name)), share->factor};
	return factors;
}

/* Whoever gives other shares asks what would be with those. */
static bool
has_other_shares(Question *question)
{
	return site_is_given(question) && !site_gives_shares(question);
}

NamedWeights
reported_factors(Question *question, const Shares *shares)
{
	NamedWeights factors = shares ? factors_of(shares->records) : (NamedWeights){0};

	if (factors.count > 0 || has_other_shares(question))
		return factors;
	return factors_of(site_file_shares(question, FILE_USAGE));
}

void
scheduling_heed(const Scheduling *scheduling, Site *site)
{
	Question *question = scheduling->question;
	PrioritySettings *priority = &site->settings.priority;

	priority->reported_factors = reported_factors(question, scheduling->shares);
	if (priority->reported_factors.count == 0 && has_other_shares(question))
		return;
	priority->reported_at = question->now;
	input_time_known(question, &priority->reported_at);
}

PrioritySettings
site_priority(Question *question)
{
	SiteRecords site = {.settings = site_file_settings(question)};

	if (site.settings.count == 0)
		return (PrioritySettings){.algorithm = FAIR_TREE, .dampening = 1};

	const char *options = span_copy(utf8_to_server(site_options(&site)));

	return settings_from_options(json_parse_argument(options, "options")).priority;
}

Licences *
site_licences(Question *question)
{
	SiteRecords site = {.settings = site_file_settings(question)};
	Settings *settings = palloc(sizeof(Settings));
	StringInfoData json;

	json_object_begin(&json);
	licences_write_option(&json, site_file_licences(question), site_setting(&site, "Licenses"));
	*settings = settings_from_options(
		json_parse_argument(span_copy(utf8_to_server(json_object_finish(&json))), "options"));
	return licences_new(settings);
}

static NodeRecords
records_of(const Machines *machines)
{
	NodeRecords records = {0};

	for_each_machine(machine, machines)
	{
		NodeRecord *record = palloc0(sizeof(NodeRecord));

		record->name = utf8_from_server(span_of(machine->name));
		record->state = utf8_from_server(span_of(machine->state ? machine->state : ""));
		record->details = utf8_from_server(machine->details);
		*vector_push(records) = record;
	}
	return records;
}

/* A node that only a listed reservation closes is left to that. */
static const Machines *
machines_beside(const Machines *machines, const ReservationRecords *reservations)
{
	Machines *copy = palloc(sizeof(Machines));

	*copy = *machines;
	memset(&copy->list, 0, sizeof(copy->list));
	for_each_machine(machine, machines)
	{
		Machine each = *machine;

		if (reservations_explain(reservations, utf8_from_server(span_of(machine->name)),
								 span_of(machine->state)))
			each.service = IN_SERVICE;
		*vector_push(copy->list) = each;
	}
	return copy;
}

static void
open_site(Scheduling *scheduling)
{
	Question *question = scheduling->question;
	SiteRecords site = {.nodes = records_of(scheduling->machines)};

	for (size_t i = 0; i < lengthof(settings_files); i++)
		if (file_of(question, settings_files[i].kind) == NULL)
			caveat(question, "the snapshot has no %s, so %s", settings_files[i].name,
				   settings_files[i].loss);
	site.settings = site_file_settings(question);
	site.partitions = site_file_partitions(question);
	site.shares = site_file_shares(question, FILE_ASSOC);
	site.qos = site_file_qos(question);
	site.reservations = site_file_reservations(question);
	scheduling->machines = machines_beside(scheduling->machines, &site.reservations);
	site.licences = site_file_licences(question);

	const char *unmodelled = site_unmodelled(&site);

	scheduling->records = site;

	/* `why` says what bears on its job. */
	if (unmodelled && !asks_for(question, WHY))
		caveat(question, "%s", unmodelled);
	scheduling->options = utf8_to_server(site_options(&site));
	scheduling->by_labels = site.partitions.count == 0;
}

const void *
machines_pool(const Machines *machines, bool as_offers)
{
	void *builder = pool_builder();

	for_each_machine(machine, machines)
	{
		CHECK_FOR_INTERRUPTS();
		if (machine->total == NULL)
			continue;

		Resources has =
			as_offers ? node_offer(machine->total, machine->partitions) : *machine->total;

		pool_add(builder, span_of(machine->name), resources_pack(&has, &resources_type));
	}
	return pool_build(builder);
}

Span
machines_down(const Machines *machines, TimestampTz at)
{
	StringInfoData json;

	json_object_begin(&json);
	json_write_open(&json, "down", '[');
	for_each_machine(machine, machines)
		if (machine->total && machine_is_down(machine, at))
			json_write_string(&json, NULL, machine->name);
	appendStringInfoChar(&json, ']');
	return json_object_finish(&json);
}

static Span
partitions_by_labels(const Machines *machines)
{
	NameTable names;
	StringInfoData json;

	name_table_init(&names, 0);
	for_each_machine(machine, machines)
		for (int i = 0; i < machine->partitions.count; i++)
			name_table_enter(&names, span_of(machine->partitions.items[i]));

	json_object_begin(&json);
	json_write_open(&json, "partitions", '{');
	for (int i = 0; i < names.entries.count; i++)
	{
		json_write_key(&json, names.entries.items[i]->name);
		appendStringInfoString(&json, "{\"nodes\": []}");
	}
	appendStringInfoChar(&json, '}');
	return json_object_finish(&json);
}

/* Make the pool of the machines, and the options `down` and, `by_labels`, `partitions`. */
static void
scheduling_place(Scheduling *scheduling)
{
	const Machines *machines = scheduling->machines;

	SPEAKING_OF(machines->source,
				scheduling->pool = pool_open(machines_pool(machines, scheduling->by_labels)));
	scheduling->options =
		json_overlay(scheduling->options, NULL, machines_down(machines, DT_NOEND));
	if (scheduling->by_labels)
		scheduling->options =
			json_overlay(scheduling->options, NULL, partitions_by_labels(machines));
}

Scheduling *
scheduling_begin(Question *question)
{
	Scheduling *scheduling = palloc0(sizeof(Scheduling));

	*scheduling = (Scheduling){question, .by_labels = true, .options = SPAN("{}")};
	scheduling->shares = shares_open(question);
	scheduling->tree = scheduling->shares ? shares_now(scheduling->shares) : NULL;
	scheduling->jobs = jobs_open(question);
	scheduling->usage = past_usage(question, scheduling->shares);
	scheduling->has_site = site_is_given(question);
	for (size_t i = 0; i < lengthof(settings_files); i++)
		scheduling->has_site |= file_of(question, settings_files[i].kind) != NULL;
	return scheduling;
}

void
scheduling_use(Scheduling *scheduling, const Machines *machines)
{
	Question *question = scheduling->question;

	scheduling->machines = machines;
	if (scheduling->has_site)
		open_site(scheduling);
	if (option_given(question, OPTION_POLICY))
		scheduling->options = json_overlay(
			scheduling->options, NULL,
			span_of(psprintf("{\"policy\": \"%s\"}", option(question, OPTION_POLICY))));
	machines_tell_of_sizeless(question, scheduling->machines);
	scheduling_place(scheduling);
}

Scheduling *
scheduling_open(Question *question)
{
	Scheduling *scheduling = scheduling_begin(question);

	scheduling_use(scheduling, machines_open(question, NODES_REQUIRED));
	return scheduling;
}

/* They name jobs and shares, which may be of others than the one that is asked about. */
static void
take_warning(void *question, const char *message)
{
	if (option_given(question, OPTION_UNDER))
		message = hidden_warnings_in_words(question, "the queue");
	caveat(question, "%s", message);
}

/* Plain `sacctmgr show qos` leaves that column out. */
static bool
lacks_limit_factors(const Question *question)
{
	const TextFile *file = file_of(question, FILE_QOS);

	return file && strstr(file->content.data, "UsageFactor") &&
		   !strstr(file->content.data, "LimitFactor");
}

Site *
scheduling_site(const Scheduling *scheduling, const ScheduleJobs *jobs, const ShareUsage *usage,
				TimestampTz origin)
{
	Site *site = site_open(scheduling->pool, jobs, scheduling->tree, usage,
						   json_parse_argument(span_copy(scheduling->options), "options"), origin);

	site->zone = session_timezone;
	site->lacks_limit_factors = lacks_limit_factors(scheduling->question);
	site->warn = take_warning;
	site->is_discreet = option_given(scheduling->question, OPTION_UNDER);
	site->listener = scheduling->question;
	warn_of_misspelt_limits(site);
	return site;
}

Span
scheduling_share(const Scheduling *scheduling, const JobRecord *job)
{
	JobRecord named = *job;

	if (scheduling->tree == NULL)
		return job->share;
	if (!job_has_default_share(job))
		named.owner = (Span){0};
	return charged_share(scheduling->tree, &named);
}

Span
job_known_as(const JobRecord *job, int64 row)
{
	if (job->job_id.length > 0)
		return job->job_id;
	if (job->raw_id != NO_COUNT)
		return span_of(psprintf(INT64_FORMAT, job->raw_id));
	return span_of(psprintf(INT64_FORMAT, job->line > 0 ? job->line : row));
}

Span
job_details(const JobRecord *job)
{
	return json_overlay(job_plain_details(job), NULL, job->details);
}

const void *
request_to_place(JobNotes *notes, const JobRecord *job, JobStage stage)
{
	bool as_held =
		job->allocation.length > 0 && (stage == STAGE_STARTED || job->request.length == 0);

	return notes_request(notes, as_held ? job->allocation : job->request, as_held);
}

bool
request_is_too_wide(const Pool *pool, const Resources *request)
{
	if (resources_get(request, "node") > 0)
		return false;
	for (int i = 0; i < pool->shape_count; i++)
		if (pool->shapes[i].available.core[RESOURCE_CPU] >= request->core[RESOURCE_CPU])
			return false;
	return true;
}
