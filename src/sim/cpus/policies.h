/* The policies for a machine of processors, by name. */
#ifndef FAIRSHARE_SIM_CPUS_POLICIES_H
#define FAIRSHARE_SIM_CPUS_POLICIES_H

#include "sim/cpus/processors.h"

extern Policy policy_configure(const char *name, const JsonNode *options, bool with_tree);

#endif
