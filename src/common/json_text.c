#include "common/json_text.h"

#include "utils/builtins.h"
#include "utils/jsonb.h"

void
json_object_begin(StringInfo out)
{
	initStringInfo(out);
	appendStringInfoChar(out, '{');
}

Span
json_object_finish(StringInfo out)
{
	appendStringInfoChar(out, '}');
	return (Span){out->data, out->len};
}

void
json_write_span(StringInfo out, const char *key, Span value)
{
	json_write_string(out, key, span_copy(value));
}

static Datum
parse_object(Span text)
{
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(text.length > 0 ? span_copy(text) : "{}"));
}

void
json_copy_elements(StringInfo out, Span object, const char *key)
{
	const JsonbValue *array = getKeyJsonValueFromContainer(
		&DatumGetJsonbP(parse_object(object))->root, key, (int) strlen(key), NULL);

	if (array == NULL || array->type != jbvBinary)
		return;

	const char *text = JsonbToCString(NULL, array->val.binary.data, array->val.binary.len);

	appendBinaryStringInfo(out, text + 1, (int) strlen(text) - 2);
}

Span
json_overlay(Span under, const char *without, Span over)
{
	if (under.length == 0 || span_is(under, "{}") || span_equal(under, over))
		return over.length > 0 ? over : under;

	Datum kept = parse_object(under);

	if (without)
		kept = DirectFunctionCall2(jsonb_delete, kept, CStringGetTextDatum(without));

	Datum both = DirectFunctionCall2(jsonb_concat, kept, parse_object(over));

	return span_of(DatumGetCString(DirectFunctionCall1(jsonb_out, both)));
}
