/*
 * The site that load keeps beside a table of jobs: a row for each of its files, but for the past jobs,
 * which are the table's. An answer about that table gets them as it would a snapshot's.
 */
#ifndef FAIRSHARE_ANSWER_LOADED_SITE_H
#define FAIRSHARE_ANSWER_LOADED_SITE_H

#include "answer/input/tables.h"

#define SITE_SUFFIX "_site"

/* The comment of a table of shares that was last loaded from a site. */
#define SHARES_OF_SITE "The present tree of shares, which fairshare load keeps from Slurm"

typedef struct LoadedSite
{
	const UserTable *table;
	uint32 kinds;	  /* that it gives */
	bool is_snapshot; /* it came by --site, and not by --slurm */
	TimestampTz loaded;
	pg_tz *zone;			/* in which its jobs were read */
	const char *queued_ids; /* as SQL, once the table's rows of those jobs are on the pile */
} LoadedSite;

/* That of the question's table of jobs, or NULL. */
extern LoadedSite *loaded_site_find(Question *question);

/* Take its file of the kind that is coming, if it has one. */
extern void loaded_site_give(Question *question, FileKind kind);

/* A row of such a table. It has no name if there is none. */
extern TextFile loaded_site_file(const UserTable *table, FileKind kind);

extern bool shares_are_of_site(const UserTable *table);

#endif
