/* The nodes on which a job of a CSV file or a table runs. */
#include "read/csv/csv.h"

#include "common/json_text.h"
#include "job/stage.h"
#include "read/hostlist.h"

/* Only such a job's nodes bear on a plan. The present may be a time at which a finished one ran. */
static bool
may_run_now(const Reader *reader, const JobRecord *job)
{
	JobStage stage = stage_of_state(job->state);

	if (stage == STAGE_STARTED || stage == STAGE_WAITING)
		return stage == STAGE_STARTED;
	if (job->ended == NO_TIME)
		return stage == STAGE_UNKNOWN;
	return reader->options.has_now && job->ended > reader->options.now;
}

/* Slurm's list for an array's {n1,n2}, for PBS's n1/0+n2/0*4, and for names between spaces. */
static Span
as_host_list(Span cell)
{
	char *list = palloc(cell.length + 1);
	int length = 0;
	bool in_slots = false;

	for (int i = 0; i < cell.length; i++)
	{
		char sign = cell.data[i];

		in_slots = sign == '/' || (in_slots && strchr("0123456789,-*", sign));
		if (!in_slots)
			list[length++] = (char) (strchr("{}\" +;", sign) ? ',' : sign);
	}
	return (Span){list, length};
}

Span
csv_hosts_cell(Reader *reader)
{
	Span cell = csv_cell(reader, ROLE_JOB_HOSTS);
	double count;

	if (cell.length == 0 || cell_is_none(cell) || slurm_is_unset(cell) ||
		(span_is(reader->column, "nodes") && span_to_float(cell, &count)))
		return (Span){0};
	return cell;
}

/* A cell that is no list leaves them unknown, and a plan says so. */
void
csv_read_hosts(Reader *reader, JobRecord *job)
{
	if (!table_has(&reader->table, ROLE_JOB_HOSTS) || !may_run_now(reader, job))
		return;

	Span cell = csv_hosts_cell(reader);
	Strings hosts;
	StringInfoData json;

	if (cell.length == 0 || span_is(cell, "None assigned"))
		return;
	if (!hostlist_try_expand(as_host_list(cell), &hosts) || hosts.count == 0)
		return;
	hosts.count = sort_distinct(hosts.items, hosts.count);

	json_object_begin(&json);
	json_write_open(&json, "nodes", '{');
	for (int i = 0; i < hosts.count; i++)
		json_write_string(&json, hosts.items[i], NULL);
	appendStringInfoChar(&json, '}');
	count_node_bytes(reader, json.len);
	job->details = json_overlay(json_object_finish(&json), NULL, job->details);
}
