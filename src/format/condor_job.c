/* From an ad to a job. */
#include "format/condor.h"

#include "job/stage.h"
#include "resource/resources.h"

enum
{
	IDLE = 1,
	RUNNING,
	REMOVED,
	COMPLETED,
	HELD,
	TRANSFERRING_OUTPUT,
	SUSPENDED,
	FAILED,
	BLOCKED,
	STATUSES,
};

static const char *const states[STATUSES] = {
	[IDLE] = "PENDING",		   [RUNNING] = "RUNNING", [REMOVED] = "CANCELLED",
	[COMPLETED] = "COMPLETED", [HELD] = "PENDING",	  [TRANSFERRING_OUTPUT] = "COMPLETING",
	[SUSPENDED] = "SUSPENDED", [FAILED] = "FAILED",	  [BLOCKED] = "PENDING"};

#define PARALLEL_UNIVERSE 11

/* Values of HoldReasonCode. */
#define HELD_BY_USER 1
#define SUBMITTED_ON_HOLD 15

/* HTCondor's daemons each note the end of a run by their own clock. */
#define CLOCK_SLACK USECS_PER_MINUTE

Span
condor_folded(Span name)
{
	char *folded = palloc(name.length + 1);

	for (int i = 0; i < name.length; i++)
		folded[i] = (char) ascii_lower(name.data[i]);
	return (Span){folded, name.length};
}

/* These two leave an expression unknown. */
static Span
string_of(const Ad *ad, AdAttribute attribute)
{
	return ad->is_string[attribute] ? ad->values[attribute] : (Span){0};
}

static int64
amount_of(const Ad *ad, AdAttribute attribute, int64 unit)
{
	return ad->is_string[attribute] ? NO_COUNT : batch_scaled(ad->values[attribute], unit);
}

static Span
required(const Ad *ad, AdAttribute attribute)
{
	if (ad->values[attribute].length == 0)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the ad has no %s", ad_names[attribute]));
	return ad->values[attribute];
}

static int64
required_count(const Ad *ad, AdAttribute attribute)
{
	return batch_count(ad_names[attribute], required(ad, attribute));
}

static TimestampTz
time_of(const Ad *ad, AdAttribute attribute)
{
	Span value = ad->values[attribute];

	return span_is(value, "-1") ? NO_TIME : batch_time(ad_names[attribute], value);
}

/* Each submit host numbers its own jobs, so it stands for the cluster. */
static void
read_id(const Ad *ad, JobRecord *job)
{
	Span global = string_of(ad, AD_GLOBAL_ID);

	required_count(ad, AD_CLUSTER_ID);
	required_count(ad, AD_PROC_ID);
	job->job_id = span_join(ad->values[AD_CLUSTER_ID], '.', ad->values[AD_PROC_ID]);
	if (global.length > 0)
		job->cluster = span_split(&global, '#');
}

static void
read_names(const Ad *ad, JobRecord *job)
{
	Span user = string_of(ad, AD_USER), command = string_of(ad, AD_COMMAND);

	job->owner = string_of(ad, AD_OWNER);
	if (job->owner.length == 0 && user.length > 0)
		job->owner = span_split(&user, '@');
	job->name = string_of(ad, AD_BATCH_NAME);
	if (job->name.length == 0)
		while (command.data)
			job->name = span_split(&command, '/');
}

/* The share is such that the job is found in the tree of condor_read_groups. */
static void
read_group(const Ad *ad, JobRecord *job)
{
	Span both = string_of(ad, AD_GROUP_AND_USER);
	const char *dot = both.length > 0 ? memrchr(both.data, '.', both.length) : NULL;

	job->account = string_of(ad, AD_GROUP);
	if (job->account.length == 0 && dot)
		job->account = (Span){both.data, (int) (dot - both.data)};

	Span folded = condor_folded(job->account);

	job->share = span_equal(folded, job->account) ? job_default_share(job) : folded;
}

static bool
is_waiting(int64 status)
{
	return status == IDLE || status == HELD || status == BLOCKED;
}

/* The ad of a single run is written as the run ends, and may still say that it is running. */
static const char *
state_of(const Ad *ad, int64 status, bool single_run)
{
	bool by_signal = span_is(ad->values[AD_EXIT_BY_SIGNAL], "true");
	Span code = ad->values[AD_EXIT_CODE];

	if (single_run && status != REMOVED && status != COMPLETED && !by_signal && code.length == 0)
		return "REQUEUED";
	if (status == REMOVED || (status != COMPLETED && !single_run))
		return states[status];
	return by_signal || (code.length > 0 && !span_is(code, "0")) ? "FAILED" : "COMPLETED";
}

static void
read_hold(const Ad *ad, int64 status, JobRecord *job)
{
	int64 code = amount_of(ad, AD_HOLD_CODE, 1);

	if (status != HELD)
		job->marks |= MARK_NO_REASON;
	else if (code == HELD_BY_USER || code == SUBMITTED_ON_HOLD)
		job->reason = span_of("JobHeldUser");
	else
		job->reason = span_of("JobHeldAdmin");
}

/* NO_DURATION if neither is known. */
static int64
shorter(int64 a, int64 b)
{
	return a < 0 || b < 0 ? Max(a, b) : Min(a, b);
}

static int64
duration_of(const Ad *ad, AdAttribute attribute)
{
	int64 duration = amount_of(ad, attribute, USECS_PER_SEC);

	return duration == NO_COUNT || duration > LONGEST_DURATION ? NO_DURATION : duration;
}

/* A job may be removed long after its last run, while it is held or waits again. */
static void
read_run_before_removal(const Ad *ad, JobRecord *job)
{
	int64 ran = shorter(duration_of(ad, AD_LAST_WALL_CLOCK), duration_of(ad, AD_WALL_CLOCK));
	TimestampTz vacated = time_of(ad, AD_VACATED);

	/* While it runs, its clocks stand at 0. */
	if (ran == 0 && !is_waiting(amount_of(ad, AD_LAST_STATUS, 1)))
		ran = NO_DURATION;
	if (vacated != NO_TIME && vacated >= job->started)
		ran = shorter(ran, vacated - job->started);
	if (ran != NO_DURATION && ran + CLOCK_SLACK < job->ended - job->started)
		job->elapsed = Min(ran, LONGEST_DURATION);
}

static void
read_end(const Ad *ad, int64 status, JobRecord *job)
{
	static const AdAttribute ends[] = {AD_COMPLETED, AD_EPOCH_WRITTEN, AD_ENTERED_STATUS};

	for (size_t i = 0; i < lengthof(ends) && job->ended == NO_TIME; i++)
		job->ended = time_of(ad, ends[i]);
	if (status == REMOVED && job->started != NO_TIME && job->ended != NO_TIME)
		read_run_before_removal(ad, job);
}

/* A job that waits again still has the start of its last run. */
static void
read_run(const Ad *ad, int64 status, JobRecord *job)
{
	JobStage stage = stage_of_state(job->state);
	TimestampTz now = time_of(ad, AD_SERVER_TIME);

	job->submitted = batch_time(ad_names[AD_SUBMITTED], required(ad, AD_SUBMITTED));
	job->time_limit = shorter(duration_of(ad, AD_JOB_LIMIT), duration_of(ad, AD_EXECUTE_LIMIT));
	if (stage == STAGE_WAITING)
	{
		read_hold(ad, status, job);
		return;
	}
	job->started = time_of(ad, AD_STARTED);
	if (stage == STAGE_FINISHED)
		read_end(ad, status, job);
	else if (now != NO_TIME && now >= job->started)
		job->elapsed = Min(now - job->started, LONGEST_DURATION);
}

/* A parallel job has these amounts in each of its slots, and those may share a machine. */
static BatchCounts
counts_of(const Ad *ad, AdAttribute cpus, AdAttribute memory, AdAttribute gpus, bool only_cpus)
{
	bool parallel = amount_of(ad, AD_UNIVERSE, 1) == PARALLEL_UNIVERSE;
	int64 slots = parallel ? amount_of(ad, AD_HOSTS, 1) : 1;
	BatchCounts counts = unknown_counts;

	counts.cpus = batch_product(amount_of(ad, cpus, 1), slots);
	if (only_cpus)
		return counts;
	counts.nodes = slots == 1 ? 1 : NO_COUNT;
	counts.memory = batch_product(amount_of(ad, memory, MEBIBYTE), slots);
	counts.gpus = batch_product(amount_of(ad, gpus, 1), slots);
	return counts;
}

static void
read_resources(const Reader *reader, const Ad *ad, JobRecord *job)
{
	bool only_cpus = !reader_wants_resources(reader);
	BatchCounts asked = counts_of(ad, AD_ASKED_CPUS, AD_ASKED_MEMORY, AD_ASKED_GPUS, only_cpus);
	BatchCounts given = unknown_counts;

	if (job->started != NO_TIME)
		given = counts_of(ad, AD_GIVEN_CPUS, AD_GIVEN_MEMORY, AD_GIVEN_GPUS, only_cpus);
	job->cpus = batch_either(given.cpus, asked.cpus);
	if (!only_cpus)
		batch_set_resources(job, asked, given);
}

/* The rest of an ad is long, and its environment may hold secrets. */
static Span
kept_fields(const Reader *reader, const Ad *ad)
{
	bool kept[AD_ATTRIBUTES];

	for (AdAttribute attribute = 0; attribute < AD_ATTRIBUTES; attribute++)
		kept[attribute] = attribute >= FIRST_KEPT && ad->values[attribute].length > 0;
	return table_as_json(&reader->table, kept);
}

bool
condor_read_job(Reader *reader, const Ad *ad, JobRecord *job)
{
	Span type = ad->values[AD_EPOCH_TYPE];
	bool single_run = ad->values[AD_EPOCH_WRITTEN].length > 0;

	/* The history of runs also has ads of their starts, and of their transfers. */
	if ((type.length > 0 && !span_is(type, "EPOCH")) ||
		(single_run && ad->values[AD_STATUS].length == 0))
		return false;
	read_id(ad, job);

	int64 status = required_count(ad, AD_STATUS);

	if (status < IDLE || status >= STATUSES)
		batch_refuse(ad_names[AD_STATUS], ad->values[AD_STATUS], "a job's status");
	job->state = span_of(state_of(ad, status, single_run));
	if (stage_of_state(job->state) != STAGE_FINISHED)
		reader->found.seen |= JOB_BIT(JOB_STATE);
	read_names(ad, job);
	read_group(ad, job);
	read_run(ad, status, job);
	read_resources(reader, ad, job);
	memcpy(reader->table.fields, ad->values, sizeof(ad->values));
	if (reader_wants_all(reader))
		job->fields = kept_fields(reader, ad);
	batch_complete(reader, job);
	return true;
}
