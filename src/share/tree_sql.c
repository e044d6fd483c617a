/* share_tree in SQL: its aggregate, its rows and the per-row helpers. */
#include "share/share_sql.h"

#include "common/aggregate_sql.h"
#include "utils/builtins.h"

VALUE_IO_FUNCTIONS(share_tree);

static Datum
name_or_null(FunctionCallInfo fcinfo, const ShareTree *tree, int share)
{
	if (share == NO_SHARE)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(share_name(tree, share)));
}

static void
apply_options_argument(FunctionCallInfo fcinfo, int number, Span name, ShareSettings *settings)
{
	if (number < PG_NARGS() && !PG_ARGISNULL(number))
		share_settings_apply(
			settings, argument_json(fcinfo, number, psprintf("options of share %s", quoted(name))));
}

PG_FUNCTION_INFO_V1(share_tree_step);
Datum
share_tree_step(PG_FUNCTION_ARGS)
{
	ShareTreeBuilder *builder = builder_argument(fcinfo, share_tree_builder);
	Span name = argument_span(fcinfo, 1);
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	/* In the settings NaN stands for NULL, so a real one is reported here. */
	if (!PG_ARGISNULL(3) && isnan(PG_GETARG_FLOAT8(3)))
	{
		share_tree_add_fault(builder, psprintf("%s has weight NaN", quoted(name)));
		settings.weight = 0;
	}
	else if (!PG_ARGISNULL(3))
		settings.weight = PG_GETARG_FLOAT8(3);
	apply_options_argument(fcinfo, 4, name, &settings);
	share_tree_add(builder, name, argument_span(fcinfo, 2), &settings);
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(share_tree_final);
Datum
share_tree_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(share_tree_build(builder_argument(fcinfo, share_tree_builder)));
}

PG_FUNCTION_INFO_V1(share_tree_set);
Datum
share_tree_set(PG_FUNCTION_ARGS)
{
	if (!arguments_given(fcinfo, 2))
		PG_RETURN_NULL();

	const ShareTree *tree = argument_tree(fcinfo, 0);
	Span name = argument_span(fcinfo, 1);
	int share = share_require(tree, name);
	ShareSettings settings = share_settings(tree, share);

	if (!PG_ARGISNULL(2))
		settings.weight = argument_amount(fcinfo, 2, psprintf("the weight of %s", quoted(name)));
	apply_options_argument(fcinfo, 3, name, &settings);
	PG_RETURN_POINTER(share_tree_change(tree, share, &settings));
}

PG_FUNCTION_INFO_V1(share_nodes);
Datum
share_nodes(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	Ledger *ledger = ledger_new(argument_tree(fcinfo, 0), 0);

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		rows_share_in_full(rows, ledger, line);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(share_percent);
Datum
share_percent(PG_FUNCTION_ARGS)
{
	const ShareTree *tree = value_cached(fcinfo, &share_tree_type);
	int share = share_find(tree, argument_span(fcinfo, 1));

	if (share == NO_SHARE)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(tree->nodes[share].percent);
}

PG_FUNCTION_INFO_V1(share_ancestor);
Datum
share_ancestor(PG_FUNCTION_ARGS)
{
	const ShareTree *tree = value_cached(fcinfo, &share_tree_type);
	int share = share_find(tree, argument_span(fcinfo, 1));
	int64 depth = PG_GETARG_INT64(2);

	while (share != NO_SHARE && tree->nodes[share].depth != depth)
		share = tree->nodes[share].parent;
	return name_or_null(fcinfo, tree, share);
}

PG_FUNCTION_INFO_V1(share_within);
Datum
share_within(PG_FUNCTION_ARGS)
{
	const ShareTree *tree = value_cached(fcinfo, &share_tree_type);
	int share = share_find(tree, argument_span(fcinfo, 1));
	int ancestor = share_find(tree, argument_span(fcinfo, 2));

	PG_RETURN_BOOL(ancestor != NO_SHARE && share_is_within(tree, share, ancestor));
}

PG_FUNCTION_INFO_V1(share_resolve);
Datum
share_resolve(PG_FUNCTION_ARGS)
{
	const ShareTree *tree = value_cached(fcinfo, &share_tree_type);
	Strings names = argument_strings(fcinfo, 1);
	int share = NO_SHARE;

	for (int i = 0; i < names.count && share == NO_SHARE; i++)
		share = share_find(tree, span_of(names.items[i]));
	return name_or_null(fcinfo, tree, share);
}
