/* Slurm's share tree, from sshare, from sacctmgr's listing of associations, or from its dump. */
#ifndef FAIRSHARE_READ_SLURM_ASSOCIATIONS_H
#define FAIRSHARE_READ_SLURM_ASSOCIATIONS_H

#include "read/reader.h"

/* For the table of formats */
extern bool sshare_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool sacctmgr_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern ShareRecords associations_read(Reader *reader);

/* The same from JSON (associations_json.c) */
extern bool sshare_recognize_json(Subject subject, const JsonRecord *record);
extern bool sacctmgr_recognize_json(Subject subject, const JsonRecord *record);
extern ShareRecords sshare_read_json(Reader *reader);
extern ShareRecords associations_read_json(Reader *reader);

#endif
