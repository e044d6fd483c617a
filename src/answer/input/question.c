#include "answer/input/question.h"

#include "access/xact.h"
#include "utils/fmgrprotos.h"
#include "utils/guc.h"

#include "answer/input/files.h"
#include "common/encoding_sql.h"
#include "common/json_text.h"

#define LONGEST_LENGTH (1000 * 366.0 * SECS_PER_DAY)

Question *
question_new(Topic topic, bool by_command)
{
	Question *question = palloc0(sizeof(Question));

	question->options.topic = topic;
	question->options.by_command = by_command;
	question->files = palloc0(sizeof(Files));
	return question;
}

ErrorData *
take_error(MemoryContext context)
{
	MemoryContextSwitchTo(context);

	ErrorData *error = CopyErrorData();

	FlushErrorState();
	return error;
}

void
raise_about(ErrorData *error, const char *place)
{
	int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	if (category != ERRCODE_OPERATOR_INTERVENTION && category != ERRCODE_INSUFFICIENT_RESOURCES)
		error->message = psprintf("%s: %s", place, error->message);
	ReThrowError(error);
}

static void
change_setting(const Question *question, const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION,
					  question->options.by_command ? GUC_ACTION_LOCAL : GUC_ACTION_SAVE, true, 0,
					  false);
}

TimestampTz
option_time(const Question *question, OptionId id)
{
	const char *text = option(question, id);
	volatile TimestampTz time = 0;

	SPEAKING_OF(option_name(question, id),
				time = DatumGetTimestampTz(DirectFunctionCall3(
					timestamptz_in, CStringGetDatum(text), InvalidOid, Int32GetDatum(-1))));
	if (time < EARLIEST_TIME || time > LATEST_TIME)
		refuse("%s is \"%s\", which is not in the years 1 to 9999", option_name(question, id),
			   text);
	return time;
}

/* A word alone is one of it. A number alone would be seconds, and an m minutes. */
Interval
option_length(const Question *question, OptionId id)
{
	const char *text = option(question, id), *name = option_name(question, id);
	Span unit = span_trim(span_of(text + strspn(text, " 0123456789.")));
	Interval length;

	if (unit.length == 0 || span_is(unit, "m"))
		refuse(
			"%s is \"%s\", which leaves its unit in doubt. Write the word, as in 10min, 7days or 1month.",
			name, text);
	if (!interval_from_text(
			unit.data == text && !strpbrk(text, "0123456789") ? psprintf("1 %s", text) : text,
			&length))
		refuse("%s is \"%s\", which is not a length of time, such as 14d or 3months", name, text);
	if (interval_seconds(&length) <= 0)
		refuse("%s is \"%s\", which is not more than zero", name, text);
	if (interval_seconds(&length) > LONGEST_LENGTH)
		refuse("%s is \"%s\", which is more than 1000 years", name, text);
	return length;
}

/* Compiling a query of one aggregate gains nothing. */
void
question_settle(Question *question)
{
	if (option_given(question, OPTION_TIMEZONE))
		SPEAKING_OF(option_name(question, OPTION_TIMEZONE),
					change_setting(question, "timezone", option(question, OPTION_TIMEZONE)));
	question->now = option_given(question, OPTION_NOW) ? option_time(question, OPTION_NOW)
													   : GetCurrentTransactionStartTimestamp();
	change_setting(question, "jit", "off");
	change_setting(question, "datestyle", "ISO");
	change_setting(question, "intervalstyle", "postgres");
	change_setting(question, "extra_float_digits", "1");
}

Strings
option_items(const Question *question, OptionId id)
{
	const Options *options = &question->options;

	if (!option_given(question, id) && option(question, id))
	{
		Options *defaults = palloc0(sizeof(Options));

		defaults->topic = ~0;
		options_set(defaults, id, option(question, id));
		options = defaults;
	}
	return (Strings){options->items[id].items, options->items[id].count};
}

void
option_only_for(const Question *question, OptionId id, const char *form)
{
	if (option_given(question, id))
		refuse("%s is only for %s", option_name(question, id), form);
}

void
options_only_for(const Question *question, const OptionId *ids, const char *form)
{
	for (; *ids != 0; ids++)
		option_only_for(question, *ids, form);
}

static Strings
usual_statuses(OptionId id)
{
	return option_items(&(Question){0}, id);
}

static bool
lists_status(Strings list, const char *status)
{
	for (int i = 0; i < list.count; i++)
		if (span_is(span_of(list.items[i]), status))
			return true;
	return false;
}

Strings
question_statuses(const Question *question, OptionId id)
{
	OptionId other = id == OPTION_QUEUED ? OPTION_EXECUTING : OPTION_QUEUED;
	Strings usual = usual_statuses(id), own = option_items(question, id);
	Strings all = {new_array(const char *, own.count + usual.count)};
	bool is_whole = false;

	for (int i = 0; i < own.count && option_given(question, id); i++)
	{
		all.items[all.count++] = own.items[i];
		is_whole |= lists_status(usual, own.items[i]);
	}
	for (int i = 0; i < usual.count && !is_whole; i++)
		if (!lists_status(option_items(question, other), usual.items[i]))
			all.items[all.count++] = usual.items[i];
	return all;
}

JobStates
question_states(const Question *question)
{
	return job_states(question_statuses(question, OPTION_EXECUTING),
					  question_statuses(question, OPTION_QUEUED));
}

const StatusLists *
question_lists(const Question *question)
{
	if (!option_given(question, OPTION_EXECUTING) && !option_given(question, OPTION_QUEUED))
		return NULL;

	StatusLists *lists = palloc(sizeof(StatusLists));

	lists->given = question_states(question);
	lists->usual = job_states(usual_statuses(OPTION_EXECUTING), usual_statuses(OPTION_QUEUED));
	return lists;
}

Caller
question_caller(const Question *question)
{
	return question->options.by_command ? CALLER_COMMAND : CALLER_SQL;
}

const char *
column_advice(const Question *question, Role role)
{
	return roles_advice(question_caller(question), ROLE_BIT(role));
}

Roles
question_needed_roles(const Question *question)
{
	Roles needed = 0;

	if (asks_for(question, REPORTS | WAITS | BUDGET | EFFICIENCY | INVOICE))
		needed |= ROLE_BIT(ROLE_SHARE);
	if (asks_for(question, HISTORY | BUDGET | EFFICIENCY | INVOICE) ||
		(asks_for(question, REPORT) && option_given(question, OPTION_PERIOD)))
		needed |= RUN_ROLES;
	if (asks_for(question, WAITS))
		needed |= ROLE_BIT(ROLE_STARTED);
	if (asks_for(question, WAITS | RERUNNERS))
		needed |= ROLE_BIT(ROLE_SUBMITTED);
	if (asks_for(question, CHECK))
		needed |= ROLE_BIT(ROLE_STATUS);
	return needed;
}

const char *
site_advice(const Question *question)
{
	return question->options.by_command ? "--slurm or --site"
										: "a site that fairshare load has stored";
}

/* Returns whether it is new. */
static bool
note_once(Question *question, Sentences *sentences, const char *text)
{
	for (int i = 0; i < sentences->count; i++)
		if (strcmp(sentences->items[i], text) == 0)
			return false;

	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(question));

	*vector_push(*sentences) = pstrdup(text);
	MemoryContextSwitchTo(caller);
	return true;
}

static void add_caveat(Question *question, bool is_common, const char *format, va_list arguments)
	pg_attribute_printf(3, 0);

static void
add_caveat(Question *question, bool is_common, const char *format, va_list arguments)
{
	StringInfoData text;
	int needed = 0;

	initStringInfo(&text);
	do
	{
		va_list copy;

		enlargeStringInfo(&text, needed);
		va_copy(copy, arguments);
		needed = appendStringInfoVA(&text, format, copy);
		va_end(copy);
	} while (needed > 0);

	if (is_common)
		note_once(question, &question->common_caveats, text.data);
	if (note_once(question, &question->caveats, text.data) && !question->is_quiet)
		ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", text.data));
}

void
caveat(Question *question, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_caveat(question, true, format, arguments);
	va_end(arguments);
}

void
private_caveat(Question *question, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_caveat(question, false, format, arguments);
	va_end(arguments);
}

void
caveat_in_detail(Question *question, const char *message, const char *detail)
{
	if (note_once(question, &question->caveats, psprintf("%s: %s", message, detail)))
		ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", message), errdetail("%s", detail));
}

const char *
hidden_warnings_in_words(const Question *question, const char *source)
{
	return psprintf(
		"%s has warnings that may name other shares or their jobs. Ask without %s to see them.",
		source, option_name(question, OPTION_UNDER));
}

/* Most of a reader's warnings name jobs and shares, which may be of others than the one that is asked about. */
static void
take_warning(const ReadOptions *reading, const char *message, bool is_of_column)
{
	Question *question = reading->listener;

	if (is_of_column)
		return caveat(question, "%s", message);

	const char *discreet = hidden_warnings_in_words(question, utf8_message(span_of(reading->file)));

	note_once(question, &question->common_caveats, discreet);
	private_caveat(question, "%s", option_given(question, OPTION_UNDER) ? discreet : message);
}

ReadOptions
question_reading(Question *question, const char *name, OptionId header)
{
	Strings columns = option_items(question, OPTION_COLUMN);
	StringInfoData json;

	json_object_begin(&json);
	json_write_string(&json, "file", name);
	json_write_string(&json, "columns", header < OPTIONS ? option(question, header) : NULL);
	json_write_string(&json, "decimal", option(question, OPTION_DECIMAL));
	json_write_string(&json, "dates", option(question, OPTION_DATES));
	json_write_open(&json, "roles", '{');
	for (int i = 0; i < columns.count; i++)
	{
		Span heading = span_of(columns.items[i]), role = span_split(&heading, '=');

		json_write_span(&json, span_copy(role), heading);
	}
	appendStringInfoChar(&json, '}');

	Span text = utf8_from_server(json_object_finish(&json));
	ReadOptions reading = read_options(json_parse_argument(span_copy(text), "options"),
									   session_timezone, question_caller(question));
	const TextFile *settings = file_of(question, FILE_SCHEDULER_CONFIG);

	if (settings)
		reading.scheduler_config = (Span){settings->content.data, settings->content.len};
	reading.purpose = question->needs.purpose;
	reading.needed = question_needed_roles(question);
	reading.roles.unmet = &question->unmet_choices;
	reading.knows_unit = option_given(question, OPTION_UNIT);
	reading.wants_cpus = option_given(question, OPTION_RESOURCE) ||
						 asks_for(question, INVOICE | EFFICIENCY) || question->needs.named_cpus;
	reading.places_jobs = asks_for(question, FIT | PLANNERS | RERUNNERS) &&
						  reading.purpose != FOR_REPLAY && !option_given(question, OPTION_CPUS);
	reading.resources = question->needs.resources;
	reading.qos = question->needs.qos;
	reading.time_limits = question->needs.time_limits;
	reading.use = question->needs.use;
	reading.needs_use = asks_for(question, EFFICIENCY);
	reading.pyss = reading.runtimes = asks_for(question, RERUNNERS);
	reading.has_now = true;
	reading.now = question->now;
	reading.warn = take_warning;
	reading.listener = question;
	return reading;
}
