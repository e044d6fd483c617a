/* One of Slurm's jobs, from the fields of a table: its id, state and times. */
#include "read/slurm/sacct.h"

#include "job/repeats.h"
#include "job/stage.h"
#include "share/status.h"
#include "read/job_roles.h"
#include "read/slurm/sacct_fields.h"
#include "read/slurm_duration.h"

/* By this much the rows of one export may differ in when they were taken. */
#define CLOCK_SKEW (5 * USECS_PER_MINUTE)

/* The controller tells a task's or a component's place apart from its number. */
static Span
printed_id(const Table *table, Span number)
{
	Span array = table_field(table, ARRAY_JOB), task = table_field(table, ARRAY_TASK);
	Span leader = table_field(table, HET_JOB);
	int64 value;

	if (span_to_integer(array, &value) && value > 0 && !slurm_is_unset(task))
	{
		if (span_to_integer(task, &value))
			return span_join(array, '_', task);
		return span_of(psprintf("%.*s_[%.*s]", SPAN_FORMAT(array), SPAN_FORMAT(task)));
	}
	if (span_to_integer(leader, &value) && value > 0)
		return span_join(leader, '+', table_field(table, HET_OFFSET));
	return number;
}

/* 12, 13_0, 56+1 or 21_[1-5]. Returns false for a step, such as 12.batch. */
static bool
read_id(const Table *table, JobRecord *job, TaskList *tasks)
{
	int role = table_has(table, ID) ? ID : RAW_ID, raw_role = RAW_ID;
	int64 number;

	/* squeue's two may come in either order. */
	job->job_id = table_field(table, role);
	if (span_to_integer(job->job_id, &number))
	{
		Span other = table_field(table, RAW_ID);

		span_take_digits(&other);
		raw_role = role;
		if (span_skip(&other, "_") || span_skip(&other, "+"))
			job->job_id = table_field(table, RAW_ID);
		else if (table_has(table, ARRAY_TASK) || table_has(table, HET_JOB))
			job->job_id = printed_id(table, job->job_id);
		else
			raw_role = RAW_ID;
	}

	Span rest = job->job_id;
	bool valid = span_to_integer(span_take_digits(&rest), &job->raw_id);

	*tasks = (TaskList){.count = 1, .throttle = NO_COUNT};
	if (valid && span_skip(&rest, "_["))
	{
		if (!task_list_read(rest, tasks))
			table_refuse(table, role, "a job array");
		rest.length = 0;
	}
	else if (span_skip(&rest, "_") || span_skip(&rest, "+"))
	{
		valid &= span_take_digits(&rest).length > 0;
		job->raw_id = NO_COUNT;
	}
	if (valid && span_skip(&rest, "."))
		return false;
	if (!valid || rest.length > 0)
		table_refuse(table, role, "a job id");
	if (table_has(table, raw_role))
		job->raw_id = sacct_count(table, raw_role);
	job->tasks = tasks->count;
	return true;
}

static bool
is_in_capitals(Span text)
{
	bool is_plain = true;

	for (int i = 0; i < text.length; i++)
		is_plain &= (uint8) (text.data[i] - 'A') <= 'Z' - 'A' || text.data[i] == '_';
	return is_plain;
}

/* "CANCELLED by 0" is CANCELLED, and squeue's R is RUNNING. */
static Span
read_state(const Table *table)
{
	Span state = status_uncut(table_field(table, STATE));

	if (!is_in_capitals(state))
	{
		Span rest = state;

		state = span_of(span_upper(span_split(&rest, ' ')));
		if (!is_in_capitals(state) || (rest.data && !span_skip(&rest, "by ")))
			table_refuse(table, STATE, "a job state");
	}
	return state.length <= 3 ? status_of_slurm_code(state) : state;
}

/* sacct has each in two spellings, such as Elapsed and ElapsedRaw. */
static int64
read_duration(const Table *table, int role, int raw_role, int unit)
{
	int64 duration, raw;

	if (!slurm_read_duration(table_field(table, role), unit, &duration))
		table_refuse(table, role, "a duration");
	if (!table_has(table, raw_role))
		return duration;
	if (!slurm_read_duration(table_field(table, raw_role), unit, &raw))
		table_refuse(table, raw_role, "a duration");
	return duration != NO_DURATION ? duration : raw;
}

/* In the hour that comes twice, take the readings that agree with the elapsed time. */
static void
settle_repeated_hour(JobRecord *job, pg_tz *zone)
{
	if (job->submitted != NO_TIME)
		job->submitted = earlier_reading(job->submitted, zone);
	if (job->started != NO_TIME && job->ended != NO_TIME && job->elapsed != NO_DURATION)
	{
		if (job->ended - job->started < job->elapsed)
			job->started = earlier_reading(job->started, zone);
		else if (earlier_reading(job->ended, zone) - job->started >= job->elapsed)
			job->ended = earlier_reading(job->ended, zone);
	}
	job_order_times(job, zone);
}

/* Slurm's 0 is no time. Other spellings come from SLURM_TIME_FORMAT, or from a spreadsheet. */
bool
sacct_try_time(Reader *reader, int role, TimestampTz *time)
{
	Span text = table_field(&reader->table, role);
	int64 epoch;

	if (text.length > 4 && text.data[4] == '-' && clock_read(&reader->cells.clock, text, time) &&
		*time <= LATEST_TIME)
		return true;
	*time = NO_TIME;
	if (text.length == 0)
		return true;
	if (span_to_integer(text, &epoch))
		return epoch == 0 || (epoch > 0 && time_from_epoch((double) epoch, time));
	return cell_try_time(&reader->cells, text, time) || slurm_is_unset(text);
}

TimestampTz
sacct_time(Reader *reader, int role)
{
	TimestampTz time;

	if (!sacct_try_time(reader, role, &time))
		table_refuse(&reader->table, role,
					 "a time like 2026-12-25T11:48:03, or seconds since 1970");
	return time;
}

static void
read_times(Reader *reader, JobRecord *job)
{
	Clock *clock = &reader->cells.clock;

	clock->near_change = false;
	job->submitted = sacct_time(reader, SUBMIT);
	job->eligible = sacct_time(reader, ELIGIBLE);
	job->started = sacct_time(reader, START);
	job->ended = sacct_time(reader, END);
	if (job->ended == NO_TIME && table_has(&reader->table, EXPECTED_END) &&
		stage_of_state(job->state) == STAGE_FINISHED)
		job->ended = sacct_time(reader, EXPECTED_END);
	job->elapsed = read_duration(&reader->table, ELAPSED, ELAPSED_RAW, 1);
	job->time_limit = read_duration(&reader->table, LIMIT, LIMIT_RAW, SECS_PER_MINUTE);
	if (clock->near_change)
		settle_repeated_hour(job, clock->zone);
}

/* Slurm gives rejected, cancelled, revoked and (with -T) pending jobs a start that they never had. */
static bool
never_ran(const Table *table, const JobRecord *job)
{
	if (job->elapsed <= 0 && stage_of_state(job->state) == STAGE_WAITING)
		return true;
	if (job->elapsed <= 0 && span_is(job->state, "REVOKED"))
		return true;
	if (span_is(job->state, "PENDING") || (table_has(table, START) && job->started == NO_TIME))
		return true;
	if (job->elapsed > 0 || job->started != job->ended ||
		(job->started == NO_TIME && job->elapsed == NO_DURATION))
		return false;
	if (job_ended_in_queue(job, table_field(table, NODE_LIST), table_field(table, ALLOC_TRES)) ||
		(table_has(table, EXPECTED_END) && table_has(table, NODE_LIST) &&
		 slurm_is_unset(table_field(table, NODE_LIST))))
		return true;
	if (table_has(table, ALLOC_TRES))
		return table_field(table, ALLOC_TRES).length == 0;
	return !table_has(table, NODE_LIST) && span_is(job->state, "FAILED");
}

/* An end that cannot be the job's is none: the clock was set back, or it is running still. */
static void
settle_end(Reader *reader, JobRecord *job)
{
	if (span_is(job->state, "PENDING") || (job->ended == job->started && job->elapsed != 0 &&
										   stage_of_state(job->state) == STAGE_STARTED))
		job->ended = NO_TIME;
	if (job->started != NO_TIME && job->ended < job->started)
	{
		reader_note(reader, NOTE_REVERSED_RUN, job->job_id);
		job->ended =
			job->elapsed == NO_DURATION ? NO_TIME : Min(job->started + job->elapsed, LATEST_TIME);
	}
}

static void
settle_elapsed(const Table *table, JobRecord *job)
{
	int64 cpu_time;

	if (job->elapsed != NO_DURATION)
		return;
	if (job->started != NO_TIME && job->ended != NO_TIME)
		job->elapsed = Min(job->ended - job->started, LONGEST_DURATION);
	else if (job->started != NO_TIME && job->cpus > 0 &&
			 slurm_read_duration(table_field(table, CPU_TIME), 1, &cpu_time) &&
			 cpu_time != NO_DURATION)
		job->elapsed = cpu_time / job->cpus;
}

/* An export was made after all that it tells of. Of several that were joined, this follows the last. */
static void
observe_times(Reader *reader, const JobRecord *job)
{
	TimestampTz *latest = &reader->found.slurm.latest;

	if (reader->cells.in_doubt || (reader->cells.evidence & SHOWS_ALL))
		return;
	if (job->submitted != NO_TIME)
		*latest = Max(*latest, job->submitted);
	if (job->started != NO_TIME && job->elapsed != NO_DURATION)
		*latest = Max(*latest, Min(job->started + job->elapsed, LATEST_TIME));
}

/* sacct shows only the steps that lie in its window, so that must hold these runs whole. */
static void
observe_ended_run(Reader *reader, const JobRecord *job)
{
	Period *runs = &reader->found.slurm.ended_runs;

	if (reader->cells.in_doubt || job->started >= job->ended || job->ended == NO_TIME)
		return;
	if (runs->start == runs->end)
		*runs = (Period){job->started, job->ended};
	*runs = (Period){Min(runs->start, job->started), Max(runs->end, job->ended)};
}

void
sacct_settle_resumed(JobRecord *job, const SlurmSigns *signs, int64 line)
{
	if (line > signs->export_line && signs->latest > job->started + job->elapsed + CLOCK_SKEW &&
		signs->latest <= LATEST_TIME)
		job->ended = signs->latest;
}

/*
 * A job that runs again after a suspension has come further than its start and elapsed time show.
 * Its end is then how far it is known to have come, as with sacct -T, so that it is charged until then.
 */
static void
settle_resumed(Reader *reader, JobRecord *job)
{
	int64 suspended;

	if (job->ended != NO_TIME || job->started == NO_TIME || job->elapsed <= 0 ||
		!span_is(job->state, "RUNNING") ||
		!(reader_wants_all(reader) || reader->options.purpose == FOR_PERIOD))
		return;

	TimestampTz reached = job->started + job->elapsed;

	if (slurm_read_duration(table_field(&reader->table, SUSPENDED), 1, &suspended) &&
		suspended != NO_DURATION)
		job->ended = suspended > 0 ? Min(reached + suspended, LATEST_TIME) : NO_TIME;
	else if (reader->options.settles_resumed)
		job->marks |= MARK_MAY_HAVE_RESUMED;
	else if (sacct_has_seen_all(reader))
		sacct_settle_resumed(job, &reader->found.slurm, reader->lines.current);
}

static void
read_run(Reader *reader, JobRecord *job, const TaskList *tasks)
{
	read_times(reader, job);

	TimestampTz planned = job->started;
	bool ran = !never_ran(&reader->table, job);

	if (!ran)
		job->started = NO_TIME;
	sacct_read_resources(reader, job, ran);
	settle_end(reader, job);
	settle_elapsed(&reader->table, job);
	observe_times(reader, job);
	if (reader->options.use)
		observe_ended_run(reader, job);
	sacct_observe_sharing(reader);

	/* After a resize, Slurm's next row has the first start, and the resize as its submission. */
	if (job->started < job->submitted && job->submitted <= job->ended && job->submitted != NO_TIME)
		job_begin_at(job, job->submitted);
	settle_resumed(reader, job);
	if (job->cpus != NO_COUNT)
		job->amount = (double) job->cpus;
	sacct_read_details(reader, job, tasks, planned);
}

/* squeue -r lists waiting tasks one by one, each with its array's number. */
static bool
has_arrays_number(const JobRecord *job)
{
	Span rest = job->job_id;
	int64 array;

	return job->started == NO_TIME && span_to_integer(span_take_digits(&rest), &array) &&
		   array == job->raw_id && span_skip(&rest, "_") && !span_skip(&rest, "[");
}

/* A delimiter at its end shows a line to be whole. */
static bool
may_be_cut(const Reader *reader)
{
	return reader_line_may_be_cut(reader) && !reader->table.trailing;
}

static void
note_job(Reader *reader, const JobRecord *job)
{
	static const JobColumn telling[] = {JOB_STATE, JOB_SUBMITTED, JOB_AMOUNT};

	for (size_t i = 0; i < lengthof(telling); i++)
		if (job_has(job, telling[i]))
			reader->found.seen |= JOB_BIT(telling[i]);
	if (job->tasks == NO_COUNT && span_is(job->state, "PENDING"))
		reader_note(reader, NOTE_CUT_TASK_LIST, job->job_id);
	if (job->cpus == NO_COUNT && reader_wants_all(reader) && span_is(job->state, "PENDING") &&
		table_has(&reader->table, ALLOC_CPUS))
		reader_note(reader, NOTE_NO_REQUEST, job->job_id);
	if (reader->table.has_imitation)
		reader_note(reader, NOTE_IMITATED_RECORD, job->job_id);
	if (reader->table.fields_in_doubt)
		reader_note(reader, NOTE_FIELD_IN_DOUBT, job->job_id);
	if (job->marks & MARK_CUT)
		reader_note(reader, NOTE_CUT_LINE, job->job_id);
}

bool
sacct_read_job(Reader *reader, JobRecord *job)
{
	const SacctFile *file = reader->state;
	Table *table = &reader->table;
	TaskList tasks;
	bool is_job = read_id(table, job, &tasks);

	if (file->reads_use)
		sacct_read_step(reader, job->job_id);
	if (reader->options.only_steps && file->is_table)
		return false;
	if (!is_job)
	{
		reader_note(reader, NOTE_STEP, job->job_id);
		return false;
	}

	job->marks = reader->line_in_doubt ? MARK_CUT : 0;
	job->cluster = table_field(table, CLUSTER);
	job->name = table_raw(table, NAME);
	job->owner = table_field(table, USER);
	job->account = table_field(table, ACCOUNT);
	job->share = job_default_share(job);
	job->partition = table_field(table, PARTITION);
	job->qos = table_field(table, QOS);
	job->state = read_state(table);
	read_run(reader, job, &tasks);
	if (file->from_queue && has_arrays_number(job))
		job->raw_id = NO_COUNT;
	if (reader_wants_all(reader))
		job->fields = table_as_json(table, file->other);
	job_redirect(reader, &file->redirects, job);
	note_job(reader, job);
	return true;
}

bool
sacct_take(Reader *reader, JobRecord *job)
{
	bool is_record = table_take(&reader->table);

	/* A header that comes again begins another export. */
	if (!is_record && !reader->lines.starved && !(reader->cells.evidence & SHOWS_ALL) &&
		span_equal(reader->table.record, reader->table.header))
	{
		reader->found.slurm.latest = 0;
		reader->found.slurm.export_line = reader->lines.number;
	}
	if (!is_record || (may_be_cut(reader) && reader->scouting))
		return false;
	reader->line_in_doubt = may_be_cut(reader);
	return sacct_read_job(reader, job);
}
