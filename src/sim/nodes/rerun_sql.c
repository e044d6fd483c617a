/* The replay on nodes in SQL, and the search for weights that is made of such replays. */
#include "sim/nodes/schedule_sql.h"

#include "sim/nodes/rerun.h"
#include "sim/nodes/tune.h"

PG_FUNCTION_INFO_V1(schedule_replay);
Datum
schedule_replay(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 2))
		return (Datum) 0;

	Site *site = argument_site(fcinfo, argument_tree(fcinfo, 2), NULL, 0);
	Rerun rerun = rerun_jobs(site, NEVER);

	for (const NodeJob *job = rerun.jobs; job < rerun.jobs + rerun.count; job++)
	{
		bool started = job->start != NEVER;

		rows_text(rows, job->id);
		rows_text(rows, stored_part(site->set, job->stored, SHARED_SHARE));
		rows_text(rows, rerun_partition(job));
		rows_time(rows, site_time(site, job->job.submitted));
		rows_time(rows, site_time(site, job->start));
		rows_time(rows, site_time(site, started ? job->start + job->job.runtime : NEVER));
		rows_time(rows, job->stored->started);
		rows_allotments(rows, site->cluster, started ? job->allotments : NULL);
		rows_put(rows, BoolGetDatum(job->backfilled), true);
		rows_emit(rows);
	}
	return (Datum) 0;
}

void
rows_tuned(Rows *rows, const ShareTree *tree, const TunedShare *tuned, int share)
{
	rows_text(rows, share_name(tree, share));
	rows_float(rows, tree->nodes[share].weight);
	rows_float(rows, tuned[share].weight);
	rows_float(rows, tuned[share].target);
	rows_float(rows, tuned[share].delivered);
	rows_text(rows, tuned[share].limited_by);
	rows_text(rows, tuned[share].detail);
}

PG_FUNCTION_INFO_V1(schedule_tune);
Datum
schedule_tune(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 5))
		return (Datum) 0;

	const ShareTree *tree = argument_tree(fcinfo, 2);
	Tuning tuning = tune_weights(argument_site(fcinfo, tree, NULL, 0), argument_usage(fcinfo, 3),
								 argument_period(fcinfo, 4), ALWAYS_REPLAY);

	for (int share = 0; share < tree->count; share++)
	{
		rows_tuned(rows, tree, tuning.shares, share);
		rows_emit(rows);
	}
	return (Datum) 0;
}
