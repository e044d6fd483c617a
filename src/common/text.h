/* Small pieces of text: names as they arrive, and the words of an option. */
#ifndef FAIRSHARE_TEXT_H
#define FAIRSHARE_TEXT_H

#include "common/compat.h"

/* Bytes that someone else owns, with no final zero. SQL's NULL has no data. */
typedef struct Span
{
	const char *data;
	int length;
} Span;

/* For a "%.*s" in a format. */
#define SPAN_FORMAT(span) (span).length, (span).data

/* A string literal, as an initializer. */
#define SPAN(literal)                                                                              \
	{                                                                                              \
		literal, sizeof(literal) - 1                                                               \
	}

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

typedef struct Strings
{
	const char **items; /* may hold NULLs */
	int count;
} Strings;

static inline Span
span_of(const char *string)
{
	return (Span){string, string ? (int) strlen(string) : 0};
}

static inline char *
span_copy(Span span)
{
	return span.data ? pnstrdup(span.data, span.length) : NULL;
}

static inline bool
span_equal(Span a, Span b)
{
	return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool
span_contains(Span span, const char *part)
{
	return span.length > 0 && memmem(span.data, span.length, part, strlen(part)) != NULL;
}

/* Copy it, and return where the copy ends. Most text is so short that a call of memcpy would cost more. */
static inline char *
span_put(char *at, Span text)
{
	if (text.length < 4 || text.length > 16)
		return (char *) memcpy(at, text.data, text.length) + text.length;

	int step = text.length / 8 * 4;

	memcpy(at, text.data, 4);
	memcpy(at + step, text.data + step, 4);
	memcpy(at + text.length - 4 - step, text.data + text.length - 4 - step, 4);
	memcpy(at + text.length - 4, text.data + text.length - 4, 4);
	return at + text.length;
}

/* A copy of both, with the separator between them. */
extern Span span_join(Span first, char separator, Span second);

static inline int
ascii_lower(char letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static inline bool
is_digit(char letter)
{
	return letter >= '0' && letter <= '9';
}

static inline bool
is_letter(char letter)
{
	return ascii_lower(letter) >= 'a' && ascii_lower(letter) <= 'z';
}

/* Equality in any ASCII letter case, whatever the locale. */
static inline bool
span_is(Span span, const char *word)
{
	for (int i = 0; i < span.length; i++)
		if (word[i] == '\0' || ascii_lower(span.data[i]) != ascii_lower(word[i]))
			return false;
	return word[span.length] == '\0';
}

/* If the span begins with `prefix`, in any letter case, move past it. */
static inline bool
span_skip(Span *span, const char *prefix)
{
	int length = 0;

	for (; prefix[length] != '\0'; length++)
		if (length == span->length ||
			ascii_lower(span->data[length]) != ascii_lower(prefix[length]))
			return false;
	*span = (Span){span->data + length, span->length - length};
	return true;
}

/* Return the digits at its start, and move past them. */
static inline Span
span_take_digits(Span *span)
{
	Span digits = {span->data, 0};

	while (digits.length < span->length && is_digit(digits.data[digits.length]))
		digits.length++;
	if (digits.length > 0)
		*span = (Span){span->data + digits.length, span->length - digits.length};
	return digits;
}

/* Return what comes before the separator, and move past it. After the last piece, data is NULL. */
static inline Span
span_split(Span *rest, char separator)
{
	Span piece = *rest;
	const char *found = memchr(piece.data, separator, piece.length);

	if (found)
		piece.length = (int) (found - piece.data);
	*rest = found ? (Span){found + 1, rest->length - piece.length - 1} : (Span){0};
	return piece;
}

static inline bool
is_blank(char letter)
{
	return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

static inline Span
span_trim(Span span)
{
	while (span.length > 0 && is_blank(span.data[span.length - 1]))
		span.length--;
	for (; span.length > 0 && is_blank(span.data[0]); span.length--)
		span.data++;
	return span;
}

/* Whether it is all digits, after an optional minus, and fits. */
extern bool span_to_long_integer(Span span, int64 *value);

/* The same, in line for those that cannot overflow. */
static inline bool
span_to_integer(Span span, int64 *value)
{
	int64 number = 0;

	if (span.length > 18 || (span.length > 0 && span.data[0] == '-'))
		return span_to_long_integer(span, value);
	*value = 0;
	for (int i = 0; i < span.length; i++)
	{
		if (!is_digit(span.data[i]))
			return false;
		number = 10 * number + (span.data[i] - '0');
	}
	*value = number;
	return span.length > 0;
}

/* Whether it is a finite number. */
extern bool span_to_float(Span span, double *value);

/* A copy with ASCII letters in upper case. */
extern char *span_upper(Span span);

/* How many bytes at its start are UTF-8, with no zero among them. */
extern int utf8_valid_length(Span text);

/* Append the text with U+FFFD for each other byte. */
extern void utf8_append_repaired(StringInfo out, Span text);

/* Like strcmp, but runs of digits go by their value. */
extern int natural_compare(const char *a, const char *b);

/* Sort strings and drop repeats; returns how many are left. */
extern int sort_distinct(const char **strings, int count);

/* The position of `word` among `choices`, which end in NULL; else an error that lists them. */
extern int choose(const char *what, const char *word, const char *const *choices);

/* A number for a message, in the shortest digits that identify it. */
extern char *float_text(double value);

/* A name in quotes for a message, or NULL without them. */
extern const char *quoted(Span name);

#endif
