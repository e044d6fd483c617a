#include "job/record.h"

Span
job_default_share(const JobRecord *job)
{
	if (job->account.length == 0)
		return job->owner;
	if (job->owner.length == 0)
		return job->account;
	return span_join(job->account, '/', job->owner);
}
