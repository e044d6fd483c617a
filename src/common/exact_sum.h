/*
 * Sums of float8 values with no rounding, so that the order of the terms never matters.
 *
 * Ordinary amounts land in a 128-bit fixed-point window. Terms too small or too large for it go
 * to a wide accumulator that spans all of float8, allocated in the current memory context when
 * the first one comes. The sum's value is the two together. All zeroes is the sum 0.
 */
#ifndef FAIRSHARE_EXACT_SUM_H
#define FAIRSHARE_EXACT_SUM_H

#include "common/text.h"

/* The wide form: two's complement in 64-bit limbs, lowest first, with WIDE_POINT of fraction. */
#define WIDE_LIMBS 37
#define WIDE_POINT 17

typedef struct WideSum
{
	uint64 limbs[WIDE_LIMBS];
} WideSum;

typedef struct ExactSum
{
	int128 window; /* in units of 2^-64 */
	WideSum *wide;
} ExactSum;

/* Add mantissa * 2^exponent. */
extern void exact_add_scaled(ExactSum *sum, int128 mantissa, int exponent);

/* A float8 is a sign, a biased exponent, and a mantissa whose leading 1 is not stored. */
#define FLOAT_MANTISSA_BITS 52
#define FLOAT_EXPONENT_MASK 0x7ff
#define FLOAT_EXPONENT_BIAS 1023

/* Set `term` to value * times in the window's units. Returns false if the window cannot hold that. */
static inline bool
exact_window_term(double value, int64 times, int128 *term)
{
	const int64 leading_one = INT64CONST(1) << FLOAT_MANTISSA_BITS;
	int64 bits;

	memcpy(&bits, &value, sizeof(bits));

	int exponent = (int) (bits >> FLOAT_MANTISSA_BITS & FLOAT_EXPONENT_MASK) - FLOAT_EXPONENT_BIAS;
	int shift = exponent - FLOAT_MANTISSA_BITS + 64;
	int64 mantissa = (bits & (leading_one - 1)) | leading_one;

	/* The product has at most 53 bits more than `times`, and the window has 127. */
	if (unlikely(shift < 0 || shift > 11 + __builtin_clrsbll(times)))
		return false;

	int128 product = (int128) (bits < 0 ? -mantissa : mantissa) * times;

	*term = (int128) ((uint128) product << shift);
	return true;
}

/* exact_add_times, for any term and any sum. */
extern void exact_add_slowly(ExactSum *sum, double value, int64 times);

/* Add to the window; false, with nothing changed, if that would overflow. */
static inline bool
exact_window_add(ExactSum *sum, int128 term)
{
	if (likely(!__builtin_add_overflow(sum->window, term, &sum->window)))
		return true;
	sum->window = (int128) ((uint128) sum->window - (uint128) term);
	return false;
}

/* Add value * times. The value is finite. */
static inline void
exact_add_times(ExactSum *sum, double value, int64 times)
{
	int128 term;

	if (likely(exact_window_term(value, times, &term) && exact_window_add(sum, term)))
		return;
	if (value != 0)
		exact_add_slowly(sum, value, times);
}

/* Add value * times to one sum, and take it from another. */
static inline void
exact_transfer(ExactSum *to, ExactSum *from, double value, int64 times)
{
	int128 term = 0;
	bool fits = exact_window_term(value, times, &term);

	if (unlikely(!fits || !exact_window_add(to, term)))
		exact_add_slowly(to, value, times);
	if (unlikely(!fits || !exact_window_add(from, (int128) - (uint128) term)))
		exact_add_slowly(from, -value, times);
}

static inline void
exact_add(ExactSum *sum, double value)
{
	exact_add_times(sum, value, 1);
}

/* Make the sum 0, and free what it held. */
static inline void
exact_clear(ExactSum *sum)
{
	if (sum->wide)
		pfree(sum->wide);
	*sum = (ExactSum){0};
}

extern void exact_merge(ExactSum *sum, const ExactSum *other);
extern void exact_merge_times(ExactSum *sum, const ExactSum *other, uint64 times);
extern void exact_subtract(ExactSum *sum, const ExactSum *other);
extern bool exact_is_zero(const ExactSum *sum);

/* The float8 nearest to sum / divisor; an error if that is out of range. */
extern double exact_quotient(const ExactSum *sum, uint64 divisor);

static inline double
exact_round(const ExactSum *sum)
{
	return exact_quotient(sum, 1);
}

/* whole * part / total. Multiplying first keeps round numbers round. */
static inline double
proportion(double whole, double part, double total)
{
	return isinf(whole * part) ? whole * (part / total) : whole * part / total;
}

/* The stored form, which is the same for equal sums. Unpacking adds, and returns the next byte. */
extern void exact_pack(StringInfo out, const ExactSum *sum);
extern const char *exact_add_packed(ExactSum *sum, const char *packed);

/* Sign and magnitude: the first returns whether the sum is negative. */
extern bool exact_magnitude(const ExactSum *sum, WideSum *magnitude);
extern void exact_add_magnitude(ExactSum *sum, const WideSum *magnitude, bool negative);

/* Every decimal digit of sum / 10^scale, and back from a JSON number (exact_text.c). */
extern void exact_print(StringInfo out, const ExactSum *sum, int scale);
extern bool exact_add_text(ExactSum *sum, const char *number, int scale);

/* The same from the start of the text, moving past it; false unless it is as exact_print writes. */
extern bool exact_add_printed(ExactSum *sum, Span *text, int scale);

#endif
