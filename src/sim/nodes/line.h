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
#ifndef FAIRSHARE_SIM_NODES_LINE_H
#define FAIRSHARE_SIM_NODES_LINE_H

#include "sim/nodes/ranks.h"

/* It repeats what a pass needs to step over it. */
typedef struct Entry
{
	NodeJob *job;	  /* NULL once it is known to wait no more */
	int64 no_room_at; /* the last scan that found no room for it */
	int32 partition;
	int32 tier;
	Reach least; /* of its choice's ask */
	Choice *choice;
	int64 priority;
	int32 number;
	int32 series; /* the first of the jobs in a row that limits and throttles treat alike */
	struct LineFile *file;
	int64 lift;		/* 0 unless its tier and priority are a floor's (precedence.h) */
	int32 own_tier; /* before any lift */
	bool preempts;
	int64 kept_out_until; /* as its choice's, once a pass has seen that */
} Entry;

/* Entries in order. Without ranks, the whole line is one. */
typedef struct LineFile
{
	VECTOR(Entry) entries;
	int first;	   /* those before it are gone */
	int gone;	   /* of the others, those that are known to be */
	int last_gone; /* none of those lies after it */
	int32 tier;
	int32 share; /* a leaf of the tree, or NO_SHARE */
	bool is_untidy;
	struct Line *line;
} LineFile;

typedef struct Line
{
	const Site *site;
	Ranks *ranks;			   /* or NULL */
	VECTOR(LineFile *) files;  /* those that are not empty */
	int ranked;				   /* the first so many of them are in order */
	VECTOR(LineFile *) untidy; /* that a job has left */
	NameTable all_files;	   /* by tier and share */
	int waiting;			   /* jobs */
	int *by_partition;		   /* entries */
	int busy_partitions;	   /* that have any */
	const NodeJob *newest;	   /* or NULL */
	int32 series;			   /* of that one */
	struct Floor *floors;	   /* by QOS, or NULL */
} Line;

/* How far a walk along the line has come. */
typedef struct LinePlace
{
	const Line *line;
	int next_file;
	Entry *next;
	const Entry *end;
} LinePlace;

static inline Entry *
line_next(LinePlace *place)
{
	while (place->next == place->end)
	{
		if (place->next_file == place->line->files.count)
			return NULL;

		const LineFile *file = place->line->files.items[place->next_file++];

		place->next = file->entries.items + file->first;
		place->end = file->entries.items + file->entries.count;
	}
	return place->next++;
}

/* Step over the entries of this one's series that follow it. It is the last that line_next gave. */
extern void line_skip_series(LinePlace *place, const Entry *entry);

#define line_foreach(each, whole)                                                                  \
	for (LinePlace place_ = {whole}; place_.line; place_.line = NULL)                              \
		for (Entry * (each); ((each) = line_next(&place_)) != NULL;)

extern void line_init(Line *line, const Site *site, Ranks *ranks);

/* In its place or, for a line that is about to be sorted, at the end. */
extern void line_add(Line *line, NodeJob *job, bool in_place);

/* The job waits no more. Its entries go as they are met. */
extern void line_leave(Line *line, NodeJob *job, Stage stage);

extern void line_note_untidy(LineFile *file);

/* Whether its job waits no more. If so, line_tidy will drop it. */
static inline bool
entry_is_gone(Entry *entry)
{
	if (entry->job && !job_is_waiting(entry->job))
	{
		entry->job = NULL;
		line_note_untidy(entry->file);
		entry->file->gone++;
		entry->file->last_gone =
			Max(entry->file->last_gone, (int) (entry - entry->file->entries.items));
	}
	return entry->job == NULL;
}

/* Close the gaps; put the entries in order of their choices' priorities; and the files in that of rank. */
extern void line_tidy(Line *line);
extern void line_sort(Line *line);
extern void line_rank(Line *line);

#endif
