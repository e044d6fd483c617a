/*
 * The waiting jobs in the order in which they are tried: by tier, rank, priority and submission. A job
 * is there once for each of its partitions.
 */
#ifndef FAIRSHARE_SCHEDULE_LINE_H
#define FAIRSHARE_SCHEDULE_LINE_H

#include "schedule/ranks.h"

/* It repeats what a pass needs to step over it. */
typedef struct Entry
{
	NodeJob *job;	  /* NULL once it is known to wait no more */
	int64 no_room_at; /* the last scan that found no room for it */
	int32 partition;
	int32 tier;
	Reach least;
	Choice *choice;
	int64 priority;
	int32 rank;
	int32 number;
	int32 share; /* a leaf of the tree, or NO_SHARE */
} Entry;

typedef struct Line
{
	VECTOR(Entry) entries;
	int first;	 /* those before it are gone */
	int gone;	 /* of the others, those that are known to be */
	int waiting; /* jobs */
	int *by_partition;
	int busy_partitions;

	/* For ranking */
	int *ranks; /* by share of the tree */
	VECTOR(int) shares;
	VECTOR(Entry) spare;
} Line;

#define line_foreach(entry, line)                                                                  \
	for (Entry * (entry) = (line)->entries.items + (line)->first;                                  \
		 (entry) < (line)->entries.items + (line)->entries.count; (entry)++)

extern Line line_new(const Site *site);

/* In its place or, for a line that is about to be sorted, at the end. */
extern void line_add(Line *line, const Site *site, NodeJob *job, bool in_place);

/* The job waits no more. Its entries go as they are met. */
extern void line_leave(Line *line, NodeJob *job, Stage stage);

static inline bool
entry_is_gone(Line *line, Entry *entry)
{
	if (entry->job && !job_is_waiting(entry->job))
	{
		entry->job = NULL;
		line->gone++;
	}
	return entry->job == NULL;
}

/* After a pass that has met the entries before `end`. This and the next two move the entries. */
extern void line_tidy(Line *line, const Entry *end);

/* By the choices' priorities; and by the ranks of the shares. */
extern void line_sort(Line *line);
extern void line_rank(Line *line, const Site *site, const Ranks *ranks);

#endif
