#include "sim/nodes/precedence.h"

#include "sim/nodes/preempt_rules.h"

/* Of QOS that each pre-empt the next. */
#define LONGEST_CHAIN 8

/* A place in the line. */
typedef struct Place
{
	bool is_set;
	int32 tier;
	int64 priority;
	int64 lifts; /* to get there */
} Place;

/* Of one QOS. */
typedef struct Floor
{
	Place floor;
	Place first; /* of its waiting jobs */
} Floor;

Floor *
precedence_new(const Site *site)
{
	const PreemptRules *rules = site->settings.preemption;

	return rules && rules->by_qos && !(rules->mode & MODE_PRIORITY)
			   ? new_array(Floor, site->settings.qos.count)
			   : NULL;
}

static bool
is_ahead(const Place *a, const Place *b)
{
	if (!a->is_set || !b->is_set)
		return a->is_set;
	if (a->tier != b->tier)
		return a->tier > b->tier;
	return a->priority != b->priority ? a->priority > b->priority : a->lifts > b->lifts;
}

/* To just ahead of the first job of each QOS that it pre-empts. Returns whether it rose. */
static bool
raise_floor(Floor *floors, int qos, const PreemptRule *rule)
{
	Floor *own = &floors[qos];
	bool rose = false;

	for (int i = 0; i < rule->preempts.count && !(rule->mode & MODE_PRIORITY); i++)
	{
		Place above = floors[rule->preempts.items[i]].first;

		above.lifts++;
		if (rule->preempts.items[i] != qos && is_ahead(&above, &own->floor))
		{
			own->floor = above;
			rose = true;
		}
	}
	if (own->first.is_set && is_ahead(&own->floor, &own->first))
		own->first = own->floor;
	return rose;
}

void
precedence_apply(const WaitingLine *line, LineEntry *entries, int count)
{
	const Settings *settings = &line->site->settings;
	bool rose = true;

	for (int qos = 0; qos < settings->qos.count; qos++)
		line->floors[qos] = (Floor){0};
	for (const LineEntry *entry = entries; entry < entries + count; entry++)
	{
		int qos = qos_position(settings, entry->choice->qos);
		Place place = {true, entry->tier, entry->priority};

		if (qos >= 0 && entry->job->stuck == REASON_NONE && entry->choice->barrier == REASON_NONE &&
			is_ahead(&place, &line->floors[qos].first))
			line->floors[qos].first = place;
	}
	for (int round = 0; round < LONGEST_CHAIN && rose; round++)
	{
		rose = false;
		for (int qos = 0; qos < settings->qos.count; qos++)
			rose |= raise_floor(line->floors, qos, &settings->preemption->qos[qos]);
	}
	for (int i = 0; i < count; i++)
		precedence_lift(line, &entries[i]);
}

/* Those that are lifted to one floor keep their order. */
void
precedence_lift(const WaitingLine *line, LineEntry *entry)
{
	int qos = qos_position(&line->site->settings, entry->choice->qos);
	Place place = {true, entry->tier, entry->priority};

	if (qos < 0 || entry->job->stuck != REASON_NONE || !is_ahead(&line->floors[qos].floor, &place))
		return;

	const Place *floor = &line->floors[qos].floor;

	/* One key of three: 10 bits for the lifts, 19 for its own tier, and 33 for its own priority. */
	entry->lift = Min(floor->lifts, 1023) << 52 | (int64) entry->tier << 33 | (entry->priority + 1);
	entry->tier = floor->tier;
	entry->priority = floor->priority;
}
