#include "answer/input/site_files.h"

FILE_READER(read_settings, SettingRecords, reader_settings);
FILE_READER(read_partitions, PartitionRecords, reader_partitions);
FILE_READER(read_shares, ShareRecords, reader_shares);
FILE_READER(read_reservations, ReservationRecords, scontrol_reservations);
FILE_READER(read_qos, QosRecords, reader_qos);
FILE_READER(read_licences, LicenceRecords, scontrol_licences);

void
site_file_read(Question *question, FileKind kind, FileReader read, void *records)
{
	const TextFile *file = file_of(question, kind);

	if (file == NULL)
		return;

	ReadOptions reading = question_reading(question, file->name, OPTIONS);

	reading.roles = (RoleChoices){0};
	file_read(file, &reading, read, records);
}

SettingRecords
site_file_settings(Question *question)
{
	SettingRecords records = {0};

	site_file_read(question, FILE_CONFIG, read_settings, &records);
	return records;
}

PartitionRecords
site_file_partitions(Question *question)
{
	PartitionRecords records = {0};

	site_file_read(question, FILE_PARTITIONS, read_partitions, &records);
	return records;
}

ReservationRecords
site_file_reservations(Question *question)
{
	ReservationRecords records = {0};

	site_file_read(question, FILE_CALENDAR, read_reservations, &records);
	return records;
}

QosRecords
site_file_qos(Question *question)
{
	QosRecords records = {0};

	site_file_read(question, FILE_QOS, read_qos, &records);
	return records;
}

LicenceRecords
site_file_licences(Question *question)
{
	LicenceRecords records = {0};

	site_file_read(question, FILE_LICENCES, read_licences, &records);
	return records;
}

ShareRecords
site_file_shares(Question *question, FileKind kind)
{
	ShareRecords records = {0};

	site_file_read(question, kind, read_shares, &records);
	return records;
}
