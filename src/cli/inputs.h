/* The shares and the jobs, as every subcommand but load needs them. */
#ifndef FAIRSHARE_CLI_INPUTS_H
#define FAIRSHARE_CLI_INPUTS_H

#include "jobs.h"
#include "options.h"
#include "session.h"

/*
 * Connect, open the jobs for that purpose, and bind $tree. For a replay or a plan without shares it is NULL.
 * The queries that follow see the database at one moment, and cannot write.
 */
extern void inputs_open(const char *purpose, JobsWanted wanted);

/* Its first step, which reads no jobs. It may be taken ahead, for the server to check options. */
extern void inputs_connect(void);

/* Instead of that: connect, and bind $tree alone. */
extern void shares_open(void);

/* After either, for a plan: bind $usage to sshare's RawUsage. Without any it is NULL, and this false. */
extern bool bind_past_usage(void);

/* An expression over jobs.query: the share that a job is charged to. */
extern const char *charged_share(void);

/* The same by another tree than $tree. */
extern const char *share_charged_in(const char *tree);

/* The same for a timeline that the share_dated functions charge. */
extern const char *chargeable_names(void);

/* Of a table's jobs with `has_gap`. Of a file's, the reader speaks. */
#define HAS_GAP "with NULL for cpus, GPUs or memory, which counts as none"

/* Unless it is given, a tree is made up. */
typedef enum TreeSource
{
	TREE_GIVEN,
	TREE_OF_GRANTS,
	TREE_OF_JOBS,
} TreeSource;

extern TreeSource tree_source(void);

/* An expression for the tree in which all shares of the jobs weigh the same. */
extern const char *tree_of_jobs(void);

#endif
