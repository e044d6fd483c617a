/* Amounts that a scheduler's log leaves open. Its reader names them in a job's details. */
#ifndef FAIRSHARE_CLI_DOUBTS_H
#define FAIRSHARE_CLI_DOUBTS_H

#include "cli.h"

/* Say which jobs have an unknown amount, and what is assumed of others. */
extern void warn_of_doubts(void);

/* The same for the resources that are counted. One of which no amount is known ends the command. */
extern void check_counted_doubts(void);

#endif
