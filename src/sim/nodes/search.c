#include "sim/nodes/search.h"

#include "lib/binaryheap.h"
#include "sim/nodes/pick.h"
#include "sim/nodes/reserved_room.h"

/* A queue has many jobs that ask for no less than one that has just failed. */
#define MAX_FAILURES 32

typedef struct Failure
{
	Ask ask;
	Extra extra;
	int64 duration; /* 0 if there was no room even without the bookings */
} Failure;

struct Search
{
	const Nodes *nodes;
	Failure failures[MAX_FAILURES];
	int64 failure_count;
	Window *taken; /* by node: when a reservation that has turned a job away has all of it */

	/* The search in hand */
	const Ask *ask;
	int64 start;
	int64 duration;
	const uint64 *withdrawn;
	bool wants_all;
	bool ignores_bookings;
	Candidate *candidates;
	int count;
	int node_count;
	int128 tasks;

	/* For a later time: like nodes in a row, each under its first, by when they next have more room */
	binaryheap *waiting;
	struct Row *rows;
};

typedef struct Row
{
	int64 time;
	int64 held; /* the tasks of each node, once it is a candidate */
	int nodes;
} Row;

static int
compare_times(Datum a, Datum b, void *rows)
{
	return three_way(((Row *) rows)[DatumGetInt32(b)].time, ((Row *) rows)[DatumGetInt32(a)].time);
}

Search *
search_new(const Nodes *nodes)
{
	Search *search = palloc0(sizeof(Search));
	int count = nodes->cluster->count;

	search->nodes = nodes;
	search->candidates = palloc((count + SPARE_CANDIDATES) * sizeof(Candidate));
	search->taken = new_array(Window, count);
	search->rows = palloc(count * sizeof(Row));
	search->waiting = binaryheap_allocate(count + 1, compare_times, search->rows);
	return search;
}

void
search_forget(Search *search)
{
	search->failure_count = 0;
}

static bool
asks_no_less(const Ask *ask, const Failure *failure)
{
	const Ask *failed = &failure->ask;

	if (ask->set != failed->set || !reach_covers(&ask->least, &failed->least) ||
		ask->min_nodes < failed->min_nodes || ask->exclusive < failed->exclusive)
		return false;
	if (ask->tenant.owner != failed->tenant.owner || ask->tenant.is_sole < failed->tenant.is_sole)
		return false;
	if (ask->reservation != failed->reservation || ask->is_attracted != failed->is_attracted ||
		ask->heeds_reservations < failed->heeds_reservations)
		return false;
	if (failed->extra_count > 0 &&
		(ask->extra_count == 0 || ask->extras->dimension != failure->extra.dimension ||
		 ask->extras->amount < failure->extra.amount))
		return false;
	if (failed->fraction > 0 && (ask->fraction_type != failed->fraction_type || ask->fraction == 0))
		return false;
	return !failed->spreads ||
		   (ask->spreads && ask->tasks >= failed->tasks &&
			ask->memory_per_task >= failed->memory_per_task &&
			(failed->max_nodes >= failed->tasks || ask->max_nodes <= failed->max_nodes));
}

static bool
is_known_to_fail(const Search *search, const Ask *ask, int64 duration)
{
	for (int i = 0; i < Min(search->failure_count, MAX_FAILURES); i++)
		if ((search->ignores_bookings ? 0 : duration) >= search->failures[i].duration &&
			asks_no_less(ask, &search->failures[i]))
			return true;
	return false;
}

static void
note_failure(Search *search, const Ask *ask, int64 duration)
{
	if (ask->extra_count <= 1 && ask->required_count == 0)
		search->failures[search->failure_count++ % MAX_FAILURES] =
			(Failure){*ask, ask->extra_count > 0 ? ask->extras[0] : (Extra){0}, duration};
}

static void
note_taken(const Search *search, int number, int64 end)
{
	const NodeStretch *by =
		reserved_by(nodes_state(search->nodes, number), search->ask, search->start, end);

	if (by && by->cpus == 0 && !(by->stretch->reservation->flags & (FLOATS | IS_OUTAGE)))
		search->taken[number] = stretch_window(by->stretch, search->start);
}

/* Nodes stand idle ahead of a reservation, so each search comes by them. */
static inline bool
is_known_taken(const Search *search, int number)
{
	Window taken = search->taken[number];

	return search->ask->heeds_reservations && search->ask->reservation == NULL &&
		   search->start < taken.end && taken.start < search->start + search->duration;
}

/* What a node has for the search in hand, if one task fits it; otherwise NULL. */
static inline const int64 *
room_on(const Search *search, int number, int64 *buffer, Device **device)
{
	const NodeState *node = nodes_state(search->nodes, number);
	int64 end = search->start + search->duration;
	const int64 *free = search->duration == 0 || search->ignores_bookings
							? node->free
							: node_least_free(node, search->start, end, buffer);

	if (search->ask->heeds_reservations &&
		(free = reserved_room(node, search->ask, search->start, Max(end, search->start + 1), free,
							  buffer)) == NULL)
	{
		note_taken(search, number, end);
		return NULL;
	}

	*device = search->start == search->nodes->now && node->devices.count > 0
				  ? node_find_device(node, search->ask, end)
				  : NULL;
	if (!ask_fits(search->ask, node->shape, free, *device == NULL))
		return NULL;
	return node_admits(node, search->ask->tenant, search->start, end) ? free : NULL;
}

static inline bool
seems_enough(const Search *search)
{
	return search->node_count >= search->ask->min_nodes && search->tasks >= search->ask->tasks;
}

/* Where the row of like nodes that begins at a member ends. Nodes that may be named stand alone. */
static inline int
end_of_row(const Search *search, int first, int end_of_block)
{
	if (end_of_block == first + 1 || search->ask->required_count > 0)
		return first + 1;
	return next_node(search->ask->set->members, search->withdrawn, false, first, end_of_block);
}

static void
add_candidate(Search *search, int first, int nodes, const int64 *free)
{
	int64 tasks = ask_tasks_held(search->ask, free);

	search->candidates[search->count++] =
		(Candidate){first, nodes, .tasks = tasks, ask_usable_cpus(search->ask, free)};
	search->node_count += nodes;
	search->tasks += (int128) tasks * nodes;
}

/* Whether the job could do with the candidates so far, and no more nodes than it may take. */
static inline bool
has_found_enough(const Search *search)
{
	if (search->wants_all || !seems_enough(search))
		return false;

	const Candidate *last = &search->candidates[search->count - 1];
	int64 unneeded = (int64) Min((search->tasks - search->ask->tasks) / last->tasks,
								 Min(last->nodes - 1, search->node_count - search->ask->min_nodes));

	return search->node_count - unneeded <= search->ask->max_nodes;
}

static bool
visit_block(int block, void *state)
{
	Search *search = state;
	const uint64 *members = search->ask->set->members;
	int end = search->nodes->states[block].end;
	int first = next_node(members, search->withdrawn, true, block, end);
	int64 buffer[MAX_SLOTS];
	Device *device;

	if (first == end || is_known_taken(search, block))
		return false;

	const int64 *free = room_on(search, block, buffer, &device);

	while (free && first < end)
	{
		int beyond = end_of_row(search, first, end);

		add_candidate(search, first, beyond - first, free);
		if (has_found_enough(search))
			return true;
		first = next_node(members, search->withdrawn, true, beyond, end);
	}
	return false;
}

static void
drop_candidates(Search *search)
{
	search->count = search->node_count = 0;
	search->tasks = 0;
}

static void
begin(Search *search, const Ask *ask, int64 duration, const uint64 *withdrawn)
{
	search->ask = ask;
	search->start = search->nodes->now;
	search->duration = duration;
	search->withdrawn = withdrawn;
	drop_candidates(search);
}

/* Returns how many candidates are picked. With `any`, it does not matter which. */
static int
pick_now(Search *search, const Ask *ask, int64 duration, const uint64 *withdrawn, bool any)
{
	const Cluster *cluster = search->nodes->cluster;

	if ((int128) ask->least.core[RESOURCE_CPU] * ask->tasks > search->nodes->free_cpus ||
		is_known_to_fail(search, ask, duration))
		return 0;
	begin(search, ask, duration, withdrawn);
	search->wants_all = ask->required_count > 0 || (cluster->settings->picks_as_slurm && !any);
	node_index_search(search->nodes->index, &ask->least, visit_block, search);

	int picked =
		seems_enough(search) ? pick_nodes(cluster, ask, search->candidates, search->count) : 0;

	if (picked == 0 && withdrawn == NULL)
		note_failure(search, ask, duration);
	return picked;
}

static Grant *
make_grants(const Search *search, int picked)
{
	Grant *grants = NULL;

	while (picked-- > 0)
	{
		const Candidate *candidate = &search->candidates[picked];
		int64 buffer[MAX_SLOTS];
		Device *device;
		const int64 *free = room_on(search, candidate->first, buffer, &device);
		int each = search->ask->fraction > 0 ? 1 : candidate->nodes;

		for (int node = candidate->first + candidate->nodes - each; node >= candidate->first;
			 node -= each)
		{
			Grant *grant =
				grant_new(search->nodes, node, search->ask, free, candidate->tasks, device);

			grant->nodes = each;
			grants = grants_prepend(search->nodes->cluster, grant, grants);
		}
	}
	return grants;
}

bool
search_has_room(Search *search, const Ask *ask)
{
	return pick_now(search, ask, 0, NULL, true) > 0;
}

bool
search_fits(Search *search, const Ask *ask, int64 duration)
{
	return pick_now(search, ask, duration, NULL, true) > 0;
}

bool
search_fits_unbooked(Search *search, const Ask *ask, int64 duration)
{
	search->ignores_bookings = true;

	bool fits = search_fits(search, ask, duration);

	search->ignores_bookings = false;
	return fits;
}

Grant *
search_now(Search *search, const Ask *ask, int64 duration, const uint64 *withdrawn)
{
	return make_grants(search, pick_now(search, ask, duration, withdrawn, false));
}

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
	const Ask *ask = search->ask;
	bool is_single = ask->tasks == 1 && ask->required_count == 0;
	const Settings *settings = search->nodes->cluster->settings;
	int count = search->nodes->cluster->count;

	/* At the end of a reservation many nodes tie. */
	bool takes_first =
		ask->heeds_reservations && settings->strategy == PLACE_FIRST && !settings->picks_as_slurm;

	binaryheap_reset(search->waiting);
	for (int number = next_node(ask->set->members, NULL, true, 0, count), end; number < count;
		 number = next_node(ask->set->members, NULL, true, end, count))
	{
		const NodeState *node = nodes_state(search->nodes, number);
		int64 time = no_sooner_than(search, node);

		end = end_of_row(search, number, node->end);
		if (is_single && time < until)
			time = node_earliest(node, ask, time, search->duration, until);
		if (time >= until)
			continue;
		search->rows[number] = (Row){time, 0, end - number};
		binaryheap_add_unordered(search->waiting, Int32GetDatum(number));
		if (is_single)
			until = time + !takes_first;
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
		Row *row = &search->rows[node];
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

static int
compare_candidates(const void *left, const void *right, void *strategy)
{
	const Candidate *a = left, *b = right;

	if (*(PlaceStrategy *) strategy == PLACE_FIRST || a->usable_cpus == b->usable_cpus)
		return three_way(a->first, b->first);
	return (a->usable_cpus < b->usable_cpus) == (*(PlaceStrategy *) strategy == PLACE_BEST) ? -1
																							: 1;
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

Grant *
search_earliest(Search *search, const Ask *ask, int64 duration, int64 until, int64 *start)
{
	return search_earliest_from(search, ask, duration, search->nodes->now, until, start);
}

Grant *
search_earliest_from(Search *search, const Ask *ask, int64 duration, int64 from, int64 until,
					 int64 *start)
{
	binaryheap *waiting = search->waiting;

	if (ask->heeds_reservations)
		until = Min(until, calendar_horizon(search->nodes->cluster->calendar,
											Max(search->nodes->now, search->nodes->latest)));
	begin(search, ask, duration, NULL);
	search->start = from;
	queue_nodes(search, until);
	while (!binaryheap_empty(waiting))
	{
		CHECK_FOR_INTERRUPTS();
		*start = search->start = search->rows[DatumGetInt32(binaryheap_first(waiting))].time;
		while (!binaryheap_empty(waiting) &&
			   search->rows[DatumGetInt32(binaryheap_first(waiting))].time == search->start)
			enter_node(search, DatumGetInt32(binaryheap_remove_first(waiting)), until);

		int picked = seems_enough(search) ? pick_later(search, until) : 0;

		if (picked > 0)
			return make_grants(search, picked);
	}
	return NULL;
}
