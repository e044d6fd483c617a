/* fairshare_timeline: a timeline of each day and resource, to be stored in place of the jobs. */
#include "answer/answers.h"

#include "answer/asked.h"
#include "answer/study.h"
#include "common/arguments_sql.h"
#include "time/regroup.h"
#include "time/slices.h"

/* The edges of the days, and of the buckets in them. */
typedef struct Days
{
	VECTOR(Buckets) list;
	Cuts edges;
} Days;

static void
prepare_timeline(Question *question)
{
	if (!option_given(question, OPTION_PERIOD))
		options_set(&question->options, OPTION_PERIOD, "yesterday");
	study_needs(question, STUDY_PAST);
}

static const OptionId of_reports[] = {OPTION_BY,
									  OPTION_UNDER,
									  OPTION_DEPTH,
									  OPTION_CAPACITY,
									  OPTION_FRACTION,
									  OPTION_GUARANTEE,
									  OPTION_METHOD,
									  OPTION_EXECUTING,
									  OPTION_QUEUED,
									  OPTION_LOOKBACK,
									  0};

static Interval
bucket_wanted(const Question *question)
{
	Interval bucket = bucket_or_day(question);

	options_only_for(question, of_reports, "the answers that read the timelines");
	if (interval_seconds(&bucket) > SECS_PER_DAY)
		refuse("%s is longer than a day, and each timeline is of one day",
			   option_name(question, OPTION_BUCKET));
	return bucket;
}

/* What is not over, or what a site's jobs are not known for, would be stored as idle. */
static Period
known_part(Study *study, Period named)
{
	Period known = {named.start, Min(named.end, study->question->now)};

	if (named.start == DT_NOBEGIN)
	{
		const RunsExtent *extent = &study_whole(study)->facts.extent;

		known.start = day_around(Min(extent->first_start, known.end), session_timezone).start;
		if (extent->runs > 0 && extent->last_end < known.end)
			known.end = Min(known.end, day_around(extent->last_end - 1, session_timezone).end);
	}
	return period_overlap(known, window_known(study->question, known));
}

static Days
whole_days(const Study *study, Period period, Interval bucket)
{
	Days days = {0};
	Cuts cuts = study_cuts(study, period);

	for (Period day = day_around(period.start, session_timezone); day.end <= period.end;
		 day = day_around(day.end, session_timezone))
	{
		CHECK_FOR_INTERRUPTS();
		if (day.start < period.start)
			continue;

		Buckets buckets = buckets_make(day, bucket, name_of_zone(session_timezone));

		buckets_cut(&buckets, cuts.items, cuts.count);
		*vector_push(days.list) = buckets;
		for (int k = 0; k < buckets.count; k++)
			*vector_push(days.edges) = bucket_edge(&buckets, k);
		if (days.edges.count > MAX_BUCKETS)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("too many buckets: the days have more than %d", MAX_BUCKETS),
					errhint("Use a longer bucket or a shorter period."));
	}
	return days;
}

/* The survey's timeline is read once, and each day goes on where the one before has stopped. */
static void
emit_days(Rows *rows, const Study *study, const Days *days, int number)
{
	const Counted *resource = &study->counting->items[number];
	Timeline whole = timeline_open(timeline_flatten(study->past->timelines[number]));
	ExactSum *amounts = new_array(ExactSum, whole.count);
	Span *names = new_array(Span, whole.count);

	for (int i = 0; i < whole.count; i++)
	{
		JobRecord job = job_of_key(whole.shares[i].share);

		CHECK_FOR_INTERRUPTS();
		names[i] = job_names_brief(&job);
	}
	for (const Buckets *day = days->list.items; day < days->list.items + days->list.count; day++)
	{
		MemoryContext caller = MemoryContextSwitchTo(rows->context);
		TimelineState *own = timeline_create();
		Regrouping plan = regrouping_plan(&whole.buckets, day, own);

		/* The amounts outlast the row. */
		MemoryContextSwitchTo(caller);
		timeline_use_buckets(own, day);
		for (int i = 0; i < whole.count; i++)
			regroup_steps(&plan, names[i], &whole.shares[i], &amounts[i]);

		MemoryContextSwitchTo(rows->context);
		rows_put(rows, period_datum(day->period), true);
		rows_text(rows, resource->name);
		rows_text(rows, resource->unit);
		rows_value(rows, timeline_flatten(own));
		MemoryContextSwitchTo(caller);
		rows_emit(rows);
	}
}

static void
give_timeline(Reply *reply)
{
	Question *question = reply->question;
	const char *period = period_wanted(question);
	Interval bucket = bucket_wanted(question);
	Study *study = study_open(question);

	if (study->jobs->timelines)
		refuse("%s has timelines already. sum and share_timeline_slice make others of them.",
			   study->jobs->table->name);
	jobs_require_times(study->jobs);
	if (study->shares == NULL)
		study->shares = shares_alike(question, &(NameTable){0});

	Period known = known_part(study, period_named(period, question->now, session_timezone));
	Days days = known.start < known.end ? whole_days(study, known, bucket) : (Days){0};

	if (days.list.count == 0)
		return caveat(question,
					  "the period %s has no whole day that is over and whose jobs are known",
					  period);

	Period during = {days.list.items->period.start,
					 days.list.items[days.list.count - 1].period.end};
	Buckets buckets = buckets_make(during, bucket, name_of_zone(session_timezone));

	buckets_cut(&buckets, days.edges.items, days.edges.count);
	study_buckets(study, period, buckets);
	for (int i = 0; i < study->counting->count; i++)
		emit_days(reply->rows, study, &days, i);
}

static const Answer timeline_answer = {"fairshare_timeline", HISTORY, .prepare = prepare_timeline,
									   .give = give_timeline, .refused = of_reports};

ANSWER_FUNCTION(fairshare_timeline, timeline_answer);
