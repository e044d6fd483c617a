/* The grants that the option `before` names: those that run out by then, or end by then with much unspent. */
#ifndef FAIRSHARE_ANSWER_GRANT_ALERTS_H
#define FAIRSHARE_ANSWER_GRANT_ALERTS_H

#include "answer/budgets.h"

/* A row of the answer, with its alert if it has one. */
typedef struct ChosenGrant
{
	const BudgetRow *row;
	Grants about;	   /* some of the row's, of which those that are shown count */
	const char *alert; /* used_up, runs_out, unspent or NULL */
	const char *message;
	double unspent; /* what will be left of the grant that ends; NaN for any other */
} ChosenGrant;

typedef VECTOR(ChosenGrant) ChosenGrants;

/* A number with a unit, such as 30d, is counted from now. */
extern TimestampTz time_of_before(const Question *question);

/* Those of `listed` that the reply is to tell of. The text gets their sentences. */
extern ChosenGrants grants_alert(Reply *reply, const Study *study, const Budgets *budgets,
								 ChosenGrants listed);

/* Two decimals would be noise among thousands of hours. */
extern const char *hours_text(double amount, double granted);

/* After `lead`. Where usage decays, a grant is used up for the time being, and since when is not known. */
extern const char *used_up_at(const Question *question, const BudgetRow *row, const char *lead,
							  const char *format);

#endif
