/*
 * A survey of a table: fairshare_survey_agg(fairshare_survey(plan, column, ...)).
 *
 * Citus pushes down only an aggregate whose arguments have fixed types, so a function takes the columns,
 * and returns the survey of their row. That is an expanded object which holds just the job. The aggregate
 * takes the job from it, and only for anyone else does it become a survey.
 */
#include "answer/input/survey_plan.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "answer/input/shards.h"
#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"

VALUE_IO_FUNCTIONS(job_survey);

/* These casts go by the session's zone. */
static PGFunction
cast_of_time(Oid from, Oid to)
{
	if (to != TIMESTAMPTZOID)
		return NULL;
	if (from == TIMESTAMPOID)
		return timestamp_timestamptz;
	return from == DATEOID ? date_timestamptz : NULL;
}

/* A cast that goes by settings would keep the aggregate from the shards, so it is left to fairshare_survey. */
static const char *
survey_arguments(const Jobs *jobs)
{
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; i < job_table_width(jobs->rows); i++)
	{
		int position;
		Oid type = job_table_field(jobs->rows, i, &position);
		Oid own = jobs->table->types.items[position];
		Oid function;

		if (job_table_field_is_null(jobs->rows, i))
		{
			appendStringInfo(&list, ", NULL::%s", format_type_be_qualified(type));
			continue;
		}
		appendStringInfo(&list, ", %s", job_table_field_sql(jobs->rows, i));
		if (!cast_of_time(own, type) &&
			find_coercion_pathway(type, own, COERCION_EXPLICIT, &function) !=
				COERCION_PATH_COERCEVIAIO)
			appendStringInfo(&list, "::%s", format_type_be_qualified(type));
	}
	return list.data;
}

static void
merge_row(TupleTableSlot *row, void *survey)
{
	if (!row->tts_isnull[0])
		survey_merge(survey, value_from_datum(row->tts_values[0], &job_survey_type));
}

/* A shard's error has its query for a context. Of that, only the table is of use. */
static void
raise_from_shard(ErrorData *error, const char *function)
{
	char *call = error->context ? strstr(error->context, function) : NULL;
	const char *table = call ? strstr(call, ")) FROM ") : NULL;

	if (table && (error->sqlerrcode == ERRCODE_UNDEFINED_FUNCTION ||
				  error->sqlerrcode == ERRCODE_INVALID_SCHEMA_NAME))
		error->hint = pstrdup(
			"Install this release of fairshare on the shard, in the same schema as here. Without \"extensions 'fairshare'\" in its server's options, it sends rows instead.");
	if (table)
		error->context =
			psprintf("%.*s...%s", (int) (call - error->context), error->context, table + 2);
	ReThrowError(error);
}

static void
survey_table(const Jobs *jobs, const SurveyPlan *plan, const char *condition, Survey *survey)
{
	MemoryContext caller = CurrentMemoryContext;
	const char *function = our_name(jobs->question, "fairshare_survey_agg");
	const char *aggregate = psprintf(
		"%s(%s(%s::pg_catalog.json%s))", function, our_name(jobs->question, "fairshare_survey"),
		quote_literal_cstr(table_plan_text(jobs, plan)), survey_arguments(jobs));

	PG_TRY();
	{
		user_table_query(
			jobs->table,
			query_by_shard(aggregate, jobs->table->sql, jobs_condition(jobs, condition)), merge_row,
			survey);
	}
	PG_CATCH();
	{
		raise_from_shard(take_error(caller), function);
	}
	PG_END_TRY();
}

Survey *
survey_jobs(const Jobs *jobs, const SurveyPlan *wanted)
{
	SurveyPlan plan = *wanted;

	plan.has_statuses = jobs_have(jobs, ROLE_STATUS);
	plan.has_times = jobs_have_times(jobs);

	Surveyor *surveyor = surveyor_new(jobs->question, &plan, NULL);
	Survey *survey = surveyor_result(surveyor);
	const char *condition = jobs->rows && !plan.lists_all && !plan.of_present
								? job_table_condition(jobs->rows, plan.period)
								: NULL;

	survey->is_whole = condition == NULL;
	if (jobs->summary)
		surveyor_add_usage(surveyor, jobs->summary);
	jobs_visit_parts(jobs, surveyor_add, NULL, surveyor);
	if (jobs->rows)
		survey_table(jobs, &plan, condition, survey);
	return survey;
}

/* Of an argument that has not the type of its field. A shard's column may even have another than its foreign table says. */
typedef struct Cast
{
	int argument;
	PGFunction of_time; /* or NULL, and it goes by its text */
	FmgrInfo output;
	FmgrInfo input;
	Oid input_parameter;
} Cast;

/* What one call of fairshare_survey in a query keeps, and returns for each row. */
typedef struct RowSurvey
{
	ExpandedObjectHeader header;
	uint64 number; /* which no other has had */
	TablePlan plan;
	JobTable *rows;
	Period period;
	VECTOR(Cast) casts;
	Job job;
	void *flat; /* in the header's context */
} RowSurvey;

static Surveyor *
surveyor_for(const RowSurvey *row)
{
	return surveyor_new(row->plan.question, &row->plan.survey, row->plan.table.name);
}

static Size
row_flat_size(ExpandedObjectHeader *header)
{
	RowSurvey *row = (RowSurvey *) header;

	MemoryContextReset(header->eoh_context);

	MemoryContext caller = MemoryContextSwitchTo(header->eoh_context);
	Surveyor *surveyor = surveyor_for(row);

	surveyor_add(&row->job, surveyor);
	row->flat = survey_flatten(surveyor_result(surveyor));
	MemoryContextSwitchTo(caller);
	return VARSIZE(row->flat);
}

static void
row_flatten_into(ExpandedObjectHeader *header, void *result, Size size)
{
	memcpy(result, ((RowSurvey *) header)->flat, size);
}

static const ExpandedObjectMethods row_methods = {row_flat_size, row_flatten_into};

static void
open_columns(RowSurvey *row, FunctionCallInfo fcinfo)
{
	row->rows = job_table_open(row->plan.question, &row->plan.table);
	if (PG_NARGS() != 1 + job_table_width(row->rows))
		refuse("the arguments are not the columns of that table");
	for (int argument = 1; argument < PG_NARGS(); argument++)
	{
		int position;
		Oid function;
		bool is_varlena;
		Oid type = job_table_field(row->rows, argument - 1, &position);
		Oid own = get_fn_expr_argtype(fcinfo->flinfo, argument);
		Cast cast = {argument, cast_of_time(own, type)};

		if (IsBinaryCoercible(own, type))
			continue;
		getTypeOutputInfo(own, &function, &is_varlena);
		fmgr_info(function, &cast.output);
		getTypeInputInfo(type, &function, &cast.input_parameter);
		fmgr_info(function, &cast.input);
		*vector_push(row->casts) = cast;
	}
}

static void
read_columns(RowSurvey *row, FunctionCallInfo fcinfo)
{
	NullableDatum arguments[FUNC_MAX_ARGS];

	/* The executor sets a constant argument only once. */
	memcpy(arguments, fcinfo->args, PG_NARGS() * sizeof(NullableDatum));
	for (int i = 0; i < row->casts.count; i++)
	{
		Cast *cast = &row->casts.items[i];
		Datum *value = &arguments[cast->argument].value;

		if (arguments[cast->argument].isnull)
			continue;
		*value = cast->of_time
					 ? DirectFunctionCall1(cast->of_time, *value)
					 : InputFunctionCall(&cast->input, OutputFunctionCall(&cast->output, *value),
										 cast->input_parameter, -1);
	}
	job_table_read(row->rows, arguments + 1, row->period, &row->job);
}

/* A shard's session has settings of its own, and SET would last beyond the row. */
static pg_noinline void
with_plans_times(void (*step)(RowSurvey *, FunctionCallInfo), RowSurvey *row,
				 FunctionCallInfo fcinfo)
{
	TimeSettings own = {session_timezone, DateOrder};

	PG_TRY();
	{
		session_timezone = row->plan.times.zone;
		DateOrder = row->plan.times.date_order;
		step(row, fcinfo);
	}
	PG_FINALLY();
	{
		session_timezone = own.zone;
		DateOrder = own.date_order;
	}
	PG_END_TRY();
}

static pg_noinline RowSurvey *
begin_rows(FunctionCallInfo fcinfo)
{
	static uint64 begun;
	const Node *call = fcinfo->flinfo->fn_expr;

	if (!call || !IsA(call, FuncExpr) || !IsA(linitial(((FuncExpr *) call)->args), Const) ||
		PG_ARGISNULL(0))
		refuse("the plan of a survey must be a constant");

	MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
	RowSurvey *row = palloc0(sizeof(RowSurvey));

	EOH_init_header(&row->header, &row_methods, scratch_context());
	row->number = ++begun;
	row->plan =
		table_plan_read(argument_string(fcinfo, 0), get_func_namespace(fcinfo->flinfo->fn_oid));
	row->period = row->plan.survey.of_present ? ALL_TIME : row->plan.survey.period;
	with_plans_times(open_columns, row, fcinfo);
	MemoryContextSwitchTo(caller);
	return row;
}

PG_FUNCTION_INFO_V1(fairshare_survey);
Datum
fairshare_survey(PG_FUNCTION_ARGS)
{
	RowSurvey *row = fcinfo->flinfo->fn_extra;

	if (unlikely(row == NULL))
		row = fcinfo->flinfo->fn_extra = begin_rows(fcinfo);
	if (likely(row->casts.count == 0 && session_timezone == row->plan.times.zone &&
			   DateOrder == row->plan.times.date_order))
		job_table_read(row->rows, fcinfo->args + 1, row->period, &row->job);
	else
		with_plans_times(read_columns, row, fcinfo);
	return EOHPGetRODatum(&row->header);
}

/* The aggregate's state. Its surveyor serves only the rows of one RowSurvey, whose plan it borrows. */
typedef struct TableSurvey
{
	Survey *survey;
	Surveyor *surveyor;
	uint64 number;
} TableSurvey;

static void *
create_state(void)
{
	return palloc0(sizeof(TableSurvey));
}

static void
merge_state(void *into, const void *value)
{
	TableSurvey *state = into;

	if (state->survey)
		return survey_merge(state->survey, value);

	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(state));

	state->survey = survey_expand(value);
	MemoryContextSwitchTo(caller);
}

static void *
flatten_state(void *state)
{
	return survey_flatten(((TableSurvey *) state)->survey);
}

static const SummaryKind survey_kind = {&job_survey_type, create_state, merge_state, flatten_state};

/* NULL for any other survey. */
static inline const RowSurvey *
row_behind(Datum value)
{
	varatt_expanded pointer;

	if (!VARATT_IS_EXTERNAL_EXPANDED(DatumGetPointer(value)))
		return NULL;
	memcpy(&pointer, VARDATA_EXTERNAL(DatumGetPointer(value)), sizeof(pointer));
	return pointer.eohptr->eoh_methods == &row_methods ? (RowSurvey *) pointer.eohptr : NULL;
}

/* Begin to judge that call's rows. The state is the first row's survey, which goes into the surveyor's. */
static pg_noinline void
take_plan(TableSurvey *state, const RowSurvey *row)
{
	const void *earlier = survey_flatten(state->survey);
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(state));
	Surveyor *surveyor = surveyor_for(row);

	MemoryContextSwitchTo(caller);
	survey_merge(surveyor_result(surveyor), earlier);
	*state = (TableSurvey){surveyor_result(surveyor), surveyor, row->number};
}

PG_FUNCTION_INFO_V1(fairshare_survey_merge);
Datum
fairshare_survey_merge(PG_FUNCTION_ARGS)
{
	Summary *summary = summary_argument(fcinfo, &survey_kind);
	TableSurvey *state = summary->state;
	const RowSurvey *row = row_behind(PG_GETARG_DATUM(1));

	if (unlikely(state->surveyor == NULL) && row)
		take_plan(state, row);
	if (likely(row && row->number == state->number))
		surveyor_add(&row->job, state->surveyor);
	else
		merge_state(state, value_from_datum(PG_GETARG_DATUM(1), &job_survey_type));
	return summary_datum(summary);
}
