/*
 * Past waits know nothing of the rules that hold one job. So its band is put off until the jobs that it waits for have
 * ended, and out of the times at which reservations keep it out.
 */
#ifndef FAIRSHARE_SIM_NODES_POSTPONE_H
#define FAIRSHARE_SIM_NODES_POSTPONE_H

#include "sim/nodes/forecast.h"

typedef struct Postponing Postponing;

/* No run of the site may come while it is in use. `runtimes` may be NULL. */
extern Postponing *postponing_new(const QueueState *state, const Runtimes *runtimes);

/* Of past waits: one that would end while reservations keep the job out begins afresh after them. */
extern void postpone_waits(Postponing *postponing, const PlanRow *row, Band *band);

/* Whether the scheduler says that a reservation keeps the job out, and nothing tells its end. It then has no band. */
extern bool awaits_unknown_reservation(const Site *site, const PlanRow *row);

/* The last step of a forecast. */
extern void postpone_all(Postponing *postponing, const Forecast *forecast, const JobPlan *plan);

#endif
