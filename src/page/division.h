/* How the nodes' time divides over a period, and that in words. */
#ifndef FAIRSHARE_PAGE_DIVISION_H
#define FAIRSHARE_PAGE_DIVISION_H

#include "common/text.h"

/* Amounts times hours, and NaN where they are not known. */
typedef struct Division
{
	double total; /* the sum of the next three */
	double down;
	double planned_down;
	double up; /* likewise */
	double used;
	double reserved;
	double idle;
} Division;

/* A sentence. Unless `shows_use`, it says nothing of any job. */
extern const char *division_words(const Division *division, const char *unit, bool shows_use,
								  const char *(*number)(double) );

#endif
