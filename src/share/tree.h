/*
 * The share tree: who was promised what.
 *
 * The stored form is used in place. Nodes lie depth first with siblings in name order, so parents
 * come before their children and a subtree is a range. A hash index and the names follow them.
 *
 * That is format 1. Only a tree with quotas is in format 2, which ends in those and their count.
 */
#ifndef FAIRSHARE_SHARE_TREE_H
#define FAIRSHARE_SHARE_TREE_H

#include "common/json.h"
#include "common/name_table.h"
#include "common/value.h"

#define MAX_SHARES 5000000

/* Each row of a report carries its path, so a chain's report grows with the square of its depth. */
#define MAX_SHARE_DEPTH 2000

/* As an index: no such share, or the top of the tree as a parent. */
#define NO_SHARE (-1)

typedef enum Bound
{
	BOUND_MIN,
	BOUND_MAX,
	BOUND_LEND,
	BOUNDS,
} Bound;

#define NO_BOUND (-1)

/* A share's bounds for one resource, in its units. */
typedef struct ShareQuota
{
	const char *resource;
	int64 bounds[BOUNDS];
} ShareQuota;

/* In order of their resources. */
typedef VECTOR(ShareQuota) ShareQuotas;

/* What the user says of one share. */
typedef struct ShareSettings
{
	double weight; /* NaN for NULL, which only an inheriting share may have */
	double min;
	double max; /* infinity if not set */
	int64 priority;
	bool user;
	bool inherit;
	ShareQuotas quotas;
} ShareSettings;

#define DEFAULT_SHARE_SETTINGS ((ShareSettings){.weight = NAN, .max = INFINITY})

typedef struct ShareNode
{
	double weight; /* these four, user and inherit are its ShareSettings */
	double min;
	double max;
	int64 priority;
	double percent;
	int32 parent;
	int32 host; /* its nearest ancestor that does not inherit, whose part it competes for */
	int32 end;	/* just past its subtree */
	int32 name; /* an offset in the tree */
	int32 name_length;
	int16 depth;
	bool user;
	bool inherit;
} ShareNode;

typedef struct ShareTree
{
	ValueHeader header;
	int32 count;
	uint32 index_mask; /* the index has this many slots plus one, each a node's position plus one */
	ShareNode nodes[FLEXIBLE_ARRAY_MEMBER];
} ShareTree;

extern const ValueType share_tree_type;

#define PLAIN_TREE_FORMAT 1

typedef struct StoredQuota
{
	int32 share;
	int32 resource; /* its name, as an offset in the tree */
	int64 bounds[BOUNDS];
} StoredQuota;

/* In order of their shares, and then of their resources. */
typedef struct StoredQuotas
{
	const StoredQuota *items;
	int count;
} StoredQuotas;

static inline StoredQuotas
share_tree_quotas(const ShareTree *tree)
{
	if (tree->header.version == PLAIN_TREE_FORMAT)
		return (StoredQuotas){(const StoredQuota *) tree, 0};

	const int64 *count = (const int64 *) value_end(tree) - 1;

	return (StoredQuotas){(const StoredQuota *) count - *count, (int) *count};
}

static inline const char *
share_name(const ShareTree *tree, int share)
{
	return share == NO_SHARE ? NULL : (const char *) tree + tree->nodes[share].name;
}

static inline bool
share_is_leaf(const ShareTree *tree, int share)
{
	return tree->nodes[share].end == share + 1;
}

static inline bool
share_has_name(const ShareTree *tree, int share, Span name)
{
	return name.data && tree->nodes[share].name_length == name.length &&
		   name_equal(share_name(tree, share), name.data, name.length);
}

/* Whether the share is the ancestor or lies below it. */
static inline bool
share_is_within(const ShareTree *tree, int share, int ancestor)
{
	return ancestor <= share && share < tree->nodes[ancestor].end;
}

static inline const int32 *
share_tree_index(const ShareTree *tree)
{
	return (const int32 *) &tree->nodes[tree->count];
}

/* The share of that name, or NO_SHARE; the second raises an error instead. */
extern int share_find(const ShareTree *tree, Span name);
extern int share_require(const ShareTree *tree, Span name);

extern ShareSettings share_settings(const ShareTree *tree, int share);

/* Change the settings that a JSON object names; null resets one (tree_text.c). */
extern void share_settings_apply(ShareSettings *settings, const JsonNode *options);

/* The same for the option "resources", and for what is inside it (quotas.c). */
extern void share_quotas_apply(ShareQuotas *quotas, const JsonNode *option);
extern void share_quotas_print(StringInfo out, const ShareQuotas *quotas);
extern ShareQuotas share_quotas(const ShareTree *tree, int share);

/* The one way to make a tree: add rows in any order, then build (tree_build.c). */
typedef struct ShareTreeBuilder ShareTreeBuilder;

extern void *share_tree_builder(void);
extern void share_tree_add(ShareTreeBuilder *builder, Span name, Span parent,
						   const ShareSettings *settings);
extern void share_tree_add_fault(ShareTreeBuilder *builder, const char *fault);
extern void share_tree_date(ShareTreeBuilder *builder, const char *when); /* for errors: "at ..." */
extern ShareTree *share_tree_build(const ShareTreeBuilder *builder);

/* A copy of the tree with one share's settings replaced. */
extern ShareTree *share_tree_change(const ShareTree *tree, int share,
									const ShareSettings *settings);

#endif
