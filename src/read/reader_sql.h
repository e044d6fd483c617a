/* What the readers' SQL functions share: errors and warnings that say where, and rows. */
#ifndef FAIRSHARE_READ_READER_SQL_H
#define FAIRSHARE_READ_READER_SQL_H

#include "job/job_sql.h"
#include "job/repeats.h"
#include "read/pieces.h"

/* A file's text, and the options of read_jobs and its kin. */
extern Span argument_content(FunctionCallInfo fcinfo, int number);
extern ReadOptions argument_read_options(FunctionCallInfo fcinfo, int number);

/* Call `read`. An error that is the file's fault gets the place in front. */
extern void reader_run(Reader *reader, void (*read)(Reader *reader, void *state), void *state);

/* The same, but such an error only makes it return false. */
extern bool reader_try(Reader *reader, void (*read)(Reader *reader, void *state), void *state);

/* The warnings that are due at the end of a file. */
extern void warn_of_notes(const Reader *reader);

/* reader_run with a new reader, for a whole file that was a text argument; then its warnings. */
extern void reader_run_text(const ReadOptions *options, void (*read)(Reader *reader, void *state),
							void *state);

/* pieces_read, with that and with the file's warnings at its end. */
extern NextStep reader_run_piece(PieceReader *pieces, Span piece, bool last);

/* Rows from a whole file, with as many columns as the function has. */
extern Datum emit_jobs(FunctionCallInfo fcinfo, const ReadOptions *options, RepeatRule rule);
extern Datum emit_shares(FunctionCallInfo fcinfo, const ReadOptions *options);
extern Datum emit_nodes(FunctionCallInfo fcinfo, const ReadOptions *options);

#endif
