#include "budget/grants.h"

/* An element of the option "grants". */
typedef struct Dating
{
	const JsonNode *node;
	bool for_any_status;
	Span status;
	Period dates;
	bool is_used;
} Dating;

typedef VECTOR(Dating) Datings;

/* As an end, a date without a time of day includes that day. */
static TimestampTz
read_date(const JsonNode *node, bool is_end)
{
	TimestampTz time;

	if (!json_given(node))
		return is_end ? DT_NOEND : DT_NOBEGIN;

	const char *text = json_string(node);

	if (is_end && !strchr(text, ':') &&
		time_from_text(psprintf("%s" END_OF_DAY, text), session_timezone, &time))
		return time;
	if (!time_from_text(text, session_timezone, &time))
		json_fail(node, "\"%s\" is \"%s\", which is not a date", node->key, text);
	return time;
}

static Dating *
find_dating(const Datings *datings, bool for_any_status, Span status)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < datings->count; i++)
	{
		Dating *dating = &datings->items[i];

		if (dating->for_any_status == for_any_status && span_equal(dating->status, status) &&
			(dating->status.data == NULL) == (status.data == NULL))
			return dating;
	}
	return NULL;
}

static void
check_count(Span share, int count)
{
	if (count > MAX_SHARE_GRANTS)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("share %s has more than %d grants with dates", quoted(share), MAX_SHARE_GRANTS));
}

static void
read_dating(Ledger *ledger, const JsonNode *node, Datings *by_line)
{
	enum
	{
		SHARE,
		STATUS,
		FROM,
		TO,
		KEYS
	};
	const JsonNode *members[KEYS];

	json_members(node, (const char *[]){"share", "status", "from", "to", NULL}, 1, members);

	Span share = span_of(json_string_or_null(members[SHARE]));
	Dating dating = {node, members[STATUS] == NULL, span_of(json_string_or_null(members[STATUS])),
					 .dates = {read_date(members[FROM], false), read_date(members[TO], true)}};
	int lines = ledger_lines(ledger), line = ledger_line(ledger, share);

	if (line >= lines)
		json_fail(node, "share %s has dates but no grant", quoted(share));
	if (dating.dates.end <= dating.dates.start)
		json_fail(node, "a grant of share %s does not end after it begins", quoted(share));
	if (find_dating(&by_line[line], dating.for_any_status, dating.status))
		json_fail(node, "a grant of share %s has dates twice; give each grant a status of its own",
				  quoted(share));
	check_count(share, by_line[line].count + 1);
	*vector_push(by_line[line]) = dating;
}

static Datings *
read_datings(Ledger *ledger, const JsonNode *options)
{
	Datings *by_line = new_array(Datings, ledger_lines(ledger));
	const JsonNode *list = NULL;

	if (json_given(options))
		json_members(options, (const char *[]){"grants", NULL}, 0, &list);
	if (json_given(list))
		json_foreach(node, json_expect(list, JSON_ARRAY))
			read_dating(ledger, node, by_line);
	return by_line;
}

static Period
dates_of(const Datings *datings, Span status)
{
	Dating *dating = find_dating(datings, false, status);

	if (dating == NULL)
		dating = find_dating(datings, true, (Span){0});
	if (dating == NULL)
		return NO_DATES;
	dating->is_used = true;
	return dating->dates;
}

static bool
comes_before(Period a, Period b)
{
	return a.end != b.end ? a.end < b.end : a.start < b.start;
}

static Grant *
grant_with_dates(Grants *grants, Period dates)
{
	int place = 0;

	while (place < grants->count && comes_before(grants->items[place].dates, dates))
		place++;
	if (place == grants->count || comes_before(dates, grants->items[place].dates))
		*vector_insert(*grants, place) = (Grant){dates};
	return &grants->items[place];
}

static void
finish_share(Span share, const Grants *grants, const Datings *datings)
{
	for (int i = 0; i < datings->count; i++)
		if (!datings->items[i].is_used)
			json_fail(datings->items[i].node, "share %s has dates but no grant for them",
					  quoted(share));
	for (int i = 0; i < grants->count; i++)
	{
		Grant *grant = &grants->items[i];

		grant->left = exact_round(&grant->amount);
		if (grant->left < 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("share %s has grants of %s", quoted(share), float_text(grant->left)),
					errhint("A share's grants of the same dates must add up to zero or more."));
	}
}

Grants *
grants_by_line(Ledger *ledger, const ShareUsage *granted, const JsonNode *options)
{
	const Datings *datings = read_datings(ledger, options);
	Grants *grants = new_array(Grants, ledger_lines(ledger));

	for (UsageCursor entry = usage_cursor(granted); usage_next_share(&entry);)
	{
		int line = ledger_line(ledger, entry.share);

		while (usage_next_status(&entry))
		{
			Period dates = dates_of(&datings[line], entry.statuses[entry.status]);

			exact_merge(&grant_with_dates(&grants[line], dates)->amount, &entry.amount);
		}
	}
	for (int line = 0; line < ledger_lines(ledger); line++)
		finish_share(span_of(ledger_name(ledger, line)), &grants[line], &datings[line]);
	return grants;
}

Grants *
grants_listed(Ledger *ledger, DatedGrants listed)
{
	Grants *grants = new_array(Grants, ledger_lines(ledger));

	for (const DatedGrant *given = listed.items; given < listed.items + listed.count; given++)
	{
		Grants *own = &grants[ledger_line(ledger, given->share)];
		Grant *grant = grant_with_dates(own, given->dates);

		CHECK_FOR_INTERRUPTS();
		check_count(given->share, own->count);
		exact_add(&grant->amount, given->amount);
		grant->left = exact_round(&grant->amount);
	}
	return grants;
}

TimestampTz
grants_next_change(const Grants *grants, TimestampTz time)
{
	TimestampTz next = DT_NOEND;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < grants->count; i++)
	{
		Period dates = grants->items[i].dates;

		if (dates.end > time)
			next = Min(next, dates.start > time ? dates.start : dates.end);
	}
	return next;
}

static bool
is_in_force(const Grant *grant, TimestampTz time)
{
	return grant->dates.start <= time && time < grant->dates.end;
}

double
grants_left(const Grants *grants, TimestampTz time)
{
	double left = 0;

	for (int i = 0; i < grants->count; i++)
		if (is_in_force(&grants->items[i], time))
			left += grants->items[i].left;
	return left;
}

double
grants_charge(const Grants *grants, TimestampTz time, double amount)
{
	int last = grants->count - 1;
	double unshown = 0;

	while (last >= 0 && !is_in_force(&grants->items[last], time))
		last--;
	for (int i = 0; i <= last; i++)
	{
		Grant *grant = &grants->items[i];

		if (!is_in_force(grant, time))
			continue;

		double part = i == last ? amount : fmin(amount, fmax(grant->left, 0));

		grant->left -= part;
		amount -= part;
		if (!grant->shown)
			unshown += part;
	}
	return unshown;
}
