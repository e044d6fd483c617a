/* What jobs used of what they held: the sentences, which the text has too, and the page. */
#ifndef FAIRSHARE_PAGE_EFFICIENCY_PAGE_H
#define FAIRSHARE_PAGE_EFFICIENCY_PAGE_H

#include "job/use.h"
#include "page/frame.h"

typedef struct ShareUse
{
	const char *name; /* NULL for the jobs that have no share */
	int line;		  /* the caller's number for it */
	int level;		  /* from 0 */
	UseFigures figures;
} ShareUse;

/* Its figures are of the part of it that counts. Texts may be NULL. */
typedef struct RunUse
{
	const char *job_id;
	const char *share;
	const char *state;
	const char *partition;
	TimestampTz started;
	double held; /* cpus, GiB, GPUs, or the hours of its limit */
	UseFigures figures;
} RunUse;

typedef VECTOR(RunUse) RunUses;

typedef struct ResourceUse
{
	UseKind kind;
	const char *unit; /* such as core-hours */
	UseFigures all;
	VECTOR(ShareUse) shares; /* depth first, and among siblings the most unused first */
	RunUses runs;			 /* likewise */
} ResourceUse;

/* Cpus, Memory, GPUs or Time limits. */
extern const char *use_heading(UseKind kind);

/* A sentence about what counts as used. */
extern const char *use_note(UseKind kind);

/* A sentence or two for each resource. */
extern Sentences use_findings(const ResourceUse *resources, int count);

extern void efficiency_page_write(StringInfo out, const Frame *frame, Period period,
								  const ResourceUse *resources, int count);

#endif
