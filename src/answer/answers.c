#include "answer/answers.h"

#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "answer/input/loaded_site.h"
#include "common/arguments_sql.h"
#include "time/period.h"

#define WITH_PAGES (REPORTS | EFFICIENCY | WAITS | BUDGET | INVOICE | QUEUE | REPLAY)

/* The other forms of a topic come before its plain one. */
static const Answer *const answers[] = {
	&utilization_answer, &report_answer,  &history_answer, &check_answer,	  &waits_answer,
	&budget_answer,		 &invoice_answer, &load_answer,	   &stranded_answer,  &fit_answer,
	&backtest_answer,	 &queue_answer,	  &versus_answer,  &why_answer,		  &replay_nodes_answer,
	&replay_answer,		 &tune_answer,	  &worst_answer,   &efficiency_answer};

/* The option that calls for this form, or 0. */
static OptionId
sign_of_form(const Answer *answer, const Options *options)
{
	for (const OptionId *sign = answer->signs; sign && *sign != 0; sign++)
		if (options->values[*sign])
			return *sign;
	return options->values[answer->form] ? answer->form : 0;
}

const Answer *
answer_for(const Options *options)
{
	for (size_t i = 0; i < lengthof(answers); i++)
		if (answers[i]->topic == options->topic &&
			(answers[i]->form == 0 || sign_of_form(answers[i], options) != 0))
			return answers[i];
	refuse("there is no answer \"%s\"", topic_name(options->topic));
}

FileKind
answer_prepare(Question *question, const Answer *answer)
{
	if (option_is(question, OPTION_FORMAT, "html") && !asks_for(question, WITH_PAGES))
		refuse("%s has no page", topic_name(question->options.topic));
	if (question->files->asked == 0)
		question->files->site = loaded_site_find(question);
	for (;;)
	{
		answer->prepare(question);

		FileKind kind = files_ask(question);

		if (kind == FILE_KINDS || question->files->site == NULL || file_is_named(question, kind))
			return kind;
		loaded_site_give(question, kind);
	}
}

/* An error about the data may name any share. */
static void
conceal_error(MemoryContext context)
{
	MemoryContextSwitchTo(context);

	const ErrorData *error = CopyErrorData();

	if (ERRCODE_TO_CATEGORY(error->sqlerrcode) != ERRCODE_DATA_EXCEPTION)
		return;
	FlushErrorState();
	ereport(
		ERROR, errcode(error->sqlerrcode),
		errmsg("there is no answer, for a cause that may concern other shares"),
		errdetail_log("%s", error->message),
		errhint(
			"The server's log has the cause. The owner of this function sees it by asking directly."));
}

/* No more files come from the command. In a SECURITY DEFINER function, `under` is all that the caller may see. */
static void
give_answer(const Answer *answer, Reply *reply)
{
	MemoryContext context = CurrentMemoryContext;
	const Question *question = reply->question;
	bool conceals = InLocalUserIdChange() && option_given(question, OPTION_UNDER);

	/* The caller may know that the period is at fault. */
	if (conceals && option_given(question, OPTION_PERIOD))
		period_named(option(question, OPTION_PERIOD), question->now, session_timezone);

	PG_TRY();
	{
		while (answer_prepare(reply->question, answer) != FILE_KINDS)
			continue;
		answer->give(reply);
	}
	PG_CATCH();
	{
		if (conceals)
			conceal_error(context);
		PG_RE_THROW();
	}
	PG_END_TRY();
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

/* A table of one column is a set of that column's type. */
static TupleDesc
result_of(Oid function)
{
	TupleDesc columns;
	Oid type;

	if (get_func_result_type(function, &type, &columns) != TYPEFUNC_SCALAR)
		return columns;
	columns = CreateTemplateTupleDesc(1);
	TupleDescInitEntry(columns, 1, get_func_result_name(function), type, -1, 0);
	return columns;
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
			columns = result_of(found->oid);
	if (columns == NULL)
		elog(ERROR, "there is no function %s", answer->function);
	return columns;
}

Reply *
answer_as(Question *question, const Answer *answer, ReplyForm form)
{
	Reply *reply = reply_new(
		question, form,
		rows_new(answer->function ? columns_of(question, answer) : CreateTemplateTupleDesc(0)));

	give_answer(answer, reply);
	return reply;
}

/* OPTIONS for one that stands for none. */
static OptionId
option_of_argument(const char *name, Oid type)
{
	return option_of_key(type == REGCLASSOID ? psprintf("%s_table", name) : name);
}

/* The one that is neither an option nor the options is what the question is about. */
static void
take_argument(Question *question, FunctionCallInfo fcinfo, int number, const char *name, Oid type)
{
	Datum value = PG_GETARG_DATUM(number);
	OptionId id = option_of_argument(name, type);
	Oid output;
	bool is_varlena;

	if (type == JSONBOID)
		return options_read(&question->options, argument_json(fcinfo, number, "options"));
	getTypeOutputInfo(type, &output, &is_varlena);
	if (id == OPTIONS)
	{
		question->subject = OidOutputFunctionCall(output, value);
		return;
	}
	question->options.is_argument[id] = true;
	options_set(&question->options, id, OidOutputFunctionCall(output, value));
	if (type == REGCLASSOID)
		question->tables[id] = DatumGetObjectId(value);
}

/* Advice to give that option then names the argument. */
static void
offer_argument(Question *question, OptionId id)
{
	if (id != OPTIONS && !option_given(question, id))
		question->options.is_argument[id] = true;
}

static void
take_arguments(Question *question, FunctionCallInfo fcinfo, int first)
{
	HeapTuple function = SearchSysCache1(PROCOID, ObjectIdGetDatum(fcinfo->flinfo->fn_oid));
	Oid *types;
	char **names, *modes;

	get_func_arg_info(function, &types, &names, &modes);
	ReleaseSysCache(function);
	question->schema = get_func_namespace(fcinfo->flinfo->fn_oid);
	for (int i = first; i < PG_NARGS(); i++)
		if (!PG_ARGISNULL(i))
			take_argument(question, fcinfo, i, names[i], types[i]);

	/* A table's argument also stands for the command's file, as "shares" does for --shares. */
	for (int i = first; i < PG_NARGS(); i++)
	{
		offer_argument(question, option_of_argument(names[i], types[i]));
		offer_argument(question, option_of_key(names[i]));
	}
}

/* The option of another form would be ignored. */
static void
check_form(const Question *question, const Answer *answer)
{
	Options options = question->options;

	/* The function has been chosen, so its own argument calls for no other. */
	if (options.is_argument[OPTION_NODES_TABLE])
		options.values[OPTION_NODES_TABLE] = NULL;

	const Answer *chosen = answer_for(&options);

	if (chosen != answer && chosen->form != 0)
		refuse("%s has a function of its own, %s",
			   option_name(question, sign_of_form(chosen, &options)), chosen->function);
	option_only_for(question, OPTION_TITLE, "pages");
	option_only_for(question, OPTION_CHART, "pages");
	option_only_for(question, OPTION_SPLIT, "pages");
}

static void
hide_options(Options *options, const OptionId *ids)
{
	for (; ids && *ids != 0; ids++)
		options->is_hidden[*ids] = true;
}

/* Those that its function refuses, so that no hint offers them. */
static void
hide_other_options(Options *options, const Answer *answer)
{
	hide_options(options, answer->refused);
	for (size_t i = 0; i < lengthof(answers); i++)
		if (answers[i] != answer && answers[i]->topic == answer->topic && answers[i]->form != 0)
		{
			options->is_hidden[answers[i]->form] = true;
			hide_options(options, answers[i]->signs);
		}
}

Datum
answer_in_sql(FunctionCallInfo fcinfo, const Answer *answer)
{
	Rows *rows = rows_begin(fcinfo);
	Question *question = question_new(answer->topic, false);
	int settings = NewGUCNestLevel();

	hide_other_options(&question->options, answer);
	take_arguments(question, fcinfo, 0);
	check_form(question, answer);
	question_settle(question);
	give_answer(answer, reply_new(question, AS_ROWS, rows));
	if (question->files->pile)
		pile_close(question->files->pile);
	AtEOXact_GUC(true, settings);
	return (Datum) 0;
}

static Topic
topic_of_page(const char *name)
{
	for (Topic topic = 1; topic <= LOAD; topic *= 2)
		if ((topic & WITH_PAGES) && strcmp(topic_name(topic), name) == 0)
			return topic;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("\"%s\" has no page", name),
			errhint("There are pages of %s.", topic_names(WITH_PAGES)));
}

/* The first argument names the answer. */
static const Reply *
answer_as_pages(FunctionCallInfo fcinfo, bool is_split)
{
	Question *question =
		question_new(topic_of_page(PG_ARGISNULL(0) ? "" : argument_string(fcinfo, 0)), false);
	int settings = NewGUCNestLevel();

	question->options.values[OPTION_FORMAT] = "html";
	take_arguments(question, fcinfo, 1);
	if (!is_split)
		option_only_for(question, OPTION_SPLIT, "fairshare_pages");
	else if (!option_given(question, OPTION_SPLIT))
		refuse("split must be the depth of the groups");
	question_settle(question);

	const Answer *answer = answer_for(&question->options);
	const Reply *reply = answer_as(question, answer, AS_HTML);

	if (reply->text.len == 0 && reply->pages.count == 0)
		refuse("%s has no page", answer->function);
	tuplestore_end(reply->rows->result->setResult);
	if (question->files->pile)
		pile_close(question->files->pile);
	AtEOXact_GUC(true, settings);
	return reply;
}

PG_FUNCTION_INFO_V1(fairshare_page);
Datum
fairshare_page(PG_FUNCTION_ARGS)
{
	const Reply *reply = answer_as_pages(fcinfo, false);

	return span_datum((Span){reply->text.data, reply->text.len});
}

PG_FUNCTION_INFO_V1(fairshare_pages);
Datum
fairshare_pages(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Reply *reply = answer_as_pages(fcinfo, true);

	for (int i = 0; i < reply->pages.count; i++)
	{
		rows_text(rows, reply->pages.items[i].file);
		rows_text(rows, reply->pages.items[i].share);
		rows_text(rows, reply->pages.items[i].content);
		rows_emit(rows);
	}
	return (Datum) 0;
}
