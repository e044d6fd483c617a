/* scontrol show reservations, with or without -o; and the option `reservations` that it gives. */
#ifndef FAIRSHARE_READ_SLURM_RESERVATIONS_H
#define FAIRSHARE_READ_SLURM_RESERVATIONS_H

#include "common/name_table.h"
#include "read/reader.h"

typedef struct ReservedCpus
{
	Span node;
	int64 cpus;
} ReservedCpus;

/* What is not set is empty. Lists have commas. */
typedef struct ReservationRecord
{
	Span name;
	Period during;
	Strings nodes;
	VECTOR(ReservedCpus) parts; /* those of the nodes that it holds in part */
	Span flags;
	Span accounts;
	Span users;
	Span groups;
	Span qos;
	Span partitions;
	Span licences;
	Span resources;
} ReservationRecord;

typedef struct ReservationRecords
{
	bool are_known; /* there is a listing, even if of none */
	VECTOR(ReservationRecord) list;
	NameTable nodes; /* of all */
	pg_tz *zone;	 /* whose days count */
} ReservationRecords;

extern ReservationRecords scontrol_reservations(Reader *reader, Span content);

extern bool reservation_has_flag(const ReservationRecord *reservation, const char *flag);

/* Whether a node is out of service only for one of them, and so is back at its end. */
extern bool reservations_explain(const ReservationRecords *reservations, Span node, Span state);

/* A member of an open object, if they are known. `overrun` is the setting ResvOverRun. */
extern void json_write_reservations(StringInfo json, const ReservationRecords *reservations,
									Span overrun);

#endif
