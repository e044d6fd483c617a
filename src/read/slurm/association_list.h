/* The associations read so far, as shares: what a listing and a dump have in common. */
#ifndef FAIRSHARE_READ_SLURM_ASSOCIATION_LIST_H
#define FAIRSHARE_READ_SLURM_ASSOCIATION_LIST_H

#include "common/name_table.h"
#include "read/reader.h"

typedef struct Associations
{
	ShareRecords shares;
	NameTable names;
	Span cluster;
	StringInfoData limits; /* of the one that is added next */
} Associations;

extern void associations_init(Associations *list);

/* An error if another cluster came before. */
extern void associations_check_cluster(Associations *list, Span cluster);

/* Give the next association a limit, if the heading is one and it has a value. */
extern void associations_limit(Associations *list, Span heading, Span value);

/* That of its share. */
extern Span association_name(Span account, Span user, Span partition);

/* A user's parent is the account; an account's is left to the caller. */
extern ShareRecord *associations_add(Associations *list, Span account, Span user, Span partition,
									 Span weight);

/* Once all have their parents: leave an account only that of its raw_usage which nobody under it has. */
extern void associations_settle_usage(Associations *list);

/* sacctmgr's dump (association_dump.c) */
extern bool is_dump_line(Span line);
extern void associations_read_dump(Associations *list, Lines *lines);

#endif
