#include "job/stage.h"

#include "common/name_table.h"
#include "job/details.h"
#include "share/status.h"

/* In each byte, the bit that a letter has in lower case. An underscore lacks it. */
#define LOWER_CASE_BITS UINT64CONST(0x2020202020202020)

typedef struct StateWord
{
	Span word;
	JobStage stage;
	bool allows_rerun;
	bool is_hold;
	bool has_run; /* it is over, and surely started */
	bool is_cancelled;
} StateWord;

/* Each is at most 16 lower-case letters and underscores. The common ones come first. */
static const StateWord state_words[] = {
	{SPAN("completed"), STAGE_FINISHED, .has_run = true},
	{SPAN("running"), STAGE_STARTED},
	{SPAN("pending"), STAGE_WAITING},
	{SPAN("failed"), STAGE_FINISHED},
	{SPAN("cancelled"), STAGE_FINISHED, .is_cancelled = true},
	{SPAN("timeout"), STAGE_FINISHED, .has_run = true},
	{SPAN("out_of_memory"), STAGE_FINISHED, .has_run = true},
	{SPAN("boot_fail"), STAGE_FINISHED},
	{SPAN("deadline"), STAGE_FINISHED},
	{SPAN("revoked"), STAGE_FINISHED},
	{SPAN("node_fail"), STAGE_FINISHED, .allows_rerun = true},
	{SPAN("preempted"), STAGE_FINISHED, .allows_rerun = true},
	{SPAN("requeued"), STAGE_FINISHED, .allows_rerun = true},
	{SPAN("resizing"), STAGE_FINISHED, .allows_rerun = true},
	{SPAN("configuring"), STAGE_STARTED},
	{SPAN("completing"), STAGE_STARTED},
	{SPAN("suspended"), STAGE_STARTED},
	{SPAN("stopped"), STAGE_STARTED},
	{SPAN("signaling"), STAGE_STARTED},
	{SPAN("stage_out"), STAGE_STARTED},
	{SPAN("expediting"), STAGE_WAITING},
	{SPAN("requeue_fed"), STAGE_WAITING},
	{SPAN("requeue_hold"), STAGE_WAITING, .is_hold = true},
	{SPAN("resv_del_hold"), STAGE_WAITING, .is_hold = true},
	{SPAN("special_exit"), STAGE_WAITING, .is_hold = true},
	/* Not Slurm's */
	{SPAN("executing"), STAGE_STARTED},
	{SPAN("sent"), STAGE_STARTED},
	{SPAN("queued"), STAGE_WAITING},
	{SPAN("activated"), STAGE_WAITING},
	{SPAN("held"), STAGE_WAITING, .is_hold = true},
	{SPAN("finished"), STAGE_FINISHED, .has_run = true},
	{SPAN("complete"), STAGE_FINISHED, .has_run = true},
	{SPAN("done"), STAGE_FINISHED, .has_run = true},
	{SPAN("ended"), STAGE_FINISHED},
	{SPAN("exited"), STAGE_FINISHED},
	{SPAN("succeeded"), STAGE_FINISHED, .has_run = true},
	{SPAN("success"), STAGE_FINISHED, .has_run = true},
	{SPAN("error"), STAGE_FINISHED},
	{SPAN("canceled"), STAGE_FINISHED, .is_cancelled = true},
	{SPAN("aborted"), STAGE_FINISHED},
	{SPAN("killed"), STAGE_FINISHED},
	{SPAN("terminated"), STAGE_FINISHED},
};

static inline bool
equal_in_any_case(uint64 bytes, uint64 lower)
{
	return (bytes | (lower & LOWER_CASE_BITS)) == lower;
}

/* This runs several times for each job, so it compares eight bytes at a time. */
static inline const StateWord *
find_word(Span state)
{
	NameWords given = name_words(state.data, state.length);

	for (const StateWord *known = state_words; known < state_words + lengthof(state_words); known++)
	{
		if (known->word.length != state.length)
			continue;

		NameWords own = name_words(known->word.data, state.length);

		if (equal_in_any_case(given.high, own.high) && equal_in_any_case(given.low, own.low))
			return known;
	}
	return NULL;
}

/* One that says nothing has STAGE_UNKNOWN. */
static const StateWord *
find_state(Span state)
{
	static const StateWord unknown = {0};

	if (state.length == 0)
		return &unknown;

	const StateWord *found = find_word(state);

	if (likely(found != NULL))
		return found;

	bool names_canceller = span_skip(&(Span){state.data, state.length}, "cancelled by ");

	found = find_word(names_canceller ? span_of("cancelled") : status_spelt_out(state));
	return found ? found : &unknown;
}

JobStage
stage_of_state(Span state)
{
	return find_state(state)->stage;
}

JobStage
judged_stage(const JobRecord *job, const StatusLists *lists)
{
	JobClass listed = lists ? job_class(job->state, &lists->given) : JOBS_OTHER;

	if (listed != JOBS_OTHER)
		return listed == JOBS_QUEUED ? STAGE_WAITING : STAGE_STARTED;
	if (lists && job_class(job->state, &lists->usual) != JOBS_OTHER)
		return STAGE_UNKNOWN;

	JobStage stage = stage_of_state(job->state);

	if (stage != STAGE_UNKNOWN)
		return stage;
	if (job->ended != NO_TIME)
		return STAGE_FINISHED;
	if (job->started != NO_TIME || job->elapsed > 0)
		return STAGE_STARTED;
	return job->state.length == 0 ? STAGE_WAITING : STAGE_UNKNOWN;
}

JobStage
job_stage(const JobRecord *job)
{
	JobStage stage = judged_stage(job, NULL);

	return stage == STAGE_UNKNOWN ? STAGE_WAITING : stage;
}

bool
job_is_suspended(const JobRecord *job, const StatusLists *lists)
{
	return span_is(status_spelt_out(job->state), "suspended") &&
		   (lists == NULL || job_class(job->state, &lists->given) == JOBS_OTHER);
}

bool
state_allows_rerun(Span state)
{
	return find_state(state)->allows_rerun;
}

bool
state_rules_out_rerun(Span state)
{
	const StateWord *word = find_state(state);

	return word->stage != STAGE_UNKNOWN && !word->allows_rerun;
}

bool
job_ended_in_queue(const JobRecord *job, Span nodes, Span allocation)
{
	if (job->started != job->ended || job->elapsed > 0)
		return false;
	return span_is(nodes, "None assigned") ||
		   (nodes.length == 0 && allocation.length == 0 && find_state(job->state)->is_cancelled);
}

/* A list of statuses does not make a job that is over run on, nor stop one that runs. */
bool
job_ends_after(const JobRecord *job, TimestampTz at, const StatusLists *lists)
{
	if (job->ended <= at || job->ended == NO_TIME || job->started >= job->ended)
		return false;

	JobStage stage = stage_of_state(job->state);

	return (stage == STAGE_UNKNOWN ? judged_stage(job, lists) : stage) == STAGE_STARTED;
}

/* squeue's NODELIST(REASON) has it in parentheses, and some holds are told in a sentence. */
JobObstacle
obstacle_of_reason(Span reason)
{
	span_skip(&reason, "(");
	if (span_skip(&reason, "JobHeld") || span_skip(&reason, "JobHold") ||
		span_contains(reason, "requeued held") || span_contains(reason, "requeued_held") ||
		span_contains(reason, "held state") || span_contains(reason, "held_state"))
		return OBSTACLE_HOLD;
	if (span_skip(&reason, "DependencyNeverSatisfied"))
		return OBSTACLE_FAILED_DEPENDENCY;
	if (span_skip(&reason, "Dependency"))
		return OBSTACLE_DEPENDENCY;
	if (span_skip(&reason, "BeginTime"))
		return OBSTACLE_BEGIN_TIME;
	return OBSTACLE_NONE;
}

JobObstacle
job_obstacle(const JobRecord *job)
{
	return find_state(job->state)->is_hold ? OBSTACLE_HOLD : obstacle_of_reason(job->reason);
}

/*
 * sacct goes on showing a reason that has passed, but then knows since when the job is eligible.
 * "eligible": null says that the input knows the job not to be eligible yet.
 */
JobObstacle
waiting_obstacle(const JobRecord *job, TimestampTz at)
{
	const JsonNode *held = job_detail(job, "held");
	JobObstacle obstacle = job_obstacle(job);

	if (held && held->kind == JSON_BOOLEAN && json_boolean(held))
		return OBSTACLE_HOLD;
	if (obstacle == OBSTACLE_HOLD || obstacle == OBSTACLE_FAILED_DEPENDENCY)
		return obstacle;
	if (job->eligible != NO_TIME)
		return job->eligible > at ? OBSTACLE_BEGIN_TIME : OBSTACLE_NONE;
	if (obstacle != OBSTACLE_NONE)
		return obstacle;

	const JsonNode *eligible = job_detail(job, "eligible");

	return eligible && !json_given(eligible) ? OBSTACLE_DEPENDENCY : OBSTACLE_NONE;
}

Span
job_reservation(const JobRecord *job)
{
	const JsonNode *name = job_detail(job, "reservation");

	return span_of(name && name->kind == JSON_STRING ? name->text : "");
}

bool
job_lacks_start(const JobRecord *job, JobStage stage)
{
	if (job->started != NO_TIME)
		return false;
	return stage == STAGE_STARTED ||
		   (stage == STAGE_FINISHED && (job->elapsed > 0 || find_state(job->state)->has_run));
}
