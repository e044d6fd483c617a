/*
 * Reading a file of jobs piece by piece. Wherever the cuts fall, the jobs, warnings and errors are
 * those of reading it as one piece.
 */
#ifndef FAIRSHARE_READ_PIECES_H
#define FAIRSHARE_READ_PIECES_H

#include "job/pack.h"
#include "read/reader.h"

/* A record, or all that comes before the first, may be this long. */
#define MAX_RECORD_BYTES (64 << 20)

/* What the reader needs next. */
typedef enum NextStep
{
	STEP_GO_ON,
	STEP_KEEP,	/* the next piece, which the caller keeps, since a value before it is in doubt */
	STEP_AGAIN, /* the pieces that were kept, once more */
	STEP_DONE,
} NextStep;

/* What goes from one piece to the next, beside the reader's findings and evidence. */
typedef struct Carry
{
	Span
		head; /* the top of the file, from which the format makes its state; empty until it is whole */
	Span tail;		  /* the record that is not whole yet */
	Span held;		  /* while scouting: from the record in doubt to the end of its piece */
	int64 held_after; /* the number of the line before it */
} Carry;

typedef struct PieceReader
{
	Reader *reader;
	Carry carry;
	MemoryContext context; /* of the jobs */
	int64 lines_before;	   /* in earlier files, which a job's line counts too */
	PackedJobs jobs;
	Roles roles;  /* that the file has, once it is done */
	Span log_end; /* then also: a packed event that all parts of all files need, or nothing */
} PieceReader;

/* Go on from a carry value, which is empty at the top of a file. */
extern PieceReader *pieces_resume(const ReadOptions *options, Span carry);
extern Span pieces_carry(const PieceReader *pieces);

/* Add the piece's jobs to those in hand. */
extern NextStep pieces_read(PieceReader *pieces, Span piece, bool last);

/* Finish after an error in a record whose line was in doubt. */
extern NextStep pieces_abandon_line(PieceReader *pieces);

#endif
