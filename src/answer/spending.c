/*
 * A timeline is exact at its edges, so the grants' dates and the tree's changes are among those. A second pass
 * keeps the runs of just those buckets in which grants were used up. Further edges keep such buckets small.
 */
#include "answer/spending.h"

#include "job/charge.h"

/* A bucket lasts at most a day, or this part of its age. */
#define BUCKETS_PER_AGE 8

/* A share with grants, or a branch above one. */
typedef struct Payer
{
	Span name;
	bool own;
	struct Payer *sum; /* its parent at present, unless that has grants of its own */
	Closeups closeups;
} Payer;

typedef VECTOR(Payer *) Payers;

/* Of one resource. */
typedef struct Spending
{
	BudgetInput input;
	NameTable payers;
	Timeline runs;			/* by key */
	ExactSum *amounts;		/* likewise, in the last bucket that is charged */
	const ShareUsage *sums; /* by key and bucket */
	TimelineState *charged; /* these two by payer */
	UsageState *decayed;
	const void *stored; /* the first, once all is charged */
} Spending;

typedef struct Audit
{
	const Study *study;
	int count; /* of the resources */
	Spending spendings[MAX_COUNTED];
	Buckets buckets;
	int skipped; /* the survey's buckets before those */
	Payers found;
	MemoryContext scratch;
	NameTable watched; /* by key; the payload is CloseupWatches */
	Period span;	   /* of all closeups */
} Audit;

typedef struct CloseupWatch
{
	int resource;
	Closeup *closeup;
} CloseupWatch;

typedef VECTOR(CloseupWatch) CloseupWatches;

static Buckets
buckets_between(Period period, const TimestampTz *cuts, int count)
{
	Buckets buckets = buckets_make(period, (Interval){period.end - period.start}, NULL);

	buckets_cut(&buckets, cuts, count);
	return buckets;
}

static void
add_ends(Changes *cuts, Period period)
{
	*vector_push(*cuts) = period.start;
	*vector_push(*cuts) = period.end;
}

SurveyPlan
spending_plan(const Study *study, TimestampTz lookback)
{
	const GivenGrants *grants = grants_given(study->question);
	const DatedShares *shares = study->shares->dated;
	Period period = {Min(Min(grants->since, lookback), grants->at - USECS_PER_SEC), grants->at};
	Changes cuts = {0};

	if (grants->needs_all)
		period.start = Min(period.start, EARLIEST_TIME - USECS_PER_SEC);
	add_ends(&cuts, (Period){lookback, grants->at - USECS_PER_SEC});
	for (int place = 0; place < grants->resources.count; place++)
		for (int i = 0; i < grants->by_resource[place].count; i++)
			add_ends(&cuts, grants->by_resource[place].items[i].dates);
	for (int i = 0; i < shares->rows.count; i++)
		add_ends(&cuts, shares->rows.items[i].holds);
	for (int64 days = 1; grants->half_life == 0 && grants->at - days * USECS_PER_DAY > period.start;
		 days += Max(days / BUCKETS_PER_AGE, 1))
		*vector_push(cuts) = grants->at - days * USECS_PER_DAY;
	sort_times(cuts.items, cuts.count);

	/* A job that starts at the very moment has used nothing, but is committed. */
	return (SurveyPlan){study->counting,
						.period = {period.start, period.end + 1},
						.buckets = buckets_between(period, cuts.items, cuts.count),
						.lists_all = true,
						.of_grants = true,
						.half_life = grants->half_life,
						.usage_factors = grants->usage_factors};
}

static Payer *
payer_named(const Spending *spending, Span name)
{
	const NameEntry *entry = name_table_find(&spending->payers, name);

	return entry ? name_payload(&spending->payers, entry) : NULL;
}

static Payer *
enter_payer(Spending *spending, Span name)
{
	Payer *payer = name_payload(&spending->payers, name_table_enter(&spending->payers, name));

	CHECK_FOR_INTERRUPTS();
	payer->name = name;
	return payer;
}

/* The list grows as the branches come. */
static void
enter_payers(Spending *spending)
{
	const ShareTree *tree = spending->input.tree;
	NameTable *payers = &spending->payers;

	name_table_init(payers, sizeof(Payer));
	for (int i = 0; i < spending->input.listed.count; i++)
		enter_payer(spending, spending->input.listed.items[i].share)->own = true;
	for (int i = 0; i < payers->entries.count; i++)
	{
		Payer *payer = name_payload(payers, payers->entries.items[i]);
		int share = share_find(tree, payer->name);

		if (share == NO_SHARE || tree->nodes[share].parent == NO_SHARE)
			continue;

		Payer *parent = enter_payer(spending, span_of(share_name(tree, tree->nodes[share].parent)));

		payer->sum = parent->own ? NULL : parent;
	}
}

/*
 * Every grant on the job's path in the tree of its time pays. A branch without one has what the grants paid
 * that it sums at present, and what was used below it with no grant between.
 */
static void
find_payers(Audit *audit, const Spending *spending, const ShareTree *tree, Span key)
{
	MemoryContext caller = MemoryContextSwitchTo(audit->scratch);
	JobRecord job = job_of_key(key);
	Span name = charged_share(tree, &job);
	int share = share_find(tree, name);
	bool is_paid = false;

	CHECK_FOR_INTERRUPTS();
	MemoryContextSwitchTo(caller);
	audit->found.count = 0;
	while (name.data)
	{
		Payer *payer = payer_named(spending, name);

		if (payer && !payer->own && !is_paid)
			*vector_push(audit->found) = payer;
		for (Payer *next = payer && payer->own ? payer : NULL; next; next = next->sum)
			*vector_push(audit->found) = next;
		is_paid |= payer && payer->own;
		share = share == NO_SHARE ? NO_SHARE : tree->nodes[share].parent;
		name = span_of(share_name(tree, share));
	}
	MemoryContextReset(audit->scratch);
}

/* The buckets from `first` up to `end` have one tree. */
typedef void (*StretchVisitor)(Audit *audit, int resource, const ShareTree *tree, int first,
							   int end);

static void
walk_stretches(Audit *audit, Period period, StretchVisitor visit)
{
	const Buckets *buckets = &audit->buckets;

	for (Stretches *stretches = stretches_begin(audit->study->shares->dated, period);
		 stretches_next(stretches);)
		for (int i = 0; i < audit->count; i++)
			visit(audit, i, stretches->tree, bucket_at(buckets, stretches->during.start),
				  bucket_at(buckets, stretches->during.end - 1) + 1);
}

/* The tree of some time may be at fault. */
static void
visit_stretches(Audit *audit, Period period, StretchVisitor visit)
{
	const Shares *shares = audit->study->shares;

	if (shares->dated->fixed)
		walk_stretches(audit, period, visit);
	else
		SPEAKING_OF(shares->source, walk_stretches(audit, period, visit));
}

static void
charge_change(const Audit *audit, const Spending *spending, int bucket, const ExactSum *change)
{
	if (bucket == audit->buckets.count || exact_is_zero(change))
		return;
	for (int i = 0; i < audit->found.count; i++)
		timeline_add_change(spending->charged, audit->found.items[i]->name, bucket, change);
}

/* Add the survey's sums of some buckets to the payers' usage. */
static void
charge_sums(Audit *audit, const Spending *spending, const ShareTree *tree, int first, int end,
			UsageState *usage)
{
	for (UsageCursor entry = usage_cursor(spending->sums); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			int bucket = bucket_of_status(entry.statuses[entry.status]) - audit->skipped;

			if (bucket < first || bucket >= end)
				continue;
			find_payers(audit, spending, tree, entry.share);
			for (int i = 0; i < audit->found.count; i++)
				usage_add_entry(usage, audit->found.items[i]->name, span_of(DEFAULT_STATUS),
								&entry.amount, entry.jobs);
		}
}

/* Only Slurm's grants decay, which all have the same dates. */
static void
charge_decayed(Audit *audit, const Spending *spending, const ShareTree *tree, int first, int end)
{
	Period dates = spending->input.listed.items[0].dates;

	while (first < end && bucket_edge(&audit->buckets, first) < dates.start)
		first++;
	while (first < end && bucket_edge(&audit->buckets, end) > dates.end)
		end--;
	charge_sums(audit, spending, tree, first, end, spending->decayed);
}

static void
charge_stretch(Audit *audit, int resource, const ShareTree *tree, int first, int end)
{
	const Spending *spending = &audit->spendings[resource];

	for (int key = 0; key < spending->runs.count; key++)
	{
		ShareSteps *steps = &spending->runs.shares[key];
		ExactSum *amount = &spending->amounts[key], change = {0};

		if (exact_is_zero(amount) && steps->bucket - audit->skipped >= end)
			continue;
		find_payers(audit, spending, tree, steps->share);
		charge_change(audit, spending, first, amount);
		while (steps->bucket - audit->skipped < end)
		{
			int bucket = steps->bucket - audit->skipped;

			steps_advance(steps, &change);
			exact_merge(amount, &change);
			charge_change(audit, spending, Max(bucket, first), &change);
			exact_clear(&change);
		}
		exact_subtract(&change, amount);
		charge_change(audit, spending, end, &change);
		exact_clear(&change);
	}
	if (spending->input.half_life > 0)
		charge_decayed(audit, spending, tree, first, end);
}

static void
open_spending(Audit *audit, int resource, TimestampTz lookback)
{
	const Study *study = audit->study;
	const GivenGrants *grants = grants_given(study->question);
	Spending *spending = &audit->spendings[resource];
	UsageState *committed = usage_create();

	spending->input = (BudgetInput){
		study->tree,
		.at = grants->at,
		.lookback = seconds_between(lookback, grants->at),
		.half_life = grants->half_life,
		.listed = *grants_of_resource(grants, study->counting->items[resource].name),
		.is_rolled_up = true,
	};
	enter_payers(spending);
	spending->runs = timeline_open(timeline_flatten(study->past->timelines[resource]));
	spending->amounts = new_array(ExactSum, spending->runs.count);
	spending->sums = usage_flatten(study->past->usage[resource]);
	spending->charged = timeline_create();
	spending->decayed = usage_create();
	timeline_use_buckets(spending->charged, &audit->buckets);
	charge_sums(audit, spending, study->tree, audit->buckets.count, audit->buckets.count + 1,
				committed);
	spending->input.committed = usage_flatten(committed);
}

static Budget
settle_spending(Spending *spending)
{
	if (spending->stored == NULL)
	{
		spending->stored = timeline_flatten(spending->charged);
		spending->input.decayed = usage_flatten(spending->decayed);
	}
	spending->input.timeline = timeline_open(spending->stored);
	return budget_make(&spending->input);
}

static void
add_closeup(Audit *audit, Spending *spending, Payer *payer, int bucket)
{
	for (int i = 0; i < payer->closeups.count; i++)
		if (payer->closeups.items[i]->bucket == bucket)
			return;

	Closeup *closeup = palloc0(sizeof(Closeup));
	Period during = bucket_period(&audit->buckets, bucket);

	*closeup = (Closeup){payer->name, bucket, during};
	*vector_push(payer->closeups) = closeup;
	*vector_push(spending->input.closeups) = closeup;
	audit->span = (Period){Min(audit->span.start, during.start), Max(audit->span.end, during.end)};
}

/* When a sum of grants was used up follows from what each of them paid. */
static void
find_closeups(Audit *audit, Spending *spending, const Budget *budget, int top)
{
	const ShareTree *tree = budget->ledger->tree;
	TimestampTz time = budget->runs_out[top];

	if (!(budget->used[top] >= budget->granted[top]) || time <= audit->buckets.period.start ||
		time > audit->buckets.period.end)
		return;
	for (int line = top, end = top < tree->count ? tree->nodes[top].end : top + 1; line < end;)
	{
		bool own = budget->terms[line].own;

		CHECK_FOR_INTERRUPTS();
		if (own)
			add_closeup(audit, spending,
						payer_named(spending, span_of(ledger_name(budget->ledger, line))),
						bucket_at(&audit->buckets, time - 1));
		line = own && line < tree->count ? tree->nodes[line].end : line + 1;
	}
}

static void
watch_key(Audit *audit, Span key, CloseupWatch watch)
{
	CloseupWatches *watches = name_payload(&audit->watched, name_table_enter(&audit->watched, key));

	*vector_push(*watches) = watch;
}

static void
watch_stretch(Audit *audit, int resource, const ShareTree *tree, int first, int end)
{
	const Spending *spending = &audit->spendings[resource];
	const Closeups *all = &spending->input.closeups;
	bool has_any = false;

	for (int i = 0; i < all->count; i++)
		has_any |= first <= all->items[i]->bucket && all->items[i]->bucket < end;
	for (int key = 0; has_any && key < spending->runs.count; key++)
	{
		find_payers(audit, spending, tree, spending->runs.shares[key].share);
		for (Payer **payer = audit->found.items; payer < audit->found.items + audit->found.count;
			 payer++)
			for (int i = 0; i < (*payer)->closeups.count; i++)
			{
				Closeup *closeup = (*payer)->closeups.items[i];

				if (first <= closeup->bucket && closeup->bucket < end)
					watch_key(audit, spending->runs.shares[key].share,
							  (CloseupWatch){resource, closeup});
			}
	}
}

static void
keep_run(const JobRecord *job, Span key, Period run, const double *rates, void *state)
{
	const NameTable *watched = state;
	const NameEntry *entry = name_table_find(watched, key);

	if (entry == NULL)
		return;

	const CloseupWatches *watches = name_payload(watched, entry);
	MemoryContext caller = MemoryContextSwitchTo(watched->context);

	for (const CloseupWatch *watch = watches->items; watch < watches->items + watches->count;
		 watch++)
	{
		Closeup *closeup = watch->closeup;
		Period part = {Max(run.start, closeup->during.start), Min(run.end, closeup->during.end)};
		double rate = rates[watch->resource];

		if (part.start < part.end && isfinite(rate) && rate != 0)
			*vector_push(closeup->runs) = (RatedRun){part, rate};
	}
	MemoryContextSwitchTo(caller);
}

static void
take_closeups(Audit *audit, const SurveyPlan *plan)
{
	name_table_init(&audit->watched, sizeof(CloseupWatches));
	visit_stretches(audit, audit->span, watch_stretch);
	survey_runs(
		audit->study->jobs,
		&(SurveyPlan){plan->counting, .period = audit->span, .usage_factors = plan->usage_factors},
		keep_run, &audit->watched);
}

Budget *
spending_settle(const Study *study, const SurveyPlan *plan, TimestampTz lookback)
{
	const Buckets *surveyed = &plan->buckets;
	Audit audit = {study, study->counting->count,
				   .buckets = buckets_between(study->during, surveyed->edges,
											  surveyed->edges ? surveyed->count : 0),
				   .scratch = scratch_context(), .span = {DT_NOEND, DT_NOBEGIN}};
	Budget *budgets = new_array(Budget, audit.count);

	audit.skipped = surveyed->count - audit.buckets.count;
	for (int i = 0; i < audit.count; i++)
		open_spending(&audit, i, lookback);
	visit_stretches(&audit, study->during, charge_stretch);
	for (int i = 0; i < audit.count; i++)
	{
		budgets[i] = settle_spending(&audit.spendings[i]);
		for (int line = 0; line < ledger_lines(budgets[i].ledger) && plan->half_life == 0; line++)
			find_closeups(&audit, &audit.spendings[i], &budgets[i], line);
	}
	if (audit.span.start < audit.span.end)
		take_closeups(&audit, plan);
	for (int i = 0; i < audit.count; i++)
		if (audit.spendings[i].input.closeups.count > 0)
			budgets[i] = settle_spending(&audit.spendings[i]);
	return budgets;
}
