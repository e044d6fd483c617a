#include "page/subject.h"

#include "share/alerts.h"
#include "time/timeline.h"

/* A share is starved below this part of its entitlement. */
#define USUAL_FRACTION 0.5

static void
read_resource(PageResource *resource, const JsonNode *object, Period period)
{
	enum
	{
		UNIT,
		UNIT_OVER_TIME,
		CAPACITY,
		REPORT,
		HISTORY,
		KEYS
	};
	static const char *const keys[] = {"unit",	 "unit_over_time", "capacity",
									   "report", "history",		   NULL};
	const JsonNode *members[KEYS];

	json_members(object, keys, 0, members);
	if (json_given(members[UNIT]))
	{
		resource->has_unit = true;
		resource->unit = json_string(members[UNIT]);
		resource->unit_over_time = psprintf("%s times hours", resource->unit);
	}
	if (json_given(members[UNIT_OVER_TIME]))
		resource->unit_over_time = json_string(members[UNIT_OVER_TIME]);
	if (json_given(members[CAPACITY]))
		resource->capacity = json_amount(members[CAPACITY]);
	rows_foreach(row, given_rows(members[REPORT]))
		*vector_push(resource->report) = (ReportRow){
			row_text(row, "name", MUST_BE_THERE), row_number(row, "percent", MUST_BE_THERE),
			row_number(row, "executing", MUST_BE_THERE), row_number(row, "pledged", MUST_BE_THERE)};
	rows_foreach(row, given_rows(members[HISTORY]))
	{
		HistoryRow history = {row_time(row, "bucket"), row_text(row, "name", MUST_BE_THERE),
							  row_number(row, "used", MUST_BE_THERE),
							  row_number(row, "pledged", MUST_BE_THERE)};

		if (!period_is_empty(period) &&
			(history.bucket < period.start || history.bucket >= period.end))
			json_fail(row, "a row of \"history\" has no \"bucket\" inside the timeline");
		*vector_push(resource->history) = history;
		resource->has_history = true;
	}
}

static PageWaits
read_waits(const JsonNode *row, ColumnNeed name_need)
{
	return (PageWaits){
		.name = row_text(row, "name", name_need),
		.jobs = row_number(row, "jobs", MUST_BE_THERE),
		.mean = row_seconds(row, "mean_wait", MUST_BE_THERE),
		.median = row_seconds(row, "median_wait", MUST_BE_THERE),
		.p95 = row_seconds(row, "p95_wait", MUST_BE_THERE),
		.longest = row_seconds(row, "max_wait", MUST_BE_THERE),
		.waiting = row_number(row, "waiting", MUST_BE_THERE),
	};
}

static PageGrant
read_grant(const JsonNode *row)
{
	const JsonNode *own = row_column(row, "own", MAY_BE_ABSENT);
	const char *unit = row_text(row, "unit", MAY_BE_ABSENT);

	return (PageGrant){
		.name = row_text(row, "name", MUST_BE_THERE),
		.unit = unit ? unit : "unit-hours",
		.granted = row_number(row, "granted", MUST_BE_THERE),
		.used = row_number(row, "used", MUST_BE_THERE),
		.committed = row_number(row, "committed", MAY_BE_ABSENT),
		.remaining = row_number(row, "remaining", MUST_BE_THERE),
		.other = row_number(row, "other", MAY_BE_ABSENT),
		.runs_out = row_time(row, "runs_out"),
		.valid = {row_time(row, "from"), row_time(row, "to")},
		.own = own == NULL || json_boolean(own),
	};
}

static void
read_rows(PageSubject *subject, const JsonNode *alerts, const JsonNode *budgets,
		  const JsonNode *waits, const JsonNode *all_waits)
{
	subject->has_alerts = json_given(alerts);
	rows_foreach(row, given_rows(alerts))
	{
		PageAlert alert = {row_text(row, "name", MUST_BE_THERE),
						   row_text(row, "message", MUST_BE_THERE),
						   row_number(row, "entitled", MAY_BE_ABSENT) -
							   row_number(row, "executing", MAY_BE_ABSENT)};

		if (alert.message)
			*vector_push(subject->alerts) = alert;
	}
	rows_foreach(row, given_rows(budgets))
		*vector_push(subject->grants) = read_grant(row);
	rows_foreach(row, given_rows(waits))
		*vector_push(subject->waits) = read_waits(row, MUST_BE_THERE);
	if (json_given(all_waits))
	{
		PageWaits *all = palloc(sizeof(PageWaits));

		*all = read_waits(all_waits, MAY_BE_ABSENT);
		subject->all_waits = all;
	}
}

static void
read_resources(PageSubject *subject, const JsonNode *list)
{
	int count = 0;

	rows_foreach(object, given_rows(list))
	{
		if (count < subject->count)
			read_resource(&subject->resources[count], object, subject->period);
		count++;
	}

	/* A single resource need not be described. */
	if (count != subject->count && (count > 0 || subject->count > 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the option \"resources\" describes %d, but there are values for %d", count,
					   subject->count));
}

static void
read_options(PageSubject *subject, const JsonNode *options)
{
	enum
	{
		RESOURCES = FRAME_MEMBERS,
		FROM,
		TO,
		DEPTH,
		UNDER,
		PART,
		CHARTS,
		EXECUTING,
		QUEUED,
		ALERTS,
		BUDGETS,
		BUDGETS_AT,
		WAITS,
		ALL_WAITS,
		KEYS
	};
	static const char *const keys[] = {FRAME_KEYS,
									   "resources",
									   "from",
									   "to",
									   "depth",
									   "under",
									   "part",
									   "charts",
									   "executing_states",
									   "queued_states",
									   "alerts",
									   "budgets",
									   "budgets_at",
									   "waits",
									   "all_waits",
									   NULL};
	const JsonNode *members[KEYS] = {0};

	if (options)
		json_members(options, keys, 0, members);
	subject->frame = frame_read(members, "Share report", subject->buckets.zone);
	subject->states = job_states_from_options(members[EXECUTING], members[QUEUED]);
	read_resources(subject, members[RESOURCES]);
	if (!subject_has_period(subject))
		subject->period = given_period(members[FROM], members[TO]);
	if (json_given(members[DEPTH]))
		subject->depth = json_integer(members[DEPTH]);
	if (subject->depth < 1)
		json_fail(members[DEPTH], "\"depth\" must be 1 or more");
	if (json_given(members[UNDER]))
		subject->under = share_require(subject->tree, span_of(json_string(members[UNDER])));
	if (json_given(members[PART]))
		subject->part = (int) fmin(json_amount(members[PART]), PG_INT32_MAX);
	if (json_given(members[CHARTS]))
		subject->charted = json_strings(members[CHARTS]);
	subject->budgets_at =
		json_given(members[BUDGETS_AT]) ? given_time(members[BUDGETS_AT]) : subject->frame.at;
	read_rows(subject, members[ALERTS], members[BUDGETS], members[WAITS], members[ALL_WAITS]);
}

/* A timeline of no rows has none. */
static Buckets
common_buckets(const void *const *timelines, int count)
{
	Buckets common = {0};

	for (int i = 0; timelines && i < count; i++)
	{
		Buckets buckets = timeline_open(timelines[i]).buckets;

		if (common.count == 0)
			common = buckets;
		else if (buckets.count > 0)
			buckets_must_agree(&common, &buckets);
	}
	return common;
}

PageSubject
subject_make(const ShareTree *tree, const ShareUsage *const *usage, const void *const *timelines,
			 int count, const JsonNode *options)
{
	PageSubject subject = {.tree = tree,
						   .count = count,
						   .of_period = usage == NULL,
						   .depth = MAX_SHARE_DEPTH,
						   .fraction = USUAL_FRACTION,
						   .under = NO_SHARE};

	if (count > MAX_PAGE_RESOURCES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a page shows at most %d resources", MAX_PAGE_RESOURCES));
	for (int i = 0; i < count; i++)
		subject.resources[i] =
			(PageResource){"units", "unit-hours", .capacity = NAN, .usage = usage ? usage[i] : NULL,
						   .timeline = timelines ? timelines[i] : NULL};
	subject.buckets = common_buckets(timelines, count);
	subject.uncut = buckets_uncut(&subject.buckets);
	if (subject.buckets.count > 0)
		subject.period = subject.buckets.period;
	read_options(&subject, options);
	return subject;
}
