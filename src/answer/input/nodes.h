/* The machines of an answer, from a file, a site or a table. */
#ifndef FAIRSHARE_ANSWER_NODES_H
#define FAIRSHARE_ANSWER_NODES_H

#include "answer/input/tables.h"
#include "resource/resources.h"

/* Its text is in the server's encoding. */
typedef struct Machine
{
	const char *name;
	const char *state; /* or NULL */
	Strings partitions;
	const Resources *total;		/* NULL if it is not known */
	const Resources *available; /* likewise */
	Span details;				/* JSON, or nothing */
} Machine;

typedef struct Machines
{
	const char *source; /* for messages */
	VECTOR(Machine) list;
} Machines;

/* How much an answer needs nodes that no option names. */
typedef enum NodesNeed
{
	NODES_IF_GIVEN,
	NODES_IF_THERE, /* a table "nodes" serves, if it looks like one of machines */
	NODES_REQUIRED,
} NodesNeed;

/* NULL if there are none, and none are required. */
extern const Machines *machines_open(Question *question, NodesNeed need);

/* Whether it is in one of them; with none, every node is. */
extern bool machine_is_in(const Machine *machine, Strings partitions);

#endif
