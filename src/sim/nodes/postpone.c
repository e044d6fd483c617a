#include "sim/nodes/postpone.h"

#include "sim/nodes/calendar.h"

/* In seconds: a later start is none that a run could count. */
#define FARTHEST 1e14

struct Postponing
{
	QueueState state;
	const Runtimes *runtimes;
	Search *idle;			/* on nodes without jobs; NULL without reservations */
	NameTable dependencies; /* by id, a KnownEnds */
};

typedef struct KnownEnds
{
	Band last;			/* of its jobs so far */
	VECTOR(Band) tasks; /* of an array with a throttle: its waiting ones so far */
} KnownEnds;

Postponing *
postponing_new(const QueueState *state, const Runtimes *runtimes)
{
	Postponing *postponing = palloc(sizeof(Postponing));
	const Site *site = state->site;

	*postponing = (Postponing){queue_state_copy(state), runtimes};
	name_table_init(&postponing->dependencies, sizeof(KnownEnds));
	for (int i = 0; i < state->running; i++)
		postponing->state.jobs[i].stage = STAGE_RUNNING;
	if (site->cluster->calendar == NULL)
		return postponing;
	calendar_move(site->cluster->calendar, site->origin);
	postponing->idle = search_new(nodes_new(site->cluster));
	return postponing;
}

static KnownEnds *
ends_of(Postponing *postponing, const NamedJobs *named)
{
	return name_payload(&postponing->dependencies,
						name_table_enter(&postponing->dependencies, span_of(named->id)));
}

/* When its dependency is met, and a task as many before it as the throttle allows has ended. */
static Band
release_of(Postponing *postponing, const NodeJob *job, bool is_simulated)
{
	const CommonDetails *details = job->details;
	Band release = {0};

	for (int i = 0; job->after && i < details->after.count; i++)
	{
		const Band *end = &ends_of(postponing, job->after[i])->last;

		if (!details->after_any)
			band_no_sooner_than(&release, end);
		else if (i == 0 || end->at[P50] < release.at[P50])
			release = *end;
	}
	if (job->array && details->throttle > 0 && !is_simulated)
	{
		const KnownEnds *array = ends_of(postponing, job->array);

		if (array->tasks.count >= details->throttle)
			band_no_sooner_than(&release,
								&array->tasks.items[array->tasks.count - details->throttle]);
	}
	return release;
}

/* The first time from then on at which reservations let it start. */
static double
admitted_from(const Postponing *postponing, NodeJob *job, double time)
{
	Site *site = postponing->state.site;
	int64 first = NEVER, start;

	time = rint(fmin(time, FARTHEST));
	if (postponing->idle == NULL)
		return time;
	if (job->choices == NULL)
		choices_make(site, job, TO_WAIT);
	for_each_choice(choice, job)
	{
		if (choice->barrier != REASON_NONE)
			continue;

		Allotment *allotments = search_earliest_from(
			postponing->idle, &choice->ask, choice_least_time(choice), (int64) time, first, &start);

		if (allotments)
			first = start;
		allotments_free(allotments);
	}
	return first == NEVER ? time : (double) first;
}

void
postpone_waits(Postponing *postponing, const PlanRow *row, Band *band)
{
	if (postponing->idle == NULL)
		return;
	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		double wait = band->at[quantile];
		double admitted =
			admitted_from(postponing, &postponing->state.jobs[row->job->number], wait);

		if (admitted > wait + 1)
			band->at[quantile] = admitted + wait;
	}
	band_put_in_order(band);
}

/* Until when the scheduler's word keeps the job out for a reservation; 0 if it does not. */
static int64
reserved_until(const Site *site, const PlanRow *row)
{
	if (site->held_until == NULL || row->reason != REASON_RESERVATION)
		return 0;
	return site->held_until[row->job->stored - site->set->stored->jobs];
}

bool
awaits_unknown_reservation(const Site *site, const PlanRow *row)
{
	return reserved_until(site, row) == NEVER && !row->is_stuck;
}

static void
postpone(Postponing *postponing, NodeJob *job, JobForecast *forecast)
{
	Band *band = &forecast->band;
	Band release = release_of(postponing, job, forecast->basis == BY_HISTORY);

	if (!band_exists(&release))
		*forecast = forecast_of_none(postponing->runtimes);
	if (!forecast_has_band(forecast))
		return;
	band_no_sooner_than(band, &release);
	for (int quantile = 0; quantile < QUANTILES; quantile++)
		band->at[quantile] = admitted_from(postponing, job, band->at[quantile]);
	band_put_in_order(band);
}

/* Past waits say nothing of when a reservation ends that only the scheduler knows. Its estimate may. */
static void
await_reservation(const Postponing *postponing, const PlanRow *row, JobForecast *forecast)
{
	double end = (double) reserved_until(postponing->state.site, row);

	if (awaits_unknown_reservation(postponing->state.site, row))
		*forecast = forecast_of_none(postponing->runtimes);
	else if (forecast_has_band(forecast))
		band_no_sooner_than(&forecast->band, &(Band){{end, end, end}});
}

static void
note_end(Postponing *postponing, const NodeJob *job, Band start, bool runs)
{
	int64 elapsed = runs ? -running_since(postponing->state.site, job) : 0;
	Band end = start;

	for (int quantile = 0; quantile < QUANTILES; quantile++)
		end.at[quantile] +=
			runtimes_quantile(postponing->runtimes, job, elapsed, quantile_probability(quantile));
	band_no_sooner_than(&ends_of(postponing, job->runs)->last, &end);
	if (job->array == NULL)
		return;

	KnownEnds *array = ends_of(postponing, job->array);

	band_no_sooner_than(&array->last, &end);
	if (!runs && job->details->throttle > 0)
		*vector_push(array->tasks) = end;
}

/* Each job comes after those that it waits for. */
static JobOrder
order_of(const QueueState *state)
{
	Dependencies dependencies;

	dependencies_init(&dependencies);
	for (int i = 0; state->site->set->is_linked && i < state->count; i++)
		dependencies_enter(&dependencies, &state->jobs[i]);
	return dependencies_find_cycles(&dependencies, state->jobs, state->count);
}

void
postpone_all(Postponing *postponing, const Forecast *forecast, const JobPlan *plan)
{
	const QueueState *state = &postponing->state;
	Site *site = state->site;
	JobForecast **forecasts = new_array(JobForecast *, state->count); /* NULL for those that run */
	JobOrder order = order_of(state);

	for (int i = 0; i < plan->count; i++)
	{
		forecasts[plan->rows[i].job->number] = &forecast->jobs[i];
		await_reservation(postponing, &plan->rows[i], &forecast->jobs[i]);
	}
	for (const int *next = order.items; next < order.items + order.count; next++)
	{
		JobForecast *own = forecasts[*next];

		CHECK_FOR_INTERRUPTS();
		if (own)
			postpone(postponing, &state->jobs[*next], own);
		if (site->set->is_linked)
			note_end(postponing, &state->jobs[*next], own ? own->band : (Band){0}, own == NULL);
	}
}
