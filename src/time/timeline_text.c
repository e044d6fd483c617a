/*
 * A timeline's text form. A step gives the amount of each bucket from its own to the next step's.
 *
 * {"start":"2026-01-01T00:00:00+00:00","end":"...","bucket":{"months":0,"days":1,"microseconds":0},
 *  "timezone":"UTC","edges":[...],"usage":[{"share":"a","steps":[[0,3600],[2,0]]}]}
 *
 * If the buckets are cut, "cut":true comes before the edges.
 */
#include "time/timeline.h"

#include "common/name_table.h"

/* The text is read twice: first for the buckets, which may come last, then for the usage. */
typedef struct TimelineReader
{
	TimelineState *state;
	int buckets;
	NameTable seen;
} TimelineReader;

static void
skip_share(const JsonNode *record, void *unused)
{
}

static void
read_share(const JsonNode *record, void *state)
{
	TimelineReader *reader = state;
	const JsonNode *members[2];
	ExactSum before = {0};
	int64 earliest = 0;

	json_members(record, (const char *[]){"share", "steps", NULL}, 2, members);

	Span share = span_of(json_string_or_null(members[0]));

	if (name_table_find(&reader->seen, share))
		json_fail(record, "share %s is given twice", quoted(share));
	name_table_insert(&reader->seen, share);

	json_foreach(step, json_expect(members[1], JSON_ARRAY))
	{
		const JsonNode *pair[2];
		ExactSum change = {0};

		json_elements(step, 2, pair);

		int64 bucket = json_integer(pair[0]);

		if (bucket < earliest || bucket >= reader->buckets)
			json_fail(step, "bucket %s of share %s is out of order or range", pair[0]->text,
					  quoted(share));
		if (!exact_add_text(&change, json_expect(pair[1], JSON_NUMBER)->text, TIMELINE_SCALE))
			json_fail(step, "an amount of share %s is out of range", quoted(share));
		exact_subtract(&change, &before);
		exact_merge(&before, &change);
		timeline_add_change(reader->state, share, (int) bucket, &change);
		exact_clear(&change);
		earliest = bucket + 1;
	}
}

static Interval
read_width(const JsonNode *node)
{
	const JsonNode *members[3];

	json_members(node, (const char *[]){"months", "days", "microseconds", NULL}, 3, members);

	int64 months = json_integer(members[0]), days = json_integer(members[1]);

	if (months != (int32) months || days != (int32) days)
		json_fail(node, "the bucket is out of range");
	return (Interval){
		.time = json_integer(members[2]), .day = (int32) days, .month = (int32) months};
}

static void
read_edges(const JsonNode *node, Buckets *buckets)
{
	VECTOR(TimestampTz) edges = {0};

	*vector_push(edges) = buckets->period.start;
	json_foreach(edge, json_expect(node, JSON_ARRAY))
	{
		TimestampTz time = json_time(edge);

		if (time <= edges.items[edges.count - 1] || time >= buckets->period.end ||
			edges.count == MAX_BUCKETS)
			json_fail(edge, "edge %s is out of order or range", edge->text);
		*vector_push(edges) = time;
	}
	buckets->count = edges.count;
	*vector_push(edges) = buckets->period.end;
	buckets->edges = edges.items;
}

static Buckets
read_buckets(const JsonNode *document)
{
	enum
	{
		USAGE,
		START,
		END,
		BUCKET,
		TIMEZONE,
		EDGES,
		CUT,
		KEYS
	};
	static const char *const keys[] = {"usage",	   "start", "end", "bucket",
									   "timezone", "edges", "cut", NULL};
	const JsonNode *members[KEYS];
	bool empty = document->first == NULL || document->first->next == NULL;

	json_members(document, keys, empty ? START : TIMEZONE, members);
	json_expect(members[USAGE], JSON_ARRAY);
	if (empty)
		return (Buckets){0};

	Buckets buckets = {{json_time(members[START]), json_time(members[END])},
					   read_width(members[BUCKET]),
					   json_string_or_null(members[TIMEZONE])};

	buckets.count = buckets_check(&buckets);
	buckets.is_cut = json_flag(members[CUT]);
	if ((follows_calendar(&buckets.width) || buckets.is_cut) != (members[EDGES] != NULL))
		json_fail(document, "buckets of days or months have edges, and others do not");
	if (members[EDGES])
		read_edges(members[EDGES], &buckets);
	return buckets;
}

static void *
parse_timeline(const char *text)
{
	Buckets buckets =
		read_buckets(json_parse_records(text, share_timeline_type.name, "usage", skip_share, NULL));
	TimelineReader reader = {timeline_create(), buckets.count};

	name_table_init(&reader.seen, 0);
	if (buckets.count > 0)
		timeline_use_buckets(reader.state, &buckets);
	json_parse_records(text, share_timeline_type.name, "usage", read_share, &reader);
	return timeline_flatten(reader.state);
}

static void
print_buckets(StringInfo out, const Buckets *buckets)
{
	json_write_time(out, "start", buckets->period.start);
	json_write_time(out, "end", buckets->period.end);
	json_write_open(out, "bucket", '{');
	json_write_integer(out, "months", buckets->width.month);
	json_write_integer(out, "days", buckets->width.day);
	json_write_integer(out, "microseconds", buckets->width.time);
	appendStringInfoChar(out, '}');
	if (buckets->zone)
		json_write_string(out, "timezone", buckets->zone);
	if (buckets->edges == NULL)
		return;

	if (buckets->is_cut)
		json_write_true(out, "cut");
	json_write_open(out, "edges", '[');
	for (int k = 1; k < buckets->count; k++)
		json_write_time(out, NULL, buckets->edges[k]);
	appendStringInfoChar(out, ']');
}

static void
print_timeline(StringInfo out, const void *stored)
{
	Timeline timeline = timeline_open(stored);

	appendStringInfoChar(out, '{');
	if (timeline.buckets.count > 0)
		print_buckets(out, &timeline.buckets);
	json_write_open(out, "usage", '[');
	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
	{
		ExactSum amount = {0};

		json_write_open(out, NULL, '{');
		json_write_string(out, "share", steps->share.data);
		json_write_open(out, "steps", '[');
		while (steps->bucket < timeline.buckets.count)
		{
			json_write_open(out, NULL, '[');
			json_write_integer(out, NULL, steps->bucket);
			json_write_key(out, NULL);
			steps_advance(steps, &amount);
			exact_print(out, &amount, TIMELINE_SCALE);
			appendStringInfoChar(out, ']');
		}
		appendStringInfoString(out, "]}");
	}
	appendStringInfoString(out, "]}");
}

const ValueType share_timeline_type = {"share_timeline", 2, parse_timeline, print_timeline};
