#include "resource/node_index.h"

#include "common/name_table.h"
#include "resource/devices.h"

#define NO_NODE (-1)

typedef struct IndexedNode
{
	Reach subtree;
	int children[2];
	Reach own;
	int64 left[CORE_RESOURCES];
	bool entered;
} IndexedNode;

struct NodeIndex
{
	PlaceStrategy strategy;
	int root;
	IndexedNode *nodes;
};

uint64
reach_trait(const char *name)
{
	return UINT64CONST(1) << name_hash(name, strlen(name)) % 64;
}

Reach
reach_of(const Resources *value)
{
	Reach reach = {.traits = value->version ? reach_trait(value->version) : 0};

	memcpy(reach.core, value->core, sizeof(reach.core));
	reach.core[RESOURCE_GPU] = devices_usable(value);
	for (int i = 0; i < value->named.count; i++)
		if (value->named.items[i].amount > 0)
			reach.traits |= reach_trait(value->named.items[i].name);
	for (int i = 0; i < value->labels.count; i++)
		if (value->labels.items[i][0] != '!' && !strchr(value->labels.items[i], '|'))
			reach.traits |= reach_trait(value->labels.items[i]);
	return reach;
}

static bool
is_preferred(const NodeIndex *index, int a, int b)
{
	static const CoreResource order[] = {RESOURCE_CPU, RESOURCE_MEMORY, RESOURCE_GPU,
										 RESOURCE_SCRATCH};

	for (size_t i = 0; index->strategy != PLACE_FIRST && i < lengthof(order); i++)
	{
		int64 left = index->nodes[a].left[order[i]], right = index->nodes[b].left[order[i]];

		if (left != right)
			return (left < right) == (index->strategy == PLACE_BEST);
	}
	return a < b;
}

/* In the treap, by a hash of their numbers. */
static bool
is_above(int a, int b)
{
	return name_mix(name_mix(a + 1)) > name_mix(name_mix(b + 1));
}

static int
refresh(NodeIndex *index, int root)
{
	IndexedNode *node = &index->nodes[root];

	node->subtree = node->own;
	for (int side = 0; side < 2; side++)
		if (node->children[side] != NO_NODE)
		{
			const Reach *below = &index->nodes[node->children[side]].subtree;

			node->subtree.traits |= below->traits;
			node->subtree.lacks |= below->lacks;
			for (int core = 0; core < CORE_RESOURCES; core++)
				node->subtree.core[core] = Max(node->subtree.core[core], below->core[core]);
		}
	return root;
}

/* These three return the subtree's new root. They recurse about log(nodes) deep. */
static int
insert_node(NodeIndex *index, int root, int node)
{
	check_stack_depth();
	if (root == NO_NODE)
	{
		index->nodes[node].children[0] = index->nodes[node].children[1] = NO_NODE;
		return refresh(index, node);
	}

	int side = !is_preferred(index, node, root);
	int *children = index->nodes[root].children;
	int child = insert_node(index, children[side], node);

	children[side] = child;
	if (!is_above(child, root))
		return refresh(index, root);
	children[side] = index->nodes[child].children[!side];
	index->nodes[child].children[!side] = refresh(index, root);
	return refresh(index, child);
}

static int
join(NodeIndex *index, int left, int right)
{
	if (left == NO_NODE || right == NO_NODE)
		return left == NO_NODE ? right : left;
	if (is_above(left, right))
	{
		index->nodes[left].children[1] = join(index, index->nodes[left].children[1], right);
		return refresh(index, left);
	}
	index->nodes[right].children[0] = join(index, left, index->nodes[right].children[0]);
	return refresh(index, right);
}

static int
remove_node(NodeIndex *index, int root, int node)
{
	int *children = index->nodes[root].children;

	if (root == node)
		return join(index, children[0], children[1]);

	int side = !is_preferred(index, node, root);

	children[side] = remove_node(index, children[side], node);
	return refresh(index, root);
}

/* After a change that leaves the node in its place. */
static void
refresh_path(NodeIndex *index, int root, int node)
{
	if (root != node)
		refresh_path(index, index->nodes[root].children[node > root], node);
	refresh(index, root);
}

NodeIndex *
node_index_new(int nodes, PlaceStrategy strategy)
{
	NodeIndex *index = palloc(sizeof(NodeIndex));

	*index = (NodeIndex){strategy, NO_NODE, new_array(IndexedNode, nodes)};
	return index;
}

void
node_index_put(NodeIndex *index, int node, const int64 *left, const Reach *reach)
{
	IndexedNode *own = &index->nodes[node];

	own->own = *reach;
	if (own->entered && index->strategy == PLACE_FIRST)
	{
		refresh_path(index, index->root, node);
		return;
	}
	if (own->entered)
		index->root = remove_node(index, index->root, node);
	own->entered = true;
	memcpy(own->left, left, sizeof(own->left));
	index->root = insert_node(index, index->root, node);
}

void
node_index_drop(NodeIndex *index, int node)
{
	index->root = remove_node(index, index->root, node);
	index->nodes[node].entered = false;
}

typedef struct IndexSearch
{
	const IndexedNode *nodes;
	const Reach *wanted;
	const Eithers *conditions;
	NodeVisitor visit;
	void *state;
} IndexSearch;

static inline bool
may_suit(const Reach *reach, const IndexSearch *search)
{
	for (int i = 0; i < search->conditions->count; i++)
	{
		const Either *either = &search->conditions->items[i];

		if ((reach->traits & either->traits) == 0 && (reach->lacks & either->lacks) == 0)
			return false;
	}
	return reach_covers(reach, search->wanted);
}

static bool
search_below(const IndexSearch *search, int root)
{
	while (root != NO_NODE && may_suit(&search->nodes[root].subtree, search))
	{
		const IndexedNode *node = &search->nodes[root];

		CHECK_FOR_INTERRUPTS();
		if (search_below(search, node->children[0]) ||
			(may_suit(&node->own, search) && search->visit(root, search->state)))
			return true;
		root = node->children[1];
	}
	return false;
}

bool
node_index_search_among(const NodeIndex *index, const Reach *wanted, const Eithers *conditions,
						NodeVisitor visit, void *state)
{
	return search_below(&(IndexSearch){index->nodes, wanted, conditions, visit, state},
						index->root);
}

bool
node_index_search(const NodeIndex *index, const Reach *wanted, NodeVisitor visit, void *state)
{
	return node_index_search_among(index, wanted, &(Eithers){0}, visit, state);
}
