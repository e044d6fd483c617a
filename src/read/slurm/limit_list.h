/* The limits of an association or a QOS, as one JSON object under the names of sacctmgr's format. */
#ifndef FAIRSHARE_READ_SLURM_LIMIT_LIST_H
#define FAIRSHARE_READ_SLURM_LIMIT_LIST_H

#include "common/json.h"

typedef enum LimitOwner
{
	OF_ASSOCIATION,
	OF_QOS,
	LIMIT_OWNERS,
} LimitOwner;

/* Add a member to an open object, if the heading is a limit's and it has a value. */
extern void limit_write(StringInfo object, LimitOwner owner, Span heading, Span value);

/* Add all that a record of Slurm's JSON sets. */
extern void limits_write_json(StringInfo object, LimitOwner owner, const JsonNode *record);

/* Those of all that such an owner may have. */
extern Strings limit_names(LimitOwner owner);

#endif
