#include "share/factors.h"

/* What Fair Tree sorts siblings by. */
typedef struct Contender
{
	double quotient; /* weight over usage, which among siblings orders as LevelFS does */
	double weight;
	double usage;
	const char *name;
	bool user;
	bool tied; /* with whoever is walked just before it */
} Contender;

/* Compare a * b with c * d, all positive, without rounding. */
static int
compare_products(double a, double b, double c, double d)
{
	int ea, eb, ec, ed;

	a = frexp(a, &ea);
	b = frexp(b, &eb);
	c = frexp(c, &ec);
	d = frexp(d, &ed);

	/* Each product is now from 1/4 to 1, so a larger scale cannot change the answer. */
	a = ldexp(a, Max(Min(ea + eb - ec - ed, 3), -3));
	if (a * b != c * d)
		return three_way(a * b, c * d);
	return three_way(fma(a, b, -(a * b)), fma(c, d, -(c * d)));
}

/* By falling LevelFS. */
static int
compare_levels(const Contender *a, const Contender *b)
{
	if (a->quotient != b->quotient)
		return three_way(b->quotient, a->quotient);
	if (a->weight == 0 || b->weight == 0)
		return three_way(b->weight, a->weight);
	if (a->usage == 0 || b->usage == 0)
		return three_way(a->usage, b->usage);
	return compare_products(b->weight, a->usage, a->weight, b->usage);
}

static int
compare_contenders(const void *left, const void *right, void *contenders)
{
	const Contender *a = (Contender *) contenders + *(const int *) left;
	const Contender *b = (Contender *) contenders + *(const int *) right;
	int order = compare_levels(a, b);

	if (order != 0)
		return order;
	if (a->user != b->user)
		return three_way(b->user, a->user);
	return strcmp(a->name, b->name);
}

/* What a host's family adds up to, leaving out those that inherit. */
typedef struct FamilyTotal
{
	bool weighted;
	double usage;
} FamilyTotal;

struct Factoring
{
	const ShareTree *tree;
	FactorAlgorithm algorithm;
	double dampening;
	ShareFamilies families; /* in the last order, which is mostly the next one too */
	double *local;			/* each share's part of its family's weight */
	FamilyTotal *totals;	/* by host plus one */
	Contender *contenders;
	int *order;
	int users;
};

Factoring *
factoring_new(const ShareTree *tree, FactorAlgorithm algorithm, double dampening)
{
	Factoring *factoring = palloc(sizeof(Factoring));
	bool marked = false; /* some share is marked as a user. Else the leaves are the users */

	*factoring = (Factoring){
		.tree = tree,
		.algorithm = algorithm,
		.dampening = dampening,
		.families = share_families(tree),
		.local = new_array(double, tree->count),
		.totals = new_array(FamilyTotal, tree->count + 1),
		.contenders = new_array(Contender, tree->count),
		.order = new_array(int, tree->count),
	};
	for (int host = NO_SHARE; host < tree->count; host++)
		share_family_split(tree, share_family(&factoring->families, host), 1, factoring->local);
	for (int i = 0; i < tree->count; i++)
		marked |= tree->nodes[i].user;
	for (int i = 0; i < tree->count; i++)
	{
		const ShareNode *node = &tree->nodes[i];

		factoring->totals[node->host + 1].weighted |= factoring->local[i] > 0;
		factoring->contenders[i] =
			(Contender){.weight = node->inherit ? 1 : node->weight,
						.name = share_name(tree, i),
						.user = marked ? node->user : share_is_leaf(tree, i)};
		factoring->users += factoring->contenders[i].user;
	}
	return factoring;
}

/*
 * Walk by falling LevelFS and hand out places. As in Slurm's code, though not its manual, tied
 * accounts are not pooled: the first child of the later one just repeats the last rank.
 */
static void
rank_users(Factoring *factoring, ShareFactor *lines)
{
	const ShareTree *tree = factoring->tree;
	ShareFamilies *families = &factoring->families;
	Contender *contenders = factoring->contenders;
	int users = factoring->users, *order = factoring->order;

	for (int i = 0; i < tree->count; i++)
	{
		/* An inheriting user stands as an idle one does. */
		contenders[i].usage = tree->nodes[i].inherit ? 0 : lines[i].raw_usage;
		contenders[i].quotient =
			contenders[i].weight == 0 ? 0 : contenders[i].weight / contenders[i].usage;
	}
	share_families_sort(families, compare_contenders, contenders);
	for (int host = NO_SHARE; host < tree->count; host++)
	{
		ShareFamily family = share_family(families, host);

		for (int i = 0; i < family.count; i++)
		{
			Contender *own = &contenders[family.members[i]];

			if (i == 0)
				own->tied = host != NO_SHARE && contenders[host].tied;
			else
				own->tied = compare_levels(&contenders[family.members[i - 1]], own) == 0;
		}
	}

	int count = share_families_walk(families, order), rank = users, place = users;

	for (int i = 0; i < count; i++)
		if (contenders[order[i]].user)
		{
			rank = contenders[order[i]].tied ? rank : place;
			place--;
			lines[order[i]].factor = (double) rank / users;
		}
}

static double
part_or_zero(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

static void
fair_tree_line(ShareFactor *line, const ShareFactor *host, bool inherit, double local)
{
	line->norm_shares = inherit ? host->norm_shares : local;
	line->effective_usage = part_or_zero(line->raw_usage, host->raw_usage);
	if (!inherit)
		line->level_fs = local == 0 ? 0 : local / line->effective_usage;
}

static double
oblivious_usage(const ShareFactor *line, const ShareFactor *host, double local, double family_usage)
{
	if (line->norm_shares == 0 || line->raw_usage == 0 || host->effective_usage == 0)
		return line->norm_usage;

	double above = host->effective_usage / host->norm_shares;
	double here = line->raw_usage / family_usage / local;
	double exponent = log(above) * log(here) >= 0 ? 1 : 1 / (1 + pow(5 * log(above), 2));

	return line->norm_shares * above * pow(here, exponent);
}

static void
classic_line(ShareFactor *line, const ShareFactor *host, bool inherit, double local,
			 const FamilyTotal *family, FactorAlgorithm algorithm)
{
	line->norm_shares = host->norm_shares * (inherit ? 1 : local);
	if (isnan(host->norm_usage)) /* the root */
		line->effective_usage = line->norm_usage;
	else if (inherit || !family->weighted)
		line->effective_usage = host->effective_usage;
	else if (algorithm == CLASSIC)
		line->effective_usage =
			line->norm_usage + (host->effective_usage - line->norm_usage) * local;
	else
		line->effective_usage = oblivious_usage(line, host, local, family->usage);
}

static void
book_usage(Ledger *ledger, const ShareUsage *usage)
{
	UsageCursor cursor = usage_cursor(usage);

	for (int i = 0; i < usage->statuses; i++)
		if (!span_is(cursor.statuses[i], DEFAULT_STATUS))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("factors cannot be computed from usage with status %s",
						   quoted(cursor.statuses[i])),
					errhint("Use share_usage_agg(share, amount) over past usage."));
	ledger_book(ledger, 0, usage, NULL);
	ledger_refuse_negative(ledger, 0, "usage");
	ledger_roll_up(ledger, 0);
}

/* All but Fair Tree's factors. */
static void
fill_lines(Factoring *factoring, ShareFactor *lines, double total)
{
	const ShareTree *tree = factoring->tree;
	FactorAlgorithm algorithm = factoring->algorithm;
	FamilyTotal *totals = factoring->totals;
	const double *local = factoring->local;

	for (int host = NO_SHARE; host < tree->count; host++)
		totals[host + 1].usage = 0;
	for (int i = 0; i < tree->count; i++)
		totals[tree->nodes[i].host + 1].usage += tree->nodes[i].inherit ? 0 : lines[i].raw_usage;

	/* A sole top-level share is Slurm's root. Several have one above them that is not shown. */
	ShareFactor root = {algorithm == FAIR_TREE ? 0 : 1, total, NAN, 1, NAN, NAN};

	for (int i = 0; i < tree->count; i++)
	{
		const ShareNode *node = &tree->nodes[i];
		const ShareFactor *host = node->host == NO_SHARE ? &root : &lines[node->host];
		ShareFactor *line = &lines[i];

		CHECK_FOR_INTERRUPTS();
		line->norm_usage = part_or_zero(line->raw_usage, root.raw_usage);
		if (i == 0 && node->end == tree->count)
			*line = root;
		else if (algorithm == FAIR_TREE)
			fair_tree_line(line, host, node->inherit, local[i]);
		else
			classic_line(line, host, node->inherit, local[i], &totals[node->host + 1], algorithm);
		if (algorithm != FAIR_TREE)
			line->factor =
				line->norm_shares > 0
					? exp2(-line->effective_usage / line->norm_shares / factoring->dampening)
					: 0;
	}
}

void
factoring_update(Factoring *factoring, ShareFactor *lines, double total)
{
	CHECK_FOR_INTERRUPTS();
	if (factoring->algorithm == FAIR_TREE)
		rank_users(factoring, lines);
	else
		fill_lines(factoring, lines, total);
}

ShareFactors
share_factors_make(const ShareTree *tree, const ShareUsage *usage, FactorAlgorithm algorithm,
				   double dampening)
{
	Ledger *ledger = ledger_new(tree, 1);
	ExactSum all = {0};

	book_usage(ledger, usage);

	ShareFactor *lines = new_array(ShareFactor, ledger_lines(ledger));

	for (int line = 0; line < ledger_lines(ledger); line++)
	{
		CHECK_FOR_INTERRUPTS();
		lines[line] = share_factor_of_usage(exact_round(ledger_sums(ledger, line)));
	}
	for (int top = 0; top < tree->count; top = tree->nodes[top].end)
		exact_merge(&all, ledger_sums(ledger, top));
	ledger_drop_sums(ledger);

	double total = exact_round(&all);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	Factoring *factoring = factoring_new(tree, algorithm, dampening);

	fill_lines(factoring, lines, total);
	if (algorithm == FAIR_TREE)
		rank_users(factoring, lines);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return (ShareFactors){ledger, lines};
}
