/* Whole files of partitions, of QOS and of settings. */
#include "targets.h"

#include "read/reader_sql.h"
#include "resource/resources.h"
#include "read/slurm/options.h"
#include "read/slurm/partitions.h"
#include "read/slurm/qos.h"

static void
check_partitions(Reader *reader, void *file)
{
	PartitionRecords partitions = reader_partitions(reader, *(const Span *) file);

	for (int i = 0; i < partitions.count; i++)
	{
		const PartitionRecord *partition = &partitions.items[i];

		check_text(partition->name);
		check_text(partition->state);
		check_text(partition->nodes);
		check_text(partition->billing);
		check_value_text(&resources_type, partition->total);
		check_json(partition_details(partition));
	}
}

static void
check_qos(Reader *reader, void *file)
{
	QosRecords list = reader_qos(reader, *(const Span *) file);

	for (int i = 0; i < list.count; i++)
	{
		check_text(list.items[i].name);
		check_json(list.items[i].limits);
		check_json(qos_details(&list.items[i]));
	}
}

static void
check_settings(Reader *reader, void *file)
{
	SettingRecords settings = reader_settings(reader, *(const Span *) file);

	for (int i = 0; i < settings.count; i++)
	{
		check_text(settings.items[i].name);
		check_text(settings.items[i].value);
	}
}

void
fuzz_partitions(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_partitions, &input);
}

void
fuzz_qos(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_qos, &input);
}

void
fuzz_settings(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_settings, &input);
}

static void
check_licences(Reader *reader, void *file)
{
	SiteRecords site = {.licences = scontrol_licences(reader, *(const Span *) file)};

	check_json(site_options(&site));
}

void
fuzz_licences(const Target *target, Span input)
{
	reader_run(reader_new(&(ReadOptions){0}), check_licences, &input);
}

static void
check_reservations(Reader *reader, void *file)
{
	SiteRecords site = {.reservations = scontrol_reservations(reader, *(const Span *) file)};

	site_unmodelled(&site);
	check_json(site_options(&site));
}

void
fuzz_reservations(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_reservations, &input);
}

/* The input is the settings, the partitions and the QOS, with form feeds between them. */
static void
check_options(Reader *reader, void *files)
{
	Span rest = *(const Span *) files;
	SiteRecords site = {reader_settings(reader, span_split(&rest, '\f'))};

	if (rest.data)
		site.partitions = reader_partitions(reader_new(&reader->options), span_split(&rest, '\f'));
	if (rest.data)
		site.qos = reader_qos(reader_new(&reader->options), rest);
	site_unmodelled(&site);
	check_json(site_options(&site));
}

void
fuzz_slurm_options(const Target *target, Span input)
{
	ReadOptions options = take_options(target, &input);

	reader_run(reader_new(&options), check_options, &input);
}
