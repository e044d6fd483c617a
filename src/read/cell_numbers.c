/* Numbers with decimal commas, separators of thousands and percent signs. */
#include "read/cells.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_NO_BREAK_SPACE "\xe2\x80\xaf"
#define CURLY_APOSTROPHE "\xe2\x80\x99"
#define MINUS_SIGN "\xe2\x88\x92"

#define MAX_NUMBER_LENGTH 400
#define MAX_DECIMAL_LENGTH 60

Span
cell_trim(Span text)
{
	for (;;)
	{
		text = span_trim(text);
		if (text.length >= 2 && memcmp(text.data, NO_BREAK_SPACE, 2) == 0)
			text.data += 2;
		else if (text.length < 2 || memcmp(text.data + text.length - 2, NO_BREAK_SPACE, 2) != 0)
			return text;
		text.length -= 2;
	}
}

bool
cell_is_missing(Span text)
{
	return text.length == 0 || span_is(text, "NULL") || span_is(text, "NA") ||
		   span_is(text, "N/A") || span_is(text, "\\N");
}

bool
cell_is_none(Span text)
{
	return cell_is_missing(text) || span_is(text, "-") || span_is(text, "none");
}

static void __attribute__((noreturn)) refuse_number(Span text)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("%s is not a number", quoted(text)));
}

/* A space or an apostrophe, of any kind, before three digits. */
static bool
skip_group_separator(Span *text)
{
	Span rest = *text;

	if (!span_skip(&rest, " ") && !span_skip(&rest, "'") && !span_skip(&rest, NO_BREAK_SPACE) &&
		!span_skip(&rest, NARROW_NO_BREAK_SPACE) && !span_skip(&rest, CURLY_APOSTROPHE))
		return false;

	Span after = rest;

	if (span_take_digits(&after).length != 3)
		return false;
	*text = rest;
	return true;
}

/* A number's digits, and the points and commas among them. */
typedef struct Numeral
{
	char text[MAX_NUMBER_LENGTH + 1]; /* with its sign and exponent, and those marks */
	int marks;
	char first_mark;
	char last_mark;
	bool grouped;	 /* up to three digits lead, and three lie between any two like marks */
	bool zero_leads; /* so a mark cannot separate thousands */
	int last_digits; /* after the last mark */
	bool has_exponent;
} Numeral;

static void
note_mark(Numeral *numeral, char mark)
{
	if (numeral->marks == 0)
	{
		numeral->first_mark = mark;
		numeral->grouped = numeral->last_digits >= 1 && numeral->last_digits <= 3;
	}
	else
		numeral->grouped &= numeral->last_digits == 3 && numeral->last_mark == numeral->first_mark;
	numeral->marks++;
	numeral->last_mark = mark;
	numeral->last_digits = 0;
}

static bool
could_be_thousands(const Numeral *numeral)
{
	return numeral->grouped && numeral->last_digits == 3 && !numeral->has_exponent;
}

/* As 1,234.5 does. */
static bool
has_both_marks(const Numeral *numeral)
{
	return numeral->grouped && numeral->last_mark != numeral->first_mark && !numeral->has_exponent;
}

/* Its text is empty if it is none. */
static Numeral
read_numeral(Span text)
{
	Numeral numeral = {0};
	int length = 0;

	if (text.length > MAX_NUMBER_LENGTH)
		return numeral;
	if (text.data[text.length - 1] == '%')
		text = cell_trim((Span){text.data, text.length - 1});
	if (span_skip(&text, "-") || span_skip(&text, MINUS_SIGN))
		numeral.text[length++] = '-';
	else
		span_skip(&text, "+");
	numeral.zero_leads = text.length > 0 && text.data[0] == '0';

	while (text.length > 0 && !numeral.has_exponent)
	{
		if (numeral.last_digits > 0 && skip_group_separator(&text))
			continue;

		char letter = text.data[0];

		if (letter == '.' || letter == ',')
			note_mark(&numeral, letter);
		else if (letter >= '0' && letter <= '9')
			numeral.last_digits++;
		else if (letter == 'e' || letter == 'E')
			numeral.has_exponent = true;
		else
			return (Numeral){0};
		numeral.text[length++] = letter;
		text = (Span){text.data + 1, text.length - 1};
	}
	if (numeral.marks > 1 && !has_both_marks(&numeral) && !could_be_thousands(&numeral))
		return (Numeral){0};
	memcpy(numeral.text + length, text.data, text.length);
	return numeral;
}

static char
other_mark(char mark)
{
	return mark == ',' ? '.' : ',';
}

/* The decimal mark, as the number itself shows it; 0 for one such as 1,234. */
static char
own_decimal_mark(const Numeral *numeral)
{
	if (numeral->marks == 1 && could_be_thousands(numeral) && !numeral->zero_leads)
		return 0;
	if (numeral->marks == 1 || has_both_marks(numeral))
		return numeral->last_mark;
	return other_mark(numeral->last_mark);
}

/*
 * The decimal mark, as the options or the file show it; 0 if that is unclear. With no evidence, 1,234
 * has decimals where semicolons separate, and 1.234 where they do not.
 */
static char
file_decimal_mark(Cells *cells)
{
	const uint32 both = SHOWS_DECIMAL_COMMA | SHOWS_DECIMAL_POINT;
	uint32 shown = (cells->stated & both) != 0 ? cells->stated & both : cells->evidence & both;

	if (shown == both)
		return 0;
	if (shown != 0)
		return shown == SHOWS_DECIMAL_COMMA ? ',' : '.';
	if (!(cells->evidence & SHOWS_ALL))
	{
		cells->in_doubt = true;
		return '.';
	}
	if (cells->evidence & (cells->semicolons ? SHOWS_ANY_POINT : SHOWS_ANY_COMMA))
		return 0;
	return cells->semicolons ? ',' : '.';
}

static char
decimal_mark(Cells *cells, const Numeral *numeral, Span text)
{
	char own = own_decimal_mark(numeral);

	cells->evidence |= numeral->last_mark == ',' ? SHOWS_ANY_COMMA : SHOWS_ANY_POINT;
	if (own == 0)
		cells->evidence |= SHOWS_UNCLEAR_NUMBER;
	else
		cells->evidence |= own == ',' ? SHOWS_DECIMAL_COMMA : SHOWS_DECIMAL_POINT;
	if (!(cells->evidence & SHOWS_UNCLEAR_NUMBER))
		return own;

	char common = file_decimal_mark(cells);

	if (common == 0 && !cells->forgiving)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			own == 0
				? errmsg("%s may have decimals or thousands", quoted(text))
				: errmsg(
					  "%s has another decimal mark than the values above it, so some of those may have decimals or thousands",
					  quoted(text)),
			errhint("Say which with %s.",
					choice_advice(cells->caller, "decimal", "point", "comma")));
	return (char) (own != 0 ? own : common);
}

/* This leaves the numeral's text as C writes a number. */
static double
settle_numeral(Cells *cells, Numeral *numeral, Span text)
{
	char mark = (char) (numeral->marks > 0 ? decimal_mark(cells, numeral, text) : '.');
	char *to = numeral->text, *end;

	if (mark == 0)
		return NAN;
	for (const char *from = numeral->text; *from; from++)
		if (*from != other_mark(mark))
			*to++ = (char) (*from == mark ? '.' : *from);
	*to = '\0';

	double number = strtod(numeral->text, &end);

	if (end != numeral->text && *end == '\0' && isfinite(number))
		return number;
	if (!cells->forgiving)
		refuse_number(text);
	return NAN;
}

double
cell_number(Cells *cells, Span text)
{
	int64 whole;

	if (likely(span_to_integer(text, &whole)))
		return (double) whole;
	if (cell_is_missing(text))
		return NAN;

	Numeral numeral = read_numeral(text);

	return settle_numeral(cells, &numeral, text);
}

const char *
cell_decimal(Cells *cells, Span text)
{
	if (text.length == 0 || text.length > MAX_DECIMAL_LENGTH || span_contains(text, "%"))
		refuse_number(text);

	Numeral numeral = read_numeral(text);
	const char *exponent = strpbrk(numeral.text, "eE");

	if (exponent && fabs(strtod(exponent + 1, NULL)) > MAX_DECIMAL_LENGTH)
		refuse_number(text);
	settle_numeral(cells, &numeral, text);
	return pstrdup(numeral.text);
}
