/* The figures of one replay on nodes: the waits of each group of its jobs, and what they used of the nodes. */
#ifndef FAIRSHARE_ANSWER_NODE_REPLAY_H
#define FAIRSHARE_ANSWER_NODE_REPLAY_H

#include "answer/rerun.h"
#include "page/replays.h"

/* What all replays of a question have alike. */
typedef struct ReplayBasis
{
	Question *question;
	RerunJobs jobs;
	const PastNodes *past;
	bool has_partitions;
	bool shows_memory; /* what the jobs do not tell has no utilization */
	bool shows_gpus;
	NameTable partitions; /* of the jobs in the baseline; their ids are their numbers */
	int *partition_of;	  /* by job */
	MemoryContext context;
} ReplayBasis;

static inline const char *
basis_partition(const ReplayBasis *basis, int number)
{
	return name_table_name(&basis->partitions, basis->partitions.entries.items[number]).data;
}

/* Whether the options ask for the waits in that partition. */
extern bool basis_shows(const ReplayBasis *basis, int partition);

/* By partition, in the basis's context; NaN where no job starts. */
extern const double *node_replay_means(const ReplayBasis *basis, Rerun rerun);

/* Add a copy of `model` with its figures for each group. Returns the jobs of those that never start. */
extern Unstarted node_replay_measure(const ReplayBasis *basis, const Scheduling *scheduling,
									 const Site *site, Rerun rerun, Replayed model,
									 Replays *replays);

#endif
