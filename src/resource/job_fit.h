/* Whether a waiting job could ever run on a pool, and if not why. */
#ifndef FAIRSHARE_RESOURCE_JOB_FIT_H
#define FAIRSHARE_RESOURCE_JOB_FIT_H

#include "resource/job_ask.h"

typedef struct JobFit
{
	bool fits;
	int64 fitting_nodes;
	int64 needed_nodes;
	const char *stopped_by; /* needs, with commas. This and the next are NULL if it fits */
	const char *detail;
} JobFit;

/* On an indexed pool of offers, in the partition that suits it best. */
extern JobFit job_fit(const Pool *pool, const JobAsk *job);

#endif
