/* Figures and names for people to read: in charts, pages and sentences. */
#ifndef FAIRSHARE_DISPLAY_H
#define FAIRSHARE_DISPLAY_H

#include "common/times.h"

typedef struct Figure
{
	char text[24];
} Figure;

/* Three significant digits with a metric suffix: 0.25, 980, 12.3k, 4M. */
extern Figure display_amount(double amount);

/* A ratio as a whole percent: 124%. */
extern Figure display_percent(double ratio);

/* A date on a zone's wall clock, with the time unless it is midnight. */
extern Figure display_time_in(TimestampTz time, pg_tz *zone);

/* A name with its control characters spelled out, as \x1b or \u202e, so that it stays on its line and in its place. */
extern const char *display_name(const char *name);

/* The columns that text takes on a terminal. */
extern int display_width(const char *text);

#endif
