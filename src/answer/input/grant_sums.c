/* The sums of a survey for grants. */
#include "answer/input/surveyor.h"

#include "utils/builtins.h"

#include "job/stage.h"

/* One that has no end yet may be known only until an earlier moment. */
bool
runs_at_end(const SurveyPlan *plan, const Judged *job)
{
	const JobRecord *record = job->record;
	TimestampTz at = plan->buckets.period.end;

	if (job->until == NO_TIME || record->started > at)
		return false;
	if (job->until > at || (record->ended != NO_TIME && record->ended != record->started))
		return job->until > at ||
			   (job->until == at && stage_of_state(record->state) == STAGE_STARTED);

	JobStage stage = stage_of_state(record->state);

	return stage == STAGE_UNKNOWN ? job->until == at : stage == STAGE_STARTED;
}

static void
add_to_bucket(const Surveyor *surveyor, const Judged *job, int32 bucket, double seconds)
{
	char digits[MAXINT8LEN + 1];
	Span status = {digits, pg_ltoa(bucket, digits)};

	for (int i = 0; i < surveyor->plan.counting->count; i++)
		if (!isnan(job->amounts[i]))
			usage_add(surveyor->survey->usage[i], job->key, status, job->amounts[i] * seconds);
}

void
add_committed(const Surveyor *surveyor, const Judged *job)
{
	const Buckets *buckets = &surveyor->plan.buckets;
	const JobRecord *record = job->record;
	double spent = seconds_between(record->started, Min(job->until, buckets->period.end));

	if (record->time_limit == NO_DURATION)
		note(surveyor, job, ODD_OPEN_COMMITMENT, "");
	else
		add_to_bucket(surveyor, job, buckets->count,
					  fmax((double) record->time_limit / USECS_PER_SEC - spent, 0));
}

void
add_decayed(const Surveyor *surveyor, const Judged *job, double part)
{
	const Buckets *buckets = &surveyor->plan.buckets;
	TimestampTz start = Max(job->record->started, buckets->period.start), at = buckets->period.end;

	while (start < Min(job->until, at))
	{
		int bucket = bucket_at(buckets, start);
		TimestampTz end = Min(job->until, bucket_edge(buckets, bucket + 1));

		add_to_bucket(
			surveyor, job, bucket,
			part * decayed_seconds(seconds_between(start, end), end, surveyor->plan.half_life, at));
		start = end;
	}
}
