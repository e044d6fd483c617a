#include "budget/money.h"

#include "datatype/timestamp.h"
#include "utils/fmgrprotos.h"

#define CENT "0.01"
#define LEAST_QUANTITY "0.000001"

Numeric
decimal_of(const char *text)
{
	return DatumGetNumeric(
		DirectFunctionCall3(numeric_in, CStringGetDatum(text), InvalidOid, Int32GetDatum(-1)));
}

static Numeric
apply(PGFunction operation, Numeric a, Numeric b)
{
	return DatumGetNumeric(DirectFunctionCall2(operation, NumericGetDatum(a), NumericGetDatum(b)));
}

static Numeric
apply_to(PGFunction operation, Numeric number)
{
	return DatumGetNumeric(DirectFunctionCall1(operation, NumericGetDatum(number)));
}

static Numeric
in_hundredths(Numeric number)
{
	return DatumGetNumeric(
		DirectFunctionCall2(numeric_round, NumericGetDatum(number), Int32GetDatum(2)));
}

/* Over 3600, to the nearest step. To divide first would round twice. */
static Numeric
in_hours(Numeric in_seconds, Numeric step)
{
	Numeric half = apply(numeric_mul, step, int64_to_numeric(SECS_PER_HOUR / 2));
	Numeric away = apply(numeric_mul, half, apply_to(numeric_sign, in_seconds));
	Numeric steps = apply(numeric_div_trunc, apply(numeric_add, in_seconds, away),
						  apply(numeric_add, half, half));

	return apply(numeric_mul, steps, step);
}

/* A float's first 15 digits leave out the noise of rates such as 0.1. */
Billed
billed_for(double seconds, Numeric price)
{
	Numeric used = DatumGetNumeric(DirectFunctionCall1(float8_numeric, Float8GetDatum(seconds)));
	Numeric step = decimal_of(LEAST_QUANTITY);
	Billed billed = {in_hours(used, step)};

	if (price)
	{
		billed.amount = in_hours(apply(numeric_mul, used, price), decimal_of(CENT));

		Numeric shown = in_hundredths(apply(numeric_mul, billed.quantity, price));
		Numeric side = apply_to(numeric_sign, apply(numeric_sub, billed.amount, shown));

		billed.quantity = apply(numeric_add, billed.quantity, apply(numeric_mul, side, step));
	}
	billed.quantity = apply_to(numeric_trim_scale, billed.quantity);
	return billed;
}

Numeric
decimal_sum(Numeric a, Numeric b)
{
	if (a == NULL || b == NULL)
		return a ? a : b;
	return apply(numeric_add, a, b);
}

void
billed_add(Billed *sum, Billed more)
{
	sum->quantity = decimal_sum(sum->quantity, more.quantity);
	sum->amount = decimal_sum(sum->amount, more.amount);
	if (sum->quantity)
		sum->quantity = apply_to(numeric_trim_scale, sum->quantity);
}

const char *
decimal_text(Numeric number)
{
	if (number == NULL)
		return NULL;
	return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number)));
}

const char *
decimal_hundredths(Numeric number)
{
	return number ? decimal_text(in_hundredths(number)) : NULL;
}
