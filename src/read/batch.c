#include "read/batch.h"

#include "common/int.h"
#include "common/json_text.h"
#include "resource/resources.h"

const BatchCounts unknown_counts = {NO_COUNT, NO_COUNT, NO_COUNT, NO_COUNT};

void *
batch_open(Reader *reader, size_t size, const char *const *columns, int count)
{
	BatchLog *log = palloc0(size);

	table_init_columns(&reader->table, &reader->lines, columns, count);
	log->redirects = job_redirects(reader);
	reader->state = log;
	return log;
}

bool
batch_take_line(Reader *reader, Span *line)
{
	if (!lines_next(&reader->lines, line))
		return false;
	reader->lines.current = reader->lines.number;

	bool may_be_cut = reader_line_may_be_cut(reader);

	if (span_trim(*line).length == 0 || (may_be_cut && reader->scouting))
		return false;
	reader->line_in_doubt = may_be_cut;
	return true;
}

static void
settle_run(Reader *reader, JobRecord *job)
{
	if (job->started == NO_TIME || job->ended == NO_TIME)
		return;
	if (job->ended < job->started)
	{
		reader_note(reader, NOTE_REVERSED_RUN, job->job_id);
		job->ended = Min(job->started + Max(job->elapsed, 0), LATEST_TIME);
	}
	if (job->elapsed == NO_DURATION)
		job->elapsed = Min(job->ended - job->started, LONGEST_DURATION);
}

/* Until the job is complete, its details are members without braces. */
void
batch_add_details(JobRecord *job, const char *members)
{
	job->details =
		job->details.length > 0 ? span_join(job->details, ',', span_of(members)) : span_of(members);
}

/* Every job has a node, so a count of nodes that is left out needs no word. */
void
batch_add_doubts(JobRecord *job, const BatchDoubt doubts[BATCH_RESOURCES])
{
	static const char *const names[BATCH_RESOURCES] = {"memory", "gpu", "node"};
	const char *members = NULL;

	for (BatchResource i = 0; i < BATCH_RESOURCES; i++)
	{
		const char *member = NULL;

		if (doubts[i].is_unknown && i != BATCH_NODES)
			member = psprintf("\"%s\":null", names[i]);
		else if (!doubts[i].is_unknown && doubts[i].assumed)
			member = psprintf("\"%s\":\"%s\"", names[i], doubts[i].assumed);
		if (member)
			members = members ? psprintf("%s,%s", members, member) : member;
	}
	if (members)
		batch_add_details(job, psprintf("\"doubts\":{%s}", members));
}

static void
complete_details(const Reader *reader, JobRecord *job)
{
	StringInfoData json;

	json_object_begin(&json);
	if (job->details.length > 0)
		appendBinaryStringInfo(&json, job->details.data, job->details.length);
	if (reader_wants_all(reader))
		job_write_details(&json, job);
	job->details = json_object_finish(&json);
}

void
batch_complete(Reader *reader, JobRecord *job)
{
	const BatchLog *log = reader->state;

	settle_run(reader, job);
	if (job->share.length == 0)
		job->share = job_default_share(job);
	if (job->tasks == NO_COUNT)
		job->tasks = 1;
	if (job->cpus != NO_COUNT)
		job->amount = (double) job->cpus;
	if (job->details.length > 0 || reader_wants_all(reader))
		complete_details(reader, job);
	if (reader->line_in_doubt)
	{
		job->marks |= MARK_CUT;
		reader_note(reader, NOTE_CUT_LINE, job->job_id);
	}
	job_redirect(reader, &log->redirects, job);
}

/* An elapsed time is no runtime, since its job may still run. */
Roles
batch_close(Reader *reader)
{
	const BatchLog *log = reader->state;

	return ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_ACCOUNT) | ROLE_BIT(ROLE_OWNER) |
		   ROLE_BIT(ROLE_PARTITION) | ROLE_BIT(ROLE_AMOUNT) | ROLE_BIT(ROLE_STARTED) |
		   ROLE_BIT(ROLE_ENDED) | ROLE_BIT(ROLE_ELAPSED) | ROLE_BIT(ROLE_JOB_ID) |
		   (REPLAY_ROLES & ~ROLE_BIT(ROLE_RUNTIME)) | ROLE_BIT(ROLE_CPUS) |
		   ROLE_BIT(ROLE_JOB_GPUS) | ROLE_BIT(ROLE_JOB_MEMORY) | ROLE_BIT(ROLE_JOB_NODES) |
		   redirected_roles(&log->redirects);
}

static void __attribute__((noreturn)) refuse_overflow(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("the job's resources are out of range"));
}

int64
batch_sum(int64 a, int64 b)
{
	int64 sum;

	if (a == NO_COUNT || b == NO_COUNT)
		return batch_either(a, b);
	if (pg_add_s64_overflow(a, b, &sum))
		refuse_overflow();
	return sum;
}

int64
batch_product(int64 a, int64 b)
{
	int64 product;

	if (a == NO_COUNT || b == NO_COUNT)
		return NO_COUNT;
	if (pg_mul_s64_overflow(a, b, &product))
		refuse_overflow();
	return product;
}

/* Empty if nothing is known. */
static Span
counts_text(BatchCounts counts)
{
	Resources value = {0};

	if (counts.cpus == NO_COUNT && counts.memory == NO_COUNT && counts.gpus == NO_COUNT)
		return (Span){0};
	value.core[RESOURCE_CPU] = batch_product(Max(counts.cpus, 0), MILLI);
	value.core[RESOURCE_MEMORY] = Max(counts.memory, 0);
	value.core[RESOURCE_GPU] = batch_product(Max(counts.gpus, 0), MILLI);
	if (counts.nodes > 0)
		resources_enter(&value, "node")->amount = batch_product(counts.nodes, MILLI);
	return resources_text(&value);
}

void
batch_set_resources(JobRecord *job, BatchCounts asked, BatchCounts given)
{
	job->request = counts_text(asked);
	job->nodes = asked.nodes;
	if (job->started == NO_TIME)
		return;
	given.cpus = batch_either(given.cpus, asked.cpus);
	given.nodes = batch_either(given.nodes, asked.nodes);
	given.memory = batch_either(given.memory, asked.memory);
	given.gpus = batch_either(given.gpus, asked.gpus);
	job->allocation = counts_text(given);
	job->nodes = given.nodes;
}

int64
batch_count(const char *name, Span text)
{
	return text.length > 0 ? require_count(name, text) : NO_COUNT;
}

TimestampTz
batch_time(const char *name, Span text)
{
	TimestampTz time = NO_TIME;
	int64 epoch = 0;

	if ((text.length > 0 && !span_to_integer(text, &epoch)) || epoch < 0 ||
		(epoch > 0 && !time_from_epoch((double) epoch, &time)))
		refuse_value(name, text, "a time in seconds since 1970");
	return time;
}

int64
batch_scaled(Span number, int64 unit)
{
	int64 whole, product;
	double value;

	if (span_to_integer(number, &whole))
		return whole < 0 || pg_mul_s64_overflow(whole, unit, &product) ? NO_COUNT : product;
	if (number.length == 0 || !span_to_float(number, &value) || value < 0 ||
		value * (double) unit >= 0x1p63)
		return NO_COUNT;
	return (int64) rint(value * (double) unit);
}

double
batch_figure(Span text)
{
	double figure;

	if (!span_to_float(text, &figure) || figure < 0 || figure >= 0x1p62)
		return NAN;
	return figure;
}

/* A part that is left out, as in 2::, is 0. */
int64
batch_duration(const char *name, Span text)
{
	int64 duration = 0;
	Span rest = text;

	if (text.length == 0)
		return NO_DURATION;
	for (int parts = 1; rest.data; parts++)
	{
		Span digits = span_split(&rest, ':');
		int64 part = digits.length > 0 ? batch_scaled(digits, USECS_PER_SEC) : 0;

		if (parts > 3 || part == NO_COUNT || part > LONGEST_DURATION - 60 * duration)
			refuse_value(name, text, "a duration");
		duration = 60 * duration + part;
	}
	return duration;
}
