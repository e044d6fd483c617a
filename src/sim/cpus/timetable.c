/*
 * The changes are kept sorted in pages. A small machine's fit in one, which is scanned like an
 * array. On a large one a change moves only its own page, and a search steps over whole pages.
 */
#include "sim/cpus/timetable.h"

#define PAGE_CHANGES 64

typedef struct CpuChange
{
	int64 time;
	int64 cpus; /* never 0 */
} CpuChange;

typedef struct TimetablePage
{
	int64 last; /* the time of its last change; no page is empty */
	int64 sum;
	int64 lowest; /* of its running sums, if `measured` */
	int64 highest;
	bool measured;
	int count;
	CpuChange *changes;
} TimetablePage;

static TimetablePage *
insert_page(Timetable *timetable, int position)
{
	*vector_insert(timetable->pages, position) =
		(TimetablePage){.changes = palloc(PAGE_CHANGES * sizeof(CpuChange))};
	return &timetable->pages.items[position];
}

static void
remove_changes(Timetable *timetable, TimetablePage *page, int first, int count)
{
	page->count -= count;
	page->measured = false;
	memmove(page->changes + first, page->changes + first + count,
			(page->count - first) * sizeof(CpuChange));
	if (page->count > 0)
	{
		page->last = page->changes[page->count - 1].time;
		return;
	}
	pfree(page->changes);

	ptrdiff_t position = page - timetable->pages.items;

	vector_remove(timetable->pages, position);
}

static void
split_page(Timetable *timetable, int position)
{
	TimetablePage *upper = insert_page(timetable, position + 1), *lower = upper - 1;

	upper->count = lower->count = PAGE_CHANGES / 2;
	memcpy(upper->changes, lower->changes + lower->count, upper->count * sizeof(CpuChange));
	for (int i = 0; i < upper->count; i++)
		upper->sum += upper->changes[i].cpus;
	upper->last = lower->last;
	lower->sum -= upper->sum;
	lower->last = lower->changes[lower->count - 1].time;
	lower->measured = false;
}

/* The page for a time, with room for one more change. Both searches are free of branches. */
static TimetablePage *
page_for(Timetable *timetable, int64 time)
{
	int position = 0;

	if (timetable->pages.count == 0)
		return insert_page(timetable, 0);
	for (int span = timetable->pages.count; span > 1; span -= span / 2)
		position += span / 2 & -(timetable->pages.items[position + span / 2 - 1].last < time);
	if (timetable->pages.items[position].count == PAGE_CHANGES)
	{
		split_page(timetable, position);
		position += timetable->pages.items[position].last < time;
	}
	return &timetable->pages.items[position];
}

void
timetable_change_later(Timetable *timetable, int64 time, int64 cpus)
{
	TimetablePage *page = page_for(timetable, time);
	int at = 0;

	for (int span = page->count + 1; span > 1; span -= span / 2)
		at += span / 2 & -(page->changes[at + span / 2 - 1].time < time);
	page->sum += cpus;
	page->measured = false;

	if (at == page->count || page->changes[at].time != time)
	{
		memmove(page->changes + at + 1, page->changes + at, (page->count - at) * sizeof(CpuChange));
		page->count++;
		page->changes[at] = (CpuChange){time, cpus};
		page->last = page->changes[page->count - 1].time;
		return;
	}
	page->changes[at].cpus += cpus;
	if (page->changes[at].cpus == 0)
		remove_changes(timetable, page, at, 1);
}

void
timetable_advance(Timetable *timetable, int64 now)
{
	timetable->now = now;
	while (timetable->pages.count > 0 && timetable->pages.items[0].changes[0].time <= now)
	{
		TimetablePage *page = timetable->pages.items;
		int passed = 0;

		for (; passed < page->count && page->changes[passed].time <= now; passed++)
		{
			timetable->held += page->changes[passed].cpus;
			page->sum -= page->changes[passed].cpus;
		}
		remove_changes(timetable, page, 0, passed);
	}
}

/* Whether all through a page, what is held stays on the side of `most` that it begins on. */
static inline bool
stays_on_one_side(TimetablePage *page, int64 held, int64 most)
{
	if (!page->measured)
	{
		int64 sum = 0;

		page->lowest = page->highest = 0;
		for (int i = 0; i < page->count; i++)
		{
			sum += page->changes[i].cpus;
			page->lowest = Min(page->lowest, sum);
			page->highest = Max(page->highest, sum);
		}
		page->measured = true;
	}
	return held + page->lowest > most || held + page->highest <= most;
}

static inline int64
end_within(int64 start, int64 duration, int64 until)
{
	return (int128) start + duration < until ? start + duration : until;
}

Opening
timetable_earliest(const Timetable *timetable, int64 from, int64 most, int64 duration, int64 until)
{
	TimetablePage *page = timetable->pages.items,
				  *end = page ? page + timetable->pages.count : NULL;
	int64 held = timetable->held;
	int i = 0;

	for (; page < end && page->last <= from; page++)
		held += page->sum;
	for (; page < end && page->changes[i].time <= from; i++)
		held += page->changes[i].cpus;

	/* The opening in hand, if any, is good once nothing before `enough` has closed it. */
	Opening opening = {held <= most ? from : NEVER, held};
	int64 enough = held <= most ? end_within(from, duration, until) : until;

	for (bool first = true; page < end; page++, i = 0, first = false)
	{
		if (!first && page->last < enough && stays_on_one_side(page, held, most))
		{
			held += page->sum;
			continue;
		}
		for (; i < page->count; i++)
		{
			const CpuChange *change = &page->changes[i];

			if (change->time >= enough)
				return (Opening){Min(opening.start, until), opening.held};
			held += change->cpus;
			if (held > most)
			{
				opening.start = NEVER;
				enough = until;
			}
			else if (opening.start == NEVER)
			{
				opening = (Opening){change->time, held};
				enough = end_within(change->time, duration, until);
			}
		}
	}
	return (Opening){Min(opening.start, until), opening.held};
}
