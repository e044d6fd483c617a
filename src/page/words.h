/* Figures and times as a page writes them: whole, without exponents, and for anyone to read. */
#ifndef FAIRSHARE_PAGE_WORDS_H
#define FAIRSHARE_PAGE_WORDS_H

#include "common/times.h"

/* To three digits, but never coarser than 1: 0.00516, 12.3, 1,234,567. NaN is empty. */
extern const char *number_words(double number);

/* A decimal with commas between its thousands. NULL is empty. */
extern const char *decimal_words(const char *decimal);

/* A ratio as a whole percent, or to two digits below 10%: 124%, 0.45%. */
extern const char *percent_words(double ratio);

/* 1 job, 1,200 jobs. */
extern const char *count_words(double count, const char *noun);

/* A share's name, or for NULL "(no share)". */
extern const char *share_words(const char *name);

typedef struct TimeUnit
{
	const char *name;
	double seconds;
} TimeUnit;

/* The one in which a length of time reads best. */
extern TimeUnit time_unit_for(double seconds);

/* The number alone. Thousandths of the unit are as fine as anyone reads. */
extern const char *time_in_unit_words(double seconds, TimeUnit unit);

/* 45 seconds, 2.5 hours. */
extern const char *seconds_words(double seconds);

extern struct pg_tm wall_time(TimestampTz time, pg_tz *zone);

/* 2026-11-08 14:05, and 2026-11-08. */
extern const char *minute_words(TimestampTz time, pg_tz *zone);
extern const char *day_words(TimestampTz time, pg_tz *zone);

/* To begin a sentence: "In November 2026", "From 3 November 2026 to 9 November 2026". */
extern const char *period_words(Period period, pg_tz *zone);

extern const char *month_name(int month);

/* With its first letter as a capital, and as none. */
extern const char *capitalized(const char *text);
extern const char *uncapitalized(const char *text);

#endif
