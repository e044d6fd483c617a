#include "share/drf/claims.h"

#include "share/drf/filling.h"

typedef struct Claimant
{
	const Books *books;
	ShareFamilies families;
	bool additive;
	Claims *claims;
} Claimant;

/* `own` is by share and NO_SHARE, or NULL for every leaf to want all. */
static void
divide(const Claimant *claimant, const Dimension *dimension, const double *own, double *given,
	   ShareLimit *limited_by)
{
	DivisionRules rules = {&claimant->families, dimension->min, dimension->max, claimant->additive};

	share_divide(&rules, dimension->capacity, own ? own + NO_SHARE : NULL, given, limited_by);
}

/* Each share's part of one resource: its own, with all below. */
static void
sum_filled(const Books *books, Parts parts, const Filled *filled, int resource, double *given)
{
	const ShareTree *tree = books->tree;

	memset(given, 0, tree->count * sizeof(double));
	for (int i = 0; i < parts.count; i++)
		if (parts.items[i].host != NO_SHARE)
			given[parts.items[i].host] += filled[i].fraction * parts.items[i].amounts[resource];
	for (int share = tree->count - 1; share >= 0; share--)
		if (tree->nodes[share].parent != NO_SHARE)
			given[tree->nodes[share].parent] += given[share];
}

/* Whether any of the family competes, and does not just inherit. */
static bool
has_competitors(const Books *books, ShareFamily family)
{
	for (int i = 0; i < family.count; i++)
		if (!inherits(books, family.members[i]))
			return true;
	return false;
}

/* Only a filling knows of what is kept. `own` is as for divide(). */
static void
fill_alone(const Claimant *claimant, const Dimension *dimension, const double *own, double *given)
{
	const Books *books = claimant->books;
	double endless = dimension->capacity;
	Parts parts = {0};

	for (int share = 0; share < books->tree->count; share++)
		endless += dimension->min[share];
	for (int share = own ? NO_SHARE : 0; share < books->tree->count; share++)
		if (own)
			*vector_push(parts) =
				(Part){share, share, .amounts = unconstify(double *, &own[share])};
		else if (!inherits(books, share) &&
				 !has_competitors(books, share_family(&claimant->families, share)))
			*vector_push(parts) = (Part){share, share, .amounts = &endless};
	sum_filled(books, parts, fill_together(books->tree, dimension, 1, parts, claimant->additive), 0,
			   given);
}

static Claims
claim_alone(const Claimant *claimant, const Dimension *dimension, bool entitle)
{
	const Books *books = claimant->books;
	Claims claims = {
		.demand = new_array(double, books->lines),
		.steady = new_array(double, books->lines),
		.entitled = new_array(double, books->lines),
		.limited_by = new_array(ShareLimit, books->lines),
		.bottleneck = new_array(int, books->lines),
	};
	double *own = top_array(double, books->lines);

	for (int line = NO_SHARE; line < books->lines; line++)
		own[line] = dimension->own[JOBS_EXECUTING][line] + dimension->own[JOBS_QUEUED][line];
	for (int line = 0; line < books->lines; line++)
	{
		claims.demand[line] = books_rounded(dimension, dimension->amounts[JOBS_EXECUTING][line] +
														   dimension->amounts[JOBS_QUEUED][line]);
		claims.bottleneck[line] = (int) (dimension - books->dimensions);
	}
	divide(claimant, dimension, NULL, claims.steady, claims.limited_by);
	if (dimension->any_kept)
		fill_alone(claimant, dimension, NULL, claims.steady);
	if (entitle)
		divide(claimant, dimension, own, claims.entitled, claims.limited_by);
	if (entitle && dimension->any_kept)
		fill_alone(claimant, dimension, own, claims.entitled);
	return claims;
}

static bool
stopped_later(const Filled *a, const Filled *b)
{
	if (b == NULL)
		return true;
	if (a->stopped_at != b->stopped_at)
		return a->stopped_at > b->stopped_at;
	return a->bottleneck < b->bottleneck;
}

/* Of the parts at or below each share that want the resource, the last to stop tells why. */
static void
find_bottlenecks(const Books *books, const Filled *filled, int resource, int *bottleneck)
{
	const ShareTree *tree = books->tree;
	const Filled **last = top_array(const Filled *, tree->count);

	for (int i = 0; i < books->parts.count; i++)
	{
		const Part *part = &books->parts.items[i];

		if (part->amounts[resource] > 0 && filled[i].bottleneck >= 0 &&
			stopped_later(&filled[i], last[part->line]))
			last[part->line] = &filled[i];
	}
	for (int share = tree->count - 1; share >= 0; share--)
	{
		int parent = tree->nodes[share].parent;

		if (last[share] == NULL)
			continue;
		bottleneck[share] = last[share]->bottleneck;
		if (stopped_later(last[share], last[parent]))
			last[parent] = last[share];
	}
}

/* What holds each share back in one resource, if only the parts that this stopped wanted more of it. */
static ShareLimit *
judge_bottleneck(const Claimant *claimant, const Filled *filled, int resource)
{
	const Books *books = claimant->books;
	const Dimension *dimension = &books->dimensions[resource];
	const double *entitled = claimant->claims[resource].entitled;
	double *own = top_array(double, books->lines), *given = new_array(double, books->lines);
	ShareLimit *limits = new_array(ShareLimit, books->lines);

	for (int i = 0; i < books->parts.count; i++)
		own[books->parts.items[i].host] +=
			books->parts.items[i].amounts[resource] *
			(filled[i].bottleneck == resource ? 1 : filled[i].fraction);
	divide(claimant, dimension, own, given, limits);
	for (int share = 0; share < books->tree->count; share++)
		if (books_rounded(dimension, dimension->max[share] - entitled[share]) == 0 &&
			limits[share] != LIMIT_MIN)
			limits[share] = LIMIT_MAX;
		else if (limits[share] == LIMIT_DEMAND ||
				 books_rounded(dimension, fabs(entitled[share] - given[share])) > 0)
			limits[share] = books->tree->nodes[share].weight == 0 && dimension->min[share] > 0
								? LIMIT_MIN
								: LIMIT_WEIGHT;
	return limits;
}

static void
claim_together(const Claimant *claimant)
{
	const Books *books = claimant->books;
	const Filled *filled = fill_together(books->tree, books->dimensions, books->count, books->parts,
										 claimant->additive);
	ShareLimit *limits[MAX_CAPACITY_RESOURCES];

	for (int resource = 0; resource < books->count; resource++)
	{
		CHECK_FOR_INTERRUPTS();
		sum_filled(books, books->parts, filled, resource, claimant->claims[resource].entitled);
		find_bottlenecks(books, filled, resource, claimant->claims[resource].bottleneck);
		limits[resource] = judge_bottleneck(claimant, filled, resource);
	}
	for (Claims *claims = claimant->claims; claims < claimant->claims + books->count; claims++)
		for (int share = 0; share < books->tree->count; share++)
			claims->limited_by[share] = limits[claims->bottleneck[share]][share];
}

static void
finish(const Books *books, const Dimension *dimension, Claims *claims)
{
	for (int line = 0; line < books->lines; line++)
	{
		claims->steady[line] = books_rounded(dimension, claims->steady[line]);
		claims->entitled[line] = books_rounded(dimension, claims->entitled[line]);
		if (claims->demand[line] - claims->entitled[line] <=
			ROUNDING * fmin(dimension->capacity, 1e3 * claims->demand[line]))
		{
			claims->entitled[line] = claims->demand[line];
			claims->limited_by[line] = LIMIT_DEMAND;
			claims->bottleneck[line] = -1;
		}
		else if (inherits(books, line))
			claims->limited_by[line] = LIMIT_WEIGHT;
	}
	claims_settle(books, dimension, claims);
}

Claims *
claims_find(const Books *books, bool together, bool additive)
{
	Claimant claimant = {books, share_families_by_priority(books->tree), additive,
						 new_array(Claims, books->count)};

	for (int resource = 0; resource < books->count; resource++)
		claimant.claims[resource] = claim_alone(&claimant, &books->dimensions[resource], !together);
	if (together)
		claim_together(&claimant);
	for (int resource = 0; resource < books->count; resource++)
		finish(books, &books->dimensions[resource], &claimant.claims[resource]);
	return claimant.claims;
}
