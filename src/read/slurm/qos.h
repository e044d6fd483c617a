/* Qualities of service from sacctmgr show qos, with delimiters or as JSON. */
#ifndef FAIRSHARE_READ_SLURM_QOS_H
#define FAIRSHARE_READ_SLURM_QOS_H

#include "read/reader.h"

/* What has no column in read_qos, as JSON. */
extern Span qos_details(const QosRecord *qos);

/* For the table of formats */
extern bool qos_recognize(const Reader *reader, Subject subject, Span line, Lines *lines);
extern bool qos_recognize_json(Subject subject, const JsonRecord *record);
extern QosRecords qos_read(Reader *reader);
extern QosRecords qos_read_json(Reader *reader);

#endif
