/*
 * Reading a stored share_resources, and its text form, with every digit of each sum and sizes in bytes:
 * {"usage":[{"share":"a","status":"running","amounts":{"cpu":2.5,"memory":1073741824},"jobs":2}]}
 */
#include "share/drf/summary.h"

SummaryCursor
summary_cursor(const ShareResources *summary)
{
	SummaryCursor cursor = {summary->entries, value_end(summary),
							new_array(JobKind, summary->kinds)};
	int most = 0;

	for (JobKind *kind = cursor.kinds; kind < cursor.kinds + summary->kinds; kind++)
	{
		CHECK_FOR_INTERRUPTS();
		kind->status = value_read_name(&cursor.next);
		value_read(cursor.next, kind->resources.count);
		kind->resources.items = new_array(const char *, kind->resources.count);
		for (int i = 0; i < kind->resources.count; i++)
			kind->resources.items[i] = value_read_name(&cursor.next).data;
		most = Max(most, kind->resources.count);
	}
	cursor.sums = new_array(ExactSum, most);
	return cursor;
}

bool
summary_next_share(SummaryCursor *cursor)
{
	if (cursor->next == cursor->end)
		return false;
	cursor->share = value_read_name(&cursor->next);
	value_read(cursor->next, cursor->unread);
	return true;
}

bool
summary_next_kind(SummaryCursor *cursor)
{
	if (cursor->unread == 0)
		return false;
	CHECK_FOR_INTERRUPTS();
	cursor->unread--;
	value_read(cursor->next, cursor->kind);
	value_read(cursor->next, cursor->jobs);
	for (int i = 0; i < cursor->kinds[cursor->kind].resources.count; i++)
	{
		exact_clear(&cursor->sums[i]);
		cursor->next = exact_add_packed(&cursor->sums[i], cursor->next);
	}
	return true;
}

/* The decimals that a resource's units have. */
static int
scale_of(const char *resource)
{
	return resource_is_size(resource) ? 0 : 3;
}

static bool
is_key_of(const JsonNode *member, const char *name)
{
	return strcmp(member->key, name) == 0 || strcmp(member->key, resource_printed_name(name)) == 0;
}

/* A reader checks the names, and that none comes twice. */
static Strings
read_names(const JsonNode *amounts)
{
	ResourceReader reader = {.type = &resources_type};
	VECTOR(const char *) names = {0};

	json_foreach(member, json_expect(amounts, JSON_OBJECT))
	{
		const char *name = resource_canonical_name(span_of(member->key));

		resource_read_part(&reader, span_of(member->key), span_of("0"));
		if (reader.value.version || !is_key_of(member, name))
			json_fail(member, "\"%s\" is not how resources name an amount", member->key);
		*vector_push(names) = name;
	}
	return (Strings){names.items, names.items ? sort_distinct(names.items, names.count) : 0};
}

static void
read_entry(const JsonNode *record, void *state)
{
	enum
	{
		SHARE,
		STATUS,
		AMOUNTS,
		JOBS,
		KEYS
	};
	static const char *const keys[] = {"share", "status", "amounts", "jobs", NULL};
	const JsonNode *members[KEYS];

	json_members(record, keys, KEYS, members);

	Span share = span_of(json_string_or_null(members[SHARE]));
	JobKind kind = {span_of(json_string_or_null(members[STATUS])), read_names(members[AMOUNTS])};
	ExactSum *sums = new_array(ExactSum, kind.resources.count);
	int64 jobs = json_integer(members[JOBS]);

	if (jobs < 1)
		json_fail(record, "share %s has %s jobs", quoted(share), members[JOBS]->text);
	for (int i = 0; i < kind.resources.count; i++)
	{
		const JsonNode *amount = members[AMOUNTS]->first;

		while (!is_key_of(amount, kind.resources.items[i]))
			amount = amount->next;
		if (json_expect(amount, JSON_NUMBER)->text[0] == '-' ||
			!exact_add_text(&sums[i], amount->text, scale_of(amount->key)))
			json_fail(record, "the \"%s\" of share %s is out of range", amount->key, quoted(share));
	}
	if (!sums_add_entry(state, share, &kind, sums, jobs))
		json_fail(record, "share %s is given twice with status %s and the same resources",
				  quoted(share), quoted(kind.status));
}

static void *
parse_summary(const char *text)
{
	return value_parse_list(text, &share_resources_type, "usage", sums_create, read_entry,
							sums_flatten);
}

static void
print_summary(StringInfo out, const void *summary)
{
	appendStringInfoString(out, "{\"usage\":[");
	for (SummaryCursor entry = summary_cursor(summary); summary_next_share(&entry);)
		while (summary_next_kind(&entry))
		{
			const JobKind *kind = &entry.kinds[entry.kind];

			json_write_open(out, NULL, '{');
			json_write_string(out, "share", entry.share.data);
			json_write_string(out, "status", kind->status.data);
			json_write_open(out, "amounts", '{');
			for (int i = 0; i < kind->resources.count; i++)
			{
				json_write_key(out, resource_printed_name(kind->resources.items[i]));
				exact_print(out, &entry.sums[i], scale_of(kind->resources.items[i]));
			}
			appendStringInfoChar(out, '}');
			json_write_integer(out, "jobs", entry.jobs);
			appendStringInfoChar(out, '}');
		}
	appendStringInfoString(out, "]}");
}

const ValueType share_resources_type = {"share_resources", 1, parse_summary, print_summary};
