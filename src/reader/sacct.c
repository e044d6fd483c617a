#include "reader/sacct.h"

#include "common/int.h"
#include "common/name_table.h"
#include "resource/resources.h"

#define SACCT_COMMAND                                                                              \
	"sacct -aXDP -o JobID,JobIDRaw,User,Account,Partition,State,Submit,Start,End,Elapsed,Timelimit,ReqTRES,AllocTRES"

enum
{
	CLUSTER,
	JOB_ID,
	RAW_ID,
	NAME,
	USER,
	ACCOUNT,
	PARTITION,
	QOS,
	STATE,
	SUBMIT,
	ELIGIBLE,
	START,
	END,
	ELAPSED,
	ELAPSED_RAW,
	LIMIT,
	LIMIT_RAW,
	REQ_CPUS,
	ALLOC_CPUS,
	REQ_NODES,
	NODES,
	REQ_MEM,
	REQ_TRES,
	ALLOC_TRES,
	NODE_LIST, /* the one that is read and also kept among the other fields */
};

static const Heading headings[] = {
	{"Cluster", CLUSTER},
	{"JobID", JOB_ID},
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
	/* squeue's */
	{"NAME", NAME},
	{"ST", STATE},
	{"SUBMIT_TIME", SUBMIT},
	{"START_TIME", START},
	{"TIME", ELAPSED},
	{"TIME_LIMIT", LIMIT},
	{"CPUS", ALLOC_CPUS},
	{"NODES", NODES},
	{NULL},
};

/* The last RESIZING row of a job. */
typedef struct Resize
{
	TimestampTz submitted;
	TimestampTz ended;
} Resize;

typedef struct SacctReader
{
	Table table;
	pg_tz *zone;
	int other_text;	   /* a column beside the name that may hold the delimiter, or NO_COLUMN */
	NameTable resizes; /* by cluster and id */
} SacctReader;

/* sacct writes 2,048 nodes as 2K. */
static int64
read_count(const Table *table, int role)
{
	Span text = table_field(table, role), rest = text;
	int64 count;

	if (slurm_is_unset(text))
		return NO_COUNT;
	if (!span_to_integer(span_take_digits(&rest), &count) || count > PG_UINT32_MAX ||
		(rest.length > 0 && !span_is(rest, "K")))
		table_refuse(table, role, "a count");
	return rest.length > 0 ? count * 1024 : count;
}

static int64
first_count(const Table *table, int role, int other)
{
	int64 count = read_count(table, role), second = read_count(table, other);

	return count > 0 || second == NO_COUNT ? count : second;
}

/* The tasks in [1,4-400:3%2]; NO_COUNT if Slurm cut the list short. */
static int64
count_tasks(const Table *table, Span list)
{
	int64 tasks = 0;

	if (list.length == 0 || list.data[list.length - 1] != ']' ||
		memmem(list.data, list.length, "...", 3))
		return NO_COUNT;
	do
	{
		int64 first, last, stride = 1;
		bool valid = span_to_integer(span_take_digits(&list), &first);

		last = first;
		if (span_skip(&list, "-"))
			valid &= span_to_integer(span_take_digits(&list), &last);
		if (span_skip(&list, ":"))
			valid &= span_to_integer(span_take_digits(&list), &stride);
		if (!valid || last < first || last > PG_UINT32_MAX || stride == 0)
			table_refuse(table, JOB_ID, "a job array");
		tasks += (last - first) / stride + 1;
	} while (span_skip(&list, ","));

	if (span_skip(&list, "%"))
		span_take_digits(&list);
	if (!span_is(list, "]"))
		table_refuse(table, JOB_ID, "a job array");
	return tasks;
}

/* 12, 13_0, 56+1 or 21_[1-5]. Returns false for a step, such as 12.batch. */
static bool
read_id(const Table *table, SacctJob *job)
{
	int role = table_has(table, JOB_ID) ? JOB_ID : RAW_ID;
	Span rest = job->job_id = table_field(table, role);
	bool valid = span_to_integer(span_take_digits(&rest), &job->raw_id);

	job->tasks = 1;
	if (valid && span_skip(&rest, "_["))
	{
		job->tasks = count_tasks(table, rest);
		rest.length = 0;
	}
	else if (span_skip(&rest, "_") || span_skip(&rest, "+"))
	{
		valid &= span_take_digits(&rest).length > 0;
		job->raw_id = NO_COUNT;
	}
	if (valid && span_skip(&rest, "."))
		return false;
	if (!valid || rest.length > 0)
		table_refuse(table, role, "a job id");
	if (table_has(table, RAW_ID))
		job->raw_id = read_count(table, RAW_ID);
	return true;
}

/* "CANCELLED by 0" is CANCELLED, and squeue's R is RUNNING. */
static const char *
read_state(const Table *table)
{
	static const char *const codes[][2] = {
		{"R", "RUNNING"},	   {"PD", "PENDING"},  {"CG", "COMPLETING"},
		{"CF", "CONFIGURING"}, {"S", "SUSPENDED"}, {"CD", "COMPLETED"},
		{"CA", "CANCELLED"},   {"F", "FAILED"},	   {"TO", "TIMEOUT"}};
	Span rest = table_field(table, STATE);
	char *state = span_upper(span_split(&rest, ' '));

	if (state[strspn(state, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")] != '\0' ||
		(rest.data && !span_skip(&rest, "by ")))
		table_refuse(table, STATE, "a job state");
	for (size_t i = 0; i < lengthof(codes); i++)
		if (strcmp(state, codes[i][0]) == 0)
			return codes[i][1];
	return state;
}

static int64
read_duration(const Table *table, int role, int raw_role, int unit)
{
	int64 duration, raw;

	if (!slurm_duration(table_field(table, role), unit, &duration))
		table_refuse(table, role, "a duration");
	if (!slurm_duration(table_field(table, raw_role), unit, &raw))
		table_refuse(table, raw_role, "a duration");
	return duration != NO_DURATION ? duration : raw;
}

/* In the hour that comes twice, take the readings that agree with the elapsed time. */
static void
settle_repeated_hour(SacctJob *job, pg_tz *zone)
{
	if (job->submitted != NO_TIME)
		job->submitted = earlier_reading(job->submitted, zone);
	if (job->started == NO_TIME || job->ended == NO_TIME ||
		job->ended - job->started == job->elapsed)
		return;
	if (job->ended - job->started < Max(job->elapsed, 0))
		job->started = earlier_reading(job->started, zone);
	else if (job->elapsed != NO_DURATION &&
			 earlier_reading(job->ended, zone) - job->started >= job->elapsed)
		job->ended = earlier_reading(job->ended, zone);
}

static void
read_times(const SacctReader *reader, SacctJob *job)
{
	TimestampTz *times[] = {&job->submitted, &job->eligible, &job->started, &job->ended};
	bool on_wall_clock = false;

	for (int role = SUBMIT; role <= END; role++)
		if (!slurm_time(table_field(&reader->table, role), reader->zone, times[role - SUBMIT],
						&on_wall_clock))
			table_refuse(&reader->table, role,
						 "a time like 2026-12-25T11:48:03, or seconds since 1970");
	job->elapsed = read_duration(&reader->table, ELAPSED, ELAPSED_RAW, 1);
	job->time_limit = read_duration(&reader->table, LIMIT, LIMIT_RAW, SECS_PER_MINUTE);
	if (on_wall_clock)
		settle_repeated_hour(job, reader->zone);
}

/* Slurm gives rejected, cancelled and (with -T) pending jobs a start that they never had. */
static bool
never_ran(const Table *table, const SacctJob *job)
{
	if (strcmp(job->state, "PENDING") == 0 || (table_has(table, START) && job->started == NO_TIME))
		return true;
	if (job->elapsed > 0 || job->started != job->ended ||
		(job->started == NO_TIME && job->elapsed == NO_DURATION))
		return false;
	if (span_is(table_field(table, NODE_LIST), "None assigned"))
		return true;
	if (table_has(table, ALLOC_TRES))
		return table_field(table, ALLOC_TRES).length == 0;
	return !table_has(table, NODE_LIST) &&
		   (strcmp(job->state, "CANCELLED") == 0 || strcmp(job->state, "FAILED") == 0);
}

/*
 * After a resize, Slurm's next row repeats the first start and the whole elapsed time, and has the
 * moment of the resize as its submission. Begin it there, so that the first stretch counts once.
 */
static void
begin_after_resize(SacctReader *reader, SacctJob *job)
{
	bool resizing = strcmp(job->state, "RESIZING") == 0;
	TimestampTz begin = job->submitted;
	Resize *resize = NULL;

	if (resizing || reader->resizes.entries.count > 0)
	{
		Span key =
			span_of(psprintf("%.*s %.*s", SPAN_FORMAT(job->cluster), SPAN_FORMAT(job->job_id)));
		NameEntry *entry = resizing ? name_table_enter(&reader->resizes, key)
									: name_table_find(&reader->resizes, key);

		resize = entry ? name_payload(&reader->resizes, entry) : NULL;
	}
	if (resize && resize->submitted == job->submitted && job->started < resize->ended &&
		resize->ended < job->ended)
		begin = resize->ended;
	if (resize && resizing)
		*resize = (Resize){job->submitted, job->ended};

	if (job->started < begin && begin <= job->ended && begin != NO_TIME)
	{
		if (job->elapsed != NO_DURATION)
			job->elapsed = Max(job->elapsed - (begin - job->started), 0);
		job->started = begin;
		job->submitted = job->submitted == NO_TIME ? NO_TIME : begin;
	}
}

/* ReqMem is the job's total or, in older releases, per cpu (4000Mc) or per node (2Gn). */
static int64
read_memory(const Table *table, int64 cpus, int64 nodes)
{
	Span text = table_field(table, REQ_MEM);
	ResourceReader size = {.type = &resources_type};
	char last = text.data[text.length - 1];
	int64 times = last == 'c' ? cpus : last == 'n' ? Max(nodes, 1) : 1, bytes;

	text.length -= last == 'c' || last == 'n' || last == '?';
	resource_read_part(&size, span_of("memory"), text);
	if (times == NO_COUNT || pg_mul_s64_overflow(size.value.core[RESOURCE_MEMORY], times, &bytes))
		table_refuse(table, REQ_MEM, "a size that the job's cpu or node count completes");
	return bytes;
}

/* A TRES field or, if that is empty, the plain counts. */
static Resources
read_tres(const Table *table, int role, const ValueType *type, int64 *cpus, int64 *nodes)
{
	Resources value = resources_parse(table_field(table, role), type);
	int64 listed = resources_get(&value, "node");

	if (value.core[RESOURCE_CPU] > 0)
		*cpus = value.core[RESOURCE_CPU] / MILLI;
	else if (*cpus > 0)
	{
		value.core[RESOURCE_CPU] = *cpus * MILLI;
		value.cpu_max = type == &resources_type ? 0 : Max(value.cpu_max, *cpus * MILLI);
	}
	if (listed > 0)
		*nodes = listed / MILLI;
	else if (*nodes > 0 && table_field(table, role).length == 0)
		resources_enter(&value, "node")->amount = *nodes * MILLI;
	return value;
}

/* AllocCPUS is not 0 for a job that has nothing, so such a job shows what it asked for. */
static void
read_resources(const Table *table, SacctJob *job, bool ran)
{
	job->cpus = first_count(table, REQ_CPUS, ALLOC_CPUS);
	job->nodes = first_count(table, REQ_NODES, NODES);

	Resources request = read_tres(table, REQ_TRES, &resource_request_type, &job->cpus, &job->nodes);
	bool has_memory = !slurm_is_unset(table_field(table, REQ_MEM));

	if (has_memory && request.core[RESOURCE_MEMORY] == 0)
		request.core[RESOURCE_MEMORY] = read_memory(table, job->cpus, job->nodes);
	if (has_memory || table_field(table, REQ_TRES).length > 0 ||
		table_field(table, REQ_CPUS).length > 0 || (!ran && job->cpus > 0))
		job->request = resources_pack(&request, &resource_request_type);

	int64 cpus = read_count(table, ALLOC_CPUS), nodes = read_count(table, NODES);
	Resources allocation = read_tres(table, ALLOC_TRES, &resources_type, &cpus, &nodes);

	if (!ran || (cpus <= 0 && table_field(table, ALLOC_TRES).length == 0))
		return;
	job->allocation = resources_pack(&allocation, &resources_type);
	job->cpus = cpus > 0 ? cpus : job->cpus;
	job->nodes = nodes > 0 ? nodes : job->nodes;
}

static bool
is_spelt_as_state(Span text)
{
	int capitals = 0;

	while (capitals < text.length && ((text.data[capitals] >= 'A' && text.data[capitals] <= 'Z') ||
									  text.data[capitals] == '_'))
		capitals++;
	return capitals > 0 && (capitals == text.length || span_skip(&text, "CANCELLED by"));
}

/* A constraint such as a100|h100 may hold the extra delimiters. The state between the two tells. */
static void
share_out_delimiters(Table *table, int other_text)
{
	int state = table->columns[STATE];

	if (table->fields[other_text].length == 0)
		return;
	if (state > Min(table->free_text, other_text) && state < Max(table->free_text, other_text))
		for (int moved = 0; moved <= table->surplus; moved++)
		{
			CHECK_FOR_INTERRUPTS();
			table_split(table, other_text, moved);
			if (is_spelt_as_state(table_field(table, STATE)))
				return;
		}
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		errmsg(
			"there are too many fields, and it is not clear whether %.*s or %.*s holds the delimiter",
			SPAN_FORMAT(table->names.items[table->free_text]),
			SPAN_FORMAT(table->names.items[other_text])),
		errhint("Choose another with sacct --delimiter, or put State between the two."));
}

static bool
read_job(SacctReader *reader, SacctJob *job)
{
	const Table *table = &reader->table;

	if (table->surplus > 0 && reader->other_text != NO_COLUMN)
		share_out_delimiters(&reader->table, reader->other_text);
	if (!read_id(table, job))
		return false;
	job->cluster = table_field(table, CLUSTER);
	job->name = table_raw(table, NAME);
	job->owner = table_field(table, USER);
	job->account = table_field(table, ACCOUNT);
	job->partition = table_field(table, PARTITION);
	job->qos = table_field(table, QOS);
	job->state = read_state(table);
	read_times(reader, job);

	bool ran = !never_ran(table, job);

	if (!ran)
		job->started = NO_TIME;
	if (strcmp(job->state, "PENDING") == 0)
		job->ended = NO_TIME;
	if (job->started != NO_TIME && job->ended < job->started)
		report_reversed_run(job->started, job->ended);
	if (job->elapsed == NO_DURATION && job->started != NO_TIME && job->ended != NO_TIME)
		job->elapsed = job->ended - job->started;
	begin_after_resize(reader, job);
	read_resources(table, job, ran);
	return true;
}

static bool *
settle_columns(SacctReader *reader)
{
	Table *table = &reader->table;
	bool *other = new_array(bool, table->names.count);

	if (!table_has(table, JOB_ID) && !table_has(table, RAW_ID))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("there is no JobID column, by which jobs are told from their steps"),
				errhint("For example: %s", SACCT_COMMAND));

	table->free_text = table->columns[NAME];
	for (int i = 0; i < table->names.count; i++)
	{
		Span name = table->names.items[i];

		other[i] = true;
		/* squeue heads both %i and %A with JOBID. */
		if (span_is(name, "JobID") && i != table->columns[JOB_ID] && !table_has(table, RAW_ID))
			table->columns[RAW_ID] = i;
		if (span_is(name, "Constraints") || span_is(name, "FEATURES") || span_is(name, "Comment"))
			*(table->free_text == NO_COLUMN ? &table->free_text : &reader->other_text) = i;
	}
	for (int role = 0; role < NODE_LIST; role++)
		if (table_has(table, role))
			other[table->columns[role]] = false;
	return other;
}

void
sacct_read(Lines *lines, pg_tz *zone, Strings columns, JobWriter write, void *state)
{
	SacctReader reader = {.zone = zone, .other_text = NO_COLUMN};

	if (!table_open(&reader.table, lines, headings, columns, SACCT_COMMAND))
		return;
	name_table_init(&reader.resizes, sizeof(Resize));

	const bool *other = settle_columns(&reader);
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	while (table_next(&reader.table))
	{
		SacctJob job = {.table = &reader.table, .other = other};

		if (read_job(&reader, &job))
			write(&job, state);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}
