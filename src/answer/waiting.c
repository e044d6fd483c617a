#include "answer/waiting.h"

#include "answer/older_usage.h"
#include "answer/past_reservations.h"
#include "answer/plan_input.h"
#include "answer/present_nodes.h"
#include "answer/recent_jobs.h"
#include "answer/slurm_reasons.h"
#include "common/json_text.h"
#include "job/details.h"
#include "sim/nodes/runtimes.h"

/* A site's files are taken one after another. */
#define SAME_MOMENT USECS_PER_MINUTE

/* A backtest learns from the jobs of so long before its period. */
#define LEARNED_BEFORE (60 * USECS_PER_DAY)

/* Jobs that never ran tell only how long they had waited in vain. */
#define MOST_CANCELLED 20000

typedef struct Gatherer
{
	Waiting *waiting;
	const Question *question;
	PlanInput input;
	MemoryContext context;
	void *builder;
	int added;
	int64 rows;
	TimestampTz last_moment; /* at which the set is looked at */
	TimestampTz last_event;	 /* of all in the input */
	NameTable words;		 /* clusters, statuses and reasons */
	NameTable hosts;		 /* the names of the nodes */
	Shown account;			 /* what `why` is about, if that is a share of the tree */
	Sought sought;
	bool shows_any;
	bool lacks_hosts; /* some job runs now, and may be on any of several nodes */
	bool has_waiting; /* some job that is asked about waits now */
	VECTOR(KnownJob) jobs;
	RecentJobs *recent;	   /* the past that a forecast learns from; NULL if all is needed */
	RecentJobs *cancelled; /* likewise, of those that never ran */
	OlderUsage *older;	   /* of the rest; NULL if the priorities do not need it */
} Gatherer;

/* Slurm's own number for a task stands for that task. */
static bool
is_subject(const Question *question, const KnownJob *job)
{
	const char *subject = question->subject;
	int64 number;

	if (!asks_for(question, WHY))
		return false;
	return id_is_meant(job->id, subject) || id_is_meant(job->given_id, subject) ||
		   (span_to_integer(span_of(subject), &number) && number >= 0 && number == job->raw_id);
}

static bool
is_in_set(const Gatherer *gatherer, const KnownJob *job)
{
	Period past = gatherer->waiting->past;

	if (job->submitted > gatherer->last_moment)
		return false;
	if (job->stage != STAGE_FINISHED)
		return job->stage != STAGE_UNKNOWN && !job->is_suspended;
	if (job->ended == NO_TIME || (job->started != NO_TIME && job->ended < job->started))
		return false;
	return (job->ended >= past.start && job->ended < past.end) ||
		   job->ended > gatherer->question->now;
}

static const char *
kept_word(Gatherer *gatherer, Span word)
{
	return word.length > 0 ? name_table_enter(&gatherer->words, word)->name : NULL;
}

/* Only the accounting says since when a job is eligible, and nothing of its age or its start. */
static const SchedulerWord *
word_of(Gatherer *gatherer, const JobRecord *job, const JsonNode *details)
{
	const JsonNode *start = json_member(details, "scheduler_start");
	Span reason = bare_reason(job->reason);

	if (start == NULL && obstacle_of_reason(reason) == OBSTACLE_BEGIN_TIME)
		start = json_member(details, "not_before");
	if (reason.length == 0 && !json_given(start))
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(gatherer->context);
	SchedulerWord *word = palloc(sizeof(SchedulerWord));

	*word =
		(SchedulerWord){kept_word(gatherer, reason), json_given(start) ? json_time(start) : NO_TIME,
						job->eligible != NO_TIME && !start && !json_member(details, "accruing")};
	MemoryContextSwitchTo(caller);
	return word;
}

static void
note_events(Gatherer *gatherer, const KnownJob *job)
{
	const TimestampTz times[] = {job->submitted, job->started, job->ended};

	for (size_t i = 0; i < lengthof(times); i++)
		if (times[i] != NO_TIME)
			gatherer->last_event = Max(gatherer->last_event, times[i]);
}

static void
keep(Gatherer *gatherer, const JobRecord *job, KnownJob known)
{
	MemoryContext caller = MemoryContextSwitchTo(gatherer->context);

	known.id = known.given_id = pstrdup(known.id);
	known.cluster = kept_word(gatherer, job->cluster);
	known.status = kept_word(gatherer, job->state);
	*vector_push(gatherer->jobs) = known;
	MemoryContextSwitchTo(caller);
}

static void
add_to_set(Gatherer *gatherer, const JobRecord *job, KnownJob known)
{
	GivenJob given = plan_input_job(&gatherer->input, job, &known);

	schedule_jobs_add(gatherer->builder, &given);
	known.word = known.stage == STAGE_WAITING ? word_of(gatherer, job, given.details) : NULL;
	known.position = gatherer->added++;
	keep(gatherer, job, known);
}

static void
add_recent(const JobRecord *job, int64 row, void *state)
{
	Gatherer *gatherer = state;

	add_to_set(gatherer, job, plan_input_judge(&gatherer->input, job, row));
}

static void
forget(const JobRecord *job, int64 row, void *state)
{
	Gatherer *gatherer = state;
	KnownJob known = plan_input_judge(&gatherer->input, job, row);

	if (is_subject(gatherer->question, &known))
		keep(gatherer, job, known);
	if (gatherer->older)
		older_usage_add(gatherer->older, plan_input_job(&gatherer->input, job, &known));
}

/* In a user's own jobs, names that no node has are likelier spelt otherwise than of another cluster. */
static void
drop_unknown_hosts(const Gatherer *gatherer, JobRecord *job)
{
	const JobTable *rows = gatherer->waiting->scheduling->jobs->rows;
	bool is_own = (job->marks & MARK_OWN) || (rows && !job_table_is_loaded(rows));
	const JsonNode *hosts = is_own ? job_detail(job, "nodes") : NULL;

	if (hosts == NULL || hosts->kind != JSON_OBJECT)
		return;
	json_foreach(host, hosts)
		if (name_table_find(&gatherer->hosts, span_of(host->key)))
			return;
	job->details = json_overlay(job->details, "nodes", span_of("{}"));
}

/* With one node in its partition there is nothing to guess. */
static bool
has_choice_of_nodes(const Machines *machines, const JobRecord *job)
{
	const char *partition = span_copy(job->partition);
	Strings partitions = {&partition, partition && !strchr(partition, ',')};
	int count = 0;

	for_each_machine(machine, machines)
	{
		bool is_open = machine->partitions.count == 0 || machine_is_in(machine, partitions);

		CHECK_FOR_INTERRUPTS();
		count += is_open && !machine_is_down(machine, DT_NOEND);
		if (count > 1)
			return true;
	}
	return false;
}

static void
note_placing(Gatherer *gatherer, const JobRecord *job, const KnownJob *known, bool is_asked)
{
	TimestampTz now = gatherer->question->now;

	if (known->submitted > now || known->ended <= now || !is_in_set(gatherer, known))
		return;
	if (known->started > now)
		gatherer->has_waiting |= is_asked;
	else if (!gatherer->lacks_hosts)
		gatherer->lacks_hosts = job_detail(job, "nodes") == NULL &&
								has_choice_of_nodes(gatherer->waiting->scheduling->machines, job);
}

static void
tell_of_guesses(const Gatherer *gatherer, Question *question)
{
	if (gatherer->lacks_hosts && gatherer->has_waiting)
		caveat(
			question,
			"running jobs that name no known node are placed by guess, so the reasons and starts may be off. In sacct, add NodeList; otherwise name their column with %s.",
			column_advice(question, ROLE_JOB_HOSTS));
}

static void
gather(const Job *given, void *state)
{
	Gatherer *gatherer = state;
	const Question *question = gatherer->question;
	KnownJob known = plan_input_judge(&gatherer->input, &given->record, ++gatherer->rows);
	Span share = scheduling_share(gatherer->waiting->scheduling, &given->record);
	bool is_shown = share_is_shown(&gatherer->waiting->shown, share);
	JobRecord job =
		notes_take(gatherer->input.notes, given, is_shown, known.stage != STAGE_FINISHED);

	drop_unknown_hosts(gatherer, &job);
	gatherer->shows_any |= is_shown;
	plan_input_note(&gatherer->input, &job, &known);
	sought_note(&gatherer->sought, &job);
	note_events(gatherer, &known);

	bool is_asked = is_shown;

	if (asks_for(question, WHY))
	{
		bool is_of_user = user_is_meant(job.owner, share, question->subject);
		bool is_of_account =
			gatherer->account.tree && share.data && share_is_shown(&gatherer->account, share);

		gatherer->waiting->knows_user |= is_of_user;
		is_asked = is_of_user || is_of_account || is_subject(question, &known);
	}
	note_placing(gatherer, &job, &known, is_asked);
	if (!is_in_set(gatherer, &known))
	{
		if (known.was_preempted || is_subject(question, &known))
			keep(gatherer, &job, known);
	}
	else if (gatherer->recent && known.ended <= question->now)
		recent_jobs_offer(known.started != NO_TIME ? gatherer->recent : gatherer->cancelled, &job,
						  gatherer->rows, known.ended,
						  gatherer->older || is_subject(question, &known));
	else
		add_to_set(gatherer, &job, known);
}

static void *
payload_of(NameTable *table, const char *id)
{
	return name_payload(table, name_table_enter(table, span_of(id)));
}

static void
keep_by_id(const Gatherer *gatherer, Waiting *waiting, const KnownJob *job)
{
	TimestampTz now = gatherer->question->now;

	if (job->word && gatherer->last_event <= now + SAME_MOMENT)
		*(const SchedulerWord **) payload_of(&waiting->words, job->id) = job->word;
	if (job->was_preempted && job->ended <= now)
	{
		TimestampTz last = waiting_preemption(waiting, job->id);

		*(TimestampTz *) payload_of(&waiting->preemptions, job->id) =
			last == NO_TIME ? job->ended : Max(last, job->ended);
	}
}

static void
settle_ids(const Gatherer *gatherer, Waiting *waiting)
{
	KnownJob *jobs = gatherer->jobs.items;

	if (gatherer->jobs.count == 0)
		return;
	known_jobs_name(jobs, gatherer->jobs.count);
	for (const KnownJob *job = jobs; job < jobs + gatherer->jobs.count; job++)
	{
		CHECK_FOR_INTERRUPTS();
		if (job->id != job->given_id && job->position >= 0)
			schedule_jobs_rename(gatherer->builder, job->position, span_of(job->id));
		keep_by_id(gatherer, waiting, job);
		if (is_subject(gatherer->question, job))
			*vector_push(waiting->subjects) = *job;
	}
	pfree(jobs);
}

/* Without a tree, a share has only its own jobs. */
static Shown
shown_by(Question *question, const ShareTree *tree)
{
	const char *under = option(question, OPTION_UNDER);
	NameTable names;

	if (under && tree == NULL)
	{
		name_table_init(&names, 0);
		name_table_enter(&names, span_of(under));
		tree = shares_now(shares_alike(question, &names));
	}
	return shown_under(tree, tree, under);
}

static void
check_columns(const Jobs *jobs)
{
	if (!jobs_have(jobs, ROLE_STARTED))
		jobs_require_status(jobs, "so it is not known which jobs wait");
	if (!some_jobs_have(jobs, ROLE_ESTIMATE))
		caveat(jobs->question,
			   "%s has no column \"time_limit\", on which planned starts rest. Name it with %s.",
			   jobs_without(jobs, ROLE_BIT(ROLE_ESTIMATE)),
			   column_advice(jobs->question, ROLE_ESTIMATE));
	selection_check(jobs);
}

static TimestampTz
time_seen(const Question *question)
{
	TimestampTz taken;

	if (site_is_given(question) && input_time_known(question, &taken) &&
		taken < question->now - SAME_MOMENT)
		return taken;
	return question->now;
}

/* A backtest plans at earlier moments, of which today's events tell nothing. */
static const Scheduling *
open_with_events(Question *question, PlanTime time)
{
	Scheduling *scheduling = scheduling_begin(question);
	const Machines *machines = machines_open(question, NODES_REQUIRED);
	const NodeEvents *events =
		time == PLAN_NOW ? events_ahead(question, machines) : &(NodeEvents){0};

	scheduling_use(scheduling, machines_closed_by(machines, events, question->now, false));
	scheduling->options = json_overlay(
		scheduling->options, NULL,
		reservations_ahead(scheduling->options, scheduling->machines, events, question->now));
	return scheduling;
}

/* Without the option `now` the statuses are of the present, even of a job that started while Slurm was being asked. */
Waiting *
waiting_open(Question *question, PlanTime time)
{
	Waiting *waiting = palloc0(sizeof(Waiting));
	const Scheduling *scheduling = waiting->scheduling = open_with_events(question, time);
	PlanInput input = {scheduling, question_lists(question),
					   notes_new(scheduling->jobs, scheduling->machines),
					   option_given(question, OPTION_NOW) ? DT_NOEND : question->now};
	Gatherer gatherer = {waiting,
						 question,
						 input,
						 CurrentMemoryContext,
						 schedule_jobs_builder(),
						 .last_event = DT_NOBEGIN};

	check_columns(scheduling->jobs);
	waiting->past = option_given(question, OPTION_PERIOD) ? question->needs.window : ALL_TIME;
	waiting->shown = shown_by(question, scheduling->tree);
	if (shown_lacks_top(&waiting->shown))
		refuse_under(question, scheduling->tree, "");

	waiting->seen_at = time_seen(question);
	name_table_init(&waiting->words, sizeof(SchedulerWord *));
	name_table_init(&waiting->preemptions, sizeof(TimestampTz));
	name_table_init(&gatherer.words, 0);
	name_table_init(&gatherer.hosts, 0);
	for_each_machine(machine, scheduling->machines)
		name_table_enter(&gatherer.hosts, span_of(machine->name));
	if (asks_for(question, WHY) && scheduling->tree)
		gatherer.account = shown_under(scheduling->tree, scheduling->tree, question->subject);
	gatherer.sought = sought_by_filters(question);
	if (time == PLAN_IN_PERIOD)
	{
		gatherer.last_moment = waiting->past.end;
		waiting->past =
			(Period){Max(waiting->past.start, EARLIEST_TIME) - LEARNED_BEFORE, DT_NOEND};
	}
	else
	{
		gatherer.last_moment = question->now;
		gatherer.recent = recent_jobs_new(MOST_HISTORY, forget, &gatherer);
		gatherer.cancelled = recent_jobs_new(MOST_CANCELLED, forget, &gatherer);
		gatherer.older = older_usage_new(scheduling);
	}
	jobs_visit(scheduling->jobs, ALL_TIME, gather, &gatherer);
	if (gatherer.recent)
	{
		recent_jobs_finish(gatherer.recent, add_recent);
		recent_jobs_finish(gatherer.cancelled, add_recent);
	}
	if (gatherer.older)
		waiting->older_usage = older_usage_finish(gatherer.older);
	if (waiting->shown.tree && scheduling->tree == NULL && !gatherer.shows_any)
		refuse_under(question, NULL, "");
	sought_tell(&gatherer.sought, question);
	notes_tell(gatherer.input.notes);
	if (time != PLAN_IN_PERIOD)
		tell_of_guesses(&gatherer, question);
	settle_ids(&gatherer, waiting);
	waiting->set = schedule_jobs_build(gatherer.builder);
	return waiting;
}

Site *
waiting_site(const Waiting *waiting)
{
	const Scheduling *scheduling = waiting->scheduling;
	Site *site =
		scheduling_site(scheduling, waiting->set, scheduling->usage, scheduling->question->now);

	/* Only a site lists all its reservations, so elsewhere a job may rightly name one that the calendar lacks. */
	if (!scheduling->records.reservations.are_known)
		site->settings.reservations = NULL;
	site->older_usage = waiting->older_usage;
	site->older_at = site->origin;
	scheduling_heed(scheduling, site);
	if (asks_for(scheduling->question, WHY))
		site->unsaid = UNMODELLED_ODDITIES;
	return site;
}

const SchedulerWord *
waiting_word(const Waiting *waiting, const JobSet *set, const StoredJob *job)
{
	const NameEntry *entry = name_table_find(&waiting->words, span_of(stored_id(set, job)));

	return entry ? *(const SchedulerWord **) name_payload(&waiting->words, entry) : NULL;
}

TimestampTz
waiting_preemption(const Waiting *waiting, const char *id)
{
	const NameEntry *entry = name_table_find(&waiting->preemptions, span_of(id));

	return entry ? *(TimestampTz *) name_payload(&waiting->preemptions, entry) : NO_TIME;
}
