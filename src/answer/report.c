/* fairshare_report: use against pledge for every share, at present or over a period. */
#include "answer/report.h"

#include "answer/answers.h"
#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/previous.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"
#include "job/stage.h"

/* A name that only another resource's jobs have has no line in this one's report, and nothing of it. */
static double
figure_at(const double *figures, int line)
{
	return line < 0 ? 0 : figures[line];
}

static void
rows_figures(Rows *rows, const Standings *standings, int resource, int line)
{
	const DatedReport *dated = &standings->reports[resource];
	const ShareReport *report = &dated->report;
	int own = ledger_same_line(report->ledger, standings->listing.ledger, line);
	double executing = figure_at(report->executing, own);
	double pledged = figure_at(report->pledged, own);

	rows_text(rows, ledger_kind(standings->listing.ledger, line));
	rows_float(rows, own < 0 ? NAN : dated->weight[own]);
	rows_float(rows, figure_at(dated->percent, own));
	rows_float(rows, executing);
	rows_float(rows, figure_at(report->queued, own));
	rows_float(rows, figure_at(report->other, own));
	rows_float(rows, pledged);
	rows_float(rows, share_ratio(executing, pledged));
	rows_put(rows, Int64GetDatum(standings->ranks[line]), standings->ranks[line] > 0);
}

static void
rows_comparison(Rows *rows, const Standings *standings, int resource, int line)
{
	ResourceStanding claim = standings->positions ? standings->claims[resource][line]
												  : (ResourceStanding){NAN, NAN, NAN, NAN, NAN};
	DominantStanding position =
		standings->positions ? standings->positions[line] : (DominantStanding){NULL, NAN, NAN};

	rows_float(rows, claim.borrowed);
	rows_float(rows, claim.available);
	rows_text(rows, position.dominant);
	rows_float(rows, position.dominant_share);
	rows_float(rows, position.level);
	rows_float(rows, claim.entitled);
	rows_float(rows, claim.owed);
	rows_float(rows, claim.reclaim);
}

static void
rows_reserved(Rows *rows, const Standings *standings, int resource, int line)
{
	const ShareReport *reserved = &standings->reserved_by_share[resource];
	double hours = NAN;

	if (reserved->ledger)
		hours = figure_at(reserved->executing,
						  ledger_same_line(reserved->ledger, standings->listing.ledger, line));
	rows_float(rows, hours);
}

double
use_in(const ShareReport *report, const char *name)
{
	if (report == NULL)
		return NAN;
	return figure_at(report->executing, line_named(report->ledger, name));
}

static void
rows_change(Rows *rows, const Standings *standings, int resource, int line)
{
	const char *name = ledger_name(standings->listing.ledger, line);
	double previous = use_in(standings->previous[resource], name);

	rows_float(rows, previous);
	rows_float(rows, use_in(&standings->reports[resource].report, name) - previous);
}

static void
emit_standings(Rows *rows, const Study *study, const Standings *standings, JobGroup group)
{
	const Listing *listing = &standings->listing;

	for (const int *line = listing->lines; line < listing->lines + listing->count; line++)
		for (int i = 0; i < study->counting->count; i++)
		{
			rows_line(rows, listing, *line);
			rows_figures(rows, standings, i, *line);
			rows_comparison(rows, standings, i, *line);
			rows_reserved(rows, standings, i, *line);
			rows_group(rows, group);
			rows_counted(rows, &study->counting->items[i], study->past != NULL);
			rows_change(rows, standings, i, *line);
			rows_emit(rows);
		}
}

static bool
have_all_ended(const Study *study)
{
	const NameTable *kinds = &study->present->kinds;
	JobStates states = question_states(study->question);

	for (int i = 0; i < kinds->entries.count; i++)
	{
		JobRecord kind = job_of_key(name_table_name(kinds, kinds->entries.items[i]));

		if (job_is_selected(study->question, &kind) &&
			(stage_of_state(kind.state) != STAGE_FINISHED ||
			 job_class(kind.state, &states) == JOBS_EXECUTING))
			return false;
	}
	return true;
}

static void
study_for_present(Study *study, ReplyForm form)
{
	Question *question = study->question;
	const char *place = jobs_place(study->jobs, NO_COUNT);

	study_present(study);
	if (form != AS_PROMETHEUS && form != AS_HTML)
		check_now(study);
	for (int i = 0; i < study->groups.count && !option_given(question, OPTION_STATUS); i++)
		check_understood(study, study_usage(study, study->groups.items[i], 0));
	if (study->present->facts.is_of_log)
		caveat(question, "%s was loaded from a log, so what is queued is not known", place);
	if (study->present->facts.selected == 0)
		caveat(question, "%s: no job was found", place);
	else if (jobs_have_times(study->jobs) && !option_given(question, OPTION_STATUS) &&
			 have_all_ended(study))
		caveat(question, "%s: all jobs have ended. For what they used, give %s.", place,
			   option_name(question, OPTION_PERIOD));
}

static void
study_for_period(Study *study, const char *period)
{
	const Interval *bucket = bucket_asked(study->question);

	refuse_statuses(study->question);
	study_period(study, period, bucket);
}

static void
prepare_report(Question *question)
{
	StudyTime time = option_given(question, OPTION_PERIOD) ? STUDY_PAST : STUDY_PRESENT;

	if (time == STUDY_PRESENT)
		option_only_for(question, OPTION_COMPARE,
						psprintf("a report with %s", option_name(question, OPTION_PERIOD)));
	if (option_is(question, OPTION_FORMAT, "html"))
		return use_page_needs(question, time);
	option_only_for(question, OPTION_BUCKET, "history, utilization or a page");
	study_needs(question, time);
	if (option_given(question, OPTION_COMPARE))
		previous_needs(question);
}

/* Jobs that have times but no status can only be reported over a period. */
static void
give_report(Reply *reply)
{
	Question *question = reply->question;
	Study *study = study_open(question);
	bool over_time = option_given(question, OPTION_PERIOD) ||
					 (jobs_have_times(study->jobs) && !some_jobs_have(study->jobs, ROLE_STATUS));
	const char *period =
		over_time && !option_given(question, OPTION_PERIOD) ? "all" : period_wanted(question);

	if (over_time)
		study_for_period(study, period);
	else
		study_for_present(study, reply->form);
	if (reply->form == AS_HTML)
		return write_use_pages(reply, study, period);
	if (option_given(question, OPTION_COMPARE))
		study_previous(study, period);

	const ReportLayout *layout = report_layout(study);

	reply->counting = study->counting;
	reply->columns = columns_around_group(question, layout->columns, layout->last_columns);
	reply->metrics = &layout->metrics;
	note_data_age(reply, study);
	for (const JobGroup *group = study->groups.items;
		 group < study->groups.items + study->groups.count; group++)
	{
		MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
		const Standings *standings =
			over_time ? standings_over_period(study, group) : standings_at_present(study, group);

		emit_standings(reply->rows, study, standings, *group);
		if (reply->form == AS_TEXT)
			print_standings(reply, study, standings, *group, period);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
}

static const OptionId of_pages[] = {OPTION_BUCKET, 0};

const Answer report_answer = {"fairshare_report", REPORT, .prepare = prepare_report,
							  .give = give_report, .refused = of_pages};

ANSWER_FUNCTION(fairshare_report, report_answer);
