#include "schedule/line.h"

static inline int
compare_entries(const Entry *a, const Entry *b)
{
	if (a->tier != b->tier)
		return three_way(b->tier, a->tier);
	if (a->rank != b->rank)
		return three_way(a->rank, b->rank);
	if (a->priority != b->priority)
		return three_way(b->priority, a->priority);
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

Line
line_new(const Site *site)
{
	return (Line){.by_partition = new_array(int, site->cluster->partition_count)};
}

static int
place_of(const Line *line, const Entry *entry)
{
	int low = line->first, high = line->entries.count;

	if (low == high || compare_entries(&line->entries.items[high - 1], entry) < 0)
		return high;
	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (compare_entries(&line->entries.items[middle], entry) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void
line_add(Line *line, const Site *site, NodeJob *job, bool in_place)
{
	int share = site_share(site, job->stored)->place;

	for (Choice *choice = job->choices; choice < job->choices + job->choice_count; choice++)
	{
		const Partition *partition = choice->partition;
		Entry entry = {job,
					   -1,
					   partition->number,
					   (int32) partition->settings.tier,
					   choice->ask.least,
					   choice,
					   choice->priority,
					   0,
					   job->number,
					   share != NO_SHARE && share_is_leaf(site->tree, share) ? share : NO_SHARE};
		int position = in_place ? place_of(line, &entry) : line->entries.count;

		*vector_insert(line->entries, position) = entry;
		line->busy_partitions += line->by_partition[partition->number]++ == 0;
	}
	line->waiting++;
}

void
line_leave(Line *line, NodeJob *job, Stage stage)
{
	for (int i = 0; i < job->choice_count; i++)
		line->busy_partitions -= --line->by_partition[job->choices[i].partition->number] == 0;
	line->waiting--;
	job->stage = stage;
}

static void
drop_gone(Line *line)
{
	int kept = 0;

	line_foreach(entry, line) if (!entry_is_gone(line, entry)) line->entries.items[kept++] = *entry;
	line->entries.count = kept;
	line->first = line->gone = 0;
}

/* Gaps are closed from the back, so that the rest of a long line stays where it is. */
void
line_tidy(Line *line, const Entry *end)
{
	Entry *entries = line->entries.items;
	int next = end ? (int) (end - entries) : line->first;

	if (line->gone > (next - line->first) / 8)
	{
		for (int i = next - 1; i >= line->first; i--)
			if (entries[i].job)
				entries[--next] = entries[i];
			else
				line->gone--;
		line->first = next;
	}
	for (; line->first < line->entries.count && entry_is_gone(line, &entries[line->first]);
		 line->first++)
		line->gone--;
	if (line->first > line->entries.count / 2)
		drop_gone(line);
}

void
line_sort(Line *line)
{
	drop_gone(line);
	line_foreach(entry, line) entry->priority = entry->choice->priority;
	sort_entries(line->entries.items, line->entries.count);
}

/* Within a share the entries keep their order. */
static void
sort_by_rank(Line *line, int ranks)
{
	int *starts = new_array(int, ranks + 1);

	while (line->spare.count < line->entries.count)
		(void) vector_push(line->spare);
	line_foreach(entry, line) starts[entry->rank + 1]++;
	for (int rank = 1; rank < ranks; rank++)
		starts[rank] += starts[rank - 1];
	line_foreach(entry, line) line->spare.items[starts[entry->rank]++] = *entry;
	memcpy(line->entries.items, line->spare.items, line->entries.count * sizeof(Entry));
	pfree(starts);
}

/* Jobs of no leaf come last. */
void
line_rank(Line *line, const Site *site, const Ranks *ranks)
{
	bool one_tier = true, in_order = true;

	if (line->ranks == NULL)
		line->ranks = new_array(int, site->tree->count);
	drop_gone(line);
	line->shares.count = 0;
	line_foreach(entry, line) if (entry->share != NO_SHARE && line->ranks[entry->share] >= 0)
	{
		line->ranks[entry->share] = -1;
		*vector_push(line->shares) = entry->share;
	}
	ranks_sort(ranks, line->shares.items, line->shares.count);
	for (int i = 0; i < line->shares.count; i++)
		line->ranks[line->shares.items[i]] = i;

	line_foreach(entry, line)
	{
		entry->rank = entry->share == NO_SHARE ? line->shares.count : line->ranks[entry->share];
		one_tier &= entry->tier == line->entries.items[0].tier;
		in_order &= entry == line->entries.items || entry[-1].rank <= entry->rank;
	}
	if (!one_tier)
		sort_entries(line->entries.items, line->entries.count);
	else if (!in_order)
		sort_by_rank(line, line->shares.count + 1);
}
