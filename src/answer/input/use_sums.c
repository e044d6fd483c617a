/* What a survey adds up for efficiency. */
#include "answer/input/surveyor.h"

void
use_places(const Counting *counting, int places[USE_TIME])
{
	for (UseKind kind = 0; kind < USE_TIME; kind++)
	{
		const Counted *resource = counting_find(counting, use_names[kind]);

		places[kind] = resource ? (int) (resource - counting->items) : -1;
	}
}

void
add_run_use(const Surveyor *surveyor, const Judged *job, double part)
{
	TimelineState **sums = surveyor->survey->timelines + surveyor->plan.counting->count;
	Period run = {job->record->started, job->until};
	UseFigures rates[USE_KINDS];
	double held[USE_TIME];

	for (UseKind kind = 0; kind < USE_TIME; kind++)
		held[kind] =
			surveyor->use_places[kind] >= 0 ? job->amounts[surveyor->use_places[kind]] * part : NAN;
	run_use_rates(job->record, job->until, held, rates);
	timeline_add_run(sums[SUM_OF_LIMITS], job->key, run, rates[USE_TIME].allocated);
	for (UseKind kind = 0; kind < USE_KINDS; kind++)
	{
		if (rates[kind].measured == 0)
			continue;
		timeline_add_run(sums[SUMS_MEASURED + kind], job->key, run, rates[kind].measured);
		timeline_add_run(sums[SUMS_USED + kind], job->key, run, rates[kind].used);
	}
}
