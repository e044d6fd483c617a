/* What each of Slurm's reasons for waiting means. */
#ifndef FAIRSHARE_ANSWER_SLURM_REASONS_H
#define FAIRSHARE_ANSWER_SLURM_REASONS_H

#include "sim/nodes/node_job.h"

/* What a reason claims, of which a plan may know nothing. */
typedef enum ReasonClaim
{
	CLAIMS_NOTHING,	  /* or only what the job's details have too */
	CLAIMS_ROOM,	  /* it passes as other jobs end */
	CLAIMS_RESERVED,  /* a reservation is in the way */
	CLAIMS_CLOSED,	  /* the partition's state, which Slurm goes on showing once it is up */
	CLAIMS_CAUSE,	  /* any other that may pass */
	CLAIMS_PERMANENT, /* waiting will not help */
} ReasonClaim;

typedef struct SlurmReason
{
	ReasonClaim claim;
	Reason reason;		 /* the nearest of a plan's */
	const char *meaning; /* a clause about the job; NULL for a text that is not known */
} SlurmReason;

extern SlurmReason slurm_reason(const char *text);

/* Whether it is one of the many that name a limit.  */
extern bool slurm_names_limit(Span reason);

/* Without the parentheses that squeue has where it shares a column with the nodes; nothing for None. */
extern Span bare_reason(Span reason);

#endif
