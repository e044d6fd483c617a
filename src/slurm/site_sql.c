/* The functions that read how a cluster is set up. */
#include "reader/reader_sql.h"

#include "common/encoding_sql.h"
#include "resource/resources.h"
#include "reader/hostlist.h"
#include "slurm/partitions.h"
#include "slurm/qos.h"

typedef struct SiteFile
{
	Span content;
	PartitionRecords partitions;
	QosRecords qos;
	SettingRecords settings;
} SiteFile;

static void
call_partitions(Reader *reader, void *state)
{
	SiteFile *file = state;

	file->partitions = reader_partitions(reader, file->content);
}

static void
call_qos(Reader *reader, void *state)
{
	SiteFile *file = state;

	file->qos = reader_qos(reader, file->content);
}

static void
call_settings(Reader *reader, void *state)
{
	SiteFile *file = state;

	file->settings = reader_settings(reader, file->content);
}

static SiteFile
read_file(FunctionCallInfo fcinfo, void (*read)(Reader *reader, void *state))
{
	ReadOptions options = argument_read_options(fcinfo, 1);
	SiteFile file = {argument_content(fcinfo, 0)};

	reader_run_text(&options, read, &file);
	return file;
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
	PartitionRecords partitions = read_file(fcinfo, call_partitions).partitions;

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
	QosRecords list = read_file(fcinfo, call_qos).qos;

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
	SettingRecords settings = read_file(fcinfo, call_settings).settings;

	for (int i = 0; i < settings.count; i++)
	{
		rows_utf8(rows, settings.items[i].name);
		rows_utf8(rows, settings.items[i].value);
		rows_emit(rows);
	}
	return (Datum) 0;
}
