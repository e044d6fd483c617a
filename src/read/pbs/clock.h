/*
 * The stamps that PBS's records begin with are on the server's wall clock. A record of a start or an
 * end also has its time in seconds since 1970, and so shows how that clock is set.
 */
#ifndef FAIRSHARE_READ_PBS_CLOCK_H
#define FAIRSHARE_READ_PBS_CLOCK_H

#include "job/events.h"
#include "read/reader.h"

/* Take the stamp of the line in hand, which has the form 12/25/2026 11:48:03. */
extern void pbs_clock_advance(Reader *reader, Span stamp);

/* That line was written at this time. */
extern void pbs_clock_set(Reader *reader, TimestampTz time);

/* Add an event of the job, so long before the line in hand was written. */
extern void pbs_add_event(Reader *reader, const JobRecord *job, EventKind kind, int64 before);

/* At the end of the file: add the event that tells how far it goes. */
extern void pbs_add_log_end(Reader *reader);

#endif
