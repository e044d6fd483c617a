/* The tables of a page about shares: use and budgets. */
#include "page/sections.h"

#include "page/previous.h"
#include "page/words.h"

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
TableRows
choose_rows(const Outline *outline, int most)
{
	int *counts = new_array(int, outline->count + 2), levels = 0, total = 0;
	TableRows rows = {0};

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
begin_share_row(Table *table, const Sheet *sheet, int entry)
{
	const Figures *figures = sheet->outline->figures;
	const Entry *own = &sheet->outline->entries[entry];

	table_row(table, ledger_kind(figures->ledger, own->line));
	table_name(table, "Share", figures_name(figures, own->line), own->level, entry_id(sheet, entry),
			   share_remark(figures, own->line));
}

void
end_share_table(StringInfo out, Table *table, const Outline *outline, const TableRows *rows)
{
	int others = outline->count + outline->left_out - rows->count;

	table_write(out, table);
	if (others > 0)
		html_note(out,
				  psprintf("%s lighter or further down in the tree %s not in this table%s.",
						   count_words(others, "share"), others == 1 ? "is" : "are",
						   outline->figures->subject->count > 0 ? ": see \"Every share\"" : ""));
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
	return (Gauge){"", "no pledge", "c4", 1};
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
	int rank = figures->rank && figures_know(figures, line) ? figures->rank[line] : 0, ahead = 0;

	if (rank == 0 || outline->under == NO_SHARE)
		return rank > 0 ? rank : NAN;
	for (int share = outline->under; share < figures->subject->tree->nodes[outline->under].end;
		 share++)
		ahead += figures->rank[share] > 0 && figures->rank[share] < rank;
	return ahead + 1;
}

static void
add_one_resource(Table *table, const Outline *outline, int line)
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
write_use_table(StringInfo out, const Sheet *sheet)
{
	const Outline *outline = sheet->outline;
	const Figures *figures = outline->figures;
	TableRows rows = choose_rows(outline, FEW_ROWS);
	Table *table = table_new("pledge");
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

		begin_share_row(table, sheet, rows.items[i]);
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

static void
add_budget(Table *table, const Figures *figures, const PageBudget *budget)
{
	static const char *const colours[] = {[USED_UP] = "c4", [RUNS_OUT] = "c3",	[NOT_KNOWN] = NULL,
										  [LASTS] = "c0",	[NOT_BEGUN] = "c0", [ENDED] = "c2"};
	pg_tz *zone = figures->subject->frame.zone;
	double part = share_ratio(budget->used, budget->granted);

	table_row(table, budget->outlook <= RUNS_OUT ? "urgent" : "calm");
	table_name(table, "Share", figures_name(figures, budget->line), 0, NULL,
			   psprintf("in %s", budget->unit));
	table_gauge(table, "Used of granted",
				(Gauge){psprintf("%s of %s", isnan(budget->used) ? "?" : number_words(budget->used),
								 number_words(budget->granted)),
						percent_words(part), colours[budget->outlook], part});
	table_figure(table, "Committed", budget->committed > 0 ? number_words(budget->committed) : "");
	table_figure(table, "Left", number_words(budget->remaining));
	table_figure(table, "Last day",
				 budget->valid.end == NO_TIME ? "" : day_words(budget->valid.end - 1, zone));
	table_text(table, "Outlook", outlook_words(figures, budget));
}

/* Of the branches at the top of the page, whose figures include all below. */
static void
note_other_use(StringInfo out, const Outline *outline)
{
	const Figures *figures = outline->figures;
	int count = 0;

	for (const OtherUse *use = figures->other_uses.items;
		 use < figures->other_uses.items + figures->other_uses.count; use++)
	{
		int top =
			outline->under == NO_SHARE ? ledger_parent(figures->ledger, use->line) : use->line;

		if (top == outline->under && count++ < FEW_ROWS)
			html_note(
				out,
				psprintf("In the time of its grants, %s also used %s %s that they do not pay for.",
						 figures_name(figures, use->line), number_words(use->amount), use->unit));
	}
}

void
write_budget_table(StringInfo out, const Sheet *sheet)
{
	const Outline *outline = sheet->outline;
	const Figures *figures = outline->figures;
	TimestampTz at = figures->subject->budgets_at;
	Table *table = table_new(NULL);
	int count = 0, most = figures->subject->count > 0 ? 2 * FEW_ROWS : MANY_ROWS;

	for (const PageBudget *each = figures->budgets.items;
		 each < figures->budgets.items + figures->budgets.count; each++)
		if (outline_shows_grant(outline, each) && count++ < most)
			add_budget(table, figures, each);
	if (count == 0)
		return;
	html_note(
		out,
		psprintf(
			"%sThe most urgent come first. Committed is what running jobs may still use, and is taken off what is left. The outlook goes by the recent rate.",
			at == NO_TIME ? ""
						  : psprintf("As of %s, and counted from the start of each grant. ",
									 frame_moment(&figures->subject->frame, at))));
	table_write(out, table);
	if (count > most)
		html_note(out, psprintf("Not in this table: %s, which are less urgent.",
								count_words(count - most, "grant")));
	note_other_use(out, outline);
}
