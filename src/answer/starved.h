/* The shares that have work queued, and run less than a fraction of what they are entitled to. */
#ifndef FAIRSHARE_ANSWER_STARVED_H
#define FAIRSHARE_ANSWER_STARVED_H

#include "answer/study.h"
#include "share/alerts.h"

/* What each share is entitled to of one resource. Amounts are in bytes or whole units. */
typedef struct Due
{
	const Counted *resource;
	const char *named; /* in the messages; NULL for plain amounts */
	Entitlements entitlements;
} Due;

typedef VECTOR(Due) Dues;

/* After study_present. A resource of which nothing is shared out has none. */
extern Dues dues_find(const Study *study, const JobGroup *group);

/* The topmost of them that are starved, within `under` unless that is NULL. */
extern ShareAlerts dues_unmet(const Question *question, const Due *due, const char *under);

/* How many more there would be without the option `depth`. */
extern int dues_hidden(const Question *question, const Due *due, const char *under);

#endif
