/* What a page about shares shows of the period that it is compared with. */
#include "answer/share_pages.h"

#include "answer/previous.h"
#include "answer/study_figures.h"
#include "page/previous.h"

/* A group's page has a share only with the past that it had in that group. */
typedef struct PastPage
{
	const char *top; /* or NULL */
	const ShareTree *tree;
	const Ledger *past;
	PageResource *resource;
} PastPage;

static void
add_totals(const PastPage *page, const double *used)
{
	for (int line = 0; line < ledger_lines(page->past); line++)
	{
		const char *name = ledger_name(page->past, line);

		CHECK_FOR_INTERRUPTS();
		if (used[line] != 0 && share_is_under(page->tree, name, page->top))
			*vector_push(page->resource->previous) =
				(PreviousRow){name, used[line], ledger_parent(page->past, line) == NO_SHARE};
	}
}

/* A slice's names do not last, but those of the totals do. */
static void
add_slice(const PastPage *page, const Slices *slices)
{
	const Ledger *ledger = slices->ledger;
	ShareRange range = page->top ? range_under(ledger->tree, span_of(page->top))
								 : (ShareRange){0, ledger_lines(ledger)};

	for (int line = range.first; line < range.end; line++)
	{
		if (exact_is_zero(ledger_sums(ledger, line)) ||
			!share_is_under(page->tree, ledger_name(ledger, line), page->top))
			continue;

		int own = line_named(page->past, ledger_name(ledger, line));

		*vector_push(page->resource->previous_history) =
			(HistoryRow){slices->bucket.start, ledger_name(page->past, own),
						 exact_quotient(ledger_sums(ledger, line), USECS_PER_SEC)};
	}
}

/* Only as many buckets as the charts have. */
static void
add_history(const PageBranches *pages, int number, const PastPage *past_pages, int count)
{
	Slices *slices = study_bucket_slices(pages->parts->study->previous, pages->group, number);
	Buckets buckets = slices->buckets;
	int charted = pages->subjects->uncut.count;

	for (int i = 0; i < pages->count; i++)
		pages->subjects[i].compared_buckets = buckets;
	while (slices_next(slices) && bucket_at(&buckets, slices->bucket.start) < charted)
	{
		slice_roll_up(slices, NAN);
		for (int i = 0; i < count; i++)
			add_slice(&past_pages[i], slices);
	}
}

void
add_previous(const PageBranches *pages, Strings tops)
{
	const Study *study = pages->parts->study;
	int count = Max(tops.count, 1);
	PastPage *past_pages = new_array(PastPage, count);

	for (int number = 0; number < study->counting->count; number++)
	{
		const DatedReport *reports = previous_reports(study->previous, pages->group, number, tops);
		double all = total_use(study->previous, pages->group, number);

		for (int i = 0; i < count; i++)
		{
			PageSubject *subject = &pages->subjects[pages->count > 1 ? i : 0];

			past_pages[i] = (PastPage){tops.count > 0 ? tops.items[i] : NULL, subject->tree,
									   reports[i].report.ledger, &subject->resources[number]};
			subject->compared = study->previous->during;
			subject->resources[number].all_previous = all;
			add_totals(&past_pages[i], reports[i].report.executing);
		}
		if (option_given(study->question, OPTION_COMPARE))
			add_history(pages, number, past_pages, count);
	}
}
