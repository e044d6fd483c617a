/* The rows of load's table of jobs as the whole records that they were made of, to be merged with newer ones. */
#ifndef FAIRSHARE_ANSWER_STORED_JOBS_H
#define FAIRSHARE_ANSWER_STORED_JOBS_H

#include "answer/input/tables.h"

/* The table has those of a record before JOB_LINE, except the amount, which is its cpus. */
#define for_each_stored_column(column)                                                             \
	for (JobColumn column = 0; (column) < JOB_LINE; (column) += (column) + 1 == JOB_AMOUNT ? 2 : 1)

extern Oid job_column_type(const Question *question, JobColumn column);

/* The expressions over the alias t with which a row must begin. There are JOB_LINE of them. */
extern const char *stored_job_columns(const Question *question);

/* Such a row's record. Its `stored` is that number. */
extern JobRecord stored_job(const TupleTableSlot *row, int64 number);

#endif
