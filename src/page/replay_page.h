/* A comparison of policies as a page. */
#ifndef FAIRSHARE_PAGE_REPLAY_PAGE_H
#define FAIRSHARE_PAGE_REPLAY_PAGE_H

#include "page/page.h"
#include "replay/replay.h"

/* `tree` may be NULL. */
extern void replay_page_write(StringInfo out, const char *title, const Workload *workload,
							  int64 cpus, Strings policies, const ShareTree *tree);

#endif
