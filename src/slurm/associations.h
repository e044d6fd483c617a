/* Slurm's share tree, from sshare, from sacctmgr's listing of associations, or from its dump. */
#ifndef FAIRSHARE_SLURM_ASSOCIATIONS_H
#define FAIRSHARE_SLURM_ASSOCIATIONS_H

#include "reader/reader.h"

/* For the table of formats */
extern bool sshare_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool sacctmgr_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern ShareRecords associations_read(Reader *reader);

#endif
