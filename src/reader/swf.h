/* The Standard Workload Format of the Parallel Workloads Archive. */
#ifndef FAIRSHARE_READER_SWF_H
#define FAIRSHARE_READER_SWF_H

#include "reader/table.h"

#define SWF_FIELDS 18

/* Times and sizes may have fractions; the other fields are whole numbers. */
extern bool swf_is_fractional(int field);

/* Read the next job, with NaN for each -1. */
extern bool swf_next(Lines *lines, double *fields);

#endif
