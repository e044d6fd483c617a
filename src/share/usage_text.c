/*
 * The text form of usage, with every digit of each sum:
 * {"usage":[{"share":"a","status":"running","amount":2.5,"jobs":2}]}
 */
#include "share/usage.h"

#include "common/json.h"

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

static void *
parse_usage(const char *text)
{
	UsageState *state = usage_create();

	json_parse_list(text, share_usage_type.name, "usage", read_entry, state);
	return usage_flatten(state);
}

static void
print_usage(StringInfo out, const void *usage)
{
	appendStringInfoString(out, "{\"usage\":[");
	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		while (usage_next_status(&entry))
		{
			json_write_open(out, NULL, '{');
			json_write_string(out, "share", entry.share.data);
			json_write_string(out, "status", entry.statuses[entry.status].data);
			json_write_key(out, "amount");
			exact_print(out, &entry.amount, 0);
			json_write_integer(out, "jobs", entry.jobs);
			appendStringInfoChar(out, '}');
		}
	appendStringInfoString(out, "]}");
}

const ValueType share_usage_type = {"share_usage", 1, parse_usage, print_usage};
