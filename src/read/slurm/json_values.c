#include "read/slurm/json_values.h"

/* What a number of 32 bits is in old releases when it is not set, and when it has no limit. */
#define NO_VALUE (PG_UINT32_MAX - 1)
#define NO_LIMIT PG_UINT32_MAX

/* A query that matched nothing. */
#define EMPTY_RESULT 9003

static bool
is_true(const JsonNode *node)
{
	return node && json_boolean(node);
}

int64
slurm_json_number(const JsonNode *node, const char *path)
{
	node = json_at(node, path);
	if (node && node->kind == JSON_OBJECT)
	{
		if (is_true(json_at(node, "infinite")))
			return SLURM_INFINITE;
		node = is_true(json_at(node, "set")) ? json_at(node, "number") : NULL;
	}
	if (node == NULL || (node->kind == JSON_STRING && node->text[0] == '\0'))
		return SLURM_UNSET;
	if (node->kind == JSON_STRING &&
		(span_is(span_of(node->text), "Infinity") || span_is(span_of(node->text), "UNLIMITED")))
		return SLURM_INFINITE;

	double number = json_float(node);

	if (number == NO_LIMIT)
		return SLURM_INFINITE;
	return number == NO_VALUE || fabs(number) >= 0x1p62 ? SLURM_UNSET : (int64) number;
}

Span
slurm_json_text(const JsonNode *node, const char *path)
{
	StringInfoData list;

	node = json_at(node, path);
	if (node && (node->kind == JSON_STRING || node->kind == JSON_BOOLEAN))
		return span_of(node->text);
	if (node == NULL || node->kind != JSON_ARRAY)
	{
		int64 number = slurm_json_number(node, "");

		if (number == SLURM_UNSET || number == SLURM_INFINITE)
			return span_of(number == SLURM_UNSET ? "" : "UNLIMITED");
		return span_of(psprintf(INT64_FORMAT, number));
	}
	initStringInfo(&list);
	json_foreach(item, node)
		if (item->text)
			appendStringInfo(&list, "%s%s", list.len > 0 ? "," : "", item->text);
	return (Span){list.data, list.len};
}

/* A count that was not measured is negative. */
Span
slurm_json_tres(const JsonNode *node, const char *path)
{
	StringInfoData list;

	node = json_at(node, path);
	if (node == NULL || node->kind != JSON_ARRAY)
		return slurm_json_text(node, "");
	initStringInfo(&list);
	json_foreach(item, node)
	{
		Span type = slurm_json_text(item, "type"), name = slurm_json_text(item, "name");
		int64 count = slurm_json_number(item, "count");

		if (count >= 0 && count != SLURM_INFINITE)
			appendStringInfo(&list, "%s%.*s%s%.*s=" INT64_FORMAT "%s", list.len > 0 ? "," : "",
							 SPAN_FORMAT(type), name.length > 0 ? "/" : "", SPAN_FORMAT(name),
							 count, span_is(type, "mem") ? "M" : "");
	}
	return (Span){list.data, list.len};
}

bool
slurm_json_has(const JsonNode *node, const char *path, const char *word)
{
	for (Span rest = slurm_json_text(node, path); rest.length > 0;)
		if (span_is(span_split(&rest, ','), word))
			return true;
	return false;
}

static void
raise_reported(const JsonNode *error)
{
	int64 number = Max(slurm_json_number(error, "error_number"), slurm_json_number(error, "errno"));
	Span text = slurm_json_text(error, "description");

	if (number == 0 || number == EMPTY_RESULT)
		return;
	if (text.length == 0)
		text = slurm_json_text(error, "error");
	refuse_file("Slurm reports an error, so its answer may not be whole: %s", quoted(text));
}

static const JsonNode *
take_of(Reader *reader, const char *list, const char *other_list)
{
	JsonRecord record;

	if (!json_stream_take(&reader->lines, &reader->found.json, &record) || record.node == NULL)
		return NULL;
	if (strcmp(record.list, "errors") == 0)
		raise_reported(record.node);
	if (other_list && strcmp(record.list, other_list) == 0)
		return record.node;
	return record.list[0] == '\0' || strcmp(record.list, list) == 0 ? record.node : NULL;
}

const JsonNode *
slurm_json_take(Reader *reader, const char *list)
{
	return take_of(reader, list, NULL);
}

double
slurm_json_float(const JsonNode *node, const char *path)
{
	node = json_at(node, path);
	if (node && node->kind == JSON_OBJECT)
		node = is_true(json_at(node, "set")) ? json_at(node, "number") : NULL;
	if (node == NULL || node->kind == JSON_STRING)
		return NAN;

	double number = json_float(node);

	return number == NO_VALUE || number == NO_LIMIT ? NAN : number;
}

const JsonNode *
slurm_json_next(SlurmRecords *records)
{
	const JsonNode *record = NULL;

	if (records->context == NULL)
		records->context = scratch_context();

	MemoryContext caller = MemoryContextSwitchTo(records->context);

	while (record == NULL && records->reader->lines.rest.length > 0)
	{
		MemoryContextReset(records->context);
		record = take_of(records->reader, records->list, records->other_list);
	}
	MemoryContextSwitchTo(caller);
	return record;
}

bool
slurm_json_is_of(const JsonRecord *record, const char *list, const char *path)
{
	if (record->list[0] != '\0')
		return strcmp(record->list, list) == 0;
	return json_at(record->node, path) != NULL;
}
