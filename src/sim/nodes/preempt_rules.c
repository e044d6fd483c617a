#include "sim/nodes/preempt_rules.h"

#include "sim/nodes/option_values.h"

/* Slurm waits until the last run's credential has expired. */
#define REQUEUE_DELAY ((int64) 2 * SECS_PER_MINUTE)

#define MAX_REORDERS 100

static int
read_mode(const JsonNode *node)
{
	/* In the order of the modes' bits. */
	static const char *const words[] = {"off", "requeue", "cancel", "priority", "within", NULL};
	int mode = 0;

	if (!json_given(node))
		return 0;
	if (node->kind != JSON_ARRAY)
		return 1 << choose("mode", json_string(node), words);
	json_foreach(word, node)
		mode |= 1 << choose("mode", json_string(word), words);

	int fate = mode & (MODE_OFF | MODE_REQUEUE | MODE_CANCEL);

	if (fate != 0 && fate != MODE_OFF && fate != MODE_REQUEUE && fate != MODE_CANCEL)
		json_fail(node, "\"mode\" can have only one of off, requeue and cancel");
	return mode;
}

static int
find_qos(const Settings *settings, const JsonNode *where, const char *name)
{
	int position = qos_position(settings, settings_qos(settings, name));

	CHECK_FOR_INTERRUPTS();
	if (position < 0)
		json_fail(where, "\"preemption\" names the QOS \"%s\", which the option \"qos\" lacks",
				  name);
	return position;
}

static PreemptRule
read_partition(const JsonNode *object)
{
	static const char *const keys[] = {"mode", "grace_time", NULL};
	const JsonNode *members[lengthof(keys)];

	json_members(object, keys, 0, members);
	return (PreemptRule){object->key, read_mode(members[0]), seconds_or(members[1], 0),
						 NO_DURATION};
}

static PreemptRule
read_qos(const JsonNode *object, const Settings *settings)
{
	static const char *const keys[] = {"mode", "grace_time", "exempt_time", "preempts", NULL};
	const JsonNode *members[lengthof(keys)];

	json_members(object, keys, 0, members);

	PreemptRule rule = {object->key, read_mode(members[0]), seconds_or(members[1], 0),
						seconds_or(members[2], NO_DURATION)};

	if (json_given(members[3]))
		json_foreach(name, json_expect(members[3], JSON_ARRAY))
			*vector_push(rule.preempts) = find_qos(settings, name, json_string(name));
	return rule;
}

const PreemptRules *
preempt_rules_read(const JsonNode *object, const Settings *settings)
{
	static const char *const keys[] = {"by",
									   "mode",
									   "exempt_time",
									   "min_exempt_priority",
									   "requeue_delay",
									   "reorder_count",
									   "youngest_first",
									   "strict_order",
									   "partitions",
									   "qos",
									   NULL};
	static const char *const kinds[] = {"partition", "qos", NULL};

	if (!json_given(object))
		return NULL;
	object = object_with_keys(object, keys);

	PreemptRules *rules = palloc0(sizeof(PreemptRules));
	const JsonNode *by = json_given_member(object, "by");

	rules->by_qos = by && choose("kind of pre-emption", json_string(by), kinds) == 1;
	rules->mode = read_mode(json_member(object, "mode"));
	if (!(rules->mode & (MODE_OFF | MODE_CANCEL)))
		rules->mode |= MODE_REQUEUE;
	rules->exempt_time = seconds_or(json_member(object, "exempt_time"), 0);
	rules->exempt_above =
		count_or(json_member(object, "min_exempt_priority"), PG_UINT32_MAX, PG_UINT32_MAX);
	rules->requeue_delay = seconds_or(json_member(object, "requeue_delay"), REQUEUE_DELAY);
	rules->reorder_count = count_or(json_member(object, "reorder_count"), 1, MAX_REORDERS);
	rules->youngest_first = json_flag(json_member(object, "youngest_first"));
	rules->strict_order = json_flag(json_member(object, "strict_order"));
	json_foreach(member, object_or_empty(json_member(object, "partitions")))
		*vector_push(rules->partitions) = read_partition(member);

	rules->qos = new_array(PreemptRule, settings->qos.count);
	for (int i = 0; i < settings->qos.count; i++)
		rules->qos[i].exempt_time = NO_DURATION;
	json_foreach(member, object_or_empty(json_member(object, "qos")))
		rules->qos[find_qos(settings, member, member->key)] = read_qos(member, settings);
	return rules;
}
