/* Statements, and the errors and warnings in them. */
#include "server.h"

#include "common/memory.h"

typedef struct Client
{
	StringInfoData messages;
	bool errors_forbidden;
	int allowed_error;
} Client;

sigjmp_buf *PG_exception_stack;
ErrorContextCallback *error_context_stack;

static Client *client;
static ErrorData report;

void
fail(const char *what, const char *detail)
{
	fprintf(stderr, "finding: %s: %s\n", what, detail);
	abort();
}

static void
send_report(void)
{
	appendStringInfo(&client->messages, "%s %s %s\n", report.message,
					 report.detail ? report.detail : "", report.hint ? report.hint : "");
}

const char *
run_statement(Statement statement, const Target *target, Span input)
{
	Client *outer = client, *own = palloc0(sizeof(Client));

	initStringInfo(&own->messages);
	client = own;

	MemoryContext context = scratch_context(), caller = MemoryContextSwitchTo(context);

	PG_TRY();
	{
		statement(target, input);
	}
	PG_CATCH();
	{
		send_report();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
	client = outer;

	/* A client cannot decode a message that was cut inside a character. */
	if (!is_text(span_of(own->messages.data)))
		fail("a message is not UTF-8", own->messages.data);
	return own->messages.data;
}

void
forbid_errors(void)
{
	client->errors_forbidden = true;
}

void
allow_error(int sqlstate)
{
	client->allowed_error = sqlstate;
}

bool
errstart(int elevel, const char *domain)
{
	report = (ErrorData){.elevel = elevel};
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
	return report.sqlerrcode = sqlerrcode;
}

static char *
format_message(const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);

	size_t size = vsnprintf(NULL, 0, format, again) + 1;
	char *message = palloc(size);

	va_end(again);
	vsnprintf(message, size, format, arguments);
	return message;
}

#define REPORT_PART(function, part)                                                                \
	int function(const char *fmt, ...)                                                             \
	{                                                                                              \
		va_list arguments;                                                                         \
		va_start(arguments, fmt);                                                                  \
		report.part = format_message(fmt, arguments);                                              \
		va_end(arguments);                                                                         \
		return 0;                                                                                  \
	}

REPORT_PART(errmsg, message)
REPORT_PART(errmsg_internal, message)
REPORT_PART(errdetail, detail)
REPORT_PART(errhint, hint)

int
errmsg_plural(const char *fmt_singular, const char *fmt_plural, unsigned long n, ...)
{
	va_list arguments;

	va_start(arguments, n);
	report.message = format_message(n == 1 ? fmt_singular : fmt_plural, arguments);
	va_end(arguments);
	return 0;
}

void
errfinish(const char *filename, int lineno, const char *funcname)
{
	if (report.sqlerrcode == 0)
		fail("a report has no SQLSTATE", report.message);
	if (report.elevel < ERROR)
		return send_report();
	if (client->errors_forbidden && report.sqlerrcode != client->allowed_error)
		fail("a value that was accepted is now refused", report.message);
	pg_re_throw();
}

void
pg_re_throw(void)
{
	siglongjmp(*PG_exception_stack, 1);
}

int
geterrcode(void)
{
	return report.sqlerrcode;
}

ErrorData *
CopyErrorData(void)
{
	return memcpy(palloc(sizeof(report)), &report, sizeof(report));
}

void
FlushErrorState(void)
{
}

void
ReThrowError(ErrorData *edata)
{
	report = *edata;
	pg_re_throw();
}
