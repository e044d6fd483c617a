#include "share/drf/siblings.h"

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
event_level(const Sibling *sibling)
{
	Level level = sibling->level;

	level.height += sibling->rise;
	return level;
}

/* The heaps have their greatest on top. */
static int
compare_waiting(Datum a, Datum b, void *unused)
{
	return compare_levels(((Sibling *) DatumGetPointer(b))->level,
						  ((Sibling *) DatumGetPointer(a))->level);
}

static int
compare_events(Datum a, Datum b, void *unused)
{
	return compare_levels(event_level((Sibling *) DatumGetPointer(b)),
						  event_level((Sibling *) DatumGetPointer(a)));
}

static Sibling *
first_of(binaryheap *heap)
{
	return binaryheap_empty(heap) ? NULL : (Sibling *) DatumGetPointer(binaryheap_first(heap));
}

SiblingQueue *
siblings_new(int members, int width)
{
	SiblingQueue *siblings = palloc0(sizeof(SiblingQueue));

	siblings->width = width;
	siblings->waiting = binaryheap_allocate(members, compare_waiting, NULL);
	siblings->events = binaryheap_allocate(members, compare_events, NULL);
	siblings->rising.rates = new_array(ExactSum, width);
	return siblings;
}

/* Add a group to the rising one, and free it. */
static void
absorb(SiblingQueue *siblings, SiblingGroup *group)
{
	siblings->rising.members += group->members;
	for (int i = 0; i < siblings->width; i++)
	{
		exact_merge(&siblings->rising.rates[i], &group->rates[i]);
		exact_clear(&group->rates[i]);
	}
	pfree(group->rates);
}

void
siblings_reset(SiblingQueue *siblings)
{
	while (siblings->paused.count > 0)
		absorb(siblings, &siblings->paused.items[--siblings->paused.count]);
	for (int i = 0; i < siblings->width; i++)
		exact_clear(&siblings->rising.rates[i]);
	siblings->rising.members = 0;
	binaryheap_reset(siblings->waiting);
	binaryheap_reset(siblings->events);
}

void
siblings_offer(SiblingQueue *siblings, Sibling *sibling)
{
	binaryheap_add(siblings->waiting, PointerGetDatum(sibling));
}

static void
count_in(SiblingQueue *siblings, const Sibling *sibling, int sign)
{
	siblings->rising.members += sign;
	for (int i = 0; i < siblings->width; i++)
		if (sibling->rates[i] != 0)
			exact_add_times(&siblings->rising.rates[i], sibling->rates[i], sign);
}

static const SiblingGroup *
last_paused(const SiblingQueue *siblings)
{
	return siblings->paused.count > 0 ? &siblings->paused.items[siblings->paused.count - 1] : NULL;
}

static void
resume_reached(SiblingQueue *siblings)
{
	while (last_paused(siblings) && !is_below(siblings->rising.level, last_paused(siblings)->level))
		absorb(siblings, &siblings->paused.items[--siblings->paused.count]);
}

/* An event of a paused group lies above its level, so it is due only once that group is resumed. */
Sibling *
siblings_take_due(SiblingQueue *siblings)
{
	Sibling *sibling = first_of(siblings->events);

	resume_reached(siblings);
	if (sibling == NULL || is_below(siblings->rising.level, event_level(sibling)))
		return NULL;
	binaryheap_remove_first(siblings->events);
	count_in(siblings, sibling, -1);
	sibling->joined_at = 0;
	return sibling;
}

/* Let the lowest rise: the group in hand, a paused one, or a new one. */
static void
choose_level(SiblingQueue *siblings)
{
	SiblingGroup *rising = &siblings->rising;
	const Sibling *lowest = first_of(siblings->waiting);

	if (rising->members > 0 && lowest && is_below(lowest->level, rising->level))
	{
		rising->paused_at = ++siblings->clock;
		*vector_push(siblings->paused) = *rising;
		*rising = (SiblingGroup){.rates = new_array(ExactSum, siblings->width)};
	}
	if (rising->members > 0)
		return;
	if (last_paused(siblings) &&
		(lowest == NULL || compare_levels(last_paused(siblings)->level, lowest->level) < 0))
		rising->level = last_paused(siblings)->level;
	else if (lowest)
		rising->level = lowest->level;
	resume_reached(siblings);
}

static double
nearer(double rise, const Level *from, Level to)
{
	return compare_tiers(from, &to) == 0 ? fmin(rise, fmax(to.height - from->height, 0)) : rise;
}

double
siblings_regroup(SiblingQueue *siblings)
{
	const Level *level = &siblings->rising.level;
	Sibling *next;

	choose_level(siblings);
	while ((next = first_of(siblings->waiting)) != NULL && !is_below(*level, next->level))
	{
		CHECK_FOR_INTERRUPTS();
		binaryheap_remove_first(siblings->waiting);
		next->level = *level;
		next->joined_at = ++siblings->clock;
		count_in(siblings, next, 1);
		binaryheap_add(siblings->events, PointerGetDatum(next));
	}
	if (siblings->rising.members == 0)
		return -1;

	double rise = nearer(INFINITY, level, event_level(first_of(siblings->events)));

	if (next)
		rise = nearer(rise, level, next->level);
	return last_paused(siblings) ? nearer(rise, level, last_paused(siblings)->level) : rise;
}

/* Its group is the first that was paused after it joined, or else the rising one. */
double
siblings_risen(const SiblingQueue *siblings, const Sibling *sibling)
{
	int low = 0, high = siblings->paused.count;

	if (sibling->joined_at == 0)
		return 0;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (siblings->paused.items[middle].paused_at < sibling->joined_at)
			low = middle + 1;
		else
			high = middle;
	}

	const SiblingGroup *group =
		low < siblings->paused.count ? &siblings->paused.items[low] : &siblings->rising;

	return fmin(fmax(group->level.height - sibling->level.height, 0), sibling->rise);
}
