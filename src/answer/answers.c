#include "answer/answers.h"

#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "common/arguments_sql.h"

/* The other forms of a topic come before its plain one. */
static const Answer *const answers[] = {&report_answer, &history_answer, &check_answer};

const Answer *
answer_for(const Options *options)
{
	for (size_t i = 0; i < lengthof(answers); i++)
		if (answers[i]->topic == options->topic &&
			(answers[i]->form == 0 || options->values[answers[i]->form]))
			return answers[i];
	refuse("there is no answer \"%s\"", topic_name(options->topic));
}

static Reply *
reply_new(Question *question, ReplyForm form, Rows *rows)
{
	Reply *reply = palloc0(sizeof(Reply));

	*reply = (Reply){question, form, rows, .data_age = NAN};
	initStringInfo(&reply->text);
	initStringInfo(&reply->alerts);
	return reply;
}

static TupleDesc
columns_of(const Question *question, const Answer *answer)
{
	List *name = list_make2(makeString(get_namespace_name(question->schema)),
							makeString(pstrdup(answer->function)));
	TupleDesc columns = NULL;

	/* A user may have added a function of that name. */
	for (FuncCandidateList found = FuncnameGetCandidates(name, -1, NIL, false, false, false, false);
		 found; found = found->next)
		if (OidIsValid(getExtensionOfObject(ProcedureRelationId, found->oid)))
			get_func_result_type(found->oid, NULL, &columns);
	if (columns == NULL)
		elog(ERROR, "there is no function %s", answer->function);
	return columns;
}

Reply *
answer_as(Question *question, const Answer *answer, ReplyForm form)
{
	Reply *reply = reply_new(question, form, rows_new(columns_of(question, answer)));

	answer->prepare(question);
	answer->give(reply);
	return reply;
}

static void
take_argument(Question *question, FunctionCallInfo fcinfo, int number, const char *name, Oid type)
{
	Datum value = PG_GETARG_DATUM(number);
	OptionId id = option_of_key(type == REGCLASSOID ? psprintf("%s_table", name) : name);
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(type, &output, &is_varlena);
	if (type == JSONBOID)
		options_read(&question->options, argument_json(fcinfo, number, "options"));
	else if (id == OPTIONS)
		question->subject = OidOutputFunctionCall(output, value);
	else
		options_set(&question->options, id, OidOutputFunctionCall(output, value));
	if (type == REGCLASSOID)
		question->tables[id] = DatumGetObjectId(value);
}

static void
take_arguments(Question *question, FunctionCallInfo fcinfo)
{
	HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Oid *types;
	char **names, *modes;

	get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);
	question->schema = get_func_namespace(fcinfo->flinfo->fn_oid);
	for (int i = 0; i < PG_NARGS(); i++)
		if (!PG_ARGISNULL(i))
			take_argument(question, fcinfo, i, names[i], types[i]);
}

/* The option of another form would be ignored. */
static void
check_form(const Question *question, const Answer *answer)
{
	const Answer *chosen = answer_for(&question->options);

	if (chosen != answer && chosen->form != 0)
		refuse("%s has a function of its own, %s", option_name(question, chosen->form),
			   chosen->function);
	for (OptionId id = OPTION_TITLE; id <= OPTION_SPLIT; id++)
		option_only_for(question, id, "pages");
}

Datum
answer_in_sql(FunctionCallInfo fcinfo, const Answer *answer)
{
	Rows *rows = rows_begin(fcinfo);
	Question *question = question_new(answer->topic, false);
	int settings = NewGUCNestLevel();

	take_arguments(question, fcinfo);
	check_form(question, answer);
	question_settle(question);
	answer->prepare(question);
	answer->give(reply_new(question, AS_ROWS, rows));
	AtEOXact_GUC(true, settings);
	return (Datum) 0;
}
