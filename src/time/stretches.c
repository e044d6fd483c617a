#include "time/stretches.h"

/* Each change builds a tree, so this bounds a period's changes times its shares. */
#define MAX_DATED_WORK 100000000

/* Of the trees that dated_shares_keep_trees keeps. */
#define MAX_KEPT_BYTES (128 << 20)

typedef struct BuiltTrees
{
	NameTable trees; /* by the bytes of a time */
	size_t bytes;
} BuiltTrees;

void
dated_shares_keep_trees(DatedShares *shares)
{
	shares->built = palloc0(sizeof(BuiltTrees));
	name_table_init(&shares->built->trees, sizeof(ShareTree *));
}

static bool
holds_at(const DatedRow *row, TimestampTz time)
{
	return row->holds.start <= time && (time < row->holds.end || row->holds.end == DT_NOEND);
}

static void
add_row(ShareTreeBuilder *builder, const DatedRow *row)
{
	share_tree_add(builder, span_of(row->name->name),
				   span_of(row->parent ? row->parent->name : NULL), &row->settings);
}

static const char *
describe_time(TimestampTz time)
{
	return time == DT_NOBEGIN ? "before its first date" : psprintf("at %s", time_text(time));
}

const ShareTree *
dated_tree_at(const DatedShares *shares, TimestampTz time)
{
	if (shares->fixed)
		return shares->fixed;

	ShareTreeBuilder *builder = share_tree_builder();

	for (int i = 0; i < shares->rows.count; i++)
		if (holds_at(&shares->rows.items[i], time))
			add_row(builder, &shares->rows.items[i]);
	share_tree_date(builder, describe_time(time));
	return share_tree_build(builder);
}

static void
add_edge(Stretches *stretches, Period period, TimestampTz time)
{
	if (period.start < time && time < period.end)
		*vector_push(stretches->edges) = time;
}

static void
find_edges(Stretches *stretches, Period period)
{
	int kept = 1;

	*vector_push(stretches->edges) = period.start;
	*vector_push(stretches->edges) = period.end;
	for (int i = 0; i < stretches->shares->rows.count; i++)
	{
		add_edge(stretches, period, stretches->shares->rows.items[i].holds.start);
		add_edge(stretches, period, stretches->shares->rows.items[i].holds.end);
	}

	TimestampTz *edges = stretches->edges.items;

	sort_times(edges, stretches->edges.count);
	for (int i = 1; i < stretches->edges.count; i++)
		if (edges[i] != edges[kept - 1])
			edges[kept++] = edges[i];
	stretches->edges.count = kept;
}

/* The tree at the edge in hand. */
static void
build_ahead(Stretches *stretches)
{
	const DatedRow *rows = stretches->shares->rows.items;
	int last = stretches->shares->rows.count - 1;
	TimestampTz time = stretches->edges.items[stretches->edge];

	MemoryContextReset(stretches->contexts[1]);

	MemoryContext caller = MemoryContextSwitchTo(stretches->contexts[1]);
	ShareTreeBuilder *builder = share_tree_builder();

	for (int *row = stretches->current; row < stretches->current + stretches->count; row++)
	{
		CHECK_FOR_INTERRUPTS();
		while (rows[*row].holds.end <= time && *row < last &&
			   rows[*row + 1].name == rows[*row].name)
			(*row)++;
		if (holds_at(&rows[*row], time))
			add_row(builder, &rows[*row]);
	}
	share_tree_date(builder, describe_time(time));
	stretches->ahead = share_tree_build(builder);
	MemoryContextSwitchTo(caller);
}

static void
look_ahead(Stretches *stretches)
{
	BuiltTrees *built = stretches->shares->built;
	Span time = {(const char *) &stretches->edges.items[stretches->edge], sizeof(TimestampTz)};
	const NameEntry *entry = built ? name_table_find(&built->trees, time) : NULL;

	if (entry)
	{
		stretches->ahead = *(const ShareTree **) name_payload(&built->trees, entry);
		return;
	}
	build_ahead(stretches);

	size_t size = VARSIZE(stretches->ahead);

	if (built == NULL || built->bytes + size > MAX_KEPT_BYTES)
		return;
	built->bytes += size;
	*(const ShareTree **) name_payload(&built->trees, name_table_insert(&built->trees, time)) =
		memcpy(MemoryContextAlloc(built->trees.context, size), stretches->ahead, size);
}

Stretches *
stretches_begin(const DatedShares *shares, Period period)
{
	Stretches *stretches = palloc0(sizeof(Stretches));

	stretches->shares = shares;
	stretches->current = new_array(int, shares->names.entries.count);
	for (int i = 0; i < shares->rows.count; i++)
		if (i == 0 || shares->rows.items[i - 1].name != shares->rows.items[i].name)
			stretches->current[stretches->count++] = i;

	find_edges(stretches, period);

	int changes = stretches->edges.count - 2;

	if ((int64) changes * stretches->count > MAX_DATED_WORK)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%d shares change at %d times, and the product may be at most %d",
					   stretches->count, changes, MAX_DATED_WORK),
				errhint("Use a shorter period, or date the changes by the day."));

	stretches->contexts[0] = scratch_context();
	stretches->contexts[1] = scratch_context();
	stretches->ahead = shares->fixed;
	if (period.start < period.end && shares->fixed == NULL)
		look_ahead(stretches);
	return stretches;
}

bool
same_tree(const ShareTree *a, const ShareTree *b)
{
	return VARSIZE(a) == VARSIZE(b) && memcmp(a, b, VARSIZE(a)) == 0;
}

bool
stretches_next(Stretches *stretches)
{
	int last = stretches->edges.count - 1;
	MemoryContext spent = stretches->contexts[0];

	if (stretches->edge == last)
		return false;

	stretches->contexts[0] = stretches->contexts[1];
	stretches->contexts[1] = spent;
	stretches->tree = stretches->ahead;
	stretches->during.start = stretches->edges.items[stretches->edge];
	while (++stretches->edge < last)
	{
		look_ahead(stretches);
		if (!same_tree(stretches->tree, stretches->ahead))
			break;
	}
	stretches->during.end = stretches->edges.items[stretches->edge];
	return true;
}
