/* Which jobs a plan must not start now, since the scheduler does not. docs/queue.md has the rules. */
#ifndef FAIRSHARE_ANSWER_HOLDS_H
#define FAIRSHARE_ANSWER_HOLDS_H

#include "answer/verdicts.h"

typedef struct Hold
{
	Holdback holdback;
	bool is_doubted;
	PlanRow before; /* if it has a detail: the plan's own explanation, which stands */
} Hold;

/* By job of the set. It sets the site's `held_until`. */
extern const Hold *holds_find(const Waiting *waiting, Site *site);

/* The seconds for which a waiting job has been eligible, as far as the input has seen it. */
extern int64 seconds_waited(const Waiting *waiting, const StoredJob *job);

#endif
