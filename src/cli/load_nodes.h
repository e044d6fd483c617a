/* The table of nodes that load keeps. */
#ifndef FAIRSHARE_CLI_LOAD_NODES_H
#define FAIRSHARE_CLI_LOAD_NODES_H

#include "cli.h"

/* In a transaction, after nodes_open: make the table hold those nodes, and no others. */
extern void store_nodes(void);

/* For a terminal, once that is committed. */
extern void print_stored_nodes(void);

#endif
