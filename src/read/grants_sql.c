/* read_grants, for a text and for the command's bytes. */
#include "read/reader_sql.h"

#include "common/encoding_sql.h"
#include "read/grants.h"

typedef struct GrantsFile
{
	Span content;
	bool of_shares; /* and so of any format that has those */
	GrantRecords grants;
	bool from_slurm;
} GrantsFile;

static void
call_grants(Reader *reader, void *state)
{
	GrantsFile *file = state;

	if (file->of_shares)
		file->grants = grants_of_shares(reader_shares(reader, file->content));
	else
		file->grants = reader_grants(reader, file->content);
	file->from_slurm = reader->format && reader->format->from_slurm;
}

static Datum
emit_grants(FunctionCallInfo fcinfo, const GrantsFile *file)
{
	Rows *rows = rows_begin(fcinfo);

	for (int i = 0; i < file->grants.count; i++)
	{
		const GrantRecord *grant = &file->grants.items[i];

		rows_utf8(rows, grant->share);
		rows_utf8(rows, grant->resource);
		rows_float(rows, grant->amount);
		rows_time(rows, grant->from);
		rows_time(rows, grant->to);
		if (rows->column < rows->result->setDesc->natts)
			rows_put(rows, BoolGetDatum(file->from_slurm), true);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(read_grants);
Datum
read_grants(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);
	GrantsFile file = {argument_content(fcinfo, 0)};

	if (!PG_ARGISNULL(0))
		reader_run_text(&options, call_grants, &file);
	return emit_grants(fcinfo, &file);
}

/* Whoever reads the shares themselves gets their warnings. */
PG_FUNCTION_INFO_V1(read_grants_bytes);
Datum
read_grants_bytes(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);
	GrantsFile file = {argument_span(fcinfo, 0), PG_GETARG_BOOL(2)};

	options.purpose = FOR_PRESENT;

	Reader *reader = reader_new(&options);

	reader_run(reader, call_grants, &file);
	if (!file.of_shares)
		warn_of_notes(reader);
	return emit_grants(fcinfo, &file);
}
