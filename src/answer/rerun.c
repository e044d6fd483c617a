#include "answer/rerun.h"

#include "answer/input/gpu_types.h"
#include "answer/output/aside.h"
#include "answer/past_reservations.h"
#include "common/json_text.h"
#include "job/held.h"
#include "sim/nodes/decay.h"
#include "sim/nodes/plan.h"

/* What holds for all jobs of one request and allocation. */
typedef struct RerunRequest
{
	const void *request;
	const char *details; /* to lay over the job's own, or NULL */
	bool is_too_wide;
} RerunRequest;

typedef struct Collector
{
	FinishedJobs *finished;
	const Pool *pool; /* NULL if only cpus count */
	NameTable wanted;
	void *builder;
	int64 without_start;
} Collector;

/* A job spreads as it can if it names no count of nodes and is wider than any, or if its even parts are too large. */
static void
allow_spreading(const Collector *collector, const Resources *request, RerunRequest *wanted)
{
	int64 nodes = resources_get(request, "node") / MILLI;
	Demand demand;

	demand_init(&demand, request);
	wanted->is_too_wide = request_is_too_wide(collector->pool, request);
	if (wanted->is_too_wide)
		wanted->details = SPREADS;
	else if (nodes > 1 && pool_fit_count(collector->pool, &demand, NULL) < nodes)
		wanted->details = span_copy(json_overlay(
			span_of(SPREADS), NULL,
			span_of(psprintf("{\"max_nodes\": " INT64_FORMAT "}", Min(nodes, PG_UINT32_MAX)))));
}

static RerunRequest
learn_wanted(const Collector *collector, const JobRecord *job)
{
	Resources asked = resources_parse(job->request, &resource_request_type);
	Resources held = resources_parse(job->allocation, &resources_type), request = asked;
	RerunRequest wanted = {0};

	if (job->allocation.length > 0)
		request = resources_to_rerun(job->request.length > 0 ? &asked : NULL, &held);
	if (collector->pool)
		allow_spreading(collector, &request, &wanted);
	else
		request = (Resources){.core[RESOURCE_CPU] = request.core[RESOURCE_CPU],
							  .cpu_max = request.core[RESOURCE_CPU]};
	request = gpu_types_folded(request);
	wanted.request = resources_pack(&request, &resource_request_type);
	return wanted;
}

static const RerunRequest *
wanted_by(Collector *collector, const JobRecord *job)
{
	Span key = span_of(psprintf("%.*s\n%.*s", job->request.length,
								job->request.data ? job->request.data : "", job->allocation.length,
								job->allocation.data ? job->allocation.data : ""));
	RerunRequest *known =
		name_payload(&collector->wanted, name_table_enter(&collector->wanted, key));

	if (known->request)
		return known;

	MemoryContext lasting = collector->wanted.context;
	RerunRequest wanted = learn_wanted(collector, job);

	*known = (RerunRequest){memcpy(MemoryContextAlloc(lasting, VARSIZE(wanted.request)),
								   wanted.request, VARSIZE(wanted.request)),
							wanted.details ? MemoryContextStrdup(lasting, wanted.details) : NULL,
							wanted.is_too_wide};
	return known;
}

static bool
collect(const FinishedJob *job, void *state)
{
	Collector *collector = state;
	const JobRecord *record = &job->record;
	JobNotes *notes = collector->finished->notes;

	if (record->request.length == 0 && record->allocation.length == 0)
	{
		notes_add(notes, RERUN_LEFT_OUT, "left out for lack of an amount");
		return false;
	}

	const RerunRequest *wanted = wanted_by(collector, record);
	Span details = collector->pool ? job_details(record) : (Span){0};
	TimestampTz started = observed_start(record);

	if (wanted->details)
		details = json_overlay(details, NULL, span_of(wanted->details));
	if (wanted->is_too_wide)
		notes_add(notes, RERUN_ALTERED, TOO_WIDE);
	if (started == NO_TIME)
	{
		collector->without_start++;
		started = made_up_start(record->submitted);
	}
	schedule_jobs_add(
		collector->builder,
		&(GivenJob){
			job_known_as(record, job->row), job->share, record->owner, record->submitted, started,
			started + job->runtime,
			record->time_limit == NO_DURATION ? NAN : (double) record->time_limit / USECS_PER_SEC,
			wanted->request,
			details.length > 0 ? json_parse_argument(span_copy(details), "details") : NULL});
	return true;
}

/* A job's later runs are told from its first by a number. */
static void
number_later_runs(void *builder, const RunKey *keys, int count)
{
	for (int i = 1, run = 1; i < count; i++)
	{
		bool is_same =
			keys[i].submitted == keys[i - 1].submitted && strcmp(keys[i].id, keys[i - 1].id) == 0;

		CHECK_FOR_INTERRUPTS();
		run = is_same ? run + 1 : 1;
		if (is_same)
			schedule_jobs_rename(builder, keys[i].position,
								 span_of(psprintf("%s#%d", keys[i].id, run)));
	}
}

RerunJobs
rerun_collect(FinishedJobs *finished, bool only_cpus)
{
	const Scheduling *scheduling = finished->scheduling;
	Collector collector = {finished, .builder = schedule_jobs_builder()};

	name_table_init(&collector.wanted, sizeof(RerunRequest));
	if (!only_cpus)
		collector.pool =
			pool_open_indexed(machines_pool(scheduling->machines, scheduling->by_labels));

	finished_visit(finished, collect, &collector);
	if (finished->keys.count == 0)
		refuse("there is no finished job to replay%s",
			   option_given(scheduling->question, OPTION_PERIOD) ? " in the period" : "");
	number_later_runs(collector.builder, finished->keys.items, finished->keys.count);

	const ScheduleJobs *set = schedule_jobs_build(collector.builder);

	return (RerunJobs){set, set->jobs[0].submitted, set->jobs[set->count - 1].submitted,
					   collector.without_start};
}

void
rerun_set_options(Scheduling *scheduling, const char *object)
{
	scheduling->options = json_overlay(scheduling->options, NULL, span_of(object));
}

static bool
is_out_of_service(const Machine *machine)
{
	return machine->total && machine_is_down(machine, DT_NOEND) &&
		   node_service(span_of(machine->state)) == OUT_OF_SERVICE;
}

static bool
was_not_there(const Machine *machine)
{
	return machine->total && machine_is_down(machine, DT_NOEND) && !is_out_of_service(machine);
}

static const PastNodes *
restore_nodes(Scheduling *scheduling, const RerunJobs *jobs)
{
	Question *question = scheduling->question;
	Period during = {jobs->first, jobs->last};

	for (int i = 0; i < jobs->set->count; i++)
		during.end = Max(during.end, jobs->set->jobs[i].ended);

	const PastNodes *past = past_nodes(scheduling->jobs, scheduling->machines, during);
	Span reservations = past_reservations(past, (Period){jobs->first, END_OF_REPLAY});

	scheduling->machines = &past->machines;
	if (past->has_other_sizes)
		scheduling->pool = pool_open(machines_pool(&past->machines, true));
	rerun_set_options(scheduling, span_copy(machines_down(&past->machines, DT_NOEND)));
	if (reservations.data)
		rerun_set_options(scheduling, span_copy(reservations));
	machines_tell(question, &past->machines, is_out_of_service,
				  "is out of service, and takes no job in the replay");
	machines_tell(question, &past->machines, was_not_there,
				  "was not in service in the time of the jobs, and takes none in the replay");
	if (past->unknown)
		caveat(
			question,
			"%s tells of node %s, and perhaps of others, whose size is not known. The replay lacks them.",
			past->events->source, past->unknown);
	return past;
}

/* sshare's usage is of the present. What the replayed jobs have added to it would count twice. */
static void
restore_usage(Scheduling *scheduling, const ScheduleJobs *set)
{
	const ShareTree *tree = scheduling->tree;
	double *added = new_array(double, tree->count);
	StringInfoData json;

	decay_add_own_past(scheduling_site(scheduling, set, NULL, scheduling->question->now), added);
	json_object_begin(&json);
	json_write_open(&json, "usage", '{');
	for (UsageCursor entry = usage_cursor(scheduling->usage); usage_next_share(&entry);)
	{
		int share = share_find(tree, entry.share);
		double past = 0;

		while (usage_next_status(&entry))
			past += exact_round(&entry.amount);
		if (share != NO_SHARE)
			json_write_float(&json, share_name(tree, share), fmax(past - added[share], 0));
	}
	appendStringInfoChar(&json, '}');
	rerun_set_options(scheduling, span_copy(json_object_finish(&json)));
}

const PastNodes *
rerun_go_back(Scheduling *scheduling, const RerunJobs *jobs)
{
	if (scheduling->has_site && scheduling->usage && scheduling->tree)
		restore_usage(scheduling, jobs->set);
	return restore_nodes(scheduling, jobs);
}

const char *
period_in_words(Period period)
{
	return psprintf("from %s to %s", time_as(period.start, MINUTE_ALONE),
					time_as(period.end, ZONED_MINUTE));
}

/* It waits, for nothing but the machine. */
static const ScheduleJobs *
job_alone(const Site *site, const NodeJob *job)
{
	void *builder = schedule_jobs_builder();
	CommonDetails details = *job->details;
	StringInfoData json;

	details.after = (Strings){0};
	json_object_begin(&json);
	details_write_common(&json, &details);
	schedule_jobs_add(
		builder,
		&(GivenJob){span_of(job->id), span_of(stored_part(site->set, job->stored, SHARED_SHARE)),
					span_of(stored_part(site->set, job->stored, SHARED_OWNER)),
					job->stored->submitted, NO_TIME, NO_TIME,
					(double) Max(job->stored->time_limit, 1), job->request,
					json_parse_argument(span_copy(json_object_finish(&json)), "details")});
	return schedule_jobs_build(builder);
}

/* It is planned alone on the empty nodes, so that whatever stops it is its own. */
static const char *
obstacle_in_words(const Scheduling *scheduling, const Site *site, const NodeJob *job)
{
	Site *alone = site_open(site->pool, job_alone(site, job), scheduling->tree, NULL,
							json_parse_argument(span_copy(scheduling->options), "options"),
							job->stored->submitted);

	alone->is_quiet = true;

	QueueState state = queue_state_of(alone);
	JobPlan plan = plan_make(&state, true);

	if (plan.count > 0 && plan.rows[0].detail)
		return plan.rows[0].detail;
	return "It could start on empty nodes, but waits for a job that never does, or for nodes that do not come back.";
}

void
unstarted_tell(const Unstarted *unstarted, const Scheduling *scheduling, const Site *site,
			   const char *consequence)
{
	bool is_one = unstarted->count == 1;
	StringInfoData detail;

	if (unstarted->count == 0)
		return;
	initStringInfo(&detail);
	for (int i = 0; i < Min(unstarted->count, EXPLAINED); i++)
		appendStringInfo(&detail, "%sjob %s: %s", i > 0 ? " " : "", unstarted->first[i].id,
						 obstacle_in_words(scheduling, site, &unstarted->first[i]));
	caveat_in_detail(scheduling->question,
					 psprintf(INT64_FORMAT " %s %s for %s", unstarted->count,
							  is_one ? "job never starts" : "jobs never start", consequence,
							  is_one ? "it" : "them"),
					 detail.data);
}
