/* share_rules in SQL. */
#include "share/rules.h"

#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"
#include "utils/builtins.h"

VALUE_IO_FUNCTIONS(share_rules);

PG_FUNCTION_INFO_V1(share_rules_step);
Datum
share_rules_step(PG_FUNCTION_ARGS)
{
	Rules *builder = builder_argument(fcinfo, rules_builder);

	if (PG_ARGISNULL(1))
		ereport(
			ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			errmsg("a rule for share %s has a NULL precedence", quoted(argument_span(fcinfo, 2))));
	rules_add(builder,
			  &(Rule){PG_GETARG_INT64(1), argument_string(fcinfo, 2), argument_strings(fcinfo, 3)});
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(share_rules_final);
Datum
share_rules_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(rules_build(builder_argument(fcinfo, rules_builder)));
}

PG_FUNCTION_INFO_V1(share_match);
Datum
share_match(PG_FUNCTION_ARGS)
{
	const char *share = rule_match(value_prepared(fcinfo, &share_rules_type, rule_matcher),
								   argument_strings(fcinfo, 1));

	if (share == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(share));
}
