/*
 * Which jobs a plan must not start now, since the scheduler does not. A reason that waiting cannot cure always holds.
 * Any other cause holds if the plan finds only other jobs in the way. A lack of room holds if the plan would start
 * the job now, unless the room came free since the last backfill pass.
 */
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
