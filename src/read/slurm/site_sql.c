/* The functions that read how a cluster is set up. */
#include "read/reader_sql.h"

#include "common/encoding_sql.h"
#include "resource/resources.h"
#include "read/hostlist.h"
#include "mb/pg_wchar.h"
#include "read/slurm/options.h"
#include "read/slurm/partitions.h"
#include "read/slurm/qos.h"

typedef struct SiteFile
{
	Subject subject;
	Span content;
	SiteRecords *records;
} SiteFile;

static void
call_reader(Reader *reader, void *state)
{
	const SiteFile *file = state;
	SiteRecords *records = file->records;

	if (file->subject == SUBJECT_SETTINGS)
		records->settings = reader_settings(reader, file->content);
	else if (file->subject == SUBJECT_PARTITIONS)
		records->partitions = reader_partitions(reader, file->content);
	else if (file->subject == SUBJECT_SHARES)
		records->shares = reader_shares(reader, file->content);
	else if (file->subject == SUBJECT_QOS)
		records->qos = reader_qos(reader, file->content);
	else
		records->nodes = reader_nodes(reader, file->content);
}

static void
call_reservation_reader(Reader *reader, void *state)
{
	const SiteFile *file = state;

	file->records->reservations = scontrol_reservations(reader, file->content);
}

static SiteRecords
read_file(FunctionCallInfo fcinfo, Subject subject)
{
	ReadOptions options = argument_read_options(fcinfo, 1);
	SiteRecords records = {0};

	if (!PG_ARGISNULL(0))
		reader_run_text(&options, call_reader,
						&(SiteFile){subject, argument_content(fcinfo, 0), &records});
	return records;
}

static void
put_partition(Rows *rows, const PartitionRecord *partition)
{
	Strings nodes = hostlist_expand(partition->nodes);

	rows_utf8(rows, partition->name);
	rows_utf8(rows, partition->state);
	rows_put(rows, BoolGetDatum(partition->is_default), partition->tells_default);
	if (partition->nodes.data)
		rows_utf8_array(rows, nodes.items, nodes.count);
	else
		rows_value(rows, NULL);
	rows_duration(rows, partition->time_limit);
	rows_utf8(rows, partition->billing);
	rows_utf8_value(rows, partition->total, &resources_type);
	rows_utf8_json(rows, partition_details(partition));
}

PG_FUNCTION_INFO_V1(read_partitions);
Datum
read_partitions(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	PartitionRecords partitions = read_file(fcinfo, SUBJECT_PARTITIONS).partitions;

	for (int i = 0; i < partitions.count; i++)
	{
		MemoryContext caller = MemoryContextSwitchTo(rows->context);

		put_partition(rows, &partitions.items[i]);
		MemoryContextSwitchTo(caller);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(read_qos);
Datum
read_qos(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	QosRecords list = read_file(fcinfo, SUBJECT_QOS).qos;

	for (int i = 0; i < list.count; i++)
	{
		const QosRecord *qos = &list.items[i];
		MemoryContext caller = MemoryContextSwitchTo(rows->context);

		rows_utf8(rows, qos->name);
		rows_put(rows, Int64GetDatum(qos->priority), qos->priority != NO_COUNT);
		rows_float(rows, qos->usage_factor);
		rows_utf8_json(rows, qos->limits);
		rows_utf8_json(rows, qos_details(qos));
		MemoryContextSwitchTo(caller);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(read_config);
Datum
read_config(PG_FUNCTION_ARGS)
{
	Rows *rows = rows_begin(fcinfo);
	SettingRecords settings = read_file(fcinfo, SUBJECT_SETTINGS).settings;

	for (int i = 0; i < settings.count; i++)
	{
		rows_utf8(rows, settings.items[i].name);
		rows_utf8(rows, settings.items[i].value);
		rows_emit(rows);
	}
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(slurm_options);
Datum
slurm_options(PG_FUNCTION_ARGS)
{
	static const Subject subjects[] = {SUBJECT_SETTINGS, SUBJECT_PARTITIONS, SUBJECT_SHARES,
									   SUBJECT_QOS, SUBJECT_NODES};
	static const char *const names[] = {"config", "partitions", "associations",
										"qos",	  "nodes",		"reservations"};
	SiteRecords site = {0};

	for (int i = 0; i < PG_NARGS(); i++)
	{
		ReadOptions options = read_options(NULL, session_timezone, CALLER_READER);

		options.file = names[i];
		if (PG_ARGISNULL(i))
			continue;
		if (i < (int) lengthof(subjects))
			reader_run_text(&options, call_reader,
							&(SiteFile){subjects[i], argument_content(fcinfo, i), &site});
		else
			reader_run_text(&options, call_reservation_reader,
							&(SiteFile){.content = argument_content(fcinfo, i), &site});
	}

	const char *unmodelled = site_unmodelled(&site);

	if (unmodelled)
		ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", unmodelled));

	Span json = site_options(&site);

	return DirectFunctionCall1(jsonb_in,
							   CStringGetDatum(pg_any_to_server(json.data, json.length, PG_UTF8)));
}
