#include "read/roles.h"

#include "read/currency.h"
#include "read/hours.h"
#include "read/refuse.h"
#include "resource/resources.h"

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
	[ROLE_AMOUNT] = {"amount", SUBJECT_JOBS, ROLE_REQUIRED, {"amount", "cpus", "cores"}},
	[ROLE_STARTED] = {"started", SUBJECT_JOBS, ROLE_OPTIONAL, {"started", "start", "start_time"}},
	[ROLE_ENDED] = {"ended", SUBJECT_JOBS, ROLE_OPTIONAL, {"ended", "end", "end_time"}},
	[ROLE_ACCOUNT] = {"account", SUBJECT_JOBS, ROLE_OPTIONAL, {"account"}},
	[ROLE_OWNER] = {"owner", SUBJECT_JOBS, ROLE_OPTIONAL, {"owner", "user", "user_id"}},
	[ROLE_PARTITION] = {"partition", SUBJECT_JOBS, ROLE_OPTIONAL, {"partition"}},
	[ROLE_ID] = {"id", SUBJECT_JOBS, ROLE_OPTIONAL, {"raw_id", "id", "job_id"}},
	[ROLE_SUBMITTED] = {"submitted",
						SUBJECT_JOBS,
						ROLE_OPTIONAL,
						{"submitted", "submit", "submit_time"}},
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
	[ROLE_NODE_STATE] = {"node_state", SUBJECT_NODES, ROLE_INCIDENTAL, {"state"}},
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

RoleChoices
role_choices(const JsonNode *object)
{
	RoleChoices choices = {0};
	const char *names[ROLES + 1] = {0};

	if (!json_given(object))
		return choices;
	for (Role role = 0; role < ROLES; role++)
		names[role] = role_infos[role].name;
	json_foreach(member, json_expect(object, JSON_OBJECT))
		choices.headings[choose("role", member->key, names)] = span_of(json_string(member));

	/* The id that orders a replay also names the job. */
	if (choices.headings[ROLE_JOB_ID].data == NULL)
		choices.headings[ROLE_JOB_ID] = choices.headings[ROLE_ID];
	return choices;
}

static bool
is_gap(char letter)
{
	return letter == ' ' || letter == '-';
}

static char
take_heading_letter(Span *text)
{
	char letter = text->data[0];

	do
		*text = (Span){text->data + 1, text->length - 1};
	while (is_gap(letter) && text->length > 0 && is_gap(text->data[0]));
	return (char) (is_gap(letter) ? '_' : pg_ascii_tolower(letter));
}

bool
headings_match(Span heading, Span name)
{
	while (heading.length > 0 && name.length > 0)
		if (take_heading_letter(&heading) != take_heading_letter(&name))
			return false;
	return heading.length == 0 && name.length == 0;
}

/* Its length without those of these letters that it ends in. */
static int
length_before(Span text, const char *letters)
{
	while (text.length > 0 && strchr(letters, text.data[text.length - 1]))
		text.length--;
	return text.length;
}

Span
heading_take_unit(Span *heading)
{
	static const char gaps[] = " _-/([";
	int end = length_before(*heading, " )]"), start = end;

	while (start > 0 && !strchr(gaps, heading->data[start - 1]))
		start--;

	Span unit = {heading->data + start, end - start};

	if (span_is(unit, "bytes"))
		unit = span_of("B");
	if (start == 0 || (resource_multiple(unit) == 0 && !span_is(unit, "milli")))
		return (Span){0};
	heading->length = length_before((Span){heading->data, start}, gaps);

	/* As in "Memory in GB". */
	if (heading->length > 3 && strchr(gaps, heading->data[heading->length - 3]) &&
		span_is((Span){heading->data + heading->length - 2, 2}, "in"))
		heading->length = length_before((Span){heading->data, heading->length - 2}, gaps);
	return unit;
}

/* As in gpu_util_pct, "GPU util (%)" and gpu_util_fraction. */
static Span
heading_take_scale(Span *heading)
{
	static const char *const endings[][2] = {{"%", "percent"},		   {"pct", "percent"},
											 {"percent", "percent"},   {"percentage", "percent"},
											 {"fraction", "fraction"}, {"frac", "fraction"},
											 {"ratio", "fraction"}};
	int end = length_before(*heading, " )]");

	for (size_t i = 0; i < lengthof(endings); i++)
	{
		int start = end - (int) strlen(endings[i][0]);

		if (start > 0 && span_is((Span){heading->data + start, end - start}, endings[i][0]))
		{
			heading->length = length_before((Span){heading->data, start}, " _-([");
			return span_of(endings[i][1]);
		}
	}
	return (Span){0};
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

/* Whether the heading is that name, perhaps with a unit that the role can have. */
static bool
heading_names(Role role, Span heading, Span name)
{
	if (headings_match(heading, name))
		return true;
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

/* Nodes and jobs both have GPUs and memory. Returns ROLES for any other role. */
static Role
twin_role(Role role)
{
	static const Role twins[][2] = {{ROLE_GPUS, ROLE_JOB_GPUS},
									{ROLE_MEMORY, ROLE_JOB_MEMORY},
									{ROLE_GPU_TYPE, ROLE_JOB_GPU_TYPE}};

	for (size_t i = 0; i < lengthof(twins); i++)
		if (role == twins[i][0])
			return twins[i][1];
		else if (role == twins[i][1])
			return twins[i][0];
	return ROLES;
}

static HeadingSearch
search_role(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	if (choices->headings[role].data)
		return find_heading(role, choices->headings[role], headings, count);

	/* A heading that was chosen for the nodes' GPUs or memory serves jobs that have it too. */
	if (role_infos[role].subject == SUBJECT_JOBS && twin_role(role) != ROLES)
	{
		Span name = choices->headings[twin_role(role)];

		if (name.data && find_heading(role, name, headings, count).position >= 0)
			return find_heading(role, name, headings, count);
	}
	for (const char *const *name = role_infos[role].headings; *name; name++)
	{
		HeadingSearch search = find_heading(role, span_of(*name), headings, count);

		if (search.position >= 0)
			return search;
	}
	return (HeadingSearch){span_of(role_infos[role].headings[0]), -1};
}

int
role_find(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	return search_role(role, headings, count, choices).position;
}

static bool
has_resources(const Span *headings, int count, const RoleChoices *choices)
{
	for (Role role = 0; role < ROLES; role++)
		if ((RESOURCE_ROLES & ROLE_BIT(role)) && role_find(role, headings, count, choices) >= 0)
			return true;
	return false;
}

/* Beside "GPU hours", another amount may be a second grant, or the same in money, or what was used. */
static void
check_one_amount(int position, const Span *headings, int count, const RoleChoices *choices)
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
					"Choose one with --column grant_amount=NAME, or in SQL with the option \"column\". Or give each resource a row of its own under share,amount,resource."));
}

int
role_require(Role role, const Span *headings, int count, const RoleChoices *choices)
{
	HeadingSearch search = search_role(role, headings, count, choices);
	RoleNeed need = role_infos[role].need;
	bool chosen = choices->headings[role].data && role != ROLE_JOB_ID;

	if (role == ROLE_AMOUNT && has_resources(headings, count, choices))
		need = ROLE_OPTIONAL;
	if (role == ROLE_GRANT_AMOUNT && !chosen && search.position >= 0)
		check_one_amount(search.position, headings, count, choices);
	if (search.twice && need != ROLE_INCIDENTAL)
		refuse_file("there are two columns %s", quoted(search.name));
	if (search.position < 0 && role_infos[role].subject == SUBJECT_NODES &&
		twin_role(role) != ROLES && chosen)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("there is no column %s", quoted(search.name)),
			errhint("The role %s is the nodes'. For a column that only the jobs have, it is %s.",
					role_infos[role].name, role_infos[twin_role(role)].name));
	if (search.position < 0 && (need == ROLE_REQUIRED || chosen))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("there is no column %s", quoted(search.name)),
			errhint(
				"Name the right one with --column %s=NAME, or in SQL with the options {\"column\": {\"%s\": \"NAME\"}}. A read_ function has \"roles\" for that.",
				role_infos[role].name, role_infos[role].name));
	return search.position;
}
