/* Alerts for cron: silent while all is well and, with --state, while nothing has changed. */
#ifndef FAIRSHARE_CLI_STATE_H
#define FAIRSHARE_CLI_STATE_H

#include "cli/cli.h"

/* The alerts of the last time, a line each. */
extern const char *state_before(void);

/*
 * Deliver the output, and save these alerts, of which those before an empty line hold. `cause` is why those of the
 * last time may hold even so, or NULL. Returns the exit status.
 */
extern int state_settle(const char *names, const char *cause);

#endif
