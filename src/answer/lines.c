#include "answer/lines.h"

static bool
is_under(const Listing *listing, int line)
{
	return listing->top == NO_SHARE || share_is_within(listing->ledger->tree, line, listing->top);
}

/* A subtree is a run of lines, so it costs only its own. */
Listing
listing_of(const Question *question, const Ledger *ledger, int above)
{
	const char *under = option(question, OPTION_UNDER);
	Listing listing = {ledger, above, under ? share_find(ledger->tree, span_of(under)) : NO_SHARE};
	double depth = option_number(question, OPTION_DEPTH);
	int count = under ? 0 : ledger_lines(ledger);

	if (listing.top != NO_SHARE)
		count = ledger->tree->nodes[listing.top].end - listing.top;
	listing.lines = under ? new_array(int, count) : ledger_order(ledger);
	for (int i = 0; i < count; i++)
	{
		int line = under ? listing.top + i : listing.lines[i];

		if (ledger_depth(ledger, line) + above <= depth)
			listing.lines[listing.count++] = line;
	}
	return listing;
}

void
listing_close_ranks(const Listing *listing, int *ranks)
{
	int shares = listing->ledger->tree->count, *places = new_array(int, shares + 1);

	for (int share = 0; share < shares; share++)
		places[ranks[share]] |= ranks[share] > 0 && is_under(listing, share);
	for (int rank = 1; rank <= shares; rank++)
		places[rank] += places[rank - 1];
	for (int share = 0; share < shares; share++)
		ranks[share] = places[ranks[share]];
	pfree(places);
}

void
rows_line(Rows *rows, const Listing *listing, int line)
{
	const Ledger *ledger = listing->ledger;

	rows_text(rows, ledger_name(ledger, line));
	rows_text(rows,
			  line == listing->top ? NULL : share_name(ledger->tree, ledger_parent(ledger, line)));
	rows_integer(rows, ledger_depth(ledger, line) + listing->above);
}

void
rows_group(Rows *rows, JobGroup group)
{
	rows_text(rows, group.by == OPTION_PARTITION ? group.value : NULL);
	rows_text(rows, group.by == OPTION_QOS ? group.value : NULL);
}

void
rows_counted(Rows *rows, const Counted *resource, bool over_time)
{
	rows_text(rows, resource->name);
	rows_text(rows, unit_label(resource, over_time));
}

const char *
columns_around_group(const Question *question, const char *before, const char *after)
{
	return psprintf("%s %s %s", before,
					option_given(question, OPTION_BY) ? option(question, OPTION_BY) : "", after);
}
