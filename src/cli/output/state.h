/* Alerts for cron: silent while all is well and, with --state, while nothing has changed. */
#ifndef FAIRSHARE_CLI_STATE_H
#define FAIRSHARE_CLI_STATE_H

#include "cli/cli.h"

/* The alerts of the last time, a line each. */
extern const char *state_before(void);

/*
 * Deliver the output if these alerts are news, or say that all is clear again. `cause` is why no all-clear
 * can be given, or NULL. Returns the exit status.
 */
extern int state_settle(const char *names, const char *cause, const char *all_clear);

#endif
