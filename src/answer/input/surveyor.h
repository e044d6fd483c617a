/* What the parts of a surveyor share. */
#ifndef FAIRSHARE_ANSWER_SURVEYOR_H
#define FAIRSHARE_ANSWER_SURVEYOR_H

#include "answer/input/survey.h"

/* What holds for all jobs of one partition, QOS and state. */
typedef struct KindRules
{
	bool is_selected;
	const char *usual_status; /* NULL if it is added up under its own */
	JobClass class;
	Rate rate;
	double usage_factor;
} KindRules;

/* What one task of a job holds. */
typedef struct Holding
{
	Resources resources;
	bool has_billing;

	/* It has neither billing nor GPUs. Slurm lists billing in every TRES list, so such a job came without one. */
	bool is_bare;
	bool lacks_gpu_type;				   /* and some figure goes by that */
	double amounts[FLEXIBLE_ARRAY_MEMBER]; /* by resource that is counted */
} Holding;

struct Surveyor
{
	const Question *question;
	SurveyPlan plan;
	const char *table; /* its name, or NULL for files */
	Survey *survey;
	JobStates states;
	const StatusLists *lists;
	bool needs_kinds;	   /* or else all jobs are alike */
	bool keeps_qos;		   /* in its keys */
	bool bills_cpus_alone; /* then a job's count of cpus tells all that is asked */
	int billing;		   /* the places of these among what is counted, or -1 */
	int energy;
	int node;
	int use_places[USE_TIME];
	bool adds_use;
	const Tariff *usage_factors; /* or NULL */
	RunVisitor visit;			 /* likewise */
	void *visitor;				 /* its state */

	NameTable kinds;	/* of KindRules */
	KindRules by_times; /* of the job in hand, if it has no status */
	MemoryContext of_holdings;
	NameTable holdings; /* by whether it waits, its request and its allocation */
	StringInfoData key;
	StringInfoData scratch;
};

/* A job on its way through the rules. */
typedef struct Judged
{
	const JobRecord *record;
	Span key;
	const KindRules *kind;
	TimestampTz until; /* the end to which it is charged; NO_TIME for none */
	bool waits;
	const Holding *holding; /* NULL if it has no list of resources, or none is needed */
	double tasks;
	double amounts[MAX_COUNTED]; /* of all its tasks; NaN where that is not known */
} Judged;

static inline void
note(const Surveyor *surveyor, const Judged *job, Oddity oddity, const char *about)
{
	survey_note(surveyor->survey, oddity, about, job->key, job->record->line);
}

/* With zero bytes between them, but none at the end, so that most keys are short. */
static pg_attribute_always_inline Span
join_names(StringInfo out, const Span *names, int count)
{
	int room = count;

	for (int i = 0; i < count; i++)
		room += names[i].length;
	out->len = 0;
	if (unlikely(room >= out->maxlen))
		enlargeStringInfo(out, room);

	char *at = out->data, *end = at;

	for (int i = 0; i < count; i++)
	{
		if (names[i].length > 0)
			end = at = span_put(at, names[i]);
		*at++ = '\0';
	}
	return (Span){out->data, (int) (end - out->data)};
}

/* Find a job's holding and amounts, and note what is odd about them (amounts.c). */
extern void weigh_job(Surveyor *surveyor, const Job *given, Judged *job);
extern void forget_holdings(Surveyor *surveyor);

/* What only grants need: whether a job runs as the buckets end, what it will use, and its decayed use (grant_sums.c). */
extern bool runs_at_end(const SurveyPlan *plan, const Judged *job);
extern void add_committed(const Surveyor *surveyor, const Judged *job);
extern void add_decayed(const Surveyor *surveyor, const Judged *job, double part);

/* What it used, if the survey has sums for that (use_sums.c). */
extern void add_run_use(const Surveyor *surveyor, const Judged *job, double part);

#endif
