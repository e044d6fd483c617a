/* From rows in any order to a checked, normalized tree. Nothing here recurses. */
#include "share/tree.h"

#include "common/name_table.h"
#include "port/pg_bitutils.h"
#include "share/families.h"

/* An error lists this many faults, and this many shares of a cycle. */
#define MAX_LISTED 20

typedef VECTOR(const char *) Faults;

/* A name that some row gave, as its own or as its parent. */
typedef struct ShareRow
{
	double weight; /* these four, user and inherit are its ShareSettings */
	double min;
	double max;
	int64 priority;
	const NameEntry *parent;
	int32 first_quota; /* in the builder's list */
	int16 quota_count;
	bool user;
	bool inherit;
	bool defined; /* false if it was only named as a parent */
} ShareRow;

struct ShareTreeBuilder
{
	NameTable rows;
	NameTable resources;
	VECTOR(StoredQuota) quotas; /* with no share yet, and each resource as its id */
	Faults faults;				/* those that one row shows */
	const char *when;
};

/* The shape of the rows, by their ids. */
typedef struct RowOutline
{
	const NameTable *rows;
	NameEntry **by_name;
	int *first_child; /* by id plus one; the top level is at 0 */
	int *next_sibling;
	int *order; /* the rows that the top level reaches, depth first */
	int reached;
	int *depth; /* 0 if not reached */
} RowOutline;

static ShareRow *
row_of(const NameTable *rows, int id)
{
	return name_payload(rows, rows->entries.items[id]);
}

static int
parent_of(const NameTable *rows, int id)
{
	const NameEntry *parent = row_of(rows, id)->parent;

	return parent ? parent->id : NO_SHARE;
}

static const char *
name_of(const NameTable *rows, int id)
{
	return rows->entries.items[id]->name;
}

void *
share_tree_builder(void)
{
	ShareTreeBuilder *builder = palloc0(sizeof(ShareTreeBuilder));

	name_table_init(&builder->rows, sizeof(ShareRow));
	name_table_init(&builder->resources, 0);
	return builder;
}

void
share_tree_add_fault(ShareTreeBuilder *builder, const char *fault)
{
	MemoryContext caller = MemoryContextSwitchTo(builder->rows.context);

	*vector_push(builder->faults) = pstrdup(fault);
	MemoryContextSwitchTo(caller);
}

void
share_tree_date(ShareTreeBuilder *builder, const char *when)
{
	builder->when = when;
}

static const char *
describe_place(const NameEntry *parent)
{
	return parent ? psprintf("under \"%s\"", parent->name) : "at the top level";
}

static const char *
describe_duplicate(const NameEntry *entry, const NameEntry *parent, const NameEntry *other)
{
	const char *a = describe_place(parent), *b = describe_place(other);

	return psprintf("\"%s\" is given twice, %s and %s", entry->name, strcmp(a, b) < 0 ? a : b,
					strcmp(a, b) < 0 ? b : a);
}

static void
keep_quotas(ShareTreeBuilder *builder, const ShareQuotas *quotas)
{
	MemoryContext caller = MemoryContextSwitchTo(builder->rows.context);

	for (int i = 0; i < quotas->count; i++)
	{
		const ShareQuota *quota = &quotas->items[i];
		StoredQuota *kept = vector_push(builder->quotas);

		kept->resource = name_table_enter(&builder->resources, span_of(quota->resource))->id;
		memcpy(kept->bounds, quota->bounds, sizeof(kept->bounds));
	}
	MemoryContextSwitchTo(caller);
}

void
share_tree_add(ShareTreeBuilder *builder, Span name, Span parent, const ShareSettings *settings)
{
	NameTable *rows = &builder->rows;
	NameEntry *above = parent.length > 0 ? name_table_enter(rows, parent) : NULL;

	if (rows->entries.count + builder->faults.count > MAX_SHARES ||
		(rows->entries.count == MAX_SHARES && !name_table_find(rows, name)))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a share tree holds at most %d shares", MAX_SHARES));
	if (name.length == 0)
	{
		share_tree_add_fault(builder, psprintf("a share %s has %s name", describe_place(above),
											   name.data ? "an empty" : "a NULL"));
		return;
	}

	NameEntry *entry = name_table_enter(rows, name);
	ShareRow *row = name_payload(rows, entry);

	if (isinf(settings->weight) || settings->weight < 0)
		share_tree_add_fault(
			builder, psprintf("\"%s\" has weight %s", entry->name, float_text(settings->weight)));
	else if (isnan(settings->weight) && !settings->inherit)
		share_tree_add_fault(builder, psprintf("\"%s\" has no weight", entry->name));

	if (row->defined)
		share_tree_add_fault(builder, describe_duplicate(entry, row->parent, above));
	else
	{
		*row = (ShareRow){
			.weight = settings->weight,
			.min = settings->min,
			.max = settings->max,
			.priority = settings->priority,
			.parent = above,
			.first_quota = builder->quotas.count,
			.quota_count = (int16) settings->quotas.count,
			.user = settings->user,
			.inherit = settings->inherit,
			.defined = true,
		};
		keep_quotas(builder, &settings->quotas);
	}
}

static RowOutline
outline_rows(const NameTable *rows)
{
	int count = rows->entries.count;
	RowOutline outline = {
		.rows = rows,
		.by_name = name_table_sorted(rows),
		.first_child = new_array(int, count + 1),
		.next_sibling = new_array(int, count),
		.order = new_array(int, count),
		.depth = new_array(int, count),
	};

	for (int i = 0; i <= count; i++)
		outline.first_child[i] = NO_SHARE;
	for (int i = count - 1; i >= 0; i--)
	{
		int id = outline.by_name[i]->id;
		int *first = &outline.first_child[parent_of(rows, id) + 1];

		outline.next_sibling[id] = *first;
		*first = id;
	}

	for (int id = outline.first_child[0], depth = 1; id != NO_SHARE;)
	{
		CHECK_FOR_INTERRUPTS();
		outline.order[outline.reached++] = id;
		outline.depth[id] = depth;
		if (outline.first_child[id + 1] != NO_SHARE)
		{
			id = outline.first_child[id + 1];
			depth++;
			continue;
		}
		for (; depth > 1 && outline.next_sibling[id] == NO_SHARE; depth--)
			id = parent_of(rows, id);
		id = outline.next_sibling[id];
	}
	return outline;
}

static const char *
describe_cycle(const NameTable *rows, int start)
{
	StringInfoData text;
	int id = start, length = 0;

	initStringInfo(&text);
	appendStringInfo(&text, "\"%s\" is in a cycle:", name_of(rows, start));
	do
	{
		id = parent_of(rows, id);
		if (++length <= MAX_LISTED)
			appendStringInfo(&text, " under \"%s\"", name_of(rows, id));
	} while (id != start);
	if (length > MAX_LISTED)
		appendStringInfo(&text, " and %d more", length - MAX_LISTED);
	return text.data;
}

/* A row that the top level does not reach is in a cycle or below one. */
static void
find_cycles(const RowOutline *outline, Faults *faults)
{
	int count = outline->rows->entries.count;
	int *seen_in = new_array(int, count);

	for (int climb = 1; climb <= count; climb++)
	{
		int id = outline->by_name[climb - 1]->id;

		CHECK_FOR_INTERRUPTS();
		if (outline->depth[id] > 0)
			continue;
		for (; seen_in[id] == 0; id = parent_of(outline->rows, id))
			seen_in[id] = climb;
		if (seen_in[id] == climb)
			*vector_push(*faults) = describe_cycle(outline->rows, id);
	}
}

static void
check_faults(const ShareTreeBuilder *builder, const RowOutline *outline)
{
	const NameTable *rows = &builder->rows;
	Faults faults = {0};
	StringInfoData list;

	for (int i = 0; i < builder->faults.count; i++)
		*vector_push(faults) = builder->faults.items[i];
	for (int id = 0; id < rows->entries.count; id++)
	{
		int parent = parent_of(rows, id);

		CHECK_FOR_INTERRUPTS();
		if (parent != NO_SHARE && !row_of(rows, parent)->defined)
			*vector_push(faults) = psprintf("\"%s\" has the missing parent \"%s\"",
											name_of(rows, id), name_of(rows, parent));
	}
	find_cycles(outline, &faults);
	if (faults.count == 0)
		return;

	faults.count = sort_distinct(faults.items, faults.count);
	initStringInfo(&list);
	for (int i = 0; i < Min(faults.count, MAX_LISTED); i++)
		appendStringInfo(&list, "%s%s", i > 0 ? "; " : "", faults.items[i]);
	if (faults.count > MAX_LISTED)
		appendStringInfo(&list, "; and %d more", faults.count - MAX_LISTED);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid share tree%s%s: %s", builder->when ? " " : "",
				   builder->when ? builder->when : "", list.data),
			errhint("Each share needs a name of its own, a finite weight of zero or more, and a "
					"parent that leads to the top level."));
}

static void
check_depth(const RowOutline *outline)
{
	for (int i = 0; i < outline->reached; i++)
		if (outline->depth[outline->order[i]] > MAX_SHARE_DEPTH)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("share \"%s\" is too deep: a share tree has at most %d levels",
						   name_of(outline->rows, outline->order[i]), MAX_SHARE_DEPTH));
}

static void
index_share(ShareTree *tree, int share)
{
	int32 *index = unconstify(int32 *, share_tree_index(tree));
	uint32 slot = name_hash(share_name(tree, share), tree->nodes[share].name_length);

	while (index[slot & tree->index_mask] != 0)
		slot++;
	index[slot & tree->index_mask] = share + 1;
}

/* With the zero byte after each. */
static size_t
size_of_names(const NameTable *names)
{
	size_t size = 0;

	for (int id = 0; id < names->entries.count; id++)
		size += names->entries.items[id]->length + 1;
	return size;
}

/* The size of a tree with its quotas, from that without them. */
static size_t
size_with_quotas(const ShareTreeBuilder *builder, size_t size)
{
	if (builder->quotas.count == 0)
		return size;
	return TYPEALIGN(sizeof(int64), size + size_of_names(&builder->resources)) +
		   builder->quotas.count * sizeof(StoredQuota) + sizeof(int64);
}

/* The resources' names go from the offset `name` on, in the order of their first use. */
static void
lay_out_quotas(ShareTree *tree, const ShareTreeBuilder *builder, const int *order, size_t name)
{
	int64 *count = (int64 *) value_end(tree) - 1;
	StoredQuota *next = (StoredQuota *) count - builder->quotas.count;
	int32 *offsets = new_array(int32, builder->resources.entries.count);

	*count = builder->quotas.count;
	for (int share = 0; share < tree->count; share++)
	{
		const ShareRow *row = row_of(&builder->rows, order[share]);

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < row->quota_count; i++)
		{
			StoredQuota quota = builder->quotas.items[row->first_quota + i];
			const NameEntry *resource = builder->resources.entries.items[quota.resource];

			if (offsets[resource->id] == 0)
			{
				offsets[resource->id] = (int32) name;
				memcpy((char *) tree + name, resource->name, resource->length);
				name += resource->length + 1;
			}
			quota.share = share;
			quota.resource = offsets[resource->id];
			*next++ = quota;
		}
	}
	pfree(offsets);
}

static ShareTree *
lay_out(const ShareTreeBuilder *builder, const RowOutline *outline)
{
	const NameTable *rows = outline->rows;
	int count = outline->reached;
	uint32 slots = pg_nextpower2_32(2 * count + 1);
	size_t name = offsetof(ShareTree, nodes) + count * sizeof(ShareNode) + slots * sizeof(int32);
	size_t plain_size = name + size_of_names(rows);
	int *position = new_array(int, count);
	ShareTree *tree = value_new(&share_tree_type, size_with_quotas(builder, plain_size));

	tree->count = count;
	tree->index_mask = slots - 1;
	for (int i = 0; i < count; i++)
	{
		const NameEntry *entry = rows->entries.items[outline->order[i]];
		const ShareRow *row = name_payload(rows, entry);
		int parent = row->parent ? position[row->parent->id] : NO_SHARE;
		bool parent_inherits = parent != NO_SHARE && tree->nodes[parent].inherit;

		CHECK_FOR_INTERRUPTS();
		position[entry->id] = i;
		tree->nodes[i] = (ShareNode){
			.weight = row->weight + 0.0,
			.min = row->min,
			.max = row->max,
			.priority = row->priority,
			.parent = parent,
			.host = parent_inherits ? tree->nodes[parent].host : parent,
			.end = i + 1,
			.name = (int32) name,
			.name_length = entry->length,
			.depth = (int16) outline->depth[entry->id],
			.user = row->user,
			.inherit = row->inherit,
		};
		memcpy((char *) tree + name, entry->name, entry->length);
		name += entry->length + 1;
		index_share(tree, i);
	}
	for (int i = count - 1; i >= 0; i--)
		if (tree->nodes[i].parent != NO_SHARE)
		{
			ShareNode *parent = &tree->nodes[tree->nodes[i].parent];

			parent->end = Max(parent->end, tree->nodes[i].end);
		}
	pfree(position);

	if (builder->quotas.count > 0)
		lay_out_quotas(tree, builder, outline->order, plain_size);
	else
		tree->header.version = PLAIN_TREE_FORMAT;
	return tree;
}

/* Split 100 percent down the tree, then give each inheriting branch its children's sum. */
static void
normalize(ShareTree *tree)
{
	ShareFamilies families = share_families(tree);
	double *percent = new_array(double, tree->count);

	for (int host = NO_SHARE; host < tree->count; host++)
	{
		CHECK_FOR_INTERRUPTS();
		share_family_split(tree, share_family(&families, host),
						   host == NO_SHARE ? 100 : percent[host], percent);
	}
	share_sum_dissolved(tree, percent);
	for (int i = 0; i < tree->count; i++)
		tree->nodes[i].percent = percent[i];
}

ShareTree *
share_tree_build(const ShareTreeBuilder *builder)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	RowOutline outline = outline_rows(&builder->rows);

	check_faults(builder, &outline);
	check_depth(&outline);
	MemoryContextSwitchTo(caller);

	ShareTree *tree = lay_out(builder, &outline);

	MemoryContextReset(scratch);
	MemoryContextSwitchTo(scratch);
	normalize(tree);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return tree;
}

ShareTree *
share_tree_change(const ShareTree *tree, int share, const ShareSettings *settings)
{
	ShareTreeBuilder *builder = share_tree_builder();

	for (int i = 0; i < tree->count; i++)
	{
		ShareSettings own = share_settings(tree, i);

		CHECK_FOR_INTERRUPTS();
		share_tree_add(builder, span_of(share_name(tree, i)),
					   span_of(share_name(tree, tree->nodes[i].parent)),
					   i == share ? settings : &own);
	}
	return share_tree_build(builder);
}
