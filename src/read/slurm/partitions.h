/* Partitions from scontrol show partitions, as text or as JSON. */
#ifndef FAIRSHARE_READ_SLURM_PARTITIONS_H
#define FAIRSHARE_READ_SLURM_PARTITIONS_H

#include "read/reader.h"

/* What has no column in read_partitions, as JSON. */
extern Span partition_details(const PartitionRecord *partition);

/* For the table of formats */
extern bool partitions_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern PartitionRecords partitions_read(Reader *reader);

/* The same from JSON (partitions_json.c) */
extern bool partitions_recognize_json(Subject subject, const JsonRecord *record);
extern PartitionRecords partitions_read_json(Reader *reader);

#endif
