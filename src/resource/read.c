/* Making resources and requests from text and numbers. Each error quotes the part at fault. */
#include "resource/stored.h"

#include "common/int.h"
#include "utils/guc.h"

/* What the text form needs for itself. */
#define RESERVED ",[]|"

/* What Slurm prints for energy that was not measured: 2^64 - 2. */
#define SLURM_NO_VALUE "18446744073709551614"

/* Raise an error about the part `name`, or `name=text`. */
static void __attribute__((noreturn))
fail(const ResourceReader *reader, int sqlstate, Span name, Span text, const char *cause)
{
	ereport(ERROR, errcode(sqlstate),
			errmsg("invalid %s: \"%.*s%s%.*s\" %s", reader->type->name, SPAN_FORMAT(name),
				   text.data ? "=" : "", text.length, text.data ? text.data : "", cause),
			errhint("For example: %s", reader->type == &resources_type
										   ? "cpu=64,memory=512G,gpu=[0,1],labels=[ib,a100]"
										   : "cpu=2..8,memory=16G,gpu=1,labels=[a100|h100,!spot]"));
}

static void __attribute__((noreturn))
fail_syntax(const ResourceReader *reader, Span name, Span text, const char *cause)
{
	fail(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, name, text, cause);
}

static void __attribute__((noreturn)) fail_range(const ResourceReader *reader, Span name, Span text)
{
	fail(reader, ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, name, text, "is out of range");
}

static bool
is_word(Span word, const char *reserved)
{
	for (int i = 0; i < word.length; i++)
		if ((uint8) word.data[i] < ' ' || strchr(reserved, word.data[i]))
			return false;
	return word.length > 0 && word.data[0] != '!';
}

bool
resource_is_id(Span name)
{
	return span_take_digits(&name).length > 0 && name.length == 0;
}

/* What is inside the brackets of [1]; or nothing. */
static Span
bracketed_id(Span name)
{
	if (name.length < 2 || name.data[0] != '[' || name.data[name.length - 1] != ']')
		return (Span){0};

	Span inside = {name.data + 1, name.length - 2};

	return resource_is_id(inside) ? inside : (Span){0};
}

/*
 * Earlier releases took an id for a name, and printed it so. Nobody types the binary form, and a
 * dump turns check_function_bodies off so that it is restored without being judged again.
 */
static void
refuse_id(const ResourceReader *reader, Span name, Span text)
{
	if (value_is_binary || !check_function_bodies)
		return;
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("invalid %s: \"%.*s=%.*s\" has a number for a name, as slurmdbd's lists do; "
				   "read those with slurm_tres",
				   reader->type->name, SPAN_FORMAT(name), SPAN_FORMAT(text)),
			errhint("For example: slurm_tres('1=8,1001=2', '{\"1001\": \"gres/gpu\"}')"));
}

/* The names that mean something are taken in any letter case; others are kept as they are. */
const char *
resource_canonical_name(Span name)
{
	static const char *const aliases[][2] = {
		{"cpu", "cpu"},		  {"memory", "memory"}, {"mem", "memory"},		{"scratch", "scratch"},
		{"tmp", "scratch"},	  {"gpu", "gpu"},		{"gres/gpu", "gpu"},	{"billing", "billing"},
		{"energy", "energy"}, {"node", "node"},		{"version", "version"}, {"labels", "labels"},
	};

	for (size_t i = 0; i < lengthof(aliases); i++)
		if (span_is(name, aliases[i][0]))
			return aliases[i][1];
	if (span_skip(&name, "gres/" GPU_TYPE_PREFIX) || span_skip(&name, GPU_TYPE_PREFIX))
		return psprintf(GPU_TYPE_PREFIX "%.*s", SPAN_FORMAT(name));
	return span_copy(bracketed_id(name).data ? bracketed_id(name) : name);
}

int64
resource_multiple(Span suffix)
{
	static const char *const prefixes[] = {"K", "M", "G", "T", "P", "E"};

	for (size_t i = 0; i < lengthof(prefixes); i++)
		if (span_skip(&suffix, prefixes[i]))
		{
			span_skip(&suffix, "i");
			return suffix.length == 0 || span_is(suffix, "B") ? INT64CONST(1024) << (10 * i) : 0;
		}
	return span_is(suffix, "B");
}

/*
 * Slurm also writes counts of generic resources and of traffic with a size's suffixes. Kubernetes'
 * sizes count bytes, as a bare number does there, and stored values have them so.
 */
static bool
takes_multiples(Span name)
{
	return span_is(name, "ephemeral-storage") || span_skip(&name, "hugepages-") ||
		   span_skip(&name, "gres/") || span_skip(&name, "ic/");
}

int64
resource_unit(const char *name, Span suffix)
{
	if (resource_is_size(name))
		return suffix.length == 0 ? MEBIBYTE : resource_multiple(suffix);
	if (suffix.length == 0)
		return MILLI;
	if (suffix.length == 1 && suffix.data[0] == 'm')
		return 1;
	if (takes_multiples(span_of(name)) && resource_multiple(suffix) <= PG_INT64_MAX / MILLI)
		return resource_multiple(suffix) * MILLI;
	return 0;
}

/* Read `number`, which is all or part of `text`. */
static int64
read_amount(const ResourceReader *reader, Span name, Span text, Span number, const char *canonical)
{
	bool size = resource_is_size(canonical);
	Span rest = span_trim(number);

	if (span_skip(&rest, "-"))
		fail_syntax(reader, name, text, "is negative");

	Span whole = span_take_digits(&rest);
	Span decimals = span_skip(&rest, ".") ? span_take_digits(&rest) : (Span){0};
	int64 unit = resource_unit(canonical, span_trim(rest)), amount = 0;

	if (whole.length + decimals.length == 0)
		fail_syntax(reader, name, text, "has no number");
	if (unit == 0)
		fail_syntax(reader, name, text, "has an unknown unit");

	/* The decimals in half units, rounded down. */
	uint128 halves = 0;
	bool exact = true;

	for (int i = decimals.length - 1; i >= 0; i--)
	{
		halves += (uint128) (decimals.data[i] - '0') * 2 * unit;
		exact &= halves % 10 == 0;
		halves /= 10;
	}

	/* Slurm rounds sizes to two decimals, so those are taken to the nearest byte. */
	if ((!exact || halves % 2 != 0) && (!size || unit == 1))
		fail_syntax(reader, name, text,
					size ? "is finer than a byte" : "is finer than a thousandth");
	if ((whole.length > 0 && !span_to_integer(whole, &amount)) ||
		pg_mul_s64_overflow(amount, unit, &amount) ||
		pg_add_s64_overflow(amount, (int64) ((halves + 1) / 2), &amount))
		fail_range(reader, name, text);
	return amount;
}

/* Where the amount of a name goes, which must not have been given before. */
static int64 *
claim(ResourceReader *reader, const char *canonical, Span name, Span text)
{
	CoreResource core = resource_core(canonical);
	int before = reader->value.named.count;

	if (core < CORE_RESOURCES && !reader->given[core])
	{
		reader->given[core] = true;
		return &reader->value.core[core];
	}
	if (core == CORE_RESOURCES)
	{
		NamedAmount *named = resources_enter(&reader->value, canonical);

		if (reader->value.named.count > before)
			return &named->amount;
	}
	fail_syntax(reader, name, text, psprintf("gives %s twice", canonical));
}

static bool
is_list(Span text)
{
	return text.length >= 2 && text.data[0] == '[' && text.data[text.length - 1] == ']';
}

/* What is between a list's brackets, to be split; nothing for an empty list. */
static Span
list_items(Span list)
{
	Span items = span_trim((Span){list.data + 1, list.length - 2});

	return items.length > 0 ? items : (Span){0};
}

static void
read_gpu_ids(ResourceReader *reader, Span name, Span text)
{
	for (Span rest = list_items(text); rest.data;)
	{
		int64 id;

		CHECK_FOR_INTERRUPTS();
		if (reader->type != &resources_type)
			fail_syntax(reader, name, text, "lists GPU ids, but a request counts GPUs");
		if (!span_to_integer(span_trim(span_split(&rest, ',')), &id) || id < 0 || id > PG_INT32_MAX)
			fail_syntax(reader, name, text, "has a GPU id that is not from 0 to 2147483647");
		*vector_push(reader->value.gpu_ids) = (int32) id;
	}
	reader->value.core[RESOURCE_GPU] = (int64) reader->value.gpu_ids.count * MILLI;
}

static void
read_cpu_range(ResourceReader *reader, Span name, Span text, const char *dots)
{
	Span least = {text.data, (int) (dots - text.data)};
	Span most = {dots + 2, text.length - least.length - 2};
	Resources *value = &reader->value;

	if (reader->type == &resources_type)
		fail_syntax(reader, name, text, "is a range, which only a request may have");
	value->core[RESOURCE_CPU] = read_amount(reader, name, text, least, "cpu");
	value->cpu_max = read_amount(reader, name, text, most, "cpu");
	if (value->cpu_max < value->core[RESOURCE_CPU])
		fail_syntax(reader, name, text, "is a reversed range");
}

void
resource_read_label(ResourceReader *reader, Span label)
{
	bool request = reader->type != &resources_type;
	VECTOR(const char *) choices = {0};
	StringInfoData condition;

	if (label.data == NULL)
		fail_syntax(reader, span_of("labels"), label, "holds a NULL");
	if (reader->value.labels.count == MAX_RESOURCE_NAMES)
		fail(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED, label, (Span){0},
			 psprintf("is one too many: a value holds at most %d labels", MAX_RESOURCE_NAMES));

	for (Span rest = label; rest.data;)
	{
		Span word = span_trim(span_split(&rest, '|'));
		bool negated = span_skip(&word, "!");

		CHECK_FOR_INTERRUPTS();
		word = span_trim(word);
		if (!request && (negated || rest.data))
			fail_syntax(reader, label, (Span){0}, "is a condition, which only a request may have");
		if (!is_word(word, RESERVED))
			fail_syntax(reader, label, (Span){0},
						"is no label: one is not empty and has none of " RESERVED);
		*vector_push(choices) = psprintf("%s%.*s", negated ? "!" : "", SPAN_FORMAT(word));
	}

	initStringInfo(&condition);
	choices.count = sort_distinct(choices.items, choices.count);
	for (int i = 0; i < choices.count; i++)
		appendStringInfo(&condition, "%s%s", i > 0 ? "|" : "", choices.items[i]);
	*vector_push(reader->value.labels) = condition.data;
}

void
resource_read_part(ResourceReader *reader, Span name, Span text)
{
	const char *canonical = resource_canonical_name(name);

	if (strcmp(canonical, "version") == 0)
	{
		if (reader->value.version)
			fail_syntax(reader, name, text, "gives version twice");
		if (!is_word(span_trim(text), RESERVED))
			fail_syntax(reader, name, text,
						"is no version: one is not empty and has none of " RESERVED);
		reader->value.version = span_copy(span_trim(text));
		return;
	}
	if (strcmp(canonical, "labels") == 0)
	{
		if (reader->labels_given || !is_list(text))
			fail_syntax(reader, name, text,
						is_list(text) ? "gives labels twice" : "is no list in brackets");
		reader->labels_given = true;
		for (Span rest = list_items(text); rest.data;)
			resource_read_label(reader, span_split(&rest, ','));
		return;
	}
	if (resource_is_id(name))
		refuse_id(reader, name, text);
	if (!(is_word(name, RESERVED "= ") || bracketed_id(name).data) ||
		strcmp(canonical, GPU_TYPE_PREFIX) == 0)
		fail_syntax(reader, name, text, "has no valid name");

	int64 *amount = claim(reader, canonical, name, text);
	const char *dots = memmem(text.data, text.length, "..", 2);

	if (amount == &reader->value.core[RESOURCE_GPU] && is_list(text))
		read_gpu_ids(reader, name, text);
	else if (dots && amount == &reader->value.core[RESOURCE_CPU])
		read_cpu_range(reader, name, text, dots);
	else if (dots)
		fail_syntax(reader, name, text, "is a range, which only cpu may have");
	else if (strcmp(canonical, "energy") != 0 || !span_is(text, SLURM_NO_VALUE))
		*amount = read_amount(reader, name, text, text, canonical);
}

static int64
round_to_units(const ResourceReader *reader, const char *name, CoreResource core, double number)
{
	int64 amount;

	if (core_amount_of(core, number, &amount))
		return amount;
	if (number < 0)
		fail(reader, ERRCODE_INVALID_PARAMETER_VALUE, span_of(name), span_of(float_text(number)),
			 "is negative");
	fail_range(reader, span_of(name), span_of(float_text(number)));
}

/* A float is rounded to the nearest unit. Sizes are in MiB. */
void
resource_read_number(ResourceReader *reader, CoreResource core, double number)
{
	reader->given[core] = true;
	reader->value.core[core] = round_to_units(reader, core_resource_names[core], core, number);
}

void
resource_read_cpu_max(ResourceReader *reader, double number)
{
	int64 least = reader->value.core[RESOURCE_CPU];

	reader->value.cpu_max = round_to_units(reader, "cpu_max", RESOURCE_CPU, number);
	if (reader->value.cpu_max < least)
		fail(reader, ERRCODE_INVALID_PARAMETER_VALUE, span_of("cpu"),
			 span_of(psprintf("%s..%s", float_text((double) least / MILLI), float_text(number))),
			 "is a reversed range");
}

/* Typed GPUs are a part of the count, and make it up if it is absent. */
static void
check_gpu_types(ResourceReader *reader)
{
	Resources *value = &reader->value;
	int64 typed = 0, count = value->core[RESOURCE_GPU];

	for (int i = 0; i < value->named.count; i++)
	{
		const NamedAmount *named = &value->named.items[i];

		if (!resource_is_gpu_type(named->name))
			continue;
		if (pg_add_s64_overflow(typed, named->amount, &typed))
			fail_range(reader, span_of(named->name), (Span){0});
		if (count > 0 && typed > count)
			fail_syntax(reader, span_of(named->name), (Span){0},
						"makes more typed GPUs than gpu counts in all");
		if (value->gpu_ids.count > 0 && named->amount % MILLI != 0)
			fail_syntax(reader, span_of(named->name), (Span){0}, "is a fraction of a listed GPU");
	}
	value->core[RESOURCE_GPU] = Max(count, typed);
}

const Resources *
resource_read_finish(ResourceReader *reader)
{
	Resources *value = &reader->value;

	resources_sort_gpu_ids(value);
	value->labels.count = sort_distinct(value->labels.items, value->labels.count);
	check_gpu_types(reader);
	if (reader->type != &resources_type)
	{
		value->cpu_max = Max(value->cpu_max, value->core[RESOURCE_CPU]);
		if (value->named.count > 0 && resources_get(value, "node") % MILLI != 0)
			fail_syntax(reader, span_of("node"), (Span){0}, "is no whole number");
	}
	return value;
}

/* The next comma that is not in a list, or the end. */
static int
end_of_part(Span text, int start)
{
	bool in_list = false;
	int end = start;

	for (; end < text.length && (in_list || text.data[end] != ','); end++)
		in_list = text.data[end] == '[' || (in_list && text.data[end] != ']');
	return end;
}

Resources
resources_parse(Span text, const ValueType *type)
{
	ResourceReader reader = {.type = type};

	text = span_trim(text);
	for (int start = 0, end; text.length > 0 && start <= text.length; start = end + 1)
	{
		end = end_of_part(text, start);

		Span rest = {text.data + start, end - start};
		Span name = span_trim(span_split(&rest, '='));

		if (rest.data == NULL && name.length == 0)
			fail_syntax(&reader, text, rest, "has an empty part");
		if (rest.data == NULL)
			fail_syntax(&reader, name, rest, "is not name=value");
		resource_read_part(&reader, name, span_trim(rest));
	}
	return *resource_read_finish(&reader);
}
