/* Quantities and amounts as exact decimals. */
#ifndef FAIRSHARE_BUDGET_MONEY_H
#define FAIRSHARE_BUDGET_MONEY_H

#include "common/compat.h"

#include "utils/numeric.h"

/* Either is NULL where there is none. */
typedef struct Billed
{
	Numeric quantity; /* in hours, to at most six decimals */
	Numeric amount;	  /* to two */
} Billed;

/*
 * The amount is the exact one, rounded half up. The quantity is rounded to the side on which it gives
 * that amount too. The price is of an hour, and may be NULL.
 */
extern Billed billed_for(double seconds, Numeric price);
extern void billed_add(Billed *sum, Billed more);

extern Numeric decimal_of(const char *text);

/* NULL counts for nothing, and is the sum of two such. */
extern Numeric decimal_sum(Numeric a, Numeric b);

/* With all its decimals, or with two. These give NULL for NULL. */
extern const char *decimal_text(Numeric number);
extern const char *decimal_hundredths(Numeric number);

#endif
