/*
 * Ranks change every few minutes of a replay, and only shares with waiting jobs need one. So no
 * whole tree is ranked: two shares are compared where their paths part, and each share's usage is
 * brought up to date only when it is touched.
 */
#include "replay/fair_order.h"

#include "share/report.h"

/* One share with all below it. */
typedef struct Meter
{
	int64 cpus; /* running */
	int64 time;
	double usage;		 /* at that time */
	double ranked_usage; /* at the last ranking, if `time` has reached that */
} Meter;

struct FairOrder
{
	Queue *queue;
	const ShareTree *tree;
	Meter *meters;
	int *shares; /* in the tree, by share of the workload */
	double lifetime;
	double step;
	int64 ranked_at;
	double next_ranking;
};

static void
run_meter(Meter *meter, int64 time, double lifetime)
{
	double seconds = (double) (time - meter->time);

	if (lifetime == 0)
		meter->usage += (double) meter->cpus * seconds;
	else if (seconds > 0)
		meter->usage = meter->usage * exp(-seconds / lifetime) -
					   (double) meter->cpus * (lifetime * expm1(-seconds / lifetime));
	meter->time = time;
}

static Meter *
meter_since_ranking(const FairOrder *order, int share)
{
	Meter *meter = &order->meters[share];

	if (meter->time < order->ranked_at)
	{
		run_meter(meter, order->ranked_at, order->lifetime);
		meter->ranked_usage = meter->usage;
	}
	return meter;
}

static RankKey
rank_key(const FairOrder *order, int share)
{
	return share_rank_key(order->tree, share, meter_since_ranking(order, share)->ranked_usage,
						  order->tree->nodes[share].weight);
}

static int
compare_groups(const void *left, const void *right, void *state)
{
	const FairOrder *order = state;
	int a = (*(Group *const *) left)->share, b = (*(Group *const *) right)->share;

	if (a == b || a == NO_SHARE || b == NO_SHARE)
		return three_way(a == NO_SHARE, b == NO_SHARE);
	share_find_rivals(order->tree, &a, &b);

	RankKey first = rank_key(order, a), second = rank_key(order, b);

	return share_rank_compare(&first, &second);
}

FairOrder *
fair_order_new(const ShareTree *tree, const Workload *workload, Queue *queue, Group **groups,
			   double half_life, double recalculate)
{
	const Span *names = workload_names(workload).shares;
	FairOrder *order = palloc(sizeof(FairOrder));
	int64 origin = workload->count > 0 ? workload->jobs[0].submitted : 0;

	*order = (FairOrder){queue,
						 tree,
						 new_array(Meter, tree->count),
						 new_array(int, workload->shares),
						 fmin(half_life, 1e300) / M_LN2,
						 fmax(recalculate, 1),
						 origin,
						 (double) origin};
	for (int share = 0; share < tree->count; share++)
		order->meters[share].time = origin;

	/* Only leaves have a rank. */
	for (int i = 0; i < workload->shares; i++)
	{
		order->shares[i] = share_find(tree, names[i]);
		if (order->shares[i] != NO_SHARE && share_is_leaf(tree, order->shares[i]))
		{
			groups[i] = palloc0(sizeof(Group));
			groups[i]->share = order->shares[i];
		}
	}
	queue->compare_groups = compare_groups;
	queue->compare_state = order;
	return order;
}

void
fair_order_advance(FairOrder *order, int64 now)
{
	if ((double) now < order->next_ranking)
		return;
	order->next_ranking +=
		order->step * (floor(((double) now - order->next_ranking) / order->step) + 1);
	order->ranked_at = now;
	queue_reorder(order->queue);
}

void
fair_order_charge(FairOrder *order, int64 now, const Job *job, int64 cpus)
{
	for (int share = order->shares[job->share]; share != NO_SHARE;
		 share = order->tree->nodes[share].parent)
	{
		Meter *meter = meter_since_ranking(order, share);

		run_meter(meter, now, order->lifetime);
		meter->cpus += cpus;
	}
}
