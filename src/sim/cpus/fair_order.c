/*
 * Ranks change every few minutes of a replay. Usage decays alike everywhere, so shares in which
 * nothing has run since the last ranking keep their order, and a ranking moves only the others.
 */
#include "sim/cpus/fair_order.h"

#include "share/report.h"

/* One share with all below it. */
typedef struct ShareMeter
{
	int64 cpus; /* running */
	int64 time;
	double usage; /* at that time */

	/* At the last ranking that found it active. It has only decayed from then to the latest. */
	int64 ranked_at;
	double ranked_usage;

	bool active;
	Group *group; /* if it competes, and the workload has jobs in it */
} ShareMeter;

struct FairOrder
{
	Queue *queue;
	const ShareTree *tree;
	ShareMeter *meters;
	int *shares;	 /* in the tree, by share of the workload */
	double lifetime; /* the seconds in which usage decays to 1/e; 0 for no decay */
	double step;	 /* seconds between rankings */
	double next_ranking;
	VECTOR(int) active; /* the shares in which a job has run since the last ranking */
};

static void
run_meter(ShareMeter *meter, int64 time, double lifetime)
{
	double seconds = (double) (time - meter->time);

	if (lifetime == 0)
		meter->usage += (double) meter->cpus * seconds;
	else if (seconds > 0)
		meter->usage = meter->usage * exp(-seconds / lifetime) -
					   (double) meter->cpus * (lifetime * expm1(-seconds / lifetime));
	meter->time = time;
}

static RankKey
rank_key(const FairOrder *order, int share, int64 time)
{
	const ShareMeter *meter = &order->meters[share];
	double usage = meter->ranked_usage;

	if (order->lifetime > 0 && time > meter->ranked_at)
		usage *= exp((double) (meter->ranked_at - time) / order->lifetime);
	return share_rank_key(order->tree, share, usage, order->tree->nodes[share].weight);
}

static bool
goes_before(const Group *a, const Group *b, void *state)
{
	const FairOrder *order = state;

	if (a->share == NO_SHARE || b->share == NO_SHARE)
		return b->share == NO_SHARE;

	int64 time = Max(order->meters[a->share].ranked_at, order->meters[b->share].ranked_at);
	RankKey first = rank_key(order, a->share, time), second = rank_key(order, b->share, time);

	return share_rank_compare(&first, &second) < 0;
}

/* A leaf's group, with those of the shares under which it competes. */
static Group *
group_for(FairOrder *order, int leaf)
{
	Group *first = NULL, **link = &first;
	int share = leaf;

	while (share != NO_SHARE && order->meters[share].group == NULL)
	{
		Group *group = palloc0(sizeof(Group));

		group->share = share;
		order->meters[share].group = group;
		*link = group;
		link = &group->host;
		share = order->tree->nodes[share].host;
	}
	*link = share == NO_SHARE ? &order->queue->top : order->meters[share].group;
	return first;
}

FairOrder *
fair_order_new(const ShareTree *tree, const Workload *workload, Queue *queue, Group **groups,
			   double half_life, double recalculate)
{
	const Span *names = workload_names(workload).shares;
	FairOrder *order = palloc(sizeof(FairOrder));
	int64 origin = workload->count > 0 ? workload->jobs[0].submitted : 0;

	*order = (FairOrder){
		.queue = queue,
		.tree = tree,
		.meters = new_array(ShareMeter, tree->count),
		.shares = new_array(int, workload->shares),
		.lifetime = fmin(half_life, 1e300) / M_LN2,
		.step = fmax(recalculate, 1),
		.next_ranking = (double) origin,
	};
	for (int share = 0; share < tree->count; share++)
		order->meters[share] = (ShareMeter){.time = origin, .ranked_at = origin};

	/* Only leaves have a rank. */
	for (int i = 0; i < workload->shares; i++)
	{
		order->shares[i] = share_find(tree, names[i]);
		if (order->shares[i] != NO_SHARE && share_is_leaf(tree, order->shares[i]))
			groups[i] = group_for(order, order->shares[i]);
	}
	queue->goes_before = goes_before;
	queue->order_state = order;
	return order;
}

void
fair_order_advance(FairOrder *order, int64 now)
{
	if ((double) now < order->next_ranking)
		return;
	order->next_ranking +=
		order->step * (floor(((double) now - order->next_ranking) / order->step) + 1);

	int still_active = 0;

	for (int i = 0; i < order->active.count; i++)
	{
		int share = order->active.items[i];
		ShareMeter *meter = &order->meters[share];

		CHECK_FOR_INTERRUPTS();
		run_meter(meter, now, order->lifetime);
		meter->ranked_at = now;
		meter->ranked_usage = meter->usage;
		if (meter->group)
			queue_reorder(order->queue, meter->group);
		meter->active = meter->cpus > 0;
		if (meter->active)
			order->active.items[still_active++] = share;
	}
	order->active.count = still_active;
}

void
fair_order_charge(FairOrder *order, int64 now, const SimJob *job, int64 cpus)
{
	for (int share = order->shares[job->share]; share != NO_SHARE;
		 share = order->tree->nodes[share].parent)
	{
		ShareMeter *meter = &order->meters[share];

		run_meter(meter, now, order->lifetime);
		meter->cpus += cpus;
		if (!meter->active)
			*vector_push(order->active) = share;
		meter->active = true;
	}
}
