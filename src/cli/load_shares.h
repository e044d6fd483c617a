/* The table of the present tree that load keeps, and beside it the table of all other rows. */
#ifndef FAIRSHARE_CLI_LOAD_SHARES_H
#define FAIRSHARE_CLI_LOAD_SHARES_H

#include "cli.h"

/* After session_open: read and check the shares. Returns false if there are none to store. */
extern bool shares_to_store(void);

/* In load's transaction. */
extern void store_shares(void);

/* After the commit. */
extern void print_stored_shares(void);

#endif
