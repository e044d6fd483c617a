#include "common/display.h"

#include "mb/pg_wchar.h"

Figure
display_amount(double amount)
{
	static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
	Figure figure;
	double scaled = amount + 0.0;
	size_t suffix = 0;

	for (; fabs(scaled) >= 999.5 && suffix < lengthof(suffixes); suffix++)
		scaled /= 1000;
	if (suffix < lengthof(suffixes))
		snprintf(figure.text, sizeof(figure.text), "%.3g%s", scaled, suffixes[suffix]);
	else
		snprintf(figure.text, sizeof(figure.text), "%.3g", amount);
	return figure;
}

Figure
display_percent(double ratio)
{
	Figure figure;

	snprintf(figure.text, sizeof(figure.text), "%.16s%%", display_amount(rint(100 * ratio)).text);
	return figure;
}

void
display_name(StringInfo out, const char *name)
{
	for (const unsigned char *next = (const unsigned char *) name; *next; next++)
		if (*next < ' ' || *next == 0x7f)
			appendStringInfo(out, "\\x%02x", *next);
		else
			appendStringInfoChar(out, (char) *next);
}

int
display_width(const char *text)
{
	int encoding = GetDatabaseEncoding(), width = 0;

	for (; *text; text += pg_encoding_mblen_bounded(encoding, text))
		width += Max(pg_encoding_dsplen(encoding, text), 0);
	return width;
}
