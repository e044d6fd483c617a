#include "inputs.h"

#include "doubts.h"
#include "grants.h"
#include "input.h"
#include "scan.h"
#include "shares.h"

static bool is_connected;
static bool has_shares;
static bool shares_are_read;
static bool tree_is_of_grants;
static bool has_past_usage;

/* The others weigh all shares alike, if none are given. */
static bool
shares_are_optional(void)
{
	return command->id & (REPLAY | PLANNERS | WAITS);
}

/* A page about shares is drawn from a tree. */
static bool
needs_tree(void)
{
	return !shares_are_optional() || (command->id == WAITS && format_is("html"));
}

static void
read_past_usage(const char *rows)
{
	has_past_usage = bind_query(
		"usage", our_type("share_usage"),
		psprintf(
			"SELECT share_usage_agg(name, raw_usage) FROM %s WHERE raw_usage IS NOT NULL HAVING count(*) > 0",
			rows));
}

static void
read_shares_file(Input *input)
{
	const char *name = input->name;

	shares_bind(shares_of_file(input), name, true);
	grants_take_from_shares(name);
	if ((command->id & PLANNERS) || ((command->id & RERUNNERS) && site_is_given()))
	{
		query_speak_of(name);
		read_past_usage("read_shares_bytes($content, $reading)");
		query_speak_of(NULL);
	}
}

static void
read_shares_table(void)
{
	UserTable table = table_open(OPTION_SHARES_TABLE, "shares");
	const char *history = shares_history_table(&table);

	shares_bind(history ? shares_with_history(&table, history) : shares_of_table(&table),
				table.name,
				table_has_role(&table, "valid_from") || table_has_role(&table, "valid_to"));
}

const char *
tree_of_jobs(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	scan_add(&scan, "names", our_type("share_usage"), "share_usage_agg(share, 0)", "sum(part)");
	return psprintf(
		"(SELECT share_tree_agg(share, NULL, 1) FROM share_usage_rows(%s) WHERE length(share) > 0)",
		scan_expression(&scan));
}

/* A user who gave files and no database knows that there is no tree. */
static void
weigh_all_alike(void)
{
	bool has_pledges = !shares_are_optional();

	if (has_pledges && site_is_given())
		pg_log_warning("the snapshot has no %s and no %s, so all shares weigh the same",
					   site_file_name(SITE_SSHARE), site_file_name(SITE_ASSOC));
	else if (has_pledges && !session_is_throwaway())
		pg_log_warning(
			"there is no table \"shares\" and no --shares, so all shares weigh the same");
	bind_query("tree", our_type("share_tree"), psprintf("SELECT %s", tree_of_jobs()));
}

/* A grant to an account then pays for its users too, of whom some may have their own. */
static void
grow_tree_from_grants(void)
{
	bind_query("tree", our_type("share_tree"),
			   "SELECT share_tree_agg(share, account, 1) FROM (SELECT DISTINCT share FROM " GRANTS
			   ") s "
			   "LEFT JOIN (SELECT DISTINCT share FROM " GRANTS
			   ") a (account) ON account = substring(share FROM '^(.*)/')");
	has_shares = tree_is_of_grants = true;
}

/*
 * A snapshot that was made by hand may have times without a zone. Its running jobs have run until its
 * time, so a wrong zone shows as a difference of whole quarter hours.
 */
static void
warn_of_wrong_zone(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	scan_add(&scan, "seen", "timestamptz",
			 "max(started + elapsed) FILTER (WHERE status = 'RUNNING')", "max(part)");
	scan_run(&scan);
	bind_bigint("taken", site_time());

	const char *minutes = query_value(
		"SELECT abs(minutes) FROM round((extract(epoch FROM $seen) - $taken) / 60) minutes "
		"WHERE abs(minutes) BETWEEN 15 AND 26 * 60 AND minutes %% 15 = 0");

	if (minutes)
		pg_log_warning(
			"the snapshot's running jobs are %s minutes off its time.txt, as if their times were of another zone. Name it with --timezone.",
			minutes);
}

/* A table that cannot have any is not even read. */
static void
warn_of_gaps(void)
{
	Scan scan = {psprintf("(SELECT * FROM %s j WHERE has_gap) j", jobs.query)};

	scan_warn(&scan, "true", HAS_GAP);
	scan_run(&scan);
}

static bool
has_default_table(void)
{
	if ((command->id & (PLANNERS | REPLAY)) && (option_given(OPTION_JOBS) || site_gives_jobs()))
		return false;
	return !session_is_throwaway() && table_find(OPTION_SHARES_TABLE).exists;
}

/* Connect, and bind $tree if it is in a file. Returns whether it is. */
static bool
open_session_and_shares(void)
{
	Input *shares = option_given(OPTION_SHARES) ? input_open(option(OPTION_SHARES)) : NULL;

	session_open();
	if (site_gives_shares() && (site_has(SITE_SSHARE) || site_has(SITE_ASSOC)))
		shares = site_open_tree();
	has_shares = shares || option_given(OPTION_SHARES_TABLE) || has_default_table();
	if (shares)
		read_shares_file(shares);
	return shares != NULL;
}

void
shares_open(void)
{
	if (!site_is_given() && !option_given(OPTION_SHARES))
		pg_fatal("the shares and their past usage are needed: give --slurm, --site or --shares");
	if (!open_session_and_shares() && has_shares)
		read_shares_table();
}

void
inputs_connect(void)
{
	sources_check();
	jobs.with_qos =
		option_given(OPTION_PARTITION) || option_given(OPTION_QOS) || option_given(OPTION_BY);
	shares_are_read = open_session_and_shares();
	is_connected = true;
}

void
inputs_open(const char *purpose, JobsWanted wanted)
{
	if (!is_connected)
		inputs_connect();
	grants_open();
	jobs_open(purpose, wanted);
	if (!shares_are_optional() && !jobs_have("share") && !some_jobs_have("account") &&
		!some_jobs_have("owner"))
		pg_fatal(
			"%s has no column \"share\" (in sacct, Account and User). Name the right one with --column share=NAME.",
			jobs_without("share"));

	execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
	if (site_gives_jobs() && !site_has(SITE_WINDOW) &&
		(!option_given(OPTION_TIMEZONE) || (command->id & PLANNERS)))
		warn_of_wrong_zone();

	/* The others warn once they know which shares are shown. */
	if (!jobs.from_files && jobs.with_resources && (command->id & (PLANNERS | RERUNNERS)))
		warn_of_gaps();
	if (command->id & (PLANNERS | RERUNNERS))
		warn_of_doubts();
	if (has_shares && !shares_are_read)
		read_shares_table();
	else if (!has_shares && command->id == BUDGET)
		grow_tree_from_grants();
	else if (!has_shares && needs_tree())
		weigh_all_alike();
	else if (!has_shares)
		bind_text("tree", our_type("share_tree"), NULL);
}

bool
bind_past_usage(void)
{
	if (has_past_usage)
		return true;
	bind_text("usage", our_type("share_usage"), NULL);
	if (site_is_given() && !site_gives_shares() && site_has(SITE_SSHARE))
	{
		bind_text("sshare", "text", site_text(SITE_SSHARE));
		query_speak_of(site_file_name(SITE_SSHARE));
		read_past_usage("read_shares($sshare)");
		query_speak_of(NULL);
	}
	return has_past_usage;
}

TreeSource
tree_source(void)
{
	if (tree_is_of_grants)
		return TREE_OF_GRANTS;
	return has_shares ? TREE_GIVEN : TREE_OF_JOBS;
}

static bool
has_other_names(void)
{
	return has_shares && (some_jobs_have("account") || some_jobs_have("partition"));
}

const char *
share_charged_in(const char *tree)
{
	if (!has_other_names())
		return "share";
	return psprintf("job_share(%s, share, account, partition, bare_owner)", tree);
}

const char *
charged_share(void)
{
	return share_charged_in("$tree");
}

const char *
chargeable_names(void)
{
	return has_other_names() ? "job_names(share, account, partition, bare_owner)" : "share";
}
