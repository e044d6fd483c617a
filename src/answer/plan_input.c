#include "answer/plan_input.h"

#include "answer/slurm_reasons.h"
#include "common/json_text.h"
#include "share/status.h"

/* Of the caveats */
enum
{
	UNKNOWN_STATUS,
	SUSPENDED,
	NO_START,
	LIMITED,
	REVERSED,
	EARLY,
	SPREAD,
};

static TimestampTz
start_of(const JobRecord *job, JobStage stage, TimestampTz now)
{
	if (stage == STAGE_WAITING)
		return NO_TIME;
	if (job->started != NO_TIME)
		return job->started;
	if (stage != STAGE_FINISHED)
		return now - Max(job->elapsed, 0);
	return job->ended != NO_TIME && job->elapsed > 0 ? job->ended - job->elapsed : NO_TIME;
}

static TimestampTz
end_of(const JobRecord *job, JobStage stage)
{
	if (stage != STAGE_FINISHED)
		return NO_TIME;
	if (job->ended == NO_TIME && job->started != NO_TIME && job->elapsed != NO_DURATION)
		return job->started + job->elapsed;
	return job->ended;
}

static TimestampTz
no_later(TimestampTz time, TimestampTz latest)
{
	return time == NO_TIME ? NO_TIME : Min(time, latest);
}

KnownJob
plan_input_judge(const PlanInput *input, const JobRecord *job, int64 row)
{
	TimestampTz now = input->scheduling->question->now, latest = input->latest;
	Span id = job_known_as(job, row);
	KnownJob known = {.raw_id = job->raw_id,
					  .line = job->line > 0 ? job->line : row,
					  .position = -1,
					  .stage = judged_stage(job, input->lists)};

	known.id = known.given_id = pnstrdup(id.data, id.length);
	known.is_suspended = known.stage == STAGE_STARTED && job_is_suspended(job, input->lists);
	known.was_preempted = span_is(status_spelt_out(job->state), "preempted");
	known.started = no_later(start_of(job, known.stage, now), latest);
	known.ended = no_later(end_of(job, known.stage), latest);
	known.submitted = Min(no_later(job->submitted != NO_TIME ? job->submitted : now, latest),
						  Min(known.started, known.ended));
	return known;
}

void
plan_input_note(const PlanInput *input, const JobRecord *job, const KnownJob *known)
{
	JobNotes *notes = input->notes;
	bool waits = known->stage == STAGE_WAITING;
	bool runs = known->stage == STAGE_STARTED && !known->is_suspended;
	TimestampTz last = job->ended;

	if (waits)
		last = job->submitted;
	else if (runs)
		last = job->started;
	if (known->stage == STAGE_UNKNOWN)
		notes_add(notes, UNKNOWN_STATUS,
				  psprintf("left out for a status that is not known. Name it with %s or %s.",
						   option_name(input->scheduling->question, OPTION_QUEUED),
						   option_name(input->scheduling->question, OPTION_EXECUTING)));
	if (known->is_suspended)
		notes_add(notes, SUSPENDED, "suspended, and taken to hold nothing");
	if (runs && job->started == NO_TIME && job->elapsed == NO_DURATION)
		notes_add(notes, NO_START, "running with no start, and taken to have started now");
	if (waits && !input->scheduling->has_site && slurm_names_limit(bare_reason(job->reason)))
		notes_add(notes, LIMITED,
				  psprintf("stopped by a limit, which the plan knows only with %s",
						   site_advice(input->scheduling->question)));
	if (known->started != NO_TIME && known->ended < known->started)
		notes_add(notes, REVERSED, "left out for an end before the start");
	if (last != NO_TIME && last - USECS_PER_HOUR > input->latest)
		notes_add(
			notes, EARLY,
			psprintf("with a time after the present, which is taken for now. Check %s, or give %s.",
					 option_name(input->scheduling->question, OPTION_TIMEZONE),
					 option_name(input->scheduling->question, OPTION_NOW)));
}

static const JsonNode *
parse_details(Span text, Span id)
{
	return json_parse_argument(span_copy(text), psprintf("details of job %s", quoted(id)));
}

static const char *
begin_as_details(TimestampTz begin)
{
	StringInfoData json;

	json_object_begin(&json);
	json_write_time(&json, "not_before", begin);
	return span_copy(json_object_finish(&json));
}

/* A job's own columns may be all that tells what it waits for. NULL if the details say enough. */
static const char *
obstacle_as_details(const JobRecord *job, TimestampTz now, const JsonNode *details)
{
	JobObstacle obstacle = waiting_obstacle(job, now);

	if (obstacle == OBSTACLE_HOLD)
		return "{\"held\": true}";
	if (obstacle == OBSTACLE_NONE || json_member(details, "after") ||
		json_member(details, "not_before"))
		return NULL;
	if (obstacle == OBSTACLE_BEGIN_TIME && job->eligible != NO_TIME &&
		job_obstacle(job) != OBSTACLE_DEPENDENCY)
		return begin_as_details(job->eligible);
	if (json_member(details, "eligible") && obstacle != OBSTACLE_FAILED_DEPENDENCY)
		return NULL;
	return "{\"eligible\": null}";
}

static bool
is_too_wide(const PlanInput *input, const void *stored)
{
	Resources request;

	resources_unpack(stored, &request);
	return request_is_too_wide(input->scheduling->pool, &request);
}

static const JsonNode *
details_of(const PlanInput *input, const JobRecord *job, const KnownJob *known, const void *request)
{
	Span text = job_details(job), id = span_of(known->id);

	if (request && is_too_wide(input, request))
	{
		text = json_overlay(text, NULL, span_of(SPREADS));
		if (known->stage != STAGE_FINISHED)
			notes_add(input->notes, SPREAD, TOO_WIDE);
	}
	if (job->tasks > 1)
		text = json_overlay(span_of(psprintf("{\"tasks\": " INT64_FORMAT "}", job->tasks)), NULL,
							text);

	const JsonNode *details = parse_details(text, id);
	const char *more = known->stage == STAGE_WAITING
						   ? obstacle_as_details(job, input->scheduling->question->now, details)
						   : NULL;

	return more ? parse_details(json_overlay(text, NULL, span_of(more)), id) : details;
}

/* A job that is completing has a minute left. */
static double
time_limit_of(const JobRecord *job, const KnownJob *known, TimestampTz now)
{
	if (known->stage == STAGE_STARTED && span_is(status_spelt_out(job->state), "completing"))
		return fmax(seconds_between(known->started, now), 0) + SECS_PER_MINUTE;
	return job->time_limit != NO_DURATION ? (double) job->time_limit / USECS_PER_SEC : NAN;
}

GivenJob
plan_input_job(const PlanInput *input, const JobRecord *job, const KnownJob *known)
{
	const void *request = request_to_place(input->notes, job, known->stage);

	return (GivenJob){span_of(known->id),
					  scheduling_share(input->scheduling, job),
					  job->owner,
					  known->submitted,
					  known->started,
					  known->ended,
					  time_limit_of(job, known, input->scheduling->question->now),
					  request,
					  details_of(input, job, known, request)};
}
