#include "common/text.h"

#include "common/shortest_dec.h"

static inline int
lower(char letter)
{
	return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool
span_is(Span span, const char *word)
{
	for (int i = 0; i < span.length; i++)
		if (word[i] == '\0' || lower(span.data[i]) != lower(word[i]))
			return false;
	return word[span.length] == '\0';
}

int
choose(const char *what, const char *word, const char *const *choices)
{
	StringInfoData valid;

	for (int i = 0; choices[i]; i++)
		if (span_is(span_of(word), choices[i]))
			return i;

	initStringInfo(&valid);
	for (int i = 0; choices[i]; i++)
		appendStringInfo(&valid, "%s%s", i > 0 ? ", " : "", choices[i]);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown %s \"%s\" (valid: %s)", what, word, valid.data));
}

char *
float_text(double value)
{
	return double_to_shortest_decimal(value);
}

const char *
quoted(Span name)
{
	return name.data ? psprintf("\"%.*s\"", SPAN_FORMAT(name)) : "NULL";
}
