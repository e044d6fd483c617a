/* Jobs from the output of sacct, or of squeue. */
#ifndef FAIRSHARE_SLURM_SACCT_H
#define FAIRSHARE_SLURM_SACCT_H

#include "reader/reader.h"

/* For the table of formats */
extern bool sacct_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool squeue_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void sacct_open(Reader *reader);
extern bool sacct_take(Reader *reader, JobRecord *job);
extern Roles sacct_close(Reader *reader);

#endif
