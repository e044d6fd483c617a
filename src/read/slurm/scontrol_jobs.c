/* scontrol show jobs, with or without -o, and with -d for what a job holds on each node. */
#include "read/slurm/sacct.h"

#include "read/slurm/gres.h"
#include "read/hostlist.h"
#include "read/slurm/sacct_fields.h"
#include "read/slurm/scontrol_text.h"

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
	{"TimeMin", TIME_MIN},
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
	{"JOB_GRES", ALLOC_GRES},
	{"MinMemoryCPU", MEMORY_PER_CPU},
	{"MinTmpDiskNode", MIN_TMP_DISK},
	{"Features", FEATURES},
	{"Reservation", RESERVATION},
	{"OverSubscribe", OVER_SUBSCRIBE},
	{"Exclusive", EXCLUSIVE},
	{"Licenses", LICENSES},
	{NULL},
};

/* These come after text that the job's owner chose, which may hold anything. */
static const Heading late_keys[] = {
	{"CpusPerTres", CPUS_PER_TRES}, {"MemPerTres", MEMORY_PER_TRES}, {"TresPerJob", TRES_PER_JOB},
	{"TresPerNode", TRES_PER_NODE}, {"TresPerTask", TRES_PER_TASK},	 {NULL},
};

bool
scontrol_jobs_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return span_is(span_trim(line), NO_JOBS) || scontrol_line_begins_job(line);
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
	((SacctFile *) reader->state)->gres_in_text = true;
}

/* Between a name and its job's owner there may be more ids. */
static Span
read_name(const JobText *job)
{
	const KeyedWord *words = job->words.items;
	int last = job->owner - 1;

	if (last > job->name && span_is(words[last].key, "HetJobIdSet"))
		last--;
	if (last > job->name && span_is(words[last].key, "SLUID"))
		last--;

	Span end = words[last].value.data ? words[last].value : words[last].key;
	const char *start = words[job->name].value.data;

	return (Span){start, (int) (end.data + end.length - start)};
}

/* What -d prints for some nodes that hold the same: Nodes, CPU_IDs, Mem and GRES. The command follows. */
static void
read_holdings(Reader *reader, const KeyedWord *words)
{
	int64 mebibytes;

	if (!span_is(words[1].key, "CPU_IDs") || !span_is(words[2].key, "Mem") ||
		!reader_wants_all(reader))
		return;

	bool has_gres = span_is(words[3].key, "GRES") || span_is(words[3].key, "GRES_IDX");

	facts_hold(reader, hostlist_expand(words[0].value),
			   words[1].value.data ? count_ranges(words[1].value) : -1,
			   span_to_integer(words[2].value, &mebibytes) ? mebibytes : -1,
			   has_gres ? words[3].value : (Span){0});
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

/* A range such as 2-8, or the sizes that a job may have, such as 2,4,8 or 2-8:2. Without one there is no most. */
static void
tell_nodes(Reader *reader, Span sizes)
{
	Span rest = sizes, least = span_take_digits(&rest), most = span_of("0");

	if (!span_contains(sizes, ",") && !span_contains(sizes, ":"))
	{
		least = span_split(&sizes, '-');
		most = sizes.data ? sizes : most;
	}
	else
		for (rest = span_split(&sizes, ':'); rest.data;)
		{
			Span range = span_split(&rest, ',');

			while (range.data)
				most = span_split(&range, '-');
		}
	facts_tell(reader, NODES, least);
	facts_tell(reader, MAX_NODES, most);
}

static void
tell(Reader *reader, int role, Span value)
{
	Span rest = value;

	if (role == NODES)
		tell_nodes(reader, value);
	else if (role == USER || role == GROUP)
		facts_tell(reader, role, span_split(&rest, '('));
	else if (role == ALLOC_CPUS)
		facts_tell(reader, role, span_split(&rest, '-'));
	else
		facts_tell(reader, role, role == REASON ? with_spaces(value) : value);
}

/* Returns where to go on, which is past the value if that is free text. */
static int
read_pair(Reader *reader, const JobText *job, int position)
{
	const KeyedWord *word = &job->words.items[position];
	int role = heading_role(keys, word->key), next = position + 1;

	if (role != NO_COLUMN && !table_has(&reader->table, role))
		tell(reader, role, word->value);
	else if (position == job->name && job->owner < job->texts)
	{
		facts_tell(reader, NAME, read_name(job));
		next = job->owner;
	}
	else if (span_is(word->key, "MCS_label") && !slurm_is_unset(word->value))
		next = scontrol_skip_text(job, position, "Priority");
	else if (span_is(word->key, "LicensesAlloc") && !slurm_is_unset(word->value))
		facts_tell(reader, LICENSES, word->value);
	else if (span_is(word->key, "Requeue") || span_is(word->key, "BatchFlag"))
		((SacctFile *) reader->state)->no_requeue |= span_is(word->value, "0");
	else if (span_is(word->key, "WCKey"))
		next = scontrol_skip_text(job, position, "JobState");
	else if (span_is(word->key, "Nodes") && position + 3 <= job->texts)
		read_holdings(reader, word);
	else if (span_is(word->key, "SuspendTime") && slurm_is_unset(word->value))
		facts_tell(reader, SUSPENDED, span_of("0"));
	return next < job->texts ? next : position + 1;
}

static bool
is_free_text(Span key)
{
	static const char *const free_keys[] = {
		"Command", "SubmitLine", "WorkDir", "AdminComment", "SystemComment", "Comment",
		"Extra",   "StdErr",	 "StdIn",	"StdOut",		"Power"};

	for (size_t i = 0; i < lengthof(free_keys); i++)
		if (span_is(key, free_keys[i]))
			return true;
	return false;
}

/* These follow the last of the texts, and come before a mail address. */
static void
read_late_pairs(Reader *reader, const JobText *job)
{
	const KeyedWord *words = job->words.items;
	int first = job->words.count;

	while (words[first - 1].value.data == NULL || !is_free_text(words[first - 1].key))
		first--;
	for (int i = first; i < job->words.count && !span_is(words[i].key, "MailUser"); i++)
	{
		int role = heading_role(late_keys, words[i].key);

		CHECK_FOR_INTERRUPTS();
		if (role != NO_COLUMN && gres_is_plain(words[i].value))
			facts_tell(reader, role, words[i].value);
	}
}

/* Returns false for a blank line, and for the one that says that there are no jobs. */
static bool
comes_to_record(Lines *lines)
{
	Lines ahead = *lines;
	Span line = {0};

	if (lines_next(&ahead, &line) && scontrol_line_begins_job(line))
	{
		lines->current = ahead.number;
		return true;
	}
	*lines = ahead;
	lines->current = lines->number;
	if (!lines->starved && span_trim(line).length > 0 && !span_is(span_trim(line), NO_JOBS))
		refuse_file("it does not begin with JobId=");
	return false;
}

bool
scontrol_jobs_take(Reader *reader, JobRecord *job)
{
	if (!comes_to_record(&reader->lines))
		return false;

	JobText text = scontrol_take_text(&reader->lines);

	if (reader->lines.starved)
		return false;
	if (!text.is_whole)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the job's record stops before its end"),
				errhint("Was the file cut short?"));
	facts_clear(reader);
	for (int i = 0; i < text.texts;)
	{
		CHECK_FOR_INTERRUPTS();
		i = text.words.items[i].value.data ? read_pair(reader, &text, i) : i + 1;
	}
	read_late_pairs(reader, &text);
	if (!sacct_read_job(reader, job))
		return false;
	if (text.has_imitation)
		reader_note(reader, NOTE_IMITATED_RECORD, job->job_id);
	return true;
}
