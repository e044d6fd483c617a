#include "job/record.h"

StaticAssertDecl(
	JOB_COLUMNS <= sizeof(JobColumns) * BITS_PER_BYTE,
	"JobColumns has no bit for each column: widen it, ALL_JOB_COLUMNS and the unrolled loops");

Span
job_default_share(const JobRecord *job)
{
	if (job->account.length == 0)
		return job->owner;
	if (job->owner.length == 0)
		return job->account;
	return span_join(job->account, '/', job->owner);
}
