#include "answer/older_usage.h"

#include "sim/nodes/decay.h"

#define BATCH 20000

struct OlderUsage
{
	const Scheduling *scheduling;
	const JsonNode *options;
	double *usage;
	MemoryContext of_batch;
	void *builder;
	int count;
};

OlderUsage *
older_usage_new(const Scheduling *scheduling)
{
	if (scheduling->tree == NULL || scheduling->usage)
		return NULL;

	const JsonNode *options = json_parse_argument(span_copy(scheduling->options), "options");

	if (settings_from_options(options).priority.weights[TERM_FAIRSHARE] == 0)
		return NULL;

	OlderUsage *older = palloc(sizeof(OlderUsage));

	*older = (OlderUsage){scheduling, options, new_array(double, scheduling->tree->count),
						  scratch_context()};
	return older;
}

static void
count_batch(OlderUsage *older)
{
	const Scheduling *scheduling = older->scheduling;
	MemoryContext caller = MemoryContextSwitchTo(older->of_batch);

	if (older->count > 0)
		decay_add_own_past(site_open(scheduling->pool, schedule_jobs_build(older->builder),
									 scheduling->tree, NULL, older->options,
									 scheduling->question->now),
						   older->usage);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(older->of_batch);
	older->count = 0;
}

/* Its own id may be another's too. */
void
older_usage_add(OlderUsage *older, GivenJob job)
{
	if (older->count == 0)
	{
		MemoryContext caller = MemoryContextSwitchTo(older->of_batch);

		older->builder = schedule_jobs_builder();
		MemoryContextSwitchTo(caller);
	}
	job.id = span_of(psprintf("%d", ++older->count));
	schedule_jobs_add(older->builder, &job);
	if (older->count == BATCH)
		count_batch(older);
}

const double *
older_usage_finish(OlderUsage *older)
{
	count_batch(older);
	return older->usage;
}
