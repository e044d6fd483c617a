/* Building a pool's index. */
#include "resource/pool_index.h"

/* Rows are aligned to this, so that each takes two cache lines and not three. */
#define LINE_BYTES 64

/* With at most this many, evenly spread amounts seldom need more than the search's last step. */
#define BANDS_PER_AMOUNT 8

/* What one shape has in one column. */
typedef struct Offer
{
	OfferColumn *column;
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
offer_named(Offers *offers, ShapeBlock *block, int shape, NeedKind kind, const char *name,
			int64 amount)
{
	NameTable *columns = &block->columns[kind - NEED_NAMED];

	*vector_push(*offers) =
		(Offer){name_payload(columns, name_table_enter(columns, span_of(name))), amount, shape};
}

static void
list_offers(Offers *offers, ShapeBlock *block, int shape, const Resources *available)
{
	for (int kind = 0; kind < NEED_NAMED; kind++)
	{
		int64 amount = need_offered(&(Need){kind}, available);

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

/* The column has this many amounts. */
static void
cut_bands(OfferColumn *column, int count)
{
	column->largest = column->amounts[0];
	column->least = column->amounts[count - 1];
	while (band_of(column, 0) >= (size_t) BANDS_PER_AMOUNT * count)
		column->band_bits++;

	size_t bands = band_of(column, 0) + 1;

	column->starts = new_array(uint16, bands);
	for (size_t band = 0, passed = 0; band < bands; band++)
	{
		column->starts[band] = (uint16) passed;
		while (passed < (size_t) count && band_of(column, column->amounts[passed]) == band)
			passed++;
		column->fullest = Max(column->fullest, (int) passed - column->starts[band]);
	}
}

/* Fill the column of the first of these sorted offers, and return how many were its own. */
static int
fill_column(const Offer *offers, int count, size_t words)
{
	OfferColumn *column = offers[0].column;
	Bitmap reached = {0};
	int own = 0, amounts = 0, filled = 0;

	for (; own < count && offers[own].column == column; own++)
		amounts += own == 0 || offers[own].amount != offers[own - 1].amount;

	size_t padded = (size_t) amounts + Max(amounts, COMPARED_AMOUNTS);

	column->amounts = new_array(int64, padded + (amounts + 1) * words + LINE_BYTES / sizeof(int64));
	column->rows = (uint64 *) TYPEALIGN(LINE_BYTES, column->amounts + padded);
	for (int i = 0; i < own; i++)
	{
		set_bit(reached.words, offers[i].shape);
		if (i + 1 < own && offers[i + 1].amount == offers[i].amount)
			continue;
		column->amounts[filled++] = offers[i].amount;
		memcpy(column->rows + filled * words, reached.words, words * sizeof(uint64));
	}
	for (size_t i = amounts; i < padded; i++)
		column->amounts[i] = -1;
	cut_bands(column, amounts);
	return own;
}

static void
build_block(ShapeBlock *block, const Pool *pool, int first, Offers *offers)
{
	block->first = first;
	block->count = Min(pool->shape_count - first, BLOCK_SHAPES);
	block->words = block->count <= 64 ? 1 : BLOCK_WORDS;
	for (size_t i = 0; i < lengthof(block->columns); i++)
		name_table_init(&block->columns[i], sizeof(OfferColumn));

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
	pool->index->blocks = new_array(ShapeBlock, pool->index->count);
	for (int i = 0; i < pool->index->count; i++)
		build_block(&pool->index->blocks[i], pool, i * BLOCK_SHAPES, &offers);
	return pool;
}
