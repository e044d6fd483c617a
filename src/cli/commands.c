/* The table of subcommands, and that of options, which says who takes each. */
#include "cli/options.h"

/* clang-format off */
const Command commands[] = {
	{REPORT, "report", ask, "[OPTION]...",
	 "use against pledge for every share, now or over a period",
	 "Without --period it reports what is running and waiting. With one it reports what was\n"
	 "used, in core-hours, GPU-hours or the like. A log of PBS, Grid Engine, LSF or HTCondor\n"
	 "has only jobs that ended, and is reported over all its time.",
	 "  fairshare report --slurm --period last-month\n"
	 "  fairshare report --slurm --period last-month --compare previous\n"
	 "  fairshare report --slurm --resource cpu,gpu,memory --under physics\n"
	 "  fairshare report --shares tree.psv --jobs jobs.psv --period last-month\n"
	 "  fairshare report -d cluster --shares tree.psv --period 30d --format html --output report.html\n"},
	{HISTORY, "history", ask, "[OPTION]...",
	 "the same, bucket by bucket",
	 "It reports use against pledge in each bucket of the period: by default by the day, over\n"
	 "all of a file or snapshot, or 30 days of Slurm or a table.",
	 "  fairshare history -d cluster --period 2026 --bucket '1 month' --depth 2 --format csv\n"},
	{CHECK, "check", ask, "[OPTION]...",
	 "name the starved shares; exit 1 if there are any",
	 "A share is starved if it has work queued and runs less than a fraction of its entitlement.\n"
	 "Held, dependent and deferred jobs do not count. If no share is starved it prints nothing;\n"
	 "otherwise it exits 1. The text leads with the largest shortfalls, and sums up the small ones.",
	 "  fairshare check -d cluster --capacity 4096 --state ~/.fairshare-alerts\n"},
	{WAITS, "waits", ask, "[OPTION]...",
	 "how long each share's jobs waited, and how many still do",
	 "It reports on the jobs that started in --period (default: all of a file or snapshot, or 30d\n"
	 "of Slurm or a table). A wait counts from when the job became eligible, if the input says, and\n"
	 "else from its submission. Jobs that were waiting at the end of the period are counted apart.",
	 "  fairshare waits --slurm --period last-month --depth 1\n"
	 "  fairshare waits --slurm --by size --resource gpu --depth 1\n"
	 "  fairshare waits --slurm --period this-year --bucket month --depth 1\n"
	 "  fairshare waits --jobs jobs.csv --by partition --format csv\n"},
	{EFFICIENCY, "efficiency", ask, "[OPTION]...",
	 "who holds cpus, memory and GPUs unused, or asks for too much time",
	 "It sets what the jobs of --period used against what they held (default: all of a file or\n"
	 "snapshot, or 30d of Slurm or a table), with the most waste first. The resources are cpu,\n"
	 "memory, gpu, and time against its limit. A job that still runs, or whose use was not\n"
	 "recorded, is not measured, and has no say in the efficiency.",
	 "  fairshare efficiency --slurm --period last-month --depth 2\n"
	 "  fairshare efficiency --slurm --under physics --resource cpu,memory --worst 10\n"},
	{BUDGET, "budget", ask, "[OPTION]...",
	 "what is left of each allocation, and when it runs out",
	 "It sets the jobs against --grants, or else Slurm's GrpTRESMins or the table \"grants\". Amounts\n"
	 "are core-hours, GPU-hours or the like. A grant without dates has those of --period, or else\n"
	 "pays for all jobs. With --before it names only those that run out by then, or end by then\n"
	 "with much unspent, and exits 1; or it prints nothing. Further columns of the grants, such\n"
	 "as a leader's address, pass through to CSV and JSON.",
	 "  fairshare budget --slurm --grants grants.csv\n"
	 "  fairshare budget --slurm --before 30d --state ~/.fairshare-budgets\n"},
	{INVOICE, "invoice", ask, "[OPTION]...",
	 "what each account's use of a period costs",
	 "It charges the use of --period (default: all of a file or snapshot, or 30d of Slurm or a\n"
	 "table) at the most specific of the --prices. Each line of an account, or of a share at\n"
	 "--depth, is rounded half up to two decimals, and the rows above are sums of those. Cpus and\n"
	 "GPUs that have no price are listed without an amount.",
	 "  fairshare invoice --slurm --prices prices.csv --period last-month --format csv\n"
	 "  fairshare invoice --slurm --prices prices.csv --period last-month --split 3 --output invoices\n"},
	{FIT, "fit", ask, "[OPTION]...",
	 "waiting jobs that fit no node, and stranded GPUs",
	 "It names the waiting jobs that would fit no node of their partitions even if all were\n"
	 "idle, and says why. A free GPU is stranded if jobs wait that its node could hold, but none\n"
	 "fits what is left of the node.",
	 "  fairshare fit --slurm\n"
	 "  fairshare fit --jobs squeue.psv --nodes nodes.txt --stranded --format csv\n"},
	{QUEUE, "queue", ask, "[OPTION]...",
	 "every waiting job: why it waits, and when it starts",
	 "It plans all waiting jobs and array tasks on the nodes, as the scheduler would if every job\n"
	 "ran to its time limit, and forecasts their starts from the jobs of --period (default: 30d of\n"
	 "Slurm, or all that are given). Where Slurm's own reason contradicts the plan, Slurm's holds.\n"
	 "Filters only choose the rows that are shown.",
	 "  fairshare queue --slurm --partition gpu\n"
	 "  fairshare queue --jobs jobs.csv --nodes nodes.csv --policy conservative --format csv\n"
	 "  fairshare queue --slurm --backtest\n"},
	{WHY, "why", ask, "[OPTION]... JOB|USER",
	 "the same in sentences, for a job or a user; or who of two comes first",
	 "It says what stops the job, its priority beside that of the job ahead, when it starts, what\n"
	 "Slurm says, and the smallest change that would start it now. JOB may be an array or one of\n"
	 "its tasks. For a USER, as NAME or ACCOUNT/NAME, it explains all of their waiting jobs; or,\n"
	 "with --versus, which of two users comes first.",
	 "  fairshare why 1234 --slurm\n"
	 "  fairshare why ann --slurm --forecast off\n"
	 "  fairshare why ann --versus physics/bob --slurm\n"},
	{REPLAY, "replay", ask, "[OPTION]...",
	 "compare scheduling policies, or more and fewer nodes, on past jobs",
	 "It runs the finished jobs again under each policy, and reports their waits. With shares,\n"
	 "the queue is in fair-share order. From Slurm it takes the jobs that were submitted in\n"
	 "--period (default: 30d, or all of a snapshot). It first says how well it gives the real\n"
	 "waits; if it is too far off, gains are ranges. It counts processors alone, unless an option\n"
	 "about nodes is given, or known nodes have GPUs in use or outages. On nodes it follows a\n"
	 "site's settings too. Each --add-nodes or --remove-nodes is a scenario.",
	 "  fairshare replay --slurm --period last-week\n"
	 "  fairshare replay --jobs jobs.psv --cpus 4096 --policies easy,easy++,conservative\n"
	 "  fairshare replay --slurm --add-nodes 8:g01 --add-nodes 40:c01 --by partition\n"
	 "  fairshare replay --jobs jobs.csv --nodes nodes.csv --add-nodes 2:g01 --instead-of 'c[01-08]'\n"},
	{TUNE, "tune", ask, "[OPTION]...",
	 "the weights that give shares their --target, or why none do",
	 "It replays the finished jobs under one set of weights after another, until each share with\n"
	 "a target gets that percent of what is delivered in --period (default: 30d of Slurm, or else\n"
	 "from the first submission to the last). A target that the demand rules out needs no replay.\n"
	 "It prints the sacctmgr commands that would set the weights, and runs none.",
	 "  fairshare tune --slurm --target physics=35\n"
	 "  fairshare tune --jobs jobs.csv --shares tree.csv --cpus 4096 --target hep=30%,astro=10%\n"},
	{LOAD, "load", ask, "[OPTION]... FILE...",
	 "add jobs to a table, or update them; keep tables of shares and nodes",
	 "It loads all of the files or nothing, and creates the table if need be. Exports may\n"
	 "overlap, so each job needs an id and a submission. A FILE may be\n"
	 "a folder, or - for standard input. With --slurm it loads sacct's jobs of --period\n"
	 "(default: 30d), and with --site those of a snapshot. The nodes of these, or of --nodes,\n"
	 "replace all that were in their table. Their shares, or those of --shares, become the\n"
	 "present tree, and each earlier tree is kept with its dates. A change is dated by its\n"
	 "valid_from, or else by --now. A table of shares that load did not make is never changed.\n"
	 "A site's settings and queue are kept too, so the database then answers as the site did.",
	 "  fairshare load -d cluster --shares tree.csv --now 2026-11-01\n"
	 "  fairshare load -d cluster --nodes nodes.csv\n"
	 "  fairshare load -d cluster jobs.psv\n"
	 "  fairshare load -d cluster --slurm --period 2d\n"},
	{SNAPSHOT, "snapshot", run_snapshot, "[OPTION]... DIR",
	 "save what --slurm reads, for --site",
	 "It saves Slurm's settings, nodes, shares and queue, and sacct's jobs of --period (default:\n"
	 "62d, which holds last month). DIR is written whole or not at all. An earlier snapshot\n"
	 "there is replaced, and a folder with any other file is refused. A snapshot has users'\n"
	 "names and commands, so only you can read a new one.",
	 "  fairshare snapshot monday && fairshare report --site monday --period last-month\n"},
	{0},
};

#define REPORTS (REPORT | HISTORY | CHECK)
#define ANSWERS (REPORTS | REPLAY)
#define READERS (ANSWERS | EFFICIENCY | WAITS | BUDGET | INVOICE | FIT | PLANNERS | TUNE | LOAD)

const Option options[OPTIONS] = {
	[OPTION_SLURM] = {"slurm", NULL, READERS | SNAPSHOT,
		.help = "run Slurm's commands for the shares and the jobs",
		.heading = "Input"},
	[OPTION_SITE] = {"site", "DIR", READERS,
		.help = "read them from a snapshot instead, whose time is then the present", .repeat = REFUSED},
	[OPTION_SHARES] = {"shares", "FILE", EFFICIENCY | INVOICE | LOAD | ANSWERS | WAITS | PLANNERS | TUNE | BUDGET,
		.help = "CSV (name,parent,weight), whose rows may have valid_from and valid_to;\n"
		"sshare -P, or sacctmgr's listing or dump;\n"
		"PBS's resource_group, qconf -sstree, or HTCondor's group quotas", .repeat = REFUSED},
	[OPTION_JOBS] = {"jobs", "FILE...", READERS,
		.help = "CSV (share,status,amount[,started,ended]), or SWF; sacct -P, squeue or\n"
		"scontrol, as text or JSON; logs of PBS, Grid Engine, LSF or HTCondor;\n"
		"a folder stands for its files, and - for standard input", .repeat = LISTED},
	[OPTION_NODES] = {"nodes", "FILE", REPORTS | FIT | LOAD | PLANNERS | RERUNNERS,
		.help = "the machines: CSV (name,cpu,memory,gpu), scontrol show nodes or sinfo -N", .repeat = REFUSED},
	[OPTION_SHARES_TABLE] = {"shares-table", "NAME", EFFICIENCY | INVOICE | LOAD | ANSWERS | WAITS | PLANNERS | TUNE | BUDGET,
		.help = "a table or view of shares (default: shares, but none for replay --cpus)", .repeat = REFUSED},
	[OPTION_JOBS_TABLE] = {"jobs-table", "NAME", READERS,
		.help = "a table or view of jobs or, for report and check, of usage summaries\n"
		"(default: jobs)", .repeat = REFUSED},
	[OPTION_NODES_TABLE] = {"nodes-table", "NAME", REPORTS | FIT | LOAD | PLANNERS | RERUNNERS,
		.help = "a table or view of nodes (default: nodes)", .repeat = REFUSED},
	[OPTION_GRANTS] = {"grants", "FILE", BUDGET | REPORT | HISTORY,
		.help = "allocations, for budget or a page: CSV (share,amount[,resource,from,to]),\n"
		"in amounts times hours (default: Slurm's GrpTRESMins)", .repeat = REFUSED},
	[OPTION_GRANTS_TABLE] = {"grants-table", "NAME", BUDGET | REPORT | HISTORY,
		.help = "a table or view of them", .repeat = REFUSED},
	[OPTION_PRICES] = {"prices", "FILE", INVOICE,
		.help = "CSV (resource,price[,partition,qos,from,to]), with the price of one hour", .repeat = REFUSED},
	[OPTION_PRICES_TABLE] = {"prices-table", "NAME", INVOICE,
		.help = "a table or view of them (default: prices)", .repeat = REFUSED},
	[OPTION_DBNAME] = {"dbname", "DATABASE", READERS | SNAPSHOT,
		.help = "a name or connection string; libpq's PG* variables apply as usual.\n"
		"A report on files or Slurm needs none: it starts a throwaway server"},
	[OPTION_COLUMN] = {"column", "ROLE=NAME", READERS,
		.help = "the column for a role: name, parent, weight, options,\n"
		"valid_from, valid_to; share, status,\n"
		"amount, started, ended, account, owner, partition, qos, reason, eligible,\n"
		"job_gpus, job_gpu_type, job_memory, job_nodes, request, allocation;\n"
		"for efficiency and load: used_cpu, used_memory, used_gpu;\n"
		"of nodes: node, cpus, memory, gpus, gpu_type, partitions;\n"
		"of grants: grant_share, grant_amount, grant_resource, grant_from, grant_to;\n"
		"of prices: price, price_resource, price_partition, price_qos, price_from, price_to;\n"
		"for waits, plans, replays and load also id, submitted, runtime, estimate", .repeat = LISTED},
	[OPTION_HEADER] = {"header", "LIST", READERS,
		.help = "the columns of jobs files that have no header, with commas", .repeat = REFUSED},
	[OPTION_SHARES_HEADER] = {"shares-header", "LIST", EFFICIENCY | INVOICE | LOAD | ANSWERS | WAITS | PLANNERS | TUNE | BUDGET,
		.help = "those of a shares file", .repeat = REFUSED},
	[OPTION_ENCODING] = {"encoding", "NAME", READERS,
		.help = "of the files, such as cp1252 or utf-16 (default: utf-8)"},
	[OPTION_DECIMAL] = {"decimal", "point|comma", READERS,
		.help = "for a file in which 1,234 could be either"},
	[OPTION_DATES] = {"dates", "dmy|mdy", READERS,
		.help = "for a file in which 01/02/2026 could be either"},
	[OPTION_SCHEDULER_CONFIG] = {"scheduler-config", "FILE", READERS,
		.help = "what Grid Engine's or LSF's requests mean: qconf -sc, or lsf.conf and lsb.params", .repeat = REFUSED},
	[OPTION_TIMEZONE] = {"timezone", "ZONE", READERS | SNAPSHOT,
		.help = "for periods, and for times without an offset (default: the server's)"},

	[OPTION_PARTITION] = {"partition", "LIST", EFFICIENCY | INVOICE | ANSWERS | WAITS | QUEUE | BUDGET,
		.help = "only the jobs of these partitions, against their nodes",
		.heading = "Which jobs", .repeat = JOINED},
	[OPTION_QOS] = {"qos", "LIST", EFFICIENCY | INVOICE | ANSWERS | WAITS | QUEUE | BUDGET,
		.help = "only those of these qualities of service", .repeat = JOINED},
	[OPTION_STATUS] = {"status", "LIST", EFFICIENCY | INVOICE | ANSWERS | WAITS,
		.help = "only those with these statuses", .repeat = JOINED},
	[OPTION_BY] = {"by", "partition|qos", EFFICIENCY | REPORTS | WAITS | REPLAY,
		.help = "one result for each", .repeat = REFUSED},
	[OPTION_UNDER] = {"under", "SHARE", EFFICIENCY | INVOICE | REPORTS | WAITS | QUEUE | BUDGET,
		.help = "show only this share and those below it", .repeat = REFUSED},

	[OPTION_RESOURCE] = {"resource", "LIST", EFFICIENCY | INVOICE | REPORTS | WAITS | TUNE | BUDGET,
		.help = "cpu (the default), gpu, gpu:a100, memory (in GiB), billing or any other;\n"
		"with several, also who is over by which, borrows and is owed",
		.heading = "What to count", .repeat = JOINED},
	[OPTION_BILLING] = {"billing", "WEIGHTS", REPORTS | BUDGET | INVOICE,
		.help = "such as CPU=1,Mem=0.25G,GRES/gpu=8; after PARTITION: for that one alone.\n"
		"It may be repeated (default: the site's own)", .repeat = LISTED},
	[OPTION_QOS_FACTOR] = {"qos-factor", "NAME=X", REPORTS | BUDGET | INVOICE,
		.help = "multiply the billing of a QOS. It may be repeated (default: the site's own)", .repeat = LISTED},
	[OPTION_UNIT] = {"unit", "TEXT", REPORTS | BUDGET,
		.help = "what the amounts are, where the input does not say"},

	[OPTION_PERIOD] = {"period", "PERIOD", EFFICIENCY | INVOICE | REPORT | WAITS | HISTORY | REPLAY | LOAD | SNAPSHOT | PLANNERS | TUNE | BUDGET,
		.help = "last-month, this-week, yesterday, 30d, 2026-11,\n"
		"2026-10-01..2026-12-01 or all",
		.heading = "What to work out"},
	[OPTION_COMPARE] = {"compare", "PERIOD", REPORT,
		.help = "add the use of another period, and the change; previous is the one before", .repeat = REFUSED},
	[OPTION_BUCKET] = {"bucket", "INTERVAL", WAITS | REPORT | HISTORY,
		.help = "for history (default: 1 day), for waits, and for the charts of a page"},
	[OPTION_CAPACITY] = {"capacity", "NUMBER", REPORTS,
		.help = "the cores, say, that are shared out, or a list like cpu=4544,gpu=56\n"
		"(default: what the nodes have if they are given, or else what is in use)", .repeat = JOINED},
	[OPTION_DEPTH] = {"depth", "NUMBER", EFFICIENCY | INVOICE | REPORTS | WAITS | BUDGET,
		.help = "leave out deeper shares"},
	[OPTION_FRACTION] = {"fraction", "NUMBER", REPORTS,
		.help = "starved is running less than this of the entitlement (default: 0.5)"},
	[OPTION_GUARANTEE] = {"guarantee", "KIND", REPORTS,
		.help = "a share's min is a floor (the default), or additive to its weight's part"},
	[OPTION_METHOD] = {"method", "drf|separate", REPORTS,
		.help = "share several resources out together (the default), or each alone"},
	[OPTION_EXECUTING] = {"executing", "LIST", REPORTS | PLANNERS,
		.help = "further statuses that count as executing; or all of them, if it names one of executing,running,sent", .repeat = JOINED},
	[OPTION_QUEUED] = {"queued", "LIST", REPORTS | WAITS | FIT | PLANNERS,
		.help = "further statuses that count as queued; or all of them, if it names one of queued,pending,activated", .repeat = JOINED},
	[OPTION_NOW] = {"now", "TIME", EFFICIENCY | INVOICE | LOAD | ANSWERS | WAITS | FIT | PLANNERS | TUNE | BUDGET,
		.help = "the present, from which a period counts and at which it ends"},
	[OPTION_LOOKBACK] = {"lookback", "INTERVAL", BUDGET | REPORT | HISTORY,
		.help = "over which the rate of a grant's use is measured (default: 30 days)"},
	[OPTION_BEFORE] = {"before", "DATE", BUDGET,
		.help = "name the grants that run out by this date, or within a time such as 30d,\n"
		"and those that end by then with much unspent"},
	[OPTION_UNSPENT] = {"unspent", "NUMBER", BUDGET,
		.help = "much is more than this part of a grant (default: 0.25); 1 names none"},
	[OPTION_CPUS] = {"cpus", "NUMBER", REPLAY | TUNE,
		.help = "the size of the machine to replay on (default: Slurm's nodes, or SWF's MaxProcs)"},
	[OPTION_POLICIES] = {"policies", "LIST", REPLAY,
		.help = "the policies to replay, with commas (default: all; for scenarios the site's, or easy)", .repeat = JOINED},
	[OPTION_ON_NODES] = {"on-nodes", NULL, REPLAY,
		.help = "replay on the nodes of Slurm, a snapshot or the table \"nodes\""},
	[OPTION_ADD_NODES] = {"add-nodes", "NODES", REPLAY,
		.help = "also replay with more: 8:g01 for 8 like g01, 8:cpu=64,memory=512G,gpu=4@gpu\n"
		"for new ones in partition gpu, several of these with +, or a file of nodes", .repeat = LISTED},
	[OPTION_INSTEAD_OF] = {"instead-of", "NODES", REPLAY,
		.help = "those that go, in the scenario of the --add-nodes before it", .repeat = LISTED},
	[OPTION_REMOVE_NODES] = {"remove-nodes", "NODES", REPLAY,
		.help = "also replay with fewer: c[01-04],g02, or 4:c01 for 4 like c01, or a file", .repeat = LISTED},
	[OPTION_TARGET] = {"target", "SHARE=PERCENT", TUNE,
		.help = "what a share is to get. It may be repeated, or be a list with commas", .repeat = LISTED},
	[OPTION_UTILIZATION] = {"utilization", NULL, REPORT,
		.help = "say how much of the nodes' time was used, reserved, down and idle"},
	[OPTION_STRANDED] = {"stranded", NULL, FIT,
		.help = "list the nodes with stranded GPUs instead of the jobs"},
	[OPTION_POLICY] = {"policy", "NAME", PLANNERS | TUNE,
		.help = "easy, fcfs, sjbf, conservative or slurm (default: the site's own, or easy)"},
	[OPTION_FORECAST] = {"forecast", "on|off", PLANNERS,
		.help = "off leaves the forecast out, and reads past jobs only if it must"},
	[OPTION_BACKTEST] = {"backtest", NULL, QUEUE,
		.help = "say instead how good forecasts would have been in the past;\n"
		"this takes no filter, and has no page"},
	[OPTION_VERSUS] = {"versus", "OTHER", WHY,
		.help = "set a user against this one, by the site's algorithm", .repeat = REFUSED},
	[OPTION_WORST] = {"worst", "NUMBER", EFFICIENCY,
		.help = "list instead that many jobs of each resource, which left the most unused"},

	[OPTION_FORMAT] = {"format", "FORMAT", EFFICIENCY | INVOICE | ANSWERS | WAITS | FIT | QUEUE | TUNE | BUDGET,
		.help = "text, csv, json, html or prometheus (default: text)",
		.heading = "Output"},
	[OPTION_OUTPUT] = {"output", "FILE", EFFICIENCY | INVOICE | ANSWERS | WAITS | FIT | PLANNERS | TUNE | BUDGET,
		.help = "replace FILE, atomically, instead of printing"},
	[OPTION_TITLE] = {"title", "TEXT", EFFICIENCY | INVOICE | ANSWERS | QUEUE | WAITS | BUDGET,
		.help = "of the HTML page"},
	[OPTION_CHART] = {"chart", "LIST", REPORT | HISTORY,
		.help = "the shares whose charts lead the page (default: the heaviest)", .repeat = JOINED},
	[OPTION_SPLIT] = {"split", "DEPTH", REPORT | HISTORY | WAITS | EFFICIENCY | BUDGET | INVOICE,
		.help = "write a page for each share at this depth, with nothing of the others,\n"
		"and an index, into the folder of --output"},
	[OPTION_ALL] = {"all", NULL, CHECK,
		.help = "give each starved share a line of the text, however little it lacks"},
	[OPTION_STATE] = {"state", "FILE", CHECK | BUDGET,
		.help = "keep the alerts in FILE, and speak only of those that are new or over"},
};
/* clang-format on */
