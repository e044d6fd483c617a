/* Which jobs count, by the options `partition`, `qos` and `status`; and the groups of `by`. */
#ifndef FAIRSHARE_ANSWER_SELECTION_H
#define FAIRSHARE_ANSWER_SELECTION_H

#include "answer/input/jobs.h"

/* Whether one of those options is given. */
extern bool selection_narrows(const Question *question);

/* An error if the jobs lack a column that they need. */
extern void selection_check(const Jobs *jobs);

/* A waiting job may name several partitions, and counts in each. */
extern bool job_is_selected(const Question *question, const JobRecord *job);

/* The same for one of those options. */
extern bool job_passes(const Question *question, OptionId filter, const JobRecord *job);

/* A value of one of them. If no job has it, it is probably misspelt. */
typedef struct SoughtValue
{
	OptionId filter;
	const char *value;
	bool is_found;
} SoughtValue;

typedef VECTOR(SoughtValue) Sought;

/* Begin with the values that the options have, show it each job, and then give the caveats. */
extern Sought sought_by_filters(const Question *question);
extern void sought_note(const Sought *sought, const JobRecord *job);
extern void sought_tell(const Sought *sought, Question *question);

/* The jobs that get one result. */
typedef struct JobGroup
{
	OptionId by;	   /* OPTION_PARTITION or OPTION_QOS; OPTIONS if there is one result for all */
	const char *value; /* NULL for the jobs that have none */
} JobGroup;

typedef VECTOR(JobGroup) JobGroups;

extern OptionId grouped_by(const Question *question);
extern bool job_is_in_group(const JobRecord *job, JobGroup group);

/* Add the groups that a job is in to a set of their values, and make the list from that. It is never empty. */
extern void groups_note(NameTable *values, const Question *question, const JobRecord *job);
extern JobGroups groups_listed(const NameTable *values, const Question *question);

/* The partitions whose nodes are the group's; none for all. */
extern Strings group_partitions(const Question *question, const JobGroup *group);

/* The filters and the group in words, such as "partition gpu"; NULL if there are none. */
extern const char *selection_in_words(const Question *question, JobGroup group);

#endif
