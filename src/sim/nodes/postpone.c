#include "sim/nodes/postpone.h"

#include "sim/nodes/calendar.h"

/* In seconds: a later start is none that a run could count. */
#define FARTHEST 1e14

struct Postponing
{
	Moment moment;
	const Runtimes *runtimes;
	Search *idle;	 /* on nodes without jobs; NULL without reservations */
	NameTable gates; /* by id, a GateEnds */
};

typedef struct GateEnds
{
	Band last;			/* of its jobs so far */
	VECTOR(Band) tasks; /* of an array with a throttle: its waiting ones so far */
} GateEnds;

Postponing *
postponing_new(const Moment *moment, const Runtimes *runtimes)
{
	Postponing *postponing = palloc(sizeof(Postponing));
	const Site *site = moment->site;

	*postponing = (Postponing){moment_copy(moment), runtimes};
	name_table_init(&postponing->gates, sizeof(GateEnds));
	for (int i = 0; i < moment->running; i++)
		postponing->moment.jobs[i].stage = STAGE_RUNNING;
	if (site->cluster->calendar == NULL)
		return postponing;
	calendar_move(site->cluster->calendar, site->origin);
	postponing->idle = search_new(nodes_new(site->cluster));
	return postponing;
}

static GateEnds *
ends_of(Postponing *postponing, const Gate *gate)
{
	return name_payload(&postponing->gates,
						name_table_enter(&postponing->gates, span_of(gate->id)));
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
	if (job->array_gate && details->throttle > 0 && !is_simulated)
	{
		const GateEnds *array = ends_of(postponing, job->array_gate);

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
	Site *site = postponing->moment.site;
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

		Grant *grants = search_earliest_from(
			postponing->idle, &choice->ask, choice_least_time(choice), (int64) time, first, &start);

		if (grants)
			first = start;
		grants_free(grants);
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
			admitted_from(postponing, &postponing->moment.jobs[row->job->number], wait);

		if (admitted > wait + 1)
			band->at[quantile] = admitted + wait;
	}
	band_put_in_order(band);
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

static void
note_end(Postponing *postponing, const NodeJob *job, Band start, bool runs)
{
	int64 elapsed = runs ? -moment_started(postponing->moment.site, job) : 0;
	Band end = start;

	for (int quantile = 0; quantile < QUANTILES; quantile++)
		end.at[quantile] +=
			runtimes_quantile(postponing->runtimes, job, elapsed, quantile_probability(quantile));
	band_no_sooner_than(&ends_of(postponing, job->own_gate)->last, &end);
	if (job->array_gate == NULL)
		return;

	GateEnds *array = ends_of(postponing, job->array_gate);

	band_no_sooner_than(&array->last, &end);
	if (!runs && job->details->throttle > 0)
		*vector_push(array->tasks) = end;
}

/* Each job comes after those that it waits for. */
static JobOrder
order_of(const Moment *moment)
{
	Gates gates;

	gates_init(&gates);
	for (int i = 0; moment->site->set->is_linked && i < moment->count; i++)
		gates_enter(&gates, &moment->jobs[i]);
	return gates_find_cycles(&gates, moment->jobs, moment->count);
}

void
postpone_all(Postponing *postponing, const Forecast *forecast, const JobPlan *plan)
{
	const Moment *moment = &postponing->moment;
	Site *site = moment->site;
	JobForecast **forecasts = new_array(JobForecast *, moment->count); /* NULL for those that run */
	JobOrder order = order_of(moment);

	for (int i = 0; i < plan->count; i++)
		forecasts[plan->rows[i].job->number] = &forecast->jobs[i];
	for (const int *next = order.items; next < order.items + order.count; next++)
	{
		JobForecast *own = forecasts[*next];

		CHECK_FOR_INTERRUPTS();
		if (own)
			postpone(postponing, &moment->jobs[*next], own);
		if (site->set->is_linked)
			note_end(postponing, &moment->jobs[*next], own ? own->band : (Band){0}, own == NULL);
	}
}
