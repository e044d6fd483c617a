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

Figure
display_time(TimestampTz time, const char *zone)
{
	return display_time_in(time, zone_stored(zone ? zone : "UTC"));
}

static bool
is_control(char letter)
{
	return (uint8) letter < ' ' || letter == 0x7f;
}

const char *
display_name(const char *name)
{
	const char *next = name;
	StringInfoData shown;

	while (!is_control(*next))
		next++;
	if (*next == '\0')
		return name;

	initStringInfo(&shown);
	for (next = name; *next; next++)
		if (is_control(*next))
			appendStringInfo(&shown, "\\x%02x", *next);
		else
			appendStringInfoChar(&shown, *next);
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
