#include "read/prices.h"

#include "read/csv/csv.h"
#include "read/currency.h"
#include "read/hours.h"

/* Amounts in two currencies have no sum. Of a sign and its code, the code is kept, which says more. */
static void
note_currency(PriceList *list, Span currency)
{
	Span before = span_of(list->currency);

	if (cell_is_missing(currency) || (before.data && currency_is_sign_of(currency, before)))
		return;
	if (before.data && !span_is(currency, list->currency) && !currency_is_sign_of(before, currency))
		refuse_file("the currency is %s, but was %s before. Write all prices in one.",
					quoted(currency), quoted(before));
	list->currency = span_copy(currency);
}

static const char *
read_figure(Reader *reader, PriceList *list)
{
	Span text = cell_trim(csv_cell(reader, ROLE_PRICE));

	if (cell_is_missing(text))
		refuse_file("the price is missing. Write 0 for use that is free.");
	note_currency(list, figure_take_currency(&text));

	const char *figure = cell_decimal(&reader->cells, text);

	if (*figure == '-' && strtod(figure, NULL) != 0)
		refuse_file("the price %s is negative", quoted(text));
	return figure;
}

/* A star stands for any, as an empty cell does. */
static Span
read_name(Reader *reader, Role role)
{
	Span name = cell_trim(csv_cell(reader, role));

	if (span_contains(name, ","))
		refuse_file("%s is a list. Give each a row of its own.", quoted(name));
	return cell_is_missing(name) || span_is(name, "*") ? (Span){0} : name;
}

static Price
read_price(Reader *reader, PriceList *list)
{
	Price price = {.line = reader->lines.current};
	Span resource = cell_trim(csv_cell(reader, ROLE_PRICE_RESOURCE));

	if (cell_is_missing(resource))
		refuse_file("the price has no resource");
	price.resource = resource_of_unit(resource).data;
	price.figure = read_figure(reader, list);
	price.partition = read_name(reader, ROLE_PRICE_PARTITION);
	price.qos = read_name(reader, ROLE_PRICE_QOS);

	TimestampTz from = cell_time(&reader->cells, csv_cell(reader, ROLE_PRICE_FROM));

	price.dates.start = from == NO_TIME ? DT_NOBEGIN : from;
	price.dates.end = cell_end_time(&reader->cells, csv_cell(reader, ROLE_PRICE_TO));
	note_currency(list, cell_trim(csv_cell(reader, ROLE_PRICE_CURRENCY)));
	reader->column = (Span){0};
	return price;
}

static void
check_dates(const Reader *reader, const PriceList *list, const Price *price)
{
	if (period_is_empty(price->dates))
		refuse_file("the price does not end after it begins");

	const Price *other = prices_clash(list, price);

	if (other)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("this price and that of %s " INT64_FORMAT
				   " are equally specific: they are for the same jobs at the same time",
				   reader->table_rows ? "row" : "line", other->line),
			errhint(
				"Remove one, or give them dates that do not overlap. A date alone in \"to\" includes its day."));
}

PriceList
csv_read_prices(Reader *reader)
{
	PriceList list = {0};
	Csv csv;

	if (!csv_open(&csv, reader, SUBJECT_PRICES, ~(Roles) 0))
		return list;
	note_currency(&list, role_unit(ROLE_PRICE, csv_heading(&reader->table, ROLE_PRICE)));
	while (csv_next(&csv))
	{
		if (list.rows.count == MAX_PRICES)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("there are more than %d prices", MAX_PRICES));

		Price price = read_price(reader, &list);

		/* Until the whole file has been seen, the day and the month may be mixed up. */
		if (!reader->cells.in_doubt)
			check_dates(reader, &list, &price);
		*vector_push(list.rows) = price;
	}
	csv_close(reader);
	return list;
}
