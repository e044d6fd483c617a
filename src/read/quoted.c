#include "read/quoted.h"

typedef struct Splitter
{
	Lines *lines;
	int more_lines;
	char delimiter;
	Span rest; /* of the line in hand; no data after the last field */
	QuotedRecord record;
} Splitter;

/* A quote anywhere else in a field is text, such as the inch sign. */
static bool
begins_with_quote(Span rest)
{
	int spaces = 0;

	while (spaces < rest.length && rest.data[spaces] == ' ')
		spaces++;
	return spaces < rest.length && rest.data[spaces] == '"';
}

/* Most fields in quotes have none inside, and need no copy. */
static bool
take_simply_quoted(Splitter *splitter, Span *field)
{
	Span rest = splitter->rest;

	if (rest.data[0] != '"')
		return false;
	rest = (Span){rest.data + 1, rest.length - 1};
	*field = span_split(&rest, '"');
	if (rest.data == NULL || span_split(&rest, splitter->delimiter).length > 0)
		return false;
	splitter->rest = rest;
	return true;
}

static bool
continue_on_next_line(Splitter *splitter)
{
	Span *text = &splitter->record.text;

	if (splitter->more_lines-- == 0 || !lines_next(splitter->lines, &splitter->rest))
		return false;
	text->length = (int) (splitter->rest.data + splitter->rest.length - text->data);
	return true;
}

static Span
take_quoted(Splitter *splitter)
{
	Span *rest = &splitter->rest;
	StringInfoData text;
	bool inside = false;

	initStringInfo(&text);
	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		if (rest->length == 0)
		{
			if (inside && continue_on_next_line(splitter))
			{
				appendStringInfoChar(&text, '\n');
				continue;
			}
			splitter->record.open = inside;
			*rest = (Span){0};
			break;
		}

		char letter = *rest->data;

		*rest = (Span){rest->data + 1, rest->length - 1};
		if (letter == splitter->delimiter && !inside)
			break;
		if (letter != '"' || (inside && span_skip(rest, "\"")))
			appendStringInfoChar(&text, letter);
		else
			inside = !inside;
	}

	Span field = {memcpy(palloc(text.len), text.data, text.len), text.len};

	pfree(text.data);
	return field;
}

QuotedRecord
quoted_split(Lines *lines, Span line, char delimiter, int more_lines, Span *fields, int room)
{
	Splitter splitter = {lines, more_lines, delimiter, line, {line}};
	QuotedRecord *record = &splitter.record;

	while (splitter.rest.data)
	{
		Span field;

		CHECK_FOR_INTERRUPTS();
		if (likely(!begins_with_quote(splitter.rest)))
			field = span_split(&splitter.rest, delimiter);
		else if (!take_simply_quoted(&splitter, &field))
			field = take_quoted(&splitter);
		if (record->count < room)
			fields[record->count] = field;
		record->count++;
		if (span_trim(field).length > 0)
			record->filled = record->count;
	}
	return *record;
}
