/* scontrol show licenses, and the setting Licenses. */
#ifndef FAIRSHARE_READ_SLURM_LICENCES_H
#define FAIRSHARE_READ_SLURM_LICENCES_H

#include "read/reader.h"

typedef struct LicenceRecord
{
	Span name;
	int64 total;
	int64 used; /* of a remote one, with what its server has lent beyond Slurm's count */
	int64 reserved;
} LicenceRecord;

typedef VECTOR(LicenceRecord) LicenceRecords;

/* Hierarchical resources are left out, since their counts are by nodes. */
extern LicenceRecords scontrol_licences(Reader *reader, Span content);

/* The option `licences`, in an open object: from the records or, if there are none, from the setting. */
extern void licences_write_option(StringInfo json, LicenceRecords records, Span setting);

#endif
