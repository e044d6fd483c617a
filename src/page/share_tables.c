/* The table of use, and what every table of shares needs. */
#include "page/sections.h"

#include "page/previous.h"

static int
compare_weights(const void *left, const void *right, void *context)
{
	const Outline *outline = context;
	int a = *(const int *) left, b = *(const int *) right;
	int order = three_way(line_weight(outline->figures, outline->entries[b].line),
						  line_weight(outline->figures, outline->entries[a].line));

	return order != 0 ? order : three_way(a, b);
}

static int
compare_places(const void *a, const void *b)
{
	return three_way(*(const int *) a, *(const int *) b);
}

/* As many whole levels as fit, but at least down to the groups. Then the heaviest are kept, at whatever level. */
ChosenEntries
choose_rows(const Outline *outline, int most)
{
	int *counts = new_array(int, outline->count + 2); /* by level */
	int levels = 0, total = 0;
	ChosenEntries rows = {0};

	for (int i = 0; i < outline->count; i++)
		counts[outline->entries[i].level]++;
	while (counts[levels] > 0 && (levels <= outline->group_level || total + counts[levels] <= most))
		total += counts[levels++];
	for (int i = 0; i < outline->count; i++)
		if (outline->entries[i].level < levels)
			*vector_push(rows) = i;
	if (rows.count <= most)
		return rows;
	qsort_interruptible(rows.items, rows.count, sizeof(int), compare_weights,
						unconstify(Outline *, outline));
	rows.count = most;
	qsort(rows.items, rows.count, sizeof(int), compare_places);
	return rows;
}

bool
use_table_is_whole(const Outline *outline)
{
	return outline->count <= FEW_ROWS;
}

void
begin_share_row(PageTable *table, const SharePage *page, int entry)
{
	const Figures *figures = page->outline->figures;
	const OutlineEntry *own = &page->outline->entries[entry];

	table_row(table, ledger_kind(figures->ledger, own->line));
	table_name(table, "Share", figures_name(figures, own->line), own->level, entry_id(page, entry),
			   share_remark(figures, own->line));
}

void
end_share_table(StringInfo out, PageTable *table, const Outline *outline, const ChosenEntries *rows)
{
	int others = outline->count + outline->left_out - rows->count;

	table_write(out, table);
	if (others <= 0)
		return;

	const char *hint = outline->figures->subject->count > 0 ? ": see \"Every share\"" : "";

	html_note(out, psprintf("%s lighter or further down in the tree %s not in this table%s.",
							count_words(others, "share"), others == 1 ? "is" : "are", hint));
}

static Gauge
pledge_gauge(const Figures *figures, const PageTally *tally, int line)
{
	double used = tally->used[line], pledged = tally->pledged[line];

	if (pledged > 0)
		return (Gauge){"", percent_words(used / pledged), pledge_colour(used, pledged),
					   used / pledged / 2};
	if (figures_inherit(figures, line) || used <= 0)
		return (Gauge){""};
	return (Gauge){"", "no pledge", ORANGE, 1};
}

Gauge
full_gauge(const Figures *figures, const PageTally *tally, int line)
{
	Gauge gauge = pledge_gauge(figures, tally, line);

	gauge.text = number_words(tally->used[line]);
	if (tally->pledged[line] > 0)
		gauge.text = psprintf("%s of %s", gauge.text, number_words(tally->pledged[line]));
	if (tally->queued[line] > 0)
		gauge.aside = psprintf("%s queued", number_words(tally->queued[line]));
	if (subject_shows_previous(figures->subject))
	{
		const char *growth = growth_words(tally->used[line], tally->previous[line]);

		gauge.aside = psprintf("previously %s%s%s", number_words(tally->previous[line]),
							   *growth ? ", " : "", growth);
	}
	return gauge;
}

/* Gaps in the ranks would tell of the shares that are not the page's. */
static double
rank_on_page(const Outline *outline, int line)
{
	const Figures *figures = outline->figures;

	if (figures->rank == NULL || !figures_know(figures, line) || figures->rank[line] <= 0)
		return NAN;

	int rank = figures->rank[line], ahead = 0;

	if (outline->under == NO_SHARE)
		return rank;
	for (int share = outline->under; share < figures->subject->tree->nodes[outline->under].end;
		 share++)
		ahead += figures->rank[share] > 0 && figures->rank[share] < rank;
	return ahead + 1;
}

static void
add_one_resource(PageTable *table, const Outline *outline, int line)
{
	const Figures *figures = outline->figures;
	const PageTally *tally = figures->tallies;

	table_figure(table, "Pledged",
				 figures_inherit(figures, line) ? "" : number_words(tally->pledged[line]));
	table_figure(table, "Used", number_words(tally->used[line]));
	if (subject_shows_previous(figures->subject))
	{
		table_figure(table, "Previous", number_words(tally->previous[line]));
		table_figure(table, "Change", signed_words(tally->used[line] - tally->previous[line]));
		table_figure(table, "Change %", growth_words(tally->used[line], tally->previous[line]));
	}
	if (!figures->subject->of_period)
	{
		table_figure(table, "Queued", number_words(tally->queued[line]));
		table_figure(table, "Turn", number_words(rank_on_page(outline, line)));
	}
	table_gauge(table, "Used of pledged", pledge_gauge(figures, tally, line));
}

void
write_use_table(StringInfo out, const SharePage *page)
{
	const Outline *outline = page->outline;
	const Figures *figures = outline->figures;
	ChosenEntries rows = choose_rows(outline, FEW_ROWS);
	PageTable *table = table_new("pledge");
	const char *note =
		"A share's pledge is its part of the whole. The tick on a bar marks the pledge: blue is under it, and orange over.";

	if (figures->subject->count == 0 || outline->count == 0)
		return;
	if (figures->subject->count == 1)
		note = psprintf("Amounts are in %s. %s", figures->tallies->unit, note);
	html_note(out, figures->rank ? psprintf("%s Turn 1 goes next.", note) : note);
	for (int i = 0; i < rows.count; i++)
	{
		int line = outline->entries[rows.items[i]].line;
		bool has_part = figures_know(figures, line) && !figures_inherit(figures, line);

		begin_share_row(table, page, rows.items[i]);
		table_figure(table, "Its part",
					 has_part ? psprintf("%s%%", number_words(figures->percent[line])) : "");
		if (figures->subject->count == 1)
			add_one_resource(table, outline, line);
		else
			tallies_foreach(tally, figures)
				table_gauge(table, psprintf("%s: used of pledged", tally->unit),
							full_gauge(figures, tally, line));
	}
	end_share_table(out, table, outline, &rows);
}
