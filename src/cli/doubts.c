#include "doubts.h"

#include "counted.h"
#include "scan.h"

/* Whether or not the filters have been applied yet. */
static const char *
all_jobs(void)
{
	return jobs.whole ? jobs.whole : jobs.query;
}

/* Bind $doubts to the different ones. Returns whether there are any. */
static bool
find_doubts(void)
{
	static const char *const logs[] = {"gridengine", "lsf", "htcondor", NULL};

	if (!jobs.with_resources ||
		!(jobs.from_files ? jobs_of_format(logs, false) != NULL : jobs.as_records))
		return false;

	Scan scan = {psprintf("%s j WHERE details ? 'doubts'", all_jobs())};
	Measure *found = scan_add(&scan, "doubts", "jsonb[]", "array_agg(DISTINCT details -> 'doubts')",
							  "array_agg(DISTINCT item)");

	found->joined = "unnest(part) item";
	scan_run(&scan);
	return found->result != NULL;
}

/* `wanted` is a condition on the resource's `name`. */
static void
tell_doubts(const char *wanted)
{
	PGresult *kinds = query(
		"SELECT DISTINCT name, how, jsonb_build_object(name, how) FROM unnest($doubts) d, jsonb_each_text(d) e (name, how) "
		"WHERE %s ORDER BY 1, 2",
		wanted);

	for (int row = 0; row < PQntuples(kinds); row++)
	{
		Scan scan = {psprintf("%s j", all_jobs())};
		const char *name = PQgetvalue(kinds, row, 0);

		bind_text("doubt", "jsonb", field_copy(kinds, row, 2));
		scan_warn(
			&scan, "details -> 'doubts' @> $doubt",
			PQgetisnull(kinds, row, 1)
				? psprintf("with an unknown amount of the resource \"%s\", which is left out", name)
				: psprintf(
					  "with the resource \"%s\" taken to be %s. The log does not tell: give the site's settings with --scheduler-config%s.",
					  name, PQgetvalue(kinds, row, 1), jobs.from_files ? "" : " to load"));
		scan_run(&scan);
	}
	PQclear(kinds);
}

void
warn_of_doubts(void)
{
	if (find_doubts())
		tell_doubts("true");
}

static void
require_some_amount(const Counted *resource)
{
	if (!query_value("SELECT 1 FROM unnest($doubts) d WHERE d -> %s = 'null' LIMIT 1",
					 resource->label))
		return;

	Scan scan = {psprintf("%s j", jobs.whole)};
	const Measure *seen = scan_add(
		&scan, "seen", "boolean",
		psprintf("coalesce(bool_or(%s > 0), false)", amount_in(resource, "held")), "bool_or(part)");

	scan_run(&scan);
	if (*seen->result == 'f')
		pg_fatal("%s: jobs have the resource \"%s\", but none shows how much", jobs_place(NULL),
				 resource->name);
}

/* Billing rests on the resources that its weights name. */
static const char *
needs(const Counted *resource)
{
	if (is_billing(resource))
		return "EXISTS (SELECT FROM jsonb_each_text($weights) WHERE value ~* left(name, 3))";
	return psprintf("name = %s", resource->label);
}

void
check_counted_doubts(void)
{
	const char *wanted = "false";

	if (!find_doubts())
		return;
	for_each_counted(resource)
	{
		require_some_amount(resource);
		wanted = psprintf("%s OR %s", wanted, needs(resource));
	}
	for (int i = 0; i < budgeted_count; i++)
		wanted = psprintf("%s OR %s", wanted, needs(&budgeted[i]));
	tell_doubts(wanted);
}
