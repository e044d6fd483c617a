/*
 * A tree's text form, the rows that make it:
 * {"shares":[{"name":"a","parent":null,"weight":1,"options":{"min":2}}]}
 */
#include "share/tree.h"

void
share_settings_apply(ShareSettings *settings, const JsonNode *options)
{
	enum
	{
		MIN,
		MAX,
		PRIORITY,
		USER,
		INHERIT,
		RESOURCES,
		KEYS
	};
	static const char *const keys[] = {"min",	  "max",	   "priority", "user",
									   "inherit", "resources", NULL};
	const JsonNode *members[KEYS];

	if (!json_given(options))
		return;

	json_members(options, keys, 0, members);
	if (members[MIN])
		settings->min = json_given(members[MIN]) ? json_amount(members[MIN]) : 0;
	if (members[MAX])
		settings->max = json_given(members[MAX]) ? json_amount(members[MAX]) : INFINITY;
	if (members[PRIORITY])
		settings->priority = json_given(members[PRIORITY]) ? json_integer(members[PRIORITY]) : 0;
	if (members[USER])
		settings->user = json_flag(members[USER]);
	if (members[INHERIT])
		settings->inherit = json_flag(members[INHERIT]);
	if (members[RESOURCES])
		share_quotas_apply(&settings->quotas, members[RESOURCES]);
}

static void
read_share(const JsonNode *record, void *builder)
{
	enum
	{
		NAME,
		PARENT,
		WEIGHT,
		OPTIONS,
		KEYS
	};
	static const char *const keys[] = {"name", "parent", "weight", "options", NULL};
	const JsonNode *members[KEYS];
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	json_members(record, keys, 1, members);
	if (json_given(members[WEIGHT]))
		settings.weight = json_float(members[WEIGHT]);
	share_settings_apply(&settings, members[OPTIONS]);
	share_tree_add(builder, span_of(json_string_or_null(members[NAME])),
				   span_of(json_string_or_null(members[PARENT])), &settings);
}

static void *
build_tree(void *builder)
{
	return share_tree_build(builder);
}

static void *
parse_tree(const char *text)
{
	return value_parse_list(text, &share_tree_type, "shares", share_tree_builder, read_share,
							build_tree);
}

static void
print_options(StringInfo out, const ShareNode *node, ShareQuotas quotas)
{
	if (quotas.count == 0 && node->min == 0 && isinf(node->max) && node->priority == 0 &&
		!node->user && !node->inherit)
		return;

	json_write_open(out, "options", '{');
	if (node->min != 0)
		json_write_float(out, "min", node->min);
	if (!isinf(node->max))
		json_write_float(out, "max", node->max);
	if (node->priority != 0)
		json_write_integer(out, "priority", node->priority);
	if (node->user)
		json_write_true(out, "user");
	if (node->inherit)
		json_write_true(out, "inherit");
	if (quotas.count > 0)
		share_quotas_print(out, &quotas);
	appendStringInfoChar(out, '}');
}

static void
print_tree(StringInfo out, const void *value)
{
	const ShareTree *tree = value;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	appendStringInfoString(out, "{\"shares\":[");
	for (int i = 0; i < tree->count; i++)
	{
		const ShareNode *node = &tree->nodes[i];

		json_write_open(out, NULL, '{');
		json_write_string(out, "name", share_name(tree, i));
		json_write_string(out, "parent", share_name(tree, node->parent));
		if (!isnan(node->weight))
			json_write_float(out, "weight", node->weight);
		print_options(out, node, share_quotas(tree, i));
		appendStringInfoChar(out, '}');
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	appendStringInfoString(out, "]}");
}

const ValueType share_tree_type = {"share_tree", 2, parse_tree, print_tree};
