#include "answer/shown.h"

#include "answer/input/accounts.h"
#include "job/charge.h"
#include "sim/nodes/words.h"

Shown
shown_under(const ShareTree *charged_in, const ShareTree *tree, const char *top)
{
	if (top == NULL)
		return (Shown){0};
	return (Shown){charged_in, tree, share_find(tree, span_of(top))};
}

Shown
shown_stray(const ShareTree *charged_in, const char *account)
{
	return (Shown){charged_in, tree_of_stray(account), 0};
}

/* The shares of that user, and those whose names differ only in case. */
static FewNames
names_like(const ShareTree *tree, const char *typed)
{
	FewNames like = {0};

	for (int share = 0; tree && share < tree->count; share++)
	{
		const char *name = share_name(tree, share), *slash = strrchr(name, '/');

		if (pg_strcasecmp(name, typed) == 0 || (slash && pg_strcasecmp(slash + 1, typed) == 0))
			few_add(&like, name);
	}
	return like;
}

void
refuse_under(const Question *question, const ShareTree *tree, const char *when)
{
	const char *under = option(question, OPTION_UNDER);

	/* In SQL, a function with its owner's rights may be asking for someone who must not see other shares. */
	FewNames like = names_like(question->options.by_command ? tree : NULL, under);

	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s is \"%s\", which is not a share of the tree%s",
				   option_name(question, OPTION_UNDER), under, when),
			like.count > 0 ? errhint("The tree has %s.", few_in_words(like)) : 0);
}

bool
share_is_shown(const Shown *shown, Span name)
{
	if (shown->tree == NULL)
		return true;

	int share = share_find(shown->tree, name);

	return share != NO_SHARE && shown->top != NO_SHARE &&
		   share_is_within(shown->tree, share, shown->top);
}

bool
key_is_shown(const Shown *shown, Span key)
{
	if (shown->tree == NULL)
		return true;

	JobRecord job = job_of_key(key);
	Span name = charged_share(shown->charged_in, &job);

	if (share_find(shown->charged_in, name) == NO_SHARE)
		name = account_or_share(&job);
	return share_is_shown(shown, name.data ? name : span_of(NO_SHARE_NAME));
}

bool
share_is_under(const ShareTree *tree, const char *name, const char *top)
{
	Shown shown = shown_under(tree, tree, top);

	return share_is_shown(&shown, span_of(name));
}
