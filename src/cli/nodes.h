/* The machines, from --nodes, --nodes-table or a site, as one query with the same columns. */
#ifndef FAIRSHARE_CLI_NODES_H
#define FAIRSHARE_CLI_NODES_H

#include "cli.h"

/*
 * After session_open, and not while a site's file is open. Returns false if no nodes are named.
 * They are read only once, however often this is called. A file's text stays bound to $node_file.
 */
extern bool nodes_open(void);

/* In parentheses, with the columns of read_nodes: name, state, partitions, total, available, details. */
extern const char *nodes_query(void);

/* The file or table, for a message. */
extern const char *nodes_source(void);

/* Warn if any nodes meet the condition. The text follows the name of the first. */
extern void nodes_warn(const char *condition, const char *text);

/* Whether --unit leaves that open. */
extern bool amounts_may_be_cpus(void);

/* Where partitions matter: warn of those of the jobs and the nodes whose names differ only in case. */
extern void nodes_warn_of_spellings(void);

/* Jobs that do not show their GPUs would seem to want none. If nodes have some, warn and return false. */
extern bool nodes_check_job_gpus(void);

#endif
