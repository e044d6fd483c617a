/*
 * Exact sums in decimal. A binary fraction of n bits has exactly n decimal digits, so the text is
 * finite and loses nothing. Digits are converted CHUNK at a time.
 */
#include "common/exact_sum.h"

#define CHUNK 18
#define CHUNK_BASE UINT64CONST(1000000000000000000)
#define DECIMAL_DIGITS "0123456789"

/* Room for either side of the decimal point, with padding. */
#define MAX_DIGITS (64 * WIDE_POINT + 2 * CHUNK)

/* limbs = limbs * factor + carry; returns what does not fit. */
static uint64
multiply_limbs(uint64 *limbs, int count, uint64 factor, uint64 carry)
{
	for (int i = 0; i < count; i++)
	{
		uint128 product = (uint128) limbs[i] * factor + carry;

		limbs[i] = (uint64) product;
		carry = (uint64) (product >> 64);
	}
	return carry;
}

/* Divide limbs, with `above` as a further top limb; returns the remainder. */
static uint64
divide_limbs(uint64 *limbs, int count, uint64 divisor, uint64 above)
{
	for (int i = count - 1; i >= 0; i--)
	{
		uint128 dividend = (uint128) above << 64 | limbs[i];

		limbs[i] = (uint64) (dividend / divisor);
		above = (uint64) dividend - limbs[i] * divisor;
	}
	return above;
}

static void
write_chunk(char *digits, uint64 chunk)
{
	for (int i = CHUNK - 1; i >= 0; i--, chunk /= 10)
		digits[i] = (char) ('0' + chunk % 10);
}

static uint64
read_chunk(const char *digits)
{
	uint64 chunk = 0;

	for (int i = 0; i < CHUNK; i++)
		chunk = chunk * 10 + (digits[i] - '0');
	return chunk;
}

void
exact_print(StringInfo out, const ExactSum *sum, int scale)
{
	char digits[2 * MAX_DIGITS];
	char *start = digits + MAX_DIGITS, *end = start, *point = start - scale;
	WideSum wide;

	if (exact_magnitude(sum, &wide))
		appendStringInfoChar(out, '-');

	for (int top = WIDE_LIMBS;;)
	{
		while (top > WIDE_POINT && wide.limbs[top - 1] == 0)
			top--;
		if (top == WIDE_POINT && start < point)
			break;
		start -= CHUNK;
		write_chunk(start, divide_limbs(wide.limbs + WIDE_POINT, top - WIDE_POINT, CHUNK_BASE, 0));
	}
	for (int bottom = 0;; end += CHUNK)
	{
		while (bottom < WIDE_POINT && wide.limbs[bottom] == 0)
			bottom++;
		if (bottom == WIDE_POINT)
			break;
		write_chunk(end, multiply_limbs(wide.limbs + bottom, WIDE_POINT - bottom, CHUNK_BASE, 0));
	}

	while (start < point - 1 && *start == '0')
		start++;
	while (end > point && end[-1] == '0')
		end--;
	appendBinaryStringInfo(out, start, (int) (point - start));
	if (end > point)
	{
		appendStringInfoChar(out, '.');
		appendBinaryStringInfo(out, point, (int) (end - point));
	}
}

/* Read plain digits times 10^scale; false unless the wide form holds that number exactly. */
static bool
read_exactly(WideSum *wide, const char *number, int scale)
{
	size_t whole = strspn(number, DECIMAL_DIGITS);
	const char *decimals = number + whole + (number[whole] == '.');
	size_t places = strspn(decimals, DECIMAL_DIGITS);

	if (decimals[places] != '\0' || whole > MAX_DIGITS / 2 || places > MAX_DIGITS - CHUNK)
		return false;

	/* Pad with zeroes, so that whole chunks lie on both sides of the point. */
	char digits[2 * MAX_DIGITS + CHUNK];
	char *point = digits + MAX_DIGITS, *start = point - scale - whole;
	int bits = Max((int) places - scale, 0);

	memset(start - CHUNK, '0', CHUNK + whole + scale + bits + CHUNK);
	memcpy(start, number, whole);
	memcpy(start + whole, decimals, places);

	for (ptrdiff_t left = (point - start + CHUNK - 1) / CHUNK; left > 0; left--)
		if (multiply_limbs(wide->limbs + WIDE_POINT, WIDE_LIMBS - WIDE_POINT - 1, CHUNK_BASE,
						   read_chunk(point - left * CHUNK)) != 0)
			return false;

	int limbs = Min((bits + 63) / 64, WIDE_POINT);

	for (ptrdiff_t chunk = (bits + CHUNK - 1) / CHUNK - 1; chunk >= 0; chunk--)
		if (divide_limbs(wide->limbs + WIDE_POINT - limbs, limbs, CHUNK_BASE,
						 read_chunk(point + chunk * CHUNK)) != 0)
			return false;
	return true;
}

/*
 * Add number * 10^scale. What exact_print wrote is read exactly; any other number, such as a typed
 * 0.1, means the nearest float8. Returns false if there is none.
 */
bool
exact_add_text(ExactSum *sum, const char *number, int scale)
{
	WideSum wide = {0};
	bool negative = number[0] == '-';

	if (read_exactly(&wide, number + negative, scale))
	{
		exact_add_magnitude(sum, &wide, negative);
		return true;
	}

	double value = strtod(number, NULL);
	int64 times = 1;

	while (scale-- > 0)
		times *= 10;
	if (isfinite(value))
		exact_add_times(sum, value, times);
	return isfinite(value);
}
