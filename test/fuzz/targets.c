/* What libFuzzer calls. FUZZ_TARGET names a type or one of the other parsers. */
#include "server.h"

#include "common/value_sql.h"
#include "reader/associations.h"
#include "reader/nodes.h"
#include "reader/sacct.h"
#include "reader/swf.h"
#include "resource/totals.h"

extern const ValueType share_tree_type, share_usage_type, share_rules_type, share_timeline_type,
	resource_pool_type, work_plan_type, duration_model_type, workload_type, cpu_snapshot_type;

extern int LLVMFuzzerInitialize(int *argc, char ***argv);
extern int LLVMFuzzerTestOneInput(const uint8 *data, size_t size);

typedef struct Target
{
	const char *name;
	void (*parse)(Span input);
	const ValueType *type;
} Target;

static const Target *target;

static void
check_text(Span text)
{
	if (!is_text(text))
		fail("a result is not UTF-8", span_copy(text));
}

static void *
receive(const ValueType *type, Span bytes)
{
	StringInfoData message = {unconstify(char *, bytes.data), bytes.length};

	LOCAL_FCINFO(call, 1);

	call->args[0].value = PointerGetDatum(&message);
	return DatumGetPointer(value_receive(call, type));
}

static void
check_equal(const void *value, const void *again, const char *text)
{
	if (VARSIZE(value) != VARSIZE(again) || memcmp(value, again, VARSIZE(value)) != 0)
		fail("this reads back as another value", text);
}

/* The printer gets a copy with no spare room behind it. NULL passes. */
static void
check_round_trip(const ValueType *type, const void *value)
{
	StringInfoData text;

	if (value == NULL)
		return;
	forbid_errors(true);
	initStringInfo(&text);
	type->print(&text, memcpy(palloc(VARSIZE(value)), value, VARSIZE(value)));
	check_text((Span){text.data, text.len});
	check_equal(value, type->parse(pstrdup(text.data)), text.data);
	forbid_errors(false);
}

static void
text_input(Span input)
{
	check_round_trip(target->type, target->type->parse(span_copy(input)));
}

static void
binary_input(Span input)
{
	check_round_trip(target->type, receive(target->type, input));
}

static void
resources_json(Span input)
{
	ResourceReader reader = {.type = target->type}, again = reader;
	StringInfoData json;

	resource_read_json(&reader, json_parse_argument(span_copy(input), "resources"));

	const void *value = resources_pack(resource_read_finish(&reader), target->type);
	Resources unpacked;

	check_round_trip(target->type, value);
	forbid_errors(true);
	initStringInfo(&json);
	resources_unpack(value, &unpacked);
	resources_print_json(&json, &unpacked);
	resource_read_json(&again, json_parse_argument(json.data, "resources"));
	check_equal(value, resources_pack(resource_read_finish(&again), target->type), json.data);
}

static void
weights(Span input)
{
	Resources job = resources_parse(
		span_of("cpu=4,mem=8G,gpu=3,gpu:a100=2,license/matlab=1,node=1"), &resources_type);

	for (int largest = 0; largest < 2; largest++)
	{
		double charge = resources_charge(&job, span_copy(input), largest);

		if (!isfinite(charge) || charge < 0)
			fail("a charge is out of range", float_text(charge));
	}
}

static void
check_job(const SacctJob *job, void *unused)
{
	Span texts[] = {job->cluster, job->job_id,	  job->name, job->owner,
					job->account, job->partition, job->qos,	 span_of(job->state)};

	for (size_t i = 0; i < lengthof(texts); i++)
		check_text(texts[i]);
	for (int i = 0; i < job->table->names.count; i++)
		if (job->other[i])
		{
			check_text(job->table->names.items[i]);
			check_text(job->table->fields[i]);
		}
	check_round_trip(&resource_request_type, job->request);
	check_round_trip(&resources_type, job->allocation);
}

static void
sacct(Span input)
{
	Lines lines = lines_of(input);

	sacct_read(&lines, NULL, (Strings){0}, check_job, NULL);
}

/* The first line gives the columns argument, with commas; an empty name stands for NULL. */
static void
sacct_columns(Span input)
{
	VECTOR(const char *) names = {0};

	for (Span rest = span_split(&input, '\n'); rest.data;)
	{
		Span name = span_split(&rest, ',');

		*vector_push(names) = name.length > 0 ? span_copy(name) : NULL;
	}

	Lines lines = lines_of(input.data ? input : span_of(""));

	sacct_read(&lines, NULL, (Strings){names.items, names.count}, check_job, NULL);
}

static void
associations(Span input)
{
	Lines lines = lines_of(input);
	Associations shares = associations_read(&lines);

	for (int i = 0; i < shares.count; i++)
	{
		check_text(span_of(shares.items[i].name));
		check_text(span_of(shares.items[i].parent));
	}
}

static void
nodes(Span input)
{
	Lines lines = lines_of(input);
	SlurmNodes all = nodes_read(&lines);

	for (int i = 0; i < all.count; i++)
	{
		const SlurmNode *node = all.items[i];

		check_text(span_of(node->name));
		check_text(span_of(node->state));
		for (int k = 0; k < node->partitions.count; k++)
			check_text(span_of(node->partitions.items[k]));
		check_round_trip(&resources_type, node->total);
		check_round_trip(&resources_type, node->available);
	}
}

/* swf_jobs casts the whole fields to bigint. */
static void
swf(Span input)
{
	Lines lines = lines_of(input);

	for (double fields[SWF_FIELDS]; swf_next(&lines, fields);)
		for (int i = 0; i < SWF_FIELDS; i++)
			if (!swf_is_fractional(i) && !isnan(fields[i]) &&
				(double) (int64) fields[i] != fields[i])
				fail("a field is not whole", float_text(fields[i]));
}

static const Target targets[] = {
	{"share_tree", text_input, &share_tree_type},
	{"share_usage", text_input, &share_usage_type},
	{"share_rules", text_input, &share_rules_type},
	{"share_timeline", text_input, &share_timeline_type},
	{"resources", text_input, &resources_type},
	{"resource_request", text_input, &resource_request_type},
	{"resource_pool", text_input, &resource_pool_type},
	{"work_plan", text_input, &work_plan_type},
	{"duration_model", text_input, &duration_model_type},
	{"workload", text_input, &workload_type},
	{"cpu_snapshot", text_input, &cpu_snapshot_type},
	{"resources_json", resources_json, &resources_type},
	{"request_json", resources_json, &resource_request_type},
	{"weights", weights},
	{"sacct", sacct},
	{"sacct_columns", sacct_columns},
	{"associations", associations},
	{"nodes", nodes},
	{"swf", swf},
};

/* With no target named, list them. */
int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *name = getenv("FUZZ_TARGET");

	for (size_t i = 0; i < lengthof(targets); i++)
		if (name == NULL)
			printf("%s\n", targets[i].name);
		else if (strcmp(name, targets[i].name) == 0)
			target = &targets[i];
	if (name == NULL)
		exit(0);
	if (target == NULL)
		fail("there is no such target", name);
	return 0;
}

/* A type gets each input twice: as text, and as a binary message, which may hold any bytes. */
int
LLVMFuzzerTestOneInput(const uint8 *data, size_t size)
{
	Span input = {(const char *) data, (int) size};

	if (is_text(input))
		run_statement(target->parse, input);
	if (target->parse == text_input)
		run_statement(binary_input, input);
	return 0;
}
