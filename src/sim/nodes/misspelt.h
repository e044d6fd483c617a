/* Limits whose share or QOS is nowhere else, and so is probably misspelt. */
#ifndef FAIRSHARE_SIM_NODES_MISSPELT_H
#define FAIRSHARE_SIM_NODES_MISSPELT_H

#include "sim/nodes/site.h"

/* A real site has limits for idle shares and QOS too. Those get no warning. */
extern void warn_of_misspelt_limits(const Site *site);

#endif
