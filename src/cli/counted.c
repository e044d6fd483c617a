#include "counted.h"

#include "doubts.h"
#include "grants.h"
#include "nodes.h"
#include "scan.h"
#include "selection.h"

Counted counted[MAX_COUNTED];
int counted_count;
Counted budgeted[MAX_COUNTED];
int budgeted_count;

/* The first resource's has no number. */
static const char *
parameter(const char *stem, int number)
{
	return number == 0 ? psprintf("$%s", stem) : psprintf("$%s_%d", stem, number);
}

/* `named` gives rows of resource_named, and `stem` the parameters that their names are bound to. */
static int
read_names(Counted *list, const char *named, const char *stem)
{
	PGresult *rows = query(
		"SELECT DISTINCT name COLLATE \"C\", noun, is_size, is_compared FROM %s ORDER BY 1", named);
	int count = PQntuples(rows);

	if (count > MAX_COUNTED)
		pg_fatal(list == counted ? "--resource takes at most %d names"
								 : "grants may be of at most %d resources",
				 MAX_COUNTED);
	for (int i = 0; i < count; i++)
	{
		Counted *resource = &list[i];

		*resource = (Counted){
			.name = field_copy(rows, i, 0),
			.noun = field_copy(rows, i, 1),
			.is_cpu = strcmp(PQgetvalue(rows, i, 0), "cpu") == 0,
			.is_size = *PQgetvalue(rows, i, 2) == 't',
			.is_compared = *PQgetvalue(rows, i, 3) == 't',
			.label = parameter(stem, i),
			.usage = parameter("usage", i),
			.capacity = parameter("capacity", i),
		};
		bind_text(resource->label + 1, "text", resource->name);
		if (is_energy(resource))
			resource->noun = "joules an hour";
		if (resource->is_cpu)
			resource->noun =
				jobs_count_cpus() || option_given(OPTION_RESOURCE) || count > 1 ? "cores" : NULL;
	}
	PQclear(rows);
	return count;
}

/* For FROM: the resources of --resource. A generic resource or a licence gets the name that the jobs have for it. */
static const char *
typed_resources(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	bind_text("typed", "text", option(OPTION_RESOURCE));
	if (!jobs.with_resources ||
		!query_value("SELECT 1 FROM " TYPED_RESOURCES
					 " WHERE noun = name AND is_compared AND name !~ '/' LIMIT 1"))
		return TYPED_RESOURCES;
	scan_add(&scan, "all_held", our_type("share_resources"),
			 "share_resources_agg(NULL, NULL, held)", "sum(part)");
	scan_run(&scan);
	return "(SELECT coalesce((SELECT resource FROM share_resources_rows($all_held) WHERE resource IN (name, 'gres/' || name, 'license/' || name)"
		   "                  ORDER BY length(resource) LIMIT 1), name) FROM " TYPED_RESOURCES
		   ") r (whole), resource_named(whole)";
}

static void
read_all_names(void)
{
	if (grants_are_given())
		budgeted_count = read_names(
			budgeted, "(SELECT DISTINCT resource FROM " GRANTS ") r, resource_named(resource)",
			"budgeted");
	if (command->id == BUDGET)
	{
		memcpy(counted, budgeted, sizeof(counted));
		counted_count = budgeted_count;
	}
	else
		counted_count = read_names(counted, typed_resources(), "resource");
	if (counted_count > 1)
		option_only_for(OPTION_UNIT, "one resource, and here are several");
}

const char *
amount_in(const Counted *resource, const char *value)
{
	return psprintf("resource_amount(%s, %s)%s", value, resource->label,
					resource->is_size ? " / " CppAsString2(GIBIBYTE) : "");
}

const char *
job_amount(const Counted *resource)
{
	if (resource->is_cpu)
		return "amount * coalesce(tasks, 1)";
	if (is_billing(resource))
		return billing_rate();
	if (is_energy(resource))
		return "job_energy_rate(held, started, ended, elapsed)";
	return amount_in(resource, "held");
}

const char *
unit_at_present(const Counted *resource)
{
	return option_given(OPTION_UNIT) ? option(OPTION_UNIT) : resource->noun;
}

const char *
unit_over_time(const Counted *resource)
{
	const char *unit = unit_at_present(resource);

	if (unit == NULL)
		return "amount times hours";
	if (option_given(OPTION_UNIT) && strcasestr(unit, "hour"))
		return unit;
	if (is_energy(resource) && !option_given(OPTION_UNIT))
		return "joules";
	if (resource->is_size && !option_given(OPTION_UNIT))
		return psprintf("GiB-hours of %s", resource->name);

	int length = (int) strlen(unit);
	bool is_plural = strcmp(unit, resource->name) != 0 && length > 1 && unit[length - 1] == 's' &&
					 unit[length - 2] != 's';

	return psprintf("%.*s-hours", is_plural ? length - 1 : length, unit);
}

/* Of the column that shows it. */
static const char *
role_of_resource(const char *name)
{
	static const char *const roles[][2] = {
		{"cpu", "amount"}, {"gpu", "job_gpus"}, {"memory", "job_memory"}, {"node", "job_nodes"}};

	for (size_t i = 0; i < lengthof(roles); i++)
		if (strcmp(name, roles[i][0]) == 0)
			return roles[i][1];
	return strncmp(name, "gpu:", strlen("gpu:")) == 0 ? "job_gpu_type" : "allocation";
}

/* What the input does not tell is not 0. */
static void
require_resource(const Counted *resource)
{
	const char *role = role_of_resource(resource->name);
	const char *blind = jobs_blind_to(role);

	/* A type needs a count. */
	if (blind == NULL && strcmp(role, "job_gpu_type") == 0)
	{
		role = "job_gpus";
		blind = jobs_blind_to(role);
	}
	if (blind)
		pg_fatal(
			"%s does not show the resource \"%s\". In sacct, add ReqTRES and AllocTRES; otherwise name its column with --column %s=NAME.",
			blind, resource->name, role);
}

#define NOT_ACCOUNTED                                                                              \
	"AccountingStorageTRES lacks \"%s\", so sacct does not show what past jobs had of it"

/* False for a generic resource of which a site's past jobs cannot tell. */
static bool
is_accounted(const Counted *resource, JobsWanted wanted)
{
	const char *kept =
		site_gives_jobs() && (wanted & PAST_JOBS) ? site_setting("AccountingStorageTRES") : NULL;

	if (kept == NULL || resource->is_cpu || resource->is_size || !resource->is_compared)
		return true;
	kept = psprintf(",%s,", kept);
	return strcasestr(kept, psprintf(",%s,", resource->name)) ||
		   strcasestr(kept, psprintf("/%s,", resource->name));
}

static bool
some_node_has(const Counted *resource)
{
	return nodes_open() && query_value("SELECT 1 FROM %s n WHERE %s > 0 LIMIT 1", nodes_query(),
									   amount_in(resource, "total"));
}

#define NEEDS_WEIGHTS "billing needs weights, such as --billing CPU=1,Mem=0.25G,GRES/gpu=8"

/* Slurm lists billing in every TRES list, so a job with neither that nor GPUs came without one. */
#define IS_BARE "resource_amount(held, 'billing') = 0 AND resource_amount(held, 'gpu') = 0"

/* Every job has a node, and uses energy. */
static bool
is_never_none(const Counted *resource)
{
	return is_energy(resource) || strcmp(resource->name, "node") == 0;
}

/* Waiting jobs have used no energy yet. */
static const char *
lacks(const Counted *resource)
{
	return psprintf("%s = 0%s", amount_in(resource, "held"),
					is_energy(resource) ? " AND started < coalesce(ended, started + elapsed)" : "");
}

/* Some jobs do not show a resource that they must have had. If none shows it, there is no answer. */
static void
check_never_none(const Counted *resource, bool is_seen)
{
	Scan scan = {psprintf("%s j", jobs.whole)};

	if (is_seen)
		scan_warn(
			&scan, lacks(resource),
			psprintf("left out of the resource \"%s\", which is not shown there", resource->name));
	else
		scan_add(&scan, "seen", "boolean",
				 psprintf("coalesce(bool_or(%s), false)", lacks(resource)), "bool_or(part)");
	scan_run(&scan);
	if (!is_seen && *scan.measures[0].result == 't')
		pg_fatal(
			"%s does not show the resource \"%s\". %s", jobs_place(NULL), resource->name,
			is_energy(resource)
				? "It is in sacct's AllocTRES, where Slurm measures it."
				: "In sacct, add NNodes; otherwise name its column with --column job_nodes=NAME.");
}

static void
warn_of_unseen(JobsWanted wanted)
{
	Scan scan = {psprintf("%s j", jobs.whole)};

	for_each_counted(resource)
		scan_add(&scan, "seen", "boolean",
				 psprintf("coalesce(bool_or(%s > 0), false)", job_amount(resource)),
				 "bool_or(part)");

	const Measure *listed =
		scan_add(&scan, "seen", "boolean",
				 "coalesce(bool_or(resource_amount(held, 'billing') > 0), false)", "bool_or(part)");
	const Measure *bare = scan_add(&scan, "seen", "boolean",
								   "coalesce(bool_or(" IS_BARE "), false)", "bool_or(part)");

	const Measure *blind =
		scan_add(&scan, "seen", "boolean", "bool_and(held IS NULL)", "bool_and(part)");

	if (!jobs.from_files)
		scan_warn(&scan, "has_gap", HAS_GAP);
	scan_run(&scan);
	for_each_counted(resource)
	{
		bool is_seen = *scan.measures[resource - counted].result == 't';

		if (!is_accounted(resource, wanted) && !is_seen &&
			(is_gpu(resource) || some_node_has(resource)))
			pg_fatal(NOT_ACCOUNTED, resource->name);
		if (!is_accounted(resource, wanted) && is_seen)
			pg_log_warning(NOT_ACCOUNTED, resource->name);
		if (!jobs.from_files && !resource->is_cpu && blind->result && *blind->result == 't')
			pg_fatal(
				"%s does not show the resource \"%s\": its jobs have no request and no allocation",
				jobs_place(NULL), resource->name);
		if (is_billing(resource) && !is_seen && *bare->result == 't' &&
			*query_value("SELECT $weights = '{}'") == 't')
			pg_fatal(NEEDS_WEIGHTS);
		if (is_never_none(resource))
			check_never_none(resource, is_seen);
		else if (!is_seen && !some_node_has(resource))
			pg_log_warning(
				"no job and no node has the resource \"%s\". Is it misspelt%s?", resource->name,
				jobs.from_files ? "" : ", or were the jobs loaded without ReqTRES and AllocTRES");
		else if (resource->is_compared && !option_given(OPTION_CAPACITY) && nodes_open() &&
				 !some_node_has(resource))
			pg_log_warning(
				"%s: no node has the resource \"%s\", so what is in use of it is shared out",
				nodes_source(), resource->name);
	}
	if (*listed->result == 't' && *bare->result == 't' && !site_gives_jobs())
	{
		scan = (Scan){scan.from};
		scan_warn(
			&scan, IS_BARE,
			"may have had more than is counted: unlike the others, there is no TRES list (in sacct, add ReqTRES and AllocTRES)");
		scan_run(&scan);
	}
}

static void
check_billing(bool weighted)
{
	if (!weighted && jobs_blind_to(NULL))
		pg_fatal(NEEDS_WEIGHTS);
	if (!weighted)
		pg_log_warning(
			"no weights are known, so billing is as it was recorded, which Slurm rounds down and gives without the factors of QOS. Give them with --billing and --qos-factor.");

	PGresult *needs = query(
		"SELECT bool_or(value ~* '(^|,) *mem'), bool_or(value ~* 'gpu'), bool_or(key <> '*'), $factors <> '{}' FROM jsonb_each_text($weights)");
	static const char *const roles[] = {"partition", "qos"};

	if (*PQgetvalue(needs, 0, 0) == 't')
		require_resource(&(Counted){"memory"});
	if (*PQgetvalue(needs, 0, 1) == 't')
		require_resource(&(Counted){"gpu"});
	for (int i = 0; i < (int) lengthof(roles); i++)
		if (*PQgetvalue(needs, 0, 2 + i) == 't' && !jobs_have(roles[i]))
			pg_fatal("%s has no column \"%s\", by which billing differs", jobs_without(roles[i]),
					 roles[i]);
	PQclear(needs);
}

/* Returns whether it is billing. */
static bool
open_resource(const Counted *resource)
{
	if (is_billing(resource))
		check_billing(billing_open());
	else if (jobs.with_resources)
		require_resource(resource);
	return is_billing(resource);
}

/* The same for those that only a page's grants have. One that nobody asked for may be left out. */
static bool
open_budgeted(JobsWanted wanted)
{
	bool has_billing = false;
	const char *blind = jobs_blind_to(NULL);
	int kept = 0;

	for (const Counted *resource = budgeted; resource < budgeted + budgeted_count; resource++)
	{
		bool is_open = false;

		for_each_counted(other)
			is_open |= strcmp(other->name, resource->name) == 0;
		if (!is_open && !resource->is_cpu && blind && grants_are_incidental())
		{
			pg_log_warning("%s has no list of resources, so the grants of %s are left out", blind,
						   resource->name);
			continue;
		}
		if (!is_open && is_gpu(resource) && !is_accounted(resource, wanted))
		{
			pg_log_warning(NOT_ACCOUNTED ", and its grants are left out", resource->name);
			continue;
		}
		if (!is_open)
			has_billing |= open_resource(resource);
		budgeted[kept++] = *resource;
	}
	budgeted_count = kept;
	return has_billing;
}

/* A job of a table may have a count of cpus and no list, which then tells all that is asked. */
static bool
bills_cpus_alone(void)
{
	for_each_counted(resource)
		if (!resource->is_cpu && !is_billing(resource))
			return false;
	return !jobs.from_files && budgeted_count == 0 &&
		   *query_value(
			   "SELECT coalesce(bool_and(value ~* '^ *cpu *=[^,]*$'), true) FROM jsonb_each_text($weights)") ==
			   't';
}

void
counted_open(const char *purpose, JobsWanted wanted)
{
	bool has_billing = false;

	if (option_given(OPTION_RESOURCE))
		jobs_want_resources();
	inputs_open(purpose, wanted);
	bind_boolean("cpus_suffice", false);
	if (jobs.with_resources)
		jobs.query = psprintf(
			"(SELECT *, coalesce(job_resources(status, request, allocation, tasks),"
			"    CASE WHEN $cpus_suffice AND amount >= 0 THEN make_resources(amount * coalesce(tasks, 1)) END) AS held FROM %s j %s)",
			jobs.query, jobs.from_files ? "OFFSET 0" : "");
	read_all_names();
	for_each_counted(resource)
		has_billing |= open_resource(resource);
	has_billing |= open_budgeted(wanted);
	if (!has_billing)
	{
		option_only_for(OPTION_BILLING, "--resource billing, or grants of billing");
		option_only_for(OPTION_QOS_FACTOR, "--resource billing, or grants of billing");
	}
	if (has_billing)
	{
		bind_boolean("cpus_suffice", bills_cpus_alone());
		warn_of_unused_charges();
	}
	selection_open();
	check_counted_doubts();
	if (jobs.with_resources)
		warn_of_unseen(wanted);
}
