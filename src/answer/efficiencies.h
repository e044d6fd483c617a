/* What each share's jobs used of what they held, for `efficiency` and for pages. */
#ifndef FAIRSHARE_ANSWER_EFFICIENCIES_H
#define FAIRSHARE_ANSWER_EFFICIENCIES_H

#include "answer/lines.h"
#include "answer/output/reply.h"
#include "answer/study.h"
#include "page/efficiency_page.h"

/*
 * Add use to the needs of a question about a period. Call it last in `prepare`. The survey of study_period then
 * has the use of the cpus, memory and GPUs that it counts.
 */
extern void use_needs(Question *question);

/* Once the past jobs have come: the time of the ended runs whose steps are needed. It ends after it starts only if there are any. */
extern Period steps_window(const Question *question);

/* In amounts times hours, up the tree. */
typedef struct Efficiencies
{
	const Ledger *ledger;		  /* only for its lines */
	int above;					  /* the levels that the whole tree has above the ledger's */
	UseFigures *lines[USE_KINDS]; /* NULL for a resource that is not counted */
	UseFigures all[USE_KINDS];	  /* if its `measured` is 0, no use of it is known */
} Efficiencies;

/* Of what lay within `under` at the time, or for NULL of all. NULL if the study's period has no use. */
extern const Efficiencies *efficiencies_find(const Study *study, JobGroup group, const char *under);

/* The rest is for the answers of `efficiency`. */
extern void prepare_efficiency(Question *question);

typedef struct UseStudy
{
	Study *study;
	Counting shown; /* the resources that get rows, with the time among them */
	UseKind kinds[USE_KINDS];
} UseStudy;

/* It has surveyed the period. */
extern UseStudy *use_study_open(Question *question);

/* Give the resource those of the listed shares that had any. `figures` is by line. */
extern void order_shares(ResourceUse *resource, const Listing *listing, const UseFigures *figures);

/* The reply's pages, by the option `split` (efficiency_split.c). */
extern void write_efficiency_split(Reply *reply, const UseStudy *use);

/* A line that says what the figures are of. It begins with `what`. */
extern const char *use_caption(const Study *study, JobGroup group, const char *what);

/* The caveats of a resource whose figures are these. */
extern void check_use(const Study *study, UseKind kind, UseFigures all);

#endif
