#include "inputs.h"

#include "input.h"
#include "reading.h"
#include "scan.h"
#include "tables.h"

static bool has_shares;

static void
bind_tree(const char *columns_and_source)
{
	bind_query("tree", our_type("share_tree"),
			   psprintf("SELECT share_tree_agg%s", columns_and_source));
	query_speak_of(NULL);
}

static void
read_shares_file(Input *input)
{
	StringInfoData content;

	initStringInfo(&content);
	while (!input->ended)
		input_read(input, &content);
	if (strspn(content.data, " \t\r\n\xef\xbb\xbf") == (size_t) content.len)
		pg_fatal("%s: the file is empty", input->name);

	bind_reading_options(OPTION_SHARES_HEADER);
	bind_bytes("content", content.data, content.len);
	query_speak_of(input->name);
	bind_tree("(name, parent, weight, options) FROM read_shares_bytes($content, $reading)");
	pfree(content.data);
	input_close(input);
}

static void
read_shares_table(void)
{
	UserTable table = table_open(OPTION_SHARES_TABLE, "shares");

	query_speak_of(table.name);
	bind_tree(psprintf("(%s, %s, %s, %s) FROM %s", table_role(&table, "name"),
					   table_role(&table, "parent"), table_role(&table, "weight"),
					   table_role(&table, "options"), table.relation));
}

static void
weigh_all_alike(void)
{
	Scan scan = {psprintf("%s j", jobs.query)};

	scan_add(&scan, "names", our_type("share_usage"), "share_usage_agg(share, 0)", "sum(part)");
	bind_tree(psprintf("(share, NULL, 1) FROM share_usage_rows(%s) WHERE length(share) > 0",
					   scan_expression(&scan)));
}

void
inputs_open(const char *purpose)
{
	jobs_check_files();

	Input *shares = option_given(OPTION_SHARES) ? input_open(option(OPTION_SHARES)) : NULL;

	session_open();
	has_shares = shares || option_given(OPTION_SHARES_TABLE) ||
				 !(session_is_throwaway() || command->id == REPLAY);
	if (shares)
		read_shares_file(shares);
	else
		option_ignored(OPTION_SHARES_HEADER, "without --shares");
	if (!option_given(OPTION_JOBS))
		option_ignored(OPTION_HEADER, "without --jobs");
	jobs_open(purpose);
	if (command->id != REPLAY && !jobs_have("share") && !some_jobs_have("account") &&
		!some_jobs_have("owner"))
		pg_fatal(
			"%s has no column \"share\" (in sacct, Account and User). Name the right one with --column share=NAME.",
			jobs_without("share"));

	execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
	if (has_shares && !shares)
		read_shares_table();
	else if (!has_shares && command->id != REPLAY)
		weigh_all_alike();
	else if (!has_shares)
		bind_text("tree", our_type("share_tree"), NULL);
}

const char *
charged_share(void)
{
	if (has_shares && (some_jobs_have("account") || some_jobs_have("partition")))
		return "job_share($tree, share, account, partition, bare_owner)";
	return "share";
}
