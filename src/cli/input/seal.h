/*
 * Slurm quotes nothing, so a job's name or comment can imitate a whole record. But its owner cannot know
 * a random word that we have Slurm print in each true one. That word is taken out again here, and an
 * imitation is changed so that no reader takes it for a record.
 */
#ifndef FAIRSHARE_CLI_SEAL_H
#define FAIRSHARE_CLI_SEAL_H

#include "cli/cli.h"

typedef enum SealPlace
{
	SEAL_DELIMITERS, /* after each of sacct's */
	SEAL_TIMES,		 /* after each of scontrol's */
} SealPlace;

typedef struct Seal
{
	SealPlace place;
	const char *word;
	StringInfoData waiting; /* output that has come, and is not passed on yet */
	bool was_seen;			/* the word, in the output so far */
	bool has_records;		/* scontrol's first has come */
	uint64 last_id;			/* of scontrol's jobs */
} Seal;

extern Seal *seal_new(SealPlace place);

/* Move what is settled of the output that waits to `text`, and at the end of the output all that is left. */
extern void seal_remove(Seal *seal, bool ended, StringInfo text);

#endif
