/* share_factors and share_explain. */
#include "share/share_sql.h"

#include "share/factors.h"

PG_FUNCTION_INFO_V1(share_factors);
Datum
share_factors(PG_FUNCTION_ARGS)
{
	static const char *const algorithms[] = {"fair_tree", "classic", "depth_oblivious", NULL};
	Rows *rows = rows_begin(fcinfo);
	double dampening = PG_GETARG_FLOAT8(3);

	if (!isfinite(dampening) || dampening <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("dampening is %s", float_text(dampening)),
				errhint("It must be a finite number above zero."));

	ShareFactors factors =
		share_factors_make(argument_tree(fcinfo, 0), argument_usage(fcinfo, 1),
						   choose("algorithm", argument_string(fcinfo, 2), algorithms), dampening);
	const int *order = ledger_order(factors.ledger);

	for (int i = 0; i < ledger_lines(factors.ledger); i++)
	{
		const ShareFactor *line = &factors.lines[order[i]];

		rows_share(rows, factors.ledger, order[i]);
		rows_float(rows, line->norm_shares);
		rows_float(rows, line->raw_usage);
		rows_float(rows, line->norm_usage);
		rows_float(rows, line->effective_usage);
		rows_float(rows, line->level_fs);
		rows_float(rows, line->factor);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_explain);
Datum
share_explain(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const ShareTree *tree = argument_tree(fcinfo, 0);
	int asked[] = {share_require(tree, argument_span(fcinfo, 2)),
				   share_require(tree, argument_span(fcinfo, 3))};
	int rivals[] = {asked[0], asked[1]};
	ShareFactors factors = share_factors_make(tree, argument_usage(fcinfo, 1), FAIR_TREE, 1);

	share_find_rivals(tree, &rivals[0], &rivals[1]);
	for (int i = 0; i < 2; i++)
	{
		const ShareFactor *line = &factors.lines[rivals[i]];

		rows_text(rows, share_name(tree, asked[i]));
		rows_float(rows, factors.lines[asked[i]].factor);
		rows_text(rows, share_name(tree, rivals[i]));
		rows_float(rows, line->norm_shares);
		rows_float(rows, line->raw_usage);
		rows_float(rows, line->effective_usage);
		rows_float(rows, line->level_fs);
		rows_emit(rows);
	}
	return (Datum) 0;
}
