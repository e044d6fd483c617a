#include "share/drf/recipients.h"

#include "share/families.h"

/* Beyond these, rates would leave the range of a double. */
#define LEAST_WEIGHT 1e-30
#define LEAST_AMOUNT 1e-30
#define GREATEST_AMOUNT 1e30

static ResourceSet
needs_of(const Filling *filling, const Part *part)
{
	ResourceSet needs = 0;

	for (int resource = 0; resource < filling->count; resource++)
	{
		const Dimension *dimension = &filling->dimensions[resource];

		if (part->amounts[resource] / dimension->capacity > GREATEST_AMOUNT)
			ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
					errmsg("a demand of %s for \"%s\" is out of range",
						   float_text(part->amounts[resource]), dimension->name));
		if (part->amounts[resource] / dimension->capacity > LEAST_AMOUNT)
			needs |= RESOURCE_BIT(resource);
	}
	return needs;
}

/* A counting sort by host. */
static void
lay_out_parts(Filling *filling, int shares, Parts parts, Filled *filled)
{
	Recipient *recipients = filling->recipients;

	filling->parts = new_array(Growth, parts.count);
	for (int i = 0; i < parts.count; i++)
		recipients[parts.items[i].host].first_part++;
	for (int share = 0; share <= shares; share++)
		recipients[share].first_part += recipients[share - 1].first_part;
	for (int i = parts.count - 1; i >= 0; i--)
	{
		const Part *part = &parts.items[i];
		ResourceSet needs = needs_of(filling, part);

		CHECK_FOR_INTERRUPTS();
		filled[i] = (Filled){.fraction = needs == 0 ? 1 : 0, .bottleneck = -1};
		filling->parts[--recipients[part->host].first_part] =
			(Growth){&filled[i], part->amounts, part->host, part->queued, .needs = needs};
	}
}

/* A guarantee is cut to what the share could take, as in share/division.c. */
static void
set_gauges(const Filling *filling, const ShareTree *tree, int resource)
{
	const Dimension *dimension = &filling->dimensions[resource];
	double *room = top_array(double, tree->count);

	for (int share = tree->count - 1; share >= NO_SHARE; share--)
	{
		Recipient *recipient = &filling->recipients[share];

		CHECK_FOR_INTERRUPTS();
		if (recipient->gauges == NULL)
			continue;

		ResourceGauge *gauge = &recipient->gauges[resource];

		gauge->max = dimension->max[share] / dimension->capacity;
		gauge->kept = dimension->kept[share] / dimension->capacity;
		if (share == NO_SHARE)
			break;
		for (int i = recipient->first_part; i < recipient[1].first_part; i++)
			room[share] += filling->parts[i].amounts[resource];
		room[share] = fmin(room[share], dimension->max[share]);
		if (recipient->weight == 0)
			room[share] = fmin(room[share], dimension->min[share]);
		gauge->guarantee =
			fmax(fmin(dimension->min[share], room[share]) / dimension->capacity, gauge->kept);
		if (gauge->guarantee > 0)
			recipient->short_of |= RESOURCE_BIT(resource);
		if (gauge->kept > 0)
			recipient->covered |= RESOURCE_BIT(resource);
		recipient->keeps |= gauge->kept > 0;

		Recipient *host = &filling->recipients[recipient->host];

		room[recipient->host] += room[share];
		host->gauges[resource].held += gauge->kept;
		if (dimension->sets_min[share])
			host->family_mins |= RESOURCE_BIT(resource);
	}
	pfree(room + NO_SHARE);
}

static void
weigh_family(const Filling *filling, const ShareTree *tree, int host, ShareFamily family)
{
	double greatest = 0;

	if (family.count > 0)
		filling->recipients[host].siblings = siblings_new(family.count, 2 * filling->count);
	for (int i = 0; i < family.count; i++)
		greatest = fmax(greatest, share_weight(tree, family.members[i]));
	for (int i = 0; i < family.count; i++)
	{
		double weight = share_weight(tree, family.members[i]);

		filling->recipients[family.members[i]].weight =
			weight == 0 ? 0 : fmax(weight / greatest, LEAST_WEIGHT);
	}
}

Filling
recipients_set_up(const ShareTree *tree, const Dimension *dimensions, int count, Parts parts,
				  Filled *filled)
{
	Filling filling = {dimensions, count, .recipients = top_array(Recipient, tree->count + 1)};
	ShareFamilies families = share_families(tree);
	ResourceGauge *gauges = new_array(ResourceGauge, (size_t) (tree->count + 1) * count);
	double *rates = new_array(double, (size_t) tree->count * 2 * count);

	filling.recipients[NO_SHARE] = (Recipient){.gauges = gauges, .end = tree->count, .weight = 1};
	for (int share = 0; share < tree->count; share++)
	{
		const ShareNode *node = &tree->nodes[share];

		filling.recipients[share] = (Recipient){
			.sibling = {.rates = rates + (size_t) share * 2 * count},
			.gauges = node->inherit ? NULL : gauges + (size_t) (share + 1) * count,
			.host = node->host,
			.end = node->end,
			.priority = node->priority,
		};
	}
	for (int host = NO_SHARE; host < tree->count; host++)
	{
		CHECK_FOR_INTERRUPTS();
		weigh_family(&filling, tree, host, share_family(&families, host));
	}
	lay_out_parts(&filling, tree->count, parts, filled);
	for (int resource = 0; resource < count; resource++)
		set_gauges(&filling, tree, resource);
	return filling;
}
