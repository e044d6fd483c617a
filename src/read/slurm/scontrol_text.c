#include "read/slurm/scontrol_text.h"

/* Slurm takes no longer name. */
#define LONGEST_NAME 1024

/* That, with the ids around it. */
#define LONGEST_OPENING (LONGEST_NAME + 128)

/* Releases 17.11 to 26.05 print these for every job, between its name and its texts. */
static const Span constant_keys[] = {SPAN("UserId"),
									 SPAN("GroupId"),
									 SPAN("MCS_label"),
									 SPAN("Priority"),
									 SPAN("Nice"),
									 SPAN("Account"),
									 SPAN("QOS"),
									 SPAN("JobState"),
									 SPAN("Reason"),
									 SPAN("Dependency"),
									 SPAN("Requeue"),
									 SPAN("Restarts"),
									 SPAN("BatchFlag"),
									 SPAN("Reboot"),
									 SPAN("ExitCode"),
									 SPAN("RunTime"),
									 SPAN("TimeLimit"),
									 SPAN("TimeMin"),
									 SPAN("SubmitTime"),
									 SPAN("EligibleTime"),
									 SPAN("StartTime"),
									 SPAN("EndTime"),
									 SPAN("Deadline"),
									 SPAN("SuspendTime"),
									 SPAN("SecsPreSuspend"),
									 SPAN("Partition"),
									 SPAN("AllocNode:Sid"),
									 SPAN("ReqNodeList"),
									 SPAN("ExcNodeList"),
									 SPAN("NodeList"),
									 SPAN("NumNodes"),
									 SPAN("NumCPUs"),
									 SPAN("NumTasks"),
									 SPAN("CPUs/Task"),
									 SPAN("ReqB:S:C:T"),
									 SPAN("Socks/Node"),
									 SPAN("NtasksPerN:B:S:C"),
									 SPAN("MinCPUsNode"),
									 SPAN("MinTmpDiskNode"),
									 SPAN("Features"),
									 SPAN("OverSubscribe"),
									 SPAN("Contiguous"),
									 SPAN("Licenses"),
									 SPAN("Network"),
									 SPAN("Command")};

#define ALL_KEYS ((UINT64CONST(1) << lengthof(constant_keys)) - 1)

static uint64
key_bit(Span key)
{
	for (size_t i = 0; i < lengthof(constant_keys); i++)
		if (span_equal(key, constant_keys[i]))
			return UINT64CONST(1) << i;
	return 0;
}

static bool
is_key(const JobText *job, int position, const char *key)
{
	return position < job->words.count && job->words.items[position].value.data &&
		   span_is(job->words.items[position].key, key);
}

/* The first at or after `from`, or the count of words. */
static int
find_key(const JobText *job, int from, const char *key)
{
	while (from < job->words.count && !is_key(job, from, key))
		from++;
	return Min(from, job->words.count);
}

static bool
has_key(const JobText *job, int from, const char *key)
{
	return find_key(job, from, key) < job->words.count;
}

static uint64
keys_from(const JobText *job, int position)
{
	return position < job->words.count ? job->words.items[position].keys_from : 0;
}

/*
 * Slurm's own is the last that all the keys follow, unless that is too far on for this text and comes
 * after a command. Then it is a whole imitation in a later text.
 */
int
scontrol_skip_text(const JobText *job, int position, const char *key)
{
	const KeyedWord *words = job->words.items;
	int own = find_key(job, position + 1, key), command = find_key(job, own, "Command");
	uint64 due = keys_from(job, own) & ~(key_bit(span_of(key)) - 1);

	for (int i = own; i < job->words.count && (words[i].keys_from & due) == due;
		 i = find_key(job, i + 1, key))
		if (i < command || words[i].key.data - words[position].key.data <= LONGEST_OPENING)
			own = i;
	return own;
}

static JobText
split_words(Span text)
{
	JobText job = {text};
	uint64 keys = 0;

	for (Span value; (value = take_word(&text)).length > 0;)
	{
		Span key = span_split(&value, '=');

		CHECK_FOR_INTERRUPTS();
		*vector_push(job.words) = (KeyedWord){key, value};
	}
	if (job.words.items == NULL)
		return job;
	for (int i = job.words.count - 1; i >= 0; i--)
	{
		KeyedWord *word = &job.words.items[i];

		if (word->value.data)
			keys |= key_bit(word->key);
		word->keys_from = keys;
	}

	job.name = find_key(&job, 0, "JobName");
	job.owner = scontrol_skip_text(&job, job.name < job.words.count ? job.name : 0, "UserId");

	int from = job.owner < job.words.count ? job.owner : 0;

	/* Only Network is free text before the command, apart from two labels near the top. */
	int state = has_key(&job, from, "WCKey") ? scontrol_skip_text(&job, from, "JobState") : from;

	from = state < job.words.count ? state : from;
	job.texts = Min(find_key(&job, from, "Network"), find_key(&job, from, "Command"));
	job.is_whole = has_key(&job, job.texts, "Command");
	return job;
}

static bool
has_all_keys(const JobText *job)
{
	return keys_from(job, job->owner) == ALL_KEYS;
}

static bool
has_owner(const JobText *job)
{
	return is_key(job, job->owner + 1, "GroupId");
}

bool
scontrol_line_begins_job(Span line)
{
	return span_skip(&line, "JobId=") && span_take_digits(&line).length > 0 &&
		   span_skip(&line, " ");
}

static int64
id_of(const JobText *job)
{
	int64 id;

	return span_to_integer(job->words.items[0].value, &id) ? id : -1;
}

/* From one line that begins as a record does up to the next. Returns false if there is none, or not yet. */
static bool
take_stretch(Lines *lines, JobText *stretch)
{
	Span text, line;

	if (!lines_next(lines, &text))
		return false;

	Lines ahead = *lines;

	while (lines_next(&ahead, &line) && !scontrol_line_begins_job(line))
	{
		text.length = (int) (line.data + line.length - text.data);
		*lines = ahead;
	}
	lines->starved = ahead.starved;
	if (!lines->starved)
		*stretch = split_words(text);
	return !lines->starved;
}

static Span
text_through(const JobText *first, const JobText *last)
{
	return (Span){first->text.data, (int) (last->text.data + last->text.length - first->text.data)};
}

/* Go on to the stretch in which a name that began in `first` would end. */
static bool
find_end_of_name(Lines *lines, const JobText *first, JobText *last)
{
	for (*last = *first; !has_all_keys(last);)
		if (text_through(first, last).length > LONGEST_OPENING || !take_stretch(lines, last))
			return false;
	return true;
}

/* A record may have been trimmed by hand, but it has a command. */
static JobText
take_opening(Lines *lines)
{
	JobText first = {0}, last;

	if (!take_stretch(lines, &first))
		return first;

	Lines ahead = *lines;

	if (find_end_of_name(&ahead, &first, &last) || ahead.starved)
		*lines = ahead;
	else
		for (last = first; !last.is_whole && text_through(&first, &last).length <= LONGEST_OPENING;)
			if (!take_stretch(lines, &last))
				return first;
	if (last.text.data == first.text.data)
		return first;

	JobText job = split_words(text_through(&first, &last));

	job.has_imitation = has_owner(&first);
	return job;
}

/* What Slurm prints after a job's texts: its folder, a batch job's output, and up to 23.02 Power. */
typedef enum Ending
{
	ENDS_WORK_DIR = 1 << 0,
	ENDS_OUTPUT = 1 << 1,
	ENDS_POWER = 1 << 2,
} Ending;

static uint32
endings_from(const JobText *job, int position)
{
	return (has_key(job, position, "WorkDir") ? ENDS_WORK_DIR : 0) |
		   (has_key(job, position, "StdOut") ? ENDS_OUTPUT : 0) |
		   (has_key(job, position, "Power") ? ENDS_POWER : 0);
}

static uint32
endings_due(const JobText *job)
{
	if (!has_all_keys(job))
		return 0;

	int flag = find_key(job, job->owner, "BatchFlag");

	return span_is(job->words.items[flag].value, "0") ? ENDS_WORK_DIR : ENDS_WORK_DIR | ENDS_OUTPUT;
}

/*
 * Whether `next`, which `lines` follow, is more of the job's texts. If it could as well open the next
 * job, whose name then has a line like a record's, the ids decide: they mostly rise.
 */
static bool
is_more_text(const JobText *job, uint32 endings, const JobText *next, Lines *lines)
{
	uint32 lacking = endings_due(job) & ~endings, offered = endings_from(next, 0);
	JobText following;

	if (has_all_keys(next))
		return lacking != 0 && (offered & lacking) == lacking;
	if (next->is_whole && !has_all_keys(job))
		return false;
	if (lacking != 0 || (offered & ~endings & ENDS_POWER))
		return true;
	if (!find_end_of_name(lines, next, &following))
		return has_all_keys(job)
				   ? lines->rest.length > 0 || (!has_owner(next) && lines->line_end != '\0')
				   : offered != 0;

	Span between = {next->text.data, (int) (following.text.data - next->text.data)};

	if ((endings & ENDS_POWER) && !span_contains(between, "Power="))
		return false;
	return id_of(&following) > id_of(job) &&
		   (id_of(next) <= id_of(job) || id_of(&following) <= id_of(next));
}

JobText
scontrol_take_text(Lines *lines)
{
	JobText job = take_opening(lines), next;
	Span text = job.text;
	uint32 endings = endings_from(&job, job.texts);
	bool has_imitation = job.has_imitation;
	Lines ahead = *lines;

	while (job.is_whole && !ahead.starved && take_stretch(&ahead, &next))
	{
		Lines beyond = ahead;
		bool is_text = is_more_text(&job, endings, &next, &beyond);

		ahead.starved = beyond.starved;
		if (!is_text)
			break;
		text = text_through(&job, &next);
		endings |= endings_from(&next, 0);
		has_imitation |= has_owner(&next);
		*lines = ahead;
	}
	lines->starved = ahead.starved;
	if (text.length > job.text.length && !lines->starved)
		job = split_words(text);

	int first_owner = find_key(&job, job.name, "UserId");

	job.has_imitation = has_imitation || keys_from(&job, job.texts + 2) == ALL_KEYS ||
						find_key(&job, first_owner, "Command") < job.owner;
	return job;
}
