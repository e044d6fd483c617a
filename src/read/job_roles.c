#include "read/job_roles.h"

#include "common/json_text.h"
#include "job/stage.h"
#include "read/use_cells.h"

static const JobColumn role_columns[ROLES] = {
	[ROLE_SHARE] = JOB_SHARE,
	[ROLE_STATUS] = JOB_STATE,
	[ROLE_AMOUNT] = JOB_AMOUNT,
	[ROLE_STARTED] = JOB_STARTED,
	[ROLE_ENDED] = JOB_ENDED,
	[ROLE_ACCOUNT] = JOB_ACCOUNT,
	[ROLE_OWNER] = JOB_OWNER,
	[ROLE_PARTITION] = JOB_PARTITION,
	[ROLE_ID] = JOB_RAW_ID,
	[ROLE_SUBMITTED] = JOB_SUBMITTED,
	[ROLE_RUNTIME] = JOB_ELAPSED,
	[ROLE_ESTIMATE] = JOB_TIME_LIMIT,
	[ROLE_JOB_ID] = JOB_ID,
	[ROLE_JOB_NAME] = JOB_NAME,
	[ROLE_CLUSTER] = JOB_CLUSTER,
	[ROLE_QOS] = JOB_QOS,
	[ROLE_REASON] = JOB_REASON,
	[ROLE_ELAPSED] = JOB_ELAPSED,
	[ROLE_ELIGIBLE] = JOB_ELIGIBLE,
	[ROLE_USED_CPU] = JOB_USED_CPU,
	[ROLE_USED_MEMORY] = JOB_USED_MEMORY,
	[ROLE_USED_GPU] = JOB_USED_GPU,
};

JobColumn
job_role_column(Role role)
{
	return role_columns[role];
}

/* A replay's submissions may count from any moment. */
bool
job_try_time(Reader *reader, JobRecord *job, Role role, Span text)
{
	TimestampTz *time = job_field(job, role_columns[role]);
	Span heading = reader->column;

	if (role == ROLE_SUBMITTED &&
		cell_counts_seconds(&reader->cells, text, span_skip(&heading, "submit"), time))
		return true;

	/* A run that goes on until now has no end yet. */
	return cell_try_time(&reader->cells,
						 role == ROLE_ENDED && span_is(text, "now") ? (Span){0} : text, time);
}

void
job_set_role(Reader *reader, JobRecord *job, Role role, Span text)
{
	void *field = job_field(job, role_columns[role]);
	int64 number;

	switch (job_columns[role_columns[role]].kind)
	{
		case KIND_COUNT:
			*(int64 *) field = span_to_integer(text, &number) && number >= 0 ? number : NO_COUNT;
			break;
		case KIND_TIME:
			if (!job_try_time(reader, job, role, text))
				cell_refuse_time(text);
			break;
		case KIND_DURATION:
			*(int64 *) field = cell_duration(&reader->cells, text, reader->time_units[role]);
			break;
		case KIND_AMOUNT:
			*(double *) field = role == ROLE_AMOUNT ? cell_number(&reader->cells, text)
													: use_of_cell(reader, role, text);
			break;
		default:
			*(Span *) field = text;
	}
}

static inline TimestampTz
reading_before(TimestampTz time, TimestampTz next, pg_tz *zone)
{
	if (likely(time <= next || time == NO_TIME))
		return time;

	TimestampTz earlier = earlier_reading(time, zone);

	return earlier <= next ? earlier : time;
}

void
job_order_times(JobRecord *job, pg_tz *zone)
{
	job->started = reading_before(job->started, job->ended, zone);
	job->eligible = reading_before(job->eligible, job->started, zone);
	job->submitted = reading_before(job->submitted, job->started, zone);
}

/* Text and counts serve any role, as they would in a table. */
static JobColumn
record_column_named(Span name, Role role)
{
	for (JobColumn column = 0; column < JOB_LINE; column++)
	{
		ColumnKind kind = job_columns[column].kind;

		if (headings_match(name, span_of(job_columns[column].name)) &&
			(kind == KIND_TEXT || kind == KIND_COUNT ||
			 kind == job_columns[role_columns[role]].kind))
			return column;
	}
	return JOB_COLUMNS;
}

/* A scheduler's ids stay its own, since they tell its jobs apart. Slurm's are loaded as they are. */
Redirects
job_redirects(Reader *reader)
{
	const RoleChoices *choices = &reader->options.roles;
	const Table *table = &reader->table;
	Purpose purpose = reader->options.purpose;
	Roles left_alone = ROLE_BIT(ROLE_ID) | ROLE_BIT(ROLE_JOB_ID) | ROLE_BIT(ROLE_JOB_HOSTS) |
					   RESOURCE_ROLES | SHAPE_ROLES;
	Redirects redirects = {0};

	if (purpose == FOR_LOAD && reader->format->from_slurm)
		return redirects;
	if (purpose == FOR_PRESENT || purpose == FOR_PERIOD)
		left_alone |= REPLAY_ROLES;
	if (!reader->options.use)
		left_alone |= USE_ROLES;
	if (reader->options.time_limits)
		left_alone &= ~ROLE_BIT(ROLE_ESTIMATE);
	for (Role role = 0; role < ROLES; role++)
	{
		if (role_infos[role].subject != SUBJECT_JOBS || choices->headings[role].data == NULL ||
			(left_alone & ROLE_BIT(role)))
			continue;

		Redirect redirect = {role, record_column_named(choices->headings[role], role)};

		if (redirect.source == JOB_COLUMNS)
		{
			redirect.column = role_check(role, table->names.items, table->names.count, choices,
										 reader->options.caller);
			reader_take_time_unit(reader, role, table->names.items[redirect.column]);
		}
		*vector_push(redirects) = redirect;
	}
	return redirects;
}

static Span
column_as_text(const JobRecord *job, JobColumn column)
{
	if (!job_has(job, column))
		return (Span){0};
	if (job_column_is_span(column))
		return *(const Span *) job_field(job, column);
	return span_of(psprintf(INT64_FORMAT, *(const int64 *) job_field(job, column)));
}

void
job_redirect(Reader *reader, const Redirects *redirects, JobRecord *job)
{
	if (redirects->count == 0)
		return;

	const JobRecord original = *job;

	for (int i = 0; i < redirects->count; i++)
	{
		const Redirect *redirect = &redirects->items[i];
		JobColumn target = role_columns[redirect->role];

		if (redirect->source == JOB_COLUMNS)
		{
			reader->column = reader->table.names.items[redirect->column];
			job_set_role(reader, job, redirect->role,
						 cell_trim(reader->table.fields[redirect->column]));
		}
		else if (job_columns[redirect->source].kind == job_columns[target].kind)
			job_copy_column(job, target, &original, redirect->source);
		else
		{
			reader->column = span_of(job_columns[redirect->source].name);
			job_set_role(reader, job, redirect->role, column_as_text(&original, redirect->source));
		}
	}
	reader->column = (Span){0};
}

Roles
redirected_roles(const Redirects *redirects)
{
	Roles roles = 0;

	for (int i = 0; i < redirects->count; i++)
		roles |= ROLE_BIT(redirects->items[i].role);
	return roles;
}

void
job_write_details(StringInfo json, const JobRecord *job)
{
	if (job->partition.length > 0)
	{
		json_write_open(json, "partitions", '[');
		for (Span rest = job->partition; rest.data;)
			json_write_span(json, NULL, span_split(&rest, ','));
		appendStringInfoChar(json, ']');
	}
	if (job->qos.length > 0)
		json_write_span(json, "qos", job->qos);
	if (job->priority != NO_COUNT)
		json_write_integer(json, "priority", job->priority);
	if (job->eligible != NO_TIME)
		json_write_time(json, "eligible", job->eligible);
	if (job_stage(job) == STAGE_WAITING && job_obstacle(job) == OBSTACLE_HOLD)
		json_write_true(json, "held");
}

Span
job_plain_details(const JobRecord *job)
{
	StringInfoData json;

	json_object_begin(&json);
	job_write_details(&json, job);
	return json_object_finish(&json);
}
