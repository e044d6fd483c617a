/* The SQL functions that make pages of values and rows. Those over tables are answers. */
#include "share/share_sql.h"

#include "page/schedule_pages.h"
#include "page/share_page.h"
#include "time/timeline.h"
#include "utils/array.h"

static Datum
page_datum(const StringInfoData *html)
{
	return span_datum((Span){html->data, html->len});
}

static Datum
subject_page(const PageSubject *subject)
{
	StringInfoData html;

	initStringInfo(&html);
	share_page_write(&html, figures_make(subject), subject->under, &subject->frame);
	return page_datum(&html);
}

PG_FUNCTION_INFO_V1(share_html);
Datum
share_html(PG_FUNCTION_ARGS)
{
	enum
	{
		TREE,
		USAGE,
		CAPACITY,
		TIMELINE,
		TOTALS,
		TITLE,
		DEPTH,
		FRACTION,
		EXECUTING,
	};

	for (int i = 0; i < PG_NARGS(); i++)
		if (PG_ARGISNULL(i) && i != CAPACITY && i != TIMELINE && i != DEPTH)
			PG_RETURN_NULL();
	if (PG_GETARG_BOOL(TOTALS) && PG_ARGISNULL(TIMELINE))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("totals need a timeline"));

	const ShareUsage *usage = argument_usage(fcinfo, USAGE);
	const void *timeline = PG_ARGISNULL(TIMELINE)
							   ? NULL
							   : value_from_datum(PG_GETARG_DATUM(TIMELINE), &share_timeline_type);
	PageSubject subject =
		subject_make(argument_tree(fcinfo, TREE), PG_GETARG_BOOL(TOTALS) ? NULL : &usage,
					 timeline ? &timeline : NULL, 1, NULL);

	subject.frame.title = argument_string(fcinfo, TITLE);
	subject.states = argument_states(fcinfo, EXECUTING);
	subject.resources->capacity = argument_amount(fcinfo, CAPACITY, "capacity");
	subject.fraction = argument_amount(fcinfo, FRACTION, "fraction");
	if (!PG_ARGISNULL(DEPTH))
		subject.depth = argument_at_least(fcinfo, DEPTH, "depth", 1);
	return subject_page(&subject);
}

/* NULL for an array that is NULL or empty. Otherwise it has `count` values, unless that is still 0. */
static const void **
argument_values(FunctionCallInfo fcinfo, int number, const ValueType *type, int *count)
{
	Datum *elements;
	bool *nulls;
	int length = 0;

	if (!PG_ARGISNULL(number))
	{
		ArrayType *array = PG_GETARG_ARRAYTYPE_P(number);

		deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_DOUBLE, &elements, &nulls,
						  &length);
	}
	if (length == 0)
		return NULL;
	if (*count > 0 && length != *count)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("usage is of %d resources, but the timelines are of %d", *count, length));

	const void **values = new_array(const void *, length);

	for (int i = 0; i < length; i++)
	{
		if (nulls[i])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("a resource's usage or timeline is NULL"));
		values[i] = value_from_datum(elements[i], type);
	}
	*count = length;
	return values;
}

/* The tree is the first argument; usage, timelines and options are the last three. */
static PageSubject
argument_subject(FunctionCallInfo fcinfo)
{
	int first = PG_NARGS() - 3, count = 0;
	const void **usage = argument_values(fcinfo, first, &share_usage_type, &count);
	const void **timelines = argument_values(fcinfo, first + 1, &share_timeline_type, &count);

	return subject_make(argument_tree(fcinfo, 0), (const ShareUsage **) usage, timelines, count,
						argument_json(fcinfo, first + 2, "options"));
}

PG_FUNCTION_INFO_V1(share_page);
Datum
share_page(PG_FUNCTION_ARGS)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	PageSubject subject = argument_subject(fcinfo);

	return subject_page(&subject);
}

static void
emit_page(Rows *rows, const char *file, const char *share, StringInfo html)
{
	rows_text(rows, file);
	rows_text(rows, share);
	rows_span(rows, (Span){html->data, html->len});
	rows_emit(rows);
	resetStringInfo(html);
}

PG_FUNCTION_INFO_V1(share_pages);
Datum
share_pages(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	StringInfoData html;

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	PageSubject subject = argument_subject(fcinfo);
	PageGroups groups = page_groups(&subject, argument_at_least(fcinfo, 1, "depth", 1));
	const Figures *figures = figures_make(&subject);

	initStringInfo(&html);
	for (int i = 0; i < groups.count; i++)
	{
		const char *name = share_name(subject.tree, groups.items[i]);
		Frame frame = subject.frame;

		frame.title = psprintf("%s: %s", frame.title, name);
		share_page_write(&html, figures, groups.items[i], &frame);
		emit_page(rows, page_file_name(name), name, &html);
	}
	page_index_write(&html, &subject, &groups);
	emit_page(rows, INDEX_FILE, NULL, &html);
	return (Datum) 0;
}

/* The options of a page that has only a frame and, with `period`, "from" and "to". */
static Frame
read_frame(const JsonNode *options, const char *title, Period *period)
{
	const char *const keys[] = {FRAME_KEYS, period ? "from" : NULL, "to", NULL};
	const JsonNode *members[lengthof(keys)] = {0};

	if (options)
		json_members(options, keys, 0, members);
	if (period)
		*period = given_period(members[FRAME_MEMBERS], members[FRAME_MEMBERS + 1]);
	return frame_read(members, title, NULL);
}

static Datum
policies_page(FunctionCallInfo fcinfo, const Frame *frame)
{
	enum
	{
		WORKLOAD,
		CPUS,
		POLICIES,
		TREE,
	};
	StringInfoData html;

	if (!arguments_given(fcinfo, POLICIES) || frame->title == NULL)
		PG_RETURN_NULL();
	initStringInfo(&html);
	replay_page_write(&html, frame, value_from_datum(PG_GETARG_DATUM(WORKLOAD), &workload_type),
					  argument_at_least(fcinfo, CPUS, "cpus", 1),
					  policies_or_all(argument_strings(fcinfo, POLICIES), !PG_ARGISNULL(TREE)),
					  argument_tree(fcinfo, TREE));
	return page_datum(&html);
}

PG_FUNCTION_INFO_V1(workload_html);
Datum
workload_html(PG_FUNCTION_ARGS)
{
	Frame frame = read_frame(NULL, argument_string(fcinfo, 4), NULL);

	return policies_page(fcinfo, &frame);
}

PG_FUNCTION_INFO_V1(workload_page);
Datum
workload_page(PG_FUNCTION_ARGS)
{
	Frame frame = read_frame(argument_json(fcinfo, 4, "options"), "Scheduling policies", NULL);

	return policies_page(fcinfo, &frame);
}

PG_FUNCTION_INFO_V1(schedule_plan_page);
Datum
schedule_plan_page(PG_FUNCTION_ARGS)
{
	Frame frame = read_frame(argument_json(fcinfo, 1, "options"), "Waiting jobs", NULL);
	StringInfoData html;

	initStringInfo(&html);
	queue_page_write(&html, &frame, given_rows(argument_json(fcinfo, 0, "plan")));
	return page_datum(&html);
}

PG_FUNCTION_INFO_V1(schedule_replay_page);
Datum
schedule_replay_page(PG_FUNCTION_ARGS)
{
	Period submitted;
	Frame frame = read_frame(argument_json(fcinfo, 1, "options"), "Scenarios", &submitted);
	bool is_by_partition;
	Replays replays =
		replays_of_rows(given_rows(argument_json(fcinfo, 0, "results")), &is_by_partition);
	StringInfoData html;

	initStringInfo(&html);
	scenario_page_write(&html, &frame, replays, is_by_partition, submitted);
	return page_datum(&html);
}
