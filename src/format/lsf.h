/* LSF's accounting log, lsb.acct. */
#ifndef FAIRSHARE_FORMAT_LSF_H
#define FAIRSHARE_FORMAT_LSF_H

#include "format/batch.h"

/* What a record says of a job's resources. */
typedef struct LsfResources
{
	Span slots;		   /* the least that it asked for */
	const Span *hosts; /* that it ran on: one for each slot, or such as 16*name */
	int host_count;
	Span requirements; /* as submitted */
	Span effective;	   /* with those of its queue and of -gpu */
} LsfResources;

/* Set its cpus and, if they are wanted, its nodes, request and allocation (lsf_resources.c). */
extern void lsf_read_resources(const Reader *reader, const LsfResources *told, JobRecord *job);

/* For the table of formats */
extern bool lsf_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern void lsf_open(Reader *reader);
extern bool lsf_take(Reader *reader, JobRecord *job);

#endif
