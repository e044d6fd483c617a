/* PBS Pro, OpenPBS and Torque: the accounting log, and the tree in resource_group. */
#ifndef FAIRSHARE_READ_PBS_PBS_H
#define FAIRSHARE_READ_PBS_PBS_H

#include "read/batch.h"

extern bool pbs_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void pbs_open(Reader *reader);
extern bool pbs_take(Reader *reader, JobRecord *job);
extern Roles pbs_close(Reader *reader);

/* shares.c */
extern bool pbs_recognize_shares(Span line, Lines *lines);
extern ShareRecords pbs_read_shares(Reader *reader);

#endif
