#include "share/ledger.h"

#include "share/status.h"

static Span
folded(Span status)
{
	char *letters = span_copy(status);

	for (int i = 0; i < status.length; i++)
		letters[i] = (char) ascii_lower(letters[i]);
	return (Span){letters, status.length};
}

static JobClass
listed_class(Span status, const JobStates *states)
{
	const NameEntry *entry = name_table_find(&states->classes, folded(status));

	return entry ? *(const JobClass *) name_payload(&states->classes, entry) : JOBS_OTHER;
}

static void
list_states(JobStates *states, Strings list, JobClass class)
{
	for (int i = 0; i < list.count; i++)
	{
		Span status = folded(span_of(list.items[i]));

		CHECK_FOR_INTERRUPTS();
		if (status.data == NULL)
			continue;

		JobClass earlier = listed_class(status, states);

		if (earlier != JOBS_OTHER && earlier != class)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("status \"%s\" is in both executing_states and queued_states",
						   list.items[i]),
					errhint("Give both lists, with each status in one of them."));

		JobClass *own = name_payload(&states->classes, name_table_enter(&states->classes, status));

		*own = class;
	}
}

JobStates
job_states(Strings executing, Strings queued)
{
	JobStates states;

	name_table_init(&states.classes, sizeof(JobClass));
	list_states(&states, queued, JOBS_QUEUED);
	list_states(&states, executing, JOBS_EXECUTING);
	return states;
}

Ledger *
ledger_new(const ShareTree *tree, int columns)
{
	Ledger *ledger = palloc(sizeof(Ledger));

	ledger->tree = tree;
	ledger->columns = columns;
	ledger->sums = new_array(ExactSum, (size_t) tree->count * columns);
	name_table_init(&ledger->unknown, columns * sizeof(ExactSum));
	return ledger;
}

int
ledger_line(Ledger *ledger, Span name)
{
	int share = share_find(ledger->tree, name);

	if (share != NO_SHARE)
		return share;
	return ledger->tree->count + name_table_enter(&ledger->unknown, name)->id;
}

const char *
ledger_name(const Ledger *ledger, int line)
{
	if (line < ledger->tree->count)
		return share_name(ledger->tree, line);

	const NameEntry *entry = ledger->unknown.entries.items[line - ledger->tree->count];

	return name_table_name(&ledger->unknown, entry).data;
}

JobClass
job_class(Span status, const JobStates *states)
{
	JobClass class = listed_class(status, states);

	if (class == JOBS_OTHER)
		class = listed_class(status_spelt_out(status), states);
	if (class == JOBS_OTHER)
		class = listed_class(status_counted_as(status), states);
	return class;
}

void
ledger_book(Ledger *ledger, int column, const ShareUsage *usage, const JobStates *states)
{
	UsageCursor entry = usage_cursor(usage);
	int *columns = new_array(int, usage->statuses);

	for (int i = 0; i < usage->statuses; i++)
		columns[i] = column + (states ? (int) job_class(entry.statuses[i], states) : 0);
	for (int line = NO_SHARE; usage_next_share(&entry);)
	{
		/* Both are in name order among siblings, so the next share is usually the one. */
		if (line + 1 < ledger->tree->count && share_has_name(ledger->tree, line + 1, entry.share))
			line++;
		else
			line = ledger_line(ledger, entry.share);

		ExactSum *sums = ledger_sums(ledger, line);

		while (usage_next_status(&entry))
			exact_merge(&sums[columns[entry.status]], &entry.amount);
	}
}

void
ledger_refuse_negative(const Ledger *ledger, int column, const char *what)
{
	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		double amount = exact_round(&ledger_sums(ledger, line)[column]);

		if (amount < 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("share %s has %s of %s", quoted(span_of(ledger_name(ledger, line))),
						   what, float_text(amount)),
					errhint("A share's %s must add up to zero or more.", what));
	}
}

void
ledger_roll_up(Ledger *ledger, int column)
{
	for (int share = ledger->tree->count - 1; share >= 0; share--)
	{
		int parent = ledger->tree->nodes[share].parent;

		CHECK_FOR_INTERRUPTS();
		if (parent != NO_SHARE)
			exact_merge(&ledger_sums(ledger, parent)[column], &ledger_sums(ledger, share)[column]);
	}
}

double *
ledger_amounts(const Ledger *ledger, int column, uint64 divisor)
{
	double *amounts = new_array(double, ledger_lines(ledger));

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		CHECK_FOR_INTERRUPTS();
		amounts[line] = exact_quotient(&ledger_sums(ledger, line)[column], divisor);
	}
	return amounts;
}

double
ledger_total(const Ledger *ledger, int column, uint64 divisor)
{
	ExactSum total = {0};

	for (int line = 0; line < ledger_lines(ledger); line++)
		if (ledger_parent(ledger, line) == NO_SHARE)
			exact_merge(&total, &ledger_sums(ledger, line)[column]);

	double rounded = exact_quotient(&total, divisor);

	exact_clear(&total);
	return rounded;
}

void
ledger_drop_sums(Ledger *ledger)
{
	pfree(ledger->sums);
	ledger->sums = NULL;
}

int *
ledger_order(const Ledger *ledger)
{
	int *order = new_array(int, ledger_lines(ledger));
	NameEntry **unknown = name_table_sorted(&ledger->unknown);
	int known = ledger->tree->count;

	for (int i = 0; i < ledger_lines(ledger); i++)
		order[i] = i < known ? i : known + unknown[i - known]->id;
	return order;
}

static int
line_of_unknown(const Ledger *ledger, const char *name)
{
	const NameEntry *entry = name_table_find(&ledger->unknown, span_of(name));

	return entry ? ledger->tree->count + entry->id : -1;
}

int
line_named(const Ledger *ledger, const char *name)
{
	int share = share_find(ledger->tree, span_of(name));

	CHECK_FOR_INTERRUPTS();
	return share != NO_SHARE ? share : line_of_unknown(ledger, name);
}

int
ledger_same_line(const Ledger *other, const Ledger *ledger, int line)
{
	return line < ledger->tree->count ? line : line_of_unknown(other, ledger_name(ledger, line));
}
