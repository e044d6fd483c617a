/*
 * A Slurm site's files: with --site those of a snapshot, and otherwise what Slurm's commands print.
 * Only what is asked for is run or opened. Read each to its end before opening the next.
 *
 * The extension reads them. The command itself looks only at what a snapshot needs, which is taken
 * without a server: the cluster's name, what is private, and what is purged.
 */
#ifndef FAIRSHARE_CLI_SITE_H
#define FAIRSHARE_CLI_SITE_H

#include "cli/input/input.h"

typedef enum SiteFile
{
	SITE_TIME,
	SITE_CONFIG,
	SITE_NODES,
	SITE_PARTITIONS,
	SITE_JOBS,
	SITE_PRESENT_RESERVATIONS,
	SITE_LICENCES,
	SITE_ASSOC,
	SITE_QOS,
	SITE_SSHARE,
	SITE_SACCT,
	SITE_STEPS,
	SITE_EVENTS,
	SITE_RESERVATIONS,
	SITE_WINDOW, /* a snapshot that was made by hand lacks these two */
	SITE_HIDDEN,
	SITE_FILES,
} SiteFile;

/* In seconds since 1970, without its end. */
typedef struct Window
{
	int64 from;
	int64 to;
} Window;

/* It warns if Slurm's PrivateData hides a part of the file. */
extern Input *site_open(SiteFile file);

/* The file that has most of the share tree. */
extern Input *site_open_tree(void);

/* All of a file that is small, which is read only once. */
extern const char *site_text(SiteFile file);

/* Slurm lacks only one that it refuses to show, which gets a warning. */
extern bool site_has(SiteFile file);

/* Its name in a snapshot. This is safe in a signal handler. */
extern const char *site_file_name(SiteFile file);

/* The present: that of the snapshot, or when this was first asked. */
extern int64 site_time(void);

/* What a period means, as the extension works it out (ask.c). */
extern Window ask_window(const char *period);

/* Say what sacct is to be asked for, before it is opened. A snapshot has what it has. */
extern void site_ask_for(Window window);

/* Likewise after that. sacct leaves out the steps that lie outside the window, even those of a job within it. */
extern void site_ask_for_steps(Window window);

#endif
