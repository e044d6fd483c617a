/* The sentences that set a page's groups against their pledges, the period before and each other. */
#include "page/findings.h"

#include "page/previous.h"
#include "sim/nodes/words.h"

/* Use within this of the pledge is not worth a word. */
#define NEAR_PLEDGE 0.1

/* The line that has the most of some measure, of those that have contended so far. */
typedef struct Greatest
{
	int line; /* NO_SHARE while there is none */
	double measure;
} Greatest;

#define NONE_YET ((Greatest){NO_SHARE})

/* Returns whether it is now the greatest. */
static bool
contend(Greatest *greatest, int line, double measure)
{
	if (isnan(measure) || (greatest->line != NO_SHARE && measure <= greatest->measure))
		return false;
	*greatest = (Greatest){line, measure};
	return true;
}

static int
group_line(const Outline *outline, int group)
{
	return outline->entries[outline->groups.items[group]].line;
}

static double
used_on_page(const Outline *outline, const PageTally *tally)
{
	return outline->under == NO_SHARE ? tally->all_used : tally->used[outline->under];
}

/* None if a name that the tree lacks has more, or nothing was used. */
static int
heaviest_group(const Outline *outline, const PageTally *tally)
{
	Greatest heaviest = NONE_YET;

	/* The first entry is the heaviest at the top level. */
	if (outline->groups.count < 2 || !figures_know(outline->figures, outline->entries[0].line) ||
		!(used_on_page(outline, tally) > 0))
		return NO_SHARE;
	for (int i = 0; i < outline->groups.count; i++)
		contend(&heaviest, group_line(outline, i), tally->used[group_line(outline, i)]);
	return heaviest.measure > 0 ? heaviest.line : NO_SHARE;
}

/* Where the cluster is not full, all may be under their pledges. This says how they stand to each other. */
static const char *
part_words(const Outline *outline, const PageTally *tally, int line)
{
	const Figures *figures = outline->figures;
	double percent = outline->under == NO_SHARE ? 100 : figures->percent[outline->under];
	const char *part = percent_words(tally->used[line] / used_on_page(outline, tally));

	if (figures->percent[line] > 0 && percent > 0)
		return psprintf("%s of that, for %s of the pledges", part,
						percent_words(figures->percent[line] / percent));
	return psprintf("%s of that", part);
}

void
say_heaviest(const Outline *outline, Sentences *summary)
{
	const Figures *figures = outline->figures;
	int line = heaviest_group(outline, figures->tallies);

	if (line != NO_SHARE)
		say(summary, "The most %s to %s: %s.", figures->subject->of_period ? "went" : "goes",
			spoken_name(figures, line), part_words(outline, figures->tallies, line));
}

/* Each is a line, or NO_SHARE. */
typedef struct Gaps
{
	int compared; /* how many; 0 if there is nothing to say */
	int over;	  /* the furthest from their pledges, if that is far */
	int under;
	int best; /* by use over pledge, and only where one of those two is missing */
	int worst;
} Gaps;

static Gaps
find_gaps(const Outline *outline, const PageTally *tally)
{
	Greatest over = NONE_YET, under = NONE_YET, best = NONE_YET, worst = NONE_YET;
	int compared = 0;

	for (int i = 0; i < outline->groups.count; i++)
	{
		int line = group_line(outline, i);
		double pledged = tally->pledged[line], gap = tally->used[line] - pledged;

		if (figures_inherit(outline->figures, line))
			continue;
		compared++;
		if (fabs(gap) > NEAR_PLEDGE * pledged)
			contend(gap > 0 ? &over : &under, line, fabs(gap));
		if (pledged > 0)
		{
			contend(&best, line, gap / pledged);
			contend(&worst, line, -gap / pledged);
		}
	}

	Gaps gaps = {0, NO_SHARE, NO_SHARE, NO_SHARE, NO_SHARE};

	if (compared < 2 || used_on_page(outline, tally) == 0)
		return gaps;
	gaps = (Gaps){compared, over.line, under.line, NO_SHARE, NO_SHARE};
	if ((over.line == NO_SHARE) == (under.line == NO_SHARE))
		return gaps;

	/* A large share may lack the most and still be the best served. Then the other end says more. */
	int named = over.line == NO_SHARE ? under.line : over.line;

	if (best.line != named && (over.line == NO_SHARE || worst.line == named))
		gaps.best = best.line;
	else if (worst.line != named)
		gaps.worst = worst.line;
	return gaps;
}

static void
say_gap(const Figures *figures, int line, Sentences *parts)
{
	const PageTally *tally = figures->tallies;

	if (line == NO_SHARE)
		return;

	double used = tally->used[line], pledged = tally->pledged[line];
	bool is_over = used > pledged;

	say(parts, "The largest %s is that of %s: %s %s %s its pledge of %s.",
		is_over ? "excess" : "shortfall", spoken_name(figures, line),
		number_words(fabs(used - pledged)), tally->unit, is_over ? "over" : "under",
		number_words(pledged));
}

static const char *
served_words(const Figures *figures, const PageTally *tally, int line, const char *how)
{
	return psprintf("%s served is %s, with %s of its pledge", how, spoken_name(figures, line),
					percent_words(tally->used[line] / tally->pledged[line]));
}

static void
say_gaps_of_one(const Outline *outline, Sentences *summary)
{
	const Figures *figures = outline->figures;
	const PageTally *tally = figures->tallies;
	Gaps gaps = find_gaps(outline, tally);
	Sentences parts = {0};

	if (gaps.best != NO_SHARE)
		say(&parts, "The %s.", served_words(figures, tally, gaps.best, "best"));
	say_gap(figures, gaps.over, &parts);
	say_gap(figures, gaps.under, &parts);
	if (gaps.worst != NO_SHARE)
		say(&parts, "The %s.", served_words(figures, tally, gaps.worst, "least"));
	if (parts.count > 0)
		say(summary, "%s", joined_words(&parts, " "));
	else if (gaps.compared > 0)
		say(summary, "All %s shares that are compared below are within %s of their pledges of %s.",
			number_words(gaps.compared), percent_words(NEAR_PLEDGE), tally->unit);
}

static void
say_furthest(const Figures *figures, const PageTally *tally, int line, Sentences *clauses)
{
	if (line != NO_SHARE)
		say(clauses, "%s is furthest %s its pledge (%s of %s)", spoken_name(figures, line),
			tally->used[line] > tally->pledged[line] ? "over" : "under",
			number_words(tally->used[line]), number_words(tally->pledged[line]));
}

/* One of several resources gets one sentence, which begins with its unit. */
static void
say_resource(const Outline *outline, const PageTally *tally, Sentences *summary)
{
	const Figures *figures = outline->figures;
	int heaviest = heaviest_group(outline, tally);
	Gaps gaps = find_gaps(outline, tally);
	Sentences clauses = {0};

	if (heaviest != NO_SHARE)
		say(&clauses, "the most %s to %s (%s)", figures->subject->of_period ? "went" : "goes",
			spoken_name(figures, heaviest), part_words(outline, tally, heaviest));
	if (gaps.best != NO_SHARE)
		say(&clauses, "the %s", served_words(figures, tally, gaps.best, "best"));
	say_furthest(figures, tally, gaps.over, &clauses);
	say_furthest(figures, tally, gaps.under, &clauses);
	if (gaps.worst != NO_SHARE)
		say(&clauses, "the %s", served_words(figures, tally, gaps.worst, "least"));
	if (gaps.compared > 0 && gaps.over == NO_SHARE && gaps.under == NO_SHARE)
		say(&clauses, "all %s shares are within %s of their pledges", number_words(gaps.compared),
			percent_words(NEAR_PLEDGE));
	if (clauses.count > 0)
		say(summary, "%s: %s.", capitalized(tally->unit), joined_words(&clauses, "; "));
}

void
say_gaps(const Outline *outline, Sentences *summary)
{
	if (outline->figures->subject->count == 1)
		return say_gaps_of_one(outline, summary);
	tallies_foreach(tally, outline->figures)
		say_resource(outline, tally, summary);
}

static UseChange
change_on_page(const Outline *outline, const PageTally *tally)
{
	return (UseChange){tally->unit, used_on_page(outline, tally),
					   outline->under == NO_SHARE ? tally->resource->all_previous
												  : tally->previous[outline->under]};
}

/* A rise is a `sign` of 1, and a fall one of -1. Resources are compared by their parts of the page's use. */
static void
say_mover(const Outline *outline, int sign, Sentences *clauses)
{
	Greatest mover = NONE_YET;
	const PageTally *moved = NULL;

	tallies_foreach(tally, outline->figures)
	{
		UseChange whole = change_on_page(outline, tally);

		for (int i = 0; i < outline->groups.count; i++)
		{
			int line = group_line(outline, i);
			double change = sign * (tally->used[line] - tally->previous[line]);

			if (change > 0 && contend(&mover, line, change / fmax(whole.used, whole.previous)))
				moved = tally;
		}
	}
	if (moved)
		say(clauses, "%s most for %s, by %s %s", sign > 0 ? "rose" : "fell",
			spoken_name(outline->figures, mover.line),
			number_words(fabs(moved->used[mover.line] - moved->previous[mover.line])), moved->unit);
}

void
say_change(const Outline *outline, Sentences *summary)
{
	const PageSubject *subject = outline->figures->subject;
	UseChange changes[MAX_PAGE_RESOURCES] = {0};
	Sentences movers = {0};

	if (period_is_empty(subject->compared))
		return;
	for (int i = 0; i < subject->count; i++)
		changes[i] = change_on_page(outline, &outline->figures->tallies[i]);
	if (outline->groups.count > 1)
	{
		say_mover(outline, 1, &movers);
		say_mover(outline, -1, &movers);
	}
	say(summary, "%s%s",
		change_words(changes, subject->count, subject->compared, subject->frame.zone, number_words),
		movers.count > 0 ? psprintf(" It %s.", joined_words(&movers, ", and ")) : "");
}

/* A branch has all the waste of those below it, so only the page's last level competes. */
static int
most_wasteful(const Outline *outline, const PageTally *tally)
{
	Greatest most = NONE_YET;

	for (int i = 0; i < outline->count && tally->efficiencies; i++)
		if (outline->entries[i].end == i + 1)
			contend(&most, outline->entries[i].line,
					use_unused(tally->efficiencies[outline->entries[i].line]));
	return most.measure > 0 ? most.line : NO_SHARE;
}

void
say_waste(const Outline *outline, Sentences *summary)
{
	Sentences parts = {0};

	tallies_foreach(tally, outline->figures)
	{
		int line = most_wasteful(outline, tally);

		if (line == NO_SHARE)
			continue;

		UseFigures figures = tally->efficiencies[line];

		say(&parts, "%s (%s %s held and not used, or %s of those measured)",
			spoken_name(outline->figures, line), number_words(use_unused(figures)), tally->unit,
			percent_words(figures.unused / figures.measured));
	}
	if (parts.count > 0)
		say(summary, "The largest waste is that of %s.", list_in_words(parts.items, parts.count));
}

static void
say_longest_part(const Outline *outline, Sentences *summary)
{
	const PageSubject *subject = outline->figures->subject;
	Greatest longest = NONE_YET; /* its line is a place among the parts */
	int count = 0;

	for (int i = 0; i < subject->wait_parts.count; i++)
		if (outline_has_part(outline, &subject->wait_parts.items[i]))
		{
			count++;
			contend(&longest, i, subject->wait_parts.items[i].waits.mean);
		}
	if (count < 2 || !(longest.measure > 0))
		return;

	const PageWaitPart *part = &subject->wait_parts.items[longest.line];
	const char *when = "";

	if (!period_is_empty(part->during))
		when = psprintf(" %s", uncapitalized(period_words(part->during, subject->frame.zone)));
	say(summary, "Waits were longest%s%s: %s on average.",
		part->size ? psprintf(" for jobs of %s", part->size) : "", when,
		seconds_words(longest.measure));
}

void
say_longest_waits(const Outline *outline, Sentences *summary)
{
	const Figures *figures = outline->figures;
	Greatest longest = NONE_YET;

	for (int i = 0; i < outline->groups.count && figures->waits; i++)
		if (figures->waits[group_line(outline, i)])
			contend(&longest, group_line(outline, i), figures->waits[group_line(outline, i)]->mean);
	if (figures->waits && outline->groups.count > 1 && longest.measure > 0)
		say(summary, "The longest waits were those of %s: %s on average, for %s.",
			spoken_name(figures, longest.line), seconds_words(longest.measure),
			count_words(figures->waits[longest.line]->jobs, "job"));
	say_longest_part(outline, summary);
}
