/*
 * The records of a JSON file, one at a time, however it is cut into lines and pieces.
 *
 * A record is an object: one of several that follow each other, or an element of a list. A list is
 * an array that is the whole file, or that a document such as {"meta": …, "jobs": […]} has under
 * one of the keys that Slurm uses.
 */
#ifndef FAIRSHARE_READ_JSON_STREAM_H
#define FAIRSHARE_READ_JSON_STREAM_H

#include "common/json.h"
#include "read/lines.h"

/* Where a stream stands. All zeroes is the top of a file. */
typedef struct JsonPlace
{
	int32 documents; /* that are open, one inside the other */
	int32 list;		 /* 0 outside any; else which it is */
} JsonPlace;

typedef struct JsonRecord
{
	const char *list;	  /* its key; "" for a bare array, and outside any */
	const JsonNode *node; /* NULL where a list begins */
} JsonRecord;

/* Whether the text begins as such a file does. It may starve. */
extern bool json_stream_begins(Lines *lines);

/* Take one step. Returns false if that gave neither a record nor a list's beginning. */
extern bool json_stream_take(Lines *lines, JsonPlace *place, JsonRecord *record);

/* At the end of the file: an error if it stops inside a list or a document. */
extern void json_stream_close(Lines *lines, const JsonPlace *place);

/* The member that a path such as "time.start" names; NULL if it is absent or null, as `node` may be. */
extern const JsonNode *json_at(const JsonNode *node, const char *path);

#endif
