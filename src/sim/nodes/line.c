#include "sim/nodes/line.h"

#include "sim/nodes/precedence.h"

/* A job in an advance reservation goes before those of every tier. */
#define RESERVED_TIER (PG_UINT16_MAX + 1)

static inline int
compare_entries(const Entry *a, const Entry *b)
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
#define ST_ELEMENT_TYPE Entry
#define ST_COMPARE compare_entries
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
line_init(Line *line, const Site *site, Ranks *ranks)
{
	*line = (Line){site, ranks, .by_partition = new_array(int, site->cluster->partition_count)};
	line->floors = ranks ? NULL : precedence_new(site);
	name_table_init(&line->all_files, sizeof(LineFile));
}

static LineFile *
file_for(Line *line, const NodeJob *job, int32 tier)
{
	int share = site_share(line->site, job->stored)->place;
	bool has_rank = line->ranks && share != NO_SHARE && share_is_leaf(line->site->tree, share);
	const int32 key[] = {line->ranks ? tier : 0, has_rank ? share : NO_SHARE};
	LineFile *file =
		name_payload(&line->all_files,
					 name_table_enter(&line->all_files, (Span){(const char *) key, sizeof(key)}));

	if (file->entries.count == 0)
	{
		file->tier = key[0];
		file->share = key[1];
		file->line = line;
		*vector_push(line->files) = file;
	}
	return file;
}

static int
place_of(const LineFile *file, const Entry *entry)
{
	int low = file->first, high = file->entries.count;

	if (low == high || compare_entries(&file->entries.items[high - 1], entry) < 0)
		return high;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (compare_entries(&file->entries.items[middle], entry) < 0)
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
	if (a->details->throttle > 0 && a->array_gate != b->array_gate)
		return false;

	const Checks *checks = a->choices->checks;

	if (checks != b->choices->checks)
		return false;
	for (int i = 0; checks && i < checks->count; i++)
		if (a->choices->amounts[i] != b->choices->amounts[i] ||
			(checks->items[i].meter->counts_nodes &&
			 (a->request != b->request || a->details != b->details)))
			return false;
	return true;
}

void
line_add(Line *line, NodeJob *job, bool in_place)
{
	if (line->newest == NULL || !is_stopped_alike(line->newest, job))
		line->series = job->number;
	line->newest = job;
	for_each_choice(choice, job)
	{
		const Partition *partition = choice->partition;
		int32 tier =
			(int32) partition->settings.tier + (choice->ask.reservation ? RESERVED_TIER : 0);
		LineFile *file = choice->file = file_for(line, job, tier);
		Entry entry = {.job = job,
					   .no_room_at = -1,
					   .partition = partition->number,
					   .tier = tier,
					   .least = choice->ask.least,
					   .choice = choice,
					   .priority = choice->priority,
					   .number = job->number,
					   .series = line->series,
					   .file = file,
					   .own_tier = tier,
					   .preempts = choice->preempts != NULL,
					   .kept_out_until = PG_INT64_MIN};

		if (line->floors)
			precedence_lift(line, &entry);

		int position = in_place ? place_of(file, &entry) : file->entries.count;

		*vector_insert(file->entries, position) = entry;
		if (file->gone > 0 && position <= file->last_gone)
			file->last_gone++;
		if (line->by_partition[partition->number]++ == 0)
			line->busy_partitions++;
	}
	line->waiting++;
}

static bool
is_of_series(const Entry *entry, const Entry *first)
{
	return entry->series == first->series && entry->tier == first->tier &&
		   entry->priority == first->priority && entry->lift == first->lift;
}

/* Jobs are added in order of their numbers, so at one tier and priority a series lies together. */
void
line_skip_series(LinePlace *place, const Entry *entry)
{
	const Entry *beyond = place->end;

	if (place->next == beyond || !is_of_series(place->next, entry))
		return;
	while (place->next < beyond)
	{
		Entry *middle = place->next + (beyond - place->next) / 2;

		if (is_of_series(middle, entry))
			place->next = middle + 1;
		else
			beyond = middle;
	}
}

void
line_note_untidy(LineFile *file)
{
	if (!file->is_untidy)
		*vector_push(file->line->untidy) = file;
	file->is_untidy = true;
}

void
line_leave(Line *line, NodeJob *job, Stage stage)
{
	for (int i = 0; i < job->choice_count; i++)
	{
		line_note_untidy(job->choices[i].file);
		if (--line->by_partition[job->choices[i].partition->number] == 0)
			line->busy_partitions--;
	}
	line->waiting--;
	job->stage = stage;
}

static void
drop_gone(LineFile *file)
{
	int kept = 0;

	for (int i = file->first; i < file->entries.count; i++)
		if (!entry_is_gone(&file->entries.items[i]))
			file->entries.items[kept++] = file->entries.items[i];
	file->entries.count = kept;
	file->first = file->gone = file->last_gone = 0;
}

/* Gaps are closed from the back, so that the rest of a long file stays where it is. */
static void
tidy_file(LineFile *file)
{
	Entry *entries = file->entries.items;

	if (file->gone > 0 && file->gone > (file->last_gone - file->first) / 8)
	{
		int next = file->last_gone + 1;

		for (int i = file->last_gone; i >= file->first; i--)
			if (entries[i].job)
				entries[--next] = entries[i];
		file->first = next;
		file->gone = file->last_gone = 0;
	}
	for (; file->first < file->entries.count && entry_is_gone(&entries[file->first]); file->first++)
		file->gone--;
	if (file->first > file->entries.count / 2)
		drop_gone(file);
}

static void
drop_empty_files(Line *line)
{
	int kept = 0, ranked = line->ranked;

	for (int i = 0; i < line->files.count; i++)
		if (line->files.items[i]->entries.count > 0)
			line->files.items[kept++] = line->files.items[i];
		else if (i < ranked)
			line->ranked--;
	line->files.count = kept;
}

void
line_tidy(Line *line)
{
	bool some_are_empty = false;

	while (line->untidy.count > 0)
	{
		LineFile *file = line->untidy.items[--line->untidy.count];

		tidy_file(file);
		file->is_untidy = false;
		some_are_empty |= file->entries.count == 0;
	}
	if (some_are_empty)
		drop_empty_files(line);
}

void
line_sort(Line *line)
{
	for (int i = 0; i < line->files.count; i++)
	{
		LineFile *file = line->files.items[i];

		drop_gone(file);
		for (Entry *entry = file->entries.items; entry < file->entries.items + file->entries.count;
			 entry++)
		{
			entry->priority = entry->choice->priority;
			entry->tier = entry->own_tier;
			entry->lift = 0;
		}
		if (line->floors)
			precedence_apply(line, file->entries.items, file->entries.count);
		sort_entries(file->entries.items, file->entries.count);
	}
	line_tidy(line);
}

/* Jobs of no leaf come last. */
static int
compare_files(const void *left, const void *right, void *ranks)
{
	const LineFile *a = *(LineFile *const *) left, *b = *(LineFile *const *) right;

	if (a->tier != b->tier)
		return three_way(b->tier, a->tier);
	if (a->share == b->share || a->share == NO_SHARE || b->share == NO_SHARE)
		return three_way(a->share == NO_SHARE, b->share == NO_SHARE);
	return ranks_compare(ranks, a->share, b->share);
}

static void
reverse_files(LineFile **first, LineFile **end)
{
	while (first < --end)
	{
		LineFile *file = *first;

		*first++ = *end;
		*end = file;
	}
}

/* Those from `middle` on come to the front. */
static void
rotate_files(LineFile **first, LineFile **middle, LineFile **end)
{
	if (first == middle || middle == end)
		return;
	reverse_files(first, middle);
	reverse_files(middle, end);
	reverse_files(first, end);
}

/* The first among these that comes after the file. */
static LineFile **
place_among(const Line *line, LineFile **first, LineFile **end, LineFile *file)
{
	while (first < end)
	{
		LineFile **middle = first + (end - first) / 2;

		if (compare_files(middle, &file, line->ranks) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

/* Move files that stay together to their place among the ranked ones. */
static void
move_files(Line *line, LineFile **first, LineFile **end)
{
	LineFile **all = line->files.items, **beyond = all + line->ranked;

	if (first > all && compare_files(first - 1, first, line->ranks) > 0)
		rotate_files(place_among(line, all, first - 1, *first), first, end);
	else if (end < beyond && compare_files(end, first, line->ranks) < 0)
		rotate_files(first, end, place_among(line, end + 1, beyond, *first));
}

static inline bool
is_below(const Line *line, const LineFile *file, int share)
{
	return file->share >= share && file->share < line->site->tree->nodes[share].end;
}

/* In each tier, the files below a share lie together. */
static void
move_share(Line *line, int share)
{
	LineFile **beyond = line->files.items + line->ranked;
	int32 tier = PG_INT32_MAX;

	for (LineFile **first = line->files.items; first < beyond; first++)
	{
		if (!is_below(line, *first, share) || (*first)->tier >= tier)
			continue;

		LineFile **end = first;

		tier = (*first)->tier;
		while (end < beyond && (*end)->tier == tier && is_below(line, *end, share))
			end++;
		move_files(line, first, end);
		if (beyond[-1]->tier == tier)
			break;
	}
}

/* A few starts and ends change the ranks of a few shares, so only their files move. */
void
line_rank(Line *line)
{
	if (line->ranks == NULL)
		return;

	const ShareNode *nodes = line->site->tree->nodes;
	bool is_mostly_new = line->files.count > 2 * line->ranked + 1;

	for (int share = ranks_settle_next(line->ranks); share != NO_SHARE;
		 share = ranks_settle_next(line->ranks))
		if (!is_mostly_new && !nodes[share].inherit)
			move_share(line, share);

	LineFile **files = line->files.items;

	if (is_mostly_new)
		qsort_interruptible(files, line->files.count, sizeof(LineFile *), compare_files,
							line->ranks);
	else
		for (; line->ranked < line->files.count; line->ranked++)
			move_files(line, &files[line->ranked], &files[line->ranked + 1]);
	line->ranked = line->files.count;
}
