#include "answer/input/survey_plan.h"

#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "parser/parse_type.h"
#include "port/pg_bitutils.h"
#include "utils/syscache.h"

#include "common/json_text.h"

/* Another release may judge jobs by other rules. */
#define RELEASE "0.3.0"

enum
{
	OF_RELEASE,
	TOPIC,
	BY_COMMAND,
	ASKED,
	NOW,
	ZONE,
	DATE_ORDER,
	TABLE,
	COLUMNS,
	PURPOSE,
	FLAGS,
	RESOURCES,
	PERIOD,
	BUCKETS, /* from here on they are optional */
	TARIFF,
	HALF_LIFE,
	USAGE_FACTORS,
	KEYS
};

static const char *const keys[] = {"release",	"topic",		 "by_command", "options", "now",
								   "timezone",	"date_order",	 "table",	   "columns", "purpose",
								   "flags",		"resources",	 "period",	   "buckets", "tariff",
								   "half_life", "usage_factors", NULL};

/* In the order in which they are written. */
#define FLAGS_OF(needs, plan)                                                                      \
	{                                                                                              \
		&(needs)->resources, &(needs)->qos, &(needs)->time_limits, &(plan)->of_present,            \
			&(plan)->has_statuses, &(plan)->has_times, &(plan)->lists_all, &(plan)->of_grants,     \
			&(needs)->use, &(needs)->gpus_if_any, &(needs)->named_cpus                             \
	}

/* One of the server's or of ours. Any other is read as bytea is, by its text. */
static Oid
type_named(const Question *question, const char *name)
{
	Oid type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(name),
							   ObjectIdGetDatum(PG_CATALOG_NAMESPACE));

	if (strcmp(name, resources_type.name) == 0 || strcmp(name, resource_request_type.name) == 0)
		type = our_type(question, name);
	return OidIsValid(type) ? type : BYTEAOID;
}

/* A user's own type goes by one that is read alike. */
static const char *
name_of_type(const Question *question, Oid type)
{
	static const char *const usual[] = {"text", "float8", "timestamptz", "interval"};
	Type entry = typeidType(type);
	const char *name = typeTypeName(entry);

	ReleaseSysCache(entry);
	if (type_named(question, name) == type)
		return name;
	for (size_t i = 0; i < lengthof(usual); i++)
		if (TypeCategory(type_named(question, usual[i])) == TypeCategory(type))
			return usual[i];
	return "bytea";
}

/* Its text has the edges too, since a shard may know other rules for the zone. */
static const char *
empty_timeline(const Buckets *buckets)
{
	TimelineState *timeline = timeline_create();
	StringInfoData text;

	initStringInfo(&text);
	timeline_use_buckets(timeline, buckets);
	share_timeline_type.print(&text, timeline_flatten(timeline));
	return text.data;
}

const char *
table_plan_text(const Jobs *jobs, const SurveyPlan *plan)
{
	const Question *question = jobs->question;
	const UserTable *table = jobs->table;
	const bool *flags[] = FLAGS_OF(&question->needs, plan);
	StringInfoData json;
	int64 bits = 0;

	for (size_t i = 0; i < lengthof(flags); i++)
		bits |= (int64) *flags[i] << i;

	json_object_begin(&json);
	json_write_string(&json, keys[OF_RELEASE], RELEASE);
	json_write_integer(&json, keys[TOPIC], pg_rightmost_one_pos32(question->options.topic));
	json_write_integer(&json, keys[BY_COMMAND], question->options.by_command);
	options_write(&json, keys[ASKED], &question->options);
	json_write_time(&json, keys[NOW], question->now);
	json_write_string(&json, keys[ZONE], pg_get_timezone_name(session_timezone));
	json_write_integer(&json, keys[DATE_ORDER], DateOrder);
	json_write_string(&json, keys[TABLE], table->name);
	json_write_open(&json, keys[COLUMNS], '{');
	for (int i = 0; i < table->columns.count; i++)
		json_write_string(&json, table->columns.items[i],
						  name_of_type(question, table->types.items[i]));
	appendStringInfoChar(&json, '}');
	json_write_integer(&json, keys[PURPOSE], question->needs.purpose);
	json_write_integer(&json, keys[FLAGS], bits);
	json_write_open(&json, keys[RESOURCES], '[');
	for_each_counted(resource, plan->counting)
		json_write_string(&json, NULL, resource->name);
	appendStringInfoChar(&json, ']');
	json_write_open(&json, keys[PERIOD], '[');
	json_write_integer(&json, NULL, plan->period.start);
	json_write_integer(&json, NULL, plan->period.end);
	appendStringInfoChar(&json, ']');
	if (plan->buckets.count > 0)
		json_write_string(&json, keys[BUCKETS], empty_timeline(&plan->buckets));
	if (plan->counting->tariff)
		json_write_string(&json, keys[TARIFF], plan->counting->tariff->site_json);
	if (plan->half_life > 0)
		json_write_float(&json, keys[HALF_LIFE], plan->half_life);
	if (plan->usage_factors)
		json_write_string(&json, keys[USAGE_FACTORS], plan->usage_factors);
	return span_copy(json_object_finish(&json));
}

static void
check_release(const JsonNode *plan)
{
	const JsonNode *release = json_member(json_expect(plan, JSON_OBJECT), keys[OF_RELEASE]);

	if (release && strcmp(json_string(release), RELEASE) != 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a shard has fairshare %s, and the server that asks it has %s", RELEASE,
					   release->text),
				errhint("Install one release on all of them."));
}

static UserTable
read_table(const Question *question, const JsonNode *name, const JsonNode *columns)
{
	UserTable table = {.name = json_string(name)};

	json_foreach(column, json_expect(columns, JSON_OBJECT))
	{
		if (table.columns.count == MaxHeapAttributeNumber)
			json_fail(column, "it has too many columns");
		*vector_push(table.columns) = column->key;
		*vector_push(table.types) = type_named(question, json_string(column));
	}
	return table;
}

static Counting *
read_counting(const JsonNode *list)
{
	Strings names = json_strings(list);

	for (int i = 0; i < names.count; i++)
		names.items[i] = resource_canonical_name(span_of(names.items[i] ? names.items[i] : ""));
	return counting_new(names);
}

TablePlan
table_plan_read(const char *text, Oid schema)
{
	const JsonNode *document = json_parse_argument(text, "plan"), *members[KEYS], *ends[2];

	check_release(document);
	json_members(document, keys, BUCKETS, members);
	json_elements(members[PERIOD], lengthof(ends), ends);

	Question *question = question_new(
		1 << json_integer_within(members[TOPIC], 0, pg_rightmost_one_pos32(LOAD)), true);
	Counting *counting = read_counting(members[RESOURCES]);
	SurveyPlan plan = {counting, .period = {json_integer(ends[0]), json_integer(ends[1])}};
	bool *flags[] = FLAGS_OF(&question->needs, &plan);

	options_read(&question->options, members[ASKED]);
	question->options.by_command = json_integer(members[BY_COMMAND]) != 0;
	question->schema = schema;
	question->now = json_time(members[NOW]);
	question->needs.purpose = json_integer_within(members[PURPOSE], 0, FOR_WAITS);
	for (size_t i = 0; i < lengthof(flags); i++)
		*flags[i] = (json_integer(members[FLAGS]) >> i & 1) != 0;
	if (members[BUCKETS])
		plan.buckets =
			timeline_open(share_timeline_type.parse(json_string(members[BUCKETS]))).buckets;
	if (members[TARIFF])
		counting->tariff = tariff_open(question, json_string(members[TARIFF]));
	if (members[HALF_LIFE] && plan.buckets.count > 0)
		plan.half_life = json_float(members[HALF_LIFE]);
	if (members[USAGE_FACTORS])
		plan.usage_factors = json_string(members[USAGE_FACTORS]);

	return (TablePlan){
		question,
		plan,
		read_table(question, members[TABLE], members[COLUMNS]),
		{zone_stored(json_string(members[ZONE])),
		 (int) json_integer_within(members[DATE_ORDER], DATEORDER_YMD, DATEORDER_MDY)}};
}
