/* What a study shows to be missing from its figures, or to be a slip in the input. Each gives the caveats that are due. */
#ifndef FAIRSHARE_ANSWER_CAVEATS_H
#define FAIRSHARE_ANSWER_CAVEATS_H

#include "answer/study.h"

/* The jobs that a survey leaves out, and the slips in the options that it shows. */
extern void check_survey(Study *study, const Survey *survey, const Shown *shown);

/* Those jobs alone. */
extern void check_left_out(const Study *study, const Survey *survey, const Shown *shown);

/* False for a generic resource of which a site's past jobs cannot tell. */
extern bool site_accounts_for(Question *question, const Counted *resource);

#define NOT_ACCOUNTED                                                                              \
	"AccountingStorageTRES lacks \"%s\", so sacct does not show what past jobs had of it"

/* Whether the jobs cover a period (coverage.c) */

/*
 * The part of a period of which a site has all jobs. A long job may have begun before it, but the others of that
 * time are missing. If there is no such part, all of it.
 */
extern Period covered_part(const Question *question, Period period);

/* The buckets that begin at `origin`, cut to such a part. The first may be short. */
extern Buckets covered_buckets(TimestampTz origin, Period during, Interval width);

/* If the jobs of none of the study's period are known, it is left without groups, or refused. */
extern void withhold_if_unknown(Study *study, const char *period);

/* Both of the next two, and gaps between the jobs. The period `is_named` if the user chose it. */
extern void check_period(Study *study, const char *period, bool is_named);

/* By the time that a site's jobs were asked for. Returns false if that leaves it open. */
extern bool check_window(Question *question, Period during, const char *period);

/* Whether the runs of the past are all there, and have their ends. */
extern void check_runs(Study *study, bool is_named);

/* Whether the jobs' names that the tree lacks look like a slip (strays.c) */
extern void check_present_strays(const Study *study, JobGroup group, const ShareUsage *usage);
extern void check_past_strays(const Study *study, JobGroup group);
extern void check_budget_strays(const Study *study);

/* The same for the shares of grants, which the ledger has beside its tree. */
extern void check_grant_strays(Question *question, const char *source, const Ledger *ledger);

/* Whether any share is valid in the period. check_past_strays includes this. */
extern void check_past_tree(const Study *study);

/* Whether the present makes sense (understood.c) */

/* False if none of the jobs can be placed by its status and share. */
extern bool check_understood(const Study *study, const ShareUsage *usage);

/* That the option `now` does not take the statuses back in time. */
extern void check_now(const Study *study);

#endif
