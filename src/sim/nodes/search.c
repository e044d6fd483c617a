/* Where a job fits now. The index of the nodes leads to those with room, in the order that the strategy prefers. */
#include "sim/nodes/search_state.h"

static int
compare_times(Datum a, Datum b, void *state)
{
	const NodeRow *rows = state;

	return three_way(rows[DatumGetInt32(b)].time, rows[DatumGetInt32(a)].time);
}

Search *
search_new(const Nodes *nodes)
{
	Search *search = palloc0(sizeof(Search));
	int count = nodes->cluster->count;

	search->nodes = nodes;
	search->candidates = palloc((count + SPARE_CANDIDATES) * sizeof(Candidate));
	search->taken = new_array(Window, count);
	search->rows = palloc(count * sizeof(NodeRow));
	search->waiting = binaryheap_allocate(count + 1, compare_times, search->rows);
	return search;
}

void
search_forget(Search *search)
{
	search->failure_count = 0;
}

/* Whether it is sure to fail where that one has. */
static bool
asks_no_less(const NodeAsk *ask, const Failure *failure)
{
	const NodeAsk *failed = &failure->ask;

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
is_known_to_fail(const Search *search, const NodeAsk *ask, int64 duration)
{
	if (search->ignores_bookings)
		duration = 0;
	for (int i = 0; i < Min(search->failure_count, MAX_FAILURES); i++)
		if (duration >= search->failures[i].duration && asks_no_less(ask, &search->failures[i]))
			return true;
	return false;
}

static void
note_failure(Search *search, const NodeAsk *ask, int64 duration)
{
	if (ask->extra_count <= 1 && ask->required_count == 0)
		search->failures[search->failure_count++ % MAX_FAILURES] =
			(Failure){*ask, ask->extra_count > 0 ? ask->extras[0] : (Extra){0}, duration};
}

void
search_note_taken(const Search *search, int number, int64 end)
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

/* Returns true to end the search. */
static bool
visit_block(int block, void *state)
{
	Search *search = state;
	const uint64 *members = search->ask->set->members;
	int end = search->nodes->states[block].end;
	int first = next_member(members, search->withdrawn, block, end);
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
		first = next_member(members, search->withdrawn, beyond, end);
	}
	return false;
}

typedef enum Wanted
{
	ANY_NODES,	/* it only matters whether the job fits */
	BEST_NODES, /* those that it would get */
} Wanted;

/* Returns how many candidates are picked. */
static int
pick_now(Search *search, const NodeAsk *ask, int64 duration, const uint64 *withdrawn, Wanted wanted)
{
	const Cluster *cluster = search->nodes->cluster;

	if ((int128) ask->least.core[RESOURCE_CPU] * ask->tasks > search->nodes->free_cpus ||
		is_known_to_fail(search, ask, duration))
		return 0;
	search_begin(search, ask, duration, withdrawn);
	search->wants_all =
		ask->required_count > 0 || (cluster->settings->picks_as_slurm && wanted == BEST_NODES);
	node_index_search(search->nodes->index, &ask->least, visit_block, search);

	int picked =
		seems_enough(search) ? pick_nodes(cluster, ask, search->candidates, search->count) : 0;

	if (picked == 0 && withdrawn == NULL)
		note_failure(search, ask, duration);
	return picked;
}

/* A fraction of a GPU needs an allotment for each node. */
Allotment *
search_make_allotments(const Search *search, int picked)
{
	Allotment *allotments = NULL;

	while (picked-- > 0)
	{
		const Candidate *candidate = &search->candidates[picked];
		int64 buffer[MAX_SLOTS];
		Device *device = NULL;
		const int64 *free = room_on(search, candidate->first, buffer, &device);
		int each = search->ask->fraction > 0 ? 1 : candidate->nodes;

		for (int node = candidate->first + candidate->nodes - each; node >= candidate->first;
			 node -= each)
		{
			Allotment *allotment =
				allotment_new(search->nodes, node, search->ask, free, candidate->tasks, device);

			allotment->nodes = each;
			allotments = allotments_prepend(search->nodes->cluster, allotment, allotments);
		}
	}
	return allotments;
}

bool
search_has_room(Search *search, const NodeAsk *ask)
{
	return pick_now(search, ask, 0, NULL, ANY_NODES) > 0;
}

bool
search_fits(Search *search, const NodeAsk *ask, int64 duration)
{
	return pick_now(search, ask, duration, NULL, ANY_NODES) > 0;
}

bool
search_fits_unbooked(Search *search, const NodeAsk *ask, int64 duration)
{
	search->ignores_bookings = true;

	bool fits = search_fits(search, ask, duration);

	search->ignores_bookings = false;
	return fits;
}

Allotment *
search_now(Search *search, const NodeAsk *ask, int64 duration, const uint64 *withdrawn)
{
	return search_make_allotments(search, pick_now(search, ask, duration, withdrawn, BEST_NODES));
}
