/* What is counted: the resources of --resource, each with its unit and its capacity. */
#ifndef FAIRSHARE_CLI_COUNTED_H
#define FAIRSHARE_CLI_COUNTED_H

#include "inputs.h"

#define MAX_COUNTED 16
#define GIBIBYTE 1073741824

typedef struct Counted
{
	const char *name;
	const char *noun; /* NULL if nothing says what the amounts are */
	bool is_cpu;	  /* then a job's amount is its `amount` */
	bool is_size;	  /* then amounts are in GiB */
	bool is_compared; /* by resource_report and its kin */

	/* The parameters with its name, its usage, and its capacity, which is NULL for what is in use. */
	const char *label;
	const char *usage;
	const char *capacity;
} Counted;

/* In order of name. */
extern Counted counted[MAX_COUNTED];
extern int counted_count;

/* Those of the grants. For budget they are also what is counted. */
extern Counted budgeted[MAX_COUNTED];
extern int budgeted_count;

/* For FROM: resource_named of each name in the list $typed. */
#define TYPED_RESOURCES                                                                            \
	"string_to_table($typed, ',') typed, resource_named(regexp_replace(btrim(typed), '^(cpu|gpu|node)s$', '\\1', 'i'))"

#define for_each_counted(each)                                                                     \
	for (const Counted *each = counted; each < counted + counted_count; each++)

/* inputs_open and selection_open. Unless only cpus count, jobs.query gains `held`, of job_resources. */
extern void counted_open(const char *purpose, JobsWanted wanted);

/* An expression for its amount in a value of resources. */
extern const char *amount_in(const Counted *resource, const char *value);

/* The same in a row of jobs.query, for all of the job's tasks. */
extern const char *job_amount(const Counted *resource);

/* Such as GPUs, or GPU-hours. The first is NULL if that is not known. */
extern const char *unit_at_present(const Counted *resource);
extern const char *unit_over_time(const Counted *resource);

static inline bool
is_billing(const Counted *resource)
{
	return strcmp(resource->name, "billing") == 0;
}

/* A job has so many joules in all, and not at each moment. */
static inline bool
is_energy(const Counted *resource)
{
	return strcmp(resource->name, "energy") == 0;
}

static inline bool
is_gpu(const Counted *resource)
{
	return strcmp(resource->name, "gpu") == 0 || strncmp(resource->name, "gpu:", 4) == 0;
}

/* Bind each one's capacity, in the partitions in hand (capacity.c). */
extern void bind_capacities(void);

/* Once usage is bound, which is of the present or else of $hours: an expression for what is shared out. */
extern const char *capacity_in_effect(const Counted *resource, bool over_time);

/* Those of the resources that are compared, as $capacities. */
extern void bind_compared_capacities(bool over_time);

/* Bind $weights, $factors and $mode for job_billing. Returns whether there are weights (billing.c). */
extern bool billing_open(void);

/* An expression for the rate of a row of jobs.query. */
extern const char *billing_rate(void);

/* Once jobs.query has `held`: a misspelt name in --billing or --qos-factor would charge nothing. */
extern void warn_of_unused_charges(void);

#endif
