#include "answer/starved.h"

#include "answer/standings.h"
#include "answer/study_figures.h"
#include "share/drf/claims.h"

/* Plain min and max are those of the default resource, unless it is named and has bounds of its own. */
static bool
has_plain_bounds(const Study *study)
{
	StoredQuotas quotas = share_tree_quotas(study->tree);
	bool is_plain = study->counting->count == 1 && study->counting->items->is_cpu;

	for (int i = 0; i < quotas.count && study->question->needs.resources; i++)
		is_plain &= strcmp((const char *) study->tree + quotas.items[i].resource, "cpu") != 0;
	return is_plain;
}

static void
add_dues(Dues *dues, const Study *study, const Books *books, bool together, const Counted *alone)
{
	const Claims *claims = claims_find(
		books, together, guarantee_is_additive(option(study->question, OPTION_GUARANTEE)));

	for (int i = 0; i < books->count; i++)
	{
		const Dimension *dimension = &books->dimensions[i];
		const Counted *resource = alone ? alone : counting_find(study->counting, dimension->name);

		*vector_push(*dues) =
			(Due){resource,
				  resource->name,
				  {books->ledger, dimension->amounts[JOBS_EXECUTING],
				   dimension->amounts[JOBS_QUEUED], .entitled = claims[i].entitled}};
	}
}

/* Billing and the like are compared with no other resource, and have no bounds. So each is shared out alone. */
Dues
dues_find(const Study *study, const JobGroup *group)
{
	const Question *question = study->question;
	Capacities capacities = study_capacities(study, group);
	JobStates states = question_states(question);
	bool together = option_is(question, OPTION_METHOD, "drf");
	Dues dues = {0};

	if (has_plain_bounds(study))
	{
		*vector_push(dues) = (Due){
			study->counting->items, NULL,
			share_entitle(study->tree, study_usage(study, *group, 0), capacities.amounts[0],
						  guarantee_is_additive(option(question, OPTION_GUARANTEE)), &states)};
		return dues;
	}

	Books books = books_at_present(study, *group, &capacities,
								   together ? TO_SHARE_TOGETHER : TO_SHARE_SEPARATELY);

	add_dues(&dues, study, &books, together, NULL);
	for (int i = 0; i < study->counting->count; i++)
	{
		const Counted *resource = &study->counting->items[i];

		if (resource->is_compared)
			continue;
		books = books_of_usage(study->tree, study_usage(study, *group, i), resource,
							   psprintf("%s_units", resource->name), capacities.amounts[i], &states,
							   TO_SHARE_TOGETHER);
		add_dues(&dues, study, &books, true, resource);
	}
	return dues;
}

ShareAlerts
dues_unmet(const Question *question, const Due *due, const char *under)
{
	AlertSettings settings = {.fraction = option_number(question, OPTION_FRACTION),
							  .depth = (int64) option_number(question, OPTION_DEPTH),
							  .under = under,
							  .resource = due->named};

	return share_alerts_among(due->entitlements, &settings);
}

int
dues_hidden(const Question *question, const Due *due, const char *under)
{
	if (!option_given(question, OPTION_DEPTH))
		return 0;

	AlertSettings settings = {.fraction = option_number(question, OPTION_FRACTION),
							  .depth = MAX_SHARE_DEPTH,
							  .under = under};
	ShareAlerts all = share_alerts_among(due->entitlements, &settings);
	double depth = option_number(question, OPTION_DEPTH);
	int hidden = 0;

	for (int i = 0; i < all.list.count; i++)
		hidden += ledger_depth(due->entitlements.ledger, all.list.items[i].share) > depth;
	return hidden;
}
