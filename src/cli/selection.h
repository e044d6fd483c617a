/* Which jobs count (--partition, --qos, --status, --by), and which shares are shown (--under). */
#ifndef FAIRSHARE_CLI_SELECTION_H
#define FAIRSHARE_CLI_SELECTION_H

#include "options.h"

/* After inputs_open. It narrows jobs.query, and binds $members and $partitions. */
extern void selection_open(void);

/* Instead of that: check the filters and bind $members, but leave jobs.query whole. */
extern void selection_check(void);

/* After selection_check: narrow jobs.query by that filter, if it is given. */
extern void selection_keep(OptionId id);

/* What a row of jobs.whole must meet to be in jobs.query. */
extern const char *selection_condition(void);

/* Whether some jobs may be left out. */
extern bool selection_narrows(void);

/* Go on to the next result of --by, and bind $group. Without the option there is one result. */
extern bool selection_next(void);

/* The filters and the group in words, such as "partition gpu"; NULL if there are none. */
extern const char *selection_caption(void);

/* For a row with a share's name and parent: whether it is shown, and the parent that is. */
#define IS_SHOWN "($under IS NULL OR name = ANY ($members))"
#define SHOWN_PARENT "CASE WHEN name IS DISTINCT FROM $under THEN parent END"

/* An expression over the rows that are shown: their rank, without gaps that would tell of others. */
extern const char *shown_rank(void);

/* Before selection_open: `values` is an array of partitions, QOS or statuses, as that option takes. */
extern void warn_of_unused(OptionId id, const char *values);

#endif
