#include "answer/output/alerts.h"

#include "answer/input/selection.h"
#include "common/encoding_sql.h"

#define MOST_FIELDS 5
#define MOST_OVER 10

/* Of a line that 0.2.0 wrote: a share, and perhaps a resource and a partition or QOS. */
#define MOST_OLD_FIELDS 3

/* No other field can begin so. */
#define QUESTION_MARK "\t\\# "

/* What COPY escapes, and the letter that it has for each. */
static const char special[] = "\\\b\f\n\r\t\v";
static const char escaped[] = "\\bfnrtv";

struct AlertLog
{
	Reply *reply;
	const char *question; /* as it ends each line */
	NameTable earlier;	  /* by line without that, in UTF-8; the payload is whether it is claimed */
	StringInfoData unasked; /* the lines of the state that this run does not ask about */
	bool is_whole;			/* the output has all alerts, as a file or a page must */
	bool has_any;
	bool has_news;
	int hidden;			 /* by the option `depth` */
	bool knew_of_hidden; /* the last run told of some */
};

static Span
line_of(Strings fields)
{
	StringInfoData line;

	initStringInfo(&line);
	for (int i = 0; i < fields.count; i++)
	{
		if (i > 0)
			appendStringInfoChar(&line, '\t');
		for (const char *next = fields.items[i] ? fields.items[i] : ""; *next; next++)
			if (strchr(special, *next))
				appendStringInfo(&line, "\\%c", escaped[strchr(special, *next) - special]);
			else
				appendStringInfoChar(&line, *next);
	}
	return (Span){line.data, line.len};
}

static Strings
fields_of(Span line)
{
	Strings fields = {new_array(const char *, MOST_FIELDS)};

	while (line.data && fields.count < MOST_FIELDS)
	{
		char *field = utf8_message(span_split(&line, '\t')), *to = field;

		for (const char *from = field; *from; from++)
		{
			const char *letter = *from == '\\' && from[1] != '\0' ? strchr(escaped, from[1]) : NULL;

			if (letter)
			{
				*to++ = special[letter - escaped];
				from++;
			}
			else
				*to++ = *from;
		}
		*to = '\0';
		fields.items[fields.count++] = field;
	}
	return fields;
}

static bool
is_asked_about(const Question *question, const AlertScope *scope, Strings fields)
{
	const ShareTree *tree = scope->tree;
	Span under = span_of(option(question, OPTION_UNDER));
	int share = share_find(tree, span_of(fields.items[0]));

	if (scope->resources && fields.count > 1 && !counting_find(scope->resources, fields.items[1]))
		return false;
	if (share == NO_SHARE)
		return under.data == NULL;
	if (under.data && !share_is_within(tree, share, share_find(tree, under)))
		return false;
	return tree->nodes[share].depth <= option_number(question, OPTION_DEPTH);
}

/* The line of the state for alerts that the option `depth` hides. */
static const char *
line_of_hidden(const AlertLog *log, const char *depth)
{
	return psprintf("(some)%s, below depth %s", log->question, depth);
}

/* A run of the whole tree finds those again, whatever its own depth. */
static bool
outdates_hidden(const AlertLog *log, Span line)
{
	Span start = utf8_from_server(span_of(line_of_hidden(log, "")));

	return !option_given(log->reply->question, OPTION_UNDER) && line.length > start.length &&
		   memcmp(line.data, start.data, start.length) == 0;
}

/* A line of 0.2.0 names no question, and is taken to be of this one. */
static void
recall(AlertLog *log, const AlertScope *scope, Span line)
{
	const char *text = span_copy(line), *mark = strstr(text, QUESTION_MARK);
	Span alert = {text, mark ? (int) (mark - text) : line.length};
	const char *hidden = line_of_hidden(log, option(log->reply->question, OPTION_DEPTH));

	if (span_equal(line, utf8_from_server(span_of(hidden))))
		log->knew_of_hidden = true;
	else if (outdates_hidden(log, line))
		return;
	else if (mark && !span_equal(span_of(mark), utf8_from_server(span_of(log->question))))
		appendStringInfo(&log->unasked, "%s\n", utf8_message(line));
	else if (!is_asked_about(log->reply->question, scope, fields_of(alert)))
		appendStringInfo(&log->unasked, "%s%s\n", utf8_message(alert), log->question);
	else
		name_table_enter(&log->earlier, alert);
}

static void __attribute__((noreturn)) refuse_state(const Question *question)
{
	refuse("\"%s\" is no file of %s, and is left as it is. Name a new file.",
		   option(question, OPTION_STATE), option_name(question, OPTION_STATE));
}

/* Only a partition or a QOS could be a number, as a table's amounts and weights are. */
static bool
could_be_old_alert(const Question *question, Strings fields)
{
	for (int i = 1; i < fields.count && !option_given(question, OPTION_BY); i++)
		if (fields.items[i][strspn(fields.items[i], "0123456789.,")] == '\0')
			return false;
	return fields.count <= MOST_OLD_FIELDS;
}

/*
 * The file will be replaced, so it must be a state. A line of 0.2.0 has no mark, and its share may have gone. So
 * such lines are taken for another file's if more of them look like a table, settings or prose than name a share.
 */
static void
check_state(const Question *question, const ShareTree *tree, Span rest)
{
	int known = 0, odd = 0;

	while (rest.data)
	{
		Span line = span_split(&rest, '\n');

		CHECK_FOR_INTERRUPTS();
		if (line.length == 0 || span_contains(line, QUESTION_MARK))
			continue;

		Strings fields = fields_of(line);

		if (span_contains(line, "\r") || !could_be_old_alert(question, fields))
			refuse_state(question);
		if (share_find(tree, span_of(fields.items[0])) != NO_SHARE)
			known++;
		else if (strpbrk(fields.items[0], " ,;|=\"#<[{") || fields.items[0][0] == '\0')
			odd++;
	}
	if (odd > known)
		refuse_state(question);
}

AlertLog *
alerts_begin(Reply *reply, AlertScope scope)
{
	const Question *question = reply->question;
	const TextFile *state = file_of(question, FILE_STATE);
	const char *selection = selection_in_words(question, (JobGroup){OPTIONS});
	const char *asked = psprintf("%s, for %s", scope.figures, selection ? selection : "all jobs");
	AlertLog *log = palloc0(sizeof(AlertLog));

	log->reply = reply;
	log->question = psprintf(QUESTION_MARK "%s", line_of((Strings){&asked, 1}).data);
	log->is_whole = option_given(question, OPTION_TO_FILE) || reply->form == AS_HTML ||
					reply->form == AS_PROMETHEUS;
	name_table_init(&log->earlier, sizeof(bool));
	initStringInfo(&log->unasked);

	Span rest = state ? (Span){state->content.data, state->content.len} : (Span){0};

	check_state(question, scope.tree, rest);
	while (rest.data)
	{
		Span line = span_split(&rest, '\n');

		CHECK_FOR_INTERRUPTS();
		if (line.length > 0)
			recall(log, &scope, line);
	}
	reply->is_alarm = true;
	return log;
}

static void
store(const AlertLog *log, Strings fields)
{
	appendStringInfo(&log->reply->alerts, "%s%s\n", line_of(fields).data, log->question);
}

/* NULL if the last run did not have it. */
static bool *
claim_on(const AlertLog *log, Strings fields)
{
	if (log->earlier.entries.count == 0)
		return NULL;

	const NameEntry *entry = name_table_find(&log->earlier, utf8_from_server(line_of(fields)));

	return entry ? name_payload(&log->earlier, entry) : NULL;
}

bool
alerts_claim(AlertLog *log, Strings fields)
{
	bool *is_claimed = claim_on(log, fields);

	if (is_claimed)
		*is_claimed = true;
	return is_claimed != NULL;
}

bool
alerts_raise(AlertLog *log, Strings fields, bool was_told)
{
	bool is_news = !alerts_claim(log, fields) && !was_told;

	store(log, fields);
	log->has_any = true;
	log->has_news |= is_news;
	return is_news || log->is_whole;
}

bool
alerts_keep(AlertLog *log, Strings fields)
{
	bool *is_claimed = claim_on(log, fields);

	if (is_claimed == NULL)
		return false;
	if (!*is_claimed)
		store(log, fields);
	*is_claimed = true;
	return true;
}

static void
tell_over(const AlertLog *log, const char *sentence)
{
	const char *selection = selection_in_words(log->reply->question, (JobGroup){OPTIONS});

	print_sentence(log->reply, selection && log->unasked.len > 0
								   ? psprintf("For %s: %s", selection, sentence)
								   : sentence);
}

void
alerts_hide(AlertLog *log, int count)
{
	log->hidden += count;
}

/* With a state they are told of once, and then only beside other news. */
static void
tell_hidden(const AlertLog *log)
{
	Reply *reply = log->reply;
	Question *question = reply->question;
	const char *depth = option(question, OPTION_DEPTH);

	if (log->knew_of_hidden && reply->is_silent && !log->is_whole)
		return;
	private_caveat(question, "%s %s hides %d %s of deeper shares",
				   option_name(question, OPTION_DEPTH), depth, log->hidden,
				   log->hidden == 1 ? "alert" : "alerts");
	if (reply->form == AS_TEXT && !log->has_any && log->is_whole)
		print_sentence(reply, psprintf("There is no alert down to depth %s.", depth));
}

/* With a doubt and no alert, the command keeps the state as it is. */
void
alerts_end(AlertLog *log, AlertOver over_in_words, const char *all_clear)
{
	Reply *reply = log->reply;
	bool is_file = option_given(reply->question, OPTION_TO_FILE);
	bool tells = reply->form == AS_TEXT && !is_file;
	bool is_clear = !log->has_any && log->unasked.len == 0 && log->hidden == 0;
	int over = 0;

	if (log->hidden > 0)
		appendStringInfo(&log->unasked, "%s\n",
						 line_of_hidden(log, option(reply->question, OPTION_DEPTH)));
	if (!log->has_any)
		resetStringInfo(&reply->alerts);
	if (log->unasked.len > 0)
		appendStringInfo(&reply->alerts, "\n%s", log->unasked.data);
	for (int i = 0; i < log->earlier.entries.count && reply->alert_doubt == NULL; i++)
	{
		const NameEntry *entry = log->earlier.entries.items[i];

		if (*(bool *) name_payload(&log->earlier, entry))
			continue;
		over++;
		if (over <= MOST_OVER && tells && !is_clear)
			tell_over(log, over_in_words(fields_of(name_table_name(&log->earlier, entry))));
	}
	if (tells && over > 0 && is_clear)
		print_sentence(reply, all_clear);
	else if (tells && over > MOST_OVER)
		print_sentence(reply, psprintf("The same goes for %d more.", over - MOST_OVER));
	if (log->earlier.entries.count == 0)
		reply->alert_doubt = NULL;
	reply->is_silent = !is_file && !log->has_news && over == 0;
	if (log->hidden > 0)
		tell_hidden(log);
}
