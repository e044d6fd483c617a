/* One record of Grid Engine's accounting. Either spelling fills the same table. */
#include "read/gridengine/gridengine.h"

/* The fields that every release begins with. */
enum
{
	QUEUE,
	OWNER = 3,
	NAME,
	NUMBER,
	PRIORITY = 7,
	SUBMITTED,
	STARTED,
	ENDED,
	FAILED,
	EXIT_STATUS,
	WALLCLOCK,
	PROJECT = 31,
	ENVIRONMENT = 33,
	SLOTS,
	TASK,
	CPU_TIME,
	CATEGORY = 39,
	IO_WAIT,
	PARALLEL_TASK,
	PEAK_MEMORY,
	FIELDS,
};

static const char *const field_names[FIELDS] = {"qname",	   "hostname",	   "group",
												"owner",	   "job_name",	   "job_number",
												"account",	   "priority",	   "submission_time",
												"start_time",  "end_time",	   "failed",
												"exit_status", "ru_wallclock", "ru_utime",
												"ru_stime",	   "ru_maxrss",	   "ru_ixrss",
												"ru_ismrss",   "ru_idrss",	   "ru_isrss",
												"ru_minflt",   "ru_majflt",	   "ru_nswap",
												"ru_inblock",  "ru_oublock",   "ru_msgsnd",
												"ru_msgrcv",   "ru_nsignals",  "ru_nvcsw",
												"ru_nivcsw",   "project",	   "department",
												"granted_pe",  "slots",		   "task_number",
												"cpu",		   "mem",		   "io",
												"category",	   "iow",		   "pe_taskid",
												"maxvmem"};

/* Values of "failed". */
enum
{
	FAILED_MIGRATING = 24,
	FAILED_RESCHEDULING = 25,
	FAILED_AT_LIMIT = 37, /* of time, but also of cpu time or memory */
	FAILED_BY_SIGNAL = 100,
};

/* From these on, a time counts smaller units than seconds. */
#define FIRST_MILLISECOND INT64CONST(100000000000)
#define FIRST_MICROSECOND INT64CONST(100000000000000)

typedef struct GridLog
{
	BatchLog batch;
	GridSettings settings;
} GridLog;

void
gridengine_open(Reader *reader)
{
	GridLog *log = batch_open(reader, sizeof(GridLog), field_names, FIELDS);

	log->settings = gridengine_read_settings(reader->options.scheduler_config);
}

static bool
is_none(Span text)
{
	return text.length == 0 || span_equal(text, (Span) SPAN("NONE"));
}

static TimestampTz
read_time(const Span *fields, int field)
{
	int64 number, unit = 1;

	if (!span_to_integer(fields[field], &number) || number < 0 ||
		number >= LATEST_TIME + USECS_FROM_1970_TO_2000)
		refuse_value(field_names[field], fields[field], "a time since 1970");
	if (number < FIRST_MILLISECOND)
		unit = USECS_PER_SEC;
	else if (number < FIRST_MICROSECOND)
		unit = USECS_PER_SEC / 1000;
	return number == 0 ? NO_TIME : number * unit - USECS_FROM_1970_TO_2000;
}

static int64
read_count(const Span *fields, int field)
{
	return require_count(field_names[field], fields[field]);
}

/* The tasks of an array share its number, so they have no raw id. */
static void
read_id(const Span *fields, JobRecord *job)
{
	int64 number;

	if (!span_to_integer(fields[NUMBER], &number) || number < 0)
		refuse_value(field_names[NUMBER], fields[NUMBER], "a job's number");
	if (fields[TASK].length > 0 && read_count(fields, TASK) > 0)
		job->job_id = span_join(fields[NUMBER], '.', fields[TASK]);
	else
	{
		job->job_id = fields[NUMBER];
		job->raw_id = number;
	}
}

/* A node that enforces the time limit itself only tells of a signal. */
static const char *
read_state(const Span *fields, JobRecord *job)
{
	int64 failed = read_count(fields, FAILED), status;

	if (!span_to_integer(fields[EXIT_STATUS], &status))
		refuse_value(field_names[EXIT_STATUS], fields[EXIT_STATUS], "a whole number");
	if (job->started == NO_TIME)
		return "FAILED";
	if (failed == FAILED_MIGRATING || failed == FAILED_RESCHEDULING)
		return "REQUEUED";
	if (failed == FAILED_BY_SIGNAL)
		job->time_limit = gridengine_time_limit(fields[CATEGORY]);
	if (failed == FAILED_AT_LIMIT || (failed == FAILED_BY_SIGNAL && batch_reached_limit(job)))
		return "TIMEOUT";
	return failed == 0 && status == 0 ? "COMPLETED" : "FAILED";
}

/* Only Univa's line of releases counts milliseconds. */
static GridRequests
read_requests(const Span *fields)
{
	int64 submitted;

	return (GridRequests){
		.category = fields[CATEGORY],
		.environment = is_none(fields[ENVIRONMENT]) ? (Span){0} : fields[ENVIRONMENT],
		.is_univa = span_to_integer(fields[SUBMITTED], &submitted) &&
					submitted >= FIRST_MILLISECOND && submitted < FIRST_MICROSECOND,
	};
}

static Span
other_fields(const Table *table)
{
	bool other[FIELDS];

	for (int i = 0; i < FIELDS; i++)
		other[i] = !is_none(table->fields[i]);
	other[QUEUE] = other[OWNER] = other[NAME] = other[NUMBER] = other[TASK] = false;
	other[SUBMITTED] = other[STARTED] = other[ENDED] = other[PROJECT] = other[SLOTS] = false;
	return table_as_json(table, other);
}

/*
 * Without accounting_summary each task of a parallel job has a record, and the job's own has only what its script
 * used. So all of those are steps.
 */
static void
read_use(Reader *reader, JobRecord *job)
{
	const Span *fields = reader->table.fields;

	if (!is_none(fields[ENVIRONMENT]) || !is_none(fields[PARALLEL_TASK]))
	{
		JobRecord *step = vector_push(reader->further);

		*step = *job;
		step->marks = MARK_STEP | MARK_BESIDE;
		step->name = is_none(fields[PARALLEL_TASK]) ? span_of("script") : fields[PARALLEL_TASK];
		job = step;
	}
	batch_set_use(job, batch_figure(fields[CPU_TIME]), batch_figure(fields[PEAK_MEMORY]));
}

static bool
read_job(Reader *reader, JobRecord *job)
{
	const GridLog *log = reader->state;
	const Span *fields = reader->table.fields;

	read_id(fields, job);
	job->submitted = read_time(fields, SUBMITTED);
	job->started = read_time(fields, STARTED);
	job->ended = read_time(fields, ENDED);
	job->state = span_of(read_state(fields, job));
	job->cpus = read_count(fields, SLOTS);
	if (reader->options.use && !reader->line_in_doubt)
		read_use(reader, job);

	/* A parallel task repeats its job's slots, and an attempt that has no time is not yet a job. */
	if (!is_none(fields[PARALLEL_TASK]) || (job->submitted == NO_TIME && job->started == NO_TIME))
		return false;
	if (job->started == NO_TIME && job->cpus == 0)
		job->cpus = NO_COUNT;
	if (job->started != NO_TIME && job->ended < job->started)
		job->elapsed = batch_duration(field_names[WALLCLOCK], fields[WALLCLOCK]);
	job->name = fields[NAME];
	job->owner = fields[OWNER];
	if (!is_none(fields[PROJECT]))
		job->account = fields[PROJECT];
	if (!is_none(fields[QUEUE]))
		job->partition = fields[QUEUE];
	if (reader_wants_all(reader) || reader->options.purpose == FOR_REPLAY ||
		reader->options.time_limits)
		job->time_limit = gridengine_time_limit(fields[CATEGORY]);
	if (reader_wants_resources(reader))
		gridengine_read_resources(&log->settings, read_requests(fields), job);
	if (reader_wants_all(reader))
		job->fields = other_fields(&reader->table);
	batch_complete(reader, job);
	return true;
}

/* Most fields are a byte or two, for which this beats memchr. Returns how many it found. */
static int
split_fields(Span *rest, Span *fields, int wanted)
{
	const char *at = rest->data, *end = at + rest->length;

	for (int count = 0; count < wanted; count++)
	{
		const char *start = at;

		while (at < end && *at != ':')
			at++;
		fields[count] = (Span){start, (int) (at - start)};
		if (at++ == end)
		{
			*rest = (Span){0};
			return count + 1;
		}
	}
	*rest = (Span){at, (int) (end - at)};
	return wanted;
}

static bool
is_number(Span text)
{
	span_skip(&text, "-");
	if (span_take_digits(&text).length == 0)
		return false;
	if (span_skip(&text, "."))
		span_take_digits(&text);
	if (span_skip(&text, "e+") || span_skip(&text, "e-"))
		span_take_digits(&text);
	return text.length == 0;
}

/* NONE, or such as 1.node07. */
static bool
is_parallel_task(Span text)
{
	for (int i = 0; i < text.length; i++)
		if (text.data[i] == ' ' || text.data[i] == ',' || text.data[i] == '=')
			return false;
	return !is_number(text);
}

/* A request such as h_rt=1:00:00 puts colons in the category. The next three fields show its end. */
static bool
find_category_end(Span *fields, Span rest)
{
	while (!is_number(fields[IO_WAIT]) || !is_parallel_task(fields[PARALLEL_TASK]) ||
		   !is_number(fields[PEAK_MEMORY]))
	{
		CHECK_FOR_INTERRUPTS();
		if (rest.data == NULL)
			return false;
		fields[CATEGORY].length += 1 + fields[IO_WAIT].length;
		fields[IO_WAIT] = fields[PARALLEL_TASK];
		fields[PARALLEL_TASK] = fields[PEAK_MEMORY];
		fields[PEAK_MEMORY] = span_split(&rest, ':');
	}
	return true;
}

/* Nothing is quoted, so a colon in a name shifts all that follows. */
static void
split_record(Span line, Span *fields)
{
	static const int numbers[] = {NUMBER, PRIORITY, WALLCLOCK,	 PROJECT - 1,
								  SLOTS,  CPU_TIME, CATEGORY - 1};
	int count = split_fields(&line, fields, FIELDS);

	if (count < FIELDS)
		refuse_file("there are %d fields, but a job has at least %d", count, FIELDS);
	for (size_t i = 0; i < lengthof(numbers); i++)
		if (!is_number(fields[numbers[i]]))
			ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("%s is %s, which is not a number", field_names[numbers[i]],
						   quoted(fields[numbers[i]])),
					errhint("Does an earlier field hold a colon?"));
	if (!find_category_end(fields, line))
		refuse_file("the category is not followed by iow, pe_taskid and maxvmem");
}

/* A new file has only its comments. A damaged record must still show the format, to get its error. */
bool
gridengine_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	Span fields[FIELDS];
	int numbers = 0;

	if (subject == SUBJECT_SHARES)
		return gridengine_recognize_shares(line, lines);
	if (span_skip(&line, "#"))
		return span_is(span_trim(line), "DO NOT MODIFY THIS FILE MANUALLY!");
	if (split_fields(&line, fields, FIELDS) < PROJECT)
		return false;
	for (int i = SUBMITTED; i < PROJECT; i++)
		numbers += is_number(fields[i]);
	return numbers > (PROJECT - SUBMITTED) * 3 / 4;
}

bool
gridengine_take(Reader *reader, JobRecord *job)
{
	Span line;

	if (!batch_take_line(reader, &line) || line.data[0] == '#')
		return false;

	/* Only a line that has all its fields is given the benefit of the doubt. */
	bool may_be_cut = reader->line_in_doubt;

	reader->line_in_doubt = false;
	split_record(span_trim(line), reader->table.fields);
	reader->line_in_doubt = may_be_cut;
	return read_job(reader, job);
}

bool
gridengine_recognize_json(Subject subject, const JsonRecord *record)
{
	return json_at(record->node, "job_number") && json_at(record->node, "owner");
}

/* The figures of usage lie up to `depth` objects further down. */
static void
read_members(const JsonNode *object, Span *fields, int depth)
{
	json_foreach(member, object)
	{
		CHECK_FOR_INTERRUPTS();
		if (member->kind == JSON_OBJECT && depth > 0)
			read_members(member, fields, depth - 1);
		if (member->kind != JSON_STRING && member->kind != JSON_NUMBER)
			continue;

		const char *key = strcmp(member->key, "pe_task_id") == 0 ? "pe_taskid" : member->key;

		for (int i = 0; i < FIELDS; i++)
			if (key[0] == field_names[i][0] && strcmp(key, field_names[i]) == 0)
				fields[i] = span_of(member->text);
	}
}

bool
gridengine_take_json(Reader *reader, JobRecord *job)
{
	JsonRecord record;

	if (!json_stream_take(&reader->lines, &reader->found.json, &record) || record.node == NULL)
		return false;
	memset(reader->table.fields, 0, sizeof(Span) * FIELDS);
	read_members(record.node, reader->table.fields, 2);
	return read_job(reader, job);
}
