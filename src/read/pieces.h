/*
 * Reading a file of jobs piece by piece. Wherever the cuts fall, the jobs, warnings and errors are
 * those of reading it as one piece.
 *
 * A piece is some 60 kB of the file, cut anywhere. The carry is all that a reader keeps between two
 * pieces: the file's head, the record that is not whole yet, the line number, the Findings, and the
 * Evidence of decimals and dates. It is never stored, so it has no version.
 *
 * When a value such as 1,234 is in doubt, the reader scouts through the rest of the file for evidence.
 * The caller keeps those pieces and gives them again, since a pipe cannot be read twice.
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
	Span head;		  /* which `open_jobs` reads; empty until it has come whole */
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
