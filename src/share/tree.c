/* Looking shares up in a tree. */
#include "share/tree.h"

int
share_find(const ShareTree *tree, Span name)
{
	const int32 *index = share_tree_index(tree);

	if (name.data == NULL)
		return NO_SHARE;

	for (uint32 slot = name_hash(name.data, name.length);; slot++)
	{
		int share = index[slot & tree->index_mask] - 1;

		if (share == NO_SHARE || share_has_name(tree, share, name))
			return share;
	}
}

int
share_require(const ShareTree *tree, Span name)
{
	int share = share_find(tree, name);

	if (share == NO_SHARE)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("share %s is not in the tree", quoted(name)),
				errhint("share_nodes(tree) lists the names. They are case-sensitive."));
	return share;
}

ShareSettings
share_settings(const ShareTree *tree, int share)
{
	const ShareNode *node = &tree->nodes[share];

	return (ShareSettings){
		.weight = node->weight,
		.min = node->min,
		.max = node->max,
		.priority = node->priority,
		.user = node->user,
		.inherit = node->inherit,
		.quotas = share_quotas(tree, share),
	};
}
