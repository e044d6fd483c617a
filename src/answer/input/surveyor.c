/* Judging a job: whether it is selected, whether it runs or waits, what it counts for, and why it is left out. */
#include "answer/input/surveyor.h"

#include "job/charge.h"
#include "job/events.h"
#include "job/stage.h"

/* Whether a job's count of cpus tells all that is asked, billing among it. */
static bool
bills_cpus_alone(const Question *question, const Counting *counting)
{
	int told = 1; /* billing itself */

	if (counting->tariff == NULL || !tariff_is_of_cpus(counting->tariff))
		return false;
	if (counting_find(counting, "cpu"))
		told++;
	if (question->needs.gpus_if_any && counting_find(counting, "gpu"))
		told++;
	return counting->count == told;
}

Surveyor *
surveyor_new(const Question *question, const SurveyPlan *plan, const char *table)
{
	Surveyor *surveyor = palloc0(sizeof(Surveyor));
	const Counting *counting = plan->counting;
	int with_use = question->needs.time_limits ? place_of_sum(counting, USE_TIME, SUM_OF_LIMITS) + 1
											   : place_of_sum(counting, USE_TIME, SUM_MEASURED);
	bool adds_use = question->needs.use && plan->buckets.count > 0 && !plan->of_grants;

	*surveyor = (Surveyor){
		question,
		*plan,
		table,
		survey_new(adds_use ? with_use : counting->count),
		question_states(question),
		question_lists(question),
		.needs_kinds = plan->of_present || counting->tariff || plan->usage_factors ||
					   selection_narrows(question),
		.keeps_qos = grouped_by(question) == OPTION_QOS ||
					 (asks_for(question, INVOICE) && question->needs.qos),
		.bills_cpus_alone = bills_cpus_alone(question, counting),
		.billing = counting_place(counting, "billing"),
		.energy = counting_place(counting, "energy"),
		.node = counting_place(counting, "node"),
		.adds_use = adds_use,
		.of_holdings = scratch_context(),
	};
	if (plan->usage_factors)
		surveyor->usage_factors = tariff_open(question_new(BUDGET, false), plan->usage_factors);
	name_table_init(&surveyor->kinds, sizeof(KindRules));
	forget_holdings(surveyor);
	initStringInfo(&surveyor->key);
	initStringInfo(&surveyor->scratch);
	use_places(counting, surveyor->use_places);
	for (int i = 0; i < surveyor->survey->count && plan->buckets.count > 0; i++)
		timeline_use_buckets(surveyor->survey->timelines[i], &plan->buckets);
	return surveyor;
}

Survey *
surveyor_result(const Surveyor *surveyor)
{
	return surveyor->survey;
}

/* As key_of_job, but with only the names that this survey goes by. */
static inline Span
key_of(Surveyor *surveyor, const JobRecord *job)
{
	Span names[] = {job->share, job->partition, job->account, {0}, {0}};

	if (job_has_default_share(job))
		names[3] = job->owner;
	if (surveyor->keeps_qos)
		names[4] = job->qos;
	return join_names(&surveyor->key, names, lengthof(names));
}

Span
key_of_job(StringInfo out, const JobRecord *job)
{
	Span names[] = {job->share, job->partition, job->account, {0}, job->qos, job->state};

	if (job_has_default_share(job))
		names[3] = job->owner;
	return join_names(out, names, lengthof(names));
}

/* Sums go by lists of statuses, so a job that waits or runs by another word gets the usual one. A status of a hold stays "other". */
static const char *
usual_status(const Surveyor *surveyor, const JobRecord *job)
{
	if (job_class(job->state, &surveyor->states) != JOBS_OTHER)
		return NULL;

	JobStage stage = judged_stage(job, surveyor->lists);

	if (stage == STAGE_WAITING)
		return job_obstacle(&(JobRecord){.state = job->state}) == OBSTACLE_HOLD ? NULL : "pending";
	return stage == STAGE_STARTED && !job_is_suspended(job, surveyor->lists) ? "running" : NULL;
}

static inline Span
counted_status(const KindRules *kind, Span own)
{
	return kind->usual_status ? span_of(kind->usual_status) : own;
}

/* It is worked out once for each kind. */
static const KindRules *
kind_of(Surveyor *surveyor, const JobRecord *job)
{
	static const KindRules plain = {.is_selected = true};

	if (!surveyor->needs_kinds)
		return &plain;

	const Span names[] = {{0}, job->partition, {0}, {0}, job->qos, job->state};
	Span names_of_kind = join_names(&surveyor->scratch, names, lengthof(names));
	const NameEntry *entry = name_table_find(&surveyor->kinds, names_of_kind);

	if (likely(entry != NULL))
		return name_payload(&surveyor->kinds, entry);

	MemoryContext caller = MemoryContextSwitchTo(surveyor->kinds.context);
	KindRules *kind =
		name_payload(&surveyor->kinds, name_table_insert(&surveyor->kinds, names_of_kind));
	const Tariff *tariff = surveyor->plan.counting->tariff;

	name_table_enter(&surveyor->survey->kinds, names_of_kind);
	kind->is_selected = job_is_selected(surveyor->question, job);
	if (stage_of_state(job->state) != STAGE_UNKNOWN)
		kind->usual_status = usual_status(surveyor, job);
	kind->class = job_class(counted_status(kind, job->state), &surveyor->states);
	if (tariff)
		kind->rate = tariff_rate(tariff, job->partition, job->qos);
	if (surveyor->usage_factors)
		kind->usage_factor = tariff_rate(surveyor->usage_factors, (Span){0}, job->qos).factor;
	MemoryContextSwitchTo(caller);
	return kind;
}

/* load keeps the running jobs of a log that says nothing of those that wait. */
static bool
runs_in_log(const JobRecord *job)
{
	const JsonNode *run = job->ended == NO_TIME ? run_details(job) : NULL;

	return run && (json_member(run, "record") || json_member(run, "continues"));
}

/* Jobs without statuses are running: all of them, or those whose times say so. */
static void
add_to_present(Surveyor *surveyor, const Job *given, Judged *job)
{
	const JobRecord *record = job->record;
	const SurveyPlan *plan = &surveyor->plan;
	TimestampTz now = surveyor->question->now;
	Span status =
		plan->has_statuses ? counted_status(job->kind, record->state) : span_of(DEFAULT_STATUS);
	double part = 1;

	if (plan->has_statuses && record->state.length == 0)
	{
		KindRules *own = &surveyor->by_times;

		*own = *job->kind;
		own->usual_status = usual_status(surveyor, record);
		status = counted_status(own, status);
		own->class = job_class(status, &surveyor->states);
		job->kind = own;
	}
	if (!plan->has_statuses && plan->has_times)
	{
		if (job->until == NO_TIME || record->started > now || job->until < now)
			return;
		part = charged_part(record);
	}
	if (job->kind->class == JOBS_QUEUED && waiting_obstacle(record, now) != OBSTACLE_NONE)
		status = span_of(BLOCKED_STATUS);
	surveyor->survey->facts.is_of_log |= surveyor->table && runs_in_log(record);

	weigh_job(surveyor, given, job);
	for (int i = 0; i < plan->counting->count; i++)
		if (!isnan(job->amounts[i]))
			usage_add(surveyor->survey->usage[i], job->key, status, job->amounts[i] * part);
	if (job->holding)
		sums_add(surveyor->survey->held, job->key, status, &job->holding->resources,
				 job->tasks * part);
}

static void
visit_run(const Surveyor *surveyor, const Judged *job, double part)
{
	double rates[MAX_COUNTED];

	for (int i = 0; i < surveyor->plan.counting->count; i++)
		rates[i] = job->amounts[i] * part;
	surveyor->visit(job->record, job->key, (Period){job->record->started, job->until}, rates,
					surveyor->visitor);
}

static void
add_to_period(Surveyor *surveyor, const Job *given, Judged *job)
{
	const JobRecord *record = job->record;
	double part = charged_part(record);

	weigh_job(surveyor, given, job);
	if (record->ended == NO_TIME && record->elapsed == NO_DURATION &&
		stage_of_state(record->state) == STAGE_UNKNOWN &&
		job_class(record->state, &surveyor->states) != JOBS_EXECUTING)
		note(surveyor, job, ODD_OPEN_RUN, "");
	for (int i = 0; i < surveyor->plan.counting->count && surveyor->plan.buckets.count > 0; i++)
		if (!isnan(job->amounts[i]))
			timeline_add_run(surveyor->survey->timelines[i], job->key,
							 (Period){record->started, job->until}, job->amounts[i] * part);
	if (surveyor->adds_use)
		add_run_use(surveyor, job, part);
	if (surveyor->plan.of_grants && runs_at_end(&surveyor->plan, job))
		add_committed(surveyor, job);
	if (surveyor->plan.half_life > 0)
		add_decayed(surveyor, job, part);
	if (surveyor->visit)
		visit_run(surveyor, job, part);
}

static inline void
note_times(SurveyFacts *facts, const JobRecord *job, TimestampTz until, TimestampTz now)
{
	RunsExtent *extent = &facts->extent;
	TimestampTz reached =
		job->started != NO_TIME ? job->started + Max(job->elapsed, 0) : DT_NOBEGIN;

	if (job->submitted != NO_TIME)
		facts->last_news = Max(facts->last_news, job->submitted);
	facts->last_news =
		Max(facts->last_news, job->ended <= now ? Max(job->ended, reached) : reached);
	facts->last_running = Max(facts->last_running, running_until(job));
	if (job->started == NO_TIME)
		return;

	extent->last_start = Max(extent->last_start, job->started);
	facts->last_event = Max(facts->last_event, job->ended != NO_TIME ? job->ended : job->started);
	if (until == NO_TIME)
		return;

	extent->runs++;
	extent->first_start = Min(extent->first_start, job->started);
	extent->first_end = Min(extent->first_end, until);
	extent->last_end = Max(extent->last_end, until);
	facts->open_runs += job->ended == NO_TIME && job->elapsed == NO_DURATION && until == now;
}

/* A run that ends before it starts stops an answer only if the time between the two meets its period. */
static pg_noinline void
check_reversed_run(const Surveyor *surveyor, const JobRecord *job)
{
	Period period = surveyor->plan.period;

	if (job->started >= period.start && job->ended < period.end && !period_is_empty(period))
		SPEAKING_OF(job_table_place(surveyor->table ? surveyor->table : "the jobs", job),
					report_reversed_run("a run", job->started, job->ended));
}

/* The end to which it is charged; NO_TIME for none. */
static inline TimestampTz
end_of(const Surveyor *surveyor, const JobRecord *job)
{
	if (job->started == NO_TIME)
		return NO_TIME;
	if (likely(job->ended >= job->started))
		return charged_end(job, surveyor->question->now);
	check_reversed_run(surveyor, job);
	return NO_TIME;
}

/* Whether a selected job bears on the survey's sums. So does a run whose end is not known, for a caveat. */
static inline bool
bears_on_sums(const SurveyPlan *plan, const Judged *job)
{
	Period period = plan->period;

	if (plan->of_present)
		return true;
	if (job->record->started < period.end && job->until > period.start && !period_is_empty(period))
		return true;
	return plan->of_grants && runs_at_end(plan, job);
}

/* Of a job without a start. */
static bool
may_have_run_within(const Surveyor *surveyor, const JobRecord *job)
{
	Period period = surveyor->plan.period;

	return period.start < period.end && job->ended > period.start &&
		   (job->submitted == NO_TIME || job->submitted < period.end) &&
		   job_lacks_start(job, judged_stage(job, surveyor->lists));
}

void
surveyor_add(const Job *given, void *state)
{
	Surveyor *surveyor = state;
	Survey *survey = surveyor->survey;
	const SurveyPlan *plan = &surveyor->plan;
	const JobRecord *record = &given->record;
	TimestampTz now = surveyor->question->now;
	JobRecord so_far;
	Judged job;

	if (record->started != NO_TIME && job_has_only_estimates(record))
	{
		so_far = *record;
		so_far.started = so_far.ended = NO_TIME;
		record = &so_far;
	}
	else if (unlikely(record->ended > now) && job_ends_after(record, now, surveyor->lists))
	{
		so_far = job_so_far(record, now);
		record = &so_far;
	}

	/* Field by field, since to clear the amounts would cost more than the rest. */
	job.record = record;
	job.kind = kind_of(surveyor, record);
	job.until = end_of(surveyor, record);
	job.waits = false;
	job.holding = NULL;
	survey->facts.jobs++;
	survey->facts.selected += job.kind->is_selected;
	note_times(&survey->facts, record, job.until, now);

	bool counts = job.kind->is_selected && bears_on_sums(plan, &job);
	bool lacks_start = record->started == NO_TIME && job.kind->is_selected &&
					   may_have_run_within(surveyor, record);

	if (!counts && !lacks_start && !plan->lists_all)
		return;
	job.key = key_of(surveyor, record);
	if (lacks_start)
		note(surveyor, &job, ODD_NO_START, "");
	if (plan->lists_all)
		*(bool *) name_payload(&survey->keys, name_table_enter(&survey->keys, job.key)) |=
			job.kind->is_selected;
	if (!counts)
		return;
	if (plan->of_present)
		add_to_present(surveyor, given, &job);
	else if (job.until != NO_TIME)
		add_to_period(surveyor, given, &job);
	else if (record->ended == NO_TIME)
		note(surveyor, &job, ODD_NO_END, "");
}

void
survey_runs(const Jobs *jobs, const SurveyPlan *plan, RunVisitor visit, void *state)
{
	Surveyor *surveyor = surveyor_new(jobs->question, plan, jobs->table ? jobs->table->name : NULL);

	surveyor->visit = visit;
	surveyor->visitor = state;
	jobs_visit(jobs, plan->period, surveyor_add, surveyor);
}

void
surveyor_add_usage(Surveyor *surveyor, const ShareUsage *usage)
{
	Survey *survey = surveyor->survey;

	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			JobRecord job = unknown_job;

			job.share = entry.share;
			job.state = entry.statuses[entry.status];

			Span key = key_of(surveyor, &job);

			survey->facts.jobs++;
			name_table_enter(&survey->keys, key);

			const KindRules *kind = kind_of(surveyor, &job);

			if (!kind->is_selected)
				continue;
			survey->facts.selected++;
			usage_add_entry(survey->usage[0], key, counted_status(kind, job.state), &entry.amount,
							entry.jobs);
		}
}
