#include "common/json.h"

#include "common/jsonapi.h"
#include "common/memory.h"
#include "common/shortest_dec.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/jsonfuncs.h"

/* Nothing that we read nests half this deep. */
#define MAX_NESTING 32

typedef struct TreeParser
{
	JsonNode root; /* holds the document as its one member */
	JsonNode *open[MAX_NESTING + 1];
	JsonNode **tails[MAX_NESTING + 1]; /* where each open node's next member goes */
	int depth;
	const char *key; /* of the object member that comes next */

	/* For json_parse_records */
	const char *records_key;
	JsonRecordReader read;
	void *state;
	MemoryContext caller;
	MemoryContext record_context;
} TreeParser;

void
json_fail(const JsonNode *node, const char *format, ...)
{
	char cause[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);

	/* A long cause was cut, perhaps inside a character. */
	int length = (int) strlen(cause);

	ereport(ERROR, errcode(node->sqlstate),
			errmsg("invalid %s: %.*s", node->subject, pg_mbcliplen(cause, length, length), cause));
}

static JsonNode *
add_node(TreeParser *parser, JsonKind kind, const char *text)
{
	JsonNode *parent = parser->open[parser->depth];
	JsonNode *node = palloc(sizeof(JsonNode));

	CHECK_FOR_INTERRUPTS();
	*node = (JsonNode){
		.kind = kind,
		.key = parent->kind == JSON_OBJECT ? parser->key : parent->key,
		.text = text,
		.subject = parent->subject,
		.sqlstate = parent->sqlstate,
	};
	*parser->tails[parser->depth] = node;
	parser->tails[parser->depth] = &node->next;
	return node;
}

static void
open_node(TreeParser *parser, JsonKind kind)
{
	JsonNode *node = add_node(parser, kind, NULL);

	if (parser->depth == MAX_NESTING)
		json_fail(node, "it is nested too deeply");
	parser->open[++parser->depth] = node;
	parser->tails[parser->depth] = &node->first;
}

static bool
inside_records(const TreeParser *parser)
{
	const char *key = parser->open[parser->depth]->key;

	return parser->depth == 2 && parser->read && key && strcmp(key, parser->records_key) == 0;
}

static JsonActionResult
on_object(void *state)
{
	open_node(state, JSON_OBJECT);
	return JSON_ACTION_DONE;
}

static JsonActionResult
on_array(void *state)
{
	open_node(state, JSON_ARRAY);
	return JSON_ACTION_DONE;
}

static JsonActionResult
on_close(void *state)
{
	((TreeParser *) state)->depth--;
	return JSON_ACTION_DONE;
}

static JsonActionResult
on_key(void *state, char *key, bool isnull)
{
	((TreeParser *) state)->key = key;
	return JSON_ACTION_DONE;
}

static JsonKind
kind_of_scalar(JsonTokenType type)
{
	switch (type)
	{
		case JSON_TOKEN_STRING:
			return JSON_STRING;
		case JSON_TOKEN_NUMBER:
			return JSON_NUMBER;
		case JSON_TOKEN_NULL:
			return JSON_NULL;
		default:
			return JSON_BOOLEAN;
	}
}

static JsonActionResult
on_scalar(void *state, char *token, JsonTokenType type)
{
	add_node(state, kind_of_scalar(type), token);
	return JSON_ACTION_DONE;
}

static JsonActionResult
on_element(void *state, bool isnull)
{
	TreeParser *parser = state;

	if (inside_records(parser))
		MemoryContextSwitchTo(parser->record_context);
	return JSON_ACTION_DONE;
}

static JsonActionResult
on_element_end(void *state, bool isnull)
{
	TreeParser *parser = state;

	if (inside_records(parser))
	{
		JsonNode *array = parser->open[parser->depth];

		parser->read(array->first, parser->state);
		MemoryContextSwitchTo(parser->caller);
		array->first = NULL;
		parser->tails[parser->depth] = &array->first;
		MemoryContextReset(parser->record_context);
	}
	return JSON_ACTION_DONE;
}

static const JsonNode *
parse(TreeParser *parser, const char *text, const char *subject, int sqlstate)
{
	JsonSemAction actions = {
		.semstate = parser,
		.object_start = on_object,
		.object_end = on_close,
		.array_start = on_array,
		.array_end = on_close,
		.object_field_start = on_key,
		.array_element_start = on_element,
		.array_element_end = on_element_end,
		.scalar = on_scalar,
	};

	parser->root = (JsonNode){.kind = JSON_ARRAY, .subject = subject, .sqlstate = sqlstate};
	parser->open[0] = &parser->root;
	parser->tails[0] = &parser->root.first;
	pg_parse_json_or_ereport(make_json_lexer(text, strlen(text), GetDatabaseEncoding()), &actions);
	return parser->root.first;
}

const JsonNode *
json_parse_value(const char *text, const char *type)
{
	return parse(&(TreeParser){0}, text, type, ERRCODE_INVALID_TEXT_REPRESENTATION);
}

const JsonNode *
json_parse_argument(const char *text, const char *subject)
{
	return parse(&(TreeParser){0}, text, subject, ERRCODE_INVALID_PARAMETER_VALUE);
}

const JsonNode *
json_parse_records(const char *text, const char *type, const char *key, JsonRecordReader read,
				   void *state)
{
	TreeParser parser = {
		.records_key = key,
		.read = read,
		.state = state,
		.caller = CurrentMemoryContext,
		.record_context = scratch_context(),
	};
	const JsonNode *document = parse(&parser, text, type, ERRCODE_INVALID_TEXT_REPRESENTATION);

	MemoryContextDelete(parser.record_context);
	return document;
}

void
json_parse_list(const char *text, const char *type, const char *key, JsonRecordReader read,
				void *state)
{
	const JsonNode *records = NULL;

	json_members(json_parse_records(text, type, key, read, state), (const char *[]){key, NULL}, 1,
				 &records);
	json_expect(records, JSON_ARRAY);
}

static void
report_unknown_key(const JsonNode *member, const char *const *keys)
{
	StringInfoData known;

	initStringInfo(&known);
	for (int i = 0; keys[i]; i++)
		appendStringInfo(&known, "%s%s", i > 0 ? ", " : "", keys[i]);
	json_fail(member, "unknown key \"%.*s\" (valid keys: %s)",
			  pg_mbcliplen(member->key, (int) strlen(member->key), 100), member->key,
			  keys[0] ? known.data : "none");
}

void
json_members(const JsonNode *object, const char *const *keys, int required,
			 const JsonNode **members)
{
	int count = 0;

	while (keys[count])
		members[count++] = NULL;

	json_foreach(member, json_expect(object, JSON_OBJECT))
	{
		int i = 0;

		while (i < count && strcmp(keys[i], member->key) != 0)
			i++;
		if (i == count)
			report_unknown_key(member, keys);
		if (members[i])
			json_fail(member, "key \"%s\" is given twice", member->key);
		members[i] = member;
	}
	for (int i = 0; i < required; i++)
		if (members[i] == NULL)
			json_fail(object, "key \"%s\" is missing", keys[i]);
}

const JsonNode *
json_member(const JsonNode *object, const char *key)
{
	json_foreach(member, json_expect(object, JSON_OBJECT))
		if (strcmp(member->key, key) == 0)
			return member;
	return NULL;
}

void
json_elements(const JsonNode *array, int count, const JsonNode **elements)
{
	const JsonNode *next = json_expect(array, JSON_ARRAY)->first;
	int found = 0;

	for (; next && found < count; next = next->next)
		elements[found++] = next;
	if (next || found < count)
		json_fail(array, "\"%s\" needs an array of %d values here", array->key, count);
}

const JsonNode *
json_expect(const JsonNode *node, JsonKind kind)
{
	static const char *const kinds[] = {"null",		"true or false", "a number",
										"a string", "an array",		 "an object"};

	if (node->kind == kind)
		return node;

	const char *found = node->text ? node->text : kinds[node->kind];

	if (node->kind == JSON_STRING)
		found = quoted(span_of(found));
	if (node->key)
		json_fail(node, "\"%s\" needs %s, not %s", node->key, kinds[kind], found);
	json_fail(node, "expected %s, not %s", kinds[kind], found);
}

const char *
json_string(const JsonNode *node)
{
	return json_expect(node, JSON_STRING)->text;
}

const char *
json_string_or_null(const JsonNode *node)
{
	return json_given(node) ? json_string(node) : NULL;
}

Strings
json_strings(const JsonNode *node)
{
	VECTOR(const char *) strings = {0};

	json_foreach(element, json_expect(node, JSON_ARRAY))
		*vector_push(strings) = json_string_or_null(element);
	return (Strings){strings.items, strings.count};
}

bool
json_boolean(const JsonNode *node)
{
	return json_expect(node, JSON_BOOLEAN)->text[0] == 't';
}

bool
json_flag(const JsonNode *node)
{
	return json_given(node) && json_boolean(node);
}

double
json_float(const JsonNode *node)
{
	double value = strtod(json_expect(node, JSON_NUMBER)->text, NULL);

	if (!isfinite(value))
		json_fail(node, "\"%s\" is out of range: %s", node->key, node->text);
	return value + 0.0; /* -0 is 0 */
}

double
json_amount(const JsonNode *node)
{
	double value = json_float(node);

	if (value < 0)
		json_fail(node, "\"%s\" is negative: %s", node->key, node->text);
	return value;
}

int64
json_integer(const JsonNode *node)
{
	char *end;

	errno = 0;

	int64 value = strtoll(json_expect(node, JSON_NUMBER)->text, &end, 10);

	if (*end == '.')
		end += 1 + strspn(end + 1, "0");
	if (errno != 0 || *end != '\0')
		json_fail(node, "\"%s\" needs a whole number in the range of bigint, not %s", node->key,
				  node->text);
	return value;
}

int64
json_integer_within(const JsonNode *node, int64 least, int64 most)
{
	int64 value = json_integer(node);

	if (value < least || value > most)
		json_fail(node, "%s is out of range for \"%s\"", node->text, node->key);
	return value;
}

int
json_plain_length(const char *string)
{
	int length = 0;

	while ((uint8) string[length] >= ' ' && string[length] != '"' && string[length] != '\\')
		length++;
	return length;
}

/* Before PostgreSQL 18, escape_json makes a call for each byte. */
void
json_write_quoted(StringInfo out, const char *string)
{
	if (string == NULL)
	{
		appendStringInfoString(out, "null");
		return;
	}

	int length = json_plain_length(string);

	if (string[length] != '\0')
	{
		escape_json(out, string);
		return;
	}
	enlargeStringInfo(out, length + 2);

	char *place = out->data + out->len;

	place[0] = '"';
	memcpy(place + 1, string, length);
	memcpy(place + 1 + length, "\"", 2);
	out->len += length + 2;
}

void
json_write_key(StringInfo out, const char *key)
{
	CHECK_FOR_INTERRUPTS();
	if (out->len > 0 && out->data[out->len - 1] != '{' && out->data[out->len - 1] != '[')
		appendStringInfoCharMacro(out, ',');
	if (key)
	{
		json_write_quoted(out, key);
		appendStringInfoCharMacro(out, ':');
	}
}

void
json_write_open(StringInfo out, const char *key, char bracket)
{
	json_write_key(out, key);
	appendStringInfoChar(out, bracket);
}

void
json_write_string(StringInfo out, const char *key, const char *value)
{
	json_write_key(out, key);
	json_write_quoted(out, value);
}

/* Always the shortest digits that read back exactly, whatever extra_float_digits says. */
void
json_write_float(StringInfo out, const char *key, double value)
{
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];

	json_write_key(out, key);
	appendBinaryStringInfo(out, digits, double_to_shortest_decimal_bufn(value, digits));
}

void
json_write_integer(StringInfo out, const char *key, int64 value)
{
	char digits[MAXINT8LEN + 1];

	json_write_key(out, key);
	appendBinaryStringInfo(out, digits, pg_lltoa(value, digits));
}

void
json_write_true(StringInfo out, const char *key)
{
	json_write_key(out, key);
	appendStringInfoString(out, "true");
}
