#include "page/table.h"

#include "common/display.h"
#include "page/words.h"

#define MAX_COLUMNS 32

/* Deeper names are indented no further. */
#define DEEPEST_INDENT 6

/* In pixels, for a wide font: its size, a letter, and a cell's padding. */
#define FONT_SIZE 14.0
#define LETTER 9
#define PADDING 16

/* In ems: what a column of figures gets beyond its need. */
#define FIGURE_MARGIN 2.5

/* In letters: text may wrap beyond the first, and a bar needs between the other two. */
#define WRAPPED 14
#define SHORTEST_BAR 12
#define LONGEST_BAR 17

typedef enum CellKind
{
	CELL_NAME,
	CELL_TEXT,
	CELL_FIGURE,
	CELL_SECONDS,
	CELL_BAR,
} CellKind;

typedef struct TableColumn
{
	const char *heading;
	CellKind kind;
	int letters;	/* that its cells need; 0 while all are empty */
	double longest; /* of its lengths of time */
} TableColumn;

typedef struct TableCell
{
	const char *html;
	double seconds;
} TableCell;

typedef struct TableRow
{
	const char *class;
	TableCell cells[MAX_COLUMNS];
} TableRow;

struct PageTable
{
	const char *class;
	TableColumn columns[MAX_COLUMNS];
	int count; /* of the cells in the last row */
	VECTOR(TableRow) rows;
};

PageTable *
table_new(const char *class)
{
	PageTable *table = palloc0(sizeof(PageTable));

	table->class = class ? class : "";
	return table;
}

void
table_row(PageTable *table, const char *class)
{
	CHECK_FOR_INTERRUPTS();
	*vector_push(table->rows) = (TableRow){class};
	table->count = 0;
}

static TableColumn *
add_cell(PageTable *table, const char *heading, CellKind kind, TableCell cell, int letters)
{
	if (table->count == MAX_COLUMNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a table of a page has at most %d columns", MAX_COLUMNS));

	TableColumn *column = &table->columns[table->count];

	if (table->rows.count == 1)
		*column = (TableColumn){heading, kind};
	column->letters = Max(column->letters, letters);
	table->rows.items[table->rows.count - 1].cells[table->count++] = cell;
	return column;
}

void
table_name(PageTable *table, const char *heading, const char *name, int level, const char *link,
		   const char *remark)
{
	const char *html = html_text(name);

	level = Min(level, DEEPEST_INDENT);
	if (link)
		html = psprintf("<a href=\"#%s\">%s</a>", link, html);
	if (remark)
		html = psprintf("%s <small>%s</small>", html, html_text(remark));
	if (level > 0)
		html = psprintf("<span style=\"--level:%d\">%s</span>", level, html);
	add_cell(table, heading, CELL_NAME, (TableCell){html},
			 1 + 3 * level / 2 + Min(display_width(name), WRAPPED));
}

void
table_text(PageTable *table, const char *heading, const char *text)
{
	add_cell(table, heading, CELL_TEXT, (TableCell){html_text(text)},
			 Min(display_width(text), WRAPPED));
}

/* Only a figure of no earthly size may wrap. */
void
table_figure(PageTable *table, const char *heading, const char *figure)
{
	int letters = display_width(figure);
	TableColumn *column = add_cell(table, heading, CELL_FIGURE, (TableCell){html_text(figure)},
								   Min(letters, 2 * WRAPPED));

	if (letters > 2 * WRAPPED)
		column->kind = CELL_TEXT;
}

void
table_seconds(PageTable *table, const char *heading, double seconds)
{
	TableColumn *column = add_cell(table, heading, CELL_SECONDS, (TableCell){NULL, seconds}, 0);

	column->longest = fmax(column->longest, seconds);
}

void
table_gauge(PageTable *table, const char *heading, Gauge gauge)
{
	int letters = display_width(gauge.text) + (gauge.strong ? 2 + display_width(gauge.strong) : 0);
	StringInfoData html;

	initStringInfo(&html);
	if (gauge.colour || letters > 0)
		html_gauge(&html, "div", "gauge ", &gauge);
	add_cell(table, heading, CELL_BAR, (TableCell){html.data},
			 html.len > 0 ? Min(Max(letters, SHORTEST_BAR), LONGEST_BAR) : 0);
}

void
table_bands(PageTable *table, const char *heading, const double *parts, const char *const *meanings,
			int count)
{
	StringInfoData html;

	initStringInfo(&html);
	appendStringInfoString(&html, "<div class=\"bands\">");
	for (int i = 0; i < count; i++)
		appendStringInfo(&html,
						 "<span class=\"c%d\" style=\"width:%.2f%%\" title=\"%s: %s\"></span>", i,
						 100 * parts[i], meanings[i], percent_words(parts[i]));
	appendStringInfoString(&html, "</div>");
	add_cell(table, heading, CELL_BAR, (TableCell){html.data}, LONGEST_BAR);
}

/* For a column of lengths of time, once all its cells are known. */
static void
choose_unit(PageTable *table, int number)
{
	TableColumn *column = &table->columns[number];
	TimeUnit unit = time_unit_for(column->longest);

	column->heading = psprintf("%s (%s)", column->heading, unit.name);
	for (TableRow *row = table->rows.items; row < table->rows.items + table->rows.count; row++)
	{
		TableCell *cell = &row->cells[number];

		cell->html = time_in_unit_words(cell->seconds, unit);
		column->letters = Max(column->letters, (int) strlen(cell->html));
	}
}

/* A heading wraps between its words. */
static int
column_width(const TableColumn *column)
{
	int letters = column->letters;

	for (const char *word = column->heading; *word; word += strspn(word, " -"))
	{
		int length = (int) strcspn(word, " -");

		letters = Max(letters, length);
		word += length;
	}
	return letters * LETTER + PADDING;
}

/* A table that is wider than so many pixels gets the class. They go with the media queries of page.css. */
static const struct
{
	int width;
	const char *class;
} width_classes[] = {
	{330, "over-phone"}, {670, "over-tablet"}, {780, "over-paper"}, {1020, "over-screen"}};

static void
write_opening(StringInfo out, const PageTable *table)
{
	int width = 0, widest = 0;

	for (const TableColumn *column = table->columns; column < table->columns + table->count;
		 column++)
	{
		if (column->letters > 0)
			width += column_width(column);
		if (column->kind == CELL_FIGURE)
			widest = Max(widest, column->letters * LETTER + PADDING);
	}
	appendStringInfo(out, "<table class=\"%s", table->class);
	for (size_t i = 0; i < lengthof(width_classes); i++)
		if (width > width_classes[i].width)
			appendStringInfo(out, " %s", width_classes[i].class);
	appendStringInfo(out, "\" style=\"--widest:%dpx;--need:%dpx\">\n<thead><tr>", widest, width);
}

static const char *
kind_attribute(const TableColumn *column)
{
	if (column->kind == CELL_BAR)
		return column->letters > SHORTEST_BAR ? " class=\"bar\"" : " class=\"bar short\"";
	return column->kind == CELL_TEXT ? " class=\"text\"" : "";
}

/* Names, texts and bars would shrink to a letter if they could. Figures would take their room. */
static void
write_heading(StringInfo out, const TableColumn *column)
{
	bool is_figure = column->kind == CELL_FIGURE || column->kind == CELL_SECONDS;
	double ems = column_width(column) / FONT_SIZE;

	if (is_figure)
		ems += FIGURE_MARGIN;
	appendStringInfo(out, "<th%s style=\"%s:%.1fem\">%s</th>", kind_attribute(column),
					 is_figure ? "width" : "min-width", ems, html_text(column->heading));
}

static void
write_row(StringInfo out, const PageTable *table, const TableRow *row)
{
	appendStringInfo(out, "<tr%s><td>%s</td>",
					 row->class ? psprintf(" class=\"%s\"", row->class) : "", row->cells[0].html);
	for (int i = 1; i < table->count; i++)
		if (table->columns[i].letters > 0)
			appendStringInfo(out, "<td%s data-label=\"%s\">%s</td>",
							 kind_attribute(&table->columns[i]),
							 html_text(table->columns[i].heading), row->cells[i].html);
	appendStringInfoString(out, "</tr>\n");
}

void
table_write(StringInfo out, PageTable *table)
{
	if (table->rows.count == 0)
		return;
	for (int i = 0; i < table->count; i++)
		if (table->columns[i].kind == CELL_SECONDS)
			choose_unit(table, i);
	write_opening(out, table);
	for (int i = 0; i < table->count; i++)
		if (table->columns[i].letters > 0)
			write_heading(out, &table->columns[i]);
	appendStringInfoString(out, "</tr></thead>\n<tbody>\n");
	for (int i = 0; i < table->rows.count; i++)
		write_row(out, table, &table->rows.items[i]);
	appendStringInfoString(out, "</tbody>\n</table>\n");
}
