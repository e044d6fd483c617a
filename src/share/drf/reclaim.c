/* What running jobs lack of their entitlement, and what they hold beyond it that others need. */
#include "share/drf/claims.h"

/* The arrays are by line and NO_SHARE. */
typedef struct Surplus
{
	const double *held; /* if all ran just what they are entitled to */
	double *own;		/* what its own jobs run beyond that */
	double *inside;		/* that, and what its children would need from it */
	double *needed;		/* from its host: within its max, and after what it keeps unused */
} Surplus;

static double *
own_entitlements(const Books *books, const Dimension *dimension, const Claims *claims)
{
	double *own = top_array(double, books->lines);

	for (int line = 0; line < books->lines; line++)
		if (!inherits(books, line))
		{
			own[line] += claims->entitled[line];
			own[host_of(books, line)] -= claims->entitled[line];
		}
	for (int line = 0; line < books->lines; line++)
		own[line] = books_rounded(dimension, own[line]);

	/* Who inherits at the top level is served first, from what is not kept. */
	own[NO_SHARE] =
		fmin(dimension->own[JOBS_EXECUTING][NO_SHARE] + dimension->own[JOBS_QUEUED][NO_SHARE],
			 dimension->capacity + own[NO_SHARE]);
	return own;
}

static double
unused_kept(const Books *books, const Dimension *dimension, const Surplus *surplus, int line)
{
	return line < books->tree->count ? fmax(dimension->kept[line] - surplus->held[line], 0) : 0;
}

static double
room_left(const Books *books, const Dimension *dimension, const Surplus *surplus, int line)
{
	return line < books->tree->count ? fmax(dimension->max[line] - surplus->held[line], 0)
									 : INFINITY;
}

static Surplus
find_surplus(const Books *books, const Dimension *dimension, const double *entitled)
{
	Surplus surplus = {books_held(books, dimension, entitled), top_array(double, books->lines),
					   top_array(double, books->lines), top_array(double, books->lines)};

	for (int line = books->lines - 1; line >= NO_SHARE; line--)
	{
		surplus.own[line] =
			books_rounded(dimension, dimension->own[JOBS_EXECUTING][line] - entitled[line]);
		surplus.inside[line] += surplus.own[line];
		surplus.needed[line] =
			fmin(surplus.inside[line], room_left(books, dimension, &surplus, line));
		surplus.needed[line] =
			fmax(surplus.needed[line] - unused_kept(books, dimension, &surplus, line), 0);
		if (line != NO_SHARE)
			surplus.inside[host_of(books, line)] += surplus.needed[line];
	}
	return surplus;
}

void
claims_settle(const Books *books, const Dimension *dimension, Claims *claims)
{
	const double *entitled = own_entitlements(books, dimension, claims);
	Surplus surplus = find_surplus(books, dimension, entitled);
	double *tolerated = top_array(double, books->lines); /* the fraction of what is needed inside */

	CHECK_FOR_INTERRUPTS();
	claims->owed = top_array(double, books->lines);
	claims->reclaim = top_array(double, books->lines);
	for (int line = NO_SHARE; line < books->lines; line++)
	{
		double spare =
			surplus.needed[line] * (line == NO_SHARE ? 1 : tolerated[host_of(books, line)]) +
			unused_kept(books, dimension, &surplus, line);

		tolerated[line] = spare < surplus.inside[line] ? spare / surplus.inside[line] : 1;
		claims->reclaim[line] = surplus.own[line] * (1 - tolerated[line]);
		claims->owed[line] =
			books_rounded(dimension, entitled[line] - dimension->own[JOBS_EXECUTING][line]);
	}
	for (int line = books->lines - 1; line >= 0; line--)
	{
		claims->owed[line] = books_rounded(dimension, claims->owed[line]);
		claims->reclaim[line] = books_rounded(dimension, claims->reclaim[line]);
		claims->owed[ledger_parent(books->ledger, line)] += claims->owed[line];
		claims->reclaim[ledger_parent(books->ledger, line)] += claims->reclaim[line];
	}
}
