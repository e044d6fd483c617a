/*
 * What search.c and search_later.c share. A search gathers candidates, the nodes on which a task
 * fits, until pick.h can choose enough among them.
 */
#ifndef FAIRSHARE_SIM_NODES_SEARCH_STATE_H
#define FAIRSHARE_SIM_NODES_SEARCH_STATE_H

#include "sim/nodes/pick.h"
#include "sim/nodes/reserved_room.h"
#include "sim/nodes/search.h"

#include "lib/binaryheap.h"

/* A queue has many jobs that ask for no less than one that has just failed. */
#define MAX_FAILURES 32

typedef struct Failure
{
	NodeAsk ask;
	Extra extra;	/* a copy of its only one, which may be freed with its job */
	int64 duration; /* 0 if there was no room even without the bookings */
} Failure;

/* Like nodes in a row, in a search for a later time. */
typedef struct NodeRow
{
	int64 time; /* at which they may next have more room */
	int64 held; /* the tasks of each node, once it is a candidate */
	int nodes;
} NodeRow;

struct Search
{
	const Nodes *nodes;
	Failure failures[MAX_FAILURES]; /* the latest, in a ring */
	int64 failure_count;
	Window *taken; /* by node: when a reservation that has turned a job away has all of it */

	/* The search in hand */
	const NodeAsk *ask;
	int64 start;
	int64 duration; /* 0 to ask only for room at this second */
	const uint64 *withdrawn;
	bool wants_all; /* candidates, and not just enough of them */
	bool ignores_bookings;
	Candidate *candidates;
	int count;
	int node_count; /* these two are of all candidates together */
	int128 tasks;

	/* For a later time */
	NodeRow *rows;		 /* by their first nodes */
	binaryheap *waiting; /* of those nodes, the earliest time first */
};

/* A reservation has turned the job away from that node. */
extern void search_note_taken(const Search *search, int number, int64 end);

/* For the first so many candidates, as pick_nodes has left them. */
extern Allotment *search_make_allotments(const Search *search, int picked);

/* What a node has for the search in hand, if one task fits it; otherwise NULL. */
static inline const int64 *
room_on(const Search *search, int number, int64 *buffer, Device **device)
{
	const NodeState *node = nodes_state(search->nodes, number);
	int64 end = search->start + search->duration;
	const int64 *free = node->free;

	if (search->duration != 0 && !search->ignores_bookings)
		free = node_least_free(node, search->start, end, buffer);
	if (search->ask->heeds_reservations)
	{
		free = reserved_room(node, search->ask, search->start, Max(end, search->start + 1), free,
							 buffer);
		if (free == NULL)
		{
			search_note_taken(search, number, end);
			return NULL;
		}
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
	return next_non_member(search->ask->set->members, search->withdrawn, first, end_of_block);
}

static inline void
add_candidate(Search *search, int first, int nodes, const int64 *free)
{
	int64 tasks = ask_tasks_held(search->ask, free);

	search->candidates[search->count++] =
		(Candidate){first, nodes, .tasks = tasks, ask_usable_cpus(search->ask, free)};
	search->node_count += nodes;
	search->tasks += (int128) tasks * nodes;
}

static inline void
drop_candidates(Search *search)
{
	search->count = search->node_count = 0;
	search->tasks = 0;
}

static inline void
search_begin(Search *search, const NodeAsk *ask, int64 duration, const uint64 *withdrawn)
{
	search->ask = ask;
	search->start = search->nodes->now;
	search->duration = duration;
	search->withdrawn = withdrawn;
	drop_candidates(search);
}

#endif
