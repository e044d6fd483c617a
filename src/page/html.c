#include "page/html.h"

#include "common/display.h"
#include "mb/pg_wchar.h"

#define LONGEST_TEXT 1000 /* bytes */
#define SPECIAL_LETTERS "&<>\"'"

/* A list shows so many items at once, and so many when it is opened. */
#define OPEN_ITEMS 10
#define MOST_ITEMS 1000

/* make turns page.css into these strings. */
static const char style[] =
#include "page/style.inc"
	;

/* A SQL_ASCII database knows no characters, but its page is read as UTF-8. */
static int
length_to_show(const char *text, int length)
{
	int kept = pg_mbcliplen(text, length, LONGEST_TEXT);

	while (GetDatabaseEncoding() == PG_SQL_ASCII && kept > 0 && (text[kept] & 0xc0) == 0x80)
		kept--;
	return kept;
}

/* Whether a letter of Hebrew, Arabic or the like begins there. Taking a few others for one does no harm. */
static bool
runs_leftwards(const char *text)
{
	const unsigned char *bytes = (const unsigned char *) text;
	int encoding = GetDatabaseEncoding();

	if (encoding == PG_ISO_8859_6 || encoding == PG_ISO_8859_8 || encoding == PG_WIN1255 ||
		encoding == PG_WIN1256)
		return IS_HIGHBIT_SET(*text);
	if (*bytes < 0xd6 || (encoding != PG_UTF8 && encoding != PG_SQL_ASCII) ||
		(int) strnlen(text, 4) < pg_utf_mblen(bytes))
		return false;

	pg_wchar code = utf8_to_unicode(bytes);

	return (code >= 0x590 && code < 0x900) || (code >= 0xfb1d && code < 0xff00) ||
		   (code >= 0x10800 && code < 0x11000) || (code >= 0x1e800 && code < 0x1f000);
}

static bool
has_leftward_letter(const char *text, int length)
{
	for (int i = 0; i < length; i++)
		if (IS_HIGHBIT_SET(text[i]) && runs_leftwards(text + i))
			return true;
	return false;
}

/* The length of the words from there on that have such letters, without the punctuation after them; or 0. */
static int
leftward_length(const char *text, int most)
{
	int length = 0;

	for (int start = 0; start < most; start = length + 1)
	{
		int end = Min(start + (int) strcspn(text + start, " "), most);

		if (!has_leftward_letter(text + start, end - start))
			break;
		length = end;
		while (strchr(".,:;)\"", text[length - 1]))
			length--;
		if (length < end)
			break;
	}
	return length;
}

static void
append_escaped(StringInfo html, const char *text, int length)
{
	for (int i = 0; i < length; i++)
		if (strchr(SPECIAL_LETTERS, text[i]))
			appendStringInfo(html, "&#%d;", text[i]);
		else
			appendStringInfoChar(html, text[i]);
}

/* A name that runs from right to left would draw the figures beside it along. Unicode's isolates work in attributes too. */
static void
append_isolated(StringInfo html, const char *text, int length)
{
	const char *end = text + length;

	while (text < end)
	{
		if (strchr(" (\"", *text))
		{
			append_escaped(html, text++, 1);
			continue;
		}

		int left = (int) (end - text);
		int taken = leftward_length(text, left);

		if (taken > 0)
		{
			appendStringInfoString(html, "&#8296;");
			append_escaped(html, text, taken);
			appendStringInfoString(html, "&#8297;");
		}
		else
		{
			taken = Min((int) strcspn(text, " "), left);
			append_escaped(html, text, taken);
		}
		text += taken;
	}
}

const char *
html_text(const char *text)
{
	StringInfoData html;

	text = display_name(text);

	int length = (int) strlen(text);

	if (length <= LONGEST_TEXT && strpbrk(text, SPECIAL_LETTERS) == NULL &&
		!has_leftward_letter(text, length))
		return text;

	int kept = length_to_show(text, length);

	initStringInfo(&html);
	append_isolated(&html, text, kept);
	if (kept < length)
		appendStringInfoString(&html, "&#8230;");
	return html.data;
}

void
html_sentences(StringInfo out, const Sentences *sentences, const char *before, const char *after)
{
	for (int i = 0; i < sentences->count; i++)
		appendStringInfo(out, "%s%s%s\n", before, html_text(sentences->items[i]), after);
}

/* The command reads the head, so that one answer's pages do not replace another's (cli/output/split.c). */
void
html_begin(StringInfo out, const char *title, const char *answer)
{
	const char *generator =
		answer ? psprintf("<meta name=\"generator\" content=\"fairshare %s\">\n", answer) : "";

	appendStringInfo(
		out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n%s"
		"<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n",
		generator, html_text(title), style);
}

void
html_end(StringInfo out)
{
	appendStringInfoString(out, "</body>\n</html>");
}

void
html_heading(StringInfo out, const char *id, const char *heading, const char *note)
{
	appendStringInfo(out, "<h2%s>%s</h2>\n", id ? psprintf(" id=\"%s\"", id) : "",
					 html_text(heading));
	if (note)
		html_note(out, note);
}

void
html_note(StringInfo out, const char *note)
{
	appendStringInfo(out, "<p class=\"note\">%s</p>\n", html_text(note));
}

static void
write_items(StringInfo out, const Sentences *items, int first, int end)
{
	appendStringInfoString(out, "<ul>\n");
	for (int i = first; i < Min(end, items->count); i++)
		appendStringInfo(out, "<li>%s</li>\n", html_text(items->items[i]));
	appendStringInfoString(out, "</ul>\n");
}

void
html_list(StringInfo out, const Sentences *items)
{
	write_items(out, items, 0, OPEN_ITEMS);
	if (items->count <= OPEN_ITEMS)
		return;
	appendStringInfo(out, "<details class=\"more\"><summary>and %d more</summary>",
					 items->count - OPEN_ITEMS);
	write_items(out, items, OPEN_ITEMS, MOST_ITEMS);
	if (items->count > MOST_ITEMS)
		html_note(out, psprintf("The last %d are left out.", items->count - MOST_ITEMS));
	appendStringInfoString(out, "</details>\n");
}

void
html_key(StringInfo out, const char *const *meanings, int count)
{
	appendStringInfoString(out, "<div class=\"key\">");
	for (int i = 0; i < count; i++)
		appendStringInfo(out, "<span class=\"c%d\">%s</span>", i, meanings[i]);
	appendStringInfoString(out, "</div>\n");
}

void
html_gauge(StringInfo out, const char *tag, const char *classes, const Gauge *gauge)
{
	appendStringInfo(out, "<%s class=\"%s%s\" style=\"--p:%.0f\">", tag, classes,
					 gauge->colour ? gauge->colour : "bare", 100 * fmin(fmax(gauge->part, 0), 1));
	if (gauge->aside)
		appendStringInfo(out, "<span>%s <small>(%s)</small></span>", html_text(gauge->text),
						 html_text(gauge->aside));
	else
		appendStringInfoString(out, html_text(gauge->text));
	if (gauge->strong)
		appendStringInfo(out, " <b>%s</b>", html_text(gauge->strong));
	appendStringInfo(out, "</%s>", tag);
}
