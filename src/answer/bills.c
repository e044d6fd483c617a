/*
 * The survey's timelines are cut wherever a price or the tree changes. So all of a key's use in one bucket
 * goes to one line of one bill.
 */
#include "answer/bills.h"

#include "answer/input/accounts.h"
#include "answer/input/prices.h"
#include "budget/grants.h"
#include "job/charge.h"
#include "time/slices.h"

/* Less than this many seconds is what rounding left of a difference. */
#define LEAST_USE 1e-6

/* One key's use of one resource. */
typedef struct Track
{
	ShareSteps *steps; /* NULL if it has none */
	ExactSum amount;   /* in the bucket in hand */
} Track;

typedef struct Biller
{
	const Study *study;
	const GivenPrices *prices;
	Buckets buckets;
	int gpus;				   /* their place among what is counted, or -1 */
	bool by_partition, by_qos; /* some price goes by it */

	NameTable tracks; /* by key: a Track for each resource */
	NameTable kinds;  /* by partition and QOS: items by bucket and resource, once known */
	NameTable items;
	NameTable bills;
	NameTable lines;
	Bills tops;

	/* Of the stretch in hand */
	const ShareTree *tree;
	Bill **payers; /* by share; NULL for one that is not shown */

	StringInfoData key;
	MemoryContext scratch;
} Biller;

/* The payload under a key of two addresses and two names. `is_new` tells whether it is still to be filled. */
static void *
enter_by_parts(Biller *biller, NameTable *table, const void *first, const void *second,
			   const Span *names, bool *is_new)
{
	const void *addresses[] = {first, second};
	StringInfo key = &biller->key;
	int before = table->entries.count;

	resetStringInfo(key);
	appendBinaryStringInfo(key, (const char *) addresses, sizeof(addresses));
	for (int i = 0; names && i < 2; i++)
	{
		if (names[i].data)
			appendBinaryStringInfo(key, names[i].data, names[i].length);
		appendStringInfoChar(key, '\0');
	}

	void *payload = name_payload(table, name_table_enter(table, (Span){key->data, key->len}));

	*is_new = table->entries.count > before;
	return payload;
}

/* The share of `under` is a top, whatever its parent. */
static Bill *
bill_of(Biller *biller, Bill *parent, Span name)
{
	const char *under = option(biller->study->question, OPTION_UNDER);
	bool is_new;
	Bill *bill = enter_by_parts(biller, &biller->bills, parent, NULL, (Span[2]){name}, &is_new);

	if (!is_new)
		return bill;
	*bill = (Bill){span_copy(name), parent, parent ? parent->depth + 1 : 1};
	if (under ? span_equal(name, span_of(under)) : parent == NULL)
	{
		bill->parent = NULL;
		*vector_push(biller->tops) = bill;
	}
	else if (parent)
		*vector_push(parent->children) = bill;
	return bill;
}

/* A share deeper than `depth`, or by default a user, is charged to its parent. */
static bool
has_own_bill(const Biller *biller, int share, ShareRange shown)
{
	const Question *question = biller->study->question;
	const ShareTree *tree = biller->tree;
	const ShareNode *node = &tree->nodes[share];

	if (node->parent == NO_SHARE || share_is_within(tree, shown.first, share))
		return true;
	if (biller->payers[node->parent]->depth < node->depth - 1)
		return false;
	if (option_given(question, OPTION_DEPTH))
		return node->depth <= option_number(question, OPTION_DEPTH);
	return !share_is_of_user(tree, share);
}

static void
find_payers(Biller *biller)
{
	const ShareTree *tree = biller->tree;
	ShareRange shown = range_under(tree, span_of(option(biller->study->question, OPTION_UNDER)));
	Bill **payers = biller->payers = new_array(Bill *, tree->count);

	for (int share = 0; share < shown.end; share++)
	{
		int parent = tree->nodes[share].parent;

		CHECK_FOR_INTERRUPTS();
		payers[share] = parent == NO_SHARE ? NULL : payers[parent];
		if (has_own_bill(biller, share, shown))
			payers[share] = bill_of(biller, payers[share], span_of(share_name(tree, share)));
		payers[share]->is_in_tree = true;
	}
	memset(payers, 0, shown.first * sizeof(Bill *));
}

/* An account that the tree lacks has a bill at the top. NULL if the job is not shown. */
static Bill *
payer_of(Biller *biller, const JobRecord *job)
{
	MemoryContext caller = MemoryContextSwitchTo(biller->scratch);
	int share = share_find(biller->tree, charged_share(biller->tree, job));

	MemoryContextSwitchTo(caller);
	MemoryContextReset(biller->scratch);
	if (share != NO_SHARE)
		return biller->payers[share];

	Span under = span_of(option(biller->study->question, OPTION_UNDER));

	if (under.data && !span_equal(under, account_or_share(job)))
		return NULL;
	return bill_of(biller, NULL, account_or_share(job));
}

/* The item of cpus and GPUs that have no price, but are paid for as billing or as whole nodes. It gets no line. */
static const BillItem paid_otherwise;

static bool
is_paid_otherwise(const Biller *biller, const Counted *resource, Span partition, Span qos,
				  TimestampTz time)
{
	static const char *const wholes[] = {"billing", "node"};

	if (option_given(biller->study->question, OPTION_RESOURCE) ||
		!(resource->is_cpu || counts_gpus(resource)))
		return false;
	for (size_t i = 0; i < lengthof(wholes); i++)
	{
		const Price *row =
			prices_match(&biller->prices->list, wholes[i], partition, qos, time).price;

		if (row && strtod(row->figure, NULL) > 0)
			return true;
	}
	return false;
}

static void
refuse_rivals(const GivenPrices *prices, PriceMatch match, const Counted *resource, Span partition,
			  Span qos)
{
	const Price *one = match.price, *other = match.rival;
	const char *row = resource->name;

	if (one->partition.data || other->partition.data)
		row = psprintf("%s, partition %.*s", row, SPAN_FORMAT(partition));
	if (one->qos.data || other->qos.data)
		row = psprintf("%s, qos %.*s", row, SPAN_FORMAT(qos));
	refuse("%s: this price and that of %s " INT64_FORMAT
		   " are equally specific, and some jobs have both. Add a row for those: %s.",
		   price_place(prices, one->line > other->line ? one : other), prices->row_word,
		   Min(one->line, other->line), row);
}

static const BillItem *
find_item(Biller *biller, const Counted *resource, Span partition, Span qos, TimestampTz time)
{
	const GivenPrices *prices = biller->prices;
	PriceMatch match = prices_match(&prices->list, resource->name, partition, qos, time);
	const Price *row = match.price;
	Span names[] = {row ? row->partition : partition, row ? row->qos : qos};
	bool is_new;

	if (row == NULL && is_paid_otherwise(biller, resource, partition, qos, time))
		return &paid_otherwise;
	if (row && match.rival)
		refuse_rivals(prices, match, resource, partition, qos);

	BillItem *item = enter_by_parts(biller, &biller->items, resource, row, names, &is_new);

	if (!is_new)
		return item;
	*item = (BillItem){resource, row, .partition = names[0], .qos = names[1], .during = NO_DATES};
	if (row)
	{
		item->price = decimal_of(row->figure);
		item->during = price_time(&prices->list, row, biller->buckets.period);
	}
	return item;
}

static BillLine *
line_of(Biller *biller, Bill *bill, const BillItem *item)
{
	bool is_new;
	BillLine *line = enter_by_parts(biller, &biller->lines, bill, item, NULL, &is_new);

	if (is_new)
	{
		*line = (BillLine){bill, item};
		*vector_push(bill->lines) = line;
	}
	return line;
}

/* The jobs of one key, as far as prices and bills tell them apart. */
typedef struct BilledUse
{
	Bill *payer;
	Span partition;
	Span qos;
	const BillItem **items;
} BilledUse;

/* Of a list of partitions, the first counts. */
static BilledUse
use_of(Biller *biller, Span key)
{
	JobRecord job = job_of_key(key);
	BilledUse use = {payer_of(biller, &job)};
	bool is_new;

	if (biller->by_partition && job.partition.data)
		use.partition = span_split(&job.partition, ',');
	if (biller->by_qos)
		use.qos = job.qos;

	const BillItem ***items = enter_by_parts(biller, &biller->kinds, NULL, NULL,
											 (Span[]){use.partition, use.qos}, &is_new);

	if (is_new)
		*items = new_array(const BillItem *,
						   (size_t) biller->buckets.count * biller->study->counting->count);
	use.items = *items;
	return use;
}

/* Typed GPUs are among all GPUs too, and are paid for once. The types come after them in the order of names. */
static void
charge_bucket(Biller *biller, const BilledUse *use, const Track *tracks, int bucket)
{
	const Counting *counting = biller->study->counting;
	ExactSum gpus = {0};

	if (biller->gpus >= 0)
		exact_merge(&gpus, &tracks[biller->gpus].amount);
	for (int i = counting->count - 1; i >= 0; i--)
	{
		const Counted *resource = &counting->items[i];
		const ExactSum *amount = i == biller->gpus ? &gpus : &tracks[i].amount;
		const BillItem **item = &use->items[(size_t) bucket * counting->count + i];

		if (exact_is_zero(amount))
			continue;
		if (*item == NULL)
			*item = find_item(biller, resource, use->partition, use->qos,
							  bucket_edge(&biller->buckets, bucket));
		if (*item == &paid_otherwise)
			continue;
		if (biller->gpus >= 0 && resource_is_gpu_type(resource->name))
		{
			if ((*item)->row && !counts(resource, (*item)->row->resource))
				continue;
			exact_subtract(&gpus, amount);
		}
		exact_merge(&line_of(biller, use->payer, *item)->use, amount);
	}
	exact_clear(&gpus);
}

static void
charge_stretch(Biller *biller, Period during)
{
	int first = bucket_at(&biller->buckets, during.start);
	int last = bucket_at(&biller->buckets, during.end - 1);

	for (int key = 0; key < biller->tracks.entries.count; key++)
	{
		const NameEntry *entry = biller->tracks.entries.items[key];
		Track *tracks = name_payload(&biller->tracks, entry);
		BilledUse use = use_of(biller, name_table_name(&biller->tracks, entry));

		for (int bucket = first; bucket <= last; bucket++)
		{
			CHECK_FOR_INTERRUPTS();
			for (Track *track = tracks; track < tracks + biller->study->counting->count; track++)
				if (track->steps && track->steps->bucket == bucket)
					steps_advance(track->steps, &track->amount);
			if (use.payer)
				charge_bucket(biller, &use, tracks, bucket);
		}
	}
}

static void
open_tracks(Biller *biller, int resource)
{
	Timeline timeline = timeline_open(timeline_flatten(biller->study->past->timelines[resource]));

	biller->buckets = timeline.buckets;
	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
	{
		Track *tracks =
			name_payload(&biller->tracks, name_table_enter(&biller->tracks, steps->share));

		CHECK_FOR_INTERRUPTS();
		tracks[resource].steps = steps;
	}
}

static Biller
open_biller(const Study *study)
{
	const Counting *counting = study->counting;
	const Counted *gpus = counting_find(counting, "gpu");
	Biller biller = {study, study->question->prices,
					 .gpus = gpus ? (int) (gpus - counting->items) : -1,
					 .scratch = scratch_context()};

	for (int i = 0; i < biller.prices->list.rows.count; i++)
	{
		biller.by_partition |= biller.prices->list.rows.items[i].partition.data != NULL;
		biller.by_qos |= biller.prices->list.rows.items[i].qos.data != NULL;
	}
	name_table_init(&biller.tracks, counting->count * sizeof(Track));
	name_table_init(&biller.kinds, sizeof(BillItem **));
	name_table_init(&biller.items, sizeof(BillItem));
	name_table_init(&biller.bills, sizeof(Bill));
	name_table_init(&biller.lines, sizeof(BillLine));
	initStringInfo(&biller.key);
	for (int i = 0; i < counting->count; i++)
		open_tracks(&biller, i);
	return biller;
}

/* Each line is rounded once, on the bill that it is charged to. The lines that this adds are only sums. */
static void
settle_lines(Biller *biller)
{
	for (int i = 0, count = biller->lines.entries.count; i < count; i++)
	{
		BillLine *line = name_payload(&biller->lines, biller->lines.entries.items[i]);
		double seconds = exact_quotient(&line->use, USECS_PER_SEC);

		if (fabs(seconds) < LEAST_USE)
			continue;
		line->own = billed_for(seconds, line->item->price);
		line->bill->has_own_use = true;
		for (Bill *bill = line->bill; bill; bill = bill->parent)
		{
			CHECK_FOR_INTERRUPTS();
			billed_add(&line_of(biller, bill, line->item)->all, line->own);
			bill->total = decimal_sum(bill->total, line->own.amount);
		}
	}
}

static int
compare_spans(Span a, Span b)
{
	int order = Min(a.length, b.length) > 0 ? memcmp(a.data, b.data, Min(a.length, b.length)) : 0;

	return order != 0 ? order : three_way(a.length, b.length);
}

static int
compare_lines(const void *left, const void *right, void *unused)
{
	const BillItem *a = (*(BillLine *const *) left)->item, *b = (*(BillLine *const *) right)->item;
	const int orders[] = {strcmp(a->resource->name, b->resource->name),
						  (a->row == NULL) - (b->row == NULL),
						  compare_spans(a->partition, b->partition), compare_spans(a->qos, b->qos)};

	for (size_t i = 0; i < lengthof(orders); i++)
		if (orders[i] != 0)
			return orders[i];
	return three_way(a->during.start, b->during.start);
}

static void
order_lines(Bill *bill)
{
	int kept = 0;

	for (int i = 0; i < bill->lines.count; i++)
		if (bill->lines.items[i]->all.quantity)
			bill->lines.items[kept++] = bill->lines.items[i];
	bill->lines.count = kept;
	if (kept > 1)
		qsort_interruptible(bill->lines.items, kept, sizeof(BillLine *), compare_lines, NULL);
}

/* As a report has them: the tree by name, then the names that it lacks, and last no name. */
static int
compare_bills(const void *left, const void *right, void *unused)
{
	const Bill *a = *(Bill *const *) left, *b = *(Bill *const *) right;

	if (a->is_in_tree != b->is_in_tree)
		return b->is_in_tree - a->is_in_tree;
	if (a->name == NULL || b->name == NULL)
		return (a->name == NULL) - (b->name == NULL);
	return strcmp(a->name, b->name);
}

/* The first ends up on top. */
static void
stack_bills(Bills *stack, Bill **bills, int count)
{
	if (count > 1)
		qsort_interruptible(bills, count, sizeof(Bill *), compare_bills, NULL);
	while (count > 0)
		*vector_push(*stack) = bills[--count];
}

static Bills
list_bills(Bills tops)
{
	Bills listed = {0}, stack = {0};

	for (stack_bills(&stack, tops.items, tops.count); stack.count > 0;)
	{
		Bill *bill = stack.items[--stack.count];

		CHECK_FOR_INTERRUPTS();
		bill->level = bill->parent ? bill->parent->level + 1 : 0;
		order_lines(bill);
		*vector_push(listed) = bill;
		stack_bills(&stack, bill->children.items, bill->children.count);
	}
	return listed;
}

Bills
bills_find(const Study *study)
{
	Biller biller = open_biller(study);

	for (Stretches *stretches = stretches_begin(study->shares->dated, study->during);
		 stretches_next(stretches); pfree(biller.payers))
	{
		biller.tree = stretches->tree;
		find_payers(&biller);
		charge_stretch(&biller, stretches->during);
	}
	settle_lines(&biller);
	return list_bills(biller.tops);
}

BillSums
bills_add_up(const Study *study, Bills bills)
{
	BillSums sums = {0};

	for (Bill **bill = bills.items; bill < bills.items + bills.count; bill++)
		for (int i = 0; i < (*bill)->lines.count; i++)
		{
			const BillLine *line = (*bill)->lines.items[i];
			Numeric *unpriced = &sums.unpriced[line->item->resource - study->counting->items];

			CHECK_FOR_INTERRUPTS();
			sums.has_use |= line->own.quantity != NULL;
			sums.total = decimal_sum(sums.total, line->own.amount);
			if (line->item->price == NULL)
				*unpriced = decimal_sum(*unpriced, line->own.quantity);
		}
	return sums;
}
