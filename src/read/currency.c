#include "read/currency.h"

#include "read/cells.h"

#define CODE_LETTERS 3

/* The signs of the dollar, the pound, the yen, the euro and the rupee, and the codes that each may stand for. */
static const struct
{
	const char *sign;
	const char *codes;
} signs[] = {
	{"$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"},
	{"\xc2\xa3", "GBP"},
	{"\xc2\xa5", "JPY CNY RMB"},
	{"\xe2\x82\xac", "EUR"},
	{"\xe2\x82\xb9", "INR"},
};

bool
currency_is_sign_of(Span sign, Span code)
{
	for (size_t i = 0; i < lengthof(signs); i++)
		if (span_is(sign, signs[i].sign))
			for (Span rest = span_of(signs[i].codes); rest.data;)
				if (span_is(code, span_copy(span_split(&rest, ' '))))
					return true;
	return false;
}

/* A sign or a code. */
static bool
is_currency(Span text)
{
	int capitals = 0;

	for (size_t i = 0; i < lengthof(signs); i++)
		if (span_is(text, signs[i].sign))
			return true;
	for (int i = 0; i < text.length; i++)
		capitals += text.data[i] >= 'A' && text.data[i] <= 'Z';
	return capitals == CODE_LETTERS && text.length == CODE_LETTERS;
}

Span
figure_take_currency(Span *figure)
{
	for (int length = 1; length <= CODE_LETTERS && length < figure->length; length++)
	{
		int rest = figure->length - length;
		Span first = {figure->data, length}, last = {figure->data + rest, length};

		if (!is_currency(first) && !is_currency(last))
			continue;
		*figure = cell_trim((Span){figure->data + (is_currency(first) ? length : 0), rest});
		return is_currency(first) ? first : last;
	}
	return (Span){0};
}

Span
heading_take_currency(Span *heading)
{
	int end = heading->length, start;

	if (end > 0 && strchr(")]", heading->data[end - 1]))
		end--;
	for (start = end; start > 0 && !strchr(" _([", heading->data[start - 1]);)
		start--;

	Span currency = {heading->data + start, end - start};

	if (start == 0 || !is_currency(currency))
		return (Span){0};
	*heading = span_trim((Span){heading->data, start - 1});
	return currency;
}
