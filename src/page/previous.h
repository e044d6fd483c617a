/* What was used in the period that another is compared with, and the change in words. */
#ifndef FAIRSHARE_PAGE_PREVIOUS_H
#define FAIRSHARE_PAGE_PREVIOUS_H

#include "common/times.h"
#include "share/ledger.h"

/* Of one resource, in amounts times hours. */
typedef struct UseChange
{
	const char *unit;
	double used;
	double previous;
} UseChange;

/* "Use was 12% higher than in October 2026, when it was 500 core-hours." */
extern const char *change_words(const UseChange *changes, int count, Period compared, pg_tz *zone,
								const char *(*number)(double) );

/* +1,200 and -3.5; and +12%, which is empty if nothing was used before. */
extern const char *signed_words(double number);
extern const char *growth_words(double used, double previous);

#endif
