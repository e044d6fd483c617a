/* The table of policies, and their options. A new policy is a row here. */
#include "sim/cpus/policies.h"

#include "sim/cpus/backfill.h"

#define MAX_WINDOW 1000000

static void
fcfs_submitted(Replay *replay, Task *task)
{
	replay_enqueue(replay, task);
	replay_start_heads(replay, 1);
}

static void
fcfs_terminated(Replay *replay, const Task *task)
{
	replay_start_heads(replay, 1);
}

#define KEYS(...)                                                                                  \
	.options = (const char *const[])                                                               \
	{                                                                                              \
		__VA_ARGS__                                                                                \
	}
#define TREE_KEYS "half_life", "recalculate"
#define EASY easy_submitted, easy_terminated, .corrected = easy_corrected, .searches_queue = true
#define FULL_EASY                                                                                  \
	EASY, .takes_tree = true, KEYS("predictor", "corrector", "repredict", TREE_KEYS, NULL)

static const Policy policies[] = {
	{"fcfs", fcfs_submitted, fcfs_terminated, .takes_tree = true, KEYS(TREE_KEYS, NULL)},
	{"easy", FULL_EASY},
	{"conservative", conservative_submitted, conservative_terminated, KEYS(NULL)},
	{"sjbf", FULL_EASY, .shortest_first = true},
	{"easy++", FULL_EASY, .shortest_first = true, .always_pass = true, .predictor = PREDICT_HISTORY,
	 .incremental = true},
	{"double_easy", EASY, KEYS(NULL), .double_head = true, .double_tail = true},
	{"head_double", EASY, KEYS(NULL), .double_head = true},
	{"tail_double", EASY, KEYS(NULL), .double_tail = true},
	{"shrinking", EASY, KEYS(NULL), .predictor = PREDICT_HALF},
	{"probabilistic", probabilistic_submitted, probabilistic_terminated,
	 KEYS("threshold", "window", "pyss", NULL), .threshold = 0.2, .window = 150},
};

/* A NULL follows the last. */
static Strings
policy_names(bool for_tree)
{
	Strings names = {new_array(const char *, lengthof(policies) + 1)};

	for (size_t i = 0; i < lengthof(policies); i++)
		if (policies[i].takes_tree || !for_tree)
			names.items[names.count++] = policies[i].name;
	return names;
}

static const Policy *
find_policy(const char *name, bool with_tree)
{
	const Policy *policy =
		&policies[choose("policy", name ? name : "NULL", policy_names(false).items)];

	if (with_tree)
		choose("policy for fair-share order", name, policy_names(true).items);
	return policy;
}

Strings
policies_or_all(Strings chosen, bool with_tree)
{
	for (int i = 0; i < chosen.count; i++)
		chosen.items[i] = find_policy(chosen.items[i], with_tree)->name;
	return chosen.items ? chosen : policy_names(with_tree);
}

static void
apply_option(Policy *policy, const JsonNode *option)
{
	static const char *const predictors[] = {"estimate", "exact", "history", NULL};
	static const char *const correctors[] = {"estimate", "incremental", NULL};
	const char *key = option->key;

	if (strcmp(key, "predictor") == 0)
		policy->predictor = choose(key, json_string(option), predictors);
	else if (strcmp(key, "corrector") == 0)
		policy->incremental = choose(key, json_string(option), correctors);
	else if (strcmp(key, "repredict") == 0)
		policy->repredict = json_boolean(option);
	else if (strcmp(key, "pyss") == 0)
		policy->pyss = json_boolean(option);
	else if (strcmp(key, "threshold") == 0)
		policy->threshold = json_amount(option);
	else if (strcmp(key, "window") == 0)
		policy->window = json_integer(option);
	else if (strcmp(key, "half_life") == 0)
		policy->half_life = json_amount(option);
	else if (strcmp(key, "recalculate") == 0)
		policy->recalculate = json_amount(option);
	else
		elog(ERROR, "policy \"%s\" lists the key \"%s\", which nothing reads", policy->name, key);

	if (policy->threshold > 1 || policy->window < 0 || policy->window > MAX_WINDOW)
		json_fail(option, "\"%s\" is out of range: %s", key, option->text);
}

static void
check_keys(const JsonNode *options, const char *const *keys)
{
	int count = 0;

	while (keys[count])
		count++;
	json_members(options, keys, 0, new_array(const JsonNode *, count));
}

Policy
policy_configure(const char *name, const JsonNode *options, bool with_tree)
{
	Policy policy = *find_policy(name, with_tree);

	policy.half_life = 7 * SECS_PER_DAY;
	policy.recalculate = 300;
	if (json_given(options))
	{
		check_keys(options, policy.options);
		json_foreach(option, options)
			if (json_given(option))
				apply_option(&policy, option);
	}
	return policy;
}
