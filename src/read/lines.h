/* The lines of a file, or of as much of it as has come. */
#ifndef FAIRSHARE_READ_LINES_H
#define FAIRSHARE_READ_LINES_H

#include "read/refuse.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Copy it to look ahead, and copy it back to go back. */
typedef struct Lines
{
	Span rest;
	const char *newline; /* the next in `rest`, or its end; NULL until it is looked for */
	bool keeps_returns;	 /* a bare carriage return is text, and ends no line */
	bool partial;		 /* the file goes on after `rest` */
	bool starved;		 /* a line was asked for that has not come whole */
	char line_end;		 /* the last byte of the line read last; 0 if the file ends without one */
	int64 number;		 /* of the line read last */
	int64 current;		 /* where the record in hand begins, for messages; 0 if none is */
	const char *located; /* see lines_locate; NULL if no byte is */
	int64 *located_line;
} Lines;

/* The next line, without its line end; and the next that is not blank, which becomes current. */
extern bool lines_next(Lines *lines, Span *line);
extern bool lines_next_filled(Lines *lines, Span *line);

/* Whether any line begins so, in any letter case. */
extern bool lines_have(Lines lines, const char *prefix);

/* Set `line` to that of a byte in `rest`. It is set anew if lines_keep_returns comes before the byte. */
extern void lines_locate(Lines *lines, const char *byte, int64 *line);
extern void lines_keep_returns(Lines *lines, bool keep);

/* The text from where `start` stood to where `end` stands. */
static inline Span
lines_between(const Lines *start, const Lines *end)
{
	return (Span){start->rest.data, start->rest.length - end->rest.length};
}

/* Return the next word, which is empty if there is none, and move past it. */
static inline Span
take_word(Span *rest)
{
	*rest = span_trim(*rest);

	Span word = {rest->data, 0};

	while (word.length < rest->length && !is_blank(word.data[word.length]))
		word.length++;
	if (word.length > 0)
		*rest = (Span){word.data + word.length, rest->length - word.length};
	return word;
}

#endif
