/*
 * Counting the nodes that fit, by bitmaps over a pool's shapes.
 *
 * For each resource and each amount on offer, a bitmap marks the shapes with at least that much.
 * A request finds one bitmap per need and ANDs them. Such bitmaps grow with the square of the
 * shapes, so those are cut into blocks. A shape may stand for many nodes: bit k of its number of
 * copies is in plane k, and a weighted count is a population count per plane.
 */
#include "resource/pool.h"

#include "common/name_table.h"

#define BLOCK_WORDS 16
#define BLOCK_SHAPES (64 * BLOCK_WORDS)

/* Rows are aligned to this, so that each takes two cache lines and not three. */
#define LINE_BYTES 64

/* Enough for MAX_POOL_NODES copies. */
#define MAX_PLANES 20

typedef struct Bitmap
{
	uint64 words[BLOCK_WORDS];
} Bitmap;

/*
 * One resource, version or label in one block. To shorten the search among its amounts, their range
 * is cut into equal stretches, from the largest down, and each knows where its search begins.
 */
typedef struct Column
{
	int count;
	int64 *amounts; /* distinct, descending */
	uint64 *rows;	/* for each amount, the block's number of words */
	int stretch_bits;
	int span;		/* how many rows a search may have to look at */
	uint16 *starts; /* by stretch */
} Column;

typedef struct Block
{
	int first; /* shape */
	int count;
	int words; /* 1 or BLOCK_WORDS */
	int plane_count;
	Bitmap all;
	Bitmap planes[MAX_PLANES];
	Column fixed[NEED_NAMED];
	NameTable columns[NEED_LABEL - NEED_NAMED + 1]; /* by kind, then name */
} Block;

typedef struct PoolIndex
{
	int count;
	Block *blocks;
} PoolIndex;

/* What one shape has in one column. */
typedef struct Offer
{
	Column *column;
	int64 amount;
	int shape; /* within the block */
} Offer;

typedef VECTOR(Offer) Offers;

#define ST_SORT sort_offers
#define ST_ELEMENT_TYPE Offer
#define ST_COMPARE(a, b)                                                                           \
	((a)->column != (b)->column ? three_way((uintptr_t) (a)->column, (uintptr_t) (b)->column)      \
								: three_way((b)->amount, (a)->amount))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static inline void
set_bit(uint64 *words, int bit)
{
	words[bit / 64] |= UINT64CONST(1) << (bit % 64);
}

static void
offer_named(Offers *offers, Block *block, int shape, NeedKind kind, const char *name, int64 amount)
{
	NameTable *columns = &block->columns[kind - NEED_NAMED];

	*vector_push(*offers) =
		(Offer){name_payload(columns, name_table_enter(columns, span_of(name))), amount, shape};
}

static void
list_offers(Offers *offers, Block *block, int shape, const Resources *available)
{
	for (int kind = 0; kind < NEED_NAMED; kind++)
	{
		int64 amount = need_offered(&(Need){kind}, available);

		if (amount > 0)
			*vector_push(*offers) = (Offer){&block->fixed[kind], amount, shape};
	}
	for (int i = 0; i < available->named.count; i++)
		offer_named(offers, block, shape, NEED_NAMED, available->named.items[i].name,
					available->named.items[i].amount);
	if (available->version)
		offer_named(offers, block, shape, NEED_VERSION, available->version, 1);
	for (int i = 0; i < available->labels.count; i++)
		offer_named(offers, block, shape, NEED_LABEL, available->labels.items[i], 1);
}

/* The stretch of an amount that is at most the largest. Less than the least counts as that. */
static inline size_t
stretch_of(const Column *column, int64 amount)
{
	return (column->amounts[0] - Max(amount, column->amounts[column->count - 1])) >>
		   column->stretch_bits;
}

static void
cut_stretches(Column *column)
{
	while (stretch_of(column, 0) >= 2 * (size_t) column->count)
		column->stretch_bits++;

	size_t stretches = stretch_of(column, 0) + 1;

	column->starts = new_array(uint16, stretches);
	for (size_t stretch = 0, row = 0; stretch < stretches; stretch++)
	{
		column->starts[stretch] = (uint16) row;
		while (row + 1 < (size_t) column->count &&
			   stretch_of(column, column->amounts[row + 1]) == stretch)
			row++;
		column->span = Max(column->span, (int) row - column->starts[stretch] + 1);
	}
	for (size_t stretch = 0; stretch < stretches; stretch++)
		column->starts[stretch] = Min(column->starts[stretch], column->count - column->span);
}

/* Fill the column of the first of these sorted offers, and return how many were its own. */
static int
fill_column(const Offer *offers, int count, int words)
{
	Column *column = offers[0].column;
	Bitmap reached = {0};
	int own = 0, amounts = 0;

	for (; own < count && offers[own].column == column; own++)
		amounts += own == 0 || offers[own].amount != offers[own - 1].amount;
	column->amounts = new_array(int64, (size_t) amounts * (words + 1) + LINE_BYTES / sizeof(int64));
	column->rows = (uint64 *) TYPEALIGN(LINE_BYTES, column->amounts + amounts);

	for (int i = 0; i < own; i++)
	{
		set_bit(reached.words, offers[i].shape);
		if (i + 1 < own && offers[i + 1].amount == offers[i].amount)
			continue;
		memcpy(column->rows + (size_t) column->count * words, reached.words,
			   words * sizeof(uint64));
		column->amounts[column->count++] = offers[i].amount;
	}
	cut_stretches(column);
	return own;
}

static void
build_block(Block *block, const Pool *pool, int first, Offers *offers)
{
	block->first = first;
	block->count = Min(pool->shape_count - first, BLOCK_SHAPES);
	block->words = block->count <= 64 ? 1 : BLOCK_WORDS;
	for (size_t i = 0; i < lengthof(block->columns); i++)
		name_table_init(&block->columns[i], sizeof(Column));

	offers->count = 0;
	for (int i = 0; i < block->count; i++)
	{
		const PoolShape *shape = &pool->shapes[first + i];

		set_bit(block->all.words, i);
		for (int plane = 0; shape->copies >> plane != 0; plane++)
		{
			if (shape->copies >> plane & 1)
				set_bit(block->planes[plane].words, i);
			block->plane_count = Max(block->plane_count, plane + 1);
		}
		list_offers(offers, block, i, &shape->available);
	}
	if (offers->count > 1)
		sort_offers(offers->items, offers->count);
	for (int done = 0; done < offers->count;)
		done += fill_column(offers->items + done, offers->count - done, block->words);
}

void *
pool_open_indexed(const void *stored)
{
	Pool *pool = pool_open(stored);
	Offers offers = {0};

	pool->index = palloc(sizeof(PoolIndex));
	pool->index->count = (pool->shape_count + BLOCK_SHAPES - 1) / BLOCK_SHAPES;
	pool->index->blocks = new_array(Block, pool->index->count);
	for (int i = 0; i < pool->index->count; i++)
		build_block(&pool->index->blocks[i], pool, i * BLOCK_SHAPES, &offers);
	return pool;
}

static const Column no_column = {.count = 1, .amounts = (int64[]){0}, .starts = (uint16[]){0}};

static pg_attribute_always_inline const Column *
find_column(const Block *block, int kind, Span name)
{
	if (kind < NEED_NAMED)
		return block->fixed[kind].count > 0 ? &block->fixed[kind] : &no_column;

	const NameTable *columns = &block->columns[kind - NEED_NAMED];
	const NameEntry *entry = name_table_find(columns, name);

	return entry ? name_payload(columns, entry) : &no_column;
}

/* The shapes with at least this amount, which is positive: a binary search without branches. */
static pg_attribute_always_inline const uint64 *
shapes_with(const Block *block, const Column *column, int64 amount)
{
	static const Bitmap none = {0};
	size_t row = column->starts[stretch_of(column, Min(amount, column->amounts[0]))];

	for (size_t span = column->span; span > 1; span -= span / 2)
		row += span / 2 & -(size_t) (column->amounts[row + span / 2] >= amount);
	return column->amounts[0] < amount ? none.words : column->rows + row * block->words;
}

static void
shapes_meeting(const Block *block, const char *condition, Bitmap *shapes)
{
	*shapes = (Bitmap){0};
	for (Span rest = span_of(condition); rest.data;)
	{
		Span label = span_split(&rest, '|');
		bool negated = span_skip(&label, "!");
		const uint64 *labelled = shapes_with(block, find_column(block, NEED_LABEL, label), 1);

		CHECK_FOR_INTERRUPTS();
		for (int word = 0; word < block->words; word++)
			shapes->words[word] |=
				negated ? block->all.words[word] & ~labelled[word] : labelled[word];
	}
}

/* The shapes that pass a need. The result may lie in `room`. */
static inline const uint64 *
shapes_passing(const Block *block, const Need *need, Bitmap *room)
{
	if (need->kind != NEED_LABEL)
		return shapes_with(block,
						   find_column(block, need->kind,
									   need->kind < NEED_NAMED ? (Span){0} : span_of(need->name)),
						   need->amount);
	shapes_meeting(block, need->name, room);
	return room->words;
}

/* Bits are summed by the byte, which compilers vectorize: pg_popcount64 is a call for each word. */
static pg_attribute_always_inline int64
count_nodes(const Block *block, const uint64 *shapes, size_t words)
{
	const uint64 bytes = PG_UINT64_MAX / 0xff, pairs = PG_UINT64_MAX / 0xffff;
	int64 nodes = 0;

	for (int plane = 0; plane < block->plane_count; plane++)
	{
		uint64 counts = 0;

		for (size_t word = 0; word < words; word++)
		{
			uint64 bits = shapes[word] & block->planes[plane].words[word];

			bits -= bits >> 1 & 0x55 * bytes;
			bits = (bits & 0x33 * bytes) + (bits >> 2 & 0x33 * bytes);
			counts += (bits + (bits >> 4)) & 0x0f * bytes;
		}
		counts = (counts & 0xff * pairs) + (counts >> 8 & 0xff * pairs);
		nodes += (int64) (counts * pairs >> 48) << plane;
	}
	return nodes;
}

/* Inlined for each of the two values of `words`. */
static pg_attribute_always_inline int64
count_in_block(const Block *block, const Demand *demand, bool *fitting, size_t words)
{
	const Need *needs = demand->needs.items;
	const uint64 *all = block->all.words, *rows[CORE_RESOURCES] = {all, all, all, all};
	Bitmap fit, room;
	int i = 0;

	/* The rows of the core resources are all found before any is read, so they are fetched together. */
	for (; i < Min(demand->needs.count, CORE_RESOURCES) && needs[i].kind < NEED_NAMED; i++)
	{
		rows[i] = shapes_with(block, find_column(block, needs[i].kind, (Span){0}), needs[i].amount);
		__builtin_prefetch(rows[i]);
		__builtin_prefetch(rows[i] + words - 1);
	}
	for (size_t word = 0; word < words; word++)
		fit.words[word] = rows[0][word] & rows[1][word] & rows[2][word] & rows[3][word];
	for (; i < demand->needs.count; i++)
	{
		const uint64 *passing = shapes_passing(block, &needs[i], &room);

		for (size_t word = 0; word < words; word++)
			fit.words[word] &= passing[word];
	}
	for (int shape = 0; fitting && shape < block->count; shape++)
		fitting[block->first + shape] = fit.words[shape / 64] >> (shape % 64) & 1;
	return count_nodes(block, fit.words, words);
}

int64
pool_fit_count(const Pool *pool, const Demand *demand, bool *fitting)
{
	int64 nodes = 0;

	for (int i = 0; i < pool->index->count; i++)
	{
		const Block *block = &pool->index->blocks[i];

		CHECK_FOR_INTERRUPTS();
		nodes += block->words == 1 ? count_in_block(block, demand, fitting, 1)
								   : count_in_block(block, demand, fitting, BLOCK_WORDS);
	}
	return nodes;
}

void
pool_mark_fitting(const Pool *pool, const Demand *demand, uint64 *shapes)
{
	for (int i = 0; i < pool->index->count; i++)
	{
		const Block *block = &pool->index->blocks[i];
		Bitmap fit = block->all, room;

		CHECK_FOR_INTERRUPTS();
		for (int need = 0; need < demand->needs.count; need++)
		{
			const uint64 *passing = shapes_passing(block, &demand->needs.items[need], &room);

			for (int word = 0; word < block->words; word++)
				fit.words[word] &= passing[word];
		}
		for (int word = 0; word * 64 < block->count; word++)
			shapes[block->first / 64 + word] |= fit.words[word];
	}
}

static void
explain_block(const Block *block, const Demand *demand, NeedVerdict *verdicts)
{
	Bitmap failed = {0}, failed_twice = {0}, room, without;

	for (int i = 0; i < demand->needs.count; i++)
	{
		const uint64 *passing = shapes_passing(block, &demand->needs.items[i], &room);

		for (int word = 0; word < block->words; word++)
		{
			failed_twice.words[word] |= failed.words[word] & ~passing[word];
			failed.words[word] |= ~passing[word];
		}
	}
	for (int i = 0; i < demand->needs.count; i++)
	{
		const Need *need = &demand->needs.items[i];
		const uint64 *passing = shapes_passing(block, need, &room);
		const Column *column = find_column(block, need->kind, span_of(need->name));

		/* Without this need, a shape fits if it fails none, or only this one. */
		for (int word = 0; word < block->words; word++)
			without.words[word] =
				~failed.words[word] | (~failed_twice.words[word] & ~passing[word]);
		verdicts[i].fit_without += count_nodes(block, without.words, block->words);
		verdicts[i].passing += count_nodes(block, passing, block->words);
		if (need->kind == NEED_LABEL)
			verdicts[i].best = verdicts[i].passing > 0;
		else
			verdicts[i].best = Max(verdicts[i].best, column->amounts[0]);
	}
}

NeedVerdict *
pool_explain(const Pool *pool, const Demand *demand)
{
	NeedVerdict *verdicts = new_array(NeedVerdict, demand->needs.count);

	for (int i = 0; i < pool->index->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		explain_block(&pool->index->blocks[i], demand, verdicts);
	}
	return verdicts;
}
