/* Errors, encodings, JSON, messages and regular expressions. libpgcommon has the rest. */
#include "server.h"

#include "common/memory.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "regex/regex.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/jsonfuncs.h"

volatile sig_atomic_t InterruptPending;

static jmp_buf statement;
static bool errors_forbidden;
static int error_code;
static const char *error_message;

void
fail(const char *what, const char *detail)
{
	fprintf(stderr, "finding: %s: %s\n", what, detail);
	abort();
}

bool
is_text(Span bytes)
{
	return pg_encoding_verifymbstr(PG_UTF8, bytes.data, bytes.length) == bytes.length;
}

void
run_statement(void (*function)(Span input), Span input)
{
	CurrentMemoryContext = NULL;
	errors_forbidden = false;

	MemoryContext context = scratch_context();

	CurrentMemoryContext = context;
	if (setjmp(statement) == 0)
		function(input);
	MemoryContextDelete(context);
}

void
forbid_errors(bool forbidden)
{
	errors_forbidden = forbidden;
}

void
ProcessInterrupts(void)
{
}

bool
errstart(int elevel, const char *domain)
{
	error_code = 0;
	return true;
}

bool
errstart_cold(int elevel, const char *domain)
{
	return errstart(elevel, domain);
}

int
errcode(int sqlerrcode)
{
	return error_code = sqlerrcode;
}

/* A client cannot decode a message that was cut inside a character. */
static const char *
format_message(const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);

	size_t size = vsnprintf(NULL, 0, format, again) + 1;
	char *message = palloc(size);

	va_end(again);
	vsnprintf(message, size, format, arguments);
	if (!is_text(span_of(message)))
		fail("a message is not UTF-8", message);
	return message;
}

int
errmsg(const char *fmt, ...)
{
	va_list arguments;

	va_start(arguments, fmt);
	error_message = format_message(fmt, arguments);
	va_end(arguments);
	return 0;
}

int
errhint(const char *fmt, ...)
{
	va_list arguments;

	va_start(arguments, fmt);
	format_message(fmt, arguments);
	va_end(arguments);
	return 0;
}

void
errfinish(const char *filename, int lineno, const char *funcname)
{
	if (error_code == 0)
		fail("an error has no SQLSTATE", error_message);
	if (errors_forbidden)
		fail("a value that was accepted is now refused", error_message);
	longjmp(statement, 1);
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

void
pg_parse_json_or_ereport(JsonLexContext *lex, JsonSemAction *sem)
{
	if (pg_parse_json(lex, sem) != JSON_SUCCESS)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION), errmsg("invalid JSON"));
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
