/*
 * The options of the scheduling functions, read from JSON: the policy, partitions, QOS, limits and
 * priority weights. docs/scheduling.md lists them.
 */
#ifndef FAIRSHARE_SIM_NODES_SETTINGS_H
#define FAIRSHARE_SIM_NODES_SETTINGS_H

#include "resource/node_index.h"
#include "share/factors.h"
#include "sim/nodes/limit_list.h"

typedef enum NodePolicy
{
	POLICY_EASY,
	POLICY_FCFS,
	POLICY_SJBF,
	POLICY_CONSERVATIVE,
	POLICY_SLURM,
} NodePolicy;

extern const char *const node_policy_names[];

/* Lengths of time are in seconds. What is not set is NO_DURATION, 0 or NULL. */
typedef struct PartitionSettings
{
	const char *name;
	Strings nodes; /* without items, those with its label, or all */
	bool is_default;
	const char *state;
	int64 tier;
	int64 factor; /* of a job's priority */
	int64 time_limit;
	int64 default_time;
	int64 min_nodes;
	int64 max_nodes;
	bool exclusive;
	const char *qos;
	Strings allowed_accounts;
	Strings denied_accounts;
	Strings allowed_qos;
	Strings denied_qos;
	const Resources *total; /* as the scheduler counts it */
	bool exclusive_user;
	int64 cpus_per_gpu; /* these three are defaults, and sizes are in MiB */
	int64 memory_per_gpu;
	int64 memory_per_cpu;
} PartitionSettings;

typedef struct QosSettings
{
	const char *name;
	int64 priority;
	double usage_factor;
	LimitList limits;
	Strings flags;
	bool is_defined;	 /* it is given a priority or a usage factor, as a site's own are */
	double limit_factor; /* NaN if not set */
} QosSettings;

/* The last two are of the moment of a plan. */
typedef struct LicenceSettings
{
	const char *name;
	int64 total;
	int64 used;
	int64 reserved;
} LicenceSettings;

typedef enum PriorityTerm
{
	TERM_AGE,
	TERM_ASSOCIATION,
	TERM_FAIRSHARE,
	TERM_SIZE,
	TERM_PARTITION,
	TERM_QOS,
	TERMS,
} PriorityTerm;

typedef struct NamedWeight
{
	const char *name;
	double weight;
} NamedWeight;

typedef VECTOR(NamedWeight) NamedWeights;

typedef struct PrioritySettings
{
	bool given;
	double weights[TERMS];
	NamedWeights tres;
	bool raw[TERMS + 1]; /* the factor is not divided by the largest; the last is for resources */
	int64 max_age;
	bool favor_small;
	bool size_by_time;
	bool accrue_always;
	FactorAlgorithm algorithm;
	double dampening;
	bool increase_only;
	TimestampTz reported_at; /* when the jobs' own priorities were the scheduler's; or NO_TIME */
	NamedWeights reported_factors; /* by share */
} PrioritySettings;

typedef struct Settings
{
	NodePolicy policy;
	PlaceStrategy strategy;
	bool picks_as_slurm;
	bool counts_memory;
	bool enforces_limits;
	bool describes_site; /* they list both partitions and QOS, as those of slurm_options do */
	Strings down;
	NamedWeights node_weights;
	const JsonNode *reservations; /* for calendar_new; NULL if they are not known */
	VECTOR(PartitionSettings) partitions;
	VECTOR(QosSettings) qos;
	VECTOR(LicenceSettings) licences;
	bool books_licences;
	NameTable limits; /* by share; the payload is a LimitList */
	PrioritySettings priority;
	NamedWeights usage;
	int64 half_life;
	int64 recalculate;	 /* the time between two updates of the priorities */
	int64 backfill_jobs; /* 0 if not set */
	int64 backfill_window;
	int64 planned; /* how many waiting jobs get a planned start */
	int64 seed;
	int64 draws;						   /* of a forecast */
	int64 moments;						   /* of a backtest */
	double simulation_weight;			   /* in a forecast; NaN if it is learned */
	const char *resource;				   /* that is tuned for */
	const struct PreemptRules *preemption; /* or NULL */
} Settings;

/* `options` may be NULL. */
extern Settings settings_from_options(const JsonNode *options);

/* One with the default settings. */
extern void settings_add_partition(Settings *settings, const char *name);

/* The one of that name, which may be NULL; or NULL. */
extern const QosSettings *settings_qos_named(const Settings *settings, Span name);

static inline const QosSettings *
settings_qos(const Settings *settings, const char *name)
{
	return settings_qos_named(settings, span_of(name));
}

/* In any letter case, as Slurm compares them. */
extern bool names_include(Strings names, const char *name);

/* `qos` may be NULL. */
static inline bool
qos_has_flag(const QosSettings *qos, const char *flag)
{
	return qos && names_include(qos->flags, flag);
}

/* The two QOS that bear on a job, of which either may be NULL. What the first sets holds. */
typedef struct QosOrder
{
	const QosSettings *items[2];
} QosOrder;

/* The partition's comes before the job's own, unless that has the flag OverPartQOS. */
extern QosOrder settings_qos_order(const Settings *settings, const PartitionSettings *partition,
								   const QosSettings *own);

/* By their id in `limits`. */
static inline const LimitList *
settings_share_limits(const Settings *settings, int id)
{
	return name_payload(&settings->limits, settings->limits.entries.items[id]);
}

#endif
