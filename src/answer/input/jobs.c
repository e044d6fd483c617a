#include "answer/input/jobs.h"

#include "utils/builtins.h"

#include "answer/input/loaded_site.h"
#include "answer/input/stored_jobs.h"
#include "answer/input/timelines.h"
#include "common/encoding_sql.h"
#include "common/value_sql.h"
#include "job/repeats.h"

#define for_each_input(input, jobs)                                                                \
	for (const JobInput *(input) = (jobs)->inputs.items;                                           \
		 (input) < (jobs)->inputs.items + (jobs)->inputs.count; (input)++)

static void
check_files(Jobs *jobs)
{
	if (jobs->inputs.count == 0)
		refuse("no file of jobs has come");
	if (!some_jobs_have(jobs, ROLE_AMOUNT) && !some_jobs_have(jobs, ROLE_JOB_ID))
		refuse("%s: the file is empty", jobs->inputs.items[0].name);
	for_each_input(input, jobs)
		if (input->format == NULL)
			caveat(jobs->question, "%s: the file is empty", input->name);
}

/* A table that has one column of usage, and none that names a share, stands for the rows of their sum. */
static const char *
column_of_summaries(const Question *question, const UserTable *table)
{
	if (user_table_column(table, "share") >= 0 || user_table_column(table, "account") >= 0 ||
		option_given(question, OPTION_COLUMN))
		return NULL;

	bool has_several;
	const char *found =
		user_table_column_of_type(table, our_type(question, share_usage_type.name), &has_several);

	if (has_several)
		refuse("%s has several columns of usage summaries. Name a view that has just one.",
			   table->name);
	return found;
}

static void
add_summary(TupleTableSlot *row, void *sum)
{
	if (!row->tts_isnull[0])
		usage_merge(sum, value_from_datum(row->tts_values[0], &share_usage_type));
}

static Roles
open_summaries(Jobs *jobs, const char *column)
{
	static const OptionId beyond[] = {OPTION_PERIOD, OPTION_RESOURCE, OPTION_PARTITION, OPTION_QOS,
									  OPTION_BY};
	const Question *question = jobs->question;
	bool serves = asks_for(question, REPORT | CHECK);
	UsageState *sum = usage_create();

	for (size_t i = 0; i < lengthof(beyond); i++)
		serves &= !option_given(question, beyond[i]);
	if (!serves)
		refuse(
			"%s has summaries of usage, not jobs. They serve only report and check, without %s.",
			jobs->table->name,
			question->options.by_command
				? "--period, --resource, --partition, --qos and --by"
				: "the arguments period and resource, and the options \"partition\", \"qos\" and \"by\"");
	user_table_query(jobs->table,
					 psprintf("SELECT %s FROM %s", quote_identifier(column), jobs->table->sql),
					 add_summary, sum);
	jobs->summary = usage_flatten(sum);
	return ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_STATUS) | ROLE_BIT(ROLE_AMOUNT);
}

static void
open_table(Jobs *jobs)
{
	const UserTable *table = user_table_require(jobs->question, OPTION_JOBS_TABLE);
	const char *summaries = column_of_summaries(jobs->question, table);
	bool of_past = option_given(jobs->question, OPTION_PERIOD) || asks_for(jobs->question, HISTORY);
	const char *timelines =
		of_past || !summaries ? column_of_timelines(jobs->question, table) : NULL;
	JobInput input = {table->name, format_named("csv"), .machine_cpus = NO_COUNT};

	jobs->table = table;

	/* Sums have none of the columns that jobs may share with nodes. */
	if (timelines || summaries)
		jobs->question->unmet_choices |= ROLE_BIT(ROLE_AMOUNT) | RESOURCE_ROLES | SHAPE_ROLES;
	if (timelines)
		input.roles = timelines_open(jobs, timelines);
	else if (summaries)
		input.roles = open_summaries(jobs, summaries);
	else
	{
		jobs->rows = job_table_open(jobs->question, table);
		job_table_tell(jobs->rows);
		job_table_check_gpu_use(jobs->rows);
		input.roles = job_table_roles(jobs->rows);
	}
	*vector_push(jobs->inputs) = input;
}

static void
list_ids(PackedJobs *rows, void *list)
{
	for (int i = 0; i < rows->count; i++)
		appendStringInfo(list, "," INT64_FORMAT, job_unpack_ids(rows->items[i]).raw_id);
}

static void
pile_stored(TupleTableSlot *row, void *pile)
{
	JobRecord job = stored_job(row, 0);

	pile_add(pile, &job);
}

/* The table's rows of the jobs in a loaded site's queue join them on the pile, where they merge as a snapshot's would. */
static void
join_queue(Jobs *jobs, LoadedSite *site)
{
	JobInputs queue = pile_inputs(jobs->pile);
	StringInfoData ids;

	open_table(jobs);
	for (int i = 0; i < queue.count; i++)
		*vector_push(jobs->inputs) = queue.items[i];
	if (site->queued_ids)
		return;
	initStringInfo(&ids);
	pile_visit(jobs->pile, list_ids, &ids);
	site->queued_ids = MemoryContextStrdup(
		GetMemoryChunkContext(site), psprintf("('{%d%s}'::pg_catalog.int8[])", NO_COUNT, ids.data));
	user_table_query(jobs->table,
					 psprintf("SELECT %s FROM %s t WHERE raw_id" EQUALS "ANY %s",
							  stored_job_columns(jobs->question, jobs->table), jobs->table->sql,
							  site->queued_ids),
					 pile_stored, jobs->pile);
}

const char *
jobs_condition(const Jobs *jobs, const char *of_period)
{
	if (of_period == NULL)
		of_period = "true";
	if (jobs->only)
		of_period = psprintf("%s AND %s", jobs->only, of_period);
	if (jobs->pile == NULL)
		return of_period;
	return psprintf("%s AND (raw_id IS NULL OR raw_id OPERATOR(pg_catalog.<>) ALL %s)", of_period,
					jobs->question->files->site->queued_ids);
}

Jobs *
jobs_open(Question *question)
{
	Jobs *jobs = palloc0(sizeof(Jobs));

	jobs->question = question;
	jobs->pile = question->files->pile;
	if (jobs->pile == NULL)
		open_table(jobs);
	else if (question->files->site && (question->files->asked & FILE_BIT(FILE_PAST)))
		join_queue(jobs, question->files->site);
	else
	{
		jobs->inputs = pile_inputs(jobs->pile);
		check_files(jobs);
	}
	return jobs;
}

bool
inputs_name_reservations(JobInputs inputs)
{
	for (int i = 0; i < inputs.count; i++)
		if (inputs.items[i].format && !inputs.items[i].signs.names_reservations)
			return false;
	return true;
}

const Jobs *
jobs_in_reservations(const Jobs *jobs)
{
	if (jobs->rows == NULL)
		return jobs->pile && inputs_name_reservations(jobs->inputs) ? jobs : NULL;

	Jobs *some = palloc(sizeof(Jobs));

	*some = *jobs;
	some->question = palloc(sizeof(Question));
	*some->question = *jobs->question;
	some->question->needs.reservations = true;
	some->rows = job_table_open(some->question, jobs->table);
	some->only = job_table_reservation_condition(some->rows);
	return some->only ? some : NULL;
}

static const JobInput *
input_without(const Jobs *jobs, Roles roles)
{
	for_each_input(input, jobs)
		if (input->format && !(input->roles & roles))
			return input;
	return NULL;
}

const char *
jobs_without(const Jobs *jobs, Roles roles)
{
	const JobInput *input = input_without(jobs, roles);

	return input ? input->name : NULL;
}

bool
jobs_have(const Jobs *jobs, Role role)
{
	return input_without(jobs, ROLE_BIT(role)) == NULL;
}

bool
some_jobs_have(const Jobs *jobs, Role role)
{
	Roles roles = 0;

	for_each_input(input, jobs)
		roles |= input->roles;
	return (roles & ROLE_BIT(role)) != 0;
}

bool
jobs_may_be_of_slurm(const Jobs *jobs)
{
	for_each_input(input, jobs)
		if (input->format && input->format->from_slurm)
			return true;
	return jobs->rows && job_table_is_loaded(jobs->rows);
}

const char *
jobs_remedy(const Jobs *jobs, Role role, const char *fields)
{
	const JobInput *blind = input_without(jobs, LIST_ROLES | ROLE_BIT(role));

	if (blind ? blind->format->from_slurm : jobs_may_be_of_slurm(jobs))
		return psprintf("In sacct, add %s.", fields);
	return psprintf("If a column has that, name it with %s.", column_advice(jobs->question, role));
}

/* Some input lacks the role. The error names all else that it lacks too. `reason` is a clause, or NULL. */
static void __attribute__((noreturn))
refuse_lack(const Jobs *jobs, Role role, const char *fields, const char *reason)
{
	const JobInput *input = input_without(jobs, ROLE_BIT(role));
	Roles lacking = ROLE_BIT(role);
	const char *in_sacct = "";

	if (input->format->from_slurm)
		in_sacct = psprintf(" (in sacct, %s)", fields);
	else
		lacking |= roles_lacking(question_needed_roles(jobs->question), input->roles);
	if (lacking != ROLE_BIT(role))
		reason = NULL;
	refuse("%s has no %s%s%s. %s", input->name, columns_in_words(lacking), in_sacct,
		   reason ? psprintf(", %s", reason) : "",
		   missing_columns_advice(question_caller(jobs->question), lacking));
}

void
jobs_require(const Jobs *jobs, Role role, const char *field)
{
	if (!jobs_have(jobs, role))
		refuse_lack(jobs, role, field, NULL);
}

void
jobs_refuse_log(const Jobs *jobs, const char *purpose)
{
	const JobInput *input = input_without(jobs, ROLE_BIT(ROLE_STATUS));

	if (input && input->format->is_log)
		refuse("%s is a log of jobs that have ended, %s. It serves for a report with %s.",
			   input->name, purpose, option_name(jobs->question, OPTION_PERIOD));
}

void
jobs_require_status(const Jobs *jobs, const char *purpose)
{
	jobs_refuse_log(jobs, purpose);
	if (!jobs_have(jobs, ROLE_STATUS))
		refuse_lack(jobs, ROLE_STATUS, "State", purpose);
}

void
jobs_require_times(const Jobs *jobs)
{
	if (!jobs_have_times(jobs))
		refuse_lack(jobs, jobs_have(jobs, ROLE_STARTED) ? ROLE_ENDED : ROLE_STARTED,
					"Start and End", "which a period needs");
}

const char *
jobs_only_of_queue(const Jobs *jobs)
{
	const char *first = NULL;

	for_each_input(input, jobs)
	{
		if (input->format && !input->format->is_queue)
			return NULL;
		if (input->format && first == NULL)
			first = input->name;
	}
	return first;
}

bool
jobs_count_cpus(const Jobs *jobs)
{
	Span chosen = question_reading(jobs->question, NULL, OPTIONS).roles.headings[ROLE_AMOUNT];

	return jobs_have(jobs, ROLE_CPUS) && (chosen.data == NULL || heading_counts_cpus(chosen));
}

const char *
jobs_place(const Jobs *jobs, int64 line)
{
	const JobInput *input = input_of_line(jobs->inputs, line);

	return line > 0 ? psprintf("%s, line " INT64_FORMAT, input->name, line - input->lines_before)
					: input->name;
}

typedef struct Visit
{
	const Jobs *jobs;
	Period period;
	JobVisitor visit;
	void *state;
	void (*after_part)(void *state);
} Visit;

static void
convert_to_server(JobRecord *job)
{
	for (JobColumn column = 0; column < JOB_COLUMNS; column++)
	{
		if (!job_column_is_span(column))
			continue;

		Span *field = job_field(job, column);

		*field = utf8_to_server(*field);
	}
}

static void
visit_part(PackedJobs *rows, void *state)
{
	const Visit *visit = state;
	bool converts = !server_holds_utf8();
	Job job = {0};

	jobs_settle(rows, MERGE_REPEATS);
	for (int i = 0; i < rows->count; i++)
	{
		if (rows->items[i].length == 0)
			continue;

		job_unpack_into(&job.record, rows->items[i]);
		CHECK_FOR_INTERRUPTS();
		if (converts)
			convert_to_server(&job.record);
		visit->visit(&job, visit->state);
	}
	if (visit->after_part)
		visit->after_part(visit->state);
}

static void
visit_row(TupleTableSlot *slot, void *state)
{
	const Visit *visit = state;
	NullableDatum row[ROLES];
	Job job;

	for (int i = 0; i < slot->tts_nvalid; i++)
		row[i] = (NullableDatum){slot->tts_values[i], slot->tts_isnull[i]};
	job_table_read(visit->jobs->rows, row, visit->period, &job);
	visit->visit(&job, visit->state);
}

void
jobs_visit_parts(const Jobs *jobs, JobVisitor visit, void (*after)(void *state), void *state)
{
	if (jobs->pile)
		pile_visit(jobs->pile, visit_part, &(Visit){jobs, ALL_TIME, visit, state, after});
}

void
jobs_visit_rows(const Jobs *jobs, const char *condition, Period period, JobVisitor visit,
				void *state)
{
	user_table_query(jobs->table,
					 psprintf("SELECT %s FROM %s WHERE %s", job_table_columns(jobs->rows),
							  jobs->table->sql, jobs_condition(jobs, condition)),
					 visit_row, &(Visit){jobs, period, visit, state});
}

void
jobs_visit(const Jobs *jobs, Period period, JobVisitor visit, void *state)
{
	jobs_visit_parts(jobs, visit, NULL, state);
	if (jobs->table)
		jobs_visit_rows(jobs, job_table_condition(jobs->rows, period), period, visit, state);
}
