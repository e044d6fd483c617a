#include "answer/output/alerts.h"

#include "common/encoding_sql.h"

#define MOST_FIELDS 3
#define MOST_OVER 10

static const char special[] = "\\\b\f\n\r\t\v", escaped[] = "\\bfnrtv";

struct AlertLog
{
	Reply *reply;
	NameTable earlier; /* by line, in UTF-8; the payload is whether it is claimed */
	bool is_whole;	   /* the output has all alerts, as a file or a page must */
	bool has_any;
	bool has_news;
};

AlertLog *
alerts_begin(Reply *reply)
{
	const TextFile *state = file_of(reply->question, FILE_STATE);
	AlertLog *log = palloc0(sizeof(AlertLog));

	log->reply = reply;
	log->is_whole = option_given(reply->question, OPTION_TO_FILE) || reply->form == AS_HTML ||
					reply->form == AS_PROMETHEUS;
	name_table_init(&log->earlier, sizeof(bool));
	for (Span rest = state ? (Span){state->content.data, state->content.len} : (Span){0};
		 rest.data;)
	{
		Span line = span_split(&rest, '\n');

		CHECK_FOR_INTERRUPTS();
		if (line.length > 0)
			name_table_enter(&log->earlier, line);
	}
	reply->is_alarm = true;
	return log;
}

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
			if (*from == '\\' && from[1] != '\0' && strchr(escaped, from[1]))
				*to++ = special[strchr(escaped, *++from) - escaped];
			else
				*to++ = *from;
		*to = '\0';
		fields.items[fields.count++] = field;
	}
	return fields;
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

	appendStringInfo(&log->reply->alerts, "%s\n", line_of(fields).data);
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
		appendStringInfo(&log->reply->alerts, "%s\n", line_of(fields).data);
	*is_claimed = true;
	return true;
}

/* With a doubt and no alert, the command keeps the state as it is. */
void
alerts_end(AlertLog *log, AlertOver over_in_words, const char *all_clear)
{
	Reply *reply = log->reply;
	bool is_file = option_given(reply->question, OPTION_TO_FILE);
	bool tells = reply->form == AS_TEXT && !is_file;
	int over = 0;

	if (!log->has_any)
		resetStringInfo(&reply->alerts);
	for (int i = 0; i < log->earlier.entries.count && reply->alert_doubt == NULL; i++)
	{
		const NameEntry *entry = log->earlier.entries.items[i];

		if (*(bool *) name_payload(&log->earlier, entry))
			continue;
		if (++over <= MOST_OVER && tells && log->has_any)
			print_sentence(reply, over_in_words(fields_of(name_table_name(&log->earlier, entry))));
	}
	if (tells && over > 0 && !log->has_any)
		print_sentence(reply, all_clear);
	else if (tells && over > MOST_OVER)
		print_sentence(reply, psprintf("The same goes for %d more.", over - MOST_OVER));
	reply->is_silent = !is_file && !log->has_news && over == 0;
}
