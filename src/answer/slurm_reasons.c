/* The names are those of job_state_reason.c in Slurm 26.05, with the descriptions that take their place. */
#include "answer/slurm_reasons.h"

#include "job/stage.h"

typedef struct KnownReason
{
	const char *beginning; /* the first that matches counts */
	SlurmReason is;
} KnownReason;

/* clang-format off */
static const KnownReason known[] = {
	{"Priority", {CLAIMS_ROOM, REASON_PRIORITY, "jobs of higher priority are ahead of it"}},
	{"Resources", {CLAIMS_ROOM, REASON_RESOURCES, "it waits for room on the nodes"}},
	{"Nodes required for job", {CLAIMS_ROOM, REASON_RESOURCES, "its nodes are down, or kept for jobs of another partition"}},
	{"ReqNodeNotAvail, Reserved for maint", {CLAIMS_RESERVED, REASON_RESERVATION, "it would not end before its nodes go into maintenance"}},
	{"ReqNodeNotAvail, May be reserved", {CLAIMS_ROOM, REASON_RESERVATION, "a node that it needs is busy or reserved"}},
	{"ReqNodeNotAvail", {CLAIMS_ROOM, REASON_RESOURCES, "nodes that it could use are down, drained or reserved"}},
	{"JobArrayTaskLimit", {CLAIMS_ROOM, REASON_ARRAY_LIMIT, "its array runs as many tasks as it may"}},
	{"DependencyNeverSatisfied", {CLAIMS_PERMANENT, REASON_DEPENDENCY, "a job that it depends on did not end as required"}},
	{"Dependency", {CLAIMS_NOTHING, REASON_DEPENDENCY, "it waits for another job"}},
	{"BeginTime", {CLAIMS_NOTHING, REASON_BEGIN_TIME, "its earliest start has not come"}},
	{"SchedDefer", {CLAIMS_NOTHING, REASON_NONE, "the scheduler has not looked at it yet"}},
	{"JobHeldUser", {CLAIMS_NOTHING, REASON_HELD, "it has a hold that its owner can lift with scontrol release"}},
	{"JobHeldAdmin", {CLAIMS_NOTHING, REASON_HELD, "it has a hold that only an operator can lift"}},
	{"JobHoldMaxRequeue", {CLAIMS_NOTHING, REASON_HELD, "it was requeued too often, and is held"}},
	{"Licenses", {CLAIMS_CAUSE, REASON_LICENCE, "too few of the licences that it asks for are free"}},
	{"ReservationDeleted", {CLAIMS_PERMANENT, REASON_RESERVATION, "the reservation that it names was deleted"}},
	{"ReservationInvalid", {CLAIMS_PERMANENT, REASON_RESERVATION, "it cannot use the reservation that it names"}},
	{"Reservation", {CLAIMS_RESERVED, REASON_RESERVATION, "the reservation that it names has not begun, or has no room for it"}},
	{"PartitionDown", {CLAIMS_CLOSED, REASON_PARTITION, "its partition is down"}},
	{"PartitionInactive", {CLAIMS_CLOSED, REASON_PARTITION, "its partition is inactive"}},
	{"PartitionNodeLimit", {CLAIMS_PERMANENT, REASON_PARTITION, "its partition does not allow, or does not have, that number of nodes"}},
	{"PartitionTimeLimit", {CLAIMS_PERMANENT, REASON_PARTITION, "its time limit is longer than its partition allows"}},
	{"PartitionConfig", {CLAIMS_PERMANENT, REASON_PARTITION, "it asks for more than its partition has or allows"}},
	{"MaxMemPerLimit", {CLAIMS_PERMANENT, REASON_PARTITION, "it asks for more memory for a cpu or a node than is allowed"}},
	{"AccountNotAllowed", {CLAIMS_PERMANENT, REASON_PARTITION, "its partition is not open to its account"}},
	{"Job's account not", {CLAIMS_PERMANENT, REASON_PARTITION, "its partition is not open to its account"}},
	{"QOSNotAllowed", {CLAIMS_PERMANENT, REASON_PARTITION, "its QOS is not allowed for its account or in its partition"}},
	{"Job's QOS not", {CLAIMS_PERMANENT, REASON_PARTITION, "its partition is not open to its QOS"}},
	{"BadConstraints", {CLAIMS_PERMANENT, REASON_NO_NODE, "no nodes can meet its constraints"}},
	{"Constraints", {CLAIMS_CAUSE, REASON_UNKNOWN, "no nodes meet its constraints at present"}},
	{"InvalidAccount", {CLAIMS_PERMANENT, REASON_UNKNOWN, "its account is not valid"}},
	{"InvalidQOS", {CLAIMS_PERMANENT, REASON_UNKNOWN, "its QOS is not valid"}},
	{"DeadLine", {CLAIMS_PERMANENT, REASON_UNKNOWN, "it cannot end by its deadline"}},
	{"QOSUsageThreshold", {CLAIMS_CAUSE, REASON_LIMIT, "its fair-share standing is below the threshold of its QOS"}},
	{"AccountingPolicy", {CLAIMS_CAUSE, REASON_LIMIT, "a limit of its account, its user or its QOS stops it"}},
	{"MaxPoweredUpNodes", {CLAIMS_CAUSE, REASON_UNKNOWN, "no more nodes may be powered up"}},
	{"PowerNotAvail", {CLAIMS_CAUSE, REASON_UNKNOWN, "there is not enough power for it"}},
	{"PowerReserved", {CLAIMS_CAUSE, REASON_UNKNOWN, "the power that it needs is reserved"}},
	{"BurstBufferResources", {CLAIMS_CAUSE, REASON_UNKNOWN, "the burst buffer has no room for it"}},
	{"BurstBufferStageIn", {CLAIMS_CAUSE, REASON_UNKNOWN, "its files are being copied to the burst buffer"}},
	{"BurstBufferOperation", {CLAIMS_PERMANENT, REASON_UNKNOWN, "an operation on its burst buffer has failed"}},
	{"Cleaning", {CLAIMS_CAUSE, REASON_UNKNOWN, "its last run is still being cleaned up"}},
	{"Prolog", {CLAIMS_CAUSE, REASON_UNKNOWN, "its prolog is still running"}},
	{"FedJobLock", {CLAIMS_CAUSE, REASON_UNKNOWN, "another cluster of the federation is trying to start it"}},
	{"FrontEndDown", {CLAIMS_CAUSE, REASON_UNKNOWN, "no front-end node is up"}},
	{"MpiPortsBusy", {CLAIMS_CAUSE, REASON_UNKNOWN, "too few ports for MPI are free"}},
	{"NvidiaImexChannels", {CLAIMS_CAUSE, REASON_UNKNOWN, "no IMEX channel is free"}},

	/* Of a job that waits, these tell how an earlier run ended. */
	{"NodeDown", {CLAIMS_NOTHING, REASON_NONE, "a node that it ran on went down"}},
	{"SystemFailure", {CLAIMS_NOTHING, REASON_NONE, "Slurm, the network or a file system failed"}},
	{"JobLaunchFailure", {CLAIMS_NOTHING, REASON_NONE, "it could not be launched"}},
	{"NonZeroExitCode", {CLAIMS_NOTHING, REASON_NONE, "its last run ended with an error"}},
	{"RaisedSignal", {CLAIMS_NOTHING, REASON_NONE, "its last run was ended by a signal"}},
	{"TimeLimit", {CLAIMS_NOTHING, REASON_NONE, "its last run reached its time limit"}},
	{"InactiveLimit", {CLAIMS_NOTHING, REASON_NONE, "its last run was inactive for too long"}},
	{"OutOfMemory", {CLAIMS_NOTHING, REASON_NONE, "its last run ran out of memory"}},
};
/* clang-format on */

static const char *
what_is_limited(const char *name)
{
	static const char *const nouns[][2] = {
		{"Submit", "submitted jobs"},
		{"Jobs", "running jobs"},
		{"Wall", "run time"},
		{"Time", "run time"},
		{"Cpu", "cpus"},
		{"CPU", "cpus"},
		{"Mem", "memory"},
		{"GRES", "GPUs or other generic resources"},
		{"Billing", "billing units"},
		{"Energy", "energy"},
		{"License", "licences"},
		{"BB", "burst buffer space"},
		{"Unknown", "a resource"},
		{"Node", "nodes"},
		{"JobLimit", "running jobs"},
	};

	for (size_t i = 0; i < lengthof(nouns); i++)
		if (strstr(name, nouns[i][0]))
			return nouns[i][1];
	return "resources";
}

static const char *
for_whom(const char *name)
{
	if (strstr(name, "PerUser"))
		return " for each user";
	return strstr(name, "PerAccount") ? " for each account" : "";
}

/* Some 170 names are put together from whose limit it is, what it limits and for whom. */
static SlurmReason
limit_named(const char *name)
{
	const char *whose = *name == 'A' ? "its account or user" : "its QOS";
	const char *what = what_is_limited(name);
	const char *minutes = strstr(name, "Mins") || strstr(name, "Minutes") ? " times minutes" : "";

	if (strncmp(name, "QOSMin", strlen("QOSMin")) == 0)
		return (SlurmReason){CLAIMS_PERMANENT, REASON_LIMIT,
							 psprintf("it asks for less than its QOS's minimum of %s", what)};
	if (strstr(name, "PerJob") || strstr(name, "PerNode"))
		return (SlurmReason){CLAIMS_PERMANENT, REASON_LIMIT,
							 psprintf("it asks for more than %s allows one job%s, in %s%s", whose,
									  strstr(name, "PerNode") ? " on a node" : "", what, minutes)};
	if (strstr(name, "GrpWall") || (*minutes && !strstr(name, "RunMin")))
		return (SlurmReason){
			CLAIMS_CAUSE, REASON_LIMIT,
			psprintf("%s has too little left of its allowance of %s%s", whose, what, minutes)};
	return (SlurmReason){CLAIMS_CAUSE, REASON_LIMIT,
						 psprintf("it would exceed the limit that %s has on %s%s%s", whose, what,
								  minutes, for_whom(name))};
}

bool
slurm_names_limit(Span reason)
{
	return span_skip(&reason, "Assoc") || span_skip(&reason, "QOS") || span_skip(&reason, "Max");
}

SlurmReason
slurm_reason(const char *text)
{
	Span rest = span_of(text);

	for (size_t i = 0; i < lengthof(known); i++)
		if (pg_strncasecmp(text, known[i].beginning, strlen(known[i].beginning)) == 0)
			return known[i].is;
	if (obstacle_of_reason(rest) == OBSTACLE_HOLD)
		return (SlurmReason){CLAIMS_NOTHING, REASON_HELD, "it is held until someone releases it"};
	if (slurm_names_limit(rest))
		return limit_named(text);
	return (SlurmReason){CLAIMS_CAUSE, REASON_UNKNOWN};
}

Span
bare_reason(Span reason)
{
	reason = span_trim(reason);
	if (reason.length > 1 && reason.data[reason.length - 1] == ')' && span_skip(&reason, "("))
		reason.length--;
	return span_is(reason, "None") ? (Span){0} : reason;
}
