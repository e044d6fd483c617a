/* Which shares are starved. */
#ifndef FAIRSHARE_SHARE_ALERTS_H
#define FAIRSHARE_SHARE_ALERTS_H

#include "share/entitlements.h"

typedef struct AlertSettings
{
	double capacity; /* NaN for capacity_in_use */
	double fraction;
	int64 depth;	   /* deeper shares are not looked at */
	const char *under; /* nor those outside this one, unless it is NULL */
	bool additive;
	JobStates states;
	const char *resource; /* for the messages, or NULL */
} AlertSettings;

/* From the options, or NULL, of share_check and its kin, which each have one key of their own. */
extern AlertSettings alert_options(const JsonNode *options, const char *own_key,
								   const JsonNode **own);

/* From the options executing_states and queued_states, which may be NULL. */
extern JobStates job_states_from_options(const JsonNode *executing, const JsonNode *queued);

extern bool guarantee_is_additive(const char *guarantee);

/* As "4 GPUs" or "1 GPU". The noun is a plural, or NULL. */
extern const char *alert_amount(double amount, const char *noun);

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

/* The same from figures that are there. */
extern ShareAlerts share_alerts_among(Entitlements entitlements, const AlertSettings *settings);

#endif
