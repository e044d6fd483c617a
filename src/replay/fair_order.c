/*
 * The queue in the order of the share report's rank, by decayed cpu-seconds.
 *
 * Ranks change every few minutes of a replay, and only shares with waiting jobs need one. So no
 * whole tree is ranked: two shares are compared where their paths part, and each share's usage is
 * brought up to date only when it is touched.
 */
#include "replay/engine.h"

#include "share/report.h"

/* One share with all below it. */
typedef struct Meter
{
	int64 cpus; /* running */
	int64 time;
	double usage;		 /* at that time */
	double ranked_usage; /* at the last ranking, if `time` has reached that */
} Meter;

typedef struct FairOrder
{
	const ShareTree *tree;
	Meter *meters;
	int *shares; /* in the tree, by share of the workload */
	double lifetime;
	int64 ranked_at;
	double next_ranking;
} FairOrder;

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

void
fair_order_begin(Replay *replay, const ShareTree *tree)
{
	const Workload *workload = replay->schedule.workload;
	const Span *names = workload_names(workload).shares;
	FairOrder *order = palloc(sizeof(FairOrder));
	int64 origin = workload->count > 0 ? workload->jobs[0].submitted : 0;

	*order = (FairOrder){tree,
						 new_array(Meter, tree->count),
						 new_array(int, workload->shares),
						 fmin(replay->policy.half_life, 1e300) / M_LN2,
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
			replay->groups[i] = palloc0(sizeof(Group));
			replay->groups[i]->share = order->shares[i];
		}
	}
	replay->fair_order = order;
	replay->queue.compare_groups = compare_groups;
	replay->queue.compare_state = order;
}

void
fair_order_advance(Replay *replay)
{
	FairOrder *order = replay->fair_order;
	double now = (double) replay->timetable.now, step = fmax(replay->policy.recalculate, 1);

	if (now < order->next_ranking)
		return;
	order->next_ranking += step * (floor((now - order->next_ranking) / step) + 1);
	order->ranked_at = replay->timetable.now;
	queue_reorder(&replay->queue);
}

void
fair_order_charge(Replay *replay, const Job *job, int64 cpus)
{
	const FairOrder *order = replay->fair_order;

	for (int share = order->shares[job->share]; share != NO_SHARE;
		 share = order->tree->nodes[share].parent)
	{
		Meter *meter = meter_since_ranking(order, share);

		run_meter(meter, replay->timetable.now, order->lifetime);
		meter->cpus += cpus;
	}
}
