/* What Slurm's own files of a site say. One that is missing has no records. */
#ifndef FAIRSHARE_ANSWER_SITE_FILES_H
#define FAIRSHARE_ANSWER_SITE_FILES_H

#include "answer/input/files.h"
#include "read/slurm/reservations.h"
#include "read/slurm/licences.h"

/* The user's options about columns do not apply. */
extern void site_file_read(Question *question, FileKind kind, FileReader read, void *records);

extern SettingRecords site_file_settings(Question *question);
extern PartitionRecords site_file_partitions(Question *question);
extern ReservationRecords site_file_reservations(Question *question);
extern QosRecords site_file_qos(Question *question);
extern LicenceRecords site_file_licences(Question *question);

/* Of FILE_ASSOC or FILE_USAGE. */
extern ShareRecords site_file_shares(Question *question, FileKind kind);

#endif
