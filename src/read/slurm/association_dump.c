/* What sacctmgr dump writes. */
#include "read/slurm/association_list.h"

bool
is_dump_line(Span line)
{
	return span_skip(&line, "Cluster - ") || span_skip(&line, "Parent - ");
}

/* A value up to the next colon. In quotes it may hold colons, and quotes that no colon follows. */
static Span
take_dump_value(Span *rest)
{
	*rest = span_trim(*rest);
	if (rest->length == 0)
		return *rest;
	if (rest->data[0] != '\'' && rest->data[0] != '"')
		return span_trim(span_split(rest, ':'));

	for (int end = 1; end < rest->length; end++)
		if (rest->data[end] == rest->data[0] &&
			(end + 1 == rest->length || rest->data[end + 1] == ':'))
		{
			Span value = {rest->data + 1, end - 1};

			*rest = (Span){rest->data + end + 1, rest->length - end - 1};
			span_skip(rest, ":");
			return value;
		}
	refuse_file("the quote in %s is not closed", quoted(*rest));
}

/* A value with bare colons, such as a wall time, goes on up to the next key. */
static void
take_bare_colons(Span *value, Span *rest)
{
	while (rest->length > 0)
	{
		Span ahead = *rest, piece = span_split(&ahead, ':');

		CHECK_FOR_INTERRUPTS();
		if (memchr(piece.data, '=', piece.length))
			return;
		if (piece.length > 0 && piece.data == value->data + value->length + 1)
			value->length += 1 + piece.length;
		*rest = ahead;
	}
}

static void
read_dump_options(Associations *list, Span rest, Span *weight, Span *partition)
{
	for (take_bare_colons(&(Span){"", 0}, &rest); rest.length > 0;)
	{
		Span key = span_trim(span_split(&rest, '=')), value = take_dump_value(&rest);

		take_bare_colons(&value, &rest);
		if (span_is(key, "Fairshare") || span_is(key, "Share") || span_is(key, "Shares"))
			*weight = value;
		else if (span_is(key, "Partition"))
			*partition = value;
		else
			associations_limit(list, key, value);
	}
}

/* A Parent line names the account that the Account and User lines after it belong to. */
void
associations_read_dump(Associations *list, Lines *lines)
{
	const Span none = span_of("");
	Span parent = span_of("root");

	for (Span line; lines_next_filled(lines, &line);)
	{
		Span rest = span_trim(line), kind = span_trim(span_split(&rest, '-'));
		Span weight = none, partition = none;
		bool known = rest.data &&
					 (span_is(kind, "Cluster") || span_is(kind, "Parent") ||
					  span_is(kind, "Account") || span_is(kind, "User") || span_is(kind, "QOS"));

		if (!known && (span_skip(&kind, "#") || list->shares.count == 0))
			continue;
		if (!known)
			refuse_file("%s is no line of a sacctmgr dump", quoted(line));
		if (span_is(kind, "QOS"))
			continue;

		Span name = take_dump_value(&rest);

		if (span_is(kind, "Cluster"))
			associations_check_cluster(list, name);

		/* The first Cluster line stands for the root. */
		if (list->shares.count == 0)
		{
			if (span_is(kind, "Cluster"))
				read_dump_options(list, rest, &weight, &partition);
			associations_add(list, span_of("root"), none, none, weight);
		}
		if (span_is(kind, "Parent"))
			parent = name;
		if (span_is(kind, "Cluster") || span_is(kind, "Parent"))
			continue;

		read_dump_options(list, rest, &weight, &partition);
		if (span_is(kind, "User"))
			associations_add(list, parent, name, partition, weight);
		else
			associations_add(list, name, none, none, weight)->parent = parent;
	}
}
