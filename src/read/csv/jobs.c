/* Jobs from a CSV file. */
#include "read/csv/csv.h"

#include "job/identity.h"
#include "job/stage.h"
#include "port/pg_bitutils.h"
#include "read/job_roles.h"
#include "resource/resources.h"

typedef struct CsvJobs
{
	Csv csv;
	Roles present; /* those that it has a column for */
	Roles read;	   /* the others are not asked about */
	bool *other;   /* by column: no column of the record stands for it */
	bool amount_is_cpus;
	bool amount_in_milli; /* its heading is such as cpu_milli */
	Span memory_unit;	  /* its heading's */
	int unread_gpus;	  /* a column that seems to count them, or NO_COLUMN */
} CsvJobs;

/* The roles for which a user's file or table is refused, if their columns are missing or in doubt. */
static Roles
roles_checked(Purpose purpose)
{
	if (purpose == FOR_PRESENT || purpose == FOR_PERIOD)
		return ~REPLAY_ROLES;
	return purpose == FOR_WAITS ? ~ROLE_BIT(ROLE_AMOUNT) : ~(Roles) 0;
}

/* Those whose cells are read, of those that the file has. */
static Roles
roles_to_read(Purpose purpose, Roles present)
{
	Roles read = ROLE_BIT(ROLE_SHARE) | ROLE_BIT(ROLE_STATUS) | ROLE_BIT(ROLE_AMOUNT) |
				 ROLE_BIT(ROLE_ACCOUNT) | ROLE_BIT(ROLE_OWNER) | ROLE_BIT(ROLE_PARTITION) |
				 ROLE_BIT(ROLE_JOB_ID) | ROLE_BIT(ROLE_JOB_NAME) | ROLE_BIT(ROLE_CLUSTER) |
				 ROLE_BIT(ROLE_QOS) | ROLE_BIT(ROLE_REASON);

	if (purpose == FOR_ROWS || purpose == FOR_LOAD)
		read |= RUN_ROLES | REPLAY_ROLES;
	else if (purpose == FOR_REPLAY)
		read |= present & ROLE_BIT(ROLE_RUNTIME) ? REPLAY_ROLES : REPLAY_ROLES | RUN_ROLES;
	else if (purpose == FOR_WAITS)
		read = (read & ~ROLE_BIT(ROLE_AMOUNT)) | RUN_ROLES | ROLE_BIT(ROLE_SUBMITTED) |
			   ROLE_BIT(ROLE_ELIGIBLE);
	else if (purpose == FOR_PERIOD || !(present & ROLE_BIT(ROLE_STATUS)))
		read |= RUN_ROLES;
	return read & present;
}

static int
find_unread_gpus(const Table *table, Roles present)
{
	if (present & ROLE_BIT(ROLE_JOB_GPUS))
		return present & LIST_ROLES ? table->columns[ROLE_JOB_GPUS] : NO_COLUMN;
	for (int column = 0; column < table->names.count; column++)
	{
		const char *heading = span_upper(table->names.items[column]);

		if (column == table->columns[ROLE_USED_GPU] && (present & LIST_ROLES))
			continue;
		if (strstr(heading, "GPU") || strstr(heading, "GRES") == heading ||
			strcmp(heading, "REQGRES") == 0 || strcmp(heading, "ALLOCGRES") == 0)
			return column;
	}
	return NO_COLUMN;
}

/* Those that go among a job's other fields, since its record does not hold them as they are. */
static bool *
find_other_columns(const Table *table, Roles present)
{
	bool *other = memset(palloc(table->names.count), true, table->names.count);

	for (Role role = 0; role < ROLES; role++)
		if (present & ~(SHAPE_ROLES | USE_ROLES | ROLE_BIT(ROLE_JOB_HOSTS)) & ROLE_BIT(role))
			other[table->columns[role]] = false;
	if (table_has(table, ROLE_ELAPSED))
		other[table->columns[ROLE_ELAPSED]] = true;
	if (table_has(table, ROLE_ELIGIBLE))
		other[table->columns[ROLE_ELIGIBLE]] = true;
	if (table_has(table, ROLE_RUNTIME) && (present & RUN_ROLES) == RUN_ROLES)
		other[table->columns[ROLE_RUNTIME]] = true;
	return other;
}

void
csv_open_jobs(Reader *reader)
{
	CsvJobs *jobs = palloc0(sizeof(CsvJobs));
	Table *table = &reader->table;
	Purpose purpose = reader->options.purpose;

	if (!csv_open(&jobs->csv, reader, SUBJECT_JOBS, roles_checked(purpose)))
		return;
	if (!table_has(table, ROLE_JOB_ID))
		table->columns[ROLE_JOB_ID] = table->columns[ROLE_ID];
	csv_choose_amount(reader);

	for (Role role = 0; role < ROLES; role++)
		if (table_has(table, role))
			jobs->present |= ROLE_BIT(role);
	jobs->other = find_other_columns(table, jobs->present);
	jobs->read = roles_to_read(purpose, jobs->present);
	if (reader->options.resources)
		jobs->read |= jobs->present & ROLE_BIT(ROLE_AMOUNT);
	if (reader->options.time_limits)
		jobs->read |= jobs->present & ROLE_BIT(ROLE_ESTIMATE);
	if (reader->options.use)
		jobs->read |= jobs->present & USE_ROLES;
	jobs->memory_unit = role_unit(ROLE_JOB_MEMORY, csv_heading(table, ROLE_JOB_MEMORY));
	jobs->unread_gpus = find_unread_gpus(table, jobs->present);

	if (table_has(table, ROLE_AMOUNT))
	{
		Span amount = csv_heading(table, ROLE_AMOUNT);
		Span of_cpus = reader->options.roles.headings[ROLE_CPUS];

		jobs->amount_in_milli = reader->options.resources && purpose != FOR_REPLAY &&
								role_unit(ROLE_AMOUNT, amount).length > 0;
		jobs->amount_is_cpus =
			heading_counts_cpus(amount) || (of_cpus.data && headings_match(amount, of_cpus) &&
											role_unit(ROLE_AMOUNT, amount).length == 0);
	}
	else if (jobs->present & LIST_ROLES)
	{
		jobs->amount_is_cpus = true;
		jobs->present |= ROLE_BIT(ROLE_AMOUNT);
	}
	csv_check_job_columns(reader, jobs->present);
	reader->state = jobs;
}

/* A cell that is no time leaves it unknown. */
static bool
try_time(Reader *reader, JobRecord *job, Role role, TimestampTz *time)
{
	if (job_try_time(reader, job, role, csv_cell(reader, role)))
		return true;
	*time = NO_TIME;
	return false;
}

/* The times that tell one job from another, or its wait, are read even if nobody asks, but refuse nothing. */
static void
read_identity(const CsvJobs *jobs, JobRecord *job)
{
	Reader *reader = jobs->csv.reader;
	Roles unread = jobs->present & ~jobs->read;
	bool readable = true;

	reader->cells.forgiving = true;
	if (unread & ROLE_BIT(ROLE_SUBMITTED))
		readable = try_time(reader, job, ROLE_SUBMITTED, &job->submitted);
	if (readable && (job->job_id.length > 0 || reader->options.purpose == FOR_REPLAY) &&
		(unread & ROLE_BIT(ROLE_STARTED)))
		readable = try_time(reader, job, ROLE_STARTED, &job->started);
	if (unread & ROLE_BIT(ROLE_ELIGIBLE))
		try_time(reader, job, ROLE_ELIGIBLE, &job->eligible);
	if (reader->options.purpose == FOR_REPLAY && job->elapsed <= 0 &&
		(unread & RUN_ROLES) == RUN_ROLES && try_time(reader, job, ROLE_STARTED, &job->started))
		try_time(reader, job, ROLE_ENDED, &job->ended);
	reader->cells.forgiving = false;

	job->marks = MARK_OWN;
	if (!readable || job->job_id.length == 0 ||
		(job->submitted == NO_TIME && job->started == NO_TIME))
		job->marks |= MARK_NO_IDENTITY;
}

/* A length of time that the row gives beside its start and end. */
static int64
stated_length(Reader *reader)
{
	static const Role roles[] = {ROLE_RUNTIME, ROLE_ELAPSED};
	int64 length = NO_DURATION;

	for (size_t i = 0; i < lengthof(roles) && length == NO_DURATION; i++)
		cell_try_duration(&reader->cells, csv_cell(reader, roles[i]), reader->time_units[roles[i]],
						  &length);
	return length;
}

/* Where no column has the ends, that length ends any run that is not known to go on. */
static bool
ends_by_length(const Reader *reader, const JobRecord *job)
{
	JobStage stage = stage_of_state(job->state);

	return stage == STAGE_FINISHED || (stage == STAGE_UNKNOWN && job->started != NO_TIME &&
									   !table_has(&reader->table, ROLE_ENDED));
}

static void
complete_run(const CsvJobs *jobs, JobRecord *job)
{
	Reader *reader = jobs->csv.reader;
	bool has_both = job->started != NO_TIME && job->ended != NO_TIME;

	if (reader->options.runtimes && table_has(&reader->table, ROLE_RUNTIME) &&
		job->elapsed != NO_DURATION)
		return;

	/* A report charges from start to end, whatever length the row states. So must one on its rows. */
	if (has_both && reader_wants_all(reader) && job->ended >= job->started)
		job->elapsed = Min(job->ended - job->started, LONGEST_DURATION);
	else if (job->ended == NO_TIME && ends_by_length(reader, job))
		job->elapsed = stated_length(reader);
	else if (job->started != NO_TIME && table_has(&reader->table, ROLE_ENDED) &&
			 reader_wants_all(reader))
		job->elapsed = NO_DURATION;
}

/* Of a row whose end is its start. */
static pg_noinline void
drop_false_start(Reader *reader, JobRecord *job)
{
	Span allocation = csv_cell(reader, ROLE_ALLOCATION);

	if (cell_is_missing(allocation))
		allocation = (Span){0};
	if (!job_ended_in_queue(job, csv_hosts_cell(reader), allocation) || stated_length(reader) > 0)
		return;
	job->started = NO_TIME;
	job->elapsed = NO_DURATION;
}

/* A waiting row whose id lists tasks, as 13_[1-8] does, stands for each of them. */
static void
count_tasks(const Reader *reader, JobRecord *job)
{
	TaskList list;

	if (span_contains(job->job_id, "[") && job_stage(job) == STAGE_WAITING &&
		task_list_of(job->job_id, &list).data)
		job->tasks = list.count;
	else if (reader_wants_all(reader) && job->tasks == NO_COUNT)
		job->tasks = 1;
}

static void
complete_row(const CsvJobs *jobs, JobRecord *job)
{
	Reader *reader = jobs->csv.reader;
	bool whole = job->amount >= 0 && job->amount < 0x1p53 && job->amount == rint(job->amount);

	if (whole && (jobs->amount_is_cpus || reader->options.purpose == FOR_LOAD))
		job->cpus = (int64) job->amount;
	job->fields = table_as_json(&reader->table, jobs->other);
	job->details = job_plain_details(job);
	csv_read_hosts(reader, job);
}

static bool
names_gpu_type(Span text)
{
	return !cell_is_none(text) && !span_is(text, "any");
}

/* With its digits; 0 if the row does not tell. A column of nodes may hold their names instead. */
static int64
node_count(Reader *reader, Span *digits)
{
	int64 nodes;
	Span text = csv_cell(reader, ROLE_JOB_NODES);

	*digits = span_take_digits(&text);
	if (span_to_integer(*digits, &nodes) && (text.length == 0 || is_zero_decimal(text)))
		return nodes;
	return 0;
}

static void
read_shape(Reader *reader, const JobRecord *job, ResourceReader *counts)
{
	Span digits;

	if (node_count(reader, &digits) > 0)
		resource_read_part(counts, span_of("node"), digits);

	Span text = csv_cell(reader, ROLE_JOB_GPU_TYPE);

	if (counts->value.core[RESOURCE_GPU] == 0 || !names_gpu_type(text))
		return;
	if (span_contains(text, "|") || span_contains(text, ","))
		reader_note(reader, NOTE_GPU_CHOICE, job->job_id);
	else
		csv_type_gpus(counts, text);
}

/* No data if it is missing. An empty cell gets that note, since it counts as none. */
static Span
counted_cell(Reader *reader, Role role, NoteKind note)
{
	Span text = csv_cell(reader, role);

	if (!cell_is_missing(text))
		return text;
	if (table_has(&reader->table, role) && reader->options.resources)
		reader_note(reader, note, reader->column);
	return (Span){0};
}

/* In the cell's own unit, or else its heading's, or else MiB. */
static void
read_size(const CsvJobs *jobs, Span text, ResourceReader *counts)
{
	int64 unit = jobs->memory_unit.length > 0 ? resource_multiple(jobs->memory_unit) : MEBIBYTE;

	if (!is_digit(text.data[text.length - 1]))
		resource_read_part(counts, span_of("memory"), text);
	else
		resource_read_number(counts, RESOURCE_MEMORY,
							 cell_number(&jobs->csv.reader->cells, text) *
								 ((double) unit / MEBIBYTE));
}

/* The job's total or, as sacct's ReqMem may have it, per cpu (4000Mc) or per node (2Gn). Its cpus have been read. */
static void
read_memory(const CsvJobs *jobs, Span text, ResourceReader *counts)
{
	Reader *reader = jobs->csv.reader;
	char last = text.data[text.length - 1];
	bool per_cpu = last == 'c' && table_has(&reader->table, ROLE_AMOUNT);

	if (!is_digit(text.data[0]) || !(per_cpu || last == 'n'))
		return read_size(jobs, text, counts);
	read_size(jobs, (Span){text.data, text.length - 1}, counts);

	Span digits;
	double each = (double) counts->value.core[RESOURCE_MEMORY] / MEBIBYTE;
	double times = per_cpu ? (double) counts->value.core[RESOURCE_CPU] / MILLI
						   : fmax((double) node_count(reader, &digits), 1);

	resource_read_number(counts, RESOURCE_MEMORY, each * times);
}

/* From the columns of cpus, memory and GPUs. */
static Resources
read_counts(const CsvJobs *jobs, const JobRecord *job)
{
	Reader *reader = jobs->csv.reader;
	ResourceReader counts = {&resources_type};

	if (counted_cell(reader, ROLE_AMOUNT, NOTE_EMPTY_CPUS).data && job->amount >= 0)
		resource_read_number(&counts, RESOURCE_CPU, job->amount);

	Span text = counted_cell(reader, ROLE_JOB_MEMORY, NOTE_EMPTY_MEMORY);

	if (text.data)
		read_memory(jobs, text, &counts);

	bool has_type = names_gpu_type(csv_cell(reader, ROLE_JOB_GPU_TYPE));

	text = counted_cell(reader, ROLE_JOB_GPUS, has_type ? NOTE_EMPTY_TYPED_GPUS : NOTE_EMPTY_GPUS);
	reader->found.counts_gpus |= text.data != NULL;
	if (text.data)
		resource_read_number(&counts, RESOURCE_GPU, cell_number(&reader->cells, text));
	read_shape(reader, job, &counts);
	return *resource_read_finish(&counts);
}

/* Whatever else the cell holds. */
static bool
has_figure_above_zero(Span cell)
{
	for (int i = 0; i < cell.length; i++)
		if (is_digit(cell.data[i]) && cell.data[i] != '0')
			return true;
	return false;
}

/* Whatever else the list holds. GPUs may be listed by their ids, from 0. */
static bool
lists_gpus(Span list)
{
	while (list.data)
	{
		Span amount = span_split(&list, ','), name = span_split(&amount, '=');

		if (span_contains(name, "gpu") &&
			(has_figure_above_zero(amount) || span_contains(amount, "[0")))
			return true;
	}
	return false;
}

/* A replay by processors only warns of GPUs, so no cell of resources may fail it. */
static void
notice_gpus(Reader *reader, JobRecord *job)
{
	if (has_figure_above_zero(csv_cell(reader, ROLE_JOB_GPUS)) ||
		lists_gpus(csv_cell(reader, ROLE_REQUEST)) || lists_gpus(csv_cell(reader, ROLE_ALLOCATION)))
		job->request = span_of("gpu=1");
}

/* What a row has serves as its request too, unless it has one. */
void
csv_read_resources(Reader *reader, JobRecord *job)
{
	const CsvJobs *jobs = reader->state;
	bool waits = stage_of_state(job->state) == STAGE_WAITING;
	Span text = csv_cell(reader, ROLE_REQUEST);
	Resources value = {0};

	if (reader->options.purpose == FOR_REPLAY &&
		(table_has(&reader->table, ROLE_AMOUNT) || !(jobs->present & LIST_ROLES)))
	{
		notice_gpus(reader, job);
		return;
	}
	if (!cell_is_missing(text))
	{
		value = resources_parse(text, &resource_request_type);
		job->request = resources_text(&value);
	}
	text = csv_cell(reader, ROLE_ALLOCATION);
	if (!(jobs->present & LIST_ROLES) ||
		(!cell_is_missing(text) && !(waits && job->request.length > 0)))
	{
		value = jobs->present & LIST_ROLES ? resources_parse(text, &resources_type)
										   : read_counts(jobs, job);
		if (!waits)
			job->allocation = resources_text(&value);
		value.gpu_ids.count = 0;
		if (job->request.length == 0)
			job->request = resources_text(&value);
	}
	if (value.core[RESOURCE_GPU] == 0 && jobs->unread_gpus != NO_COLUMN &&
		reader->options.resources && has_figure_above_zero(reader->table.fields[jobs->unread_gpus]))
		reader_note(reader, NOTE_UNREAD_GPUS, reader->table.names.items[jobs->unread_gpus]);
	if (!table_has(&reader->table, ROLE_AMOUNT) && (jobs->present & LIST_ROLES) &&
		job->request.length > 0)
		job->amount = resource_in_units("cpu", value.core[RESOURCE_CPU]);
}

Roles
csv_roles_read(const Reader *reader)
{
	return ((const CsvJobs *) reader->state)->read;
}

int
csv_unread_gpus(const Reader *reader)
{
	return reader->options.resources ? ((const CsvJobs *) reader->state)->unread_gpus : NO_COLUMN;
}

bool
csv_reads_resources(const Reader *reader)
{
	const CsvJobs *jobs = reader->state;

	return reader->options.resources ||
		   (!table_has(&reader->table, ROLE_AMOUNT) && reader->options.purpose != FOR_WAITS) ||
		   (reader_wants_all(reader) && (jobs->present & RESOURCE_ROLES));
}

void
csv_complete_job(Reader *reader, JobRecord *job, bool knows_elapsed)
{
	const CsvJobs *jobs = reader->state;

	if (jobs->amount_in_milli)
		job->amount /= MILLI;
	if (!table_has(&reader->table, ROLE_SHARE))
		job->share = job_default_share(job);
	if (!knows_elapsed)
		complete_run(jobs, job);
	if (unlikely(job->started == job->ended) && job->started != NO_TIME && !knows_elapsed)
		drop_false_start(reader, job);
	count_tasks(reader, job);
}

bool
csv_take_job(Reader *reader, JobRecord *job)
{
	static const Role times[] = {ROLE_SUBMITTED, ROLE_STARTED, ROLE_ENDED};
	const CsvJobs *jobs = reader->state;

	if (!csv_take(&jobs->csv))
		return false;
	reader->cells.clock.near_change = false;
	for (size_t i = 0; i < lengthof(times); i++)
		if (jobs->present & ~jobs->read & ROLE_BIT(times[i]))
			cell_observe_time(&reader->cells, csv_cell(reader, times[i]));
	for (Roles left = jobs->read; left != 0; left &= left - 1)
	{
		Role role = pg_rightmost_one_pos64(left);

		job_set_role(reader, job, role, csv_cell(reader, role));
	}

	/* Where the status is empty, the times say whether the job waits or runs. */
	if (reader->options.purpose == FOR_PRESENT && job->state.length == 0)
		for (Role role = ROLE_STARTED; role <= ROLE_ENDED; role++)
			if (jobs->present & ~jobs->read & ROLE_BIT(role))
				job_set_role(reader, job, role, csv_cell(reader, role));
	read_identity(jobs, job);
	if (reader->cells.clock.near_change)
		job_order_times(job, reader->cells.clock.zone);
	reader->column = (Span){0};
	if (job->started != NO_TIME && job->ended < job->started && !reader->scouting &&
		!reader->cells.in_doubt)
		report_reversed_run("a run", job->started, job->ended);
	csv_complete_job(reader, job, false);
	if (csv_reads_resources(reader))
		csv_read_resources(reader, job);
	if (reader_wants_all(reader))
		complete_row(jobs, job);

	/* Many a whole file has no last line end, but only a load has something to lose by it. */
	if (reader->options.purpose == FOR_LOAD && reader->lines.line_end == '\0')
	{
		job->marks |= MARK_CUT;
		reader_note(reader, NOTE_CUT_LINE, job->job_id);
	}
	reader->column = (Span){0};
	return true;
}

/* It always claims ROLE_JOB_ID, since only Slurm has ids that may not name an array's tasks. */
Roles
csv_close_jobs(Reader *reader)
{
	const CsvJobs *jobs = reader->state;
	Roles roles = jobs->present | ROLE_BIT(ROLE_JOB_ID);

	csv_close(reader);
	if (jobs->amount_is_cpus)
		roles |= ROLE_BIT(ROLE_CPUS);

	/* A start and a length give an end. */
	if (roles_lacking(RUN_ROLES, roles) == 0)
		roles |= RUN_ROLES;
	return roles;
}
