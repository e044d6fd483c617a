/* Sets of nodes as arrays of words, with a bit for each node of the cluster. */
#ifndef FAIRSHARE_SIM_NODES_NODE_BITS_H
#define FAIRSHARE_SIM_NODES_NODE_BITS_H

#include "common/memory.h"
#include "port/pg_bitutils.h"

static inline int
node_bits_words(int nodes)
{
	return nodes / 64 + 1;
}

/* For a cluster of so many nodes: an empty set, and one of all. */
static inline uint64 *
node_bits_none(int nodes)
{
	return new_array(uint64, node_bits_words(nodes));
}

static inline uint64 *
node_bits_all(int nodes)
{
	size_t size = node_bits_words(nodes) * sizeof(uint64);

	return memset(palloc(size), 0xff, size);
}

static inline void
node_bits_add(uint64 *members, int node)
{
	members[node / 64] |= UINT64CONST(1) << node % 64;
}

static inline void
node_bits_remove(uint64 *members, int node)
{
	members[node / 64] &= ~(UINT64CONST(1) << node % 64);
}

static inline bool
node_is_in(const uint64 *members, int node)
{
	return members[node / 64] >> node % 64 & 1;
}

/* For the next two. `flip` has all bits or none. */
static inline int
node_bits_scan(const uint64 *members, const uint64 *except, uint64 flip, int from, int end)
{
	while (from < end)
	{
		uint64 word = members[from / 64] & ~(except ? except[from / 64] : 0);
		uint64 ahead = (word ^ flip) >> from % 64;

		if (ahead != 0)
			return Min(from + pg_rightmost_one_pos64(ahead), end);
		from = from / 64 * 64 + 64;
	}
	return end;
}

/* The first node from `from` on that is among the members and not in `except`, which may be NULL; at most `end`. */
static inline int
next_member(const uint64 *members, const uint64 *except, int from, int end)
{
	return node_bits_scan(members, except, 0, from, end);
}

/* The first that is no such node. */
static inline int
next_non_member(const uint64 *members, const uint64 *except, int from, int end)
{
	return node_bits_scan(members, except, PG_UINT64_MAX, from, end);
}

#endif
