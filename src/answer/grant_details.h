/* The further columns of a file or a table of grants, such as a leader's address. */
#ifndef FAIRSHARE_ANSWER_GRANT_DETAILS_H
#define FAIRSHARE_ANSWER_GRANT_DETAILS_H

#include "answer/grant_alerts.h"

typedef struct GrantDetails
{
	Strings headings;	 /* no two are alike, and none is that of one of the answer's own columns */
	const char ***cells; /* by chosen row, and then by heading; NULL where there are none */
} GrantDetails;

/* A row has those of the grants that it is about. Where they differ, it has each once, with commas between. */
extern GrantDetails grant_details(const Reply *reply, const Ledger *ledger, ChosenGrants chosen);

/* One row's cells as a jsonb object, or NULL. */
extern const void *details_as_jsonb(Strings headings, const char *const *cells);

#endif
