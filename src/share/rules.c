/*
 * Building and opening tagging rules, and their text form:
 * {"rules":[{"precedence":1,"share":"a","patterns":["GP_.*",null]}]}
 */
#include "share/rules.h"

#include "common/json.h"
#include "common/name_table.h"
#include "share/pattern.h"

void *
rules_builder(void)
{
	Rules *rules = palloc0(sizeof(Rules));

	rules->context = CurrentMemoryContext;
	return rules;
}

void
rules_add(Rules *builder, const Rule *rule)
{
	if (rule->share == NULL)
		ereport(
			ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
			errmsg("the rule of precedence " INT64_FORMAT " has a NULL share", rule->precedence));
	if (builder->list.count == MAX_RULES || rule->patterns.count > MAX_RULE_FIELDS)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the rule for share \"%s\" is past the limit of %d rules of %d patterns each",
				   rule->share, MAX_RULES, MAX_RULE_FIELDS));

	MemoryContext caller = MemoryContextSwitchTo(builder->context);
	Strings patterns = {new_array(const char *, rule->patterns.count), rule->patterns.count};

	for (int i = 0; i < patterns.count; i++)
		patterns.items[i] = span_copy(span_of(rule->patterns.items[i]));
	*vector_push(builder->list) = (Rule){rule->precedence, pstrdup(rule->share), patterns};
	MemoryContextSwitchTo(caller);
}

/* Patterns decide only so that equal rows give equal values. */
static int
compare_rules(const void *left, const void *right, void *unused)
{
	const Rule *a = left, *b = right;
	int order = three_way(a->precedence, b->precedence);

	if (order == 0)
		order = strcmp(a->share, b->share);
	for (int i = 0; order == 0 && i < Min(a->patterns.count, b->patterns.count); i++)
	{
		const char *x = a->patterns.items[i], *y = b->patterns.items[i];

		order = x && y ? strcmp(x, y) : three_way(x == NULL, y == NULL);
	}
	return order != 0 ? order : three_way(a->patterns.count, b->patterns.count);
}

/* So that no value holds a broken pattern. */
static void
check_patterns(const Rule *rules, int count)
{
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	NameTable checked;

	name_table_init(&checked, 0);
	for (const Rule *rule = rules; rule < rules + count; rule++)
		for (int i = 0; i < rule->patterns.count; i++)
		{
			Span source = span_of(rule->patterns.items[i]);

			CHECK_FOR_INTERRUPTS();
			if (source.data == NULL || name_table_find(&checked, source))
				continue;
			pattern_check(source.data, rule->share);
			name_table_insert(&checked, source);
		}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

void *
rules_build(void *state)
{
	const Rules *builder = state;
	int count = builder->list.count;
	Rule *sorted = new_array(Rule, count);
	StringInfoData out;

	for (int i = 0; i < count; i++)
		sorted[i] = builder->list.items[i];
	qsort_interruptible(sorted, count, sizeof(Rule), compare_rules, NULL);
	check_patterns(sorted, count);

	value_begin(&out, sizeof(DigestedHeader));
	for (const Rule *rule = sorted; rule < sorted + count; rule++)
	{
		value_write(&out, rule->precedence);
		value_write_name(&out, span_of(rule->share));
		value_write(&out, rule->patterns.count);
		for (int i = 0; i < rule->patterns.count; i++)
			value_write_name(&out, span_of(rule->patterns.items[i]));
	}
	return value_finish(&out, &share_rules_type);
}

Rules *
rules_open(const void *stored)
{
	Rules *rules = rules_builder();

	for (const char *next = (const char *) stored + sizeof(DigestedHeader);
		 next < value_end(stored);)
	{
		Rule *rule = vector_push(rules->list);

		value_read(next, rule->precedence);
		rule->share = value_read_name(&next).data;
		value_read(next, rule->patterns.count);
		rule->patterns.items = new_array(const char *, rule->patterns.count);
		for (int i = 0; i < rule->patterns.count; i++)
			rule->patterns.items[i] = value_read_name(&next).data;
	}
	return rules;
}

static void
read_rule(const JsonNode *record, void *builder)
{
	const JsonNode *members[3];

	json_members(record, (const char *[]){"precedence", "share", "patterns", NULL}, 3, members);
	rules_add(builder,
			  &(Rule){json_integer(members[0]), json_string(members[1]), json_strings(members[2])});
}

static void *
parse_rules(const char *text)
{
	return value_parse_list(text, &share_rules_type, "rules", rules_builder, read_rule,
							rules_build);
}

static void
print_rules(StringInfo out, const void *stored)
{
	const Rules *rules = rules_open(stored);

	appendStringInfoString(out, "{\"rules\":[");
	for (int i = 0; i < rules->list.count; i++)
	{
		const Rule *rule = &rules->list.items[i];

		json_write_open(out, NULL, '{');
		json_write_integer(out, "precedence", rule->precedence);
		json_write_string(out, "share", rule->share);
		json_write_open(out, "patterns", '[');
		for (int field = 0; field < rule->patterns.count; field++)
			json_write_string(out, NULL, rule->patterns.items[field]);
		appendStringInfoString(out, "]}");
	}
	appendStringInfoString(out, "]}");
}

const ValueType share_rules_type = {"share_rules", 1, parse_rules, print_rules, .digested = true};
