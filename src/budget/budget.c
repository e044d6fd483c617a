/*
 * A line with grants of its own pays for all that is used at or below it. A branch without any is
 * the sum of its children's grants, and of what those paid for.
 */
#include "budget/budget.h"

/* The ledger's columns. The last two are as they were given, with all below. */
enum
{
	GRANTED,
	USED,
	COMMITTED,
	OTHER,
	ALL_COMMITTED,
	ALL_DECAYED,
	BUDGET_COLUMNS
};

/* Of what was used in a period, the grants that are shown paid for the last `amount`. */
typedef struct Charge
{
	Period period;
	double amount;
} Charge;

typedef struct Account
{
	VECTOR(Charge) charges;
	TimestampTz paid_since; /* without a break */
	bool is_unknown;		/* it needs usage from before the timeline */
} Account;

/* The arrays are by line. */
typedef struct Books
{
	Ledger *ledger;
	const Curves *curves;
	Grants *grants;
	Terms *terms;
	Account *accounts;
	double *rates;
	TimestampTz start; /* of the timeline; -infinity for one of no rows */
	TimestampTz at;
	TimestampTz lookback_start;
	double lifetime; /* the mean age of decaying usage, in seconds; 0 if it does not decay */
	bool is_rolled_up;
} Books;

static int
subtree_end(const Books *books, int line)
{
	const ShareTree *tree = books->ledger->tree;

	return line < tree->count ? tree->nodes[line].end : line + 1;
}

/* The end of the lines whose curves make up its usage. */
static int
curves_end(const Books *books, int line)
{
	return books->is_rolled_up ? line + 1 : subtree_end(books, line);
}

#define for_each_child(child, books, line)                                                         \
	for (int(child) = (line) + 1; (child) < subtree_end(books, line);                              \
		 (child) = subtree_end(books, child))

/* Whether a line that has grants is a part of its parent's sum. */
static bool
is_summed(const Books *books, int line)
{
	return books->terms[line].stage == books->terms[ledger_parent(books->ledger, line)].stage;
}

/* Add what was used at or below the line, and return that in rate times seconds. `sum` may be NULL. */
static double
add_usage(const Books *books, int line, Period period, ExactSum *sum)
{
	ExactSum usage = {0};

	curves_add(books->curves, line, curves_end(books, line), period, &usage);

	double amount = exact_quotient(&usage, USECS_PER_SEC);

	if (sum)
		exact_merge(sum, &usage);
	exact_clear(&usage);
	return amount;
}

/* At the moment at which one grant follows another, the figures are the final ones of the first. */
static GrantStage
stage_of(Period dates, TimestampTz at)
{
	if (at <= dates.start)
		return GRANT_COMING;
	return at <= dates.end ? GRANT_IN_FORCE : GRANT_ENDED;
}

static Period
spanning(Period a, Period b)
{
	return (Period){Min(a.start, b.start), Max(a.end, b.end)};
}

/* It adds nothing to what it is spanned with. */
#define NO_SPAN ((Period){DT_NOEND, DT_NOBEGIN})

/* Those in force; or else those that ended last; or else those that begin first. */
static void
choose_grants(Books *books, int line)
{
	const Grants *grants = &books->grants[line];
	Terms *terms = &books->terms[line];
	Period nearest = NO_SPAN;

	for (int i = 0; i < grants->count; i++)
		terms->stage = Max(terms->stage, stage_of(grants->items[i].dates, books->at));
	for (int i = 0; i < grants->count; i++)
		if (stage_of(grants->items[i].dates, books->at) == terms->stage)
			nearest = spanning(nearest, grants->items[i].dates);

	terms->own = true;
	terms->dates = NO_SPAN;
	for (Grant *grant = grants->items; grant < grants->items + grants->count; grant++)
	{
		if (terms->stage == GRANT_IN_FORCE)
			grant->shown = stage_of(grant->dates, books->at) == GRANT_IN_FORCE;
		else if (terms->stage == GRANT_ENDED)
			grant->shown = grant->dates.end == nearest.end;
		else
			grant->shown = grant->dates.start == nearest.start;
		if (!grant->shown)
			continue;
		terms->dates = spanning(terms->dates, grant->dates);
		exact_merge(&ledger_sums(books->ledger, line)[GRANTED], &grant->amount);
	}
}

/* A bucket does not tell how much of it was used before a time inside it. */
static void __attribute__((noreturn)) refuse_time(const char *what, TimestampTz time)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s, %s, is within a bucket of the timeline; cut the timeline there", what,
				   time_text(time)),
			errhint("Give that time to share_timeline_agg among its cuts, which follow the time "
					"zone, or begin or end the timeline's period there."));
}

static void
check_dates(const Books *books, int line, Period dates)
{
	const TimestampTz ends[] = {dates.start, dates.end};

	for (size_t i = 0; i < lengthof(ends); i++)
		if (ends[i] < books->at &&
			curves_straddle(books->curves, line, curves_end(books, line), ends[i]))
			refuse_time(psprintf("the %s of a grant of share %s", i == 0 ? "start" : "end",
								 quoted(span_of(ledger_name(books->ledger, line)))),
						ends[i]);
}

/* An earlier grant that overlaps them has paid for a part, which depends on what it had left. */
static void
trace_back(Books *books, int line)
{
	const Grants *grants = &books->grants[line];
	Terms *terms = &books->terms[line];
	Account *account = &books->accounts[line];

	terms->since = account->paid_since = terms->dates.start;
	check_dates(books, line, terms->dates);
	for (int i = grants->count - 1; i >= 0; i--)
	{
		Period dates = grants->items[i].dates;
		TimestampTz first = TIMESTAMP_IS_NOBEGIN(dates.start) ? dates.end - 1 : dates.start;

		if (dates.end >= account->paid_since)
			account->paid_since = Min(account->paid_since, dates.start);
		if (dates.end > terms->since && dates.start < books->at)
		{
			terms->since = Min(terms->since, dates.start);
			account->is_unknown |= first < books->start;
			if (!grants->items[i].shown)
				check_dates(books, line, dates);
		}
	}
}

/* For a line without grants of its own. */
static void
sum_children(Books *books, int line)
{
	Terms *terms = &books->terms[line];
	Account *account = &books->accounts[line];
	ExactSum *sums = ledger_sums(books->ledger, line);

	for_each_child(child, books, line)
		terms->stage = Max(terms->stage, books->terms[child].stage);
	if (terms->stage == NO_GRANT)
	{
		*terms = (Terms){.dates = NO_DATES, .since = DT_NOBEGIN};
		account->paid_since = DT_NOBEGIN;
		return;
	}

	terms->dates = NO_SPAN;
	terms->since = account->paid_since = DT_NOEND;
	for_each_child(child, books, line)
	{
		const ExactSum *below = ledger_sums(books->ledger, child);

		if (!is_summed(books, child))
			continue;
		for (int column = GRANTED; column <= COMMITTED; column++)
			exact_merge(&sums[column], &below[column]);
		books->rates[line] += books->rates[child];
		terms->dates = spanning(terms->dates, books->terms[child].dates);
		terms->since = Min(terms->since, books->terms[child].since);
		account->paid_since = Min(account->paid_since, books->accounts[child].paid_since);
		account->is_unknown |= books->accounts[child].is_unknown;
	}
}

/* Go through the past, from each start or end of a grant to the next. */
static void
charge_usage(Books *books, int line)
{
	const Grants *grants = &books->grants[line];
	const Terms *terms = &books->terms[line];
	ExactSum *used = &ledger_sums(books->ledger, line)[USED];
	TimestampTz end = Min(books->at, terms->dates.end);

	for (TimestampTz time = terms->since; time < end;)
	{
		TimestampTz next = grants_next_change(grants, time);
		Period period = {time, Min(next, end)};
		double amount = add_usage(books, line, period, used);
		double unshown = grants_charge(grants, time, amount);

		exact_add_times(used, -unshown, USECS_PER_SEC);
		*vector_push(books->accounts[line].charges) = (Charge){period, amount - unshown};
		time = period.end;
	}
}

/* The time before a share had any grant would make a new project look idle. */
static double
measure_rate(const Books *books, int line)
{
	Period lookback = {books->lookback_start, books->at};

	if (books->accounts[line].paid_since < books->at)
		lookback.start = Max(lookback.start, books->accounts[line].paid_since);
	if (lookback.start >= lookback.end)
		return NAN;
	return add_usage(books, line, lookback, NULL) / seconds_between(lookback.start, lookback.end);
}

static bool
is_sum(const Terms *terms)
{
	return terms->stage != NO_GRANT && !terms->own;
}

/* All that was used at or below the line in the time of its grants. */
static void
add_all_usage(const Books *books, int line, ExactSum *sum)
{
	Period dates = books->terms[line].dates;

	if (books->lifetime > 0)
		exact_merge_times(sum, &ledger_sums(books->ledger, line)[ALL_DECAYED], USECS_PER_SEC);
	else
		add_usage(books, line, (Period){dates.start, Min(dates.end, books->at)}, sum);
}

/* After its children. */
static void
settle(Books *books, int line)
{
	const Terms *terms = &books->terms[line];
	ExactSum *sums = ledger_sums(books->ledger, line);

	CHECK_FOR_INTERRUPTS();
	if (books->grants[line].count > 0)
	{
		choose_grants(books, line);
		trace_back(books, line);
	}
	else
		sum_children(books, line);
	if (is_sum(terms))
	{
		add_all_usage(books, line, &sums[OTHER]);
		exact_subtract(&sums[OTHER], &sums[USED]);
		return;
	}

	if (terms->dates.start <= books->at && books->at < terms->dates.end)
		exact_merge(&sums[COMMITTED], &sums[ALL_COMMITTED]);
	if (books->lifetime > 0)
		add_all_usage(books, line, &sums[USED]);
	else
		charge_usage(books, line);
	books->rates[line] = measure_rate(books, line);
}

/* What the line's shown grants paid for after that time. */
static double
own_charges_after(const Books *books, int line, TimestampTz time)
{
	const Account *account = &books->accounts[line];
	double charged = 0;

	for (int i = 0; i < account->charges.count; i++)
	{
		const Charge *charge = &account->charges.items[i];

		if (time <= charge->period.start)
			charged += charge->amount;
		else if (time < charge->period.end)
			charged += fmin(charge->amount,
							add_usage(books, line, (Period){time, charge->period.end}, NULL));
	}
	return charged;
}

/* The same for all grants that its figures are of. */
static double
charges_after(const Books *books, int top, TimestampTz time)
{
	double charged = 0;

	for (int line = top; line < subtree_end(books, top);)
	{
		bool counts = line == top || is_summed(books, line);

		CHECK_FOR_INTERRUPTS();
		if (counts)
			charged += own_charges_after(books, line, time);
		line = counts && !books->terms[line].own ? line + 1 : subtree_end(books, line);
	}
	return charged;
}

/* The first moment after which no more than the excess was charged. */
static TimestampTz
time_used_up(const Books *books, int line, double excess)
{
	TimestampTz early = Max(books->terms[line].dates.start, books->start), late = books->at;

	if (TIMESTAMP_IS_NOBEGIN(early))
		return late;
	while (early < late)
	{
		TimestampTz middle = (TimestampTz) (early + ((int128) late - early) / 2);

		if (charges_after(books, line, middle) <= excess)
			late = middle;
		else
			early = middle + 1;
	}
	return early;
}

/* It is infinity for never. */
static TimestampTz
time_after(TimestampTz from, double seconds)
{
	double microseconds = rint(seconds * USECS_PER_SEC);

	if (microseconds >= 0 && microseconds < 0.9 * (double) (END_TIMESTAMP - Max(from, 0)))
		return from + (int64) microseconds;
	return DT_NOEND;
}

/* Go through the future likewise, until the end of the grants that are shown. */
static TimestampTz
project(const Books *books, const Budget *budget, int line)
{
	Period dates = books->terms[line].dates;
	Grant sum = {dates, .left = budget->granted[line] - budget->used[line]};
	Grants grants = books->terms[line].own ? books->grants[line] : (Grants){&sum, 1};
	TimestampTz time = Max(books->at, dates.start);
	double rate = budget->rate[line];

	for (int i = 0; i < grants.count; i++)
		grants.items[i].unused = grants.items[i].left;
	grants_charge(&grants, time, budget->committed[line]);
	for (int i = 0; i < grants.count; i++)
		grants.items[i].remaining = grants.items[i].left;
	while (time < dates.end)
	{
		TimestampTz next = grants_next_change(&grants, time);
		double left = grants_left(&grants, time);
		TimestampTz out = left <= 0 ? time : time_after(time, left / rate);

		if (out < next)
			return out;
		grants_charge(&grants, time, rate * seconds_between(time, next));
		time = next;
	}
	return DT_NOEND;
}

/* Usage that decays tends to the rate times its lifetime, which a grant may exceed. */
static TimestampTz
project_decaying(const Books *books, const Budget *budget, int line)
{
	double beyond = budget->rate[line] * books->lifetime - budget->granted[line];
	TimestampTz out = DT_NOEND;

	if (budget->remaining[line] <= 0)
		return books->at;
	if (beyond > 0)
		out = time_after(books->at, books->lifetime * log1p(budget->remaining[line] / beyond));
	return out < books->terms[line].dates.end ? out : DT_NOEND;
}

/* Once all lines are settled: what is not known, what remains, and when it runs out. */
static void
conclude(const Books *books, Budget *budget, int line)
{
	if (books->terms[line].stage == NO_GRANT)
		budget->granted[line] = NAN;
	if (books->accounts[line].is_unknown)
		budget->used[line] = NAN;
	if (books->accounts[line].is_unknown || !is_sum(&books->terms[line]))
		budget->other[line] = NAN;

	double excess = budget->used[line] - budget->granted[line];

	budget->remaining[line] = -excess - budget->committed[line];
	if (isnan(excess))
		budget->runs_out[line] = DT_NOEND;
	else if (books->lifetime > 0)
		budget->runs_out[line] = project_decaying(books, budget, line);
	else if (excess >= 0)
		budget->runs_out[line] = time_used_up(books, line, excess);
	else
		budget->runs_out[line] = project(books, budget, line);
}

/* What was used after the timeline's end is not known. */
static TimestampTz
last_known(const Buckets *buckets, TimestampTz at)
{
	if (buckets->count == 0 || at <= buckets->period.end)
		return at;
	ereport(WARNING, errmsg("the timeline ends at %s, so the figures are as of then, and not of %s",
							time_text(buckets->period.end), time_text(at)));
	return buckets->period.end;
}

/* Of the last `lookback` seconds of a period, or of all of a shorter one. */
static TimestampTz
lookback_start(Period period, double lookback)
{
	if (lookback >= seconds_between(period.start, period.end))
		return period.start;

	int128 start = period.end - Max((int128) rint(lookback * USECS_PER_SEC), 1);

	return (TimestampTz) Max(start, period.start);
}

static void
book_with_all_below(const Books *books, int column, const ShareUsage *usage)
{
	if (usage == NULL)
		return;
	ledger_book(books->ledger, column, usage, NULL);
	if (!books->is_rolled_up)
		ledger_roll_up(books->ledger, column);
}

static void
enter_granted(Ledger *ledger, const BudgetInput *input)
{
	for (int i = 0; i < input->listed.count; i++)
		ledger_line(ledger, input->listed.items[i].share);
	if (input->granted == NULL)
		return;
	for (UsageCursor entry = usage_cursor(input->granted); usage_next_share(&entry);)
		while (usage_next_status(&entry))
			ledger_line(ledger, entry.share);
}

static Books
open_books(BudgetInput *input)
{
	const Buckets *buckets = &input->timeline.buckets;
	Ledger *ledger = ledger_new(input->tree, BUDGET_COLUMNS);
	Books books = {ledger, .at = last_known(buckets, input->at),
				   .start = buckets->count > 0 ? buckets->period.start : DT_NOBEGIN,
				   .lifetime = input->half_life / M_LN2, .is_rolled_up = input->is_rolled_up};

	book_with_all_below(&books, ALL_COMMITTED, input->committed);
	book_with_all_below(&books, ALL_DECAYED, input->decayed);
	enter_granted(ledger, input);
	books.curves = curves_make(ledger, &input->timeline, input->closeups);
	books.grants = input->granted ? grants_by_line(ledger, input->granted, input->options)
								  : grants_listed(ledger, input->listed);
	books.lookback_start = lookback_start((Period){books.start, books.at}, input->lookback);
	books.terms = new_array(Terms, ledger_lines(ledger));
	books.accounts = new_array(Account, ledger_lines(ledger));
	books.rates = new_array(double, ledger_lines(ledger));
	return books;
}

Budget
budget_make(BudgetInput *input)
{
	Books books = open_books(input);
	Ledger *ledger = books.ledger;
	int lines = ledger_lines(ledger);

	if (curves_straddle(books.curves, 0, lines, books.at))
		refuse_time("the moment of the budget", books.at);
	for (int line = lines - 1; line >= 0; line--)
		settle(&books, line);

	Budget budget = {
		.ledger = ledger,
		.terms = books.terms,
		.grants = books.grants,
		.granted = ledger_amounts(ledger, GRANTED, 1),
		.used = ledger_amounts(ledger, USED, USECS_PER_SEC),
		.committed = ledger_amounts(ledger, COMMITTED, 1),
		.remaining = new_array(double, lines),
		.rate = books.rates,
		.runs_out = new_array(TimestampTz, lines),
		.other = ledger_amounts(ledger, OTHER, USECS_PER_SEC),
	};

	for (int line = 0; line < lines; line++)
		conclude(&books, &budget, line);
	return budget;
}
