/* A throwaway server, which listens only on a socket in a private folder. */
#ifndef FAIRSHARE_CLI_SERVER_H
#define FAIRSHARE_CLI_SERVER_H

#include "cli/cli.h"

/* Afterwards libpq's variables name this server. */
extern void server_start(void);

/* Wait until it and its folder are gone, if there is one. This is safe in a signal handler. */
extern void server_stop(void);

#endif
