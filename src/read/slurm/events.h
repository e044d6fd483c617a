/* What sacctmgr lists of a cluster's past: the events of its nodes, and its reservations. */
#ifndef FAIRSHARE_READ_SLURM_EVENTS_H
#define FAIRSHARE_READ_SLURM_EVENTS_H

#include "common/name_table.h"
#include "read/reader.h"

typedef enum NodeEventKind
{
	EVENT_CLUSTER,	   /* all that the cluster has from then on */
	EVENT_DOWN,		   /* a node is down or drained; with no name, the controller is */
	EVENT_OFF,		   /* a node is powered down, or not there yet */
	EVENT_MAINTENANCE, /* these three are reservations */
	EVENT_RESERVATION,
	EVENT_UNCLEAR, /* its listing does not say which of the two it is */
} NodeEventKind;

/* What is not told has no data, or is NaN. */
typedef struct EventRecord
{
	NodeEventKind kind;
	Span name;		   /* of the node or the reservation */
	Span id;		   /* of the reservation */
	Span nodes;		   /* a host list */
	Span resources;	   /* as text */
	Span associations; /* their ids, with commas between */
	Period during;
	double unused; /* the seconds for which a reservation was as good as empty */
} EventRecord;

typedef VECTOR(EventRecord) EventRecords;

/* Each reads from the top of a file. A reservation with IGNORE_JOBS holds nothing, and is left out. */
extern EventRecords sacctmgr_events(Reader *reader);
extern EventRecords sacctmgr_reservations(Reader *reader);

/* From a listing of associations: by its id, each one's share as a Span. */
extern NameTable sacctmgr_association_ids(Reader *reader);

#endif
