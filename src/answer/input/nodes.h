/* The machines of an answer, from a file, a site or a table. */
#ifndef FAIRSHARE_ANSWER_NODES_H
#define FAIRSHARE_ANSWER_NODES_H

#include "answer/input/tables.h"
#include "read/slurm/node_state.h"
#include "resource/resources.h"

/* In load's history this stands for all earlier time, where a file has told of that. It is in 1971. */
#define HISTORY_BEGINS (-USECS_FROM_1970_TO_2000 + 365 * USECS_PER_DAY)

/* Its text is in the server's encoding. */
typedef struct Machine
{
	const char *name;
	const char *state; /* or NULL */
	Strings partitions;
	const Resources *total;		/* NULL if it is not known */
	const Resources *available; /* likewise */
	Span details;				/* JSON, or nothing */
	NodeService service;
	TimestampTz down_since; /* of one that is out of service; DT_NOBEGIN if that is not known */
	Period valid;
} Machine;

typedef struct Machines
{
	const char *source;	   /* for messages */
	VECTOR(Machine) list;  /* those of the present */
	VECTOR(Machine) dated; /* the rows of all times */
	bool has_dates;
	TimestampTz states_from; /* before this, the state of a row without a start tells nothing */
} Machines;

#define for_each_machine(machine, machines)                                                        \
	for (const Machine *(machine) = (machines)->list.items;                                        \
		 (machine) < (machines)->list.items + (machines)->list.count; (machine)++)

/* How much an answer needs nodes that no option names. */
typedef enum NodesNeed
{
	NODES_IF_GIVEN,
	NODES_IF_THERE, /* a table "nodes" serves, if it looks like one of machines */
	NODES_REQUIRED,
} NodesNeed;

/* NULL if there are none, and none are required. */
extern const Machines *machines_open(Question *question, NodesNeed need);

/* It may have none. */
extern const Machines *machines_of_file(Question *question, const TextFile *file);

/* Parsed from a copy of the text; NULL for none. */
extern const Resources *resources_or_null(Span text);

/* Whether it is in one of them; with none, every node is. */
extern bool machine_is_in(const Machine *machine, Strings partitions);

static inline bool
machine_is_dated(const Machine *machine)
{
	return machine->valid.start != DT_NOBEGIN || machine->valid.end != DT_NOEND;
}

/* Whether it took no jobs at that time. The present is DT_NOEND. */
static inline bool
machine_is_down(const Machine *machine, TimestampTz at)
{
	return machine->service == OUT_OF_SERVICE && machine->down_since <= at;
}

/* A caveat, if any are odd. The words follow the name of the first. */
extern void machines_tell(Question *question, const Machines *machines,
						  bool (*is_odd)(const Machine *machine), const char *words);

/* That of the nodes which no pool has. */
extern void machines_tell_of_sizeless(Question *question, const Machines *machines);

#endif
