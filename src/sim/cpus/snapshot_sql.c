/* cpu_snapshot in SQL. */
#include "sim/cpus/snapshot.h"

#include "common/aggregate_sql.h"
#include "common/arguments_sql.h"
#include "common/rows_sql.h"

VALUE_IO_FUNCTIONS(cpu_snapshot);

static const Timetable *
argument_timetable(FunctionCallInfo fcinfo)
{
	return value_prepared(fcinfo, &cpu_snapshot_type, snapshot_open);
}

PG_FUNCTION_INFO_V1(cpu_snapshot_step);
Datum
cpu_snapshot_step(PG_FUNCTION_ARGS)
{
	void *builder = builder_argument(fcinfo, snapshot_builder);

	if (!PG_ARGISNULL(1) && !PG_ARGISNULL(3))
		snapshot_add(builder, argument_run(fcinfo, 1, NO_PERIOD_ARGUMENT, (Span){0}),
					 PG_GETARG_INT64(3));
	PG_RETURN_POINTER(builder);
}

PG_FUNCTION_INFO_V1(cpu_snapshot_final);
Datum
cpu_snapshot_final(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(snapshot_build(builder_argument(fcinfo, snapshot_builder)));
}

PG_FUNCTION_INFO_V1(cpu_snapshot_slices);
Datum
cpu_snapshot_slices(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const CpuSnapshot *snapshot = value_from_datum(PG_GETARG_DATUM(0), &cpu_snapshot_type);
	int count = snapshot_count(snapshot);

	/* The idle time after the last run is no slice. */
	for (int i = 0; i < count && (i + 1 < count || snapshot->slices[i].cpus > 0); i++)
	{
		rows_time(rows, snapshot->slices[i].start);
		rows_time(rows, i + 1 < count ? snapshot->slices[i + 1].start : DT_NOEND);
		rows_bigint(rows, snapshot->slices[i].cpus);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(cpu_snapshot_free);
Datum
cpu_snapshot_free(PG_FUNCTION_ARGS)
{
	Opening at = timetable_earliest(argument_timetable(fcinfo), PG_GETARG_TIMESTAMPTZ(2),
									PG_INT64_MAX, 0, NEVER);

	PG_RETURN_INT64(argument_at_least(fcinfo, 1, "capacity", 0) - at.held);
}

PG_FUNCTION_INFO_V1(cpu_snapshot_earliest);
Datum
cpu_snapshot_earliest(PG_FUNCTION_ARGS)
{
	int64 most =
		argument_at_least(fcinfo, 1, "capacity", 0) - argument_at_least(fcinfo, 2, "cpus", 1);
	double duration = rint(argument_seconds(fcinfo, 3, "duration") * USECS_PER_SEC);
	Opening opening =
		timetable_earliest(argument_timetable(fcinfo), PG_GETARG_TIMESTAMPTZ(4), most,
						   FLOAT8_FITS_IN_INT64(duration) ? (int64) duration : PG_INT64_MAX, NEVER);

	if (opening.start == NEVER)
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(opening.start);
}
