#include "share/regex_size.h"

#include "regex/regguts.h"

static size_t
automaton_size(const struct cnfa *automaton)
{
	size_t size = automaton->nstates * (sizeof(struct carc *) + sizeof(char));

	/* Each state's list of arcs ends with a colorless one. */
	for (int state = 0; state < automaton->nstates; state++)
	{
		size_t arcs = 1;

		while (automaton->states[state][arcs - 1].co != COLORLESS)
			arcs++;
		size += arcs * sizeof(struct carc);
	}
	return size;
}

/* Of a subexpression, those after it, and all within them. */
static size_t
parts_size(const struct subre *first)
{
	size_t size = 0;

	check_stack_depth();
	for (const struct subre *part = first; part; part = part->sibling)
		size += sizeof(struct subre) + automaton_size(&part->cnfa) + parts_size(part->child);
	return size;
}

static size_t
colors_size(const struct colormap *map)
{
	size_t colors = MAX_SIMPLE_CHR + 1 + (size_t) map->maxarrayrows * map->hiarraycols;

	return colors * sizeof(color) + map->ncds * sizeof(struct colordesc) +
		   map->numcmranges * sizeof(colormaprange);
}

size_t
regex_size(const regex_t *regex)
{
	const struct guts *guts = (const struct guts *) regex->re_guts;
	size_t size = sizeof(struct guts) + colors_size(&guts->cmap) + automaton_size(&guts->search) +
				  parts_size(guts->tree);

	/* Lookaround constraints are numbered from 1. */
	for (int i = 1; i < guts->nlacons; i++)
		size += sizeof(struct subre) + automaton_size(&guts->lacons[i].cnfa);
	return size;
}
