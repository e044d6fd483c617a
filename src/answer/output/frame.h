/* What an answer's page says of itself: its title, what it was made from and when, and its caveats. */
#ifndef FAIRSHARE_ANSWER_FRAME_H
#define FAIRSHARE_ANSWER_FRAME_H

#include "answer/input/selection.h"
#include "page/frame.h"

/*
 * Make it last, since it has the caveats so far. `title` serves without that option. The pages of the groups,
 * written one after another, are one document. `groups` may be NULL, for one page of all jobs.
 */
extern Frame frame_of(const Question *question, const char *title, const JobGroups *groups,
					  int group);

#endif
