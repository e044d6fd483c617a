#include "common/arguments_sql.h"

#include "catalog/pg_type_d.h"
#include "common/memory.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/rangetypes.h"

Strings
argument_strings(FunctionCallInfo fcinfo, int number)
{
	Strings strings = {0};
	Datum *elements;
	bool *nulls;

	if (PG_ARGISNULL(number))
		return strings;

	deconstruct_array(PG_GETARG_ARRAYTYPE_P(number), TEXTOID, -1, false, TYPALIGN_INT, &elements,
					  &nulls, &strings.count);
	strings.items = new_array(const char *, strings.count);
	for (int i = 0; i < strings.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		strings.items[i] = nulls[i] ? NULL : TextDatumGetCString(elements[i]);
	}
	return strings;
}

Span
argument_json_text(FunctionCallInfo fcinfo, int number)
{
	Jsonb *value = PG_GETARG_JSONB_P(number);

	return span_of(JsonbToCString(NULL, &value->root, (int) VARSIZE(value)));
}

const JsonNode *
argument_json(FunctionCallInfo fcinfo, int number, const char *subject)
{
	if (PG_ARGISNULL(number))
		return NULL;
	return json_parse_argument(argument_json_text(fcinfo, number).data, subject);
}

double
checked_amount(double amount, const char *name)
{
	if (!isfinite(amount) || amount < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is %s", name, float_text(amount)),
				errhint("It must be a finite number, zero or more."));
	return amount;
}

double
argument_amount(FunctionCallInfo fcinfo, int number, const char *name)
{
	return PG_ARGISNULL(number) ? NAN : checked_amount(PG_GETARG_FLOAT8(number), name);
}

int64
argument_at_least(FunctionCallInfo fcinfo, int number, const char *name, int least)
{
	int64 value = PG_GETARG_INT64(number);

	if (value < least)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is " INT64_FORMAT, name, value),
				errhint("It must be %d or more.", least));
	return value;
}

double
argument_seconds(FunctionCallInfo fcinfo, int number, const char *name)
{
	double seconds = interval_seconds(PG_GETARG_INTERVAL_P(number));

	if (seconds < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is negative: %s seconds", name, float_text(seconds)));
	return seconds;
}

static Period
period_of_range(TypeCacheEntry *type, const RangeType *range)
{
	RangeBound lower, upper;
	bool empty;

	range_deserialize(type, range, &lower, &upper, &empty);
	if (empty)
		return (Period){0};
	return (Period){lower.infinite ? DT_NOBEGIN : DatumGetTimestampTz(lower.val),
					upper.infinite ? DT_NOEND : DatumGetTimestampTz(upper.val)};
}

Period
argument_period(FunctionCallInfo fcinfo, int number)
{
	return period_of_range(range_get_typcache(fcinfo, TSTZRANGEOID), PG_GETARG_RANGE_P(number));
}

Period
period_from_datum(Datum range)
{
	return period_of_range(lookup_type_cache(TSTZRANGEOID, TYPECACHE_RANGE_INFO),
						   DatumGetRangeTypeP(range));
}

Datum
period_datum(Period period)
{
	bool lasts = period.start < period.end;
	RangeBound lower = {TimestampTzGetDatum(period.start), lasts && period.start == DT_NOBEGIN,
						true, true};
	RangeBound upper = {TimestampTzGetDatum(period.end), lasts && period.end == DT_NOEND, false,
						false};

	return PointerGetDatum(
		range_from_bounds(lookup_type_cache(TSTZRANGEOID, TYPECACHE_RANGE_INFO), &lower, &upper));
}

void
refuse_reversed_run(FunctionCallInfo fcinfo, Period run, int during, Span share)
{
	Period period = {DT_NOBEGIN, DT_NOEND};

	if (during != NO_PERIOD_ARGUMENT)
		period = argument_period(fcinfo, during);
	if (run.start < period.start || run.end >= period.end)
		return;
	report_reversed_run(share.data ? psprintf("a run of %s", quoted(share)) : "a run", run.start,
						run.end);
}
