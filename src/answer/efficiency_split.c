/* The page of efficiency for each group, as its leader would get it with the option `under`. */
#include "answer/efficiencies.h"

#include "answer/output/frame.h"
#include "answer/share_pages.h"
#include "answer/study_figures.h"
#include "answer/worst_runs.h"
#include "page/share_page.h"

#define TITLE "Efficiency"

static Study
study_of_group(const Study *whole, const char *top, const ShareTree *tree)
{
	Study study = *whole;

	study.question = discreet_question(whole->question);
	study.question->options.values[OPTION_UNDER] = top;
	study.shown = shown_under(whole->past_tree, tree, top);
	return study;
}

/* While the tree stays the same, `common` has the figures of every group; else it is NULL. */
static void
write_group(StringInfo out, const UseStudy *use, const Study *own, const Efficiencies *common,
			const RunUses worst[USE_KINDS])
{
	const char *top = option(own->question, OPTION_UNDER);
	const Efficiencies *found = common ? common : efficiencies_find(own, own->groups.items[0], top);
	Listing listing = listing_of(own->question, found->ledger, found->above);
	Frame frame = frame_of_group(&(PageParts){TITLE, use->study}, top, own->shown.tree);
	ResourceUse resources[USE_KINDS] = {0};

	for (int i = 0; i < use->shown.count; i++)
	{
		UseKind kind = use->kinds[i];

		resources[i] = (ResourceUse){kind, unit_label(&use->shown.items[i], true),
									 common ? found->lines[kind][listing.top] : found->all[kind],
									 .runs = worst[kind]};
		order_shares(&resources[i], &listing, found->lines[kind]);
	}
	efficiency_page_write(out, &frame, own->during, resources, use->shown.count);
}

static void
write_groups(Reply *reply, const UseStudy *use, Strings tops)
{
	const Study *whole = use->study;
	JobGroup all = whole->groups.items[0];
	Branches branches = study_branches(whole, tops);
	Study *studies = new_array(Study, tops.count);
	RunUses *worst = new_array(RunUses, (size_t) tops.count * USE_KINDS);
	const Efficiencies *common = whole->tree_changes ? NULL : efficiencies_find(whole, all, NULL);
	MemoryContext scratch = scratch_context();
	StringInfoData html;

	for (int i = 0; i < tops.count; i++)
		studies[i] = study_of_group(whole, tops.items[i], branches.items[common ? 0 : i].tree);
	find_worst_runs(studies, tops.count, all, worst);
	initStringInfo(&html);
	for (int i = 0; i < tops.count; i++, MemoryContextReset(scratch))
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);

		write_group(&html, use, &studies[i], common, worst + (size_t) i * USE_KINDS);
		MemoryContextSwitchTo(caller);
		*vector_push(reply->pages) =
			(Document){page_file_name(tops.items[i]), tops.items[i], pstrdup(html.data)};
		resetStringInfo(&html);
	}
}

void
write_efficiency_split(Reply *reply, const UseStudy *use)
{
	const Study *study = use->study;
	const char *under = option(reply->question, OPTION_UNDER);
	PageSubject subject = {frame_of(discreet_question(reply->question), TITLE, NULL, 0),
						   study->past_tree, .of_period = true, .period = study->during,
						   .under =
							   under ? share_require(study->past_tree, span_of(under)) : NO_SHARE};
	PageGroups groups = page_groups(&subject, (int64) option_number(reply->question, OPTION_SPLIT));
	Strings tops = {new_array(const char *, groups.count), groups.count};
	StringInfoData html;

	for (int i = 0; i < groups.count; i++)
		tops.items[i] = share_name(subject.tree, groups.items[i]);
	write_groups(reply, use, tops);
	initStringInfo(&html);
	page_index_write(&html, &subject, &groups);
	*vector_push(reply->pages) = (Document){INDEX_FILE, NULL, html.data};
}
