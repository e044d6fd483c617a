#include "time/regroup.h"

/* The number of the last edge that is not after a time of the period, or its end. */
static int
edge_before(const Buckets *buckets, TimestampTz time)
{
	return time == buckets->period.end ? buckets->count : bucket_at(buckets, time);
}

TimestampTz
regrouping_obstacle(const Buckets *from, const Buckets *to)
{
	Period common = period_overlap(from->period, to->period);

	for (int k = bucket_at(to, common.start); k <= to->count && bucket_edge(to, k) <= common.end;
		 k++)
	{
		TimestampTz edge = Max(bucket_edge(to, k), common.start);

		CHECK_FOR_INTERRUPTS();
		if (bucket_edge(from, edge_before(from, edge)) != edge)
			return edge;
	}
	return NO_TIME;
}

Regrouping
regrouping_plan(const Buckets *from, const Buckets *to, TimelineState *target)
{
	Period common = period_overlap(from->period, to->period);
	TimestampTz obstacle = regrouping_obstacle(from, to);
	Regrouping plan = {target, to->count, bucket_at(to, common.start)};

	if (obstacle != NO_TIME)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s lies inside a bucket of the timeline %s", time_text(obstacle),
					   buckets_text(from)),
				errdetail("The buckets %s have an edge there.", buckets_text(to)),
				errhint("A timeline does not know when in a bucket its usage was."));

	plan.count = bucket_at(to, common.end - 1) - plan.first + 1;
	plan.starts = new_array(int, plan.count + 1);
	plan.same_until = new_array(int, plan.count);
	for (int k = 0; k <= plan.count; k++)
		plan.starts[k] =
			edge_before(from, Min(Max(bucket_edge(to, plan.first + k), common.start), common.end));
	for (int k = plan.count - 1; k >= 0; k--)
	{
		const int *start = &plan.starts[k];
		bool goes_on = k + 1 < plan.count && start[2] - start[1] == start[1] - start[0];

		plan.same_until[k] = goes_on ? plan.same_until[k + 1] : k + 1;
	}
	return plan;
}

/* Which of the plan's buckets takes one of the source's. */
static int
place_of(const Regrouping *plan, int bucket)
{
	int low = 0, high = plan->count;

	while (high - low > 1)
	{
		int middle = (low + high) / 2;

		if (plan->starts[middle] <= bucket)
			low = middle;
		else
			high = middle;
	}
	return low;
}

static void
add_change(const Regrouping *plan, Span name, int place, const ExactSum *amount, int times)
{
	ExactSum signed_amount = {0}, change = {0};

	if (times == 0 || plan->first + place == plan->buckets)
		return;
	if (times > 0)
		exact_merge(&signed_amount, amount);
	else
		exact_subtract(&signed_amount, amount);
	exact_merge_times(&change, &signed_amount, abs(times));
	timeline_add_change(plan->target, name, plan->first + place, &change);
	exact_clear(&signed_amount);
	exact_clear(&change);
}

void
regroup_amount(const Regrouping *plan, Span name, int from, int until, const ExactSum *amount)
{
	from = Max(from, plan->starts[0]);
	until = Min(until, plan->starts[plan->count]);
	if (from >= until || exact_is_zero(amount))
		return;

	int first = place_of(plan, from), last = place_of(plan, until - 1);
	int before = 0; /* how many of them the bucket before has taken */

	/* As for a run: visit the first bucket, each at which the whole ones change, and the last. */
	for (int k = first;;)
	{
		int taken = Min(until, plan->starts[k + 1]) - Max(from, plan->starts[k]);

		add_change(plan, name, k, amount, taken - before);
		before = taken;
		if (k == last)
			break;
		k = k == first ? k + 1 : Min(plan->same_until[k], last);
	}
	add_change(plan, name, last + 1, amount, -before);
}

void
regroup_steps(const Regrouping *plan, Span name, ShareSteps *steps, ExactSum *amount)
{
	for (int from = plan->starts[0];;)
	{
		regroup_amount(plan, name, from, steps->bucket, amount);
		from = steps->bucket;
		if (from >= plan->starts[plan->count])
			break;
		steps_advance(steps, amount);
	}
}

void
regroup_timeline(Timeline timeline, const Buckets *to, TimelineState *target)
{
	Regrouping plan = regrouping_plan(&timeline.buckets, to, target);

	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
	{
		ExactSum amount = {0};

		regroup_steps(&plan, steps->share, steps, &amount);
		exact_clear(&amount);
	}
}

/* What share_timeline_agg makes of no rows has been idle at all times, but has no buckets. */
static void
check_idle_slice(const Buckets *own, const Interval *width)
{
	if (is_sum_of_none(own))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the timeline is a sum of none, so it covers no time"));
	if (width == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a timeline of no rows has no bucket"),
				errhint("Give the bucket, and the slice is an idle timeline of its period."));
}

static Period
period_within(const Buckets *own, Period during)
{
	if (during.start == DT_NOBEGIN)
		during.start = own->period.start;
	if (during.end == DT_NOEND)
		during.end = own->period.end;
	if (during.start >= during.end)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the slice of the timeline %s is empty", buckets_text(own)));
	if (during.start < own->period.start || during.end > own->period.end)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the timeline %s does not cover the time %s", buckets_text(own),
					   period_text(during)));
	return during;
}

void *
timeline_slice(const void *stored, Period during, const Interval *width, const char *zone)
{
	Timeline timeline = timeline_open(stored);
	const Buckets *own = &timeline.buckets;
	TimelineState *slice = timeline_create();
	Cuts cuts = {0};

	if (own->count == 0)
		check_idle_slice(own, width);
	else
		during = period_within(own, during);

	Buckets buckets = buckets_make(during, width ? *width : own->width, zone ? zone : own->zone);

	buckets_list_cuts(own, &cuts);
	buckets_cut(&buckets, cuts.items, cuts.count);
	timeline_use_buckets(slice, &buckets);
	if (own->count > 0)
		regroup_timeline(timeline, &buckets, slice);
	return timeline_flatten(slice);
}
