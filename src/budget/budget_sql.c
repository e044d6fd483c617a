/* share_budget, and share_burn, which is that at the end of the timeline. */
#include "share/share_sql.h"

#include "budget/budget.h"

/* Both begin with the tree, the timeline and the grants, and have `committed` before the lookback. */
static BudgetInput
argument_input(FunctionCallInfo fcinfo, int committed)
{
	BudgetInput input = {
		.tree = argument_tree(fcinfo, 0),
		.timeline = timeline_open(value_from_datum(PG_GETARG_DATUM(1), &share_timeline_type)),
		.granted = argument_usage(fcinfo, 2),
		.committed = argument_usage(fcinfo, committed),
		.lookback = argument_seconds(fcinfo, committed + 1, "lookback"),
	};

	if (input.lookback == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("lookback is zero"),
				errhint("The rate is measured over it."));
	return input;
}

static void
emit_budget(Rows *rows, const Budget *budget)
{
	const int *order = ledger_order(budget->ledger);

	for (int i = 0; i < ledger_lines(budget->ledger); i++)
	{
		int line = order[i];

		rows_share(rows, budget->ledger, line);
		rows_float(rows, budget->granted[line]);
		rows_float(rows, budget->used[line]);
		rows_float(rows, budget->committed[line]);
		rows_float(rows, budget->remaining[line]);
		rows_float(rows, budget->rate[line]);
		rows_time(rows, budget->runs_out[line]);
		rows_emit(rows);
	}
}

PG_FUNCTION_INFO_V1(share_burn);
Datum
share_burn(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 3) || PG_ARGISNULL(4))
		return (Datum) 0;

	BudgetInput input = argument_input(fcinfo, 3);

	input.at = input.timeline.buckets.period.end;

	Budget budget = budget_make(&input);

	/* A timeline of no rows has no end to count from. */
	for (int line = 0; line < ledger_lines(budget.ledger); line++)
		if (input.timeline.buckets.count == 0)
			budget.runs_out[line] = DT_NOEND;
	emit_budget(rows, &budget);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_budget);
Datum
share_budget(PG_FUNCTION_ARGS)
{
	enum
	{
		AT = 3,
		COMMITTED,
		LOOKBACK,
		OPTIONS
	};
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, COMMITTED) || PG_ARGISNULL(LOOKBACK))
		return (Datum) 0;

	BudgetInput input = argument_input(fcinfo, COMMITTED);

	input.at = PG_GETARG_TIMESTAMPTZ(AT);
	if (TIMESTAMP_NOT_FINITE(input.at))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the moment of a budget is infinite"));
	input.options = argument_json(fcinfo, OPTIONS, "options");

	Budget budget = budget_make(&input);

	emit_budget(rows, &budget);
	return (Datum) 0;
}
