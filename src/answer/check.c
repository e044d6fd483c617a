/* fairshare_check: the shares that are starved. */
#include "answer/answers.h"

#include "answer/caveats.h"
#include "answer/lines.h"
#include "answer/output/alerts.h"
#include "answer/share_pages.h"
#include "answer/shortfalls.h"
#include "answer/starved.h"
#include "answer/study_figures.h"
#include "job/stage.h"

static const Described gauges[] = {
	{"executing", "Amount that a starved share is running."},
	{"entitled", "Amount that it is entitled to."},
	{"queued", "Amount that it has queued."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "What a starved share is running."},
	{"entitled", "What a starved share is entitled to."},
	{"queued", "What a starved share has queued."},
	{NULL},
};

/* Of several resources, none of the plain gauges has one unit. */
static const Described no_gauges[] = {{NULL}};

static const Metrics metrics = {"fairshare_starved_", share_labels, gauges, amounts};
static const Metrics several_metrics = {"fairshare_starved_", share_labels, no_gauges, amounts};

typedef struct StarvationCheck
{
	Reply *reply;
	const Study *study;
	AlertLog *log;
	StarvedShares shortfalls;
	MemoryContext context; /* which outlasts each group's */
} StarvationCheck;

static Strings
fields_of(const StarvationCheck *check, const Due *due, int share, JobGroup group)
{
	Strings fields = {new_array(const char *, 3)};

	fields.items[fields.count++] = ledger_name(due->entitlements.ledger, share);
	if (check->study->counting->count > 1)
		fields.items[fields.count++] = due->resource->name;
	if (group.by != OPTIONS)
		fields.items[fields.count++] = group.value;
	return fields;
}

static const char *
over_in_words(Strings fields)
{
	const char *what = NULL;

	for (int i = 1; i < fields.count; i++)
		if (*fields.items[i] != '\0')
			what = what ? psprintf("%s, %s", what, fields.items[i]) : fields.items[i];
	return psprintf("%s is no longer starved%s.", fields.items[0],
					what ? psprintf(" (%s)", what) : "");
}

/* A starved share hides those below it, and any hides a sole top-level one. They may still be starved. */
static void
keep_hidden(const StarvationCheck *check, const Due *due, int share, JobGroup group)
{
	const ShareTree *tree = due->entitlements.ledger->tree;
	bool has_sole_top = tree->nodes[0].end == tree->count;

	if (!option_given(check->reply->question, OPTION_STATE) || (has_sole_top && share == 0))
		return;
	if (has_sole_top)
		alerts_keep(check->log, fields_of(check, due, 0, group));
	for (int below = share + 1; below < tree->nodes[share].end; below++)
	{
		CHECK_FOR_INTERRUPTS();
		alerts_keep(check->log, fields_of(check, due, below, group));
	}
}

/* The survey has told those that are queued. A status of a hold counts as "other". */
static bool
is_blocked(Span status, const JobStates *states)
{
	if (job_class(status, states) != JOBS_OTHER)
		return false;
	return span_is(status, BLOCKED_STATUS) || span_is(status, "BLOCKED") ||
		   job_obstacle(&(JobRecord){.state = status}) == OBSTACLE_HOLD;
}

/* By share, with those below it. */
static const double *
find_blocked(const Study *study, const Counted *resource, JobGroup group)
{
	const ShareUsage *usage = study_usage(study, group, (int) (resource - study->counting->items));
	Ledger *ledger = ledger_new(study->tree, 1);
	JobStates states = question_states(study->question);

	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
			if (is_blocked(entry.statuses[entry.status], &states))
				exact_merge(ledger_sums(ledger, ledger_line(ledger, entry.share)), &entry.amount);
	ledger_roll_up(ledger, 0);
	return ledger_amounts(ledger, 0, 1);
}

static void
add_shortfall(StarvationCheck *check, StarvedShare shortfall, JobGroup group)
{
	MemoryContext caller = MemoryContextSwitchTo(check->context);
	const char *selection = selection_in_words(check->reply->question, group);

	shortfall.sentence = selection ? psprintf("For %s: %s", selection, shortfall.sentence)
								   : pstrdup(shortfall.sentence);
	shortfall.name =
		group.value ? psprintf("%s (%s)", shortfall.name, group.value) : pstrdup(shortfall.name);
	shortfall.noun = shortfall.noun ? pstrdup(shortfall.noun) : NULL;
	shortfall.position = check->shortfalls.count;
	*vector_push(check->shortfalls) = shortfall;
	MemoryContextSwitchTo(caller);
}

static void
emit_starved(StarvationCheck *check, const Due *due, JobGroup group)
{
	const Question *question = check->reply->question;
	const Entitlements *figures = &due->entitlements;
	ShareAlerts alerts = dues_unmet(question, due, option(question, OPTION_UNDER));
	Listing listing = listing_of(question, figures->ledger, 0);
	double scale = due->resource->is_size ? GIBIBYTE : 1;
	const double *blocked = find_blocked(check->study, due->resource, group);
	const char *noun = due->named ? resource_noun(due->named) : due->resource->unit;
	Rows *rows = check->reply->rows;

	alerts_hide(check->log, dues_hidden(question, due, option(question, OPTION_UNDER)));
	for (const ShareAlert *alert = alerts.list.items; alert < alerts.list.items + alerts.list.count;
		 alert++)
	{
		int share = alert->share;
		bool is_told = alerts_raise(check->log, fields_of(check, due, share, group), false);

		keep_hidden(check, due, share, group);
		add_shortfall(check,
					  (StarvedShare){ledger_name(figures->ledger, share), alert->message,
									 due->resource,
									 (figures->entitled[share] - figures->executing[share]) / scale,
									 blocked[share], is_told, noun},
					  group);
		if (!is_told)
			continue;
		rows_line(rows, &listing, share);
		rows_float(rows, figures->executing[share] / scale);
		rows_float(rows, figures->queued[share] / scale);
		rows_float(rows, figures->entitled[share] / scale);
		rows_text(rows, alert->message);
		rows_group(rows, group);
		rows_counted(rows, due->resource, false);
		rows_float(rows, blocked[share]);
		rows_emit(rows);
	}
}

/* Without the jobs that wait, nobody would seem starved. */
static void
require_queued_status(const Question *question)
{
	Strings statuses = option_items(question, OPTION_STATUS);
	JobStates states = question_states(question);

	for (int i = 0; i < statuses.count; i++)
		if (job_class(span_of(statuses.items[i]), &states) == JOBS_QUEUED ||
			stage_of_state(span_of(statuses.items[i])) == STAGE_WAITING)
			return;
	if (statuses.count > 0)
		refuse("%s names no status of jobs that wait, so nothing is known to be queued",
			   option_name(question, OPTION_STATUS));
}

static void
prepare_check(Question *question)
{
	if (!option_is(question, OPTION_FORMAT, "text"))
		option_only_for(question, OPTION_ALL, "text, since the other formats have every share");
	require_queued_status(question);
	study_needs(question, STUDY_PRESENT);
}

/* A share would seem to run less than it does, or to have less queued. */
static bool
status_hides_jobs(const Study *study)
{
	const Question *question = study->question;
	const NameTable *kinds = &study->present->kinds;
	JobStates states = question_states(question);

	for (int i = 0; i < kinds->entries.count; i++)
	{
		JobRecord kind = job_of_key(name_table_name(kinds, kinds->entries.items[i]));

		if (job_class(kind.state, &states) != JOBS_OTHER &&
			!job_passes(question, OPTION_STATUS, &kind))
			return true;
	}
	return false;
}

/* Slurm's own word that no job is there is an answer. An empty export or table is none. */
static void
study_for_check(Reply *reply, Study *study)
{
	Question *question = reply->question;
	const char *place = jobs_place(study->jobs, NO_COUNT);

	jobs_require_status(study->jobs, "so nothing is known to be queued");
	study_present(study);
	if (study->present->facts.is_of_log)
		refuse("%s was loaded from a log, so nothing is known to be queued", place);
	if (study->present->facts.jobs == 0 && !site_gives_jobs(question))
	{
		reply->alert_doubt = psprintf("%s: no job was found", place);
		caveat(question, "%s", reply->alert_doubt);
	}
	if (study->present->facts.selected == 0 && study->present->facts.jobs > 0 &&
		option_given(question, OPTION_STATUS))
		reply->alert_doubt = "no job has one of those statuses";
	if (status_hides_jobs(study))
		caveat(question, "%s leaves out some jobs that run or wait, and so do these figures",
			   option_name(question, OPTION_STATUS));
	if (study->present->facts.lacks_amounts)
		reply->alert_doubt = "some jobs that run or wait have no amount";
	check_now(study);
}

/* Such as "check cpu gpu by partition". */
static const char *
figures_in_words(const Study *study)
{
	const char *words = "check", *by = option(study->question, OPTION_BY);

	for_each_counted(resource, study->counting)
		words = psprintf("%s %s", words, resource->name);
	return by ? psprintf("%s by %s", words, by) : words;
}

static void
give_check(Reply *reply)
{
	Study *study = study_open(reply->question);
	bool has_several = study->counting->count > 1;

	study_for_check(reply, study);

	AlertScope scope = {study->tree, figures_in_words(study)};
	StarvationCheck check = {reply, study, alerts_begin(reply, scope),
							 .context = CurrentMemoryContext};

	reply->counting = study->counting;
	reply->metrics = has_several ? &several_metrics : &metrics;
	if (has_several)
		reply->columns = columns_around_group(
			reply->question, "name parent depth resource executing queued entitled message",
			"unit blocked");
	else
		reply->columns = columns_around_group(reply->question,
											  "name parent depth executing queued entitled message",
											  "resource unit blocked");
	note_data_age(reply, study);
	for (const JobGroup *group = study->groups.items;
		 group < study->groups.items + study->groups.count; group++)
	{
		MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
		const ShareUsage *usage = study_usage(study, *group, 0);
		Dues dues = dues_find(study, group);

		if (!check_understood(study, usage))
			reply->alert_doubt = "no job could be placed by its status and share";
		check_present_strays(study, *group, usage);
		for (int i = 0; i < dues.count; i++)
			emit_starved(&check, &dues.items[i], *group);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
	if (reply->form == AS_TEXT)
		print_shortfalls(reply, check.shortfalls);
	alerts_end(check.log, over_in_words, "No share is starved any more.");
	if (reply->form == AS_TEXT)
		print_blocked(reply, check.shortfalls);
	if (reply->form == AS_HTML)
		write_share_pages(reply, &(PageParts){"Share report", study, .of_present = true});
}

const Answer check_answer = {"fairshare_check", CHECK, .prepare = prepare_check,
							 .give = give_check};

ANSWER_FUNCTION(fairshare_check, check_answer);
