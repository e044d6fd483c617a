/* Grid Engine: its accounting, with colons or as JSON, and the tree that qconf -sstree prints. */
#ifndef FAIRSHARE_FORMAT_GRIDENGINE_H
#define FAIRSHARE_FORMAT_GRIDENGINE_H

#include "format/batch.h"

extern bool gridengine_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool gridengine_recognize_json(Subject subject, const JsonRecord *record);
extern void gridengine_open(Reader *reader);
extern bool gridengine_take(Reader *reader, JobRecord *job);
extern bool gridengine_take_json(Reader *reader, JobRecord *job);

/* A job's category lists what it asked for (gridengine_requests.c). Its cpus must be set. */
extern int64 gridengine_time_limit(Span category);
extern void gridengine_read_resources(Span category, JobRecord *job);

/* gridengine_shares.c */
extern bool gridengine_recognize_shares(Span line, Lines *lines);
extern ShareRecords gridengine_read_shares(Reader *reader);

#endif
