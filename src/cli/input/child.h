/* Another program whose output the command reads. It runs without a shell, and one at a time. */
#ifndef FAIRSHARE_CLI_CHILD_H
#define FAIRSHARE_CLI_CHILD_H

#include "cli/cli.h"

/*
 * Start a program from the PATH, and return its standard output. Its standard error is ours.
 * `prepare` runs in the new process first, to set its environment. NULL with errno if it cannot run.
 */
extern FILE *child_start(const char *const *arguments, void (*prepare)(void));

/* Once its output has ended: NULL if it succeeded, or else how it failed. */
extern const char *child_wait(void);

/* End it, with any processes of its own. This is safe in a signal handler. */
extern void child_stop(void);

#endif
