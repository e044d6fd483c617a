/* A job's priority in sentences: its terms beside those of the job ahead, and what they do not explain. */
#include "answer/why.h"

#include "answer/output/aside.h"
#include "sim/nodes/priority.h"
#include "sim/nodes/reported.h"

/* A term of the priority, in whole points: of the job, and of the one ahead. */
typedef struct PriorityPoints
{
	const char *name;
	double ours;
	double theirs; /* NaN if there is none ahead */
} PriorityPoints;

typedef VECTOR(PriorityPoints) PointsList;

/* In that partition or, if it is not in it, where its priority is highest. NULL if it has no priority. */
static const LineEntry *
entry_of(const Run *run, const char *id, const char *partition)
{
	const LineEntry *best = NULL;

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
points_of(const Site *site, const LineEntry *entry, int term)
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
	const PriorityPoints *a = left, *b = right;

	return a->ours != b->ours ? three_way(b->ours, a->ours) : strcmp(a->name, b->name);
}

/* Those that count for either, the largest first. */
static PointsList
terms_of(const Site *site, const LineEntry *own, const LineEntry *ahead)
{
	static const char *const names[TERMS + 1] = {
		[TERM_AGE] = "age",	  [TERM_ASSOCIATION] = "association", [TERM_FAIRSHARE] = "fair share",
		[TERM_SIZE] = "size", [TERM_PARTITION] = "partition",	  [TERM_QOS] = "QOS",
		[TERMS] = "nice"};
	const PrioritySettings *priority = &site->settings.priority;
	PointsList terms = {0};

	for (int i = 0; priority->given && i <= TERMS + priority->tres.count; i++)
	{
		PriorityPoints term = {i <= TERMS ? names[i] : priority->tres.items[i - TERMS - 1].name,
							   points_of(site, own, i), points_of(site, ahead, i)};

		if (term.ours != 0 || fabs(term.theirs) > 0)
			*vector_push(terms) = term;
	}
	if (terms.count > 1)
		qsort_interruptible(terms.items, terms.count, sizeof(PriorityPoints), compare_terms, NULL);
	return terms;
}

static void
write_terms(StringInfo out, PointsList terms)
{
	const PriorityPoints *worst = NULL;

	for (const PriorityPoints *term = terms.items; term < terms.items + terms.count; term++)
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

const char *
priority_doubts(const NodeJob *job)
{
	static const char *const causes[] = {
		[CAUSE_INCR_ONLY] = "It was higher once, and at this site a priority never falls.",
		[CAUSE_BY_HAND] = "An operator has probably set it by hand.",
		[CAUSE_SITE_FACTOR] = "The difference is probably a site factor.",
		[CAUSE_UNKNOWN] = "Nothing in the input explains the difference.",
	};
	const PriorityCheck *check = job->check;
	const char *words = "";

	if (check && check->cause != CAUSE_NONE)
		words = psprintf(" Slurm gives it the priority " INT64_FORMAT
						 ", where its terms add up to " INT64_FORMAT ". %s The plan takes Slurm's.",
						 check->reported, check->ours, causes[check->cause]);
	if (check && !isnan(check->reported_factor))
		words = psprintf(
			"%s Slurm's fair-share factor for it is %.3f, where the usage gives %.3f. The plan takes Slurm's.",
			words, check->reported_factor, check->our_factor);
	return words;
}

/* The plan has used its moment up, so the priorities are those of another. */
void
tell_priority(Reply *reply, Site *site, const PlanRow *row)
{
	QueueState state = queue_state_of(site);
	const Run *run = queue_state_begin(&state);
	const LineEntry *own = entry_of(run, row->job->id, row->partition);
	const LineEntry *ahead = row->ahead ? entry_of(run, row->ahead->id, row->partition) : NULL;
	StringInfoData sentence;

	if (own == NULL)
		return;
	initStringInfo(&sentence);
	appendStringInfo(&sentence, "Its priority is " INT64_FORMAT, own->choice->priority);
	if (ahead)
		appendStringInfo(&sentence, ", against " INT64_FORMAT " for job %s",
						 ahead->choice->priority, ahead->job->id);
	write_terms(&sentence, terms_of(site, own, ahead));
	appendStringInfoString(&sentence, priority_doubts(own->job));
	reply_line(reply, sentence.data);
	if (ahead && ahead->job->check && ahead->job->check->cause != CAUSE_NONE)
		reply_line(
			reply,
			psprintf("The priority of job %s is Slurm's own, which its terms do not explain.",
					 ahead->job->id));
}
