/* scontrol show jobs, with or without -o, and with -d for what a job holds on each node. */
#include "slurm/sacct.h"

#include "slurm/gres.h"
#include "reader/hostlist.h"
#include "slurm/sacct_fields.h"

#define FIRST_KEY "JobId="
#define NO_JOBS "No jobs in the system"

/* In the order in which they are printed. */
static const Heading keys[] = {
	{"JobId", ID},
	{"ArrayJobId", ARRAY_JOB},
	{"ArrayTaskId", ARRAY_TASK},
	{"HetJobId", HET_JOB},
	{"HetJobOffset", HET_OFFSET},
	{"UserId", USER},
	{"GroupId", GROUP},
	{"Priority", PRIORITY},
	{"Nice", NICE},
	{"Account", ACCOUNT},
	{"QOS", QOS},
	{"JobState", STATE},
	{"Reason", REASON},
	{"Dependency", DEPENDENCY},
	{"ExitCode", EXIT_CODE},
	{"RunTime", ELAPSED},
	{"TimeLimit", LIMIT},
	{"SubmitTime", SUBMIT},
	{"EligibleTime", ELIGIBLE},
	{"AccrueTime", ACCRUE_TIME},
	{"StartTime", START},
	{"EndTime", EXPECTED_END},
	{"Partition", PARTITION},
	{"ReqNodeList", REQUIRED_NODES},
	{"ExcNodeList", EXCLUDED_NODES},
	{"NodeList", NODE_LIST},
	{"NumNodes", NODES},
	{"NumCPUs", ALLOC_CPUS},
	{"NumTasks", TASKS},
	{"CPUs/Task", CPUS_PER_TASK},
	{"TRES", HELD_TRES},
	{"ReqTRES", REQ_TRES},
	{"AllocTRES", ALLOC_TRES},
	{"MinMemoryCPU", MEMORY_PER_CPU},
	{"MinTmpDiskNode", MIN_TMP_DISK},
	{"Features", FEATURES},
	{"Reservation", RESERVATION},
	{"OverSubscribe", OVER_SUBSCRIBE},
	{"Licenses", LICENSES},
	{NULL},
};

/* These come after text that the job's owner chose, which may hold anything. */
static const Heading late_keys[] = {
	{"TresPerJob", TRES_PER_JOB},
	{"TresPerNode", TRES_PER_NODE},
	{"TresPerTask", TRES_PER_TASK},
	{NULL},
};

bool
scontrol_jobs_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	if (span_is(span_trim(line), NO_JOBS))
		return true;
	return span_skip(&line, FIRST_KEY) && span_take_digits(&line).length > 0 &&
		   span_skip(&line, " ");
}

/* Skip any title. */
void
scontrol_jobs_open(Reader *reader)
{
	Lines ahead = reader->lines;

	for (Span line;
		 lines_next(&ahead, &line) && !scontrol_jobs_recognize(reader, SUBJECT_JOBS, line, &ahead);)
		reader->lines = ahead;
	reader->lines.starved = ahead.starved;
	facts_open(reader);
}

/* A job goes on until the next begins. Returns no text for anything else. */
static Span
take_record(Reader *reader)
{
	Lines *lines = &reader->lines;
	Span record, line;

	if (!lines_next(lines, &record) || span_trim(record).length == 0)
		return (Span){0};
	lines->current = lines->number;
	if (!scontrol_jobs_recognize(reader, SUBJECT_JOBS, record, lines))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("it does not begin with " FIRST_KEY));
	if (span_is(span_trim(record), NO_JOBS))
		return (Span){0};

	Lines ahead = *lines;

	while (lines_next(&ahead, &line) &&
		   !scontrol_jobs_recognize(reader, SUBJECT_JOBS, line, &ahead))
	{
		record.length = (int) (line.data + line.length - record.data);
		*lines = ahead;
	}
	lines->starved = ahead.starved;
	return lines->starved ? (Span){0} : record;
}

/* The name ends where UserId=… GroupId=… follow. The text is then at the first of those. */
static Span
take_name(Span *text, const char *start)
{
	for (Span ahead = *text; ahead.length > 0; *text = ahead)
	{
		Span word = take_word(&ahead), after = ahead, next = take_word(&after);

		CHECK_FOR_INTERRUPTS();
		if (span_skip(&word, "UserId=") && span_skip(&next, "GroupId="))
			break;
	}
	return (Span){start, (int) (text->data - start)};
}

/* What -d prints for some nodes that hold the same: Nodes, CPU_IDs, Mem and GRES. */
static void
read_holdings(Reader *reader, Span nodes, Span *text)
{
	Span ahead = *text, cpus = take_word(&ahead), memory = take_word(&ahead);
	int64 mebibytes;

	if (!span_skip(&cpus, "CPU_IDs=") || !span_skip(&memory, "Mem=") || !reader_wants_all(reader))
		return;
	*text = ahead;

	Span gres = take_word(&ahead);
	Strings names = hostlist_expand(nodes);
	int64 count = count_ranges(cpus);

	if (!span_skip(&gres, "GRES=") && !span_skip(&gres, "GRES_IDX="))
		gres.length = 0;
	facts_hold(reader, names, count, span_to_integer(memory, &mebibytes) ? mebibytes : -1, gres);
}

/* A reason's spaces are printed as underscores. */
static Span
with_spaces(Span reason)
{
	char *copy = span_copy(reason);

	for (char *at = copy; (at = strchr(at, '_')) != NULL;)
		*at = ' ';
	return span_of(copy);
}

static void
tell(Reader *reader, int role, Span value)
{
	Span rest = value;

	if (role == USER || role == GROUP)
		value = span_split(&rest, '(');
	else if (role == REASON)
		value = with_spaces(value);
	else if (role == NODES || role == ALLOC_CPUS)
		value = span_split(&rest, '-');
	if (role == NODES)
		facts_tell(reader, MAX_NODES, rest.data ? rest : span_of("0"));
	facts_tell(reader, role, value);
}

/* Returns whether it came as far as the job's command, after which nothing that is needed follows. */
static bool
read_pairs(Reader *reader, Span text)
{
	bool late = false;

	while (text.length > 0)
	{
		Span value = take_word(&text), key = span_split(&value, '=');
		int role = value.data ? heading_role(late ? late_keys : keys, key) : NO_COLUMN;

		CHECK_FOR_INTERRUPTS();
		if (role != NO_COLUMN && (late || !table_has(&reader->table, role)))
			tell(reader, role, value);
		else if (late || value.data == NULL)
			continue;
		else if (span_is(key, "JobName") && !table_has(&reader->table, NAME))
			facts_tell(reader, NAME, take_name(&text, value.data));
		else if (span_is(key, "Nodes"))
			read_holdings(reader, value, &text);
		else
			late = span_is(key, "Command");
	}
	return late;
}

/* Nothing is quoted, so there is no telling which of two is Slurm's own. */
static bool
has_second_owner(Span record)
{
	const char *end = record.data + record.length, *key = "GroupId=";
	const char *first = memmem(record.data, record.length, key, strlen(key));

	return first && memmem(first + 1, end - first - 1, key, strlen(key));
}

bool
scontrol_jobs_take(Reader *reader, JobRecord *job)
{
	Span record = take_record(reader);

	if (record.length == 0)
		return false;
	facts_clear(reader);
	if (!read_pairs(reader, record))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the job's record stops before its end"),
				errhint("Was the file cut short?"));
	if (!sacct_read_job(reader, job))
		return false;
	if (has_second_owner(record))
		reader_note(reader, NOTE_SECOND_OWNER, job->job_id);
	return true;
}
