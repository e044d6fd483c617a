#include "answer/division.h"

#include "answer/study_figures.h"

Divider
divider_make(const Study *study, JobGroup group, const Capacities *capacities,
			 const Reserved *reserved)
{
	Divider divider = {study, capacities, group_fills_nodes(study, group)};

	for (int i = 0; i < study->counting->count; i++)
	{
		divider.used[i] = use_curve_of(study_timeline(study, group, i));
		if (reserved->timelines[i])
			divider.reserved[i] = use_curve_of(timeline_open(reserved->timelines[i]));
	}
	return divider;
}

/* Jobs may run on while their nodes count as down, so nothing less than 0 is idle. */
Division
divider_divide(const Divider *divider, int resource, Period during)
{
	const Supply *supply = divider->capacities->supplies[resource];
	const UseCurve *reserved = &divider->reserved[resource];
	double hours = seconds_between(during.start, during.end) / SECS_PER_HOUR;
	double given = divider->capacities->amounts[resource];
	SupplyParts parts =
		supply ? supply_during(supply, during) : (SupplyParts){given, NAN, NAN, given};
	Division division = {parts.total * hours,
						 parts.down * hours,
						 parts.planned_down * hours,
						 parts.up * hours,
						 use_curve_sum(&divider->used[resource], during) / SECS_PER_HOUR,
						 reserved->amounts ? use_curve_sum(reserved, during) / SECS_PER_HOUR : NAN,
						 NAN};

	if (divider->has_all_jobs && !isnan(division.up))
		division.idle = fmax(division.up - division.used - fmax(division.reserved, 0), 0);
	return division;
}

void
print_divisions(Reply *reply, const Study *study, JobGroup group, const Capacities *capacities,
				const Reserved *reserved)
{
	bool shows_use = !option_given(study->question, OPTION_UNDER);
	Reserved found = {0};

	if (!capacities_have_past(capacities))
		return;
	if (reserved == NULL && shows_use)
		found = reserved_find(study, group, capacities);

	Divider divider = divider_make(study, group, capacities, reserved ? reserved : &found);

	for (int i = 0; i < study->counting->count; i++)
		if (capacities->supplies[i])
		{
			Division division = divider_divide(&divider, i, study->during);

			print_sentence(reply,
						   division_words(&division, unit_label(&study->counting->items[i], true),
										  shows_use, plain_number));
		}
	print_sentence(reply, "");
}
