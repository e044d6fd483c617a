/*
 * Charts of use over time, against the pledge. No text is inside a drawing that scales, so none
 * shrinks on a phone: the plot stretches, and the axes are elements of their own.
 */
#ifndef FAIRSHARE_PAGE_CHART_H
#define FAIRSHARE_PAGE_CHART_H

#include "common/times.h"

#define MAX_POINTS 124

/* A period in a few stretches, of which only the last is much shorter than the others. */
typedef struct Points
{
	int count;
	TimestampTz edges[MAX_POINTS + 1];
} Points;

/* Average rates. */
typedef struct Series
{
	double used[MAX_POINTS];
	double pledged[MAX_POINTS];
	double previous[MAX_POINTS]; /* in the period that is compared */
	int previous_points;		 /* that it has */
} Series;

/* What all charts of a page have in common. */
typedef struct Charts
{
	const Points *points;
	const char *axis;			   /* of time, as SVG */
	const char *axis_id;		   /* by which a sketch refers to it */
	const char *times[MAX_POINTS]; /* of each point, in words */
} Charts;

/* This writes what they share. */
extern Charts *charts_begin(StringInfo out, const Points *points, pg_tz *zone, const char *id);

/* With both axes, and figures where the pointer rests. `caption` is HTML. */
extern void chart_draw(StringInfo out, const Charts *charts, const char *caption, const char *unit,
					   const Series *series);

/* In a few hundred bytes, with at most so many points. */
extern void chart_sketch(StringInfo out, const Charts *charts, const char *unit,
						 const Series *series, int points);

#endif
