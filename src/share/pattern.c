/*
 * Compiled, a pattern of 20 bytes takes from 5 kB to 5 MB. So one is compiled only when a text
 * begins as it does, and kept only while there is room.
 */
#include "share/pattern.h"

#include "catalog/pg_collation_d.h"
#include "common/memory.h"
#include "regex/regexport.h"
#include "share/python_pattern.h"

#define PYTHON "***python:"

/* What all compiled patterns that a backend keeps may take. */
#define KEPT_BYTES ((size_t) 256 << 20)

static size_t kept_bytes;

typedef struct Compiled
{
	regex_t regex;
	bool anchored; /* false for one that begins with options, and so cannot be put in a group */
	size_t size;
	MemoryContextCallback cleanup;
} Compiled;

static pg_wchar *
widen(Span text, int *length)
{
	pg_wchar *wide = new_array(pg_wchar, text.length + 1);

	*length = pg_mb2wchar_with_len(text.data, wide, text.length);
	return wide;
}

static int
compile(regex_t *regex, const char *source, MemoryContext context)
{
	int length;
	pg_wchar *wide = widen(span_of(source), &length);
	MemoryContext caller = MemoryContextSwitchTo(context);
	int code = pg_regcomp(regex, wide, length, REG_ADVANCED, C_COLLATION_OID);

	MemoryContextSwitchTo(caller);
	pfree(wide);
	return code;
}

static void
report_failure(int code, const char *what)
{
	char cause[100];

	CHECK_FOR_INTERRUPTS();
	pg_regerror(code, NULL, cause, sizeof(cause));
	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION), errmsg("%s: %s", what, cause));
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

static bool
is_pythons(const char *source)
{
	return strncmp(source, PYTHON, strlen(PYTHON)) == 0;
}

static Translation
translate(const char *source)
{
	return is_pythons(source) ? python_translate(source + strlen(PYTHON)) : (Translation){source};
}

/* For messages. */
static const char *
pattern_name(const char *source)
{
	return is_pythons(source) ? psprintf("Python pattern \"%s\"", source + strlen(PYTHON))
							  : psprintf("pattern \"%s\"", source);
}

static Pattern
pattern_from(const char *source, Translation translation)
{
	Span prefix = literal_prefix(translation.expression);
	const char *rest = translation.expression + prefix.length;

	return (Pattern){source, translation.expression, translation.needs_ascii, prefix,
					 .literal = *rest == '\0' || strcmp(rest, ".*") == 0};
}

Pattern
pattern_of(const char *source)
{
	return pattern_from(source, translate(source));
}

/* As it is, since the group that anchors it could mend a stray parenthesis. */
void
pattern_check(const char *source, const char *share)
{
	Translation translation = translate(source);
	regex_t regex;

	if (translation.fault)
		ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
				errmsg("cannot read the %s for share \"%s\": %s", pattern_name(source), share,
					   translation.fault));
	if (pattern_from(source, translation).literal)
		return;

	int code = compile(&regex, translation.expression, CurrentMemoryContext);

	if (code != REG_OKAY)
		report_failure(code, psprintf("invalid %s for share \"%s\"", pattern_name(source), share));
	pg_regfree(&regex);
}

/* Before PostgreSQL 16 a compiled expression is not in any memory context. */
static void
release(void *state)
{
	Compiled *compiled = state;

	kept_bytes -= compiled->size;
	pg_regfree(&compiled->regex);
}

static void
check_outcome(int code, const Pattern *pattern)
{
	if (code != REG_OKAY && code != REG_NOMATCH)
		report_failure(code, psprintf("%s failed", pattern_name(pattern->source)));
}

/* About as much as it takes: an automaton for the whole, and at most one more for each group and each rest. */
static size_t
regex_size(const regex_t *regex)
{
	size_t parts = 0;

	for (int state = 0; state < pg_reg_getnumstates(regex); state++)
		parts += 2 + pg_reg_getnumoutarcs(regex, state);
	return (5 << 10) + parts * sizeof(regex_arc_t) * 2 * (regex->re_nsub + 1);
}

/* The result is either kept, as the pattern's `compiled`, or for the caller to free. */
static Compiled *
compile_anchored(Pattern *pattern, MemoryContext context)
{
	Compiled *compiled = MemoryContextAllocZero(context, sizeof(Compiled));
	char *grouped = psprintf("^(?:%s)", pattern->expression);

	compiled->anchored = compile(&compiled->regex, grouped, context) == REG_OKAY;
	pfree(grouped);
	if (!compiled->anchored)
		check_outcome(compile(&compiled->regex, pattern->expression, context), pattern);

	compiled->size = regex_size(&compiled->regex);
	if (kept_bytes + compiled->size <= KEPT_BYTES)
	{
		kept_bytes += compiled->size;
		compiled->cleanup = (MemoryContextCallback){release, compiled};
		MemoryContextRegisterResetCallback(context, &compiled->cleanup);
		pattern->compiled = compiled;
	}
	return compiled;
}

static void
require_ascii(const Pattern *pattern, Span text)
{
	for (int i = 0; i < text.length; i++)
		if (IS_HIGHBIT_SET(text.data[i]))
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot tell whether the %s matches \"%.*s\", which is not ASCII",
					   pattern_name(pattern->source), SPAN_FORMAT(text)),
				errhint(
					"In a UTF-8 database, a pattern without \\b, \\d, \\s, \\w and the flag i reads any text."));
}

bool
pattern_matches(Pattern *pattern, Span text, MemoryContext context)
{
	if (text.length < pattern->prefix.length ||
		memcmp(text.data, pattern->prefix.data, pattern->prefix.length) != 0)
		return false;
	if (pattern->needs_ascii)
		require_ascii(pattern, text);
	if (pattern->literal)
		return true;

	int length;
	pg_wchar *wide = widen(text, &length);
	Compiled *compiled = pattern->compiled ? pattern->compiled : compile_anchored(pattern, context);
	regmatch_t match = {0};
	int code = pg_regexec(&compiled->regex, wide, length, 0, NULL, !compiled->anchored, &match, 0);

	if (pattern->compiled == NULL)
	{
		pg_regfree(&compiled->regex);
		pfree(compiled);
	}
	pfree(wide);
	check_outcome(code, pattern);
	return code == REG_OKAY && match.rm_so == 0;
}
