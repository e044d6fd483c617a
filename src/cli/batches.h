/*
 * The jobs of files, between their reading and the queries over them.
 *
 * The command only reads the database, so they wait in a temporary file. The extension sorts them
 * into parts, so that all rows of one job are in one part. A batch is some whole parts, which is
 * all that it needs at a time to tell repeats apart.
 */
#ifndef FAIRSHARE_CLI_BATCHES_H
#define FAIRSHARE_CLI_BATCHES_H

#include "reading.h"

#define PARTS 256

/* A PieceTaker. */
extern void batches_add(const JobFile *file, const char *jobs, int length, const char *sizes);

extern bool batches_are_empty(void);

/* Make all parts one batch. */
extern void batches_join(void);

/* Bind $batch to the parts from `part` on, until they have `bytes`, and return the next. */
extern int batch_bind(int part, int64 bytes);

#endif
