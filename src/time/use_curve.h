/* What all names of a timeline used together, over time. */
#ifndef FAIRSHARE_TIME_USE_CURVE_H
#define FAIRSHARE_TIME_USE_CURVE_H

#include "time/timeline.h"

typedef struct UseCurve
{
	Buckets buckets;
	double *amounts; /* by bucket: rates times seconds */
} UseCurve;

/* This uses the timeline up. */
extern UseCurve use_curve_of(Timeline timeline);

/* Rates times seconds. Use is taken to be even within a bucket. */
extern double use_curve_sum(const UseCurve *curve, Period during);

#endif
