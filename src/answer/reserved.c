#include "answer/reserved.h"

#include "answer/study_figures.h"

/* Slurm gives it what is reserved for nobody that it knows. */
#define TOP_SHARE "root"

/* A part of a reservation's row. */
typedef struct ReservedSpan
{
	const NodeEvent *event;
	Period during;
	int first;				   /* of its buckets */
	ExactSum *used;			   /* by bucket from that, and then by resource */
	struct ReservedSpan *next; /* the later one of the same name */
} ReservedSpan;

typedef struct Reserving
{
	const Study *study;
	JobGroup group;
	Buckets buckets;
	VECTOR(ReservedSpan) stretches;
	NameTable names; /* of those that are left to the jobs; the payload is the first ReservedSpan */
	NameTable ids;	 /* likewise; the payload is the name */
	Period span;	 /* of those */
} Reserving;

bool
group_fills_nodes(const Study *study, JobGroup group)
{
	return group.by != OPTION_QOS && !option_given(study->question, OPTION_QOS) &&
		   !option_given(study->question, OPTION_STATUS);
}

static void
add_stretch(Reserving *reserving, const NodeEvent *event, Period during)
{
	if (!period_is_empty(during))
		*vector_push(reserving->stretches) =
			(ReservedSpan){event, during, bucket_at(&reserving->buckets, during.start)};
}

/* While the controller is down, so is what no job uses. Returns false if some are of no known kind. */
static bool
list_stretches(Reserving *reserving)
{
	const Study *study = reserving->study;
	VECTOR(Period) stops = {0};

	for_each_event(event, study->events)
	{
		if (event_is_stop(event))
			*vector_push(stops) = event->during;
	}
	for_each_event(event, study->events)
	{
		Period rest = period_overlap(event->during, study->during);

		CHECK_FOR_INTERRUPTS();
		if (event->kind == EVENT_UNCLEAR && !period_is_empty(rest))
			return false;
		if (event->kind != EVENT_RESERVATION)
			continue;
		for (int i = 0; i < stops.count && stops.items[i].start < rest.end; i++)
		{
			add_stretch(reserving, event, (Period){rest.start, stops.items[i].start});
			rest.start = Max(rest.start, stops.items[i].end);
		}
		add_stretch(reserving, event, rest);
	}
	return true;
}

static void
name_stretches(Reserving *reserving)
{
	name_table_init(&reserving->names, sizeof(ReservedSpan *));
	name_table_init(&reserving->ids, sizeof(char *));
	reserving->span = (Period){DT_NOEND, DT_NOBEGIN};
	for (int i = reserving->stretches.count - 1; i >= 0; i--)
	{
		ReservedSpan *stretch = &reserving->stretches.items[i];
		size_t buckets =
			bucket_at(&reserving->buckets, stretch->during.end - 1) + 1 - stretch->first;

		if (!isnan(stretch->event->unused))
			continue;

		ReservedSpan **first = name_payload(
			&reserving->names, name_table_enter(&reserving->names, span_of(stretch->event->name)));

		stretch->used = new_array(ExactSum, buckets * reserving->study->counting->count);
		stretch->next = *first;
		*first = stretch;
		if (stretch->event->id)
			*(const char **) name_payload(
				&reserving->ids, name_table_enter(&reserving->ids, span_of(stretch->event->id))) =
				stretch->event->name;
		reserving->span.start = Min(reserving->span.start, stretch->during.start);
		reserving->span.end = Max(reserving->span.end, stretch->during.end);
	}
}

static void
book_run(const Reserving *reserving, const ReservedSpan *stretch, Period run, const double *rates)
{
	const Buckets *buckets = &reserving->buckets;
	int count = reserving->study->counting->count;

	for (int k = bucket_at(buckets, run.start);
		 k < buckets->count && bucket_edge(buckets, k) < run.end; k++)
	{
		Period part = period_overlap(run, bucket_period(buckets, k));

		for (int i = 0; i < count; i++)
			if (isfinite(rates[i]))
				exact_add_times(&stretch->used[(size_t) (k - stretch->first) * count + i], rates[i],
								part.end - part.start);
	}
}

/* NULL if it is none of the period's. */
static const ReservedSpan *
first_stretch(const Reserving *reserving, Span reservation)
{
	const NameEntry *name = name_table_find(&reserving->names, reservation);
	const NameEntry *id = name ? NULL : name_table_find(&reserving->ids, reservation);

	if (id)
		name = name_table_find(&reserving->names,
							   span_of(*(const char **) name_payload(&reserving->ids, id)));
	return name ? *(const ReservedSpan **) name_payload(&reserving->names, name) : NULL;
}

static void
visit_run(const JobRecord *job, Span key, Period run, const double *rates, void *state)
{
	const Reserving *reserving = state;
	const ReservedSpan *first = job_is_in_group(job, reserving->group)
									? first_stretch(reserving, job_reservation(job))
									: NULL;
	MemoryContext caller = MemoryContextSwitchTo(reserving->names.context);

	for (const ReservedSpan *stretch = first; stretch && stretch->during.start < run.end;
		 stretch = stretch->next)
		if (!period_is_empty(period_overlap(run, stretch->during)))
			book_run(reserving, stretch, period_overlap(run, stretch->during), rates);
	MemoryContextSwitchTo(caller);
}

/* Returns false if the jobs cannot tell. */
static bool
find_use(Reserving *reserving)
{
	const Study *study = reserving->study;

	name_stretches(reserving);
	if (reserving->names.entries.count == 0)
		return true;

	const Jobs *jobs = jobs_in_reservations(study->jobs);

	if (jobs)
		survey_runs(jobs, &(SurveyPlan){study->counting, .period = reserving->span}, visit_run,
					reserving);
	else if (study->jobs->timelines == NULL)
		caveat(
			study->question,
			"what was reserved and unused is not known, since the jobs have no column \"reservation\" (in sacct, Reservation)");
	return jobs != NULL;
}

/* Slurm's own figure is for all of a reservation. */
static void
check_spread(const Reserving *reserving, const ReservedSpan *stretch)
{
	const NodeEvent *event = stretch->event;
	bool is_cut =
		event->during.start < reserving->study->during.start ||
		Min(event->during.end, reserving->study->question->now) > reserving->study->during.end;

	if (event->unused > 0 && event->unused < 1 && is_cut)
		caveat(
			reserving->study->question,
			"a reservation reaches beyond the period, and its use is taken to be even, since the jobs do not say which ran in it (in sacct, Reservation)");
}

/* Several shares have equal parts of it. */
static void
add_unused(TimelineState *timeline, const Reserving *reserving, const ReservedSpan *stretch,
		   const Holdings *held, int resource)
{
	const Buckets *buckets = &reserving->buckets;
	const char *top = TOP_SHARE;
	Strings shares = stretch->event->shares.count > 0 ? stretch->event->shares : (Strings){&top, 1};
	size_t count = reserving->study->counting->count;

	for (int k = stretch->first;
		 k < buckets->count && bucket_edge(buckets, k) < stretch->during.end; k++)
	{
		Period part = period_overlap(stretch->during, bucket_period(buckets, k));
		double used = stretch->used
						  ? exact_quotient(&stretch->used[(k - stretch->first) * count + resource],
										   part.end - part.start)
						  : (1 - stretch->event->unused) * holdings_total(held);
		double unused = holdings_up(held, part) - used;

		for (int i = 0; i < shares.count && unused > 0; i++)
			timeline_add_run(timeline, span_of(shares.items[i]), part, unused / shares.count);
	}
}

static const void *
unused_timeline(const Reserving *reserving, Supply *supply, int resource)
{
	TimelineState *timeline = timeline_create();

	timeline_use_buckets(timeline, &reserving->buckets);
	for (const ReservedSpan *stretch = reserving->stretches.items;
		 stretch < reserving->stretches.items + reserving->stretches.count; stretch++)
	{
		check_spread(reserving, stretch);
		add_unused(timeline, reserving, stretch, supply_holdings(supply, stretch->event), resource);
	}
	return timeline_flatten(timeline);
}

Reserved
reserved_find(const Study *study, JobGroup group, const Capacities *capacities)
{
	Reserved reserved = {0};
	Reserving reserving = {study, group};
	bool has_supply = false;

	for (int i = 0; i < study->counting->count; i++)
		has_supply |= capacities->supplies[i] != NULL;
	if (!has_supply || study->events == NULL || !group_fills_nodes(study, group))
		return reserved;
	reserving.buckets = study_timeline(study, group, 0).buckets;
	if (!list_stretches(&reserving) || !find_use(&reserving))
		return reserved;
	for (int i = 0; i < study->counting->count; i++)
		if (capacities->supplies[i])
			reserved.timelines[i] = unused_timeline(&reserving, capacities->supplies[i], i);
	return reserved;
}

/* Where the tree lacks a user, the time goes to the account, as that user's jobs would. */
Slices *
reserved_slices(const Study *study, const void *stored)
{
	Timeline timeline = timeline_open(stored);
	JobRecord *jobs = new_array(JobRecord, timeline.count);

	for (int i = 0; i < timeline.count; i++)
	{
		Span rest = timeline.shares[i].share;

		jobs[i] = unknown_job;
		jobs[i].share = rest;
		jobs[i].account = span_split(&rest, '/');
	}
	return slices_of_jobs(study->shares->dated, timeline, jobs, false);
}
