#include "time/use_curve.h"

UseCurve
use_curve_of(Timeline timeline)
{
	UseCurve curve = {timeline.buckets, new_array(double, timeline.buckets.count)};
	ExactSum *changes = new_array(ExactSum, timeline.buckets.count), amount = {0};

	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
		while (steps->bucket < timeline.buckets.count)
			steps_advance(steps, &changes[steps->bucket]);
	for (int bucket = 0; bucket < timeline.buckets.count; bucket++)
	{
		exact_merge(&amount, &changes[bucket]);
		curve.amounts[bucket] = exact_quotient(&amount, USECS_PER_SEC);
	}
	return curve;
}

double
use_curve_sum(const UseCurve *curve, Period during)
{
	const Buckets *buckets = &curve->buckets;
	ExactSum sum = {0};

	during = period_overlap(during, buckets->period);
	if (period_is_empty(during))
		return 0;
	for (int k = bucket_at(buckets, during.start);
		 k < buckets->count && bucket_edge(buckets, k) < during.end; k++)
	{
		Period part = period_overlap(during, bucket_period(buckets, k));

		exact_add(&sum, curve->amounts[k] * ((double) (part.end - part.start) /
											 (double) bucket_length(buckets, k)));
	}
	return exact_round(&sum);
}
