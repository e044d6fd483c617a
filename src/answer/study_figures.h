/* Reading a study's surveys: what one group of jobs counts for in the tree, and against what. */
#ifndef FAIRSHARE_ANSWER_STUDY_FIGURES_H
#define FAIRSHARE_ANSWER_STUDY_FIGURES_H

#include "answer/input/capacity.h"
#include "answer/output/reply.h"
#include "answer/study.h"
#include "time/slices.h"

/* A branch for each of these shares if the tree changes, and else one for the whole tree. */
extern Branches study_branches(const Study *study, Strings tops);

/* A group's present jobs, each charged to a share of the tree. */
extern const ShareUsage *study_usage(const Study *study, JobGroup group, int resource);
extern const ShareResources *study_held(const Study *study, JobGroup group);

/* A group's use over the period, by the keys of its jobs. */
extern Timeline study_timeline(const Study *study, JobGroup group, int resource);

/* A walk through that by shares: stretch by stretch of the tree, or also bucket by bucket. */
extern Slices *study_slices(const Study *study, JobGroup group, int resource);
extern Slices *study_bucket_slices(const Study *study, JobGroup group, int resource);

extern Capacities study_capacities(const Study *study, const JobGroup *group);

/* A line that says what the figures are of. */
extern const char *study_caption(const Study *study, JobGroup group, const Capacities *capacities);

/* For metrics: give the reply the seconds since the latest that is known of the jobs. */
extern void note_data_age(Reply *reply, Study *study);

#endif
