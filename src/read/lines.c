#include "read/lines.h"

/* Where the first line's end begins, or the end of the text. */
static const char *
find_line_end(Lines *lines)
{
	const char *start = lines->rest.data, *end = start + lines->rest.length;

	if (lines->newline == NULL || lines->newline < start)
	{
		lines->newline = memchr(start, '\n', lines->rest.length);
		if (lines->newline == NULL)
			lines->newline = end;
	}
	if (lines->keeps_returns)
		return lines->newline - (lines->newline > start && lines->newline[-1] == '\r');

	const char *carriage_return = memchr(start, '\r', lines->newline - start);

	return carriage_return ? carriage_return : lines->newline;
}

bool
lines_next(Lines *lines, Span *line)
{
	if (lines->rest.length == 0)
	{
		lines->starved = lines->partial;
		return false;
	}
	CHECK_FOR_INTERRUPTS();

	const char *start = lines->rest.data, *end = start + lines->rest.length;
	const char *stop = find_line_end(lines), *next = stop;

	if (next < end && *next == '\r')
		next++;

	/* A carriage return at the very end may yet get its newline. */
	if (next == end && lines->partial)
	{
		lines->starved = true;
		return false;
	}
	if (next < end && *next == '\n')
		next++;

	*line = (Span){start, (int) (stop - start)};
	lines->rest = (Span){next, (int) (end - next)};
	lines->line_end = (char) (next > stop ? next[-1] : 0);
	lines->number++;

	/* Files that were joined each bring their own. */
	if (unlikely(line->length > 0 && line->data[0] == BYTE_ORDER_MARK[0]))
		span_skip(line, BYTE_ORDER_MARK);
	return true;
}

bool
lines_next_filled(Lines *lines, Span *line)
{
	while (lines_next(lines, line))
		if (span_trim(*line).length > 0)
		{
			lines->current = lines->number;
			return true;
		}
	lines->current = 0;
	return false;
}

bool
lines_have(Lines lines, const char *prefix)
{
	for (Span line; lines_next(&lines, &line);)
		if (span_skip(&line, prefix))
			return true;
	return false;
}

static int64
line_of(Lines lines, const char *byte)
{
	Span line;

	while (lines_next(&lines, &line))
		if (lines.rest.data > byte)
			return lines.number;
	return lines.number + 1;
}

void
lines_locate(Lines *lines, const char *byte, int64 *line)
{
	lines->located = byte;
	lines->located_line = line;
	*line = line_of(*lines, byte);
}

void
lines_keep_returns(Lines *lines, bool keep)
{
	lines->keeps_returns = keep;
	if (lines->located && lines->located >= lines->rest.data)
		*lines->located_line = line_of(*lines, lines->located);
}
