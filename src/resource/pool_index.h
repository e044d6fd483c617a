/*
 * The index by which the nodes that fit are counted: bitmaps over a pool's shapes.
 *
 * For each resource and each amount on offer, a bitmap marks the shapes with at least that much.
 * A request finds one bitmap per need and ANDs them. Such bitmaps grow with the square of the
 * shapes, so those are cut into blocks. A shape may stand for many nodes: bit k of its number of
 * copies is in plane k, and a weighted count is a population count per plane.
 */
#ifndef FAIRSHARE_RESOURCE_POOL_INDEX_H
#define FAIRSHARE_RESOURCE_POOL_INDEX_H

#include "common/name_table.h"
#include "resource/pool.h"

#define BLOCK_WORDS 16
#define BLOCK_SHAPES (64 * BLOCK_WORDS)

/* Enough for MAX_POOL_NODES copies. */
#define MAX_PLANES 20

/* A search ends by comparing this many amounts at once, so that none waits for another. */
#define COMPARED_AMOUNTS 4

typedef struct Bitmap
{
	uint64 words[BLOCK_WORDS];
} Bitmap;

/*
 * One resource, version or label in one block. To shorten the search among its amounts, their range
 * is cut into equal bands, from the largest down, and each knows where its search begins.
 */
typedef struct OfferColumn
{
	int64 largest;
	int64 least;
	int band_bits;	/* a band is 2 to this power wide */
	int fullest;	/* the most amounts in one band */
	uint16 *starts; /* by band: how many amounts are in those before it */
	int64 *amounts; /* distinct and descending, and then -1 as far as a search may read */
	uint64 *
		rows; /* row k has the shapes with one of the first k amounts, in the block's number of words */
} OfferColumn;

typedef struct ShapeBlock
{
	int first; /* shape */
	int count;
	int words; /* 1 or BLOCK_WORDS */
	int plane_count;
	OfferColumn fixed[NEED_NAMED]; /* by kind. All shapes are in these, if only with 0 */
	Bitmap all;
	Bitmap planes[MAX_PLANES];
	NameTable columns[NEED_LABEL - NEED_NAMED + 1]; /* by kind, then name */
} ShapeBlock;

typedef struct PoolIndex
{
	int count;
	ShapeBlock *blocks;
} PoolIndex;

/* An amount beyond either end counts as that end. */
static inline size_t
band_of(const OfferColumn *column, int64 amount)
{
	int64 within = Max(Min(amount, column->largest), column->least);

	return (column->largest - within) >> column->band_bits;
}

#endif
