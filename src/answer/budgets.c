#include "answer/budgets.h"

#include "utils/fmgrprotos.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/spending.h"

/* After this many half-lives, a thousandth of usage is left. */
#define NEEDED_HALF_LIVES 10

/* A page leaves out the grants of a resource that its jobs do not show, where that is not its reader's doing. */
static bool
is_left_out(const Study *study, const GivenGrants *grants, const Counted *resource)
{
	const char *blind =
		jobs_without(study->jobs, ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION));

	if (resource->is_cpu || counting_find(study->counting, resource->name))
		return false;
	if (blind && grants->is_incidental)
		caveat(study->question, "%s has no list of resources, so the grants of %s are left out",
			   blind, resource->name);
	else if (counts_gpus(resource) && !site_accounts_for(study->question, resource))
		caveat(study->question, NOT_ACCOUNTED ", and its grants are left out", resource->name);
	else
		return false;
	return true;
}

static const Counting *
count_for_page(const Study *study, const GivenGrants *grants)
{
	const Counting *all = counting_new(grants->resources);
	Strings kept = {new_array(const char *, all->count)};

	for_each_counted(resource, all)
		if (!is_left_out(study, grants, resource))
			kept.items[kept.count++] = resource->name;
	return counting_open_beside(study->jobs, kept, study->counting);
}

/* The start of the jobs that bear on grants since a time. */
static TimestampTz
needed_from(const GivenGrants *grants, TimestampTz since)
{
	double seconds = grants->half_life > 0 ? NEEDED_HALF_LIVES * grants->half_life : INFINITY;

	return Max(since, grants_time_before(grants, seconds));
}

static void
check_cover(const Study *study, const GivenGrants *grants, Period covered)
{
	const RunsExtent *extent = &study->past->facts.extent;
	TimestampTz needed = needed_from(grants, grants->needs_all ? DT_NOBEGIN : grants->since);
	Period period = {Min(grants->since, grants->needs_all ? extent->first_start : DT_NOEND),
					 grants->at};
	const char *gap = window_gap(study->question, (Period){Min(needed, grants->at), grants->at});

	if (gap)
		return caveat(study->question, "the jobs do not cover the time of the grants: %s", gap);
	if (!window_is_sure(covered) && period.start < period.end)
		gap = period_gap(period, extent, session_timezone);
	if (gap)
		caveat(study->question, "the jobs do not seem to cover the time of the grants: %s", gap);
}

/* The time before the first job would make the rate look low, unless a grant was there to be used. */
static TimestampTz
start_of_usage(const Study *study, const GivenGrants *grants, TimestampTz lookback)
{
	const RunsExtent *extent = &study->past->facts.extent;
	TimestampTz start = Min(grants->since, grants->at - USECS_PER_SEC);

	if (extent->runs == 0)
		start = Min(start, lookback);
	else
		start = Min(start,
					grants->needs_all ? extent->first_start : Max(lookback, extent->first_start));
	for (int place = 0; grants->needs_all && place < grants->resources.count; place++)
		for (int i = 0; i < grants->by_resource[place].count; i++)
		{
			Period dates = grants->by_resource[place].items[i].dates;

			if (dates.start == DT_NOBEGIN)
				start = Min(start, dates.end - USECS_PER_SEC);
		}
	return start;
}

static const Ledger *
ledger_of_grants(const ShareTree *tree, const GivenGrants *grants)
{
	Ledger *ledger = ledger_new(tree, 0);

	for (int share = 0; share < grants->tree->count; share++)
		ledger_line(ledger, span_of(share_name(grants->tree, share)));
	return ledger;
}

/* Where jobs are missing, the others may show that a grant runs out, but not what is left of it. */
static BudgetRow
row_of(Question *question, const Budget *budget, int line, Period covered)
{
	const GivenGrants *grants = grants_given(question);
	const Terms *terms = &budget->terms[line];
	Period needed = {needed_from(grants, terms->since), Min(terms->dates.end, grants->at)};
	bool is_partial = needed.start < needed.end && window_gap(question, needed) != NULL;

	return (BudgetRow){
		.granted = budget->granted[line] / SECS_PER_HOUR,
		.used = budget->used[line] / SECS_PER_HOUR,
		.committed = budget->committed[line] / SECS_PER_HOUR,
		.remaining = is_partial ? NAN : budget->remaining[line] / SECS_PER_HOUR,
		.rate = grants->at > covered.end ? NAN : budget->rate[line],
		.other = budget->other[line] / SECS_PER_HOUR,
		.runs_out = DatumGetTimestampTz(DirectFunctionCall2(
			timestamptz_scale, TimestampTzGetDatum(budget->runs_out[line]), Int32GetDatum(0))),
		.dates = terms->dates,
		.since = terms->since,
		.own = terms->own,
		.grants = &budget->grants[line],
	};
}

/* Of a name that neither the tree nor any job has, nothing is known but the grant. It is probably misspelt. */
static void
forget_if_nobodys(BudgetRow *row, const Ledger *ledger, const Ledger *of_jobs)
{
	if (row->used > 0 || ledger_same_line(of_jobs, ledger, row->line) >= 0)
		return;
	row->used = row->committed = row->remaining = row->rate = row->other = NAN;
	row->runs_out = DT_NOEND;
}

static void
list_rows(Budgets *budgets, const Study *study, const Budget *by_resource, Period covered)
{
	const int *order = ledger_order(budgets->ledger);
	bool has_strays = study->shares->source && budgets->ledger->unknown.entries.count > 0;
	const Ledger *of_jobs = has_strays ? ledger_of_jobs(study) : NULL;

	for (const int *line = order; line < order + ledger_lines(budgets->ledger); line++)
		for (int i = 0; i < study->counting->count; i++)
		{
			int own = ledger_same_line(by_resource[i].ledger, budgets->ledger, *line);

			CHECK_FOR_INTERRUPTS();
			if (own < 0 || isnan(by_resource[i].granted[own]))
				continue;

			BudgetRow row = row_of(study->question, &by_resource[i], own, covered);

			row.line = *line;
			row.resource = &study->counting->items[i];
			if (has_strays)
				forget_if_nobodys(&row, budgets->ledger, of_jobs);
			*vector_push(budgets->rows) = row;
		}
}

/* The study has the grants' resources and the tree of their moment. */
static const Budgets *
audit_grants(Study *study, const GivenGrants *grants)
{
	Question *question = study->question;
	Budgets *budgets = palloc0(sizeof(Budgets));
	Period covered = window_known(question, (Period){grants->at - 1, grants->at});
	TimestampTz lookback = grants->at - (int64) rint(grants->lookback * USECS_PER_SEC);

	jobs_require_times(study->jobs);
	*budgets = (Budgets){grants->at, ledger_of_grants(study->tree, grants)};
	check_grant_strays(question, grants->source, budgets->ledger);
	if (covered.start < grants->at)
		lookback = Max(lookback, covered.start);

	SurveyPlan plan = spending_plan(study, lookback);

	study->whole = study->past = survey_jobs(study->jobs, &plan);
	study->during = plan.buckets.period;
	study->during.start = Max(study->during.start, start_of_usage(study, grants, lookback));
	check_cover(study, grants, covered);
	if (grants->usage_factors && !jobs_have(study->jobs, ROLE_QOS))
		caveat(question, "%s has no column \"qos\", so no UsageFactor is applied",
			   jobs_without(study->jobs, ROLE_BIT(ROLE_QOS)));
	list_rows(budgets, study, spending_settle(study, &plan, lookback), covered);
	return budgets;
}

/* The page's own survey has been checked, but not for resources that only the grants have. */
static const Budgets *
find_for_page(Study *page, const GivenGrants *grants)
{
	if (page->shares == NULL)
		study_whole(page);

	Study study = *page;
	bool counts_more = false;

	study.counting = count_for_page(page, grants);
	if (study.counting->count == 0)
		return NULL;
	SPEAKING_OF(study.shares->source, study.tree = dated_tree_at(study.shares->dated, grants->at));

	const Budgets *budgets = audit_grants(&study, grants);
	const char *under = option(page->question, OPTION_UNDER);

	page->whole = study.whole;
	for_each_counted(resource, study.counting)
		counts_more |= !resource->is_cpu && !counting_find(page->counting, resource->name);
	if (counts_more && !grants->is_incidental &&
		(under == NULL || share_find(study.tree, span_of(under)) != NO_SHARE))
		study_conclude(&study, study.past);
	return budgets;
}

const Budgets *
budgets_find(Study *study)
{
	const GivenGrants *grants = grants_given(study->question);

	if (grants == NULL || (grants->is_incidental && !jobs_have_times(study->jobs)))
		return NULL;
	if (study->jobs->timelines)
	{
		caveat(study->question, "the grants are not shown, since %s has timelines, not jobs",
			   study->jobs->table->name);
		return NULL;
	}
	if (!asks_for(study->question, BUDGET))
		return find_for_page(study, grants);

	study->tree = shares_now(study->shares);

	const Budgets *budgets = audit_grants(study, grants);

	study_conclude(study, study->past);
	check_runs(study, true);
	check_budget_strays(study);
	return budgets;
}
