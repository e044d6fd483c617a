/* How much there was over a period and how much of it was out of service, from stretches that may overlap. */
#ifndef FAIRSHARE_TIME_SUPPLY_CURVE_H
#define FAIRSHARE_TIME_SUPPLY_CURVE_H

#include "common/memory.h"
#include "common/times.h"

/* What adds up over time. While the controller is stopped, only what goes on running is up. */
typedef enum Quantity
{
	TOTAL,
	DOWN,
	PLANNED,
	STOPS,
	RUNNING_ON,
	QUANTITIES,
} Quantity;

/* Each is a rate. */
typedef struct SupplyParts
{
	double total;
	double down;
	double planned_down;
	double up;
} SupplyParts;

typedef struct Outage
{
	Period during;
	Quantity quantity; /* DOWN or PLANNED */
	double amount;
} Outage;

typedef VECTOR(Outage) Outages;

/* Begin with the period set, and the rest zero. */
typedef struct SupplyCurve
{
	Period period;
	VECTOR(struct SupplyChange) changes;
	VECTOR(struct SupplyStep) steps; /* the first is from the period's start */
} SupplyCurve;

extern void curve_add(SupplyCurve *curve, Quantity quantity, Period during, double amount);

/* All of one node's. This leaves them in order and apart. */
extern void curve_add_outages(SupplyCurve *curve, Outages *outages);
extern void curve_finish(SupplyCurve *curve);

/* The means over a part of the period, which is not empty. */
extern SupplyParts curve_during(const SupplyCurve *curve, Period during);

/* Of those that are in order and apart: their microseconds within that time. */
extern int64 outages_length(const Outages *outages, Period during);

#endif
