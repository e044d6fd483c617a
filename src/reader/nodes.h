/* Nodes from scontrol show nodes, or from sinfo -N with delimiters. */
#ifndef FAIRSHARE_READER_NODES_H
#define FAIRSHARE_READER_NODES_H

#include "reader/table.h"

typedef struct SlurmNode
{
	const char *name;
	const char *state;
	VECTOR(const char *) partitions;
	const void *total;	   /* packed resources */
	const void *available; /* NULL if the text does not tell */
} SlurmNode;

typedef VECTOR(SlurmNode *) SlurmNodes;

extern SlurmNodes nodes_read(Lines *lines);

#endif
