#include "share/division.h"

#include "common/exact_sum.h"

const char *const share_limit_names[] = {"weight", "demand", "max", "min", "priority"};

/* One division of the capacity. The arrays are by share. */
typedef struct CapacityDivision
{
	const ShareFamilies *families;
	const double *min;
	const double *max;
	bool additive;
	double *room;			/* the most that it can take */
	ShareLimit *room_limit; /* and why */
	double *given;
	ShareLimit *limited_by;
	double *levels; /* working space for one family */
	int *rising;
} CapacityDivision;

static double
guarantee_of(const CapacityDivision *division, int share)
{
	return Min(division->min[share], division->room[share]);
}

/* From the bottom up. On entry `room` holds what each share wants for itself. */
static void
find_room(CapacityDivision *division)
{
	const ShareTree *tree = division->families->tree;

	for (int share = 0; share < tree->count; share++)
		division->room_limit[share] = LIMIT_DEMAND;
	for (int share = tree->count - 1; share >= 0; share--)
	{
		const ShareNode *node = &tree->nodes[share];

		if (division->room[share] > division->max[share])
		{
			division->room[share] = division->max[share];
			division->room_limit[share] = LIMIT_MAX;
		}
		if (node->weight == 0 && division->room[share] > division->min[share])
		{
			division->room[share] = division->min[share];
			division->room_limit[share] = division->min[share] > 0 ? LIMIT_MIN : LIMIT_WEIGHT;
		}
		if (node->host == NO_SHARE)
			continue;
		division->room[node->host] += division->room[share];
		if (division->room_limit[share] != LIMIT_DEMAND)
			division->room_limit[node->host] = division->room_limit[share];
	}
}

/*
 * Within one priority, shares fill like vessels: at a common level each holds the level times its
 * weight, but no less than its guarantee and no more than its room.
 */
typedef struct LevelCurve
{
	double base; /* what it has beside that */
	double weight;
	double rises_at; /* levels */
	double full_at;
} LevelCurve;

static LevelCurve
curve_of(const CapacityDivision *division, int share)
{
	double guarantee = guarantee_of(division, share);
	double base = division->additive ? guarantee : 0;
	double weight = share_weight(division->families->tree, share);

	if (guarantee == division->room[share])
		return (LevelCurve){base, weight, 0, 0};
	return (LevelCurve){base, weight, (guarantee - base) / weight,
						(division->room[share] - base) / weight};
}

/* What the group takes beyond its guarantees. */
static double
taken_at(const CapacityDivision *division, ShareFamily group, double level)
{
	double taken = 0;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < group.count; i++)
	{
		int share = group.members[i];
		LevelCurve curve = curve_of(division, share);

		if (level >= curve.full_at)
			taken += division->room[share] - guarantee_of(division, share);
		else if (level > curve.rises_at)
			taken += curve.base + level * curve.weight - guarantee_of(division, share);
	}
	return taken;
}

#define ST_SORT sort_levels
#define ST_ELEMENT_TYPE double
#define ST_COMPARE(a, b) three_way(*(a), *(b))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The last level at which a curve starts or stops filling, and `rest` is not yet exceeded. */
static double
last_level(const CapacityDivision *division, ShareFamily group, double rest)
{
	double *levels = division->levels;
	int count = 1, low = 0;

	levels[0] = 0;
	for (int i = 0; i < group.count; i++)
	{
		LevelCurve curve = curve_of(division, group.members[i]);

		if (curve.rises_at > 0)
			levels[count++] = curve.rises_at;
		if (curve.full_at > 0 && isfinite(curve.full_at))
			levels[count++] = curve.full_at;
	}
	sort_levels(levels, count);
	while (count - low > 1)
	{
		int middle = (low + count) / 2;

		if (taken_at(division, group, levels[middle]) <= rest)
			low = middle;
		else
			count = middle;
	}
	return levels[low];
}

/* Hand `rest` to shares of one priority, and return what they leave. */
static double
fill_group(CapacityDivision *division, ShareFamily group, double rest)
{
	double level = last_level(division, group, rest);
	ShareFamily rising = {division->rising, 0};
	ExactSum pool = {0};

	exact_add(&pool, rest);
	for (int i = 0; i < group.count; i++)
	{
		int share = group.members[i];
		LevelCurve curve = curve_of(division, share);
		double guarantee = guarantee_of(division, share);

		if (level >= curve.full_at)
		{
			division->given[share] = division->room[share];
			exact_add(&pool, guarantee - division->room[share]);
		}
		else if (level >= curve.rises_at)
		{
			rising.members[rising.count++] = share;
			exact_add(&pool, guarantee - curve.base);
		}
	}

	double left = fmax(exact_round(&pool), 0);

	share_family_split(division->families->tree, rising, left, division->given);
	for (int i = 0; i < rising.count; i++)
	{
		int share = rising.members[i];
		double given = curve_of(division, share).base + division->given[share];

		division->given[share] =
			fmin(fmax(given, guarantee_of(division, share)), division->room[share]);
		division->limited_by[share] = LIMIT_WEIGHT;
	}
	return rising.count > 0 ? 0 : left;
}

/* The members from `start` on that have its priority. */
static ShareFamily
same_priority(const ShareTree *tree, ShareFamily family, int start)
{
	int64 priority = tree->nodes[family.members[start]].priority;
	int end = start + 1;

	while (end < family.count && tree->nodes[family.members[end]].priority == priority)
		end++;
	return (ShareFamily){family.members + start, end - start};
}

/* The family is sorted by falling priority. */
static void
divide_family(CapacityDivision *division, ShareFamily family, double amount)
{
	double guaranteed = 0;

	for (int i = 0; i < family.count; i++)
		guaranteed += guarantee_of(division, family.members[i]);
	if (isinf(guaranteed))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("the guarantees of \"%s\" and its siblings are out of range",
					   share_name(division->families->tree, family.members[0])));
	for (int i = 0; i < family.count; i++)
	{
		int share = family.members[i];
		double guarantee = guarantee_of(division, share);

		division->given[share] =
			guaranteed > amount ? proportion(amount, guarantee, guaranteed) : guarantee;
		division->limited_by[share] = guaranteed > 0 ? LIMIT_MIN : LIMIT_WEIGHT;
	}

	double rest = amount - guaranteed;

	for (int start = 0; start < family.count && amount > guaranteed;)
	{
		ShareFamily group = same_priority(division->families->tree, family, start);

		for (int i = 0; rest == 0 && i < group.count; i++)
			division->limited_by[group.members[i]] = LIMIT_PRIORITY;
		if (rest > 0)
			rest = fill_group(division, group, rest);
		start += group.count;
	}
	for (int i = 0; i < family.count; i++)
		if (division->given[family.members[i]] == division->room[family.members[i]])
			division->limited_by[family.members[i]] = division->room_limit[family.members[i]];
}

static void
want_all(const ShareTree *tree, double *room)
{
	for (int share = 0; share < tree->count; share++)
	{
		int wanting = tree->nodes[share].inherit ? tree->nodes[share].host : share;

		if (share_is_leaf(tree, share) && wanting != NO_SHARE)
			room[wanting] = INFINITY;
	}
}

void
share_divide(const DivisionRules *rules, double capacity, const double *own, double *given,
			 ShareLimit *limited_by)
{
	const ShareTree *tree = rules->families->tree;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	CapacityDivision division = {
		.families = rules->families,
		.min = rules->min,
		.max = rules->max,
		.additive = rules->additive,
		.room = new_array(double, tree->count),
		.room_limit = new_array(ShareLimit, tree->count),
		.given = given,
		.limited_by = limited_by,
		.levels = new_array(double, 2 * tree->count + 1),
		.rising = new_array(int, tree->count),
	};

	if (own)
		memcpy(division.room, own + 1, tree->count * sizeof(double));
	else
		want_all(tree, division.room);
	find_room(&division);
	for (int host = NO_SHARE; host < tree->count; host++)
	{
		double amount = host == NO_SHARE ? capacity : given[host];

		CHECK_FOR_INTERRUPTS();
		divide_family(&division, share_family(rules->families, host),
					  own ? fmax(amount - own[host + 1], 0) : amount);
	}
	share_sum_dissolved(tree, given);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static int
compare_priorities(const void *left, const void *right, void *nodes)
{
	int a = *(const int *) left, b = *(const int *) right;
	int order =
		three_way(((const ShareNode *) nodes)[b].priority, ((const ShareNode *) nodes)[a].priority);

	return order != 0 ? order : three_way(a, b);
}

ShareFamilies
share_families_by_priority(const ShareTree *tree)
{
	ShareFamilies families = share_families(tree);

	share_families_sort(&families, compare_priorities, unconstify(ShareNode *, &tree->nodes[0]));
	return families;
}
