/*
 * A cluster's nodes. Stored, it is the distinct shapes (values of resources), each aligned, and
 * then each node's name and shape, in name order. The index is not stored: it is built on first use.
 */
#ifndef FAIRSHARE_RESOURCE_POOL_H
#define FAIRSHARE_RESOURCE_POOL_H

#include "resource/fit.h"
#include "resource/node_index.h"

#define MAX_POOL_NODES 1000000

extern const ValueType resource_pool_type;

extern void *pool_builder(void);
extern void pool_add(void *builder, Span node, const void *available);
extern void *pool_build(void *builder);

typedef struct PoolShape
{
	const void *stored;
	Resources available;
	int copies;
} PoolShape;

typedef struct PoolNode
{
	const char *name;
	int shape;
} PoolNode;

/* A stored pool opened for use. */
typedef struct Pool
{
	int node_count;
	int shape_count;
	PoolNode *nodes;
	PoolShape *shapes;
	struct PoolIndex *index;
} Pool;

extern Pool *pool_open(const void *stored);

/* pool_open, and the index (pool_index.c) that the functions below need (pool_count.c). */
extern void *pool_open_indexed(const void *stored);

/* How many nodes fit. If `fitting` is not NULL, it is set for each shape. */
extern int64 pool_fit_count(const Pool *pool, const Demand *demand, bool *fitting);

/* The same count for a request of nothing but these core amounts, with whole GPUs. */
extern int64 pool_count_with(const Pool *pool, const int64 *amounts);

/* Set the bit of each shape that fits, among `pool_shape_words` words. */
extern void pool_mark_fitting(const Pool *pool, const Demand *demand, uint64 *shapes);

static inline int
pool_shape_words(const Pool *pool)
{
	return (pool->shape_count + 63) / 64;
}

/* How the pool stands to one need. */
typedef struct NeedVerdict
{
	int64 best;		   /* the most that any node has */
	int64 passing;	   /* nodes that meet it */
	int64 fit_without; /* nodes that meet all other needs */
} NeedVerdict;

/* One verdict for each of the demand's needs. */
extern NeedVerdict *pool_explain(const Pool *pool, const Demand *demand);

/* Placing requests one after another, on a working copy of the pool (place.c). */
typedef struct Placer Placer;

/* Gets a node's name and the packed allocation. */
typedef void (*PlacementWriter)(const char *node, const void *granted, void *state);

extern Placer *placer_new(const Pool *pool, PlaceStrategy strategy);

/* Returns false, having written nothing, if there is no room. */
extern bool placer_place(Placer *placer, const void *request, PlacementWriter write, void *state);

#endif
