/* The table of grants, the most urgent first. */
#include "page/sections.h"

static void
add_budget(PageTable *table, const Figures *figures, const PageBudget *budget)
{
	static const char *const colours[] = {
		[USED_UP] = ORANGE, [RUNS_OUT] = PALE_ORANGE, [NOT_KNOWN] = NULL,
		[LASTS] = BLUE,		[NOT_BEGUN] = BLUE,		  [ENDED] = GREY};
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
		bool is_at_top = outline->under == NO_SHARE
							 ? ledger_parent(figures->ledger, use->line) == NO_SHARE
							 : use->line == outline->under;

		if (!is_at_top || count == FEW_ROWS)
			continue;
		count++;
		html_note(
			out, psprintf("In the time of its grants, %s also used %s %s that they do not pay for.",
						  figures_name(figures, use->line), number_words(use->amount), use->unit));
	}
}

void
write_budget_table(StringInfo out, const SharePage *page)
{
	const Outline *outline = page->outline;
	const Figures *figures = outline->figures;
	TimestampTz at = figures->subject->budgets_at;
	PageTable *table = table_new(NULL);
	int count = 0, most = figures->subject->count > 0 ? 2 * FEW_ROWS : MANY_ROWS;

	for (const PageBudget *each = figures->budgets.items;
		 each < figures->budgets.items + figures->budgets.count; each++)
		if (outline_shows_grant(outline, each) && count++ < most)
			add_budget(table, figures, each);
	if (count == 0)
		return;

	const char *note =
		"The most urgent come first. Committed is what running jobs may still use, and is taken off what is left. The outlook goes by the recent rate.";

	if (at != NO_TIME)
		note = psprintf("As of %s, and counted from the start of each grant. %s",
						frame_moment(&figures->subject->frame, at), note);
	html_note(out, note);
	table_write(out, table);
	if (count > most)
		html_note(out, psprintf("Not in this table: %s, which are less urgent.",
								count_words(count - most, "grant")));
	note_other_use(out, outline);
}
