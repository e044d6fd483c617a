#include "answer/standings.h"

#include "answer/caveats.h"
#include "answer/previous.h"
#include "answer/study_figures.h"
#include "share/alerts.h"
#include "share/drf/claims.h"
#include "share/drf/standing.h"

JobStates
states_with_blocked(const Question *question)
{
	Strings queued = question_statuses(question, OPTION_QUEUED);
	const char **all = new_array(const char *, queued.count + 1);

	memcpy(all, queued.items, queued.count * sizeof(char *));
	all[queued.count] = BLOCKED_STATUS;
	return job_states(question_statuses(question, OPTION_EXECUTING),
					  (Strings){all, queued.count + 1});
}

static bool
is_additive(const Study *study)
{
	return guarantee_is_additive(option(study->question, OPTION_GUARANTEE));
}

/* From the bytes or whole units of the books. */
static double
in_own_unit(const Counted *resource, double amount)
{
	return resource->is_size ? amount / GIBIBYTE : amount;
}

static void
enter_strays(Ledger *ledger, const Ledger *other)
{
	for (int line = ledger->tree->count; other && line < ledger_lines(other); line++)
		ledger_line(ledger, span_of(ledger_name(other, line)));
}

/* What was at the top in the period compared, and has gone since, is in no other row. */
static void
enter_former_tops(Ledger *ledger, const ShareReport *previous)
{
	for (int line = 0; previous && line < ledger_lines(previous->ledger); line++)
		if (previous->executing[line] != 0 && ledger_parent(previous->ledger, line) == NO_SHARE)
			ledger_line(ledger, span_of(ledger_name(previous->ledger, line)));
}

/* A name that the tree lacks may be among the jobs of only some resources, or have only a reservation. */
static void
list_lines(Standings *standings, const Study *study)
{
	const DatedReport *first = &standings->reports[0];
	Ledger *ledger = ledger_new(first->report.ledger->tree, 0);
	int count = study->counting->count;

	for (int i = 0; i < count; i++)
		enter_strays(ledger, standings->reports[i].report.ledger);
	for (int i = 0; i < count; i++)
		enter_strays(ledger, standings->reserved_by_share[i].ledger);
	for (int i = 0; i < count; i++)
		enter_former_tops(ledger, standings->previous[i]);
	standings->listing = listing_of(study->question, ledger, first->above);
	standings->ranks = new_array(int, ledger_lines(ledger));
	if (count == 1)
		return;

	standings->positions = new_array(DominantStanding, ledger_lines(ledger));
	for (int i = 0; i < count; i++)
		standings->claims[i] = new_array(ResourceStanding, ledger_lines(ledger));
	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		standings->positions[line] = (DominantStanding){NULL, NAN, NAN, NAN};
		for (int i = 0; i < count; i++)
			standings->claims[i][line] = (ResourceStanding){NAN, NAN, NAN, NAN, NAN};
	}
}

static double
in_use(const ShareTree *tree, const ShareUsage *usage, const JobStates *states)
{
	Ledger *ledger = ledger_new(tree, JOB_CLASSES);

	ledger_book(ledger, 0, usage, states);
	ledger_roll_up(ledger, JOBS_EXECUTING);
	ledger_roll_up(ledger, JOBS_QUEUED);
	return capacity_in_use(ledger_total(ledger, JOBS_EXECUTING, 1),
						   ledger_total(ledger, JOBS_QUEUED, 1));
}

Books
books_at_present(const Study *study, JobGroup group, const Capacities *capacities,
				 BooksPurpose purpose)
{
	JobStates states = question_states(study->question);
	Resources capacity = {0};

	for (int i = 0; i < study->counting->count; i++)
	{
		const Counted *resource = &study->counting->items[i];
		double amount = capacities->amounts[i];

		if (resource->is_compared)
			capacity_enter(&capacity, resource->name, resource,
						   isnan(amount)
							   ? in_use(study->tree, study_usage(study, group, i), &states)
							   : amount);
	}
	return books_open(study->tree, study_held(study, group), &capacity, &states, purpose);
}

Books
books_of_usage(const ShareTree *tree, const ShareUsage *usage, const Counted *resource,
			   const char *name, double capacity, const JobStates *states, BooksPurpose purpose)
{
	ResourceSums *sums = sums_create();
	Resources whole = {0};

	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			ExactSum units = {0};

			exact_merge_times(&units, &entry.amount, resource->is_size ? GIBIBYTE : MILLI);
			sums_add_entry(sums, entry.share, &(JobKind){entry.statuses[entry.status], {&name, 1}},
						   &units, entry.jobs);
		}
	capacity_enter(&whole, name, resource,
				   isnan(capacity) ? in_use(tree, usage, states) : capacity);
	return books_open(tree, sums_flatten(sums), &whole, states, purpose);
}

static void
compare_at_present(Standings *standings, const Study *study, JobGroup group)
{
	bool together = option_is(study->question, OPTION_METHOD, "drf");
	Books books = books_at_present(study, group, &standings->capacities,
								   together ? TO_SHARE_TOGETHER : TO_SHARE_SEPARATELY);
	Standing standing = standing_find(&books, is_additive(study));
	const Claims *claims = claims_find(&books, together, is_additive(study));

	for (int line = 0; line < ledger_lines(standings->listing.ledger) && books.count > 0; line++)
	{
		int own = ledger_same_line(books.ledger, standings->listing.ledger, line);

		CHECK_FOR_INTERRUPTS();
		if (own < 0)
			continue;
		standings->ranks[line] = standing.rank[own];
		standings->positions[line] = (DominantStanding){
			standing.dominant[own] >= 0 ? books.dimensions[standing.dominant[own]].name : NULL,
			standing.dominant_share[own], standing.level[own]};
		for (int i = 0; i < books.count; i++)
		{
			const Counted *resource = counting_find(study->counting, books.dimensions[i].name);

			standings->claims[resource - study->counting->items][line] =
				(ResourceStanding){in_own_unit(resource, standing.borrowed[i][own]),
								   in_own_unit(resource, standing.available[i][own]),
								   in_own_unit(resource, claims[i].entitled[own]),
								   in_own_unit(resource, claims[i].owed[own]),
								   in_own_unit(resource, claims[i].reclaim[own])};
		}
	}
}

static DatedReport
report_at_present(const Study *study, const ShareUsage *usage, double capacity)
{
	JobStates states = states_with_blocked(study->question);
	DatedReport dated = {share_report_make(study->tree, usage, capacity, NULL, &states)};
	int lines = ledger_lines(dated.report.ledger);

	dated.weight = new_array(double, lines);
	dated.percent = new_array(double, lines);
	for (int line = 0; line < lines; line++)
	{
		dated.weight[line] = line < study->tree->count ? study->tree->nodes[line].weight : NAN;
		dated.percent[line] = ledger_percent(dated.report.ledger, line);
	}
	return dated;
}

Standings *
standings_at_present(const Study *study, const JobGroup *group)
{
	Standings *standings = palloc0(sizeof(Standings));

	standings->capacities = study_capacities(study, group);
	for (int i = 0; i < study->counting->count; i++)
	{
		const ShareUsage *usage = study_usage(study, *group, i);

		standings->reports[i] = report_at_present(study, usage, standings->capacities.amounts[i]);
		if (i == 0)
			check_present_strays(study, *group, usage);
	}
	list_lines(standings, study);
	if (study->counting->count > 1)
		compare_at_present(standings, study, *group);
	else
		memcpy(standings->ranks, standings->reports[0].report.rank,
			   study->tree->count * sizeof(int));
	listing_close_ranks(&standings->listing, standings->ranks);
	return standings;
}

/* A share's figures in one resource, each times the hours for which it held. */
typedef struct Means
{
	double borrowed;
	double available;
	double executing;
	double level;
	double weighted_share;
	double hours_competing;
} Means;

typedef struct PastStanding
{
	NameTable means; /* by share */
	double capacity; /* times hours */
} PastStanding;

static double
hours_in(Period period)
{
	return seconds_between(period.start, period.end) / SECS_PER_HOUR;
}

/* Bounds are rates, so they are set against what was in use on average. */
static Books
books_of_slice(const Slices *slices, const Counted *resource, double capacity)
{
	const double *rates =
		ledger_amounts(slices->ledger, 0, slices->during.end - slices->during.start);
	UsageState *usage = usage_create();
	JobStates states = job_states_from_options(NULL, NULL);

	for (int line = 0; line < ledger_lines(slices->ledger); line++)
		if (rates[line] != 0)
			usage_add(usage, span_of(ledger_name(slices->ledger, line)), span_of(DEFAULT_STATUS),
					  rates[line]);
	return books_of_usage(slices->ledger->tree, usage_flatten(usage), resource, resource->name,
						  capacity, &states, TO_REPORT);
}

/* A share counts for `under` only while it is within. */
static void
add_standing(PastStanding *past, const Study *study, const Slices *slices, const Counted *resource,
			 double capacity)
{
	MemoryContext caller = MemoryContextSwitchTo(slices->own);
	Books books = books_of_slice(slices, resource, capacity);
	Standing standing = standing_find(&books, is_additive(study));
	const char *under = option(study->question, OPTION_UNDER);
	int top = under ? share_find(books.tree, span_of(under)) : NO_SHARE;
	double hours = hours_in(slices->during);

	MemoryContextSwitchTo(caller);
	if (books.count == 0)
		return;
	past->capacity += books.dimensions[0].capacity * hours;
	for (int line = 0; line < books.lines; line++)
	{
		if (under && (top == NO_SHARE || !share_is_within(books.tree, line, top)))
			continue;

		Means *means = name_payload(
			&past->means, name_table_enter(&past->means, span_of(ledger_name(books.ledger, line))));

		CHECK_FOR_INTERRUPTS();
		means->borrowed += standing.borrowed[0][line] * hours;
		means->available += standing.available[0][line] * hours;
		means->executing += books.dimensions[0].amounts[JOBS_EXECUTING][line] * hours;
		if (isnan(standing.level[line]))
			continue;
		means->level += standing.level[line] * hours;
		means->weighted_share += standing.weighted_share[line] * hours;
		means->hours_competing += hours;
	}
}

/* A share's level is the greatest of its mean levels in the resources. */
static void
enter_means(Standings *standings, const PastStanding *past, const Counted *resource,
			ResourceStanding *claims)
{
	const Ledger *ledger = standings->listing.ledger;

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		const NameEntry *entry = name_table_find(&past->means, span_of(ledger_name(ledger, line)));

		CHECK_FOR_INTERRUPTS();
		if (entry == NULL)
			continue;

		const Means *means = name_payload(&past->means, entry);
		DominantStanding *position = &standings->positions[line];
		double fraction = means->executing / past->capacity;

		claims[line].borrowed = in_own_unit(resource, means->borrowed);
		claims[line].available = in_own_unit(resource, means->available);
		if (fraction > fmax(position->dominant_share, 0))
			position->dominant = resource->name;
		position->dominant_share = fmax(position->dominant_share, fraction);
		if (means->hours_competing == 0)
			continue;
		position->level = fmax(position->level, means->level / means->hours_competing);
		position->weighted_share =
			fmax(position->weighted_share, means->weighted_share / means->hours_competing);
	}
}

static void
compare_over_period(Standings *standings, const Study *study, const PastStanding *past)
{
	const ShareTree *tree = standings->listing.ledger->tree;
	Standing standing = {.level = new_array(double, tree->count),
						 .weighted_share = new_array(double, tree->count),
						 .rank = standings->ranks};
	bool has_any = false;

	for (int i = 0; i < study->counting->count; i++)
	{
		enter_means(standings, &past[i], &study->counting->items[i], standings->claims[i]);
		has_any |= past[i].capacity > 0;
	}
	for (int share = 0; share < tree->count; share++)
	{
		standing.level[share] = standings->positions[share].level;
		standing.weighted_share[share] = standings->positions[share].weighted_share;
	}
	if (has_any)
		standing_rank(tree, &standing);
}

static DatedReport
report_over_period(const Study *study, JobGroup group, int number, const Capacities *capacities,
				   PastStanding *past)
{
	const Counted *resource = &study->counting->items[number];
	Slices *slices = study_slices(study, group, number);
	Tally *tally = tally_new(span_of(option(study->question, OPTION_UNDER)));

	name_table_init(&past->means, sizeof(Means));
	while (slices_next(slices))
	{
		double capacity = capacity_during(capacities, number, slices->during);

		if (study->counting->count > 1 && resource->is_compared)
			add_standing(past, study, slices, resource, capacity);
		tally_add_slice(tally, slices, capacity);
	}
	return tally_report(tally, slices->stretches->tree, SECS_PER_HOUR);
}

static void
add_reserved(Standings *standings, const Study *study, JobGroup group)
{
	standings->reserved = reserved_find(study, group, &standings->capacities);
	for (int i = 0; i < study->counting->count; i++)
	{
		if (standings->reserved.timelines[i] == NULL)
			continue;

		Slices *slices = reserved_slices(study, standings->reserved.timelines[i]);
		Tally *tally = tally_new(span_of(option(study->question, OPTION_UNDER)));

		while (slices_next(slices))
			tally_add_slice(tally, slices, NAN);
		standings->reserved_by_share[i] =
			tally_report(tally, slices->stretches->tree, SECS_PER_HOUR).report;
	}
}

void
check_use_outside(const Study *study, const DatedReport *dated)
{
	const ShareTree *tree = dated->report.ledger->tree;
	const char *first = NULL;
	int count = 0;

	for (int share = 0; share < tree->count; share++)
	{
		if (dated->outside[share] == 0)
			continue;
		count++;
		if (first == NULL || strcmp(share_name(tree, share), first) < 0)
			first = share_name(tree, share);
	}
	if (count > 0)
		private_caveat(
			study->question,
			"jobs of \"%s\" ran while it was not in the tree: that time counts for it, but for no parent%s",
			first, count > 1 ? psprintf(" (and so for %d more)", count - 1) : "");
}

/* Weights tie exactly where the pledges that come of them may differ in their last digit. */
Standings *
standings_over_period(const Study *study, const JobGroup *group)
{
	Standings *standings = palloc0(sizeof(Standings));
	PastStanding past[MAX_COUNTED] = {0};
	const ShareReport *first = &standings->reports[0].report;
	Strings under = option_items(study->question, OPTION_UNDER);

	standings->capacities = study_capacities(study, group);
	for (int i = 0; i < study->counting->count; i++)
		standings->reports[i] =
			report_over_period(study, *group, i, &standings->capacities, &past[i]);
	for (int i = 0; i < study->counting->count && study->previous; i++)
		standings->previous[i] = &previous_reports(study->previous, *group, i, under)->report;
	add_reserved(standings, study, *group);
	check_use_outside(study, &standings->reports[0]);
	check_past_strays(study, *group);
	list_lines(standings, study);

	ShareFamilies families = share_families(first->ledger->tree);

	if (study->counting->count > 1)
		compare_over_period(standings, study, past);
	else
		share_rank(&families, first->executing, study->tree_changes ? first->pledged : NULL,
				   standings->ranks);
	return standings;
}
