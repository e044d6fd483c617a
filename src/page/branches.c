/* Every share: a row that opens to its chart and its shares. After them, an index by name. */
#include "page/sections.h"

/* With fewer entries, no index is needed. */
#define INDEXED 30

/* With no more charts than this, they are drawn in full. */
#define FULL_CHARTS 100

/* Each has those before it too. */
typedef enum Extras
{
	NO_EXTRAS,
	WITH_BARS, /* even if it has no shares below it */
	WITH_WAITS,
	WITH_ALL_CHARTS,
} Extras;

/* How much each share gets. The first that fits the page is taken. */
typedef struct Detail
{
	int points; /* of its charts; 0 for none */
	Extras extras;
} Detail;

static const Detail details[] = {{MAX_POINTS, WITH_ALL_CHARTS},
								 {62, WITH_ALL_CHARTS},
								 {31, WITH_ALL_CHARTS},
								 {31, WITH_WAITS},
								 {31, WITH_BARS},
								 {16, WITH_BARS},
								 {16, NO_EXTRAS},
								 {8, NO_EXTRAS},
								 {0, NO_EXTRAS}};

typedef struct BranchWriter
{
	StringInfo out;
	const SharePage *page;
	const Detail *detail;
	int limit; /* for the length of `out` */
} BranchWriter;

static void
write_figures(StringInfo out, const Figures *figures, int line, bool with_bars)
{
	tallies_foreach(tally, figures)
	{
		Gauge gauge = full_gauge(figures, tally, line);

		if (figures->subject->count > 1)
			gauge.text = psprintf("%s %s", gauge.text, tally->unit);
		if (with_bars)
		{
			html_gauge(out, "i", "", &gauge);
			continue;
		}
		if (tally > figures->tallies)
			appendStringInfoString(out, "; ");
		appendStringInfoString(out, html_text(gauge.text));
		if (gauge.aside)
			appendStringInfo(out, ", %s", gauge.aside);
	}
}

static void
write_row(const BranchWriter *writer, int number)
{
	StringInfo out = writer->out;
	const Outline *outline = writer->page->outline;
	const OutlineEntry *entry = &outline->entries[number];
	const char *remark = share_remark(outline->figures, entry->line);

	if (remark == NULL && entry->end > number + 1)
		remark = psprintf("with %s", count_words(entry->end - number - 1, "share"));
	appendStringInfo(out, "<span>%s", html_text(figures_name(outline->figures, entry->line)));
	if (remark)
		appendStringInfo(out, " <small>%s</small>", html_text(remark));
	appendStringInfoString(out, "</span>");
	write_figures(out, outline->figures, entry->line,
				  writer->detail->extras >= WITH_BARS || entry->end > number + 1);
}

static bool
has_use(const Series *series)
{
	for (int i = 0; i < MAX_POINTS; i++)
		if (series->used[i] != 0)
			return true;
	return false;
}

/* Where there is room for one chart, it is of the resource that the share takes most of. */
static void
write_charts(const BranchWriter *writer, int line)
{
	const Outline *outline = writer->page->outline;
	const Figures *figures = outline->figures;
	bool has_all = writer->detail->extras == WITH_ALL_CHARTS;
	bool in_full =
		writer->detail == details && outline->count * figures->subject->count <= FULL_CHARTS;

	tallies_foreach(tally, figures)
	{
		Series series = series_of(figures, tally, line);
		bool is_lesser = tally->used[line] / tally->all_used < line_weight(figures, line);

		if (!has_use(&series) || (is_lesser && !has_all))
			continue;
		if (in_full)
			chart_draw(writer->out, writer->page->charts, "", tally->resource->unit, &series);
		else
			chart_sketch(writer->out, writer->page->charts, tally->resource->unit, &series,
						 writer->detail->points);
		if (!has_all)
			return;
	}
}

/* A link leads inside, so that the browser opens the share. One with nothing inside is a plain row. */
static void
write_entry(const BranchWriter *writer, int number)
{
	const Outline *outline = writer->page->outline;
	const Figures *figures = outline->figures;
	const OutlineEntry *entry = &outline->entries[number];
	const char *id = entry_id(writer->page, number);
	bool is_open = entry->level < outline->group_level && entry->end > number + 1;
	StringInfo out = writer->out;
	int start = out->len;

	CHECK_FOR_INTERRUPTS();
	appendStringInfo(out, "<details%s><summary>", is_open ? " open" : "");
	write_row(writer, number);
	appendStringInfo(out, "</summary><div id=\"%s\">", id);

	int inside = out->len;

	if (writer->detail->extras >= WITH_WAITS && figures->waits && figures->waits[entry->line])
		appendStringInfo(out, "<p>%s</p>", waits_words(figures->waits[entry->line]));
	if (writer->detail->points > 0 && writer->page->charts)
		write_charts(writer, entry->line);
	for (int child = number + 1; child < entry->end && out->len <= writer->limit;
		 child = outline->entries[child].end)
		write_entry(writer, child);
	if (out->len > inside)
	{
		appendStringInfoString(out, "</div></details>\n");
		return;
	}
	out->len = start;
	appendStringInfo(out, "<header id=\"%s\">", id);
	write_row(writer, number);
	appendStringInfoString(out, "</header>\n");
}

static const char *
entry_name(const Outline *outline, int entry)
{
	return figures_name(outline->figures, outline->entries[entry].line);
}

static int
compare_names(const void *a, const void *b, void *outline)
{
	return natural_compare(entry_name(outline, *(const int *) a),
						   entry_name(outline, *(const int *) b));
}

/* In drawers, each with several times as many names as there are drawers. */
static void
write_index(StringInfo out, const SharePage *page, int limit)
{
	const Outline *outline = page->outline;
	int *order = new_array(int, outline->count);
	int size = Max((int) (3 * sqrt(outline->count)), INDEXED);

	for (int i = 0; i < outline->count; i++)
		order[i] = i;
	qsort_interruptible(order, outline->count, sizeof(int), compare_names,
						unconstify(Outline *, outline));
	appendStringInfo(
		out,
		"<div class=\"screen-only\"><h3 id=\"%s-index\">Find a share by name</h3><div class=\"names\">\n",
		page->prefix);
	for (int first = 0; first < outline->count && out->len <= limit; first += size)
	{
		int end = Min(first + size, outline->count);

		appendStringInfo(out, "<details><summary>%s &#8211; %s</summary><div>",
						 html_text(entry_name(outline, order[first])),
						 html_text(entry_name(outline, order[end - 1])));
		for (int i = first; i < end; i++)
			appendStringInfo(out, "<a href=\"#%s\">%s</a>", entry_id(page, order[i]),
							 html_text(entry_name(outline, order[i])));
		appendStringInfoString(out, "</div></details>\n");
	}
	appendStringInfoString(out, "</div></div>\n");
}

static const char *
note_for(const BranchWriter *writer)
{
	const Outline *outline = writer->page->outline;
	const Figures *figures = outline->figures;
	const char *note = psprintf(
		"%s used of those pledged, the heaviest first.",
		figures->subject->count > 1 ? "Amounts" : psprintf("The %s", figures->tallies->unit));
	bool has_all = writer->detail->extras == WITH_ALL_CHARTS || figures->subject->count == 1;

	if (writer->page->charts && writer->detail->points > 0)
		note = psprintf("%s A share opens to its chart%s.", note,
						has_all ? "" : ", of the resource that it takes most of");
	else if (writer->page->charts)
		note = psprintf("%s There are too many for a chart of each.", note);
	if (outline->left_out > 0)
		note = psprintf(
			"%s To keep this page small, %s of the deepest and lightest are left out; their use counts in those above them.",
			note, number_words(outline->left_out));
	return note;
}

static void
write_tree(const BranchWriter *writer)
{
	const Outline *outline = writer->page->outline;
	const PageSubject *subject = outline->figures->subject;

	html_note(writer->out, note_for(writer));
	appendStringInfo(writer->out, "<div class=\"tree\" style=\"%s\">\n",
					 subject->count > 1 ? "--gauge:min(17rem,66vw);--chart:20rem"
										: "--gauge:min(15rem,52vw);--chart:30rem");
	for (int i = 0; i < outline->count && writer->out->len <= writer->limit;
		 i = outline->entries[i].end)
		write_entry(writer, i);
	appendStringInfoString(writer->out, "</div>\n");
}

bool
write_branches(StringInfo out, const SharePage *page, int room)
{
	BranchWriter writer = {out, page, details, out->len + room};
	MemoryContext scratch = scratch_context();
	StringInfoData index;
	int start = out->len;

	if (page->outline->figures->subject->count == 0 || page->outline->count == 0)
		return true;
	initStringInfo(&index);
	if (page->outline->count > INDEXED)
		write_index(&index, page, room);
	writer.limit -= index.len;
	for (; writer.detail < details + lengthof(details); writer.detail++)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);

		out->len = start;
		write_tree(&writer);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(scratch);
		if (out->len <= writer.limit)
			break;
	}
	appendBinaryStringInfo(out, index.data, index.len);
	return out->len <= start + room;
}
