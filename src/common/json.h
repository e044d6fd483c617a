/*
 * Reading and writing the JSON of text forms and options. The server's parser does the reading;
 * this turns its events into a small tree and checks keys and types, with errors that say where.
 */
#ifndef FAIRSHARE_JSON_H
#define FAIRSHARE_JSON_H

#include "common/text.h"

typedef enum JsonKind
{
	JSON_NULL,
	JSON_BOOLEAN,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
} JsonKind;

typedef struct JsonNode
{
	JsonKind kind;
	const char *key;		/* its own, or that of the array it is in; NULL at the top */
	const char *text;		/* a scalar's */
	struct JsonNode *first; /* an array's or object's members, linked by next */
	struct JsonNode *next;
	const char *subject; /* for errors: "invalid <subject>: ..." */
	int sqlstate;
} JsonNode;

#define json_foreach(member, node)                                                                 \
	for (const JsonNode *(member) = (node)->first; (member) != NULL; (member) = (member)->next)

/* Parse the text form of a type, or an argument. */
extern const JsonNode *json_parse_value(const char *text, const char *type);
extern const JsonNode *json_parse_argument(const char *text, const char *subject);

/*
 * Parse a text form too large to hold as a tree: an object with an array under `key`. Each element
 * is passed to `read` and then freed, so the array in the result is empty. So is whatever `read`
 * allocated in the current memory context: a builder keeps its rows in a context of its own.
 */
typedef void (*JsonRecordReader)(const JsonNode *record, void *state);
extern const JsonNode *json_parse_records(const char *text, const char *type, const char *key,
										  JsonRecordReader read, void *state);

/* Parse one that has nothing beside the array. */
extern void json_parse_list(const char *text, const char *type, const char *key,
							JsonRecordReader read, void *state);

/*
 * Find an object's members by `keys`, which ends in NULL. The first `required` keys must be there;
 * any other that is absent gives NULL. An unknown or repeated key is an error.
 */
extern void json_members(const JsonNode *object, const char *const *keys, int required,
						 const JsonNode **members);

/* One member of an object that may have any others: the first with that key, or NULL. */
extern const JsonNode *json_member(const JsonNode *object, const char *key);

/* The elements of an array that must have exactly `count`. */
extern void json_elements(const JsonNode *array, int count, const JsonNode **elements);

/* Whether the member is there and not null. */
static inline bool
json_given(const JsonNode *node)
{
	return node != NULL && node->kind != JSON_NULL;
}

/* As json_member, but null counts as absent. */
static inline const JsonNode *
json_given_member(const JsonNode *object, const char *key)
{
	const JsonNode *member = json_member(object, key);

	return json_given(member) ? member : NULL;
}

/* Each of these raises an error if the node is of another kind. */
extern const JsonNode *json_expect(const JsonNode *node, JsonKind kind);
extern const char *json_string(const JsonNode *node);
extern const char *json_string_or_null(const JsonNode *node);
extern Strings json_strings(const JsonNode *node); /* an array, in which null is NULL */
extern bool json_boolean(const JsonNode *node);
extern bool json_flag(const JsonNode *node); /* false unless it is given */
extern double json_float(const JsonNode *node);
extern double json_amount(const JsonNode *node); /* not negative */
extern int64 json_integer(const JsonNode *node);
extern int64 json_integer_within(const JsonNode *node, int64 least, int64 most);

extern void json_fail(const JsonNode *node, const char *format, ...) pg_attribute_printf(2, 3)
	__attribute__((noreturn));

/* How many bytes at its start stand for themselves between quotes. */
extern int json_plain_length(const char *string);

/* A string or null, and nothing before it. */
extern void json_write_quoted(StringInfo out, const char *string);

/* Writers put in the comma where one is due. `key` is NULL inside an array; a NULL string is null. */
extern void json_write_key(StringInfo out, const char *key);
extern void json_write_open(StringInfo out, const char *key, char bracket);
extern void json_write_string(StringInfo out, const char *key, const char *value);
extern void json_write_float(StringInfo out, const char *key, double value);
extern void json_write_integer(StringInfo out, const char *key, int64 value);
extern void json_write_true(StringInfo out, const char *key);

#endif
