/* fairshare_replay_nodes: the waits in each scenario and under each policy, beside the observed ones. */
#include "answer/answers.h"

#include "answer/outcomes.h"
#include "answer/scenarios.h"

static void
prepare_replay_nodes(Question *question)
{
	if (option_given(question, OPTION_CPUS))
		refuse("%s is for the replay by processors, which takes neither nodes nor %s",
			   option_name(question, OPTION_CPUS), option_name(question, OPTION_BY));
	if (option_is(question, OPTION_BY, "qos"))
		refuse("a replay is only by partition");
	scenarios_of(question);
	node_policies(question);
	scheduling_needs(question, FILE_PAST);
}

static void
give_replay_nodes(Reply *reply)
{
	outcomes_give(reply, compare_on_nodes(reply->question, (Strings){0}));
}

static const OptionId signs[] = {
	OPTION_NODES,		 OPTION_NODES_TABLE, OPTION_ADD_NODES, OPTION_INSTEAD_OF,
	OPTION_REMOVE_NODES, OPTION_SCENARIOS,	 OPTION_BY,		   0};

static const OptionId of_processors[] = {OPTION_CPUS, 0};

const Answer replay_nodes_answer = {"fairshare_replay_nodes",  REPLAY,
									OPTION_ON_NODES,		   .prepare = prepare_replay_nodes,
									.give = give_replay_nodes, .signs = signs,
									.refused = of_processors};

ANSWER_FUNCTION(fairshare_replay_nodes, replay_nodes_answer);
