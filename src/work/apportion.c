#include "work/apportion.h"

#include "common/memory.h"
#include "port/pg_bitutils.h"
#include "share/families.h"

/*
 * Weights become whole numbers whose sum has this many bits. That is exact unless they differ by
 * some forty powers of two, and then what is cut off is far below one unit of any total.
 */
#define WEIGHT_BITS 110

/* Rounding in a share's surplus must not pass for a fraction of a unit. */
#define SLACK 1e-9

typedef enum Urgency
{
	SHOULD_NOT_GET,
	MAY_GET,
	MUST_GET,
	URGENCIES,
} Urgency;

/* One part's claim to a unit beyond its whole ones. Higher goes first: urgency, then remainder. */
typedef struct UnitClaim
{
	int128 remainder;
	int index;
	Urgency urgency;
} UnitClaim;

static inline int
compare_claims(const UnitClaim *a, const UnitClaim *b)
{
	if (a->urgency != b->urgency)
		return three_way(b->urgency, a->urgency);
	if (a->remainder != b->remainder)
		return three_way(b->remainder, a->remainder);
	return three_way(a->index, b->index);
}

#define ST_SORT sort_claims
#define ST_ELEMENT_TYPE UnitClaim
#define ST_COMPARE compare_claims
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* Put the whole-number weights in the claims' remainders, and return their sum. */
static int128
scale_weights(const double *weights, int count, UnitClaim *claims)
{
	double largest = 0;
	int128 sum = 0;
	int exponent;

	for (int i = 0; i < count; i++)
		largest = Max(largest, weights[i]);
	frexp(largest, &exponent);
	for (int i = 0; i < count; i++)
	{
		claims[i] = (UnitClaim){
			(int128) ldexp(weights[i], WEIGHT_BITS - (int) pg_ceil_log2_32(count) - exponent), i};
		sum += claims[i].remainder;
	}
	return sum;
}

/*
 * total * weight / sum, leaving the remainder in *weight. The product may pass 128 bits, but after a
 * guess in floats what is left of it does not, so arithmetic that wraps gives that exactly.
 */
static uint64
whole_part(uint64 total, int128 *weight, int128 sum, double part)
{
	uint64 guess = (uint64) Min((double) total * part, (double) total);
	int128 left = (int128) ((uint128) *weight * total - (uint128) sum * guess);

	if (left < 0 || left >= sum)
	{
		int128 steps = left / sum - (left % sum < 0);

		guess += (uint64) steps;
		left -= steps * sum;
	}
	*weight = left;
	return guess;
}

/* Serve the best `spare` claims. Only those near the cut need sorting: bins decide the others. */
static void
serve_claims(UnitClaim *claims, int count, int spare, double sum, bool *served)
{
	int *bins = new_array(int, count), *sizes = new_array(int, count + 1), cut = count, near = 0;

	for (int i = 0; i < count; i++)
	{
		bins[i] =
			(int) ((claims[i].urgency + (double) claims[i].remainder / sum) / URGENCIES * count);
		sizes[bins[i]]++;
	}
	for (; cut > 0 && sizes[cut] <= spare; cut--)
		spare -= sizes[cut];
	for (int i = 0; i < count; i++)
		if (bins[i] > cut)
			served[i] = true;
		else if (bins[i] == cut)
			claims[near++] = claims[i];
	sort_claims(claims, near);
	for (int i = 0; i < spare; i++)
		served[claims[i].index] = true;
	pfree(bins);
	pfree(sizes);
}

/* By the fraction of a unit that a part lacks of its exact amount. */
static Urgency
urgency_of(double owed)
{
	if (owed < SLACK)
		return SHOULD_NOT_GET;
	return owed > 1 - SLACK ? MUST_GET : MAY_GET;
}

/*
 * Down a tree, roundings could add up. `surplus` is how far the total is above its exact amount,
 * and `surpluses`, if not NULL, gets the same for each part. A claim is served or passed over out of
 * turn if that keeps it within one unit of its exact amount, which can always be done.
 */
static bool
divide_units(uint64 total, double surplus, const double *weights, int count, uint64 *units,
			 double *surpluses)
{
	UnitClaim *claims = new_array(UnitClaim, count);
	int128 sum = scale_weights(weights, count, claims);
	bool *served = new_array(bool, count);
	uint64 spare = total;

	for (int i = 0; i < count && sum > 0; i++)
	{
		double part = (double) claims[i].remainder / (double) sum;

		CHECK_FOR_INTERRUPTS();
		units[i] = whole_part(total, &claims[i].remainder, sum, part);
		spare -= units[i];
		claims[i].urgency = claims[i].remainder > 0 ? MAY_GET : SHOULD_NOT_GET;
		if (surpluses == NULL)
			continue;

		double owed = (double) claims[i].remainder / (double) sum - surplus * part;

		if (claims[i].remainder > 0 && surplus != 0)
			claims[i].urgency = urgency_of(owed);
		surpluses[i] = -owed;
	}
	if (sum > 0 && spare > 0)
		serve_claims(claims, count, (int) spare, (double) sum, served);
	for (int i = 0; i < count; i++)
	{
		units[i] = sum > 0 ? units[i] + served[i] : 0;
		if (surpluses)
			surpluses[i] = sum > 0 ? surpluses[i] + served[i] : 0;
	}
	pfree(served);
	pfree(claims);
	return sum > 0 || total == 0;
}

/* A negative total is split as its size is. */
static uint64
size_of(int64 total)
{
	return total < 0 ? -(uint64) total : (uint64) total;
}

static void
restore_signs(int64 total, uint64 *units, int count)
{
	for (int i = 0; total < 0 && i < count; i++)
		units[i] = -units[i];
}

bool
apportion(int64 total, const double *weights, int count, int64 *units)
{
	bool taken = divide_units(size_of(total), 0, weights, count, (uint64 *) units, NULL);

	restore_signs(total, (uint64 *) units, count);
	return taken;
}

int64 *
apportion_tree(const ShareTree *tree, int64 total)
{
	ShareFamilies families = share_families(tree);
	uint64 *units = new_array(uint64, tree->count), *parts = new_array(uint64, tree->count);
	double *surpluses = new_array(double, tree->count),
		   *part_surpluses = new_array(double, tree->count);
	double *weights = new_array(double, tree->count);

	for (int host = NO_SHARE; host < tree->count; host++)
	{
		ShareFamily family = share_family(&families, host);
		bool top = host == NO_SHARE, may_keep = !top && family.count == 0;

		/* Shares that inherit draw on their host's own units. */
		for (int i = 0; i < family.count; i++)
		{
			weights[i] = share_weight(tree, family.members[i]);
			may_keep |= !top && tree->nodes[family.members[i]].inherit;
		}

		uint64 to_divide = top ? size_of(total) : units[host];
		double surplus = top ? 0 : surpluses[host];
		bool taken = divide_units(to_divide, surplus, weights, family.count, parts, part_surpluses);

		if (!taken && !may_keep)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("no share %s has a positive weight to take the units",
						   top ? "at the top level"
							   : psprintf("under \"%s\"", share_name(tree, host))));
		for (int i = 0; i < family.count; i++)
		{
			units[family.members[i]] = parts[i];
			surpluses[family.members[i]] = part_surpluses[i];
		}
	}
	for (int i = tree->count - 1; i >= 0; i--)
		if (tree->nodes[i].parent != tree->nodes[i].host)
			units[tree->nodes[i].parent] += units[i];
	restore_signs(total, units, tree->count);
	return (int64 *) units;
}
