#include "job/events.h"

#include "common/json_text.h"

static const char *const event_names[EVENT_KINDS + 1] = {
	"past size",  "own size", "size",	   "suspended", "resumed",
	"time limit", "requeued", "cancelled", "aborted",	"end of the log"};

/* Its kind travels as the priority, and its time as the end. */
JobRecord
event_record(const JobRecord *job, EventKind kind, TimestampTz at)
{
	JobRecord event = unknown_job;

	event.marks = MARK_EVENT | MARK_PARTIAL;
	event.cluster = job->cluster;
	event.job_id = job->job_id;
	event.raw_id = job->raw_id;
	event.started = job->started;
	event.ended = at;
	event.priority = kind;
	if (kind == EVENT_TIME_LIMIT)
		event.time_limit = job->time_limit;
	if (kind == EVENT_SIZE || kind == EVENT_PAST_SIZE)
	{
		event.cpus = job->cpus;
		event.nodes = job->nodes;
		event.amount = job->amount;
		event.allocation = job->allocation;
	}
	return event;
}

RunEvent
event_of_record(const JobRecord *record)
{
	if (record->ended == NO_TIME)
		ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("an event of a job has no time"));
	return (RunEvent){(EventKind) record->priority, record->ended, run_size(record),
					  record->time_limit, record->line};
}

static int
compare_events(const void *left, const void *right, void *unused)
{
	const RunEvent *a = left, *b = right;

	if (a->at != b->at)
		return three_way(a->at, b->at);
	if (a->kind != b->kind)
		return three_way(a->kind, b->kind);
	return three_way(a->line, b->line);
}

/* Of several alike, the one that was read last holds. */
void
events_sort(RunEvents *events)
{
	int kept = 0;

	if (events->count > 1)
		qsort_interruptible(events->items, events->count, sizeof(RunEvent), compare_events, NULL);
	for (int i = 0; i < events->count; i++)
	{
		const RunEvent *event = &events->items[i];

		if (i + 1 == events->count || event->at != event[1].at || event->kind != event[1].kind)
			events->items[kept++] = *event;
	}
	events->count = kept;
}

void
detail_write_time(StringInfo json, const char *key, TimestampTz time)
{
	if (time != NO_TIME)
		json_write_float(json, key,
						 (double) time / USECS_PER_SEC + (double) SECS_FROM_1970_TO_2000);
}

void
detail_write_duration(StringInfo json, const char *key, int64 duration)
{
	if (duration != NO_DURATION)
		json_write_float(json, key, (double) duration / USECS_PER_SEC);
}

TimestampTz
detail_time(const JsonNode *object, const char *key)
{
	const JsonNode *member = json_given_member(object, key);

	if (member == NULL)
		return NO_TIME;

	double time = rint((json_float(member) - (double) SECS_FROM_1970_TO_2000) * USECS_PER_SEC);

	return time >= (double) LATEST_TIME ? LATEST_TIME
										: (TimestampTz) Max(time, (double) EARLIEST_TIME);
}

int64
detail_duration(const JsonNode *object, const char *key)
{
	const JsonNode *member = json_given_member(object, key);

	if (member == NULL)
		return NO_DURATION;
	return (int64) Min(rint(json_amount(member) * USECS_PER_SEC), (double) LONGEST_DURATION);
}

void
run_size_write(StringInfo json, RunSize size)
{
	if (size.cpus != NO_COUNT)
		json_write_integer(json, "cpus", size.cpus);
	if (size.nodes != NO_COUNT)
		json_write_integer(json, "nodes", size.nodes);
	if (size.allocation.length > 0)
		json_write_span(json, "allocation", size.allocation);
}

/* A table has no other amount than the cpus. */
RunSize
run_size_read(const JsonNode *object)
{
	const JsonNode *cpus = json_given_member(object, "cpus");
	const JsonNode *nodes = json_given_member(object, "nodes");

	return (RunSize){
		.cpus = cpus ? json_integer(cpus) : NO_COUNT,
		.nodes = nodes ? json_integer(nodes) : NO_COUNT,
		.amount = cpus ? json_amount(cpus) : NAN,
		.allocation = span_of(json_string_or_null(json_member(object, "allocation"))),
	};
}

void
events_write(StringInfo json, const RunEvents *events)
{
	json_write_open(json, "events", '[');
	for (int i = 0; i < events->count; i++)
	{
		const RunEvent *event = &events->items[i];

		CHECK_FOR_INTERRUPTS();
		json_write_open(json, NULL, '{');
		json_write_string(json, "event", event_names[event->kind]);
		detail_write_time(json, "at", event->at);
		run_size_write(json, event->size);
		detail_write_duration(json, "time_limit", event->time_limit);
		appendStringInfoChar(json, '}');
	}
	appendStringInfoChar(json, ']');
}

void
events_read(const JsonNode *array, RunEvents *events)
{
	json_foreach(object, json_expect(array, JSON_ARRAY))
	{
		const JsonNode *name = json_given_member(json_expect(object, JSON_OBJECT), "event");
		TimestampTz at = detail_time(object, "at");

		CHECK_FOR_INTERRUPTS();
		if (name == NULL || at == NO_TIME)
			json_fail(object, "an event needs \"event\" and \"at\"");
		*vector_push(*events) =
			(RunEvent){choose("event", json_string(name), event_names), at, run_size_read(object),
					   detail_duration(object, "time_limit"), NO_COUNT};
	}
}

const JsonNode *
run_details(const JobRecord *job)
{
	if (!span_contains(job->details, "\"run\":"))
		return NULL;

	const JsonNode *details = json_parse_value(span_copy(job->details), "details");
	const JsonNode *run = json_member(json_expect(details, JSON_OBJECT), "run");

	return run ? json_expect(run, JSON_OBJECT) : NULL;
}

void
run_details_set(JobRecord *job, StringInfo members)
{
	Span run = members ? span_of(psprintf("{\"run\":%s}}", members->data)) : (Span){0};

	job->details = json_overlay(job->details, "run", run);
}
