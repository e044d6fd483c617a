/*
 * The waiting jobs in the order in which they are tried. A job has an entry for each of its
 * choices.
 *
 * Those in an advance reservation go first, and then a higher tier. Within a tier, a site with
 * priority weights goes by falling priority. One with only a tree goes by the ranks of the jobs'
 * shares. One with neither goes by the priorities that the jobs came with, and those without come
 * last. Ties go by submission and then id.
 *
 * Ranks change with every start. So where they count, each tier and share has a section of its
 * own, and only the sections move.
 */
#ifndef FAIRSHARE_SIM_NODES_WAITING_LINE_H
#define FAIRSHARE_SIM_NODES_WAITING_LINE_H

#include "sim/nodes/ranks.h"

/* It repeats what a pass needs to step over it. */
typedef struct LineEntry
{
	NodeJob *job;	  /* NULL once it is known to wait no more */
	int64 no_room_at; /* the last scan that found no room for it */
	int32 partition;
	int32 tier;
	Reach least; /* of its choice's ask */
	PartitionChoice *choice;
	int64 priority;
	int32 number;
	int32 series; /* the first of the jobs in a row that limits and throttles treat alike */
	struct LineSection *section;
	int64 lift;		/* 0 unless its tier and priority are a floor's (precedence.h) */
	int32 own_tier; /* before any lift */
	bool preempts;
	int64 kept_out_until; /* as its choice's, once a pass has seen that */
} LineEntry;

/* Entries in order. Without ranks, the whole line is one. */
typedef struct LineSection
{
	VECTOR(LineEntry) entries;
	int first;	   /* those before it are gone */
	int gone;	   /* of the others, those that are known to be */
	int last_gone; /* none of those lies after it */
	int32 tier;
	int32 share; /* a leaf of the tree, or NO_SHARE */
	bool is_untidy;
	struct WaitingLine *line;
} LineSection;

typedef struct WaitingLine
{
	const Site *site;
	Ranks *ranks;					/* or NULL */
	VECTOR(LineSection *) sections; /* those that are not empty */
	int ranked;						/* the first so many of them are in order */
	VECTOR(LineSection *) untidy;	/* that a job has left */
	NameTable all_sections;			/* by tier and share */
	int waiting;					/* jobs */
	int *by_partition;				/* entries */
	int busy_partitions;			/* that have any */
	const NodeJob *newest;			/* or NULL */
	int32 series;					/* of that one */
	struct Floor *floors;			/* by QOS, or NULL */
} WaitingLine;

/* How far a walk along the line has come. */
typedef struct LinePlace
{
	const WaitingLine *line;
	int next_section;
	LineEntry *next;
	const LineEntry *end;
} LinePlace;

static inline LineEntry *
line_next(LinePlace *place)
{
	while (place->next == place->end)
	{
		if (place->next_section == place->line->sections.count)
			return NULL;

		const LineSection *section = place->line->sections.items[place->next_section++];

		place->next = section->entries.items + section->first;
		place->end = section->entries.items + section->entries.count;
	}
	return place->next++;
}

/* Step over the entries of this one's series that follow it. It is the last that line_next gave. */
extern void line_skip_series(LinePlace *place, const LineEntry *entry);

#define line_foreach(each, whole)                                                                  \
	for (LinePlace place_ = {whole}; place_.line; place_.line = NULL)                              \
		for (LineEntry * (each); ((each) = line_next(&place_)) != NULL;)

extern void line_init(WaitingLine *line, const Site *site, Ranks *ranks);

/* In its place or, for a line that is about to be sorted, at the end. */
extern void line_add(WaitingLine *line, NodeJob *job, bool in_place);

/* The job waits no more. Its entries go as they are met. */
extern void line_leave(WaitingLine *line, NodeJob *job, Stage stage);

extern void line_note_untidy(LineSection *section);

/* Whether its job waits no more. If so, line_tidy will drop it. */
static inline bool
entry_is_gone(LineEntry *entry)
{
	if (entry->job && !job_is_waiting(entry->job))
	{
		entry->job = NULL;
		line_note_untidy(entry->section);
		entry->section->gone++;
		entry->section->last_gone =
			Max(entry->section->last_gone, (int) (entry - entry->section->entries.items));
	}
	return entry->job == NULL;
}

/* Close the gaps; put the entries in order of their choices' priorities; and the sections in that of rank. */
extern void line_tidy(WaitingLine *line);
extern void line_sort(WaitingLine *line);
extern void line_rank(WaitingLine *line);

#endif
