/* Grid Engine: its accounting, with colons or as JSON, and the tree that qconf -sstree prints. */
#ifndef FAIRSHARE_READ_GRIDENGINE_GRIDENGINE_H
#define FAIRSHARE_READ_GRIDENGINE_GRIDENGINE_H

#include "common/name_table.h"
#include "read/batch.h"

extern bool gridengine_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool gridengine_recognize_json(Subject subject, const JsonRecord *record);
extern void gridengine_open(Reader *reader);
extern bool gridengine_take(Reader *reader, JobRecord *job);
extern bool gridengine_take_json(Reader *reader, JobRecord *job);

/* How often a request for a resource counts. */
typedef enum ConsumableKind
{
	NOT_CONSUMED,
	PER_SLOT,
	PER_JOB,
	PER_HOST,
} ConsumableKind;

/* A resource, as Grid Engine calls it. */
typedef struct Complex
{
	ConsumableKind kind;
	Span preset; /* what a job takes that does not ask for it; empty if nothing */
} Complex;

typedef struct GridSettings
{
	NameTable complexes;
	NameTable rules;				/* each parallel environment's allocation_rule, as a Span */
	VECTOR(const char *) gpu_names; /* ends in NULL */
} GridSettings;

/* From the option "scheduler_config", which may have no data (settings.c). */
extern GridSettings gridengine_read_settings(Span text);

/* What a record says of a job's resources. */
typedef struct GridRequests
{
	Span category;	  /* which lists what it asked for */
	Span environment; /* its parallel one; empty if it has none */
	bool is_univa;
} GridRequests;

/* The job's cpus must be set (requests.c). */
extern int64 gridengine_time_limit(Span category);
extern void gridengine_read_resources(const GridSettings *settings, GridRequests told,
									  JobRecord *job);

/* shares.c */
extern bool gridengine_recognize_shares(Span line, Lines *lines);
extern ShareRecords gridengine_read_shares(Reader *reader);

#endif
