/* Slurm's jobs, for the table of formats. */
#ifndef FAIRSHARE_READ_SLURM_SACCT_H
#define FAIRSHARE_READ_SLURM_SACCT_H

#include "read/reader.h"

/* sacct's and squeue's delimited text */
extern bool sacct_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool squeue_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void sacct_open(Reader *reader);
extern bool sacct_take(Reader *reader, JobRecord *job);
extern Roles sacct_close(Reader *reader);

/* scontrol's pairs */
extern bool scontrol_jobs_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void scontrol_jobs_open(Reader *reader);
extern bool scontrol_jobs_take(Reader *reader, JobRecord *job);

/* JSON */
extern bool sacct_recognize_json(Subject subject, const JsonRecord *record);
extern bool squeue_recognize_json(Subject subject, const JsonRecord *record);
extern bool json_jobs_take(Reader *reader, JobRecord *job);

/* For both of those */
extern void facts_open(Reader *reader);
extern Roles facts_close(Reader *reader);

/* The time in a field of the table in hand; NO_TIME for none. */
extern TimestampTz sacct_time(Reader *reader, int role);
extern bool sacct_try_time(Reader *reader, int role, TimestampTz *time);

/* Once all of its file has been read: the end of a job on that line which runs, and may have been suspended. */
extern void sacct_settle_resumed(JobRecord *job, const SlurmSigns *signs, int64 line);

#endif
