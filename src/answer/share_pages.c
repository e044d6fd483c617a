#include "answer/share_pages.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/efficiencies.h"
#include "answer/output/frame.h"
#include "answer/previous.h"
#include "answer/study_figures.h"
#include "page/share_page.h"

/* The statuses of a table are of the present, and those of a file of when it was written. */
static TimestampTz
time_of_statuses(const Study *study)
{
	const Question *question = study->question;
	TimestampTz time = question->now;

	if (study->present == NULL || study->jobs->pile == NULL ||
		!jobs_have(study->jobs, ROLE_STATUS) || option_given(question, OPTION_NOW) ||
		site_gives_jobs(question))
		return time;
	if (study->present->facts.last_news != DT_NOBEGIN)
		return Min(study->present->facts.last_news, time);
	input_time_known(question, &time);
	return time;
}

static Frame
frame_for(const PageParts *parts, const Question *question, int group)
{
	Frame frame = frame_of(question, parts->title, &parts->study->groups, group);

	frame.at = time_of_statuses(parts->study);
	return frame;
}

static int
place_of(const ShareTree *tree, const char *name)
{
	return name ? share_require(tree, span_of(name)) : NO_SHARE;
}

/* Of the whole tree, with no figures yet. */
static PageSubject
bare_subject(const PageParts *parts, int group)
{
	const Study *study = parts->study;
	const Question *question = study->question;
	const ShareTree *tree =
		parts->of_present || study->past_tree == NULL ? study->tree : study->past_tree;
	Strings charted = option_items(question, OPTION_CHART);

	for (int i = 0; i < charted.count; i++)
		place_of(tree, charted.items[i]);
	return (PageSubject){frame_for(parts, question, group),
						 tree,
						 .of_period = !parts->of_present,
						 .depth = (int64) option_number(question, OPTION_DEPTH),
						 .under = place_of(tree, option(question, OPTION_UNDER)),
						 .part = group,
						 .parts = study->groups.count,
						 .charted = charted,
						 .budgets_at = NO_TIME};
}

/* The tree of a branch begins with its top. */
static PageSubject
branch_subject(PageSubject subject, const Branch *branch)
{
	Strings charted = subject.charted;

	subject.tree = branch->tree;
	subject.under = place_of(branch->tree, branch->top);
	subject.depth = Max(subject.depth - branch->above, 1);
	subject.charted = (Strings){new_array(const char *, charted.count)};
	for (int i = 0; i < charted.count; i++)
		if (share_find(branch->tree, span_of(charted.items[i])) != NO_SHARE)
			subject.charted.items[subject.charted.count++] = charted.items[i];
	return subject;
}

/* One for each of the tops where the tree changes, and else one for all. */
static PageBranches
find_subjects(const PageParts *parts, const PageSubject *bare, int group, Strings tops)
{
	const Study *study = parts->study;
	PageBranches pages = {parts, study->groups.items[group], study_branches(study, tops)};
	bool are_apart = pages.branches.items->top && !parts->of_present;

	pages.count = are_apart ? tops.count : 1;
	pages.subjects = new_array(PageSubject, pages.count);
	for (int i = 0; i < pages.count; i++)
		pages.subjects[i] = are_apart ? branch_subject(*bare, &pages.branches.items[i]) : *bare;
	if (!asks_for(study->question, WAITS | BUDGET))
		add_use(&pages);
	if (study->question->needs.use)
		add_efficiencies(&pages);
	if (study->previous)
		add_previous(&pages, tops);
	if (parts->waits)
		add_waits(&pages, tops);
	if (parts->budgets)
		add_grants(&pages);
	if (study->present)
		add_alerts(&pages, tops);
	return pages;
}

static void
write_page(Reply *reply, const PageParts *parts, int group)
{
	PageSubject bare = bare_subject(parts, group);
	PageSubject *subject =
		find_subjects(parts, &bare, group, option_items(reply->question, OPTION_UNDER)).subjects;

	subject->frame = frame_for(parts, reply->question, group);
	share_page_write(&reply->text, figures_make(subject), subject->under, &subject->frame);
}

Question *
discreet_question(const Question *question)
{
	Question *own = quiet_question(question);

	for (int i = 0; i < question->common_caveats.count; i++)
		*vector_push(own->caveats) = question->common_caveats.items[i];
	return own;
}

Frame
frame_of_group(const PageParts *parts, const char *top, const ShareTree *past)
{
	Study study = *parts->study;
	Jobs jobs = *study.jobs;
	Shown over_period =
		past ? shown_under(study.past_tree, past, top) : shown_under(study.tree, study.tree, top);
	Shown now = study.present ? shown_under(study.tree, study.tree, top) : (Shown){0};

	study.jobs = &jobs;
	study.question = jobs.question = discreet_question(study.question);
	study.question->options.values[OPTION_UNDER] = top;
	study.question->options.values[OPTION_SPLIT] = NULL;
	if (parts->of_present)
		check_left_out(&study, study.present, &now);
	if (study.past)
		check_left_out(&study, study.past, &over_period);
	if (study.present)
		check_left_out(&study, study.present, &now);
	if (parts->waits)
		check_waits(&jobs, parts->waits, &over_period);
	if (study.previous)
		check_previous(study.question, study.previous, top);
	return frame_for(parts, study.question, 0);
}

static void
add_document(Reply *reply, const char *share, const StringInfoData *html)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(reply));

	*vector_push(reply->pages) = (Document){share ? page_file_name(share) : INDEX_FILE,
											share ? pstrdup(share) : NULL, pstrdup(html->data)};
	MemoryContextSwitchTo(caller);
}

static void
write_split(Reply *reply, const PageParts *parts)
{
	PageSubject bare = bare_subject(parts, 0);
	PageGroups groups = page_groups(&bare, (int64) option_number(reply->question, OPTION_SPLIT));
	Strings tops = {new_array(const char *, groups.count), groups.count};
	StringInfoData html;

	for (int i = 0; i < groups.count; i++)
		tops.items[i] = share_name(bare.tree, groups.items[i]);

	PageBranches pages = find_subjects(parts, &bare, 0, tops);
	const Figures *common = pages.count == 1 ? figures_make(pages.subjects) : NULL;

	initStringInfo(&html);

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int i = 0; i < groups.count; i++, MemoryContextReset(scratch))
	{
		const Figures *figures = common ? common : figures_make(&pages.subjects[i]);
		Frame frame = frame_of_group(parts, tops.items[i],
									 pages.branches.items[pages.branches.count > 1 ? i : 0].tree);

		share_page_write(&html, figures, place_of(figures->subject->tree, tops.items[i]), &frame);
		add_document(reply, tops.items[i], &html);
		resetStringInfo(&html);
	}
	MemoryContextSwitchTo(caller);
	bare.frame = frame_for(parts, discreet_question(reply->question), 0);
	bare.period = pages.subjects->period;
	page_index_write(&html, &bare, &groups);
	add_document(reply, NULL, &html);
}

void
write_share_pages(Reply *reply, const PageParts *parts)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	refuse_both(reply->question, OPTION_SPLIT, OPTION_BY);
	if (option_given(reply->question, OPTION_SPLIT))
		write_split(reply, parts);
	else
		for (int group = 0; group < parts->study->groups.count;
			 group++, MemoryContextReset(scratch))
			write_page(reply, parts, group);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* A page can do without the one that it is not about. */
void
use_page_needs(Question *question, StudyTime about)
{
	bool of_present = about == STUDY_PRESENT;

	study_needs(question, STUDY_BOTH);
	question->needs.required &= ~FILE_BIT(of_present ? FILE_PAST : FILE_QUEUE);
	if (of_present)
		return;
	previous_needs(question);
	use_needs(question);
}

/* A page of the past does not speak of the present. */
static bool
reaches_present(const Study *study)
{
	TimestampTz now = study->question->now;

	return jobs_have(study->jobs, ROLE_STATUS) && study->wanted.end > now - USECS_PER_SEC;
}

/* A page of the present has charts too, if the jobs tell of the past. */
void
write_use_pages(Reply *reply, Study *study, const char *period)
{
	Question *question = reply->question;
	PageParts parts = {"Share report", study, .of_present = study->present != NULL};

	if (parts.of_present && jobs_have_times(study->jobs) && !jobs_only_of_queue(study->jobs))
		study_period(study, period, bucket_asked(question));
	if (!parts.of_present && reaches_present(study))
		study_present(study);
	if (study->past && waits_are_known(study->jobs))
	{
		parts.waits = waits_measure(study, period);
		if (parts.waits == NULL)
			caveat(question, "the waits are not shown, since " TOO_MANY_WAITS);
	}
	if (study->past)
		parts.budgets = budgets_find(study);
	if (!parts.of_present)
		study_previous(study, period);
	write_share_pages(reply, &parts);
}
