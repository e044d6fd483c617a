#include "sim/nodes/limit_list.h"

#include "sim/nodes/option_values.h"

static const JobLimit modelled[] = {
	{"GrpJobs", LIMIT_JOBS, FOR_GROUP},
	{"MaxJobs", LIMIT_JOBS, FOR_OWN},
	{"MaxJobsPU", LIMIT_JOBS, FOR_USER},
	{"MaxJobsPA", LIMIT_JOBS, FOR_ACCOUNT},
	{"GrpTRES", LIMIT_HELD, FOR_GROUP},
	{"MaxTRESPU", LIMIT_HELD, FOR_USER},
	{"MaxTRESPA", LIMIT_HELD, FOR_ACCOUNT},
	{"GrpTRESRunMins", LIMIT_MINUTES_LEFT, FOR_GROUP},
	{"MaxTRESRunMinsPU", LIMIT_MINUTES_LEFT, FOR_USER},
	{"MaxTRESRunMinsPA", LIMIT_MINUTES_LEFT, FOR_ACCOUNT},
	{"MaxTRES", LIMIT_PER_JOB, FOR_OWN},
	{"MaxTRESPerNode", LIMIT_PER_NODE, FOR_OWN},
	{"MaxTRESMins", LIMIT_JOB_MINUTES, FOR_OWN},
	{"MaxWall", LIMIT_WALL, FOR_OWN},
};

/* After the first two, these act at submission or are not modelled. */
static const char *const others[] = {"Priority",		 "DefaultQOS",		"QOS",
									 "GrpSubmit",		 "MaxSubmit",		"MaxSubmitPU",
									 "MaxSubmitPA",		 "MinTRES",			"GrpJobsAccrue",
									 "MaxJobsAccrue",	 "MaxJobsAccruePU", "MaxJobsAccruePA",
									 "MinPrioThreshold", "GrpTRESMins",		"GrpWall"};

/* Item by item, since a limit of 0 is one, and one on a type of GPU is none on all GPUs. */
static void
read_resources(LimitList *list, JobLimit limit, const JsonNode *node)
{
	for (Span rest = span_trim(span_of(json_string(node))); rest.length > 0;)
	{
		Span amount = span_split(&rest, ','), name = span_trim(span_split(&amount, '='));
		ResourceReader reader = {&resources_type};

		if (amount.data == NULL)
			json_fail(node, "\"%s\" needs a list like cpu=40,gpu=2, not \"%s\"", node->key,
					  node->text);
		resource_read_part(&reader, name, span_trim(amount));
		limit.resource = resource_canonical_name(name);
		limit.amount = (double) resources_get(&reader.value, limit.resource);
		*vector_push(list->limits) = limit;
	}
}

LimitList
limit_list_read(const JsonNode *object)
{
	const char *keys[lengthof(modelled) + lengthof(others) + 1] = {0};
	const JsonNode *members[lengthof(keys)];
	LimitList list = {.priority = -1};

	if (!json_given(object))
		return list;
	for (size_t i = 0; i < lengthof(modelled); i++)
		keys[i] = modelled[i].key;
	memcpy(keys + lengthof(modelled), others, sizeof(others));
	json_members(object, keys, 0, members);

	for (size_t i = 0; i < lengthof(modelled); i++)
	{
		JobLimit limit = modelled[i];

		if (!json_given(members[i]))
			continue;
		if (limit.kind != LIMIT_JOBS && limit.kind != LIMIT_WALL)
		{
			read_resources(&list, limit, members[i]);
			continue;
		}
		limit.amount =
			limit.kind == LIMIT_JOBS ? json_amount(members[i]) : (double) seconds_or(members[i], 0);
		*vector_push(list.limits) = limit;
	}

	const JsonNode *priority = json_member(object, "Priority");

	list.priority = (int64) fmin(amount_or(priority, -1), PG_UINT32_MAX);
	list.default_qos = json_string_or_null(json_member(object, "DefaultQOS"));
	return list;
}
