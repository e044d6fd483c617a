#include "page/figures.h"

#include "page/previous.h"
#include "share/report.h"
#include "time/timeline.h"

/* A timeline's use over all its buckets, in amounts times hours. */
static ShareUsage *
total_hours(const void *stored)
{
	Timeline timeline = stored ? timeline_open(stored) : (Timeline){0};
	UsageState *state = usage_create();

	for (int i = 0; i < timeline.count; i++)
	{
		ShareSteps *steps = &timeline.shares[i];
		ExactSum amount = {0}, total = {0};

		while (steps->bucket < timeline.buckets.count)
		{
			int bucket = steps->bucket;

			steps_advance(steps, &amount);
			exact_merge_times(&total, &amount, steps->bucket - bucket);
		}
		usage_add(state, steps->share, span_of(DEFAULT_STATUS),
				  exact_quotient(&total, USECS_PER_HOUR));
	}
	return usage_flatten(state);
}

static PageTally
empty_tally(const PageSubject *subject, const PageResource *resource)
{
	if (!subject->of_period)
		return (PageTally){resource, resource->unit, .capacity = resource->capacity};

	double hours = seconds_between(subject->period.start, subject->period.end) / SECS_PER_HOUR;

	return (PageTally){resource, resource->unit_over_time, .capacity = resource->capacity * hours};
}

static ShareReport
report_of(const PageSubject *subject, const PageTally *tally)
{
	const PageResource *resource = tally->resource;

	if (!subject->of_period)
		return share_report_make(subject->tree, resource->usage, tally->capacity, NULL,
								 &subject->states);

	JobStates all = job_states((Strings){(const char *[]){DEFAULT_STATUS}, 1}, (Strings){0});

	return share_report_make(subject->tree, total_hours(resource->timeline), tally->capacity, NULL,
							 &all);
}

/* Each name must have its line before any array by line is made. */
static void
enter_names(Figures *figures, const PageResource *resource, const Ledger *reported)
{
	for (int line = reported->tree->count; line < ledger_lines(reported); line++)
		ledger_line(figures->ledger, span_of(ledger_name(reported, line)));
	if (resource->timeline)
	{
		Timeline timeline = timeline_open(resource->timeline);

		for (int i = 0; i < timeline.count; i++)
			ledger_line(figures->ledger, timeline.shares[i].share);
	}
	for (int i = 0; i < resource->report.count; i++)
		figures_line(figures, resource->report.items[i].name);
	for (int i = 0; i < resource->history.count; i++)
		figures_line(figures, resource->history.items[i].name);
	for (int i = 0; i < resource->previous.count; i++)
		if (resource->previous.items[i].was_at_top)
			figures_line(figures, resource->previous.items[i].name);
}

static void
fill_previous(const Figures *figures, PageTally *tally)
{
	tally->previous = new_array(double, ledger_lines(figures->ledger));
	for (int i = 0; i < tally->resource->previous.count; i++)
	{
		const PreviousRow *row = &tally->resource->previous.items[i];
		int line = line_named(figures->ledger, row->name);

		if (line >= 0)
			tally->previous[line] = row->used;
	}
}

static void
fill_efficiencies(const Figures *figures, PageTally *tally)
{
	const PageResource *resource = tally->resource;

	if (resource->efficiencies.count > 0)
		tally->efficiencies = new_array(UseFigures, ledger_lines(figures->ledger));
	for (int i = 0; i < resource->efficiencies.count; i++)
	{
		int line = line_named(figures->ledger, resource->efficiencies.items[i].name);

		if (line >= 0)
			tally->efficiencies[line] = resource->efficiencies.items[i].figures;
	}
}

/* The report has a ledger of its own, whose lines differ for the names that the tree lacks. */
static void
fill_from_report(const Figures *figures, PageTally *tally, const ShareReport *report)
{
	for (int own = 0; own < ledger_lines(report->ledger); own++)
	{
		int line = own;

		if (!figures_know(figures, own))
			line = figures_line(figures, ledger_name(report->ledger, own));
		tally->used[line] = report->executing[own];
		tally->pledged[line] = report->pledged[own];
		tally->queued[line] = report->queued[own];
	}
}

static void
fill_from_rows(Figures *figures, PageTally *tally)
{
	for (int i = 0; i < tally->resource->report.count; i++)
	{
		const ReportRow *row = &tally->resource->report.items[i];
		int line = figures_line(figures, row->name);

		tally->used[line] = row->used;
		tally->pledged[line] = row->pledged;
		figures->percent[line] = row->percent;
	}
}

static void
fill_tally(Figures *figures, PageTally *tally, const ShareReport *report)
{
	int lines = ledger_lines(figures->ledger);
	const PageResource *resource = tally->resource;

	tally->all_used = resource->all_used;
	if (resource->usage || resource->timeline)
		tally->all_used = ledger_total(report->ledger, JOBS_EXECUTING, 1);
	tally->used = new_array(double, lines);
	tally->pledged = new_array(double, lines);
	tally->queued = new_array(double, lines);
	if (resource->report.count > 0)
		fill_from_rows(figures, tally);
	else
		fill_from_report(figures, tally, report);
	fill_efficiencies(figures, tally);
	if (!period_is_empty(figures->subject->compared))
		fill_previous(figures, tally);
}

static void
fill_waits(Figures *figures)
{
	const PageSubject *subject = figures->subject;

	if (subject->waits.count > 0)
		figures->waits = new_array(const PageWaits *, ledger_lines(figures->ledger));
	for (int i = 0; i < subject->waits.count; i++)
	{
		const PageWaits *row = &subject->waits.items[i];

		figures->waits[figures_line(figures, row->name)] = row;
	}
}

static Outlook
outlook_of(const PageBudget *budget, TimestampTz at)
{
	if (isnan(budget->used))
		return NOT_KNOWN;
	if (budget->valid.start != NO_TIME && budget->valid.start >= at)
		return NOT_BEGUN;
	if (budget->used >= budget->granted)
		return USED_UP;
	if (at != NO_TIME && budget->valid.end <= at)
		return ENDED;
	if (budget->runs_out < budget->valid.end)
		return RUNS_OUT;
	return isnan(budget->remaining) ? NOT_KNOWN : LASTS;
}

/* A branch's sum of the grants below it is nobody's to run out of. */
static void
add_budget(Figures *figures, const PageGrant *grant)
{
	PageBudget budget = {figures_line(figures, grant->name),
						 grant->unit,
						 grant->granted,
						 grant->used,
						 grant->committed,
						 grant->remaining,
						 grant->runs_out,
						 grant->valid};

	budget.outlook = outlook_of(&budget, figures->subject->budgets_at);
	if (!isnan(budget.granted) && grant->own)
		*vector_push(figures->budgets) = budget;
	if (grant->other > 0)
		*vector_push(figures->other_uses) = (OtherUse){budget.line, budget.unit, grant->other};
}

static int
compare_budgets(const void *left, const void *right, void *unused)
{
	const PageBudget *a = left, *b = right;

	if (a->outlook != b->outlook)
		return three_way(a->outlook, b->outlook);
	if (a->runs_out != b->runs_out)
		return three_way(a->runs_out, b->runs_out);
	return a->line != b->line ? three_way(a->line, b->line) : strcmp(a->unit, b->unit);
}

static AlertSettings
alert_settings(const PageSubject *subject, int under)
{
	return (AlertSettings){subject->resources->capacity, subject->fraction, subject->depth,
						   share_name(subject->tree, under), .states = subject->states};
}

static void
prepare_alerts(Figures *figures)
{
	const PageSubject *subject = figures->subject;

	figures->alerted = new_array(int, subject->alerts.count);
	for (int i = 0; i < subject->alerts.count; i++)
		figures->alerted[i] = share_find(subject->tree, span_of(subject->alerts.items[i].name));
	if (subject->has_alerts || subject->of_period || subject->count != 1)
		return;

	AlertSettings settings = alert_settings(subject, subject->under);
	Entitlements *entitlements = palloc(sizeof(Entitlements));

	*entitlements =
		share_find_alerts(subject->tree, subject->resources->usage, &settings).entitlements;
	figures->entitlements = entitlements;
}

ShareAlerts
figures_find_alerts(const Figures *figures, int under)
{
	AlertSettings settings = alert_settings(figures->subject, under);

	return share_alerts_among(*figures->entitlements, &settings);
}

Figures *
figures_make(const PageSubject *subject)
{
	Figures *figures = palloc(sizeof(Figures));
	ShareReport reports[MAX_PAGE_RESOURCES];
	int count = subject->count;

	*figures = (Figures){subject, ledger_new(subject->tree, 1)};
	for (int i = 0; i < count; i++)
	{
		const PageResource *resource = &subject->resources[i];

		figures->tallies[i] = empty_tally(subject, resource);
		reports[i] = report_of(subject, &figures->tallies[i]);
		enter_names(figures, resource, reports[i].ledger);
	}
	for (int i = 0; i < subject->grants.count; i++)
		add_budget(figures, &subject->grants.items[i]);
	for (int i = 0; i < subject->waits.count; i++)
		figures_line(figures, subject->waits.items[i].name);

	int lines = ledger_lines(figures->ledger);

	figures->percent = new_array(double, lines);
	for (int line = 0; line < lines; line++)
		figures->percent[line] = ledger_percent(figures->ledger, line);
	for (int i = 0; i < count; i++)
		fill_tally(figures, &figures->tallies[i], &reports[i]);
	if (count == 1 && !subject->of_period)
		figures->rank = reports[0].rank;
	fill_waits(figures);
	if (figures->budgets.count > 1)
		qsort_interruptible(figures->budgets.items, figures->budgets.count, sizeof(PageBudget),
							compare_budgets, NULL);
	prepare_alerts(figures);
	series_measure(figures);
	return figures;
}
