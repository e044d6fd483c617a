/* fairshare_invoice: what each share's use of a period costs. */
#include "answer/answers.h"

#include "catalog/pg_type.h"

#include "answer/asked.h"
#include "answer/bills.h"
#include "answer/caveats.h"
#include "answer/input/prices.h"
#include "answer/output/aside.h"
#include "answer/study_figures.h"

static void
rows_share(Rows *rows, const Bill *bill)
{
	rows_text(rows, bill->name);
	rows_text(rows, bill->parent ? bill->parent->name : NULL);
	rows_integer(rows, bill->depth);
}

static void
emit_lines(Reply *reply, const Bill *bill)
{
	Billed nothing = {decimal_of("0"), decimal_of("0.00")};
	Rows *rows = reply->rows;

	for (int i = 0; i < bill->lines.count; i++)
	{
		const BillLine *line = bill->lines.items[i];
		const BillItem *item = line->item;
		Billed own = line->own.quantity ? line->own : nothing;

		rows_share(rows, bill);
		rows_text(rows, item->resource->name);
		rows_span(rows, item->partition);
		rows_span(rows, item->qos);
		rows_value(rows, line->all.quantity);
		rows_text(rows, unit_label(item->resource, true));
		rows_value(rows, item->price);
		rows_value(rows, line->all.amount);
		rows_value(rows, own.quantity);
		rows_value(rows, item->price ? own.amount : NULL);
		rows_time(rows, item->during.start);
		rows_time(rows, item->during.end);
		rows_text(rows, reply->question->prices->list.currency);
		rows_emit(rows);
	}
}

static const char *
as_hundredths(const RowCursor *cursor, const char *text, const Reply *reply)
{
	return text ? decimal_hundredths(decimal_of(text)) : NULL;
}

static const char *
as_price(const RowCursor *cursor, const char *text, const Reply *reply)
{
	bool has_use = cell_text(cursor, rows_column(cursor->rows, "quantity")) != NULL;

	return text == NULL && has_use ? "no price" : text;
}

/* The first of a bill's rows has its name and its total. `line` is NULL for a bill that is only a sum. */
static void
put_text_row(Rows *rows, const Study *study, const Bill *first_of, const BillLine *line)
{
	const char *name = NULL;

	if (first_of)
		name = psprintf("%*s%s", 2 * first_of->level, "", bill_name(first_of));
	if (first_of && bill_remark(first_of))
		name = psprintf("%s (%s)", name, bill_remark(first_of));
	rows_text(rows, name);
	rows_text(rows, line ? item_in_words(study, line->item) : NULL);
	rows_text(rows, line ? unit_label(line->item->resource, true) : NULL);
	rows_value(rows, first_of ? first_of->total : NULL);
	rows_value(rows, line ? line->own.quantity : NULL);
	rows_value(rows, line ? line->item->price : NULL);
	rows_value(rows, line ? line->own.amount : NULL);
	rows_emit(rows);
}

/* Each line stands once, so the amounts add up to the total. */
static void
print_bills(Reply *reply, const Study *study, Bills bills, const BillSums *sums)
{
	static const MoreColumn figures[] = {{"total", NUMERICOID},
										 {"quantity", NUMERICOID},
										 {"price", NUMERICOID},
										 {"amount", NUMERICOID},
										 {NULL}};
	static const TextColumn table[] = {
		{"share"},	{"total"},
		{"for"},	{"quantity", .rewrite = as_hundredths},
		{"unit"},	{"price", .rewrite = as_price},
		{"amount"}, {NULL},
	};
	const char *unpriced = unpriced_in_words(study, sums, decimal_hundredths);

	reply_other_rows(reply, "share for unit", "");

	Rows *rows = reply_widen(reply, figures);

	for (Bill **next = bills.items; next < bills.items + bills.count; next++)
	{
		const Bill *bill = *next, *first_of = bill;

		for (int i = 0; i < bill->lines.count; i++)
			if (bill->lines.items[i]->own.quantity)
			{
				put_text_row(rows, study, first_of, bill->lines.items[i]);
				first_of = NULL;
			}
		if (first_of && bill->lines.count > 0)
			put_text_row(rows, study, bill, NULL);
	}
	print_table(reply, invoice_caption(study, bills), table);
	if (sums->total)
		print_sentence(
			reply, psprintf("The total is %s%s.", money_in_words(study, decimal_text(sums->total)),
							unpriced ? psprintf(", without %s that have no price", unpriced) : ""));
}

/* Of one share in one resource. */
typedef struct BillSeries
{
	const Bill *bill;
	const Counted *resource;
	Billed all;
	Numeric unpriced;
} BillSeries;

static void
add_to_series(NameTable *table, const Bill *bill, const BillLine *line)
{
	const char *resource = line->item->resource->name;
	Span key = span_join(span_of(psprintf("%d %s %s", bill->depth, resource, bill_name(bill))),
						 '\0', span_of(bill->parent ? bill->parent->name : ""));
	BillSeries *series = name_payload(table, name_table_enter(table, key));

	CHECK_FOR_INTERRUPTS();
	series->bill = bill;
	series->resource = line->item->resource;
	billed_add(&series->all, line->all);
	if (line->item->price == NULL)
		series->unpriced = decimal_sum(series->unpriced, line->all.quantity);
}

/* Lines that differ only in their dates would be one series, so the metrics are sums by resource. */
static void
emit_metrics(Reply *reply, Bills bills)
{
	static const Described labels[] = {{"name", "share"},
									   {"parent", "parent"},
									   {"depth", "depth"},
									   {"resource", "resource"},
									   {NULL}};
	static const Described gauges[] = {
		{"amount", "What the use that has a price costs."},
		{"quantity", "Amount times hours that was used."},
		{"unpriced_quantity", "The part of that which has no price."},
		{NULL},
	};
	static const MoreColumn columns[] = {{"depth", INT4OID},
										 {"resource", TEXTOID},
										 {"amount", NUMERICOID},
										 {"quantity", NUMERICOID},
										 {"unpriced_quantity", NUMERICOID},
										 {NULL}};
	static const Metrics metrics = {"fairshare_invoice_", labels, gauges};
	Numeric none = decimal_of("0");
	NameTable table;

	name_table_init(&table, sizeof(BillSeries));
	for (Bill **bill = bills.items; bill < bills.items + bills.count; bill++)
		for (int i = 0; i < (*bill)->lines.count; i++)
			add_to_series(&table, *bill, (*bill)->lines.items[i]);
	reply->metrics = &metrics;
	reply_other_rows(reply, "name parent", "");

	Rows *rows = reply_widen(reply, columns);

	for (int i = 0; i < table.entries.count; i++)
	{
		const BillSeries *series = name_payload(&table, table.entries.items[i]);

		rows_share(rows, series->bill);
		rows_text(rows, series->resource->name);
		rows_value(rows, series->all.amount);
		rows_value(rows, series->all.quantity);
		rows_value(rows, series->unpriced ? series->unpriced : none);
		rows_emit(rows);
	}
}

/* A QOS is in capitals there. */
static void
gather_names(const Study *study, NameTable *partitions, NameTable *qos)
{
	name_table_init(partitions, 0);
	name_table_init(qos, 0);
	for (int resource = 0; resource < study->counting->count; resource++)
	{
		Timeline timeline = timeline_open(timeline_flatten(study->past->timelines[resource]));

		for (int i = 0; i < timeline.count; i++)
		{
			JobRecord job = job_of_key(timeline.shares[i].share);

			CHECK_FOR_INTERRUPTS();
			while (job.partition.data)
				name_table_enter(partitions, span_split(&job.partition, ','));
			if (job.qos.data)
				name_table_enter(qos, span_of(span_upper(job.qos)));
		}
	}
}

/* Afterwards it is among them, so that each is told of once. */
static bool
is_new_name(NameTable *names, Span name)
{
	int before = names->entries.count;

	return name_table_id(names, name) >= before;
}

/* Under a name that is misspelt, the jobs would pay the general price. A group's own invoice tells nothing of others' jobs. */
static void
check_names(const Study *study)
{
	Question *question = study->question;
	const GivenPrices *prices = question->prices;
	NameTable partitions, qos;

	if (option_given(question, OPTION_UNDER) || selection_narrows(question))
		return;
	gather_names(study, &partitions, &qos);
	for (int i = 0; i < prices->list.rows.count; i++)
	{
		const Price *price = &prices->list.rows.items[i];

		if (price->partition.data && is_new_name(&partitions, price->partition))
			private_caveat(question, "%s: no job of the period has the partition %s",
						   price_place(prices, price), quoted(price->partition));
		if (price->qos.data && is_new_name(&qos, span_of(span_upper(price->qos))))
			private_caveat(question, "%s: no job of the period has the qos %s",
						   price_place(prices, price), quoted(price->qos));
	}
}

static void
check_invoice(const Study *study, const BillSums *sums)
{
	Question *question = study->question;
	TimestampTz end = question->needs.window.end;

	check_past_strays(study, study->groups.items[0]);
	if (sums->has_use)
		check_names(study);
	if (end > study->during.end && !TIMESTAMP_NOT_FINITE(end) && end > question->now)
		caveat(question, "the period is not over, so this is only what was used until %s",
			   wall_clock(study->during.end));
	if (!sums->has_use)
		private_caveat(question, "no job used anything in the period, so nothing is charged");
}

/* This is for the operator, so it comes after the pages, which tell the payer in their own words. */
static void
check_unpriced(const Study *study, const BillSums *sums)
{
	const char *unpriced = unpriced_in_words(study, sums, decimal_hundredths);

	if (unpriced)
		private_caveat(
			study->question,
			"%s have no price, and are in no amount. Give them a row in %s, with the price 0 if they are free.",
			unpriced, study->question->prices->source);
}

/* Where prices go by the type of GPU and some GPUs have none: what is counted and the jobs' other types. Else NULL. */
static const Counting *
count_unpriced_types(const Study *study, Bills bills)
{
	const Counting *counting = study->counting;
	const Counted *gpus = counting_find(counting, "gpu");
	const NameTable *had = &study->past->resources;
	NameEntry **sorted = name_table_sorted(had);
	Strings names = {new_array(const char *, MAX_COUNTED)};
	bool by_type = false;

	for_each_counted(resource, counting)
	{
		names.items[names.count++] = resource->name;
		by_type |= resource_is_gpu_type(resource->name);
	}
	if (!by_type || gpus == NULL || study->jobs->timelines ||
		bills_add_up(study, bills).unpriced[gpus - counting->items] == NULL)
		return NULL;
	for (int i = 0; i < had->entries.count && names.count < MAX_COUNTED; i++)
		if (resource_is_gpu_type(sorted[i]->name) && !counting_find(counting, sorted[i]->name))
			names.items[names.count++] = sorted[i]->name;
	return names.count > counting->count ? counting_open(study->jobs, names) : NULL;
}

/* Which types the jobs have shows only in a survey, so to name those without a price takes another. */
static Bills
survey_bills(Study *study)
{
	Study opened = *study;
	const char *period = period_wanted(study->question);

	study_period(study, period, NULL);

	Bills bills = bills_find(study);

	opened.counting = count_unpriced_types(study, bills);
	if (opened.counting == NULL)
		return bills;
	*study = opened;
	study_period(study, period, NULL);
	return bills_find(study);
}

static void
prepare_invoice(Question *question)
{
	study_needs(question, STUDY_PAST);
}

static void
give_invoice(Reply *reply)
{
	/* Whoever used anything pays, whether or not the tree has them. */
	StudySettings settings = {prices_resources, .keeps_strays = true, .has_no_charts = true};
	Study *study = study_open_with(reply->question, settings);

	prices_meet_jobs(study->jobs, study->counting);

	const char *under = option(reply->question, OPTION_UNDER);
	Bills bills = survey_bills(study);
	BillSums sums = bills_add_up(study, bills);

	if (under && bills.count == 0)
		refuse("%s is \"%s\", which is not a share of the tree, and has no use in the period",
			   option_name(reply->question, OPTION_UNDER), under);
	check_invoice(study, &sums);
	note_data_age(reply, study);
	if (reply->form == AS_PROMETHEUS)
		emit_metrics(reply, bills);
	else if (reply->form == AS_HTML)
		write_bill_pages(reply, study, bills);
	else if (reply->form == AS_TEXT)
		print_bills(reply, study, bills, &sums);
	else
		for (int i = 0; i < bills.count; i++)
			emit_lines(reply, bills.items[i]);
	check_unpriced(study, &sums);
}

const Answer invoice_answer = {"fairshare_invoice", INVOICE, .prepare = prepare_invoice,
							   .give = give_invoice};

ANSWER_FUNCTION(fairshare_invoice, invoice_answer);
