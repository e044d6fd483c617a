#include "share/pattern.h"

#include "catalog/pg_collation_d.h"
#include "common/memory.h"
#include "regex/regex.h"

struct Pattern
{
	const char *source;
	Span prefix;   /* every match begins with this */
	bool literal;  /* and the prefix is all there is to it */
	bool anchored; /* false for one that begins with options, and so cannot be put in a group */
	regex_t regex;
	MemoryContextCallback cleanup;
};

static pg_wchar *
widen(Span text, int *length)
{
	pg_wchar *wide = new_array(pg_wchar, text.length + 1);

	*length = pg_mb2wchar_with_len(text.data, wide, text.length);
	return wide;
}

static int
compile(regex_t *regex, const char *source)
{
	int length;
	pg_wchar *wide = widen(span_of(source), &length);

	return pg_regcomp(regex, wide, length, REG_ADVANCED, C_COLLATION_OID);
}

static void
report_failure(int code, const regex_t *regex, const char *what)
{
	char cause[100];

	CHECK_FOR_INTERRUPTS();
	pg_regerror(code, regex, cause, sizeof(cause));
	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION), errmsg("%s: %s", what, cause));
}

/* Before PostgreSQL 16 a compiled expression is not in any memory context. */
static void
free_regex(void *regex)
{
	pg_regfree(regex);
}

/* The plain characters at the start, but for one that a quantifier follows. */
static Span
literal_prefix(const char *source)
{
	int length = (int) strcspn(source, "\\^$.[]|()?*+{}");

	if (strchr(source, '|'))
		length = 0;
	else if (length > 0 && source[length] != '\0' && strchr("?*{(", source[length]))
		length = pg_mbcliplen(source, length, length - 1);
	return (Span){source, length};
}

Pattern *
pattern_compile(const char *source, const char *share)
{
	Pattern *pattern = palloc0(sizeof(Pattern));

	pattern->source = source;
	pattern->prefix = literal_prefix(source);

	const char *rest = source + pattern->prefix.length;

	pattern->literal = *rest == '\0' || strcmp(rest, ".*") == 0;
	if (pattern->literal)
		return pattern;

	/* First as it is, since the group around it could mend a stray parenthesis. */
	int code = compile(&pattern->regex, source);
	regex_t anchored;

	if (code != REG_OKAY)
		report_failure(code, &pattern->regex,
					   psprintf("invalid pattern \"%s\" for share \"%s\"", source, share));
	pattern->cleanup = (MemoryContextCallback){free_regex, &pattern->regex};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &pattern->cleanup);

	pattern->anchored = compile(&anchored, psprintf("^(?:%s)", source)) == REG_OKAY;
	if (pattern->anchored)
	{
		pg_regfree(&pattern->regex);
		pattern->regex = anchored;
	}
	return pattern;
}

bool
pattern_matches(Pattern *pattern, Span text)
{
	if (text.length < pattern->prefix.length ||
		memcmp(text.data, pattern->prefix.data, pattern->prefix.length) != 0)
		return false;
	if (pattern->literal)
		return true;

	int length;
	pg_wchar *wide = widen(text, &length);
	regmatch_t match = {0};
	int code = pg_regexec(&pattern->regex, wide, length, 0, NULL, !pattern->anchored, &match, 0);

	if (code != REG_OKAY && code != REG_NOMATCH)
		report_failure(code, &pattern->regex, psprintf("pattern \"%s\" failed", pattern->source));
	pfree(wide);
	return code == REG_OKAY && match.rm_so == 0;
}
