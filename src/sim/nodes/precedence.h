/*
 * Under pre-emption by QOS, a job goes before every waiting job that it could pre-empt, whatever their
 * tiers and priorities. So each QOS has a floor, to which its entries in the line are lifted.
 */
#ifndef FAIRSHARE_SIM_NODES_PRECEDENCE_H
#define FAIRSHARE_SIM_NODES_PRECEDENCE_H

#include "sim/nodes/waiting_line.h"

/* NULL unless the site pre-empts by QOS. */
extern struct Floor *precedence_new(const Site *site);

/* Set the floors by these entries, none of which is gone or lifted, and lift them. */
extern void precedence_apply(const WaitingLine *line, LineEntry *entries, int count);

/* Lift one more, by the floors as they are. */
extern void precedence_lift(const WaitingLine *line, LineEntry *entry);

#endif
