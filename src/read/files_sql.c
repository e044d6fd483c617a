/* The functions that read a file's text: those for any format, and those for one. */
#include "read/reader_sql.h"

#include "common/encoding_sql.h"
#include "read/slurm_duration.h"
#include "read/swf/swf.h"

PG_FUNCTION_INFO_V1(read_jobs);
Datum
read_jobs(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);

	return emit_jobs(fcinfo, &options, MERGE_REPEATS);
}

PG_FUNCTION_INFO_V1(read_shares);
Datum
read_shares(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);

	return emit_shares(fcinfo, &options);
}

PG_FUNCTION_INFO_V1(read_nodes);
Datum
read_nodes(PG_FUNCTION_ARGS)
{
	ReadOptions options = argument_read_options(fcinfo, 1);

	return emit_nodes(fcinfo, &options);
}

static void
find_any_format(Reader *reader, void *unused)
{
	reader->format = format_of_file(reader);
}

PG_FUNCTION_INFO_V1(file_format);
Datum
file_format(PG_FUNCTION_ARGS)
{
	Reader *reader = reader_new(&(ReadOptions){0});

	reader->lines = (Lines){argument_content(fcinfo, 0)};

	/* JSON that is damaged has no format. */
	if (!reader_try(reader, find_any_format, NULL) || reader->format == NULL)
		PG_RETURN_NULL();
	return span_datum(span_of(reader->format->name));
}

PG_FUNCTION_INFO_V1(slurm_duration);
Datum
slurm_duration(PG_FUNCTION_ARGS)
{
	Span text = span_trim(argument_span(fcinfo, 0));
	Interval *interval = palloc0(sizeof(Interval));

	if (!slurm_read_duration(text, SECS_PER_MINUTE, &interval->time))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("%s is not one of Slurm's durations", quoted(text)),
			errhint(
				"Those are like 1-02:00:00, 02:00:00, 30:00 for minutes and seconds, or 30 for minutes."));
	if (interval->time == NO_DURATION)
		PG_RETURN_NULL();
	PG_RETURN_INTERVAL_P(interval);
}

PG_FUNCTION_INFO_V1(sacct_jobs);
Datum
sacct_jobs(PG_FUNCTION_ARGS)
{
	ReadOptions options = {
		.format = format_named("sacct"),
		.zone = argument_zone(fcinfo, 1),
		.columns = argument_strings(fcinfo, 2),
	};

	for (int i = 0; i < options.columns.count; i++)
		options.columns.items[i] = utf8_from_server(span_of(options.columns.items[i])).data;
	return emit_jobs(fcinfo, &options, KEEP_REPEATS);
}

PG_FUNCTION_INFO_V1(slurm_shares);
Datum
slurm_shares(PG_FUNCTION_ARGS)
{
	return emit_shares(fcinfo, &(ReadOptions){.format = format_named("sacctmgr")});
}

PG_FUNCTION_INFO_V1(slurm_nodes);
Datum
slurm_nodes(PG_FUNCTION_ARGS)
{
	return emit_nodes(fcinfo, &(ReadOptions){.format = format_named("scontrol")});
}

static void
emit_swf_fields(Reader *reader, void *rows)
{
	for (double fields[SWF_FIELDS]; swf_next(&reader->lines, fields); rows_emit(rows))
		for (int i = 0; i < SWF_FIELDS; i++)
			if (swf_is_fractional(i) || isnan(fields[i]))
				rows_float(rows, fields[i]);
			else
				rows_bigint(rows, (int64) fields[i]);
}

PG_FUNCTION_INFO_V1(swf_jobs);
Datum
swf_jobs(PG_FUNCTION_ARGS)
{
	Reader *reader = reader_new(&(ReadOptions){0});

	reader->lines = (Lines){argument_content(fcinfo, 0)};
	reader_run(reader, emit_swf_fields, rows_begin(fcinfo));
	return (Datum) 0;
}
