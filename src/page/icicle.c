/* The tree as an icicle: a row for each level, and each share as wide as its part. A cell leads to its share. */
#include "page/sections.h"

#include "common/display.h"

#define MOST_ROWS 6

/* Siblings below this fraction of the width share one cell. */
#define NARROWEST 0.012

/* What the icicle has in pixels, from the widths of page at which page.css shows more labels. */
static const int widths[] = {240, 340, 660, 1020};

typedef struct Icicle
{
	const SharePage *page;
	StringInfoData cells;
	double whole; /* the percent that fills the width */
	int rows;
	bool goes_deeper;
} Icicle;

typedef struct IcicleCell
{
	double left; /* these two are fractions of the whole width */
	double width;
	int row;
	const char *id; /* or NULL */
	const char *colour;
	const char *label;
	const char *title;
} IcicleCell;

/* In pixels, and enough for a wide font. A letter that is not ASCII has two bytes or more. */
static double
byte_width(char byte)
{
	if (IS_HIGHBIT_SET(byte))
		return 7;
	if (strchr("ijl.", byte))
		return 4.2;
	if (strchr("tfr/-: ", byte))
		return 5.5;
	if (strchr("mwMW@%&", byte))
		return 13.2;
	return byte >= 'a' || is_digit(byte) ? 8.3 : 11;
}

static double
label_width(const char *label)
{
	double width = 6;

	for (const char *next = label; *next; next++)
		width += byte_width(*next);
	return width;
}

static void
draw_cell(Icicle *icicle, const IcicleCell *cell)
{
	StringInfo out = &icicle->cells;
	size_t from = 0; /* the first of the widths at which the label fits */

	while (from < lengthof(widths) &&
		   cell->width * widths[from] < label_width(display_name(cell->label)))
		from++;
	appendStringInfo(out,
					 "<a%s class=\"%s\" style=\"left:%.2f%%;width:%.2f%%;--row:%d\" title=\"%s\">",
					 cell->id ? psprintf(" href=\"#%s\"", cell->id) : "", cell->colour,
					 100 * cell->left, 100 * cell->width, cell->row, html_text(cell->title));
	if (from < lengthof(widths))
		appendStringInfo(out, "<span class=\"from%zu\">%s</span>", from, html_text(cell->label));
	appendStringInfoString(out, "</a>\n");
	icicle->rows = Max(icicle->rows, cell->row + 1);
}

/* A user's name needs no account: that is the cell above. */
static const char *
short_name(const Figures *figures, int line)
{
	const char *parent = share_name(figures->subject->tree, ledger_parent(figures->ledger, line));
	const char *name = figures_name(figures, line);
	size_t length = parent ? strlen(parent) : 0;

	if (parent && strncmp(name, parent, length) == 0 && name[length] == '/' && name[length + 1])
		return name + length + 1;
	return name;
}

/* Of several resources, it is coloured by the one of whose pledge it uses most. */
static IcicleCell
share_cell(const SharePage *page, int entry)
{
	const Figures *figures = page->outline->figures;
	int line = page->outline->entries[entry].line;
	const PageTally *most = figures->tallies;
	double greatest = -INFINITY;

	tallies_foreach(tally, figures)
	{
		double ratio = share_ratio(tally->used[line], tally->pledged[line]);

		if (tally->pledged[line] > 0 && ratio > greatest)
		{
			most = tally;
			greatest = ratio;
		}
	}
	return (IcicleCell){.id = entry_id(page, entry),
						.colour = pledge_colour(most->used[line], most->pledged[line]),
						.label = short_name(figures, line),
						.title = psprintf("%s: %s %s, of %s pledged", figures_name(figures, line),
										  number_words(most->used[line]), most->unit,
										  number_words(most->pledged[line]))};
}

/* The entries from `first` up to `end` are siblings, with all below them. `parent` is an id, or NULL. */
static void
draw_siblings(Icicle *icicle, int first, int end, const char *parent, double left, int row)
{
	const Outline *outline = icicle->page->outline;
	IcicleCell rest = {.row = row, .id = parent, .colour = ""};
	int narrow = 0;

	icicle->goes_deeper |= first < end && row == MOST_ROWS;
	for (int i = first; i < end && row < MOST_ROWS; i = outline->entries[i].end)
	{
		double width =
			fmin(outline->figures->percent[outline->entries[i].line] / icicle->whole, 1 - left);

		if (!(width >= NARROWEST))
		{
			rest.width += fmax(width, 0);
			narrow += width > 0;
			continue;
		}

		IcicleCell cell = share_cell(icicle->page, i);

		cell.left = left;
		cell.width = width;
		cell.row = row;
		draw_cell(icicle, &cell);
		draw_siblings(icicle, i + 1, outline->entries[i].end, cell.id, left, row + 1);
		left += width;
	}
	rest.left = left;
	rest.width = fmin(rest.width, 1 - left);
	rest.label = rest.title = count_words(narrow, "small share");
	if (rest.width >= NARROWEST / 4)
		draw_cell(icicle, &rest);
}

/* It begins with the groups. With one row it would tell nothing that the table does not. */
void
write_icicle(StringInfo out, const SharePage *page)
{
	static const char *const bands[] = {"under 50% of the pledge", "50 to 90%", "90 to 110%",
										"110 to 150%", "over 150%"};
	const Outline *outline = page->outline;
	const Figures *figures = outline->figures;
	Icicle icicle = {page};

	if (figures->subject->count == 0 || outline->groups.count == 0)
		return;
	for (int i = 0; i < outline->groups.count; i++)
		icicle.whole += figures->percent[outline->entries[outline->groups.items[i]].line];
	if (!(icicle.whole > 0))
		return;
	initStringInfo(&icicle.cells);

	int first = outline->groups.items[0], last = outline->groups.items[outline->groups.count - 1];

	draw_siblings(&icicle, first, outline->entries[last].end, NULL, 0, 0);
	if (icicle.rows < 2 || icicle.cells.len > page->room / 4)
		return;
	html_note(
		out, psprintf("Width is a share's part, and colour how much of its pledge it uses%s.%s",
					  figures->subject->count > 1 ? ", of the resource where that is most" : "",
					  icicle.goes_deeper ? psprintf(" Only %d levels are drawn.", MOST_ROWS) : ""));
	appendStringInfo(out, "<div class=\"icicle\" style=\"--rows:%d\">\n%s</div>\n", icicle.rows,
					 icicle.cells.data);
	html_key(out, bands, lengthof(bands));
}
