/* Counting and explaining the nodes that fit, by a pool's index. */
#include "resource/pool_index.h"

#define BLOCKS_AT_ONCE 4

/* NULL if no shape of the block has it. */
static pg_attribute_always_inline const OfferColumn *
find_column(const ShapeBlock *block, int kind, Span name)
{
	if (kind < NEED_NAMED)
		return &block->fixed[kind];

	const NameTable *columns = &block->columns[kind - NEED_NAMED];
	const NameEntry *entry = name_table_find(columns, name);

	return entry ? name_payload(columns, entry) : NULL;
}

/* The row of the shapes with at least this amount. No branch depends on it. */
static pg_attribute_always_inline size_t
row_with(const OfferColumn *column, int64 amount)
{
	size_t row = column->starts[band_of(column, amount)];

	for (size_t span = column->fullest; unlikely(span > COMPARED_AMOUNTS); span -= span / 2)
		row += span / 2 & -(size_t) (column->amounts[row + span / 2 - 1] >= amount);

	const int64 *next = &column->amounts[row];

	StaticAssertStmt(COMPARED_AMOUNTS == 4, "each is compared below");
	return row + (next[0] >= amount) + (next[1] >= amount) + (next[2] >= amount) +
		   (next[3] >= amount);
}

static pg_attribute_always_inline const uint64 *
shapes_with(const ShapeBlock *block, const OfferColumn *column, int64 amount)
{
	static const Bitmap none = {0};

	return column ? column->rows + row_with(column, amount) * block->words : none.words;
}

static void
shapes_meeting(const ShapeBlock *block, const char *condition, Bitmap *shapes)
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
shapes_passing(const ShapeBlock *block, const Need *need, Bitmap *room)
{
	if (need->kind < NEED_NAMED)
		return shapes_with(block, &block->fixed[need->kind], need->amount);
	if (need->kind != NEED_LABEL)
		return shapes_with(block, find_column(block, need->kind, span_of(need->name)),
						   need->amount);
	shapes_meeting(block, need->name, room);
	return room->words;
}

#define EACH_BYTE (PG_UINT64_MAX / 0xff)
#define EACH_PAIR (PG_UINT64_MAX / 0xffff)

/* Each four bits are replaced by how many of them are set. */
static inline uint64
count_by_nibble(uint64 bits)
{
	bits -= bits >> 1 & 0x55 * EACH_BYTE;
	return (bits & 0x33 * EACH_BYTE) + (bits >> 2 & 0x33 * EACH_BYTE);
}

/* Bits are summed in ever wider fields, which compilers vectorize: pg_popcount64 is a call for each word. */
static pg_attribute_always_inline int64
count_nodes(const ShapeBlock *block, const uint64 *shapes, size_t words)
{
	size_t half = words / 2;
	int64 nodes = 0;

	for (int plane = 0; plane < block->plane_count; plane++)
	{
		const uint64 *copies = block->planes[plane].words;
		uint64 counts = 0;

		for (size_t word = 0; word < words - half; word++)
		{
			uint64 nibbles = count_by_nibble(shapes[word] & copies[word]);

			if (half > 0)
				nibbles += count_by_nibble(shapes[half + word] & copies[half + word]);
			counts += (nibbles & 0x0f * EACH_BYTE) + (nibbles >> 4 & 0x0f * EACH_BYTE);
		}
		counts = (counts & 0xff * EACH_PAIR) + (counts >> 8 & 0xff * EACH_PAIR);
		nodes += (int64) (counts * EACH_PAIR >> 48) << plane;
	}
	return nodes;
}

/* This and its callers are inlined for each of the two values of `words`. */
static pg_attribute_always_inline void
find_fitting(const ShapeBlock *block, const Demand *demand, Bitmap *fit, size_t words)
{
	Bitmap room;

	memcpy(fit->words, block->all.words, words * sizeof(uint64));
	for (int i = 0; i < demand->needs.count; i++)
	{
		const uint64 *passing = shapes_passing(block, &demand->needs.items[i], &room);

		for (size_t word = 0; word < words; word++)
			fit->words[word] &= passing[word];
	}
}

static pg_attribute_always_inline int64
count_in_block(const ShapeBlock *block, const Demand *demand, bool *fitting, size_t words)
{
	Bitmap fit;

	find_fitting(block, demand, &fit, words);
	for (int shape = 0; fitting && shape < block->count; shape++)
		fitting[block->first + shape] = fit.words[shape / 64] >> (shape % 64) & 1;
	return count_nodes(block, fit.words, words);
}

/* A block's row for each core resource. */
typedef struct CoreRows
{
	const uint64 *rows[CORE_RESOURCES];
} CoreRows;

static pg_attribute_always_inline int64
count_in_rows(const ShapeBlock *block, const CoreRows *found, size_t words)
{
	const uint64 *const *rows = found->rows;
	Bitmap fit;

	for (size_t word = 0; word < words; word++)
		fit.words[word] = rows[RESOURCE_CPU][word] & rows[RESOURCE_MEMORY][word] &
						  rows[RESOURCE_SCRATCH][word] & rows[RESOURCE_GPU][word];
	return count_nodes(block, fit.words, words);
}

/* The rows of several blocks are found before any is read, so that they are fetched together. */
int64
pool_count_with(const Pool *pool, const int64 *amounts)
{
	int64 nodes = 0;

	for (int first = 0; first < pool->index->count; first += BLOCKS_AT_ONCE)
	{
		const ShapeBlock *blocks = &pool->index->blocks[first];
		size_t count = Min(pool->index->count - first, BLOCKS_AT_ONCE);
		CoreRows found[BLOCKS_AT_ONCE];

		for (size_t i = 0; i < count; i++)
			for (size_t core = 0; core < CORE_RESOURCES; core++)
			{
				const OfferColumn *column = &blocks[i].fixed[core];
				const uint64 *row =
					column->rows + row_with(column, amounts[core]) * blocks[i].words;

				__builtin_prefetch(row);
				__builtin_prefetch(row + BLOCK_WORDS / 2);
				found[i].rows[core] = row;
			}
		for (size_t i = 0; i < count; i++)
			nodes += blocks[i].words == 1 ? count_in_rows(&blocks[i], &found[i], 1)
										  : count_in_rows(&blocks[i], &found[i], BLOCK_WORDS);
	}
	return nodes;
}

int64
pool_fit_count(const Pool *pool, const Demand *demand, bool *fitting)
{
	int64 nodes = 0;

	for (int i = 0; i < pool->index->count; i++)
	{
		const ShapeBlock *block = &pool->index->blocks[i];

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
		const ShapeBlock *block = &pool->index->blocks[i];
		Bitmap fit;

		CHECK_FOR_INTERRUPTS();
		find_fitting(block, demand, &fit, block->words);
		for (int word = 0; word * 64 < block->count; word++)
			shapes[block->first / 64 + word] |= fit.words[word];
	}
}

static void
explain_block(const ShapeBlock *block, const Demand *demand, NeedVerdict *verdicts)
{
	Bitmap failed = {0}, failed_twice = {0}, without = {0}, room;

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
		const OfferColumn *column = find_column(block, need->kind, span_of(need->name));

		/* Without this need, a shape fits if it fails none, or only this one. */
		for (int word = 0; word < block->words; word++)
			without.words[word] =
				~failed.words[word] | (~failed_twice.words[word] & ~passing[word]);
		verdicts[i].fit_without += count_nodes(block, without.words, block->words);
		verdicts[i].passing += count_nodes(block, passing, block->words);
		if (need->kind == NEED_LABEL)
			verdicts[i].best = verdicts[i].passing > 0;
		else if (column)
			verdicts[i].best = Max(verdicts[i].best, column->largest);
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
