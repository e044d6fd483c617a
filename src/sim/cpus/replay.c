#include "sim/cpus/policies.h"

Schedule
replay_run(const Workload *workload, int64 cpus, const char *policy, const JsonNode *options,
		   const ShareTree *tree)
{
	Schedule schedule = {workload, cpus, new_array(int64, workload->count),
						 new_array(bool, workload->count)};
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	processors_run(schedule, policy_configure(policy, options, tree != NULL), tree);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return schedule;
}
