/* The table of subcommands, and that of options, which says who takes each. */
#include "cli/options.h"

/* clang-format off */
const Command commands[] = {
	{REPORT, "report", ask},
	{HISTORY, "history", ask},
	{CHECK, "check", ask},
	{WAITS, "waits", ask},
	{EFFICIENCY, "efficiency", ask},
	{BUDGET, "budget", ask},
	{INVOICE, "invoice", ask},
	{FIT, "fit", ask},
	{QUEUE, "queue", ask},
	{WHY, "why", ask},
	{REPLAY, "replay", ask},
	{TUNE, "tune", ask},
	{LOAD, "load", ask},
	{SNAPSHOT, "snapshot", run_snapshot},
	{0},
};

#define REPORTS (REPORT | HISTORY | CHECK)
#define ALL_BUT(left_out) (ALL_COMMANDS & ~(left_out))

/* Those that show a tree of shares, and those that read a tree, nodes, grants or any input. */
#define OF_SHARES (REPORTS | WAITS | EFFICIENCY | BUDGET | INVOICE)
#define SHARE_READERS ALL_BUT(FIT | SNAPSHOT)
#define NODE_READERS (REPORTS | FIT | PLANNERS | RERUNNERS | LOAD)
#define GRANT_READERS (REPORT | HISTORY | BUDGET)
#define READERS ALL_BUT(SNAPSHOT)

/* A new option also needs its row in answer/input/options.c, and its paragraph in fairshare.1. */
const Option options[OPTIONS] = {
	[OPTION_SLURM] = {"slurm", NO_VALUE, ALL_COMMANDS},
	[OPTION_SITE] = {"site", PATH_VALUE, READERS, REFUSED},
	[OPTION_SHARES] = {"shares", PATH_VALUE, SHARE_READERS, REFUSED},
	[OPTION_JOBS] = {"jobs", PATH_VALUE, READERS, LISTED},
	[OPTION_NODES] = {"nodes", PATH_VALUE, NODE_READERS, REFUSED},
	[OPTION_SHARES_TABLE] = {"shares-table", TEXT_VALUE, SHARE_READERS, REFUSED},
	[OPTION_JOBS_TABLE] = {"jobs-table", TEXT_VALUE, READERS, REFUSED},
	[OPTION_NODES_TABLE] = {"nodes-table", TEXT_VALUE, NODE_READERS, REFUSED},
	[OPTION_GRANTS] = {"grants", PATH_VALUE, GRANT_READERS, REFUSED},
	[OPTION_GRANTS_TABLE] = {"grants-table", TEXT_VALUE, GRANT_READERS, REFUSED},
	[OPTION_PRICES] = {"prices", PATH_VALUE, INVOICE, REFUSED},
	[OPTION_PRICES_TABLE] = {"prices-table", TEXT_VALUE, INVOICE, REFUSED},
	[OPTION_DBNAME] = {"dbname", TEXT_VALUE, ALL_COMMANDS},
	[OPTION_COLUMN] = {"column", TEXT_VALUE, READERS, LISTED},
	[OPTION_HEADER] = {"header", TEXT_VALUE, READERS, REFUSED},
	[OPTION_SHARES_HEADER] = {"shares-header", TEXT_VALUE, SHARE_READERS, REFUSED},
	[OPTION_ENCODING] = {"encoding", TEXT_VALUE, READERS},
	[OPTION_DECIMAL] = {"decimal", TEXT_VALUE, READERS},
	[OPTION_DATES] = {"dates", TEXT_VALUE, READERS},
	[OPTION_SCHEDULER_CONFIG] = {"scheduler-config", PATH_VALUE, READERS, REFUSED},
	[OPTION_TIMEZONE] = {"timezone", TEXT_VALUE, ALL_COMMANDS},

	[OPTION_PARTITION] = {"partition", TEXT_VALUE, OF_SHARES | QUEUE | REPLAY, JOINED},
	[OPTION_QOS] = {"qos", TEXT_VALUE, OF_SHARES | QUEUE | REPLAY, JOINED},
	[OPTION_STATUS] = {"status", TEXT_VALUE, REPORTS | WAITS | EFFICIENCY | INVOICE | REPLAY, JOINED},
	[OPTION_BY] = {"by", TEXT_VALUE, REPORTS | WAITS | EFFICIENCY | REPLAY, REFUSED},
	[OPTION_UNDER] = {"under", TEXT_VALUE, OF_SHARES | QUEUE, REFUSED},

	[OPTION_RESOURCE] = {"resource", TEXT_VALUE, OF_SHARES | TUNE, JOINED},
	[OPTION_BILLING] = {"billing", TEXT_VALUE, REPORTS | BUDGET | INVOICE, LISTED},
	[OPTION_QOS_FACTOR] = {"qos-factor", TEXT_VALUE, REPORTS | BUDGET | INVOICE, LISTED},
	[OPTION_UNIT] = {"unit", TEXT_VALUE, REPORTS | BUDGET},

	[OPTION_PERIOD] = {"period", TEXT_VALUE, ALL_BUT(CHECK | FIT)},
	[OPTION_COMPARE] = {"compare", TEXT_VALUE, REPORT, REFUSED},
	[OPTION_BUCKET] = {"bucket", TEXT_VALUE, REPORT | HISTORY | WAITS},
	[OPTION_CAPACITY] = {"capacity", TEXT_VALUE, REPORTS, JOINED},
	[OPTION_DEPTH] = {"depth", TEXT_VALUE, OF_SHARES},
	[OPTION_FRACTION] = {"fraction", TEXT_VALUE, REPORTS},
	[OPTION_GUARANTEE] = {"guarantee", TEXT_VALUE, REPORTS},
	[OPTION_METHOD] = {"method", TEXT_VALUE, REPORTS},
	[OPTION_EXECUTING] = {"executing", TEXT_VALUE, REPORTS | PLANNERS, JOINED},
	[OPTION_QUEUED] = {"queued", TEXT_VALUE, REPORTS | PLANNERS | WAITS | FIT, JOINED},
	[OPTION_NOW] = {"now", TEXT_VALUE, READERS},
	[OPTION_LOOKBACK] = {"lookback", TEXT_VALUE, GRANT_READERS},
	[OPTION_BEFORE] = {"before", TEXT_VALUE, BUDGET},
	[OPTION_UNSPENT] = {"unspent", TEXT_VALUE, BUDGET},
	[OPTION_CPUS] = {"cpus", TEXT_VALUE, RERUNNERS},
	[OPTION_POLICIES] = {"policies", TEXT_VALUE, REPLAY, JOINED},
	[OPTION_ON_NODES] = {"on-nodes", NO_VALUE, REPLAY},
	[OPTION_ADD_NODES] = {"add-nodes", TEXT_VALUE, REPLAY, LISTED},
	[OPTION_INSTEAD_OF] = {"instead-of", TEXT_VALUE, REPLAY, LISTED},
	[OPTION_REMOVE_NODES] = {"remove-nodes", TEXT_VALUE, REPLAY, LISTED},
	[OPTION_TARGET] = {"target", TEXT_VALUE, TUNE, LISTED},
	[OPTION_UTILIZATION] = {"utilization", NO_VALUE, REPORT},
	[OPTION_STRANDED] = {"stranded", NO_VALUE, FIT},
	[OPTION_POLICY] = {"policy", TEXT_VALUE, PLANNERS | TUNE},
	[OPTION_FORECAST] = {"forecast", TEXT_VALUE, PLANNERS},
	[OPTION_BACKTEST] = {"backtest", NO_VALUE, QUEUE},
	[OPTION_VERSUS] = {"versus", TEXT_VALUE, WHY, REFUSED},
	[OPTION_WORST] = {"worst", TEXT_VALUE, EFFICIENCY},

	[OPTION_FORMAT] = {"format", TEXT_VALUE, ALL_BUT(WHY | LOAD | SNAPSHOT)},
	[OPTION_OUTPUT] = {"output", PATH_VALUE, ALL_BUT(LOAD | SNAPSHOT)},
	[OPTION_TITLE] = {"title", TEXT_VALUE, OF_SHARES | QUEUE | REPLAY},
	[OPTION_CHART] = {"chart", TEXT_VALUE, REPORT | HISTORY, JOINED},
	[OPTION_SPLIT] = {"split", TEXT_VALUE, REPORT | HISTORY | WAITS | EFFICIENCY | BUDGET | INVOICE},
	[OPTION_ALL] = {"all", NO_VALUE, CHECK},
	[OPTION_STATE] = {"state", PATH_VALUE, CHECK | BUDGET},
};
/* clang-format on */
