/* What every page has around its body: a title, findings, caveats, and when and from what it was made. */
#ifndef FAIRSHARE_PAGE_FRAME_H
#define FAIRSHARE_PAGE_FRAME_H

#include "page/given.h"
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
	const char *answer; /* whose page it is, as the subcommand is called */

	/* Pages that are joined into one document have one head and one end. */
	bool follows;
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

#endif
