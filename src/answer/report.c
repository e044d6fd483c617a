/* fairshare_report: use against pledge for every share, at present or over a period. */
#include "answer/answers.h"

#include "answer/division.h"
#include "answer/share_pages.h"
#include "answer/standings.h"
#include "job/stage.h"

static const Described gauges[] = {
	{"percent", "Percent of the whole that the share was promised."},
	{"executing", "Amount executing."},
	{"queued", "Amount queued."},
	{"pledged", "Amount pledged."},
	{"ratio", "Use over pledge."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static const Described period_gauges[] = {
	{"percent", "Percent of the whole that the share was promised in the period."},
	{"executing", "Amount times hours used in the period."},
	{"pledged", "Amount times hours pledged in the period."},
	{"ratio", "Use over pledge in the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described compared_gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share has."},
	{"level", "What siblings are ranked by."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

static const Described compared_period_gauges[] = {
	{"dominant_share", "The largest fraction of any resource that the share had over the period."},
	{"level", "What siblings are ranked by, over the period."},
	{"rank", "Place in the order that the period's use gives."},
	{NULL},
};

static const Described amounts[] = {
	{"executing", "Executing."}, {"queued", "Queued."}, {"pledged", "Pledged."}, {NULL}};

static const Described compared_amounts[] = {
	{"executing", "Executing."},
	{"queued", "Queued."},
	{"pledged", "Pledged."},
	{"borrowed", "Held beyond the share's min."},
	{"available", "What the share could start now."},
	{"entitled", "What the share is entitled to."},
	{"owed", "What the share is owed."},
	{"reclaim", "What the share must give back."},
	{NULL},
};

static const Described period_amounts[] = {{"executing", "Used in the period."},
										   {"pledged", "Pledged in the period."},
										   {"reserved", "Reserved and unused in the period."},
										   {NULL}};

/* What is the same for all of a share's resources stands once. */
static const char *
on_first_row(const RowCursor *row, const char *text, const Reply *reply)
{
	return counts(reply->counting->items, cell_text(row, rows_column(row->rows, "resource")))
			   ? text
			   : NULL;
}

static const char *
on_dominant_row(const RowCursor *row, const char *text, const Reply *reply)
{
	const char *dominant = cell_text(row, rows_column(row->rows, "dominant_resource"));

	if (dominant == NULL ||
		strcmp(dominant, cell_text(row, rows_column(row->rows, "resource"))) != 0)
		return NULL;
	return psprintf("%.0f%%", 100 * cell_value(row, rows_column(row->rows, "dominant_share")));
}

static const TextColumn plain_table[] = {
	{"share", INDENTED, "name"},
	{"percent", ROUNDED},
	{"executing", ROUNDED},
	{"queued", ROUNDED},
	{"other", ROUNDED},
	{"reserved", IF_ANY},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"rank"},
	{NULL},
};

static const TextColumn compared_table[] = {
	{"share", INDENTED, "name", on_first_row},
	{"resource"},
	{"executing", ROUNDED},
	{"queued", ROUNDED},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"borrowed", ROUNDED},
	{"entitled", ROUNDED},
	{"owed", ROUNDED},
	{"reclaim", ROUNDED},
	{"dominant", .rewrite = on_dominant_row},
	{"rank", .rewrite = on_first_row},
	{NULL},
};

static const TextColumn compared_period_table[] = {
	{"share", INDENTED, "name", on_first_row},
	{"resource"},
	{"used", ROUNDED, "executing"},
	{"reserved", IF_ANY},
	{"pledged", ROUNDED},
	{"ratio", HUNDREDTHS},
	{"dominant", .rewrite = on_dominant_row},
	{"rank", .rewrite = on_first_row},
	{NULL},
};

#define PLAIN_COLUMNS                                                                              \
	"name parent depth kind weight percent executing queued other pledged ratio rank"
#define COMPARED_COLUMNS                                                                           \
	"name parent depth kind resource executing queued other pledged borrowed available dominant_resource dominant_share level rank"

typedef struct Layout
{
	const char *columns; /* before and after the group's */
	const char *last_columns;
	const TextColumn *table;
	Metrics metrics;
} Layout;

/* By whether it is of a period, and whether it is of several resources. */
static const Layout layouts[2][2] = {
	{{PLAIN_COLUMNS, "resource unit", plain_table, {"fairshare_", share_labels, gauges, amounts}},
	 {COMPARED_COLUMNS " entitled owed reclaim",
	  "ratio unit",
	  compared_table,
	  {"fairshare_", share_labels, compared_gauges, compared_amounts}}},
	{{PLAIN_COLUMNS,
	  "reserved resource unit",
	  plain_table,
	  {"fairshare_period_", share_labels, period_gauges, period_amounts, true, "fairshare_"}},
	 {COMPARED_COLUMNS,
	  "ratio reserved unit",
	  compared_period_table,
	  {"fairshare_period_", share_labels, compared_period_gauges, period_amounts, true,
	   "fairshare_"}}},
};

static void
rows_figures(Rows *rows, const Standings *standings, int resource, int line)
{
	const DatedReport *dated = &standings->reports[resource];
	const ShareReport *report = &dated->report;
	int own = ledger_same_line(report->ledger, standings->listing.ledger, line);
	double executing = own < 0 ? 0 : report->executing[own],
		   pledged = own < 0 ? 0 : report->pledged[own];

	rows_text(rows, ledger_kind(standings->listing.ledger, line));
	rows_float(rows, own < 0 ? NAN : dated->weight[own]);
	rows_float(rows, own < 0 ? 0 : dated->percent[own]);
	rows_float(rows, executing);
	rows_float(rows, own < 0 ? 0 : report->queued[own]);
	rows_float(rows, own < 0 ? 0 : report->other[own]);
	rows_float(rows, pledged);
	rows_float(rows, share_ratio(executing, pledged));
	rows_put(rows, Int64GetDatum(standings->ranks[line]), standings->ranks[line] > 0);
}

static void
rows_comparison(Rows *rows, const Standings *standings, int resource, int line)
{
	Claim claim =
		standings->positions ? standings->claims[resource][line] : (Claim){NAN, NAN, NAN, NAN, NAN};
	Position position =
		standings->positions ? standings->positions[line] : (Position){NULL, NAN, NAN};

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
	int own =
		reserved->ledger ? ledger_same_line(reserved->ledger, standings->listing.ledger, line) : -1;

	rows_put(rows, Float8GetDatum(own < 0 ? 0 : reserved->executing[own]),
			 reserved->ledger != NULL);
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
			rows_emit(rows);
		}
}

static void
print_chart_line(const char *line, void *reply)
{
	print_sentence(reply, line);
}

/* One resource's ledger has just the listing's lines. */
static void
print_chart(Reply *reply, const Standings *standings, JobGroup group)
{
	ShareReport report = standings->reports[0].report;

	report.order = standings->listing.lines;
	share_chart_draw(&report, standings->listing.count, print_chart_line, reply);
	if (group.by != OPTIONS)
		print_sentence(reply, "");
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

	if (form != AS_HTML)
		option_only_for(question, OPTION_BUCKET, "a period, or a page");
	study_present(study);
	if (option_given(question, OPTION_NOW) && study->shares->dated->fixed &&
		form != AS_PROMETHEUS && form != AS_HTML)
		caveat(question,
			   "%s only tells which jobs are still deferred: the statuses are those of the input",
			   option_name(question, OPTION_NOW));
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

/* A bucket only says where the period of all jobs begins. */
static void
study_for_period(Study *study, const char *period, ReplyForm as)
{
	const Question *question = study->question;
	const char *form =
		"the present, or a page: over a period, every run counts whatever its status";
	Interval bucket = option_given(question, OPTION_BUCKET) ? option_length(question, OPTION_BUCKET)
															: (Interval){0};

	if (as != AS_HTML)
	{
		option_only_for(question, OPTION_EXECUTING, form);
		option_only_for(question, OPTION_QUEUED, form);
	}
	study_period(study, period, option_given(question, OPTION_BUCKET) ? &bucket : NULL);
}

static void
prepare_report(Question *question)
{
	bool of_period = option_given(question, OPTION_PERIOD);

	if (option_is(question, OPTION_FORMAT, "html"))
		use_page_needs(question, !of_period);
	else
		study_needs(question, of_period, !of_period);
}

/* Jobs that have times but no status can only be reported over a period. */
static void
give_report(Reply *reply)
{
	Question *question = reply->question;
	Study *study = study_open(question);
	bool over_time = option_given(question, OPTION_PERIOD) ||
					 (jobs_have_times(study->jobs) && !some_jobs_have(study->jobs, ROLE_STATUS));
	const Layout *layout = &layouts[over_time][study->counting->count > 1];
	const char *period =
		over_time && !option_given(question, OPTION_PERIOD) ? "all" : period_wanted(question);

	if (over_time)
		study_for_period(study, period, reply->form);
	else
		study_for_present(study, reply->form);
	if (reply->form == AS_HTML)
		return write_use_pages(reply, study, period);

	reply->counting = study->counting;
	reply->columns = columns_around_group(question, layout->columns, layout->last_columns);
	reply->metrics = &layout->metrics;
	if (reply->form == AS_PROMETHEUS)
		reply->data_age = study_data_age(study);
	for (const JobGroup *group = study->groups.items;
		 group < study->groups.items + study->groups.count; group++)
	{
		MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
		const Standings *standings =
			over_time ? standings_over_period(study, group) : standings_at_present(study, group);

		emit_standings(reply->rows, study, standings, *group);
		if (reply->form == AS_TEXT)
			print_table(reply, study_caption(study, *group, &standings->capacities), layout->table);
		if (reply->form == AS_TEXT)
			print_divisions(reply, study, *group, &standings->capacities, &standings->reserved);
		if (reply->form == AS_TEXT && study->counting->count == 1)
			print_chart(reply, standings, *group);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
}

const Answer report_answer = {"fairshare_report", REPORT, .prepare = prepare_report,
							  .give = give_report};

ANSWER_FUNCTION(fairshare_report, report_answer);
