/* From an ad to a job. */
#include "read/htcondor/condor.h"

#include "common/json_text.h"
#include "common/name_table.h"
#include "job/assembly.h"
#include "job/earlier_runs.h"
#include "job/stage.h"
#include "resource/resources.h"

/* Values of JobStatus. */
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

/* Values of JobUniverse. Jobs of the first two run on the submit host, and hold no slot. */
#define SCHEDULER_UNIVERSE 7
#define LOCAL_UNIVERSE 12
#define PARALLEL_UNIVERSE 11
#define STANDARD_UNIVERSE 1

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
		refuse_file("the ad has no %s", ad_names[attribute]);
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

/* The group in group.user. A user's name may have dots too. */
static Span
group_of(Span both, const Span *users, int count)
{
	for (const Span *user = users; user < users + count; user++)
	{
		int length = both.length - user->length;

		if (user->length > 0 && length >= 0 && (length == 0 || both.data[length - 1] == '.') &&
			span_equal((Span){both.data + length, user->length}, *user))
			return (Span){both.data, Max(length - 1, 0)};
	}

	const char *dot = memrchr(both.data, '.', both.length);

	return (Span){both.data, dot ? (int) (dot - both.data) : 0};
}

/* The negotiator goes by AccountingGroup, which a site may rewrite. The share is such that the job is found in the tree of condor_read_groups. */
static void
read_group(const Ad *ad, JobRecord *job)
{
	Span both = string_of(ad, AD_GROUP_AND_USER);
	const Span users[] = {string_of(ad, AD_GROUP_USER), job->owner};

	job->account = both.length > 0 ? group_of(span_split(&both, '@'), users, lengthof(users))
								   : string_of(ad, AD_GROUP);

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

/* Of a list such as slot1@a,slot2@a,slot1@b. */
static int64
count_machines(Span slots)
{
	NameTable machines;

	if (slots.length == 0)
		return NO_COUNT;
	name_table_init(&machines, 0);
	while (slots.length > 0)
	{
		Span name = span_trim(span_split(&slots, ',')), machine = name;

		CHECK_FOR_INTERRUPTS();
		span_split(&machine, '@');
		name_table_enter(&machines, machine.data ? machine : name);
	}
	return machines.entries.count;
}

/* An expression is not worked out, so it tells of some amount that is not known. */
static void
add_doubts(const Ad *ad, BatchCounts asked, BatchCounts given, JobRecord *job)
{
	BatchDoubt doubts[BATCH_RESOURCES] = {0};

	doubts[BATCH_MEMORY].is_unknown =
		ad->values[AD_ASKED_MEMORY].length > 0 && Max(asked.memory, given.memory) == NO_COUNT;
	doubts[BATCH_GPUS].is_unknown =
		ad->values[AD_ASKED_GPUS].length > 0 && Max(asked.gpus, given.gpus) == NO_COUNT;
	batch_add_doubts(job, doubts);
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
	if (only_cpus)
		return;
	if (job->started != NO_TIME && given.nodes == NO_COUNT)
		given.nodes = count_machines(string_of(ad, AD_SLOT_NAMES));
	batch_set_resources(job, asked, given);
	add_doubts(ad, asked, given, job);
}

/* What RemoteWallClockTime has beyond the run that the job's own row tells. It grows only as a run ends. */
static int64
earlier_time(const Ad *ad, const JobRecord *job)
{
	int64 total = duration_of(ad, AD_WALL_CLOCK), last = duration_of(ad, AD_LAST_WALL_CLOCK);

	if (job->started == NO_TIME || job->ended == NO_TIME)
		return total;
	if (last == NO_DURATION)
		last = job->elapsed != NO_DURATION ? job->elapsed : Max(job->ended - job->started, 0);
	return total - last;
}

static bool
ran_once_before(const Ad *ad, const JobRecord *job)
{
	TimestampTz latest = time_of(ad, job->started == NO_TIME ? AD_STARTED : AD_STARTED_BEFORE);
	int64 starts = batch_either(amount_of(ad, AD_SHADOW_STARTS, 1), amount_of(ad, AD_STARTS, 1));

	if (latest != NO_TIME)
		return latest == time_of(ad, AD_FIRST_STARTED);
	return starts == (job->started == NO_TIME ? 1 : 2);
}

/* Make `sum`, which is a copy of the job, one row for all its earlier runs. Returns false if it had none. */
static bool
read_earlier_runs(const Reader *reader, const Ad *ad, JobRecord *job, JobRecord *sum)
{
	TimestampTz from = time_of(ad, AD_FIRST_STARTED), vacated = time_of(ad, AD_VACATED);
	TimestampTz to = job->started != NO_TIME ? job->started : time_of(ad, AD_ENTERED_STATUS);
	int64 length = earlier_time(ad, job);

	if (from >= to || to == NO_TIME || length <= 0)
		return false;
	length = Min(length, to - from);
	if (vacated <= to && vacated + CLOCK_SLACK >= from + length)
		to = Max(vacated, from + length);
	else if (ran_once_before(ad, job))
		to = from + length;
	else if (job->started != NO_TIME && to > from + length + CLOCK_SLACK)
		batch_add_details(job, "\"wait\":null"); /* it is not known when they ended */

	/* Their time is spread evenly from `from` to `to`. */
	sum->state = span_of("REQUEUED");
	sum->reason = sum->details = (Span){0};
	sum->started = from;
	sum->ended = to;
	sum->elapsed = length;
	read_resources(reader, ad, sum);
	return true;
}

/* Write what pairs a job with the copy that the job router made of it, whose id it takes. */
static void
read_routing(const Ad *ad, JobRecord *job, StringInfo json)
{
	Span copy = string_of(ad, AD_ROUTED_TO), original = string_of(ad, AD_ROUTED_FROM);

	if (copy.length > 0)
	{
		routing_write(json, job->job_id, true);
		job->job_id = copy;
	}
	else if (original.length > 0)
		routing_write(json, original, false);
}

/*
 * These are of its last run: HTCondor clears RemoteUserCpu and RemoteSysCpu as a run starts, and has their sums under
 * other names. But they keep the runs that a checkpoint of the old standard universe saved, and in a parallel job they
 * are of one slot alone. MemoryUsage is mostly an expression, and the queue rounds ResidentSetSize up.
 */
static void
read_use(const Ad *ad, bool ran_before, JobRecord *job)
{
	int64 universe = amount_of(ad, AD_UNIVERSE, 1);

	if (job->started == NO_TIME || stage_of_state(job->state) != STAGE_FINISHED ||
		universe == PARALLEL_UNIVERSE || (universe == STANDARD_UNIVERSE && ran_before))
		return;

	int64 memory = batch_either(
		amount_of(ad, AD_USED_MEMORY, MEBIBYTE),
		batch_either(amount_of(ad, AD_EXACT_RESIDENT, 1024), amount_of(ad, AD_RESIDENT, 1024)));
	int64 gpus = batch_either(amount_of(ad, AD_GIVEN_GPUS, 1), amount_of(ad, AD_ASKED_GPUS, 1));

	batch_set_use(job,
				  batch_figure(ad->values[AD_USER_CPU]) +
					  fmax(batch_figure(ad->values[AD_SYSTEM_CPU]), 0),
				  (double) memory);
	if (gpus > 0)
		job->used_gpu_percent = 100 * batch_figure(ad->values[AD_BUSY_GPUS]) / (double) gpus;
}

/* `run` is an object without its end. */
static void
complete_row(Reader *reader, JobRecord *row, const StringInfoData *run)
{
	if (run->len > 1)
	{
		batch_add_details(row, psprintf("\"run\":%s}", run->data));
		row->marks |= MARK_PARTIAL;
	}
	batch_complete(reader, row);
}

static void
complete_rows(Reader *reader, const Ad *ad, bool single_run, JobRecord *job)
{
	StringInfoData run;

	json_object_begin(&run);
	read_routing(ad, job, &run);

	JobRecord sum = *job;
	bool ran_before = !single_run && read_earlier_runs(reader, ad, job, &sum);

	if (reader->options.use)
		read_use(ad, ran_before, job);
	complete_row(reader, job, &run);
	if (!ran_before || reader->line_in_doubt)
		return;
	earlier_runs_write(&run, &sum);
	complete_row(reader, &sum, &run);
	*vector_push(reader->further) = sum;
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

	int64 universe = amount_of(ad, AD_UNIVERSE, 1);
	int64 status = required_count(ad, AD_STATUS);

	if (status < IDLE || status >= STATUSES)
		refuse_value(ad_names[AD_STATUS], ad->values[AD_STATUS], "a job's status");
	job->state = span_of(state_of(ad, status, single_run));
	if (stage_of_state(job->state) != STAGE_FINISHED)
		reader->found.seen |= JOB_BIT(JOB_STATE);
	if (universe == SCHEDULER_UNIVERSE || universe == LOCAL_UNIVERSE)
		return false;
	read_names(ad, job);
	read_group(ad, job);
	read_run(ad, status, job);
	read_resources(reader, ad, job);
	memcpy(reader->table.fields, ad->values, sizeof(ad->values));
	if (reader_wants_all(reader))
		job->fields = kept_fields(reader, ad);
	complete_rows(reader, ad, single_run, job);
	return true;
}
