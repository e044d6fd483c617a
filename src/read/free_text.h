/*
 * Slurm quotes nothing, so a job's name or command line may hold the delimiter and newlines. The
 * shapes of the fields around them settle where each ends. Two things stay open, which JSON does not
 * have: a whole record that such text imitates may pass for a true one, and a line like a record's
 * first, between two texts, may give the next job its id.
 */
#ifndef FAIRSHARE_READ_FREE_TEXT_H
#define FAIRSHARE_READ_FREE_TEXT_H

#include "read/table.h"

/* The delimiters in one record's free text. */
#define MAX_SURPLUS 1000000

/* Further columns of free text are taken for plain ones. */
#define MAX_FREE_COLUMNS 32

/*
 * Split the record in hand, which has `table->surplus` delimiters too many. Returns false if no
 * split fits the shapes. Where several do, a field that is read and differs between them is left empty.
 */
extern bool free_text_split(Table *table);

/* Whether the first fields of this line, before any free text, have their shapes. */
extern bool free_text_may_begin(const Table *table, Span line);

/* Whether the line has all of those, and most of its ids, states, times and counts are such. */
extern bool free_text_resembles_record(const Table *table, Span line);

#endif
