#include "answer/shortfalls.h"

#include "common/display.h"
#include "share/alerts.h"

/* A shortfall is small if it is less than this part of the largest, or one cpu at most. */
#define SMALL_PART 0.01

#define MOST_LISTED 20

/* So few take no more room than the sentence that would stand for them. */
#define FEW 3

static int
compare_shortfalls(const void *left, const void *right, void *unused)
{
	const StarvedShare *a = left, *b = right;

	if (a->resource != b->resource)
		return strcmp(a->resource->name, b->resource->name);
	if (a->lacks != b->lacks)
		return three_way(b->lacks, a->lacks);
	return three_way(a->position, b->position);
}

static bool
is_small(const StarvedShare *shortfall, double largest)
{
	return shortfall->lacks < SMALL_PART * largest ||
		   (shortfall->resource->is_cpu && shortfall->lacks <= 1);
}

/* Those from `first` up to `end` are of one resource. Any that gets no line of its own is then no longer `is_told`. */
static void
print_resource(Reply *reply, StarvedShare *first, StarvedShare *end)
{
	const StarvedShare *largest_folded = NULL;
	int told = 0, listed = 0;
	double folded = 0;

	for (const StarvedShare *each = first; each < end; each++)
		told += each->is_told;
	for (StarvedShare *each = first; each < end; each++)
	{
		if (!each->is_told)
			continue;
		if (largest_folded == NULL && told - listed > FEW &&
			!option_given(reply->question, OPTION_ALL) &&
			(listed >= MOST_LISTED || is_small(each, first->lacks)))
			largest_folded = each;
		each->is_told = largest_folded == NULL;
		listed += each->is_told;
		if (each->is_told)
			print_sentence(reply, each->sentence);
		else
			folded += each->lacks;
	}
	if (largest_folded)
		print_sentence(
			reply,
			psprintf(
				"%d%s shares are starved, and lack %s in all and at most %s each. --all lists them.",
				told - listed, listed > 0 ? " more" : "", alert_amount(folded, first->noun),
				display_amount(largest_folded->lacks).text));
}

void
print_shortfalls(Reply *reply, StarvedShares shortfalls)
{
	if (shortfalls.count > 1)
		qsort_interruptible(shortfalls.items, shortfalls.count, sizeof(StarvedShare),
							compare_shortfalls, NULL);
	for (int first = 0, end = 0; first < shortfalls.count; first = end)
	{
		while (end < shortfalls.count &&
			   shortfalls.items[end].resource == shortfalls.items[first].resource)
			end++;
		print_resource(reply, shortfalls.items + first, shortfalls.items + end);
	}
}

void
print_blocked(Reply *reply, StarvedShares shortfalls)
{
	StringInfoData list;

	initStringInfo(&list);
	for (int i = 0; i < shortfalls.count; i++)
	{
		const StarvedShare *each = &shortfalls.items[i];

		if (each->is_told && each->blocked > 0)
			appendStringInfo(&list, "%s%s has %s", list.len > 0 ? ", " : "", each->name,
							 list.len == 0 || reply->counting->count > 1
								 ? alert_amount(each->blocked, each->noun)
								 : pstrdup(display_amount(each->blocked).text));
	}
	if (list.len > 0)
		print_note(
			reply,
			psprintf(
				"what is queued leaves out held, dependent and deferred jobs, which a report counts. In those, %s.",
				list.data));
}
