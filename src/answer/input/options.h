/* The options of the answers. They are the command's long options, with _ for -. */
#ifndef FAIRSHARE_ANSWER_OPTIONS_H
#define FAIRSHARE_ANSWER_OPTIONS_H

#include "common/json.h"
#include "common/memory.h"

/* One bit for each subcommand. Its other forms, such as --stranded, have the same. */
typedef enum Topic
{
	REPORT = 1 << 0,
	HISTORY = 1 << 1,
	CHECK = 1 << 2,
	WAITS = 1 << 3,
	BUDGET = 1 << 4,
	FIT = 1 << 5,
	QUEUE = 1 << 6,
	WHY = 1 << 7,
	REPLAY = 1 << 8,
	TUNE = 1 << 9,
	EFFICIENCY = 1 << 10,
	INVOICE = 1 << 11,
	LOAD = 1 << 12,
} Topic;

#define REPORTS (REPORT | HISTORY | CHECK)
#define PLANNERS (QUEUE | WHY)
#define RERUNNERS (REPLAY | TUNE)

extern const char *topic_name(Topic topic);
extern Topic topic_named(const char *name);

/* As "report, history and check". */
extern const char *topic_names(int topics);

typedef enum OptionId
{
	OPTION_SLURM,
	OPTION_SITE,
	OPTION_SHARES,
	OPTION_JOBS,
	OPTION_NODES,
	OPTION_GRANTS,
	OPTION_PRICES,
	OPTION_SCHEDULER_CONFIG,
	OPTION_SHARES_TABLE,
	OPTION_JOBS_TABLE,
	OPTION_NODES_TABLE,
	OPTION_GRANTS_TABLE,
	OPTION_PRICES_TABLE,
	OPTION_COLUMN,
	OPTION_HEADER,
	OPTION_SHARES_HEADER,
	OPTION_DECIMAL,
	OPTION_DATES,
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
	OPTION_SCENARIOS, /* a list of objects with those three, in any order */
	OPTION_TARGET,
	OPTION_UTILIZATION,
	OPTION_STRANDED,
	OPTION_POLICY,
	OPTION_FORECAST,
	OPTION_BACKTEST,
	OPTION_VERSUS,
	OPTION_WORST,
	OPTION_FORMAT,
	OPTION_TITLE,
	OPTION_CHART,
	OPTION_SPLIT,
	OPTION_ALL,
	OPTION_STATE,
	OPTION_TO_FILE,		/* the output replaces one */
	OPTION_ON_TERMINAL, /* the reader sees the warnings */
	OPTION_THROWAWAY,	/* the server is the command's own */
	OPTIONS,
} OptionId;

/* A value of add_nodes, instead_of or remove_nodes. */
typedef struct NodeChange
{
	OptionId id;
	const char *text;
} NodeChange;

/* Every value is kept as the command line spells it. */
typedef struct Options
{
	Topic topic;
	bool by_command;
	bool is_argument[OPTIONS];	 /* the SQL function has one for it */
	bool is_hidden[OPTIONS];	 /* the SQL function refuses it, though the topic has it */
	const char *values[OPTIONS]; /* of a list, its items with commas; NULL if it is not given */
	VECTOR(const char *) items[OPTIONS]; /* of a list, or each value of one that may be repeated */
	VECTOR(NodeChange) node_changes;	 /* in the order in which they were given */
} Options;

/* From an object, which may be NULL. A value may be a string, a number, a boolean, an array or an object. */
extern void options_read(Options *options, const JsonNode *object);
extern void options_set(Options *options, OptionId id, const char *value);

/* As a member that options_read takes. */
extern void options_write(StringInfo json, const char *key, const Options *options);

/* By its key; OPTIONS if there is none. */
extern OptionId option_of_key(const char *key);

/* Its value, its default or NULL. */
extern const char *options_value(const Options *options, OptionId id);

/* As its user would type it: --capacity, the option "capacity", or the argument "jobs". */
extern const char *options_name(const Options *options, OptionId id);

#endif
