/* A chart of use over time for each of the heaviest groups, or of the shares that were named. */
#include "page/sections.h"

#include "page/words.h"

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

typedef VECTOR(Charted) Choice;

static Choice
choose_named(const Outline *outline)
{
	const PageSubject *subject = outline->figures->subject;
	Choice choice = {0};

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
static Choice
choose_heaviest(const Sheet *sheet, int most, int *others)
{
	const Outline *outline = sheet->outline;
	Choice choice = {0};

	if (outline->under != NO_SHARE && outline->group_level > 0)
		*vector_push(choice) = (Charted){outline->under, entry_id(sheet, 0)};
	for (int i = 0; i < outline->groups.count; i++)
	{
		int entry = outline->groups.items[i], line = outline->entries[entry].line;

		if (line_weight(outline->figures, line) <= 0)
			break;
		if (choice.count < most)
			*vector_push(choice) = (Charted){line, entry_id(sheet, entry)};
		else
			++*others;
	}
	return choice;
}

/* They get a third of the room. */
static int
most_charted(const Sheet *sheet)
{
	int resources = sheet->outline->figures->subject->count;
	int each = resources * (CHART_BYTES + POINT_BYTES * sheet->charts->points->count);

	return Min(resources == 1 ? MOST_CHARTS : MOST_CHARTS / 2, Max(sheet->room / 3 / each, 1));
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
write_trends(StringInfo out, const Sheet *sheet)
{
	const Figures *figures = sheet->outline->figures;
	int others = 0;

	if (sheet->charts == NULL)
		return;

	Choice choice = choose_named(sheet->outline);

	if (choice.count == 0)
		choice = choose_heaviest(sheet, most_charted(sheet), &others);
	if (choice.count == 0)
		return;
	html_note(
		out,
		psprintf(
			"The average in use, on each chart's own scale. The dashed line is the pledge.%s%s",
			previous_note(figures->subject),
			others > 0 ? psprintf(" These are the heaviest by use; %s more had some.",
								  number_words(others))
					   : ""));
	tallies_foreach(tally, figures)
	{
		if (figures->subject->count > 1)
			appendStringInfo(out, "<h3>%s</h3>\n", html_text(tally->resource->unit));
		appendStringInfoString(out, "<div class=\"charts\">\n");
		for (const Charted *each = choice.items; each < choice.items + choice.count; each++)
		{
			Series series = series_of(figures, tally, each->line);
			const char *name = html_text(figures_name(figures, each->line));

			chart_draw(out, sheet->charts,
					   each->id ? psprintf("<a href=\"#%s\">%s</a>", each->id, name) : name,
					   tally->resource->unit, &series);
		}
		appendStringInfoString(out, "</div>\n");
	}
}
