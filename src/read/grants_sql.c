/* read_grants */
#include "read/reader_sql.h"

#include "common/encoding_sql.h"
#include "read/grants.h"

typedef struct GrantsFile
{
	Span content;
	GrantRecords grants;
} GrantsFile;

static void
call_grants(Reader *reader, void *state)
{
	GrantsFile *file = state;

	file->grants = reader_grants(reader, file->content);
}

PG_FUNCTION_INFO_V1(read_grants);
Datum
read_grants(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);
	GrantsFile file = {argument_content(fcinfo, 0)};

	if (!PG_ARGISNULL(0))
		reader_run_text(&options, call_grants, &file);

	Rows *rows = rows_begin(fcinfo);

	for (int i = 0; i < file.grants.count; i++)
	{
		const GrantRecord *grant = &file.grants.items[i];

		rows_utf8(rows, grant->share);
		rows_utf8(rows, grant->resource);
		rows_float(rows, grant->amount);
		rows_time(rows, grant->from);
		rows_time(rows, grant->to);
		rows_emit(rows);
	}
	return (Datum) 0;
}
