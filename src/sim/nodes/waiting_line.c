#include "sim/nodes/waiting_line.h"

#include "sim/nodes/precedence.h"

/* A job in an advance reservation goes before those of every tier. */
#define RESERVED_TIER (PG_UINT16_MAX + 1)

static inline int
compare_entries(const LineEntry *a, const LineEntry *b)
{
	if (a->tier != b->tier)
		return three_way(b->tier, a->tier);
	if (a->priority != b->priority)
		return three_way(b->priority, a->priority);
	if (a->lift != b->lift)
		return three_way(b->lift, a->lift);
	return a->number != b->number ? three_way(a->number, b->number)
								  : three_way(a->choice, b->choice);
}

#define ST_SORT sort_entries
#define ST_ELEMENT_TYPE LineEntry
#define ST_COMPARE compare_entries
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
line_init(WaitingLine *line, const Site *site, Ranks *ranks)
{
	*line =
		(WaitingLine){site, ranks, .by_partition = new_array(int, site->cluster->partition_count)};
	line->floors = ranks ? NULL : precedence_new(site);
	name_table_init(&line->all_sections, sizeof(LineSection));
}

static LineSection *
section_for(WaitingLine *line, const NodeJob *job, int32 tier)
{
	int share = site_share(line->site, job->stored)->place;
	bool has_rank = line->ranks && share != NO_SHARE && share_is_leaf(line->site->tree, share);
	const int32 key[] = {line->ranks ? tier : 0, has_rank ? share : NO_SHARE};
	LineSection *section = name_payload(
		&line->all_sections,
		name_table_enter(&line->all_sections, (Span){(const char *) key, sizeof(key)}));

	if (section->entries.count == 0)
	{
		section->tier = key[0];
		section->share = key[1];
		section->line = line;
		*vector_push(line->sections) = section;
	}
	return section;
}

static int
place_of(const LineSection *section, const LineEntry *entry)
{
	int low = section->first, high = section->entries.count;

	if (low == high || compare_entries(&section->entries.items[high - 1], entry) < 0)
		return high;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (compare_entries(&section->entries.items[middle], entry) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Whether a limit or a throttle that stops one also stops the other. */
static bool
is_stopped_alike(const NodeJob *a, const NodeJob *b)
{
	if (a->choice_count != 1 || b->choice_count != 1)
		return false;
	if (a->details->throttle != b->details->throttle)
		return false;
	if (a->details->throttle > 0 && a->array != b->array)
		return false;

	const LimitChecks *checks = a->choices->checks;

	if (checks != b->choices->checks)
		return false;
	for (int i = 0; checks && i < checks->count; i++)
		if (a->choices->amounts[i] != b->choices->amounts[i] ||
			(checks->items[i].counter->counts_nodes &&
			 (a->request != b->request || a->details != b->details)))
			return false;
	return true;
}

void
line_add(WaitingLine *line, NodeJob *job, bool in_place)
{
	if (line->newest == NULL || !is_stopped_alike(line->newest, job))
		line->series = job->number;
	line->newest = job;
	for_each_choice(choice, job)
	{
		const Partition *partition = choice->partition;
		int32 tier =
			(int32) partition->settings.tier + (choice->ask.reservation ? RESERVED_TIER : 0);
		LineSection *section = choice->section = section_for(line, job, tier);
		LineEntry entry = {.job = job,
						   .no_room_at = -1,
						   .partition = partition->number,
						   .tier = tier,
						   .least = choice->ask.least,
						   .choice = choice,
						   .priority = choice->priority,
						   .number = job->number,
						   .series = line->series,
						   .section = section,
						   .own_tier = tier,
						   .preempts = choice->preempts != NULL,
						   .kept_out_until = PG_INT64_MIN};

		if (line->floors)
			precedence_lift(line, &entry);

		int position = in_place ? place_of(section, &entry) : section->entries.count;

		*vector_insert(section->entries, position) = entry;
		if (section->gone > 0 && position <= section->last_gone)
			section->last_gone++;
		if (line->by_partition[partition->number]++ == 0)
			line->busy_partitions++;
	}
	line->waiting++;
}

static bool
is_of_series(const LineEntry *entry, const LineEntry *first)
{
	return entry->series == first->series && entry->tier == first->tier &&
		   entry->priority == first->priority && entry->lift == first->lift;
}

/* Jobs are added in order of their numbers, so at one tier and priority a series lies together. */
void
line_skip_series(LinePlace *place, const LineEntry *entry)
{
	const LineEntry *beyond = place->end;

	if (place->next == beyond || !is_of_series(place->next, entry))
		return;
	while (place->next < beyond)
	{
		LineEntry *middle = place->next + (beyond - place->next) / 2;

		if (is_of_series(middle, entry))
			place->next = middle + 1;
		else
			beyond = middle;
	}
}

void
line_note_untidy(LineSection *section)
{
	if (!section->is_untidy)
		*vector_push(section->line->untidy) = section;
	section->is_untidy = true;
}

void
line_leave(WaitingLine *line, NodeJob *job, Stage stage)
{
	for (int i = 0; i < job->choice_count; i++)
	{
		line_note_untidy(job->choices[i].section);
		if (--line->by_partition[job->choices[i].partition->number] == 0)
			line->busy_partitions--;
	}
	line->waiting--;
	job->stage = stage;
}

static void
drop_gone(LineSection *section)
{
	int kept = 0;

	for (int i = section->first; i < section->entries.count; i++)
		if (!entry_is_gone(&section->entries.items[i]))
			section->entries.items[kept++] = section->entries.items[i];
	section->entries.count = kept;
	section->first = section->gone = section->last_gone = 0;
}

/* Gaps are closed from the back, so that the rest of a long section stays where it is. */
static void
tidy_section(LineSection *section)
{
	LineEntry *entries = section->entries.items;

	if (section->gone > 0 && section->gone > (section->last_gone - section->first) / 8)
	{
		int next = section->last_gone + 1;

		for (int i = section->last_gone; i >= section->first; i--)
			if (entries[i].job)
				entries[--next] = entries[i];
		section->first = next;
		section->gone = section->last_gone = 0;
	}
	for (; section->first < section->entries.count && entry_is_gone(&entries[section->first]);
		 section->first++)
		section->gone--;
	if (section->first > section->entries.count / 2)
		drop_gone(section);
}

static void
drop_empty_sections(WaitingLine *line)
{
	int kept = 0, ranked = line->ranked;

	for (int i = 0; i < line->sections.count; i++)
		if (line->sections.items[i]->entries.count > 0)
			line->sections.items[kept++] = line->sections.items[i];
		else if (i < ranked)
			line->ranked--;
	line->sections.count = kept;
}

void
line_tidy(WaitingLine *line)
{
	bool some_are_empty = false;

	while (line->untidy.count > 0)
	{
		LineSection *section = line->untidy.items[--line->untidy.count];

		tidy_section(section);
		section->is_untidy = false;
		some_are_empty |= section->entries.count == 0;
	}
	if (some_are_empty)
		drop_empty_sections(line);
}

void
line_sort(WaitingLine *line)
{
	for (int i = 0; i < line->sections.count; i++)
	{
		LineSection *section = line->sections.items[i];

		drop_gone(section);
		for (LineEntry *entry = section->entries.items;
			 entry < section->entries.items + section->entries.count; entry++)
		{
			entry->priority = entry->choice->priority;
			entry->tier = entry->own_tier;
			entry->lift = 0;
		}
		if (line->floors)
			precedence_apply(line, section->entries.items, section->entries.count);
		sort_entries(section->entries.items, section->entries.count);
	}
	line_tidy(line);
}

/* Jobs of no leaf come last. */
static int
compare_sections(const void *left, const void *right, void *ranks)
{
	const LineSection *a = *(LineSection *const *) left, *b = *(LineSection *const *) right;

	if (a->tier != b->tier)
		return three_way(b->tier, a->tier);
	if (a->share == b->share || a->share == NO_SHARE || b->share == NO_SHARE)
		return three_way(a->share == NO_SHARE, b->share == NO_SHARE);
	return ranks_compare(ranks, a->share, b->share);
}

static void
reverse_sections(LineSection **first, LineSection **end)
{
	while (first < --end)
	{
		LineSection *section = *first;

		*first++ = *end;
		*end = section;
	}
}

/* Those from `middle` on come to the front. */
static void
rotate_sections(LineSection **first, LineSection **middle, LineSection **end)
{
	if (first == middle || middle == end)
		return;
	reverse_sections(first, middle);
	reverse_sections(middle, end);
	reverse_sections(first, end);
}

/* The first among these that comes after the section. */
static LineSection **
place_among(const WaitingLine *line, LineSection **first, LineSection **end, LineSection *section)
{
	while (first < end)
	{
		LineSection **middle = first + (end - first) / 2;

		if (compare_sections(middle, &section, line->ranks) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

/* Move sections that stay together to their place among the ranked ones. */
static void
move_sections(WaitingLine *line, LineSection **first, LineSection **end)
{
	LineSection **all = line->sections.items, **beyond = all + line->ranked;

	if (first > all && compare_sections(first - 1, first, line->ranks) > 0)
		rotate_sections(place_among(line, all, first - 1, *first), first, end);
	else if (end < beyond && compare_sections(end, first, line->ranks) < 0)
		rotate_sections(first, end, place_among(line, end + 1, beyond, *first));
}

static inline bool
is_below(const WaitingLine *line, const LineSection *section, int share)
{
	return section->share >= share && section->share < line->site->tree->nodes[share].end;
}

/* In each tier, the sections below a share lie together. */
static void
move_share(WaitingLine *line, int share)
{
	LineSection **beyond = line->sections.items + line->ranked;
	int32 tier = PG_INT32_MAX;

	for (LineSection **first = line->sections.items; first < beyond; first++)
	{
		if (!is_below(line, *first, share) || (*first)->tier >= tier)
			continue;

		LineSection **end = first;

		tier = (*first)->tier;
		while (end < beyond && (*end)->tier == tier && is_below(line, *end, share))
			end++;
		move_sections(line, first, end);
		if (beyond[-1]->tier == tier)
			break;
	}
}

/* A few starts and ends change the ranks of a few shares, so only their sections move. */
void
line_rank(WaitingLine *line)
{
	if (line->ranks == NULL)
		return;

	const ShareNode *nodes = line->site->tree->nodes;
	bool is_mostly_new = line->sections.count > 2 * line->ranked + 1;

	for (int share = ranks_settle_next(line->ranks); share != NO_SHARE;
		 share = ranks_settle_next(line->ranks))
		if (!is_mostly_new && !nodes[share].inherit)
			move_share(line, share);

	LineSection **sections = line->sections.items;

	if (is_mostly_new)
		qsort_interruptible(sections, line->sections.count, sizeof(LineSection *), compare_sections,
							line->ranks);
	else
		for (; line->ranked < line->sections.count; line->ranked++)
			move_sections(line, &sections[line->ranked], &sections[line->ranked + 1]);
	line->ranked = line->sections.count;
}
