#include "read/use_cells.h"

#include "resource/resources.h"

/* What the cells of use show of decimal marks is kept in the upper half of a file's evidence. */
#define OWN_EVIDENCE_SHIFT 16
#define EVIDENCE_OF_MARKS                                                                          \
	(SHOWS_DECIMAL_COMMA | SHOWS_DECIMAL_POINT | SHOWS_ANY_COMMA | SHOWS_ANY_POINT |               \
	 SHOWS_UNCLEAR_NUMBER)

double
use_scale(Role role, Span heading)
{
	if (role != ROLE_USED_MEMORY)
		return 1;

	Span unit = role_unit(role, heading);

	return (double) (unit.length > 0 ? resource_multiple(unit) : MEBIBYTE);
}

/* Take the figure off the front, and leave its unit. */
static Span
take_figure(Span *text)
{
	Span figure = *text;

	while (figure.length > 0 && !is_digit(figure.data[figure.length - 1]))
		figure.length--;
	*text = cell_trim((Span){text->data + figure.length, text->length - figure.length});
	return figure;
}

static bool
looks_like_number(Span text)
{
	double number;

	for (int i = 0; i < text.length; i++)
		if (!is_digit(text.data[i]) && !strchr(".,' ", text.data[i]) &&
			!IS_HIGHBIT_SET(text.data[i]))
			return span_to_float(text, &number);
	return text.length > 0;
}

static double
multiple_of(const Reader *reader, Role role, Span unit)
{
	if (unit.length == 0)
		return use_scale(role, reader->column);
	if (role == ROLE_USED_MEMORY)
		return (double) resource_multiple(unit);
	return role == ROLE_USED_GPU && span_is(unit, "%");
}

/* They have no say in how other cells are read, so that those give what they give to an answer that skips these. */
static double
number_of_use(Reader *reader, Span figure)
{
	Cells *cells = &reader->cells;
	uint32 before = cells->evidence;

	cells->evidence |= before >> OWN_EVIDENCE_SHIFT;
	cells->forgiving = !reader->options.needs_use;

	double number = cell_number(cells, figure);

	cells->forgiving = false;
	cells->evidence = before | (cells->evidence & EVIDENCE_OF_MARKS) << OWN_EVIDENCE_SHIFT;
	return number;
}

/* One below zero, as -1, is not known. Only an answer that is about use fails for a cell that is none. */
double
use_of_cell(Reader *reader, Role role, Span text)
{
	if (cell_is_missing(text) || span_is(text, "-"))
		return NAN;

	Span unit = text, figure = take_figure(&unit);
	double multiple = multiple_of(reader, role, unit);
	int64 duration;

	if (multiple > 0 && looks_like_number(figure))
	{
		double number = number_of_use(reader, figure) * multiple;

		return number >= 0 && isfinite(number) ? number : NAN;
	}
	if (role == ROLE_USED_CPU && cell_try_duration(&reader->cells, text, &duration))
		return duration != NO_DURATION ? (double) duration / USECS_PER_SEC : NAN;
	if (reader->options.needs_use)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("%s is not %s", quoted(text),
					   role == ROLE_USED_CPU	  ? "seconds, or a duration as HH:MM:SS"
					   : role == ROLE_USED_MEMORY ? "a size"
												  : "a percentage"));
	return NAN;
}
