#include "answer/share_merging.h"

void
merging_add_side(Merging *merging, Side side, Versions versions)
{
	DatedShares *dated = dated_shares_new();

	for (const Version *row = versions.items; row < versions.items + versions.count; row++)
	{
		ShareSettings settings = DEFAULT_SHARE_SETTINGS;

		CHECK_FOR_INTERRUPTS();
		settings.weight = row->weight;
		if (row->options)
			share_settings_apply(&settings,
								 json_parse_argument(JsonbToCString(NULL, &row->options->root,
																	(int) VARSIZE(row->options)),
													 "options"));
		dated_shares_add(dated, span_of(row->name), span_of(row->parent), &settings, row->stated);
	}
	merging->sides[side] = dated_shares_finish(dated);
	for (int i = 0; i < versions.count; i++)
	{
		const DatedRow *row = &dated->rows.items[i];
		Version version = versions.items[row->position];
		Versions *sides = name_payload(&merging->shares,
									   name_table_enter(&merging->shares, span_of(version.name)));

		version.holds = row->holds;
		*vector_push(sides[side]) = version;
	}
}

static void
find_times(Merging *merging, Versions fresh, TimestampTz now)
{
	const DatedShares *kept = merging->sides[KEPT];

	merging->latest = DT_NOBEGIN;
	for (const DatedRow *row = kept->rows.items; row < kept->rows.items + kept->rows.count; row++)
		if (row->holds.start <= merging->present)
			merging->latest =
				Max(merging->latest,
					row->holds.end <= merging->present ? row->holds.end : row->holds.start);
	merging->one_date = fresh.count > 0 ? fresh.items[0].stated.start : DT_NOBEGIN;
	for (int i = 1; i < fresh.count; i++)
		if (fresh.items[i].stated.start != merging->one_date)
			merging->one_date = DT_NOBEGIN;
	merging->dated = merging->one_date > merging->latest ? merging->one_date : now;
}

/* Either may be NULL, for a time in which the share is not there. */
static bool
are_alike(const Version *a, const Version *b)
{
	if (a == NULL || b == NULL)
		return a == b;
	return span_equal(span_of(a->parent), span_of(b->parent)) &&
		   (a->weight == b->weight || (isnan(a->weight) && isnan(b->weight))) &&
		   (a->options && b->options
				? compareJsonbContainers(&a->options->root, &b->options->root) == 0
				: a->options == b->options);
}

/* From when the file's rows replace what is kept of a share: from its first, if that has a date. */
static TimestampTz
replaced_from(const Merging *merging, const Versions *sides)
{
	const Version *first = sides[FRESH].count > 0 ? sides[FRESH].items : NULL;

	if (first == NULL)
		return merging->dated;
	if (first->stated.start != DT_NOBEGIN)
		return first->stated.start;
	if (sides[KEPT].count == 0 &&
		(first->holds.end <= merging->dated || merging->sides[KEPT]->rows.count == 0))
		return DT_NOBEGIN;
	return Min(first->holds.end, merging->dated);
}

/* Add what holds within the period. Rows that follow each other and are alike become one. */
static void
add_within(Versions *merged, Versions versions, Period period)
{
	for (const Version *row = versions.items; row < versions.items + versions.count; row++)
	{
		Period part = {Max(row->holds.start, period.start), Min(row->holds.end, period.end)};
		Version *last = merged->count > 0 ? &merged->items[merged->count - 1] : NULL;

		CHECK_FOR_INTERRUPTS();
		if (part.start >= part.end)
			continue;
		if (last && strcmp(last->name, row->name) == 0 && last->stated.end == part.start &&
			are_alike(last, row))
			last->stated.end = part.end;
		else
			*vector_push(*merged) =
				(Version){row->name, row->parent, row->weight, row->options, part};
	}
}

void
merging_merge(Merging *merging, Versions fresh, TimestampTz now)
{
	Versions merged = {0};

	find_times(merging, fresh, now);
	for (int share = 0; share < merging->shares.entries.count; share++)
	{
		const Versions *sides = sides_of(merging, share);
		TimestampTz from = replaced_from(merging, sides);

		add_within(&merged, sides[KEPT], (Period){DT_NOBEGIN, from});
		add_within(&merged, sides[FRESH], (Period){from, DT_NOEND});
	}
	merging_add_side(merging, MERGED, merged);
}

/* The version at a time, or NULL. Those before it are dropped, and `next` is no later than its change. */
static const Version *
version_at(Versions *rest, TimestampTz time, TimestampTz *next)
{
	for (; rest->count > 0 && rest->items->holds.end <= time; rest->count--)
		rest->items++;
	if (rest->count == 0)
		return NULL;

	Period holds = rest->items->holds;

	*next = Min(*next, holds.start <= time ? holds.end : holds.start);
	return holds.start <= time ? rest->items : NULL;
}

/* DT_NOEND if there is none. */
static TimestampTz
first_difference(Versions a, Versions b)
{
	TimestampTz time = DT_NOBEGIN;

	for (TimestampTz next = DT_NOEND; time != DT_NOEND; time = next, next = DT_NOEND)
	{
		CHECK_FOR_INTERRUPTS();
		if (!are_alike(version_at(&a, time, &next), version_at(&b, time, &next)))
			break;
	}
	return time;
}

/* A tree as a whole may not come before the latest change of any share, nor a row with its own date before that of its share. */
static Rewrite
rewrite_of(const Merging *merging, const NameEntry *share)
{
	const Versions *sides = name_payload(&merging->shares, share);
	TimestampTz since = first_difference(sides[KEPT], sides[MERGED]), change = DT_NOBEGIN;
	bool has_one_date = merging->one_date != DT_NOBEGIN, is_stated = false;

	for (int i = 0; i < sides[FRESH].count && since != DT_NOBEGIN; i++)
		is_stated |= sides[FRESH].items[i].stated.start == since ||
					 sides[FRESH].items[i].stated.end == since;
	for (int i = 0; i < sides[KEPT].count; i++)
		if (sides[KEPT].items[i].holds.start <= merging->present)
			change = sides[KEPT].items[i].holds.start;
	if ((since == merging->dated && !is_stated) || (has_one_date && since >= merging->one_date))
		change = merging->latest;

	bool is_earlier = (has_one_date ? merging->one_date : merging->dated) < change;
	bool rewrites = since < change || (since == change && is_earlier && !is_stated);

	return (Rewrite){rewrites ? share->name : NULL, since, change};
}

Rewrite
merging_first_rewrite(const Merging *merging)
{
	NameEntry **shares = name_table_sorted(&merging->shares);
	Rewrite first = {NULL, DT_NOEND};

	for (int i = 0; i < merging->shares.entries.count; i++)
	{
		Rewrite rewrite = rewrite_of(merging, shares[i]);

		if (rewrite.name && rewrite.since < first.since)
			first = rewrite;
	}
	return first;
}

/* Build each tree from that time on, which checks it. */
static int
count_trees(const DatedShares *shares, TimestampTz from)
{
	int count = 0;

	for (Stretches *walk = stretches_begin(shares, (Period){from, DT_NOEND}); stretches_next(walk);)
		count++;
	return count;
}

bool
merging_is_kept_already(const Merging *merging)
{
	TimestampTz time = merging->one_date != DT_NOBEGIN ? merging->one_date : merging->dated;

	return time < merging->latest && count_trees(merging->sides[FRESH], time) == 1 &&
		   same_tree(dated_tree_at(merging->sides[FRESH], time),
					 dated_tree_at(merging->sides[KEPT], time));
}

/* The time from which the trees are new. */
static TimestampTz
first_new(const Merging *merging, Versions fresh)
{
	TimestampTz first = merging->dated;

	for (int i = 0; i < fresh.count; i++)
		if (fresh.items[i].stated.start != DT_NOBEGIN || merging->latest == DT_NOBEGIN)
			first = Min(first, fresh.items[i].stated.start);
	return first;
}

void
merging_check_trees(const Merging *merging, Versions fresh)
{
	count_trees(merging->sides[MERGED], first_new(merging, fresh));
}
