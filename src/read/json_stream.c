#include "read/json_stream.h"

/* The keys of lists, by JsonPlace.list. Those after them only show that an object is a document. */
static const char *const keys[] = {
	"",		  "",	   "jobs",	 "nodes",	 "partitions", "associations", "qos",
	"shares", "sinfo", "errors", "warnings", "meta",	   "last_update",  "last_backfill"};

#define BARE_LIST 1 /* an array that is the whole file */
#define LAST_LIST 9 /* "errors" */

static int
key_number(Span key)
{
	/* So sacctmgr spells it in 23.02. */
	if (span_equal(key, span_of("QOS")))
		key = span_of("qos");
	for (int i = BARE_LIST + 1; i < (int) lengthof(keys); i++)
		if (span_equal(key, span_of(keys[i])))
			return i;
	return 0;
}

static Span
after(Span text, int length)
{
	return (Span){text.data + length, text.length - length};
}

/* Commas and colons only separate, and files that were joined each bring a byte order mark. */
static Span
after_gap(Span text)
{
	while (text.length > 0)
		if (is_blank(text.data[0]) || text.data[0] == ',' || text.data[0] == ':')
			text = after(text, 1);
		else if (!span_skip(&text, BYTE_ORDER_MARK))
			break;
	return text;
}

/* These two give 0 if the text ends too soon. */
static int
string_length(Span text)
{
	for (int i = 1; i < text.length; i++)
		if (text.data[i] == '"')
			return i + 1;
		else if (text.data[i] == '\\')
			i++;
	return 0;
}

/* It only finds the value's end. The server's parser checks what is read. */
static int
value_length(Span text)
{
	int depth = 0;

	for (int i = 0; i < text.length; i++)
	{
		char letter = text.data[i];

		if (letter == '"')
		{
			int length = string_length(after(text, i));

			CHECK_FOR_INTERRUPTS();
			if (length == 0)
				return 0;
			if (depth == 0)
				return i + length;
			i += length - 1;
		}
		else if (letter == '{' || letter == '[')
			depth++;
		else if (depth == 0 && i > 0 && (letter == ',' || letter == '}' || letter == ']'))
			return i;
		else if ((letter == '}' || letter == ']') && --depth <= 0)
			return i + 1;
	}
	return 0;
}

static void
move_to(Lines *lines, Span rest)
{
	for (const char *at = lines->rest.data; (at = memchr(at, '\n', rest.data - at)) != NULL; at++)
		lines->number++;
	lines->rest = rest;
	lines->newline = NULL;
	lines->current = lines->number + 1;
}

static void __attribute__((noreturn)) refuse_end(void)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("the JSON stops before its end"),
			errhint("Was the file cut short?"));
}

static bool
wait_for_more(Lines *lines)
{
	if (!lines->partial)
		refuse_end();
	lines->starved = true;
	return false;
}

/* A piece may stop inside a byte order mark. */
static bool
is_unfinished(const Lines *lines, Span rest)
{
	return rest.length == 0 || (lines->partial && rest.length < (int) strlen(BYTE_ORDER_MARK) &&
								rest.data[0] == BYTE_ORDER_MARK[0]);
}

bool
json_stream_begins(Lines *lines)
{
	Span rest = after_gap(lines->rest);

	if (!is_unfinished(lines, rest))
	{
		const char *next = rest.data[0] == '{' ? "\"" : "{]";

		if (rest.data[0] != '{' && rest.data[0] != '[')
			return false;
		rest = span_trim(after(rest, 1));
		if (rest.length > 0)
			return rest.data[0] != '\0' && strchr(next, rest.data[0]) != NULL;
	}
	lines->starved = lines->partial;
	return false;
}

static void __attribute__((noreturn)) refuse_text(Span text, const char *expected)
{
	text.length = Min(text.length, 1);
	refuse_file("the JSON has %s where %s is due", quoted(text), expected);
}

static bool
take_object(Lines *lines, const char *list, JsonRecord *record)
{
	Span text = {lines->rest.data, value_length(lines->rest)};

	if (lines->rest.data[0] != '{')
		refuse_text(lines->rest, "an object");
	if (text.length == 0)
		return wait_for_more(lines);

	int64 first_line = lines->current;

	*record = (JsonRecord){list, json_parse_value(span_copy(text), "record")};
	move_to(lines, after(lines->rest, text.length));
	lines->current = first_line;
	return true;
}

/* The number of the key that `text` begins with, and the text from its value on; empty if that has not come. */
static Span
take_key(Span text, int *number)
{
	int length = text.length > 0 && text.data[0] == '"' ? string_length(text) : 0;

	*number = length > 0 ? key_number((Span){text.data + 1, length - 2}) : 0;
	if (text.length > 0 && text.data[0] != '"')
		return text;
	return length > 0 ? after_gap(after(text, length)) : (Span){0};
}

static bool
open_list(Lines *lines, JsonPlace *place, Span list, int number, JsonRecord *record)
{
	move_to(lines, after(list, 1));
	place->list = number;
	*record = (JsonRecord){keys[number]};
	return true;
}

static bool
take_member(Lines *lines, JsonPlace *place, JsonRecord *record)
{
	int number;

	if (lines->rest.data[0] != '"')
		refuse_text(lines->rest, "a key");

	Span value = take_key(lines->rest, &number);
	bool names_list = number > 0 && number <= LAST_LIST;

	if (value.length == 0)
		return wait_for_more(lines);
	if (names_list && value.data[0] == '[')
		return open_list(lines, place, value, number, record);

	/* sshare has its list one level down. */
	if (names_list && value.data[0] == '{' && place->documents == 1)
	{
		place->documents++;
		move_to(lines, after(value, 1));
	}
	else if (value_length(value) == 0)
		return wait_for_more(lines);
	else
		move_to(lines, after(value, value_length(value)));
	return false;
}

static bool
take_at_top(Lines *lines, JsonPlace *place, JsonRecord *record)
{
	int number;

	if (lines->rest.data[0] == '[')
		return open_list(lines, place, lines->rest, BARE_LIST, record);
	if (lines->rest.data[0] != '{')
		refuse_text(lines->rest, "an object");
	if (take_key(after_gap(after(lines->rest, 1)), &number).length == 0)
		return wait_for_more(lines);
	if (number == 0)
		return take_object(lines, "", record);
	place->documents = 1;
	move_to(lines, after(lines->rest, 1));
	return false;
}

bool
json_stream_take(Lines *lines, JsonPlace *place, JsonRecord *record)
{
	bool in_list = place->list > 0 && place->list <= LAST_LIST;

	CHECK_FOR_INTERRUPTS();
	move_to(lines, after_gap(lines->rest));
	if (is_unfinished(lines, lines->rest))
	{
		lines->starved = lines->partial;
		return false;
	}
	if (in_list && span_skip(&lines->rest, "]"))
		place->list = 0;
	else if (in_list)
		return take_object(lines, keys[place->list], record);
	else if (place->documents <= 0)
		return take_at_top(lines, place, record);
	else if (span_skip(&lines->rest, "}"))
		place->documents--;
	else
		return take_member(lines, place, record);
	return false;
}

void
json_stream_close(Lines *lines, const JsonPlace *place)
{
	lines->current = 0;
	if (place->documents != 0 || place->list != 0)
		refuse_end();

	/* The last line may have no end. */
	lines->number++;
}

const JsonNode *
json_at(const JsonNode *node, const char *path)
{
	while (node && *path)
	{
		size_t length = strcspn(path, ".");
		const JsonNode *member = node->kind == JSON_OBJECT ? node->first : NULL;

		while (member && (member->key[0] != path[0] || strncmp(member->key, path, length) != 0 ||
						  member->key[length] != '\0'))
			member = member->next;
		node = member;
		path += path[length] == '.' ? length + 1 : length;
	}
	return json_given(node) ? node : NULL;
}
