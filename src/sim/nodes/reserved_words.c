#include "sim/nodes/reserved_words.h"

#include "sim/nodes/rerun.h"
#include "sim/nodes/reserved_room.h"
#include "sim/nodes/words.h"

/* A sentence names one reservation, and so many nodes are looked at to choose it. */
#define NODES_ASKED 16

static int64
end_of(const Run *run, const NodeStretch *held)
{
	return stretch_window(held->stretch, run->engine.now).end;
}

/* The search for a reservation to name. `first` is the best so far. */
typedef struct Inquiry
{
	const Run *run;
	const Nodes *nodes;
	const PartitionChoice *choice;
	const NodeStretch *first;
	int asked;
} Inquiry;

/* Of like nodes, the first in its set speaks for all. */
static bool
ask_nodes(Inquiry *inquiry, int first, int end)
{
	const NodeAsk *ask = &inquiry->choice->ask;
	const NodeState *node = nodes_state(inquiry->nodes, first);
	int64 now = inquiry->nodes->now;

	if (next_member(ask->set->members, NULL, first, end) == end ||
		!ask_fits(ask, node->shape, node->free, false))
		return false;

	const NodeStretch *held = reserved_by(node, ask, now, now + choice_least_time(inquiry->choice));

	if (held && (inquiry->first == NULL ||
				 end_of(inquiry->run, held) < end_of(inquiry->run, inquiry->first)))
		inquiry->first = held;
	return held && ++inquiry->asked == NODES_ASKED;
}

static bool
ask_block(int first, void *state)
{
	Inquiry *inquiry = state;

	return ask_nodes(inquiry, first, inquiry->nodes->states[first].end);
}

/* Of the nodes that have room for it but for one, the one whose node comes back first; or NULL. */
static const NodeStretch *
find_in_the_way(const Run *run, const Nodes *nodes, const PartitionChoice *choice)
{
	Inquiry inquiry = {run, nodes, choice};

	for (int i = 0; i < choice->ask.required_count; i++)
		ask_nodes(&inquiry, choice->ask.required[i], choice->ask.required[i] + 1);
	if (inquiry.first == NULL && choice->ask.required_count < choice->ask.max_nodes)
		node_index_search(nodes->index, &choice->ask.least, ask_block, &inquiry);
	return inquiry.first;
}

static bool
contains_any(const char *name, Strings parts)
{
	const char *upper = span_upper(span_of(name));

	for (int i = 0; i < parts.count; i++)
	{
		Span part = span_of(parts.items[i]);

		span_skip(&part, "-");
		if (strstr(upper, span_upper(part)))
			return true;
	}
	return false;
}

/* Unless it is given a name, Slurm makes one of its first account or user. */
static const char *
title_of(const Site *site, const Reservation *reservation)
{
	bool is_maintenance = (reservation->flags & FOR_MAINTENANCE) != 0;

	if (site->is_discreet && (contains_any(reservation->name, reservation->accounts) ||
							  contains_any(reservation->name, reservation->users)))
		return is_maintenance ? "A maintenance reservation" : "A reservation";
	return psprintf("%s %s", is_maintenance ? "Maintenance reservation" : "Reservation",
					reservation->name);
}

/* As in "Maintenance reservation firmware holds NODES from A until B". */
static const char *
holding_in_words(const Run *run, const NodeStretch *held, const char *nodes)
{
	const Stretch *stretch = held->stretch;
	const Reservation *reservation = stretch->reservation;
	Window window = stretch_window(stretch, run->engine.now);
	const char *holds = psprintf("%s holds %s%s", title_of(run->site, reservation),
								 held->cpus > 0 ? "cpus of " : "", nodes);

	if (reservation->flags & FLOATS)
		return psprintf("%s from %s ahead, at any time", holds,
						duration_in_words(window.start - run->engine.now));
	return psprintf("%s%s until %s%s", holds,
					window.start > run->engine.now
						? psprintf(" from %s", site_time_in_words(run->site, window.start))
						: "",
					stretch->given.end < END_OF_REPLAY ? site_time_in_words(run->site, window.end)
													   : "further notice",
					stretch->every > 0 ? ", and recurs" : "");
}

static const char *
obstacle_in_words(const Run *run, const PartitionChoice *choice, const NodeStretch *held,
				  const char *nodes)
{
	int64 lead = stretch_window(held->stretch, run->engine.now).start - run->engine.now;

	if (lead <= 0)
		return psprintf("%s.", holding_in_words(run, held, nodes));
	return psprintf("%s. That begins in %s, and the job asks for %s%s.",
					holding_in_words(run, held, nodes), duration_in_words(lead),
					choice_least_time(choice) < choice->duration ? "at least " : "",
					duration_in_words(choice_least_time(choice)));
}

/* Most jobs fit once only repeats are left, which is quick to see. */
bool
is_kept_out_for_good(const Run *run, const PartitionChoice *choice)
{
	const Calendar *calendar = run->site->cluster->calendar;
	int64 start;

	if (choice->barrier != REASON_NONE || calendar == NULL)
		return choice->barrier != REASON_NONE;
	if (search_fits(run->kept_out->later_search, &choice->ask, choice_least_time(choice)))
		return false;
	return search_earliest(run->kept_out->search, &choice->ask, choice_least_time(choice), NEVER,
						   &start) == NULL;
}

const char *
kept_out_in_words(const Run *run, const PartitionChoice *choice)
{
	const Reservation *own = choice->ask.reservation;
	Window window = own ? reservation_window(own, run->engine.now) : (Window){0};

	if (own && !(own->flags & IS_FLEXIBLE) && window.start > run->engine.now &&
		window.start != NEVER)
		return psprintf("It waits for its reservation %s, which begins at %s and ends at %s.",
						own->name, site_time_in_words(run->site, window.start),
						site_time_in_words(run->site, window.end));

	const NodeStretch *held = find_in_the_way(run, run->kept_out->idle, choice);

	if (held)
		return obstacle_in_words(run, choice, held, "nodes that it needs");
	return own ? psprintf("Its reservation %s has too little for it.", own->name)
			   : "Reservations leave too little for it.";
}

const char *
reserved_room_in_words(const Run *run, const PartitionChoice *choice)
{
	NodeAsk heedless = choice->ask;

	heedless.heeds_reservations = false;
	if (run->kept_out == NULL || !search_has_room(run->search, &heedless) ||
		search_fits_unbooked(run->search, &choice->ask, choice_least_time(choice)))
		return NULL;

	const NodeStretch *held = find_in_the_way(run, run->nodes, choice);

	if (held)
		return obstacle_in_words(run, choice, held, "nodes that have room for it now");
	return choice->ask.reservation
			   ? psprintf("What its reservation %s has is in use.", choice->ask.reservation->name)
			   : NULL;
}
