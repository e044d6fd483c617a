#include "share/share_sql.h"

JobStates
argument_states(FunctionCallInfo fcinfo, int number)
{
	return job_states(argument_strings(fcinfo, number), argument_strings(fcinfo, number + 1));
}

void
rows_share(Rows *rows, const Ledger *ledger, int line)
{
	rows_text(rows, ledger_name(ledger, line));
	rows_text(rows, share_name(ledger->tree, ledger_parent(ledger, line)));
	rows_integer(rows, ledger_depth(ledger, line));
}

void
rows_share_in_full(Rows *rows, const Ledger *ledger, int line)
{
	const ShareTree *tree = ledger->tree;
	bool known = line < tree->count;
	int depth = ledger_depth(ledger, line);
	const char **path = MemoryContextAlloc(rows->context, depth * sizeof(char *));

	for (int level = depth, above = line; level > 0; above = ledger_parent(ledger, above))
		path[--level] = ledger_name(ledger, above);

	rows_share(rows, ledger, line);
	rows_text_array(rows, path, depth);
	rows_text(rows, ledger_kind(ledger, line));
	rows_float(rows, known ? tree->nodes[line].weight : NAN);
	rows_float(rows, ledger_percent(ledger, line));
}

static void
emit_line(const char *line, void *rows)
{
	rows_text(rows, line);
	rows_emit(rows);
}

void
rows_chart(Rows *rows, const ShareReport *report)
{
	share_chart_draw(report, ledger_lines(report->ledger), emit_line, rows);
}
