/*
 * How the command asks. In one transaction it puts its question, sends each kind of file that it is then
 * asked for, and takes the reply.
 */
#include "answer/answers.h"

#include "utils/lsyscache.h"

#include "answer/efficiencies.h"
#include "common/arguments_sql.h"
#include "common/progress.h"

typedef struct Conversation
{
	MemoryContext context;
	MemoryContextCallback on_end;
	Question *question;
	const Answer *answer;
	bool is_sound; /* no step has failed half way */
} Conversation;

static Conversation *conversation;

static void
forget(void *ended)
{
	if (conversation == ended)
		conversation = NULL;
	progress_send(false);
}

/* Returns the memory context of the caller, for end_step. */
static MemoryContext
begin_step(void)
{
	if (conversation == NULL || !conversation->is_sound)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("no question is open"),
				errhint("Call fairshare_ask earlier in the same transaction."));
	conversation->is_sound = false;
	return MemoryContextSwitchTo(conversation->context);
}

static Datum
end_step(MemoryContext caller)
{
	conversation->is_sound = true;
	MemoryContextSwitchTo(caller);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(fairshare_ask);
Datum
fairshare_ask(PG_FUNCTION_ARGS)
{
	if (conversation)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("a transaction has only one question"));

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	MemoryContextSwitchTo(scratch_context());
	conversation = palloc0(sizeof(Conversation));
	*conversation = (Conversation){CurrentMemoryContext, {forget, conversation}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &conversation->on_end);

	Question *question = conversation->question =
		question_new(topic_named(argument_string(fcinfo, 0)), true);

	options_read(&question->options, json_parse_argument(argument_string(fcinfo, 1), "options"));
	question->subject = argument_string(fcinfo, 2);
	question->schema = get_func_namespace(fcinfo->flinfo->fn_oid);
	question_settle(question);
	conversation->answer = answer_for(&question->options);
	progress_send(true);
	return end_step(caller);
}

static void
rows_epoch(Rows *rows, TimestampTz time)
{
	rows_put(rows, Float8GetDatum(seconds_between(SetEpochTimestamp(), time)),
			 !TIMESTAMP_NOT_FINITE(time));
}

PG_FUNCTION_INFO_V1(fairshare_next);
Datum
fairshare_next(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	MemoryContext caller = begin_step();
	Question *question = conversation->question;
	FileKind kind = answer_prepare(question, conversation->answer);

	if (kind != FILE_KINDS)
	{
		Period window = kind == FILE_STEPS ? steps_window(question) : question->needs.window;

		rows_text(rows, file_kind_names[kind]);
		rows_put(rows, BoolGetDatum(file_is_required(question, kind)), true);
		rows_epoch(rows, window.start);
		rows_epoch(rows, window.end);
		rows_emit(rows);
	}
	return end_step(caller);
}

PG_FUNCTION_INFO_V1(fairshare_take);
Datum
fairshare_take(PG_FUNCTION_ARGS)
{
	const char *name = argument_string(fcinfo, 0);
	Span piece = argument_span(fcinfo, 1);
	MemoryContext caller = begin_step();

	files_take(conversation->question, name, piece, PG_GETARG_BOOL(2));
	return end_step(caller);
}

PG_FUNCTION_INFO_V1(fairshare_caveat);
Datum
fairshare_caveat(PG_FUNCTION_ARGS)
{
	MemoryContext caller = begin_step();

	files_note(conversation->question, argument_string(fcinfo, 0));
	return end_step(caller);
}

static void
emit_document(Rows *rows, const Document *document, const Reply *reply)
{
	rows_text(rows, document->file);
	rows_text(rows, document->share);
	rows_text(rows, document->content);
	rows_text(rows, reply->is_alarm ? reply->alerts.data : NULL);
	rows_text(rows, reply->alert_doubt);
	rows_emit(rows);
}

/* This ends the conversation. */
PG_FUNCTION_INFO_V1(fairshare_reply);
Datum
fairshare_reply(PG_FUNCTION_ARGS)
{
	static const char *const forms[] = {"text", "csv", "json", "html", "prometheus", NULL};
	Rows *rows = rows_begin(fcinfo);
	MemoryContext caller = begin_step();
	Question *question = conversation->question;
	Reply *reply = answer_as(question, conversation->answer,
							 choose("format", option(question, OPTION_FORMAT), forms));

	for (int i = 0; i < reply->pages.count; i++)
		emit_document(rows, &reply->pages.items[i], reply);
	if (reply->pages.count == 0)
		emit_document(rows, &(Document){.content = reply_finish(reply)}, reply);
	tuplestore_end(reply->rows->result->setResult);
	if (question->files->pile)
		pile_close(question->files->pile);
	MemoryContextSwitchTo(caller);
	return (Datum) 0;
}
