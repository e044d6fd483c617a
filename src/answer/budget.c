/* fairshare_budget: what is left of each grant, and when it runs out. */
#include "answer/answers.h"

#include "catalog/pg_type.h"

#include "answer/asked.h"
#include "answer/budget_text.h"
#include "answer/grant_alerts.h"
#include "answer/grant_details.h"
#include "answer/lines.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"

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

/* The first so many gauges are in the unit of a resource, and are left out where there are several. */
#define GAUGES_WITH_UNIT 6

static const Metrics metrics = {"fairshare_budget_", share_labels, gauges, amounts,
								.over_time = true};
static const Metrics several_metrics = {"fairshare_budget_", share_labels,
										gauges + GAUGES_WITH_UNIT, amounts, .over_time = true};

/* The columns that the metrics have beyond those of the function. */
static const MoreColumn metric_columns[] = {{"used_ratio", FLOAT8OID},
											{"runs_out_timestamp_seconds", INT8OID},
											{"valid_to_timestamp_seconds", INT8OID},
											{"is_own", INT8OID},
											{NULL}};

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
	rows_float(rows, row->granted != 0 ? row->used / row->granted : NAN);
	put_timestamp(rows, row->runs_out);
	put_timestamp(rows, row->dates.end);
	rows_put(rows, Int64GetDatum(row->own), true);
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
	refuse_both(question, OPTION_SPLIT, OPTION_BEFORE);
	if (option_given(question, OPTION_BEFORE))
		time_of_before(question);
	else
		option_only_for(question, OPTION_UNSPENT, option_name(question, OPTION_BEFORE));
	study_needs(question, STUDY_PAST);
}

static void
give_budget(Reply *reply)
{
	Study *study = study_open(reply->question);
	const Budgets *budgets = budgets_find(study);
	Listing listing = listing_of(reply->question, budgets->ledger, 0);
	ChosenGrants chosen = choose_rows(budgets, &listing);

	if (option_given(reply->question, OPTION_BEFORE))
		chosen = grants_alert(reply, study, budgets, chosen);
	reply->counting = study->counting;
	reply->metrics = study->counting->count > 1 ? &several_metrics : &metrics;
	note_data_age(reply, study);
	if (reply->form == AS_HTML)
		write_share_pages(reply, &(PageParts){"Budgets", study, .budgets = budgets});
	else if (reply->form == AS_TEXT && !reply->is_alarm)
		print_budgets(reply, study, budgets->ledger, chosen);
	else if (reply->form != AS_TEXT)
		emit_budgets(reply, budgets, &listing, chosen);
}

const Answer budget_answer = {"fairshare_budget", BUDGET, .prepare = prepare_budget,
							  .give = give_budget};

ANSWER_FUNCTION(fairshare_budget, budget_answer);
