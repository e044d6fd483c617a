/* Encodings, calls, JSON, messages and regular expressions. libpgcommon has the rest. */
#include "server.h"

#include "catalog/namespace.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "regex/regex.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/json.h"
#include "utils/jsonfuncs.h"

volatile sig_atomic_t InterruptPending;
bool check_function_bodies = true;

bool
is_text(Span bytes)
{
	return pg_encoding_verifymbstr(PG_UTF8, bytes.data, bytes.length) == bytes.length;
}

void
ProcessInterrupts(void)
{
}

int
GetDatabaseEncoding(void)
{
	return PG_UTF8;
}

int
pg_mbcliplen(const char *mbstr, int len, int limit)
{
	int length = 0;

	while (length < len && length + pg_encoding_mblen(PG_UTF8, mbstr + length) <= Min(len, limit))
		length += pg_encoding_mblen(PG_UTF8, mbstr + length);
	return length;
}

Oid
FindDefaultConversionProc(int32 for_encoding, int32 to_encoding)
{
	fail("a conversion was looked for", "the database is in UTF-8");
}

int
pg_do_encoding_conversion_buf(Oid proc, int src_encoding, int dest_encoding, unsigned char *src,
							  int srclen, unsigned char *dst, int dstlen, bool noError)
{
	fail("text was converted", "the database is in UTF-8");
}

Datum
DirectFunctionCall3Coll(PGFunction func, Oid collation, Datum arg1, Datum arg2, Datum arg3)
{
	LOCAL_FCINFO(call, 3);

	call->args[0].value = arg1;
	call->args[1].value = arg2;
	call->args[2].value = arg3;
	return func(call);
}

Datum
DirectFunctionCall2Coll(PGFunction func, Oid collation, Datum arg1, Datum arg2)
{
	return DirectFunctionCall3Coll(func, collation, arg1, arg2, 0);
}

Datum
DirectFunctionCall1Coll(PGFunction func, Oid collation, Datum arg1)
{
	return DirectFunctionCall3Coll(func, collation, arg1, 0, 0);
}

void
pg_parse_json_or_ereport(JsonLexContext *lex, JsonSemAction *sem)
{
	if (pg_parse_json(lex, sem) != JSON_SUCCESS)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION), errmsg("invalid JSON"));
}

/* A jsonb is its text here, which the real parser has checked. The operators change nothing. */
Datum
jsonb_in(PG_FUNCTION_ARGS)
{
	const char *json = PG_GETARG_CSTRING(0);

	pg_parse_json_or_ereport(make_json_lexer(json, (int) strlen(json), PG_UTF8), &nullSemAction);
	PG_RETURN_CSTRING(json);
}

Datum
jsonb_out(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}

Datum
jsonb_delete(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}

Datum
jsonb_concat(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}

text *
cstring_to_text(const char *s)
{
	size_t size = VARHDRSZ + strlen(s);
	text *result = palloc(size);

	SET_VARSIZE(result, size);
	memcpy(VARDATA(result), s, size - VARHDRSZ);
	return result;
}

void
escape_json(StringInfo buf, const char *str)
{
	appendStringInfoChar(buf, '"');
	for (; *str; str++)
		if ((unsigned char) *str < ' ' || *str == '"' || *str == '\\')
			appendStringInfo(buf, "\\u%04x", *str);
		else
			appendStringInfoChar(buf, *str);
	appendStringInfoChar(buf, '"');
}

int
pg_lltoa(int64 value, char *a)
{
	return sprintf(a, INT64_FORMAT, value);
}

char *
pg_ultostr_zeropad(char *str, uint32 value, int32 minwidth)
{
	char digits[32];
	int length = snprintf(digits, sizeof(digits), "%0*u", minwidth, value);

	return (char *) memcpy(str, digits, length) + length;
}

/* The sanitizer reports a stack that overflows. */
void
check_stack_depth(void)
{
}

void
qsort_interruptible(void *base, size_t nel, size_t elsize, qsort_arg_comparator cmp, void *arg)
{
	qsort_arg(base, nel, elsize, cmp, arg);
}

int
pq_getmsgbyte(StringInfo msg)
{
	if (msg->cursor >= msg->len)
		ereport(ERROR, errcode(ERRCODE_PROTOCOL_VIOLATION), errmsg("no data left in message"));
	return (unsigned char) msg->data[msg->cursor++];
}

char *
pq_getmsgtext(StringInfo msg, int rawbytes, int *nbytes)
{
	Span text = {msg->data + msg->cursor, rawbytes};

	if (!is_text(text))
		ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE), errmsg("invalid UTF-8"));
	msg->cursor += rawbytes;
	*nbytes = rawbytes;
	return span_copy(text);
}

/* The regex engine is the server's to test: here every pattern is valid. */
int
pg_regcomp(regex_t *re, const pg_wchar *string, size_t len, int flags, Oid collation)
{
	return REG_OKAY;
}

size_t
pg_regerror(int errcode, const regex_t *preg, char *errbuf, size_t errbuf_size)
{
	return strlcpy(errbuf, "", errbuf_size);
}

void
pg_regfree(regex_t *re)
{
}

void
MemoryContextRegisterResetCallback(MemoryContext context, MemoryContextCallback *cb)
{
}

int
pg_mb2wchar_with_len(const char *from, pg_wchar *to, int len)
{
	return pg_wchar_table[PG_UTF8].mb2wchar_with_len((const unsigned char *) from, to, len);
}
