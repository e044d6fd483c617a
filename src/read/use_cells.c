#include "read/use_cells.h"

#include "resource/resources.h"

/* What the cells of use show of decimal marks is kept in the upper half of a file's evidence. */
#define OWN_EVIDENCE_SHIFT 16
#define EVIDENCE_OF_MARKS                                                                          \
	(SHOWS_DECIMAL_COMMA | SHOWS_DECIMAL_POINT | SHOWS_ANY_COMMA | SHOWS_ANY_POINT |               \
	 SHOWS_UNCLEAR_NUMBER)

/* Samples may show a GPU a little busier than it can be. */
#define LARGEST_GPU_FRACTION 1.1

double
use_scale(const Reader *reader, Role role, Span heading)
{
	if (role == ROLE_USED_CPU)
		return reader->time_units[role];

	Span unit = role_unit(role, heading);

	if (role == ROLE_USED_GPU)
		return span_is(unit, "fraction") ? 100 : 1;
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

/* 0 for a unit that the role cannot have. */
static double
multiple_of(const Reader *reader, Role role, Span unit)
{
	if (unit.length == 0)
		return use_scale(reader, role, reader->column);
	if (role == ROLE_USED_MEMORY)
		return (double) resource_multiple(unit);
	return role == ROLE_USED_GPU && span_is(unit, "%") ? 1 : 0;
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

static uint32
evidence_of_gpu_figure(double figure)
{
	if (figure > LARGEST_GPU_FRACTION)
		return SHOWS_GPU_PERCENT;
	return figure > 0 ? SHOWS_GPU_FRACTION : 0;
}

uint32
gpu_cell_evidence(Cells *cells, Span text)
{
	if (span_contains(text, "%"))
		return 0;
	cells->forgiving = true;

	double figure = cell_number(cells, cell_trim(text));

	cells->forgiving = false;
	return evidence_of_gpu_figure(figure);
}

bool
gpu_scale_is_unclear(uint32 evidence)
{
	return (evidence & SHOWS_GPU_FRACTION) && !(evidence & SHOWS_GPU_PERCENT);
}

const char *
gpu_fractions_message(const char *heading)
{
	return psprintf(
		"the column %s is not read: no figure in it is much above 1, so they may be fractions or percentages. Name it gpu_util_fraction or gpu_util_percent.",
		heading);
}

/* A 0 is the same either way, but must not be the only kind of figure that counts. */
static double
settle_bare_gpu_figure(Reader *reader, double figure)
{
	Cells *cells = &reader->cells;

	if (reader->table_rows || (cells->evidence & SHOWS_GPU_PERCENT) ||
		role_unit(ROLE_USED_GPU, reader->column).data)
		return figure;

	cells->evidence |= evidence_of_gpu_figure(figure);
	if (!(cells->evidence & (SHOWS_ALL | SHOWS_GPU_PERCENT)))
		cells->in_doubt = true;
	if (!gpu_scale_is_unclear(cells->evidence))
		return figure;
	reader_note(reader, NOTE_GPU_FRACTIONS, reader->column);
	return NAN;
}

static const char *
what_is_expected(Role role)
{
	if (role == ROLE_USED_CPU)
		return "seconds, or a duration as HH:MM:SS";
	return role == ROLE_USED_MEMORY ? "a size" : "a percentage";
}

/* NaN, and one below zero, are not known. Only an answer that is about use fails for a cell that is none. */
double
use_of_cell(Reader *reader, Role role, Span text)
{
	if (cell_is_missing(text) || span_is(text, "-") || span_is(text, "NaN"))
		return NAN;
	if (role == ROLE_USED_GPU && !reader_wants_resources(reader))
		return NAN;

	Span unit = text, figure = take_figure(&unit);
	double multiple = multiple_of(reader, role, unit);
	int64 duration;

	if (multiple > 0 && looks_like_number(figure))
	{
		double number = number_of_use(reader, figure) * multiple;

		if (!(number >= 0 && isfinite(number)))
			return NAN;
		if (role == ROLE_USED_GPU && unit.length == 0)
			return settle_bare_gpu_figure(reader, number);
		return number;
	}
	if (role == ROLE_USED_CPU &&
		cell_try_duration(&reader->cells, text, reader->time_units[role], &duration))
		return duration != NO_DURATION ? (double) duration / USECS_PER_SEC : NAN;
	if (reader->options.needs_use)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("%s is not %s", quoted(text), what_is_expected(role)));
	return NAN;
}
