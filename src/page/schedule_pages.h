/* Pages about scheduling. Those of rows take a JSON array of them. */
#ifndef FAIRSHARE_PAGE_SCHEDULE_PAGES_H
#define FAIRSHARE_PAGE_SCHEDULE_PAGES_H

#include "page/given.h"
#include "sim/cpus/replay.h"

/* A comparison of policies. `tree` may be NULL. */
extern void replay_page_write(StringInfo out, const Frame *frame, const Workload *workload,
							  int64 cpus, Strings policies, const ShareTree *tree);

/* A comparison of scenarios, for the jobs that were submitted in a period, which may be empty (scenario_page.c). */
extern void scenario_page_write(StringInfo out, const Frame *frame, const JsonNode *rows,
								Period submitted);

/* The waiting jobs (queue_page.c). */
extern void queue_page_write(StringInfo out, const Frame *frame, const JsonNode *rows);

/* Whether a wait is shorter than the one that it is set against, by enough to say so. */
extern bool is_shorter(double wait, double base);

/* How it differs: "12% shorter", or "the same". */
extern const char *change_words(double wait, double base);

/* Shorter is bluer. `longest` fills the bar. */
extern Gauge wait_gauge(double wait, double base, double longest);

#endif
