#include "answer/tune_targets.h"

#include "answer/asked.h"
#include "share/status.h"

#define MOST_SUGGESTED 5

/* If the text after an equals sign is a percent that ends a target, return what follows that; else NULL. */
static const char *
take_percent(const char *text, double *percent)
{
	text += strspn(text, " \t");

	Span number = {text, (int) strspn(text, "0123456789.")};
	const char *rest = text + number.length;

	rest += strspn(rest, " \t");
	rest += *rest == '%';
	rest += strspn(rest, " \t");
	if (number.length == 0 || (*rest != ',' && *rest != '\0') || !span_to_float(number, percent))
		return NULL;
	return rest + (*rest == ',');
}

/* A name may have commas and equals signs of its own, so a target ends with its number. */
static void
read_targets(const Question *question, const char *typed, NameTable *targets)
{
	for (const char *start = typed; *start;)
	{
		const char *sign = strchr(start + 1, '='), *rest = NULL;
		double percent = 0;

		CHECK_FOR_INTERRUPTS();
		for (; sign; sign = strchr(sign + 1, '='))
		{
			rest = take_percent(sign + 1, &percent);
			if (rest)
				break;
		}
		if (rest == NULL)
			refuse("%s is \"%s\", which is not SHARE=PERCENT, such as physics=35",
				   option_name(question, OPTION_TARGET), typed);

		Span name = span_trim((Span){start, (int) (sign - start)});

		if (name_table_find(targets, name))
			refuse("%s names \"%.*s\" twice", option_name(question, OPTION_TARGET),
				   SPAN_FORMAT(name));
		*(double *) name_payload(targets, name_table_insert(targets, name)) = percent;
		start = rest;
	}
}

NameTable
targets_of(const Question *question)
{
	Strings typed = option_items(question, OPTION_TARGET);
	NameTable targets;

	if (typed.count == 0)
		refuse("tune needs %s, such as physics=35",
			   spelt_for(question, "a --target", option_name(question, OPTION_TARGET)));
	name_table_init(&targets, sizeof(double));
	for (int i = 0; i < typed.count; i++)
		read_targets(question, typed.items[i], &targets);
	return targets;
}

/* A target may be in another letter case than its share, or be one part of account/user. */
static bool
may_mean(const char *typed, const char *share)
{
	bool found = span_is(span_of(share), typed);

	for (Span rest = span_of(share); rest.data && !found;)
		found = span_is(span_split(&rest, '/'), typed);
	return found;
}

static void
refuse_target(const Question *question, const ShareTree *tree, const char *name)
{
	const char *meant = NULL;

	for (int share = 0, found = 0; share < tree->count && found < MOST_SUGGESTED; share++)
	{
		const char *own = share_name(tree, share);

		if (!may_mean(name, own))
			continue;
		meant = meant ? psprintf("%s or %s", meant, own) : own;
		found++;
	}
	refuse("%s: there is no share \"%s\" in the tree%s", option_name(question, OPTION_TARGET), name,
		   meant ? psprintf(". Did you mean %s?", meant) : "");
}

const ShareUsage *
targets_in(const Question *question, const ShareTree *tree)
{
	NameTable targets = targets_of(question);
	UsageState *usage = usage_create();

	for (int i = 0; i < targets.entries.count; i++)
	{
		const NameEntry *target = targets.entries.items[i];

		if (share_find(tree, (Span){target->name, target->length}) == NO_SHARE)
			refuse_target(question, tree, target->name);
		usage_add(usage, (Span){target->name, target->length}, span_of(DEFAULT_STATUS),
				  *(double *) name_payload(&targets, target));
	}
	return usage_flatten(usage);
}
