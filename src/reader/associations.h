/* Slurm's share tree, from sshare, from sacctmgr's listing of associations, or from its dump. */
#ifndef FAIRSHARE_READER_ASSOCIATIONS_H
#define FAIRSHARE_READER_ASSOCIATIONS_H

#include "reader/table.h"

typedef struct Association
{
	const char *name;
	const char *parent;
	double weight;	  /* NaN for fairshare=parent */
	double raw_usage; /* NaN if not given, and for an account */
	bool user;
} Association;

typedef VECTOR(Association) Associations;

extern Associations associations_read(Lines *lines);

#endif
