/* What a survey shows to be missing from the figures, or to be a slip in the options. */
#include "answer/caveats.h"

#include "answer/slips.h"
#include "common/encoding_sql.h"
#include "job/charge.h"

/* The jobs with one oddity, of one resource. */
typedef struct OddFinding
{
	Oddity oddity;
	const char *about;
	OddJobs jobs;
} OddFinding;

typedef VECTOR(OddFinding) OddFindings;

/* Those of other shares than are shown count for nothing, but still have a finding. */
static OddFindings
gather_oddities(const Survey *survey, const Shown *shown)
{
	NameEntry **entries = name_table_sorted(&survey->oddities);
	OddFindings findings = {0};

	for (int i = 0; i < survey->oddities.entries.count; i++)
	{
		const char *name = entries[i]->name;
		int head = (int) strlen(name) + 1;
		const OddJobs *jobs = name_payload(&survey->oddities, entries[i]);

		CHECK_FOR_INTERRUPTS();
		if (i == 0 || strcmp(name, entries[i - 1]->name) != 0)
			*vector_push(findings) =
				(OddFinding){.oddity = name[0] - 'a', .about = name + 1, .jobs = {0, PG_INT64_MAX}};
		if (!key_is_shown(shown, (Span){name + head, entries[i]->length - head}))
			continue;

		OddJobs *all = &findings.items[findings.count - 1].jobs;

		*all = (OddJobs){all->count + jobs->count, Min(all->line, jobs->line)};
	}
	return findings;
}

static bool
is_shown_by_jobs(const Study *study, const Survey *survey, const char *name)
{
	const Counted *resource = counting_find(study->counting, name);

	return resource == NULL ||
		   (survey->facts.shown & (1U << (resource - study->counting->items))) != 0;
}

/* Billing rests on the resources that its weights name. Three letters find both Mem and memory. */
static bool
bears_on_figures(const Study *study, const char *name)
{
	const Tariff *tariff = study->counting->tariff;

	return counting_find(study->counting, name) ||
		   (tariff && tariff_mentions(tariff, pnstrdup(name, 3)));
}

/* Where no job shows how much it had of a resource that they do have, there is no answer. */
static void
require_some_amount(const Study *study, const Survey *survey, const OddFinding *finding)
{
	const char *place = jobs_place(study->jobs, NO_COUNT), *name = finding->about;

	if (is_shown_by_jobs(study, survey, name) || is_counted_if_any(study->question, name))
		return;
	if (finding->oddity == ODD_UNKNOWN_AMOUNT)
		refuse("%s: jobs have the resource \"%s\", but none shows how much", place, name);
	if (strcmp(name, "energy") == 0)
		refuse(
			"%s does not show the resource \"energy\". It is in sacct's AllocTRES, where Slurm measures it.",
			place);
	refuse("%s does not show the resource \"%s\". %s", place, name,
		   jobs_remedy(study->jobs, ROLE_JOB_NODES, "NNodes"));
}

static const char *
impossible_use_in_words(const char *name)
{
	if (strcmp(name, use_names[USE_GPU]) == 0)
		return "not measured for GPUs, whose utilization is well over 100%. It must be their mean, and not their sum.";
	if (strcmp(name, use_names[USE_CPU]) == 0)
		return psprintf(
			"not measured for cpus, whose time is over %d times what was held. A bare number is in seconds, unless its heading has a unit.",
			MOST_OVERUSE);
	return psprintf(
		"not measured for memory, whose peak is over %d times what was held. A bare number is in MiB, unless its heading has a unit.",
		MOST_OVERUSE);
}

/* NULL if it bears on no figure. Where some jobs have GPUs, a NULL is the table's way to say that the others have none. */
static const char *
gap_in_words(const Study *study, const Survey *survey, CountGap gap)
{
	bool bears;

	/* A shard has sent it. */
	if (gap >= GAPS || study->jobs->rows == NULL)
		return NULL;
	if (gap == GAP_CPUS)
		bears = counting_find(study->counting, "cpu") || study->counting->tariff;
	else if (gap == GAP_MEMORY)
		bears = bears_on_figures(study, "memory");
	else if (gap == GAP_GPUS)
		bears =
			!is_shown_by_jobs(study, survey, "gpu") && !is_counted_if_any(study->question, "gpu");
	else
	{
		bears = bears_on_figures(study, "gpu");
		for_each_counted(resource, study->counting)
			bears |= counts_gpus(resource);
	}
	return bears ? job_table_gap_in_words(study->jobs->rows, gap) : NULL;
}

/* It follows "3 jobs". NULL if there is nothing to say. */
static const char *
oddity_in_words(const Study *study, const Survey *survey, const OddFinding *finding)
{
	const Question *question = study->question;
	Span how = span_of(finding->about);
	const char *name = span_copy(span_split(&how, '='));

	switch (finding->oddity)
	{
		case ODD_UNKNOWN_AMOUNT:
		case ODD_ASSUMED_AMOUNT:
			return bears_on_figures(study, name) ? doubt_in_words(study->jobs, name, how.data)
												 : NULL;
		case ODD_GAP:
			return gap_in_words(study, survey, name[0] - '0');
		case ODD_SKIPPED_GPUS:
			return SKIPPED_GPUS_IN_WORDS;
		case ODD_NOT_SHOWN:
			return psprintf("left out of the resource \"%s\", which is not shown there", name);
		case ODD_NO_LIST:
			return survey->facts.has_billing && !site_gives_jobs(question)
					   ? "may have had more than is counted: unlike the others, there is no TRES list (in sacct, add ReqTRES and AllocTRES)"
					   : NULL;
		case ODD_NO_WEIGHTS:
			return psprintf("left out of billing, for lack of weights. Give them with %s.",
							option_name(question, OPTION_BILLING));
		case ODD_NO_AMOUNT:
			return psprintf(
				"left out for lack of an amount%s",
				jobs_may_be_of_slurm(study->jobs) ? " (in sacct, add ReqTRES and AllocTRES)" : "");
		case ODD_NO_REQUEST:
			return jobs_have(study->jobs, ROLE_ALLOCATION) && !jobs_have(study->jobs, ROLE_REQUEST)
					   ? "waiting for more than is counted, perhaps (in sacct, add ReqTRES)"
					   : NULL;
		case ODD_NO_START:
			return "left out: ran, but with no start";
		case ODD_NO_END:
			return "left out: over, but with neither an end nor an elapsed time";
		case ODD_OPEN_RUN:
			return "counted as running until now: there is no end, and the status is not known to be final";
		case ODD_OPEN_COMMITMENT:
			return asks_for(question, BUDGET) && !option_given(question, OPTION_BEFORE)
					   ? "running with no known time limit, which adds nothing to what is committed"
					   : NULL;
		case ODD_IMPOSSIBLE_USE:
			return question->needs.use ? impossible_use_in_words(name) : NULL;
		case ODD_UNTYPED_GPUS:
			return "with GPUs of no known type, which count for none of the types";
		case ODDITIES:
			break;
	}
	return NULL;
}

void
check_left_out(const Study *study, const Survey *survey, const Shown *shown)
{
	OddFindings findings = gather_oddities(survey, shown);

	for (const OddFinding *finding = findings.items; finding < findings.items + findings.count;
		 finding++)
	{
		const char *words = oddity_in_words(study, survey, finding);

		if (finding->oddity == ODD_UNKNOWN_AMOUNT || finding->oddity == ODD_NOT_SHOWN)
			require_some_amount(study, survey, finding);
		if (words)
			tell_of_jobs(study->jobs, finding->jobs, words);
	}
}

/* Returns whether all are found. */
static bool
seek_in(const Sought *sought, const Survey *survey)
{
	for (int i = 0; i < survey->kinds.entries.count; i++)
	{
		JobRecord kind =
			job_of_key(name_table_name(&survey->kinds, survey->kinds.entries.items[i]));

		sought_note(sought, &kind);
	}
	for (int i = 0; i < sought->count; i++)
		if (!sought->items[i].is_found)
			return false;
	return true;
}

/* The usual resources are surely spelt right, whether or not a job has them. */
static void
check_weights(const Study *study, const Survey *survey, const char *weights)
{
	for (Span rest = span_of(weights + strspn(weights, " \"")); rest.data;)
	{
		Span part = span_split(&rest, ',');
		const char *name =
			part.length > 0 ? resource_canonical_name(span_trim(span_split(&part, '='))) : "cpu";
		bool is_had = resource_core(name) < CORE_RESOURCES || strcmp(name, "node") == 0 ||
					  strcmp(name, "billing") == 0;

		for (int i = 0; i < survey->resources.entries.count; i++)
			is_had |= pg_strcasecmp(survey->resources.entries.items[i]->name, name) == 0;
		if (!is_had)
			caveat(study->question, "no job has the resource \"%s\" of %s. Is it misspelt?", name,
				   option_name(study->question, OPTION_BILLING));
	}
}

/* A name that no job has would charge nothing. */
static void
check_prices(const Study *study, const Survey *survey, const Charges *given, Sought *sought)
{
	for (int i = 0; i < given->weights.entries.count; i++)
	{
		const NameEntry *partition = given->weights.entries.items[i];

		if (strcmp(partition->name, "*") != 0)
			*vector_push(*sought) = (SoughtValue){OPTION_PARTITION, partition->name};
		check_weights(study, survey, *(const char **) name_payload(&given->weights, partition));
	}
	for (int i = 0; i < given->factors.entries.count; i++)
		*vector_push(*sought) = (SoughtValue){OPTION_QOS, given->factors.entries.items[i]->name};
}

static void
check_partitions(const Study *study, const Survey *survey)
{
	NameTable lists;

	name_table_init(&lists, 0);
	for (int i = 0; i < survey->kinds.entries.count; i++)
		name_table_enter(
			&lists,
			job_of_key(name_table_name(&survey->kinds, survey->kinds.entries.items[i])).partition);
	check_spellings(study->question, &lists, study->machines);
}

static bool
some_node_has(const Machines *machines, const Counted *resource)
{
	for (int i = 0; machines && i < machines->list.count; i++)
		if (machines->list.items[i].total &&
			counted_amount(resource, machines->list.items[i].total) > 0)
			return true;
	return false;
}

bool
site_accounts_for(Question *question, const Counted *resource)
{
	if (!site_gives_jobs(question) || resource->is_cpu || resource->is_size ||
		!resource->is_compared)
		return true;

	const char *kept = controller_setting(question, "AccountingStorageTRES");

	return kept == NULL || strcasestr(psprintf(",%s,", kept), psprintf(",%s,", resource->name)) ||
		   strcasestr(psprintf("%s,", kept), psprintf("/%s,", resource->name));
}

static void
check_resource(const Study *study, const Survey *survey, const Counted *resource)
{
	Question *question = study->question;
	bool is_seen = is_shown_by_jobs(study, survey, resource->name),
		 on_nodes = some_node_has(study->machines, resource);
	bool accounted = survey != study->past || site_accounts_for(question, resource);

	if (is_counted_if_any(question, resource->name))
	{
		/* Their use would be free in silence. */
		if (!accounted && on_nodes && question->needs.gpus_if_any)
			caveat(question, NOT_ACCOUNTED, resource->name);
		return;
	}
	if (counts(resource, "billing") && !is_seen &&
		(survey->facts.has_lists || survey->facts.lacks_amounts) &&
		!tariff_mentions(study->counting->tariff, ""))
		refuse(NEEDS_WEIGHTS, option_name(study->question, OPTION_BILLING));
	if (!resource->is_cpu && !study->jobs->pile && survey->facts.lacks_amounts &&
		!survey->facts.has_lists)
		refuse("%s does not show the resource \"%s\": its jobs have no request and no allocation",
			   jobs_place(study->jobs, NO_COUNT), resource->name);
	if (!accounted && !is_seen && on_nodes)
		refuse("%s" NOT_ACCOUNTED, place_of_resource(question, resource), resource->name);
	if (!accounted && is_seen)
		caveat(question, NOT_ACCOUNTED, resource->name);
	if (on_nodes || counts(resource, "node") || counts(resource, "energy"))
		return;
	if (!is_seen && !resource->is_cpu)
		check_absent_resource(study, survey, resource, accounted);
	else if (resource->is_compared && study->machines && !option_given(question, OPTION_CAPACITY) &&
			 asks_for(question, REPORTS))
		caveat(question,
			   "%s: no node has the resource \"%s\", so what is in use of it is shared out",
			   study->machines->source, resource->name);
}

/* What the names in a column of shares came to. */
typedef struct Naming
{
	const ShareTree *tree;
	bool names_share;
	bool falls_back; /* some job counts for its account */
} Naming;

static void
note_naming(Naming *naming, Span key)
{
	JobRecord job = job_of_key(key);
	Span charged = charged_share(naming->tree, &job);

	CHECK_FOR_INTERRUPTS();
	if (job.share.length == 0 || share_find(naming->tree, charged) == NO_SHARE)
		return;
	if (span_equal(charged, job.account) && !span_equal(charged, job.share))
		naming->falls_back = true;
	else
		naming->names_share = true;
}

/* The user chose a column of shares, and the answer would be the same without it. */
static void
check_chosen_shares(const Study *study, const Survey *survey)
{
	Question *question = study->question;
	Span column = question_reading(question, NULL, OPTIONS).roles.headings[ROLE_SHARE];
	Naming naming = {survey == study->past ? study->past_tree : study->tree};

	if (column.data == NULL || study->jobs->timelines)
		return;
	if (survey == study->past)
	{
		Timeline timeline = timeline_open(timeline_flatten(survey->timelines[0]));

		for (int i = 0; i < timeline.count; i++)
			note_naming(&naming, timeline.shares[i].share);
	}
	else if (survey == study->present)
		for (UsageCursor entry = usage_cursor(usage_flatten(survey->usage[0]));
			 usage_next_share(&entry);)
		{
			note_naming(&naming, entry.share);
			while (usage_next_status(&entry))
				continue;
		}
	if (naming.falls_back && !naming.names_share)
		caveat(
			question,
			"no name in the column %s is a share of the tree, so the jobs count for their accounts. To see those names, add them to the tree.",
			quoted(utf8_to_server(column)));
}

void
check_survey(Study *study, const Survey *survey, const Shown *shown)
{
	Question *question = study->question;
	Sought sought = sought_by_filters(question);

	check_zone(question, survey->facts.last_running);
	if (study->counting->tariff && study->jobs->timelines == NULL)
		check_prices(study, survey, &study->counting->tariff->given, &sought);
	if (!seek_in(&sought, survey))
		seek_in(&sought, study_whole(study));
	require_known_filters(study, &sought);
	sought_tell(&sought, question);
	if (option_given(question, OPTION_PARTITION) || grouped_by(question) == OPTION_PARTITION)
		check_partitions(study, survey);
	if (question->needs.resources)
		for_each_counted(resource, study->counting)
			check_resource(study, survey, resource);
	if (option_given(question, OPTION_COLUMN) && asks_for(question, REPORTS))
		check_chosen_shares(study, survey);
	check_left_out(study, survey, shown);
}
