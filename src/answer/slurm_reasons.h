/* What each of Slurm's reasons for waiting means. */
#ifndef FAIRSHARE_ANSWER_SLURM_REASONS_H
#define FAIRSHARE_ANSWER_SLURM_REASONS_H

#include "sim/nodes/node_job.h"

/* What a reason claims, of which a plan may know nothing. */
typedef enum Claim
{
	CLAIMS_NOTHING,	  /* or only what the job's details have too */
	CLAIMS_ROOM,	  /* it passes as other jobs end */
	CLAIMS_RESERVED,  /* a reservation is in the way */
	CLAIMS_CLOSED,	  /* the partition's state, which Slurm goes on showing once it is up */
	CLAIMS_CAUSE,	  /* any other that may pass */
	CLAIMS_PERMANENT, /* waiting will not help */
} Claim;

typedef struct SlurmReason
{
	Claim claim;
	Reason reason;		 /* the nearest of a plan's */
	const char *meaning; /* a clause about the job; NULL for a text that is not known */
} SlurmReason;

extern SlurmReason slurm_reason(const char *text);

#endif
