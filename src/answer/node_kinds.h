/* Nodes by their kind: alike ones have the same resources and partitions. */
#ifndef FAIRSHARE_ANSWER_NODE_KINDS_H
#define FAIRSHARE_ANSWER_NODE_KINDS_H

#include "answer/input/nodes.h"

/* Equal for alike nodes. */
extern Span machine_kind(const Machine *machine);

/* Of those in service. */
typedef struct NodeKind
{
	const Machine *model;
	int count;
	double lacking; /* so many nodes, or a part of one, are to go; below 0 they are to come */
} NodeKind;

/* The payload is a NodeKind. Each machine must show what it has. */
extern NameTable node_kinds(const Machines *machines);

static inline NodeKind *
node_kind_at(const NameTable *kinds, int number)
{
	return name_payload(kinds, kinds->entries.items[number]);
}

/* Without what each of these kinds is lacking. Something stays of every kind. */
extern const Machines *machines_resized(const Machines *machines, const NameTable *kinds);

/* As "2 more nodes with 32 cpus and 4 GPUs each, in partition gpu"; NULL if nothing differs. */
extern const char *machines_difference(const Machines *before, const Machines *after);

#endif
