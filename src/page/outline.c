#include "page/outline.h"

/* Browsers give up on what is nested hundreds deep, and readers long before. */
#define MOST_LEVELS 24

typedef struct Candidate
{
	int line;
	int level;
	int parent;
	double weight;
} Candidate;

typedef VECTOR(Candidate) Candidates;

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
compare_weights(const Candidate *a, const Candidate *b, const Figures *figures)
{
	if (a->weight != b->weight)
		return three_way(b->weight, a->weight);

	int order = natural_compare(figures_name(figures, a->line), figures_name(figures, b->line));

	return order != 0 ? order : three_way(a->line, b->line);
}

static int
compare_levels(const void *left, const void *right, void *figures)
{
	const Candidate *a = left, *b = right;

	return a->level != b->level ? three_way(a->level, b->level) : compare_weights(a, b, figures);
}

static int
compare_parents(const void *left, const void *right, void *figures)
{
	const Candidate *a = left, *b = right;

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

static Candidates
find_candidates(Outline *outline)
{
	const Figures *figures = outline->figures;
	const Ledger *ledger = figures->ledger;
	bool is_whole = outline->under == NO_SHARE;
	int end = is_whole ? ledger_lines(ledger) : ledger->tree->nodes[outline->under].end;
	int top = is_whole ? 1 : ledger_depth(ledger, outline->under);
	Candidates candidates = {0};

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
				(Candidate){line, level, level > 0 ? ledger_parent(ledger, line) : NO_SHARE,
							line_weight(figures, line)};
	}
	return candidates;
}

/* The candidates are in the order of their parents. */
static void
add_children(Outline *outline, const Candidates *candidates, int parent)
{
	int first = 0;

	for (int end = candidates->count; first < end;)
	{
		int middle = first + (end - first) / 2;

		if (candidates->items[middle].parent < parent)
			first = middle + 1;
		else
			end = middle;
	}
	for (int i = first; i < candidates->count && candidates->items[i].parent == parent; i++)
	{
		Entry *entry = &outline->entries[outline->count++];

		*entry = (Entry){candidates->items[i].line, candidates->items[i].level};
		add_children(outline, candidates, entry->line);
		entry->end = outline->count;
	}
}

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
	Candidates candidates = find_candidates(&outline);
	void *context = unconstify(Figures *, figures);

	if (candidates.count > most)
	{
		qsort_interruptible(candidates.items, candidates.count, sizeof(Candidate), compare_levels,
							context);
		outline.left_out += candidates.count - most;
		candidates.count = most;
	}
	if (candidates.count > 1)
		qsort_interruptible(candidates.items, candidates.count, sizeof(Candidate), compare_parents,
							context);
	outline.entries = new_array(Entry, candidates.count);
	add_children(&outline, &candidates, NO_SHARE);
	find_groups(&outline);
	return outline;
}
