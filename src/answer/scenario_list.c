/* Which scenarios and policies the options ask for. */
#include "answer/scenarios.h"

#include "answer/asked.h"

#define MAX_SCENARIOS 100

static const char *
scenario_name(const Scenario *scenario)
{
	if (scenario->added && scenario->removed)
		return psprintf("add %s instead of %s", scenario->added, scenario->removed);
	if (scenario->added)
		return psprintf("add %s", scenario->added);
	return scenario->removed ? psprintf("remove %s", scenario->removed) : "as they are";
}

Scenarios
scenarios_of(const Question *question)
{
	Scenarios scenarios = {0};

	*vector_push(scenarios) = (Scenario){0};
	for (int i = 0; i < question->options.node_changes.count; i++)
	{
		NodeChange change = question->options.node_changes.items[i];
		Scenario *last = &scenarios.items[scenarios.count - 1];

		if (change.id == OPTION_INSTEAD_OF && (last->added == NULL || last->removed))
			refuse("%s must follow %s%s of its own", option_name(question, OPTION_INSTEAD_OF),
				   spelt_for(question, "an ", ""), option_name(question, OPTION_ADD_NODES));
		if (change.id == OPTION_INSTEAD_OF)
			last->removed = change.text;
		else if (change.id == OPTION_ADD_NODES)
			*vector_push(scenarios) = (Scenario){.added = change.text};
		else
			*vector_push(scenarios) = (Scenario){.removed = change.text};
		if (scenarios.count > 1 + MAX_SCENARIOS)
			refuse("there are more than %d scenarios", MAX_SCENARIOS);
	}
	for (Scenario *scenario = scenarios.items; scenario < scenarios.items + scenarios.count;
		 scenario++)
	{
		scenario->name = scenario_name(scenario);
		for (const Scenario *earlier = scenarios.items; earlier < scenario; earlier++)
			if (strcmp(earlier->name, scenario->name) == 0)
				refuse(
					"the scenario \"%s\" is given twice. Each starts from the nodes as they are: join them with + to add up.",
					scenario->name);
	}
	return scenarios;
}

Strings
node_policies(const Question *question)
{
	Strings typed = option_items(question, OPTION_POLICIES);
	Strings policies = {new_array(const char *, typed.count), typed.count};

	for (int i = 0; i < typed.count; i++)
		policies.items[i] = node_policy_names[choose("policy", typed.items[i], node_policy_names)];
	return policies;
}
