/* The types' text and binary forms, and the other small languages. */
#include "targets.h"

#include "common/value_sql.h"
#include "resource/billing.h"
#include "sim/nodes/settings.h"

static void *
receive(const ValueType *type, Span bytes)
{
	StringInfoData message = {unconstify(char *, bytes.data), bytes.length};

	LOCAL_FCINFO(call, 1);

	call->args[0].value = PointerGetDatum(&message);
	return DatumGetPointer(value_receive(call, type));
}

static void
text_input(const Target *target, Span input)
{
	check_round_trip(target->type, target->type->parse(span_copy(input)));
}

static void
binary_input(const Target *target, Span input)
{
	check_round_trip(target->type, receive(target->type, input));
}

/* A type gets each input twice: as text, and as a binary message, which may hold any bytes. */
void
fuzz_type(const Target *target, Span input)
{
	if (is_text(input))
		run_statement(text_input, target, input);
	binary_input(target, input);
}

void
fuzz_resources_json(const Target *target, Span input)
{
	ResourceReader reader = {.type = target->type}, again = reader;
	StringInfoData json;

	resource_read_json(&reader, json_parse_argument(span_copy(input), "resources"));

	const void *value = resources_pack(resource_read_finish(&reader), target->type);
	Resources unpacked;

	check_round_trip(target->type, value);
	initStringInfo(&json);
	resources_unpack(value, &unpacked);
	resources_print_json(&json, &unpacked);
	resource_read_json(&again, json_parse_argument(json.data, "resources"));
	check_equal(value, resources_pack(resource_read_finish(&again), target->type), json.data);
}

void
fuzz_weights(const Target *target, Span input)
{
	Resources job = resources_parse(
		span_of("cpu=4,mem=8G,gpu=3,gpu:a100=2,license/matlab=1,node=1"), &resources_type);

	for (ChargeMode mode = CHARGE_SUM; mode <= CHARGE_MAX_GRES; mode++)
	{
		double charge = resources_charge(&job, span_copy(input), mode);

		if (!isfinite(charge) || charge < 0)
			fail("a charge is out of range", float_text(charge));
	}
}

void
fuzz_schedule_options(const Target *target, Span input)
{
	settings_from_options(json_parse_argument(span_copy(input), "options"));
}
