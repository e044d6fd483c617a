#include "read/roles.h"

#include "read/currency.h"
#include "read/hours.h"
#include "read/refuse.h"

const char *const subject_names[] = {"jobs",	 "shares", "nodes",	 "partitions", "qos",
									 "settings", "grants", "prices", NULL};

/* Grants and prices have these alike. */
#define RESOURCE_HEADINGS "resource", "tres", "unit"
#define FROM_HEADINGS "from", "valid_from", "start", "start_date", "starts", "begin"
#define TO_HEADINGS "to", "valid_to", "end", "end_date", "ends", "until", "expires"

const RoleInfo role_infos[ROLES] = {
	[ROLE_NAME] = {"name", SUBJECT_SHARES, ROLE_REQUIRED, {"name", "share"}},
	[ROLE_PARENT] = {"parent", SUBJECT_SHARES, ROLE_REQUIRED, {"parent"}},
	[ROLE_WEIGHT] = {"weight", SUBJECT_SHARES, ROLE_REQUIRED, {"weight", "shares"}},
	[ROLE_OPTIONS] = {"options", SUBJECT_SHARES, ROLE_OPTIONAL, {"options"}},
	[ROLE_VALID_FROM] = {"valid_from", SUBJECT_SHARES, ROLE_INCIDENTAL, {"valid_from"}},
	[ROLE_VALID_TO] = {"valid_to", SUBJECT_SHARES, ROLE_INCIDENTAL, {"valid_to"}},

	[ROLE_SHARE] = {"share", SUBJECT_JOBS, ROLE_OPTIONAL, {"share"}},
	[ROLE_STATUS] = {"status", SUBJECT_JOBS, ROLE_OPTIONAL, {"status", "state"}},
	[ROLE_AMOUNT] = {"amount", SUBJECT_JOBS, ROLE_OPTIONAL, {"amount", "cpus", "cores"}},
	[ROLE_STARTED] = {"started",
					  SUBJECT_JOBS,
					  ROLE_OPTIONAL,
					  {"started", "start", "start_time", "started_at"}},
	[ROLE_ENDED] = {"ended",
					SUBJECT_JOBS,
					ROLE_OPTIONAL,
					{"ended", "end", "end_time", "ended_at", "finished_at"}},
	[ROLE_ACCOUNT] = {"account", SUBJECT_JOBS, ROLE_OPTIONAL, {"account"}},
	[ROLE_OWNER] = {"owner", SUBJECT_JOBS, ROLE_OPTIONAL, {"owner", "user", "user_id"}},
	[ROLE_PARTITION] = {"partition", SUBJECT_JOBS, ROLE_OPTIONAL, {"partition"}},
	[ROLE_ID] = {"id", SUBJECT_JOBS, ROLE_OPTIONAL, {"raw_id", "id", "job_id"}},
	[ROLE_SUBMITTED] = {"submitted",
						SUBJECT_JOBS,
						ROLE_OPTIONAL,
						{"submitted", "submit", "submit_time", "submitted_at"}},
	[ROLE_RUNTIME] = {"runtime", SUBJECT_JOBS, ROLE_OPTIONAL, {"runtime", "run_time"}},
	[ROLE_ESTIMATE] = {"estimate", SUBJECT_JOBS, ROLE_OPTIONAL, {"estimate", "time_limit"}},
	[ROLE_JOB_ID] = {"job_id", SUBJECT_JOBS, ROLE_INCIDENTAL, {"job_id", "jobid"}},
	[ROLE_JOB_NAME] = {"job_name", SUBJECT_JOBS, ROLE_INCIDENTAL, {"job_name", "jobname", "name"}},
	[ROLE_CLUSTER] = {"cluster", SUBJECT_JOBS, ROLE_INCIDENTAL, {"cluster"}},
	[ROLE_QOS] = {"qos", SUBJECT_JOBS, ROLE_INCIDENTAL, {"qos"}},
	[ROLE_REASON] = {"reason", SUBJECT_JOBS, ROLE_INCIDENTAL, {"reason"}},
	[ROLE_ELAPSED] = {"elapsed", SUBJECT_JOBS, ROLE_INCIDENTAL, {"elapsed"}},
	[ROLE_ELIGIBLE] = {"eligible", SUBJECT_JOBS, ROLE_INCIDENTAL, {"eligible", "eligible_time"}},
	[ROLE_REQUEST] = {"request", SUBJECT_JOBS, ROLE_INCIDENTAL, {"request", "reqtres"}},
	[ROLE_ALLOCATION] = {"allocation",
						 SUBJECT_JOBS,
						 ROLE_INCIDENTAL,
						 {"allocation", "resources", "alloctres"}},
	[ROLE_JOB_GPUS] = {"job_gpus",
					   SUBJECT_JOBS,
					   ROLE_INCIDENTAL,
					   {"gpus", "gpu", "ngpus", "gpu_count", "num_gpus", "num_gpu"}},
	[ROLE_JOB_MEMORY] = {"job_memory", SUBJECT_JOBS, ROLE_INCIDENTAL, {"memory", "mem"}},
	[ROLE_JOB_GPU_TYPE] = {"job_gpu_type",
						   SUBJECT_JOBS,
						   ROLE_INCIDENTAL,
						   {"gpu_type", "gpu_model", "gputype", "gpu_name"}},
	[ROLE_JOB_NODES] = {"job_nodes",
						SUBJECT_JOBS,
						ROLE_INCIDENTAL,
						{"nnodes", "num_nodes", "node_count", "nodes"}},
	[ROLE_JOB_HOSTS] = {"job_hosts",
						SUBJECT_JOBS,
						ROLE_INCIDENTAL,
						{"nodelist", "node_list", "exec_host", "node", "node_name", "nodename",
						 "nodes"}},
	[ROLE_USED_CPU] = {"used_cpu",
					   SUBJECT_JOBS,
					   ROLE_INCIDENTAL,
					   {"used_cpu_seconds", "used_cpu", "cpu_used", "cpu_seconds", "cpu_time",
						"total_cpu", "totalcpu", "cput"}},
	[ROLE_USED_MEMORY] = {"used_memory",
						  SUBJECT_JOBS,
						  ROLE_INCIDENTAL,
						  {"used_memory_bytes", "used_memory", "memory_used", "used_mem",
						   "mem_used", "peak_memory", "max_rss", "maxrss"}},
	[ROLE_USED_GPU] = {"used_gpu",
					   SUBJECT_JOBS,
					   ROLE_INCIDENTAL,
					   {"used_gpu_percent", "gpu_utilization", "gpu_utilisation", "gpu_util",
						"gpuutil"}},

	[ROLE_NODE] = {"node",
				   SUBJECT_NODES,
				   ROLE_REQUIRED,
				   {"node", "name", "host", "hostname", "node_name", "nodename", "nodelist",
					"nodes", "sn"}},
	[ROLE_NODE_STATE] = {"node_state",
						 SUBJECT_NODES,
						 ROLE_INCIDENTAL,
						 {"state", "node_state", "status", "node_status"}},
	[ROLE_PARTITIONS] = {"partitions",
						 SUBJECT_NODES,
						 ROLE_INCIDENTAL,
						 {"partitions", "partition", "queues", "queue"}},
	[ROLE_RESOURCES] = {"resources", SUBJECT_NODES, ROLE_OPTIONAL, {"resources", "total"}},
	[ROLE_CPUS] = {"cpus",
				   SUBJECT_NODES,
				   ROLE_OPTIONAL,
				   {"cpus", "cpu", "cores", "cpu_cores", "cpu_count", "num_cpus", "ncpus",
					"vcpus"}},
	[ROLE_MEMORY] = {"memory",
					 SUBJECT_NODES,
					 ROLE_OPTIONAL,
					 {"memory", "mem", "ram", "realmemory", "real_memory", "total_memory"}},
	[ROLE_GPUS] = {"gpus",
				   SUBJECT_NODES,
				   ROLE_OPTIONAL,
				   {"gpus", "gpu", "gpu_count", "num_gpus", "num_gpu", "ngpus"}},
	[ROLE_GPU_TYPE] = {"gpu_type",
					   SUBJECT_NODES,
					   ROLE_INCIDENTAL,
					   {"gpu_type", "gpu_model", "gputype", "gpu_name", "model"}},
	[ROLE_SCRATCH] = {"scratch",
					  SUBJECT_NODES,
					  ROLE_INCIDENTAL,
					  {"scratch", "tmp", "tmp_disk", "tmpdisk"}},
	[ROLE_FEATURES] = {"features",
					   SUBJECT_NODES,
					   ROLE_INCIDENTAL,
					   {"features", "feature", "labels"}},
	[ROLE_NODE_FROM] = {"node_from", SUBJECT_NODES, ROLE_INCIDENTAL, {"valid_from"}},
	[ROLE_NODE_TO] = {"node_to", SUBJECT_NODES, ROLE_INCIDENTAL, {"valid_to"}},

	[ROLE_GRANT_SHARE] = {"grant_share",
						  SUBJECT_GRANTS,
						  ROLE_REQUIRED,
						  {"share", "account", "project", "group", "name"}},
	[ROLE_GRANT_AMOUNT] = {"grant_amount",
						   SUBJECT_GRANTS,
						   ROLE_REQUIRED,
						   {"amount", "granted", "hours", "grant", "allocation", "budget"}},
	[ROLE_GRANT_RESOURCE] = {"grant_resource", SUBJECT_GRANTS, ROLE_OPTIONAL, {RESOURCE_HEADINGS}},
	[ROLE_GRANT_UNIT] = {"grant_unit", SUBJECT_GRANTS, ROLE_INCIDENTAL, {"unit", "units"}},
	[ROLE_GRANT_FROM] = {"grant_from", SUBJECT_GRANTS, ROLE_OPTIONAL, {FROM_HEADINGS}},
	[ROLE_GRANT_TO] = {"grant_to", SUBJECT_GRANTS, ROLE_OPTIONAL, {TO_HEADINGS}},

	[ROLE_PRICE] = {"price",
					SUBJECT_PRICES,
					ROLE_REQUIRED,
					{"price", "unit_price", "price_per_hour", "hourly_rate", "rate", "cost"}},
	[ROLE_PRICE_RESOURCE] = {"price_resource", SUBJECT_PRICES, ROLE_REQUIRED, {RESOURCE_HEADINGS}},
	[ROLE_PRICE_PARTITION] = {"price_partition",
							  SUBJECT_PRICES,
							  ROLE_INCIDENTAL,
							  {"partition", "queue"}},
	[ROLE_PRICE_QOS] = {"price_qos", SUBJECT_PRICES, ROLE_INCIDENTAL, {"qos"}},
	[ROLE_PRICE_FROM] = {"price_from", SUBJECT_PRICES, ROLE_INCIDENTAL, {FROM_HEADINGS}},
	[ROLE_PRICE_TO] = {"price_to", SUBJECT_PRICES, ROLE_INCIDENTAL, {TO_HEADINGS}},
	[ROLE_PRICE_CURRENCY] = {"price_currency", SUBJECT_PRICES, ROLE_INCIDENTAL, {"currency"}},
};

/*
 * Further headings, for a role that has none of its own there. Such a column serves only if it is the one of its
 * kind: of req_cpus and alloc_cpus, neither is right for every job. What was allocated never serves by itself,
 * since a waiting job has 0 there.
 */
static const char *const spellings[ROLES][20] = {
	[ROLE_STATUS] = {"job_state", "job_status", "jobstate", "jobstatus"},
	[ROLE_AMOUNT] = {"ncpus", "n_cpus", "num_cpus", "cpu_count", "ncores", "n_cores", "num_cores",
					 "cpu_cores", "vcpus", "req_cpus", "reqcpus", "cpus_req", "requested_cpus",
					 "cpus_requested", "alloc_cpus", "alloccpus", "cpus_alloc", "allocated_cpus"},
	[ROLE_ESTIMATE] = {"req_walltime", "walltime_req", "requested_walltime", "walltime_requested",
					   "walltime_limit", "walltime", "wall_time"},
	[ROLE_JOB_GPUS] = {"n_gpus", "req_gpus", "reqgpus", "gpus_req", "requested_gpus",
					   "gpus_requested", "alloc_gpus", "gpus_alloc", "allocated_gpus"},
	[ROLE_JOB_MEMORY] = {"ram", "req_mem", "reqmem", "req_memory", "memory_req", "requested_mem",
						 "mem_requested", "requested_memory", "memory_requested", "alloc_mem",
						 "mem_alloc", "allocated_memory"},
	[ROLE_CPUS] = {"n_cpus", "ncores", "n_cores", "num_cores"},
	[ROLE_GPUS] = {"n_gpus"},
};

bool
role_has_spelling(Role role, Span heading)
{
	for (const char *const *name = spellings[role]; *name; name++)
		if (headings_match(heading, span_of(*name)))
			return true;
	return false;
}

bool
heading_counts_cpus(Span heading)
{
	return role_has_spelling(ROLE_AMOUNT, heading) || heading_suggests_cpus(heading);
}

Span
role_unit(Role role, Span heading)
{
	if (role == ROLE_USED_GPU)
		return heading_take_scale(&heading);
	if (role == ROLE_GRANT_AMOUNT)
		return heading_take_hours(&heading);
	if (role == ROLE_PRICE)
		return heading_take_currency(&heading);

	Span unit = heading_take_unit(&heading);

	if (role == ROLE_AMOUNT && span_is(unit, "milli"))
		return span_of("m");
	if (role != ROLE_JOB_MEMORY && role != ROLE_USED_MEMORY)
		return (Span){0};
	return !span_is(unit, "milli") ? unit : (Span){0};
}

/* The further ways to head a first and a last day. Each list stands for the last of its role's headings. */
static bool
heads_date(Span heading, Span name)
{
	static const char *const begins[] = {
		"begins",	 "begin_date",	   "from_date",		 "date_from", "starts_on",
		"starts_at", "start_time",	   "starting",		 "since",	  "first_day",
		"effective", "effective_from", "effective_date", NULL};
	static const char *const expires[] = {"valid_until",
										  "valid_till",
										  "valid_through",
										  "valid_thru",
										  "expiry",
										  "expiry_date",
										  "expiration",
										  "expiration_date",
										  "expire_date",
										  "expires_on",
										  "expires_at",
										  "to_date",
										  "date_to",
										  "ends_on",
										  "ends_at",
										  "end_time",
										  "ending",
										  "through",
										  "till",
										  "last_day",
										  "effective_to",
										  "effective_until",
										  NULL};

	if (!span_is(name, "begin") && !span_is(name, "expires"))
		return false;
	for (const char *const *other = span_is(name, "begin") ? begins : expires; *other; other++)
		if (headings_match(heading, span_of(*other)))
			return true;
	return false;
}

/* Whether the heading is that name, perhaps with a unit that the role can have. */
static bool
heading_names(Role role, Span heading, Span name)
{
	if (headings_match(heading, name))
		return true;

	/* Like cpu_hours, total_cpu_hours is often what was allocated. */
	if (TIME_LENGTH_ROLES & ROLE_BIT(role))
		return !span_is(name, "total_cpu") && heading_take_time_unit(&heading) > 0 &&
			   headings_match(heading, name);
	if (role == ROLE_GRANT_FROM || role == ROLE_GRANT_TO || role == ROLE_PRICE_FROM ||
		role == ROLE_PRICE_TO)
		return heads_date(heading, name);
	if (role == ROLE_USED_GPU)
		return heading_take_scale(&heading).data && headings_match(heading, name);
	if (role == ROLE_PRICE)
		return heading_take_currency(&heading).data && headings_match(heading, name);
	if (role == ROLE_GRANT_AMOUNT)
		return heading_take_hours(&heading).data &&
			   headings_match(heading.length > 0 ? heading : span_of("hours"), name);
	return (role == ROLE_CPUS || role == ROLE_MEMORY || role == ROLE_SCRATCH ||
			role == ROLE_JOB_MEMORY || role == ROLE_USED_MEMORY) &&
		   heading_take_unit(&heading).data && headings_match(heading, name);
}

static bool
may_have_heading(Role role, Span heading, const RoleChoices *choices)
{
	for (const char *const *name = role_infos[role].headings; *name; name++)
		if (heading_names(role, heading, span_of(*name)))
			return true;
	if (heading_names(role, heading, span_of(role_infos[role].name)))
		return true;
	if (!choices->is_strict && role_has_spelling(role, heading))
		return true;
	if (!choices->is_strict && role == ROLE_AMOUNT && choices->headings[ROLE_CPUS].data &&
		headings_match(heading, choices->headings[ROLE_CPUS]))
		return true;
	return choices->headings[role].data && headings_match(heading, choices->headings[role]);
}

Role
role_of_heading(Subject subject, Span heading, const RoleChoices *choices)
{
	Role role = 0;

	while (role < ROLES &&
		   (role_infos[role].subject != subject || role_infos[role].need == ROLE_INCIDENTAL ||
			!may_have_heading(role, heading, choices)))
		role++;
	return role;
}

typedef struct HeadingSearch
{
	Span name;
	int position;
	bool twice;
} HeadingSearch;

/* One that is spelt exactly so goes before others. */
static HeadingSearch
find_heading(Role role, Span name, const Span *headings, int count)
{
	HeadingSearch search = {name, -1};

	for (int exactly = 1; exactly >= 0 && search.position < 0; exactly--)
		for (int i = count - 1; i >= 0; i--)
			if (exactly ? span_equal(headings[i], name) : heading_names(role, headings[i], name))
			{
				search.twice = search.position >= 0;
				search.position = i;
			}
	return search;
}

Role
twin_role(Role role)
{
	static const Role twins[][2] = {{ROLE_CPUS, ROLE_AMOUNT},
									{ROLE_GPUS, ROLE_JOB_GPUS},
									{ROLE_MEMORY, ROLE_JOB_MEMORY},
									{ROLE_GPU_TYPE, ROLE_JOB_GPU_TYPE}};

	for (size_t i = 0; i < lengthof(twins); i++)
		if (role == twins[i][0])
			return twins[i][1];
		else if (role == twins[i][1])
			return twins[i][0];
	return ROLES;
}

/* Whether a column has one of the roles by a heading of the role's own. */
static bool
has_any(Roles roles, const Span *headings, int count)
{
	for (Role role = 0; role < ROLES; role++)
		for (const char *const *name = role_infos[role].headings; *name; name++)
			if ((roles & ROLE_BIT(role)) &&
				find_heading(role, span_of(*name), headings, count).position >= 0)
				return true;
	return false;
}

/* A walltime may be how long the job ran, unless another column has that. */
static bool
may_be_runtime(const char *spelling, const Span *headings, int count)
{
	return (strcmp(spelling, "walltime") == 0 || strcmp(spelling, "wall_time") == 0) &&
		   !has_any(ROLE_BIT(ROLE_RUNTIME) | ROLE_BIT(ROLE_ELAPSED), headings, count);
}

static bool
is_chosen(Span heading, const RoleChoices *choices, Subject subject)
{
	for (Role role = 0; role < ROLES; role++)
		if (role_infos[role].subject == subject && choices->headings[role].data &&
			headings_match(heading, choices->headings[role]))
			return true;
	return false;
}

/* The position of the only column that has one of the role's spellings and no other role, or -1. */
static int
find_spelling(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	int position = -1;

	/* A list of resources has the cpus too. */
	if (choices->is_strict || (role == ROLE_AMOUNT && has_any(LIST_ROLES, headings, count)))
		return -1;
	for (const char *const *name = spellings[role]; *name; name++)
	{
		HeadingSearch search = find_heading(role, span_of(*name), headings, count);

		if (search.position < 0 || may_be_runtime(*name, headings, count) ||
			is_chosen(headings[search.position], choices, role_infos[role].subject))
			continue;
		if (position >= 0 || search.twice || strstr(*name, "alloc"))
			return -1;
		position = search.position;
	}
	return position;
}

/* A heading that was chosen for the nodes' cpus, GPUs or memory serves whichever of nodes and jobs have it. */
static Span
shared_choice(Role role, const RoleChoices *choices)
{
	if (twin_role(role) == ROLES || choices->is_strict)
		return (Span){0};
	if (role_infos[role].subject == SUBJECT_NODES)
		return choices->unmet ? choices->headings[role] : (Span){0};
	return choices->headings[role].data ? (Span){0} : choices->headings[twin_role(role)];
}

static HeadingSearch
search_role(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	Span shared = shared_choice(role, choices);

	if (shared.data && find_heading(role, shared, headings, count).position >= 0)
		return find_heading(role, shared, headings, count);
	if (shared.data == NULL && choices->headings[role].data)
		return find_heading(role, choices->headings[role], headings, count);
	for (const char *const *name = role_infos[role].headings; *name; name++)
	{
		HeadingSearch search = find_heading(role, span_of(*name), headings, count);

		if (search.position >= 0)
			return search;
	}

	HeadingSearch own = find_heading(role, span_of(role_infos[role].name), headings, count);

	if (own.position >= 0)
		return own;
	return (HeadingSearch){.position = find_spelling(role, headings, count, choices)};
}

int
role_find(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	return search_role(role, headings, count, choices).position;
}

/* Beside "GPU hours", another amount may be a second grant, or the same in money, or what was used. */
static void
check_one_amount(int position, const Span *headings, int count, const RoleChoices *choices,
				 Caller caller)
{
	for (int i = 0; i < count; i++)
		if (i != position && may_have_heading(ROLE_GRANT_AMOUNT, headings[i], choices) &&
			(role_unit(ROLE_GRANT_AMOUNT, headings[i]).data ||
			 role_unit(ROLE_GRANT_AMOUNT, headings[position]).data))
			ereport(
				ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("both %s and %s may be the amount", quoted(headings[position]),
					   quoted(headings[i])),
				errhint(
					"Choose one with %s, or give each resource a row of its own under share,amount,resource.",
					roles_advice(caller, ROLE_BIT(ROLE_GRANT_AMOUNT))));
}

/* Nodes and jobs are read in either order, so the second to lack the column refuses. */
static void
check_shared_choice(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	Span shared = shared_choice(role, choices);

	if (shared.data == NULL || choices->unmet == NULL ||
		find_heading(role, shared, headings, count).position >= 0)
		return;
	*choices->unmet |= ROLE_BIT(role);
	if (*choices->unmet & ROLE_BIT(twin_role(role)))
		refuse_file("there is no column %s, in either the jobs or the nodes", quoted(shared));
}

int
role_check(Role role, const Span *headings, int count, const RoleChoices *choices, Caller caller)
{
	HeadingSearch search = search_role(role, headings, count, choices);
	bool chosen = choices->headings[role].data && role != ROLE_JOB_ID;

	check_shared_choice(role, headings, count, choices);
	if (role == ROLE_GRANT_AMOUNT && !chosen && search.position >= 0)
		check_one_amount(search.position, headings, count, choices, caller);
	if (search.twice && role_infos[role].need != ROLE_INCIDENTAL)
		refuse_file("there are two columns %s", quoted(search.name));
	if (search.position < 0 && chosen && shared_choice(role, choices).data == NULL)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there is no column %s", quoted(choices->headings[role])),
				errhint("%s", missing_columns_advice(caller, ROLE_BIT(role))));
	return search.position;
}

Roles
roles_lacking(Roles needed, Roles present)
{
	if (present & (ROLE_BIT(ROLE_ACCOUNT) | ROLE_BIT(ROLE_OWNER)))
		present |= ROLE_BIT(ROLE_SHARE);
	if (present & (ROLE_BIT(ROLE_RUNTIME) | ROLE_BIT(ROLE_ELAPSED)))
		present |= ROLE_BIT(ROLE_ENDED);
	return needed & ~present;
}
