/*
 * Drawing durations. Users rely on a draw staying the same in every release, so the generator is
 * our own and nothing here may change: SplitMix64 over the arguments, then Box and Muller's method.
 */
#include "work/duration_model.h"

static uint64
stir(uint64 state, uint64 input)
{
	state = (state ^ input) + UINT64CONST(0x9E3779B97F4A7C15);
	state = (state ^ state >> 30) * UINT64CONST(0xBF58476D1CE4E5B9);
	state = (state ^ state >> 27) * UINT64CONST(0x94D049BB133111EB);
	return state ^ state >> 31;
}

/* Above 0, and at most 1. */
static double
uniform(uint64 bits)
{
	return (double) ((bits >> 11) + 1) * 0x1p-53;
}

static double
standard_normal(const char *operation, int64 seed, int64 key)
{
	uint64 state = stir(stir(0, seed), key);

	for (const char *next = operation; *next; next++)
		state = stir(state, (uint8) *next);
	return sqrt(-2 * log(uniform(stir(state, 256)))) * cos(2 * M_PI * uniform(stir(state, 257)));
}

double
duration_draw(const DurationSpec *spec, const char *operation, int64 seed, int64 key)
{
	double seconds = spec->mean;

	if (spec->variance > 0 && spec->distribution == NORMAL)
		seconds += sqrt(spec->variance) * standard_normal(operation, seed, key);
	else if (spec->variance > 0)
	{
		/* The variance of the logarithm. */
		double spread = log1p(spec->variance / spec->mean / spec->mean);

		seconds *= exp(sqrt(spread) * standard_normal(operation, seed, key) - spread / 2);
	}
	if (!isfinite(seconds))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("a duration of operation \"%s\" is out of range", operation));
	return Max(seconds, spec->min_value);
}
