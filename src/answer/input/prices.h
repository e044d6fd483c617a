/* The prices of an invoice, from a file or a table. */
#ifndef FAIRSHARE_ANSWER_PRICES_H
#define FAIRSHARE_ANSWER_PRICES_H

#include "answer/input/counted.h"
#include "time/buckets.h"

typedef struct GivenPrices
{
	const char *source;	  /* for messages */
	const char *row_word; /* line, or row */
	PriceList list;		  /* in the server's encoding */
} GivenPrices;

/* Read them once their file has come, and add to the question's needs. Only an invoice has any. */
extern void prices_need(Question *question);

/* The resources to count. Unless the option `resource` chooses, cpus and GPUs are among them even without a price. */
extern Strings prices_resources(const Jobs *jobs);

/* Give the prices the names that are counted, and check that the jobs have the columns by which they differ. */
extern void prices_meet_jobs(const Jobs *jobs, const Counting *counting);

/* Add an edge wherever a price begins or ends. `prices` may be NULL. */
extern void prices_cut(const GivenPrices *prices, Buckets *buckets);

/* Such as "prices.csv, line 3". */
extern const char *price_place(const GivenPrices *prices, const Price *price);

#endif
