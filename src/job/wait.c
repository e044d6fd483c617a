#include "job/wait.h"

#include "common/json.h"
#include "job/details.h"
#include "job/events.h"

TimestampTz
run_queued_after(const QueuedRun *run, const QueuedRun *before)
{
	if (before->queued != run->queued || before->started == NO_TIME || before->ended == NO_TIME ||
		before->ended > run->started)
		return run->queued;
	return Max(run->queued, before->ended);
}

int64
run_wait(const QueuedRun *run, Period period)
{
	TimestampTz since = run->queued;

	if (run->started < period.start || run->started >= period.end)
		return NO_DURATION;
	if (run->eligible != NO_TIME)
		since = Max(since, run->eligible);
	return Max(run->started - since, 0);
}

bool
run_is_waiting(const QueuedRun *run, Period period)
{
	return period.start < period.end && run->queued < period.end && run->started >= period.end &&
		   run->ended >= period.end;
}

bool
may_tell_of_wait(Span details, const JobRecord *job)
{
	if (details_mention(details, "wait", 'w') || details_mention(details, "continues", 'e') ||
		details_mention(details, "resumed", 'm'))
		return true;
	return job->eligible == NO_TIME && (details_mention(details, "eligible", 'l') ||
										details_mention(details, "not_before", 'f'));
}

static void
read_details(WaitingRow *row, const JobRecord *job)
{
	const JsonNode *details = json_parse_argument(span_copy(job->details), "details");
	const JsonNode *run = run_details(job), *eligible = json_given_member(details, "eligible");

	row->lacks_wait = json_member(details, "wait") != NULL;
	row->goes_on = run && (json_member(run, "continues") || json_member(run, "resumed"));
	if (eligible == NULL)
		eligible = json_given_member(details, "not_before");
	if (eligible && job->eligible == NO_TIME)
		row->run.eligible = json_time(eligible);
}

WaitingRow
waiting_row(const JobRecord *job, JobStage stage)
{
	WaitingRow row = {{job->submitted, job->eligible, job->started, job->ended},
					  stage,
					  .is_resized = span_is(job->state, "RESIZING"),
					  .is_final = state_rules_out_rerun(job->state)};

	if (stage == STAGE_WAITING)
		row.run.started = row.run.ended = NO_TIME;
	else if (job->started == NO_TIME)
	{
		row.lacks_start = job_lacks_start(job, stage);

		/* A job that is over, and does not say since when, waits no more. */
		if (job->ended == NO_TIME)
			row.run.ended = job->submitted;
	}
	if (may_tell_of_wait(job->details, job))
		read_details(&row, job);
	return row;
}

WaitingRow
waiting_row_after(const WaitingRow *row, const WaitingRow *before)
{
	WaitingRow later = *row;

	if (!before->is_final)
		later.run.queued = run_queued_after(&row->run, &before->run);
	later.goes_on |=
		before->is_resized && row->run.started != NO_TIME && before->run.ended == row->run.started;
	return later;
}

WaitFate
wait_fate(const WaitingRow *row, Period period)
{
	const QueuedRun *run = &row->run;
	bool is_dated = run->queued != NO_TIME, is_over = row->stage == STAGE_FINISHED;

	if (row->goes_on || period.start >= period.end)
		return FATE_NONE;
	if (run->started >= period.start && run->started < period.end)
	{
		if (!is_dated || row->lacks_wait)
			return FATE_UNDATED;
		return run->started < run->queued ? FATE_EARLY : FATE_STARTED;
	}
	if (!is_dated && row->stage == STAGE_WAITING)
		return FATE_UNDATED;
	if (!row->lacks_start && run_is_waiting(run, period))
		return FATE_WAITING;
	if (run->started != NO_TIME || (is_dated && run->queued >= period.end) ||
		(is_over && run->ended < period.start))
		return FATE_NONE;
	if (row->lacks_start)
		return FATE_NO_START;
	if (row->stage == STAGE_UNKNOWN)
		return FATE_ODD_STATUS;
	return is_over && run->ended < period.end ? FATE_WITHDRAWN : FATE_NONE;
}
