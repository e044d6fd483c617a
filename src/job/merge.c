#include "job/merge.h"

#include "common/json_text.h"
#include "common/name_table.h"
#include "job/held.h"
#include "job/identity.h"
#include "job/stage.h"
#include "resource/resources.h"

/* An array whose list was cut short has more tasks waiting than any other. */
static int64
tasks_left(const JobRecord *job)
{
	return job->tasks == NO_COUNT ? PG_INT64_MAX : job->tasks;
}

/* One cluster of a federation gives a job up when another takes it. */
static bool
is_left_to(const JobRecord *job, const JobRecord *other)
{
	return span_is(job->state, "REVOKED") && job->started == NO_TIME &&
		   !span_is(other->state, "REVOKED") &&
		   (other->started != NO_TIME || !span_equal(job->cluster, other->cluster));
}

/* Where the rows cannot show which is newer, it is the one that was read later. */
static bool
is_further(const JobRecord *a, const JobRecord *b)
{
	if ((a->marks ^ b->marks) & MARK_CUT)
		return !(a->marks & MARK_CUT);
	if (is_left_to(a, b) || is_left_to(b, a))
		return is_left_to(b, a);
	if (job_stage(a) != job_stage(b))
		return job_stage(a) > job_stage(b);
	if (Max(a->elapsed, 0) != Max(b->elapsed, 0))
		return a->elapsed > b->elapsed;
	if (tasks_left(a) != tasks_left(b))
		return tasks_left(a) < tasks_left(b);
	return a->line > b->line;
}

/* The other's resources, with the counts that the bare one has. */
static Span
complete_resources(Span bare, Span other, const ValueType *type)
{
	Resources counts = resources_parse(bare, type), all = resources_parse(other, type);
	int64 nodes = resources_get(&counts, "node");

	for (int core = 0; core < CORE_RESOURCES; core++)
		if (counts.core[core] > 0 && core != RESOURCE_GPU)
			all.core[core] = counts.core[core];
	if (all.core[RESOURCE_GPU] == 0)
		all.core[RESOURCE_GPU] = counts.core[RESOURCE_GPU];
	if (all.labels.count == 0)
		memcpy(&all.labels, &counts.labels, sizeof(all.labels));
	if (counts.cpu_max > 0)
		all.cpu_max = counts.cpu_max;
	if (nodes > 0)
		resources_enter(&all, "node")->amount = nodes;
	return resources_text(&all);
}

/* `bare` is the mark which says that this column was made up from counts. */
static void
merge_resources(JobRecord *job, const JobRecord *other, JobColumn column, JobMark bare,
				const ValueType *type)
{
	Span *own = job_field(job, column);

	if (!job_has(other, column) || (own->length > 0 && !(job->marks & bare)))
		return;

	Span others = *(const Span *) job_field(other, column);

	*own = own->length > 0 ? complete_resources(*own, others, type) : others;
	job->marks = (job->marks & ~bare) | (other->marks & bare);
}

static const JsonNode *
nodes_of(Span details)
{
	const JsonNode *object = json_parse_argument(span_copy(details), "details");
	const JsonNode *nodes = object->kind == JSON_OBJECT ? json_member(object, "nodes") : NULL;

	return nodes && nodes->kind == JSON_OBJECT ? nodes : NULL;
}

/* The nodes that a job's details list. */
typedef struct NodeList
{
	int64 nodes;
	uint64 names; /* their hashes, added up */
	int64 told;	  /* those of which it says what it holds there */
} NodeList;

static NodeList
node_list_of(Span details)
{
	const JsonNode *nodes = span_contains(details, "\"nodes\"") ? nodes_of(details) : NULL;
	NodeList list = {0};

	if (nodes)
		json_foreach(node, nodes)
		{
			list.nodes++;
			list.names += name_hash(node->key, (int) strlen(node->key));
			list.told += node->kind == JSON_STRING;
		}
	return list;
}

/* Only the controller tells what a job holds on each of several nodes, and sacct's row may be later. */
static Span
merge_details(const JobRecord *job, const JobRecord *other, const char *outdated)
{
	NodeList own = node_list_of(job->details);
	NodeList others = own.told < own.nodes ? node_list_of(other->details) : (NodeList){0};
	Span details = job->details;

	if (others.told > own.told && others.names == own.names)
		details = json_overlay(details, "nodes", (Span){0});
	return json_overlay(other->details, outdated, details);
}

/* Without Elapsed a row has the time from start to end, which includes suspension. */
static bool
has_only_span_of(const JobRecord *job, const JobRecord *other)
{
	return job->started != NO_TIME && job->ended != NO_TIME && job->started == other->started &&
		   job->ended == other->ended && job->elapsed == job->ended - job->started;
}

/* These change as a job goes on, so an earlier stage's would be wrong. */
static void
merge_passing(JobRecord *job, const JobRecord *other)
{
	bool same_stage = job_stage(job) == job_stage(other);
	bool tells_reason = job->reason.length > 0 || (job->marks & MARK_NO_REASON);

	job->details = merge_details(job, other, tells_reason || !same_stage ? "held" : NULL);
	if (!same_stage)
		return;
	if (!tells_reason)
	{
		job->reason = other->reason;
		job->marks |= other->marks & MARK_NO_REASON;
	}
	for (JobColumn column = JOB_USED_CPU; column <= JOB_USED_GPU; column++)
		if (!job_has(job, column))
			job_copy_column(job, column, other, column);

	/* An export without steps has 0 for these. */
	if (job->used_cpu_seconds == 0)
		job->used_cpu_seconds = fmax(other->used_cpu_seconds, 0);
	if (job->used_memory_bytes == 0)
		job->used_memory_bytes = fmax(other->used_memory_bytes, 0);
	if (job->ended == NO_TIME && job_stage(job) == STAGE_FINISHED)
		job->ended = other->ended;

	if (other->elapsed != NO_DURATION &&
		(job->elapsed == NO_DURATION || has_only_span_of(job, other)))
		job->elapsed = other->elapsed;
}

static void
fill_gaps(JobRecord *job, const JobRecord *other)
{
	static const JobColumn lasting[] = {JOB_CLUSTER,   JOB_RAW_ID,	 JOB_NAME,	  JOB_OWNER,
										JOB_ACCOUNT,   JOB_SHARE,	 JOB_QOS,	  JOB_PARTITION,
										JOB_SUBMITTED, JOB_ELIGIBLE, JOB_STARTED, JOB_TIME_LIMIT,
										JOB_NODES,	   JOB_CPUS,	 JOB_AMOUNT,  JOB_PRIORITY};
	bool default_share = span_equal(job->share, job_default_share(job)) &&
						 span_equal(other->share, job_default_share(other));
	int64 number;

	merge_passing(job, other);
	if (job->state.length == 0 && job_stage(job) == job_stage(other))
		job->state = other->state;
	for (size_t i = 0; i < lengthof(lasting); i++)
		if (!job_has(job, lasting[i]))
			job_copy_column(job, lasting[i], other, lasting[i]);
	if (default_share)
		job->share = job_default_share(job);

	/* JobIDRaw stood in for a JobID that the export lacked. */
	if (span_to_integer(job->job_id, &number) && other->tasks == 1)
		job->job_id = other->job_id;

	merge_resources(job, other, JOB_REQUEST, MARK_BARE_REQUEST, &resource_request_type);
	merge_resources(job, other, JOB_ALLOCATION, MARK_BARE_ALLOCATION, &resources_type);

	/* The rows of one export have the same other fields. */
	if (job->source != other->source || job->source == NO_COUNT)
		job->fields = json_overlay(other->fields, NULL, job->fields);
}

int64
job_elapsed_until(const JobRecord *job, TimestampTz moment)
{
	int64 part = moment - job->started, whole = job_reached(job) - job->started;

	if (job->elapsed == NO_DURATION || job->elapsed >= whole)
		return Min(part, LONGEST_DURATION);
	return (int64) rint((double) job->elapsed * ((double) part / (double) whole));
}

void
job_join_stretches(JobRecord *job, const JobRecord *other)
{
	const JobRecord first = job->started < other->started ? *job : *other;
	const JobRecord second = job->started < other->started ? *other : *job;

	if (!job_overlaps_later(&first, &second))
		return;
	job->started = first.started;
	if (job_reached(&second) <= job_reached(&first))
	{
		job->elapsed = first.elapsed;
		job->ended = job_stage(job) == STAGE_FINISHED ? job_reached(&first) : first.ended;
		return;
	}
	job->ended = job_stage(job) == STAGE_FINISHED ? job_reached(&second) : second.ended;
	job->elapsed = NO_DURATION;
	if (job_reached(&second) != NO_TIME)
		job->elapsed = Min(job_elapsed_until(&first, second.started) +
							   job_elapsed_until(&second, job_reached(&second)),
						   LONGEST_DURATION);
}

JobRecord
job_merge(const JobRecord *a, const JobRecord *b)
{
	const JobRecord *further = is_further(a, b) ? a : b;
	const JobRecord *other = further == a ? b : a;
	JobRecord job = *further;

	if (!(other->marks & MARK_CUT))
	{
		fill_gaps(&job, other);
		job_join_stretches(&job, other);
	}

	/* A row that was read with the site's settings leaves none of the other's doubts. */
	if (job_has_doubts(other) && !job_has_doubts(further))
		job.details = json_overlay(job.details, "doubts", (Span){0});
	job.stored = Max(a->stored, b->stored);
	job.marks |= MARK_MERGED;
	return job;
}

/* A TRES list has billing in it, at least. */
static bool
is_bare(Span text, const ValueType *type)
{
	Resources value = resources_parse(text, type);

	return !allocation_is_whole(&value);
}

uint8
job_guess_marks(const JobRecord *job)
{
	uint8 marks = 0;

	if (job->request.length > 0 && is_bare(job->request, &resource_request_type))
		marks |= MARK_BARE_REQUEST;
	if (job->allocation.length > 0 && is_bare(job->allocation, &resources_type))
		marks |= MARK_BARE_ALLOCATION;
	return marks;
}
