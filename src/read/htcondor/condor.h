/* HTCondor's job ads, as text and as JSON, and its group quotas. */
#ifndef FAIRSHARE_READ_HTCONDOR_CONDOR_H
#define FAIRSHARE_READ_HTCONDOR_CONDOR_H

#include "read/batch.h"

/* The attributes that are read. Those from FIRST_KEPT on are kept in a job's fields. */
typedef enum AdAttribute
{
	AD_CLUSTER_ID,
	AD_PROC_ID,
	AD_OWNER,
	AD_USER,
	AD_GROUP,
	AD_BATCH_NAME,
	AD_COMMAND,
	AD_STATUS,
	AD_LAST_STATUS,
	AD_SUBMITTED,
	AD_STARTED,
	AD_COMPLETED,
	AD_ENTERED_STATUS,
	AD_VACATED,
	AD_SERVER_TIME,
	AD_EPOCH_WRITTEN,
	AD_EPOCH_TYPE,
	AD_LAST_WALL_CLOCK,
	AD_FIRST_STARTED,
	AD_STARTED_BEFORE,
	AD_SHADOW_STARTS,
	AD_HOSTS,
	AD_SLOT_NAMES,
	AD_GIVEN_CPUS,
	AD_GIVEN_MEMORY,
	AD_GIVEN_GPUS,
	AD_JOB_LIMIT,
	AD_EXECUTE_LIMIT,
	AD_USER_CPU,
	AD_SYSTEM_CPU,
	AD_USED_MEMORY,
	AD_RESIDENT,
	AD_EXACT_RESIDENT,
	AD_BUSY_GPUS,

	AD_GLOBAL_ID,
	AD_GROUP_AND_USER,
	AD_GROUP_USER,
	AD_UNIVERSE,
	AD_EXIT_CODE,
	AD_EXIT_BY_SIGNAL,
	AD_HOLD_CODE,
	AD_WALL_CLOCK,
	AD_STARTS,
	AD_ASKED_CPUS,
	AD_ASKED_MEMORY,
	AD_ASKED_GPUS,
	AD_ROUTED_TO,
	AD_ROUTED_FROM,
	AD_ATTRIBUTES,
} AdAttribute;

#define FIRST_KEPT AD_GLOBAL_ID

extern const char *const ad_names[AD_ATTRIBUTES];

/* Each value is a string's text, or else a number or an expression. An undefined one is empty. */
typedef struct Ad
{
	Span values[AD_ATTRIBUTES];
	bool is_string[AD_ATTRIBUTES];
} Ad;

/* Returns false if it is an ad of something else than a job of the pool (job.c). */
extern bool condor_read_job(Reader *reader, const Ad *ad, JobRecord *job);

/* Names of groups and of settings ignore case, so they are held in lower case. */
extern Span condor_folded(Span name);

/* For the table of formats (ads.c, groups.c) */
extern bool condor_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool condor_recognize_json(Subject subject, const JsonRecord *record);
extern void condor_open(Reader *reader);
extern bool condor_take(Reader *reader, JobRecord *job);
extern bool condor_take_json(Reader *reader, JobRecord *job);
extern Roles condor_close(Reader *reader);
extern ShareRecords condor_read_groups(Reader *reader);

#endif
