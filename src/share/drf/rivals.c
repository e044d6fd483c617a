#include "share/drf/rivals.h"

static int
compare_tiers(const Level *a, const Level *b)
{
	return a->weighted != b->weighted ? three_way(a->weighted, b->weighted)
									  : three_way(b->priority, a->priority);
}

static int
compare_levels(Level a, Level b)
{
	int order = compare_tiers(&a, &b);

	return order != 0 ? order : three_way(a.height, b.height);
}

/* Whether `a` is below `b` by more than rounding. */
static bool
is_below(Level a, Level b)
{
	a.height += NEARLY * fabs(a.height);
	return compare_levels(a, b) < 0;
}

static Level
event_level(const Rival *rival)
{
	Level level = rival->level;

	level.height += rival->rise;
	return level;
}

/* The heaps have their greatest on top. */
static int
compare_waiting(Datum a, Datum b, void *unused)
{
	return compare_levels(((Rival *) DatumGetPointer(b))->level,
						  ((Rival *) DatumGetPointer(a))->level);
}

static int
compare_events(Datum a, Datum b, void *unused)
{
	return compare_levels(event_level((Rival *) DatumGetPointer(b)),
						  event_level((Rival *) DatumGetPointer(a)));
}

static Rival *
first_of(binaryheap *heap)
{
	return binaryheap_empty(heap) ? NULL : (Rival *) DatumGetPointer(binaryheap_first(heap));
}

Rivals *
rivals_new(int members, int width)
{
	Rivals *rivals = palloc0(sizeof(Rivals));

	rivals->width = width;
	rivals->waiting = binaryheap_allocate(members, compare_waiting, NULL);
	rivals->events = binaryheap_allocate(members, compare_events, NULL);
	rivals->rising.rates = new_array(ExactSum, width);
	return rivals;
}

/* Add a group to the rising one, and free it. */
static void
absorb(Rivals *rivals, Group *group)
{
	rivals->rising.members += group->members;
	for (int i = 0; i < rivals->width; i++)
	{
		exact_merge(&rivals->rising.rates[i], &group->rates[i]);
		exact_clear(&group->rates[i]);
	}
	pfree(group->rates);
}

void
rivals_reset(Rivals *rivals)
{
	while (rivals->paused.count > 0)
		absorb(rivals, &rivals->paused.items[--rivals->paused.count]);
	for (int i = 0; i < rivals->width; i++)
		exact_clear(&rivals->rising.rates[i]);
	rivals->rising.members = 0;
	binaryheap_reset(rivals->waiting);
	binaryheap_reset(rivals->events);
}

void
rivals_offer(Rivals *rivals, Rival *rival)
{
	binaryheap_add(rivals->waiting, PointerGetDatum(rival));
}

static void
count_in(Rivals *rivals, const Rival *rival, int sign)
{
	rivals->rising.members += sign;
	for (int i = 0; i < rivals->width; i++)
		if (rival->rates[i] != 0)
			exact_add_times(&rivals->rising.rates[i], rival->rates[i], sign);
}

static const Group *
last_paused(const Rivals *rivals)
{
	return rivals->paused.count > 0 ? &rivals->paused.items[rivals->paused.count - 1] : NULL;
}

static void
resume_reached(Rivals *rivals)
{
	while (last_paused(rivals) && !is_below(rivals->rising.level, last_paused(rivals)->level))
		absorb(rivals, &rivals->paused.items[--rivals->paused.count]);
}

/* An event of a paused group lies above its level, so it is due only once that group is resumed. */
Rival *
rivals_take_due(Rivals *rivals)
{
	Rival *rival = first_of(rivals->events);

	resume_reached(rivals);
	if (rival == NULL || is_below(rivals->rising.level, event_level(rival)))
		return NULL;
	binaryheap_remove_first(rivals->events);
	count_in(rivals, rival, -1);
	rival->joined_at = 0;
	return rival;
}

/* Let the lowest rise: the group in hand, a paused one, or a new one. */
static void
choose_level(Rivals *rivals)
{
	Group *rising = &rivals->rising;
	const Rival *lowest = first_of(rivals->waiting);

	if (rising->members > 0 && lowest && is_below(lowest->level, rising->level))
	{
		rising->paused_at = ++rivals->clock;
		*vector_push(rivals->paused) = *rising;
		*rising = (Group){.rates = new_array(ExactSum, rivals->width)};
	}
	if (rising->members > 0)
		return;
	if (last_paused(rivals) &&
		(lowest == NULL || compare_levels(last_paused(rivals)->level, lowest->level) < 0))
		rising->level = last_paused(rivals)->level;
	else if (lowest)
		rising->level = lowest->level;
	resume_reached(rivals);
}

static double
nearer(double rise, const Level *from, Level to)
{
	return compare_tiers(from, &to) == 0 ? fmin(rise, fmax(to.height - from->height, 0)) : rise;
}

double
rivals_regroup(Rivals *rivals)
{
	const Level *level = &rivals->rising.level;
	Rival *next;

	choose_level(rivals);
	while ((next = first_of(rivals->waiting)) != NULL && !is_below(*level, next->level))
	{
		CHECK_FOR_INTERRUPTS();
		binaryheap_remove_first(rivals->waiting);
		next->level = *level;
		next->joined_at = ++rivals->clock;
		count_in(rivals, next, 1);
		binaryheap_add(rivals->events, PointerGetDatum(next));
	}
	if (rivals->rising.members == 0)
		return -1;

	double rise = nearer(INFINITY, level, event_level(first_of(rivals->events)));

	if (next)
		rise = nearer(rise, level, next->level);
	return last_paused(rivals) ? nearer(rise, level, last_paused(rivals)->level) : rise;
}

/* Its group is the first that was paused after it joined, or else the rising one. */
double
rivals_risen(const Rivals *rivals, const Rival *rival)
{
	int low = 0, high = rivals->paused.count;

	if (rival->joined_at == 0)
		return 0;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (rivals->paused.items[middle].paused_at < rival->joined_at)
			low = middle + 1;
		else
			high = middle;
	}

	const Group *group = low < rivals->paused.count ? &rivals->paused.items[low] : &rivals->rising;

	return fmin(fmax(group->level.height - rival->level.height, 0), rival->rise);
}
