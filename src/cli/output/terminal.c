/* Text on its way to a person: nothing in it may steer a terminal, or begin a line of its own. */
#include "cli/cli.h"

#include "mb/pg_wchar.h"

#include "cli/output/state.h"

/* C0 and C1, the separators of lines, and Unicode's controls of direction. */
static bool
is_control(pg_wchar code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
		   code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
		   (code >= 0x2066 && code <= 0x2069);
}

/* The bytes of the first character; 0 if it is not UTF-8. */
static int
character_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *) text;
	int length = pg_utf_mblen(bytes);

	return (int) strnlen(text, length) == length && pg_utf8_islegal(bytes, length) ? length : 0;
}

char *
spelled_out(const char *text, const char *kept)
{
	StringInfoData shown;

	initStringInfo(&shown);
	while (*text)
	{
		int length = character_length(text);
		pg_wchar code = length > 0 ? utf8_to_unicode((const unsigned char *) text) : 0;

		if (!is_control(code) || strchr(kept, *text))
			appendBinaryStringInfo(&shown, text, length);
		else if (length > 1)
			appendStringInfo(&shown, "\\u%04x", code);
		else
			appendStringInfo(&shown, "\\x%02x", (unsigned char) *text);
		text += Max(length, 1);
	}
	return shown.data;
}

void
log_message(enum pg_log_level level, enum pg_log_part part, const char *format, ...)
{
	static bool is_given = true; /* the last message, which its details follow */
	int cause = errno, needed = 0;
	StringInfoData message;

	initStringInfo(&message);
	do
	{
		va_list arguments;

		enlargeStringInfo(&message, needed);
		errno = cause;
		va_start(arguments, format);
		needed = appendStringInfoVA(&message, format, arguments);
		va_end(arguments);
	} while (needed > 0);

	char *shown = spelled_out(message.data, "");

	if (part == PG_LOG_PRIMARY)
		is_given = level != PG_LOG_WARNING || state_take_warning(shown);
	if (is_given)
		(pg_log_generic)(level, part, "%s", shown);
	pfree(shown);
	pfree(message.data);
	errno = cause;
}

void
log_lines(enum pg_log_level level, enum pg_log_part part, const char *text)
{
	for (;;)
	{
		text += strspn(text, "\t\r\n");
		if (*text == '\0')
			return;

		int length = (int) strcspn(text, "\r\n");

		log_message(level, part, "%.*s", length, text);
		text += length;
		part = PG_LOG_DETAIL;
	}
}
