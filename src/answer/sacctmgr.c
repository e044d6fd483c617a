#include "answer/sacctmgr.h"

#include "utils/fmgrprotos.h"

#include "answer/input/files.h"
#include "common/display.h"

/* The next number means "parent" to Slurm. */
#define MOST_SHARES 2147483646.0

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

/* The shares that compete for one part. The children of a share that inherits are in the family above it. */
typedef struct WeighedFamily
{
	bool is_changed;
	int decimals; /* the most that a weight has */
} WeighedFamily;

/* By the share above each, or NO_SHARE. */
static const WeighedFamily *
find_families(const ShareTree *tree, const TunedShare *tuned)
{
	WeighedFamily *families = new_array(WeighedFamily, tree->count + 1) + 1;

	for (int share = 0; share < tree->count; share++)
	{
		WeighedFamily *family = &families[tree->nodes[share].host];

		CHECK_FOR_INTERRUPTS();
		if (tree->nodes[share].inherit)
			continue;

		Datum weight = DirectFunctionCall1(float8_numeric, Float8GetDatum(tuned[share].weight));
		int decimals = DatumGetInt32(DirectFunctionCall1(numeric_min_scale, weight));

		family->is_changed |= weight_is_changed(tree, tuned, share);
		family->decimals = Max(family->decimals, decimals);
	}
	return families;
}

static void
add_condition(StringInfo command, const char *key, Span value)
{
	const char *text = span_copy(value);
	const char *quote = text[strspn(text, PLAIN_LETTERS)] == '\0' ? "" : "'";

	appendStringInfo(command, " %s=%s", key, quote);
	for (; *text; text++)
		if (*text == '\'')
			appendStringInfoString(command, "'\\''");
		else
			appendStringInfoChar(command, *text);
	appendStringInfoString(command, quote);
}

/* A user's share is ACCOUNT/USER or ACCOUNT/USER/PARTITION, below its account. */
static const char *
command_for(const ShareTree *tree, int share, const char *cluster, double number)
{
	const char *account = share_name(tree, tree->nodes[share].parent);
	Span name = span_of(share_name(tree, share));
	bool has_account = account && span_skip(&name, psprintf("%s/", account));
	bool is_user = has_account || tree->nodes[share].user;
	StringInfoData command;

	initStringInfo(&command);
	appendStringInfo(&command, "sacctmgr -i modify %s where", is_user ? "user" : "account");
	add_condition(&command, "name", has_account ? span_split(&name, '/') : name);
	if (is_user && account)
		add_condition(&command, "account", span_of(account));
	if (has_account && name.data)
		add_condition(&command, "partition", name);
	if (cluster)
		add_condition(&command, "cluster", span_of(cluster));
	appendStringInfo(&command, " set fairshare=%s",
					 tree->nodes[share].inherit ? "parent" : psprintf("%.0f", number));
	return command.data;
}

/* With no partition named, a command sets all of a user's in that account. So those are set again after it. */
static bool
is_overwritten(const ShareTree *tree, int share, const char **commands)
{
	const char *name = share_name(tree, share), *slash = strrchr(name, '/');
	int plain = slash ? share_find(tree, (Span){name, (int) (slash - name)}) : NO_SHARE;

	return plain != NO_SHARE && commands[plain] &&
		   tree->nodes[plain].parent == tree->nodes[share].parent;
}

/* A comma would make a list of a name, and so change other shares. */
static const char *
fault_of(const char *command, double number)
{
	if (number > MOST_SHARES)
		return "as a whole number, its weight is too large for Slurm";
	if (strchr(command, ',') || strcmp(display_name(command), command) != 0)
		return "sacctmgr would not read its name as it is";
	return NULL;
}

/* In a tree that marks no users, only a name such as ACCOUNT/USER, or having shares below it, tells what a share is. */
static bool
may_be_user(const ShareTree *tree, int share)
{
	return share_is_leaf(tree, share) && tree->nodes[share].parent != NO_SHARE &&
		   strchr(share_name(tree, share), '/') == NULL;
}

/* Only the proportions within a family matter, so each gets the least power of ten that makes its weights whole. */
const char **
sacctmgr_commands(Question *question, const ShareTree *tree, const TunedShare *tuned)
{
	const WeighedFamily *families = find_families(tree, tuned);
	const char *cluster = controller_setting(question, "ClusterName");
	const char **commands = new_array(const char *, tree->count);
	bool marks_users = false, is_in_doubt = false;

	for (int share = 0; share < tree->count; share++)
		marks_users |= tree->nodes[share].user;
	for (int share = 0; share < tree->count; share++)
	{
		const WeighedFamily *family = &families[tree->nodes[share].host];
		bool inherits = tree->nodes[share].inherit;
		double number = inherits ? 0 : rint(tuned[share].weight * pow(10, family->decimals));

		CHECK_FOR_INTERRUPTS();
		if (!family->is_changed || ((inherits || number == tree->nodes[share].weight) &&
									!is_overwritten(tree, share, commands)))
			continue;
		commands[share] = command_for(tree, share, cluster, number);
		is_in_doubt |= !marks_users && may_be_user(tree, share);

		const char *fault = fault_of(commands[share], number);

		if (fault)
		{
			private_caveat(question, "no commands are given, because of share %s: %s",
						   quoted(span_of(share_name(tree, share))), fault);
			return new_array(const char *, tree->count);
		}
	}
	if (is_in_doubt)
		caveat(
			question,
			"the shares do not say which of them are users, so the commands take each for an account");
	return commands;
}
