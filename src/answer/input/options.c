#include "answer/input/options.h"

#include "catalog/pg_collation.h"
#include "port/pg_bitutils.h"
#include "regex/regex.h"
#include "utils/builtins.h"
#include "utils/varlena.h"

#define ALL_TOPICS (2 * LOAD - 1)
#define SHARE_READERS (ALL_TOPICS & ~FIT)
#define NODE_READERS (ALL_TOPICS & ~(EFFICIENCY | WAITS | BUDGET | INVOICE))
#define GRANT_READERS (BUDGET | REPORT | HISTORY)
#define NUMBER "[0-9]{0,30}\\.?[0-9]{1,30}([eE]0*[0-9]{1,2})?"
#define FRACTION "0?\\.[0-9]+|0|1(\\.0*)?"
#define COUNT "0*[1-9][0-9]{0,8}"

/* A key is taken for a misspelling of another within so many letters. */
#define MOST_SLIPS 2

typedef enum OptionKind
{
	ONE_VALUE,
	FLAG,
	LIST,	  /* a string is split at its commas */
	REPEATED, /* a string is one item */
} OptionKind;

typedef struct OptionInfo
{
	const char *key;
	int topics; /* that take it */
	OptionKind kind;
	const char *fallback;
	const char *pattern; /* that each item must match, and that in words */
	const char *expected;
	bool only_command; /* it is about files or output */
} OptionInfo;

/* clang-format off */
static const OptionInfo infos[OPTIONS] = {
	[OPTION_SLURM] = {"slurm", ALL_TOPICS, FLAG, .only_command = true},
	[OPTION_SITE] = {"site", ALL_TOPICS, .only_command = true},
	[OPTION_SHARES] = {"shares", SHARE_READERS, .only_command = true},
	[OPTION_JOBS] = {"jobs", ALL_TOPICS, REPEATED, .only_command = true},
	[OPTION_NODES] = {"nodes", NODE_READERS, .only_command = true},
	[OPTION_GRANTS] = {"grants", GRANT_READERS, .only_command = true},
	[OPTION_PRICES] = {"prices", INVOICE, .only_command = true},
	[OPTION_SCHEDULER_CONFIG] = {"scheduler_config", ALL_TOPICS, .only_command = true},
	[OPTION_SHARES_TABLE] = {"shares_table", SHARE_READERS, .fallback = "shares"},
	[OPTION_JOBS_TABLE] = {"jobs_table", ALL_TOPICS, .fallback = "jobs"},
	[OPTION_NODES_TABLE] = {"nodes_table", NODE_READERS, .fallback = "nodes"},
	[OPTION_GRANTS_TABLE] = {"grants_table", GRANT_READERS, .fallback = "grants"},
	[OPTION_PRICES_TABLE] = {"prices_table", INVOICE, .fallback = "prices"},
	[OPTION_COLUMN] = {"column", ALL_TOPICS, REPEATED, .pattern = "[a-z_]+=.+", .expected = "ROLE=NAME"},
	[OPTION_HEADER] = {"header", ALL_TOPICS, .only_command = true},
	[OPTION_SHARES_HEADER] = {"shares_header", SHARE_READERS, .only_command = true},
	[OPTION_DECIMAL] = {"decimal", ALL_TOPICS, .pattern = "point|comma", .expected = "point or comma"},
	[OPTION_DATES] = {"dates", ALL_TOPICS, .pattern = "dmy|mdy", .expected = "dmy or mdy"},
	[OPTION_TIMEZONE] = {"timezone", ALL_TOPICS,
		.pattern = "[A-Za-z]+|[A-Za-z]+/.*|[A-Z]{3}[0-9][A-Z]{3}", .expected = "the name of a zone, such as Europe/Berlin"},
	[OPTION_PARTITION] = {"partition", EFFICIENCY | INVOICE | REPORTS | REPLAY | WAITS | QUEUE | BUDGET, LIST},
	[OPTION_QOS] = {"qos", EFFICIENCY | INVOICE | REPORTS | REPLAY | WAITS | QUEUE | BUDGET, LIST},
	[OPTION_STATUS] = {"status", EFFICIENCY | INVOICE | REPORTS | REPLAY | WAITS, LIST},
	[OPTION_BY] = {"by", EFFICIENCY | REPORTS | WAITS | REPLAY, .pattern = "partition|qos", .expected = "partition or qos"},
	[OPTION_UNDER] = {"under", EFFICIENCY | INVOICE | REPORTS | WAITS | QUEUE | BUDGET},
	[OPTION_RESOURCE] = {"resource", EFFICIENCY | INVOICE | REPORTS | WAITS | TUNE | BUDGET, LIST, "cpu",
		.pattern = "[^=]+", .expected = "a list of names, such as cpu,gpu"},
	[OPTION_BILLING] = {"billing", REPORTS | BUDGET | INVOICE, REPEATED,
		.pattern = ".+=.+", .expected = "[PARTITION:]WEIGHTS, such as gpu:CPU=1,GRES/gpu=8"},
	[OPTION_QOS_FACTOR] = {"qos_factor", REPORTS | BUDGET | INVOICE, REPEATED, .pattern = "[^=]+=" NUMBER, .expected = "NAME=NUMBER"},
	[OPTION_UNIT] = {"unit", REPORTS | BUDGET},
	[OPTION_PERIOD] = {"period", ALL_TOPICS & ~(CHECK | FIT)},
	[OPTION_COMPARE] = {"compare", REPORT},
	[OPTION_BUCKET] = {"bucket", WAITS | REPORT | HISTORY},
	[OPTION_CAPACITY] = {"capacity", REPORTS, REPEATED,
		.pattern = NUMBER "|.+=.+", .expected = "a number, or a list like cpu=4544,gpu=56"},
	[OPTION_DEPTH] = {"depth", EFFICIENCY | INVOICE | REPORTS | WAITS | BUDGET, .fallback = "1000000", .pattern = COUNT, .expected = "a whole number from 1"},
	[OPTION_FRACTION] = {"fraction", REPORTS, .fallback = "0.5", .pattern = FRACTION, .expected = "a number from 0 to 1"},
	[OPTION_GUARANTEE] = {"guarantee", REPORTS, .fallback = "floor", .pattern = "floor|additive", .expected = "floor or additive"},
	[OPTION_METHOD] = {"method", REPORTS, .fallback = "drf", .pattern = "drf|separate", .expected = "drf or separate"},
	[OPTION_EXECUTING] = {"executing", REPORTS | PLANNERS, LIST, "executing,running,sent"},
	[OPTION_QUEUED] = {"queued", REPORTS | WAITS | FIT | PLANNERS, LIST, "queued,pending,activated"},
	[OPTION_NOW] = {"now", ALL_TOPICS},
	[OPTION_LOOKBACK] = {"lookback", GRANT_READERS, .fallback = "30 days",
		.pattern = ".*[A-LN-Za-ln-z:].*", .expected = "a length of time, such as 14d or 3months"},
	[OPTION_BEFORE] = {"before", BUDGET,
		.pattern = "[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([ T].*)?|[+]?[0-9]+ *[HhDdWwYy]|[^/.]*[A-Za-z]{2}.*",
		.expected = "a date such as 2026-12-31, or a time such as 30d or 3months"},
	[OPTION_UNSPENT] = {"unspent", BUDGET, .fallback = "0.25", .pattern = FRACTION, .expected = "a number from 0 to 1"},
	[OPTION_CPUS] = {"cpus", RERUNNERS, .pattern = "0*[1-9][0-9]{0,17}", .expected = "a whole number from 1"},
	[OPTION_POLICIES] = {"policies", REPLAY, LIST},
	[OPTION_ON_NODES] = {"on_nodes", REPLAY, FLAG},
	[OPTION_ADD_NODES] = {"add_nodes", REPLAY, REPEATED},
	[OPTION_INSTEAD_OF] = {"instead_of", REPLAY, REPEATED},
	[OPTION_REMOVE_NODES] = {"remove_nodes", REPLAY, REPEATED},
	[OPTION_SCENARIOS] = {"scenarios", REPLAY},
	[OPTION_TARGET] = {"target", TUNE, REPEATED},
	[OPTION_UTILIZATION] = {"utilization", REPORT, FLAG},
	[OPTION_STRANDED] = {"stranded", FIT, FLAG},
	[OPTION_POLICY] = {"policy", PLANNERS | TUNE,
		.pattern = "easy|fcfs|sjbf|conservative|slurm", .expected = "easy, fcfs, sjbf, conservative or slurm"},
	[OPTION_FORECAST] = {"forecast", PLANNERS, .fallback = "on", .pattern = "on|off", .expected = "on or off"},
	[OPTION_BACKTEST] = {"backtest", QUEUE, FLAG},
	[OPTION_VERSUS] = {"versus", WHY},
	[OPTION_WORST] = {"worst", EFFICIENCY, .fallback = "10", .pattern = COUNT, .expected = "a whole number from 1"},
	[OPTION_FORMAT] = {"format", ALL_TOPICS & ~(WHY | LOAD), .fallback = "text",
		.pattern = "text|csv|json|html|prometheus", .expected = "text, csv, json, html or prometheus", .only_command = true},
	[OPTION_TITLE] = {"title", EFFICIENCY | INVOICE | REPORTS | REPLAY | QUEUE | WAITS | BUDGET},
	[OPTION_CHART] = {"chart", REPORT | HISTORY, LIST},
	[OPTION_SPLIT] = {"split", REPORT | HISTORY | WAITS | EFFICIENCY | BUDGET | INVOICE, .pattern = COUNT, .expected = "a whole number from 1"},
	[OPTION_ALL] = {"all", CHECK, FLAG, .only_command = true},
	[OPTION_STATE] = {"state", CHECK | BUDGET, .only_command = true},
	[OPTION_TO_FILE] = {"to_file", ALL_TOPICS, FLAG, .only_command = true},
	[OPTION_THROWAWAY] = {"throwaway", ALL_TOPICS, FLAG, .only_command = true},
	[OPTION_ON_TERMINAL] = {"on_terminal", ALL_TOPICS, FLAG, .only_command = true},
};

static const OptionInfo waits_by = {.pattern = "partition|qos|size", .expected = "partition, qos or size"};
/* clang-format on */

const char *
topic_name(Topic topic)
{
	static const char *const names[] = {"report",	  "history", "check", "waits",	"budget",
										"fit",		  "queue",	 "why",	  "replay", "tune",
										"efficiency", "invoice", "load"};

	return names[pg_rightmost_one_pos32(topic)];
}

Topic
topic_named(const char *name)
{
	for (Topic topic = 1; topic <= LOAD; topic *= 2)
		if (strcmp(topic_name(topic), name) == 0)
			return topic;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("there is no answer \"%s\"", name));
}

const char *
topic_names(int topics)
{
	StringInfoData names;

	initStringInfo(&names);
	for (; topics != 0; topics &= topics - 1)
	{
		if (names.len > 0)
			appendStringInfoString(&names, topics & (topics - 1) ? ", " : " and ");
		appendStringInfoString(&names, topic_name(topics));
	}
	return names.data;
}

OptionId
option_of_key(const char *key)
{
	OptionId id = 0;

	while (id < OPTIONS && strcmp(infos[id].key, key) != 0)
		id++;
	return id;
}

const char *
options_value(const Options *options, OptionId id)
{
	return options->values[id] ? options->values[id] : infos[id].fallback;
}

const char *
options_name(const Options *options, OptionId id)
{
	/* The argument "jobs" stands for the key jobs_table. */
	if (options->is_argument[id])
		return psprintf("the argument \"%.*s\"", (int) strcspn(infos[id].key, "_"), infos[id].key);
	if (!options->by_command)
		return psprintf("the option \"%s\"", infos[id].key);

	char *name = psprintf("--%s", infos[id].key);

	for (char *gap = strchr(name, '_'); gap; gap = strchr(gap, '_'))
		*gap = '-';
	return name;
}

static bool
matches(const char *pattern, const char *value)
{
	return RE_compile_and_execute(cstring_to_text(psprintf("^(?:%s)$", pattern)),
								  unconstify(char *, value), (int) strlen(value), REG_ADVANCED,
								  C_COLLATION_OID, 0, NULL);
}

static bool
changes_nodes(OptionId id)
{
	return id == OPTION_ADD_NODES || id == OPTION_INSTEAD_OF || id == OPTION_REMOVE_NODES;
}

static void
add_item(Options *options, OptionId id, const char *item)
{
	const OptionInfo *info = id == OPTION_BY && options->topic == WAITS ? &waits_by : &infos[id];

	CHECK_FOR_INTERRUPTS();
	if (*item == '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s has an empty value", options_name(options, id)));
	if (info->pattern && !matches(info->pattern, item))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is \"%s\", which is not %s", options_name(options, id), item,
					   info->expected));
	*vector_push(options->items[id]) = item;
	if (changes_nodes(id))
		*vector_push(options->node_changes) = (NodeChange){id, item};
}

static void
check_settable(const Options *options, OptionId id)
{
	if (!(infos[id].topics & options->topic))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is not for %s, but for %s", options_name(options, id),
					   topic_name(options->topic), topic_names(infos[id].topics)));
	if (infos[id].only_command && !options->by_command)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is only for the command", options_name(options, id)),
				errhint("Name tables in the arguments, as in jobs => 'accounting'."));
	if (options->values[id])
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is given twice", options_name(options, id)));
}

static void
join_items(Options *options, OptionId id)
{
	StringInfoData joined;

	initStringInfo(&joined);
	for (int i = 0; i < options->items[id].count; i++)
		appendStringInfo(&joined, "%s%s", i > 0 ? "," : "", options->items[id].items[i]);
	if (joined.len == 0)
		add_item(options, id, "");
	options->values[id] = joined.data;
}

void
options_set(Options *options, OptionId id, const char *value)
{
	check_settable(options, id);
	if (infos[id].kind != LIST)
		add_item(options, id, value);
	else
		for (Span rest = span_of(value); rest.data;)
			add_item(options, id, span_copy(span_trim(span_split(&rest, ','))));
	join_items(options, id);
}

static const char *
scalar_text(const JsonNode *node)
{
	return node->kind == JSON_NUMBER ? node->text : json_string(node);
}

/* A member of {"amount": "cores"} is amount=cores, and one of billing's {"gpu": "CPU=1"} is gpu:CPU=1. */
static const char *
item_of_member(OptionId id, const JsonNode *member)
{
	const char *value = scalar_text(member);

	if (id != OPTION_BILLING || strchr(value, '=') == NULL)
		return psprintf("%s=%s", member->key, value);
	return strcmp(member->key, "*") == 0 ? value : psprintf("%s:%s", member->key, value);
}

static void
read_option(Options *options, OptionId id, const JsonNode *node)
{
	OptionKind kind = infos[id].kind;
	bool has_items = (node->kind == JSON_ARRAY && (kind == LIST || kind == REPEATED)) ||
					 (node->kind == JSON_OBJECT && kind == REPEATED);

	if (kind == FLAG)
	{
		if (json_boolean(node))
			options_set(options, id, "on");
		return;
	}
	if (id == OPTION_FORECAST && node->kind == JSON_BOOLEAN)
		return options_set(options, id, json_boolean(node) ? "on" : "off");
	if (!has_items)
		return options_set(options, id, scalar_text(node));

	check_settable(options, id);
	json_foreach(item, node)
		add_item(options, id,
				 node->kind == JSON_OBJECT ? item_of_member(id, item) : scalar_text(item));
	if (node->first || kind == LIST)
		join_items(options, id);
}

/* jsonb keeps no order of keys, but that of an array. */
static void
read_scenarios(Options *options, const JsonNode *list)
{
	check_settable(options, OPTION_SCENARIOS);
	json_foreach(scenario, json_expect(list, JSON_ARRAY))
		json_foreach(member, json_expect(scenario, JSON_OBJECT))
		{
			OptionId id = option_of_key(member->key);

			if (!changes_nodes(id))
				json_fail(member,
						  "a scenario has add_nodes, instead_of or remove_nodes, not \"%s\"",
						  member->key);
			add_item(options, id, scalar_text(member));
			options->values[id] = member->text;
		}
}

/* SQL has an argument or a function in its place. */
static bool
has_other_way(OptionId id)
{
	if (id >= OPTION_SHARES_TABLE && id <= OPTION_PRICES_TABLE)
		return true;
	return infos[id].kind == FLAG || id == OPTION_PERIOD || id == OPTION_RESOURCE ||
		   id == OPTION_UNDER || id == OPTION_DEPTH || id == OPTION_SPLIT || id == OPTION_VERSUS;
}

/* In SQL only a page has a format. Other than a budget, only a page shows grants. */
static bool
is_offered(const Options *options, OptionId id)
{
	bool is_for_pages = id == OPTION_TITLE || id == OPTION_CHART ||
						(infos[id].topics == GRANT_READERS && options->topic != BUDGET);

	return (infos[id].topics & options->topic) && !infos[id].only_command && !has_other_way(id) &&
		   !options->is_hidden[id] && (!is_for_pages || options->values[OPTION_FORMAT]);
}

static void
refuse_key(const Options *options, const char *key)
{
	const char *question = "";
	int fewest_slips = MOST_SLIPS + 1;
	StringInfoData keys;

	initStringInfo(&keys);
	for (OptionId id = 0; id < OPTIONS; id++)
	{
		if (!is_offered(options, id))
			continue;

		const char *known = infos[id].key;
		int slips = varstr_levenshtein_less_equal(key, (int) strlen(key), known,
												  (int) strlen(known), 1, 1, 1, MOST_SLIPS, true);

		appendStringInfo(&keys, "%s%s", keys.len > 0 ? ", " : "", known);
		if (slips < fewest_slips && slips < (int) strlen(known))
		{
			fewest_slips = slips;
			question = psprintf("Did you mean \"%s\"? ", known);
		}
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown option \"%s\"", key),
			errhint("%sThe options here are: %s.", question, keys.data));
}

void
options_read(Options *options, const JsonNode *object)
{
	if (!json_given(object))
		return;
	json_foreach(member, json_expect(object, JSON_OBJECT))
	{
		OptionId id = option_of_key(member->key);

		if (id == OPTIONS)
			refuse_key(options, member->key);
		if (json_given(member) && id == OPTION_SCENARIOS)
			read_scenarios(options, member);
		else if (json_given(member))
			read_option(options, id, member);
	}
}

void
options_write(StringInfo json, const char *key, const Options *options)
{
	json_write_open(json, key, '{');
	for (OptionId id = 0; id < OPTIONS; id++)
	{
		if (options->values[id] == NULL)
			continue;
		if (infos[id].kind == FLAG)
			json_write_true(json, infos[id].key);
		else if (infos[id].kind == ONE_VALUE)
			json_write_string(json, infos[id].key, options->values[id]);
		else
		{
			json_write_open(json, infos[id].key, '[');
			for (int i = 0; i < options->items[id].count; i++)
				json_write_string(json, NULL, options->items[id].items[i]);
			appendStringInfoChar(json, ']');
		}
	}
	appendStringInfoChar(json, '}');
}
