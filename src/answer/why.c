/* fairshare_why: what stops one job, when it starts and what would start it now, in sentences. */
#include "answer/answers.h"

#include "answer/output/aside.h"
#include "answer/waiting.h"
#include "sim/nodes/forecast.h"
#include "sim/nodes/priority.h"
#include "sim/nodes/remedies.h"

/* The id that the plan has for the subject. A list of tasks stands for its array. */
static const char *
id_meant(const Waiting *waiting, const char *subject)
{
	const char *list = strstr(subject, "_["), *least = NULL;

	for (int i = 0; i < waiting->subjects.count; i++)
	{
		const char *id = waiting->subjects.items[i].id;

		if (id_is_meant(id, subject))
		{
			least = NULL;
			break;
		}
		if (least == NULL || strcmp(id, least) < 0)
			least = id;
	}
	if (least)
		return least;
	return list ? pnstrdup(subject, list - subject) : subject;
}

/* One that runs comes before one that has ended, and then the latest. */
static bool
tells_more(const KnownJob *a, const KnownJob *b, TimestampTz now)
{
	static const int ranks[] = {[STAGE_FINISHED] = 1, [STAGE_UNKNOWN] = 2};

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

static void
tell_of_job_not_waiting(Reply *reply, const Waiting *waiting, const char *id)
{
	const Question *question = reply->question;
	const KnownJob *job = waiting->subjects.items;

	if (waiting->subjects.count == 0)
		refuse("there is no job \"%s\". For a user, %s.", question->subject,
			   question->options.by_command ? "add --versus OTHER" : "call fairshare_versus");
	for (int i = 1; i < waiting->subjects.count; i++)
		if (tells_more(&waiting->subjects.items[i], job, question->now))
			job = &waiting->subjects.items[i];

	bool is_task = strcmp(job->id, id) != 0 && id_is_meant(job->id, id);

	reply_line(reply,
			   psprintf("%sJob %s %s.", is_task ? psprintf("No task of array %s waits. ", id) : "",
						job->id, state_in_words(job, question->now)));
}

/* Of an array, the first task that cannot start now. NULL if nothing of it waits. */
static const PlanRow *
choose_row(Reply *reply, const JobPlan *plan, const char *id)
{
	const PlanRow *chosen = NULL;
	int tasks = 0, starting = 0;

	for (const PlanRow *row = plan->rows; row < plan->rows + plan->count; row++)
	{
		if (strcmp(row->job->id, id) == 0)
			return row;
		if (!id_is_meant(row->job->id, id))
			continue;
		if (chosen == NULL || (chosen->starts_now && !row->starts_now))
			chosen = row;
		tasks++;
		starting += row->starts_now;
	}
	if (chosen)
		reply_line(reply, psprintf("Array %s has %d waiting task%s, of which %d can start now.", id,
								   tasks, tasks > 1 ? "s" : "", starting));
	return chosen;
}

/* A term of the priority, in whole points: of the job, and of the one ahead. */
typedef struct Term
{
	const char *name;
	double ours;
	double theirs; /* NaN if there is none ahead */
} Term;

typedef VECTOR(Term) Terms;

/* In that partition or, if it is not in it, where its priority is highest. NULL if it has no priority. */
static const Entry *
entry_of(const Run *run, const char *id, const char *partition)
{
	const Entry *best = NULL;

	line_foreach(entry, &run->line)
	{
		if (strcmp(entry->job->id, id) != 0 || entry->choice->priority == NO_PRIORITY)
			continue;
		if (span_equal(span_of(entry->choice->partition_name), span_of(partition)))
			return entry;
		if (best == NULL || entry->choice->priority > best->choice->priority)
			best = entry;
	}
	return best;
}

/* The terms are numbered: those of the settings, then nice, then one for each resource. */
static double
points_of(const Site *site, const Entry *entry, int term)
{
	if (entry == NULL)
		return NAN;
	if (term < TERMS)
		return rint(entry->choice->terms[term]);
	if (term == TERMS)
		return (double) -entry->job->stored->own.nice;

	Resources request = node_job_request(entry->job);

	return rint(priority_tres_term(site, entry->choice, &request,
								   &site->settings.priority.tres.items[term - TERMS - 1]));
}

static int
compare_terms(const void *left, const void *right, void *unused)
{
	const Term *a = left, *b = right;

	return a->ours != b->ours ? three_way(b->ours, a->ours) : strcmp(a->name, b->name);
}

/* Those that count for either, the largest first. */
static Terms
terms_of(const Site *site, const Entry *own, const Entry *ahead)
{
	static const char *const names[TERMS + 1] = {
		[TERM_AGE] = "age",	  [TERM_ASSOCIATION] = "association", [TERM_FAIRSHARE] = "fair share",
		[TERM_SIZE] = "size", [TERM_PARTITION] = "partition",	  [TERM_QOS] = "QOS",
		[TERMS] = "nice"};
	const PrioritySettings *priority = &site->settings.priority;
	Terms terms = {0};

	for (int i = 0; priority->given && i <= TERMS + priority->tres.count; i++)
	{
		Term term = {i <= TERMS ? names[i] : priority->tres.items[i - TERMS - 1].name,
					 points_of(site, own, i), points_of(site, ahead, i)};

		if (term.ours != 0 || fabs(term.theirs) > 0)
			*vector_push(terms) = term;
	}
	if (terms.count > 1)
		qsort_interruptible(terms.items, terms.count, sizeof(Term), compare_terms, NULL);
	return terms;
}

static void
write_terms(StringInfo out, Terms terms)
{
	const Term *worst = NULL;

	for (const Term *term = terms.items; term < terms.items + terms.count; term++)
	{
		appendStringInfo(out, "%c %s %.0f", term == terms.items ? ':' : ',', term->name,
						 term->ours);
		if (!isnan(term->theirs))
			appendStringInfo(out, " against %.0f", term->theirs);
		if (term->theirs - term->ours > (worst ? worst->theirs - worst->ours : 0))
			worst = term;
	}
	appendStringInfoChar(out, '.');
	if (worst)
		appendStringInfo(out, " It loses most by %s.", worst->name);
}

/* The plan has used its moment up, so the priorities are those of another. */
static void
tell_priority(Reply *reply, Site *site, const PlanRow *row)
{
	Moment moment = moment_of(site);
	const Run *run = moment_begin(&moment);
	const Entry *own = entry_of(run, row->job->id, row->partition);
	const Entry *ahead = row->ahead ? entry_of(run, row->ahead->id, row->partition) : NULL;
	StringInfoData sentence;

	if (own == NULL)
		return;
	initStringInfo(&sentence);
	appendStringInfo(&sentence, "Its priority is " INT64_FORMAT, own->choice->priority);
	if (ahead)
		appendStringInfo(&sentence, ", against " INT64_FORMAT " for job %s",
						 ahead->choice->priority, ahead->job->id);
	write_terms(&sentence, terms_of(site, own, ahead));
	reply_line(reply, sentence.data);
}

static const char *
forecast_in_words(Site *site, int position)
{
	Forecast forecast = forecast_make(site);
	TimestampTz starts[QUANTILES];

	for (int quantile = 0; quantile < QUANTILES; quantile++)
		starts[quantile] = site_time(site, forecast.starts[position][quantile]);
	if (!forecast.from_history)
		return " There are too few past jobs for a better forecast.";
	if (starts[P50] == NO_TIME)
		return "";
	return psprintf(
		" Going by past jobs, it will start around %s, and %s.", time_as(starts[P50], MINUTE_ALONE),
		starts[P90] == NO_TIME
			? psprintf("9 times in 10 after %s", time_as(starts[P10], ZONED_MINUTE))
			: psprintf("8 times in 10 between %s and %s", time_as(starts[P10], MINUTE_ALONE),
					   time_as(starts[P90], ZONED_MINUTE)));
}

static void
tell_start(Reply *reply, Site *site, const JobPlan *plan, const PlanRow *row)
{
	TimestampTz start = site_time(site, plan_start(row));

	if (start == NO_TIME)
		return reply_line(reply, "It has no planned start.");
	reply_line(reply, psprintf("If all jobs run to their time limits, it starts at %s on %s.%s",
							   time_as(start, ZONED_MINUTE), plan_nodes(site, row, PG_INT32_MAX),
							   forecast_in_words(site, (int) (row - plan->rows))));
}

/* What a job asks for has no bearing on a hold, a dependency, a begin time or a throttle. */
static void
tell_remedy(Reply *reply, Site *site, const PlanRow *row)
{
	if (row->reason <= REASON_BEGIN_TIME || row->reason == REASON_ARRAY_LIMIT)
		return;

	Remedies remedies = remedies_find(site, row->job->id);

	reply_line(
		reply,
		remedies.count > 0
			? remedies.items[0].detail
			: "No shorter time limit, smaller request or other partition would start it now.");
}

static void
tell_of_waiting_job(Reply *reply, Site *site, const JobPlan *plan, const PlanRow *row)
{
	const char *share = stored_part(site->set, row->job->stored, SHARED_SHARE);
	const char *job = psprintf("Job %s%s%s", row->job->id, share ? " of " : "", share ? share : "");

	if (row->starts_now)
		return reply_line(reply, psprintf("%s can start now on %s, at the scheduler's next pass.",
										  job, plan_nodes(site, row, PG_INT32_MAX)));
	reply_line(reply, psprintf("%s is waiting. %s", job, plan_detail(site, row, row->detail)));
	if (row->reason != REASON_HELD)
		tell_priority(reply, site, row);
	tell_start(reply, site, plan, row);
	tell_remedy(reply, site, row);
}

static void
prepare_why(Question *question)
{
	if (question->subject == NULL || *question->subject == '\0')
		refuse("why needs a job's id");
	scheduling_needs(question, true);
}

static void
give_why(Reply *reply)
{
	const Waiting *waiting = waiting_open(reply->question);
	const char *id = id_meant(waiting, reply->question->subject);
	Site *site = waiting_site(waiting);
	Moment moment = moment_of(site);
	JobPlan plan = plan_make(&moment, true);
	const PlanRow *row = choose_row(reply, &plan, id);

	if (row)
		tell_of_waiting_job(reply, site, &plan, row);
	else
		tell_of_job_not_waiting(reply, waiting, id);
}

const Answer why_answer = {"fairshare_why", WHY, .prepare = prepare_why, .give = give_why};

ANSWER_FUNCTION(fairshare_why, why_answer);
