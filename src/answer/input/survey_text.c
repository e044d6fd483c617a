/*
 * A survey's text form, in which a shard sends it. Each sum is a string with the text form of its own type.
 *
 * {"facts":{"jobs":2,...},"keys":[["a|gpu",true]],"kinds":[],"resources":[],"oddities":[["c|a|gpu",1,-1]],
 *  "held":"...","sums":[["<usage>","<timeline>"]]}
 *
 * Text cannot hold the zero bytes of a key, so each is a bar. A name's own bar is %!, and its % is %%.
 */
#include "answer/input/survey.h"

/* No sum of a thousand such counts overflows. */
#define MAX_COUNT (INT64CONST(1) << 53)

/* The result lasts until `out` is used again. */
typedef Span (*Respelling)(StringInfo out, Span key);

static Span
key_as_text(StringInfo out, Span key)
{
	resetStringInfo(out);
	for (const char *c = key.data; c < key.data + key.length; c++)
		if (*c == '|' || *c == '%')
			appendStringInfoString(out, *c == '|' ? "%!" : "%%");
		else
			appendStringInfoChar(out, (char) (*c == '\0' ? '|' : *c));
	return (Span){out->data, out->len};
}

/* The text ends in a zero byte. */
static Span
key_of_text(StringInfo out, Span text)
{
	const char *c = text.data;

	resetStringInfo(out);
	for (; c && *c != '\0'; c++)
	{
		if (*c != '%')
			appendStringInfoChar(out, (char) (*c == '|' ? '\0' : *c));
		else if (c[1] == '%' || c[1] == '!')
		{
			c++;
			appendStringInfoChar(out, *c == '!' ? '|' : '%');
		}
		else
			break;
	}
	if (c == NULL || *c != '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid %s: %s is no key", job_survey_type.name, quoted(text)));
	return (Span){out->data, out->len};
}

/* These three add a value to a state under respelt keys, and return the state. */
static ResourceSums *
respell_held(ResourceSums *to, const ShareResources *held, Respelling respell, StringInfo out)
{
	for (SummaryCursor entry = summary_cursor(held); summary_next_share(&entry);)
		for (Span key = respell(out, entry.share); summary_next_kind(&entry);)
			sums_add_entry(to, key, &entry.kinds[entry.kind], entry.sums, entry.jobs);
	return to;
}

static UsageState *
respell_usage(UsageState *to, const ShareUsage *usage, Respelling respell, StringInfo out)
{
	for (UsageCursor entry = usage_cursor(usage); usage_next_share(&entry);)
		for (Span key = respell(out, entry.share); usage_next_status(&entry);)
			usage_add_entry(to, key, entry.statuses[entry.status], &entry.amount, entry.jobs);
	return to;
}

static TimelineState *
respell_timeline(TimelineState *to, const void *stored, Respelling respell, StringInfo out)
{
	Timeline timeline = timeline_open(stored);
	ExactSum change = {0};

	if (timeline.buckets.count > 0)
		timeline_use_buckets(to, &timeline.buckets);
	for (ShareSteps *steps = timeline.shares; steps < timeline.shares + timeline.count; steps++)
		for (Span key = respell(out, steps->share); steps->bucket < timeline.buckets.count;)
		{
			int bucket = steps->bucket;

			steps_advance(steps, &change);
			timeline_add_change(to, key, bucket, &change);
			exact_clear(&change);
		}
	return to;
}

static bool
is_time(const Fact *fact)
{
	return fact->kind == FACT_FIRST || fact->kind == FACT_LAST;
}

static void
print_names(StringInfo out, const char *label, const Survey *survey, const NameTable *names,
			StringInfo scratch)
{
	json_write_open(out, label, '[');
	for (int i = 0; i < names->entries.count; i++)
	{
		const void *payload = name_payload(names, names->entries.items[i]);

		CHECK_FOR_INTERRUPTS();
		json_write_open(out, NULL, '[');
		json_write_string(
			out, NULL, key_as_text(scratch, name_table_name(names, names->entries.items[i])).data);
		if (names == &survey->keys)
			appendStringInfoString(out, *(const bool *) payload ? ",true" : ",false");
		if (names == &survey->oddities)
		{
			json_write_integer(out, NULL, ((const OddJobs *) payload)->count);
			json_write_integer(out, NULL, ((const OddJobs *) payload)->line);
		}
		appendStringInfoChar(out, ']');
	}
	appendStringInfoChar(out, ']');
}

static void
print_sum(StringInfo out, const char *label, const ValueType *type, const void *value,
		  StringInfo scratch)
{
	resetStringInfo(scratch);
	type->print(scratch, value);
	json_write_string(out, label, scratch->data);
}

static void
print_survey(StringInfo out, const void *value)
{
	MemoryContext context = scratch_context(), caller = MemoryContextSwitchTo(context);
	Survey *survey = survey_expand(value);
	StringInfoData scratch;

	initStringInfo(&scratch);
	appendStringInfoChar(out, '{');
	json_write_open(out, "facts", '{');
	for (const Fact *fact = survey_facts; fact->name; fact++)
		if (is_time(fact))
			json_write_time(out, fact->name, fact_of(survey, fact));
		else
			json_write_integer(out, fact->name, fact_of(survey, fact));
	appendStringInfoChar(out, '}');
	print_names(out, "keys", survey, &survey->keys, &scratch);
	print_names(out, "kinds", survey, &survey->kinds, &scratch);
	print_names(out, "resources", survey, &survey->resources, &scratch);
	print_names(out, "oddities", survey, &survey->oddities, &scratch);

	ResourceSums *held =
		respell_held(sums_create(), sums_flatten(survey->held), key_as_text, &scratch);

	print_sum(out, "held", &share_resources_type, sums_flatten(held), &scratch);
	json_write_open(out, "sums", '[');
	for (int i = 0; i < survey->count; i++)
	{
		UsageState *usage =
			respell_usage(usage_create(), usage_flatten(survey->usage[i]), key_as_text, &scratch);
		TimelineState *timeline = respell_timeline(
			timeline_create(), timeline_flatten(survey->timelines[i]), key_as_text, &scratch);

		json_write_open(out, NULL, '[');
		print_sum(out, NULL, &share_usage_type, usage_flatten(usage), &scratch);
		print_sum(out, NULL, &share_timeline_type, timeline_flatten(timeline), &scratch);
		appendStringInfoChar(out, ']');
	}
	appendStringInfoString(out, "]}");
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}

static void
read_facts(const JsonNode *object, Survey *survey)
{
	VECTOR(const char *) names = {0};

	for (const Fact *fact = survey_facts; fact->name; fact++)
		*vector_push(names) = fact->name;

	int count = names.count;
	const JsonNode **members = new_array(const JsonNode *, count);

	*vector_push(names) = NULL;
	json_members(object, names.items, count, members);
	for (int i = 0; i < count; i++)
		fact_merge(survey, &survey_facts[i],
				   is_time(&survey_facts[i]) ? json_time(members[i])
											 : json_integer_within(members[i], 0, MAX_COUNT));
}

static void
read_names(const JsonNode *list, Survey *survey, NameTable *names, StringInfo scratch)
{
	int length = 1; /* of an entry: the name, and its payload's members */

	if (names == &survey->keys)
		length = 2;
	if (names == &survey->oddities)
		length = 3;
	json_foreach(entry, json_expect(list, JSON_ARRAY))
	{
		const JsonNode *parts[3];

		CHECK_FOR_INTERRUPTS();
		json_elements(entry, length, parts);

		Span text = span_of(json_string(parts[0])), name = key_of_text(scratch, text);

		if (name_table_find(names, name))
			json_fail(entry, "%s is given twice", quoted(text));

		void *payload = name_payload(names, name_table_insert(names, name));

		if (names == &survey->keys)
			*(bool *) payload = json_boolean(parts[1]);
		if (names != &survey->oddities)
			continue;
		if (name.data[0] < 'a' || name.data[0] >= 'a' + ODDITIES || !strchr(text.data, '|'))
			json_fail(entry, "%s is no oddity", quoted(text));
		*(OddJobs *) payload = (OddJobs){json_integer_within(parts[1], 1, MAX_COUNT),
										 json_integer_within(parts[2], NO_COUNT, MAX_COUNT)};
	}
}

static void *
parse_survey(const char *text)
{
	enum
	{
		FACTS,
		JOB_KEYS,
		KINDS,
		RESOURCES,
		ODD_JOBS,
		HELD,
		SUMS,
		KEYS
	};
	static const char *const keys[] = {"facts",	   "keys", "kinds", "resources",
									   "oddities", "held", "sums",	NULL};
	MemoryContext context = scratch_context(), caller = MemoryContextSwitchTo(context);
	const JsonNode *members[KEYS];
	StringInfoData scratch;
	int count = 0;

	initStringInfo(&scratch);
	json_members(json_parse_value(text, job_survey_type.name), keys, KEYS, members);
	json_foreach(sums, json_expect(members[SUMS], JSON_ARRAY))
		if (++count > MAX_SUMS)
			json_fail(sums, "it has more than %d sums", MAX_SUMS);

	Survey *survey = survey_new(count);
	const JsonNode *sums = members[SUMS]->first;

	read_facts(members[FACTS], survey);
	read_names(members[JOB_KEYS], survey, &survey->keys, &scratch);
	read_names(members[KINDS], survey, &survey->kinds, &scratch);
	read_names(members[RESOURCES], survey, &survey->resources, &scratch);
	read_names(members[ODD_JOBS], survey, &survey->oddities, &scratch);
	respell_held(survey->held, share_resources_type.parse(json_string(members[HELD])), key_of_text,
				 &scratch);
	for (int i = 0; sums; i++, sums = sums->next)
	{
		const JsonNode *pair[2];

		json_elements(sums, lengthof(pair), pair);
		respell_usage(survey->usage[i], share_usage_type.parse(json_string(pair[0])), key_of_text,
					  &scratch);
		respell_timeline(survey->timelines[i], share_timeline_type.parse(json_string(pair[1])),
						 key_of_text, &scratch);
	}
	MemoryContextSwitchTo(caller);

	void *value = survey_flatten(survey);

	MemoryContextDelete(context);
	return value;
}

const ValueType job_survey_type = {"job_survey", 1, parse_survey, print_survey};
