/* The axes of every chart. */
#ifndef FAIRSHARE_PAGE_AXIS_H
#define FAIRSHARE_PAGE_AXIS_H

#include "common/times.h"

/* SVG for a few ticks at round times of the calendar, with their labels. It fits any width from 240 px. */
extern const char *time_axis(Period period, pg_tz *zone);

/* A round number that is no less than the greatest value, and has a round half. */
extern double value_axis_top(double greatest);

#endif
