/* The text of `check`: the largest shortfalls first, and the small ones in one sentence. */
#ifndef FAIRSHARE_ANSWER_SHORTFALLS_H
#define FAIRSHARE_ANSWER_SHORTFALLS_H

#include "answer/output/reply.h"

/* Of one starved share. Amounts are in the resource's unit. */
typedef struct StarvedShare
{
	const char *name;
	const char *sentence;
	const Counted *resource;
	double lacks;	  /* what it is entitled to, less what it runs */
	double blocked;	  /* what it has in jobs that are held, dependent or deferred */
	bool is_told;	  /* or else it is old news, and only gives the scale */
	const char *noun; /* of its amounts, as in its sentence if that has one; or NULL */
	int position;	  /* among all, for ties */
} StarvedShare;

typedef VECTOR(StarvedShare) StarvedShares;

/* This sorts them. */
extern void print_shortfalls(Reply *reply, StarvedShares shortfalls);

/* The note about their blocked jobs, for the end of the text. */
extern void print_blocked(Reply *reply, StarvedShares shortfalls);

#endif
