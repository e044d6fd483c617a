/* How long jobs really waited: the figures for each share with all below it. */
#ifndef FAIRSHARE_SIM_NODES_WAITS_H
#define FAIRSHARE_SIM_NODES_WAITS_H

#include "job/wait.h"
#include "share/ledger.h"
#include "sim/nodes/jobs.h"

typedef struct Wait
{
	int64 length;
	int line;
} Wait;

/* The ledger's one column has the jobs that are still waiting. */
typedef struct WaitBook
{
	Ledger *ledger;
	VECTOR(Wait) waits;
} WaitBook;

/* The tree may be NULL. */
extern WaitBook wait_book_new(const ShareTree *tree);

/* A list without items lets every job pass. */
typedef struct WaitFilter
{
	Strings partitions;
	Strings qos;
} WaitFilter;

extern void wait_book_add_set(WaitBook *book, const JobSet *set, Period period,
							  const WaitFilter *filter);

/* Without jobs, each wait is NO_DURATION. */
typedef struct WaitFigures
{
	int64 jobs;
	int64 mean;
	int64 median;
	int64 p95;
	int64 longest;
	int64 waiting;
} WaitFigures;

static inline double
wait_seconds(int64 wait)
{
	return wait == NO_DURATION ? NAN : (double) wait / USECS_PER_SEC;
}

/* By line of the ledger, and after the last those of all jobs. It uses the book up. */
extern WaitFigures *wait_book_figures(WaitBook *book);

#endif
