/* Figures and lists in words, for the sentences of plans, answers and pages. */
#ifndef FAIRSHARE_SIM_NODES_WORDS_H
#define FAIRSHARE_SIM_NODES_WORDS_H

#include "resource/resources.h"

/* 1 d 2 h, 90 s. */
extern const char *duration_in_words(int64 seconds);

/* From a resource's units: 24, or for a size its GiB. */
extern const char *units_in_words(const char *name, double units);

/* The same with its noun: 1 cpu, 1.5 GiB of memory. */
extern const char *amount_in_words(const char *name, double units);

/* 3 jobs, 1 node. */
extern const char *count_in_words(int64 count, const char *noun);

/* a, b and c. */
extern const char *list_in_words(const char *const *items, int count);

/* A list of which only the first are named. All zeroes is an empty one. */
typedef struct FewNames
{
	const char *first[4];
	int count; /* of all */
} FewNames;

extern void few_add(FewNames *few, const char *name);

/* a, b, c and d; or a, b, c and 5 more. */
extern const char *few_in_words(FewNames few);

#endif
