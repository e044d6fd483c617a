/* Caveats about some of the jobs, for an answer that takes them one by one. */
#ifndef FAIRSHARE_ANSWER_NOTES_H
#define FAIRSHARE_ANSWER_NOTES_H

#include "answer/input/jobs.h"
#include "answer/input/nodes.h"

typedef struct OddJobs
{
	int64 count;
	int64 line; /* of the first, in files */
} OddJobs;

/* The words follow "3 jobs". Of no job nothing is said. */
extern void tell_of_jobs(const Jobs *jobs, OddJobs odd, const char *words);

#define SKIPPED_GPUS_IN_WORDS                                                                      \
	"counted without GPUs, though a column that is not read seems to have some. They come from a list such as cpu=8,gpu=1 or, without one, a column gpus."

/* A reader names in the details those amounts that a scheduler's log leaves open. The first of them, or NULL. */
extern const JsonNode *first_doubt(const JobRecord *job);

/* Of an amount that a scheduler's log leaves open. `assumed` is NULL if it is not known at all. */
extern const char *doubt_in_words(const Jobs *jobs, const char *resource, const char *assumed);

/* Partitions whose names differ only in case. `lists` are the jobs', with commas; `machines` may be NULL. */
extern void check_spellings(Question *question, const NameTable *lists, const Machines *machines);

/* How far a job that is running has run; DT_NOBEGIN for any other. */
static inline TimestampTz
running_until(const JobRecord *job)
{
	bool runs = job->started != NO_TIME && job->ended == NO_TIME && job->elapsed != NO_DURATION &&
				span_is(job->state, "RUNNING");

	return runs ? job->started + job->elapsed : DT_NOBEGIN;
}

/* Whether a snapshot's times seem to be of another zone, by the latest of those. */
extern void check_zone(Question *question, TimestampTz last_running);

/* What is gathered of jobs that are to be placed on nodes. It keeps the memory context that it is made in. */
typedef struct JobNotes JobNotes;

extern JobNotes *notes_new(const Jobs *jobs, const Machines *machines);

/*
 * Call this first for each job. It notes gaps, doubts and partitions, and gives a loaded job that has only
 * a count of cpus a request of those. Unless it `is_shown`, no caveat counts the job. `is_placed` says that
 * its GPUs matter.
 */
extern JobRecord notes_take(JobNotes *notes, const Job *job, bool is_shown, bool is_placed);

/* Something more about that job. The caveats come in order of `rank`, from 0. */
extern void notes_add(JobNotes *notes, int rank, const char *words);

/* Give them all. Returns false if the nodes have GPUs, and some jobs do not show theirs. */
extern bool notes_tell(const JobNotes *notes);

/* A request or an allocation as a stored request, or NULL for no text. It lasts as the current memory context does, at least. */
extern const void *notes_request(JobNotes *notes, Span text, bool is_allocation);

#endif
