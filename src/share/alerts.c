#include "share/alerts.h"

#include "common/display.h"
#include "resource/resources.h"

bool
guarantee_is_additive(const char *guarantee)
{
	static const char *const guarantees[] = {"floor", "additive", NULL};

	return choose("guarantee", guarantee, guarantees) == 1;
}

static Strings
states_or(const JsonNode *list, const char **defaults)
{
	return json_given(list) ? json_strings(list) : (Strings){defaults, 3};
}

JobStates
job_states_from_options(const JsonNode *executing, const JsonNode *queued)
{
	static const char *running[] = {"executing", "running", "sent"};
	static const char *waiting[] = {"queued", "pending", "activated"};

	return job_states(states_or(executing, running), states_or(queued, waiting));
}

AlertSettings
alert_options(const JsonNode *options, const char *own_key, const JsonNode **own)
{
	enum
	{
		OWN,
		FRACTION,
		DEPTH,
		GUARANTEE,
		EXECUTING,
		QUEUED,
		UNDER,
		KEYS
	};
	const char *const keys[] = {
		own_key,		 "fraction", "depth", "guarantee", "executing_states",
		"queued_states", "under",	 NULL};
	const JsonNode *members[KEYS] = {0};

	if (json_given(options))
		json_members(options, keys, 0, members);

	AlertSettings settings = {
		.capacity = NAN,
		.fraction = json_given(members[FRACTION]) ? json_amount(members[FRACTION]) : 0.5,
		.depth = json_given(members[DEPTH]) ? json_integer(members[DEPTH]) : MAX_SHARE_DEPTH,
		.under = json_string_or_null(members[UNDER]),
		.additive = json_given(members[GUARANTEE]) &&
					guarantee_is_additive(json_string(members[GUARANTEE])),
		.states = job_states_from_options(members[EXECUTING], members[QUEUED]),
	};

	if (settings.depth < 1)
		json_fail(members[DEPTH], "\"depth\" must be 1 or more");
	*own = members[OWN];
	return settings;
}

const char *
alert_amount(double amount, const char *noun)
{
	static const char *const plurals[] = {"cpus", "cores", "GPUs", "nodes", "units"};
	Figure figure = display_amount(amount);

	if (noun == NULL)
		return pstrdup(figure.text);

	const char *space = strrchr(noun, ' '), *last_word = space ? space + 1 : noun;
	int length = (int) strlen(noun);

	for (size_t i = 0; i < lengthof(plurals); i++)
		if (strcmp(figure.text, "1") == 0 && strcmp(last_word, plurals[i]) == 0)
			length--;
	return psprintf("%s %.*s", figure.text, length, noun);
}

/* What is below the fraction is never rounded up to it. */
static Figure
percent_below(double ratio, double fraction)
{
	double rounded = rint(100 * ratio) / 100;

	return display_percent(rounded < fraction ? rounded : rounded - 0.01);
}

static const char *
alert_message(const Entitlements *entitlements, int share, const AlertSettings *settings)
{
	double executing = entitlements->executing[share], entitled = entitlements->entitled[share];
	const char *resource = settings->resource;
	double scale = 1;

	if (entitlements->queued[share] <= 0 || entitled == 0 ||
		executing / entitled >= settings->fraction)
		return NULL;
	if (resource && resource_is_size(resource))
		scale = 1024 * MEBIBYTE;

	return psprintf("%s is running %s of the %s it is entitled to (%s), with %s queued.",
					display_name(ledger_name(entitlements->ledger, share)),
					display_amount(executing / scale).text,
					alert_amount(entitled / scale, resource ? resource_noun(resource) : NULL),
					percent_below(executing / entitled, settings->fraction).text,
					display_amount(entitlements->queued[share] / scale).text);
}

static bool
add_alert(ShareAlerts *alerts, int share, const AlertSettings *settings)
{
	const ShareTree *tree = alerts->entitlements.ledger->tree;

	if (tree->nodes[share].depth > settings->depth)
		return false;

	const char *message = alert_message(&alerts->entitlements, share, settings);

	if (message)
		*vector_push(alerts->list) = (ShareAlert){share, message};
	return message != NULL;
}

ShareAlerts
share_find_alerts(const ShareTree *tree, const ShareUsage *usage, const AlertSettings *settings)
{
	return share_alerts_among(
		share_entitle(tree, usage, settings->capacity, settings->additive, &settings->states),
		settings);
}

ShareAlerts
share_alerts_among(Entitlements entitlements, const AlertSettings *settings)
{
	const ShareTree *tree = entitlements.ledger->tree;
	ShareAlerts alerts = {entitlements};

	if (settings->fraction > 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("fraction is %s", float_text(settings->fraction)),
				errhint("It must be from 0 to 1: half of the entitlement is 0.5."));

	/* A sole top-level share is the cluster itself. It would hide all others, so it comes last. */
	int first = settings->under ? share_require(tree, span_of(settings->under)) : 0;
	int end = settings->under ? tree->nodes[first].end : tree->count;
	bool sole_top = first == 0 && tree->count > 1 && tree->nodes[0].end == tree->count;

	for (int share = sole_top ? 1 : first; share < end;)
	{
		CHECK_FOR_INTERRUPTS();
		share = add_alert(&alerts, share, settings) ? tree->nodes[share].end : share + 1;
	}
	if (sole_top && alerts.list.count == 0)
		add_alert(&alerts, 0, settings);
	return alerts;
}
