#include "answer/worst_runs.h"

#include "job/charge.h"
#include "time/slices.h"

/* A run that left no more than this part unused took all of it. */
#define ROUNDING 1e-12

/* A time in which the tree stays the same, and which of the shown shares lay within `under` then. */
typedef struct ShownStretch
{
	Period during;
	bool *is_within; /* NULL for all */
} ShownStretch;

typedef struct WorstSearch
{
	const Study *study;
	int most;
	int places[USE_TIME];
	VECTOR(ShownStretch) scopes;
	MemoryContext context;
	RunUses *worst;
	double least[USE_KINDS]; /* that a run must leave unused, once there are enough */
	NameTable in_rows;		 /* by id: the RunUses of a run that has several rows */
} WorstSearch;

typedef VECTOR(WorstSearch *) WorstSearches;

/* Which searches a run is of. */
typedef struct RunRouter
{
	const Study *study;
	JobGroup group;
	WorstSearches of_all;
	NameTable by_share; /* of WorstSearches */
} RunRouter;

static void
find_scopes(WorstSearch *search)
{
	const Study *study = search->study;
	const ShareTree *shown = study->shown.tree;
	Span under = span_of(option(study->question, OPTION_UNDER));

	if (shown == NULL || !study->tree_changes)
	{
		*vector_push(search->scopes) = (ShownStretch){study->during};
		return;
	}
	for (Stretches *stretches = stretches_begin(study->shares->dated, study->during);
		 stretches_next(stretches);)
	{
		ShareRange range = range_under(stretches->tree, under);
		bool *is_within = new_array(bool, shown->count);

		for (int share = range.first; share < range.end; share++)
		{
			int own = share_find(shown, span_of(share_name(stretches->tree, share)));

			if (own != NO_SHARE)
				is_within[own] = true;
		}
		*vector_push(search->scopes) = (ShownStretch){stretches->during, is_within};
	}
}

static double
hours_in_scope(const WorstSearch *search, Span share, Period run)
{
	const Shown *shown = &search->study->shown;
	double seconds = 0;
	int own = shown->tree ? share_find(shown->tree, share) : NO_SHARE;

	for (int i = 0; i < search->scopes.count; i++)
	{
		const ShownStretch *scope = &search->scopes.items[i];
		Period part = {Max(run.start, scope->during.start), Min(run.end, scope->during.end)};

		if (part.start < part.end && (scope->is_within == NULL || scope->is_within[own]))
			seconds += seconds_between(part.start, part.end);
	}
	return seconds / SECS_PER_HOUR;
}

static int
compare_texts(const char *a, const char *b)
{
	return natural_compare(a ? a : "", b ? b : "");
}

static int
compare_runs(const void *left, const void *right, void *context)
{
	const RunUse *a = left, *b = right;

	if (use_unused(a->figures) != use_unused(b->figures))
		return three_way(use_unused(b->figures), use_unused(a->figures));
	if (a->started != b->started)
		return three_way(a->started, b->started);

	int order = compare_texts(a->job_id, b->job_id);

	return order != 0 ? order : compare_texts(a->share, b->share);
}

static void
free_texts(const RunUse *run)
{
	const char *texts[] = {run->job_id, run->share, run->state, run->partition};

	for (size_t i = 0; i < lengthof(texts); i++)
		if (texts[i])
			pfree(unconstify(char *, texts[i]));
}

static void
keep_worst(WorstSearch *search, UseKind kind)
{
	RunUses *runs = &search->worst[kind];

	if (runs->count > 1)
		qsort_interruptible(runs->items, runs->count, sizeof(RunUse), compare_runs, NULL);
	while (runs->count > search->most)
		free_texts(&runs->items[--runs->count]);
	if (runs->count == search->most)
		search->least[kind] = use_unused(runs->items[runs->count - 1].figures);
}

static bool
is_among_worst(const WorstSearch *search, UseKind kind, UseFigures figures)
{
	return use_unused(figures) > ROUNDING * figures.measured &&
		   use_unused(figures) >= search->least[kind];
}

static void
add_run(WorstSearch *search, UseKind kind, RunUse run)
{
	*vector_push(search->worst[kind]) = run;
	if (search->worst[kind].count / 2 > search->most)
		keep_worst(search, kind);
}

static const char *
text_of(Span text)
{
	return text.length > 0 ? span_copy(text) : NULL;
}

static RunUse
run_use_of(const JobRecord *job, Span share, UseKind kind, double rate, UseFigures figures)
{
	const char *id = text_of(job->job_id);

	if (id == NULL && job->raw_id != NO_COUNT)
		id = psprintf(INT64_FORMAT, job->raw_id);
	return (RunUse){id,
					text_of(share),
					text_of(job->state),
					text_of(job->partition),
					job->started,
					kind == USE_TIME ? (double) job->time_limit / USECS_PER_HOUR
									 : rate / charged_part(job),
					figures};
}

/* The rows of a run that was suspended or resized are one line. Only the last has its state. */
static void
join_row(RunUse *run, RunUse row)
{
	const char *state = run->state;

	if (run->figures.measured == 0)
	{
		*run = row;
		return;
	}
	use_add(&run->figures, row.figures, 1);
	run->started = Min(run->started, row.started);
	run->held = fmax(run->held, row.held);
	if (span_is(span_of(state), "RESIZING"))
	{
		run->state = row.state;
		row.state = state;
	}
	free_texts(&row);
}

static void
consider_run(WorstSearch *search, const JobRecord *job, Span share, Period run,
			 const double *amounts)
{
	double hours = hours_in_scope(search, share, run);
	double held[USE_TIME];
	UseFigures rates[USE_KINDS];

	if (hours == 0)
		return;
	for (UseKind kind = 0; kind < USE_TIME; kind++)
		held[kind] = search->places[kind] >= 0 ? amounts[search->places[kind]] : NAN;
	run_use_rates(job, run.end, held, rates);

	Span id = isnan(run_fraction(job)) ? (Span){0} : span_join(job->cluster, ' ', job->job_id);
	MemoryContext caller = MemoryContextSwitchTo(search->context);
	RunUse *joined =
		id.data ? name_payload(&search->in_rows, name_table_enter(&search->in_rows, id)) : NULL;

	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		UseFigures figures = {0};

		use_add(&figures, rates[kind], hours);
		if (joined && figures.measured > 0)
			join_row(&joined[kind], run_use_of(job, share, kind, rates[kind].allocated, figures));
		else if (is_among_worst(search, kind, figures))
			add_run(search, kind, run_use_of(job, share, kind, rates[kind].allocated, figures));
	}
	MemoryContextSwitchTo(caller);
}

static void
visit_run(const JobRecord *job, Span key, Period run, const double *amounts, void *state)
{
	const RunRouter *router = state;
	Span share = charged_share(router->study->past_tree, job);
	const NameEntry *entry = share.data ? name_table_find(&router->by_share, share) : NULL;
	const WorstSearches *searches =
		entry ? name_payload(&router->by_share, entry) : &router->of_all;

	for (int i = 0; i < searches->count && job_is_in_group(job, router->group); i++)
		consider_run(searches->items[i], job, share, run, amounts);
}

static void
begin_search(RunRouter *router, WorstSearch *search, const Study *study, RunUses *worst)
{
	const Shown *shown = &study->shown;

	*search = (WorstSearch){study, (int) option_number(study->question, OPTION_WORST),
							.context = CurrentMemoryContext, .worst = worst};
	memset(worst, 0, USE_KINDS * sizeof(RunUses));
	use_places(study->counting, search->places);
	name_table_init(&search->in_rows, USE_KINDS * sizeof(RunUse));
	find_scopes(search);
	if (shown->tree == NULL)
		*vector_push(router->of_all) = search;
	if (shown->tree == NULL || shown->top == NO_SHARE)
		return;
	for (int share = shown->top; share < shown->tree->nodes[shown->top].end; share++)
	{
		Span name = span_of(share_name(shown->tree, share));
		WorstSearches *searches =
			name_payload(&router->by_share, name_table_enter(&router->by_share, name));

		*vector_push(*searches) = search;
	}
}

static void
end_search(WorstSearch *search)
{
	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		for (int i = 0; i < search->in_rows.entries.count; i++)
		{
			const RunUse *joined = name_payload(&search->in_rows, search->in_rows.entries.items[i]);

			CHECK_FOR_INTERRUPTS();
			if (is_among_worst(search, kind, joined[kind].figures))
				add_run(search, kind, joined[kind]);
		}
		keep_worst(search, kind);
	}
}

void
find_worst_runs(const Study *studies, int count, JobGroup group, RunUses *worst)
{
	RunRouter router = {studies, group};
	WorstSearch *searches = new_array(WorstSearch, count);

	name_table_init(&router.by_share, sizeof(WorstSearches));
	for (int i = 0; i < count; i++)
		begin_search(&router, &searches[i], &studies[i], worst + (size_t) i * USE_KINDS);
	survey_runs(studies->jobs, &(SurveyPlan){studies->counting, .period = studies->during},
				visit_run, &router);
	for (int i = 0; i < count; i++)
		end_search(&searches[i]);
}
