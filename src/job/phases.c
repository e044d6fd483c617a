#include "job/phases.h"

#include "common/json_text.h"
#include "resource/resources.h"

typedef struct Phase
{
	TimestampTz from;
	TimestampTz to;
	RunSize size;
	int64 line;
} Phase;

typedef struct Phases
{
	VECTOR(Phase) list; /* never empty */
	int64 total;		/* of their lengths */
	bool was_suspended;
	bool ends_suspended;
	bool lacks_resumption; /* a suspension came during another */
} Phases;

/* Whether a suspension interrupts a phase. It does not where the log has lost its end. */
typedef enum Suspensions
{
	HEED_SUSPENSIONS,
	IGNORE_SUSPENSIONS,
} Suspensions;

static bool
sizes_are_equal(RunSize a, RunSize b)
{
	return (a.amount == b.amount || (isnan(a.amount) && isnan(b.amount))) &&
		   span_equal(a.allocation, b.allocation);
}

/* An event that has no allocation tells only of cpus and nodes. */
static RunSize
size_after(const RunEvent *event, RunSize own)
{
	RunSize size = event->size;

	if (event->kind == EVENT_OWN_SIZE || isnan(size.amount))
		return own;
	if (size.allocation.length > 0 || own.allocation.length == 0)
		return size;

	Resources held = resources_parse(own.allocation, &resources_type);

	if (size.cpus >= 0 && size.cpus <= PG_UINT32_MAX)
		held.core[RESOURCE_CPU] = size.cpus * MILLI;
	if (size.nodes > 0 && size.nodes <= PG_UINT32_MAX)
		resources_enter(&held, "node")->amount = size.nodes * MILLI;
	size.allocation = resources_text(&held);
	return size;
}

static void
add_phase(Phases *phases, Phase phase)
{
	Phase *last = phases->list.count > 0 ? &phases->list.items[phases->list.count - 1] : NULL;

	if (phase.to <= phase.from)
		return;
	phases->total += phase.to - phase.from;
	if (last && last->to == phase.from && sizes_are_equal(last->size, phase.size))
		last->to = phase.to;
	else
		*vector_push(phases->list) = phase;
}

static TimestampTz
first_size_event(const RunEvents *events)
{
	for (int i = 0; i < events->count; i++)
		if (events->items[i].kind == EVENT_SIZE)
			return events->items[i].at;
	return NO_TIME;
}

/* Within one second their order is not known, but together they change nothing. */
static bool
is_undone_at_once(const RunEvents *events, int place)
{
	const RunEvent *event = &events->items[place];

	return event->kind == EVENT_SUSPENDED && place + 1 < events->count &&
		   event[1].kind == EVENT_RESUMED && event[1].at == event->at;
}

static Phases
find_phases(const LoggedRun *run, const RunEvents *events, TimestampTz end, Suspensions suspensions)
{
	const RunSize own = run_size(&run->job);
	TimestampTz sizes_told = first_size_event(events);
	Phase phase = {run->job.started, end, own, run->job.line};
	RunSize first_size = own;
	Phases phases = {0};

	for (int i = 0; i < events->count && events->items[i].at <= end; i++)
	{
		const RunEvent *event = &events->items[i];
		bool is_size = event->kind <= EVENT_SIZE;

		CHECK_FOR_INTERRUPTS();
		if (is_undone_at_once(events, i))
		{
			i++;
			continue;
		}
		if (event->kind > EVENT_RESUMED || (!is_size && suspensions == IGNORE_SUSPENSIONS))
			continue;

		/* A size that was worked back gives way once the log itself tells of sizes. */
		if (event->kind == EVENT_PAST_SIZE && sizes_told <= event->at + USECS_PER_MINUTE)
			continue;

		phase.to = Max(event->at, phase.from);
		if (!phases.ends_suspended)
			add_phase(&phases, phase);
		phase = (Phase){phase.to, end, is_size ? size_after(event, own) : phase.size, event->line};
		if (phase.from == run->job.started)
			first_size = phase.size;
		if (is_size)
			continue;
		phases.lacks_resumption |= event->kind == EVENT_SUSPENDED && phases.ends_suspended;
		phases.ends_suspended = event->kind == EVENT_SUSPENDED;
		phases.was_suspended |= phases.ends_suspended;
	}
	if (!phases.ends_suspended)
		add_phase(&phases, phase);

	/* The first row has the run's start, however soon it was suspended. */
	if (phases.list.count == 0 || phases.list.items[0].from != run->job.started)
		*vector_insert(phases.list, 0) = (Phase){run->job.started, run->job.started, first_size};
	phases.list.items[0].line = run->job.line;
	return phases;
}

/* Where the log begins during a suspension, the time that the run lacks tells since when. */
static Phases
with_first_suspension(const LoggedRun *run, Phases phases)
{
	const RunEvent *first = run->events.items, *end = first + run->events.count;
	RunEvents events = {0};

	while (first < end && first->kind != EVENT_SUSPENDED && first->kind != EVENT_RESUMED)
		first++;
	if (first == end || first->kind != EVENT_RESUMED)
		return phases;
	for (const RunEvent *event = run->events.items; event < end; event++)
		*vector_push(events) = *event;
	*vector_push(events) =
		(RunEvent){EVENT_SUSPENDED, first->at - (phases.total - run->job.elapsed)};
	events_sort(&events);
	return find_phases(run, &events, run->job.ended, HEED_SUSPENSIONS);
}

/* Returns the part of their time for which it ran: less than 1 if it is not known when it did not. */
static double
phases_of_closed_run(const LoggedRun *run, Phases *phases)
{
	const JobRecord *job = &run->job;

	*phases = find_phases(run, &run->events, job->ended, HEED_SUSPENSIONS);
	if (job->elapsed == NO_DURATION)
		return 1;
	if ((phases->ends_suspended || phases->lacks_resumption) &&
		phases->total + RUN_OVERHEAD < job->elapsed)
		*phases = find_phases(run, &run->events, job->ended, IGNORE_SUSPENSIONS);
	else if (phases->total > job->elapsed + RUN_OVERHEAD)
		*phases = with_first_suspension(run, *phases);
	if (phases->total <= job->elapsed + (phases->was_suspended ? RUN_OVERHEAD : 0))
		return 1;
	return (double) job->elapsed / (double) phases->total;
}

const RunEvent *
run_stop(const LoggedRun *run)
{
	for (int i = 0; i < run->events.count; i++)
		if (event_ends_run(&run->events.items[i]))
			return &run->events.items[i];
	return NULL;
}

static Span
state_after(const RunEvent *stop)
{
	if (stop->kind == EVENT_REQUEUED)
		return span_of("REQUEUED");
	return span_of(stop->kind == EVENT_CANCELLED ? "CANCELLED" : "FAILED");
}

/* Without a record of its end. Sets the state and the time limit of `last`, and its end if it is over. */
static Phases
phases_of_open_run(const LoggedRun *run, JobRecord *last)
{
	const RunEvent *stop = run_stop(run);
	TimestampTz until = run->job.started;

	for (int i = 0; i < run->events.count; i++)
	{
		until = Max(until, run->events.items[i].at);
		if (run->events.items[i].kind == EVENT_TIME_LIMIT)
			last->time_limit = run->events.items[i].time_limit;
	}
	if (stop)
		until = Max(stop->at, run->job.started);
	else if (run->seen != NO_TIME)
		until = Max(until, run->seen);

	Phases phases = find_phases(run, &run->events, until, HEED_SUSPENSIONS);
	Phase *phase = &phases.list.items[phases.list.count - 1];

	if (stop)
		last->state = state_after(stop);
	else if (run->has_successor)
		last->state = span_of("REQUEUED");
	else
		last->state = span_of(phases.ends_suspended ? "SUSPENDED" : "RUNNING");

	/* The record of its end is lost, or in a file that was not given. */
	if (last->time_limit > 0 && phases.total > last->time_limit + RUN_OVERHEAD &&
		(stop || !run->has_successor))
	{
		phase->to = Max(phase->to - (phases.total - last->time_limit), phase->from);
		if (stop == NULL)
			last->state = (Span){0};
	}
	if (stop || last->state.length == 0)
		last->ended = phase->to;
	return phases;
}

static void
write_run(StringInfo json, const LoggedRun *run)
{
	json_write_open(json, "record", '{');
	if (run->job.marks & MARK_OPEN)
		json_write_true(json, "open");
	if (run->job.state.length > 0)
		json_write_span(json, "state", run->job.state);
	detail_write_time(json, "ended", run->job.ended);
	detail_write_duration(json, "elapsed", run->job.elapsed);
	run_size_write(json, run_size(&run->job));
	if (job_has(&run->job, JOB_USED_CPU))
		json_write_float(json, "used_cpu_seconds", run->job.used_cpu_seconds);
	appendStringInfoChar(json, '}');
	if (run->job.marks & MARK_OPEN)
		detail_write_time(json, "seen", run->seen);
	events_write(json, &run->events);
}

static void
set_size(JobRecord *job, RunSize size)
{
	job->cpus = size.cpus;
	job->nodes = size.nodes;
	job->amount = size.amount;
	job->allocation = size.allocation;
}

LoggedRun
run_of_row(const JobRecord *row, const JsonNode *details)
{
	const JsonNode *record = details ? json_given_member(details, "record") : NULL;
	const JsonNode *events = details ? json_given_member(details, "events") : NULL;
	LoggedRun run = {*row, .seen = NO_TIME};

	if (record == NULL || events == NULL)
		return run;
	run.job.state =
		span_of(json_string_or_null(json_member(json_expect(record, JSON_OBJECT), "state")));
	run.job.ended = detail_time(record, "ended");
	run.job.elapsed = detail_duration(record, "elapsed");
	if (json_flag(json_member(record, "open")))
		run.job.marks |= MARK_OPEN;
	set_size(&run.job, run_size_read(record));

	const JsonNode *used = json_given_member(record, "used_cpu_seconds");

	run.job.used_cpu_seconds = used ? json_amount(used) : NAN;
	run_details_set(&run.job, NULL);
	run.seen = detail_time(details, "seen");
	events_read(events, &run.events);
	return run;
}

/* Whether only a suspension lies between it and the phase before. */
static bool
is_resumed(const Phases *phases, int place)
{
	const Phase *phase = &phases->list.items[place];

	return place > 0 && sizes_are_equal(phase[-1].size, phase->size);
}

static int64
length_of(const Phase *phase, double part)
{
	return Min((int64) rint((double) (phase->to - phase->from) * part), LONGEST_DURATION);
}

static double
fraction_of(const Phases *phases, int place)
{
	const Phase *phase = &phases->list.items[place];

	return (double) (phase->to - phase->from) / (double) Max(phases->total, 1);
}

static double
cpus_times_length(const Phase *phase)
{
	return fmax(phase->size.amount, 1) * (double) (phase->to - phase->from);
}

/* A later phase has not waited. A replay takes one that was resumed together with the one before. */
static void
describe_phase(const LoggedRun *run, const Phases *phases, int place, double part, JobRecord *row)
{
	int64 runtime = length_of(&phases->list.items[place], part);
	int next = place + 1;
	StringInfoData json;

	json_object_begin(&json);
	if (place == 0)
		write_run(&json, run);
	else
		detail_write_time(&json, "continues", run->job.started);
	if (is_resumed(phases, place))
		json_write_true(&json, "resumed");
	else
		for (; next < phases->list.count && is_resumed(phases, next); next++)
			runtime += length_of(&phases->list.items[next], part);
	if (next > place + 1)
		detail_write_duration(&json, "runtime", runtime);
	if (phases->list.count > 1 && !(run->job.marks & MARK_OPEN))
		json_write_float(&json, "fraction", fraction_of(phases, place));
	if (place + 1 < phases->list.count && !(run->job.marks & MARK_OPEN))
		json_write_span(&json, "outcome", run->job.state);
	run_details_set(row, &json);
}

/* Once the record of its end has come, it alone tells how the run ended. */
static void
drop_needless_events(LoggedRun *run)
{
	int kept = 0;

	for (int i = 0; i < run->events.count; i++)
		if (run->events.items[i].kind <= EVENT_RESUMED)
			run->events.items[kept++] = run->events.items[i];
	run->events.count = kept;
}

void
run_add_phases(LoggedRun *run, JobRecords *rows)
{
	bool is_open = run->job.marks & MARK_OPEN;
	JobRecord last = run->job;
	double part = 1;
	Phases phases;

	events_sort(&run->events);
	if (!is_open)
		drop_needless_events(run);
	if (!is_open && (run->events.count == 0 || last.ended == NO_TIME))
	{
		*vector_push(*rows) = last;
		return;
	}
	if (is_open)
		phases = phases_of_open_run(run, &last);
	else
		part = phases_of_closed_run(run, &phases);

	double held = 0;

	for (int i = 0; i < phases.list.count; i++)
		held += cpus_times_length(&phases.list.items[i]);
	for (int i = 0; i < phases.list.count; i++)
	{
		const Phase *phase = &phases.list.items[i];
		bool is_last = i + 1 == phases.list.count;
		JobRecord row = last;

		CHECK_FOR_INTERRUPTS();
		set_size(&row, phase->size);
		row.marks = (row.marks & ~MARK_OPEN) | MARK_NO_IDENTITY;
		row.line = phase->line;
		row.started = phase->from;
		row.elapsed = length_of(phase, part);
		if (held > 0)
			row.used_cpu_seconds *= cpus_times_length(phase) / held;
		if (!is_last || last.ended != NO_TIME)
			row.ended = phase->to;
		else if (run->has_successor)
			row.elapsed = NO_DURATION;
		if (!is_last)
			row.state = span_of("RESIZING");
		if (i > 0)
			row.submitted = row.eligible = phase->from;
		/* What it has given back must not be made up from the first request. */
		if (i > 0 && row.allocation.length > 0)
			row.request = row.allocation;
		describe_phase(run, &phases, i, part, &row);
		*vector_push(*rows) = row;
	}
}
