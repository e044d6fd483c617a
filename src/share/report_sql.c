/* share_report and share_chart, which take the same arguments. */
#include "share/share_sql.h"

#include "share/report.h"

/* Returns false if a required argument is NULL. */
static bool
report_from_arguments(FunctionCallInfo fcinfo, ShareReport *report)
{
	JobStates states = argument_states(fcinfo, 4);

	if (!arguments_given(fcinfo, 2) || PG_ARGISNULL(4) || PG_ARGISNULL(5))
		return false;
	*report = share_report_make(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1),
								argument_amount(fcinfo, 2, "capacity"), argument_usage(fcinfo, 3),
								&states);
	return true;
}

PG_FUNCTION_INFO_V1(share_report);
Datum
share_report(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	ShareReport report;

	if (!report_from_arguments(fcinfo, &report))
		return (Datum) 0;

	ledger_drop_sums(report.ledger);
	for (int i = 0; i < ledger_lines(report.ledger); i++)
	{
		int line = report.order[i];

		rows_share_in_full(rows, report.ledger, line);
		rows_float(rows, report.executing[line]);
		rows_float(rows, report.queued[line]);
		rows_float(rows, report.other[line]);
		rows_float(rows, report.pledged[line]);
		rows_float(rows, share_ratio(report.executing[line], report.pledged[line]));
		rows_put(rows, Int64GetDatum(report.rank[line]), report.rank[line] > 0);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_chart);
Datum
share_chart(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	ShareReport report;

	if (report_from_arguments(fcinfo, &report))
		rows_chart(rows, &report);
	return (Datum) 0;
}
