/* From the runs' waits to the figures of each share. */
#include "answer/waited.h"

#include "job/charge.h"

/* Whose the jobs of one kind are. */
typedef struct Owner
{
	bool is_in_group;
	Span share;
} Owner;

static Owner *
find_owners(const Waits *waits, JobGroup group)
{
	Owner *owners = new_array(Owner, waits->kinds.entries.count);

	for (int i = 0; i < waits->kinds.entries.count; i++)
	{
		JobRecord job = job_of_key(name_table_name(&waits->kinds, waits->kinds.entries.items[i]));

		CHECK_FOR_INTERRUPTS();
		owners[i] =
			(Owner){job_is_in_group(&job, group), charged_share(waits->study->past_tree, &job)};
	}
	return owners;
}

static inline void
book_run(WaitBook *book, int line, const Waited *run)
{
	if (run->length >= 0)
		*vector_push(book->waits) = (Wait){run->length, line};
	else
		exact_add(ledger_sums(book->ledger, line), (double) -run->length);
}

/* All are -1, for none. */
static int *
new_positions(int count)
{
	return memset(new_array(int, count), -1, count * sizeof(int));
}

/* A name that the tree lacks gets a line only if it has a run. */
static void
book_all(WaitBook *book, const Waits *waits, const Owner *owners)
{
	int *lines = new_positions(waits->kinds.entries.count);

	for (const Waited *run = waits->runs.items; run < waits->runs.items + waits->runs.count; run++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!owners[run->kind].is_in_group)
			continue;
		if (lines[run->kind] < 0)
			lines[run->kind] = ledger_line(book->ledger, owners[run->kind].share);
		book_run(book, lines[run->kind], run);
	}
}

/* The runs of each stretch as a chain, which ends in -1. Returns the first of each. */
static int *
chain_by_stretch(const Waits *waits, int *next)
{
	int *firsts = new_positions(waits->changes.count + 1);

	for (int i = 0; i < waits->runs.count; i++)
	{
		next[i] = firsts[waits->runs.items[i].stretch];
		firsts[waits->runs.items[i].stretch] = i;
	}
	return firsts;
}

/* By share: the book of the branch that it is the top of, or NULL. */
static WaitBook **
books_by_top(const ShareTree *tree, Branches branches, WaitBook *books)
{
	WaitBook **by_top = new_array(WaitBook *, tree->count);

	for (int i = 0; i < branches.count; i++)
	{
		int top = share_find(tree, span_of(branches.items[i].top));

		if (top != NO_SHARE)
			by_top[top] = &books[i];
	}
	return by_top;
}

/* Returns whether the tree has the share. */
static bool
book_within(const ShareTree *tree, WaitBook *const *by_top, Span name, const Waited *run)
{
	int own = share_find(tree, name);

	for (int share = own; share != NO_SHARE; share = tree->nodes[share].parent)
	{
		int line = by_top[share] ? share_find(by_top[share]->ledger->tree, name) : NO_SHARE;

		if (line != NO_SHARE)
			book_run(by_top[share], line, run);
	}
	return own != NO_SHARE;
}

/* While a share was not in the tree, it counts where it was last. */
static void
book_branches(WaitBook *books, Branches branches, const Waits *waits, const Owner *owners)
{
	const Study *study = waits->study;
	int *next = new_array(int, waits->runs.count), *first = chain_by_stretch(waits, next);
	WaitBook **at_last = books_by_top(study->past_tree, branches, books);

	for (Stretches *stretches = stretches_begin(study->shares->dated, study->of_trees);
		 stretches_next(stretches); first++)
	{
		WaitBook **by_top = books_by_top(stretches->tree, branches, books);

		for (int i = *first; i >= 0; i = next[i])
		{
			const Waited *run = &waits->runs.items[i];
			const Owner *owner = &owners[run->kind];

			CHECK_FOR_INTERRUPTS();
			if (owner->is_in_group && !book_within(stretches->tree, by_top, owner->share, run))
				book_within(study->past_tree, at_last, owner->share, run);
		}
		pfree(by_top);
	}
}

WaitTable *
wait_tables(const Waits *waits, JobGroup group, Branches branches)
{
	const Owner *owners = find_owners(waits, group);
	WaitBook *books = new_array(WaitBook, branches.count);
	WaitTable *tables = new_array(WaitTable, branches.count);

	for (int i = 0; i < branches.count; i++)
		books[i] = wait_book_new(branches.items[i].tree);
	if (branches.items->top)
		book_branches(books, branches, waits, owners);
	else
		book_all(books, waits, owners);
	for (int i = 0; i < branches.count; i++)
		tables[i] = (WaitTable){books[i].ledger, wait_book_figures(&books[i])};
	return tables;
}
