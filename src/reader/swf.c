#include "reader/swf.h"

/* Counting from 0: wait, run, cpu time, used memory, requested time and memory, think time. */
bool
swf_is_fractional(int field)
{
	return field == 2 || field == 3 || field == 5 || field == 6 || field == 8 || field == 9 ||
		   field == 17;
}

static double
read_field(Span text, int field)
{
	double value;

	if (!span_to_float(text, &value) ||
		(!swf_is_fractional(field) && (value != rint(value) || fabs(value) >= 0x1p53)))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("field %d is %s, which is not a %snumber", field + 1, quoted(text),
					   swf_is_fractional(field) ? "" : "whole "));
	return value == -1 ? NAN : value;
}

bool
swf_next(Lines *lines, double *fields)
{
	Span line;
	int count = 0;

	do
	{
		if (!lines_next_filled(lines, &line))
			return false;
		line = span_trim(line);
	} while (line.data[0] == ';');

	for (; line.length > 0; count++)
	{
		Span word = {line.data, 0};

		while (word.length < line.length && !is_blank(line.data[word.length]))
			word.length++;
		if (count < SWF_FIELDS)
			fields[count] = read_field(word, count);
		line = span_trim((Span){line.data + word.length, line.length - word.length});
	}
	if (count != SWF_FIELDS)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there are %d fields, but a job has %d", count, SWF_FIELDS));
	return true;
}
