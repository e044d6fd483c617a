/* The nodes read so far, each once and in the order of the file. */
#ifndef FAIRSHARE_READ_SLURM_NODE_LIST_H
#define FAIRSHARE_READ_SLURM_NODE_LIST_H

#include "common/name_table.h"
#include "read/slurm/node_facts.h"

typedef struct NodeList
{
	NameTable names; /* the payload is the NodeRecord */
	NodeRecords records;
	MemoryContext scratch;
	pg_tz *zone;
} NodeList;

extern void node_list_init(NodeList *list, pg_tz *zone);

/* Nodes of which these facts hold. One that is there already only gains the partitions. */
extern void node_list_add(NodeList *list, const Span *names, int count, Span *facts);

extern NodeRecords node_list_finish(NodeList *list);

#endif
