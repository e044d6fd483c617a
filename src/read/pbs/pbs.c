/*
 * One record of PBS's accounting log: date and time;type;id;key=value key=value
 *
 * S			a run starts, and holds what is in resource_assigned
 * E, R			it ends, or is queued again
 * u, c, e, s	it gives nodes back
 * z, r			it is suspended and resumed
 * a			its time limit may have changed
 * D, A, C		it ends, perhaps without an E or R
 *
 * The log is not read for the jobs that wait. A job's records are put together in job/logged_runs.c.
 */
#include "read/pbs/fields.h"

#include "common/json_text.h"
#include "read/pbs/clock.h"
#include "job/phases.h"

const char *const pbs_keys[PBS_KEYS] = {
	[PBS_USER] = "user",
	[PBS_NAME] = "jobname",
	[PBS_QUEUE] = "queue",
	[PBS_CREATED] = "ctime",
	[PBS_ELIGIBLE] = "etime",
	[PBS_START] = "start",
	[PBS_END] = "end",
	[PBS_GROUP] = "group",
	[PBS_ACCOUNT] = "account",
	[PBS_PROJECT] = "project",
	[PBS_EXIT_STATUS] = "Exit_status",
	[PBS_HOSTS] = "exec_host",
	[PBS_VNODES] = "exec_vnode",
	[PBS_SELECT] = "Resource_List.select",
	[PBS_NODES] = "Resource_List.nodes",
	[PBS_NODE_COUNT] = "Resource_List.nodect",
	[PBS_NCPUS] = "Resource_List.ncpus",
	[PBS_PROCS] = "Resource_List.procs",
	[PBS_MEMORY] = "Resource_List.mem",
	[PBS_PROCESS_MEMORY] = "Resource_List.pmem",
	[PBS_NGPUS] = "Resource_List.ngpus",
	[PBS_GPUS] = "Resource_List.gpus",
	[PBS_GPU] = "Resource_List.gpu",
	[PBS_NEEDED_NODES] = "Resource_List.neednodes",
	[PBS_TASKS] = "Resource_Request_2.0",
	[PBS_GPU_HOSTS] = "exec_gpus",
	[PBS_ASSIGNED_CPUS] = "resource_assigned.ncpus",
	[PBS_ASSIGNED_MEMORY] = "resource_assigned.mem",
	[PBS_ASSIGNED_GPUS] = "resource_assigned.ngpus",
	[PBS_LIMIT] = "Resource_List.walltime",
	[PBS_USED_WALLTIME] = "resources_used.walltime",
	[PBS_USED_CPU] = "resources_used.cput",
	[PBS_USED_MEMORY] = "resources_used.mem",
	[PBS_GROUP_AND_USER] = "group:user",
};

/* How a record begins: 0 stands for a digit, and ? for the type. */
#define STAMP "00/00/0000 00:00:00;?;"
#define STAMP_LENGTH ((int) sizeof(STAMP) - 1)
#define TYPE_PLACE (STAMP_LENGTH - 2)

/* Exit statuses that tell more than that it failed. */
enum
{
	EXIT_RETRY = -3,
	EXIT_TORQUE_MEMORY = -10,
	EXIT_RERUN_OR_TORQUE_WALLTIME = -11,
	EXIT_SISTER_FAILED = -14,
	EXIT_SUPERIOR_FAILED = -20,
	EXIT_VIRTUAL_MEMORY = -26,
	EXIT_MEMORY = -27,
	EXIT_WALLTIME = -29,
	EXIT_SIGKILL = 256 + 9,
	EXIT_SIGTERM = 256 + 15,
};

typedef struct PbsLog
{
	BatchLog batch;
	NameTable keys; /* the id of each is its PbsKey */
} PbsLog;

static bool
begins_record(Span text)
{
	if (text.length < STAMP_LENGTH)
		return false;
	for (int i = 0; i < STAMP_LENGTH; i++)
	{
		bool fits = STAMP[i] == '0' ? is_digit(text.data[i]) : text.data[i] == STAMP[i];

		if (!fits && i != TYPE_PLACE)
			return false;
	}
	return true;
}

bool
pbs_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return subject == SUBJECT_JOBS ? begins_record(line) : pbs_recognize_shares(line, lines);
}

void
pbs_open(Reader *reader)
{
	PbsLog *log = batch_open(reader, sizeof(PbsLog), pbs_keys, PBS_KEYS);

	name_table_init(&log->keys, 0);
	for (PbsKey key = 0; key < PBS_KEYS; key++)
		name_table_insert(&log->keys, reader->table.names.items[key]);
}

/* PBS_KEYS for any other. */
static inline PbsKey
find_key(const Reader *reader, Span name)
{
	const PbsLog *log = reader->state;
	const NameEntry *key = name_table_find(&log->keys, name);

	return key ? (PbsKey) key->id : PBS_KEYS;
}

/* A server that stops in the middle of a line goes on in the same one. */
static void
check_single_record(Span message)
{
	Span rest = message;

	for (span_split(&rest, ';'); rest.data; span_split(&rest, ';'))
		if (rest.data - message.data >= TYPE_PLACE &&
			begins_record((Span){rest.data - TYPE_PLACE, rest.length + TYPE_PLACE}))
			refuse_file("a second record begins in the middle of the line");
}

/* Nothing is escaped, so the closing quote is the first that ends a word. */
static Span
take_quoted(Span *rest, Span key)
{
	for (int i = 1; i < rest->length; i++)
		if (rest->data[i] == rest->data[0] && (i + 1 == rest->length || rest->data[i + 1] == ' '))
		{
			Span value = {rest->data + 1, i - 1};

			*rest = (Span){rest->data + i + 1, rest->length - i - 1};
			return value;
		}
	refuse_file("the quote after %s is never closed", quoted(key));
}

/* A key comes once, so user=bob after the user is a part of the job's name. */
static bool
is_known(const Reader *reader, Span name)
{
	PbsKey key = find_key(reader, name);

	return key != PBS_KEYS && reader->table.fields[key].data != NULL;
}

/* Fill the table, and the object `others` if there is one. Torque does not quote the blanks of a name, or of -L. */
static void
read_message(Reader *reader, Span message, StringInfo others)
{
	Span *fields = reader->table.fields;
	const char *end = message.data + message.length;
	PbsKey key = PBS_KEYS;

	memset(fields, 0, sizeof(Span) * PBS_KEYS);
	for (Span rest = message; rest.length > 0;)
	{
		Span word = span_split(&rest, ' '), value = word, name = span_split(&value, '=');

		CHECK_FOR_INTERRUPTS();
		if (key == PBS_TASKS && (span_is(name, "-L") || span_is(name, "tasks")))
		{
			fields[key].length = (int) (word.data + word.length - fields[key].data);
			continue;
		}
		if (value.data == NULL || name.length == 0 || (key == PBS_NAME && is_known(reader, name)))
		{
			if (key == PBS_NAME && word.length > 0)
				fields[key].length = (int) (word.data + word.length - fields[key].data);
			continue;
		}
		if (value.length > 0 && (value.data[0] == '"' || value.data[0] == '\''))
		{
			rest = (Span){value.data, (int) (end - value.data)};
			value = take_quoted(&rest, name);
		}
		key = find_key(reader, name);
		if (key != PBS_KEYS)
			fields[key] = value;
		if (others && key >= PBS_GROUP && key != PBS_TASKS)
			json_write_span(others, span_copy(name), value);
	}
	if (others && fields[PBS_TASKS].data)
		json_write_span(others, pbs_keys[PBS_TASKS], fields[PBS_TASKS]);
}

/*
 * 12.server, 12 or 12[4].server. Returns false for an array as a whole, 12[]. Only the server makes
 * a number the job's own: without one, the whole id tells it from others.
 */
static bool
read_id(Span id, JobRecord *job, bool must_be_job)
{
	Span rest = id;
	int64 number;
	bool valid = span_to_integer(span_take_digits(&rest), &number);

	if (valid && span_skip(&rest, "[]"))
		return false;

	/* Early releases of Torque write a task as 12-4. */
	bool bracket = span_skip(&rest, "["), is_task = bracket || span_skip(&rest, "-");

	if (is_task)
		valid &= span_take_digits(&rest).length > 0 && (!bracket || span_skip(&rest, "]"));
	valid &= rest.length == 0 || span_skip(&rest, ".");
	if (!valid && must_be_job)
		refuse_value("the id", id, "a job's");
	job->job_id = id;
	job->cluster = rest;
	if (!is_task && rest.length > 0)
		job->raw_id = number;
	return valid;
}

/* A job that names no project gets a default one, which tells nothing. */
static Span
read_account(const Span *fields)
{
	if (fields[PBS_ACCOUNT].length > 0)
		return fields[PBS_ACCOUNT];
	if (fields[PBS_PROJECT].length > 0 && !span_is(fields[PBS_PROJECT], "_pbs_project_default"))
		return fields[PBS_PROJECT];
	return fields[PBS_GROUP];
}

/* The job's own clock stands still while it is suspended, which Torque and older releases do not log. */
static void
read_elapsed(const Span *fields, JobRecord *job)
{
	int64 length = job->ended - job->started;

	if (length >= 0 && length <= RUN_OVERHEAD)
		return;

	int64 used = batch_duration(pbs_keys[PBS_USED_WALLTIME], fields[PBS_USED_WALLTIME]);

	if (length < 0 || (used > 0 && used + RUN_OVERHEAD < length))
		job->elapsed = used;
}

static void
read_times(const Span *fields, JobRecord *job)
{
	job->submitted = batch_time(pbs_keys[PBS_CREATED], fields[PBS_CREATED]);
	job->eligible = batch_time(pbs_keys[PBS_ELIGIBLE], fields[PBS_ELIGIBLE]);
	job->started = batch_time(pbs_keys[PBS_START], fields[PBS_START]);
	job->ended = batch_time(pbs_keys[PBS_END], fields[PBS_END]);
	job->time_limit = batch_duration(pbs_keys[PBS_LIMIT], fields[PBS_LIMIT]);
	if (job->started != NO_TIME && job->ended != NO_TIME)
		read_elapsed(fields, job);
}

/* The two families give some statuses different meanings, and only PBS Pro's has vnodes. */
static const char *
read_state(const Span *fields, const JobRecord *job)
{
	bool is_torque = fields[PBS_VNODES].length == 0 && fields[PBS_SELECT].length == 0;
	int64 status;

	if (fields[PBS_EXIT_STATUS].length == 0)
		return NULL;
	if (!span_to_integer(fields[PBS_EXIT_STATUS], &status))
		refuse_value(pbs_keys[PBS_EXIT_STATUS], fields[PBS_EXIT_STATUS], "a whole number");
	switch (status)
	{
		case 0:
			return "COMPLETED";
		case EXIT_SIGKILL:
		case EXIT_SIGTERM:
			if (batch_reached_limit(job))
				return "TIMEOUT";
			return status == EXIT_SIGTERM ? "CANCELLED" : "FAILED";
		case EXIT_WALLTIME:
			return "TIMEOUT";
		case EXIT_MEMORY:
		case EXIT_VIRTUAL_MEMORY:
			return "OUT_OF_MEMORY";
		case EXIT_RETRY:
			return "REQUEUED";
		case EXIT_TORQUE_MEMORY:
			return is_torque ? "OUT_OF_MEMORY" : "FAILED";
		case EXIT_RERUN_OR_TORQUE_WALLTIME:
			return is_torque ? "TIMEOUT" : "REQUEUED";
		case EXIT_SISTER_FAILED:
		case EXIT_SUPERIOR_FAILED:
			return is_torque ? "FAILED" : "NODE_FAIL";
		default:
			return "FAILED";
	}
}

static void
require(const Span *fields, PbsKey key)
{
	if (fields[key].length == 0)
		refuse_file("the record of a run has no \"%s\"", pbs_keys[key]);
}

/* `state` is NULL if its exit status tells. */
static void
read_run(Reader *reader, JobRecord *job, const char *state, StringInfo others)
{
	const PbsLog *log = reader->state;
	Span *fields = reader->table.fields;

	read_times(fields, job);
	if (reader->line_in_doubt && job->started != NO_TIME && job->ended < job->started)
		refuse_value(pbs_keys[PBS_END], fields[PBS_END], "after the start");

	job->name = fields[PBS_NAME];
	job->partition = fields[PBS_QUEUE];
	job->account = read_account(fields);
	job->state = span_of(state ? state : read_state(fields, job));
	job->cpus = pbs_cpus(fields);

	/* By default the leaves of PBS's tree are users, whatever their groups. */
	job->share = job->owner = fields[PBS_USER];
	if (log->batch.redirects.count > 0 && fields[PBS_GROUP].length > 0)
		fields[PBS_GROUP_AND_USER] = span_join(fields[PBS_GROUP], ':', job->owner);
	if (reader_wants_resources(reader))
		pbs_read_resources(fields, job);
	if (others)
		job->fields = json_object_finish(others);
	batch_complete(reader, job);
}

/* Returns `json`, or NULL if the other fields are not wanted. */
static StringInfo
read_keys(Reader *reader, Span message, StringInfo json)
{
	StringInfo others = reader_wants_all(reader) ? json : NULL;

	if (others)
		json_object_begin(others);
	read_message(reader, message.data ? message : span_of(""), others);
	return others;
}

/* E when a run ends, and R when it is queued again. Only a line that has all that a run needs is given the benefit of the doubt. */
static bool
take_end(Reader *reader, char type, Span message, bool may_be_cut, JobRecord *job)
{
	StringInfoData json;
	StringInfo others = read_keys(reader, message, &json);

	/* Torque's R has only its stamp. */
	if (type == 'R' && reader->table.fields[PBS_END].length == 0 &&
		!(may_be_cut && message.length > 0))
	{
		if (message.data)
			pbs_add_event(reader, job, EVENT_REQUEUED, 0);
		return false;
	}
	require(reader->table.fields, PBS_USER);
	require(reader->table.fields, PBS_END);
	reader->line_in_doubt = may_be_cut;
	pbs_clock_set(reader, batch_time(pbs_keys[PBS_END], reader->table.fields[PBS_END]));
	read_run(reader, job, type == 'R' ? "REQUEUED" : NULL, others);
	if (reader->options.use && !may_be_cut)
		pbs_read_use(reader->table.fields, job);
	return true;
}

/*
 * S when a run starts. When it gives nodes back, u closes a phase and c opens the next, and e closes
 * the last. So does s open one, if the job drops spare nodes as it starts.
 */
static bool
take_phase(Reader *reader, char type, Span message, JobRecord *job)
{
	Span *fields = reader->table.fields;
	StringInfoData json;
	StringInfo others = read_keys(reader, message, &json);
	TimestampTz started = batch_time(pbs_keys[PBS_START], fields[PBS_START]);
	TimestampTz created = batch_time(pbs_keys[PBS_CREATED], fields[PBS_CREATED]);

	if (fields[PBS_USER].length == 0 || started == NO_TIME || created == NO_TIME ||
		(reader->line_in_doubt && started < created))
		return false;
	if (type == 'S')
		pbs_clock_set(reader, started);
	fields[PBS_END] = (Span){0};
	read_run(reader, job, "RUNNING", others);
	job->marks |= MARK_PARTIAL | MARK_OPEN;
	if (reader->line_in_doubt)
		return type == 'S';

	JobRecord held = *job;
	bool holds_more = pbs_read_assigned(reader, &held);
	int64 length = batch_duration(pbs_keys[PBS_USED_WALLTIME], fields[PBS_USED_WALLTIME]);

	if (type == 'S' && holds_more)
		*vector_push(reader->further) = event_record(&held, EVENT_SIZE, started);
	else if (type == 'c' || type == 's')
		pbs_add_event(reader, &held, EVENT_SIZE, 0);
	else if (type != 'S' && length != NO_DURATION)
		pbs_add_event(reader, &held, EVENT_PAST_SIZE, length);
	return true;
}

/* Of what qalter changes, only the time limit matters. */
static void
take_alteration(Reader *reader, Span message, JobRecord *job)
{
	for (Span word = take_word(&message); word.length > 0; word = take_word(&message))
		if (span_skip(&word, pbs_keys[PBS_LIMIT]) && span_skip(&word, "="))
		{
			if (word.length > 0 && is_digit(word.data[0]))
				job->time_limit = batch_duration(pbs_keys[PBS_LIMIT], word);
			pbs_add_event(reader, job, EVENT_TIME_LIMIT, 0);
		}
}

/* EVENT_KINDS for a record that tells more than its stamp, or nothing. */
static EventKind
event_of_type(char type)
{
	switch (type)
	{
		case 'z':
			return EVENT_SUSPENDED;
		case 'r':
			return EVENT_RESUMED;
		case 'C': /* checkpointed and held */
			return EVENT_REQUEUED;
		case 'D':
			return EVENT_CANCELLED;
		case 'A':
			return EVENT_ABORTED;
		default:
			return EVENT_KINDS;
	}
}

bool
pbs_take(Reader *reader, JobRecord *job)
{
	Span line;

	if (!batch_take_line(reader, &line))
		return false;

	bool may_be_cut = reader->line_in_doubt;

	reader->line_in_doubt = false;
	if (!begins_record(line))
		refuse_file("the line does not begin like 12/25/2026 11:48:03;E;");

	char type = line.data[TYPE_PLACE];
	bool is_end = type == 'E' || type == 'R';
	Span message = {line.data + STAMP_LENGTH, line.length - STAMP_LENGTH};

	check_single_record(message);
	pbs_clock_advance(reader, line);
	if (type == 'Q' || !read_id(span_split(&message, ';'), job, is_end))
		return false;
	if (is_end)
		return take_end(reader, type, message, may_be_cut, job);
	if (message.data == NULL)
		return false;
	reader->line_in_doubt = may_be_cut;
	if (type == 'S' || type == 's' || type == 'u' || type == 'c' || type == 'e')
		return take_phase(reader, type, message, job);
	if (type == 'a' && !may_be_cut)
		take_alteration(reader, message, job);
	else if (event_of_type(type) != EVENT_KINDS)
		pbs_add_event(reader, job, event_of_type(type), 0);
	return false;
}

Roles
pbs_close(Reader *reader)
{
	pbs_add_log_end(reader);
	return batch_close(reader);
}
