#include "answer/input/accounts.h"

const ShareTree *
tree_of_stray(const char *name)
{
	ShareTreeBuilder *builder = share_tree_builder();
	ShareSettings settings = DEFAULT_SHARE_SETTINGS;

	settings.weight = 1;
	share_tree_add(builder, span_of(name), (Span){0}, &settings);
	return share_tree_build(builder);
}

const ShareTree *
tree_of_accounts(const NameTable *keys)
{
	ShareTreeBuilder *builder = share_tree_builder();
	NameTable names; /* the payload is the parent's name */

	name_table_init(&names, sizeof(Span));
	for (int i = 0; i < keys->entries.count; i++)
	{
		JobRecord job = job_of_key(name_table_name(keys, keys->entries.items[i]));
		Span account = account_or_share(&job);

		CHECK_FOR_INTERRUPTS();
		if (account.data)
			name_table_enter(&names, account);
		if (account.length < job.share.length)
			*(Span *) name_payload(&names, name_table_enter(&names, job.share)) = account;
	}
	for (int i = 0; i < names.entries.count; i++)
	{
		const NameEntry *entry = names.entries.items[i];
		Span parent = *(Span *) name_payload(&names, entry);
		ShareSettings settings = DEFAULT_SHARE_SETTINGS;

		settings.weight = 1;
		share_tree_add(builder, name_table_name(&names, entry), parent, &settings);
	}
	return share_tree_build(builder);
}

bool
share_is_of_user(const ShareTree *tree, int share)
{
	const ShareNode *node = &tree->nodes[share];

	if (node->user || node->parent == NO_SHARE || !share_is_leaf(tree, share))
		return node->user;

	const char *name = share_name(tree, share);
	int length = tree->nodes[node->parent].name_length;

	return strncmp(name, share_name(tree, node->parent), length) == 0 && name[length] == '/';
}
