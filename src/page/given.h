/* Reading what a page is given as JSON: its options, and the rows that other functions returned. */
#ifndef FAIRSHARE_PAGE_GIVEN_H
#define FAIRSHARE_PAGE_GIVEN_H

#include "common/times.h"

/* A member that is absent or null gives NaN, or NO_TIME. So does an infinite time. */
extern double given_number(const JsonNode *node);
extern TimestampTz given_time(const JsonNode *node);

/* Empty unless both ends are given. */
extern Period given_period(const JsonNode *from, const JsonNode *to);

/* The first of an array's rows, or NULL. A row may have more columns than a page reads. */
extern const JsonNode *given_rows(const JsonNode *array);

#define rows_foreach(row, first)                                                                   \
	for (const JsonNode *(row) = (first); (row) != NULL; (row) = (row)->next)

/* Whether it is an error that a row has no such column. Any column may be null. */
typedef enum ColumnNeed
{
	MAY_BE_ABSENT,
	MUST_BE_THERE,
} ColumnNeed;

/* NULL if it is null or absent. */
extern const JsonNode *row_column(const JsonNode *row, const char *name, ColumnNeed need);
extern const char *row_text(const JsonNode *row, const char *name, ColumnNeed need);

static inline double
row_number(const JsonNode *row, const char *name, ColumnNeed need)
{
	return given_number(row_column(row, name, need));
}

static inline TimestampTz
row_time(const JsonNode *row, const char *name)
{
	return given_time(row_column(row, name, MAY_BE_ABSENT));
}

/* From a number of them, or an interval. */
extern double row_seconds(const JsonNode *row, const char *name, ColumnNeed need);

#endif
