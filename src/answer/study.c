#include "answer/study.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/input/accounts.h"
#include "answer/input/capacity.h"
#include "answer/input/grants.h"
#include "answer/input/prices.h"
#include "answer/input/timelines.h"
#include "answer/slips.h"

static bool
counts_billing(const Question *question)
{
	return counting_find(counting_new(resources_asked_for(question)), "billing") != NULL;
}

/* Only the controller knows of held jobs, and only sacct of those that are over. */
void
study_needs(Question *question, StudyTime time)
{
	Needs *needs = &question->needs;
	bool of_past = time != STUDY_PRESENT;
	bool of_present = time != STUDY_PAST;
	bool has_resource = option_given(question, OPTION_RESOURCE);

	*needs = (Needs){of_past ? FOR_PERIOD : FOR_PRESENT, .resources = has_resource,
					 .qos = selection_narrows(question)};
	needs->required = (of_past ? FILE_BIT(FILE_PAST) : 0) | (of_present ? FILE_BIT(FILE_QUEUE) : 0);
	needs->site_files = needs->required | FILE_BIT(FILE_SHARES);
	if (has_resource || !(option_given(question, OPTION_CAPACITY) || asks_for(question, BUDGET)))
		needs->site_files |= FILE_BIT(FILE_NODES);
	if (of_past && asks_for(question, REPORT | HISTORY))
		needs->site_files |= EVENT_FILES;
	if (has_resource && of_past)
		needs->site_files |= FILE_BIT(FILE_CONFIG);
	if (counts_billing(question))
		needs->site_files |= FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_PARTITIONS) | FILE_BIT(FILE_QOS);
	if (asks_for_alerts(question) && option_given(question, OPTION_PARTITION))
		needs->site_files |= FILE_BIT(FILE_PARTITIONS);
	if (asks_for_alerts(question) && option_given(question, OPTION_QOS))
		needs->site_files |= FILE_BIT(FILE_QOS);
	if (of_past)
		needs->window = window_wanted(question);
	grants_need(question);
	prices_need(question);
}

/* A name such as matlab, which the jobs may have with a prefix. */
static bool
is_unusual(const char *name)
{
	return strcmp(resource_noun(name), name) == 0 && resource_is_compared(name) &&
		   strchr(name, '/') == NULL;
}

static const Survey *
survey_of(const Jobs *jobs, const SurveyPlan *plan, Focus focus)
{
	return jobs->timelines ? survey_timelines(jobs, plan, focus) : survey_jobs(jobs, plan);
}

/* A generic resource or a licence gets the name that the jobs have for it. */
static Strings
names_in_jobs(const Jobs *jobs, Strings names)
{
	static const char *const prefixes[] = {"license/", "gres/", ""};
	const Survey *survey = NULL;

	for (int i = 0; i < names.count; i++)
	{
		const char *name = names.items[i];

		if (!is_unusual(name))
			continue;
		if (survey == NULL)
			survey = survey_of(jobs, &(SurveyPlan){counting_new((Strings){0}), .of_present = true},
							   (Focus){0});
		for (size_t k = 0; k < lengthof(prefixes); k++)
			if (name_table_find(&survey->resources, span_of(psprintf("%s%s", prefixes[k], name))))
				names.items[i] = psprintf("%s%s", prefixes[k], name);
	}
	return names;
}

/* Jobs of a file may be of another cluster than the database's. */
static NodesNeed
need_of_nodes(const Study *study)
{
	const Question *question = study->question;
	const char *capacity = option(question, OPTION_CAPACITY);

	if (study->jobs->pile || (capacity && strchr(capacity, '=') == NULL))
		return NODES_IF_GIVEN;
	if (asks_for(question, BUDGET) && !question->needs.resources)
		return NODES_IF_GIVEN;
	return question->needs.resources || amounts_may_be_cpus(question) ? NODES_IF_THERE
																	  : NODES_IF_GIVEN;
}

/* They go with the nodes. */
static const NodeEvents *
open_events(const Study *study, Period period)
{
	Question *question = study->question;
	bool is_named = option_given(question, OPTION_NODES_TABLE);

	if (!asks_for(question, REPORTS) || option_given(question, OPTION_NODES))
		return NULL;
	if (site_is_given(question) && !question->files->site && !is_named)
		return events_of_site(question, study->jobs->inputs);
	if (is_named || question->files->site || need_of_nodes(study) == NODES_IF_THERE)
		return events_of_table(question, period);
	return NULL;
}

static const Counting *
find_counting(const Study *study)
{
	Question *question = study->question;
	Strings names;

	if (asks_for(question, BUDGET))
		names = grants_given(question)->resources;
	else if (study->settings.resources)
		names = names_in_jobs(study->jobs, study->settings.resources(study->jobs));
	else
		names = names_in_jobs(study->jobs, resources_asked_for(question));
	if (study->jobs->timelines)
		return timelines_counting(study->jobs, names);
	return counting_open(study->jobs, names);
}

static void
refuse_idle_weights(const Study *study)
{
	const Question *question = study->question;
	const char *form = spelt_for(question, "--resource billing, or grants of billing",
								 "the resource billing, or grants of billing");

	if (study->counting->tariff || grants_of_resource(grants_given(question), "billing"))
		return;
	option_only_for(question, OPTION_BILLING, form);
	option_only_for(question, OPTION_QOS_FACTOR, form);
}

/* Stored timelines have billing, but not the weights that it came of. */
static void
check_worth_of_nodes(const Study *study)
{
	Question *question = study->question;
	const Tariff *tariff = study->counting->tariff;

	if (study->jobs->timelines && study->machines && tariff && !tariff_mentions(tariff, "") &&
		!option_given(question, OPTION_CAPACITY))
		caveat(
			question,
			"no weights say what the nodes are worth in billing, so what was used is shared out. Give them with %s.",
			option_name(question, OPTION_BILLING));
}

Study *
study_open_with(Question *question, StudySettings settings)
{
	Study *study = palloc0(sizeof(Study));

	study->question = question;
	study->settings = settings;
	study->shares = shares_open(question);
	if (study->shares == NULL && asks_for(question, BUDGET))
		study->shares = shares_of_tree(question, grants_given(question)->tree);
	study->jobs = jobs_open(question);
	require_shares_of_jobs(study->jobs);
	study->counting = find_counting(study);
	refuse_idle_weights(study);
	selection_check(study->jobs);
	study->machines = machines_open(question, need_of_nodes(study));
	check_worth_of_nodes(study);
	return study;
}

Study *
study_open(Question *question)
{
	return study_open_with(question, (StudySettings){0});
}

/* A user who gave the command only files knows that there is no tree. */
void
tell_of_no_tree(Question *question)
{
	if (site_is_given(question) && !asks_for(question, WAITS))
		caveat(question,
			   "the snapshot has no sshare.psv and no assoc.psv, so all shares weigh the same");
	else if (!option_given(question, OPTION_THROWAWAY) && !asks_for(question, WAITS))
		caveat(question, "there is no table \"shares\"%s, so all shares weigh the same",
			   spelt_for(question, " and no --shares", ""));
}

static void
weigh_all_alike(Study *study, const Survey *survey)
{
	Question *question = study->question;
	NameTable names;

	tell_of_no_tree(question);
	name_table_init(&names, 0);
	for (int i = 0; i < survey->keys.entries.count; i++)
		name_table_enter(
			&names,
			job_of_key(name_table_name(&survey->keys, survey->keys.entries.items[i])).share);
	study->shares = shares_alike(question, &names);
}

/* The rows of a subtree need only the sum of all else. Pages, strays, groups and ranks by several resources need more. */
static Focus
focus_of(const Study *study, const SurveyPlan *plan)
{
	const Question *question = study->question;
	Span under = span_of(option(question, OPTION_UNDER));

	if (study->jobs->timelines == NULL || under.data == NULL || plan->lists_all ||
		option_is(question, OPTION_FORMAT, "html") || study->settings.keeps_strays ||
		(asks_for(question, REPORT) && study->counting->count > 1))
		return (Focus){0};
	return (Focus){shares_over(study->shares, study->during, (Span){0}),
				   shares_over(study->shares, study->during, under)};
}

/* A group has a result even if none of its jobs counts, and so has a share that is made up. */
static const Survey *
take_survey(Study *study, SurveyPlan plan)
{
	plan.counting = study->counting;
	plan.lists_all |= study->shares == NULL || grouped_by(study->question) != OPTIONS;

	const Survey *survey = survey_of(study->jobs, &plan, focus_of(study, &plan));

	if (survey->is_whole)
		study->whole = survey;
	if (study->shares == NULL && study->settings.keeps_strays)
		study->shares = shares_of_tree(study->question, tree_of_accounts(&survey->keys));
	if (study->shares == NULL)
		weigh_all_alike(study, survey);
	return survey;
}

const Survey *
study_whole(Study *study)
{
	return study->whole ? study->whole : take_survey(study, (SurveyPlan){.lists_all = true});
}

/* An empty answer would not tell why. An invoice has that share at any depth. */
static void
check_depth(Question *question, const ShareTree *whole, const char *under)
{
	int top = under ? share_find(whole, span_of(under)) : NO_SHARE;

	if (top != NO_SHARE && !asks_for(question, INVOICE) &&
		whole->nodes[top].depth > option_number(question, OPTION_DEPTH))
		private_caveat(
			question,
			"%s counts from the top of the whole tree, and \"%s\" is at depth %d. So no share is shown.",
			option_name(question, OPTION_DEPTH), under, whole->nodes[top].depth);
}

/* Of a page's two surveys, the first says what it is about, and has the groups. */
static Shown
find_shown(const Study *study, const ShareTree *charged_in, const ShareTree *tree, const char *when)
{
	const char *under = option(study->question, OPTION_UNDER);
	Shown shown = shown_under(charged_in, tree, under);
	bool has_dates = study->shares && !study->shares->dated->fixed;

	check_depth(study->question, charged_in, under);
	if (shown_lacks_top(&shown) && study->settings.keeps_strays)
		return shown_stray(charged_in, under);
	if (shown_lacks_top(&shown) && study->groups.count == 0)
		refuse_under(study->question, tree, has_dates ? when : "");
	return shown;
}

/* List the groups of the jobs that are shown, unless an earlier survey has, and give the caveats. */
static void
conclude(Study *study, const Survey *survey, const Shown *shown)
{
	NameTable values;

	name_table_init(&values, 0);
	for (int i = 0; i < survey->keys.entries.count && grouped_by(study->question) != OPTIONS; i++)
	{
		const NameEntry *key = survey->keys.entries.items[i];
		JobRecord job = job_of_key(name_table_name(&survey->keys, key));

		CHECK_FOR_INTERRUPTS();
		if (*(bool *) name_payload(&survey->keys, key) &&
			key_is_shown(shown, name_table_name(&survey->keys, key)))
			groups_note(&values, study->question, &job);
	}
	if (study->groups.count == 0)
		study->groups = groups_listed(&values, study->question);
	check_survey(study, survey, shown);
}

void
study_conclude(Study *study, const Survey *survey)
{
	Shown shown = find_shown(study, study->tree, study->tree, "");

	conclude(study, survey, &shown);
}

void
study_present(Study *study)
{
	if (some_jobs_have(study->jobs, ROLE_STATUS))
		jobs_require_status(study->jobs, "unlike the other files");
	study->present = take_survey(study, (SurveyPlan){.of_present = true});
	study->tree = shares_now(study->shares);
	if (study->machines == NULL && study->events == NULL)
		study->events = open_events(study, (Period){study->question->now, study->question->now});
	study_conclude(study, study->present);
}

/* By the length of the period, but no finer than stored timelines are. */
static const Interval *
bucket_for_charts(const Study *study)
{
	static const Interval widths[] = {
		{10 * USECS_PER_SEC}, {10 * USECS_PER_MINUTE}, {USECS_PER_HOUR}, {.day = 1}};
	int64 length = study->during.end - study->during.start;
	int limits_passed =
		(length > USECS_PER_HOUR) + (length > USECS_PER_DAY) + (length > 7 * USECS_PER_DAY);
	const Interval *bucket = &widths[limits_passed];
	const Interval *stored = study->jobs->timelines ? timelines_bucket(study->jobs) : bucket;

	return interval_seconds(stored) > interval_seconds(bucket) ? stored : bucket;
}

/* A timeline is cut where the tree changes, so that each stretch can be set against its own. */
static const Survey *
survey_period(Study *study, Period named, const Interval *bucket)
{
	Period during = study->during;
	bool begins_late = bucket && study->wanted.start < during.start;

	if (bucket == NULL && option_is(study->question, OPTION_FORMAT, "html") &&
		!study->settings.has_no_charts)
		bucket = bucket_for_charts(study);

	Changes changes = study->shares ? shares_changes(study->shares, during) : (Changes){0};
	Buckets buckets = buckets_make(during, bucket ? *bucket : (Interval){during.end - during.start},
								   bucket ? name_of_zone(session_timezone) : NULL);

	study->buckets = begins_late ? covered_buckets(study->wanted.start, during, *bucket) : buckets;
	if (begins_late)
		buckets_cut(&buckets, study->buckets.edges, study->buckets.count);
	buckets_cut(&buckets, changes.items, changes.count);
	if (study->jobs->timelines)
		timelines_cut(study->jobs, study->events, &buckets);
	else
		events_cut(study->events, &buckets);
	prices_cut(study->question->prices, &buckets);
	study->tree_changes = changes.count > 0;
	return take_survey(study, (SurveyPlan){.period = named, .buckets = buckets});
}

static void
fit_period(Study *study, Period named, const RunsExtent *extent, const Interval *bucket)
{
	const Question *question = study->question;

	study->wanted = period_fitted(named, question->now, extent,
								  bucket ? interval_seconds(bucket) : 0, session_timezone);
	study->during = covered_part(question, study->wanted);

	/* That is what `all` means for a site. Its buckets still go by the calendar. */
	if (named.start == DT_NOBEGIN)
		study->wanted = period_from_bucket(study->during, bucket, session_timezone);
}

static void
conclude_period(Study *study, const Survey *survey, Period of_trees)
{
	const char *under = option(study->question, OPTION_UNDER);

	study->of_trees = of_trees;
	study->past_tree = shares_over(study->shares, of_trees, (Span){0});
	if (under)
		study->shown =
			find_shown(study, study->past_tree,
					   shares_over(study->shares, of_trees, span_of(under)), " in the period");
	conclude(study, survey, &study->shown);
}

Cuts
study_cuts(const Study *study, Period period)
{
	Changes changes = shares_changes(study->shares, period);
	Buckets buckets = buckets_make(period, (Interval){period.end - period.start}, NULL);
	Cuts cuts = {0};

	buckets_cut(&buckets, changes.items, changes.count);
	events_cut(open_events(study, period), &buckets);
	buckets_list_cuts(&buckets, &cuts);
	return cuts;
}

void
study_buckets(Study *study, const char *period, Buckets buckets)
{
	study->wanted = study->during = buckets.period;
	study->buckets = buckets_uncut(&buckets);
	study->past = take_survey(study, (SurveyPlan){.period = buckets.period, .buckets = buckets});
	conclude_period(study, study->past, study->during);
	check_period(study, period, true);
}

/* A period that is not over ends now, unless a run goes on later. That shows only in the survey, and takes another. */
void
study_during(Study *study, Period named, const Interval *bucket)
{
	RunsExtent extent = {0};

	if (study->jobs->timelines)
	{
		study->wanted = study->during = timelines_period(study->jobs, study->counting, named);
		study->past = survey_period(study, named, bucket);
		return conclude_period(study, study->past, study->during);
	}
	if (named.start == DT_NOBEGIN)
		extent = study_whole(study)->facts.extent;
	fit_period(study, named, &extent, bucket);
	study->past = survey_period(study, named, bucket);

	TimestampTz surveyed_until = study->during.end;

	if (named.start != DT_NOBEGIN)
		fit_period(study, named, &study->past->facts.extent, bucket);
	if (study->during.end != surveyed_until)
		study->past = survey_period(study, named, bucket);
	conclude_period(study, study->past, study->during);
}

void
study_period(Study *study, const char *period, const Interval *bucket)
{
	Period named = period_named(period, study->question->now, session_timezone);

	jobs_require_times(study->jobs);
	study->events = open_events(study, named);
	study_during(study, named, bucket);
	if (study->jobs->timelines)
		return;
	check_period(study, period,
				 option_given(study->question, OPTION_PERIOD) ||
					 !option_is(study->question, OPTION_FORMAT, "html"));
	withhold_if_unknown(study, period);
}

/* To list the groups, to find a slip in a filter or a zone, or to make up a tree takes a look at every job. */
static bool
span_needs_survey(const Study *study)
{
	const Question *question = study->question;

	return study->shares == NULL || selection_narrows(question) ||
		   (site_gives_jobs(question) && !file_of(question, FILE_WINDOW));
}

/* Shares that have lapsed keep their place, and changes that are still to come have no say. */
void
study_span(Study *study, const char *period)
{
	Question *question = study->question;

	study->wanted = period_named(period, question->now, session_timezone);
	study->during = covered_part(question, study->wanted);
	if (study->shares == NULL && !option_given(question, OPTION_UNDER) &&
		!option_is(question, OPTION_FORMAT, "html"))
		study->shares = shares_alike(question, &(NameTable){0});

	const Survey *survey = span_needs_survey(study) ? study_whole(study) : survey_new(0);
	Period of_trees = study->during;

	if (of_trees.start < question->now)
		of_trees.end = Min(of_trees.end, question->now);
	study->tree_changes = shares_changes(study->shares, of_trees).count > 0;
	conclude_period(study, survey, of_trees);
	check_window(question, study->wanted, period);
	check_past_tree(study);
	withhold_if_unknown(study, period);
}
