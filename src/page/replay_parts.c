/* What the pages of policies and of scenarios have alike. */
#include "page/schedule_pages.h"

/* Of more partitions, the findings tell only these. */
#define MOST_TOLD 4

/* A wait of more times the baseline's does not set the scale. Its bar is full, and the others stay short of that. */
#define OUTLIER 2
#define ROOM_FOR_OUTLIERS 1.25

static const struct
{
	const char *policy;
	const char *words;
} explanations[] = {
	{"slurm",
	 "As Slurm backfills: a later job goes first if it delays none of the many that have been promised a start."},
	{"fcfs", "First come, first served: no job passes one that waits ahead of it."},
	{"easy",
	 "A later job goes first if, by its time limit, it does not delay the first job that waits."},
	{"conservative", "A later job goes first only if it delays no job that waits ahead of it."},
	{"sjbf", "Like easy, but of the later jobs the shortest go first."},
	{"easy++",
	 "Like sjbf, but it goes by how long the owner's last jobs ran, rather than by time limits."},
	{"double_easy", "Like easy, as if every time limit were twice as long."},
	{"head_double", "Like easy, with doubled time limits for the jobs that start in their turn."},
	{"tail_double", "Like easy, with doubled time limits for the jobs that go ahead of others."},
	{"shrinking", "Like easy, as if every time limit were half as long until a job outruns that."},
	{"probabilistic",
	 "A later job goes first if, by the owners' past runtimes, it is unlikely to delay the first job that waits."},
};

static void
add_likeness(PageTable *table, const Likeness *part)
{
	table_row(table, "leaf");
	table_name(table, "Partition", part->partition ? part->partition : "(none)", 0, NULL,
			   likenesses_are_off(part, 1) ? "too far off" : NULL);
	table_figure(table, "Observed", seconds_words(part->observed));
	table_figure(table, "Replayed", isnan(part->replayed) ? "" : seconds_words(part->replayed));
	table_figure(table, "Ratio", number_words(likeness_ratio(part)));
	table_gauge(table, "Waiting beside free room",
				(Gauge){percent_words(part->beside_free_room), NULL,
						isnan(part->beside_free_room) ? NULL : GREY, part->beside_free_room});
}

/* The findings have said all of a single one. */
static void
write_likenesses(StringInfo out, ReplayGroups groups)
{
	PageTable *table = table_new(NULL);
	int count = 0;

	for_each_replay_group(group, groups)
	{
		const Likenesses *parts = &group->baseline->likenesses;

		for (int i = 0; i < parts->count; i++)
		{
			if (isnan(parts->items[i].observed))
				continue;
			add_likeness(table, &parts->items[i]);
			count++;
		}
	}
	if (count < 2)
		return;
	html_heading(out, NULL, "How well the baseline gives the real mean wait", NULL);
	table_write(out, table);
}

void
replays_begin_page(StringInfo out, const Frame *frame, ReplayGroups groups, bool is_by_partition,
				   Sentences *origin)
{
	Sentences findings = {0};
	bool has_room = false;

	for (int i = 0; i < Min(groups.count, MOST_TOLD); i++)
		say_likeness(&findings, &groups.items[i], is_by_partition);
	say_ranges(&findings, groups);
	for (int i = 0; i < Min(groups.count, MOST_TOLD); i++)
		say_best(&findings, &groups.items[i], is_by_partition);
	if (groups.count == 0)
		say(&findings, "No job was replayed.");

	for_each_replay_group(group, groups)
		has_room |= !isnan(likeness_of(group->baseline).beside_free_room);
	if (has_room)
		say(origin,
			"A job waited beside free room while the jobs that ran left enough of its partition idle for it.");
	frame_say_origin(frame, origin);
	page_begin(out, frame, &findings, origin);
	write_likenesses(out, groups);
}

/* In the unit of the findings. */
void
table_wait(PageTable *table, const char *heading, const ReplayGroup *group, double seconds)
{
	TimeUnit unit = replay_group_unit(group);

	table_figure(table, psprintf("%s (%s)", heading, unit.name), time_in_unit_words(seconds, unit));
}

/* Only the page of scenarios has a bar for the observed wait. */
static double
bar_length(const ReplayGroup *group, double wait)
{
	const Replayed *baseline = group->baseline;
	double usual = fmax(baseline->waits.mean, baseline->scenario ? baseline->observed.mean : 0);
	double full = usual;
	bool has_outliers = false;

	for_each_replayed(each, group)
	{
		if (usual > 0 && each->waits.mean > OUTLIER * usual)
			has_outliers = true;
		else
			full = fmax(full, each->waits.mean);
	}
	if (has_outliers)
		full *= ROOM_FOR_OUTLIERS;
	return full > 0 ? wait / full : 0;
}

/* Any wait is longer than a baseline's of 0, though it has no gain as a figure. */
static bool
is_surely_longer(const Replayed *each, const ReplayGroup *group)
{
	if (isnan(each->most_gain))
		return !replay_group_is_off(group);
	return each->most_gain < -SAME_WAIT;
}

/* Where the baseline is off, a gain is a range, which is of the real wait. */
static const char *
gain_heading(const ReplayGroup *group)
{
	return replay_group_is_off(group) ? "Against the observed wait (estimate)"
									  : "Against the baseline";
}

/* Blue is surely shorter, and orange surely longer. */
void
table_gain(PageTable *table, const ReplayGroup *group, const Replayed *each)
{
	Gauge gauge = {gain_words(each, group), NULL, GREY, bar_length(group, each->waits.mean)};

	if (each == group->baseline)
		gauge.text = "the baseline";
	else if (!replayed_is_comparable(each, group))
		gauge = (Gauge){each->unstarted > 0 ? "jobs never start" : ""};
	else if (each->least_gain > SAME_WAIT)
		gauge.colour = BLUE;
	else if (is_surely_longer(each, group))
		gauge.colour = ORANGE;
	if (isnan(each->waits.mean))
		gauge.colour = NULL;
	table_gauge(table, gain_heading(group), gauge);
}

void
table_observed_bar(PageTable *table, const ReplayGroup *group)
{
	table_gauge(table, gain_heading(group),
				(Gauge){"what really happened", NULL, GREY,
						bar_length(group, group->baseline->observed.mean)});
}

void
write_policies_explained(StringInfo out, const ReplayGroup *group)
{
	bool has_any = false;

	for (size_t i = 0; i < lengthof(explanations); i++)
	{
		bool is_used = false;

		for_each_replayed(each, group)
			is_used |= each->policy && strcmp(each->policy, explanations[i].policy) == 0;
		if (is_used && !has_any)
			html_heading(out, NULL, "What the policies do", NULL);
		if (is_used)
			appendStringInfo(out, "<p><b>%s</b>: %s</p>\n", explanations[i].policy,
							 html_text(explanations[i].words));
		has_any |= is_used;
	}
}
