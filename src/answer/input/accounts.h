/* Accounts and their users, as the jobs' own names show them. */
#ifndef FAIRSHARE_ANSWER_ACCOUNTS_H
#define FAIRSHARE_ANSWER_ACCOUNTS_H

#include "answer/input/survey.h"

/* Its account, if its share is ACCOUNT/USER; and else its share. */
static inline Span
account_or_share(const JobRecord *job)
{
	return job->account.data && job_has_default_share(job) ? job->account : job->share;
}

/* What people read for the jobs that have neither. */
#define NO_SHARE_NAME "(no share)"

/* The tree that shows only the jobs of an account which the true tree lacks, or those of NO_SHARE_NAME. */
extern const ShareTree *tree_of_stray(const char *name);

/* The accounts and the shares among a survey's keys, with each user below their account. */
extern const ShareTree *tree_of_accounts(const NameTable *keys);

/* Whether the tree says so, or it is a leaf that is called PARENT/NAME. */
extern bool share_is_of_user(const ShareTree *tree, int share);

#endif
