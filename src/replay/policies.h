/* The policies for a machine of processors, by name. */
#ifndef FAIRSHARE_REPLAY_POLICIES_H
#define FAIRSHARE_REPLAY_POLICIES_H

#include "replay/processors.h"

extern Policy policy_configure(const char *name, const JsonNode *options, bool with_tree);

#endif
