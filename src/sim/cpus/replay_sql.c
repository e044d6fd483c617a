/* workload in SQL: its aggregate, its rows and the replays. */
#include "sim/cpus/replay.h"

#include "common/aggregate_sql.h"
#include "share/share_sql.h"

VALUE_IO_FUNCTIONS(workload);

static const Workload *
argument_workload(FunctionCallInfo fcinfo)
{
	return value_from_datum(PG_GETARG_DATUM(0), &workload_type);
}

static double
seconds_or_nan(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NAN : interval_seconds(PG_GETARG_INTERVAL_P(number));
}

PG_FUNCTION_INFO_V1(workload_step);
Datum
workload_step(PG_FUNCTION_ARGS)
{
	enum
	{
		ID = 1,
		SUBMITTED,
		RUNTIME,
		ESTIMATE,
		CPUS,
		OWNER
	};
	void *builder = builder_argument(fcinfo, workload_builder);

	if (PG_ARGISNULL(ID))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a job has a NULL job_id"));
	workload_add(
		builder,
		&(JobRow){
			.id = PG_GETARG_INT64(ID),
			.submitted = PG_ARGISNULL(SUBMITTED) ? DT_NOEND : PG_GETARG_TIMESTAMPTZ(SUBMITTED),
			.runtime = seconds_or_nan(fcinfo, RUNTIME),
			.estimate = seconds_or_nan(fcinfo, ESTIMATE),
			.cpus = PG_ARGISNULL(CPUS) ? 0 : PG_GETARG_INT64(CPUS),
			.owner = argument_span(fcinfo, OWNER),
			.share = argument_span(fcinfo, PG_NARGS() - 1), /* without one, the owner */
		});
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(workload_final);
Datum
workload_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(workload_build(builder_argument(fcinfo, workload_builder)));
}

static void
rows_second(Rows *rows, const SimJob *job, int64 second)
{
	if (second != NEVER && second >= END_TIMESTAMP / USECS_PER_SEC)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("job " INT64_FORMAT " would end after the last timestamp", job->id));
	rows_time(rows, second == NEVER ? DT_NOEND : second * USECS_PER_SEC);
}

PG_FUNCTION_INFO_V1(workload_jobs);
Datum
workload_jobs(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const Workload *workload = argument_workload(fcinfo);
	WorkloadNames names = workload_names(workload);

	for (const SimJob *job = workload->jobs; job < workload->jobs + workload->count; job++)
	{
		rows_bigint(rows, job->id);
		rows_second(rows, job, job->submitted);
		rows_duration(rows, job->runtime * USECS_PER_SEC);
		rows_duration(rows, job->estimate * USECS_PER_SEC);
		rows_bigint(rows, job->cpus);
		rows_span(rows, names.owners[job->owner]);
		rows_span(rows, names.shares[job->share]);
		rows_emit(rows);
	}
	return (Datum) 0;
}

/* (workload, cpus, policy, options, tree) */
static Schedule
schedule_from_arguments(FunctionCallInfo fcinfo)
{
	const char *policy = argument_string(fcinfo, 2);

	return replay_run(argument_workload(fcinfo), argument_at_least(fcinfo, 1, "cpus", 1), policy,
					  argument_json(fcinfo, 3, psprintf("options of policy \"%s\"", policy)),
					  argument_tree(fcinfo, 4));
}

PG_FUNCTION_INFO_V1(workload_replay);
Datum
workload_replay(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, 3))
		return (Datum) 0;

	Schedule schedule = schedule_from_arguments(fcinfo);
	const Span *shares = workload_names(schedule.workload).shares;

	for (int i = 0; i < schedule.workload->count; i++)
	{
		const SimJob *job = &schedule.workload->jobs[i];
		int64 start = schedule.starts[i];

		rows_bigint(rows, job->id);
		rows_span(rows, shares[job->share]);
		rows_second(rows, job, job->submitted);
		rows_second(rows, job, start);
		rows_second(rows, job, start == NEVER ? NEVER : start + job->runtime);
		rows_bigint(rows, job->cpus);
		rows_put(rows, BoolGetDatum(schedule.backfilled[i]), true);
		rows_emit(rows);
	}
	return (Datum) 0;
}

static void
emit_summary(Rows *rows, Schedule schedule)
{
	ScheduleSummary summary = schedule_summarize(&schedule);

	rows_bigint(rows, summary.jobs);
	rows_bigint(rows, summary.unstarted);
	rows_float(rows, summary.mean_wait);
	rows_float(rows, summary.p95_wait);
	rows_float(rows, summary.max_wait);
	rows_float(rows, summary.bounded_slowdown);
	rows_float(rows, summary.utilization);
	rows_float(rows, summary.makespan);
	rows_emit(rows);
	schedule_free(&schedule);
}

PG_FUNCTION_INFO_V1(workload_summary);
Datum
workload_summary(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);

	if (arguments_given(fcinfo, 3))
		emit_summary(rows, schedule_from_arguments(fcinfo));
	return (Datum) 0;
}

/* The workload and the cpus are the first arguments. */
static Datum
emit_comparison(FunctionCallInfo fcinfo, Strings chosen, const ShareTree *tree)
{
	Rows *rows = rows_begin(fcinfo);

	if (!arguments_given(fcinfo, PG_NARGS() - 1))
		return (Datum) 0;

	const Workload *workload = argument_workload(fcinfo);
	int64 cpus = argument_at_least(fcinfo, 1, "cpus", 1);
	Strings policies = policies_or_all(chosen, tree != NULL);

	for (int i = 0; i < policies.count; i++)
	{
		rows_text(rows, policies.items[i]);
		emit_summary(rows, replay_run(workload, cpus, policies.items[i], NULL, tree));
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(workload_compare);
Datum
workload_compare(PG_FUNCTION_ARGS)
{
	return emit_comparison(fcinfo, argument_strings(fcinfo, 2), NULL);
}

PG_FUNCTION_INFO_V1(workload_compare_shares);
Datum
workload_compare_shares(PG_FUNCTION_ARGS)
{
	return emit_comparison(fcinfo, argument_strings(fcinfo, 3), argument_tree(fcinfo, 2));
}
