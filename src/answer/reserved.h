/* The time that was reserved for shares, and that their jobs did not use. */
#ifndef FAIRSHARE_ANSWER_RESERVED_H
#define FAIRSHARE_ANSWER_RESERVED_H

#include "answer/study_figures.h"

/*
 * For each resource that is counted, a timeline by share with the buckets of the study's period; NULL where
 * that is not known.
 */
typedef struct Reserved
{
	const void *timelines[MAX_COUNTED];
} Reserved;

extern Reserved reserved_find(const Study *study, JobGroup group, const Capacities *capacities);

/* One of those on the study's shares. */
extern Slices *reserved_slices(const Study *study, const void *timeline);

/* Whether the group has all the jobs of its nodes. */
extern bool group_fills_nodes(const Study *study, JobGroup group);

#endif
