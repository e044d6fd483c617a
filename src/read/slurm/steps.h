/* What the steps of Slurm's jobs used, as the records of job/steps.h. They go among the reader's further ones. */
#ifndef FAIRSHARE_READ_SLURM_STEPS_H
#define FAIRSHARE_READ_SLURM_STEPS_H

#include "read/reader.h"

/* sacct's fields of use. */
typedef enum UseField
{
	TOTAL_CPU,
	USER_CPU,
	SYSTEM_CPU,
	STEP_TASKS,
	USAGE_TOTAL,
	USAGE_AVERAGE,
	USAGE_LARGEST,
	AVERAGE_RSS,
	LARGEST_RSS,
	USE_FIELDS,
} UseField;

/* Set each one's column, or NO_COLUMN. Returns whether there is any. */
extern bool find_use_fields(const Table *table, int columns[USE_FIELDS]);

/* From the row in hand, which is a step's such as 12.batch, or a job's with the sum of its steps. */
extern void sacct_read_step(Reader *reader, Span id);

/* From a job's record in sacct's JSON. */
extern void json_read_steps(Reader *reader, const JobRecord *job, const JsonNode *record);

#endif
