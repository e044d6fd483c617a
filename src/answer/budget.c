/* fairshare_budget: what is left of each grant, and when it runs out. */
#include "answer/answers.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "answer/grant_alerts.h"
#include "answer/grant_details.h"
#include "answer/input/grants.h"
#include "answer/lines.h"
#include "answer/output/aside.h"
#include "answer/share_pages.h"

#define DAY "YYYY-MM-DD"
#define MINUTE "YYYY-MM-DD HH24:MI"

static const Described gauges[] = {
	{"granted", "Amount times hours that was granted."},
	{"used", "What was used of it."},
	{"committed", "What running jobs will use of it by their time limits."},
	{"remaining", "What is left after both."},
	{"other", "What else was used below a sum of grants, which none of them pays for."},
	{"rate", "Amount in use, on average over the lookback."},
	{"used_ratio", "Used over granted."},
	{"runs_out_timestamp_seconds", "When the grant runs out, or was used up."},
	{"valid_to_timestamp_seconds", "When the grant ends."},
	{"is_own", "1 for a share's own grant, and 0 for a branch's sum of grants.", "own"},
	{NULL},
};

static const Described amounts[] = {
	{"granted", "Granted."},
	{"used", "Used of the grant."},
	{"committed", "Committed to running jobs."},
	{"remaining", "Left of the grant."},
	{"other", "Used below a sum of grants, and not paid for by them."},
	{NULL},
};

/* Of several resources, only the gauges from used_ratio on have one unit. */
static const Metrics metrics = {"fairshare_budget_", share_labels, gauges, amounts, true};
static const Metrics several_metrics = {"fairshare_budget_", share_labels, gauges + 6, amounts,
										true};

/* The columns that the metrics and the text have beyond those of the function. */
static const MoreColumn metric_columns[] = {{"used_ratio", FLOAT8OID},
											{"runs_out_timestamp_seconds", INT8OID},
											{"valid_to_timestamp_seconds", INT8OID},
											{"is_own", INT8OID},
											{NULL}};

static const MoreColumn text_columns[] = {
	{"share", TEXTOID},	   {"counted", TEXTOID},  {"from", TEXTOID},		{"to", TEXTOID},
	{"used %", FLOAT8OID}, {"runs out", TEXTOID}, {"other use", FLOAT8OID}, {NULL}};

#define FIGURE_COLUMNS                                                                             \
	"name parent depth resource granted used committed remaining rate runs_out valid_from valid_to own other unit"

static ChosenGrants
choose_rows(const Budgets *budgets, const Listing *listing)
{
	bool *is_listed = new_array(bool, ledger_lines(budgets->ledger));
	ChosenGrants chosen = {0};

	for (int i = 0; i < listing->count; i++)
		is_listed[listing->lines[i]] = true;
	for (const BudgetRow *row = budgets->rows.items;
		 row < budgets->rows.items + budgets->rows.count; row++)
		if (is_listed[row->line])
			*vector_push(chosen) = (ChosenGrant){row, *row->grants, .unspent = NAN};
	return chosen;
}

static const char *
outlook_in_words(const Question *question, const BudgetRow *row)
{
	const char *day = time_as(row->runs_out, DAY);

	if (row->dates.start >= question->now)
		return day ? psprintf("not begun, then %s", day) : "not begun";
	if (row->used >= row->granted)
		return psprintf("used up%s", used_up_at(question, row, " ", MINUTE));
	if (day)
		return day;
	if (row->dates.end <= question->now)
		return "ended";
	if (isnan(row->remaining))
		return "not known";
	if (row->rate > 0 && (row->dates.end != DT_NOEND || grants_given(question)->half_life > 0))
		return "lasts";
	return NULL;
}

static double
used_of(const BudgetRow *row, double whole)
{
	return row->granted != 0 ? whole * row->used / row->granted : NAN;
}

static void
put_figures(Rows *rows, const Listing *listing, const ChosenGrant *grant, const void *details)
{
	const BudgetRow *row = grant->row;

	rows_line(rows, listing, row->line);
	rows_text(rows, row->resource->name);
	rows_float(rows, row->granted);
	rows_float(rows, row->used);
	rows_float(rows, row->committed);
	rows_float(rows, row->remaining);
	rows_float(rows, row->rate);
	rows_time(rows, row->runs_out);
	rows_time(rows, row->dates.start);
	rows_time(rows, row->dates.end);
	rows_put(rows, BoolGetDatum(row->own), true);
	rows_float(rows, row->other);
	rows_text(rows, unit_label(row->resource, true));
	rows_text(rows, grant->alert);
	rows_float(rows, grant->unspent);
	rows_text(rows, grant->message);
	rows_value(rows, details);
}

static void
put_timestamp(Rows *rows, TimestampTz time)
{
	rows_put(rows, Int64GetDatum(time / USECS_PER_SEC + SECS_FROM_1970_TO_2000), time != DT_NOEND);
}

static void
put_metrics(Rows *rows, const BudgetRow *row)
{
	rows_float(rows, used_of(row, 1));
	put_timestamp(rows, row->runs_out);
	put_timestamp(rows, row->dates.end);
	rows_put(rows, Int64GetDatum(row->own), true);
}

static const char *
as_hours(const RowCursor *cursor, const char *text, const Reply *reply)
{
	double granted = cell_value(cursor, rows_column(cursor->rows, "granted"));

	return text ? hours_text(strtod(text, NULL), granted) : NULL;
}

static const char *
as_tenths(const RowCursor *cursor, const char *text, const Reply *reply)
{
	return text ? rounded_text(strtod(text, NULL), 1, false) : NULL;
}

static const char *
caption_of(const Study *study, bool is_partial)
{
	const Question *question = study->question;
	const char *selection = selection_in_words(question, (JobGroup){OPTIONS});
	Interval half_life = {(int64) rint(grants_given(question)->half_life * USECS_PER_SEC)};
	Datum in_days = DirectFunctionCall1(interval_justify_hours, IntervalPGetDatum(&half_life));
	StringInfoData caption;

	initStringInfo(&caption);
	appendStringInfoString(&caption, "Allocations");
	if (study->counting->count == 1)
		appendStringInfo(&caption, " in %s", study->counting->items[0].unit_over_time);
	appendStringInfo(&caption, " as of %s", time_as(question->now, MINUTE));
	if (selection)
		appendStringInfo(&caption, ", for %s", selection);
	appendStringInfo(&caption, ", at the rate of up to the last %s",
					 option(question, OPTION_LOOKBACK));
	if (half_life.time > 0)
		appendStringInfo(&caption, ". Use decays with a half-life of %s",
						 DatumGetCString(DirectFunctionCall1(interval_out, in_days)));
	if (is_partial)
		appendStringInfoString(&caption,
							   ". Where remaining is empty, jobs are missing, so more may be used");
	return caption.data;
}

/* The first row is of the least depth. */
static void
print_budgets(Reply *reply, const Study *study, const Listing *listing, ChosenGrants chosen)
{
	TextColumn table[] = {
		{"share"},
		{"unit", .column = "counted"},
		{"from"},
		{"to"},
		{"granted", .rewrite = as_hours},
		{"used", .rewrite = as_hours},
		{"used %", .rewrite = as_tenths},
		{"committed", .rewrite = as_hours},
		{"remaining", .rewrite = as_hours},
		{"rate", HUNDREDTHS},
		{"runs out"},
		{"other use", .rewrite = as_hours},
		{NULL},
	};
	Rows *rows = reply_widen(reply, text_columns);
	bool is_overcommitted = false;
	bool has_other = false, is_partial = false, is_alone = study->counting->count == 1;

	for (int i = 0; i < chosen.count; i++)
	{
		const BudgetRow *row = chosen.items[i].row;
		int indent = ledger_depth(listing->ledger, row->line) -
					 ledger_depth(listing->ledger, chosen.items[0].row->line);

		put_figures(rows, listing, &chosen.items[i], NULL);
		rows_text(rows, psprintf("%*s%s", 2 * indent, "", ledger_name(listing->ledger, row->line)));
		rows_text(rows, row->resource->unit_over_time);
		rows_text(rows, time_as(row->dates.start, DAY));
		rows_text(rows, row->dates.end == DT_NOEND ? NULL : time_as(row->dates.end - 1, DAY));
		rows_float(rows, used_of(row, 100));
		rows_text(rows, outlook_in_words(reply->question, row));
		rows_float(rows, row->other != 0 ? row->other : NAN);
		rows_emit(rows);
		has_other |= row->other > 0;
		is_partial |= isnan(row->remaining);
		is_overcommitted |= row->remaining < 0 && row->used < row->granted;
	}
	if (!has_other)
		table[lengthof(table) - 2].heading = NULL;
	if (is_alone)
		table[1] = table[0];
	print_table(reply, caption_of(study, is_partial), is_alone ? table + 1 : table);
	if (is_overcommitted)
		print_note(
			reply,
			"remaining is after what is committed: what running jobs may still use by their time limits. So it can be below 0 before a grant is used up.");
}

static void
emit_budgets(Reply *reply, const Budgets *budgets, const Listing *listing, ChosenGrants chosen)
{
	GrantDetails details = grant_details(reply, budgets->ledger, chosen);
	Rows *rows = reply->form == AS_PROMETHEUS ? reply_widen(reply, metric_columns) : reply->rows;

	reply->columns = reply->is_alarm ? FIGURE_COLUMNS " alert unspent message" : FIGURE_COLUMNS;
	reply->passed.headings = details.headings;
	for (const ChosenGrant *grant = chosen.items; grant < chosen.items + chosen.count; grant++)
	{
		const char **cells = details.cells[grant - chosen.items];

		put_figures(rows, listing, grant,
					reply->form == AS_ROWS ? details_as_jsonb(details.headings, cells) : NULL);
		if (reply->form == AS_PROMETHEUS)
			put_metrics(rows, grant->row);
		rows_emit(rows);
		*vector_push(reply->passed.rows) = cells;
	}
}

/* A slip in the options shows before anything slow is read. */
static void
prepare_budget(Question *question)
{
	if (option_given(question, OPTION_BEFORE) && option_given(question, OPTION_SPLIT))
		refuse("give %s or %s, not both", option_name(question, OPTION_SPLIT),
			   option_name(question, OPTION_BEFORE));
	if (option_given(question, OPTION_BEFORE))
		time_of_before(question);
	else
		option_only_for(question, OPTION_UNSPENT, option_name(question, OPTION_BEFORE));
	study_needs(question, true, false);
}

static void
give_budget(Reply *reply)
{
	Study *study = study_open(reply->question);
	const Budgets *budgets = budgets_find(study);
	Listing listing = listing_of(reply->question, budgets->ledger, 0);
	ChosenGrants chosen = choose_rows(budgets, &listing);

	if (option_given(reply->question, OPTION_BEFORE))
		chosen = grants_alert(reply, study, budgets->ledger, chosen);
	reply->counting = study->counting;
	reply->metrics = study->counting->count > 1 ? &several_metrics : &metrics;
	if (reply->form == AS_PROMETHEUS)
		reply->data_age = study_data_age(study);
	if (reply->form == AS_HTML)
		write_share_pages(reply, &(PageParts){"Budgets", study, .budgets = budgets});
	else if (reply->form == AS_TEXT && !reply->is_alarm)
		print_budgets(reply, study, &listing, chosen);
	else if (reply->form != AS_TEXT)
		emit_budgets(reply, budgets, &listing, chosen);
}

const Answer budget_answer = {"fairshare_budget", BUDGET, .prepare = prepare_budget,
							  .give = give_budget};

ANSWER_FUNCTION(fairshare_budget, budget_answer);
