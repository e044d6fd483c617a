/* What sacct and squeue tell of a job's place in the queue. */
#include "read/slurm/sacct_fields.h"

#include "common/json_text.h"
#include "common/name_table.h"
#include "job/stage.h"
#include "read/hostlist.h"
#include "read/slurm/gres.h"
#include "read/slurm/site_values.h"
#include "read/slurm_duration.h"

static void
read_reason(const Table *table, JobRecord *job)
{
	Span reason = table_field(table, REASON);

	if (!table_has(table, REASON))
	{
		if (!table_has(table, NODES_OR_REASON))
			return;
		reason = table_field(table, NODES_OR_REASON);
		if (!span_skip(&reason, "("))
			reason.length = 0;
		else if (reason.length > 0 && reason.data[reason.length - 1] == ')')
			reason.length--;
	}
	if (slurm_is_unset(reason))
		job->marks |= MARK_NO_REASON;
	else
		job->reason = reason;
}

/* The ids in a list such as afterok:12:13+5(unfulfilled),afterany:14_*(failed). With ? for the comma, one is enough. */
static void
write_dependencies(StringInfo json, Span list)
{
	static const char *const kinds[][2] = {
		{"singleton", "singleton"}, {"after:", "after"}, {"aftercorr:", "aftercorr"}};
	bool has_choice = span_contains(list, "?");
	bool has_hope = has_choice && span_contains(list, "(unfulfilled)");

	for (size_t i = 0; i < lengthof(kinds); i++)
		if (span_contains(list, kinds[i][0]))
		{
			json_write_string(json, "after_kind", kinds[i][1]);
			break;
		}
	if (has_choice)
		json_write_true(json, "after_any");
	json_write_open(json, "after", '[');
	for (span_split(&list, ':'); list.data;)
	{
		Span item = span_split(&list, ':'), id = {item.data, 0};

		while (id.length < item.length && strchr("0123456789_", item.data[id.length]))
			id.length++;
		if (id.length > 0 && id.data[id.length - 1] == '_')
			id.length--;
		if (id.length > 0 && !(has_hope && span_contains(item, "(failed)")))
			json_write_span(json, NULL, id);
	}
	appendStringInfoChar(json, ']');
}

static void
write_waiting(StringInfo json, const Table *table, const JobRecord *job, TimestampTz planned)
{
	TimestampTz begin = job->eligible != NO_TIME ? job->eligible : planned;

	if (table_has(table, ELIGIBLE) && job->eligible == NO_TIME)
		json_write_string(json, "eligible", NULL);
	if (obstacle_of_reason(job->reason) == OBSTACLE_BEGIN_TIME && begin != NO_TIME)
		json_write_time(json, "not_before", begin);
	if (planned != NO_TIME && obstacle_of_reason(job->reason) != OBSTACLE_BEGIN_TIME)
		json_write_time(json, "scheduler_start", planned);
}

/* squeue cuts a list that is wider than its column, and the rest of the row is still good. */
static Strings
read_nodes(Reader *reader, const JobRecord *job, Span list)
{
	Strings names;

	if (!hostlist_try_expand(list, &names))
		reader_note(reader, NOTE_ODD_NODES, job->job_id);
	return names;
}

static void
write_constraints(StringInfo json, Reader *reader, const JobRecord *job)
{
	Resources wanted = {0};

	sacct_add_features(reader, job, CONSTRAINTS, &wanted);
	json_write_names(json, "labels", (Strings){wanted.labels.items, wanted.labels.count});
}

static void
write_per_gpu(StringInfo json, const char *key, Span list)
{
	Resources each = {0};

	if (slurm_is_unset(list) || !gres_is_plain(list))
		return;
	gres_add(&each, list, 1);
	if (each.core[RESOURCE_GPU] > 0)
		json_write_integer(json, key, Min(each.core[RESOURCE_GPU] / MILLI, PG_INT32_MAX));
}

/* 0 if they are not shared out evenly. */
static int64
cpus_of_task(const Table *table, const JobRecord *job)
{
	int64 tasks = sacct_count(table, TASKS);

	return tasks > 0 && job->cpus > 0 && job->cpus % tasks == 0 ? job->cpus / tasks : 0;
}

/*
 * The controller fills in the site's defaults without the prefix "gres", that of memory even for a job
 * that has asked for its own. A job that sets its cpus for each task gets no default of cpus.
 */
static void
write_with_gpus(StringInfo json, const Table *table, const JobRecord *job, bool spans)
{
	Span memory = table_field(table, MEMORY_PER_TRES);

	write_per_gpu(json, "cpus_per_gpu", table_field(table, CPUS_PER_TRES));
	if (span_contains(memory, "gres"))
		write_per_gpu(json, "memory_per_gpu", memory);

	int64 each = sacct_count(table, CPUS_PER_TASK);

	/* The JSON of 22.05 has null for it. */
	if (each <= 0)
		each = cpus_of_task(table, job);
	if (!spans && span_contains(job->request, "gpu") && each > 1)
		json_write_integer(json, "cpus_per_task", each);
}

/* What a scheduler would need to know beside the request. */
static void
write_placing(StringInfo json, Reader *reader, const JobRecord *job)
{
	const Table *table = &reader->table;
	int64 most_nodes = sacct_count(table, MAX_NODES), tasks = sacct_count(table, TASKS), least;

	/* Without a greatest number of nodes, each task may land on another. */
	bool spans = most_nodes > job->nodes || (most_nodes == 0 && tasks > job->nodes);

	if (spans)
	{
		json_write_true(json, "span");
		json_write_integer(json, "max_nodes", most_nodes > 0 ? most_nodes : tasks);
		if (cpus_of_task(table, job) > 0)
			json_write_integer(json, "cpus_per_task", cpus_of_task(table, job));
	}
	write_with_gpus(json, table, job, spans);
	if (!slurm_is_unset(table_field(table, MEMORY_PER_CPU)))
		json_write_true(json, "memory_per_cpu");
	if (slurm_read_duration(table_field(table, TIME_MIN), SECS_PER_MINUTE, &least) &&
		least >= USECS_PER_SEC)
		json_write_integer(json, "time_min", Min(least / USECS_PER_SEC, PG_INT32_MAX));
	if (table_has(table, ACCRUE_TIME) && sacct_time(reader, ACCRUE_TIME) == NO_TIME)
		json_write_string(json, "accruing", NULL);
	else if (table_has(table, ACCRUE_TIME))
		json_write_time(json, "accruing", sacct_time(reader, ACCRUE_TIME));

	int before = json->len;

	json_write_names(json, "required_nodes",
					 read_nodes(reader, job, table_field(table, REQUIRED_NODES)));
	json_write_names(json, "excluded_nodes",
					 read_nodes(reader, job, table_field(table, EXCLUDED_NODES)));
	count_node_bytes(reader, json->len - before);
}

/* Its allocation, without what no node has. */
static Span
held_on_one_node(const JobRecord *job)
{
	if (job->allocation.length == 0)
		return (Span){0};

	Resources held = resources_parse(job->allocation, &resources_type);

	for (int i = held.named.count - 1; i >= 0; i--)
		if (!resource_is_compared(held.named.items[i].name) ||
			strncmp(held.named.items[i].name, "license/", strlen("license/")) == 0)
			vector_remove(held.named, i);
	return resources_text(&held);
}

/* A job on one node holds all there that it has. Of several, only some inputs tell the shares. */
static void
write_nodes(StringInfo json, Reader *reader, const JobRecord *job)
{
	const SacctFile *file = reader->state;
	const Table *table = &reader->table;
	Span list = table_field(table, table_has(table, NODE_LIST) ? NODE_LIST : NODES_OR_REASON);
	Strings names = read_nodes(reader, job, span_skip(&list, "(") ? (Span){0} : list);
	bool shares_told = file->holdings.count == names.count;
	int before = json->len;

	if (names.count == 0)
		return;
	json_write_open(json, "nodes", '{');
	for (int i = 0; i < names.count; i++)
		if (shares_told)
			json_write_span(json, file->holdings.items[i].node, file->holdings.items[i].resources);
		else
			json_write_span(json, names.items[i],
							names.count == 1 ? held_on_one_node(job) : (Span){0});
	appendStringInfoChar(json, '}');
	count_node_bytes(reader, json->len - before);
}

/* By a hash of the job's first partition, since the Findings hold no names. */
static uint64
partition_bit(const Table *table)
{
	Span names = table_field(table, PARTITION), name = span_split(&names, ',');

	return UINT64CONST(1) << name_hash(name.data, name.length) % 64;
}

void
sacct_observe_sharing(Reader *reader)
{
	if (span_is(table_field(&reader->table, OVER_SUBSCRIBE), "OK"))
		reader->found.slurm.sharing |= partition_bit(&reader->table);
}

/*
 * Before 26.05 OverSubscribe is OK for a plain job, and NO for one that takes whole nodes. Since then
 * it is NO for both, except in a partition that lets jobs share cpus. So NO tells only beside an OK.
 */
static bool
takes_whole_nodes(Reader *reader)
{
	const Table *table = &reader->table;
	Span exclusive = table_field(table, EXCLUSIVE), sharing = table_field(table, OVER_SUBSCRIBE);

	if (table_has(table, EXCLUSIVE))
		return span_is(exclusive, "NODE") || span_is(exclusive, "TOPO");
	if (!span_is(sharing, "NO"))
		return span_is(sharing, "TOPO");
	if (!((const SacctFile *) reader->state)->is_table)
		return true;
	return sacct_has_seen_all(reader) && (reader->found.slurm.sharing & partition_bit(table));
}

/* USER or MCS. */
static bool
shares_only_with(const Table *table, const char *whom)
{
	return span_is(table_field(table, EXCLUSIVE), whom) ||
		   span_is(table_field(table, OVER_SUBSCRIBE), whom);
}

/* Its name, or else its id; empty for none. */
static Span
reservation_of(const Table *table)
{
	Span name = table_field(table, RESERVATION);

	if (name.length == 0)
		name = table_field(table, RESERVATION_ID);
	return name.length == 0 || slurm_is_unset(name) || span_is(name, "0") ? (Span){0} : name;
}

void
sacct_read_details(Reader *reader, JobRecord *job, const TaskList *tasks, TimestampTz planned)
{
	const Table *table = &reader->table;
	JobStage stage = stage_of_state(job->state);
	bool waiting = stage == STAGE_WAITING;
	Span reservation = reservation_of(table);
	bool is_reserved = reservation.length > 0;
	StringInfoData json;
	int64 number;

	if (!waiting && !is_reserved && !reader_wants_all(reader))
		return;
	read_reason(table, job);
	if (span_to_integer(table_field(table, PRIORITY), &number) && number >= 0)
		job->priority = number;

	json_object_begin(&json);
	job_write_details(&json, job);
	if (waiting)
		write_waiting(&json, table, job, planned);
	if (span_to_integer(table_field(table, NICE), &number))
		json_write_integer(&json, "nice", number);
	if (!slurm_is_unset(table_field(table, DEPENDENCY)))
		write_dependencies(&json, table_field(table, DEPENDENCY));
	if (takes_whole_nodes(reader))
		json_write_true(&json, "exclusive");
	if (shares_only_with(table, "USER"))
		json_write_true(&json, "exclusive_user");
	if (shares_only_with(table, "MCS"))
		json_write_true(&json, "exclusive_mcs");
	if (((const SacctFile *) reader->state)->no_requeue && stage != STAGE_FINISHED &&
		reader_wants_all(reader))
		json_write_true(&json, "no_requeue");
	if (tasks->count > 1)
		json_write_integer(&json, "tasks", tasks->count);
	if (tasks->throttle != NO_COUNT)
		json_write_integer(&json, "throttle", tasks->throttle);
	if (reader_wants_all(reader))
		write_constraints(&json, reader, job);
	if (waiting && reader_wants_all(reader))
		write_placing(&json, reader, job);
	if (reader_wants_all(reader) && !slurm_is_unset(table_field(table, LICENSES)))
		json_write_span(&json, "licences", table_field(table, LICENSES));
	if (is_reserved)
		json_write_span(&json, "reservation", reservation);
	if (stage == STAGE_STARTED && reader_wants_all(reader))
		write_nodes(&json, reader, job);
	job->details = json_object_finish(&json);
}
