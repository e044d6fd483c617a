#include "page/subject.h"

#include "share/alerts.h"
#include "time/timeline.h"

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
		*vector_push(resource->report) =
			(ReportRow){row_text(row, "name", true), row_number(row, "percent", true),
						row_number(row, "executing", true), row_number(row, "pledged", true)};
	rows_foreach(row, given_rows(members[HISTORY]))
	{
		HistoryRow history = {row_time(row, "bucket"), row_text(row, "name", true),
							  row_number(row, "used", true), row_number(row, "pledged", true)};

		if (period.start < period.end &&
			(history.bucket < period.start || history.bucket >= period.end))
			json_fail(row, "a row of \"history\" has no \"bucket\" inside the timeline");
		*vector_push(resource->history) = history;
		resource->has_history = true;
	}
}

static PageWaits
read_waits(const JsonNode *row, bool has_name)
{
	return (PageWaits){row_text(row, "name", has_name),		row_number(row, "jobs", true),
					   row_seconds(row, "mean_wait", true), row_seconds(row, "median_wait", true),
					   row_seconds(row, "p95_wait", true),	row_seconds(row, "max_wait", true),
					   row_number(row, "waiting", true)};
}

static PageGrant
read_grant(const JsonNode *row)
{
	const JsonNode *own = row_column(row, "own", false);
	const char *unit = row_text(row, "unit", false);

	return (PageGrant){
		.name = row_text(row, "name", true),
		.unit = unit ? unit : "unit-hours",
		.granted = row_number(row, "granted", true),
		.used = row_number(row, "used", true),
		.committed = row_number(row, "committed", false),
		.remaining = row_number(row, "remaining", true),
		.other = row_number(row, "other", false),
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
		PageAlert alert = {row_text(row, "name", true), row_text(row, "message", true),
						   row_number(row, "entitled", false) -
							   row_number(row, "executing", false)};

		if (alert.message)
			*vector_push(subject->alerts) = alert;
	}
	rows_foreach(row, given_rows(budgets))
		*vector_push(subject->grants) = read_grant(row);
	rows_foreach(row, given_rows(waits))
		*vector_push(subject->waits) = read_waits(row, true);
	if (json_given(all_waits))
	{
		PageWaits *all = palloc(sizeof(PageWaits));

		*all = read_waits(all_waits, false);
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
						   .fraction = 0.5,
						   .under = NO_SHARE};

	if (count > MAX_PAGE_RESOURCES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a page shows at most %d resources", MAX_PAGE_RESOURCES));
	for (int i = 0; i < count; i++)
		subject.resources[i] =
			(PageResource){"units", "unit-hours", .capacity = NAN, .usage = usage ? usage[i] : NULL,
						   .timeline = timelines ? timelines[i] : NULL};
	subject.buckets = common_buckets(timelines, count);
	if (subject.buckets.count > 0)
		subject.period = subject.buckets.period;
	read_options(&subject, options);
	return subject;
}
