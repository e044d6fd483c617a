/* Jobs in JSON: the accounting database's, as sacct gives them, and the controller's, as squeue does. */
#include "read/slurm/sacct.h"

#include "job/stage.h"
#include "read/hostlist.h"
#include "read/slurm/json_values.h"
#include "read/slurm/sacct_fields.h"

/* Where a fact is. Of several paths for one role the first that has a value holds. */
typedef struct FactPath
{
	int role;
	const char *path;
} FactPath;

static const FactPath common_paths[] = {
	{CLUSTER, "cluster"},
	{ID, "job_id"},
	{NAME, "name"},
	{ACCOUNT, "account"},
	{QOS, "qos"},
	{NODE_LIST, "nodes"},
	{PRIORITY, "priority"},
	{PARTITION, "partition"},
	{LICENSES, "licenses_allocated"},
	{LICENSES, "licenses"},
	{SUBMIT_LINE, "submit_line"},
	{0},
};

static const FactPath accounting_paths[] = {
	{USER, "user"},
	{USER, "association.user"},
	{ACCOUNT, "association.account"},
	{GROUP, "group"},
	{SUBMIT, "time.submission"},
	{ELIGIBLE, "time.eligible"},
	{START, "time.start"},
	{END, "time.end"},
	{ELAPSED_RAW, "time.elapsed"},
	{SUSPENDED, "time.suspended"},
	{EXCLUSIVE, "exclusive"},
	{LIMIT_RAW, "time.limit"},
	{REQ_CPUS, "required.CPUs"},
	{REASON, "state.reason"},
	{CONSTRAINTS, "constraints"},
	{ARRAY_JOB, "array.job_id"},
	{HET_JOB, "het.job_id"},
	{HET_OFFSET, "het.job_offset"},
	{RESERVATION, "reservation.name"},
	{COMMENT, "comment.job"},
	{WORK_DIR, "working_directory"},
	{0},
};

static const FactPath controller_paths[] = {
	{USER, "user_name"},
	{USER, "user_id"},
	{GROUP, "group_name"},
	{SUBMIT, "submit_time"},
	{ELIGIBLE, "eligible_time"},
	{ACCRUE_TIME, "accrue_time"},
	{START, "start_time"},
	{EXPECTED_END, "end_time"},
	{LIMIT_RAW, "time_limit"},
	{TIME_MIN, "time_minimum"},
	{ALLOC_CPUS, "cpus"},
	{NODES, "node_count"},
	{MAX_NODES, "max_nodes"},
	{TASKS, "tasks"},
	{CPUS_PER_TASK, "cpus_per_task"},
	{REQ_TRES, "tres_req_str"},
	{ALLOC_TRES, "tres_alloc_str"},
	{TRES_PER_JOB, "tres_per_job"},
	{TRES_PER_NODE, "tres_per_node"},
	{TRES_PER_TASK, "tres_per_task"},
	{CPUS_PER_TRES, "cpus_per_tres"},
	{MEMORY_PER_TRES, "memory_per_tres"},
	{MEMORY_PER_CPU, "memory_per_cpu"},
	{MIN_TMP_DISK, "minimum_tmp_disk_per_node"},
	{REASON, "state_description"},
	{REASON, "state_reason"},
	{DEPENDENCY, "dependency"},
	{FEATURES, "features"},
	{ARRAY_JOB, "array_job_id"},
	{ARRAY_TASK, "array_task_string"},
	{ARRAY_TASK, "array_task_id"},
	{HET_JOB, "het_job_id"},
	{HET_OFFSET, "het_job_offset"},
	{REQUIRED_NODES, "required_nodes"},
	{EXCLUDED_NODES, "excluded_nodes"},
	{RESERVATION, "resv_name"},
	{COMMENT, "comment"},
	{WORK_DIR, "current_working_directory"},
	{0},
};

static bool
is_controllers(const JsonNode *record)
{
	return json_at(record, "job_state") != NULL;
}

static bool
is_job(const JsonRecord *record)
{
	if (record->list[0] != '\0')
		return strcmp(record->list, "jobs") == 0 &&
			   (record->node == NULL || json_at(record->node, "job_id"));
	return json_at(record->node, "job_id") &&
		   (is_controllers(record->node) || json_at(record->node, "state.current"));
}

bool
sacct_recognize_json(Subject subject, const JsonRecord *record)
{
	return is_job(record) && !is_controllers(record->node);
}

bool
squeue_recognize_json(Subject subject, const JsonRecord *record)
{
	return is_job(record) && is_controllers(record->node);
}

/* No time or count is without limit: old releases say so of one that is not known. */
static void
tell_paths(Reader *reader, const JsonNode *record, const FactPath *paths)
{
	for (; paths->path; paths++)
	{
		if (table_raw(&reader->table, paths->role).length > 0)
			continue;

		const JsonNode *node = json_at(record, paths->path);
		bool endless =
			node && node->kind != JSON_STRING && span_is(slurm_json_text(node, ""), "UNLIMITED");

		facts_tell(reader, paths->role, endless ? span_of("") : slurm_json_text(node, ""));
	}
}

/* A state is a base and flags. The commands print the first of these flags, or else the base. */
static Span
read_state(const JsonNode *record, const char *path)
{
	static const char *const flags[] = {"COMPLETING",	"STAGE_OUT", "CONFIGURING", "EXPEDITING",
										"RESIZING",		"REQUEUED",	 "REQUEUE_FED", "REQUEUE_HOLD",
										"SPECIAL_EXIT", "STOPPED",	 "REVOKED",		"RESV_DEL_HOLD",
										"SIGNALING"};
	Span states = slurm_json_text(record, path);

	if (states.length == 0)
		refuse_file("a job has no \"%s\"", path);
	for (size_t i = 0; i < lengthof(flags); i++)
		if (slurm_json_has(record, path, flags[i]))
			return span_of(flags[i]);
	return span_split(&states, ',');
}

static bool
has_task(Span mask, int64 task)
{
	if (task / 4 >= mask.length)
		return false;

	int digit = ascii_lower(mask.data[mask.length - 1 - task / 4]);
	int bits = digit >= 'a' ? digit - 'a' + 10 : digit - '0';

	return (bits & (1 << task % 4)) != 0;
}

/* The database has an array's waiting tasks as a mask in hexadecimal, such as 0x1FE for 1-8. */
static Span
read_tasks(const JsonNode *record)
{
	Span mask = slurm_json_text(record, "array.task");
	int64 throttle = slurm_json_number(record, "array.limits.max.running.tasks");
	StringInfoData list;

	if (mask.length == 0)
		return slurm_json_text(record, "array.task_id");
	if (!span_skip(&mask, "0x"))
		return mask;
	initStringInfo(&list);
	for (int64 task = 0; task < 4 * (int64) mask.length; task++)
	{
		int64 first = task;

		CHECK_FOR_INTERRUPTS();
		if (!has_task(mask, task))
			continue;
		while (has_task(mask, task + 1))
			task++;
		appendStringInfo(&list, "%s" INT64_FORMAT, list.len > 0 ? "," : "", first);
		if (task > first)
			appendStringInfo(&list, "-" INT64_FORMAT, task);
	}
	if (list.len > 0 && throttle > 0 && throttle != SLURM_INFINITE)
		appendStringInfo(&list, "%%" INT64_FORMAT, throttle);
	return (Span){list.data, list.len};
}

static void
tell_accounting(Reader *reader, const JsonNode *record)
{
	tell_paths(reader, record, accounting_paths);
	facts_tell(reader, STATE, read_state(record, "state.current"));
	facts_tell(reader, REQ_TRES, slurm_json_tres(record, "tres.requested"));
	facts_tell(reader, ALLOC_TRES, slurm_json_tres(record, "tres.allocated"));
	facts_tell(reader, ARRAY_TASK, read_tasks(record));
}

/* Old releases tell no count of cpus for a node, but list its cores. */
static int64
count_cores(const JsonNode *node)
{
	int64 count = 0;

	if (node && node->kind == JSON_STRING)
		return span_is(span_of(node->text), "assigned") ||
			   strncmp(node->text, "allocated", strlen("allocated")) == 0;
	if (node)
		json_foreach(member, node)
			count += count_cores(member);
	return count;
}

static const JsonNode *
node_allocations(const JsonNode *record)
{
	const JsonNode *list = json_at(record, "job_resources.nodes.allocation");

	return list ? list : json_at(record, "job_resources.allocated_nodes");
}

/* A core may have several cpus, so cores only show how the job's cpus are spread. */
static void
tell_holdings(Reader *reader, const JsonNode *record)
{
	const JsonNode *allocations = node_allocations(record), *gres = json_at(record, "gres_detail");
	Strings names = hostlist_expand(table_field(&reader->table, NODE_LIST));
	int64 cores = count_cores(allocations), all_cpus = sacct_count(&reader->table, ALLOC_CPUS);
	int position = 0;

	if (allocations == NULL)
		return;
	gres = gres ? gres->first : NULL;
	json_foreach(node, allocations)
	{
		int64 cpus = slurm_json_number(node, json_at(node, "cpus.count") ? "cpus.count" : "cpus");
		int64 memory = slurm_json_number(node, "memory_allocated");

		if (position == names.count || (cpus <= 0 && cores == 0))
			return;
		if (cpus <= 0)
			cpus = all_cpus * count_cores(node) / cores;
		if (memory == SLURM_UNSET)
			memory = slurm_json_number(node, json_at(node, "memory.allocated") ? "memory.allocated"
																			   : "memory");
		facts_hold(reader, (Strings){&names.items[position++], 1}, cpus, Max(memory, 0),
				   slurm_json_text(gres, ""));
		gres = gres ? gres->next : NULL;
	}
}

/* Old releases print Slurm's own form, which is offset by 2^31. */
static Span
read_nice(const JsonNode *record)
{
	int64 nice = slurm_json_number(record, "nice");

	if (nice == SLURM_UNSET || nice == SLURM_INFINITE)
		return span_of("0");
	return span_of(psprintf(INT64_FORMAT, nice > PG_INT32_MAX ? nice - PG_INT32_MAX - 1 : nice));
}

static bool
is_false(const JsonNode *record, const char *path)
{
	const JsonNode *node = json_at(record, path);

	return node && node->kind == JSON_BOOLEAN && !json_boolean(node);
}

static void
tell_controller(Reader *reader, const JsonNode *record)
{
	tell_paths(reader, record, controller_paths);
	facts_tell(reader, STATE, read_state(record, "job_state"));
	facts_tell(reader, NICE, read_nice(record));
	((SacctFile *) reader->state)->no_requeue =
		is_false(record, "requeue") || is_false(record, "batch_flag");
	if (slurm_json_has(record, "shared", "none") || slurm_json_has(record, "shared", "topo") ||
		slurm_json_has(record, "exclusive", "true") || slurm_json_has(record, "exclusive", "node"))
		facts_tell(reader, OVER_SUBSCRIBE, span_of("NO"));
	else if (slurm_json_has(record, "shared", "user") ||
			 slurm_json_has(record, "exclusive", "user"))
		facts_tell(reader, OVER_SUBSCRIBE, span_of("USER"));
	else if (slurm_json_has(record, "shared", "mcs") || slurm_json_has(record, "exclusive", "mcs"))
		facts_tell(reader, OVER_SUBSCRIBE, span_of("MCS"));
	if (slurm_json_has(record, "job_state", "PENDING") &&
		stage_of_state(table_field(&reader->table, STATE)) == STAGE_WAITING)
		facts_tell(reader, ELAPSED_RAW, span_of("0"));
	else if (reader_wants_all(reader))
		tell_holdings(reader, record);
}

bool
json_jobs_take(Reader *reader, JobRecord *job)
{
	const JsonNode *record = slurm_json_take(reader, "jobs");

	if (record == NULL)
		return false;
	facts_clear(reader);
	tell_paths(reader, record, common_paths);
	if (is_controllers(record))
		tell_controller(reader, record);
	else
		tell_accounting(reader, record);
	if (!sacct_read_job(reader, job))
		return false;
	if (reader->options.use)
		json_read_steps(reader, job, record);
	return true;
}
