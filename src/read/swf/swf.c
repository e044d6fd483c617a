#include "read/swf/swf.h"

#include "common/json_text.h"
#include "read/job_roles.h"

enum
{
	NUMBER,
	SUBMIT_TIME,
	WAIT_TIME,
	RUN_TIME,
	ALLOCATED_CPUS,
	CPU_TIME,
	USED_MEMORY,
	REQUESTED_CPUS,
	REQUESTED_TIME,
	REQUESTED_MEMORY,
	STATUS,
	USER_ID,
	GROUP_ID,
	EXECUTABLE,
	QUEUE,
	PARTITION,
	PRECEDING_JOB,
	THINK_TIME,
};

/* As swf_jobs has them. */
static const char *const field_names[SWF_FIELDS] = {
	"job_id",	 "submit_time",	  "wait_time",		"run_time",		  "allocated_cpus",
	"cpu_time",	 "used_memory",	  "requested_cpus", "requested_time", "requested_memory",
	"status",	 "user_id",		  "group_id",		"executable",	  "queue",
	"partition", "preceding_job", "think_time"};

/* Values of the status. Those of parts are of a job that was swapped out. */
enum
{
	STATUS_FAILED,
	STATUS_COMPLETED,
	PART_CONTINUED,
	LAST_PART_COMPLETED,
	LAST_PART_FAILED,
	STATUS_CANCELLED,
};

typedef struct SwfLog
{
	double origin; /* of its times, in seconds since 1970 */
	Redirects redirects;
} SwfLog;

bool
swf_is_fractional(int field)
{
	return field == WAIT_TIME || field == RUN_TIME || field == CPU_TIME || field == USED_MEMORY ||
		   field == REQUESTED_TIME || field == REQUESTED_MEMORY || field == THINK_TIME;
}

static double
read_field(Span text, int field)
{
	int64 whole;
	double value;
	bool valid = span_to_integer(text, &whole);

	value = (double) whole;
	if ((!valid && !span_to_float(text, &value)) ||
		(!swf_is_fractional(field) && (value != rint(value) || fabs(value) >= 0x1p53)))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("field %d is %s, which is not a %snumber", field + 1, quoted(text),
					   swf_is_fractional(field) ? "" : "whole "));
	return value == -1 ? NAN : value;
}

/* Keep the first SWF_FIELDS words, and count them all. */
static int
split_words(Span line, Span *words)
{
	int count = 0;

	for (Span word; (word = take_word(&line)).length > 0; count++)
		if (count < SWF_FIELDS)
			words[count] = word;
	return count;
}

/* Returns false for a comment or a blank line. */
static bool
read_line(Span line, Span *words, double *fields)
{
	int count = split_words(line, words);

	if (count == 0 || words[0].data[0] == ';')
		return false;
	for (int i = 0; i < Min(count, SWF_FIELDS); i++)
		fields[i] = read_field(words[i], i);
	if (count != SWF_FIELDS)
		refuse_file("there are %d fields, but a job has %d", count, SWF_FIELDS);
	return true;
}

bool
swf_next(Lines *lines, double *fields)
{
	Span line, words[SWF_FIELDS];

	while (lines_next_filled(lines, &line))
		if (read_line(line, words, fields))
			return true;
	return false;
}

bool
swf_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	Span words[SWF_FIELDS];

	for (int i = 0; i < line.length; i++)
		if (line.data[i] == '\0' || !strchr("-0123456789. \t", line.data[i]))
			return false;
	return split_words(line, words) == SWF_FIELDS;
}

/* From a comment such as "; MaxProcs: 100". */
static void
read_setting(Span comment, const char *key, int64 *value)
{
	int64 number;

	comment = span_trim(comment);
	if (*value != NO_COUNT || !span_skip(&comment, key))
		return;
	comment = span_trim(comment);
	if (span_to_integer(span_take_digits(&comment), &number))
		*value = number;
}

void
swf_open(Reader *reader)
{
	SwfLog *log = palloc0(sizeof(SwfLog));
	int64 origin = NO_COUNT;
	Lines ahead = reader->lines;

	for (Span line; lines_next_filled(&ahead, &line); reader->lines = ahead)
	{
		line = span_trim(line);
		if (!span_skip(&line, ";"))
			break;
		read_setting(line, "UnixStartTime:", &origin);
		read_setting(line, "MaxProcs:", &reader->machine_cpus);
	}
	reader->lines.starved = ahead.starved;
	reader->lines.current = 0;

	table_init_columns(&reader->table, &reader->lines, field_names, SWF_FIELDS);
	log->origin = (double) Max(origin, 0);
	log->redirects = job_redirects(reader);
	reader->state = log;
}

static TimestampTz
time_of(double seconds)
{
	TimestampTz time = NO_TIME;

	if (!isnan(seconds) && !time_from_epoch(seconds, &time))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("the time %s is out of range", float_text(seconds)));
	return time;
}

static int64
duration_of(double seconds)
{
	if (seconds * USECS_PER_SEC > (double) LONGEST_DURATION)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("%s seconds are out of range", float_text(seconds)));
	return seconds >= 0 ? (int64) rint(seconds * USECS_PER_SEC) : NO_DURATION;
}

static void
read_as_it_ran(Reader *reader, const double *fields, JobRecord *job)
{
	const SwfLog *log = reader->state;
	double submitted = log->origin + fields[SUBMIT_TIME];
	double started = submitted + (isnan(fields[WAIT_TIME]) ? 0 : fields[WAIT_TIME]);

	job->amount = fields[ALLOCATED_CPUS] > 0 ? fields[ALLOCATED_CPUS] : fields[REQUESTED_CPUS];
	job->submitted = time_of(submitted);
	job->time_limit = duration_of(fields[REQUESTED_TIME]);
	if (fields[RUN_TIME] >= 0 && !isnan(started))
	{
		job->started = time_of(started);
		job->ended = time_of(started + fields[RUN_TIME]);
		job->elapsed = duration_of(fields[RUN_TIME]);
	}
	else if (fields[STATUS] != STATUS_CANCELLED)
		reader_note(reader, NOTE_NO_RUN_TIME, job->job_id);
}

/*
 * So that a replay can be compared with published ones: a job is as wide as it asked to be, a run is cut
 * to its requested time, and a line without a run or a width is a job of one second. Unlike in pyss, a
 * job that requested no time keeps its run, since fmin and fmax pass over a NaN.
 */
static void
read_as_pyss_does(Reader *reader, const double *fields, JobRecord *job)
{
	const SwfLog *log = reader->state;
	double width = fields[REQUESTED_CPUS] > 0 ? fields[REQUESTED_CPUS] : fields[ALLOCATED_CPUS];

	if (fields[RUN_TIME] > 0 && width > 0 && fields[SUBMIT_TIME] >= 0)
	{
		job->amount = width;
		job->submitted = time_of(log->origin + fields[SUBMIT_TIME]);
		job->elapsed = duration_of(fmin(trunc(fields[RUN_TIME]), fields[REQUESTED_TIME]));
		job->time_limit = duration_of(fmax(fields[RUN_TIME], fields[REQUESTED_TIME]));
	}
	else
	{
		job->amount = fmax(fields[ALLOCATED_CPUS], 1);
		job->submitted = time_of(log->origin + fmax(fields[SUBMIT_TIME], 1));
		job->elapsed = job->time_limit = USECS_PER_SEC;
	}
}

static const char *
state_of(double status)
{
	if (status == STATUS_COMPLETED || status == LAST_PART_COMPLETED)
		return "COMPLETED";
	if (status == STATUS_FAILED || status == LAST_PART_FAILED)
		return "FAILED";
	return status == STATUS_CANCELLED ? "CANCELLED" : NULL;
}

static void
complete_row(const Reader *reader, const double *fields, JobRecord *job)
{
	bool other[SWF_FIELDS];

	for (int i = 0; i < SWF_FIELDS; i++)
		other[i] =
			!isnan(fields[i]) && i != NUMBER && i != SUBMIT_TIME && i != USER_ID && i != QUEUE;
	if (job->amount >= 0)
		job->cpus = (int64) job->amount;
	job->tasks = 1;
	job->fields = table_as_json(&reader->table, other);
	job->details = job_plain_details(job);
}

static bool
is_part(double status)
{
	return status > STATUS_COMPLETED && status < STATUS_CANCELLED;
}

/*
 * A job that was swapped out has a line for each part, and perhaps one for the whole. They follow
 * each other, and whichever kind comes first counts. A later part has no submission: it waits from
 * the end of the one before. Returns false for a line that repeats what has been read.
 */
static bool
follow_parts(SwfRun *last, double *fields)
{
	bool same_job = last->known && last->job == fields[NUMBER];
	bool part = is_part(fields[STATUS]);

	if (same_job && part && last->summarized)
		return false;
	if (same_job && !part && is_part(last->status) && last->status != PART_CONTINUED)
		return false;
	if (same_job && last->status == PART_CONTINUED && isnan(fields[SUBMIT_TIME]))
		fields[SUBMIT_TIME] = last->ended;
	*last = (SwfRun){
		.job = fields[NUMBER],
		.status = fields[STATUS],
		.ended = fields[SUBMIT_TIME] + fmax(fields[WAIT_TIME], 0) + fields[RUN_TIME],
		.known = true,
		.summarized = !part,
	};
	return true;
}

static void
add_details(JobRecord *job, const char *object)
{
	job->details = job->details.length > 0 ? json_overlay(job->details, NULL, span_of(object))
										   : span_of(object);
}

static bool
wants_queue(const Reader *reader)
{
	return reader_wants_resources(reader) || reader->options.qos;
}

bool
swf_take(Reader *reader, JobRecord *job)
{
	const SwfLog *log = reader->state;
	const Span *words = reader->table.fields;
	double fields[SWF_FIELDS];
	Span line;

	if (!lines_next(&reader->lines, &line))
		return false;
	reader->lines.current = reader->lines.number;
	if (!read_line(line, reader->table.fields, fields) || !follow_parts(&reader->found.swf, fields))
		return false;

	job->marks = fields[NUMBER] >= 0 ? MARK_OWN : MARK_NO_IDENTITY;
	job->job_id = words[NUMBER];
	job->raw_id = fields[NUMBER] >= 0 ? (int64) fields[NUMBER] : NO_COUNT;
	job->share = span_of(psprintf("%.0f", isnan(fields[USER_ID]) ? -1 : fields[USER_ID]));
	if (!isnan(fields[USER_ID]))
		job->owner = job->share;
	job->state = span_of(state_of(fields[STATUS]));
	if (reader->options.pyss)
		read_as_pyss_does(reader, fields, job);
	else
		read_as_it_ran(reader, fields, job);
	if (wants_queue(reader) && !isnan(fields[QUEUE]))
		job->partition = words[QUEUE];
	if (reader_wants_all(reader))
		complete_row(reader, fields, job);

	/* Without a wait, its submission only stands in for its start. */
	if (isnan(fields[WAIT_TIME]))
		add_details(job, "{\"wait\": null}");
	else if (reader->options.pyss && fields[WAIT_TIME] >= 0)
		add_details(job, psprintf("{\"wait\": %s}", float_text(fields[WAIT_TIME])));
	if (reader->options.resources && job->amount >= 0)
		job->request = span_of(psprintf("cpu=%.0f", job->amount));
	job_redirect(reader, &log->redirects, job);
	return true;
}

/* A log is of the past alone: its states say nothing of what is running or queued. */
Roles
swf_close(Reader *reader)
{
	const SwfLog *log = reader->state;

	return ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_AMOUNT) | ROLE_BIT(ROLE_STARTED) |
		   ROLE_BIT(ROLE_ENDED) | ROLE_BIT(ROLE_JOB_ID) | REPLAY_ROLES | ROLE_BIT(ROLE_CPUS) |
		   (wants_queue(reader) ? ROLE_BIT(ROLE_PARTITION) : 0) | redirected_roles(&log->redirects);
}
