#include "share/drf/standing.h"

#include "share/families.h"

/* Siblings go next by these, and then by name. */
typedef struct StandingKey
{
	bool competes; /* who inherits goes first */
	double level;
	double weighted_share;
	const char *name;
} StandingKey;

/* A share may take what it keeps unused, and what its host may, within its own max. */
static void
find_room(const Books *books, const Dimension *dimension, double *borrowed, double *available)
{
	const double *held = books_held(books, dimension, dimension->own[JOBS_EXECUTING]);

	available[NO_SHARE] = dimension->capacity - held[NO_SHARE];
	for (int line = 0; line < books->lines; line++)
	{
		available[line] = available[host_of(books, line)];
		borrowed[line] = dimension->amounts[JOBS_EXECUTING][line];
		if (line >= books->tree->count || inherits(books, line))
			continue;
		available[line] = fmin(available[line] + fmax(dimension->kept[line] - held[line], 0),
							   dimension->max[line] - held[line]);
		borrowed[line] = books_rounded(dimension, held[line] - dimension->min[line]);
	}
	for (int line = 0; line < books->lines; line++)
		available[line] = books_rounded(dimension, available[line]);
}

/* Dividing by the weight first ties the shares that share_report ties. */
static void
find_level(const Books *books, Standing *standing, int line, bool additive)
{
	bool competes = line < books->tree->count && !inherits(books, line);
	double weight = competes ? books->tree->nodes[line].weight : 1, borrowing = 0;
	double weighted_share = weight == 0 ? INFINITY : 0;

	standing->dominant[line] = -1;
	for (int resource = 0; resource < books->count; resource++)
	{
		const Dimension *dimension = &books->dimensions[resource];
		double executing = dimension->amounts[JOBS_EXECUTING][line],
			   borrowed = standing->borrowed[resource][line];

		if (executing / dimension->capacity > standing->dominant_share[line])
		{
			standing->dominant[line] = resource;
			standing->dominant_share[line] = executing / dimension->capacity;
		}
		if (executing > 0 && competes)
			weighted_share = fmax(weighted_share, executing / weight / dimension->capacity);
		if (borrowed > 0 && competes)
			borrowing = fmax(borrowing, borrowed / weight / dimension->capacity);
	}
	standing->weighted_share[line] = weighted_share;
	if (competes)
		standing->level[line] = additive ? borrowing : weighted_share;
	else
		standing->level[line] = NAN;
}

static int
compare_keys(const void *left, const void *right, void *keys)
{
	const StandingKey *a = (StandingKey *) keys + *(const int *) left,
					  *b = (StandingKey *) keys + *(const int *) right;

	if (a->competes != b->competes)
		return three_way(a->competes, b->competes);
	if (a->level != b->level)
		return three_way(a->level, b->level);
	if (a->weighted_share != b->weighted_share)
		return three_way(a->weighted_share, b->weighted_share);
	return strcmp(a->name, b->name);
}

void
standing_rank(const ShareTree *tree, const Standing *standing)
{
	StandingKey *keys = new_array(StandingKey, tree->count);
	ShareFamilies families = share_families(tree);

	for (int share = 0; share < tree->count; share++)
	{
		bool competes = !isnan(standing->level[share]);

		keys[share] =
			(StandingKey){competes, competes ? standing->level[share] : 0,
						  competes ? standing->weighted_share[share] : 0, share_name(tree, share)};
	}
	share_families_sort(&families, compare_keys, keys);
	share_families_rank(&families, standing->rank);
	pfree(keys);
}

Standing
standing_find(const Books *books, bool additive)
{
	Standing standing = {
		.borrowed = new_array(double *, books->count),
		.available = new_array(double *, books->count),
		.dominant = new_array(int, books->lines),
		.dominant_share = new_array(double, books->lines),
		.level = new_array(double, books->lines),
		.weighted_share = new_array(double, books->lines),
		.rank = new_array(int, books->lines),
	};

	for (int resource = 0; resource < books->count; resource++)
	{
		CHECK_FOR_INTERRUPTS();
		standing.borrowed[resource] = new_array(double, books->lines);
		standing.available[resource] = top_array(double, books->lines);
		find_room(books, &books->dimensions[resource], standing.borrowed[resource],
				  standing.available[resource]);
	}
	for (int line = 0; line < books->lines; line++)
	{
		CHECK_FOR_INTERRUPTS();
		find_level(books, &standing, line, additive);
	}
	standing_rank(books->tree, &standing);
	return standing;
}
