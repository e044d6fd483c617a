/* The grants of an answer: of a file or a table, or else the GrpTRESMins of Slurm's associations. */
#ifndef FAIRSHARE_ANSWER_GRANTS_H
#define FAIRSHARE_ANSWER_GRANTS_H

#include "answer/input/counted.h"
#include "budget/budget.h"

/* A column of the grants that has no role. */
typedef struct FurtherColumn
{
	Span heading; /* in UTF-8 */
	int column;
} FurtherColumn;

typedef struct GivenGrants
{
	const char *source; /* for messages; NULL if there are none */
	bool from_slurm;
	bool is_incidental; /* nobody asked for them, so a page must not fail for their sake */
	GrantRecords records;
	VECTOR(FurtherColumn) further;

	/* These follow once the site's settings have come. */
	bool is_settled;
	Strings resources;					  /* in order of name */
	DatedGrants by_resource[MAX_COUNTED]; /* amounts are times seconds */
	const ShareTree *tree;				  /* of their shares alone */
	TimestampTz at;						  /* the present, or the end of a page's period */
	double lookback;					  /* in seconds */
	double half_life;					  /* likewise; 0 unless usage decays */
	const char *usage_factors; /* the site's tariff, if usage is charged times a QOS's factor */
	TimestampTz since; /* the start of the usage that those with a start need, or infinity */
	bool needs_all;	   /* others need all usage */
} GivenGrants;

/* Read them once their files have come, and add to the question's needs. Only budget and pages have any. */
extern void grants_need(Question *question);

/* After that; NULL if there are none. */
static inline const GivenGrants *
grants_given(const Question *question)
{
	return question->grants && question->grants->source ? question->grants : NULL;
}

/* Those of one resource; NULL if there are none. `grants` may be NULL. */
extern const DatedGrants *grants_of_resource(const GivenGrants *grants, const char *name);

/* So many seconds before the grants' moment, but not before 1970. */
extern TimestampTz grants_time_before(const GivenGrants *grants, double seconds);

#endif
