/* Alerts for cron: silent while all is well and, with --state, while nothing has changed. */
#ifndef FAIRSHARE_CLI_STATE_H
#define FAIRSHARE_CLI_STATE_H

#include "cli.h"

/*
 * A line for each row of a query that says whom the alerts are about. Figures change all the time.
 * Where a last column `in_doubt` is true, it is not known whether the alert holds, so it stays as it was.
 */
extern void state_append(StringInfo names, const char *sql);

/* The alerts of the last time, a line each. */
extern const char *state_before(void);

/* The input was not understood, so that there are no alerts proves nothing. */
extern void state_doubt(const char *cause);

/* Deliver what was gathered if it is news, or say that all is clear again. Returns the exit status. */
extern int state_deliver(const char *names, const char *all_clear);

/* The same for what is on the output already. `cause` is why no all-clear can be given, or NULL. */
extern int state_settle(const char *names, const char *cause, const char *all_clear);

#endif
