/* The Standard Workload Format of the Parallel Workloads Archive. */
#ifndef FAIRSHARE_READ_SWF_SWF_H
#define FAIRSHARE_READ_SWF_SWF_H

#include "read/reader.h"

#define SWF_FIELDS 18

/* Times and sizes may have fractions; the other fields are whole numbers. */
extern bool swf_is_fractional(int field);

/* Read the next job as it is, with NaN for each -1. */
extern bool swf_next(Lines *lines, double *fields);

/* For the table of formats */
extern bool swf_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void swf_open(Reader *reader);
extern bool swf_take(Reader *reader, JobRecord *job);
extern Roles swf_close(Reader *reader);

#endif
