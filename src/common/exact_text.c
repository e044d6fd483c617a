/*
 * Exact sums in decimal. A binary fraction of n bits has exactly n decimal digits, so the text is
 * finite and loses nothing. Digits are converted CHUNK at a time.
 */
#include "common/exact_sum.h"

#include "utils/builtins.h"

#define CHUNK 18
#define CHUNK_BASE UINT64CONST(1000000000000000000)
#define HALF_BASE 1000000000

/* Room for either side of the decimal point, with padding. */
#define MAX_DIGITS (64 * WIDE_POINT + 2 * CHUNK)

/* Limbs around the binary point: those of the wide form or, for most sums, just the window's two. */
typedef struct Magnitude
{
	uint64 *whole; /* the first above the point */
	int above;
	int below;
} Magnitude;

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
	pg_ultostr_zeropad(digits, (uint32) (chunk / HALF_BASE), CHUNK / 2);
	pg_ultostr_zeropad(digits + CHUNK / 2, (uint32) (chunk % HALF_BASE), CHUNK / 2);
}

/* Each digit waits for the one before it, so the halves go in step. */
static uint64
read_chunk(const char *digits)
{
	uint64 high = 0, low = 0;

	for (int i = 0; i < CHUNK / 2; i++)
	{
		high = high * 10 + (digits[i] - '0');
		low = low * 10 + (digits[CHUNK / 2 + i] - '0');
	}
	return high * HALF_BASE + low;
}

/* This uses the number up. */
static void
print_magnitude(StringInfo out, Magnitude number, int scale)
{
	char digits[2 * MAX_DIGITS];
	char *start = digits + MAX_DIGITS, *end = start, *point = start - scale;

	int above = number.above;

	do
	{
		start -= CHUNK;
		write_chunk(start, divide_limbs(number.whole, above, CHUNK_BASE, 0));
		while (above > 0 && number.whole[above - 1] == 0)
			above--;
	} while (above > 0 || start >= point);
	for (int below = number.below;; end += CHUNK)
	{
		while (below > 0 && number.whole[-below] == 0)
			below--;
		if (below == 0)
			break;
		write_chunk(end, multiply_limbs(number.whole - below, below, CHUNK_BASE, 0));
	}

	while (start < point - 1 && *start == '0')
		start++;
	while (end > point && end[-1] == '0')
		end--;
	appendBinaryStringInfo(out, start, (int) (point - start));
	if (end > point)
	{
		appendStringInfoCharMacro(out, '.');
		appendBinaryStringInfo(out, point, (int) (end - point));
	}
}

void
exact_print(StringInfo out, const ExactSum *sum, int scale)
{
	if (sum->wide == NULL && sum->window >= 0)
	{
		uint64 window[] = {(uint64) sum->window, (uint64) (sum->window >> 64)};

		print_magnitude(out, (Magnitude){window + 1, 1, 1}, scale);
		return;
	}

	WideSum wide;

	if (exact_magnitude(sum, &wide))
		appendStringInfoChar(out, '-');
	print_magnitude(out, (Magnitude){wide.limbs + WIDE_POINT, WIDE_LIMBS - WIDE_POINT, WIDE_POINT},
					scale);
}

/* Into a number that is 0 so far; false unless its limbs hold the digits times 10^scale exactly. */
static bool
read_magnitude(Magnitude number, Span whole, Span decimals, int scale)
{
	/* Pad with zeroes, so that whole chunks lie on both sides of the point. */
	char digits[2 * MAX_DIGITS + CHUNK];
	char *point = digits + MAX_DIGITS, *start = point - scale - whole.length;
	int bits = Max(decimals.length - scale, 0);

	memset(start - CHUNK, '0', CHUNK + whole.length + scale + bits + CHUNK);
	memcpy(start, whole.data, whole.length);
	memcpy(start + whole.length, decimals.data, decimals.length);

	for (ptrdiff_t left = (point - start + CHUNK - 1) / CHUNK; left > 0; left--)
		if (multiply_limbs(number.whole, number.above, CHUNK_BASE,
						   read_chunk(point - left * CHUNK)) != 0)
			return false;

	int below = Min((bits + 63) / 64, number.below);

	for (ptrdiff_t chunk = (bits + CHUNK - 1) / CHUNK - 1; chunk >= 0; chunk--)
		if (divide_limbs(number.whole - below, below, CHUNK_BASE,
						 read_chunk(point + chunk * CHUNK)) != 0)
			return false;
	return true;
}

bool
exact_add_printed(ExactSum *sum, Span *text, int scale)
{
	bool negative = span_skip(text, "-");
	Span whole = span_take_digits(text);
	bool has_point = span_skip(text, ".");
	Span decimals = span_take_digits(text);
	uint64 window[2] = {0};

	if (whole.length == 0 || (whole.length > 1 && whole.data[0] == '0') ||
		(has_point && decimals.length == 0) || whole.length > MAX_DIGITS / 2 ||
		decimals.length > MAX_DIGITS - CHUNK)
		return false;
	if (read_magnitude((Magnitude){window + 1, 1, 1}, whole, decimals, scale) &&
		window[1] <= PG_INT64_MAX)
	{
		int128 magnitude = (int128) window[1] << 64 | window[0];

		exact_merge(sum, &(ExactSum){negative ? -magnitude : magnitude});
		return true;
	}

	WideSum wide = {0};

	/* The top limb is the sign's. */
	if (!read_magnitude(
			(Magnitude){wide.limbs + WIDE_POINT, WIDE_LIMBS - WIDE_POINT - 1, WIDE_POINT}, whole,
			decimals, scale))
		return false;
	exact_add_magnitude(sum, &wide, negative);
	return true;
}

/*
 * Add number * 10^scale. What exact_print wrote is read exactly; any other number, such as a typed
 * 0.1, means the nearest float8. Returns false if there is none.
 */
bool
exact_add_text(ExactSum *sum, const char *number, int scale)
{
	Span text = span_of(number);

	if (strpbrk(number, "eE") == NULL && exact_add_printed(sum, &text, scale))
		return true;

	double value = strtod(number, NULL);
	int64 times = 1;

	while (scale-- > 0)
		times *= 10;
	if (isfinite(value))
		exact_add_times(sum, value, times);
	return isfinite(value);
}
