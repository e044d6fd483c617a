/* Records whose fields may be in quotes, as spreadsheets save them. */
#ifndef FAIRSHARE_READ_QUOTED_H
#define FAIRSHARE_READ_QUOTED_H

#include "read/lines.h"

/* What may separate such fields, the likeliest first. */
#define QUOTED_DELIMITERS ",;\t|"

typedef struct QuotedRecord
{
	Span text;
	int count;	/* of its fields */
	int filled; /* up to the last that is not blank */
	bool open;	/* a quote is not closed */
} QuotedRecord;

/*
 * Split the record that begins with `line`, and keep its first `room` fields. Inside quotes it goes
 * on over at most `more_lines` of `lines`.
 */
extern QuotedRecord quoted_split(Lines *lines, Span line, char delimiter, int more_lines,
								 Span *fields, int room);

#endif
