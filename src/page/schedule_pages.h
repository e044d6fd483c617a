/* The pages about scheduling: of policies, of scenarios, and of the queue. `rows` is the first of a JSON array. */
#ifndef FAIRSHARE_PAGE_SCHEDULE_PAGES_H
#define FAIRSHARE_PAGE_SCHEDULE_PAGES_H

#include "page/frame.h"
#include "page/replays.h"
#include "page/table.h"
#include "sim/cpus/replay.h"

/* The figures of a replay by processors (replay_page.c). */
extern Replayed replayed_of_schedule(const Schedule *schedule, const char *policy);

/* The one that the others are set against, where the site's own is not known. */
extern const char *usual_policy(Strings policies);

/* As "16 processors, in fair-share order". */
extern const char *processors_words(int64 cpus, bool has_tree);

/* A comparison of policies, which has been judged, on the machine in those words. The period may be empty. */
extern void policy_page_write(StringInfo out, const Frame *frame, Replays replays,
							  const char *machine, Period submitted);

/* The same from a workload. `tree` may be NULL. */
extern void replay_page_write(StringInfo out, const Frame *frame, const Workload *workload,
							  int64 cpus, Strings policies, const ShareTree *tree);

/* Likewise of scenarios; and those of rows, judged (scenario_page.c). */
extern void scenario_page_write(StringInfo out, const Frame *frame, Replays replays,
								bool is_by_partition, Period submitted);
extern Replays replays_of_rows(const JsonNode *rows, bool *is_by_partition);

/* What both pages have (replay_parts.c). It begins with the findings, and how well each partition is replayed. */
extern void replays_begin_page(StringInfo out, const Frame *frame, ReplayGroups groups,
							   bool is_by_partition, Sentences *origin);
extern void table_wait(PageTable *table, const char *heading, const ReplayGroup *group,
					   double seconds);
extern void table_gain(PageTable *table, const ReplayGroup *group, const Replayed *each);
extern void table_observed_bar(PageTable *table, const ReplayGroup *group);
extern void write_policies_explained(StringInfo out, const ReplayGroup *group);

/* The waiting jobs (queue_page.c). */
extern void queue_page_write(StringInfo out, const Frame *frame, const JsonNode *rows);

#endif
