/* The arithmetic of exact sums, their rounding and their stored form. */
#include "common/exact_sum.h"

#include "common/value.h"

/* The window covers this limb of the wide form and the next. */
#define WINDOW_LIMB (WIDE_POINT - 1)

/* The limb that extends this one's sign. */
static uint64
sign_limb(uint64 limb)
{
	return (int64) limb < 0 ? PG_UINT64_MAX : 0;
}

static void
report_overflow(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("a sum of amounts is out of range for type double precision"),
			errhint("Use a larger unit."));
}

/* Add a signed number whose `count` limbs begin at limb `first`. */
static void
wide_add(WideSum *wide, const uint64 *limbs, int first, int count)
{
	uint64 extension = sign_limb(limbs[count - 1]);
	uint128 carry = 0;

	for (int i = first; i < WIDE_LIMBS; i++)
	{
		carry += (uint128) wide->limbs[i] + (i - first < count ? limbs[i - first] : extension);
		wide->limbs[i] = (uint64) carry;
		carry >>= 64;
	}
}

static void
wide_negate(WideSum *wide)
{
	uint64 one = 1;

	for (int i = 0; i < WIDE_LIMBS; i++)
		wide->limbs[i] = ~wide->limbs[i];
	wide_add(wide, &one, 0, 1);
}

static void
add_to_wide(ExactSum *sum, const uint64 *limbs, int first, int count)
{
	if (sum->wide == NULL)
		sum->wide = palloc0(sizeof(WideSum));
	wide_add(sum->wide, limbs, first, count);

	/* The top limb is kept for the sign, so an overflow shows before it can wrap. */
	if (sum->wide->limbs[WIDE_LIMBS - 1] != sign_limb(sum->wide->limbs[WIDE_LIMBS - 2]))
		report_overflow();
}

static void
add_to_window(ExactSum *sum, int128 term)
{
	if (!exact_window_add(sum, term))
		add_to_wide(sum, (uint64[]){(uint64) term, (uint64) (term >> 64)}, WINDOW_LIMB, 2);
}

/* Narrow [*first, *end) to the limbs that matter, but never to less than the window's. */
static void
trim_limbs(const WideSum *wide, int *first, int *end)
{
	for (*first = 0; *first < WINDOW_LIMB && wide->limbs[*first] == 0;)
		(*first)++;
	for (*end = WIDE_LIMBS;
		 *end > WINDOW_LIMB + 2 && wide->limbs[*end - 1] == sign_limb(wide->limbs[*end - 2]);)
		(*end)--;
}

static void
add_limbs(ExactSum *sum, const uint64 *limbs, int first, int count)
{
	if (first == WINDOW_LIMB && count == 2)
		add_to_window(sum, (int128) ((uint128) limbs[1] << 64 | limbs[0]));
	else
		add_to_wide(sum, limbs, first, count);
}

/* The whole value in the wide form. */
static void
widen(const ExactSum *sum, WideSum *wide)
{
	*wide = sum->wide ? *sum->wide : (WideSum){0};
	wide_add(wide, (uint64[]){(uint64) sum->window, (uint64) (sum->window >> 64)}, WINDOW_LIMB, 2);
}

void
exact_add_scaled(ExactSum *sum, int128 mantissa, int exponent)
{
	if (mantissa == 0)
		return;
	for (; (mantissa & 1) == 0; mantissa >>= 1)
		exponent++;

	int shift = exponent + 64;

	if (shift >= 0 && shift < 128 && (int128) ((uint128) mantissa << shift) >> shift == mantissa)
	{
		add_to_window(sum, (int128) ((uint128) mantissa << shift));
		return;
	}

	int bit = exponent + 64 * WIDE_POINT;
	uint128 low = (uint128) mantissa << (bit % 64);
	int128 high = (mantissa >> 64) >> (64 - bit % 64);

	add_to_wide(sum, (uint64[]){(uint64) low, (uint64) (low >> 64), (uint64) high}, bit / 64, 3);
}

void
exact_add_slowly(ExactSum *sum, double value, int64 times)
{
	const int digits = FLOAT_MANTISSA_BITS + 1;
	int exponent;
	int64 mantissa = (int64) ldexp(frexp(value, &exponent), digits);

	exact_add_scaled(sum, (int128) mantissa * times, exponent - digits);
}

void
exact_merge(ExactSum *sum, const ExactSum *other)
{
	add_to_window(sum, other->window);
	if (other->wide)
		add_to_wide(sum, other->wide->limbs, 0, WIDE_LIMBS);
}

void
exact_merge_times(ExactSum *sum, const ExactSum *other, uint64 times)
{
	ExactSum power = {0};

	if (times == 1)
		return exact_merge(sum, other);
	exact_merge(&power, other);
	for (; times > 0; times >>= 1)
	{
		ExactSum same = {0};

		if (times & 1)
			exact_merge(sum, &power);
		if (times > 1)
			exact_merge(&same, &power);
		exact_merge(&power, &same);
		exact_clear(&same);
	}
	exact_clear(&power);
}

void
exact_subtract(ExactSum *sum, const ExactSum *other)
{
	int128 difference;
	WideSum magnitude;

	if (other->wide == NULL && !__builtin_sub_overflow(sum->window, other->window, &difference))
		sum->window = difference;
	else
	{
		bool negative = exact_magnitude(other, &magnitude);

		exact_add_magnitude(sum, &magnitude, !negative);
	}
}

bool
exact_is_zero(const ExactSum *sum)
{
	WideSum wide;

	if (sum->wide == NULL)
		return sum->window == 0;
	widen(sum, &wide);
	return memcmp(&wide, &(WideSum){0}, sizeof(wide)) == 0;
}

bool
exact_magnitude(const ExactSum *sum, WideSum *magnitude)
{
	widen(sum, magnitude);
	if ((int64) magnitude->limbs[WIDE_LIMBS - 1] >= 0)
		return false;
	wide_negate(magnitude);
	return true;
}

void
exact_add_magnitude(ExactSum *sum, const WideSum *magnitude, bool negative)
{
	WideSum wide = *magnitude;
	int first, end;

	if (negative)
		wide_negate(&wide);
	trim_limbs(&wide, &first, &end);
	add_limbs(sum, wide.limbs + first, first, end - first);
}

/*
 * The float8 nearest to magnitude * 2^exponent / divisor. `below` holds the next 64 bits, its
 * last one set if anything follows. The quotient keeps more bits than a float8 does, so marking
 * a remainder in its last bit makes the conversion round as the true quotient would.
 */
static double
round_quotient(uint128 magnitude, uint64 below, int exponent, uint64 divisor)
{
	if (magnitude == 0)
		return 0;
	if (magnitude >> 64 == 0)
	{
		magnitude = magnitude << 64 | below;
		below = 0;
		exponent -= 64;
	}

	int shift = __builtin_clzll((uint64) (magnitude >> 64));

	magnitude = magnitude << shift | (uint128) below >> (64 - shift);

	uint128 quotient = magnitude / divisor;
	bool inexact = quotient * divisor != magnitude || below << shift != 0;

	return ldexp((double) (quotient | inexact), exponent - shift);
}

double
exact_quotient(const ExactSum *sum, uint64 divisor)
{
	if (sum->wide == NULL && divisor == 1)
		return (double) sum->window * 0x1p-64;
	if (sum->wide == NULL)
		return sum->window < 0 ? -round_quotient(-(uint128) sum->window, 0, -64, divisor)
							   : round_quotient(sum->window, 0, -64, divisor);

	WideSum wide;
	bool negative = exact_magnitude(sum, &wide);
	int top = WIDE_LIMBS - 1;

	while (top > 1 && wide.limbs[top] == 0)
		top--;

	uint64 below = top > 1 ? wide.limbs[top - 2] : 0;

	for (int i = 0; i < top - 2; i++)
		below |= wide.limbs[i] != 0;

	double result = round_quotient((uint128) wide.limbs[top] << 64 | wide.limbs[top - 1], below,
								   64 * (top - 1 - WIDE_POINT), divisor);

	if (isinf(result))
		report_overflow();
	return negative ? -result : result;
}

/* Stored: a byte for the first limb's position, a byte for the number of limbs, then the limbs. */
void
exact_pack(StringInfo out, const ExactSum *sum)
{
	WideSum wide;
	int first, end;

	if (sum->wide == NULL)
	{
		value_append(out, (uint8[]){WINDOW_LIMB, 2}, 2);
		value_append(out, (uint64[]){(uint64) sum->window, (uint64) (sum->window >> 64)}, 16);
		return;
	}
	widen(sum, &wide);
	trim_limbs(&wide, &first, &end);
	value_append(out, (uint8[]){first, end - first}, 2);
	value_append(out, &wide.limbs[first], (end - first) * (int) sizeof(uint64));
}

const char *
exact_add_packed(ExactSum *sum, const char *packed)
{
	uint64 limbs[WIDE_LIMBS];
	int first = (uint8) packed[0], count = (uint8) packed[1];

	if (count == 2) /* nearly always; a constant size is copied inline */
		memcpy(limbs, packed + 2, 2 * sizeof(uint64));
	else
		memcpy(limbs, packed + 2, count * sizeof(uint64));
	add_limbs(sum, limbs, first, count);
	return packed + 2 + count * sizeof(uint64);
}
