/* One record of lsb.acct: its fields, and the job's id, state and times. */
#include "read/lsf/lsf.h"

#include "job/events.h"

/* Places from the start of a record. */
enum
{
	EVENT_TYPE = 0,
	EVENT_TIME = 2,
	JOB_NUMBER = 3,
	LEAST_SLOTS = 6,
	SUBMIT_TIME = 7,
	BEGIN_TIME = 8,
	START_TIME = 10,
	USER_NAME = 11,
	QUEUE = 12,
	REQUIREMENTS = 13,
	FROM_HOST = 16,
	ASKED_HOSTS = 22,
};

/* Places from the status, which follows the hosts. No version stops before PEAK_SWAP. */
enum
{
	NAME = 2,
	COMMAND = 3,
	USER_TIME = 4,
	SYSTEM_TIME = 5,
	PROJECT = 24,
	WAIT_STATUS = 25,
	TASK_INDEX = 29,
	PEAK_MEMORY = 30,
	PEAK_SWAP = 31,
	END_REASON = 38,
	CHARGED_PATH = 41,
	EXTRA_PAIRS = 53,
};

/* Places from the time limit, which follows the usage of each host. */
enum
{
	EFFECTIVE_REQUIREMENTS = 3,
	RUN_TIME = 13,
	NETWORKS = 15,
};

/* Places in a record of a resize, which tells the hosts that the job had until then. */
enum
{
	RESIZED_INDEX = 4,
	RESIZED_START = 5,
	LAST_RESIZE = 9,
	HOSTS_BEFORE = 10,
};

#define FIELDS_PER_HOST_USAGE 6
#define FIELDS_BEFORE_SLOTS 6 /* affinity, and five figures of energy */

/* Bits of the status. */
#define STATUS_EXITED 32
#define STATUS_DONE 64

static const char *const columns[] = {"from_host",	 "requirements",   "effective_requirements",
									  "wait_status", "peak_memory_kb", "end_reason",
									  "charged_path"};

/* A string lacks its outer quotes, but those in it are still doubled. */
typedef VECTOR(Span) Fields;

typedef struct LsfLog
{
	BatchLog batch;
	LsfSettings settings;
	Fields fields; /* of the record in hand */
} LsfLog;

bool
lsf_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return span_skip(&line, "\"JOB_FINISH\" ") || span_skip(&line, "\"JOB_RESIZE\" ") ||
		   span_skip(&line, "\"EVENT_ADRSV_FINISH\" ");
}

void
lsf_open(Reader *reader)
{
	LsfLog *log = batch_open(reader, sizeof(LsfLog), columns, lengthof(columns));

	log->settings = lsf_read_settings(reader->options.scheduler_config);

	/* So that the fields outlive the memory of one record. */
	*vector_push(log->fields) = (Span){0};
}

static void __attribute__((noreturn)) refuse_field(const Fields *fields, const char *fault)
{
	refuse_file("field %d %s", fields->count + 1, fault);
}

/* The quote that closes a string. One with line ends in it moves `end` on. NULL if the lines starve. */
static const char *
closing_quote(Reader *reader, const Fields *fields, const char *at, const char **end)
{
	for (;;)
	{
		const char *quote = at < *end && *at == '"' ? at : memchr(at, '"', *end - at);
		Span line;

		if (quote && (quote + 1 == *end || quote[1] != '"'))
			return quote;
		if (quote)
		{
			at = quote + 2;
			continue;
		}
		if (!lines_next(&reader->lines, &line) || lsf_recognize(reader, SUBJECT_JOBS, line, NULL))
		{
			if (reader->lines.starved)
				return NULL;
			refuse_field(fields, "has no closing quote");
		}
		reader->line_in_doubt = reader_line_may_be_cut(reader);
		at = line.data;
		*end = line.data + line.length;
	}
}

/* Returns false if the lines starve. */
static bool
split_record(Reader *reader, Span line, Fields *fields)
{
	const char *at = line.data, *end = at + line.length;

	for (fields->count = 0;; at++)
	{
		while (at < end && *at == ' ')
			at++;
		if (at >= end)
			return true;

		Span field = {at, 0};

		if (*at == '"')
		{
			at = closing_quote(reader, fields, ++field.data, &end);
			if (at == NULL)
				return false;
			field.length = (int) (at++ - field.data);
		}
		else
		{
			while (at < end && *at != ' ' && *at != '"')
				at++;
			field.length = (int) (at - field.data);
		}
		if (at < end && *at != ' ')
			refuse_field(fields, "has a stray quote");
		*vector_push(*fields) = field;
		if (at == end)
			return true;
	}
}

/* Later versions add fields at the end. */
static Span
field_at(const Fields *fields, int64 place)
{
	return place < fields->count ? fields->items[place] : (Span){0};
}

static Span
text_at(const Fields *fields, int64 place)
{
	Span field = field_at(fields, place);

	if (field.length == 0 || memchr(field.data, '"', field.length) == NULL)
		return field;

	char *text = palloc(field.length);
	int length = 0;

	for (int i = 0; i < field.length; i += field.data[i] == '"' ? 2 : 1)
		text[length++] = field.data[i];
	return (Span){text, length};
}

/* The place after the list whose count is at `place`, and whose entries have `width` fields each. */
static int64
after_list(const Fields *fields, int64 place, int width, const char *name)
{
	int64 count = batch_count(name, field_at(fields, place));

	return place + 1 + width * Max(count, 0);
}

/* Empty if the record stops before the list's end. */
static LsfHosts
hosts_at(const Fields *fields, int64 place, const char *name)
{
	int64 end = after_list(fields, place, 1, name);

	if (end > fields->count)
		return (LsfHosts){0};
	return (LsfHosts){&fields->items[place + 1], (int) (end - place - 1)};
}

/* The place of the count of allocated slots. */
static int64
slots_place(const Fields *fields, int64 limit)
{
	return after_list(fields, limit + NETWORKS, 2, "the count of networks") + FIELDS_BEFORE_SLOTS;
}

/* The place of the time for which it was not eligible. The count of ranges of tasks follows. */
static int64
ineligible_place(const Fields *fields, int64 limit)
{
	return after_list(fields, slots_place(fields, limit), 1, "the count of slots");
}

static void
check_whole(const Fields *fields, int64 status)
{
	if (fields->count <= status + PEAK_SWAP)
		refuse_file("the record stops too early, after %d fields", fields->count);
	for (int64 i = status + COMMAND + 1; i < fields->count; i++)
		if (span_equal(fields->items[i], (Span) SPAN("JOB_FINISH")))
			refuse_file("another record begins at field %d", (int) i + 1);
}

/* By the numbers that bacct prints as TERM_PREEMPT and so on. */
static const char *
state_of_reason(int64 reason)
{
	static const char *const states[] = {
		[1] = "PREEMPTED",		/* PREEMPT */
		[4] = "REQUEUED",		/* OTHER */
		[5] = "TIMEOUT",		/* RUNLIMIT */
		[6] = "DEADLINE",		/* DEADLINE */
		[8] = "CANCELLED",		/* FORCE_OWNER */
		[9] = "CANCELLED",		/* FORCE_ADMIN */
		[10] = "REQUEUED",		/* REQUEUE_OWNER */
		[11] = "REQUEUED",		/* REQUEUE_ADMIN */
		[12] = "TIMEOUT",		/* CPULIMIT */
		[14] = "CANCELLED",		/* OWNER */
		[15] = "CANCELLED",		/* ADMIN */
		[16] = "OUT_OF_MEMORY", /* MEMLIMIT */
		[19] = "NODE_FAIL",		/* ZOMBIE */
		[22] = "NODE_FAIL",		/* SLURM */
		[23] = "CANCELLED",		/* BUCKET_KILL */
		[26] = "NODE_FAIL",		/* REMOVE_HUNG_JOB */
		[27] = "CANCELLED",		/* ORPHAN_SYSTEM */
		[34] = "NODE_FAIL",		/* RC */
	};

	if (reason >= 0 && reason < (int64) lengthof(states) && states[reason])
		return states[reason];
	return "FAILED";
}

static Span
read_state(const Fields *fields, int64 status)
{
	int64 bits = batch_count("the status", fields->items[status]), reason;

	if (bits == NO_COUNT || !(bits & (STATUS_DONE | STATUS_EXITED)))
		refuse_value("the status", fields->items[status], "that of a finished job");
	if (bits & STATUS_DONE)
		return span_of("COMPLETED");
	span_to_integer(field_at(fields, status + END_REASON), &reason);
	return span_of(state_of_reason(reason));
}

/* Tasks that never started share one record, which has their ranges near its end. */
static void
read_task_ranges(const Fields *fields, int64 limit, JobRecord *job)
{
	int64 ranges = ineligible_place(fields, limit) + 1;
	int64 end = Min(after_list(fields, ranges, 3, "the count of ranges"), fields->count);
	StringInfoData id;

	initStringInfo(&id);
	appendStringInfo(&id, "%.*s[", SPAN_FORMAT(job->job_id));
	for (int64 place = ranges + 1; place + 3 <= end; place += 3)
	{
		const Span *range = &fields->items[place];
		int64 first = batch_count("the first task", range[0]);
		int64 last = batch_count("the last task", range[1]);
		int64 step = batch_count("the step", range[2]);

		if (last < first || step < 1)
			refuse_value("the last task", range[1], "the end of a range");
		appendStringInfo(&id, "%s%.*s-%.*s", place > ranges + 1 ? "," : "", SPAN_FORMAT(range[0]),
						 SPAN_FORMAT(range[1]));
		if (step > 1)
			appendStringInfo(&id, ":%.*s", SPAN_FORMAT(range[2]));
		job->tasks = batch_sum(job->tasks, (last - first) / step + 1);
	}
	appendStringInfoChar(&id, ']');
	job->job_id = (Span){id.data, id.len};
}

/* An array's tasks share its number, so they have no raw id. */
static void
read_id(const Fields *fields, Span index, int64 limit, JobRecord *job)
{
	int64 number = batch_count("the job id", fields->items[JOB_NUMBER]);

	job->job_id = fields->items[JOB_NUMBER];
	if (number == NO_COUNT)
		refuse_value("the job id", job->job_id, "a count");
	if (span_is(index, "-1"))
		read_task_ranges(fields, limit, job);
	else if (batch_count("the array index", index) > 0)
		job->job_id = span_join(span_join(job->job_id, '[', index), ']', span_of(""));
	else
		job->raw_id = number;
}

/* LSF has -1 or 0 for what it does not know. */
static int64
duration_at(const Fields *fields, int64 place, const char *name)
{
	Span seconds = field_at(fields, place);

	if (span_is(seconds, "-1") || span_is(seconds, "0"))
		return NO_DURATION;
	return batch_duration(name, seconds);
}

/* Its time to begin, or the end of a wait for holds and dependencies, if the site has LSF track those. */
static TimestampTz
read_eligible(const Fields *fields, int64 limit, const JobRecord *job)
{
	int64 place = ineligible_place(fields, limit);
	int64 ineligible = duration_at(fields, place, "the ineligible time");
	TimestampTz begin = batch_time("the time to begin", fields->items[BEGIN_TIME]);
	TimestampTz eligible = job->submitted;

	if (job->submitted == NO_TIME)
		return NO_TIME;
	if (ineligible != NO_DURATION)
		eligible = Min(eligible + ineligible, LATEST_TIME);
	if (begin != NO_TIME)
		eligible = Max(eligible, begin);
	eligible = Min(eligible, job->started);
	return eligible > job->submitted ? eligible : NO_TIME;
}

static void
read_times(const Fields *fields, int64 limit, JobRecord *job)
{
	int64 ran = duration_at(fields, limit + RUN_TIME, "the run time");

	job->submitted = batch_time("the submission", fields->items[SUBMIT_TIME]);
	job->started = batch_time("the start", fields->items[START_TIME]);
	job->ended = batch_time("the end", fields->items[EVENT_TIME]);
	job->eligible = read_eligible(fields, limit, job);
	job->time_limit = duration_at(fields, limit, "the time limit");

	/* The run time leaves out suspension. */
	if (job->started != NO_TIME && job->ended != NO_TIME && ran < job->ended - job->started)
		job->elapsed = ran;
}

static void
read_columns(Reader *reader, int64 status, int64 limit, JobRecord *job)
{
	const LsfLog *log = reader->state;
	const int64 places[lengthof(columns)] = {FROM_HOST,
											 REQUIREMENTS,
											 limit + EFFECTIVE_REQUIREMENTS,
											 status + WAIT_STATUS,
											 status + PEAK_MEMORY,
											 status + END_REASON,
											 status + CHARGED_PATH};
	bool given[lengthof(columns)];

	for (size_t i = 0; i < lengthof(columns); i++)
	{
		reader->table.fields[i] = text_at(&log->fields, places[i]);
		given[i] = reader->table.fields[i].length > 0;
	}
	job->name = text_at(&log->fields, status + NAME);
	if (reader_wants_all(reader))
		job->fields = table_as_json(&reader->table, given);
}

static void
read_job(Reader *reader, JobRecord *job)
{
	const LsfLog *log = reader->state;
	const Fields *fields = &log->fields;
	int64 hosts = after_list(fields, ASKED_HOSTS, 1, "the count of asked hosts");
	int64 status = after_list(fields, hosts, 1, "the count of execution hosts");

	check_whole(fields, status);
	job->state = read_state(fields, status);

	int64 usage = after_list(fields, status + EXTRA_PAIRS, 2, "the count of options");
	int64 limit = after_list(fields, usage, FIELDS_PER_HOST_USAGE, "the count of hosts");
	LsfResources resources = {
		.slots = fields->items[LEAST_SLOTS],
		.tasks = hosts_at(fields, hosts, "the count of execution hosts"),
		.allocated = hosts_at(fields, slots_place(fields, limit), "the count of slots"),
		.requirements = fields->items[REQUIREMENTS],
		.effective = field_at(fields, limit + EFFECTIVE_REQUIREMENTS),
	};

	read_id(fields, fields->items[status + TASK_INDEX], limit, job);
	read_times(fields, limit, job);
	job->owner = text_at(fields, USER_NAME);
	job->account = text_at(fields, status + PROJECT);
	job->partition = text_at(fields, QUEUE);
	lsf_read_resources(reader, &log->settings, &resources, job);
	if (reader->options.use)
		batch_set_use(job,
					  batch_figure(fields->items[status + USER_TIME]) +
						  batch_figure(fields->items[status + SYSTEM_TIME]),
					  1024 * batch_figure(fields->items[status + PEAK_MEMORY]));
	if (reader_wants_all(reader) || log->batch.redirects.count > 0)
		read_columns(reader, status, limit, job);
	batch_complete(reader, job);
}

/* It has this size from the resize before, and from this one on that of a later record. */
static void
read_resize(Reader *reader, JobRecord *job)
{
	const LsfLog *log = reader->state;
	const Fields *fields = &log->fields;
	int64 changed = after_list(fields, HOSTS_BEFORE, 1, "the count of execution hosts");
	int64 slots = after_list(fields, changed, 1, "the count of changed hosts");
	LsfResources before = {
		.tasks = hosts_at(fields, HOSTS_BEFORE, "the count of execution hosts"),
		.allocated = hosts_at(fields, slots, "the count of slots"),
	};

	if (before.tasks.count == 0 || span_is(fields->items[RESIZED_INDEX], "-1"))
		return;

	BatchCounts held = lsf_held(&before);
	TimestampTz at = batch_time("the time of the resize", fields->items[EVENT_TIME]);
	TimestampTz since = batch_time("the time of the last resize", fields->items[LAST_RESIZE]);

	read_id(fields, fields->items[RESIZED_INDEX], 0, job);
	job->started = batch_time("the start", fields->items[RESIZED_START]);
	job->cpus = held.cpus;
	job->nodes = held.nodes;
	job->amount = (double) held.cpus;
	if (at == NO_TIME || job->started == NO_TIME)
		return;
	if (since == NO_TIME)
		since = job->started;
	if (since < at)
		*vector_push(reader->further) = event_record(job, EVENT_SIZE, since);
	*vector_push(reader->further) = event_record(job, EVENT_OWN_SIZE, at);
}

static bool
is_event_type(Span field)
{
	for (int i = 0; i < field.length; i++)
		if ((field.data[i] < 'A' || field.data[i] > 'Z') && field.data[i] != '_' &&
			!is_digit(field.data[i]))
			return false;
	return field.length > 0;
}

bool
lsf_take(Reader *reader, JobRecord *job)
{
	LsfLog *log = reader->state;
	Span line;

	if (!batch_take_line(reader, &line) || line.data[0] == '#' ||
		!split_record(reader, line, &log->fields))
		return false;

	Span type = log->fields.items[EVENT_TYPE];

	if (line.data[0] != '"' || !is_event_type(type))
		refuse_value("the first field", type, "a type of record in quotes");
	if (span_is(type, "JOB_RESIZE") && !reader->line_in_doubt)
		read_resize(reader, job);
	if (!span_is(type, "JOB_FINISH"))
		return false;
	read_job(reader, job);
	return true;
}
