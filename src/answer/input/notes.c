#include "answer/input/notes.h"

#include "answer/input/gpu_types.h"
#include "job/details.h"

#include "job/held.h"

/* A site has few different requests. Past this many, no more are remembered. */
#define MAX_KNOWN_REQUESTS 20000

/* What notes_take notes comes before the caller's ranks. */
#define OWN_RANK (-1)

struct JobNotes
{
	const Jobs *jobs;
	const Machines *machines;
	bool has_gpus;		  /* some node has */
	bool lacks_memory;	  /* some node shows none */
	bool asks_for_memory; /* then, some job that is placed does */
	bool counts_cpus;

	NameTable oddities; /* by the rank as a letter, and the words; of OddJobs */
	NameTable partitions;
	NameTable requests; /* by text; the payload is the stored one */
	TimestampTz last_running;
	bool has_bare;
	int64 null_gpus; /* jobs of a table that are placed and shown, with NULL for them */

	int64 line; /* these two are of the job in hand */
	bool is_shown;
};

void
tell_of_jobs(const Jobs *jobs, OddJobs odd, const char *words)
{
	const char *place = jobs_place(jobs, odd.line);

	if (odd.count == 1)
		private_caveat(jobs->question, "%s: 1 job %s", place, words);
	else if (odd.count > 1)
		private_caveat(jobs->question, "%s%s: " INT64_FORMAT " jobs %s", place,
					   odd.line > 0 ? " and later" : "", odd.count, words);
}

const JsonNode *
first_doubt(const JobRecord *job)
{
	const JsonNode *doubts = job_detail(job, "doubts");

	return doubts && doubts->kind == JSON_OBJECT ? doubts->first : NULL;
}

const char *
doubt_in_words(const Jobs *jobs, const char *resource, const char *assumed)
{
	if (assumed == NULL)
		return psprintf("with an unknown amount of the resource \"%s\", which is left out",
						resource);
	return psprintf(
		"with the resource \"%s\" taken to be %s. The log does not tell: give the site's settings with --scheduler-config%s.",
		resource, assumed, jobs->pile ? "" : " to fairshare load");
}

static void
note_spelling(Question *question, NameTable *spellings, Span partition)
{
	const char *spelling = span_copy(partition);
	const char **first = name_payload(
		spellings, name_table_enter(spellings, span_of(span_upper(span_trim(partition)))));
	int order = *first ? strcmp(*first, spelling) : 0;

	CHECK_FOR_INTERRUPTS();
	if (order != 0)
		caveat(
			question,
			"\"%s\" and \"%s\" count as two partitions, each with its own jobs and nodes. If they are one, spell them alike.",
			order < 0 ? *first : spelling, order < 0 ? spelling : *first);
	else
		*first = spelling;
}

/* Slurm's own names are as they are. */
void
check_spellings(Question *question, const NameTable *lists, const Machines *machines)
{
	NameTable spellings;

	if (site_gives_jobs(question) && !option_given(question, OPTION_NODES) &&
		!option_given(question, OPTION_NODES_TABLE))
		return;
	name_table_init(&spellings, sizeof(char *));
	for (int i = 0; i < lists->entries.count; i++)
		for (Span rest = name_table_name(lists, lists->entries.items[i]); rest.data;)
			note_spelling(question, &spellings, span_split(&rest, ','));
	if (machines)
		for_each_machine(machine, machines)
			for (int i = 0; i < machine->partitions.count; i++)
				note_spelling(question, &spellings, span_of(machine->partitions.items[i]));
}

/*
 * A snapshot that was made by hand may have times without a zone. Its running jobs have run until its
 * time, so a wrong zone shows as a difference of whole quarter hours. It spoils a plan even if it was named.
 */
void
check_zone(Question *question, TimestampTz last_running)
{
	TimestampTz taken;

	if (!site_gives_jobs(question) || !site_is_snapshot(question) ||
		file_of(question, FILE_WINDOW) ||
		(option_given(question, OPTION_TIMEZONE) && !asks_for(question, PLANNERS)) ||
		last_running == DT_NOBEGIN || !input_time_known(question, &taken))
		return;

	double minutes = fabs(round(seconds_between(taken, last_running) / SECS_PER_MINUTE));

	if (minutes >= 15 && minutes <= 26 * MINS_PER_HOUR && fmod(minutes, 15) == 0)
		caveat(
			question,
			"the snapshot's running jobs are %.0f minutes off its time.txt, as if their times were of another zone. Name it with --timezone%s.",
			minutes, question->files->site ? " to fairshare load" : "");
}

static bool
shows_no_memory(const Machine *machine)
{
	return machine->total && machine->total->core[RESOURCE_MEMORY] == 0;
}

JobNotes *
notes_new(const Jobs *jobs, const Machines *machines)
{
	JobNotes *notes = palloc0(sizeof(JobNotes));

	*notes = (JobNotes){jobs, machines, .counts_cpus = !jobs->pile && jobs_count_cpus(jobs),
						.last_running = DT_NOBEGIN};
	if (machines)
		for_each_machine(machine, machines)
		{
			notes->has_gpus |= machine->total && machine->total->core[RESOURCE_GPU] > 0;
			notes->lacks_memory |= shows_no_memory(machine);
		}

	/* On a count of cpus, jobs ask for nothing else. */
	if (option_given(jobs->question, OPTION_CPUS))
		notes->lacks_memory = false;
	name_table_init(&notes->oddities, sizeof(OddJobs));
	name_table_init(&notes->partitions, 0);
	name_table_init(&notes->requests, sizeof(void *));
	return notes;
}

void
notes_add(JobNotes *notes, int rank, const char *words)
{
	if (!notes->is_shown)
		return;

	Span key = span_of(psprintf("%c%s", 'A' + rank - OWN_RANK, words));
	OddJobs *odd = name_payload(&notes->oddities, name_table_enter(&notes->oddities, key));

	odd->line = odd->count > 0 ? Min(odd->line, notes->line) : notes->line;
	odd->count++;
}

JobRecord
notes_take(JobNotes *notes, const Job *given, bool is_shown, bool is_placed)
{
	JobRecord job = given->record;

	notes->line = job.line;
	notes->is_shown = is_shown;
	notes->last_running = Max(notes->last_running, running_until(&job));
	if (is_shown)
		name_table_enter(&notes->partitions, job.partition);
	if (notes->lacks_memory && is_placed && !notes->asks_for_memory)
		notes->asks_for_memory = job_held(&job).core[RESOURCE_MEMORY] > 0;
	for (CountGap gap = 0; is_placed && gap < GAP_GPUS; gap++)
		if (given->gaps & 1 << gap)
			notes_add(notes, OWN_RANK, job_table_gap_in_words(notes->jobs->rows, gap));
	if (is_placed && is_shown && (given->gaps & 1 << GAP_GPUS))
		notes->null_gpus++;
	if (given->skips_gpus && is_placed)
		notes_add(notes, OWN_RANK, SKIPPED_GPUS_IN_WORDS);
	for (const JsonNode *doubt = first_doubt(&job); doubt; doubt = doubt->next)
		notes_add(notes, OWN_RANK,
				  doubt_in_words(notes->jobs, doubt->key,
								 doubt->kind == JSON_STRING ? doubt->text : NULL));
	if (job.request.length > 0 || job.allocation.length > 0 || !notes->counts_cpus ||
		!(job.amount >= 0))
		return job;

	job.request = span_of(psprintf("cpu=%.3f", job.amount));
	job.marks |= MARK_BARE_REQUEST;
	notes->has_bare |= is_placed;
	if (is_placed && notes->has_gpus)
		notes_add(notes, OWN_RANK, "with only a count of cpus, so any GPUs are not checked");
	return job;
}

bool
notes_tell(const JobNotes *notes)
{
	Question *question = notes->jobs->question;
	NameEntry **sorted = name_table_sorted(&notes->oddities);
	const char *blind = jobs_without(
		notes->jobs, ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION) | ROLE_BIT(ROLE_JOB_GPUS));

	check_zone(question, notes->last_running);
	check_spellings(question, &notes->partitions, notes->machines);
	if (notes->asks_for_memory)
		machines_tell(question, notes->machines, shows_no_memory,
					  "does not show its memory, so it holds no job that asks for any");
	if (blind && notes->has_gpus)
		caveat(question, "%s does not show the GPUs that jobs ask for, so they are not checked. %s",
			   blind, jobs_remedy(notes->jobs, ROLE_JOB_GPUS, "ReqTRES"));
	if (notes->null_gpus > 0 && !job_table_counts_gpus(notes->jobs->rows))
		tell_of_jobs(notes->jobs, (OddJobs){.count = notes->null_gpus, .line = NO_COUNT},
					 job_table_gap_in_words(notes->jobs->rows, GAP_GPUS));
	for (int i = 0; i < notes->oddities.entries.count; i++)
		tell_of_jobs(notes->jobs, *(OddJobs *) name_payload(&notes->oddities, sorted[i]),
					 sorted[i]->name + 1);
	return !notes->has_gpus || !(blind || notes->has_bare);
}

/* Which GPUs a job has is no part of a request. */
static void *
request_of(Span text, bool is_allocation)
{
	if (is_allocation)
	{
		Resources held = resources_parse(text, &resources_type);

		held.gpu_ids.count = 0;
		text = resources_text(&held);
	}

	Resources request = gpu_types_folded(resources_parse(text, &resource_request_type));

	return resources_pack(&request, &resource_request_type);
}

const void *
notes_request(JobNotes *notes, Span text, bool is_allocation)
{
	if (text.length == 0)
		return NULL;

	const NameEntry *entry = name_table_find(&notes->requests, text);

	if (entry)
		return *(void **) name_payload(&notes->requests, entry);

	void *request = request_of(text, is_allocation);

	if (notes->requests.entries.count < MAX_KNOWN_REQUESTS)
		*(void **) name_payload(&notes->requests, name_table_insert(&notes->requests, text)) =
			memcpy(MemoryContextAlloc(notes->requests.context, VARSIZE(request)), request,
				   VARSIZE(request));
	return request;
}
