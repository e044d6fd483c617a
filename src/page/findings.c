#include "page/findings.h"

#include "sim/nodes/words.h"

const char *
joined_words(const Sentences *parts, const char *between)
{
	const char *text = parts->items[0];

	for (int i = 1; i < parts->count; i++)
		text = psprintf("%s%s%s", text, between, parts->items[i]);
	return text;
}

static const char *
used_words(const Outline *outline, const PageTally *tally)
{
	const char *unit = tally->unit;

	if (outline->under != NO_SHARE)
	{
		double used = tally->used[outline->under], pledged = tally->pledged[outline->under];

		if (pledged > 0)
			return psprintf("%s %s (%s of the %s pledged to it)", number_words(used), unit,
							percent_words(used / pledged), number_words(pledged));
		return psprintf("%s %s", number_words(used), unit);
	}
	if (tally->capacity > 0)
		return psprintf("%s %s (%s of the %s available)", number_words(tally->all_used), unit,
						percent_words(tally->all_used / tally->capacity),
						number_words(tally->capacity));
	return psprintf("%s %s", number_words(tally->all_used), unit);
}

static void
say_totals(const Outline *outline, Findings *findings)
{
	const Figures *figures = outline->figures;
	const PageSubject *subject = figures->subject;
	const char *who = outline->under == NO_SHARE ? "jobs" : spoken_name(figures, outline->under);
	const char *totals[MAX_PAGE_RESOURCES] = {0};

	for (int i = 0; i < subject->count; i++)
		totals[i] = used_words(outline, &figures->tallies[i]);

	const char *list = list_in_words(totals, subject->count);

	if (!subject->of_period)
		say(&findings->summary, "%s, %s %s using %s.", capitalized(findings->now), who,
			outline->under == NO_SHARE ? "are" : "is", list);
	else if (subject_has_period(subject))
		say(&findings->summary, "%s, %s used %s.",
			period_words(subject->period, subject->frame.zone), who, list);
	else
		say(&findings->summary, "No job ran.");
}

static void
say_divisions(const Outline *outline, Findings *findings)
{
	tallies_foreach(tally, outline->figures)
		if (tally->resource->division.total > 0)
			say(&findings->summary, "%s",
				division_words(&tally->resource->division, tally->unit, outline->under == NO_SHARE,
							   number_words));
}

/* The use of names that the tree lacks, for the resource of which that is the largest part. */
static void
say_strays(const Outline *outline, Findings *findings)
{
	const Figures *figures = outline->figures;
	const PageTally *worst = NULL;
	int first = figures->subject->tree->count, heaviest = first;
	double most = 0;

	tallies_foreach(tally, figures)
	{
		double sum = 0;

		for (int line = first; line < ledger_lines(figures->ledger); line++)
			sum += tally->used[line];
		if (tally->all_used > 0 && sum / tally->all_used > most)
		{
			most = sum / tally->all_used;
			worst = tally;
		}
	}
	if (worst == NULL)
		return;
	for (int line = first; line < ledger_lines(figures->ledger); line++)
		if (worst->used[line] > worst->used[heaviest])
			heaviest = line;

	const char *name = ledger_name(figures->ledger, heaviest);

	say(&findings->summary, "%s of the %s belong to no share of the tree; the largest part is %s.",
		percent_words(most), worst->unit,
		name ? psprintf("under the name \"%s\"", name) : "of jobs that name none");
}

const char *
outlook_words(const Figures *figures, const PageBudget *budget)
{
	pg_tz *zone = figures->subject->frame.zone;
	const char *day = budget->runs_out == NO_TIME ? NULL : day_words(budget->runs_out, zone);

	switch (budget->outlook)
	{
		case USED_UP:
			/* Of usage that decays, it is only known that the grant is used up now. */
			if (day == NULL || budget->runs_out == figures->subject->budgets_at)
				return "used up";
			return psprintf("used up on %s", day);
		case RUNS_OUT:
			return budget->remaining <= 0 ? "running jobs may use the rest"
										  : psprintf("runs out on %s", day);
		case NOT_BEGUN:
			return psprintf("begins on %s", day_words(budget->valid.start, zone));
		case NOT_KNOWN:
			return "not known";
		case ENDED:
			return "has ended";
		default:
			return budget->valid.end == NO_TIME ? "not running out" : "lasts to its end";
	}
}

static void
say_budgets(const Outline *outline, Findings *findings)
{
	const Figures *figures = outline->figures;
	const PageBudget *firsts[ENDED + 1] = {0}; /* by outlook, the most urgent */
	int counts[ENDED + 1] = {0}, all = 0;
	bool has_deeper = false;

	for (int i = figures->budgets.count - 1; i >= 0; i--)
	{
		const PageBudget *budget = &figures->budgets.items[i];

		if (!outline_shows_grant(outline, budget))
		{
			has_deeper |= outline_covers(outline, budget->line);
			continue;
		}
		all++;
		counts[budget->outlook]++;
		firsts[budget->outlook] = budget;
	}

	const PageBudget *next = firsts[RUNS_OUT];

	if (counts[USED_UP] > 1)
		say(&findings->summary, "Of %s, %s are used up.", count_words(all, "grant"),
			number_words(counts[USED_UP]));
	else if (counts[USED_UP] == 1)
		say(&findings->summary, "The %s granted to %s are used up.", firsts[USED_UP]->unit,
			spoken_name(figures, firsts[USED_UP]->line));
	else if (all > 0 && counts[NOT_KNOWN] == 0)
		say(&findings->summary, "No grant%s is used up.", has_deeper ? " that is shown" : "");
	if (counts[NOT_KNOWN] > 0)
		say(&findings->summary, "It is not known what is left of %s.",
			count_words(counts[NOT_KNOWN], "grant"));
	if (next && next->remaining <= 0)
		say(&findings->summary, "Running jobs may use the rest of the %s granted to %s.",
			next->unit, spoken_name(figures, next->line));
	else if (next)
		say(&findings->summary, "At the recent rate, %s runs out of %s on %s.",
			spoken_name(figures, next->line), next->unit,
			day_words(next->runs_out, figures->subject->frame.zone));
	if (counts[RUNS_OUT] > 1)
		say(&findings->summary, "In all, %s are set to run out.",
			count_words(counts[RUNS_OUT], "grant"));
	if (has_deeper)
		say(&findings->summary, "Grants further down in the tree are left out.");
}

static const char *
at_most_words(double seconds)
{
	return seconds > 0 ? psprintf("at most %s", seconds_words(seconds)) : "not at all";
}

const char *
waits_words(const PageWaits *waits)
{
	const char *started;

	if (!(waits->jobs > 0))
		started = "No job started";
	else if (isnan(waits->median) || isnan(waits->p95) || isnan(waits->longest))
		started = psprintf("%s started", count_words(waits->jobs, "job"));
	else if (waits->longest == 0)
		started = psprintf("%s started, without a wait", count_words(waits->jobs, "job"));
	else if (waits->jobs == 1)
		started = psprintf("1 job started, after a wait of %s", seconds_words(waits->longest));
	else
		started = psprintf("Of %s that started, half waited %s, and 95%% %s",
						   count_words(waits->jobs, "job"), at_most_words(waits->median),
						   at_most_words(waits->p95));
	if (waits->waiting > 0)
		return psprintf("%s; %s had not started by the end.", started,
						count_words(waits->waiting, "job"));
	return psprintf("%s.", started);
}

static void
say_waits(const Outline *outline, Findings *findings)
{
	const Figures *figures = outline->figures;
	const PageSubject *subject = figures->subject;
	const PageWaits *waits = subject->all_waits;

	if (outline->under != NO_SHARE)
		waits = figures->waits ? figures->waits[outline->under] : NULL;
	if (waits == NULL)
		return;

	const char *words = waits_words(waits);

	if (subject_has_period(subject) && (subject->count == 0 || !subject->of_period))
		words = psprintf("%s, %s", period_words(subject->period, subject->frame.zone),
						 uncapitalized(words));
	say(&findings->summary, "%s", words);
	if (subject->count == 0)
		say_longest_waits(outline, &findings->summary);
}

typedef VECTOR(PageAlert) PageAlerts;

static PageAlerts
find_alerts(const Outline *outline)
{
	ShareAlerts found = figures_find_alerts(outline->figures, outline->under);
	const Entitlements *figures = &found.entitlements;
	PageAlerts alerts = {0};

	for (const ShareAlert *alert = found.list.items; alert < found.list.items + found.list.count;
		 alert++)
		*vector_push(alerts) =
			(PageAlert){figures_name(outline->figures, alert->share), alert->message,
						figures->entitled[alert->share] - figures->executing[alert->share]};
	return alerts;
}

static PageAlerts
choose_alerts(const Outline *outline)
{
	const Figures *figures = outline->figures;
	PageAlerts alerts = {0};

	for (int i = 0; i < figures->subject->alerts.count; i++)
		if (outline_covers(outline, figures->alerted[i]))
			*vector_push(alerts) = figures->subject->alerts.items[i];
	return alerts;
}

/* The largest shortfall comes first. Those that tie, or have none, stay in their order. */
static int
compare_alerts(const void *left, const void *right, void *unused)
{
	const PageAlert *a = *(const PageAlert *const *) left, *b = *(const PageAlert *const *) right;
	int order = three_way(fmax(b->shortfall, 0), fmax(a->shortfall, 0));

	return order != 0 ? order : three_way(a, b);
}

/* Returns how many shares are starved. */
static int
list_alerts(PageAlerts alerts, Findings *findings)
{
	const PageAlert **sorted = new_array(const PageAlert *, alerts.count);
	NameTable starved;

	name_table_init(&starved, 0);
	for (int i = 0; i < alerts.count; i++)
	{
		sorted[i] = &alerts.items[i];
		name_table_enter(&starved, span_of(alerts.items[i].name));
	}
	qsort_interruptible(sorted, alerts.count, sizeof(PageAlert *), compare_alerts, NULL);
	for (int i = 0; i < alerts.count; i++)
		*vector_push(findings->alerts) = sorted[i]->message;
	return starved.entries.count;
}

static void
say_alerts(const Outline *outline, Findings *findings)
{
	const PageSubject *subject = outline->figures->subject;

	if (!subject->has_alerts && outline->figures->entitlements == NULL)
		return;

	PageAlerts alerts = subject->has_alerts ? choose_alerts(outline) : find_alerts(outline);
	int count = list_alerts(alerts, findings);
	const char *when = subject->of_period ? psprintf(" %s", findings->now) : "";

	if (count > 0)
		say(&findings->summary, "%s %s starved%s.", count_words(count, "share"),
			count == 1 ? "is" : "are", when);
	else if (!subject->may_lack_alerts)
		say(&findings->summary, "No share is starved%s.", when);
}

static void
say_origin(const Figures *figures, Findings *findings)
{
	const PageSubject *subject = figures->subject;
	const Frame *frame = &subject->frame;
	Sentences unbounded = {0}; /* the units that have no capacity */
	bool lacks_unit = false, is_of_today = false;

	if (subject_has_period(subject))
		say(&findings->origin, "%s %s to %s.", subject->of_period ? "Period:" : "Past use is from",
			minute_words(subject->period.start, frame->zone),
			frame_moment(frame, subject->period.end));
	if (!period_is_empty(subject->compared))
		say(&findings->origin, "Compared with %s to %s.",
			minute_words(subject->compared.start, frame->zone),
			minute_words(subject->compared.end, frame->zone));
	tallies_foreach(tally, figures)
	{
		lacks_unit |= !tally->resource->has_unit;
		is_of_today |= tally->resource->is_of_today;
		if (isnan(tally->capacity))
			*vector_push(unbounded) = tally->resource->unit;
	}
	if (lacks_unit)
		say(&findings->origin,
			"A unit is whatever the jobs' amounts count: the input does not name it.");
	if (is_of_today)
		say(&findings->origin,
			"Past pledges are parts of today's nodes, since nothing tells what was up then.");
	if (unbounded.count > 0)
		say(&findings->origin,
			"No capacity is given in %s, so those pledges are parts of what all jobs use.",
			joined_words(&unbounded, " or "));
	frame_say_origin(frame, &findings->origin);
}

Findings
findings_make(const Outline *outline)
{
	const Figures *figures = outline->figures;
	const PageSubject *subject = figures->subject;
	Findings findings = {.now = "at present"};

	if (subject->frame.at != NO_TIME)
		findings.now = psprintf("at %s", frame_moment(&subject->frame, subject->frame.at));
	if (subject->count > 0)
		say_totals(outline, &findings);
	if (subject->count == 1)
		say_heaviest(outline, &findings.summary);
	if (outline->under == NO_SHARE)
		say_strays(outline, &findings);
	if (!subject->of_period)
		say_alerts(outline, &findings);
	say_gaps(outline, &findings.summary);
	say_change(outline, &findings.summary);
	say_waste(outline, &findings.summary);
	say_divisions(outline, &findings);
	say_budgets(outline, &findings);
	say_waits(outline, &findings);
	if (subject->of_period)
		say_alerts(outline, &findings);
	if (findings.summary.count == 0)
		say(&findings.summary, "There is nothing to report.");
	say_origin(figures, &findings);
	return findings;
}
