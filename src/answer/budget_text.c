#include "answer/budget_text.h"

#include "utils/fmgrprotos.h"

#include "answer/input/grants.h"
#include "answer/output/aside.h"

static const char *
outlook_in_words(const Question *question, const BudgetRow *row)
{
	const char *day = time_as(row->runs_out, DAY_ALONE);

	if (row->dates.start >= question->now)
		return day ? psprintf("not begun, then %s", day) : "not begun";
	if (row->used >= row->granted)
		return psprintf("used up%s", used_up_at(question, row, " ", MINUTE_ALONE));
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
	appendStringInfo(&caption, " as of %s", time_as(question->now, MINUTE_ALONE));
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

static void
emit_grant(Reply *reply, const char *name, const BudgetRow *row)
{
	Rows *rows = reply->rows;

	rows_text(rows, name);
	rows_text(rows, row->resource->unit_over_time);
	rows_text(rows, time_as(row->dates.start, DAY_ALONE));
	rows_text(rows, row->dates.end == DT_NOEND ? NULL : time_as(row->dates.end - 1, DAY_ALONE));
	rows_text(rows, outlook_in_words(reply->question, row));
	rows_float(rows, row->granted);
	rows_float(rows, row->used);
	rows_float(rows, row->granted != 0 ? 100 * row->used / row->granted : NAN);
	rows_float(rows, row->committed);
	rows_float(rows, row->remaining);
	rows_float(rows, row->rate);
	rows_float(rows, row->other != 0 ? row->other : NAN);
	rows_emit(rows);
}

static const TextColumn figure_columns[] = {
	{"from"},
	{"to"},
	{"granted", .rewrite = as_hours},
	{"used", .rewrite = as_hours},
	{"used %", .column = "percent", .rewrite = as_tenths},
	{"committed", .rewrite = as_hours},
	{"remaining", .rewrite = as_hours},
	{"rate", HUNDREDTHS},
	{"runs out", .column = "outlook"},
};

/* The caption has the unit of a single resource. */
static const TextColumn *
columns_for(const Study *study, bool has_other)
{
	TextColumn *columns = new_array(TextColumn, MAX_RESULT_COLUMNS);
	int count = 0;

	columns[count++] = (TextColumn){"share"};
	if (study->counting->count > 1)
		columns[count++] = (TextColumn){"unit"};
	for (size_t i = 0; i < lengthof(figure_columns); i++)
		columns[count++] = figure_columns[i];
	if (has_other)
		columns[count] = (TextColumn){"other use", .column = "other", .rewrite = as_hours};
	return columns;
}

/* The first row is of the least depth. */
void
print_budgets(Reply *reply, const Study *study, const Ledger *ledger, ChosenGrants chosen)
{
	bool has_other = false, is_partial = false, is_overcommitted = false;

	reply_other_rows(reply, "share unit from to outlook",
					 "granted used percent committed remaining rate other");
	for (int i = 0; i < chosen.count; i++)
	{
		const BudgetRow *row = chosen.items[i].row;
		int level =
			ledger_depth(ledger, row->line) - ledger_depth(ledger, chosen.items[0].row->line);

		emit_grant(reply, psprintf("%*s%s", 2 * level, "", ledger_name(ledger, row->line)), row);
		has_other |= row->other > 0;
		is_partial |= isnan(row->remaining) && !isnan(row->used);
		is_overcommitted |= row->remaining < 0 && row->used < row->granted;
	}
	print_table(reply, caption_of(study, is_partial), columns_for(study, has_other));
	if (is_overcommitted)
		print_note(
			reply,
			"remaining is after what is committed: what running jobs may still use by their time limits. So it can be below 0 before a grant is used up.");
}
