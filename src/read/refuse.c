#include "read/refuse.h"

void
refuse_value(const char *name, Span text, const char *expected)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("%s is %s, which is not %s", name, quoted(text.data ? text : span_of("")),
				   expected));
}
