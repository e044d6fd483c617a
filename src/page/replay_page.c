/* A comparison of policies on one machine. */
#include "page/schedule_pages.h"

static const char *const band_names[WAIT_BANDS] = {"up to a minute", "up to an hour",
												   "up to 6 hours", "up to a day", "longer"};

Replayed
replayed_of_schedule(const Schedule *schedule, const char *policy)
{
	const Workload *workload = schedule->workload;
	ScheduleSummary summary = schedule_summarize(schedule);
	Replayed replayed = replayed_new(NULL, policy, NULL);

	replayed.jobs = (double) summary.jobs;
	replayed.unstarted = (double) summary.unstarted;
	replayed.waits = (WaitFigures){summary.mean_wait, NAN, summary.p95_wait, summary.max_wait};
	replayed.bounded_slowdown = summary.bounded_slowdown;
	replayed.makespan = summary.makespan;
	*vector_push(replayed.utilization) = (NamedWeight){"cpu", summary.utilization};
	for (int i = 0; i < workload->count; i++)
		if (schedule->starts[i] != NEVER)
			replayed_count_wait(&replayed, schedule->starts[i] - workload->jobs[i].submitted);
	return replayed;
}

const char *
usual_policy(Strings policies)
{
	for (int i = 0; i < policies.count; i++)
		if (strcmp(policies.items[i], "easy") == 0)
			return policies.items[i];
	return policies.count > 0 ? policies.items[0] : "easy";
}

const char *
processors_words(int64 cpus, bool has_tree)
{
	return psprintf("%s%s", count_words((double) cpus, "processor"),
					has_tree ? ", in fair-share order" : "");
}

static void
write_figures(StringInfo out, const ReplayGroup *group)
{
	PageTable *table = table_new(NULL);

	html_heading(
		out, NULL, "Waits",
		"Slowdown is a job's wait and runtime over its runtime. Busy is the part of the processors in use. A bar is the replayed mean.");
	for_each_replayed(each, group)
	{
		Replayed shown = each->is_unasked ? replayed_new(NULL, NULL, NULL) : *each;

		table_row(table, NULL);
		table_name(table, "Policy", each->policy, 0, NULL, NULL);
		table_wait(table, "Mean", group, each->waits.mean);
		table_wait(table, "95% within", group, shown.waits.p95);
		table_seconds(table, "Longest", shown.waits.longest);
		table_figure(table, "Slowdown", number_words(shown.bounded_slowdown));
		table_figure(table, "Busy", percent_words(replayed_utilization(&shown, "cpu")));
		table_gain(table, group, each);
	}
	table_write(out, table);
}

static void
write_bands(StringInfo out, const ReplayGroup *group)
{
	PageTable *table = table_new(NULL);

	html_heading(out, NULL, "How long jobs wait", NULL);
	html_key(out, band_names, WAIT_BANDS);
	for_each_replayed(each, group)
	{
		double parts[WAIT_BANDS];

		if (each->is_unasked || each->unstarted == each->jobs)
			continue;
		for (int band = 0; band < WAIT_BANDS; band++)
			parts[band] = each->bands[band] / (each->jobs - each->unstarted);
		table_row(table, "leaf");
		table_name(table, "Policy", each->policy, 0, NULL, NULL);
		table_figure(table, "Within a minute", percent_words(parts[0]));
		table_figure(table, "Over a day", percent_words(parts[WAIT_BANDS - 1]));
		table_bands(table, "Jobs by their wait", parts, band_names, WAIT_BANDS);
	}
	table_write(out, table);
}

void
policy_page_write(StringInfo out, const Frame *frame, Replays replays, const char *machine,
				  Period submitted)
{
	bool has_jobs = replays.count > 0 && replays.items[0].jobs > 0;
	ReplayGroups groups = has_jobs ? replay_groups(replays) : (ReplayGroups){0};
	Sentences origin = {0};

	if (has_jobs)
	{
		say(&origin, "This is a replay of %s on %s.", count_words(replays.items[0].jobs, "job"),
			machine);
		frame_say_submitted(frame, submitted, &origin);
	}
	replays_begin_page(out, frame, groups, false, &origin);
	if (has_jobs && !isnan(groups.items->baseline->waits.mean))
	{
		write_figures(out, groups.items);
		write_bands(out, groups.items);
		write_policies_explained(out, groups.items);
	}
	page_end(out, frame);
}

void
replay_page_write(StringInfo out, const Frame *frame, const Workload *workload, int64 cpus,
				  Strings policies, const ShareTree *tree)
{
	Replays replays = {0};
	Period submitted = {0};

	for (int i = 0; i < policies.count; i++)
	{
		Schedule schedule = replay_run(workload, cpus, policies.items[i], NULL, tree);

		*vector_push(replays) = replayed_of_schedule(&schedule, policies.items[i]);
		replays.items[i].is_baseline = policies.items[i] == usual_policy(policies);
		schedule_free(&schedule);
	}
	if (replays.count > 0)
		replay_group_judge(replay_groups(replays).items);
	if (workload->count > 0)
		submitted = (Period){workload->jobs[0].submitted * USECS_PER_SEC,
							 workload->jobs[workload->count - 1].submitted * USECS_PER_SEC};
	policy_page_write(out, frame, replays, processors_words(cpus, tree != NULL), submitted);
}
