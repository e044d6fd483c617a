/*
 * The jobs of files, between their reading and an answer.
 *
 * They wait in a temporary file, in parts by a hash of their ids. So all rows of one job are in one
 * part, and that is all that has to be in memory to merge repeats.
 */
#ifndef FAIRSHARE_ANSWER_PILE_H
#define FAIRSHARE_ANSWER_PILE_H

#include "answer/input/question.h"
#include "job/pack.h"

/* A file of jobs, or their table. */
typedef struct JobInput
{
	const char *name;
	const Format *format; /* NULL for a blank file; CSV for a table */
	Roles roles;
	int64 lines_before; /* a job's line counts those of earlier files too */
	int64 jobs;
	SlurmSigns signs;
	int64 machine_cpus; /* if the file says */
} JobInput;

typedef VECTOR(JobInput) JobInputs;

/* The one that has a job's `line`. For NO_COUNT it is the first. */
extern const JobInput *input_of_line(JobInputs inputs, int64 line);

typedef struct Pile Pile;

/* It lasts until it is closed, or the transaction ends. */
extern Pile *pile_new(Question *question);
extern void pile_close(Pile *pile);

/* Read the next piece of a file. One that follows a last piece begins another. */
extern void pile_take(Pile *pile, const char *name, Span piece, bool last);

/* Add a job that is of no file. */
extern void pile_add(Pile *pile, const JobRecord *job);

/* The packed events that tell where logs end. */
extern Span pile_log_ends(const Pile *pile);

extern JobInputs pile_inputs(const Pile *pile);

/* The time in which the runs lay that Slurm's files show to have ended, if their use is needed; or an empty one. */
extern Period pile_ended_runs(const Pile *pile);

/* Give each part's rows, with their repeats. The part and the current memory context go after each call. */
typedef void (*PartVisitor)(PackedJobs *rows, void *state);

extern void pile_visit(Pile *pile, PartVisitor visit, void *state);

#endif
