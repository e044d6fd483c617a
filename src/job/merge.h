/* Two rows of one job become one: that which is further along, with its gaps filled from the other. */
#ifndef FAIRSHARE_JOB_MERGE_H
#define FAIRSHARE_JOB_MERGE_H

#include "job/record.h"

extern JobRecord job_merge(const JobRecord *a, const JobRecord *b);

/* The marks that a row of a table would have had, as far as its values show. */
extern uint8 job_guess_marks(const JobRecord *job);

#endif
