#include "read/slurm/pairs.h"

static bool
is_free_text(Span key)
{
	return span_is(key, "Reason") || span_is(key, "Comment") || span_is(key, "Extra");
}

/* Free text comes late and takes the rest of its line, and a key's first value holds. */
static void
read_pairs(const Heading *keys, Span line, Span *values)
{
	const char *end = line.data + line.length;

	while (line.data)
	{
		Span value = span_split(&line, ' '), key = span_split(&value, '=');

		CHECK_FOR_INTERRUPTS();
		if (value.data == NULL)
			continue;
		if (is_free_text(key))
		{
			value.length = (int) (end - value.data);
			line = (Span){0};
		}

		int role = heading_role(keys, key);

		if (role != NO_COLUMN && values[role].data == NULL)
			values[role] = span_trim(value);
	}
}

bool
pairs_next(PairReader *reader, Span *values)
{
	Lines *lines = reader->lines;

	for (Span line; lines_next_filled(lines, &line);)
	{
		Span start = line;

		if (!span_skip(&start, reader->keys[0].name) || !span_skip(&start, "="))
		{
			if (reader->begun && !is_blank(line.data[0]))
				refuse_file("it does not begin with %s=", reader->keys[0].name);
			continue;
		}
		memset(values, 0, reader->roles * sizeof(Span));
		read_pairs(reader->keys, line, values);
		while (lines->rest.length > 0 &&
			   (lines->rest.data[0] == ' ' || lines->rest.data[0] == '\t') &&
			   lines_next(lines, &line))
			read_pairs(reader->keys, line, values);
		reader->begun = true;
		return true;
	}
	return false;
}
