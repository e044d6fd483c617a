#include "common/text.h"

#include "common/int.h"
#include "common/shortest_dec.h"
#include "mb/pg_wchar.h"

Span
span_join(Span first, char separator, Span second)
{
	size_t length = (size_t) first.length + 1 + second.length;
	char *joined = palloc(length);

	memcpy(joined, first.data, first.length);
	joined[first.length] = separator;
	memcpy(joined + first.length + 1, second.data, second.length);
	return (Span){joined, (int) length};
}

bool
span_to_long_integer(Span span, int64 *value)
{
	int sign = span_skip(&span, "-") ? -1 : 1;

	*value = 0;
	for (int i = 0; i < span.length; i++)
		if (!is_digit(span.data[i]) || pg_mul_s64_overflow(*value, 10, value) ||
			pg_add_s64_overflow(*value, sign * (span.data[i] - '0'), value))
			return false;
	return span.length > 0;
}

bool
span_to_float(Span span, double *value)
{
	char digits[64], *end;

	if (span.length == 0 || span.length >= (int) sizeof(digits))
		return false;
	memcpy(digits, span.data, span.length);
	digits[span.length] = '\0';
	*value = strtod(digits, &end);
	return *end == '\0' && isfinite(*value);
}

char *
span_upper(Span span)
{
	char *copy = pnstrdup(span.data, span.length);

	for (char *letter = copy; *letter; letter++)
		*letter = (char) pg_ascii_toupper(*letter);
	return copy;
}

int
utf8_valid_length(Span text)
{
	return pg_encoding_verifymbstr(PG_UTF8, text.data, text.length);
}

void
utf8_append_repaired(StringInfo out, Span text)
{
	while (text.length > 0)
	{
		int length = pg_encoding_verifymbchar(PG_UTF8, text.data, text.length);

		CHECK_FOR_INTERRUPTS();
		if (length > 0)
			appendBinaryStringInfo(out, text.data, length);
		else
			appendStringInfoString(out, REPLACEMENT_CHARACTER);
		text = (Span){text.data + Max(length, 1), text.length - Max(length, 1)};
	}
}

static int
compare_strings(const void *a, const void *b, void *unused)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
}

int
sort_distinct(const char **strings, int count)
{
	int kept = 0;

	if (count > 1)
		qsort_interruptible(strings, count, sizeof(char *), compare_strings, NULL);
	for (int i = 0; i < count; i++)
		if (kept == 0 || strcmp(strings[kept - 1], strings[i]) != 0)
			strings[kept++] = strings[i];
	return kept;
}

int
choose(const char *what, const char *word, const char *const *choices)
{
	StringInfoData valid;

	for (int i = 0; choices[i]; i++)
		if (span_is(span_of(word), choices[i]))
			return i;

	initStringInfo(&valid);
	for (int i = 0; choices[i]; i++)
		appendStringInfo(&valid, "%s%s", i > 0 ? ", " : "", choices[i]);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown %s \"%s\" (valid: %s)", what, word, valid.data));
}

char *
float_text(double value)
{
	return double_to_shortest_decimal(value);
}

const char *
quoted(Span name)
{
	return name.data ? psprintf("\"%.*s\"", SPAN_FORMAT(name)) : "NULL";
}

int
natural_compare(const char *a, const char *b)
{
	const char *left = a, *right = b;

	while (*left && *right)
	{
		if (!is_digit(*left) || !is_digit(*right))
		{
			if (*left != *right)
				break;
			left++;
			right++;
			continue;
		}
		left += strspn(left, "0");
		right += strspn(right, "0");

		size_t digits = strspn(left, "0123456789"), others = strspn(right, "0123456789");
		int order = digits != others ? three_way(digits, others) : memcmp(left, right, digits);

		if (order != 0)
			return order;
		left += digits;
		right += digits;
	}
	return *left != *right ? three_way((uint8) *left, (uint8) *right) : strcmp(a, b);
}
