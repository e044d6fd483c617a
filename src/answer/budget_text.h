/* The table of grants, for people to read. */
#ifndef FAIRSHARE_ANSWER_BUDGET_TEXT_H
#define FAIRSHARE_ANSWER_BUDGET_TEXT_H

#include "answer/grant_alerts.h"

extern void print_budgets(Reply *reply, const Study *study, const Ledger *ledger,
						  ChosenGrants chosen);

#endif
