/* What the simulator on nodes takes of a question: the nodes as a pool, the site's options, and past usage. */
#ifndef FAIRSHARE_ANSWER_SCHEDULING_H
#define FAIRSHARE_ANSWER_SCHEDULING_H

#include "answer/input/nodes.h"
#include "answer/input/notes.h"
#include "answer/input/shares.h"
#include "read/slurm/options.h"
#include "sim/nodes/site.h"

/* For a scenario, change `options` in a copy, or give it other machines with scheduling_use. */
typedef struct Scheduling
{
	Question *question;
	const Jobs *jobs;
	const Shares *shares;	 /* these three may be NULL */
	const ShareTree *tree;	 /* of the present */
	const ShareUsage *usage; /* sshare's, of the present */
	bool has_site;			 /* Slurm's own settings are known */

	const Machines *machines;
	SiteRecords records; /* empty without a site */
	Span options;		 /* JSON, as schedule_plan takes it */
	bool by_labels;		 /* no file of Slurm's lists the partitions, so the nodes tell theirs */
	const Pool *pool;
} Scheduling;

/* Fill the question's needs. `jobs` says which of a site's it is about, and cannot do without: FILE_PAST or FILE_QUEUE. */
extern void scheduling_needs(Question *question, FileKind jobs);

/* With the caveats about the site's files and the nodes. */
extern Scheduling *scheduling_open(Question *question);

/* The same in two steps, for machines of the caller's choice. */
extern Scheduling *scheduling_begin(Question *question);
extern void scheduling_use(Scheduling *scheduling, const Machines *machines);

/* The option `down`, as JSON to lay over the others: the nodes that were out of service at that time, or DT_NOEND. */
extern Span machines_down(const Machines *machines, TimestampTz at);

/* A stored pool of those that show what they have; `as_offers`, with their partitions as labels. */
extern const void *machines_pool(const Machines *machines, bool as_offers);

/* sshare's RawUsage, from the shares if they have it and else from the site; or NULL. `shares` may be NULL. */
extern const ShareUsage *past_usage(Question *question, const Shares *shares);

/* sshare's FairShare by share, from the same; none if the shares are not the site's. */
extern NamedWeights reported_factors(Question *question, const Shares *shares);

/* Let the controller's priorities and sshare's factors hold, unless the shares are not the site's. */
extern void scheduling_heed(const Scheduling *scheduling, Site *site);

/* By the controller's settings, or else the usual ones. */
extern PrioritySettings site_priority(Question *question);

/* The site's, with none in use. */
extern Licences *site_licences(Question *question);

/* The site's warnings become caveats. `usage` may be NULL. */
extern Site *scheduling_site(const Scheduling *scheduling, const ScheduleJobs *jobs,
							 const ShareUsage *usage, TimestampTz origin);

/* The parts of a GivenJob. The share that it is charged to, and its id: its own, or else its line's or `row`. */
extern Span scheduling_share(const Scheduling *scheduling, const JobRecord *job);
extern Span job_known_as(const JobRecord *job, int64 row);

/* Its details as JSON, with what a table has in columns. */
extern Span job_details(const JobRecord *job);

/* A job that names no count of nodes and is wider than any spreads over several: lay SPREADS over its details. */
#define SPREADS "{\"span\": true, \"memory_per_cpu\": true}"
#define TOO_WIDE "wider than any node and with no count of nodes, and so spread over several"
extern bool request_is_too_wide(const Pool *pool, const Resources *request);

/* What it holds while it runs, and otherwise what it asks for, as a stored request; or NULL. */
extern const void *request_to_place(JobNotes *notes, const JobRecord *job, JobStage stage);

#endif
