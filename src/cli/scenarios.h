/* The nodes as they are, and as each --add-nodes or --remove-nodes would have them. */
#ifndef FAIRSHARE_CLI_SCENARIOS_H
#define FAIRSHARE_CLI_SCENARIOS_H

#include "options.h"

/* While the command line is read: one of those options, or --instead-of. */
extern void scenarios_take(OptionId id, const char *value);

/* Once $pool and $options are final. A wrong scenario ends the command. Returns their number. */
extern int scenarios_open(void);

/* Bind its name to $scenario, and its $machines, $pool and $options. Returns the name. */
extern const char *scenario_bind(int number);

/* For FROM: its nodes, with place, name, total, partitions, weight and is_up. */
extern const char *scenario_nodes(void);

#endif
