/* The findings of a comparison of replays, for its text and its page. A figure never follows a name directly. */
#include "page/replays.h"

/* Of more replays that lose jobs, the others are only counted. */
#define MOST_LOSERS 3

TimeUnit
replay_group_unit(const ReplayGroup *group)
{
	return time_unit_for(fmax(group->baseline->waits.mean, group->baseline->observed.mean));
}

static const char *
wait_words(double seconds, TimeUnit unit)
{
	const char *number = number_words(seconds / unit.seconds);

	/* The unit's name is a plural. */
	if (strcmp(number, "1") == 0)
		return psprintf("1 %.*s", (int) strlen(unit.name) - 1, unit.name);
	return psprintf("%s %s", number, unit.name);
}

const char *
replayed_name(const Replayed *each, const ReplayGroup *group)
{
	if (each->scenario == NULL)
		return each->policy;
	for_each_replayed(other, group)
		if (each->policy && other->policy && strcmp(other->policy, each->policy) != 0)
			return psprintf("%s, %s", each->scenario, each->policy);
	return each->scenario;
}

/* As: with "add 2:g01", or: under sjbf. */
static const char *
replayed_clause(const Replayed *each, const ReplayGroup *group)
{
	return psprintf(each->scenario ? "with \"%s\"" : "under %s", replayed_name(each, group));
}

/* 1 for a shorter wait, -1 for a longer one, and 0 for the same. */
static int
direction(double gain)
{
	return (gain > SAME_WAIT) - (gain < -SAME_WAIT);
}

static const char *
one_gain_words(double gain)
{
	if (direction(gain) == 0)
		return "the same";
	return psprintf("%s %s", percent_words(fabs(gain)), gain > 0 ? "shorter" : "longer");
}

const char *
gain_words(const Replayed *each, const ReplayGroup *group)
{
	double least = each->least_gain, most = each->most_gain;

	/* A wait is no percent longer than a baseline's of 0. */
	if (isnan(least + most))
		return replayed_is_comparable(each, group) && !replay_group_is_off(group) ? "longer" : "";
	if (strcmp(one_gain_words(least), one_gain_words(most)) == 0)
		return one_gain_words(least);
	if (direction(least) == 0 || direction(most) == 0)
		return psprintf("up to %s", one_gain_words(direction(least) == 0 ? most : least));
	if (least > 0)
		return psprintf("%s to %s", percent_words(least), one_gain_words(most));
	if (most < 0)
		return psprintf("%s to %s", percent_words(-most), one_gain_words(least));
	return psprintf("%s to %s", one_gain_words(least), one_gain_words(most));
}

/* `clause` begins in lower case. */
static void
say_in(Sentences *sentences, const ReplayGroup *group, bool is_by_partition, const char *clause)
{
	const char *partition = group->baseline->partition;

	if (!is_by_partition)
		say(sentences, "%s.", capitalized(clause));
	else if (partition)
		say(sentences, "In partition %s, %s.", partition, clause);
	else
		say(sentences, "In no partition, %s.", clause);
}

/* What follows "gives", up to the last full stop. The two waits come in words. */
static const char *
likeness_words(const Likeness *likeness, const char *replayed, const char *observed)
{
	if (likeness->observed == 0)
		return psprintf("%s, and no job really waited", replayed);
	if (isnan(likeness->observed))
		return replayed;

	const char *words = psprintf("%s, which is %s times the observed %s", replayed,
								 number_words(likeness_ratio(likeness)), observed);

	if (isnan(likeness->beside_free_room))
		return words;
	return psprintf("%s. Of the real waiting, %s was beside free room", words,
					percent_words(likeness->beside_free_room));
}

void
say_likeness(Sentences *sentences, const ReplayGroup *group, bool is_by_partition)
{
	const Replayed *baseline = group->baseline;
	Likeness likeness = likeness_of(baseline);
	const char *subject = baseline->policy ? psprintf("the replay under %s", baseline->policy)
										   : psprintf("the replay \"%s\"", baseline->scenario);
	TimeUnit unit = replay_group_unit(group);
	const char *clause = psprintf("%s starts no job", subject);

	if (!isnan(likeness.replayed))
		clause = psprintf("%s gives a mean wait of %s", subject,
						  likeness_words(&likeness, wait_words(likeness.replayed, unit),
										 wait_words(likeness.observed, unit)));
	say_in(sentences, group, is_by_partition, clause);
}

void
say_part(Sentences *sentences, const Likeness *part)
{
	const char *where =
		part->partition ? psprintf("partition %s", part->partition) : "no partition";

	if (isnan(part->replayed))
		say(sentences, "In %s it starts no job.", where);
	else
		say(sentences, "In %s it gives %s.", where,
			likeness_words(part, seconds_words(part->replayed), seconds_words(part->observed)));
}

void
say_ranges(Sentences *sentences, ReplayGroups groups)
{
	bool is_off = false, has_ranges = false, is_unknown = false, only_parts = true;

	for_each_replay_group(group, groups)
	{
		Likeness whole = likeness_of(group->baseline);

		is_unknown |= isnan(whole.observed);
		if (!replay_group_is_off(group))
			continue;
		is_off = true;
		whole.jobs = 1;
		only_parts &= !likenesses_are_off(&whole, 1);
		for_each_replayed(each, group)
			has_ranges |= !isnan(each->least_gain);
	}
	if (is_unknown)
		say(sentences,
			"The real waits are not known, so nothing shows how far the replay is to be trusted.");
	if (!is_off)
		return;

	const char *subject =
		groups.count > 1 || only_parts ? "In some partitions the replay is" : "That is";

	if (!has_ranges)
	{
		say(sentences, "%s too far from what really happened.", subject);
		return;
	}
	say(sentences,
		"%s too far from what really happened, so a gain is a range. One end takes the gap for a delay that no change cures, and the other for a machine of another size than is known.",
		subject);
	say(sentences,
		"A range is measured against the observed mean wait, so it can differ widely from the replayed waits in the table. No partition can save more than its jobs really waited. And a change that does little in the table may do much on the machine of that other size.");
}

static const char *
never_start_words(double count)
{
	return psprintf("%s never start%s", count_words(count, "job"), count == 1 ? "s" : "");
}

/* Returns whether any but the baseline loses some. */
static bool
say_losses(Sentences *sentences, const ReplayGroup *group, bool is_by_partition)
{
	const Replayed *baseline = group->baseline;
	int losers = 0;

	if (baseline->unstarted > 0)
		say_in(sentences, group, is_by_partition,
			   psprintf("%s in the baseline, and no wait is counted for %s",
						never_start_words(baseline->unstarted),
						baseline->unstarted == 1 ? "it" : "them"));
	for_each_replayed(each, group)
	{
		if (each == baseline || !each->loses_jobs || losers++ >= MOST_LOSERS)
			continue;
		say_in(sentences, group, is_by_partition,
			   psprintf("the replay %s cannot win, since %s", replayed_clause(each, group),
						each->unstarted > 0 ? never_start_words(each->unstarted)
											: "jobs of other partitions never start"));
	}
	if (losers > MOST_LOSERS)
		say(sentences, "The same goes for %d more.", losers - MOST_LOSERS);
	return losers > 0;
}

static const char *
winner_words(const ReplayGroup *group, const Replayed *best)
{
	const char *clause = replayed_clause(best, group), *gain = gain_words(best, group);
	const Replayed *rival = replay_group_rival(group, best);

	if (replay_group_is_off(group))
		return psprintf("the mean wait is shortest %s, wherever in the ranges the truth lies: %s",
						clause, gain);

	const char *words = psprintf("the mean wait is shortest %s: it is %s, which is %s", clause,
								 wait_words(best->waits.mean, replay_group_unit(group)), gain);

	if (rival && rival->is_best)
		return psprintf("%s. It is as short %s", words, replayed_clause(rival, group));
	return words;
}

/* NULL if there is nothing to say. */
static const char *
verdict_words(const ReplayGroup *group, bool has_losers)
{
	const Replayed *leader = replay_group_leader(group);
	const Replayed *rival = replay_group_rival(group, leader);
	const char *noun = group->baseline->scenario ? "scenario" : "policy";
	bool has_candidates = false;

	for_each_replayed(each, group)
		has_candidates |= replayed_is_comparable(each, group) && !each->loses_jobs;
	if (!has_candidates)
		return NULL;
	if (leader == NULL && replay_group_is_off(group))
		return group->baseline->observed.mean == 0
				   ? "no winner is named, since there was no waiting to cut"
				   : "no winner is named, since the ranges of the gains are not known";
	if (leader && leader->is_best)
		return winner_words(group, leader);
	if (leader && leader->least_gain > SAME_WAIT && rival)
		return psprintf(
			"no winner is named, since the ranges overlap: %s the mean wait is %s, and %s it is %s",
			replayed_clause(leader, group), gain_words(leader, group),
			replayed_clause(rival, group), gain_words(rival, group));
	if (leader && rival && rival->most_gain > leader->most_gain)
		leader = rival;
	if (leader && leader->most_gain > SAME_WAIT)
		return psprintf("no winner is named, since no gain is sure: %s the mean wait is %s",
						replayed_clause(leader, group), gain_words(leader, group));
	return psprintf("no other %s %smakes the mean wait shorter", noun,
					has_losers ? "that starts all jobs " : "");
}

void
say_best(Sentences *sentences, const ReplayGroup *group, bool is_by_partition)
{
	const char *verdict = verdict_words(group, say_losses(sentences, group, is_by_partition));

	if (verdict)
		say_in(sentences, group, is_by_partition, verdict);
}
