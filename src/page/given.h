/* What all pages are given: their frame, and rows that other functions returned. */
#ifndef FAIRSHARE_PAGE_GIVEN_H
#define FAIRSHARE_PAGE_GIVEN_H

#include "common/times.h"
#include "page/html.h"

/* Texts may be NULL, and times NO_TIME. */
typedef struct Frame
{
	const char *title;
	const char *source;
	const char *zone_name;
	pg_tz *zone;
	TimestampTz made;
	TimestampTz at; /* what "now" is */
	Sentences caveats;
	bool follows; /* another page in one document, which has one head and one end */
	bool is_followed;
} Frame;

/* The first keys of every page's options, and the frame from those members. */
#define FRAME_KEYS "title", "source", "timezone", "made", "at", "caveats"
#define FRAME_MEMBERS 6

/* The title and the zone serve where the options have none. The zone may be NULL, for UTC. */
extern Frame frame_read(const JsonNode *const *members, const char *title, const char *zone);

/* A page opens with its findings and their caveats, and then what they are of and when they were made. */
extern void page_begin(StringInfo out, const Frame *frame, const Sentences *findings,
					   const Sentences *origin);
extern void page_end(StringInfo out, const Frame *frame);

/* 2026-11-08 14:05 (UTC) */
extern const char *frame_moment(const Frame *frame, TimestampTz time);

/* When the page was made, and from what, as far as that is known. */
extern void frame_say_origin(const Frame *frame, Sentences *origin);

/* When the jobs of a replay were submitted. */
extern void frame_say_submitted(const Frame *frame, Period period, Sentences *origin);

/* A member that is absent or null gives NaN, or NO_TIME. So does an infinite time. */
extern double given_number(const JsonNode *node);
extern TimestampTz given_time(const JsonNode *node);

/* Empty unless both ends are given. */
extern Period given_period(const JsonNode *from, const JsonNode *to);

/* The first of an array's rows, or NULL. A row may have more columns than a page reads. */
extern const JsonNode *given_rows(const JsonNode *array);

#define rows_foreach(row, first)                                                                   \
	for (const JsonNode *(row) = (first); (row) != NULL; (row) = (row)->next)

/* NULL if it is null; an error if the row has no such column, and one is required. */
extern const JsonNode *row_column(const JsonNode *row, const char *name, bool required);
extern const char *row_text(const JsonNode *row, const char *name, bool required);

static inline double
row_number(const JsonNode *row, const char *name, bool required)
{
	return given_number(row_column(row, name, required));
}

static inline TimestampTz
row_time(const JsonNode *row, const char *name)
{
	return given_time(row_column(row, name, false));
}

/* From a number of them, or an interval. */
extern double row_seconds(const JsonNode *row, const char *name, bool required);

#endif
