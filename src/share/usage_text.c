/*
 * The text form of usage, with every digit of each sum:
 * {"usage":[{"share":"a","status":"running","amount":2.5,"jobs":2}]}
 */
#include "share/usage.h"

#include "common/json.h"
#include "common/memory.h"
#include "utils/builtins.h"

#define OPENING "{\"usage\":["
#define BEFORE_SHARE "{\"share\":"
#define BEFORE_STATUS ",\"status\":"
#define BEFORE_AMOUNT ",\"amount\":"
#define BEFORE_JOBS ",\"jobs\":"

static void
read_entry(const JsonNode *record, void *state)
{
	enum
	{
		SHARE,
		STATUS,
		AMOUNT,
		JOBS,
		KEYS
	};
	static const char *const keys[] = {"share", "status", "amount", "jobs", NULL};
	const JsonNode *members[KEYS];
	ExactSum amount = {0};

	json_members(record, keys, KEYS, members);

	Span share = span_of(json_string_or_null(members[SHARE]));
	Span status = span_of(json_string_or_null(members[STATUS]));
	int64 jobs = json_integer(members[JOBS]);

	if (!exact_add_text(&amount, json_expect(members[AMOUNT], JSON_NUMBER)->text, 0))
		json_fail(record, "the amount of share %s is out of range", quoted(share));
	if (!usage_add_entry(state, share, status, &amount, jobs))
		json_fail(record, "share %s is given twice with status %s", quoted(share), quoted(status));
}

static inline bool
take(Span *text, Span literal)
{
	if (text->length < literal.length || memcmp(text->data, literal.data, literal.length) != 0)
		return false;
	*text = (Span){text->data + literal.length, text->length - literal.length};
	return true;
}

#define TAKE(text, literal) take(text, (Span) SPAN(literal))

static bool
take_name(Span *text, Span *name)
{
	*name = (Span){0};
	if (!TAKE(text, "\""))
		return TAKE(text, "null");
	*name = (Span){text->data, json_plain_length(text->data)};
	*text = (Span){text->data + name->length, text->length - name->length};
	return TAKE(text, "\"");
}

static bool
take_count(Span *text, int64 *count)
{
	Span digits = span_take_digits(text);

	return span_to_integer(digits, count) && digits.data[0] != '0';
}

/*
 * Shards and dumps bring just what print_usage wrote, which this reads at a fraction of a JSON
 * parser's cost. It gives up at anything else, and at any fault, and leaves that to the parser.
 * Without it, a summary's way to text and back takes 1.75 times as long, and misses bench/text's target.
 */
static bool
read_as_printed(UsageState *state, Span text)
{
	if (!TAKE(&text, OPENING))
		return false;
	for (bool more = text.data[0] != ']'; more; more = TAKE(&text, ","))
	{
		Span share, status;
		ExactSum amount = {0};
		int64 jobs;
		bool is_read = TAKE(&text, BEFORE_SHARE) && take_name(&text, &share) &&
					   TAKE(&text, BEFORE_STATUS) && take_name(&text, &status) &&
					   TAKE(&text, BEFORE_AMOUNT) && exact_add_printed(&amount, &text, 0) &&
					   TAKE(&text, BEFORE_JOBS) && take_count(&text, &jobs) && TAKE(&text, "}");

		CHECK_FOR_INTERRUPTS();
		if (!is_read || !usage_add_entry(state, share, status, &amount, jobs))
			return false;
		exact_clear(&amount);
	}
	return TAKE(&text, "]}") && text.length == 0;
}

static void *
parse_usage(const char *text)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	UsageState *state = usage_create();
	bool is_read = read_as_printed(state, span_of(text));

	MemoryContextSwitchTo(caller);

	void *usage = is_read ? usage_flatten(state) : NULL;

	MemoryContextDelete(scratch);
	return usage ? usage
				 : value_parse_list(text, &share_usage_type, "usage", usage_create, read_entry,
									usage_flatten);
}

#define PUT(out, literal) value_append(out, literal, sizeof(literal) - 1)

static void
print_usage(StringInfo out, const void *usage)
{
	char jobs[MAXINT8LEN + 1];

	PUT(out, OPENING);
	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			json_write_key(out, NULL);
			PUT(out, BEFORE_SHARE);
			json_write_quoted(out, entry.share.data);
			PUT(out, BEFORE_STATUS);
			json_write_quoted(out, entry.statuses[entry.status].data);
			PUT(out, BEFORE_AMOUNT);
			exact_print(out, &entry.amount, 0);
			PUT(out, BEFORE_JOBS);
			value_append(out, jobs, pg_lltoa(entry.jobs, jobs));
			PUT(out, "}");
		}
	appendStringInfoString(out, "]}");
}

const ValueType share_usage_type = {"share_usage", 1, parse_usage, print_usage};
