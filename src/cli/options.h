/* The subcommands, their options, and what the command line says. */
#ifndef FAIRSHARE_CLI_OPTIONS_H
#define FAIRSHARE_CLI_OPTIONS_H

#include "cli/cli.h"

#include "fe_utils/simple_list.h"

/* One bit each. */
typedef enum CommandBit
{
	REPORT = 1 << 0,
	HISTORY = 1 << 1,
	CHECK = 1 << 2,
	REPLAY = 1 << 3,
	LOAD = 1 << 4,
	SNAPSHOT = 1 << 5,
	FIT = 1 << 6,
	QUEUE = 1 << 7,
	WHY = 1 << 8,
	TUNE = 1 << 9,
	WAITS = 1 << 10,
	BUDGET = 1 << 11,
	EFFICIENCY = 1 << 12,
	INVOICE = 1 << 13,
} CommandBit;

#define ALL_COMMANDS (2 * INVOICE - 1)

/* Those that plan the waiting jobs, and those that run past jobs again. */
#define PLANNERS (QUEUE | WHY)
#define RERUNNERS (REPLAY | TUNE)

typedef struct Command
{
	CommandBit id;
	const char *name;
	int (*run)(void);
} Command;

typedef enum OptionId
{
	OPTION_SLURM,
	OPTION_SITE,
	OPTION_SHARES,
	OPTION_JOBS,
	OPTION_NODES,
	OPTION_SHARES_TABLE,
	OPTION_JOBS_TABLE,
	OPTION_NODES_TABLE,
	OPTION_GRANTS,
	OPTION_GRANTS_TABLE,
	OPTION_PRICES,
	OPTION_PRICES_TABLE,
	OPTION_DBNAME,
	OPTION_COLUMN,
	OPTION_HEADER,
	OPTION_SHARES_HEADER,
	OPTION_ENCODING,
	OPTION_DECIMAL,
	OPTION_DATES,
	OPTION_SCHEDULER_CONFIG,
	OPTION_TIMEZONE,
	OPTION_PARTITION,
	OPTION_QOS,
	OPTION_STATUS,
	OPTION_BY,
	OPTION_UNDER,
	OPTION_RESOURCE,
	OPTION_BILLING,
	OPTION_QOS_FACTOR,
	OPTION_UNIT,
	OPTION_PERIOD,
	OPTION_COMPARE,
	OPTION_BUCKET,
	OPTION_CAPACITY,
	OPTION_DEPTH,
	OPTION_FRACTION,
	OPTION_GUARANTEE,
	OPTION_METHOD,
	OPTION_EXECUTING,
	OPTION_QUEUED,
	OPTION_NOW,
	OPTION_LOOKBACK,
	OPTION_BEFORE,
	OPTION_UNSPENT,
	OPTION_CPUS,
	OPTION_POLICIES,
	OPTION_ON_NODES,
	OPTION_ADD_NODES,
	OPTION_INSTEAD_OF,
	OPTION_REMOVE_NODES,
	OPTION_TARGET,
	OPTION_UTILIZATION,
	OPTION_STRANDED,
	OPTION_POLICY,
	OPTION_FORECAST,
	OPTION_BACKTEST,
	OPTION_VERSUS,
	OPTION_WORST,
	OPTION_FORMAT,
	OPTION_OUTPUT,
	OPTION_TITLE,
	OPTION_CHART,
	OPTION_SPLIT,
	OPTION_ALL,
	OPTION_STATE,
	OPTIONS,
} OptionId;

/* What becomes of an option that is given again, with another value. */
typedef enum Repeat
{
	REPLACED, /* a setting: the later value holds, as a wrapper script needs, with a warning */
	REFUSED,  /* both may be meant, and only one can be had */
	JOINED,	  /* they are one list with commas */
	LISTED,	  /* each is kept apart */
} Repeat;

typedef enum ValueKind
{
	NO_VALUE,
	TEXT_VALUE,
	PATH_VALUE, /* it need not be UTF-8 */
} ValueKind;

typedef struct Option
{
	const char *name;
	ValueKind value;
	int commands; /* that take it */
	Repeat repeat;
} Option;

/* The tables (commands.c). The first ends in a row of zeroes. */
extern const Command commands[];
extern const Option options[OPTIONS];

/* What was typed. */
extern const char *program_path;
extern const Command *command;
extern const char *snapshot_path;
extern const char *why_subject;

/* Ends the command after --help or --version, or if the line is wrong. */
extern void options_read(int argc, char **argv);

extern bool option_given(OptionId id);

/* Its value, or NULL. The extension checks it, and has the defaults. */
extern const char *option(OptionId id);

/* All values of one that is LISTED, in order. The files of load are those of --jobs. */
extern const SimpleStringListCell *option_values(OptionId id);

/* Whether Slurm or a snapshot is read; and whether no other option takes its place for the jobs. */
extern bool site_is_given(void);
extern bool site_gives_jobs(void);

/* Each --add-nodes, --instead-of and --remove-nodes, in order. */
typedef struct NodeChange
{
	OptionId id;
	const char *text;
} NodeChange;

extern NodeChange *node_changes;
extern int node_change_count;

static inline bool
changes_nodes(OptionId id)
{
	return id == OPTION_ADD_NODES || id == OPTION_INSTEAD_OF || id == OPTION_REMOVE_NODES;
}

#define usage_error(format, ...)                                                                   \
	pg_fatal(format " (see fairshare %s%s--help)", ##__VA_ARGS__, command ? command->name : "",    \
			 command ? " " : "")

/* End the command if its options do not go together (option_checks.c). */
extern void options_check(void);

/* End the command if it was given, since it would have no effect. `form` follows "is only for". */
extern void option_only_for(OptionId id, const char *form);

/* For one command, or for NULL all (help.c). */
extern void print_help(const Command *chosen);

#endif
