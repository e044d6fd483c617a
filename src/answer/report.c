/* fairshare_report: use against pledge for every share, at present or over a period. */
#include "answer/answers.h"

#include "answer/division.h"
#include "answer/previous.h"
#include "answer/share_pages.h"
#include "answer/standings.h"
#include "job/stage.h"
#include "page/previous.h"

static const Described gauges[] = {
	{"percent", "Percent of the whole that the share was promised."},
	{"executing", "Amount executing."},
	{"queued", "Amount queued."},
	{"pledged", "Amount pledged."},
	{"ratio", "Use over pledge."},
	{"rank", "Place in the order of who goes next."},
	{NULL},
};

/* The first few are only for a comparison. */
#define CHANGE_GAUGES 2

static const Described period_gauges[] = {
	{"previous", "Amount times hours used in the period compared."},
	{"change", "What was used in the period, less that."},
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
										   {"previous", "Used in the period compared."},
										   {"change", "Used in the period, less that."},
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

static const char *
with_sign(const RowCursor *row, const char *text, const Reply *reply)
{
	return text && strtod(text, NULL) > 0 ? psprintf("+%s", text) : text;
}

static const char *
as_growth(const RowCursor *row, const char *text, const Reply *reply)
{
	return growth_words(cell_value(row, rows_column(row->rows, "executing")),
						cell_value(row, rows_column(row->rows, "previous")));
}

static const TextColumn change_columns[] = {
	{"previous", ROUNDED},
	{"change", ROUNDED, .rewrite = with_sign},
	{"change %", .column = "change", .rewrite = as_growth},
};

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
	  {"fairshare_period_", share_labels, period_gauges + CHANGE_GAUGES, period_amounts, true,
	   "fairshare_"}},
	 {COMPARED_COLUMNS,
	  "ratio reserved unit",
	  compared_period_table,
	  {"fairshare_period_", share_labels, compared_period_gauges, period_amounts, true,
	   "fairshare_"}}},
};

/* In the text, the change stands beside the use. */
static const Layout *
with_change(const Layout *plain, int resources)
{
	Layout *layout = memcpy(palloc(sizeof(Layout)), plain, sizeof(Layout));
	TextColumn *next = new_array(TextColumn, MAX_RESULT_COLUMNS);

	layout->last_columns = psprintf("%s previous change", plain->last_columns);
	layout->table = next;
	if (resources == 1)
		layout->metrics.gauges = period_gauges;
	for (const TextColumn *column = plain->table; column->heading; column++)
	{
		*next++ = *column;
		if (strcmp(column->column ? column->column : column->heading, "executing") != 0)
			continue;
		memcpy(next, change_columns, sizeof(change_columns));
		next += lengthof(change_columns);
	}
	return layout;
}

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

/* NaN without a report. */
static double
use_in(const ShareReport *report, const char *name)
{
	if (report == NULL)
		return NAN;

	int line = line_named(report->ledger, name);

	return line < 0 ? 0 : report->executing[line];
}

static void
rows_change(Rows *rows, const Standings *standings, int resource, int line)
{
	const char *name = ledger_name(standings->listing.ledger, line);
	double previous = use_in(standings->previous[resource], name);

	rows_float(rows, previous);
	rows_float(rows, isnan(previous)
						 ? NAN
						 : use_in(&standings->reports[resource].report, name) - previous);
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

static void
print_chart_line(const char *line, void *reply)
{
	print_sentence(reply, line);
}

/* The listing may have names that used nothing in this period. */
static void
print_chart(Reply *reply, const Standings *standings, JobGroup group)
{
	const Listing *listing = &standings->listing;
	ShareReport report = standings->reports[0].report;
	int *order = new_array(int, listing->count), count = 0;

	for (int i = 0; i < listing->count; i++)
	{
		int own = ledger_same_line(report.ledger, listing->ledger, listing->lines[i]);

		if (own >= 0)
			order[count++] = own;
	}
	report.order = order;
	share_chart_draw(&report, count, print_chart_line, reply);
	if (group.by != OPTIONS)
		print_sentence(reply, "");
}

static const char *
plain_number(double number)
{
	return rounded_text(number, 2, true);
}

static void
print_change(Reply *reply, const Study *study, const Standings *standings, JobGroup group)
{
	const char *under = option(study->question, OPTION_UNDER);
	UseChange changes[MAX_COUNTED] = {0};

	for (int i = 0; i < study->counting->count; i++)
	{
		const char *unit = unit_label(&study->counting->items[i], true);

		if (under)
			changes[i] = (UseChange){unit, use_in(&standings->reports[i].report, under),
									 use_in(standings->previous[i], under)};
		else
			changes[i] =
				(UseChange){unit, total_use(study, group, i), total_use(study->previous, group, i)};
	}
	print_sentence(reply, change_words(changes, study->counting->count, study->previous->during,
									   session_timezone, plain_number));
	print_sentence(reply, "");
}

static void
print_standings(Reply *reply, const Study *study, const Standings *standings, JobGroup group,
				const TextColumn *table, const char *period)
{
	const char *caption = study_caption(study, group, &standings->capacities);

	if (option_given(study->question, OPTION_COMPARE))
	{
		Period other = previous_period(study, period);

		caption = psprintf("%s; previous is from %s to %s", caption, wall_clock(other.start),
						   wall_clock(other.end));
	}
	print_table(reply, caption, table);
	if (study->previous)
		print_change(reply, study, standings, group);
	print_divisions(reply, study, group, &standings->capacities, &standings->reserved);
	if (study->counting->count == 1)
		print_chart(reply, standings, group);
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

	if (!of_period)
		option_only_for(question, OPTION_COMPARE,
						psprintf("a report with %s", option_name(question, OPTION_PERIOD)));
	if (option_is(question, OPTION_FORMAT, "html"))
		return use_page_needs(question, !of_period);
	study_needs(question, of_period, !of_period);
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
	const Layout *layout = &layouts[over_time][study->counting->count > 1];
	const char *period =
		over_time && !option_given(question, OPTION_PERIOD) ? "all" : period_wanted(question);

	if (over_time)
		study_for_period(study, period, reply->form);
	else
		study_for_present(study, reply->form);
	if (reply->form == AS_HTML)
		return write_use_pages(reply, study, period);
	if (option_given(question, OPTION_COMPARE))
	{
		study_previous(study, period);
		layout = with_change(layout, study->counting->count);
	}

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
			print_standings(reply, study, standings, *group, layout->table, period);
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
}

const Answer report_answer = {"fairshare_report", REPORT, .prepare = prepare_report,
							  .give = give_report};

ANSWER_FUNCTION(fairshare_report, report_answer);
