/* Why each job of a plan waits, in a sentence with the figures. */
#include "sim/nodes/plan.h"

#include "sim/nodes/no_node.h"
#include "sim/nodes/reserved_room.h"
#include "sim/nodes/reserved_words.h"
#include "sim/nodes/takes.h"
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
ahead_in(const Explainer *explainer, const Choice *choice)
{
	return &explainer->ahead[usual_lane(explainer->run->site->cluster, choice)];
}

static const char *
explain_dependency(const NodeJob *job)
{
	Strings after = job->details->after;
	FewNames awaited = {0};

	if (gate_dooming(job))
		return psprintf(
			"It waits for job %s, which is in or behind a cycle of dependencies, so it can never start.",
			gate_dooming(job)->id);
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

	const char *jobs = psprintf("%s %s",
								awaited.count == 1		  ? "job"
								: job->details->after_any ? "one of the jobs"
														  : "jobs",
								few_in_words(awaited));

	if (job->details->after_kind == NULL || is_singleton(job))
		return psprintf("It waits for %s to end.", jobs);
	return psprintf(
		"It depends on %s by \"%s\". The plan takes that to mean the end, so it may well start sooner.",
		jobs, job->details->after_kind);
}

static const char *
whose_limit(const Meter *meter)
{
	const JobLimit *limit = meter->limit;

	if (meter->qos == NULL)
		return psprintf("%s of %s", limit->key, meter->whose);
	if (limit->scope == FOR_USER || limit->scope == FOR_ACCOUNT)
		return psprintf("%s of QOS %s, for %s %s,", limit->key, meter->qos->name,
						limit->scope == FOR_USER ? "user" : "account",
						meter->whose ? meter->whose : "(none)");
	return psprintf("%s of QOS %s", limit->key, meter->qos->name);
}

static const char *
origin_in_words(const Check *check)
{
	const JobLimit *limit = check->meter->limit;

	if (check->scaled_by)
		return psprintf(" (%s times %s, the LimitFactor of QOS %s)",
						units_in_words(limit->resource, limit->amount),
						float_text(check->scaled_by->limit_factor), check->scaled_by->name);
	return limit->origin ? psprintf(" (%s)", limit->origin) : "";
}

static const char *
explain_limit(Breach breach, int64 now)
{
	const JobLimit *limit = breach.meter->limit;
	const char *whose = whose_limit(breach.meter), *name = limit->resource;
	const Check *check = breach.check;
	double used = check_used(check, now);

	if (limit->kind == LIMIT_JOBS)
		return psprintf("The limit %s is %s, and %.0f %s.", whose,
						count_in_words((int64) fmin(limit->amount, 1e18), "running job"), used,
						used == 1 ? "runs or starts now" : "run or start now");
	if (limit->kind == LIMIT_WALL)
		return psprintf("The limit %s is %s, and the job asks for %s.", whose,
						duration_in_words((int64) limit->amount),
						duration_in_words((int64) breach.amount));

	bool in_minutes = limit->kind == LIMIT_MINUTES_LEFT || limit->kind == LIMIT_JOB_MINUTES;
	const char *stated =
		psprintf("The limit %s is %s%s%s", whose, amount_in_words(name, check->allowed),
				 in_minutes ? " times minutes" : "", origin_in_words(check));

	if (breach.amount > check->allowed)
		return psprintf("%s, and the job alone needs %s.", stated,
						units_in_words(name, breach.amount));
	if (breach.meter->counts_nodes)
		return psprintf("%s: jobs that run or start now are on %s, and this one needs another.",
						stated, units_in_words(name, used));
	return psprintf("%s: jobs that run or start now have %s, and this one needs %s.", stated,
					units_in_words(name, used), units_in_words(name, breach.amount));
}

/* A site makes a QOS for a LimitFactor, so the default one is taken to have none. */
static const char *
doubt_in_words(const Site *site, const Choice *choice, const Meter *meter)
{
	if (!site->lacks_limit_factors || !meter_takes_limit_factor(meter) || choice->qos == NULL ||
		span_is(span_of(choice->qos->name), DEFAULT_QOS))
		return "";
	return psprintf(
		" QOS %s may raise that with a LimitFactor, which the site's list of QOS does not show.",
		choice->qos->name);
}

static const char *
named_nodes_in_words(const NodeJob *job)
{
	Strings names = job->details->required_nodes;
	FewNames few = {0};

	for (int i = 0; i < names.count; i++)
		few_add(&few, names.items[i]);
	return names.count > 0 ? psprintf(" (it asks for %s by name)", few_in_words(few)) : "";
}

static const char *
needs_in_words(const NodeJob *job, const Choice *choice)
{
	const Ask *ask = &choice->ask;
	Resources request = takes_request(job, choice->partition);
	VECTOR(const char *) parts = {0};

	request.core[RESOURCE_GPU] = resources_untyped_gpus(&request);
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (request.core[core] > 0)
			*vector_push(parts) =
				amount_in_words(core_resource_names[core], (double) request.core[core]);
	for (int i = 0; i < request.named.count; i++)
		if (resource_is_compared(request.named.items[i].name))
			*vector_push(parts) = amount_in_words(request.named.items[i].name,
												  (double) request.named.items[i].amount);
	return psprintf("%s on %s%s%s",
					parts.count > 0 ? list_in_words(parts.items, parts.count) : "a place",
					ask->spreads && ask->max_nodes > ask->min_nodes ? "at least " : "",
					count_in_words(ask->min_nodes, ask->exclusive ? "idle node" : "node"),
					named_nodes_in_words(job));
}

/* One that names as many nodes as it needs is told of those alone. */
static bool
is_candidate(const Ask *ask, int number)
{
	if (ask->required_count == 0 || ask->required_count < ask->min_nodes)
		return node_is_in(ask->set->members, number);
	for (int i = 0; i < ask->required_count; i++)
		if (ask->required[i] == number)
			return true;
	return false;
}

/* Of the nodes that could hold its part if they were idle, how many have room, and what the others lack. */
static const char *
shortage_in_words(const Run *run, const Ask *ask)
{
	int able = 0, with_room = 0, of_others = 0, lacking[CORE_RESOURCES] = {0};
	VECTOR(const char *) parts = {0};

	for (int number = 0; number < run->site->cluster->count; number++)
	{
		const NodeState *node = nodes_state(run->nodes, number);

		if (!is_candidate(ask, number) || !ask_fits(ask, node->shape, node->shape->amounts, false))
			continue;

		int64 buffer[MAX_SLOTS];

		if (ask->heeds_reservations && !reserved_room(node, ask, 0, 1, node->free, buffer))
			continue;

		bool opens_gpu = node_find_device(node, ask, 0) == NULL;
		bool admits = node_admits(node, ask->tenant, run->engine.now, run->engine.now);

		able++;
		of_others += !admits;
		with_room += admits && ask_fits(ask, node->shape, node->free, opens_gpu);
		for (int core = 0; core < RESOURCE_GPU; core++)
			lacking[core] += node->free[core] < ask->least.core[core];
		lacking[RESOURCE_GPU] += ask->least.core[RESOURCE_GPU] > 0 &&
								 !ask_fits_further(ask, node->shape, node->free, opens_gpu);
	}
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (lacking[core] > 0)
			*vector_push(parts) = psprintf("%s on %d",
										   core == RESOURCE_CPU	  ? "cpus"
										   : core == RESOURCE_GPU ? "GPUs"
																  : core_resource_names[core],
										   lacking[core]);
	return psprintf(
		"Of the %s that could serve, %s%s.%s", count_in_words(able, "node"),
		with_room == 0 ? "none has room"
					   : psprintf("%d %s room", with_room, with_room == 1 ? "has" : "have"),
		parts.count > 0
			? psprintf(": there is a lack of %s", list_in_words(parts.items, parts.count))
			: "",
		of_others == 0 ? ""
					   : psprintf(ask->tenant.is_sole
									  ? " It shares no node with other users, who have jobs on %s."
									  : " Other users keep %s to themselves.",
								  count_in_words(of_others, "node")));
}

static const char *
partition_in_words(const Choice *choice)
{
	if (choice->ask.reservation)
		return psprintf(" in reservation %s", choice->ask.reservation->name);
	return choice->partition->settings.name
			   ? psprintf(" in partition %s", choice->partition->settings.name)
			   : "";
}

static const char *
explain_resources(Run *run, const NodeJob *job, const Choice *choice)
{
	const char *reserved = reserved_room_in_words(run, choice);

	return psprintf("It is first in line%s, and needs %s. %s", partition_in_words(choice),
					needs_in_words(job, choice),
					reserved ? reserved
					: search_has_room(run->search, &choice->ask)
						? "There is room, but it is kept for a job of another partition."
						: shortage_in_words(run, &choice->ask));
}

static const char *
explain_priority(Run *run, PlanRow *row, const Ahead *ahead)
{
	const NodeJob *job = row->job;
	const Choice *choice = row->choice;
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

	for (const Choice *choice = job->choices; choice < job->choices + job->choice_count; choice++)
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
	const Choice *choice = row->choice;
	Breach breach;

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
			return psprintf(
				"Its array runs at most %s at once, and %d %s.",
				count_in_words(job->details->throttle, "task"), job->array_gate->running,
				job->array_gate->running == 1 ? "runs or starts now" : "run or start now");
		case REASON_LIMIT:
			breach = run_breach(run, choice);
			breach = breach.meter ? breach : job->refused;
			row->limited_share = breach.meter->qos ? NULL : breach.meter->whose;
			return psprintf("%s%s", explain_limit(breach, 0),
							doubt_in_words(run->site, choice, breach.meter));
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

static Reason
obstacle_of(const Run *run, const NodeJob *job, const Choice *choice)
{
	Reason reason = run_obstacle(run, job, choice);

	if (reason == REASON_NONE && run->diary && diary_keeps_out(run, unconstify(Choice *, choice)))
		return REASON_RESERVATION;
	if (reason == REASON_NONE && job->yielded_licence)
		return REASON_LICENCE;
	return reason == REASON_NONE && job->refused.meter && choice->checks ? REASON_LIMIT : reason;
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
	const Choice *first = row->choice;
	int best = -1;

	for (const Choice *choice = job->choices; choice < job->choices + job->choice_count; choice++)
	{
		if (choice->ask.is_attracted)
			continue;

		Reason reason = obstacle_of(explainer->run, job, choice);
		bool is_head = ahead_in(explainer, choice)->head == job;
		int progress = reason != REASON_NONE ? (int) reason : REASON_PRIORITY + is_head;

		if (progress > best || (progress == best && choice == first))
		{
			best = progress;
			row->choice = choice;
			row->reason = reason != REASON_NONE ? reason
						  : is_head				? REASON_RESOURCES
												: REASON_PRIORITY;
		}
	}
}

static bool
exceeds_alone(const NodeJob *job)
{
	bool exceeds = false;

	for (const Choice *choice = job->choices; choice < job->choices + job->choice_count; choice++)
		if (choice->barrier == REASON_LICENCE ||
			(choice->checks && checks_breach_alone(choice->checks, choice->amounts).meter))
			exceeds = true;
		else if (choice->barrier == REASON_NONE)
			return false;
	return exceeds;
}

void
plan_explain(const JobPlan *plan, const Moment *moment, Run *run)
{
	Explainer explainer = {run, new_array(Ahead, lane_count(run->site->cluster)),
						   no_node_cache(run->site)};
	MemoryContext scratch = scratch_context();

	if (run->site->set->is_linked)
		gates_find_cycles(&run->gates, moment->jobs, moment->count);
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
		for (int i = 0; row->reason >= REASON_RESOURCES && i < row->job->choice_count; i++)
			ahead_in(&explainer, &row->job->choices[i])->count +=
				row->job->choices[i].barrier == REASON_NONE &&
				!row->job->choices[i].ask.is_attracted &&
				(i == 0 || ahead_in(&explainer, &row->job->choices[i - 1]) !=
							   ahead_in(&explainer, &row->job->choices[i]));
	}
	MemoryContextDelete(scratch);
}
