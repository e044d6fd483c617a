/* Dividing one capacity down the tree, by guarantees, priorities and weights. */
#ifndef FAIRSHARE_SHARE_DIVISION_H
#define FAIRSHARE_SHARE_DIVISION_H

#include "share/families.h"

typedef enum ShareLimit
{
	LIMIT_WEIGHT,
	LIMIT_DEMAND,
	LIMIT_MAX,
	LIMIT_MIN,
	LIMIT_PRIORITY,
} ShareLimit;

extern const char *const share_limit_names[];

/* What a division goes by. The arrays are by share. */
typedef struct DivisionRules
{
	const ShareFamilies *families; /* from share_families_by_priority */
	const double *min;
	const double *max;
	bool additive; /* a share's weighted part comes on top of its guarantee, and else includes it */
} DivisionRules;

extern ShareFamilies share_families_by_priority(const ShareTree *tree);

/*
 * Fill `given` and `limited_by`, which are by share and start as zeroes. `own` is what each host
 * wants for itself and serves first, by share plus one. If it is NULL, every leaf wants all.
 */
extern void share_divide(const DivisionRules *rules, double capacity, const double *own,
						 double *given, ShareLimit *limited_by);

#endif
