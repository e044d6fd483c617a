/* The figures that a page about shares shows. Each stretch of the tree is worked out once, for all branches. */
#include "answer/share_pages.h"

#include "answer/caveats.h"
#include "answer/division.h"
#include "answer/efficiencies.h"
#include "answer/standings.h"
#include "answer/starved.h"
#include "answer/study_figures.h"
#include "job/charge.h"

static PageSubject *
subject_of(const PageBranches *pages, int branch)
{
	return &pages->subjects[pages->parts->of_present ? 0 : branch];
}

/* A page of the present has a share where it is now, with only the past that it had there. */
static bool
is_on_page(const PageBranches *pages, int branch, const char *name)
{
	return !pages->parts->of_present ||
		   share_is_under(pages->subjects->tree, name, pages->branches.items[branch].top);
}

/* By the shares that the jobs are charged to. */
static const void *
charged_timeline(const Study *study, JobGroup group, int resource)
{
	const Slices *slices = study_slices(study, group, resource);
	TimelineState *sum = timeline_create();
	ExactSum change = {0};

	timeline_use_buckets(sum, &slices->timeline.buckets);
	for (int i = 0; i < slices->timeline.count; i++)
	{
		ShareSteps *steps = &slices->timeline.shares[i];
		Span share = charged_share(study->past_tree, &slices->jobs[i]);

		while (steps->bucket < steps->buckets)
		{
			int bucket = steps->bucket;

			steps_advance(steps, &change);
			timeline_add_change(sum, share, bucket, &change);
			exact_clear(&change);
		}
	}
	return timeline_flatten(sum);
}

/* What one branch has used so far. */
typedef struct BranchUse
{
	Tally *tally;
	VECTOR(int) rows; /* by name of the tally: its latest row of the history, from 1 */
} BranchUse;

/* The slices of one bucket share a row. */
static void
add_history(BranchUse *use, HistoryRows *history, const HistoryRow *more)
{
	const NameEntry *entry = name_table_find(&use->tally->names, span_of(more->name));

	while (use->rows.count <= entry->id)
		*vector_push(use->rows) = 0;

	int *latest = &use->rows.items[entry->id];

	if (*latest == 0 || history->items[*latest - 1].bucket != more->bucket)
	{
		*vector_push(*history) =
			(HistoryRow){more->bucket, name_table_name(&use->tally->names, entry).data};
		*latest = history->count;
	}
	history->items[*latest - 1].used += more->used;
	history->items[*latest - 1].pledged += more->pledged;
}

static void
add_slice(const PageBranches *pages, int branch, BranchUse *use, HistoryRows *history,
		  const Slices *slices, double whole)
{
	const Ledger *ledger = slices->ledger;
	ShareRange range = tally_add_rolled_up(use->tally, slices, whole);

	for (int line = range.first; line < range.end; line++)
	{
		HistoryRow row = {slices->bucket.start, ledger_name(ledger, line),
						  exact_quotient(ledger_sums(ledger, line), USECS_PER_SEC),
						  ledger_pledge(ledger, line, whole)};

		CHECK_FOR_INTERRUPTS();
		if ((row.used != 0 || row.pledged != 0) && is_on_page(pages, branch, row.name))
			add_history(use, history, &row);
	}
}

static void
add_report(PageResource *resource, const DatedReport *dated)
{
	const ShareReport *report = &dated->report;

	for (int line = 0; line < ledger_lines(report->ledger); line++)
		*vector_push(resource->report) =
			(ReportRow){ledger_name(report->ledger, line), dated->percent[line],
						report->executing[line], report->pledged[line]};
}

/* What a changing tree or capacity gives is more than a timeline can tell the page. */
static void
add_changes(const PageBranches *pages, int number, const Capacities *capacities)
{
	const Study *study = pages->parts->study;
	Slices *slices = study_bucket_slices(study, pages->group, number);
	BranchUse *uses = new_array(BranchUse, pages->branches.count);
	double all_used = 0;

	for (int i = 0; i < pages->branches.count; i++)
		uses[i].tally = tally_new(span_of(pages->branches.items[i].top));
	while (slices_next(slices))
	{
		double whole = slice_roll_up(slices, capacity_during(capacities, number, slices->during));

		all_used += ledger_total(slices->ledger, 0, USECS_PER_HOUR);
		for (int i = 0; i < pages->branches.count; i++)
			add_slice(pages, i, &uses[i], &subject_of(pages, i)->resources[number].history, slices,
					  whole);
	}
	for (int i = 0; i < pages->branches.count; i++)
	{
		PageResource *resource = &subject_of(pages, i)->resources[number];

		resource->has_history = true;
		resource->all_used = all_used;
		if (pages->parts->of_present)
			continue;

		DatedReport dated = tally_report(uses[i].tally, slices->stretches->tree, SECS_PER_HOUR);

		add_report(resource, &dated);
		if (number == 0)
			check_use_outside(study, &dated);
	}
}

static void
add_resource(const PageBranches *pages, int number, const Capacities *capacities,
			 const Divider *divider)
{
	const Study *study = pages->parts->study;
	const Counted *counted = &study->counting->items[number];
	PageResource resource = {unit_label(counted, false), unit_label(counted, true),
							 counted->unit != NULL, capacities->amounts[number]};
	bool changes = study->tree_changes || capacities->supplies[number];

	if (counted->unit)
	{
		resource.unit = counted->unit;
		resource.unit_over_time = counted->unit_over_time;
	}
	if (pages->parts->of_present)
		resource.usage = study_usage(study, pages->group, number);
	else
		resource.capacity = capacity_during(capacities, number, study->during);
	resource.is_of_today =
		study->past && capacities->sources[number] == OF_NODES && !capacities->supplies[number];
	if (capacities->supplies[number] && !pages->parts->of_present)
		resource.division = divider_divide(divider, number, study->during);
	if (study->past && !changes)
		resource.timeline = charged_timeline(study, pages->group, number);
	for (int i = 0; i < pages->count; i++)
		pages->subjects[i].resources[number] = resource;
	if (study->past && changes)
		add_changes(pages, number, capacities);
}

void
add_use(const PageBranches *pages)
{
	const Study *study = pages->parts->study;
	Capacities capacities = study_capacities(study, &pages->group);
	JobStates states = states_with_blocked(study->question);
	Divider divider = {0};
	Buckets buckets = study->past ? study_timeline(study, pages->group, 0).buckets : (Buckets){0};

	for (PageSubject *subject = pages->subjects; subject < pages->subjects + pages->count;
		 subject++)
	{
		subject->count = study->counting->count;
		subject->states = states;
		subject->buckets = buckets;
		subject->uncut = study->buckets;
		subject->period = buckets.period;
	}
	if (capacities_have_past(&capacities) && !pages->parts->of_present)
	{
		Reserved reserved = reserved_find(study, pages->group, &capacities);

		divider = divider_make(study, pages->group, &capacities, &reserved);
	}
	for (int i = 0; i < study->counting->count; i++)
		add_resource(pages, i, &capacities, &divider);
	if (pages->parts->of_present)
		check_present_strays(study, pages->group, pages->subjects->resources->usage);
	else
		check_past_strays(study, pages->group);
}

/* Returns whether any share was measured. */
static bool
add_measured(PageSubject *subject, const Study *study, const Efficiencies *found)
{
	int places[USE_TIME];
	bool has_any = false;

	use_places(study->counting, places);
	for (UseKind kind = 0; found && kind < USE_TIME; kind++)
		for (int line = 0; found->lines[kind] && line < ledger_lines(found->ledger); line++)
			if (found->lines[kind][line].measured > 0)
			{
				*vector_push(subject->resources[places[kind]].efficiencies) =
					(EfficiencyRow){ledger_name(found->ledger, line), found->lines[kind][line]};
				has_any = true;
			}
	return has_any;
}

/* Most inputs measure nothing, which one look at the whole tree shows. */
void
add_efficiencies(const PageBranches *pages)
{
	const Study *study = pages->parts->study;
	bool are_apart = pages->branches.items->top != NULL;
	PageSubject *whole = are_apart ? palloc0(sizeof(PageSubject)) : pages->subjects;

	if (!add_measured(whole, study, efficiencies_find(study, pages->group, NULL)))
		return;
	for (int i = 0; i < pages->count && are_apart; i++)
		add_measured(&pages->subjects[i], study,
					 efficiencies_find(study, pages->group, pages->branches.items[i].top));
}

static PageWaits
page_waits(const char *name, const WaitFigures *figures)
{
	return (PageWaits){name,
					   (double) figures->jobs,
					   wait_seconds(figures->mean),
					   wait_seconds(figures->median),
					   wait_seconds(figures->p95),
					   wait_seconds(figures->longest),
					   (double) figures->waiting};
}

static const char *
size_name(const Waits *waits, int size)
{
	const char *unit = unit_label(waits->sized_by, false);

	if (size == UNKNOWN_SIZE)
		return "unknown size";
	if (size == 1 && unit[strlen(unit) - 1] == 's')
		unit = pnstrdup(unit, strlen(unit) - 1);
	return psprintf("%s %s", size_words(size, " to "), unit);
}

/* Each page gets the figures of its top. A size that it has no job of would tell of others. */
static void
add_wait_part(const PageBranches *pages, Strings tops, const WaitPart *part, MemoryContext scratch)
{
	const Waits *waits = pages->parts->waits;
	Waits some = waits_of_part(waits, part);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	const WaitTable *tables = wait_tables(&some, pages->group, pages->branches);
	PageWaitPart row = {0};

	MemoryContextSwitchTo(caller);
	if (waits->sized_by)
		row.size = size_name(waits, part->size);
	if (option_given(waits->study->question, OPTION_BUCKET))
		row.during = bucket_period(&waits->buckets, part->bucket);
	for (int i = 0; i < Max(tops.count, 1); i++)
	{
		const WaitTable *table = &tables[pages->branches.count > 1 ? i : 0];
		PageSubject *subject = &pages->subjects[pages->count > 1 ? i : 0];
		const char *top = tops.count > 0 ? tops.items[i] : NULL;
		int line =
			top ? share_find(table->ledger->tree, span_of(top)) : ledger_lines(table->ledger);

		if (line == NO_SHARE)
			continue;
		row.top = top ? share_find(subject->tree, span_of(top)) : NO_SHARE;
		row.waits = page_waits(top, &table->figures[line]);
		if (row.size == NULL || row.waits.jobs + row.waits.waiting > 0)
			*vector_push(subject->wait_parts) = row;
	}
}

void
add_waits(const PageBranches *pages, Strings tops)
{
	const Study *study = pages->parts->study;
	const Waits *waits = pages->parts->waits;
	const WaitTable *tables = wait_tables(waits, pages->group, pages->branches);
	Period period = {study->during.start, Min(study->during.end, study->question->now)};
	MemoryContext scratch = scratch_context();

	if (period.start == DT_NOBEGIN)
		period = waits->seen;
	for (int i = 0; i < waits->parts.count; i++, MemoryContextReset(scratch))
		add_wait_part(pages, tops, &waits->parts.items[i], scratch);
	for (int i = 0; i < pages->branches.count; i++)
	{
		PageSubject *subject = subject_of(pages, i);
		const WaitFigures *figures = tables[i].figures;
		int lines = ledger_lines(tables[i].ledger);
		PageWaits *all = palloc(sizeof(PageWaits));

		for (int line = 0; line < lines; line++)
		{
			const char *name = ledger_name(tables[i].ledger, line);

			if (figures[line].jobs + figures[line].waiting > 0 && is_on_page(pages, i, name))
				*vector_push(subject->waits) = page_waits(name, &figures[line]);
		}
		*all = page_waits(NULL, &figures[lines]);
		subject->all_waits = all;
		if (study->past == NULL && !period_is_empty(period))
			subject->period = period;
	}
}

static PageGrant
page_grant(const Budgets *budgets, const BudgetRow *row)
{
	return (PageGrant){
		ledger_name(budgets->ledger, row->line),
		row->resource->unit_over_time,
		row->granted,
		row->used,
		row->committed,
		row->remaining,
		row->other,
		row->runs_out,
		{row->dates.start == DT_NOBEGIN ? NO_TIME : row->dates.start, row->dates.end},
		row->own};
}

/* The grants of a share that has moved are no business of its former leader. One that has lapsed keeps its place. */
void
add_grants(const PageBranches *pages)
{
	const Budgets *budgets = pages->parts->budgets;
	const ShareTree *tree = pages->parts->study->past_tree;
	bool are_apart = pages->branches.items->top && !pages->parts->of_present;
	int *shares = new_array(int, budgets->rows.count);

	for (int row = 0; row < budgets->rows.count && are_apart; row++)
		shares[row] =
			share_find(tree, span_of(ledger_name(budgets->ledger, budgets->rows.items[row].line)));
	for (int i = 0; i < pages->count; i++)
	{
		int top = are_apart ? share_require(tree, span_of(pages->branches.items[i].top)) : NO_SHARE;

		CHECK_FOR_INTERRUPTS();
		pages->subjects[i].budgets_at = budgets->at;
		for (int row = 0; row < budgets->rows.count; row++)
			if (!are_apart || share_is_within(tree, shares[row], top))
				*vector_push(pages->subjects[i].grants) =
					page_grant(budgets, &budgets->rows.items[row]);
	}
}

/* Resources are compared by the parts that are lacking of what all are entitled to. */
static double
all_entitled(const Entitlements *figures)
{
	const ShareTree *tree = figures->ledger->tree;
	double sum = 0;

	for (int share = 0; share < tree->count; share = tree->nodes[share].end)
		sum += figures->entitled[share];
	return sum;
}

static void
add_unmet(PageSubject *subject, const Study *study, const Dues *dues, const char *top)
{
	if (top && share_find(study->tree, span_of(top)) == NO_SHARE)
		return;
	for (const Due *due = dues->items; due < dues->items + dues->count; due++)
	{
		const Entitlements *figures = &due->entitlements;
		ShareAlerts alerts = dues_unmet(study->question, due, top);
		double whole = alerts.list.count > 0 ? all_entitled(figures) : 0;

		subject->may_lack_alerts |= dues_hidden(study->question, due, top) > 0;
		for (const ShareAlert *alert = alerts.list.items;
			 alert < alerts.list.items + alerts.list.count; alert++)
			*vector_push(subject->alerts) = (PageAlert){
				share_name(study->tree, alert->share), alert->message,
				(figures->entitled[alert->share] - figures->executing[alert->share]) / whole};
	}
}

/* Jobs that are chosen by their status, or are those of a log, lack some of what runs or waits. */
static bool
shows_who_is_starved(const Study *study)
{
	return !option_given(study->question, OPTION_STATUS) && !study->present->facts.is_of_log;
}

/* A starved share hides those below it, but must not on their own pages. So each group is checked on its own. */
void
add_alerts(const PageBranches *pages, Strings tops)
{
	const Study *study = pages->parts->study;

	for (int i = 0; i < pages->count; i++)
	{
		pages->subjects[i].has_alerts = true;
		pages->subjects[i].may_lack_alerts = !shows_who_is_starved(study);
	}
	if (!shows_who_is_starved(study) && !asks_for(study->question, CHECK))
		return;

	Dues dues = dues_find(study, &pages->group);

	if (tops.count == 0)
		add_unmet(pages->subjects, study, &dues, NULL);
	for (int i = 0; i < tops.count; i++)
		add_unmet(&pages->subjects[pages->count > 1 ? i : 0], study, &dues, tops.items[i]);
}
