#include "share/alerts.h"

#include "common/display.h"

/* On a cluster that has stalled, nothing is running. */
static double
default_capacity(const ShareTree *tree, const ShareUsage *usage, const JobStates *states)
{
	Ledger *ledger = ledger_new(tree, JOB_CLASSES);

	ledger_book(ledger, 0, usage, states);
	ledger_roll_up(ledger, JOBS_EXECUTING);
	ledger_roll_up(ledger, JOBS_QUEUED);

	double executing = ledger_total(ledger, JOBS_EXECUTING, 1);

	return executing > 0 ? executing : fmax(ledger_total(ledger, JOBS_QUEUED, 1), 0);
}

static const char *
alert_message(const Entitlements *entitlements, int share, double fraction)
{
	double executing = entitlements->executing[share], entitled = entitlements->entitled[share];

	if (entitlements->queued[share] <= 0 || entitled == 0 || executing / entitled >= fraction)
		return NULL;

	return psprintf("%s is running %s of the %s it is entitled to (%s), with %s queued.",
					display_name(ledger_name(entitlements->ledger, share)),
					display_amount(executing).text, display_amount(entitled).text,
					display_percent(executing / entitled).text,
					display_amount(entitlements->queued[share]).text);
}

static bool
add_alert(ShareAlerts *alerts, int share, const AlertSettings *settings)
{
	const ShareTree *tree = alerts->entitlements.ledger->tree;

	if (tree->nodes[share].depth > settings->depth)
		return false;

	const char *message = alert_message(&alerts->entitlements, share, settings->fraction);

	if (message)
		*vector_push(alerts->list) = (ShareAlert){share, message};
	return message != NULL;
}

ShareAlerts
share_find_alerts(const ShareTree *tree, const ShareUsage *usage, const AlertSettings *settings)
{
	double capacity = settings->capacity;

	if (settings->fraction > 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("fraction is %s", float_text(settings->fraction)),
				errhint("It must be from 0 to 1: half of the entitlement is 0.5."));
	if (isnan(capacity))
		capacity = default_capacity(tree, usage, &settings->states);

	ShareAlerts alerts = {
		share_entitle(tree, usage, capacity, settings->additive, &settings->states)};

	/* A sole top-level share is the cluster itself. It would hide all others, so it comes last. */
	bool sole_top = tree->count > 1 && tree->nodes[0].end == tree->count;

	for (int share = sole_top ? 1 : 0; share < tree->count;)
	{
		CHECK_FOR_INTERRUPTS();
		share = add_alert(&alerts, share, settings) ? tree->nodes[share].end : share + 1;
	}
	if (sole_top && alerts.list.count == 0)
		add_alert(&alerts, 0, settings);
	return alerts;
}
