/* What is counted: some resources, each with its unit. */
#ifndef FAIRSHARE_ANSWER_COUNTED_H
#define FAIRSHARE_ANSWER_COUNTED_H

#include "answer/input/jobs.h"
#include "answer/input/tariff.h"

#define NEEDS_WEIGHTS "billing needs weights, such as %s CPU=1,Mem=0.25G,GRES/gpu=8"

#define MAX_COUNTED 16
#define GIBIBYTE (1024 * MEBIBYTE)

typedef struct Counted
{
	const char *name;
	const char *noun; /* such as GPUs; NULL if the input does not say what its amounts are */
	const char *unit; /* that, or what the option `unit` says */
	const char *unit_over_time; /* such as GPU-hours */
	bool is_cpu;				/* then a job's amount is its `amount` */
	bool is_size;				/* then amounts are in GiB */
	bool is_compared;			/* in shares over several resources */
} Counted;

typedef struct Counting
{
	int count;
	Counted items[MAX_COUNTED]; /* in order of name */
	const Tariff *tariff;		/* if billing is among them */
} Counting;

#define for_each_counted(resource, counting)                                                       \
	for (const Counted *(resource) = (counting)->items;                                            \
		 (resource) < (counting)->items + (counting)->count; (resource)++)

/* Of resources by their canonical names, with no units yet. */
extern Counting *counting_new(Strings names);

/* The same with their units, once it is checked that the jobs show them. */
extern Counting *counting_open(const Jobs *jobs, Strings names);

/* Likewise where others are counted already, which alone the option `unit` speaks of. */
extern Counting *counting_open_beside(const Jobs *jobs, Strings names, const Counting *first);

/* Its canonical name. A type of GPU may be spelt in any letter case, and is counted in lower case. */
extern const char *resource_as_counted(Span name);

/* Those names of the ones in the option `resource`. */
extern Strings resources_asked_for(const Question *question);

/* For NULL, the first. */
extern const Counted *counting_find(const Counting *counting, const char *name);

/* Its place among the items, or -1. */
extern int counting_place(const Counting *counting, const char *name);

/* In its unit. */
extern double counted_amount(const Counted *resource, const Resources *value);

/* For the column `unit`. */
extern const char *unit_label(const Counted *resource, bool over_time);

/* Such as "core-hours and GPU-hours"; NULL if that is not known. */
extern const char *counting_in_words(const Counting *counting, bool over_time);

/* Efficiency is of the resources that the jobs turn out to have, unless some are named. */
static inline bool
counts_what_is_there(const Question *question)
{
	return asks_for(question, EFFICIENCY) && !option_given(question, OPTION_RESOURCE);
}

static inline bool
counts(const Counted *resource, const char *name)
{
	return strcmp(resource->name, name) == 0;
}

/* Whether it is counted only in case the jobs show some. */
static inline bool
is_counted_if_any(const Question *question, const char *name)
{
	return counts_what_is_there(question) ||
		   (question->needs.gpus_if_any && strcmp(name, "gpu") == 0);
}

static inline bool
counts_gpus(const Counted *resource)
{
	return counts(resource, "gpu") || resource_is_gpu_type(resource->name);
}

#endif
