#include "answer/study_figures.h"

#include "answer/input/timelines.h"
#include "answer/output/aside.h"
#include "job/charge.h"

Branches
study_branches(const Study *study, Strings tops)
{
	Branches whole = {0};

	if (study->tree_changes && tops.count > 0)
		return shares_branches(study->shares, study->of_trees, tops);
	*vector_push(whole) = (Branch){NULL, study->past_tree};
	return whole;
}

const ShareUsage *
study_usage(const Study *study, JobGroup group, int resource)
{
	UsageState *usage = usage_create();

	for (UsageCursor entry = usage_cursor(usage_flatten(study->present->usage[resource]));
		 usage_next_share(&entry);)
	{
		JobRecord job = job_of_key(entry.share);
		Span share = charged_share(study->tree, &job);

		while (usage_next_status(&entry))
			if (job_is_in_group(&job, group))
				usage_add_entry(usage, share, entry.statuses[entry.status], &entry.amount,
								entry.jobs);
	}
	return usage_flatten(usage);
}

const ShareResources *
study_held(const Study *study, JobGroup group)
{
	ResourceSums *held = sums_create();

	for (SummaryCursor entry = summary_cursor(sums_flatten(study->present->held));
		 summary_next_share(&entry);)
	{
		JobRecord job = job_of_key(entry.share);
		Span share = charged_share(study->tree, &job);

		while (summary_next_kind(&entry))
			if (job_is_in_group(&job, group))
				sums_add_entry(held, share, &entry.kinds[entry.kind], entry.sums, entry.jobs);
	}
	return sums_flatten(held);
}

Slices *
study_slices(const Study *study, JobGroup group, int resource)
{
	Timeline timeline = timeline_open(timeline_flatten(study->past->timelines[resource]));
	JobRecord *jobs = new_array(JobRecord, timeline.count);
	int kept = 0;

	for (int i = 0; i < timeline.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		jobs[kept] = job_of_key(timeline.shares[i].share);
		if (job_is_in_group(&jobs[kept], group))
			timeline.shares[kept++] = timeline.shares[i];
	}
	timeline.count = kept;

	Slices *slices = slices_of_jobs(study->shares->dated, timeline, jobs, false);

	slices->lists_idle = !study->tree_changes;
	return slices;
}

Slices *
study_bucket_slices(const Study *study, JobGroup group, int resource)
{
	Slices *slices = study_slices(study, group, resource);

	slices->buckets = study->buckets;
	return slices;
}

Timeline
study_timeline(const Study *study, JobGroup group, int resource)
{
	return study_slices(study, group, resource)->timeline;
}

Capacities
study_capacities(const Study *study, const JobGroup *group)
{
	SupplyPlan plan = {study->question,
					   study->counting,
					   .partitions = group_partitions(study->question, group),
					   .machines = study->machines,
					   .events = study->events,
					   .period = study->during};
	Capacities capacities =
		capacities_find(plan.question, plan.counting, plan.machines, plan.events, plan.partitions);
	JobGroup of_nodes = group->by == OPTION_QOS ? (JobGroup){OPTIONS} : *group;
	bool has_past = study->past && (plan.events || (plan.machines && plan.machines->has_dates));

	for (int i = 0; has_past && i < study->counting->count; i++)
	{
		if (capacities.sources[i] == OF_OPTION)
			continue;
		plan.resource = &study->counting->items[i];
		plan.use = use_curve_of(study_timeline(study, of_nodes, i));
		capacities.supplies[i] = supply_find(&plan);
	}
	return capacities;
}

const char *
study_caption(const Study *study, JobGroup group, const Capacities *capacities)
{
	bool over_time = study->past != NULL;
	const char *units = counting_in_words(study->counting, over_time),
			   *zone = name_of_zone(session_timezone);
	const char *selection = selection_in_words(study->question, group), *when = "At present";

	if (over_time)
		when = psprintf("From %s to %s (%s)", wall_clock(study->during.start),
						wall_clock(study->during.end), zone);
	else if (site_gives_jobs(study->question))
		when = psprintf("At %s (%s)", wall_clock(study->question->now), zone);
	return psprintf(
		"%s%s%s%s%s, against %s", when, units ? ", in " : "", units ? units : "",
		selection ? ", for " : "", selection ? selection : "",
		capacities_in_words(capacities, study->counting, over_time ? study->during : (Period){0}));
}

/* NaN if nothing tells. */
static double
data_age(Study *study)
{
	const Question *question = study->question;
	TimestampTz latest = DT_NOBEGIN;

	if (study->jobs->timelines)
		return seconds_between(timelines_end(study->jobs), question->now);
	if (!site_gives_jobs(question))
		latest = study_whole(study)->facts.last_news;
	if (latest != DT_NOBEGIN)
		return seconds_between(latest, question->now);
	if (input_time_known(question, &latest))
		return seconds_between(latest, GetCurrentTimestamp());
	return NAN;
}

void
note_data_age(Reply *reply, Study *study)
{
	if (reply->form == AS_PROMETHEUS)
		reply->data_age = data_age(study);
}
