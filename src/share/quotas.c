/* The tree's option "resources": {"gpu":{"min":4,"max":8,"lend":2},"memory":{"min":"64G"}} */
#include "share/tree.h"

#include "resource/resources.h"

static const char *const bound_names[] = {"min", "max", "lend", NULL};

static int64
read_bound(const JsonNode *node, const char *spelling, const char *resource)
{
	ResourceReader reader = {.type = &resources_type};

	if (!json_given(node))
		return NO_BOUND;
	if (node->kind != JSON_STRING)
		json_amount(node);
	resource_read_part(&reader, span_of(spelling), span_of(node->text));
	return resources_get(&reader.value, resource);
}

static ShareQuota *
enter_quota(ShareQuotas *quotas, const JsonNode *member)
{
	const char *name = resource_canonical_name(span_of(member->key));
	int position = 0;

	if (!resource_is_compared(name) || strcmp(name, "labels") == 0 || strcmp(name, "version") == 0)
		json_fail(member, "\"%s\" is nothing that shares compete for", name);
	while (position < quotas->count && strcmp(quotas->items[position].resource, name) < 0)
		position++;
	if (position < quotas->count && strcmp(quotas->items[position].resource, name) == 0)
		return &quotas->items[position];
	if (quotas->count == MAX_RESOURCE_NAMES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a share has bounds for at most %d resources", MAX_RESOURCE_NAMES));
	*vector_insert(*quotas, position) = (ShareQuota){name, {NO_BOUND, NO_BOUND, NO_BOUND}};
	return &quotas->items[position];
}

static void
apply_bounds(ShareQuota *quota, const JsonNode *object)
{
	const JsonNode *members[BOUNDS] = {0};
	int64 *bounds = quota->bounds;

	if (json_given(object))
		json_members(object, bound_names, 0, members);
	for (int bound = 0; bound < BOUNDS; bound++)
		if (members[bound] || !json_given(object))
			bounds[bound] = read_bound(members[bound], object->key, quota->resource);
	if (bounds[BOUND_LEND] > Max(bounds[BOUND_MIN], 0))
		json_fail(object, "the \"lend\" of \"%s\" is more than its \"min\"", quota->resource);
}

void
share_quotas_apply(ShareQuotas *quotas, const JsonNode *option)
{
	if (!json_given(option))
	{
		quotas->count = 0;
		return;
	}
	json_foreach(member, json_expect(option, JSON_OBJECT))
	{
		ShareQuota *quota = enter_quota(quotas, member);
		int position = (int) (quota - quotas->items);

		CHECK_FOR_INTERRUPTS();
		apply_bounds(quota, member);
		if (quota->bounds[BOUND_MIN] == NO_BOUND && quota->bounds[BOUND_MAX] == NO_BOUND &&
			quota->bounds[BOUND_LEND] == NO_BOUND)
			vector_remove(*quotas, position);
	}
}

static void
print_bound(StringInfo out, const char *key, const char *resource, int64 amount)
{
	if (amount == 0)
		return json_write_integer(out, key, 0);

	/* As a value of resources prints it, after the name. */
	Resources value = {0};

	*resources_place(&value, resource) = amount;

	const char *text = strrchr(resources_text(&value).data, '=') + 1;

	if (resource_is_size(resource))
		return json_write_string(out, key, text);
	json_write_key(out, key);
	appendStringInfoString(out, text);
}

void
share_quotas_print(StringInfo out, const ShareQuotas *quotas)
{
	json_write_open(out, "resources", '{');
	for (const ShareQuota *quota = quotas->items; quota < quotas->items + quotas->count; quota++)
	{
		json_write_open(out, resource_printed_name(quota->resource), '{');
		for (int bound = 0; bound < BOUNDS; bound++)
			if (quota->bounds[bound] != NO_BOUND)
				print_bound(out, bound_names[bound], quota->resource, quota->bounds[bound]);
		appendStringInfoChar(out, '}');
	}
	appendStringInfoChar(out, '}');
}

static int
first_quota(StoredQuotas stored, int share)
{
	int low = 0, high = stored.count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (stored.items[middle].share < share)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

ShareQuotas
share_quotas(const ShareTree *tree, int share)
{
	StoredQuotas stored = share_tree_quotas(tree);
	ShareQuotas quotas = {0};

	for (int i = first_quota(stored, share); i < stored.count && stored.items[i].share == share;
		 i++)
	{
		ShareQuota *quota = vector_push(quotas);

		quota->resource = (const char *) tree + stored.items[i].resource;
		memcpy(quota->bounds, stored.items[i].bounds, sizeof(quota->bounds));
	}
	return quotas;
}
