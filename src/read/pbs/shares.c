/* The tree in PBS's resource_group. Each line has a name, a number, a parent and shares. */
#include "read/pbs/pbs.h"

#include "common/name_table.h"

/* So many lines at the top may be comments that look like another format's header. */
#define HEADING_LINES 100

/* The scheduler makes these two itself. */
static const Span root = SPAN("root"), unknown = SPAN("unknown");

typedef struct Entry
{
	Span name;
	Span parent;
	Span shares;
} Entry;

static bool
is_comment(Span line)
{
	line = span_trim(line);
	return span_skip(&line, "#");
}

/* The scheduler ignores whatever follows the shares. */
static bool
split_entry(Span line, Entry *entry)
{
	int64 number;

	entry->name = take_word(&line);

	bool has_number = span_to_integer(take_word(&line), &number);

	entry->parent = take_word(&line);
	entry->shares = take_word(&line);
	return has_number && entry->shares.length > 0;
}

bool
pbs_recognize_shares(Span line, Lines *lines)
{
	Entry entry;
	int64 shares;

	if (is_comment(line) && lines->number > HEADING_LINES)
		return false;
	while (is_comment(line))
		if (!lines_next_filled(lines, &line))
			return false;
	return split_entry(line, &entry) && span_to_integer(entry.shares, &shares) &&
		   (span_equal(entry.parent, root) || span_equal(entry.parent, unknown));
}

static void
add_share(ShareRecords *shares, NameTable *names, Span name, Span parent, int64 weight)
{
	if (name_table_find(names, name))
		refuse_file("%s is listed twice", quoted(name));
	if (span_equal(parent, root))
		parent = (Span){0};
	else if (!name_table_find(names, parent))
		refuse_file("the parent %s is not listed before %s", quoted(parent), quoted(name));
	name_table_insert(names, name);
	*vector_push(*shares) = plain_share(name, parent, (double) weight);
}

ShareRecords
pbs_read_shares(Reader *reader)
{
	ShareRecords shares = {0};
	NameTable names;
	Entry entry;

	name_table_init(&names, 0);
	for (Span line; lines_next_filled(&reader->lines, &line);)
	{
		if (is_comment(line))
			continue;
		if (!split_entry(line, &entry))
			refuse_file("the line is not a name, a number, a parent and shares");

		/* Its weight is in another file, and 0 by default. */
		if (span_equal(entry.parent, unknown) && !name_table_find(&names, unknown))
			add_share(&shares, &names, unknown, root, 0);
		add_share(&shares, &names, entry.name, entry.parent, batch_count("shares", entry.shares));
	}
	return shares;
}
