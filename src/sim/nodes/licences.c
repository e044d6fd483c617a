#include "sim/nodes/licences.h"

#include "sim/engine.h"
#include "sim/nodes/words.h"

#define TRES_PREFIX "license/"
#define MOST_OF_ONE ((int64) PG_UINT32_MAX)

typedef struct LicenceChange
{
	int64 time;
	int64 taken; /* less what is given back */
} LicenceChange;

typedef struct Licence
{
	const LicenceSettings *settings;
	int64 held;		 /* by the run's jobs */
	int64 elsewhere; /* in use beyond those; this and the next stay for all of a run */
	int64 reserved;	 /* kept from the jobs that name no reservation */
	bool has_future; /* the changes are kept only where licences are booked */
	VECTOR(LicenceChange) changes;
} Licence;

struct Licences
{
	NameTable by_name; /* in upper case; the payload is a Licence */
	NameTable asks;	   /* by their text; the payload is a LicenceAsk */
	bool is_of_present;
};

static Licence *
licence_at(const Licences *licences, int id)
{
	return name_payload(&licences->by_name, licences->by_name.entries.items[id]);
}

Licences *
licences_new(const Settings *settings)
{
	Licences *licences = palloc(sizeof(Licences));

	name_table_init(&licences->by_name, sizeof(Licence));
	name_table_init(&licences->asks, sizeof(LicenceAsk));
	licences->is_of_present = true;
	for (int i = 0; i < settings->licences.count; i++)
	{
		const LicenceSettings *given = &settings->licences.items[i];
		Span name = span_of(span_upper(span_of(given->name)));
		Licence *licence =
			name_payload(&licences->by_name, name_table_enter(&licences->by_name, name));

		*licence = (Licence){given, .has_future = settings->books_licences};
		/* So that it grows in this memory context, and not in a run's. */
		*vector_push(licence->changes) = (LicenceChange){0};
	}
	licences_clear(licences);
	return licences;
}

void
licences_clear(Licences *licences)
{
	for (int id = 0; id < licences->by_name.entries.count; id++)
	{
		Licence *licence = licence_at(licences, id);

		licence->held = licence->elsewhere = licence->reserved = 0;
		licence->changes.count = 0;
	}
}

void
licences_heed_present(Licences *licences)
{
	for (int id = 0; licences->is_of_present && id < licences->by_name.entries.count; id++)
	{
		Licence *licence = licence_at(licences, id);

		licence->elsewhere = Max(licence->settings->used - licence->held, 0);
		licence->reserved = licence->settings->reserved;
	}
}

void
licences_leave_present(Licences *licences)
{
	licences->is_of_present = false;
}

/* As name, name:2 or name=2. Anything else is taken for a name, whose total is then not known. */
static void
add_need(const Licences *licences, LicenceAsk *ask, Span item)
{
	Span rest = item, name = span_split(&rest, span_contains(item, ":") ? ':' : '=');
	int64 count = 1;

	if (rest.data && (!span_to_integer(rest, &count) || count < 0))
	{
		name = item;
		count = 1;
	}
	if (name.length == 0 || count == 0)
		return;
	count = Min(count, MOST_OF_ONE);

	const NameEntry *entry = name_table_find(&licences->by_name, span_of(span_upper(name)));
	Licence *licence = entry ? name_payload(&licences->by_name, entry) : NULL;

	ask->has_unknown |= licence == NULL;
	for (int i = 0; licence && i < ask->needs.count; i++)
		if (ask->needs.items[i].licence == licence)
		{
			ask->needs.items[i].count += count;
			return;
		}
	*vector_push(ask->needs) = (LicenceNeed){span_copy(name), count, licence};
}

static void
read_ask(const Licences *licences, LicenceAsk *ask, Span text)
{
	ask->takes_any = span_contains(text, "|");
	for (int start = 0, end = 0; end <= text.length; end++)
		if (end == text.length || strchr(",;|", text.data[end]))
		{
			CHECK_FOR_INTERRUPTS();
			add_need(licences, ask, span_trim((Span){text.data + start, end - start}));
			start = end + 1;
		}
}

static const char *
text_of_request(const Resources *request)
{
	StringInfoData text = {0};

	for (int i = 0; i < request->named.count; i++)
	{
		const NamedAmount *named = &request->named.items[i];
		Span name = span_of(named->name);

		if (named->amount == 0 || !span_skip(&name, TRES_PREFIX))
			continue;
		if (text.data == NULL)
			initStringInfo(&text);
		appendStringInfo(&text, "%s:" INT64_FORMAT ",", name.data, (named->amount - 1) / MILLI + 1);
	}
	return text.data;
}

const LicenceAsk *
licences_asked(Licences *licences, const CommonDetails *details, const Resources *request)
{
	const char *text = details->licences ? details->licences : text_of_request(request);

	if (text == NULL)
		return NULL;

	bool in_reservation = details->reservation != NULL;
	int known = licences->asks.entries.count;
	Span key = span_of(psprintf("%d%s", in_reservation, text));
	LicenceAsk *ask = name_payload(&licences->asks, name_table_enter(&licences->asks, key));

	if (licences->asks.entries.count > known)
	{
		MemoryContext caller = MemoryContextSwitchTo(licences->asks.context);

		ask->in_reservation = in_reservation;
		read_ask(licences, ask, span_of(text));
		MemoryContextSwitchTo(caller);
	}
	return ask->needs.count > 0 ? ask : NULL;
}

static int64
free_for(const LicenceAsk *ask, const Licence *licence)
{
	return licence->settings->total - licence->held - licence->elsewhere -
		   (ask->in_reservation ? 0 : licence->reserved);
}

/* With `if_idle`, by the total and not by what is free now. */
static bool
is_met(const LicenceAsk *ask, const LicenceNeed *need, bool if_idle)
{
	if (need->licence == NULL)
		return true;
	return need->count <= (if_idle ? need->licence->settings->total : free_for(ask, need->licence));
}

static bool
are_met(const LicenceAsk *ask, bool if_idle)
{
	for (int i = 0; i < ask->needs.count; i++)
	{
		bool met = is_met(ask, &ask->needs.items[i], if_idle);

		if (met && ask->takes_any)
			return true;
		if (!met && !ask->takes_any)
			return false;
	}
	return !ask->takes_any;
}

bool
licences_could_suffice(const LicenceAsk *ask)
{
	return are_met(ask, true);
}

bool
licences_are_free(const LicenceAsk *ask)
{
	return are_met(ask, false);
}

static int64
need_earliest(const LicenceAsk *ask, const LicenceNeed *need, int64 from, int64 duration)
{
	const Licence *licence = need->licence;

	if (licence == NULL)
		return from;

	int64 left = free_for(ask, licence) - need->count, start = left >= 0 ? from : NEVER;

	for (int i = 0; i < licence->changes.count; i++)
	{
		const LicenceChange *change = &licence->changes.items[i];

		if (start != NEVER && change->time >= start + duration)
			break;
		left -= change->taken;
		if (left < 0)
			start = NEVER;
		else if (start == NEVER)
			start = Max(change->time, from);
	}
	return start;
}

/* Of needs that are free equally early, the first is taken. */
static int64
earliest_of_any(const LicenceAsk *ask, int64 from, int64 duration, int *taken)
{
	int64 start = NEVER;

	*taken = 0;
	for (int i = 0; i < ask->needs.count; i++)
	{
		int64 time = need_earliest(ask, &ask->needs.items[i], from, duration);

		if (time < start)
		{
			start = time;
			*taken = i;
		}
	}
	return start;
}

/* Each need may put the start off, until a round in which none does. */
static int64
earliest_of_all(const LicenceAsk *ask, int64 from, int64 duration)
{
	int64 before;

	do
	{
		CHECK_FOR_INTERRUPTS();
		before = from;
		for (int i = 0; i < ask->needs.count && from != NEVER; i++)
			from = need_earliest(ask, &ask->needs.items[i], from, duration);
	} while (from != before);
	return from;
}

int64
licences_earliest(const LicenceAsk *ask, int64 from, int64 duration, int *taken)
{
	if (ask->takes_any)
		return earliest_of_any(ask, from, duration, taken);
	*taken = ALL_NEEDS;
	return earliest_of_all(ask, from, duration);
}

int
licences_choose(const LicenceAsk *ask, int64 now, int64 duration)
{
	int taken;

	if (licences_earliest(ask, now, duration, &taken) == now || !ask->takes_any)
		return taken;
	for (int i = 0; i < ask->needs.count; i++)
		if (is_met(ask, &ask->needs.items[i], false))
			return i;
	return taken;
}

static void
add_change(Licence *licence, int64 time, int64 taken)
{
	int position = licence->changes.count;

	while (position > 0 && licence->changes.items[position - 1].time >= time)
		position--;
	if (position == licence->changes.count || licence->changes.items[position].time != time)
		*vector_insert(licence->changes, position) = (LicenceChange){time};
	licence->changes.items[position].taken += taken;
	if (licence->changes.items[position].taken == 0)
		vector_remove(licence->changes, position);
}

/* With a start of NEVER they are held already. */
static void
take(const LicenceAsk *ask, int taken, int64 start, int64 end, int sign)
{
	for (int i = 0; i < ask->needs.count; i++)
	{
		Licence *licence = ask->needs.items[i].licence;
		int64 count = sign * ask->needs.items[i].count;

		if (licence == NULL || (taken != ALL_NEEDS && taken != i))
			continue;
		if (start == NEVER)
			licence->held += count;
		else
			add_change(licence, start, count);
		if (licence->has_future)
			add_change(licence, end, -count);
	}
}

void
licences_hold(const LicenceAsk *ask, int taken, int64 end, int sign)
{
	take(ask, taken, NEVER, end, sign);
}

void
licences_book(const LicenceAsk *ask, int taken, int64 start, int64 end, int sign)
{
	take(ask, taken, start, end, sign);
}

static const char *
verb_for(int64 count)
{
	return count == 1 ? "is" : "are";
}

static const char *
need_in_words(const LicenceAsk *ask, const LicenceNeed *need)
{
	const Licence *licence = need->licence;
	const char *asked = count_in_words(need->count, psprintf("%s licence", need->name));
	int64 total = licence->settings->total, left = Max(free_for(ask, licence), 0);
	const char *uses[3];
	int count = 0;

	if (need->count > total)
		return psprintf("needs %s, and the cluster has only " INT64_FORMAT ".", asked, total);
	if (licence->held > 0)
		uses[count++] = psprintf("jobs that run or start now have " INT64_FORMAT, licence->held);
	if (licence->elsewhere > 0)
		uses[count++] = psprintf(INT64_FORMAT " %s in use elsewhere", licence->elsewhere,
								 verb_for(licence->elsewhere));
	if (licence->reserved > 0 && !ask->in_reservation)
		uses[count++] =
			psprintf(INT64_FORMAT " %s reserved", licence->reserved, verb_for(licence->reserved));
	return psprintf("needs %s, and " INT64_FORMAT " of " INT64_FORMAT " %s free: %s.", asked, left,
					total, verb_for(left), list_in_words(uses, count));
}

const char *
licences_in_words(const LicenceAsk *ask)
{
	bool is_hopeless = !licences_could_suffice(ask);
	const char *further = ask->takes_any ? " Or else it" : " It also";
	StringInfoData words;

	if (licences_are_free(ask))
		return "Its licences are free now, but a job ahead is booked to have them before it would end.";
	initStringInfo(&words);
	for (const LicenceNeed *need = ask->needs.items; need < ask->needs.items + ask->needs.count;
		 need++)
		if (!is_met(ask, need, is_hopeless))
			appendStringInfo(&words, "%s %s", words.len == 0 ? "It" : further,
							 need_in_words(ask, need));
	return words.data;
}
