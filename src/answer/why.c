/* fairshare_why: which job or user is meant, and what there is to say of a job that does not wait. */
#include "answer/why.h"

#include "answer/answers.h"
#include "answer/output/aside.h"

/* A list of tasks stands for its array. */
static const char *
without_tasks(const char *id)
{
	const char *list = strstr(id, "_[");

	return list && list > id ? pnstrdup(id, list - id) : id;
}

/* The id that the plan has for the subject, which may be Slurm's own number for a task or a list of them. */
static const char *
id_meant(const Waiting *waiting, const char *subject)
{
	const char *least = NULL;

	for (int i = 0; i < waiting->subjects.count; i++)
	{
		const char *id = waiting->subjects.items[i].id;

		if (id_is_meant(id, subject))
			return subject;
		if (least == NULL || strcmp(id, least) < 0)
			least = id;
	}
	return least ? without_tasks(least) : subject;
}

/* One that runs comes before one that has ended, and then the latest. */
static bool
tells_more(const KnownJob *a, const KnownJob *b, TimestampTz now)
{
	static const int ranks[] = {
		[STAGE_WAITING] = 0, [STAGE_STARTED] = 0, [STAGE_FINISHED] = 1, [STAGE_UNKNOWN] = 2};

	if ((a->submitted > now) != (b->submitted > now))
		return b->submitted > now;
	if (ranks[a->stage] != ranks[b->stage])
		return ranks[a->stage] < ranks[b->stage];
	if (a->submitted != b->submitted)
		return a->submitted > b->submitted;
	return a->ended != b->ended ? a->ended > b->ended : strcmp(a->id, b->id) < 0;
}

static const char *
with_time(const char *words, TimestampTz time)
{
	return time == NO_TIME ? "" : psprintf(" %s %s", words, time_as(time, ZONED_MINUTE));
}

static const char *
state_in_words(const KnownJob *job, TimestampTz now)
{
	if (job->submitted > now)
		return psprintf("was not submitted%s", with_time("until", job->submitted));
	if (job->stage == STAGE_UNKNOWN)
		return psprintf("has the status %s, which is not known to mean that it waits", job->status);
	if (job->is_suspended)
		return "does not wait to start: it is suspended";
	if (job->stage == STAGE_STARTED || (job->ended != NO_TIME && job->ended > now))
		return psprintf("does not wait: it has been running%s", with_time("since", job->started));
	return psprintf("does not wait: it ended%s%s", with_time("at", job->ended),
					job->status ? psprintf(" (%s)", job->status) : "");
}

static const char *
preemptor_in_words(const Site *site, const PlanRow *row)
{
	if (row->starts_now)
		return psprintf("It is about to be pre-empted by job %s.", row->job->id);
	return psprintf("By the plan, it will be pre-empted by job %s, which starts%s.", row->job->id,
					with_time("at", site_time(site, plan_start(row))));
}

/* The plan may have it give way to a waiting job. */
static void
tell_of_preemptor(const Telling *telling, const char *id)
{
	const JobPlan *plan = &telling->verdicts.plan;

	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
		for (Span rest = span_of(row->victims); rest.data;)
			if (span_equal(span_split(&rest, ','), span_of(id)))
				reply_line(telling->reply, preemptor_in_words(telling->verdicts.site, row));
}

static void
tell_of_job_not_waiting(const Telling *telling, const char *id)
{
	Reply *reply = telling->reply;
	const Waiting *waiting = telling->verdicts.waiting;
	const Question *question = reply->question;
	const KnownJob *job = waiting->subjects.items;

	for (int i = 1; i < waiting->subjects.count; i++)
		if (tells_more(&waiting->subjects.items[i], job, question->now))
			job = &waiting->subjects.items[i];

	bool is_task = strcmp(job->id, id) != 0 && id_is_meant(job->id, id);

	reply_line(reply,
			   psprintf("%sJob %s %s.", is_task ? psprintf("No task of array %s waits. ", id) : "",
						job->id, state_in_words(job, question->now)));

	TimestampTz preempted = waiting_preemption(waiting, job->id);

	if (preempted != NO_TIME)
		reply_line(reply, psprintf("It was pre-empted%s, to make room for another job%s.",
								   with_time("at", preempted),
								   job->started >= preempted && job->started <= question->now
									   ? ", and was started again"
									   : ""));
	tell_of_preemptor(telling, job->id);
}

/* Of an array, the first task that cannot start now. -1 if nothing of it waits. */
static int
choose_row(Reply *reply, const JobPlan *plan, const char *id)
{
	int chosen = -1, tasks = 0, starting = 0;

	for (int i = 0; i < plan->count; i++)
	{
		const PlanRow *row = &plan->rows[i];

		if (strcmp(row->job->id, id) == 0)
			return i;
		if (!id_is_meant(row->job->id, id))
			continue;
		if (chosen < 0 || (plan->rows[chosen].starts_now && !row->starts_now))
			chosen = i;
		tasks++;
		starting += row->starts_now;
	}
	if (chosen >= 0)
		reply_line(reply, psprintf("Array %s has %d waiting task%s, of which %d can start now.", id,
								   tasks, tasks > 1 ? "s" : "", starting));
	return chosen;
}

/* By a job, or by a leaf of the tree. */
static bool
is_known_user(const Waiting *waiting, const char *name)
{
	const ShareTree *tree = waiting->scheduling->tree;

	for (int share = 0; tree && share < tree->count && !waiting->knows_user; share++)
		if (user_is_meant((Span){0}, span_of(share_name(tree, share)), name))
			return true;
	return waiting->knows_user;
}

static void
prepare_why(Question *question)
{
	if (question->subject == NULL || *question->subject == '\0')
		refuse("why needs a job's id or a user");
	question->subject = without_tasks(question->subject);
	waiting_needs(question);
}

/* A name that is both a job's and a user's means the job. */
static void
give_why(Reply *reply)
{
	const Waiting *waiting = waiting_open(reply->question, PLAN_NOW);
	const char *subject = reply->question->subject, *id = id_meant(waiting, subject);
	Telling telling = {reply, verdicts_make(waiting)};
	int position = choose_row(reply, &telling.verdicts.plan, id);

	if (position >= 0)
	{
		verdicts_reach(&telling.verdicts, position);
		tell_of_waiting_job(&telling, &telling.verdicts.plan.rows[position]);
	}
	else if (waiting->subjects.count > 0)
		tell_of_job_not_waiting(&telling, id);
	else if (is_known_user(waiting, subject))
		tell_of_user(&telling, subject);
	else
		refuse("there is no job \"%s\", and no user of that name", subject);
}

const Answer why_answer = {"fairshare_why", WHY, .prepare = prepare_why, .give = give_why};

ANSWER_FUNCTION(fairshare_why, why_answer);
