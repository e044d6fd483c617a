#include "answer/previous.h"

#include "access/xact.h"
#include "utils/resowner.h"

#include "answer/asked.h"
#include "answer/caveats.h"
#include "answer/input/timelines.h"
#include "answer/study_figures.h"
#include "page/words.h"

/* Periods whose lengths differ by more get a caveat. No two months do. */
#define LIKE_LENGTHS 0.15

static bool
is_asked_for(const Question *question)
{
	return option_given(question, OPTION_COMPARE);
}

static bool
is_the_one_before(const Question *question)
{
	return !is_asked_for(question) ||
		   pg_strcasecmp(option(question, OPTION_COMPARE), "previous") == 0;
}

static Period
period_beside(const Question *question, const char *name, Period during)
{
	volatile Period other = {0};

	if (is_the_one_before(question))
		return period_before(name, during, question->now, session_timezone);
	SPEAKING_OF(
		option_name(question, OPTION_COMPARE),
		other = period_named(option(question, OPTION_COMPARE), question->now, session_timezone));
	return other;
}

static Period
period_around(Period a, Period b)
{
	return (Period){Min(a.start, b.start), Max(a.end, b.end)};
}

void
previous_needs(Question *question)
{
	const char *name = period_wanted(question);
	Period named = period_named(name, question->now, session_timezone);
	Period other = period_beside(question, name, named);

	if (is_asked_for(question) &&
		(named.start == DT_NOBEGIN || other.start == DT_NOBEGIN || period_is_empty(other)))
		refuse("%s needs two periods that each have a beginning, such as last-month and previous",
			   option_name(question, OPTION_COMPARE));
	other.start = Max(other.start, SetEpochTimestamp());
	if (option_given(question, OPTION_SLURM) && !period_is_empty(other))
		question->needs.window = period_around(question->needs.window, other);
}

/* The end of the study's period may be cut short, and the other then counts as far. Its start is as named. */
static Period
period_to_compare(const Study *study, const char *period)
{
	return period_beside(study->question, period, (Period){study->wanted.start, study->during.end});
}

Period
previous_period(const Study *study, const char *period)
{
	return study->previous ? study->previous->during : period_to_compare(study, period);
}

/* Its caveats are its own, and no warnings. */
static Study *
quiet_copy(const Study *study)
{
	Study *copy = memcpy(palloc(sizeof(Study)), study, sizeof(Study));
	Jobs *jobs = memcpy(palloc(sizeof(Jobs)), study->jobs, sizeof(Jobs));

	copy->question = jobs->question = quiet_question(study->question);
	copy->jobs = jobs;
	return copy;
}

/* The rows of both periods must count in one unit. */
static void
take_timelines(Study *other, Period period)
{
	Jobs *jobs = unconstify(Jobs *, other->jobs);
	TimelineTable *table =
		memcpy(palloc(sizeof(TimelineTable)), jobs->timelines, sizeof(TimelineTable));
	Strings names = {new_array(const char *, other->counting->count)};

	table->rows = timelines_within(jobs, period_around(other->during, period));
	jobs->timelines = table;
	for_each_counted(resource, other->counting)
		names.items[names.count++] = resource->name;
	timelines_counting(jobs, names);
}

/* Why the use of a period is not known, or else why it is in doubt. Either may be NULL. */
typedef struct Cover
{
	const char *gap;
	const char *doubt;
} Cover;

static bool
has_runs(const Study *study)
{
	for (int i = 0; i < study->counting->count; i++)
		if (study_timeline(study, (JobGroup){OPTIONS}, i).count > 0)
			return true;
	return false;
}

static Cover
cover_by_extent(Period during, const RunsExtent *extent)
{
	const char *gap = period_gap(during, extent, session_timezone);

	if (gap && period_gap_is_sure(during, extent))
		return (Cover){psprintf("the jobs do not cover it, since %s", gap)};
	return (Cover){NULL, gap};
}

/* Days before the first job and after the last are stored as idle ones are. */
static Cover
cover_by_timelines(const Study *other)
{
	RunsExtent extent = timelines_extent(other->jobs->timelines->rows);

	if (period_gap(other->during, &extent, session_timezone))
		extent = timelines_extent(timelines_within(other->jobs, ALL_TIME));
	return cover_by_extent(other->during, &extent);
}

/* Nothing says what time a file or a table is of, but for its jobs. */
static Cover
cover_by_jobs(Study *other)
{
	if (jobs_only_of_queue(other->jobs))
		return (Cover){"the jobs are only those of the queue"};
	if (!has_runs(other) && !selection_narrows(other->question))
		return (Cover){"no job of the input ran then"};
	if (period_gap(other->during, &other->past->facts.extent, session_timezone) == NULL)
		return (Cover){0};
	return cover_by_extent(other->during, &study_whole(other)->facts.extent);
}

/* The buckets are those of the study's charts. */
static Cover
survey_other(Study *other, Period period)
{
	const Question *question = other->question;
	Interval width = study_timeline(other, other->groups.items[0], 0).buckets.width;
	bool is_charted = is_asked_for(question) && option_is(question, OPTION_FORMAT, "html");
	bool has_window = window_is_sure(window_known(question, period));
	const char *gap = window_gap(question, period);

	if (period.start >= question->now)
		return (Cover){"it has not begun"};
	if (gap)
		return (Cover){psprintf("the jobs do not cover it, since %s", gap)};
	if (other->jobs->timelines)
		take_timelines(other, period);
	other->events = NULL;
	study_during(other, period, is_charted ? &width : NULL);
	if (other->past_tree->count == 0 && other->shares->records.count > 0)
		return (Cover){"no share is valid in it"};
	if (has_window)
		return (Cover){0};
	return other->jobs->timelines ? cover_by_timelines(other) : cover_by_jobs(other);
}

/* The same, but an error in the data of that period only leaves its use unknown. */
static Cover
try_other(Study *other, Period period)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	Cover *cover = palloc0(sizeof(Cover));
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(caller);
	PG_TRY();
	{
		*cover = survey_other(other, period);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		error = take_error(caller);
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;
	if (error && ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION)
		ReThrowError(error);
	return error ? (Cover){error->message} : *cover;
}

static void
check_lengths(Question *question, Period own, Period other)
{
	double length = seconds_between(own.start, own.end);
	double other_length = seconds_between(other.start, other.end);

	if (fabs(length - other_length) > LIKE_LENGTHS * fmax(length, other_length))
		caveat(question, "the periods differ in length: this one has %s, and the one compared %s",
			   seconds_words(length), seconds_words(other_length));
}

/* Timelines tell of a gap by an error. A page that was not asked to compare does so only where all is well. */
void
study_previous(Study *study, const char *period)
{
	Question *question = study->question;
	Period during = period_to_compare(study, period);
	bool is_asked = is_asked_for(question);

	if (period_is_empty(during))
		return;

	Study *other = quiet_copy(study);
	Cover cover = is_asked && !study->jobs->timelines ? survey_other(other, during)
													  : try_other(other, during);
	const char *when = uncapitalized(period_words(during, session_timezone));

	if (cover.gap && is_asked)
		caveat(question, "what was used %s is not known: %s", when, cover.gap);
	if (cover.gap || (cover.doubt && !is_asked))
		return;
	if (cover.doubt)
		caveat(question, "the jobs do not seem to cover the period compared: %s", cover.doubt);
	study->previous = other;
	check_lengths(question, study->during, other->during);
	check_previous(question, other, option(question, OPTION_UNDER));
}

void
check_previous(Question *question, const Study *previous, const char *top)
{
	Shown shown = {0};

	if (previous->past->oddities.entries.count == 0)
		return;
	if (top)
	{
		const ShareTree *tree = shares_over(previous->shares, previous->of_trees, span_of(top));

		shown = shown_under(previous->past_tree, tree, top);
	}

	const Study *quiet = quiet_copy(previous);
	const Sentences *caveats = &quiet->question->caveats;

	/* Nothing shows the efficiency of that period. */
	quiet->question->needs.use = false;
	check_left_out(quiet, quiet->past, &shown);
	for (int i = 0; i < caveats->count; i++)
		private_caveat(question, "in the period compared, %s", caveats->items[i]);
}

const DatedReport *
previous_reports(const Study *previous, JobGroup group, int resource, Strings tops)
{
	int count = Max(tops.count, 1);
	Slices *slices = study_slices(previous, group, resource);
	Tally **tallies = new_array(Tally *, count);
	DatedReport *reports = new_array(DatedReport, count);

	for (int i = 0; i < count; i++)
		tallies[i] = tally_new(span_of(tops.count > 0 ? tops.items[i] : NULL));
	while (slices_next(slices))
	{
		double whole = slice_roll_up(slices, NAN);

		for (int i = 0; i < count; i++)
			tally_add_rolled_up(tallies[i], slices, whole);
	}
	for (int i = 0; i < count; i++)
		reports[i] = tally_report(tallies[i], slices->stretches->tree, SECS_PER_HOUR);
	return reports;
}

double
total_use(const Study *study, JobGroup group, int resource)
{
	UseCurve curve = use_curve_of(study_timeline(study, group, resource));

	return use_curve_sum(&curve, study->during) / SECS_PER_HOUR;
}
