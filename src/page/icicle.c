/* The tree as an icicle: a row per level, each share as wide as its percent. */
#include "page/share_page.h"

#define WIDTH 1000
#define ROW 30
#define MAX_ROWS 8

/* Neighbours narrower than this are drawn as one cell. */
#define NARROWEST 5

/* About how wide a letter is. */
#define LETTER 8.6

/* Siblings from `first` up to `end`. */
typedef struct Cell
{
	int first;
	int end;
	int shares;
	double width;
	double used;
	double pledged;
} Cell;

static Cell
gather_cell(const ShareReport *report, double whole, int first, int end)
{
	const ShareNode *nodes = report->ledger->tree->nodes;
	Cell cell = {first, first};

	do
	{
		cell.shares++;
		cell.width += nodes[cell.end].percent * WIDTH / whole;
		cell.used += report->executing[cell.end];
		cell.pledged += report->pledged[cell.end];
		cell.end = nodes[cell.end].end;
	} while (cell.end < end && cell.width < NARROWEST &&
			 nodes[cell.end].percent * WIDTH / whole < NARROWEST);
	return cell;
}

static void
draw_cell(StringInfo out, const ShareTree *tree, const Cell *cell, double x, int row)
{
	int columns = (int) ((cell->width - 10) / LETTER);

	appendStringInfo(out,
					 "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\"><title>",
					 colour_of(cell->used, cell->pledged), x, row * ROW, cell->width, ROW);
	page_text(out, share_name(tree, cell->first));
	if (cell->shares > 1)
		appendStringInfo(out, " and %d more", cell->shares - 1);
	appendStringInfo(out, ": %s of %s pledged</title></rect>\n", display_amount(cell->used).text,
					 display_amount(cell->pledged).text);
	if (columns < 3)
		return;
	appendStringInfo(out, "<text x=\"%.1f\" y=\"%d\">", x + 6, row * ROW + 20);
	page_text_within(out, share_name(tree, cell->first), columns);
	appendStringInfoString(out, "</text>\n");
}

/*
 * Draw the siblings from `first` up to `end` and all below them, and return the rows that takes.
 * `whole` is the percent that fills the width.
 */
static int
draw_siblings(StringInfo out, const ShareReport *report, double whole, int first, int end, double x,
			  int row, int64 rows)
{
	int reached = row;

	while (first < end && row < rows)
	{
		Cell cell = gather_cell(report, whole, first, end);

		CHECK_FOR_INTERRUPTS();
		if (cell.width > 0)
		{
			draw_cell(out, report->ledger->tree, &cell, x, row);

			int below = cell.shares > 1 ? row + 1
										: draw_siblings(out, report, whole, first + 1, cell.end, x,
														row + 1, rows);

			reached = Max(reached, below);
		}
		x += cell.width;
		first = cell.end;
	}
	return reached;
}

void
draw_icicle(StringInfo out, const ShareReport *report, const SharePage *page)
{
	static const char *const bands[] = {"under 50% of the pledge", "50 to 90%", "90 to 110%",
										"110 to 150%", "over 150%"};
	StringInfoData cells;

	initStringInfo(&cells);

	const ShareNode *top = page->tree->nodes + Max(page->under, 0);
	int rows = 0;

	if (page->under == NO_SHARE)
		rows = draw_siblings(&cells, report, 100, 0, page->tree->count, 0, 0,
							 Min(page->depth, MAX_ROWS));
	else if (top->percent > 0)
		rows = draw_siblings(&cells, report, top->percent, page->under, top->end, 0, 0,
							 Min(page->depth - top->depth + 1, MAX_ROWS));

	appendStringInfo(
		out,
		"<h2>The tree</h2>\n<p>Width is what was promised; colour is how much of that is used.</p>\n"
		"<svg class=\"icicle\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"The share tree\">\n%s</svg>\n",
		WIDTH, rows * ROW, cells.data);
	page_key(out, bands, lengthof(bands));
}
