#include "job/earlier_runs.h"

#include "job/stage.h"

/* A scheduler's daemons each time a run by their own clock. */
#define SLACK_PER_RUN USECS_PER_MINUTE

void
earlier_runs_write(StringInfo json, const JobRecord *sum)
{
	json_write_open(json, "earlier", '{');
	detail_write_time(json, "from", sum->started);
	detail_write_time(json, "to", sum->ended);
	detail_write_duration(json, "elapsed", sum->elapsed);
	appendStringInfoChar(json, '}');
}

bool
is_sum_of_runs(const JsonNode *details)
{
	return details && json_given_member(details, "earlier");
}

/* As it was read, before it shrank. */
static JobRecord
whole_sum(const JobRecord *row)
{
	const JsonNode *told = json_expect(json_member(run_details(row), "earlier"), JSON_OBJECT);
	JobRecord sum = *row;

	sum.started = detail_time(told, "from");
	sum.ended = detail_time(told, "to");
	sum.elapsed = detail_duration(told, "elapsed");
	if (sum.started > sum.ended || sum.ended == NO_TIME || sum.elapsed == NO_DURATION)
		json_fail(told, "earlier runs need \"from\", \"to\" and \"elapsed\"");
	return sum;
}

/* A later look at the job shows a larger sum. */
static JobRecord
latest_sum(const JobRecords *sums)
{
	JobRecord latest = whole_sum(&sums->items[0]);

	for (int i = 1; i < sums->count; i++)
	{
		JobRecord sum = whole_sum(&sums->items[i]);

		CHECK_FOR_INTERRUPTS();
		if (sum.elapsed > latest.elapsed ||
			(sum.elapsed == latest.elapsed && sum.ended <= latest.ended))
			latest = sum;
	}
	return latest;
}

static void
keep_longer(Period *longest, Period other)
{
	if (other.end - other.start > longest->end - longest->start)
		*longest = other;
}

/* What the known runs leave of the sum goes into the longest time between them. */
void
earlier_runs_add(const JobRecords *sums, JobRecords *rows)
{
	JobRecord rest = latest_sum(sums);
	TimestampTz free_from = rest.started;
	Period gap = {0};
	int64 slack = 0;
	int kept = 0;

	for (int i = 0; i < rows->count; i++)
	{
		JobRecord *row = &rows->items[i];
		bool is_earlier = row->started >= rest.started && row->started < rest.ended;

		CHECK_FOR_INTERRUPTS();
		if (is_earlier && (job_stage(row) != STAGE_FINISHED || row->ended == NO_TIME))
			continue;
		if (is_earlier)
		{
			keep_longer(&gap, (Period){free_from, row->started});
			free_from = Max(free_from, Max(row->ended, row->started + USECS_PER_SEC));
			rest.elapsed = Max(rest.elapsed - Max(row->elapsed, 0), 0);
			slack += SLACK_PER_RUN;

			/* It is not the job that waits again. */
			row->marks |= MARK_NO_IDENTITY;
		}
		rows->items[kept++] = *row;
	}
	rows->count = kept;
	keep_longer(&gap, (Period){free_from, rest.ended});
	if (rest.elapsed <= slack || gap.end == gap.start)
		return;
	rest.started = gap.start;
	rest.ended = gap.end;
	rest.elapsed = Min(rest.elapsed, gap.end - gap.start);
	rest.marks |= MARK_NO_IDENTITY;
	*vector_push(*rows) = rest;
}
