/* Alerts for cron: silent while all is well and, with --state, while nothing has changed. */
#ifndef FAIRSHARE_CLI_STATE_H
#define FAIRSHARE_CLI_STATE_H

#include "cli/cli.h"

/* Read the file of --state, if there is one. It has the extension's alerts, and then the warnings that were given. */
extern void state_open(void);

/* Keep a warning for the next time. Returns whether to give it: not if the last run had it, except on a terminal. */
extern bool state_take_warning(const char *message);

/* The alerts of the last time, a line each. */
extern const char *state_before(void);

/*
 * Deliver the content, save the alerts, and return the exit status. The alerts before an empty line
 * hold now, and those after it are only kept. `doubt` says why the input cannot give an all-clear,
 * or is NULL.
 */
extern int state_settle(const char *content, const char *alerts, const char *doubt);

#endif
