#include "common/encoding_sql.h"

#include "catalog/namespace.h"
#include "common/memory.h"
#include "mb/pg_wchar.h"
#include "utils/fmgrprotos.h"

/* SQL_ASCII holds any bytes as they are. */
bool
server_holds_utf8(void)
{
	return GetDatabaseEncoding() == PG_UTF8 || GetDatabaseEncoding() == PG_SQL_ASCII;
}

Span
utf8_from_server(Span text)
{
	if (text.length == 0 || server_holds_utf8())
		return text;

	const char *converted = pg_server_to_any(text.data, text.length, PG_UTF8);

	return converted == text.data ? text : span_of(converted);
}

const JsonNode *
argument_utf8_json(FunctionCallInfo fcinfo, int number, const char *subject)
{
	if (PG_ARGISNULL(number))
		return NULL;
	return json_parse_argument(utf8_from_server(argument_json_text(fcinfo, number)).data, subject);
}

/* Append as much as the database can hold, and move past it. */
static void
append_convertible(StringInfo out, Span *text)
{
	int taken = utf8_valid_length(*text);

	if (server_holds_utf8())
		appendBinaryStringInfo(out, text->data, taken);
	else
	{
		enlargeStringInfo(out, (int) Min((size_t) taken * MAX_CONVERSION_GROWTH + 1, MaxAllocSize));
		taken = pg_do_encoding_conversion_buf(
			FindDefaultConversionProc(PG_UTF8, GetDatabaseEncoding()), PG_UTF8,
			GetDatabaseEncoding(), (unsigned char *) text->data, taken,
			(unsigned char *) out->data + out->len, out->maxlen - out->len, true);
		out->len += (int) strlen(out->data + out->len);
	}
	*text = (Span){text->data + taken, text->length - taken};
}

char *
utf8_message(Span text)
{
	const int stride = 1024;
	StringInfoData out;

	initStringInfo(&out);
	while (text.length > 0)
	{
		Span stretch = {text.data, Min(text.length, stride)};

		CHECK_FOR_INTERRUPTS();
		append_convertible(&out, &stretch);

		int taken = (int) (stretch.data - text.data);

		if (taken == 0)
		{
			appendStringInfoChar(&out, '?');
			taken = Max(pg_encoding_verifymbchar(PG_UTF8, text.data, text.length), 1);
		}
		text = (Span){text.data + taken, text.length - taken};
	}
	return out.data;
}

static inline bool
is_plain_ascii(Span text)
{
	for (int i = 0; i < text.length; i++)
		if ((signed char) text.data[i] <= 0)
			return false;
	return true;
}

/* Text that has lost a character already may lose others. Any other is converted whole, or refused. */
Span
utf8_to_server(Span text)
{
	if (likely(is_plain_ascii(text)))
		return text;
	if (span_contains(text, REPLACEMENT_CHARACTER))
		return span_of(utf8_message(text));

	int source = GetDatabaseEncoding() == PG_SQL_ASCII ? PG_SQL_ASCII : PG_UTF8;
	const char *converted = pg_any_to_server(text.data, text.length, source);

	return converted == text.data ? text : span_of(converted);
}

void
rows_utf8(Rows *rows, Span text)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_span(rows, text.length > 0 ? utf8_to_server(text) : (Span){0});
	MemoryContextSwitchTo(caller);
}

void
rows_utf8_array(Rows *rows, const char *const *texts, int count)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	const char **converted = new_array(const char *, count);

	for (int i = 0; i < count; i++)
		converted[i] = utf8_to_server(span_of(texts[i])).data;
	rows_text_array(rows, converted, count);
	MemoryContextSwitchTo(caller);
}

void
rows_utf8_value(Rows *rows, Span text, const ValueType *type)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);

	rows_value(rows, text.length > 0 ? type->parse(span_copy(utf8_to_server(text))) : NULL);
	MemoryContextSwitchTo(caller);
}

void
rows_utf8_json(Rows *rows, Span text)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	Datum value = 0;

	if (text.length > 0)
		value = DirectFunctionCall1(jsonb_in, CStringGetDatum(span_copy(utf8_to_server(text))));
	rows_put(rows, value, text.length > 0);
	MemoryContextSwitchTo(caller);
}
