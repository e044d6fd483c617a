#include "page/outline.h"

/* Browsers give up on what is nested hundreds deep, and readers long before. */
#define MOST_LEVELS 24

/* A line that gets an entry if there is room. */
typedef struct PossibleEntry
{
	int line;
	int level;
	int parent;
	double weight;
} PossibleEntry;

typedef VECTOR(PossibleEntry) PossibleEntries;

double
line_weight(const Figures *figures, int line)
{
	double weight = 0;

	tallies_foreach(tally, figures)
		if (tally->all_used > 0)
			weight = fmax(weight, tally->used[line] / tally->all_used);
	if (figures->subject->count == 0 && figures->waits && figures->waits[line])
		return fmax(figures->waits[line]->jobs, 0);
	return weight;
}

static int
compare_weights(const PossibleEntry *a, const PossibleEntry *b, const Figures *figures)
{
	if (a->weight != b->weight)
		return three_way(b->weight, a->weight);

	int order = natural_compare(figures_name(figures, a->line), figures_name(figures, b->line));

	return order != 0 ? order : three_way(a->line, b->line);
}

static int
compare_levels(const void *left, const void *right, void *figures)
{
	const PossibleEntry *a = left, *b = right;

	return a->level != b->level ? three_way(a->level, b->level) : compare_weights(a, b, figures);
}

static int
compare_parents(const void *left, const void *right, void *figures)
{
	const PossibleEntry *a = left, *b = right;

	return a->parent != b->parent ? three_way(a->parent, b->parent)
								  : compare_weights(a, b, figures);
}

/* A name that is not in the tree may have had only jobs that are over. */
static bool
has_figures(const Figures *figures, int line)
{
	tallies_foreach(tally, figures)
		if (tally->used[line] != 0 || tally->queued[line] != 0 ||
			(subject_shows_previous(figures->subject) && tally->previous[line] != 0))
			return true;
	return figures->waits && figures->waits[line];
}

static PossibleEntries
find_candidates(Outline *outline)
{
	const Figures *figures = outline->figures;
	const Ledger *ledger = figures->ledger;
	bool is_whole = outline->under == NO_SHARE;
	int end = is_whole ? ledger_lines(ledger) : ledger->tree->nodes[outline->under].end;
	int top = is_whole ? 1 : ledger_depth(ledger, outline->under);
	PossibleEntries candidates = {0};

	for (int line = is_whole ? 0 : outline->under; line < end; line++)
	{
		int depth = ledger_depth(ledger, line), level = depth - top;

		CHECK_FOR_INTERRUPTS();
		if ((level > 0 && depth > figures->subject->depth) ||
			!(figures_know(figures, line) || has_figures(figures, line)))
			continue;
		if (level >= MOST_LEVELS)
			outline->left_out++;
		else
			*vector_push(candidates) =
				(PossibleEntry){line, level, level > 0 ? ledger_parent(ledger, line) : NO_SHARE,
								line_weight(figures, line)};
	}
	return candidates;
}

/* Where the children of that line begin, among candidates in the order of their parents. */
static int
first_child(const PossibleEntries *candidates, int parent)
{
	int first = 0, end = candidates->count;

	while (first < end)
	{
		int middle = first + (end - first) / 2;

		if (candidates->items[middle].parent < parent)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

/* It goes no deeper than MOST_LEVELS. */
static void
add_children(Outline *outline, const PossibleEntries *candidates, int parent)
{
	int first = first_child(candidates, parent);

	for (int i = first; i < candidates->count && candidates->items[i].parent == parent; i++)
	{
		OutlineEntry *entry = &outline->entries[outline->count++];

		*entry = (OutlineEntry){candidates->items[i].line, candidates->items[i].level};
		add_children(outline, candidates, entry->line);
		entry->end = outline->count;
	}
}

/* Go down from the top for as long as there is only one share, such as Slurm's root. */
static void
find_groups(Outline *outline)
{
	for (int first = 0, end = outline->count;; outline->group_level++)
	{
		outline->groups.count = 0;
		for (int i = first; i < end; i = outline->entries[i].end)
			if (figures_know(outline->figures, outline->entries[i].line))
				*vector_push(outline->groups) = i;
		if (outline->groups.count != 1)
			return;
		first = outline->groups.items[0] + 1;
		end = outline->entries[first - 1].end;
		if (first == end)
			return;
	}
}

Outline
outline_make(const Figures *figures, int under, int most)
{
	Outline outline = {figures, under};
	PossibleEntries candidates = find_candidates(&outline);
	void *context = unconstify(Figures *, figures);

	if (candidates.count > most)
	{
		qsort_interruptible(candidates.items, candidates.count, sizeof(PossibleEntry),
							compare_levels, context);
		outline.left_out += candidates.count - most;
		candidates.count = most;
	}
	if (candidates.count > 1)
		qsort_interruptible(candidates.items, candidates.count, sizeof(PossibleEntry),
							compare_parents, context);
	outline.entries = new_array(OutlineEntry, candidates.count);
	add_children(&outline, &candidates, NO_SHARE);
	find_groups(&outline);
	return outline;
}
