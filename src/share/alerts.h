/* Which shares are starved. */
#ifndef FAIRSHARE_SHARE_ALERTS_H
#define FAIRSHARE_SHARE_ALERTS_H

#include "share/entitlements.h"

typedef struct AlertSettings
{
	double capacity; /* NaN to share out what is running or, if nothing is, what is queued */
	double fraction;
	int64 depth; /* deeper shares are not looked at */
	bool additive;
	JobStates states;
} AlertSettings;

typedef struct ShareAlert
{
	int share;
	const char *message;
} ShareAlert;

typedef struct ShareAlerts
{
	Entitlements entitlements;
	VECTOR(ShareAlert) list;
} ShareAlerts;

/* The topmost shares that have work queued and run less than the fraction of their due. */
extern ShareAlerts share_find_alerts(const ShareTree *tree, const ShareUsage *usage,
									 const AlertSettings *settings);

#endif
