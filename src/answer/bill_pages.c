/* An invoice as one page, or as one for each group. Each line is then on exactly one of them. */
#include "answer/bills.h"

#include "answer/input/accounts.h"
#include "answer/output/frame.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"
#include "page/invoice_page.h"
#include "page/share_page.h"
#include "page/words.h"

#define TITLE "Invoice"

/* page_file_name gives no share this one. */
#define NO_SHARE_FILE "~none.html"

static const char *
hundredths_in_words(Numeric number)
{
	return decimal_words(decimal_hundredths(number));
}

static void
add_bill(InvoiceSheet *sheet, const Study *study, const Bill *bill, InvoiceRow head)
{
	*vector_push(sheet->rows) = head;
	for (int i = 0; i < bill->lines.count; i++)
	{
		const BillLine *line = bill->lines.items[i];

		if (line->own.quantity)
			*vector_push(sheet->rows) =
				(InvoiceRow){item_in_words(study, line->item),
							 .level = head.level + 1,
							 .quantity = decimal_hundredths(line->own.quantity),
							 .unit = unit_label(line->item->resource, true),
							 .price = decimal_text(line->item->price),
							 .amount = decimal_text(line->own.amount)};
	}
}

/* The bills are whole subtrees. One above the depth `split` stands for its own lines alone. */
static void
write_sheet(StringInfo out, const Study *study, Frame frame, Bills bills, int split)
{
	BillSums sums = bills_add_up(study, bills);
	InvoiceSheet sheet = {frame, study->during, invoice_caption(study, bills),
						  .unpriced = unpriced_in_words(study, &sums, hundredths_in_words)};

	if (sums.total)
		sheet.total = money_in_words(study, decimal_words(decimal_text(sums.total)));
	for (Bill **next = bills.items; next < bills.items + bills.count; next++)
	{
		const Bill *bill = *next;
		bool is_part = bill->depth < split && bill->children.count > 0;
		InvoiceRow head = {bill_name(bill), bill_remark(bill),
						   Min(bill->level, Max(bill->depth - split, 0)),
						   decimal_text(bill->total)};

		if (is_part)
		{
			head.remark = "without the groups below it";
			head.total = decimal_text(bills_add_up(study, (Bills){next, 1}).total);
		}
		if (bill->lines.count > 0)
			add_bill(&sheet, study, bill, head);
	}
	invoice_page_write(out, &sheet);
}

/* By the name of their page; the payload is Bills. Above that depth, a share has a page if it is charged itself or may be. */
static NameTable
group_bills(Bills bills, int split)
{
	NameTable groups;
	Bills *group = NULL;

	name_table_init(&groups, sizeof(Bills));
	for (Bill **next = bills.items; next < bills.items + bills.count; next++)
	{
		Bill *bill = *next;
		bool is_idle_stray = !bill->is_in_tree && !bill->has_own_use;

		CHECK_FOR_INTERRUPTS();
		if (is_idle_stray ||
			(bill->depth < split && bill->children.count > 0 && !bill->has_own_use))
			continue;
		if (group == NULL || bill->depth <= split || bill->parent == NULL)
			group = name_payload(&groups, name_table_enter(&groups, span_of(bill->name)));
		*vector_push(*group) = bill;
	}
	if (groups.entries.count == 0)
		refuse("no share is at depth %d, so there is no group to make a page for", split);
	if (groups.entries.count > MOST_PAGES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%d groups are more than the %d that can get a page each",
					   groups.entries.count, MOST_PAGES));
	return groups;
}

static void
write_split(Reply *reply, Study *study, Bills bills)
{
	int split = (int) option_number(reply->question, OPTION_SPLIT);
	NameTable groups = group_bills(bills, split);
	NameEntry **sorted = name_table_sorted(&groups);
	Strings names = {new_array(const char *, groups.entries.count), groups.entries.count};
	const char **files = new_array(const char *, names.count);
	StringInfoData html;

	for (int i = 0; i < names.count; i++)
		names.items[i] = bill_name(((Bills *) name_payload(&groups, sorted[i]))->items[0]);

	Branches branches = study_branches(study, names);
	MemoryContext scratch = scratch_context();

	initStringInfo(&html);
	for (int i = 0; i < names.count; i++, MemoryContextReset(scratch))
	{
		const char *share = name_table_name(&groups, sorted[i]).data;
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		const ShareTree *tree = branches.items[branches.count > 1 ? i : 0].tree;

		if (share_find(tree, span_of(names.items[i])) == NO_SHARE)
			tree = tree_of_stray(names.items[i]);

		Frame frame = frame_of_group(&(PageParts){TITLE, study}, names.items[i], tree);

		write_sheet(&html, study, frame, *(Bills *) name_payload(&groups, sorted[i]), split);
		MemoryContextSwitchTo(caller);
		files[i] = share ? page_file_name(share) : NO_SHARE_FILE;
		*vector_push(reply->pages) = (Document){files[i], share, pstrdup(html.data)};
		resetStringInfo(&html);
	}

	Frame frame = frame_of(discreet_question(reply->question), "Invoices", NULL, 0);

	links_page_write(&html, &frame, study->during, names, files,
					 option(reply->question, OPTION_UNDER));
	*vector_push(reply->pages) = (Document){INDEX_FILE, NULL, html.data};
}

void
write_bill_pages(Reply *reply, Study *study, Bills bills)
{
	if (option_given(reply->question, OPTION_SPLIT))
		write_split(reply, study, bills);
	else
		write_sheet(&reply->text, study, frame_of(reply->question, TITLE, NULL, 0), bills, 0);
}
