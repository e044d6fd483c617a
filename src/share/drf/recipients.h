/*
 * The state of a filling: a recipient for each share that competes, and one for the top of the tree.
 * Amounts here are fractions of the capacity.
 */
#ifndef FAIRSHARE_SHARE_DRF_RECIPIENTS_H
#define FAIRSHARE_SHARE_DRF_RECIPIENTS_H

#include "share/drf/filling.h"
#include "share/drf/siblings.h"

/* One resource in one recipient. */
typedef struct ResourceGauge
{
	double guarantee;
	double kept;
	double max;
	double given;
	double held;	   /* its own, and what each child holds or, if that is more, keeps */
	double given_rate; /* these two for a unit of progress */
	double held_rate;
} ResourceGauge;

/* A part, and how far it has grown. */
typedef struct Growth
{
	Filled *filled;
	const double *amounts; /* as the books have them */
	int host;
	bool queued;
	bool growing;
	ResourceSet needs;
} Growth;

typedef struct Recipient
{
	Sibling sibling;		/* this comes first */
	SiblingQueue *siblings; /* its children, if it has any */
	ResourceGauge *gauges;	/* NULL for a share that inherits */
	int host;
	int end;		/* just past its subtree */
	int first_part; /* its own lie from here to the next recipient's */
	double weight;	/* over the greatest of its family */
	int64 priority;

	/* These sets only ever change one way. */
	ResourceSet full;		 /* at its max */
	ResourceSet covered;	 /* below what it keeps */
	ResourceSet short_of;	 /* below its guarantee */
	ResourceSet family_mins; /* those for which a child sets a min */
	bool keeps;

	bool within;   /* only parts within its guarantee grow */
	bool own_turn; /* its own parts grow, and its children wait */
	double pace; /* the progress that a unit of their fraction, or of its children's level, makes */
	double step; /* the progress until something happens; -1 if it has stopped */
	double slope; /* the level among its siblings that a unit of progress makes */
} Recipient;

typedef struct Filling
{
	const Dimension *dimensions;
	int count;
	bool additive;
	Recipient *recipients; /* by share, from NO_SHARE to one past the last */
	Growth *parts;		   /* in order of their hosts */
	int64 clock;
} Filling;

/* Empty, but for what is kept. */
extern Filling recipients_set_up(const ShareTree *tree, const Dimension *dimensions, int count,
								 Parts parts, Filled *filled);

#endif
