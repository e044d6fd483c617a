/*
 * Where a job fits at the earliest. Rows of like nodes wait in a heap, by when they may next have
 * more room. A sweep takes them out in order of time, until the candidates are enough.
 */
#include "sim/nodes/search_state.h"

/* A node has no room before this, which is known without a walk through its changes. */
static inline int64
no_sooner_than(const Search *search, const NodeState *node)
{
	if (ask_fits(search->ask, node->shape, node->free, true))
		return search->start;
	if (node->changes.count == 0 || !ask_fits(search->ask, node->shape, node->shape->amounts, true))
		return NEVER;
	return Max(node->changes.items[0].time, search->start);
}

/*
 * For a job of one task, no node matters that is later than the best so far. For any other, the sweep
 * works out a node's true time only if it gets that far.
 */
static void
queue_nodes(Search *search, int64 until)
{
	const NodeAsk *ask = search->ask;
	bool is_single = ask->tasks == 1 && ask->required_count == 0;
	const Settings *settings = search->nodes->cluster->settings;
	int count = search->nodes->cluster->count;

	/* At the end of a reservation many nodes tie. */
	bool takes_first =
		ask->heeds_reservations && settings->strategy == PLACE_FIRST && !settings->picks_as_slurm;

	binaryheap_reset(search->waiting);
	for (int number = next_member(ask->set->members, NULL, 0, count), end; number < count;
		 number = next_member(ask->set->members, NULL, end, count))
	{
		const NodeState *node = nodes_state(search->nodes, number);
		int64 time = no_sooner_than(search, node);

		end = end_of_row(search, number, node->end);
		if (is_single && time < until)
			time = node_earliest(node, ask, time, search->duration, until);
		if (time >= until)
			continue;
		search->rows[number] = (NodeRow){time, 0, end - number};
		binaryheap_add_unordered(search->waiting, Int32GetDatum(number));
		if (is_single)
			until = takes_first ? time : time + 1;
	}
	binaryheap_build(search->waiting);
}

/* Look at a node again at the next time after the present try at which it may have more room. */
static void
requeue_node(Search *search, int number, int64 until)
{
	const NodeState *node = nodes_state(search->nodes, number);

	search->rows[number].time =
		node_earliest(node, search->ask, node_next_opening(node, search->ask, search->start),
					  search->duration, until);
	if (search->rows[number].time != NEVER)
		binaryheap_add(search->waiting, Int32GetDatum(number));
}

/* A job that spreads watches its candidates for more room. */
static void
enter_node(Search *search, int node, int64 until)
{
	int64 buffer[MAX_SLOTS];
	Device *device;
	const int64 *free = room_on(search, node, buffer, &device);

	if (free)
	{
		NodeRow *row = &search->rows[node];
		int64 tasks = ask_tasks_held(search->ask, free);

		if (row->held == 0)
		{
			search->candidates[search->count++].first = node;
			search->node_count += row->nodes;
		}
		search->tasks += (int128) (tasks - row->held) * row->nodes;
		row->held = tasks;
	}
	if (search->ask->spreads || free == NULL)
		requeue_node(search, node, until);
}

/* For a later start, the strategies best and spread go by the usable cpus. Ties go by node. */
static int
compare_candidates(const void *left, const void *right, void *state)
{
	const Candidate *a = left, *b = right;
	PlaceStrategy strategy = *(PlaceStrategy *) state;

	if (strategy == PLACE_FIRST || a->usable_cpus == b->usable_cpus)
		return three_way(a->first, b->first);
	if (strategy == PLACE_BEST)
		return three_way(a->usable_cpus, b->usable_cpus);
	return three_way(b->usable_cpus, a->usable_cpus);
}

/* A node that had room at an earlier time may be booked before the job would end now. */
static void
check_candidates(Search *search, int64 until)
{
	PlaceStrategy strategy = search->nodes->cluster->settings->strategy;
	int count = search->count;

	drop_candidates(search);
	for (int i = 0; i < count; i++)
	{
		int node = search->candidates[i].first;
		int64 buffer[MAX_SLOTS];
		Device *device;
		const int64 *free = room_on(search, node, buffer, &device);

		search->rows[node].held = free ? ask_tasks_held(search->ask, free) : 0;
		if (free)
			add_candidate(search, node, search->rows[node].nodes, free);
		else if (!search->ask->spreads)
			requeue_node(search, node, until);
	}
	qsort_interruptible(search->candidates, search->count, sizeof(Candidate), compare_candidates,
						&strategy);
}

/* Picking shuffles the candidates, but loses none unless it succeeds. */
static int
pick_later(Search *search, int64 until)
{
	check_candidates(search, until);
	if (!seems_enough(search))
		return 0;
	return pick_nodes(search->nodes->cluster, search->ask, search->candidates, search->count);
}

/* Of the row at the top of the heap. */
static inline int64
next_time(const Search *search)
{
	return search->rows[DatumGetInt32(binaryheap_first(search->waiting))].time;
}

Allotment *
search_earliest(Search *search, const NodeAsk *ask, int64 duration, int64 until, int64 *start)
{
	return search_earliest_from(search, ask, duration, search->nodes->now, until, start);
}

Allotment *
search_earliest_from(Search *search, const NodeAsk *ask, int64 duration, int64 from, int64 until,
					 int64 *start)
{
	binaryheap *waiting = search->waiting;

	if (ask->heeds_reservations)
		until = Min(until, calendar_horizon(search->nodes->cluster->calendar,
											Max(search->nodes->now, search->nodes->latest)));
	search_begin(search, ask, duration, NULL);
	search->start = from;
	queue_nodes(search, until);
	while (!binaryheap_empty(waiting))
	{
		CHECK_FOR_INTERRUPTS();
		*start = search->start = next_time(search);
		while (!binaryheap_empty(waiting) && next_time(search) == search->start)
			enter_node(search, DatumGetInt32(binaryheap_remove_first(waiting)), until);

		int picked = seems_enough(search) ? pick_later(search, until) : 0;

		if (picked > 0)
			return search_make_allotments(search, picked);
	}
	return NULL;
}
