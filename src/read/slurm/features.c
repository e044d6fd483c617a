#include "read/slurm/features.h"

#include "read/table.h"

/* Far more than anyone writes. */
#define MAX_CONSTRAINT_LENGTH 4096
#define MAX_CONDITIONS 64
#define MAX_NESTING 8

/* All must hold. Each is like a|b. */
typedef VECTOR(const char *) Conditions;

/* One of the two holds if each condition of the first, or else each of the second, does. */
static bool
either(Conditions *first, const Conditions *second)
{
	Conditions joined = {0};

	if (first->count * second->count > MAX_CONDITIONS)
		return false;
	for (int i = 0; i < first->count; i++)
		for (int k = 0; k < second->count; k++)
			*vector_push(joined) = psprintf("%s|%s", first->items[i], second->items[k]);
	*first = joined;
	return true;
}

static bool take_expression(Span *text, int depth, Conditions *conditions);

static bool
take_term(Span *text, int depth, Conditions *conditions)
{
	if (span_skip(text, "(") || span_skip(text, "["))
	{
		if (depth == MAX_NESTING || !take_expression(text, depth + 1, conditions) ||
			!(span_skip(text, ")") || span_skip(text, "]")))
			return false;
	}
	else
	{
		Span word = {text->data, 0};

		while (word.length < text->length && (uint8) word.data[word.length] > ' ' &&
			   !strchr("&|,*()[]!", word.data[word.length]))
			word.length++;
		if (word.length == 0)
			return false;
		*text = (Span){text->data + word.length, text->length - word.length};
		*vector_push(*conditions) = span_copy(word);
	}
	if (span_skip(text, "*") && span_take_digits(text).length > 0)
		conditions->count = 0;
	return true;
}

/* Slurm goes from left to right: a|b&c is (a|b)&c. */
static bool
take_expression(Span *text, int depth, Conditions *conditions)
{
	bool valid = take_term(text, depth, conditions);

	while (valid && conditions->count <= MAX_CONDITIONS)
	{
		bool both = span_skip(text, "&") || span_skip(text, ",");
		Conditions next = {0};

		CHECK_FOR_INTERRUPTS();
		if (!both && !span_skip(text, "|"))
			return true;
		valid = take_term(text, depth, &next) && (both || either(conditions, &next));
		for (int i = 0; both && i < next.count; i++)
			*vector_push(*conditions) = next.items[i];
	}
	return false;
}

bool
features_add(Resources *request, Span constraint)
{
	ResourceReader reader = {&resource_request_type};
	Conditions conditions = {0};

	if (slurm_is_unset(constraint))
		return true;
	if (constraint.length > MAX_CONSTRAINT_LENGTH ||
		!take_expression(&constraint, 0, &conditions) || constraint.length > 0)
		return false;
	for (int i = 0; i < conditions.count; i++)
		resource_read_label(&reader, span_of(conditions.items[i]));
	request->labels.items = reader.value.labels.items;
	request->labels.count = resource_read_finish(&reader)->labels.count;
	return true;
}
