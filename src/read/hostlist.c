#include "read/hostlist.h"

#include "read/table.h"

/* No host has a longer name, which also bounds the recursion. */
#define MAX_HOST_LENGTH 255

typedef struct Expansion
{
	VECTOR(const char *) names;
	char name[MAX_HOST_LENGTH + 1];
} Expansion;

static void
add_name(Expansion *expansion, int length)
{
	CHECK_FOR_INTERRUPTS();
	if (expansion->names.count == MAX_HOSTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a list has at most %d nodes", MAX_HOSTS));
	*vector_push(expansion->names) = pnstrdup(expansion->name, length);
}

/* Add each name that is the first `length` bytes in hand, and then one of those of `pattern`. */
static bool
expand(Expansion *expansion, int length, Span pattern)
{
	Span plain = span_split(&pattern, '[');

	if (plain.length > MAX_HOST_LENGTH - length)
		return false;
	memcpy(expansion->name + length, plain.data, plain.length);
	length += plain.length;
	if (pattern.data == NULL)
	{
		add_name(expansion, length);
		return true;
	}

	for (Span ranges = span_split(&pattern, ']'); ranges.data;)
	{
		Span range = span_split(&ranges, ','), digits = span_split(&range, '-');
		int64 first, last;

		if (pattern.data == NULL || !span_to_integer(digits, &first) ||
			!span_to_integer(range.data ? range : digits, &last) || last < first ||
			last == PG_INT64_MAX)
			return false;
		for (int64 number = first; number <= last; number++)
		{
			int room = MAX_HOST_LENGTH + 1 - length;
			int width = snprintf(expansion->name + length, room, "%0*lld", Min(digits.length, room),
								 (long long) number);

			if (width >= room || !expand(expansion, length + width, pattern))
				return false;
		}
	}
	return true;
}

bool
hostlist_try_expand(Span list, Strings *names)
{
	Expansion expansion = {0};

	*names = (Strings){0};
	if (slurm_is_unset(list) || span_is(list, "None assigned"))
		return true;
	for (int start = 0, end; start < list.length; start = end + 1)
	{
		bool in_brackets = false;

		for (end = start; end < list.length && (in_brackets || list.data[end] != ','); end++)
			in_brackets = list.data[end] == '[' || (in_brackets && list.data[end] != ']');
		if (end > start && !expand(&expansion, 0, (Span){list.data + start, end - start}))
			return false;
	}
	*names = (Strings){expansion.names.items, expansion.names.count};
	return true;
}

Strings
hostlist_expand(Span list)
{
	Strings names;

	if (!hostlist_try_expand(list, &names))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("%s is not a list of nodes", quoted(list)));
	return names;
}
