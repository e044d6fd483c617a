/* A chart of use over time for each of the heaviest groups, or of the shares that were named. */
#include "page/sections.h"

#define MOST_CHARTS 12
#define MOST_NAMED 48

/* About what a chart takes, and each of its points. */
#define CHART_BYTES 1000
#define POINT_BYTES 140

typedef struct Charted
{
	int line;
	const char *id; /* or NULL */
} Charted;

typedef VECTOR(Charted) ChartedShares;

static ChartedShares
choose_named(const Outline *outline)
{
	const PageSubject *subject = outline->figures->subject;
	ChartedShares choice = {0};

	if (subject->charted.count > MOST_NAMED)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a page takes at most %d shares to chart", MOST_NAMED));
	for (int i = 0; i < subject->charted.count; i++)
	{
		int share = share_require(subject->tree, span_of(subject->charted.items[i]));

		if (outline_covers(outline, share))
			*vector_push(choice) = (Charted){share};
	}
	return choice;
}

/* A leader's own share comes first. */
static ChartedShares
choose_heaviest(const SharePage *page, int most, int *others)
{
	const Outline *outline = page->outline;
	ChartedShares choice = {0};

	if (outline->under != NO_SHARE && outline->group_level > 0)
		*vector_push(choice) = (Charted){outline->under, entry_id(page, 0)};
	for (int i = 0; i < outline->groups.count; i++)
	{
		int entry = outline->groups.items[i], line = outline->entries[entry].line;

		if (line_weight(outline->figures, line) <= 0)
			break;
		if (choice.count < most)
			*vector_push(choice) = (Charted){line, entry_id(page, entry)};
		else
			++*others;
	}
	return choice;
}

/* They get a third of the room. */
static int
most_charted(const SharePage *page)
{
	int resources = page->outline->figures->subject->count;
	int each = resources * (CHART_BYTES + POINT_BYTES * page->charts->points->count);

	return Min(resources == 1 ? MOST_CHARTS : MOST_CHARTS / 2, Max(page->room / 3 / each, 1));
}

static const char *
previous_note(const PageSubject *subject)
{
	if (!subject_shows_previous(subject))
		return "";
	return psprintf(" The solid line is the use %s, laid over this period from its start.",
					uncapitalized(period_words(subject->compared, subject->frame.zone)));
}

void
write_trends(StringInfo out, const SharePage *page)
{
	const Figures *figures = page->outline->figures;
	int others = 0;

	if (page->charts == NULL)
		return;

	ChartedShares choice = choose_named(page->outline);

	if (choice.count == 0)
		choice = choose_heaviest(page, most_charted(page), &others);
	if (choice.count == 0)
		return;

	const char *note =
		psprintf("The average in use, on each chart's own scale. The dashed line is the pledge.%s",
				 previous_note(figures->subject));

	if (others > 0)
		note = psprintf("%s These are the heaviest by use; %s more had some.", note,
						number_words(others));
	html_note(out, note);
	tallies_foreach(tally, figures)
	{
		if (figures->subject->count > 1)
			appendStringInfo(out, "<h3>%s</h3>\n", html_text(tally->resource->unit));
		appendStringInfoString(out, "<div class=\"charts\">\n");
		for (const Charted *each = choice.items; each < choice.items + choice.count; each++)
		{
			Series series = series_of(figures, tally, each->line);
			const char *name = html_text(figures_name(figures, each->line));

			chart_draw(out, page->charts,
					   each->id ? psprintf("<a href=\"#%s\">%s</a>", each->id, name) : name,
					   tally->resource->unit, &series);
		}
		appendStringInfoString(out, "</div>\n");
	}
}
