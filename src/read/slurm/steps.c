#include "read/slurm/steps.h"

#include "job/stage.h"
#include "read/reader_sql.h"
#include "read/slurm/json_values.h"
#include "read/slurm/sacct_fields.h"
#include "read/slurm_duration.h"

static const Heading headings[] = {
	{"TotalCPU", TOTAL_CPU},		   {"UserCPU", USER_CPU},
	{"SystemCPU", SYSTEM_CPU},		   {"NTasks", STEP_TASKS},
	{"TRESUsageInTot", USAGE_TOTAL},   {"TRESUsageInAve", USAGE_AVERAGE},
	{"TRESUsageInMax", USAGE_LARGEST}, {"AveRSS", AVERAGE_RSS},
	{"MaxRSS", LARGEST_RSS},		   {NULL},
};

/* Slurm prints a counter that was never set as 2^64 - 1, or in the largest unit. */
#define LARGEST_FIGURE 1e18

/* What the samples of a step show; NaN for what they do not. */
typedef struct Samples
{
	double cpu; /* in whole seconds */
	double memory;
	double gpu;
} Samples;

bool
find_use_fields(const Table *table, int columns[USE_FIELDS])
{
	bool has_any = false;

	for (UseField field = 0; field < USE_FIELDS; field++)
		columns[field] = NO_COLUMN;
	for (int i = 0; i < table->names.count; i++)
	{
		int field = heading_role(headings, table->names.items[i]);

		if (field != NO_COLUMN)
			columns[field] = i;
		has_any |= field != NO_COLUMN && field != STEP_TASKS;
	}
	return has_any;
}

static Span
field_of(const Reader *reader, UseField field)
{
	int column = ((const SacctFile *) reader->state)->use_columns[field];

	return column != NO_COLUMN ? span_trim(reader->table.fields[column]) : (Span){0};
}

/* Only an answer that is about use fails for it. */
static double
unreadable(Reader *reader, UseField field, const char *expected)
{
	if (reader->options.needs_use)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("%s is %s, which is not %s", headings[field].name,
					   quoted(field_of(reader, field)), expected),
				errhint("If a spreadsheet has changed the file, use it as Slurm wrote it."));
	((SacctFile *) reader->state)->has_unreadable_use = true;
	return NAN;
}

static double
seconds_in(Span text)
{
	int64 duration;

	return slurm_read_duration(text, 1, &duration) && duration != NO_DURATION
			   ? (double) duration / USECS_PER_SEC
			   : NAN;
}

/* 2048, 1.50G. A bare size is in bytes. */
static double
number_in(Span text)
{
	int64 whole;
	double number, multiple = 1;

	if (text.length > 0 && !is_digit(text.data[text.length - 1]))
	{
		text.length--;
		multiple = (double) resource_multiple((Span){text.data + text.length, 1});
	}
	if (span_to_integer(text, &whole))
		number = (double) whole;
	else if (text.length == 0 || !span_to_float(text, &number))
		return NAN;
	return multiple > 0 && number >= 0 ? number * multiple : NAN;
}

static double
if_set(double figure)
{
	return figure < LARGEST_FIGURE ? figure : NAN;
}

static double
read_seconds(Reader *reader, UseField field)
{
	Span text = field_of(reader, field);
	double seconds = seconds_in(text);

	/* Days beyond all measure are such a counter. */
	if (isnan(seconds) && !slurm_is_unset(text) && !span_is(text, "INVALID") &&
		span_take_digits(&text).length < 7)
		return unreadable(reader, field, "a duration");
	return seconds;
}

static double
read_number(Reader *reader, UseField field)
{
	Span text = field_of(reader, field);
	double number = number_in(text);

	if (isnan(number) && !slurm_is_unset(text) && !span_contains(text, "?"))
		return unreadable(reader, field, field == STEP_TASKS ? "a count" : "a size");
	return if_set(number);
}

/* A list such as cpu=00:00:22,gres/gpuutil=200,mem=1257496K. */
static Samples
read_list(Span list)
{
	Samples samples = {NAN, NAN, NAN};

	while (list.length > 0)
	{
		Span item = span_split(&list, ',');

		if (span_skip(&item, "cpu="))
			samples.cpu = seconds_in(item);
		else if (span_skip(&item, "mem="))
			samples.memory = if_set(number_in(item));
		else if (span_skip(&item, "gres/gpuutil="))
			samples.gpu = if_set(number_in(item));
	}
	return samples;
}

/* Without their sum, each task is taken to be like the average, or else like the largest. */
static Samples
read_samples(Reader *reader, const JobRecord *step)
{
	Span list = field_of(reader, USAGE_TOTAL);

	if (list.length > 0)
		return read_list(list);

	list = field_of(reader, USAGE_AVERAGE);

	Samples each = read_list(list.length > 0 ? list : field_of(reader, USAGE_LARGEST));
	double average = read_number(reader, AVERAGE_RSS), tasks = read_number(reader, STEP_TASKS);

	if (!isnan(average))
		each.memory = average;
	if (isnan(each.memory))
		each.memory = read_number(reader, LARGEST_RSS);
	if (isnan(tasks) && each.memory > 0 && step->name.length > 0 && is_digit(step->name.data[0]))
		reader_note(reader, NOTE_UNCOUNTED_TASKS, step->job_id);
	tasks = fmax(tasks, 1);
	return (Samples){each.cpu * tasks, each.memory * tasks, each.gpu * tasks};
}

/*
 * Where nothing was gathered, `total` is 0 all the same. If a step was killed it lacks the time of the
 * processes that were never waited for, which the samples have.
 */
static void
set_use(JobRecord *step, double total, Samples samples, bool is_completed)
{
	if (samples.memory > 0)
		step->used_memory_bytes = samples.memory;
	if (isnan(total) || (!is_completed && samples.cpu > total + 1))
		total = samples.cpu;
	if (total > 0 || samples.memory > 0)
		step->used_cpu_seconds = total;
	step->used_gpu_percent = samples.gpu;
}

static void
begin_step(JobRecord *step, Span cluster, Span job_id, Span name)
{
	job_clear(step);
	step->marks = MARK_STEP;
	step->cluster = cluster;
	step->job_id = job_id;
	step->name = name;
}

/* As with a step's other fields, only an answer that is about use fails for it. */
static TimestampTz
read_time(Reader *reader, int role)
{
	TimestampTz time;

	if (sacct_try_time(reader, role, &time))
		return time;
	return reader->options.needs_use ? sacct_time(reader, role) : NO_TIME;
}

/* Of a job's row. */
static bool
is_under_way(Reader *reader)
{
	JobStage stage = stage_of_state(table_field(&reader->table, STATE));

	if (stage != STAGE_UNKNOWN)
		return stage == STAGE_STARTED;
	return table_has(&reader->table, END) && read_time(reader, END) == NO_TIME;
}

static int64
read_elapsed(Reader *reader, TimestampTz started)
{
	const Table *table = &reader->table;
	int64 elapsed;

	if (slurm_read_duration(table_field(table, table_has(table, ELAPSED) ? ELAPSED : ELAPSED_RAW),
							1, &elapsed) &&
		elapsed != NO_DURATION)
		return elapsed;

	TimestampTz ended = read_time(reader, END);

	return ended != NO_TIME && ended >= started ? Min(ended - started, LONGEST_DURATION)
												: NO_DURATION;
}

void
sacct_read_step(Reader *reader, Span id)
{
	const Table *table = &reader->table;
	SacctFile *file = reader->state;
	Span job_id = span_split(&id, '.');

	file->has_unreadable_use = false;

	double total = read_seconds(reader, TOTAL_CPU);
	JobRecord step;

	if (reader->line_in_doubt)
		return;
	if (isnan(total))
		total = read_seconds(reader, USER_CPU) + read_seconds(reader, SYSTEM_CPU);
	begin_step(&step, table_field(table, CLUSTER), job_id, id);
	set_use(&step, total, read_samples(reader, &step),
			span_is(table_field(table, STATE), "COMPLETED"));

	/* As of a run under way, the other steps are then not all that it used. */
	if (file->has_unreadable_use && id.length > 0)
	{
		reader_note(reader, NOTE_UNREADABLE_STEP, job_id);
		step.marks |= MARK_OPEN;
	}

	/* A step that tells nothing still shows that none is missing. */
	if (id.length == 0 && is_under_way(reader))
		step.marks |= MARK_OPEN;
	else if (id.length == 0 && isnan(step.used_cpu_seconds) && isnan(step.used_memory_bytes))
		return;
	step.started = read_time(reader, START);
	if (!isnan(step.used_gpu_percent))
		step.elapsed = read_elapsed(reader, step.started);
	*vector_push(reader->further) = step;
}

static double
figure_at(const JsonNode *node, const char *path)
{
	int64 number = slurm_json_number(node, path);

	return number >= 0 ? if_set((double) number) : NAN;
}

/* What Slurm calls the usage "in" is under "requested". Its cpu time is in milliseconds. */
static Samples
samples_of(const JsonNode *step)
{
	const JsonNode *list = json_at(step, "tres.requested.total");
	Samples samples = {NAN, NAN, NAN};

	if (list == NULL)
		return samples;
	json_foreach(item, json_expect(list, JSON_ARRAY))
	{
		Span type = slurm_json_text(item, "type");

		if (span_is(type, "cpu"))
			samples.cpu = floor(figure_at(item, "count") / 1000);
		else if (span_is(type, "mem"))
			samples.memory = figure_at(item, "count");
		else if (span_is(slurm_json_text(item, "name"), "gpuutil"))
			samples.gpu = figure_at(item, "count");
	}
	return samples;
}

/* By release its id is 12.batch, batch, or an object. */
static Span
name_of(const JsonNode *step)
{
	const char *path = json_at(step, "step.id.step_id") ? "step.id.step_id" : "step.id";
	Span name = slurm_json_text(step, path), rest = name;

	if (name.length > 0)
		span_split(&rest, '.');
	return rest.length > 0 ? rest : name;
}

typedef struct JsonSteps
{
	const JobRecord *job;
	const JsonNode *list;
} JsonSteps;

static void
add_json_steps(Reader *reader, void *state)
{
	const JsonSteps *steps = state;
	const JobRecord *job = steps->job;

	json_foreach(node, json_expect(steps->list, JSON_ARRAY))
	{
		JobRecord *step = vector_push(reader->further);
		double elapsed = figure_at(json_expect(node, JSON_OBJECT), "time.elapsed") * USECS_PER_SEC;
		double cpu = figure_at(node, "time.total.seconds") +
					 fmax(figure_at(node, "time.total.microseconds"), 0) / USECS_PER_SEC;

		CHECK_FOR_INTERRUPTS();
		begin_step(step, job->cluster, job->job_id, name_of(node));
		set_use(step, cpu, samples_of(node), slurm_json_has(node, "state", "COMPLETED"));
		step->started = job->started;
		if (elapsed <= (double) LONGEST_DURATION)
			step->elapsed = (int64) elapsed;
	}
}

void
json_read_steps(Reader *reader, const JobRecord *job, const JsonNode *record)
{
	JsonSteps steps = {job, json_at(record, "steps")};
	int before = reader->further.count;

	/* A later record of the job has all of these again. */
	if (steps.list == NULL || job_stage(job) != STAGE_FINISHED)
		return;

	/* Without one of its steps, the others would pass for all that the job used. */
	if (!reader_try(reader, add_json_steps, &steps))
	{
		reader->further.count = before;
		reader_note(reader, NOTE_UNREADABLE_STEP, job->job_id);
	}
}
