/* Limits whose share or QOS is nowhere else, and so is probably misspelt. */
#ifndef FAIRSHARE_SCHEDULE_MISSPELT_H
#define FAIRSHARE_SCHEDULE_MISSPELT_H

#include "schedule/site.h"

/* A real site has limits for idle shares and QOS too. Those get no warning. */
extern void warn_of_misspelt_limits(const Site *site);

#endif
