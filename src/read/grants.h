/* Grants from a CSV file, and from the GrpTRESMins of Slurm's associations. */
#ifndef FAIRSHARE_READ_GRANTS_H
#define FAIRSHARE_READ_GRANTS_H

#include "read/reader.h"

/* For the table of formats. The second is for one whose read_shares gives limits. */
extern GrantRecords csv_read_grants(Reader *reader);
extern GrantRecords limits_read_grants(Reader *reader);

extern GrantRecords grants_of_shares(ShareRecords shares);

#endif
