#include "slurm/hostlist.h"

#include "reader/table.h"

/* No host has a longer name, which also bounds the recursion. */
#define MAX_HOST_LENGTH 255

typedef struct Expansion
{
	Span list;
	VECTOR(const char *) names;
	char name[MAX_HOST_LENGTH + 1];
} Expansion;

static void __attribute__((noreturn)) refuse(const Expansion *expansion)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("%s is not a list of nodes", quoted(expansion->list)));
}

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
static void
expand(Expansion *expansion, int length, Span pattern)
{
	Span plain = span_split(&pattern, '[');

	if (plain.length > MAX_HOST_LENGTH - length)
		refuse(expansion);
	memcpy(expansion->name + length, plain.data, plain.length);
	length += plain.length;
	if (pattern.data == NULL)
		return add_name(expansion, length);

	for (Span ranges = span_split(&pattern, ']'); ranges.data;)
	{
		Span range = span_split(&ranges, ','), digits = span_split(&range, '-');
		int64 first, last;

		if (pattern.data == NULL || !span_to_integer(digits, &first) ||
			!span_to_integer(range.data ? range : digits, &last) || last < first ||
			last == PG_INT64_MAX)
			refuse(expansion);
		for (int64 number = first; number <= last; number++)
		{
			int room = MAX_HOST_LENGTH + 1 - length;
			int width = snprintf(expansion->name + length, room, "%0*lld", Min(digits.length, room),
								 (long long) number);

			if (width >= room)
				refuse(expansion);
			expand(expansion, length + width, pattern);
		}
	}
}

Strings
hostlist_expand(Span list)
{
	Expansion expansion = {list};

	if (slurm_is_unset(list) || span_is(list, "None assigned"))
		return (Strings){0};
	for (int start = 0, end; start < list.length; start = end + 1)
	{
		bool in_brackets = false;

		for (end = start; end < list.length && (in_brackets || list.data[end] != ','); end++)
			in_brackets = list.data[end] == '[' || (in_brackets && list.data[end] != ']');
		if (end > start)
			expand(&expansion, 0, (Span){list.data + start, end - start});
	}
	return (Strings){expansion.names.items, expansion.names.count};
}
