/* Merging a load's shares with those that are kept, and whether that would rewrite a known past. It runs no SQL. */
#ifndef FAIRSHARE_ANSWER_SHARE_MERGING_H
#define FAIRSHARE_ANSWER_SHARE_MERGING_H

#include "answer/input/shares.h"

#include "utils/jsonb.h"

/* What a share is for some time. Its text is in the server's encoding. */
typedef struct Version
{
	const char *name;
	const char *parent;
	double weight;
	Jsonb *options;
	Period stated; /* its valid_from and valid_to */
	Period holds;
} Version;

typedef VECTOR(Version) Versions;

typedef enum Side
{
	KEPT,
	FRESH,
	MERGED,
	SIDES
} Side;

/* A time that there is none of is DT_NOBEGIN. */
typedef struct Merging
{
	NameTable shares; /* the payload is Versions for each side, in order of time */
	const DatedShares *sides[SIDES];
	TimestampTz present;  /* whose tree the table is to hold */
	TimestampTz latest;	  /* the last change that is kept, until then */
	TimestampTz one_date; /* that all of the file's rows have */
	TimestampTz dated;	  /* of what the file does not date, such as a share that it lacks */
} Merging;

/* A share of which a known past would be lost. */
typedef struct Rewrite
{
	const char *name; /* NULL if none would */
	TimestampTz since;
	TimestampTz change; /* that is kept, and is later */
} Rewrite;

static inline Versions *
sides_of(const Merging *merging, int share)
{
	return name_payload(&merging->shares, merging->shares.entries.items[share]);
}

/* Add the side KEPT or FRESH. This checks its rows, and finds when each holds. */
extern void merging_add_side(Merging *merging, Side side, Versions versions);

/* After both: find the times, and make the side MERGED. `now` dates what the file does not. */
extern void merging_merge(Merging *merging, Versions fresh, TimestampTz now);

/* The earliest, if the fresh shares come out of order. */
extern Rewrite merging_first_rewrite(const Merging *merging);

/* Whether the fresh tree is the one that is kept for its time, such as that of an old snapshot. */
extern bool merging_is_kept_already(const Merging *merging);

/* An error if one of the new trees is no tree. */
extern void merging_check_trees(const Merging *merging, Versions fresh);

#endif
