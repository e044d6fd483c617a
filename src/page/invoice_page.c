#include "page/invoice_page.h"

#include "page/table.h"
#include "page/words.h"

static Sentences
find_findings(const InvoiceSheet *sheet)
{
	const char *when = period_words(sheet->period, sheet->frame.zone);
	Sentences findings = {0};

	if (sheet->total)
		say(&findings, "%s the total is %s.", when, sheet->total);
	if (sheet->total && sheet->unpriced)
		say(&findings, "That is without %s, which have no price.", sheet->unpriced);
	else if (sheet->unpriced)
		say(&findings, "%s the use was %s, which have no price.", when, sheet->unpriced);
	else if (sheet->total == NULL)
		say(&findings, "%s nothing was used.", when);
	return findings;
}

static void
add_row(PageTable *table, const InvoiceRow *row)
{
	bool is_line = row->quantity != NULL;

	table_row(table, is_line ? NULL : "branch");
	table_name(table, "For", row->name, row->level, NULL, row->remark);
	table_figure(table, "Quantity", decimal_words(row->quantity));
	table_figure(table, "Unit", is_line ? row->unit : "");
	table_figure(table, "Price", is_line && !row->price ? "no price" : decimal_words(row->price));
	table_figure(table, "Amount", decimal_words(row->amount));
	table_figure(table, "Total", decimal_words(row->total));
}

void
invoice_page_write(StringInfo out, const InvoiceSheet *sheet)
{
	Sentences findings = find_findings(sheet), origin = {0};
	PageTable *table = table_new(NULL);

	say(&origin, "%s.", sheet->caption);
	frame_say_origin(&sheet->frame, &origin);
	page_begin(out, &sheet->frame, &findings, &origin);
	for (int i = 0; i < sheet->rows.count; i++)
		add_row(table, &sheet->rows.items[i]);
	table_write(out, table);
	if (sheet->total)
		html_note(
			out,
			"Each amount is the exact quantity times the price, rounded half up. A total is the sum of the amounts below it.");
	page_end(out, &sheet->frame);
}
