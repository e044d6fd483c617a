#include "page/subject.h"

#include "share/alerts.h"
#include "time/timeline.h"

static void
read_resource(PageResource *resource, const JsonNode *object)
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
	resource->report = given_rows(members[REPORT]);
	resource->history = given_rows(members[HISTORY]);
}

static void
read_resources(Subject *subject, const JsonNode *list)
{
	int count = 0;

	rows_foreach(object, given_rows(list))
	{
		if (count < subject->count)
			read_resource(&subject->resources[count], object);
		count++;
	}
	if (count != subject->count && (count > 0 || subject->count > 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the option \"resources\" describes %d, but there are values for %d", count,
					   subject->count));
}

static void
read_options(Subject *subject, const JsonNode *options)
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
	subject->has_alerts = json_given(members[ALERTS]);
	subject->alerts = given_rows(members[ALERTS]);
	subject->budgets = given_rows(members[BUDGETS]);
	subject->budgets_at =
		json_given(members[BUDGETS_AT]) ? given_time(members[BUDGETS_AT]) : subject->frame.at;
	subject->waits = given_rows(members[WAITS]);
	subject->all_waits = json_given(members[ALL_WAITS]) ? members[ALL_WAITS] : NULL;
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

Subject
subject_make(const ShareTree *tree, const ShareUsage *const *usage, const void *const *timelines,
			 int count, const JsonNode *options)
{
	Subject subject = {.tree = tree,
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
