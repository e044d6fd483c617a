/* What both answers of `replay` say of their baseline and their gains: as columns, and as text. */
#ifndef FAIRSHARE_ANSWER_JUDGEMENT_H
#define FAIRSHARE_ANSWER_JUDGEMENT_H

#include "answer/output/reply.h"
#include "page/replays.h"

#define JUDGEMENT_COLUMNS                                                                          \
	"baseline_policy baseline_mean_wait baseline_ratio beside_free_room least_gain most_gain verdict by_partition"

/* clang-format off */
#define JUDGEMENT_GAUGES \
	{"baseline_ratio", "The baseline's mean wait over the observed one."}, \
	{"beside_free_room", "Fraction of the real waiting that was beside free room."}, \
	{"least_gain", "Fraction of the mean wait that is saved, at least."}, \
	{"most_gain", "Fraction of the mean wait that is saved, at most."}
/* clang-format on */

extern void rows_judgement(Rows *rows, const Replayed *each, const ReplayGroup *group);

/* Before the tables: how well the baselines give the real waits. */
extern void print_likenesses(Reply *reply, ReplayGroups groups, bool is_by_partition);

/* After a group's table: each gain, and which is best. */
extern void print_gains(Reply *reply, const ReplayGroup *group, bool is_by_partition);

#endif
