/* A survey of stored timelines: their usage in the plan's buckets, by the keys of the jobs that their names stand for. */
#include "answer/input/timelines.h"

#include "common/value_sql.h"
#include "job/charge.h"
#include "time/regroup.h"
#include "time/slices.h"

typedef enum Treatment
{
	UNSELECTED,
	ON_ITS_OWN,
	WITH_OTHERS, /* it is outside the focus, where only the sum matters */
} Treatment;

/* What is known of a timeline's name. */
typedef struct Known
{
	Span key;
	Treatment treatment;
	const NameEntry *next; /* the name that followed it last time */
} Known;

typedef struct Gathering
{
	const Jobs *jobs;
	const SurveyPlan *plan;
	Focus focus;
	Survey *survey;
	NameTable names; /* of Known */
	Known *last;
	Span key_of_others;
	bool has_partitions;
} Gathering;

static bool
is_charged_in(const ShareTree *tree, const JobRecord *job)
{
	return share_find(tree, charged_share(tree, job)) != NO_SHARE;
}

/* At any time a job is charged to one of its names. One that has no share at all may be a slip, to be told of. */
static bool
is_outside(Focus focus, const JobRecord *job)
{
	return focus.branch && !is_charged_in(focus.branch, job) && is_charged_in(focus.all, job);
}

static const NameEntry *
learn_name(Gathering *gathering, Span name)
{
	const NameEntry *entry = name_table_insert(&gathering->names, name);
	Known *known = name_payload(&gathering->names, entry);
	Survey *survey = gathering->survey;
	JobRecord job = unknown_job;
	StringInfoData scratch;

	initStringInfo(&scratch);
	job_names_split(name, &job);
	name_table_enter(&survey->kinds,
					 key_of_job(&scratch, &(JobRecord){.partition = job.partition}));

	const NameEntry *key = name_table_enter(&survey->keys, key_of_job(&scratch, &job));

	known->key = name_table_name(&survey->keys, key);
	job = job_of_key(known->key);
	gathering->has_partitions |= job.partition.data != NULL;
	if (!job_is_selected(gathering->jobs->question, &job))
		return entry;

	*(bool *) name_payload(&survey->keys, key) = true;
	known->treatment = is_outside(gathering->focus, &job) ? WITH_OTHERS : ON_ITS_OWN;
	if (known->treatment == WITH_OTHERS && gathering->key_of_others.data == NULL)
		gathering->key_of_others = known->key;
	return entry;
}

/* Every night has nearly the same names in the same order, which spares most look-ups. */
static inline const Known *
known_name(Gathering *gathering, Span name)
{
	const NameEntry *entry = gathering->last->next;

	if (unlikely(entry == NULL || name.length == 0 || !name_entry_is(entry, name)))
	{
		entry = name_table_find(&gathering->names, name);
		if (entry == NULL)
			entry = learn_name(gathering, name);
		gathering->last->next = entry;
	}
	gathering->last = name_payload(&gathering->names, entry);
	return gathering->last;
}

static bool
tree_changes_at(const Buckets *buckets, TimestampTz time)
{
	Cuts cuts = {0};

	buckets_list_cuts(buckets, &cuts);
	for (int i = 0; i < cuts.count; i++)
		if (cuts.items[i] == time)
			return true;
	return false;
}

static void
check_edges(const Gathering *gathering, const Buckets *own)
{
	const Buckets *wanted = &gathering->plan->buckets;
	const char *name = gathering->jobs->table->name;
	TimestampTz edge = regrouping_obstacle(own, wanted);

	if (edge == NO_TIME)
		return;
	if (tree_changes_at(wanted, edge))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s: the tree changes at %s, inside a bucket of the timeline %s", name,
					   time_text(edge), buckets_text(own)),
				errhint("Store it again. fairshare_timeline cuts it where the tree changes."));
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg(
			"%s: the period or one of its buckets has an edge at %s, inside a bucket of the timeline %s",
			name, time_text(edge), buckets_text(own)),
		errhint("Ask for whole buckets of the timelines, in their time zone, or ask the jobs."));
}

static void
add_timeline(Gathering *gathering, Timeline timeline, TimelineState *sum)
{
	int count = timeline.buckets.count;

	check_edges(gathering, &timeline.buckets);

	Regrouping plan = regrouping_plan(&timeline.buckets, &gathering->plan->buckets, sum);
	ExactSum *changes = new_array(ExactSum, count), others = {0};

	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
	{
		const Known *known = known_name(gathering, steps->share);

		if (known->treatment == ON_ITS_OWN)
			regroup_steps(&plan, known->key, steps, &(ExactSum){0});
		while (known->treatment == WITH_OTHERS && steps->bucket < count)
			steps_advance(steps, &changes[steps->bucket]);
	}
	for (int bucket = 0; bucket < count; bucket++)
	{
		exact_merge(&others, &changes[bucket]);
		regroup_amount(&plan, gathering->key_of_others, bucket, bucket + 1, &others);
	}
}

static void
take_row(Gathering *gathering, const TimelineRow *row)
{
	const Counting *counting = gathering->plan->counting;
	const Counted *resource = counting_find(counting, row->resource);
	bool counts = resource && row_is_in(row, gathering->plan->buckets.period);

	if (row->value == NULL || !(counts || gathering->plan->lists_all))
		return;

	Timeline timeline =
		timeline_open(value_from_datum(PointerGetDatum(row->value), &share_timeline_type));

	if (counts)
		add_timeline(gathering, timeline, gathering->survey->timelines[resource - counting->items]);
	for (int i = 0; i < timeline.count && !counts; i++)
		known_name(gathering, timeline.shares[i].share);
}

/* Which of its groups a job is charged to depends on more than its names. */
static bool
is_of_groups(const ShareTree *tree)
{
	return tree && share_find(tree, span_of(NO_ACCOUNT_SHARE)) != NO_SHARE;
}

Survey *
survey_timelines(const Jobs *jobs, const SurveyPlan *plan, Focus focus)
{
	const Question *question = jobs->question;
	Survey *survey = survey_new(plan->counting->count);
	Gathering gathering = {jobs, plan, is_of_groups(focus.all) ? (Focus){0} : focus, survey};
	TimelineRows rows = plan->lists_all ? timelines_within(jobs, ALL_TIME) : jobs->timelines->rows;

	name_table_init(&gathering.names, sizeof(Known));
	gathering.last = &(Known){0};
	survey->is_whole = plan->lists_all;
	survey->facts.shown = PG_UINT32_MAX;
	for (int i = 0; i < survey->count && plan->buckets.count > 0; i++)
		timeline_use_buckets(survey->timelines[i], &plan->buckets);

	MemoryContext of_row = scratch_context(), caller = MemoryContextSwitchTo(of_row);

	for (int i = 0; i < rows.count; i++, MemoryContextReset(of_row))
	{
		CHECK_FOR_INTERRUPTS();
		name_table_enter(&survey->resources, span_of(rows.items[i].resource));
		take_row(&gathering, &rows.items[i]);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(of_row);
	if (selection_narrows(question) && gathering.names.entries.count > 0 &&
		!gathering.has_partitions)
		refuse("%s has timelines that do not tell the partition", jobs->table->name);
	return survey;
}
