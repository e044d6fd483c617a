/* What sacct and squeue tell of a job's place in the queue. */
#include "slurm/sacct_fields.h"

#include "common/json_text.h"
#include "job/stage.h"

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

/* The ids in a list such as afterok:12:13+5(unfulfilled),afterany:14_*(failed). */
static void
write_dependencies(StringInfo json, Span list)
{
	json_write_open(json, "after", '[');
	for (span_split(&list, ':'); list.data;)
	{
		Span item = span_split(&list, ':'), id = {item.data, 0};

		while (id.length < item.length && strchr("0123456789_", item.data[id.length]))
			id.length++;
		if (id.length > 0 && id.data[id.length - 1] == '_')
			id.length--;
		if (id.length > 0)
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
}

void
sacct_read_details(const Reader *reader, JobRecord *job, const TaskList *tasks, TimestampTz planned)
{
	const Table *table = &reader->table;
	bool waiting = span_is(job->state, "PENDING");
	StringInfoData json;
	int64 number;

	if (!waiting && !reader_wants_all(reader))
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
	if (span_is(table_field(table, OVER_SUBSCRIBE), "NO"))
		json_write_true(&json, "exclusive");
	if (tasks->count > 1)
		json_write_integer(&json, "tasks", tasks->count);
	if (tasks->throttle != NO_COUNT)
		json_write_integer(&json, "throttle", tasks->throttle);
	job->details = json_object_finish(&json);
}
