/* fairshare_check: the shares that are starved. */
#include "answer/answers.h"

#include "answer/lines.h"
#include "answer/share_pages.h"
#include "answer/starved.h"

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
static const Metrics metrics = {"fairshare_starved_", share_labels, gauges, amounts};
static const Metrics several_metrics = {"fairshare_starved_", share_labels, gauges + 3, amounts};

static void
tell_alert(Reply *reply, const Due *due, const ShareAlert *alert, JobGroup group)
{
	const char *selection = selection_in_words(reply->question, group);
	const char *fields[3] = {ledger_name(due->entitlements.ledger, alert->share)};
	int count = 1;

	if (reply->counting->count > 1)
		fields[count++] = due->resource->name;
	if (group.by != OPTIONS)
		fields[count++] = group.value;
	reply_alert(reply, fields, count);
	if (reply->form == AS_TEXT)
		print_sentence(reply, selection ? psprintf("For %s: %s", selection, alert->message)
										: alert->message);
}

static void
emit_starved(Reply *reply, const Due *due, JobGroup group)
{
	const Entitlements *figures = &due->entitlements;
	ShareAlerts alerts = dues_unmet(reply->question, due, option(reply->question, OPTION_UNDER));
	Listing listing = listing_of(reply->question, figures->ledger, 0);
	double scale = due->resource->is_size ? GIBIBYTE : 1;
	Rows *rows = reply->rows;

	for (const ShareAlert *alert = alerts.list.items; alert < alerts.list.items + alerts.list.count;
		 alert++)
	{
		rows_line(rows, &listing, alert->share);
		rows_float(rows, figures->executing[alert->share] / scale);
		rows_float(rows, figures->queued[alert->share] / scale);
		rows_float(rows, figures->entitled[alert->share] / scale);
		rows_text(rows, alert->message);
		rows_group(rows, group);
		rows_counted(rows, due->resource, false);
		rows_emit(rows);
		tell_alert(reply, due, alert, group);
	}
}

static void
prepare_check(Question *question)
{
	study_needs(question, false, true);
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
	if (study->present->facts.lacks_amounts)
		reply->alert_doubt = "some jobs that run or wait have no amount";
	if (option_given(question, OPTION_NOW) && study->shares->dated->fixed)
		caveat(question,
			   "%s only tells which jobs are still deferred: the statuses are those of the input",
			   option_name(question, OPTION_NOW));
}

static void
give_check(Reply *reply)
{
	Study *study = study_open(reply->question);
	bool has_several = study->counting->count > 1;

	study_for_check(reply, study);
	reply->is_alarm = true;
	reply->counting = study->counting;
	reply->metrics = has_several ? &several_metrics : &metrics;
	reply->columns =
		has_several
			? columns_around_group(reply->question,
								   "name parent depth resource executing queued entitled message",
								   "unit")
			: columns_around_group(reply->question,
								   "name parent depth executing queued entitled message",
								   "resource unit");
	if (reply->form == AS_PROMETHEUS)
		reply->data_age = study_data_age(study);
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
			emit_starved(reply, &dues.items[i], *group);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
	if (reply->form == AS_HTML)
		write_share_pages(reply, &(PageParts){"Share report", study, .of_present = true});
}

const Answer check_answer = {"fairshare_check", CHECK, .prepare = prepare_check,
							 .give = give_check};

ANSWER_FUNCTION(fairshare_check, check_answer);
