/* The tables of waits: by share, and by size or over time. */
#include "page/sections.h"

/* A wait may be of seconds or of weeks, and no one unit serves both. */
static const char *
clock_words(double seconds)
{
	double whole = rint(seconds);

	if (!isfinite(whole))
		return "";
	return psprintf("%.0f:%02.0f:%02.0f", floor(whole / SECS_PER_HOUR),
					floor(fmod(whole, SECS_PER_HOUR) / SECS_PER_MINUTE),
					fmod(whole, SECS_PER_MINUTE));
}

/* The mean has a bar, which is full at `longest_mean`. */
static void
add_figures(PageTable *table, const PageWaits *waits, double longest_mean)
{
	Gauge mean = {""};

	if (!isnan(waits->mean))
		mean = (Gauge){clock_words(waits->mean), NULL, PALE_ORANGE,
					   longest_mean > 0 ? waits->mean / longest_mean : 0};
	table_figure(table, "Jobs started", number_words(waits->jobs));
	table_figure(table, "Median", clock_words(waits->median));
	table_figure(table, "95% within", clock_words(waits->p95));
	table_figure(table, "Longest", clock_words(waits->longest));
	table_figure(table, "Still waiting", number_words(waits->waiting));
	table_gauge(table, "Mean", mean);
}

static const PageWaits *
waits_of_entry(const Outline *outline, int entry)
{
	return outline->figures->waits[outline->entries[entry].line];
}

void
write_wait_table(StringInfo out, const SharePage *page)
{
	const Outline *outline = page->outline;
	double longest_mean = 0;
	bool has_rows = false;

	if (outline->figures->waits == NULL)
		return;

	ChosenEntries rows =
		choose_rows(outline, outline->figures->subject->count > 0 ? FEW_ROWS : MANY_ROWS);
	PageTable *table = table_new(NULL);

	for (int i = 0; i < rows.count; i++)
		if (waits_of_entry(outline, rows.items[i]))
		{
			has_rows = true;
			longest_mean = fmax(longest_mean, waits_of_entry(outline, rows.items[i])->mean);
		}
	if (!has_rows)
		return;
	for (int i = 0; i < rows.count; i++)
		if (waits_of_entry(outline, rows.items[i]))
		{
			begin_share_row(table, page, rows.items[i]);
			add_figures(table, waits_of_entry(outline, rows.items[i]), longest_mean);
		}
	html_note(
		out,
		"Hours, minutes and seconds, from when a job could have started to when it did. Jobs that were still waiting at the end are counted apart.");
	end_share_table(out, table, outline, &rows);
}

/* A period's words begin with a preposition. */
static const char *
part_name(const PageWaitPart *part, pg_tz *zone)
{
	if (period_is_empty(part->during))
		return part->size;

	const char *when = strchr(period_words(part->during, zone), ' ') + 1;

	return part->size ? psprintf("%s, %s", when, part->size) : when;
}

void
write_wait_parts(StringInfo out, const SharePage *page)
{
	const PageSubject *subject = page->outline->figures->subject;
	VECTOR(const PageWaitPart *) parts = {0};
	PageTable *table = table_new(NULL);
	double longest_mean = 0;

	for (int i = 0; i < subject->wait_parts.count; i++)
		if (outline_has_part(page->outline, &subject->wait_parts.items[i]))
			*vector_push(parts) = &subject->wait_parts.items[i];
	if (parts.count == 0)
		return;

	int most = Min(MANY_ROWS, Max(page->room / 2 / ROW_BYTES, FEW_ROWS));
	int first = Max(parts.count - most, 0);

	for (int i = first; i < parts.count; i++)
		longest_mean = fmax(longest_mean, parts.items[i]->waits.mean);
	for (int i = first; i < parts.count; i++)
	{
		table_row(table, NULL);
		table_name(table, period_is_empty(parts.items[i]->during) ? "Size" : "When",
				   part_name(parts.items[i], subject->frame.zone), 0, NULL, NULL);
		add_figures(table, &parts.items[i]->waits, longest_mean);
	}
	html_note(out, "Hours, minutes and seconds, for all jobs of this page together.");
	table_write(out, table);
	if (first > 0)
		html_note(out, psprintf("The first %s are left out.", count_words(first, "row")));
}
