/* The advance reservations that a job may run in: those that it names, or those that attract it. */
#ifndef FAIRSHARE_SIM_NODES_ADMISSION_H
#define FAIRSHARE_SIM_NODES_ADMISSION_H

#include "sim/nodes/calendar.h"
#include "sim/nodes/node_job.h"

typedef struct Admission
{
	const Reservation *reservation; /* NULL to run outside all */
	bool is_attracted;				/* by a magnetic one, which it does not name */
	bool is_missing;				/* the site has none of those that it names */
} Admission;

/* Any further ones are not tried. */
#define MAX_ADMISSIONS 16

/* Returns how many: at least one. */
extern int admissions_find(const Site *site, const NodeJob *job, ChoicesFor purpose,
						   Admission *admissions);

/* What a choice's ask is made with. */
extern Conditions admission_conditions(const Admission *admission, const Partition *partition);

/* Tell the choice, which has its ask. If it is to wait, it gets any barrier that the reservation is. */
extern void admission_apply(Site *site, const NodeJob *job, const Admission *admission,
							ChoicesFor purpose, PartitionChoice *choice);

/* A job that runs in this choice from `now` is ended after so long, or NEVER. */
static inline int64
admission_time_left(const PartitionChoice *choice, int64 now)
{
	const Reservation *own = choice->ask.reservation;

	if (own == NULL || (own->flags & IS_FLEXIBLE) || own->last_end == NEVER || own->last_end <= now)
		return NEVER;
	return own->last_end - now + own->overrun;
}

#endif
