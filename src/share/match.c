/*
 * Finding the first rule that a job's fields match.
 *
 * Jobs repeat their values, so each field remembers, for the values it has seen, which rules are
 * known to pass and to fail. A pattern runs only when a rule that is still possible needs it.
 */
#include "share/rules.h"

#include "common/name_table.h"
#include "port/pg_bitutils.h"
#include "share/pattern.h"

/* A field forgets its values once they take this much. */
#define REMEMBERED_BYTES (1 << 20)

/* One distinct pattern of one field. */
typedef struct FieldPattern
{
	Pattern pattern;
	VECTOR(int) rules;
} FieldPattern;

/* What is known of one value, for 64 rules. */
typedef struct Outcomes
{
	uint64 passed;
	uint64 failed;
} Outcomes;

typedef struct RuleField
{
	FieldPattern **patterns; /* by rule; NULL matches anything */
	NameTable values;		 /* the payload is Outcomes for all rules */
	size_t remembered;
} RuleField;

typedef struct Matcher
{
	const Rules *rules; /* in the context of the whole matcher */
	int words;
	int field_count;
	RuleField fields[MAX_RULE_FIELDS];
} Matcher;

static void
forget_values(RuleField *field, MemoryContext context, int words)
{
	MemoryContext caller = MemoryContextSwitchTo(context);

	MemoryContextReset(context);
	name_table_init(&field->values, words * sizeof(Outcomes));
	field->remembered = 0;
	MemoryContextSwitchTo(caller);
}

static void
open_field(Matcher *matcher, int number)
{
	RuleField *field = &matcher->fields[number];
	NameTable distinct;

	name_table_init(&distinct, sizeof(FieldPattern));
	field->patterns = new_array(FieldPattern *, matcher->rules->list.count);
	for (int i = 0; i < matcher->rules->list.count; i++)
	{
		const Rule *rule = &matcher->rules->list.items[i];
		const char *source = number < rule->patterns.count ? rule->patterns.items[number] : NULL;

		CHECK_FOR_INTERRUPTS();
		if (source == NULL)
			continue;
		field->patterns[i] = name_payload(&distinct, name_table_enter(&distinct, span_of(source)));
		if (field->patterns[i]->rules.count == 0)
			field->patterns[i]->pattern = pattern_of(source);
		*vector_push(field->patterns[i]->rules) = i;
	}
	forget_values(field, scratch_context(), matcher->words);
}

void *
rule_matcher(const void *stored)
{
	Matcher *matcher = palloc0(sizeof(Matcher));

	matcher->rules = rules_open(stored);
	matcher->words = (matcher->rules->list.count + 63) / 64;
	for (int i = 0; i < matcher->rules->list.count; i++)
		matcher->field_count =
			Max(matcher->field_count, matcher->rules->list.items[i].patterns.count);
	for (int number = 0; number < matcher->field_count; number++)
		open_field(matcher, number);
	return matcher;
}

static Outcomes *
recall(RuleField *field, Span value, int words)
{
	NameEntry *entry = name_table_find(&field->values, value);

	if (entry == NULL)
	{
		if (field->remembered > REMEMBERED_BYTES)
			forget_values(field, field->values.context, words);
		field->remembered += field->values.payload_size + value.length;
		entry = name_table_insert(&field->values, value);
	}
	return name_payload(&field->values, entry);
}

static bool
passes(const Matcher *matcher, int field, int rule, Span value, Outcomes *outcomes)
{
	FieldPattern *own = matcher->fields[field].patterns[rule];

	if (own == NULL || outcomes[rule / 64].passed >> (rule % 64) & 1)
		return true;
	CHECK_FOR_INTERRUPTS();

	bool matches = pattern_matches(&own->pattern, value, matcher->rules->context);

	for (int i = 0; i < own->rules.count; i++)
	{
		Outcomes *word = &outcomes[own->rules.items[i] / 64];
		uint64 bit = UINT64CONST(1) << (own->rules.items[i] % 64);

		if (matches)
			word->passed |= bit;
		else
			word->failed |= bit;
	}
	return matches;
}

const char *
rule_match(void *state, Strings fields)
{
	Matcher *matcher = state;
	int count = matcher->field_count;
	Span values[MAX_RULE_FIELDS];
	Outcomes *outcomes[MAX_RULE_FIELDS];

	if (fields.count < count)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the rules have patterns for %d fields, but the job has %d", count,
					   fields.count),
				errhint("Pass the fields in the order of the patterns."));
	for (int i = 0; i < count; i++)
	{
		values[i] = span_of(fields.items[i] ? fields.items[i] : "");
		outcomes[i] = recall(&matcher->fields[i], values[i], matcher->words);
	}

	/* A rule that does not pass is marked as failed, so each turn moves on. */
	for (int word = 0; word < matcher->words;)
	{
		uint64 failed = 0;
		int field = 0;

		for (int i = 0; i < count; i++)
			failed |= outcomes[i][word].failed;
		if (failed == PG_UINT64_MAX)
		{
			word++;
			continue;
		}

		int rule = 64 * word + pg_rightmost_one_pos64(~failed);

		if (rule >= matcher->rules->list.count)
			break;
		while (field < count && passes(matcher, field, rule, values[field], outcomes[field]))
			field++;
		if (field == count)
			return matcher->rules->list.items[rule].share;
	}
	return NULL;
}
