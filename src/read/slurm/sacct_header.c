/* The header of sacct's or squeue's output: telling it from a user's own CSV file, and its columns. */
#include "read/slurm/sacct.h"

#include "read/csv/csv.h"
#include "read/free_text.h"
#include "read/slurm/sacct_fields.h"

#define SACCT_COMMAND                                                                              \
	"sacct -aXDP -o JobID,JobIDRaw,User,Account,Partition,State,Submit,Start,End,Elapsed,Timelimit,ReqTRES,AllocTRES"

static const Heading headings[] = {
	{"Cluster", CLUSTER},
	{"JobID", ID},
	{"JobIDRaw", RAW_ID},
	{"JobName", NAME},
	{"User", USER},
	{"Account", ACCOUNT},
	{"Partition", PARTITION},
	{"QOS", QOS},
	{"State", STATE},
	{"Submit", SUBMIT},
	{"Eligible", ELIGIBLE},
	{"Start", START},
	{"End", END},
	{"Elapsed", ELAPSED},
	{"ElapsedRaw", ELAPSED_RAW},
	{"Timelimit", LIMIT},
	{"TimelimitRaw", LIMIT_RAW},
	{"ReqCPUS", REQ_CPUS},
	{"AllocCPUS", ALLOC_CPUS},
	{"NCPUS", ALLOC_CPUS},
	{"ReqNodes", REQ_NODES},
	{"NNodes", NODES},
	{"AllocNodes", NODES},
	{"ReqMem", REQ_MEM},
	{"ReqTRES", REQ_TRES},
	{"AllocTRES", ALLOC_TRES},
	{"NodeList", NODE_LIST},
	{"CPUTimeRAW", CPU_TIME},
	{"CPUTime", CPU_TIME},
	{"Reason", REASON},
	{"Priority", PRIORITY},
	{"Constraints", CONSTRAINTS},
	{"ReqGRES", REQ_GRES},
	{"AllocGRES", ALLOC_GRES},
	{"Reservation", RESERVATION},
	{"ReservationId", RESERVATION_ID},
	{"Exclusive", EXCLUSIVE},
	{"Suspended", SUSPENDED},
	/* From here on they are squeue's alone. */
	{"NAME", NAME},
	{"ST", STATE},
	{"SUBMIT_TIME", SUBMIT},
	{"START_TIME", START},
	{"TIME", ELAPSED},
	{"TIME_LIMIT", LIMIT},
	{"CPUS", ALLOC_CPUS},
	{"NODES", NODES},
	{"NODELIST(REASON)", NODES_OR_REASON},
	{"NICE", NICE},
	{"DEPENDENCY", DEPENDENCY},
	{"OVER_SUBSCRIBE", OVER_SUBSCRIBE},
	{"FEATURES", FEATURES},
	{"TRES_ALLOC", HELD_TRES},
	{"TRES_PER_JOB", TRES_PER_JOB},
	{"TRES_PER_NODE", TRES_PER_NODE},
	{"GRES", TRES_PER_NODE},
	{"TRES_PER_TASK", TRES_PER_TASK},
	{"CPUS_PER_TRES", CPUS_PER_TRES},
	{"MEM_PER_TRES", MEMORY_PER_TRES},
	{"MIN_MEMORY", MIN_MEMORY},
	{"MIN_TMP_DISK", MIN_TMP_DISK},
	{"TASKS", TASKS},
	{"CPUS_PER_TASK", CPUS_PER_TASK},
	{"MAX_NODES", MAX_NODES},
	{"END_TIME", EXPECTED_END},
	{"ELIGIBLE_TIME", ELIGIBLE},
	{"ACCRUE_TIME", ACCRUE_TIME},
	{"ARRAY_JOB_ID", ARRAY_JOB},
	{"ARRAY_TASK_ID", ARRAY_TASK},
	{"REQ_NODES", REQUIRED_NODES},
	{"EXC_NODES", EXCLUDED_NODES},
	{NULL},
};

/* These do not make a line a header. */
static const Heading other_headings[] = {
	{"MinMemoryCPU", MEMORY_PER_CPU},
	{"TimeMin", TIME_MIN},
	{"HetJobID", HET_JOB},
	{"HetJobOffset", HET_OFFSET},
	{"ExitCode", EXIT_CODE},
	{"Group", GROUP},
	{"Licenses", LICENSES},
	{"Comment", COMMENT},
	{"WorkDir", WORK_DIR},
	{"SubmitLine", SUBMIT_LINE},
	{NULL},
};

/* Free text, and some columns that are not read but help to tell where it ends. */
static const Heading shaped_headings[] = {
	{"JobName", SHAPE_TEXT},		{"NAME", SHAPE_TEXT},
	{"Comment", SHAPE_TEXT},		{"AdminComment", SHAPE_TEXT},
	{"ADMIN_COMMENT", SHAPE_TEXT},	{"SystemComment", SHAPE_TEXT},
	{"SYSTEM_COMMENT", SHAPE_TEXT}, {"Extra", SHAPE_TEXT},
	{"COMMAND", SHAPE_TEXT},		{"StdIn", SHAPE_TEXT},
	{"StdOut", SHAPE_TEXT},			{"StdErr", SHAPE_TEXT},
	{"WCKey", SHAPE_TEXT},			{"McsLabel", SHAPE_TEXT},
	{"NETWORK", SHAPE_TEXT},		{"BURST_BUFFER", SHAPE_TEXT},
	{"CONTAINER_ID", SHAPE_TEXT},	{"Container", SHAPE_PATH},
	{"WorkDir", SHAPE_PATH},		{"WORK_DIR", SHAPE_PATH},
	{"SubmitLine", SHAPE_COMMAND},	{"Constraints", SHAPE_FEATURES},
	{"FEATURES", SHAPE_FEATURES},	{"Licenses", SHAPE_FEATURES},
	{"PREFER", SHAPE_FEATURES},		{"SystemCPU", SHAPE_DURATION},
	{"UserCPU", SHAPE_DURATION},	{"TotalCPU", SHAPE_DURATION},
	{"UID", SHAPE_COUNT},			{"GID", SHAPE_COUNT},
	{"Group", SHAPE_WORD},			{NULL},
};

static const FieldShape role_shapes[JOB_FACTS] = {
	[CLUSTER] = SHAPE_WORD,
	[ID] = SHAPE_ID,
	[RAW_ID] = SHAPE_ID,
	[USER] = SHAPE_WORD,
	[ACCOUNT] = SHAPE_WORD,
	[PARTITION] = SHAPE_WORD,
	[QOS] = SHAPE_WORD,
	[STATE] = SHAPE_STATE,
	[SUBMIT] = SHAPE_TIME,
	[ELIGIBLE] = SHAPE_TIME,
	[START] = SHAPE_TIME,
	[END] = SHAPE_TIME,
	[EXPECTED_END] = SHAPE_TIME,
	[ELAPSED] = SHAPE_DURATION,
	[ELAPSED_RAW] = SHAPE_DURATION,
	[LIMIT] = SHAPE_DURATION,
	[LIMIT_RAW] = SHAPE_DURATION,
	[CPU_TIME] = SHAPE_DURATION,
	[SUSPENDED] = SHAPE_DURATION,
	[REQ_CPUS] = SHAPE_COUNT,
	[ALLOC_CPUS] = SHAPE_COUNT,
	[REQ_NODES] = SHAPE_COUNT,
	[NODES] = SHAPE_COUNT,
	[REQ_MEM] = SHAPE_COUNT,
	[MIN_MEMORY] = SHAPE_COUNT,
	[MIN_TMP_DISK] = SHAPE_COUNT,
	[PRIORITY] = SHAPE_COUNT,
	[REQ_TRES] = SHAPE_TRES,
	[ALLOC_TRES] = SHAPE_TRES,
	[HELD_TRES] = SHAPE_TRES,
};

static const char *
first_heading(const Heading *heading, int role)
{
	while (heading->name && heading->role != role)
		heading++;
	return heading->name;
}

const char *
sacct_heading(int role)
{
	const char *name = first_heading(headings, role);

	return name ? name : first_heading(other_headings, role);
}

static bool
has_heading(const Table *table, const char *name)
{
	for (int i = 0; i < table->names.count; i++)
		if (span_is(table->names.items[i], name))
			return true;
	return false;
}

static bool
is_surely_slurm(const Table *table)
{
	return span_is(table->delimiter, "|") || table_has(table, RAW_ID) ||
		   table_has(table, REQ_TRES) || table_has(table, ALLOC_TRES) ||
		   table_has(table, HELD_TRES) || table_has(table, REQ_CPUS) ||
		   has_heading(table, "AllocCPUS") || has_heading(table, "NCPUS");
}

/* A user's own file may have a column JobID too. What is loaded is Slurm's if it can be. */
static bool
is_users_own(const Reader *reader, const Table *table, Span line)
{
	ReadOptions options = reader->options;
	const RoleChoices *choices = &options.roles;
	Table csv = {0};

	options.roles.is_strict = !has_heading(table, "share");
	if (!csv_read_header(&csv, &options, SUBJECT_JOBS, line, &(Lines){0}))
		return false;
	if (has_heading(table, "share"))
		return true;
	if (reader->options.purpose == FOR_LOAD)
		return false;
	if (!is_surely_slurm(table))
		return true;

	int amount = role_find(ROLE_AMOUNT, csv.names.items, csv.names.count, choices);

	if (amount < 0)
		return false;

	bool own_amount = heading_role(headings, csv.names.items[amount]) == NO_COLUMN;

	if (!table_has(table, ACCOUNT) && !table_has(table, USER))
		return own_amount || !table_has(table, STATE) ||
			   role_find(ROLE_RUNTIME, csv.names.items, csv.names.count, choices) >= 0;
	return own_amount && choices->headings[ROLE_SHARE].data;
}

static bool
read_header(const Reader *reader, Table *table, Span line)
{
	return table_read_header(table, line, headings) &&
		   (table_has(table, ID) || table_has(table, RAW_ID)) && !is_users_own(reader, table, line);
}

/* Fixed-width output is recognized in order to be refused for what it is. */
bool
sacct_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	return read_header(reader, &(Table){0}, line) ||
		   (fixed_width_roles(line, headings) & (1 << ID | 1 << RAW_ID)) != 0;
}

/* By any of the headings from NAME on. */
bool
squeue_recognize(const Reader *reader, Subject subject, Span line, Lines *lines)
{
	const Heading *heading = headings;
	Table table = {0};

	if (!read_header(reader, &table, line))
		return false;
	while (strcmp(heading->name, "NAME") != 0)
		heading++;
	while (heading->name && !has_heading(&table, heading->name))
		heading++;
	return heading->name != NULL;
}

static void
settle_shapes(Table *table)
{
	int free_columns = 0;

	table->shapes = new_array(FieldShape, table->names.count);
	for (int role = 0; role < JOB_FACTS; role++)
		if (table_has(table, role))
			table->shapes[table->columns[role]] = role_shapes[role];
	for (int i = 0; i < table->names.count && free_columns < MAX_FREE_COLUMNS; i++)
	{
		int shape = heading_role(shaped_headings, table->names.items[i]);

		if (shape == NO_COLUMN)
			continue;
		table->shapes[i] = shape;
		if (shape_is_free(shape) && free_columns++ == 0)
			table->free_text = i;
	}
}

/* squeue heads both %i and %A with JOBID. Of its two priorities the later is the whole number. */
static void
settle_columns(Table *table, SacctFile *file)
{
	file->other = new_array(bool, table->names.count);
	file->from_queue = table_has(table, ARRAY_TASK);
	for (int i = 0; i < table->names.count; i++)
	{
		Span name = table->names.items[i];

		file->other[i] = true;
		if (span_is(name, "JobID") && i != table->columns[ID] && !table_has(table, RAW_ID))
		{
			table->columns[RAW_ID] = i;
			file->from_queue = true;
		}
		if (span_is(name, "Priority"))
			table->columns[PRIORITY] = i;
	}
	for (int role = 0; role < NODE_LIST; role++)
		if (table_has(table, role))
			file->other[table->columns[role]] = false;
	settle_shapes(table);
}

void
sacct_open(Reader *reader)
{
	Table *table = &reader->table;

	if (!table_open(table, &reader->lines, headings, reader->options.columns,
					SACCT_COMMAND ", or squeue -a -o %all"))
		return;
	if (!table_has(table, ID) && !table_has(table, RAW_ID))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there is no JobID column, by which jobs are told from their steps"),
				errhint("For example: %s", SACCT_COMMAND));

	SacctFile *file = palloc0(sizeof(SacctFile));

	file->is_table = true;
	settle_columns(table, file);
	file->reads_use = reader->options.use && find_use_fields(table, file->use_columns);
	file->redirects = job_redirects(reader);
	reader->state = file;
}

static Roles
role_if(Role role, bool given)
{
	return given ? ROLE_BIT(role) : 0;
}

/* Whether an array's task surely has an id like 13_0. A lone JOBID of squeue's may be its %A. */
static bool
names_tasks(const Table *table)
{
	return table_has(table, ID) &&
		   (table_has(table, RAW_ID) ||
			!span_equal(table->names.items[table->columns[ID]], span_of("JOBID")));
}

/* What the fields can show of a job's resources. */
static Roles
resource_roles(const Reader *reader)
{
	const Table *table = &reader->table;
	bool tells_gpus = reader->found.slurm.tells_gpus || reader->found.jobs == 0;
	bool held = table_has(table, HELD_TRES);

	return ROLE_BIT(ROLE_CPUS) | role_if(ROLE_ALLOCATION, held || table_has(table, ALLOC_TRES)) |
		   role_if(ROLE_REQUEST, held || table_has(table, REQ_TRES)) |
		   role_if(ROLE_JOB_MEMORY, table_has(table, REQ_MEM) || table_has(table, MIN_MEMORY)) |
		   role_if(ROLE_JOB_GPUS, table_has(table, ALLOC_GRES) || table_has(table, REQ_GRES) ||
									  (tells_gpus && (table_has(table, TRES_PER_NODE) ||
													  table_has(table, TRES_PER_JOB)))) |
		   role_if(ROLE_JOB_NODES, table_has(table, NODES) || table_has(table, NODE_LIST));
}

/* An export in which no job ran needs no start, and one with no jobs lacks nothing. */
Roles
sacct_close(Reader *reader)
{
	const SacctFile *file = reader->state;
	const Table *table = &reader->table;
	bool empty = reader->found.jobs == 0;
	JobColumns seen = empty ? ALL_JOB_COLUMNS : reader->found.seen;

	reader->found.slurm.names_reservations = table_has(table, RESERVATION);
	if (!(seen & JOB_BIT(JOB_AMOUNT)) && !reader_wants_all(reader) &&
		reader->options.purpose != FOR_WAITS)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT), errmsg("it has no cpu counts"),
				errhint("Add AllocTRES and ReqTRES to its fields."));
	return ROLE_BIT(ROLE_AMOUNT) | ROLE_BIT(ROLE_ENDED) | ROLE_BIT(ROLE_ID) |
		   ROLE_BIT(ROLE_ESTIMATE) | ROLE_BIT(ROLE_ELAPSED) |
		   role_if(ROLE_ACCOUNT, table_has(table, ACCOUNT)) |
		   role_if(ROLE_PARTITION, table_has(table, PARTITION)) |
		   role_if(ROLE_SHARE, table_has(table, ACCOUNT) || table_has(table, USER)) |
		   role_if(ROLE_JOB_ID, names_tasks(table)) |
		   role_if(ROLE_STATUS, seen & JOB_BIT(JOB_STATE)) |
		   role_if(ROLE_SUBMITTED, seen & JOB_BIT(JOB_SUBMITTED)) |
		   role_if(ROLE_STARTED,
				   empty || table_has(table, START) || !(seen & JOB_BIT(JOB_ALLOCATION))) |
		   role_if(ROLE_QOS, table_has(table, QOS)) | resource_roles(reader) |
		   redirected_roles(&file->redirects);
}
