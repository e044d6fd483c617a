#include "jobs.h"

#include "batches.h"
#include "query.h"
#include "session.h"
#include "tables.h"

Jobs jobs;

static JobFiles files;
static UserTable table;

void
jobs_want_resources(void)
{
	jobs.with_resources = true;
}

static bool
file_has(const JobFile *file, const char *role)
{
	return strstr(file->roles, psprintf(" %s ", role)) != NULL;
}

/* A blank file lacks nothing, and has nothing. */
static const JobFile *
find_file(const char *role, bool having)
{
	for (const JobFile *file = files.items; file < files.items + files.count; file++)
		if (file->format && file_has(file, role) == having)
			return file;
	return NULL;
}

bool
jobs_have(const char *role)
{
	return jobs.from_files ? find_file(role, false) == NULL : table_has_role(&table, role);
}

bool
some_jobs_have(const char *role)
{
	return jobs.from_files ? find_file(role, true) != NULL : table_has_role(&table, role);
}

const char *
jobs_without(const char *role)
{
	return jobs.from_files ? find_file(role, false)->name : table.name;
}

static bool
table_has_list(void)
{
	return jobs_have("allocation") || jobs_have("request");
}

const char *
jobs_blind_to(const char *role)
{
	if (!jobs.from_files)
		return table_has_list() || (role && jobs_have(role)) ? NULL : table.name;
	for (const JobFile *file = files.items; file < files.items + files.count; file++)
		if (file->format && !file_has(file, "allocation") && !file_has(file, "request") &&
			!(role && file_has(file, role)))
			return file->name;
	return NULL;
}

const char *
jobs_of_format(const char *const *formats, bool all)
{
	const char *first = NULL;

	for (const JobFile *file = files.items; file < files.items + files.count; file++)
	{
		const char *const *format = formats;

		while (file->format && *format && strcmp(file->format_name, *format) != 0)
			format++;
		if (*format == NULL && all)
			return NULL;
		if (*format && file->format && first == NULL)
			first = file->name;
	}
	return first;
}

const char *
jobs_only_of_queue(void)
{
	return jobs_of_format((const char *[]){"squeue", "scontrol", NULL}, true);
}

void
jobs_refuse_log(const char *purpose)
{
	static const char *const logs[] = {"pbs", "gridengine", "lsf", "htcondor", NULL};

	if (!jobs_have("status") && jobs_of_format(logs, false) == jobs_without("status"))
		pg_fatal("%s is a log of jobs that have ended, %s. It serves for a report with --period.",
				 jobs_without("status"), purpose);
}

void
jobs_require_status(const char *purpose)
{
	if (jobs_have("status"))
		return;
	jobs_refuse_log(purpose);
	pg_fatal("%s has no column \"status\" (in sacct, State), %s. "
			 "Name the right one with --column status=NAME.",
			 jobs_without("status"), purpose);
}

static bool
names_cpus(const char *column)
{
	return pg_strcasecmp(column, "cpus") == 0 || pg_strcasecmp(column, "cores") == 0;
}

bool
jobs_count_cpus(void)
{
	if (!jobs.from_files)
		return !jobs_have("amount") || names_cpus(table_role_column(&table, "amount"));

	const char *chosen = query_value("SELECT $roles ->> 'amount'");

	return jobs_have("cpus") && (chosen == NULL || names_cpus(chosen));
}

const char *
jobs_place(const char *line)
{
	if (!jobs.from_files)
		return table.name;

	int64 number = line ? strtoll(line, NULL, 10) : 0;
	const JobFile *file = files.items + files.count - 1;

	while (file > files.items && file->lines_before >= number)
		file--;
	return line ? psprintf("%s, line " INT64_FORMAT, file->name, number - file->lines_before)
				: file->name;
}

static void
check_blank_files(void)
{
	if (!some_jobs_have("amount") && !some_jobs_have("job_id"))
		pg_fatal("%s: the file is empty", files.items[0].name);
	for (const JobFile *file = files.items; file < files.items + files.count; file++)
	{
		if (file->format == NULL)
			pg_log_warning("%s: the file is empty", file->name);
	}
}

static void
open_files(const char *purpose, JobsWanted wanted)
{
	files = read_job_files(wanted, purpose, PARTS, batches_add);
	check_blank_files();

	/* An array's task is in one part by its JobID, and in another by its JobIDRaw alone. */
	if (some_jobs_have("job_id") && !jobs_have("job_id"))
		batches_join();
	execute("SET work_mem = '32MB'");

	jobs.as_records = true;
	jobs.query = psprintf(
		"(SELECT share, account, partition, owner, %s AS bare_owner, state AS status, reason, eligible,"
		"        details, amount, tasks, started, ended, elapsed, raw_id AS id, submitted,"
		"        elapsed AS runtime, time_limit AS estimate, qos, cluster, job_id, request, allocation, fields, line"
		" FROM packed_jobs($batch))",
		jobs_have("share") ? "NULL::text" : "owner");
}

/* A table that load made has more columns that matter. */
static const char *
record_column(const char *name, const char *type)
{
	return psprintf("%s::%s AS %s",
					jobs.as_records && table_has_column(&table, name) ? name : "NULL", type, name);
}

static const char *
table_reason(void)
{
	if (jobs.as_records && !jobs_have("reason") && table_has_column(&table, "fields"))
		return "coalesce(fields::jsonb ->> 'Reason', fields::jsonb ->> 'REASON')";
	return table_role(&table, "reason");
}

/* As in a CSV file, a finished job without an end ran for its runtime. SWF's -1 is none. */
static const char *
table_elapsed(void)
{
	if (jobs.as_records || !jobs_have("runtime") || (command->id & QUEUE_READERS))
		return record_column("elapsed", "interval");

	const char *column = quoted_name(table_role_column(&table, "runtime"));

	return psprintf(
		"CASE WHEN %s IS NULL AND job_status_stage(%s) = 'finished' AND %s::text !~ '-|NaN|Infinity' THEN %s END AS elapsed",
		table_role(&table, "ended"), table_role(&table, "status"), column,
		table_role(&table, "runtime"));
}

static const char *
table_list(const char *role, const char *type)
{
	const char *column = table_role_column(&table, role);
	const char *list = psprintf("%s::%s", column ? quoted_name(column) : "NULL", our_type(type));

	return column ? table_cast(&table, role, list) : list;
}

static const char *
table_cpus(void)
{
	bool in_milli = jobs.with_resources && table_role_unit(&table, "amount");

	return psprintf("%s%s", table_role(&table, "amount"), in_milli ? " / 1000" : "");
}

static const char *
table_memory(void)
{
	const char *memory = table_role(&table, "job_memory"),
			   *unit = table_role_unit(&table, "job_memory");

	return unit ? psprintf("regexp_replace(%s, '(\\d)\\s*$', '\\1%s')", memory, unit) : memory;
}

/* A choice of types is any type, as in a file. */
static const char *
table_typed_gpus(void)
{
	const char *gpus = table_role(&table, "job_gpus"), *type = table_role(&table, "job_gpu_type");

	return psprintf("CASE WHEN %s > 0 AND btrim(%s) !~* '^(|-|none|any|null|n/?a)$|[|,]'"
					"     THEN 'gpu:' || replace(lower(btrim(%s)), ' ', '_') || '=' || %s END",
					gpus, type, type, gpus);
}

/* Without a list of resources, they are the columns of cpus, memory, GPUs and nodes. */
static const char *
table_allocation(void)
{
	if (table_has_list())
		return table_list("allocation", "resources");
	if (jobs_have("job_memory") || jobs_have("job_gpu_type") || jobs_have("job_nodes"))
		return psprintf("concat_ws(',', 'cpu=' || %s, 'gpu=' || %s, 'memory=' || %s, %s,"
						"          'node=' || substring(%s FROM '^[1-9]\\d*$'))::%s",
						table_cpus(), table_role(&table, "job_gpus"), table_memory(),
						table_typed_gpus(), table_role(&table, "job_nodes"), our_type("resources"));
	return psprintf("make_resources(%s, gpu => %s)", table_cpus(), table_role(&table, "job_gpus"));
}

/* As load keeps a job of a file that has only cpus. */
static const char *
table_is_bare(void)
{
	if (!jobs_have("request") || !jobs_have("amount") || !jobs_count_cpus())
		return "false";
	return psprintf("(%s IS NULL AND %s IS NULL AND %s >= 0)",
					table_list("request", "resource_request"), table_allocation(), table_cpus());
}

/* To be placed, a job needs only its cpus. To be counted, it must not seem to have no GPUs. */
static const char *
table_request(void)
{
	if (jobs_have("request") && (command->id & (FIT | PLANNERS | RERUNNERS)))
		return psprintf("CASE WHEN %s THEN make_resource_request(%s) ELSE %s END", table_is_bare(),
						table_cpus(), table_list("request", "resource_request"));
	if (jobs_have("request"))
		return table_list("request", "resource_request");
	return psprintf(
		"CASE WHEN coalesce(job_status_stage(%s), 'waiting') = 'waiting' THEN %s::text::%s END",
		table_role(&table, "status"), table_allocation(), our_type("resource_request"));
}

static const char *
table_gap(void)
{
	static const char *const roles[] = {"amount", "job_gpus", "job_memory"};
	const char *condition = "false";

	for (size_t i = 0; i < lengthof(roles) && !table_has_list(); i++)
		if (jobs_have(roles[i]))
			condition = psprintf("%s OR %s IS NULL", condition, table_role(&table, roles[i]));
	return condition;
}

static const char *
table_amount(void)
{
	if (jobs_have("amount") || (jobs.with_resources && !table_has_list()))
		return table_cpus();
	if (!table_has_list())
		pg_fatal(
			"%s: there is no column \"amount\". Name the right one with --column amount=NAME, or count GPUs or memory with --resource.",
			table.name);
	return psprintf("resource_amount(job_resources(%s, %s, %s), 'cpu')",
					table_role(&table, "status"), table_list("request", "resource_request"),
					table_allocation());
}

/* load keeps a job without a share of its own under account/owner. As in its file, the owner may be what the tree has. */
static const char *
table_bare_owner(void)
{
	const char *owner = table_role(&table, "owner");

	if (!jobs.as_records)
		return "NULL::text";
	return psprintf("CASE WHEN %s = %s || '/' || %s THEN %s END", table_role(&table, "share"),
					table_role(&table, "account"), owner, owner);
}

static const char *
table_job_id(void)
{
	return table_role(&table, jobs_have("job_id") ? "job_id" : "id");
}

/* As in a file, a waiting row whose id lists tasks stands for each of them. */
static const char *
table_tasks(void)
{
	return psprintf(
		"CASE WHEN strpos(%s, '[') > 0 AND coalesce(job_status_stage(%s) = 'waiting', coalesce(%s, %s) IS NULL)"
		"     THEN job_waiting_tasks(%s, %s) ELSE %s END AS tasks",
		table_job_id(), table_role(&table, "status"), table_role(&table, "started"),
		table_role(&table, "ended"), table_job_id(), jobs.as_records ? "tasks" : "NULL",
		jobs.as_records ? "tasks" : "NULL");
}

static void
open_table(void)
{
	static const char *const plain[] = {"account", "partition", "owner",	"status",
										"qos",	   "started",	"ended",	"submitted",
										"runtime", "estimate",	"eligible", "cluster"};
	StringInfoData list;

	table = table_open(OPTION_JOBS_TABLE, "jobs");
	jobs.summary = table.summary;
	jobs.as_records = table_has_column(&table, "raw_id") && table_has_column(&table, "tasks") &&
					  table_has_column(&table, "elapsed");

	const char *owner = table_role(&table, "owner");

	initStringInfo(&list);
	if (jobs_have("share"))
		appendStringInfo(&list, "%s AS share, %s AS bare_owner", table_role(&table, "share"),
						 table_bare_owner());
	else
		appendStringInfo(&list, "nullif(concat_ws('/', %s, %s), '') AS share, %s AS bare_owner",
						 table_role(&table, "account"), owner, owner);
	for (size_t i = 0; i < lengthof(plain); i++)
		appendStringInfo(&list, ", %s AS %s", table_role(&table, plain[i]), plain[i]);
	appendStringInfo(&list, ", %s AS amount",
					 command->id == WAITS ? "NULL::float8" : table_amount());
	appendStringInfo(&list, ", %s AS job_id", table_job_id());
	if (jobs.with_resources)
		appendStringInfo(&list, ", %s AS request, %s AS allocation, %s AS has_gap, %s AS is_bare",
						 table_request(), table_allocation(), table_gap(), table_is_bare());
	jobs.query = psprintf(
		"(SELECT %s, %s AS reason, %s, %s, %s,"
		"        substring(%s FROM '^\\d{1,18}$')::bigint AS id, NULL::bigint AS line FROM %s)",
		list.data, table_reason(), record_column("details", "jsonb"), table_tasks(),
		table_elapsed(), table_role(&table, "id"), table.relation);
}

void
jobs_open(const char *purpose, JobsWanted wanted)
{
	jobs.from_files = option_given(OPTION_JOBS) || site_gives_jobs();
	if (jobs.from_files)
		open_files(purpose, wanted);
	else
		open_table();
}
