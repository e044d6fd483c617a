#include "read/currency.h"

#include "read/cells.h"

#define CODE_LETTERS 3

/* Those of the dollar, the pound, the yen, the euro and the rupee; or a code. */
static bool
is_currency(Span text)
{
	static const char *const signs[] = {"$", "\xc2\xa3", "\xc2\xa5", "\xe2\x82\xac",
										"\xe2\x82\xb9"};
	int capitals = 0;

	for (size_t i = 0; i < lengthof(signs); i++)
		if (span_is(text, signs[i]))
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
