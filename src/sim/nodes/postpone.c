/*
 * Past waits know nothing of the rules that hold one job. So its band is put off until the jobs that it waits for have
 * ended, and out of the times at which reservations keep it out.
 */
#include "sim/nodes/forecast.h"

#include "sim/nodes/calendar.h"
#include "sim/nodes/runtimes.h"

typedef struct Postponing
{
	const Moment *moment;
	const Runtimes *runtimes;
	const PlanRow **rows; /* by job of the moment; NULL for those that run */
	Search *idle;		  /* on nodes without jobs; NULL without reservations */
	NameTable gates;	  /* by id, a GateEnds */
} Postponing;

typedef struct GateEnds
{
	Band last;			/* of its jobs so far */
	VECTOR(Band) tasks; /* of an array with a throttle: its waiting ones so far */
} GateEnds;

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
admitted_from(const Postponing *postponing, const NodeJob *job, double time)
{
	int64 first = NEVER, start;

	for (const Choice *choice = job->choices; choice < job->choices + job->choice_count; choice++)
	{
		Grant *grants =
			choice->barrier != REASON_NONE
				? NULL
				: search_earliest_from(postponing->idle, &choice->ask, choice_least_time(choice),
									   (int64) time, first, &start);

		first = grants ? start : first;
		grants_free(grants);
	}
	return first == NEVER ? time : (double) first;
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
	if (postponing->idle)
		choices_make(postponing->moment->site, job, TO_WAIT);
	for (int quantile = 0; quantile < QUANTILES; quantile++)
	{
		band->at[quantile] = rint(fmin(band->at[quantile], 1e14));
		if (postponing->idle)
			band->at[quantile] = admitted_from(postponing, job, band->at[quantile]);
		if (quantile > 0)
			band->at[quantile] = fmax(band->at[quantile], band->at[quantile - 1]);
	}
}

static void
note_end(Postponing *postponing, const NodeJob *job, Band start, bool runs)
{
	int64 elapsed = runs ? -moment_started(postponing->moment->site, job) : 0;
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
forecast_postpone(const Forecast *forecast, const JobPlan *plan, const Moment *moment,
				  const Runtimes *runtimes)
{
	Site *site = moment->site;
	Postponing postponing = {moment, runtimes, new_array(const PlanRow *, moment->count)};

	name_table_init(&postponing.gates, sizeof(GateEnds));
	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
		postponing.rows[row->job->number] = row;
	for (int i = 0; i < moment->running; i++)
		moment->jobs[i].stage = STAGE_RUNNING;
	if (site->cluster->calendar)
	{
		calendar_move(site->cluster->calendar, site->origin);
		postponing.idle = search_new(nodes_new(site->cluster));
	}

	JobOrder order = order_of(moment);

	for (const int *next = order.items; next < order.items + order.count; next++)
	{
		const PlanRow *row = postponing.rows[*next];
		JobForecast *own = row ? &forecast->jobs[row - plan->rows] : &(JobForecast){0};

		CHECK_FOR_INTERRUPTS();
		if (row)
			postpone(&postponing, &moment->jobs[*next], own);
		if (site->set->is_linked)
			note_end(&postponing, &moment->jobs[*next], own->band, row == NULL);
	}
}
