/*
 * A model's stored form, and its text:
 * {"specs":{"forward":{"mean":2,"variance":0.1,"min_value":0.5}},"default":{"mean":1}}
 */
#include "work/duration_model.h"

#include "common/json.h"

const char *const distribution_names[] = {"normal", "lognormal", NULL};

DurationModel *
duration_model_build(const NameTable *specs)
{
	NameEntry **sorted = name_table_sorted(specs);
	int count = specs->entries.count;
	StringInfoData out;

	value_begin(&out, offsetof(DurationModel, specs) + count * sizeof(DurationSpec));
	for (int i = 0; i < count; i++)
	{
		DurationSpec spec = *(DurationSpec *) name_payload(specs, sorted[i]);

		spec.name = sorted[i] == specs->null_entry ? 0 : out.len;
		if (spec.name != 0)
			value_append(&out, sorted[i]->name, sorted[i]->length + 1);
		((DurationModel *) out.data)->specs[i] = spec;
	}

	DurationModel *model = value_finish(&out, &duration_model_type);

	model->has_default = specs->null_entry != NULL;
	model->count = count - model->has_default;
	return model;
}

static const char *
spec_name(const DurationModel *model, int spec)
{
	return (const char *) model + model->specs[spec].name;
}

const DurationSpec *
duration_find(const DurationModel *model, const char *operation)
{
	for (int low = 0, high = model->count; low < high;)
	{
		int middle = (low + high) / 2, order = strcmp(operation, spec_name(model, middle));

		if (order == 0)
			return &model->specs[middle];
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return model->has_default ? &model->specs[model->count] : NULL;
}

static void
read_spec(NameTable *specs, const JsonNode *node, Span operation)
{
	enum
	{
		MEAN,
		VARIANCE,
		MIN_VALUE,
		DISTRIBUTION,
		KEYS
	};
	static const char *const keys[] = {"mean", "variance", "min_value", "distribution", NULL};
	const JsonNode *members[KEYS];

	if (name_table_find(specs, operation))
		json_fail(node, "operation \"%s\" is given twice", node->key);
	json_members(node, keys, 1, members);

	DurationSpec *spec = name_payload(specs, name_table_insert(specs, operation));

	spec->mean = json_float(members[MEAN]);
	spec->variance = json_given(members[VARIANCE]) ? json_float(members[VARIANCE]) : 0;
	spec->min_value = json_given(members[MIN_VALUE]) ? json_float(members[MIN_VALUE]) : 0;
	if (json_given(members[DISTRIBUTION]))
		spec->distribution =
			choose("distribution", json_string(members[DISTRIBUTION]), distribution_names);
	if (spec->mean < 0 || spec->variance < 0)
		json_fail(node, "\"%s\" has a negative %s", node->key,
				  spec->mean < 0 ? "mean" : "variance");
	if (spec->distribution == LOGNORMAL && spec->mean == 0 && spec->variance > 0)
		json_fail(node, "\"%s\" is lognormal, and cannot vary around a mean of 0", node->key);
}

static void *
parse_model(const char *text)
{
	const JsonNode *members[2];
	NameTable specs;

	name_table_init(&specs, sizeof(DurationSpec));
	json_members(json_parse_value(text, duration_model_type.name),
				 (const char *[]){"specs", "default", NULL}, 0, members);
	if (json_given(members[0]))
		json_foreach(spec, json_expect(members[0], JSON_OBJECT))
			read_spec(&specs, spec, span_of(spec->key));
	if (json_given(members[1]))
		read_spec(&specs, members[1], (Span){0});
	return duration_model_build(&specs);
}

static void
print_spec(StringInfo out, const char *key, const DurationSpec *spec)
{
	json_write_open(out, key, '{');
	json_write_float(out, "mean", spec->mean);
	json_write_float(out, "variance", spec->variance);
	json_write_float(out, "min_value", spec->min_value);
	json_write_string(out, "distribution", distribution_names[spec->distribution]);
	appendStringInfoChar(out, '}');
}

static void
print_model(StringInfo out, const void *value)
{
	const DurationModel *model = value;

	appendStringInfoString(out, "{\"specs\":{");
	for (int i = 0; i < model->count; i++)
		print_spec(out, spec_name(model, i), &model->specs[i]);
	appendStringInfoChar(out, '}');
	if (model->has_default)
		print_spec(out, "default", &model->specs[model->count]);
	appendStringInfoChar(out, '}');
}

const ValueType duration_model_type = {"duration_model", 1, parse_model, print_model};
