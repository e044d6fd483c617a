#include "answer/holds.h"

#include "answer/slurm_reasons.h"
#include "sim/nodes/calendar.h"

/* In seconds, like the rest: from one of Slurm's commands to the next. */
#define BETWEEN_COMMANDS 10
#define USUAL_BF_INTERVAL 30

/* The controller lists a job for so long after its end, by the default of MinJobAge. */
#define CONTROLLER_MEMORY 300

#define LONG_WAIT SECS_PER_HOUR

/* The room that a held job leaves goes to the next, which may be held too. After so many plans, all such are. */
#define ROUNDS 6

/* Which jobs could have started some seconds ago too, and so do not owe their room to a job that has just ended. */
typedef struct Earlier
{
	int64 ago;
	bool *started; /* by job of the set; NULL until it is needed in a round */
} Earlier;

typedef struct HoldSearch
{
	const Waiting *waiting;
	Site *site;
	Hold *holds;
	bool backfills; /* the scheduler is on */
	TimestampTz last_end;
	int64 next_end; /* of the running jobs, by their limits */
	Earlier last_pass;
	Earlier long_ago; /* with 0 seconds if the input does not tell which jobs have ended */
} HoldSearch;

int64
seconds_waited(const Waiting *waiting, const StoredJob *job)
{
	return Max(waiting->seen_at - stored_ready_since(job, LATEST_TIME), 0) / USECS_PER_SEC;
}

static int
position_of(const Site *site, const PlanRow *row)
{
	return (int) (row->job->stored - site->set->stored->jobs);
}

static JobPlan
plan_of_present(Site *site, bool explains)
{
	int64 planned = site->settings.planned;
	QueueState state = queue_state_of(site);

	site->settings.planned = 0;

	JobPlan plan = plan_make(&state, explains);

	site->settings.planned = planned;
	return plan;
}

/* Whether one began or ended in so many seconds before now. */
static bool
reservations_turned(const Site *site, int64 ago)
{
	Calendar *calendar = site->cluster->calendar;

	if (calendar == NULL)
		return false;
	calendar_move(calendar, site->origin);
	return calendar_next_turn(calendar, -ago, true) <= 0;
}

static bool
had_room(const HoldSearch *search, Earlier *earlier, const PlanRow *row)
{
	Site *site = search->site;
	TimestampTz now = site->origin, then = now - earlier->ago * USECS_PER_SEC;

	if (search->last_end <= Max(then, row->job->stored->submitted) &&
		!reservations_turned(site, earlier->ago))
		return true;
	if (earlier->started == NULL)
	{
		site_move(site, then);

		JobPlan plan = plan_of_present(site, false);

		site_move(site, now);
		earlier->started = new_array(bool, site->set->stored->count);
		for (const PlanRow *old = plan.rows; old < plan.rows + plan.count; old++)
			earlier->started[position_of(site, old)] |= old->starts_now;
	}
	return earlier->started[position_of(site, row)];
}

/* In a run's seconds; 0 if it has none, or one that the next pass would keep. */
static int64
estimate_of(const HoldSearch *search, const SchedulerWord *word)
{
	int64 start = word && word->start != NO_TIME ? site_second_after(search->site, word->start) : 0;

	return start > search->last_pass.ago ? start : 0;
}

/* What the job's word still claims. Where the plan has the facts itself, that is no more than a lack of room. */
static ReasonClaim
claim_of(const HoldSearch *search, const StoredJob *job)
{
	const Scheduling *scheduling = search->waiting->scheduling;
	const SchedulerWord *word = waiting_word(search->waiting, search->site->set, job);
	bool is_later = search->waiting->seen_at < search->site->origin;

	if (word == NULL)
		return CLAIMS_NOTHING;

	SlurmReason said = word->reason ? slurm_reason(word->reason) : (SlurmReason){0};

	if (said.claim == CLAIMS_PERMANENT && said.reason == REASON_DEPENDENCY)
		return said.claim;
	if (word->is_recorded)
		return CLAIMS_NOTHING;
	if (said.claim == CLAIMS_CLOSED)
		return scheduling->by_labels ? CLAIMS_PERMANENT : CLAIMS_NOTHING;
	if (said.claim == CLAIMS_RESERVED)
		said.claim = search->site->settings.reservations ? CLAIMS_ROOM : CLAIMS_CAUSE;
	if (word->reason == NULL && estimate_of(search, word) > 0)
		said.claim = CLAIMS_ROOM;
	if (said.claim == CLAIMS_CAUSE && is_later && word->start <= search->site->origin)
		return CLAIMS_NOTHING;
	if (said.claim != CLAIMS_ROOM)
		return said.claim;

	/* Only the first in line has been tried for sure. Backfilling may yet start a new job. */
	bool was_tried = said.reason == REASON_RESOURCES || estimate_of(search, word) > 0 ||
					 seconds_waited(search->waiting, job) > search->last_pass.ago;

	return search->backfills && was_tried && !is_later ? CLAIMS_ROOM : CLAIMS_NOTHING;
}

static bool
has_waited_long(const HoldSearch *search, const StoredJob *job)
{
	return seconds_waited(search->waiting, job) > LONG_WAIT;
}

static bool
only_lacks_room(const PlanRow *row)
{
	return row->reason == REASON_RESOURCES || row->reason == REASON_PRIORITY;
}

/* How the scheduler's word, or a long wait, speaks against what the plan says of the job. */
static Holdback
contradiction(HoldSearch *search, const PlanRow *row)
{
	ReasonClaim claim = claim_of(search, row->job->stored);

	if (claim == CLAIMS_PERMANENT && row->reason != REASON_HELD && !row->exceeds_alone &&
		row->reason != REASON_PARTITION && row->reason != REASON_NO_NODE)
		return HELD_FOR_CAUSE;
	if (claim == CLAIMS_CAUSE && (row->starts_now || only_lacks_room(row)))
		return HELD_FOR_CAUSE;
	if (!row->starts_now)
		return NOT_HELD_BACK;
	if (claim == CLAIMS_ROOM && had_room(search, &search->last_pass, row))
		return HELD_DESPITE_ROOM;
	if (search->long_ago.ago > 0 && has_waited_long(search, row->job->stored) &&
		had_room(search, &search->long_ago, row))
		return HELD_FOR_LONG;
	return NOT_HELD_BACK;
}

static bool
could_be_held(const HoldSearch *search, const StoredJob *job)
{
	return claim_of(search, job) != CLAIMS_NOTHING ||
		   (search->long_ago.ago > 0 && has_waited_long(search, job));
}

/* Until the scheduler's estimate. Without one, only a lack of room has an end that is known. */
static int64
end_of_hold(const HoldSearch *search, const StoredJob *job, Holdback holdback)
{
	int64 estimate = estimate_of(search, waiting_word(search->waiting, search->site->set, job));

	if (claim_of(search, job) == CLAIMS_PERMANENT)
		return NEVER;
	if (holdback != NOT_HELD_BACK && estimate > 0)
		return estimate;
	return holdback == HELD_FOR_CAUSE || holdback == HELD_FOR_LONG ? NEVER : search->next_end;
}

static PlanRow
kept_explanation(const Site *site, const PlanRow *row)
{
	return (PlanRow){
		.reason = row->reason,
		.detail = MemoryContextStrdup(site->context, row->detail),
		.room = row->room ? MemoryContextStrdup(site->context, row->room) : NULL,
		.limited_share =
			row->limited_share ? MemoryContextStrdup(site->context, row->limited_share) : NULL,
	};
}

/* Returns whether it held any more back. */
static bool
hold_back(HoldSearch *search, bool is_last)
{
	Site *site = search->site;
	JobPlan plan = plan_of_present(site, true);
	Holdback *found = new_array(Holdback, plan.count);
	bool any = false;

	search->last_pass.started = search->long_ago.started = NULL;
	for (int i = 0; i < plan.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (site->held_until[position_of(site, &plan.rows[i])] == 0)
			found[i] = contradiction(search, &plan.rows[i]);
		any |= found[i] != NOT_HELD_BACK;
	}
	for (int i = 0; i < plan.count && any; i++)
	{
		const PlanRow *row = &plan.rows[i];
		int position = position_of(site, row);
		bool is_next = is_last && row->reason >= REASON_ARRAY_LIMIT && !row->exceeds_alone &&
					   site->held_until[position] == 0 && could_be_held(search, row->job->stored);

		if (found[i] == NOT_HELD_BACK && !is_next)
			continue;
		site->held_until[position] = end_of_hold(search, row->job->stored, found[i]);
		search->holds[position] = (Hold){found[i]};
		if (found[i] == NOT_HELD_BACK)
			search->holds[position].before = kept_explanation(site, row);
	}
	return any;
}

static void
note_ends(HoldSearch *search)
{
	const Site *site = search->site;
	const ScheduleJobs *set = site->set->stored;

	for (const StoredJob *job = set->jobs; job < set->jobs + set->count; job++)
		if (job->ended <= site->origin)
			search->last_end = Max(search->last_end, job->ended);
		else if (job->started <= site->origin && job->time_limit != NO_DURATION)
			search->next_end =
				Min(search->next_end,
					Max(site_second_after(site, job->started) + job->time_limit, SECS_PER_MINUTE));
}

/* How far back the input has all the jobs that ended. */
static int64
seconds_remembered(const HoldSearch *search)
{
	const Waiting *waiting = search->waiting;
	const Scheduling *scheduling = waiting->scheduling;
	bool has_hour = waiting->past.start <= waiting->seen_at - LONG_WAIT * USECS_PER_SEC &&
					waiting->past.end >= waiting->seen_at &&
					!jobs_only_of_queue(scheduling->jobs) && search->last_end != DT_NOBEGIN;

	if (has_hour)
		return LONG_WAIT;
	return scheduling->has_site ? CONTROLLER_MEMORY : 0;
}

static int64
backfill_interval(const Scheduling *scheduling)
{
	Span value;
	int64 seconds;

	if (setting_lists(site_setting(&scheduling->records, "SchedulerParameters"),
					  "bf_interval=", &value) &&
		span_to_integer(value, &seconds))
		return Min(seconds, SECS_PER_DAY);
	return USUAL_BF_INTERVAL;
}

const Hold *
holds_find(const Waiting *waiting, Site *site)
{
	const ScheduleJobs *set = site->set->stored;
	int64 interval = backfill_interval(waiting->scheduling);
	HoldSearch search = {waiting,
						 site,
						 new_array(Hold, set->count),
						 .backfills = interval >= 0,
						 .last_end = DT_NOBEGIN,
						 .next_end = NEVER,
						 .last_pass.ago = Max(interval, 0) + BETWEEN_COMMANDS};
	bool goes_on = false;

	site->held_until = new_array(int64, set->count);
	note_ends(&search);
	search.long_ago.ago = seconds_remembered(&search);

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	for (int i = 0; i < set->count; i++)
	{
		const StoredJob *job = &set->jobs[i];

		if (job->submitted > site->origin || !stored_is_waiting(site->set, job, site->origin))
			continue;
		CHECK_FOR_INTERRUPTS();
		goes_on = goes_on || could_be_held(&search, job);
		search.holds[i].is_doubted = search.long_ago.ago == 0 && has_waited_long(&search, job);
	}
	for (int round = 1; round <= ROUNDS && goes_on; round++)
	{
		MemoryContextReset(scratch);
		goes_on = hold_back(&search, round == ROUNDS);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return search.holds;
}
