/* What the columns of users' own files and tables stand for, and the headings that tell. */
#ifndef FAIRSHARE_READ_ROLES_H
#define FAIRSHARE_READ_ROLES_H

#include "common/json.h"
#include "read/advice.h"
#include "read/headings.h"

/* What a file holds. */
typedef enum Subject
{
	SUBJECT_JOBS,
	SUBJECT_SHARES,
	SUBJECT_NODES,
	SUBJECT_PARTITIONS,
	SUBJECT_QOS,
	SUBJECT_SETTINGS,
	SUBJECT_GRANTS,
	SUBJECT_PRICES,
	SUBJECTS,
} Subject;

extern const char *const subject_names[];

typedef enum Role
{
	ROLE_NAME,
	ROLE_PARENT,
	ROLE_WEIGHT,
	ROLE_OPTIONS,
	ROLE_VALID_FROM,
	ROLE_VALID_TO,

	ROLE_SHARE,
	ROLE_STATUS,
	ROLE_AMOUNT,
	ROLE_STARTED,
	ROLE_ENDED,
	ROLE_ACCOUNT,
	ROLE_OWNER,
	ROLE_PARTITION,
	ROLE_ID,
	ROLE_SUBMITTED,
	ROLE_RUNTIME,
	ROLE_ESTIMATE,
	ROLE_JOB_ID,
	ROLE_JOB_NAME,
	ROLE_CLUSTER,
	ROLE_QOS,
	ROLE_REASON,
	ROLE_ELAPSED,
	ROLE_ELIGIBLE,
	ROLE_REQUEST,
	ROLE_ALLOCATION,
	ROLE_JOB_GPUS,
	ROLE_JOB_MEMORY,
	ROLE_JOB_GPU_TYPE,
	ROLE_JOB_NODES,
	ROLE_JOB_HOSTS,
	ROLE_USED_CPU,
	ROLE_USED_MEMORY,
	ROLE_USED_GPU,

	ROLE_NODE,
	ROLE_NODE_STATE,
	ROLE_PARTITIONS,
	ROLE_RESOURCES,
	ROLE_CPUS,
	ROLE_MEMORY,
	ROLE_GPUS,
	ROLE_GPU_TYPE,
	ROLE_SCRATCH,
	ROLE_FEATURES,
	ROLE_NODE_FROM,
	ROLE_NODE_TO,

	ROLE_GRANT_SHARE,
	ROLE_GRANT_AMOUNT,
	ROLE_GRANT_RESOURCE,
	ROLE_GRANT_UNIT,
	ROLE_GRANT_FROM,
	ROLE_GRANT_TO,

	ROLE_PRICE,
	ROLE_PRICE_RESOURCE,
	ROLE_PRICE_PARTITION,
	ROLE_PRICE_QOS,
	ROLE_PRICE_FROM,
	ROLE_PRICE_TO,
	ROLE_PRICE_CURRENCY,
	ROLES,
} Role;

/* A set of them, one bit each. */
typedef uint64 Roles;

StaticAssertDecl(ROLES <= 64, "each role has a bit");

#define ROLE_BIT(role) ((Roles) 1 << (role))

#define REPLAY_ROLES                                                                               \
	(ROLE_BIT(ROLE_ID) | ROLE_BIT(ROLE_SUBMITTED) | ROLE_BIT(ROLE_RUNTIME) |                       \
	 ROLE_BIT(ROLE_ESTIMATE))

#define RUN_ROLES (ROLE_BIT(ROLE_STARTED) | ROLE_BIT(ROLE_ENDED))

/* Their headings may end in a unit of time. */
#define TIME_LENGTH_ROLES                                                                          \
	(ROLE_BIT(ROLE_RUNTIME) | ROLE_BIT(ROLE_ELAPSED) | ROLE_BIT(ROLE_ESTIMATE) |                   \
	 ROLE_BIT(ROLE_USED_CPU))

#define LIST_ROLES (ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION))

/* Any of these can stand in for the amount. */
#define RESOURCE_ROLES                                                                             \
	(ROLE_BIT(ROLE_REQUEST) | ROLE_BIT(ROLE_ALLOCATION) | ROLE_BIT(ROLE_JOB_GPUS) |                \
	 ROLE_BIT(ROLE_JOB_MEMORY))

/* These say more of those. */
#define SHAPE_ROLES (ROLE_BIT(ROLE_JOB_GPU_TYPE) | ROLE_BIT(ROLE_JOB_NODES))

#define USE_ROLES (ROLE_BIT(ROLE_USED_CPU) | ROLE_BIT(ROLE_USED_MEMORY) | ROLE_BIT(ROLE_USED_GPU))

typedef enum RoleNeed
{
	ROLE_REQUIRED,
	ROLE_OPTIONAL,
	ROLE_INCIDENTAL, /* it does not make a line a header, and a row may stop before it */
} RoleNeed;

typedef struct RoleInfo
{
	const char *name;
	Subject subject;
	RoleNeed need;
	const char *headings[10]; /* the best first, up to a NULL; its name serves after them */
} RoleInfo;

extern const RoleInfo role_infos[ROLES];

/* The headings that the user chose for roles; no data where there is none. */
typedef struct RoleChoices
{
	Span headings[ROLES];
	bool is_strict; /* no further spellings, some of which are Slurm's own */

	/* If both jobs and nodes may be read: the twin roles whose chosen column was not there. Otherwise NULL. */
	Roles *unmet;
} RoleChoices;

/* From an object such as {"share": "project"}, which may be NULL. A heading may stand for its role (role_choices.c). */
extern RoleChoices role_choices(const JsonNode *object);

/* Nodes and jobs both have cpus, GPUs and memory. Returns ROLES for any other role. */
extern Role twin_role(Role role);

/* Whether it is one of the further headings, which serve if the role has none of its own. */
extern bool role_has_spelling(Role role, Span heading);

/* Whether the amounts under it are cores. */
extern bool heading_counts_cpus(Span heading);

/*
 * The unit that the heading ends in, if a job's column in this role can have it, as the text form spells it.
 * For a grant's amount it is the resource whose hours those are, for a price its currency, and for
 * the use of GPUs "percent" or "fraction".
 */
extern Span role_unit(Role role, Span heading);

/* A role of the subject that is not incidental and may be under this heading, or ROLES. */
extern Role role_of_heading(Subject subject, Span heading, const RoleChoices *choices);

/* The position of the role's column among the headings, or -1. */
extern int role_find(Role role, const Span *headings, int count, const RoleChoices *choices);

/* The same, but an error if it is there twice, or is missing although chosen. */
extern int role_check(Role role, const Span *headings, int count, const RoleChoices *choices,
					  Caller caller);

/* The needed roles that are not present. An account or an owner gives a share, and a runtime an end. */
extern Roles roles_lacking(Roles needed, Roles present);

/* How that caller names the roles' columns, such as --column amount=NAME. It follows "with" (advice.c). */
extern const char *roles_advice(Caller caller, Roles roles);

/* For roles that have no column: `columns "started" and "ended"`, a sentence of advice, and the error of both. */
extern const char *columns_in_words(Roles roles);
extern const char *missing_columns_advice(Caller caller, Roles roles);
extern void refuse_missing_columns(Caller caller, Roles roles) __attribute__((noreturn));

#endif
