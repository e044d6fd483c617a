#include "time/tally.h"

#include "utils/float.h"

typedef struct TallyLine
{
	ExactSum used; /* these four are times microseconds */
	ExactSum outside;
	ExactSum pledged;
	ExactSum percent;
	const NameEntry *parent;
	double weight;
	bool user;
	int seen; /* the last tree that had it, from 1; 0 for none */
} TallyLine;

Tally *
tally_new(Span under)
{
	Tally *tally = palloc0(sizeof(Tally));

	name_table_init(&tally->names, sizeof(TallyLine));
	tally->under = under;
	return tally;
}

static TallyLine *
line_of(Tally *tally, const char *name)
{
	return name_payload(&tally->names, name_table_enter(&tally->names, span_of(name)));
}

void
tally_add_tree(Tally *tally, const ShareTree *tree)
{
	ShareRange range = range_under(tree, tally->under);

	tally->trees++;
	if (range.first < range.end)
		tally->above = tree->nodes[range.first].depth - 1;
	for (int share = range.first; share < range.end; share++)
	{
		const ShareNode *node = &tree->nodes[share];
		TallyLine *line = line_of(tally, share_name(tree, share));

		CHECK_FOR_INTERRUPTS();
		line->parent = NULL;
		if (node->parent >= range.first)
			line->parent = name_table_enter(&tally->names, span_of(share_name(tree, node->parent)));
		line->weight = node->weight;
		line->user = node->user;
		line->seen = tally->trees;
	}
}

/* Returns all that was used, in rate times seconds. */
static double
roll_up(const Slices *slices)
{
	Ledger *ledger = slices->ledger;
	ShareRange range = slices->range;
	ExactSum total = {0};

	if (slices->under.data == NULL)
	{
		ledger_roll_up(ledger, 0);
		return ledger_total(ledger, 0, USECS_PER_SEC);
	}
	exact_merge(&total, &slices->others);
	for (int line = range.end - 1; line >= range.first; line--)
		exact_merge(line == range.first ? &total : ledger_sums(ledger, ledger_parent(ledger, line)),
					ledger_sums(ledger, line));
	return exact_quotient(&total, USECS_PER_SEC);
}

double
slice_roll_up(const Slices *slices, double capacity)
{
	MemoryContext caller = MemoryContextSwitchTo(slices->own);
	double used = roll_up(slices);
	double seconds = (double) (slices->during.end - slices->during.start) / USECS_PER_SEC;

	/* To multiply before the percents keeps round pledges round. */
	double whole = isnan(capacity) ? fmax(used, 0) : float8_mul(capacity, seconds);

	MemoryContextSwitchTo(caller);
	return whole;
}

ShareRange
tally_add_rolled_up(Tally *tally, const Slices *slices, double whole)
{
	const Ledger *ledger = slices->ledger;
	ShareRange range = range_under(ledger->tree, tally->under);
	int64 length = slices->during.end - slices->during.start;
	MemoryContext caller = MemoryContextSwitchTo(tally->names.context);

	tally_add_tree(tally, ledger->tree);
	tally->length += length;
	if (tally->under.data == NULL)
		range.end = ledger_lines(ledger);
	for (int i = range.first; i < range.end; i++)
	{
		TallyLine *line = line_of(tally, ledger_name(ledger, i));

		CHECK_FOR_INTERRUPTS();
		exact_merge(&line->used, ledger_sums(ledger, i));
		if (i >= ledger->tree->count)
			exact_merge(&line->outside, ledger_sums(ledger, i));
		exact_add_times(&line->pledged, ledger_pledge(ledger, i, whole), USECS_PER_SEC);
		exact_add_times(&line->percent, ledger_percent(ledger, i), length);
	}
	MemoryContextSwitchTo(caller);
	return range;
}

void
tally_add_slice(Tally *tally, const Slices *slices, double capacity)
{
	tally_add_rolled_up(tally, slices, slice_roll_up(slices, capacity));
}

/* A parent was last seen no earlier than its child, so last parents make no cycle. */
ShareTree *
tally_tree(const Tally *tally, const ShareTree *last)
{
	ShareTreeBuilder *builder = share_tree_builder();

	for (int id = 0; id < tally->names.entries.count; id++)
	{
		const NameEntry *entry = tally->names.entries.items[id];
		const TallyLine *line = name_payload(&tally->names, entry);
		Span name = name_table_name(&tally->names, entry);
		ShareSettings settings = {.max = INFINITY, .user = line->user};

		CHECK_FOR_INTERRUPTS();
		if (line->seen == 0)
			continue;
		if (line->seen == tally->trees)
			settings = share_settings(last, share_find(last, name));
		share_tree_add(builder, name, span_of(line->parent ? line->parent->name : NULL), &settings);
	}
	return share_tree_build(builder);
}

DatedReport
tally_report(const Tally *tally, const ShareTree *last, int unit)
{
	int count = tally->names.entries.count;
	uint64 divisor = unit * USECS_PER_SEC;
	double *none = new_array(double, count);
	DatedReport dated = {
		.report = {.ledger = ledger_new(tally_tree(tally, last), 0),
				   .executing = new_array(double, count),
				   .queued = none,
				   .other = none,
				   .pledged = new_array(double, count),
				   .rank = new_array(int, count)},
		.weight = new_array(double, count),
		.percent = new_array(double, count),
		.outside = new_array(double, count),
		.above = tally->above,
	};

	for (int id = 0; id < count; id++)
	{
		const NameEntry *entry = tally->names.entries.items[id];
		const TallyLine *line = name_payload(&tally->names, entry);
		int i = ledger_line(dated.report.ledger, name_table_name(&tally->names, entry));

		CHECK_FOR_INTERRUPTS();
		dated.report.executing[i] = exact_quotient(&line->used, divisor);
		dated.report.pledged[i] = exact_quotient(&line->pledged, divisor);
		dated.weight[i] = line->seen > 0 ? line->weight : NAN;
		dated.percent[i] = exact_quotient(&line->percent, tally->length);
		dated.outside[i] = exact_quotient(&line->outside, divisor);
	}
	dated.report.order = ledger_order(dated.report.ledger);
	return dated;
}
