/*
 * The tree that qconf -sstree prints. A job is charged to project/user, or to its user if it has no
 * project, so the nodes are named in that way, whatever groupings lie between.
 */
#include "read/gridengine/gridengine.h"

#include "common/name_table.h"
#include "share/tree.h"

typedef struct TreeNode
{
	int64 line;
	Span id;
	Span name;
	int64 shares;
	bool is_project;
	Span children; /* their ids, with commas or blanks between */
	bool has_children;
	struct TreeNode *parent;
	int depth;	  /* 1 for the root; 0 until it is reached from there */
	Span project; /* that it lies in */
	Span share;
} TreeNode;

typedef VECTOR(TreeNode *) TreeNodes;

static Span
take_key(Span *line)
{
	Span key = span_trim(span_split(line, '='));

	*line = span_trim(*line);
	return key;
}

bool
gridengine_recognize_shares(Span line, Lines *lines)
{
	int64 id;

	if (!span_is(take_key(&line), "id") || !span_to_integer(line, &id) ||
		!lines_next_filled(lines, &line))
		return false;

	Span key = take_key(&line);

	return span_is(key, "name") || span_is(key, "type") || span_is(key, "shares") ||
		   span_is(key, "childnodes");
}

/* A backslash at its end continues a line. */
static Span
whole_line(Lines *lines, Span line)
{
	StringInfoData whole;

	if (line.data[line.length - 1] != '\\')
		return line;
	initStringInfo(&whole);
	while (line.length > 0 && line.data[line.length - 1] == '\\')
	{
		appendBinaryStringInfo(&whole, line.data, line.length - 1);
		appendStringInfoChar(&whole, ' ');
		line = lines_next(lines, &line) ? span_trim(line) : span_of("");
	}
	appendBinaryStringInfo(&whole, line.data, line.length);
	return (Span){whole.data, whole.len};
}

static TreeNode *
begin_node(NameTable *ids, Span id, int64 line)
{
	if (batch_count("id", id) == NO_COUNT)
		refuse_value("id", id, "a count");
	if (name_table_find(ids, id))
		refuse_file("two nodes have the id %s", quoted(id));

	TreeNode *node = name_payload(ids, name_table_insert(ids, id));

	*node = (TreeNode){.line = line, .id = id, .shares = NO_COUNT};
	return node;
}

static TreeNodes
read_nodes(Lines *lines, NameTable *ids)
{
	TreeNodes nodes = {0};
	TreeNode *node = NULL;

	for (Span line; lines_next_filled(lines, &line);)
	{
		line = span_trim(line);
		if (line.data[0] == '#')
			continue;

		Span value = whole_line(lines, line), key = take_key(&value);

		if (span_is(key, "id"))
		{
			node = begin_node(ids, value, lines->current);
			*vector_push(nodes) = node;
		}
		else if (node == NULL || value.data == NULL)
			refuse_file("the line is not one of a node, such as id=1 or shares=10");
		else if (span_is(key, "name"))
			node->name = value;
		else if (span_is(key, "type"))
			node->is_project = batch_count("type", value) == 1;
		else if (span_is(key, "shares"))
			node->shares = batch_count("shares", value);
		else if (span_is(key, "childnodes"))
			node->children = span_is(value, "NONE") ? (Span){0} : value;
	}
	return nodes;
}

static void
adopt(TreeNode *parent, Span id, NameTable *ids, TreeNodes *reached)
{
	NameEntry *entry = name_table_find(ids, id);
	TreeNode *child = entry ? name_payload(ids, entry) : NULL;

	CHECK_FOR_INTERRUPTS();
	if (child == NULL)
		refuse_file("no node has the id %s of a child", quoted(id));
	if (child->depth > 0)
		refuse_file("the child %s has a place in the tree already", quoted(id));
	if (parent->depth > MAX_SHARE_DEPTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the tree has more than %d levels", MAX_SHARE_DEPTH));
	parent->has_children = true;
	child->parent = parent;
	child->depth = parent->depth + 1;
	child->project = parent->is_project && parent->parent ? parent->name : parent->project;
	*vector_push(*reached) = child;
}

/* The first node is the root. In the result, parents come before their children. */
static TreeNodes
link_nodes(Lines *lines, TreeNodes nodes, NameTable *ids)
{
	TreeNodes reached = {0};

	nodes.items[0]->depth = 1;
	*vector_push(reached) = nodes.items[0];
	for (int i = 0; i < reached.count; i++)
	{
		TreeNode *node = reached.items[i];

		lines->current = node->line;
		if (node->name.length == 0 || node->shares == NO_COUNT)
			refuse_file("the node has no %s", node->name.length == 0 ? "name" : "shares");
		for (Span rest = node->children; rest.length > 0;)
		{
			Span part = span_split(&rest, ',');

			for (Span id = take_word(&part); id.length > 0; id = take_word(&part))
				adopt(node, id, ids, &reached);
		}
	}
	for (int i = 0; i < nodes.count; i++)
		if (nodes.items[i]->depth == 0)
		{
			lines->current = nodes.items[i]->line;
			refuse_file("the node does not descend from the root");
		}
	return reached;
}

static bool
is_user(const TreeNode *node)
{
	return !node->is_project && !node->has_children;
}

/* Unless the node has a name already, or another node has this one. */
static void
claim_name(TreeNode *node, Span name, NameTable *names)
{
	CHECK_FOR_INTERRUPTS();
	if (node->share.data || name_table_find(names, name))
		return;
	name_table_insert(names, name);
	node->share = name;
}

/* The name that jobs would look for. */
static Span
plain_name(const TreeNode *node)
{
	if (node->is_project || node->project.data == NULL)
		return node->name;
	return span_join(node->project, '/', node->name);
}

/* Projects choose first, and then users. A name that is taken gets the parent's, or else the id. */
static void
name_nodes(TreeNodes nodes)
{
	NameTable names;

	name_table_init(&names, 0);
	nodes.items[0]->share = nodes.items[0]->name;
	for (int i = 1; i < nodes.count; i++)
		if (nodes.items[i]->is_project)
			claim_name(nodes.items[i], plain_name(nodes.items[i]), &names);
	for (int i = 1; i < nodes.count; i++)
		if (is_user(nodes.items[i]))
			claim_name(nodes.items[i], plain_name(nodes.items[i]), &names);
	for (int i = 1; i < nodes.count; i++)
	{
		TreeNode *node = nodes.items[i];

		claim_name(node, plain_name(node), &names);
		if (node->share.data == NULL)
			claim_name(node, span_join(node->parent->share, '/', node->name), &names);
		if (node->share.data == NULL)
			node->share = span_join(plain_name(node), '#', node->id);
	}
}

ShareRecords
gridengine_read_shares(Reader *reader)
{
	ShareRecords shares = {0};
	NameTable ids;

	name_table_init(&ids, sizeof(TreeNode));

	TreeNodes nodes = read_nodes(&reader->lines, &ids);

	if (nodes.count == 0)
		return shares;
	nodes = link_nodes(&reader->lines, nodes, &ids);
	name_nodes(nodes);
	for (int i = 1; i < nodes.count; i++)
	{
		const TreeNode *node = nodes.items[i];
		Span parent = node->parent->parent ? node->parent->share : (Span){0};
		ShareRecord *share = vector_push(shares);

		*share = plain_share(node->share, parent, (double) node->shares);

		/* A leaf "default" stands for each unlisted user. Here it is one share, and nothing is charged to it. */
		if (is_user(node) && !span_is(node->name, "default"))
			share->options = span_of("{\"user\":true}");
	}
	return shares;
}
