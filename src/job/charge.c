#include "job/charge.h"

#include "job/stage.h"

/* As HTCondor's negotiator does it: a.b.c is charged to a.b, else to a. No data if neither is listed. */
static Span
nearest_group(const ShareTree *tree, Span account)
{
	Span nearest = {0};
	char *folded = palloc(account.length + 1);

	for (int i = 0; i < account.length; i++)
		folded[i] = (char) ascii_lower(account.data[i]);
	for (int end = 1; end <= account.length; end++)
	{
		if (end < account.length && folded[end] != '.')
			continue;
		if (share_find(tree, (Span){folded, end}) == NO_SHARE)
			break;
		nearest = (Span){folded, end};
	}
	return nearest;
}

static bool
is_listed(const ShareTree *tree, Span name)
{
	return name.data && share_find(tree, name) != NO_SHARE;
}

/* A tree with a share for jobs of no group is one of HTCondor's groups. */
Span
charged_share(const ShareTree *tree, const JobRecord *job)
{
	Span names[] = {{0}, job->share, job->account}, no_group = span_of(NO_ACCOUNT_SHARE);

	if (job->share.data && job->partition.data)
		names[0] = span_join(job->share, '/', job->partition);
	for (size_t i = 0; i < lengthof(names); i++)
		if (is_listed(tree, names[i]))
			return names[i];

	bool is_of_groups = is_listed(tree, no_group);
	Span group = is_of_groups ? nearest_group(tree, job->account) : (Span){0};

	if (group.data)
		return group;
	if (is_listed(tree, job->owner))
		return job->owner;
	return is_of_groups ? no_group : job->share;
}

/* Of a job that has started. Some exports give a running one its start as its end. */
static bool
has_true_end(const JobRecord *job)
{
	if (unlikely(job->ended < job->started))
		report_reversed_run("a run", job->started, job->ended);
	return job->ended != NO_TIME && (job->ended != job->started || job->elapsed <= 0);
}

static TimestampTz
end_of_run(const JobRecord *job, TimestampTz at)
{
	if (job_has_only_estimates(job))
		return job->started;
	if (has_true_end(job))
		return job->ended;
	if (job->elapsed != NO_DURATION)
		return job->started + job->elapsed;
	return stage_of_state(job->state) == STAGE_FINISHED ? NO_TIME : Max(job->started, at);
}

TimestampTz
charged_end(const JobRecord *job, TimestampTz at)
{
	if (job->started == NO_TIME)
		return NO_TIME;

	TimestampTz end = end_of_run(job, at);

	return never_started(job->started, end) ? NO_TIME : end;
}

bool
has_own_elapsed(const JobRecord *job)
{
	return job->elapsed != NO_DURATION &&
		   job->elapsed < Min(job->ended - job->started, LONGEST_DURATION);
}

JobRecord
job_so_far(const JobRecord *job, TimestampTz at)
{
	JobRecord so_far = *job;

	if (has_own_elapsed(job))
		so_far.ended = Max(at, job->started + job->elapsed);
	else
	{
		so_far.ended = NO_TIME;
		so_far.elapsed = NO_DURATION;
	}
	return so_far;
}

double
charged_part(const JobRecord *job)
{
	if (job->elapsed == NO_DURATION || job->started == NO_TIME || job->ended == NO_TIME ||
		job->ended == job->started || job->ended - job->started == job->elapsed)
		return 1;
	return (double) job->elapsed / USECS_PER_SEC / seconds_between(job->started, job->ended);
}

int64
finished_runtime(const JobRecord *job)
{
	if (job->started != NO_TIME && has_true_end(job))
		return job->elapsed != NO_DURATION ? job->elapsed : job->ended - job->started;

	JobStage stage = stage_of_state(job->state);
	bool over = stage == STAGE_FINISHED || (stage == STAGE_UNKNOWN && job->started == NO_TIME);

	return over && job->elapsed > 0 ? job->elapsed : NO_DURATION;
}
