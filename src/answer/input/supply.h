/*
 * How much of one resource the nodes had over a period, and how much of that was out of service. The rules
 * are sreport's, but that maintenance takes all of a node and overlaps count once.
 */
#ifndef FAIRSHARE_ANSWER_SUPPLY_H
#define FAIRSHARE_ANSWER_SUPPLY_H

#include "answer/input/node_events.h"
#include "answer/input/nodes.h"
#include "answer/input/counted.h"
#include "time/supply_curve.h"
#include "time/use_curve.h"

typedef struct SupplyPlan
{
	Question *question;
	const Counting *counting;
	const Counted *resource;
	Strings partitions;		  /* whose nodes count; none for all */
	const Machines *machines; /* either of these two may be NULL */
	const NodeEvents *events;
	Period period;
	UseCurve use; /* of the jobs on those nodes */
} SupplyPlan;

typedef struct Supply Supply;

/* NULL if nothing tells how much of the resource there was. */
extern Supply *supply_find(const SupplyPlan *plan);

/* The means over a part of the period, which is not empty. */
extern SupplyParts supply_during(const Supply *supply, Period during);

/* What a reservation has of the nodes that count. */
typedef struct Holdings Holdings;

extern const Holdings *supply_holdings(Supply *supply, const NodeEvent *reservation);

/* As rates: all of that, and its mean over some time, less the nodes that were out of service. */
extern double holdings_total(const Holdings *holdings);
extern double holdings_up(const Holdings *holdings, Period during);

/* What a machine has, if it is in one of the partitions; NaN if that is not known (capacity.c). */
extern double machine_amount(const Machine *machine, const Counting *counting,
							 const Counted *resource, Strings partitions);

#endif
