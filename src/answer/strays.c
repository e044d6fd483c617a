/* Jobs whose shares the tree lacks, where that looks like a slip. */
#include "answer/caveats.h"

#include "catalog/pg_collation.h"
#include "common/string.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/formatting.h"

#include "answer/budgets.h"
#include "answer/study_figures.h"
#include "job/charge.h"

/* A caveat names so many shares of grants at most. */
#define MOST_NAMED 5

/* A name without what a reader would overlook. Only a UTF-8 database knows Unicode's forms. */
static Span
plain_name(const char *name)
{
	if (GetDatabaseEncoding() == PG_UTF8 && !pg_is_ascii(name))
	{
		Datum normal = DirectFunctionCall2(unicode_normalize_func, CStringGetTextDatum(name),
										   CStringGetTextDatum("NFKC"));

		name = TextDatumGetCString(normal);
	}

	Span plain = span_of(name + strspn(name, " ."));

	while (plain.length > 0 && strchr(" .", plain.data[plain.length - 1]))
		plain.length--;
	return span_of(str_tolower(plain.data, plain.length, DEFAULT_COLLATION_OID));
}

/* Returns whether there are any. */
static bool
check_misspelt(Question *question, const Ledger *ledger)
{
	const ShareTree *tree = ledger->tree;
	const char *under = option(question, OPTION_UNDER), *stray = NULL, *meant = NULL;
	int first = under ? share_find(tree, span_of(under)) : 0, count = 0;
	NameEntry **strays = name_table_sorted(&ledger->unknown);
	NameTable known;

	if (first == NO_SHARE)
		return false;
	name_table_init(&known, sizeof(char *));
	for (int share = under ? tree->nodes[first].end : tree->count; share-- > first;)
	{
		CHECK_FOR_INTERRUPTS();
		*(const char **) name_payload(
			&known, name_table_enter(&known, plain_name(share_name(tree, share)))) =
			share_name(tree, share);
	}
	for (int i = ledger->unknown.entries.count - 1; i >= 0; i--)
	{
		const NameEntry *like =
			strays[i]->length > 0 ? name_table_find(&known, plain_name(strays[i]->name)) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (like == NULL)
			continue;
		stray = strays[i]->name;
		meant = *(const char **) name_payload(&known, like);
		count++;
	}
	if (count > 0)
		private_caveat(
			question,
			"jobs of \"%s\" do not count for the share \"%s\": the names differ in case, punctuation or Unicode form%s",
			stray, meant, count > 1 ? psprintf(" (and so for %d more)", count - 1) : "");
	return count > 0;
}

/* check asks the second of the jobs that are executing or queued. A group's own report names no other. */
static void
check_strays(const Study *study, JobGroup group, const Ledger *ledger, bool has_known)
{
	Question *question = study->question;

	if (study->shares->source == NULL || ledger->unknown.entries.count == 0 ||
		check_misspelt(question, ledger))
		return;
	if (has_known || ledger->tree->count == 0 || asks_for(question, CHECK) ||
		option_given(question, OPTION_UNDER))
		return;

	const char *selection = selection_in_words(question, group);

	private_caveat(question, "no job%s has a share of the tree; one has \"%s\"",
				   selection ? psprintf(" with %s", selection) : "",
				   name_table_sorted(&ledger->unknown)[0]->name);
}

void
check_present_strays(const Study *study, JobGroup group, const ShareUsage *usage)
{
	Ledger *ledger = ledger_new(study->tree, 0);
	bool has_known = false;

	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
	{
		has_known |= ledger_line(ledger, entry.share) < study->tree->count;
		while (usage_next_status(&entry))
			;
	}
	check_strays(study, group, ledger, has_known);
}

void
check_past_tree(const Study *study)
{
	if (study->past_tree->count == 0 && study->shares->records.count > 0)
		caveat(study->question, "%s: no share is valid in the period", study->shares->source);
}

/* A share that left the tree, or had not come yet, is no stray. */
void
check_past_strays(const Study *study, JobGroup group)
{
	const Slices *slices = study_slices(study, group, 0);
	const ShareTree *tree = study->past_tree;
	Ledger *ledger = ledger_new(tree, 0);
	bool has_known = false;

	for (int i = 0; i < slices->timeline.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		has_known |= ledger_line(ledger, charged_share(tree, &slices->jobs[i])) < tree->count;
	}
	check_past_tree(study);
	check_strays(study, group, ledger, has_known);
}

/* The share that is spelt nearly so, or else a user's of that name; or NULL. */
static const char *
share_like(const ShareTree *tree, const char *name)
{
	Span plain = plain_name(name);
	const char *user = NULL;

	for (int share = 0; share < tree->count; share++)
	{
		const char *known = share_name(tree, share), *slash = strrchr(known, '/');

		CHECK_FOR_INTERRUPTS();
		if (span_equal(plain, plain_name(known)))
			return known;
		if (user == NULL && slash && strcmp(slash + 1, name) == 0)
			user = known;
	}
	return user;
}

void
check_grant_strays(Question *question, const char *source, const Ledger *ledger)
{
	int count = ledger->unknown.entries.count;
	StringInfoData names;

	if (count == 0 || option_given(question, OPTION_UNDER))
		return;

	NameEntry **strays = name_table_sorted(&ledger->unknown);

	initStringInfo(&names);
	for (int i = 0; i < Min(count, MOST_NAMED); i++)
	{
		const char *meant = share_like(ledger->tree, strays[i]->name);

		if (i > 0)
			appendStringInfoString(&names, i == count - 1 ? " and " : ", ");
		appendStringInfo(&names, "\"%s\"", strays[i]->name);
		if (meant)
			appendStringInfo(&names, " (perhaps \"%s\")", meant);
	}
	if (count > MOST_NAMED)
		appendStringInfo(&names, " and %d more", count - MOST_NAMED);
	if (count == 1)
		private_caveat(
			question,
			"%s: %s is not a share of the tree, so only jobs of exactly that share count for it",
			source, names.data);
	else
		private_caveat(
			question,
			"%s: %s are not shares of the tree, so only jobs of exactly those shares count for them",
			source, names.data);
}

/* It may be new, and the others may need no grant. So an alert from cron does not repeat this. */
static void
check_idle_grants(Question *question, Ledger *ledger)
{
	const char *idle = NULL;

	if (option_given(question, OPTION_BEFORE) || option_given(question, OPTION_UNDER))
		return;
	for (int line = 0; line < ledger->tree->count; line++)
		if (exact_is_zero(ledger_sums(ledger, line)) &&
			(idle == NULL || strcmp(ledger_name(ledger, line), idle) < 0))
			idle = ledger_name(ledger, line);

	const NameEntry *stray = name_table_sorted(&ledger->unknown)[0];

	if (idle && stray->length > 0)
		private_caveat(
			question,
			"no job counts for the grant of \"%s\", and those of \"%s\" for no grant. If they belong together, give the tree with %s.",
			idle, stray->name, option_name(question, OPTION_SHARES));
}

Ledger *
ledger_of_jobs(const Study *study)
{
	const NameTable *keys = &study->whole->keys;
	Ledger *ledger = ledger_new(study->tree, 1);

	for (int i = 0; i < keys->entries.count; i++)
	{
		JobRecord job = job_of_key(name_table_name(keys, keys->entries.items[i]));

		CHECK_FOR_INTERRUPTS();
		if (!*(bool *) name_payload(keys, keys->entries.items[i]))
			continue;

		int line = ledger_line(ledger, charged_share(study->tree, &job));

		exact_add(ledger_sums(ledger, line), 1);
	}
	ledger_roll_up(ledger, 0);
	return ledger;
}

/* A grant whose share is spelt otherwise in the jobs would seem unused. The tree is only that of the present. */
void
check_budget_strays(const Study *study)
{
	Ledger *ledger = ledger_of_jobs(study);
	bool has_known = study->shares->dated->fixed == NULL;

	for (int line = 0; line < study->tree->count; line++)
		has_known |= !exact_is_zero(ledger_sums(ledger, line));
	if (study->shares->source)
		check_strays(study, study->groups.items[0], ledger, has_known);
	else if (ledger->unknown.entries.count > 0 && !check_misspelt(study->question, ledger))
		check_idle_grants(study->question, ledger);
}
