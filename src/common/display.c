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

	snprintf(figure.text, sizeof(figure.text), fabs(ratio) < 1e4 ? "%.0f%%" : "%.2g%%",
			 rint(100 * ratio) + 0.0);
	return figure;
}

Figure
display_time_in(TimestampTz time, pg_tz *zone)
{
	Figure figure = {""};
	struct pg_tm wall;
	fsec_t fraction;
	int offset;

	if (timestamp2tm(time, &offset, &wall, &fraction, NULL, zone) != 0)
		return figure;

	int length = snprintf(figure.text, sizeof(figure.text), "%04d-%02d-%02d", wall.tm_year,
						  wall.tm_mon, wall.tm_mday);

	if (wall.tm_hour != 0 || wall.tm_min != 0)
		snprintf(figure.text + length, sizeof(figure.text) - length, " %02d:%02d", wall.tm_hour,
				 wall.tm_min);
	return figure;
}

/* C0 and C1, the separators of lines, and Unicode's controls of direction. */
static bool
is_control(pg_wchar code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
		   code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
		   (code >= 0x2066 && code <= 0x2069);
}

/* The bytes of the control character that the text begins with, or 0. SQL_ASCII is mostly UTF-8. */
static int
control_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *) text;

	if (!IS_HIGHBIT_SET(*text))
		return is_control(*bytes) ? 1 : 0;
	if (GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII)
		return 0;

	int length = pg_utf_mblen(bytes);
	bool is_legal = (int) strnlen(text, length) == length && pg_utf8_islegal(bytes, length);

	return is_legal && is_control(utf8_to_unicode(bytes)) ? length : 0;
}

const char *
display_name(const char *name)
{
	const char *next = name;
	StringInfoData shown;

	while (control_length(next) == 0)
		next++;
	if (*next == '\0')
		return name;

	initStringInfo(&shown);
	for (next = name; *next;)
	{
		int length = control_length(next);

		if (length == 0)
			appendStringInfoChar(&shown, *next);
		else
			appendStringInfo(&shown, length == 1 ? "\\x%02x" : "\\u%04x",
							 utf8_to_unicode((const unsigned char *) next));
		next += Max(length, 1);
	}
	return shown.data;
}

int
display_width(const char *text)
{
	int encoding = GetDatabaseEncoding(), width = 0;

	for (; *text; text += pg_encoding_mblen_bounded(encoding, text))
		width += Max(pg_encoding_dsplen(encoding, text), 0);
	return width;
}
