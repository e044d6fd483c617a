#include "answer/input/prices.h"

#include "common/encoding_sql.h"
#include "read/hours.h"
#include "read/prices.h"

typedef struct PriceReading
{
	PriceList list;
	const Table *table;
} PriceReading;

static void
read_list(Reader *reader, void *state)
{
	const FileCall *call = state;
	PriceReading *reading = call->result;

	reading->list =
		reader->table_rows ? csv_read_prices(reader) : reader_prices(reader, call->content);
	reading->table = &reader->table;
}

/* Under a heading such as "account" or "Valid through", a condition would be passed over in silence. */
static void
check_columns(Question *question, const char *source, const Table *table)
{
	for (int column = 0; column < table->names.count; column++)
		if (!table_reads(table, column) && !heading_is_for_remarks(table->names.items[column]))
			return caveat(
				question,
				"%s: the column \"%s\" is not read. A price is of one hour, and goes by resource, partition, qos, from and to.",
				source, utf8_message(table->names.items[column]));
}

static void
convert_names(PriceList *list)
{
	for (Price *price = list->rows.items; price < list->rows.items + list->rows.count; price++)
	{
		price->resource = resource_folded(span_copy(utf8_to_server(span_of(price->resource))));
		price->partition = utf8_to_server(price->partition);
		price->qos = utf8_to_server(price->qos);
	}
	if (list->currency)
		list->currency = utf8_message(span_of(list->currency));
}

static GivenPrices *
read_prices(Question *question)
{
	GivenPrices *prices = palloc(sizeof(GivenPrices));
	const TextFile *file = file_of(question, FILE_PRICES);
	const UserTable *table = file ? NULL : user_table_require(question, OPTION_PRICES_TABLE);
	const char *source = file ? file->name : table->name;
	ReadOptions options = question_reading(question, source, OPTIONS);
	PriceReading reading = {0};

	if (file)
		file_read(file, &options, read_list, &reading);
	else
		user_table_read(table, NULL, &options, read_list, &reading);
	if (reading.list.rows.count == 0)
		refuse("%s: no price was found", source);
	check_columns(question, source, reading.table);
	SPEAKING_OF(source, convert_names(&reading.list));
	*prices = (GivenPrices){source, file ? "line" : "row", reading.list};
	return prices;
}

static bool
is_among(Strings names, const char *name)
{
	for (int i = 0; i < names.count; i++)
		if (strcmp(names.items[i], name) == 0)
			return true;
	return false;
}

/* Those that are asked for, or else those with a price. The types of GPUs that have a price go with the GPUs. */
static Strings
chosen_resources(const Question *question)
{
	const PriceList *list = &question->prices->list;
	bool is_asked = option_given(question, OPTION_RESOURCE);
	Strings asked = is_asked ? resources_asked_for(question) : (Strings){0};
	Strings names = {new_array(const char *, asked.count + list->rows.count + 2)};

	for (int i = 0; i < asked.count; i++)
		names.items[names.count++] = asked.items[i];
	for (const Price *price = list->rows.items; price < list->rows.items + list->rows.count;
		 price++)
		if (!is_asked || (resource_is_gpu_type(price->resource) && is_among(asked, "gpu")))
			names.items[names.count++] = price->resource;
	names.count = sort_distinct(names.items, names.count);
	return names;
}

void
prices_need(Question *question)
{
	if (!asks_for(question, INVOICE))
		return;
	if (question->prices == NULL && !files_have_come(question, FILE_PRICES))
		return;
	if (question->prices == NULL)
		question->prices = read_prices(question);

	const PriceList *list = &question->prices->list;
	Strings chosen = chosen_resources(question);
	Needs *needs = &question->needs;

	needs->resources = true;
	needs->gpus_if_any = !option_given(question, OPTION_RESOURCE) && !is_among(chosen, "gpu");
	needs->site_files |= FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_NODES);
	if (is_among(chosen, "billing"))
		needs->site_files |= FILE_BIT(FILE_PARTITIONS) | FILE_BIT(FILE_QOS);
	for (int i = 0; i < list->rows.count; i++)
		needs->qos |= list->rows.items[i].qos.data != NULL;
}

/* If the jobs do not show it, the name may be a slip in the prices. */
static void
require_shown(const Jobs *jobs, const char *resource)
{
	const GivenPrices *prices = jobs->question->prices;
	const Price *first = prices->list.rows.items;

	while (strcmp(first->resource, resource) != 0)
		first++;

	const char *place = price_place(prices, first);

	SPEAKING_OF(place, counting_open(jobs, (Strings){&resource, 1}));
}

Strings
prices_resources(const Jobs *jobs)
{
	Strings names = chosen_resources(jobs->question);
	Roles of_gpus = ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION) | ROLE_BIT(ROLE_JOB_GPUS);

	for (int i = 0; i < names.count && !option_given(jobs->question, OPTION_RESOURCE); i++)
		require_shown(jobs, names.items[i]);
	if (!option_given(jobs->question, OPTION_RESOURCE) && jobs_have(jobs, ROLE_AMOUNT))
		names.items[names.count++] = "cpu";
	if (jobs->question->needs.gpus_if_any && !jobs_without(jobs, of_gpus))
		names.items[names.count++] = "gpu";
	return names;
}

/* The jobs may know a licence or a generic resource by a longer name. NULL if it is not counted. */
static const char *
counted_name(const Counting *counting, const char *name)
{
	if (counting_find(counting, name))
		return name;
	for_each_counted(resource, counting)
	{
		const char *slash = strchr(resource->name, '/');

		if (slash && strcmp(slash + 1, name) == 0)
			return resource->name;
		if (counts_gpus(resource) && strcmp(name, "gpu") == 0)
			return name;
	}
	return NULL;
}

void
prices_meet_jobs(const Jobs *jobs, const Counting *counting)
{
	GivenPrices *prices = jobs->question->prices;
	PriceList all = prices->list;

	prices->list = (PriceList){.currency = all.currency};
	for (Price *price = all.rows.items; price < all.rows.items + all.rows.count; price++)
	{
		price->resource = counted_name(counting, price->resource);
		if (price->resource == NULL ||
			period_is_empty(period_overlap(price->dates, jobs->question->needs.window)))
			continue;
		if (price->partition.data)
			jobs_require(jobs, ROLE_PARTITION, "Partition");
		if (price->qos.data)
			jobs_require(jobs, ROLE_QOS, "QOS");

		const Price *other = prices_clash(&prices->list, price);

		if (other)
			refuse("%s: this price and that of %s " INT64_FORMAT " are both for \"%s\"",
				   price_place(prices, price), prices->row_word, other->line, price->resource);
		*vector_push(prices->list.rows) = *price;
	}
}

void
prices_cut(const GivenPrices *prices, Buckets *buckets)
{
	Cuts cuts = {0};

	for (int i = 0; prices && i < prices->list.rows.count; i++)
	{
		*vector_push(cuts) = prices->list.rows.items[i].dates.start;
		*vector_push(cuts) = prices->list.rows.items[i].dates.end;
	}
	if (cuts.count == 0)
		return;
	sort_times(cuts.items, cuts.count);
	buckets_cut(buckets, cuts.items, cuts.count);
}

const char *
price_place(const GivenPrices *prices, const Price *price)
{
	return psprintf("%s, %s " INT64_FORMAT, prices->source, prices->row_word, price->line);
}
