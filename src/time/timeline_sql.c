/* share_timeline in SQL: its aggregates, its rows and share_history. */
#include "share/share_sql.h"

#include "common/aggregate_sql.h"
#include "share/report.h"
#include "time/history.h"
#include "utils/array.h"
#include "utils/builtins.h"

static const SummaryKind timeline_summary = {&share_timeline_type, timeline_create, timeline_merge,
											 timeline_flatten};

VALUE_IO_FUNCTIONS(share_timeline);
VALUE_FUNCTION(share_timeline_merge, summary_merge, timeline_summary);

static const void *
argument_timeline(FunctionCallInfo fcinfo, int number)
{
	return value_from_datum(PG_GETARG_DATUM(number), &share_timeline_type);
}

/* The aggregate's arguments, after its state. */
enum
{
	SHARE = 1,
	STARTED,
	ENDED,
	RATE,
	DURING,
	BUCKET,
	TIMEZONE,
	CUTS
};

static void
cut_buckets(Buckets *buckets, ArrayType *array)
{
	int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));

	if (array_contains_nulls(array))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("a cut of a timeline is NULL"));

	TimestampTz *cuts =
		memcpy(new_array(TimestampTz, count), ARR_DATA_PTR(array), count * sizeof(TimestampTz));

	sort_times(cuts, count);
	buckets_cut(buckets, cuts, count);
}

/* Whether the query spells out the period and all that follows it. */
static bool
has_constant_buckets(FunctionCallInfo fcinfo)
{
	const Aggref *aggregate = AggGetAggref(fcinfo);

	if (aggregate == NULL || list_length(aggregate->args) < PG_NARGS() - SHARE)
		return false;
	for (int number = DURING; number < PG_NARGS(); number++)
		if (!IsA(list_nth_node(TargetEntry, aggregate->args, number - SHARE)->expr, Const))
			return false;
	return true;
}

static inline bool
same_bytes(Span a, Span b)
{
	if (a.data == NULL || b.data == NULL)
		return a.data == b.data;
	return a.length == b.length && name_equal(a.data, b.data, a.length);
}

static Span
keep_bytes(const Summary *summary, Span bytes)
{
	if (bytes.data)
		bytes.data = memcpy(MemoryContextAlloc(summary->header.eoh_context, bytes.length),
							bytes.data, bytes.length);
	return bytes;
}

/* Period, bucket and zone come with every row, and nearly always as the same bytes. */
static pg_noinline void
check_buckets(FunctionCallInfo fcinfo, const Summary *summary, BucketArguments *known)
{
	if (PG_ARGISNULL(DURING) || PG_ARGISNULL(BUCKET))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the %s of a timeline is NULL", PG_ARGISNULL(DURING) ? "period" : "bucket"));

	Span during = argument_span(fcinfo, DURING);
	Span zone = PG_NARGS() > TIMEZONE ? argument_span(fcinfo, TIMEZONE) : (Span){0};
	Span cuts = PG_NARGS() > CUTS ? argument_span(fcinfo, CUTS) : (Span){0};
	const Interval *width = PG_GETARG_INTERVAL_P(BUCKET);

	if (likely(same_bytes(known->during, during) && same_bytes(known->zone, zone) &&
			   same_bytes(known->cuts, cuts) &&
			   memcmp(&known->width, width, sizeof(Interval)) == 0))
		return;

	Buckets buckets = buckets_make(argument_period(fcinfo, DURING), *width, span_copy(zone));

	if (cuts.data)
		cut_buckets(&buckets, PG_GETARG_ARRAYTYPE_P(CUTS));
	timeline_use_buckets(summary->state, &buckets);
	if (known->during.data == NULL)
		*known = (BucketArguments){
			.constant_in = has_constant_buckets(fcinfo) ? fcinfo : NULL,
			.during = keep_bytes(summary, during),
			.zone = keep_bytes(summary, zone),
			.cuts = keep_bytes(summary, cuts),
			.width = *width,
		};
}

PG_FUNCTION_INFO_V1(share_timeline_step);
Datum
share_timeline_step(PG_FUNCTION_ARGS)
{
	Summary *summary = summary_argument(fcinfo, &timeline_summary);
	BucketArguments *known = timeline_arguments(summary->state);

	if (unlikely(known->constant_in != fcinfo))
		check_buckets(fcinfo, summary, known);

	Span share = argument_span(fcinfo, SHARE);

	timeline_add_run(summary->state, share, argument_run(fcinfo, STARTED, DURING, share),
					 PG_ARGISNULL(RATE) ? 0 : PG_GETARG_FLOAT8(RATE));
	return summary_datum(summary);
}

PG_FUNCTION_INFO_V1(share_timeline_rows);
Datum
share_timeline_rows(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Timeline timeline = timeline_open(argument_timeline(fcinfo, 0));

	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
	{
		const text *share = steps->share.data ? cstring_to_text(steps->share.data) : NULL;
		ExactSum sum = {0};

		while (steps->bucket < timeline.buckets.count)
		{
			int bucket = steps->bucket;

			steps_advance(steps, &sum);

			double amount = exact_quotient(&sum, USECS_PER_SEC);

			for (; amount != 0 && bucket < steps->bucket; bucket++)
			{
				rows_value(rows, share);
				rows_time(rows, bucket_edge(&timeline.buckets, bucket));
				rows_float(rows, amount);
				rows_emit(rows);
			}
		}
	}
	return (Datum) 0;
}

static void
emit_history(Rows *rows, History history, int depth)
{
	const int *order = ledger_order(history.ledger);

	while (history_next(&history))
		for (int i = history.first; i < history.end; i++)
		{
			if (ledger_depth(history.ledger, order[i]) > depth)
				continue;

			double pledged = ledger_pledge(history.ledger, order[i], history.whole);

			rows_time(rows, bucket_edge(&history.timeline.buckets, history.bucket));
			rows_share(rows, history.ledger, order[i]);
			rows_float(rows, history.used[order[i]]);
			rows_float(rows, pledged);
			rows_float(rows, share_ratio(history.used[order[i]], pledged));
			rows_emit(rows);
		}
}

PG_FUNCTION_INFO_V1(share_history);
Datum
share_history(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (arguments_given(fcinfo, 2))
		emit_history(rows,
					 history_begin(argument_tree(fcinfo, 0), argument_timeline(fcinfo, 1),
								   argument_amount(fcinfo, 2, "capacity"), NO_SHARE),
					 PG_INT32_MAX);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_subtree_history);
Datum
share_subtree_history(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	const ShareTree *tree = argument_tree(fcinfo, 0);
	int top = PG_ARGISNULL(3) ? NO_SHARE : share_require(tree, argument_span(fcinfo, 3));

	emit_history(rows,
				 history_begin(tree, argument_timeline(fcinfo, 1),
							   argument_amount(fcinfo, 2, "capacity"), top),
				 PG_ARGISNULL(4) ? PG_INT32_MAX : PG_GETARG_INT32(4));
	return (Datum) 0;
}
