/*
 * Building and opening a pool, and its text form:
 * {"nodes":[{"name":"c01","available":"cpu=32,memory=125G"}]}
 */
#include "resource/pool.h"

#include "common/name_table.h"

typedef struct StoredPool
{
	DigestedHeader header;
	int32 nodes;
	int32 shapes;
	char rest[FLEXIBLE_ARRAY_MEMBER];
} StoredPool;

typedef struct PoolBuilder
{
	NameTable nodes;  /* the payload is the id of its shape */
	NameTable shapes; /* by their stored bytes */
} PoolBuilder;

void *
pool_builder(void)
{
	PoolBuilder *builder = palloc(sizeof(PoolBuilder));

	name_table_init(&builder->nodes, sizeof(int));
	name_table_init(&builder->shapes, 0);
	return builder;
}

void
pool_add(void *state, Span node, const void *available)
{
	PoolBuilder *builder = state;

	if (node.data == NULL || available == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				node.data ? errmsg("node %s has NULL for its resources", quoted(node))
						  : errmsg("a node has a NULL name"),
				errhint("Leave such rows out with WHERE."));
	if (builder->nodes.entries.count == MAX_POOL_NODES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a resource pool holds at most %d nodes", MAX_POOL_NODES));
	if (name_table_find(&builder->nodes, node))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("node %s is given twice", quoted(node)),
				errhint("A node that is in several partitions must still be listed once."));

	int *shape = name_payload(&builder->nodes, name_table_insert(&builder->nodes, node));

	*shape = name_table_enter(&builder->shapes, (Span){available, (int) VARSIZE(available)})->id;
}

void *
pool_build(void *state)
{
	const PoolBuilder *builder = state;
	NameEntry **nodes = name_table_sorted(&builder->nodes);
	NameEntry **shapes = name_table_sorted(&builder->shapes);
	int32 *positions = new_array(int32, builder->shapes.entries.count);
	StringInfoData out;

	value_begin(&out, offsetof(StoredPool, rest));
	((StoredPool *) out.data)->nodes = builder->nodes.entries.count;
	((StoredPool *) out.data)->shapes = builder->shapes.entries.count;
	for (int i = 0; i < builder->shapes.entries.count; i++)
	{
		positions[shapes[i]->id] = i;
		value_append(&out, shapes[i]->name, shapes[i]->length);
		value_append(&out, &(int64){0}, (int) MAXALIGN(out.len) - out.len);
	}
	for (int i = 0; i < builder->nodes.entries.count; i++)
	{
		value_write_name(&out, name_table_name(&builder->nodes, nodes[i]));
		value_write(&out, positions[*(int *) name_payload(&builder->nodes, nodes[i])]);
	}
	return value_finish(&out, &resource_pool_type);
}

Pool *
pool_open(const void *value)
{
	const StoredPool *stored = value;
	const char *next = stored->rest;
	Pool *pool = palloc(sizeof(Pool));

	*pool = (Pool){stored->nodes, stored->shapes, new_array(PoolNode, stored->nodes),
				   new_array(PoolShape, stored->shapes)};
	for (int i = 0; i < pool->shape_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		pool->shapes[i].stored = next;
		resources_unpack(next, &pool->shapes[i].available);
		next += MAXALIGN(VARSIZE(next));
	}
	for (int i = 0; i < pool->node_count; i++)
	{
		pool->nodes[i].name = value_read_name(&next).data;
		value_read(next, pool->nodes[i].shape);
		pool->shapes[pool->nodes[i].shape].copies++;
	}
	return pool;
}

static void
read_node(const JsonNode *record, void *builder)
{
	const JsonNode *members[2];

	json_members(record, (const char *[]){"name", "available", NULL}, 2, members);
	pool_add(builder, span_of(json_string(members[0])),
			 resources_type.parse(json_string(members[1])));
}

static void *
parse_pool(const char *text)
{
	return value_parse_list(text, &resource_pool_type, "nodes", pool_builder, read_node,
							pool_build);
}

static void
print_pool(StringInfo out, const void *stored)
{
	const Pool *pool = pool_open(stored);
	StringInfoData available;

	initStringInfo(&available);
	appendStringInfoString(out, "{\"nodes\":[");
	for (int i = 0; i < pool->node_count; i++)
	{
		resetStringInfo(&available);
		resources_print(&available, &pool->shapes[pool->nodes[i].shape].available);
		json_write_open(out, NULL, '{');
		json_write_string(out, "name", pool->nodes[i].name);
		json_write_string(out, "available", available.data);
		appendStringInfoChar(out, '}');
	}
	appendStringInfoString(out, "]}");
}

const ValueType resource_pool_type = {"resource_pool", 1, parse_pool, print_pool, .digested = true};
