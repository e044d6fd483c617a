/* A survey of a table, as an aggregate over its rows. Its first argument says in JSON what is asked. */
#include "answer/input/survey.h"

#include "catalog/pg_type.h"
#include "port/pg_bitutils.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "common/arguments_sql.h"
#include "common/json_text.h"

static void
write_period(StringInfo json, const char *key, Period period)
{
	json_write_open(json, key, '[');
	json_write_integer(json, NULL, period.start);
	json_write_integer(json, NULL, period.end);
	appendStringInfoChar(json, ']');
}

static void
write_buckets(StringInfo json, const Buckets *buckets)
{
	json_write_open(json, "buckets", '[');
	write_period(json, NULL, buckets->period);
	json_write_integer(json, NULL, buckets->width.time);
	json_write_integer(json, NULL, buckets->width.day);
	json_write_integer(json, NULL, buckets->width.month);
	json_write_string(json, NULL, buckets->zone);
	json_write_open(json, NULL, '[');
	for (int k = 1; buckets->is_cut && k < buckets->count; k++)
		json_write_integer(json, NULL, buckets->edges[k]);
	appendStringInfoString(json, "]]");
}

enum
{
	TOPIC,
	BY_COMMAND,
	ASKED,
	NOW,
	TABLE,
	NAME,
	PURPOSE,
	FLAGS,
	RESOURCES,
	PERIOD,
	BUCKETS, /* from here on they are optional */
	TARIFF,
	HALF_LIFE,
	USAGE_FACTORS,
	KEYS
};

static const char *const keys[] = {"topic",	  "by_command", "options",	 "now",			  "table",
								   "name",	  "purpose",	"flags",	 "resources",	  "period",
								   "buckets", "tariff",		"half_life", "usage_factors", NULL};

/* In the order in which they are written. */
#define FLAGS_OF(needs, plan)                                                                      \
	{                                                                                              \
		&(needs)->resources, &(needs)->qos, &(needs)->time_limits, &(plan)->of_present,            \
			&(plan)->has_statuses, &(plan)->has_times, &(plan)->lists_all, &(plan)->of_grants      \
	}

static const char *
plan_text(const Jobs *jobs, const SurveyPlan *plan)
{
	const Question *question = jobs->question;
	const bool *flags[] = FLAGS_OF(&question->needs, plan);
	StringInfoData json;
	int64 bits = 0;

	for (size_t i = 0; i < lengthof(flags); i++)
		bits |= (int64) *flags[i] << i;

	json_object_begin(&json);
	json_write_integer(&json, keys[TOPIC], pg_rightmost_one_pos32(question->options.topic));
	json_write_integer(&json, keys[BY_COMMAND], question->options.by_command);
	options_write(&json, keys[ASKED], &question->options);
	json_write_time(&json, keys[NOW], question->now);
	json_write_integer(&json, keys[TABLE], jobs->table->oid);
	json_write_string(&json, keys[NAME], jobs->table->name);
	json_write_integer(&json, keys[PURPOSE], question->needs.purpose);
	json_write_integer(&json, keys[FLAGS], bits);
	json_write_open(&json, keys[RESOURCES], '[');
	for_each_counted(resource, plan->counting)
		json_write_string(&json, NULL, resource->name);
	appendStringInfoChar(&json, ']');
	write_period(&json, keys[PERIOD], plan->period);
	if (plan->buckets.count > 0)
		write_buckets(&json, &plan->buckets);
	if (plan->counting->tariff)
		json_write_string(&json, keys[TARIFF], plan->counting->tariff->site_json);
	if (plan->half_life > 0)
		json_write_float(&json, keys[HALF_LIFE], plan->half_life);
	if (plan->usage_factors)
		json_write_string(&json, keys[USAGE_FACTORS], plan->usage_factors);
	return span_copy(json_object_finish(&json));
}

static void
merge_row(TupleTableSlot *row, void *survey)
{
	const bytea *bytes = row->tts_isnull[0] ? NULL : DatumGetByteaPP(row->tts_values[0]);

	if (bytes)
		survey_merge(survey, (Span){VARDATA_ANY(bytes), (int) VARSIZE_ANY_EXHDR(bytes)});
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
	if (jobs->pile)
		jobs_visit(&(Jobs){jobs->question, .pile = jobs->pile}, plan.period, surveyor_add,
				   surveyor);
	if (jobs->rows)
		user_table_query(jobs->table,
						 psprintf("SELECT %s(%s::pg_catalog.text, %s) FROM %s WHERE %s",
								  our_name(jobs->question, "fairshare_survey"),
								  quote_literal_cstr(plan_text(jobs, &plan)),
								  job_table_columns(jobs->rows), jobs->table->sql,
								  jobs_condition(jobs, condition)),
						 merge_row, survey);
	return survey;
}

/* Anyone can call the aggregate, so its plan is checked like any input. */
static int64
integer_within(const JsonNode *node, int64 least, int64 most)
{
	int64 value = json_integer(node);

	if (value < least || value > most)
		json_fail(node, "%s is out of range", node->text);
	return value;
}

static Period
read_period(const JsonNode *node)
{
	const JsonNode *ends[2];

	json_elements(node, lengthof(ends), ends);
	return (Period){json_integer(ends[0]), json_integer(ends[1])};
}

static Buckets
read_buckets(const JsonNode *node)
{
	const JsonNode *parts[6];
	VECTOR(TimestampTz) cuts = {0};

	json_elements(node, lengthof(parts), parts);

	Interval width = {json_integer(parts[1]), (int32) integer_within(parts[2], 0, PG_INT32_MAX),
					  (int32) integer_within(parts[3], 0, PG_INT32_MAX)};
	Period period = read_period(parts[0]);

	if (!IS_VALID_TIMESTAMP(period.start) || !IS_VALID_TIMESTAMP(period.end))
		json_fail(node, "the period is out of range");

	Buckets buckets = buckets_make(period, width, json_string_or_null(parts[4]));

	json_foreach(cut, json_expect(parts[5], JSON_ARRAY))
	{
		TimestampTz time = integer_within(
			cut, cuts.count > 0 ? cuts.items[cuts.count - 1] + 1 : period.start, period.end);

		*vector_push(cuts) = time;
	}
	buckets_cut(&buckets, cuts.items, cuts.count);
	return buckets;
}

/* The aggregate's state. One that only merges has nothing but its survey, or the bytes of one. */
typedef struct TableSurvey
{
	Survey *survey;
	Surveyor *surveyor;
	JobTable *rows;
	Period period;
	Span bytes;
} TableSurvey;

static void
check_arguments(FunctionCallInfo fcinfo, const JobTable *rows)
{
	Oid types[FUNC_MAX_ARGS];

	for (int i = 2; i < PG_NARGS(); i++)
		types[i - 2] = get_fn_expr_argtype(fcinfo->flinfo, i);
	if (!job_table_takes(rows, types, PG_NARGS() - 2))
		refuse("the arguments are not the columns of that table");
}

static TableSurvey *
begin_survey(FunctionCallInfo fcinfo)
{
	const JsonNode *members[KEYS];

	json_members(json_parse_argument(PG_ARGISNULL(1) ? "null" : argument_string(fcinfo, 1), "plan"),
				 keys, BUCKETS, members);

	Question *question =
		question_new(1 << integer_within(members[TOPIC], 0, pg_rightmost_one_pos32(LOAD)), true);
	Strings names = json_strings(members[RESOURCES]);

	for (int i = 0; i < names.count; i++)
		names.items[i] = resource_canonical_name(span_of(names.items[i] ? names.items[i] : ""));

	Counting *counting = counting_new(names);
	SurveyPlan plan = {counting, .period = read_period(members[PERIOD])};
	bool *flags[] = FLAGS_OF(&question->needs, &plan);
	TableSurvey *state = palloc0(sizeof(TableSurvey));

	options_read(&question->options, members[ASKED]);
	question->options.by_command = json_integer(members[BY_COMMAND]) != 0;
	question->schema = get_func_namespace(fcinfo->flinfo->fn_oid);
	question->now = json_time(members[NOW]);
	question->needs.purpose = integer_within(members[PURPOSE], 0, FOR_WAITS);
	for (size_t i = 0; i < lengthof(flags); i++)
		*flags[i] = (json_integer(members[FLAGS]) >> i & 1) != 0;
	if (members[BUCKETS])
		plan.buckets = read_buckets(members[BUCKETS]);
	if (members[TARIFF])
		counting->tariff = tariff_open(question, json_string(members[TARIFF]));
	if (members[HALF_LIFE] && members[BUCKETS])
		plan.half_life = json_float(members[HALF_LIFE]);
	if (members[USAGE_FACTORS])
		plan.usage_factors = json_string(members[USAGE_FACTORS]);

	const UserTable *table = user_table_of((Oid) integer_within(members[TABLE], 1, PG_UINT32_MAX),
										   json_string(members[NAME]));

	state->rows = job_table_open(question, table);
	check_arguments(fcinfo, state->rows);
	state->surveyor = surveyor_new(question, &plan, table->name);
	state->survey = surveyor_result(state->surveyor);
	state->period = plan.of_present ? ALL_TIME : plan.period;
	return state;
}

static MemoryContext
enter_aggregate(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "a part of fairshare_survey was called outside an aggregate");
	return MemoryContextSwitchTo(context);
}

PG_FUNCTION_INFO_V1(fairshare_survey_add);
Datum
fairshare_survey_add(PG_FUNCTION_ARGS)
{
	TableSurvey *state = PG_ARGISNULL(0) ? NULL : (TableSurvey *) PG_GETARG_POINTER(0);
	Job job;

	if (unlikely(state == NULL))
	{
		MemoryContext caller = enter_aggregate(fcinfo);

		state = begin_survey(fcinfo);
		MemoryContextSwitchTo(caller);
	}
	job_table_read(state->rows, &fcinfo->args[2], state->period, &job);
	surveyor_add(&job, state->surveyor);
	PG_RETURN_POINTER(state);
}

/* Whoever has no survey yet to merge it into needs the number of resources. */
static Datum
survey_bytes(Survey *survey, bool with_count)
{
	StringInfoData out;

	value_begin(&out, VARHDRSZ);
	if (with_count)
		appendStringInfoChar(&out, (char) survey->count);
	survey_write(&out, survey);
	SET_VARSIZE(out.data, out.len);
	return PointerGetDatum(out.data);
}

PG_FUNCTION_INFO_V1(fairshare_survey_send);
Datum
fairshare_survey_send(PG_FUNCTION_ARGS)
{
	return survey_bytes(((TableSurvey *) PG_GETARG_POINTER(0))->survey, true);
}

PG_FUNCTION_INFO_V1(fairshare_survey_receive);
Datum
fairshare_survey_receive(PG_FUNCTION_ARGS)
{
	TableSurvey *state = palloc0(sizeof(TableSurvey));

	state->bytes = argument_span(fcinfo, 0);
	PG_RETURN_POINTER(state);
}

/* The partial result of a partition comes as bytes too. */
PG_FUNCTION_INFO_V1(fairshare_survey_merge);
Datum
fairshare_survey_merge(PG_FUNCTION_ARGS)
{
	TableSurvey *state = PG_ARGISNULL(0) ? NULL : (TableSurvey *) PG_GETARG_POINTER(0);

	if (PG_ARGISNULL(1) && state == NULL)
		PG_RETURN_NULL();
	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);

	Span bytes = ((TableSurvey *) PG_GETARG_POINTER(1))->bytes;

	if (state == NULL)
	{
		MemoryContext caller = enter_aggregate(fcinfo);

		state = palloc0(sizeof(TableSurvey));
		state->survey = survey_new(bytes.data[0]);
		MemoryContextSwitchTo(caller);
	}
	if (bytes.data[0] != state->survey->count)
		refuse("the rows of one survey have different plans");
	survey_merge(state->survey, (Span){bytes.data + 1, bytes.length - 1});
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(fairshare_survey_final);
Datum
fairshare_survey_final(PG_FUNCTION_ARGS)
{
	return survey_bytes(((TableSurvey *) PG_GETARG_POINTER(0))->survey, false);
}
