/* The many words for a job's state. Each of these returns any other word as it is. */
#ifndef FAIRSHARE_SHARE_STATUS_H
#define FAIRSHARE_SHARE_STATUS_H

#include "common/text.h"

/* The state that sacct cut short with a +, as in OUT_OF_ME+, if only one begins so. */
extern Span status_uncut(Span status);

/* Slurm's long name for one of its own codes, in which F is FAILED. */
extern Span status_of_slurm_code(Span status);

/* Slurm's long name for a scheduler's short state, such as PD or qw, or for a word such as "waiting". */
extern Span status_spelt_out(Span status);

/* The same, but RUNNING for any state in which a job holds its cpus, and PENDING where it waits for them. */
extern Span status_counted_as(Span status);

#endif
