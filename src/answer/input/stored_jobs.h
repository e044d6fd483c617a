/* The rows of load's table of jobs as the whole records that they were made of, to be merged with newer ones. */
#ifndef FAIRSHARE_ANSWER_STORED_JOBS_H
#define FAIRSHARE_ANSWER_STORED_JOBS_H

#include "answer/input/tables.h"

/* The table has those of a record before JOB_STORED, except the line, and the amount, which is its cpus. */
#define STORED_COLUMNS ((JOB_BIT(JOB_STORED) - 1) & ~(JOB_BIT(JOB_AMOUNT) | JOB_BIT(JOB_LINE)))

/* Those that it has. One of an earlier release lacks those of use, until its owner loads. */
extern JobColumns columns_stored_in(const UserTable *table);

extern Oid job_column_type(const Question *question, JobColumn column);

/* The expressions over the alias t with which a row must begin. There are JOB_STORED of them. */
extern const char *stored_job_columns(const Question *question, const UserTable *table);

/* Such a row's record. Its `stored` is that number. */
extern JobRecord stored_job(const TupleTableSlot *row, int64 number);

#endif
