/* The nodes as they are, and as each of the options `add_nodes` and `remove_nodes` would have them. */
#ifndef FAIRSHARE_ANSWER_SCENARIOS_H
#define FAIRSHARE_ANSWER_SCENARIOS_H

#include "answer/scheduling.h"

typedef struct Scenario
{
	const char *name;
	const char *added; /* as typed, or NULL */
	const char *removed;
} Scenario;

typedef VECTOR(Scenario) Scenarios;

/* The first is the nodes as they are. It reads no input (scenario_list.c). */
extern Scenarios scenarios_of(const Question *question);

/* Those of the option `policies`, checked; none without it. */
extern Strings node_policies(const Question *question);

/* With the scenario's machines, each of which shows what it has, and their pool and options. An error if it is wrong. */
extern Scheduling scenario_apply(const Scenario *scenario, const Scheduling *present);

#endif
