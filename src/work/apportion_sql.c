/* share_apportion, a window function over the whole partition, and share_tree_apportion. */
#include "share/share_sql.h"

#include "windowapi.h"
#include "work/apportion.h"

#define MAX_APPORTIONED_ROWS 12000000

typedef struct Apportionment
{
	int64 total;
	int64 *units;
	bool *missing; /* the weight or the total is NULL */
	bool total_missing;
} Apportionment;

static void
apportion_partition(WindowObject window, Apportionment *result)
{
	int64 count = WinGetPartitionRowCount(window);

	if (count > MAX_APPORTIONED_ROWS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("at most %d rows can share one total", MAX_APPORTIONED_ROWS));

	double *weights = new_array(double, count);

	/* These last as long as the partition does. */
	result->units = MemoryContextAllocZero(GetMemoryChunkContext(result),
										   count * (sizeof(int64) + sizeof(bool)));
	result->missing = (bool *) (result->units + count);
	for (int i = 0; i < count; i++)
	{
		Datum weight = WinGetFuncArgInPartition(window, 1, i, WINDOW_SEEK_HEAD, false,
												&result->missing[i], NULL);

		weights[i] = result->missing[i] ? 0 : checked_amount(DatumGetFloat8(weight), "a weight");
	}
	if (!result->total_missing && !apportion(result->total, weights, (int) count, result->units))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("no row has a positive weight to take the total " INT64_FORMAT, result->total));
	pfree(weights);
}

PG_FUNCTION_INFO_V1(share_apportion);
Datum
share_apportion(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Apportionment *result = WinGetPartitionLocalMemory(window, sizeof(Apportionment));
	int64 row = WinGetCurrentPosition(window);
	bool isnull;
	int64 total = DatumGetInt64(WinGetFuncArgCurrent(window, 0, &isnull));

	if (result->units == NULL)
	{
		*result = (Apportionment){total, .total_missing = isnull};
		apportion_partition(window, result);
	}
	if (isnull != result->total_missing || (!isnull && total != result->total))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the total is not the same in all rows of a partition"),
				errhint("Use PARTITION BY to split several totals."));
	if (isnull || result->missing[row])
		PG_RETURN_NULL();
	PG_RETURN_INT64(result->units[row]);
}

PG_FUNCTION_INFO_V1(share_tree_apportion);
Datum
share_tree_apportion(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	const ShareTree *tree = argument_tree(fcinfo, 0);
	const int64 *units = apportion_tree(tree, PG_GETARG_INT64(1));

	for (int share = 0; share < tree->count; share++)
	{
		rows_text(rows, share_name(tree, share));
		rows_bigint(rows, units[share]);
		rows_emit(rows);
	}
	return (Datum) 0;
}
