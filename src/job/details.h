/* Looking into a job's details. To parse them costs more than all else about a job, so their bytes are searched first. */
#ifndef FAIRSHARE_JOB_DETAILS_H
#define FAIRSHARE_JOB_DETAILS_H

#include "job/record.h"

/*
 * Whether details, as text or as jsonb, have a word. `rare_letter` is one of its letters: in a few bytes,
 * memchr has found nothing before memmem has made its table.
 */
static inline bool
details_mention(Span details, const char *word, char rare_letter)
{
	return details.length > 0 && memchr(details.data, rare_letter, details.length) &&
		   span_contains(details, word);
}

/* A member of them; NULL if it is absent. */
static inline const JsonNode *
job_detail(const JobRecord *job, const char *key)
{
	if (!span_contains(job->details, key))
		return NULL;
	return json_member(json_parse_argument(span_copy(job->details), "details"), key);
}

#endif
