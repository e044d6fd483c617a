/*
 * The option `preemption`: who gives way to whom, and how. It follows Slurm's
 * preempt/partition_prio and preempt/qos.
 */
#ifndef FAIRSHARE_SIM_NODES_PREEMPT_RULES_H
#define FAIRSHARE_SIM_NODES_PREEMPT_RULES_H

#include "sim/nodes/settings.h"

/* A mode is a set of these. An empty one leaves it to the cluster's. */
enum
{
	MODE_OFF = 1,
	MODE_REQUEUE = 2,
	MODE_CANCEL = 4,
	MODE_PRIORITY = 8, /* the waiting job must also have the higher priority */
	MODE_WITHIN = 16,  /* it also pre-empts jobs of its own QOS that have a lower one */
};

/* Of a partition or a QOS. */
typedef struct PreemptRule
{
	const char *name;
	int mode;
	int64 grace_time;
	int64 exempt_time;	  /* NO_DURATION if it sets none */
	VECTOR(int) preempts; /* positions among the settings' QOS */
} PreemptRule;

typedef struct PreemptRules
{
	bool by_qos;
	int mode;
	int64 exempt_time;
	int64 exempt_above; /* a priority */
	int64 requeue_delay;
	int64 reorder_count;
	bool youngest_first;
	bool strict_order;
	VECTOR(PreemptRule) partitions; /* those that have one */
	PreemptRule *qos;				/* for each of the settings' */
} PreemptRules;

/* NULL if the option is not given. The settings have their QOS already. */
extern const PreemptRules *preempt_rules_read(const JsonNode *object, const Settings *settings);

/* -1 for NULL. */
static inline int
qos_position(const Settings *settings, const QosSettings *qos)
{
	return qos ? (int) (qos - settings->qos.items) : -1;
}

#endif
