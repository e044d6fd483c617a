/*
 * The search for a node with room, for all who place jobs.
 *
 * The nodes are kept in a treap, in the order in which a strategy prefers them. Each subtree knows
 * the most that any of its nodes has of each core resource, and which names and labels its nodes may
 * have, so a search skips most nodes that do not fit.
 */
#ifndef FAIRSHARE_RESOURCE_NODE_INDEX_H
#define FAIRSHARE_RESOURCE_NODE_INDEX_H

#include "resource/resources.h"

typedef enum PlaceStrategy
{
	PLACE_FIRST,
	PLACE_BEST,
	PLACE_SPREAD,
} PlaceStrategy;

/* What a node has at most, or a request needs at least. */
typedef struct Reach
{
	int64 core[CORE_RESOURCES]; /* of GPUs, what one request can get */
	uint64 traits;				/* a hashed bit for each further resource, version and label */
	uint64 lacks;				/* of a node, a bit for each label that it is known to be without */
} Reach;

/* Of a request's conditions, only plain labels count. */
extern Reach reach_of(const Resources *value);
extern uint64 reach_trait(const char *name);

static inline bool
reach_covers(const Reach *reach, const Reach *wanted)
{
	bool enough = (wanted->traits & ~reach->traits) == 0;

	for (int core = 0; core < CORE_RESOURCES; core++)
		enough &= reach->core[core] >= wanted->core[core];
	return enough;
}

/* A condition such as a|!b, which only a node with one of these bits can meet. */
typedef struct Either
{
	uint64 traits;
	uint64 lacks;
} Either;

typedef VECTOR(Either) Eithers;

typedef struct NodeIndex NodeIndex;

/* It has none of its nodes yet. */
extern NodeIndex *node_index_new(int nodes, PlaceStrategy strategy);

/* Enter a node, or change it. `left` has the core amounts that the strategy goes by. */
extern void node_index_put(NodeIndex *index, int node, const int64 *left, const Reach *reach);

/* Take out one that was entered. */
extern void node_index_drop(NodeIndex *index, int node);

/* Visit in order the nodes that may have room, until the visitor returns true. Returns if it did. */
typedef bool (*NodeVisitor)(int node, void *state);
extern bool node_index_search(const NodeIndex *index, const Reach *wanted, NodeVisitor visit,
							  void *state);

/* The same, among the nodes that may also meet all of these conditions. */
extern bool node_index_search_among(const NodeIndex *index, const Reach *wanted,
									const Eithers *conditions, NodeVisitor visit, void *state);

#endif
