/* What a node's state means, as sinfo, scontrol and their JSON spell it. */
#ifndef FAIRSHARE_READ_SLURM_NODE_STATE_H
#define FAIRSHARE_READ_SLURM_NODE_STATE_H

#include "common/text.h"

/* A state has one or more of these, or none if it is empty. */
typedef enum StateMeaning
{
	NODE_IDLE = 1 << 0,
	NODE_MIXED = 1 << 1,
	NODE_FULL = 1 << 2,
	NODE_COMPLETING = 1 << 3, /* it starts no job until the last ones are cleared away */
	NODE_CLOSED = 1 << 4,	  /* it takes no jobs */
	NODE_OTHER = 1 << 5,	  /* a flag that keeps no job away */
	NODE_STRANGE = 1 << 6,	  /* a word that we do not know */
} StateMeaning;

/* Words joined by + or commas, each perhaps shortened or followed by signs: mix-, IDLE+DRAIN. */
extern uint32 node_state(Span text);

/* Whether it would take jobs but for being in a reservation or a maintenance. */
extern bool node_is_only_reserved(Span state);

/* Whether it is no part of the cluster any more, unlike one that is down. */
extern bool node_is_retired(Span state);

typedef enum NodeService
{
	IN_SERVICE,
	OUT_OF_SERVICE,
	SERVICE_UNKNOWN,
} NodeService;

/* Whether a node takes jobs, by a state in Slurm's words, in another scheduler's or in those of people. */
extern NodeService node_service(Span state);

#endif
