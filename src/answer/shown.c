#include "answer/shown.h"

#include "answer/input/accounts.h"
#include "job/charge.h"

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

void
refuse_under(const Question *question, const char *when)
{
	refuse("%s is \"%s\", which is not a share of the tree%s", option_name(question, OPTION_UNDER),
		   option(question, OPTION_UNDER), when);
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
