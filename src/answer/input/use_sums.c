/* What a survey adds up for efficiency. */
#include "answer/input/surveyor.h"

void
use_places(const Counting *counting, int places[USE_TIME])
{
	for (UseKind kind = 0; kind < USE_TIME; kind++)
		places[kind] = counting_place(counting, use_names[kind]);
}

void
add_run_use(const Surveyor *surveyor, const Judged *job, double part)
{
	UseKind kinds = surveyor->question->needs.time_limits ? USE_KINDS : USE_TIME;
	Period run = {job->record->started, job->until};
	UseFigures rates[USE_KINDS];
	double held[USE_TIME];

	for (UseKind kind = 0; kind < USE_TIME; kind++)
		held[kind] =
			surveyor->use_places[kind] >= 0 ? job->amounts[surveyor->use_places[kind]] * part : NAN;

	int impossible = run_use_rates(job->record, job->until, held, rates);

	for (UseKind kind = 0; kind < kinds; kind++)
	{
		TimelineState **sums =
			surveyor->survey->timelines + place_of_sum(surveyor->plan.counting, kind, 0);

		if (kind == USE_TIME)
			timeline_add_run(sums[SUM_OF_LIMITS], job->key, run, rates[kind].allocated);
		if (impossible & 1 << kind)
			note(surveyor, job, ODD_IMPOSSIBLE_USE, use_names[kind]);
		if (rates[kind].measured == 0)
			continue;
		timeline_add_run(sums[SUM_MEASURED], job->key, run, rates[kind].measured);
		timeline_add_run(sums[SUM_USED], job->key, run, rates[kind].used);
		timeline_add_run(sums[SUM_UNUSED], job->key, run, rates[kind].unused);
	}
}
