#include "answer/efficiencies.h"

#include "answer/asked.h"
#include "answer/output/aside.h"
#include "answer/study_figures.h"
#include "time/tally.h"

#define KIND_BIT(kind) (1 << (kind))

/* Those of UseFigures: what was allocated, and then by UseSum. */
#define FIGURES 4

static const Counted time_counted = {"time", "time", "hours", "hours"};

/* A setting that is (null) has no value. */
static bool
gathers_nothing(Question *question)
{
	const TextFile *file = file_of(question, FILE_CONFIG);
	const char *gatherer = controller_setting(question, "JobAcctGatherType");

	if (gatherer == NULL)
		return file && strstr(file->content.data, "JobAcctGatherType");
	return slurm_is_unset(span_of(gatherer)) || strstr(gatherer, "none");
}

typedef struct RunsWithin
{
	Period period;
	Period runs;
} RunsWithin;

static void
note_runs_within(PackedJobs *rows, void *state)
{
	RunsWithin *found = state;

	for (int i = 0; i < rows->count; i++)
	{
		JobRecord job = job_unpack(rows->items[i]);

		CHECK_FOR_INTERRUPTS();
		if (job.ended != NO_TIME && job.started < Min(job.ended, found->period.end) &&
			job.ended > found->period.start)
			found->runs =
				(Period){Min(found->runs.start, job.started), Max(found->runs.end, job.ended)};
	}
}

/* A report also has Slurm's jobs of the period that it is compared with, whose use it does not show. */
Period
steps_window(const Question *question)
{
	Pile *pile = question->files->pile;

	if (!asks_for(question, REPORTS) || !option_given(question, OPTION_SLURM))
		return pile_ended_runs(pile);

	RunsWithin found = {window_wanted(question), {DT_NOEND, DT_NOBEGIN}};

	pile_visit(pile, note_runs_within, &found);
	return found.runs;
}

/* Steps take sacct long. They are asked for after the jobs, and only if some of those have ended. */
void
use_needs(Question *question)
{
	Needs *needs = &question->needs;
	const Files *files = question->files;

	needs->use = true;
	if (!(needs->site_files & FILE_BIT(FILE_PAST)) || !site_gives_jobs(question))
		return;
	needs->site_files |= FILE_BIT(FILE_CONFIG);
	if (files->coming != FILE_PAST || files->pile == NULL || files->site)
		return;

	Period runs = steps_window(question);

	if (runs.start < runs.end && (site_is_snapshot(question) || !gathers_nothing(question)))
		needs->site_files |= FILE_BIT(FILE_STEPS);
}

static DatedReport
report_of_sum(const Study *study, JobGroup group, const char *under, int sum)
{
	Slices *slices = study_slices(study, group, sum);
	Tally *tally = tally_new(span_of(under));

	slices->under = tally->under;
	while (slices_next(slices))
		tally_add_slice(tally, slices, NAN);
	return tally_report(tally, slices->stretches->tree, SECS_PER_HOUR);
}

/* The place of the survey's sum of what was allocated, or -1 if the resource is not counted. */
static int
place_of_allocated(const Study *study, UseKind kind)
{
	int places[USE_TIME];

	use_places(study->counting, places);
	if (kind != USE_TIME)
		return places[kind];
	if (!study->question->needs.time_limits)
		return -1;
	return place_of_sum(study->counting, kind, SUM_OF_LIMITS);
}

/* By line of the ledger, which has all of the report's names. */
static double
hours_of(const DatedReport *dated, const Ledger *ledger, int line)
{
	int own = ledger_same_line(dated->report.ledger, ledger, line);

	return own < 0 ? 0 : dated->report.executing[own];
}

static void
fill_lines(Efficiencies *found, UseKind kind, const DatedReport reports[FIGURES])
{
	const Ledger *ledger = found->ledger;
	UseFigures *lines = found->lines[kind] = new_array(UseFigures, ledger_lines(ledger));

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		CHECK_FOR_INTERRUPTS();
		lines[line] =
			(UseFigures){hours_of(&reports[0], ledger, line), hours_of(&reports[1], ledger, line),
						 hours_of(&reports[2], ledger, line), hours_of(&reports[3], ledger, line)};
		if (ledger_parent(ledger, line) == NO_SHARE)
			use_add(&found->all[kind], lines[line], 1);
	}
}

const Efficiencies *
efficiencies_find(const Study *study, JobGroup group, const char *under)
{
	if (study->past == NULL || study->past->count == study->counting->count)
		return NULL;

	Efficiencies *found = palloc0(sizeof(Efficiencies));
	DatedReport reports[USE_KINDS][FIGURES] = {0};
	Ledger *ledger = NULL;

	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		int allocated = place_of_allocated(study, kind);

		if (allocated < 0)
			continue;
		reports[kind][0] = report_of_sum(study, group, under, allocated);
		for (UseSum sum = SUM_MEASURED; sum <= SUM_UNUSED; sum++)
			reports[kind][1 + sum] =
				report_of_sum(study, group, under, place_of_sum(study->counting, kind, sum));

		const Ledger *own = reports[kind][0].report.ledger;

		if (ledger == NULL)
			ledger = ledger_new(own->tree, 0);
		for (int line = own->tree->count; line < ledger_lines(own); line++)
			ledger_line(ledger, span_of(ledger_name(own, line)));
		found->above = reports[kind][0].above;
	}
	found->ledger = ledger;
	for (UseKind kind = 0; kind < USE_KINDS; kind++)
		if (reports[kind][0].report.ledger)
			fill_lines(found, kind, reports[kind]);
	return ledger ? found : NULL;
}

/* A bit for each that the option names, or else for all. */
static int
kinds_asked_for(const Question *question)
{
	if (!option_given(question, OPTION_RESOURCE))
		return KIND_BIT(USE_KINDS) - 1;

	Strings typed = option_items(question, OPTION_RESOURCE), names = resources_asked_for(question);
	int kinds = 0;

	for (int i = 0; i < names.count; i++)
	{
		UseKind kind = 0;

		while (kind < USE_KINDS && strcmp(names.items[i], use_names[kind]) != 0 &&
			   !span_is(span_of(typed.items[i]), use_names[kind]))
			kind++;
		if (kind == USE_KINDS)
			refuse("%s has \"%s\", but efficiency is of cpu, memory, gpu and time",
				   option_name(question, OPTION_RESOURCE), typed.items[i]);
		kinds |= KIND_BIT(kind);
	}
	return kinds;
}

/* The jobs alone tell how much of their time they took. */
void
prepare_efficiency(Question *question)
{
	int kinds = kinds_asked_for(question);

	question->needs = (Needs){
		FOR_PERIOD,
		.resources = (kinds & (KIND_BIT(USE_MEMORY) | KIND_BIT(USE_GPU))) != 0,
		.qos = selection_narrows(question),
		.time_limits = (kinds & KIND_BIT(USE_TIME)) != 0,
		.use = true,
		.site_files = FILE_BIT(FILE_CONFIG) | FILE_BIT(FILE_SHARES) | FILE_BIT(FILE_PAST),
		.required = FILE_BIT(FILE_PAST),
		.window = window_wanted(question),
	};
	if (kinds != KIND_BIT(USE_TIME))
		use_needs(question);
}

/* Unless they are named, those that the inputs have columns for. */
static Strings
names_to_count(const Jobs *jobs, int kinds)
{
	static const Role roles[USE_TIME] = {ROLE_AMOUNT, ROLE_JOB_MEMORY, ROLE_JOB_GPUS};
	Strings names = {new_array(const char *, USE_TIME)};

	for (UseKind kind = 0; kind < USE_TIME; kind++)
		if ((kinds & KIND_BIT(kind)) && (!counts_what_is_there(jobs->question) ||
										 !jobs_without(jobs, LIST_ROLES | ROLE_BIT(roles[kind]))))
			names.items[names.count++] = use_names[kind];
	return names;
}

static bool
some_job_has(const Study *study, int sum)
{
	return timeline_open(timeline_flatten(study->past->timelines[sum])).count > 0;
}

/* The cpus are there even in a period without jobs. */
static void
find_shown_kinds(UseStudy *use)
{
	const Study *study = use->study;

	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		int allocated = place_of_allocated(study, kind);

		if (allocated < 0 || (kind != USE_CPU && counts_what_is_there(study->question) &&
							  !some_job_has(study, allocated)))
			continue;
		use->kinds[use->shown.count] = kind;
		use->shown.items[use->shown.count++] =
			kind == USE_TIME ? time_counted : study->counting->items[allocated];
	}
}

UseStudy *
use_study_open(Question *question)
{
	UseStudy *use = palloc0(sizeof(UseStudy));
	Study *study = use->study = palloc0(sizeof(Study));
	int kinds = kinds_asked_for(question);

	*study = (Study){question, .shares = shares_open(question)};

	const Jobs *jobs = study->jobs = jobs_open(question);

	if (jobs->timelines)
		refuse("%s has timelines, which do not tell what jobs used", jobs->table->name);
	require_shares_of_jobs(jobs);
	if ((kinds & KIND_BIT(USE_TIME)) && !counts_what_is_there(question))
		jobs_require(jobs, ROLE_ESTIMATE, "Timelimit");
	study->counting = counting_open(jobs, names_to_count(jobs, kinds));
	selection_check(jobs);
	study_period(study, period_wanted(question), NULL);
	find_shown_kinds(use);
	return use;
}

/* One that was not measured comes after those that left nothing unused. */
static int
compare_unused(const void *left, const void *right, void *lines)
{
	const ShareUse *a = left, *b = right;
	double one = fmax(use_unused(a->figures), -1), other = fmax(use_unused(b->figures), -1);

	if (one != other)
		return three_way(other, one);
	if (a->figures.allocated != b->figures.allocated)
		return three_way(b->figures.allocated, a->figures.allocated);
	return three_way(a->level, b->level);
}

/* Each family is a chain in order of what it left unused. */
void
order_shares(ResourceUse *resource, const Listing *listing, const UseFigures *figures)
{
	const Ledger *ledger = listing->ledger;
	int all = ledger_lines(ledger), count = 0, depth = 0;
	ShareUse *sorted = new_array(ShareUse, listing->count);
	int *first = new_array(int, all + 1), *next = new_array(int, all); /* lines plus 1 */

	/* Until they are sorted, the level is the place in the listing. */
	for (int i = 0; i < listing->count; i++)
		if (figures[listing->lines[i]].allocated > 0)
			sorted[count++] = (ShareUse){NULL, listing->lines[i], i, figures[listing->lines[i]]};
	qsort_interruptible(sorted, count, sizeof(ShareUse), compare_unused, NULL);
	for (int i = count - 1; i >= 0; i--)
	{
		int line = sorted[i].line, parent = ledger_parent(ledger, line);

		if (parent == NO_SHARE || line == listing->top || figures[parent].allocated == 0)
			parent = all;
		next[line] = first[parent];
		first[parent] = line + 1;
	}

	int *path = new_array(int, count + 1);

	for (int line = first[all] - 1; line >= 0;)
	{
		CHECK_FOR_INTERRUPTS();
		*vector_push(resource->shares) =
			(ShareUse){ledger_name(ledger, line), line, depth, figures[line]};
		if (first[line] > 0)
		{
			path[depth++] = line;
			line = first[line] - 1;
			continue;
		}
		while (next[line] == 0 && depth > 0)
			line = path[--depth];
		line = next[line] - 1;
	}
}

const char *
use_caption(const Study *study, JobGroup group, const char *what)
{
	const char *selection = selection_in_words(study->question, group);

	return psprintf("%s from %s to %s (%s)%s%s", what, wall_clock(study->during.start),
					wall_clock(study->during.end), name_of_zone(session_timezone),
					selection ? ", for " : "", selection ? selection : "");
}

/* How to come by the use of a resource. */
static const char *
advice_on(const Study *study, UseKind kind)
{
	static const Role roles[USE_TIME] = {ROLE_USED_CPU, ROLE_USED_MEMORY, ROLE_USED_GPU};
	Question *question = study->question;
	const Format *format = study->jobs->inputs.items[0].format;

	if (site_gives_jobs(question) && gathers_nothing(question))
		return " Slurm gathers none, since it has no JobAcctGatherType.";
	if (kind == USE_GPU && (site_gives_jobs(question) || (format && format->from_slurm)))
		return " Slurm gathers gres/gpuutil with AutoDetect=nvml or rsmi, and sacct has it in the steps' TRESUsageInTot.";
	if (site_gives_jobs(question))
		return site_is_snapshot(question)
				   ? " It is in the steps of jobs that have ended, which a snapshot has in sacct-steps.psv."
				   : " It is in the steps of jobs that have ended.";
	if (format && format->from_slurm)
		return " It is in the steps of jobs that have ended: run sacct without -X, and with TotalCPU and TRESUsageInTot.";
	if (format && format->is_log)
		return "";
	return psprintf(" If a column has it, name that with %s.",
					column_advice(question, roles[kind]));
}

void
check_use(const Study *study, UseKind kind, UseFigures all)
{
	static const char *const nouns[USE_TIME] = {"cpus", "memory", "GPUs"};

	if (kind != USE_TIME && all.allocated > 0 && all.measured == 0)
		caveat(study->question, "no job shows its use of %s, so that efficiency is not known.%s",
			   nouns[kind], advice_on(study, kind));
}
