/*
 * Slurm books whole nodes, for many jobs. EASY books just what the first job of each partition needs,
 * and that mostly stays the same from pass to pass, so it is kept.
 */
#include "sim/nodes/bookings.h"

#include "sim/nodes/preemption.h"

typedef struct Booking
{
	NodeJob *job;
	const PartitionChoice *choice;
	Allotment *allotments; /* NULL if it has none */
	int64 start;
	int licence_taken;
} Booking;

struct Bookings
{
	Run *run;
	bool takes_whole_nodes;
	VECTOR(Booking) promised;
	int made;			  /* the first so many of those */
	VECTOR(Booking) kept; /* of the last pass that made any, in order */
};

Bookings *
bookings_new(Run *run)
{
	Bookings *bookings = palloc(sizeof(Bookings));

	*bookings = (Bookings){run, run->site->settings.policy == POLICY_SLURM};
	return bookings;
}

void
bookings_promise(Bookings *bookings, NodeJob *job, const PartitionChoice *choice)
{
	*vector_push(bookings->promised) = (Booking){job, choice};
}

static void
drop_kept(Bookings *bookings, int from)
{
	while (bookings->kept.count > from)
		allotments_free(bookings->kept.items[--bookings->kept.count].allotments);
}

/* A job that started in its turn may have taken its place. */
static bool
still_fits(const Nodes *nodes, const Booking *booking)
{
	return booking->allotments != NULL && booking->start > nodes->now &&
		   allotments_fit(nodes, &booking->choice->ask, booking->allotments, booking->start,
						  choice_least_time(booking->choice));
}

/* Each depends on those before it, so none is of use after the first that differs. */
static bool
take_kept(Bookings *bookings, Booking *booking)
{
	Booking *kept =
		bookings->made < bookings->kept.count ? &bookings->kept.items[bookings->made] : NULL;

	if (kept && kept->job == booking->job && kept->choice == booking->choice &&
		(booking->job->licences == NULL || !bookings->run->site->settings.books_licences) &&
		still_fits(bookings->run->nodes, kept))
	{
		*booking = *kept;
		kept->allotments = NULL;
		return true;
	}
	drop_kept(bookings, bookings->made);
	return false;
}

void
bookings_make(Bookings *bookings)
{
	Run *run = bookings->run;
	int64 window = run->site->settings.backfill_window;
	int64 until = window == NO_DURATION ? NEVER : run->engine.now + window + 1;

	for (; bookings->made < bookings->promised.count; bookings->made++)
	{
		Booking *booking = &bookings->promised.items[bookings->made];
		const PartitionChoice *choice = booking->choice;

		CHECK_FOR_INTERRUPTS();

		/* In a plan, a job that cannot yet pre-empt enough is booked for when it could. */
		if (run->preemption && run->is_first_pass)
			preemption_look_past(run, choice);
		if (!take_kept(bookings, booking))
			booking->allotments = run_earliest(run, booking->job, choice, until, &booking->start,
											   &booking->licence_taken);
		if (booking->allotments == NULL)
			continue;
		if (bookings->takes_whole_nodes)
			for (Allotment *allotment = booking->allotments; allotment; allotment = allotment->next)
				allotment->amounts[SLOT_SEATS] = ALL_SEATS;
		nodes_book(run->nodes, booking->allotments, booking->start,
				   booking->start + choice_least_time(choice));
		run_book_licences(run, booking->job, booking->licence_taken, booking->start,
						  choice_least_time(choice), 1);
		if (choice->checks && !bookings->takes_whole_nodes)
			checks_book(choice->checks, choice->amounts, booking->start);
	}
	if (run->preemption)
		preemption_look_past(run, NULL);
}

void
bookings_forget(Bookings *bookings)
{
	drop_kept(bookings, 0);
}

void
bookings_lift(Bookings *bookings)
{
	if (bookings->made > 0)
		drop_kept(bookings, 0);
	for (int i = 0; i < bookings->made; i++)
	{
		const Booking *booking = &bookings->promised.items[i];
		const PartitionChoice *choice = booking->choice;

		nodes_unbook(bookings->run->nodes, booking->allotments, booking->start,
					 booking->start + choice_least_time(choice));
		if (booking->allotments)
			run_book_licences(bookings->run, booking->job, booking->licence_taken, booking->start,
							  choice_least_time(choice), -1);
		if (choice->checks)
			checks_book(choice->checks, choice->amounts, NEVER);
		if (bookings->takes_whole_nodes)
			allotments_free(booking->allotments);
		else
			*vector_push(bookings->kept) = *booking;
	}
	bookings->promised.count = bookings->made = 0;
}

static bool
may_move_earlier(const Nodes *nodes, const Booking *booking, const Allotment *released)
{
	if (!job_is_waiting(booking->job))
		return true;

	const NodeAsk *ask = &booking->choice->ask;

	for (const Allotment *allotment = released; allotment; allotment = allotment->next)
	{
		int end = allotment->first + allotment->nodes;

		for (int node = next_member(ask->set->members, NULL, allotment->first, end); node < end;
			 node = next_member(ask->set->members, NULL, nodes_state(nodes, node)->end, end))
			if (node_earliest(nodes_state(nodes, node), ask, nodes->now,
							  choice_least_time(booking->choice), booking->start) != NEVER)
				return true;
	}
	return false;
}

void
bookings_note_release(Bookings *bookings, const Allotment *allotments)
{
	for (int i = 0; i < bookings->kept.count; i++)
		if (may_move_earlier(bookings->run->nodes, &bookings->kept.items[i], allotments))
			drop_kept(bookings, i);
}
