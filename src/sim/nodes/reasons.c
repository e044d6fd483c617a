/* Why each job of a plan waits, in a sentence with the figures. */
#include "sim/nodes/plan.h"

#include "sim/nodes/limit_words.h"
#include "sim/nodes/no_node.h"
#include "sim/nodes/reserved_words.h"
#include "sim/nodes/room_words.h"
#include "sim/nodes/words.h"

/* What the rows so far have shown of a partition. */
typedef struct Ahead
{
	const NodeJob *head;
	int64 head_priority;
	int64 count;
} Ahead;

typedef struct Explainer
{
	Run *run;
	Ahead *ahead; /* by lane */
	NoNodeCache *no_node;
} Explainer;

static Ahead *
ahead_in(const Explainer *explainer, const PartitionChoice *choice)
{
	return &explainer->ahead[usual_lane(explainer->run->site->cluster, choice)];
}

static const char *
explain_dependency(const NodeJob *job)
{
	Strings after = job->details->after;
	FewNames awaited = {0};

	if (dependency_dooming(job))
		return psprintf(
			"It waits for job %s, which is in or behind a cycle of dependencies, so it can never start.",
			dependency_dooming(job)->id);
	for (int i = 0; job->after && i < after.count; i++)
		if (job->after[i]->unfinished > 0)
			few_add(&awaited, job->after[i]->id);
	if (awaited.count == 0 && is_singleton(job))
		return "It is a singleton, and waits for its user's earlier jobs of the same name to end.";
	if (awaited.count == 0 && after.count > 0)
		return psprintf("It depends on job %s, which neither runs nor waits: that may have failed.",
						after.items[0]);
	if (awaited.count == 0)
		return "It is not eligible yet, for a dependency or a hold that the input does not show.";

	const char *several = job->details->after_any ? "one of the jobs" : "jobs";
	const char *jobs =
		psprintf("%s %s", awaited.count == 1 ? "job" : several, few_in_words(awaited));

	if (job->details->after_kind == NULL || is_singleton(job))
		return psprintf("It waits for %s to end.", jobs);
	return psprintf(
		"It depends on %s by \"%s\". The plan takes that to mean the end, so it may well start sooner.",
		jobs, job->details->after_kind);
}

static const char *
partition_in_words(const PartitionChoice *choice)
{
	if (choice->ask.reservation)
		return psprintf(" in reservation %s", choice->ask.reservation->name);
	return choice->partition->settings.name
			   ? psprintf(" in partition %s", choice->partition->settings.name)
			   : "";
}

static const char *
explain_resources(Run *run, const NodeJob *job, const PartitionChoice *choice)
{
	const char *room = reserved_room_in_words(run, choice);

	if (room == NULL && search_has_room(run->search, &choice->ask))
		room = "There is room, but it is kept for a job of another partition.";
	else if (room == NULL)
		room = shortage_in_words(run, &choice->ask);
	return psprintf("It is first in line%s, and needs %s. %s", partition_in_words(choice),
					needs_in_words(job, choice), room);
}

static const char *
explain_limit(const Run *run, PlanRow *row)
{
	Breach breach = run_breach(run, row->choice);

	if (breach.counter == NULL)
		breach = row->job->refused;
	row->limited_share = breach.counter->qos ? NULL : breach.counter->whose;
	return breach_in_words(run->site, row->choice, breach);
}

static const char *
explain_priority(Run *run, PlanRow *row, const Ahead *ahead)
{
	const NodeJob *job = row->job;
	const PartitionChoice *choice = row->choice;
	const char *others =
		ahead->count > 1 ? psprintf(" and %s", count_in_words(ahead->count - 1, "other")) : "";
	const char *priorities =
		choice->priority == NO_PRIORITY || ahead->head_priority == NO_PRIORITY
			? ""
			: psprintf(" (priority " INT64_FORMAT " against its " INT64_FORMAT ")",
					   ahead->head_priority, choice->priority);
	const char *room, *reserved = reserved_room_in_words(run, choice);

	if (reserved)
		room = reserved;
	else if (!search_has_room(run->search, &choice->ask))
		room = psprintf("There is no room now for its %s.", needs_in_words(job, choice));
	else if (run->site->settings.policy == POLICY_FCFS)
		room = "There is room for it, but no job may pass another.";
	else if (!job->was_tried)
		room = "There is room for it, but it is too far back to be tried.";
	else if (job->yielded_limit)
		room =
			"There is room for it now, but a job ahead needs what is left of a limit that they share.";
	else
		room = psprintf(
			"There is room for it now, but not for all its %s: a job ahead is booked there.",
			duration_in_words(choice_least_time(choice)));
	row->ahead = ahead->head;
	row->room = room;
	return psprintf("It is behind job %s%s%s%s. %s", ahead->head->id, priorities, others,
					partition_in_words(choice), room);
}

static const char *
explain_reservation(const Run *run, PlanRow *row)
{
	const NodeJob *job = row->job;
	bool is_for_good = true;

	for_each_choice(choice, job)
		is_for_good = is_for_good && is_kept_out_for_good(run, choice);
	row->exceeds_alone |= is_for_good;
	if (row->choice->barrier == REASON_RESERVATION)
		return row->choice->refusal;
	return psprintf("%s%s", kept_out_in_words(run, row->choice),
					is_for_good ? " As things are, it can never start." : "");
}

static const char *
explain(Explainer *explainer, PlanRow *row)
{
	Run *run = explainer->run;
	const NodeJob *job = row->job;
	const PartitionChoice *choice = row->choice;

	switch (row->reason)
	{
		case REASON_HELD:
			return "It is held until someone releases it.";
		case REASON_DEPENDENCY:
			return explain_dependency(job);
		case REASON_BEGIN_TIME:
			return psprintf("It may not begin before %s, which is in %s.",
							site_time_in_words(run->site, job->not_before),
							duration_in_words(job->not_before));
		case REASON_PARTITION:
			return choice->refusal;
		case REASON_NO_NODE:
			return no_node_in_words(explainer->no_node, job, choice);
		case REASON_ARRAY_LIMIT:
			return psprintf("Its array runs at most %s at once, and %d %s.",
							count_in_words(job->details->throttle, "task"), job->array->running,
							job->array->running == 1 ? "runs or starts now" : "run or start now");
		case REASON_LIMIT:
			return explain_limit(run, row);
		case REASON_LICENCE:
			return licences_in_words(job->licences);
		case REASON_RESERVATION:
			return explain_reservation(run, row);
		case REASON_RESOURCES:
			return explain_resources(run, job, choice);
		default:
			return explain_priority(run, row, ahead_in(explainer, choice));
	}
}

/* As run_obstacle, with what only the first pass has shown. */
static Reason
obstacle_of(const Run *run, const NodeJob *job, PartitionChoice *choice)
{
	Reason reason = run_obstacle(run, job, choice);

	if (reason != REASON_NONE)
		return reason;
	if (run->kept_out && reservations_keep_out(run, choice))
		return REASON_RESERVATION;
	if (job->yielded_licence)
		return REASON_LICENCE;
	return job->refused.counter && choice->checks ? REASON_LIMIT : REASON_NONE;
}

/* The first of each partition that only lacks room, or licences that are booked for it. */
static void
find_heads(Explainer *explainer)
{
	Run *run = explainer->run;

	line_foreach(entry, &run->line)
		if (!entry_is_gone(entry) && !entry->choice->ask.is_attracted &&
			ahead_in(explainer, entry->choice)->head == NULL &&
			(obstacle_of(run, entry->job, entry->choice) == REASON_NONE ||
			 run_awaits_licences(run, entry->job, entry->choice)))
			*ahead_in(explainer, entry->choice) = (Ahead){entry->job, entry->choice->priority};
}

/* A job of several partitions is shown in the one where it comes furthest. */
static void
choose_reason(const Explainer *explainer, PlanRow *row)
{
	const NodeJob *job = row->job;
	const PartitionChoice *first = row->choice;
	int best = -1;

	for_each_choice(choice, job)
	{
		if (choice->ask.is_attracted)
			continue;

		Reason reason = obstacle_of(explainer->run, job, choice);

		if (reason == REASON_NONE)
			reason = ahead_in(explainer, choice)->head == job ? REASON_RESOURCES : REASON_PRIORITY;

		/* The first in line has come further than those behind. */
		int progress = reason == REASON_RESOURCES ? REASON_PRIORITY + 1 : (int) reason;

		if (progress > best || (progress == best && choice == first))
		{
			best = progress;
			row->choice = choice;
			row->reason = reason;
		}
	}
}

static bool
exceeds_alone(const NodeJob *job)
{
	bool exceeds = false;

	for_each_choice(choice, job)
		if (choice->barrier == REASON_LICENCE || choice_exceeds_limit_alone(choice))
			exceeds = true;
		else if (choice->barrier == REASON_NONE)
			return false;
	return exceeds;
}

/* Of the rows that follow, once in each lane where it could start. A lane's choices lie together. */
static void
count_as_ahead(const Explainer *explainer, const NodeJob *job)
{
	const Ahead *previous = NULL;

	for_each_choice(choice, job)
	{
		Ahead *ahead = ahead_in(explainer, choice);

		if (ahead != previous && choice->barrier == REASON_NONE && !choice->ask.is_attracted)
			ahead->count++;
		previous = ahead;
	}
}

void
plan_explain(const JobPlan *plan, const QueueState *state, Run *run)
{
	Explainer explainer = {run, new_array(Ahead, lane_count(run->site->cluster)),
						   no_node_cache(run->site)};
	MemoryContext scratch = scratch_context();

	if (run->site->set->is_linked)
		dependencies_find_cycles(&run->dependencies, state->jobs, state->count);
	search_forget(run->search);
	find_heads(&explainer);
	for (PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		CHECK_FOR_INTERRUPTS();
		if (row->starts_now)
			continue;
		choose_reason(&explainer, row);
		row->exceeds_alone = exceeds_alone(row->job);

		MemoryContext caller = MemoryContextSwitchTo(scratch);
		const char *detail = explain(&explainer, row);

		MemoryContextSwitchTo(caller);
		row->detail = pstrdup(detail);
		row->room = span_copy(span_of(row->room));
		MemoryContextReset(scratch);
		if (row->reason >= REASON_RESOURCES)
			count_as_ahead(&explainer, row->job);
	}
	MemoryContextDelete(scratch);
}
