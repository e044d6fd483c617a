/* The text and JSON forms of resources and requests. */
#include "resource/resources.h"

#include "common/exact_sum.h"

const char *
resource_printed_name(const char *name)
{
	return resource_is_id(span_of(name)) ? psprintf("[%s]", name) : name;
}

/* A size takes the largest suffix that leaves it whole. */
static void
print_amount(StringInfo out, int64 amount, bool size)
{
	if (size)
	{
		const char *suffix = "BKMGTPE";

		for (; amount != 0 && amount % 1024 == 0; amount /= 1024)
			suffix++;
		appendStringInfo(out, INT64_FORMAT "%c", amount, *suffix);
		return;
	}

	int64 fraction = amount % MILLI;
	int places = 3;

	appendStringInfo(out, INT64_FORMAT, amount / MILLI);
	if (fraction == 0)
		return;
	for (; fraction % 10 == 0; fraction /= 10)
		places--;
	appendStringInfo(out, ".%0*d", places, (int) fraction);
}

static void
print_gpu_ids(StringInfo out, const Resources *value)
{
	appendStringInfoChar(out, '[');
	for (int i = 0; i < value->gpu_ids.count; i++)
		json_write_integer(out, NULL, value->gpu_ids.items[i]);
	appendStringInfoChar(out, ']');
}

static void
begin_part(StringInfo out, int start, const char *name)
{
	appendStringInfo(out, "%s%s=", out->len > start ? "," : "", name);
}

/* Amounts of 0 are left out, except that nothing at all is cpu=0. */
void
resources_print(StringInfo out, const Resources *value)
{
	int start = out->len;

	for (int core = 0; core < CORE_RESOURCES; core++)
	{
		bool range = core == RESOURCE_CPU && value->cpu_max > value->core[core];

		if (value->core[core] == 0 && !range)
			continue;
		begin_part(out, start, core_resource_names[core]);
		if (core == RESOURCE_GPU && value->gpu_ids.count > 0)
			print_gpu_ids(out, value);
		else
			print_amount(out, value->core[core], resource_is_size(core_resource_names[core]));
		if (range)
		{
			appendStringInfoString(out, "..");
			print_amount(out, value->cpu_max, false);
		}
	}
	for (int i = 0; i < value->named.count; i++)
	{
		const NamedAmount *named = &value->named.items[i];

		begin_part(out, start, resource_printed_name(named->name));
		print_amount(out, named->amount, resource_is_size(named->name));
	}
	if (value->version)
	{
		begin_part(out, start, "version");
		appendStringInfoString(out, value->version);
	}
	if (value->labels.count > 0)
	{
		begin_part(out, start, "labels");
		for (int i = 0; i < value->labels.count; i++)
			appendStringInfo(out, "%c%s", i == 0 ? '[' : ',', value->labels.items[i]);
		appendStringInfoChar(out, ']');
	}
	if (out->len == start)
		appendStringInfoString(out, "cpu=0");
}

Span
resources_text(const Resources *value)
{
	StringInfoData text;

	initStringInfo(&text);
	resources_print(&text, value);
	return (Span){text.data, text.len};
}

/* A size is in MiB, with as many decimals as its bytes need. */
static void
write_json_amount(StringInfo out, const char *name, int64 amount)
{
	ExactSum mebibytes = {0};

	json_write_key(out, name);
	if (name && resource_is_size(name))
	{
		exact_add_scaled(&mebibytes, amount, -20);
		exact_print(out, &mebibytes, 0);
	}
	else
		print_amount(out, amount, false);
}

void
resources_print_json(StringInfo out, const Resources *value)
{
	appendStringInfoChar(out, '{');
	for (int core = 0; core < CORE_RESOURCES; core++)
		if (core == RESOURCE_CPU && value->cpu_max > value->core[core])
		{
			json_write_open(out, "cpu", '[');
			write_json_amount(out, NULL, value->core[core]);
			write_json_amount(out, NULL, value->cpu_max);
			appendStringInfoChar(out, ']');
		}
		else if (core == RESOURCE_GPU && value->gpu_ids.count > 0)
		{
			json_write_key(out, "gpu");
			print_gpu_ids(out, value);
		}
		else
			write_json_amount(out, core_resource_names[core], value->core[core]);
	for (int i = 0; i < value->named.count; i++)
		write_json_amount(out, resource_printed_name(value->named.items[i].name),
						  value->named.items[i].amount);
	if (value->version)
		json_write_string(out, "version", value->version);
	if (value->labels.count > 0)
	{
		json_write_open(out, "labels", '[');
		for (int i = 0; i < value->labels.count; i++)
			json_write_string(out, NULL, value->labels.items[i]);
		appendStringInfoChar(out, ']');
	}
	appendStringInfoChar(out, '}');
}

static void
print_stored(StringInfo out, const void *stored)
{
	Resources value;

	resources_unpack(stored, &value);
	resources_print(out, &value);
}

static void *
parse_resources(const char *text)
{
	Resources value = resources_parse(span_of(text), &resources_type);

	return resources_pack(&value, &resources_type);
}

static void *
parse_request(const char *text)
{
	Resources value = resources_parse(span_of(text), &resource_request_type);

	return resources_pack(&value, &resource_request_type);
}

const ValueType resources_type = {"resources", 1, parse_resources, print_stored};
const ValueType resource_request_type = {"resource_request", 1, parse_request, print_stored};
