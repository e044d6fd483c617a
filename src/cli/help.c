/* --help: one screen for the program, and one for each subcommand. The man page has the rest. */
#include "cli/options.h"

/* Each screen has at most 24 lines of 80 columns, and only the options that most people need. */
typedef struct Screen
{
	const char *command;
	const char *arguments; /* after the options */
	const char *summary;   /* its line on the program's screen */
	const char *description;
	const char *options;
	const char *examples;
} Screen;

/* clang-format off */
#define SLURM_LINE          "  --slurm               ask Slurm; or --site DIR, to read a snapshot\n"
#define JOBS_LINE           "  --jobs FILE...        read jobs from CSV, sacct's output or a scheduler's log\n"
#define SHARES_LINE         "  --shares FILE         read the tree of shares from CSV or sshare's output\n"
#define NODES_LINE          "  --nodes FILE          read the machines from CSV or scontrol's output\n"
#define DBNAME_LINE         "  -d DATABASE           read what no option gives from the tables there\n"
#define REPORT_DBNAME_LINE  "  -d DATABASE           read the tables there; that of nodes only without --jobs\n"
#define PERIOD_LINE         "  --period PERIOD       such as last-month, 30d, 2026-11 or all\n"
#define RESOURCE_LINE       "  --resource LIST       cpu (the default), gpu, memory, billing or any other\n"
#define UNDER_LINE          "  --under SHARE         show only this share and those below it\n"
#define DEPTH_LINE          "  --depth NUMBER        leave out the shares that are deeper in the tree\n"
#define FORMAT_LINE         "  --format FORMAT       text (the default), csv, json, html or prometheus\n"
#define FORMAT_NO_PAGE_LINE "  --format FORMAT       text (the default), csv, json or prometheus\n"
#define SPLIT_LINE          "  --split DEPTH         write a page for each share at this depth\n"
#define OUTPUT_LINE         "  --output FILE         write to this file or, with --split, this folder\n"
#define STATE_LINE          "  --state FILE          keep the alerts there, and print only what has changed\n"

static const Screen screens[] = {
	{"report", "",
	 "each share's use against its pledge, now or over a period",
	 "Show each share's use against its pledge: what is running and waiting now or,\n"
	 "with --period, what was used, in core-hours, GPU-hours or the like.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE REPORT_DBNAME_LINE PERIOD_LINE
	 "  --compare PERIOD      add the change since that period, or since \"previous\"\n"
	 RESOURCE_LINE
	 "  --capacity NUMBER     how much is shared out (default: what the nodes have)\n"
	 UNDER_LINE DEPTH_LINE FORMAT_LINE SPLIT_LINE OUTPUT_LINE,
	 "  fairshare report --slurm --period last-month --resource cpu,gpu\n"
	 "  fairshare report --shares tree.csv --jobs jobs.csv\n"},
	{"history", "",
	 "the same for each day, week or month",
	 "Show each share's use against its pledge for each day of a period, or for\n"
	 "each --bucket.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE REPORT_DBNAME_LINE PERIOD_LINE
	 "  --bucket INTERVAL     such as 1h, week or month (default: one day)\n"
	 RESOURCE_LINE UNDER_LINE DEPTH_LINE FORMAT_LINE,
	 "  fairshare history --slurm --period this-year --bucket month --depth 2\n"},
	{"check", "",
	 "which shares are starved; exits 1 if any are",
	 "Name the starved shares: those that have work queued, but run far less than\n"
	 "they are entitled to. Exit 1 if there are any, and otherwise print nothing.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE REPORT_DBNAME_LINE RESOURCE_LINE
	 "  --capacity NUMBER     how much is shared out (default: what the nodes have)\n"
	 "  --fraction NUMBER     starved is below this part of the entitlement (0.5)\n"
	 STATE_LINE FORMAT_LINE,
	 "  fairshare check --slurm --state ~/.fairshare-alerts\n"},
	{"waits", "",
	 "how long each share's jobs waited",
	 "Show how long each share's jobs waited before they started, and how many were\n"
	 "still waiting at the end of the period.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE DBNAME_LINE PERIOD_LINE
	 "  --by KIND             one result for each partition, qos or size of job\n"
	 "  --bucket INTERVAL     one result for each day, week or month\n"
	 UNDER_LINE DEPTH_LINE FORMAT_LINE,
	 "  fairshare waits --slurm --period last-month --depth 2\n"
	 "  fairshare waits --slurm --by size --resource gpu\n"},
	{"efficiency", "",
	 "who holds cpus, memory or GPUs without using them",
	 "Show how much of their cpus, memory, GPUs and time limits each share's jobs\n"
	 "really used, with the most waste first.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE DBNAME_LINE PERIOD_LINE
	 "  --resource LIST       any of cpu, memory, gpu and time (default: all)\n"
	 "  --worst NUMBER        list instead the jobs that left the most unused\n"
	 UNDER_LINE DEPTH_LINE FORMAT_LINE,
	 "  fairshare efficiency --slurm --period last-month --depth 2\n"
	 "  fairshare efficiency --slurm --under physics --worst 10\n"},
	{"budget", "",
	 "what is left of each grant of hours, and when it runs out",
	 "Show what is left of each grant of hours, and when it runs out.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE
	 "  --grants FILE         CSV with share and amount, and perhaps resource, from\n"
	 "                        and to (default: Slurm's GrpTRESMins)\n"
	 DBNAME_LINE
	 "  --before DATE         name only the grants that run out by then, or that end\n"
	 "                        with much unspent, and exit 1 if there are any\n"
	 STATE_LINE UNDER_LINE FORMAT_LINE,
	 "  fairshare budget --slurm --grants grants.csv\n"
	 "  fairshare budget --slurm --before 30d\n"},
	{"invoice", "",
	 "what each account's use costs",
	 "Show what each account's use of a period costs.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE
	 "  --prices FILE         CSV with resource and the price of one hour, and perhaps\n"
	 "                        partition, qos, from and to\n"
	 DBNAME_LINE PERIOD_LINE
	 "  --depth NUMBER        the shares at this depth pay (default: the accounts)\n"
	 FORMAT_LINE SPLIT_LINE OUTPUT_LINE,
	 "  fairshare invoice --slurm --prices prices.csv --period last-month\n"},
	{"fit", "",
	 "which waiting jobs fit no node, and which GPUs are stranded",
	 "Name the waiting jobs that would fit no node even if all were idle. Count the\n"
	 "stranded GPUs: those on a node with too little else left for any waiting job.\n",
	 SLURM_LINE JOBS_LINE NODES_LINE DBNAME_LINE
	 "  --stranded            list instead the nodes that have stranded GPUs\n"
	 FORMAT_NO_PAGE_LINE,
	 "  fairshare fit --slurm\n"
	 "  fairshare fit --jobs squeue.psv --nodes nodes.txt --stranded\n"},
	{"queue", "",
	 "why each waiting job waits, and when it starts",
	 "List every waiting job, with why it waits, its start if all jobs run to their\n"
	 "time limits, and a forecast from how long past jobs ran and waited.\n",
	 SLURM_LINE JOBS_LINE NODES_LINE DBNAME_LINE
	 "  --partition LIST      show only the jobs of these partitions\n"
	 "  --under SHARE         show only the jobs of this share and those below it\n"
	 "  --forecast off        leave the forecast out, which saves time\n"
	 "  --backtest            show instead how good past forecasts would have been\n"
	 FORMAT_LINE,
	 "  fairshare queue --slurm --partition gpu\n"},
	{"why", " JOB|USER",
	 "the same in sentences, for one job or one user",
	 "Say why a job waits, when it starts, and the smallest change that would start\n"
	 "it now. For a user, as NAME or ACCOUNT/NAME, or for an account and those below\n"
	 "it, explain all their waiting jobs.\n",
	 SLURM_LINE JOBS_LINE NODES_LINE DBNAME_LINE
	 "  --versus OTHER        say instead which of two users comes first, and why\n"
	 "  --forecast off        leave the forecast out, which saves time\n",
	 "  fairshare why 1234 --slurm\n"
	 "  fairshare why ann --versus physics/bob --slurm\n"},
	{"replay", "",
	 "how past jobs would wait under another policy, or on other nodes",
	 "Run past jobs again in a simulation, and compare their waits under several\n"
	 "scheduling policies, or with more or fewer nodes.\n",
	 SLURM_LINE JOBS_LINE DBNAME_LINE PERIOD_LINE
	 "  --policies LIST       such as easy,fcfs,sjbf,conservative\n"
	 "  --cpus NUMBER         replay on this many processors, and not on nodes\n"
	 "  --add-nodes NODES     also replay with more, such as 8:g01 for 8 like g01\n"
	 "  --remove-nodes NODES  also replay with fewer, such as c[01-04]\n"
	 "  --by KIND             one result for each partition\n"
	 FORMAT_LINE,
	 "  fairshare replay --jobs jobs.psv --cpus 4096\n"
	 "  fairshare replay --slurm --add-nodes 8:g01 --add-nodes 40:c01\n"},
	{"tune", "",
	 "which weights would give a share its target",
	 "Replay past jobs to find the weights that give shares their targets, or say why\n"
	 "none do. Print the sacctmgr commands that would set them, and run none.\n",
	 SLURM_LINE JOBS_LINE SHARES_LINE DBNAME_LINE PERIOD_LINE
	 "  --target LIST         the percent that each share is to get, as in hep=30\n"
	 "  --resource NAME       cpu (the default), gpu, memory or any other\n"
	 "  --cpus NUMBER         replay on this many processors, and not on nodes\n"
	 FORMAT_NO_PAGE_LINE,
	 "  fairshare tune --slurm --target physics=35\n"},
	{"load", " [FILE]...",
	 "keep jobs, shares and nodes in the tables of a database",
	 "Add jobs to a table, and update those that are there already. It stores all or\n"
	 "nothing, and creates its tables if need be. A FILE may also be a folder, or -\n"
	 "for standard input.\n",
	 "  -d DATABASE           the database, which needs CREATE EXTENSION fairshare\n"
	 "  --slurm               load Slurm's jobs, shares, nodes and settings\n"
	 "  --site DIR            load those of a snapshot\n"
	 "  --period PERIOD       which of Slurm's jobs to load (default: 30d)\n"
	 "  --shares FILE         replace the tree of shares, and keep the earlier one\n"
	 "  --nodes FILE          replace the nodes, and keep the earlier ones\n"
	 "  --jobs-table NAME     the table of jobs (default: jobs)\n",
	 "  fairshare load -d cluster --slurm --period 2d\n"
	 "  fairshare load -d cluster --shares tree.csv jobs.csv\n"},
	{"snapshot", " DIR",
	 "save Slurm's state in a folder, to ask about it later",
	 "Save Slurm's settings, nodes, shares, queue and past jobs in the folder DIR, for\n"
	 "the --site of the other commands. An earlier snapshot there is replaced. It has\n"
	 "users' names and commands, so only you can read a new one.\n",
	 "  --period PERIOD       which past jobs to save (default: 62d)\n",
	 "  fairshare snapshot monday\n"
	 "  fairshare report --site monday --period last-month\n"},
};
/* clang-format on */

static void
print_overview(void)
{
	printf("Usage: fairshare COMMAND [OPTION]...\n\n"
		   "Tell who was promised what on a computing cluster, and who uses what.\n\n");
	for (size_t i = 0; i < lengthof(screens); i++)
		printf("  %-11s %s\n", screens[i].command, screens[i].summary);
	printf("\nIt reads Slurm (--slurm), files (--jobs, --shares) or tables (-d DATABASE):\n"
		   "  fairshare report --slurm --period last-month\n\n"
		   "See \"fairshare COMMAND --help\" for one command, and \"man fairshare\" for all.\n");
}

static void
print_screen(const Screen *screen)
{
	printf("Usage: fairshare %s [OPTION]...%s\n\n", screen->command, screen->arguments);
	printf("%s\n%s\n", screen->description, screen->options);
	printf("For example:\n%s\n", screen->examples);
	printf("See \"man fairshare\" for all options.\n");
}

void
print_help(const Command *chosen)
{
	if (chosen == NULL)
		return print_overview();
	for (size_t i = 0; i < lengthof(screens); i++)
		if (strcmp(screens[i].command, chosen->name) == 0)
			print_screen(&screens[i]);
}
