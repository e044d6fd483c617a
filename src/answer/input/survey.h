/*
 * One pass over the jobs, which judges each and adds it up.
 *
 * A survey knows no tree. It goes by a job's key, which has all the names by which the job may be charged
 * or grouped. So its size follows the shares, the surveys of parts of the jobs merge exactly, and a table's
 * is an aggregate that runs in parallel, and on its shards.
 */
#ifndef FAIRSHARE_ANSWER_SURVEY_H
#define FAIRSHARE_ANSWER_SURVEY_H

#include "answer/input/counted.h"
#include "answer/input/notes.h"
#include "answer/input/selection.h"
#include "job/use.h"
#include "share/drf/summary.h"
#include "time/period.h"
#include "time/timeline.h"

/* The status of a job that is queued, but no sign of starvation. No list of statuses can name it. */
#define BLOCKED_STATUS "queued, but blocked"

typedef struct SurveyPlan
{
	const Counting *counting;
	bool of_present;   /* it adds up every job by its status */
	bool has_statuses; /* the input has columns for these */
	bool has_times;
	Period period;	 /* of the jobs that count otherwise; it may be empty */
	Buckets buckets; /* of their timelines; none for no timelines */
	bool lists_all;	 /* it looks at every job, and lists their keys */

	/*
	 * For grants, as of the end of the buckets. The survey's usage then has a bucket's number for a status: what
	 * is left of that bucket if usage decays and, after the last, what running jobs will use by their time limits.
	 */
	bool of_grants;
	double half_life;		   /* in seconds, or 0 */
	const char *usage_factors; /* a site's tariff, if all amounts are times its factors of QOS */
} SurveyPlan;

/* The bucket that such a status stands for, or -1. */
static inline int32
bucket_of_status(Span status)
{
	int64 bucket;

	if (!span_to_integer(status, &bucket) || bucket < 0 || bucket > MAX_BUCKETS)
		return -1;
	return (int32) bucket;
}

/* If use is needed, a survey has these timelines for each UseKind, after those of what is counted. */
typedef enum UseSum
{
	SUM_MEASURED,
	SUM_USED,
	SUM_UNUSED,
	SUM_OF_LIMITS, /* only the time has it, and a survey has the time's only if it needs time limits */
} UseSum;

/* The most sums that a survey has: those of what is counted, and those of use. */
#define MAX_SUMS (MAX_COUNTED + USE_KINDS * SUM_OF_LIMITS + 1)

static inline int
place_of_sum(const Counting *counting, UseKind kind, UseSum sum)
{
	return counting->count + (int) kind * SUM_OF_LIMITS + (int) sum;
}

/* The places of cpus, memory and GPUs among what is counted, or -1 (use_sums.c). */
extern void use_places(const Counting *counting, int places[USE_TIME]);

/* Why a job counts for less than it should, or perhaps for more. Some are of one resource. */
typedef enum Oddity
{
	ODD_UNKNOWN_AMOUNT,
	ODD_ASSUMED_AMOUNT,
	ODD_GAP,
	ODD_SKIPPED_GPUS,
	ODD_NOT_SHOWN,
	ODD_NO_LIST,
	ODD_NO_WEIGHTS,
	ODD_NO_AMOUNT,
	ODD_NO_REQUEST,
	ODD_NO_START,
	ODD_NO_END,
	ODD_OPEN_RUN,
	ODD_OPEN_COMMITMENT,
	ODD_IMPOSSIBLE_USE,
	ODD_UNTYPED_GPUS,
	ODDITIES,
} Oddity;

/* Of all jobs that were looked at, whether or not they were selected. */
typedef struct SurveyFacts
{
	int64 jobs;
	int64 selected;
	RunsExtent extent;
	TimestampTz last_event; /* a start or an end */

	/* Or a submission, or how far a job had run; none that is still to come */
	TimestampTz last_news;
	TimestampTz last_running; /* how far one had run that was running */
	int64 open_runs;		  /* that are charged until now */
	uint32 shown;			  /* a bit for each resource that is counted and that some job has */
	bool has_lists;			  /* of the jobs that count, some have a list of resources */
	bool has_billing;		  /* and billing in it */
	bool lacks_amounts;		  /* some lack an amount */
	bool is_of_log; /* a job that runs came from a log, which tells nothing of the queue */
} SurveyFacts;

typedef struct Survey
{
	int count;	   /* of resources */
	bool is_whole; /* it has looked at every job */
	SurveyFacts facts;
	NameTable keys;		 /* if they are listed. The payload is a bool: a job of it was selected */
	NameTable kinds;	 /* keys of only partition, QOS and state, if a rule goes by those */
	NameTable resources; /* that the jobs which count have */

	/* Of OddJobs, by the Oddity as a letter, a resource or "", a zero byte and a key */
	NameTable oddities;

	/* By key, and then by status. Amounts are in each resource's unit. */
	UsageState *usage[MAX_SUMS];
	ResourceSums *held;
	TimelineState *timelines[MAX_SUMS];
} Survey;

/* Each of the facts has a row in this table, by which it is stored, printed and merged (survey.c). */
typedef enum FactKind
{
	FACT_COUNT,
	FACT_FIRST, /* a time */
	FACT_LAST,
	FACT_BITS,
	FACT_FLAG,
} FactKind;

typedef struct Fact
{
	const char *name; /* NULL after the last */
	size_t offset;
	FactKind kind;
} Fact;

extern const Fact survey_facts[];

extern int64 fact_of(const Survey *survey, const Fact *fact);
extern void fact_merge(Survey *survey, const Fact *fact, int64 more);

/* The names in a key, as a record. It borrows them. */
extern JobRecord job_of_key(Span key);

/* A key with all of a job's names and its status, which lasts until `out` is used again (surveyor.c). */
extern Span key_of_job(StringInfo out, const JobRecord *job);

/* Look at the jobs (survey_sql.c). */
extern Survey *survey_jobs(const Jobs *jobs, const SurveyPlan *plan);

/* Give each run of the period as a survey would count it, with its rate in each resource or NaN (surveyor.c). */
typedef void (*RunVisitor)(const JobRecord *job, Span key, Period run, const double *rates,
						   void *state);

extern void survey_runs(const Jobs *jobs, const SurveyPlan *plan, RunVisitor visit, void *state);

/* A survey keeps the memory context that it is made in. It travels as a value of this type (survey.c, survey_text.c). */
extern const ValueType job_survey_type;

extern Survey *survey_new(int count);
extern void *survey_flatten(Survey *survey);
extern Survey *survey_expand(const void *value);
extern void survey_merge(Survey *survey, const void *value);
extern void survey_note(Survey *survey, Oddity oddity, const char *about, Span key, int64 line);

/* What judges the jobs, one by one (surveyor.c). `table` names the one that they are of, or is NULL. */
typedef struct Surveyor Surveyor;

extern Surveyor *surveyor_new(const Question *question, const SurveyPlan *plan, const char *table);
extern void surveyor_add(const Job *job, void *surveyor);
extern Survey *surveyor_result(const Surveyor *surveyor);

/* The same for sums of jobs. */
extern void surveyor_add_usage(Surveyor *surveyor, const ShareUsage *usage);

#endif
