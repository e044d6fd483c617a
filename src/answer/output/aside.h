/* What an answer prints that is not its function's rows: sums, tables and lines of its own. */
#ifndef FAIRSHARE_ANSWER_ASIDE_H
#define FAIRSHARE_ANSWER_ASIDE_H

#include "answer/output/reply.h"

extern const Described no_labels[];

/* Go on with new rows: these columns of text, and then these of float8. The names have spaces between. */
extern void reply_other_rows(Reply *reply, const char *texts, const char *numbers);

/* Of an answer whose rows are sentences: one of them, which is a line of its text too. */
extern void reply_line(Reply *reply, const char *sentence);

/* Gauges without labels, and a value for each. NaN has no series. */
extern void print_sums(Reply *reply, const char *prefix, const Described *gauges,
					   const double *values);

/* Add to the count of two labels, which may be NULL. The payload of the table is a double. */
extern void pair_count(NameTable *counts, const char *first, const char *second, double count);

/* Go on with those counts as the rows, in order, and with these metrics of two labels and one gauge. */
extern void rows_of_pairs(Reply *reply, const NameTable *counts, const Metrics *metrics);

/* A time for people, on the session's clock, by a format of to_char. NULL for an infinite one. */
extern const char *time_as(TimestampTz time, const char *format);

#define DAY_ALONE "YYYY-MM-DD"
#define MINUTE_ALONE DAY_ALONE " HH24:MI"
#define ZONED_MINUTE MINUTE_ALONE " TZ"

/* To the second, on the same clock. */
extern const char *wall_clock(TimestampTz time);

#endif
