/* Filling a job's record by roles: from a CSV file's cells, or from the columns that the user chose. */
#ifndef FAIRSHARE_READ_JOB_ROLES_H
#define FAIRSHARE_READ_JOB_ROLES_H

#include "read/reader.h"

extern JobColumn job_role_column(Role role);

/* Read the text into the role's column; the reader's column in hand is its heading. */
extern void job_set_role(Reader *reader, JobRecord *job, Role role, Span text);

/* The same for a time, but it returns false instead of an error. */
extern bool job_try_time(Reader *reader, JobRecord *job, Role role, Span text);

/* Times of the hour that comes twice were read as the later. Each takes the earlier if only that is before the next. */
extern void job_order_times(JobRecord *job, pg_tz *zone);

/* In a scheduler's output a role may be given to a column of the record, or else of the file. */
typedef struct Redirect
{
	Role role;
	JobColumn source; /* or JOB_COLUMNS */
	int column;		  /* of the file */
} Redirect;

typedef VECTOR(Redirect) Redirects;

/* Once the reader's table has its headings. */
extern Redirects job_redirects(Reader *reader);
extern void job_redirect(Reader *reader, const Redirects *redirects, JobRecord *job);
extern Roles redirected_roles(const Redirects *redirects);

/* The members of details that the record's own columns give, and an object of those alone. */
extern void job_write_details(StringInfo json, const JobRecord *job);
extern Span job_plain_details(const JobRecord *job);

#endif
