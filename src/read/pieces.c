#include "read/pieces.h"

#include "common/value.h"
#include "job/steps.h"

/* What tells rows apart, and what any report needs. */
#define COMMON_COLUMNS                                                                             \
	(JOB_BIT(JOB_CLUSTER) | JOB_BIT(JOB_ID) | JOB_BIT(JOB_RAW_ID) | JOB_BIT(JOB_OWNER) |           \
	 JOB_BIT(JOB_ACCOUNT) | JOB_BIT(JOB_SHARE) | JOB_BIT(JOB_PARTITION) | JOB_BIT(JOB_STATE) |     \
	 JOB_BIT(JOB_SUBMITTED) | JOB_BIT(JOB_STARTED) | JOB_BIT(JOB_ENDED) | JOB_BIT(JOB_ELAPSED) |   \
	 JOB_BIT(JOB_TASKS) | JOB_BIT(JOB_AMOUNT) | JOB_BIT(JOB_LINE))
#define WAITING_COLUMNS (JOB_BIT(JOB_ELIGIBLE) | JOB_BIT(JOB_REASON) | JOB_BIT(JOB_DETAILS))

static const JobColumns columns_for[] = {
	[FOR_ROWS] = ALL_JOB_COLUMNS,
	[FOR_LOAD] = ALL_JOB_COLUMNS,
	[FOR_PRESENT] = COMMON_COLUMNS | WAITING_COLUMNS,
	[FOR_PERIOD] = COMMON_COLUMNS | WAITING_COLUMNS,
	[FOR_REPLAY] = COMMON_COLUMNS | JOB_BIT(JOB_TIME_LIMIT) | JOB_BIT(JOB_DETAILS),
	[FOR_WAITS] = COMMON_COLUMNS | WAITING_COLUMNS,
};

/* A carry value is this, and then the head, the tail and what is held. */
typedef struct CarryHeader
{
	Findings found;
	int64 line;
	int64 held_after;
	const Format *format; /* once there is a head */
	uint32 evidence;
	int32 lengths[3];
	int32 scouting;
} CarryHeader;

Span
pieces_carry(const PieceReader *pieces)
{
	const Reader *reader = pieces->reader;
	const Span parts[] = {pieces->carry.head, pieces->carry.tail, pieces->carry.held};
	CarryHeader header = {
		.found = reader->found,
		.line = reader->lines.number,
		.held_after = pieces->carry.held_after,
		.format = reader->format,
		.evidence = reader->cells.evidence,
		.lengths = {parts[0].length, parts[1].length, parts[2].length},
		.scouting = reader->scouting,
	};
	StringInfoData out;

	initStringInfo(&out);
	value_write(&out, header);
	for (size_t i = 0; i < lengthof(parts); i++)
		if (parts[i].length > 0)
			value_append(&out, parts[i].data, parts[i].length);
	return (Span){out.data, out.len};
}

PieceReader *
pieces_resume(const ReadOptions *options, Span carry)
{
	PieceReader *pieces = palloc0(sizeof(PieceReader));
	Reader *reader = pieces->reader = reader_new(options);
	Span *parts[] = {&pieces->carry.head, &pieces->carry.tail, &pieces->carry.held};
	CarryHeader header;

	pieces->context = CurrentMemoryContext;
	if (carry.length == 0)
		return pieces;
	memcpy(&header, carry.data, sizeof(header));
	carry = (Span){carry.data + sizeof(header), carry.length - (int) sizeof(header)};
	for (size_t i = 0; i < lengthof(parts); i++)
	{
		*parts[i] = (Span){carry.data, header.lengths[i]};
		carry = (Span){carry.data + header.lengths[i], carry.length - header.lengths[i]};
	}

	pieces->carry.held_after = header.held_after;
	if (pieces->carry.head.length > 0)
	{
		reader->format = header.format;
		reader->lines = (Lines){pieces->carry.head};
		reader_check_bytes(reader);
		reader->format->open_jobs(reader);
	}
	reader->found = header.found;
	reader->lines.number = header.line;
	reader->cells.evidence = header.evidence;
	reader->scouting = header.scouting != 0;
	return pieces;
}

static void
check_length(Span record, const char *what)
{
	if (record.length > MAX_RECORD_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s is longer than %d MB", what, MAX_RECORD_BYTES >> 20),
				errhint("Is a quote never closed, or is this not a text file?"));
}

/* Returns false if the file is blank, or its head has not come whole. */
static bool
open_file(PieceReader *pieces)
{
	Reader *reader = pieces->reader;

	if (reader_find_format(reader, SUBJECT_JOBS))
		reader_check_bytes(reader);

	Lines top = reader->lines;
	Span first;

	if (reader->format)
		reader->format->open_jobs(reader);

	/* A format may have looked at the first record without taking it. JSON needs no head, but has one. */
	Lines end = reader->lines;

	if (reader->format && reader->format->recognize_json)
		end.rest.length--;
	else if (reader->format && !end.starved)
		lines_next_filled(&end, &first);
	if (reader->format == NULL || end.starved)
	{
		reader->format = NULL;
		reader->lines = top;
		check_length(top.rest, "the text up to the end of the first record");
		return false;
	}
	pieces->carry.head = lines_between(&top, &end);
	check_length(pieces->carry.head, "the text up to the end of the first record");
	return true;
}

/* A table knows a job again by its id and its submission, and has no column for another amount. */
static void
check_loadable(const Format *format, const JobRecord *job)
{
	if (format->from_slurm && (job->raw_id == NO_COUNT || job->submitted == NO_TIME))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("a job has no JobIDRaw or no Submit, by which it is known again"),
				errhint("Add both to sacct --format."));
	if (job->job_id.length == 0 || job->submitted == NO_TIME || (job->marks & MARK_NO_IDENTITY))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("a job has no id or no time of submission, by which it is known again"),
				errhint("Name their columns with --column id=NAME and --column submitted=NAME."));
	if (!isnan(job->amount) && job->amount != (double) job->cpus)
		refuse_file("the amount %s is not a count of cpus, which is all that the table holds",
					float_text(job->amount));
}

static inline void
keep_packed(PieceReader *pieces, const JobRecord *job, JobColumns columns)
{
	Span packed = job_pack(job, columns, pieces->context);
	MemoryContext caller = MemoryContextSwitchTo(pieces->context);

	*vector_push(pieces->jobs) = packed;
	MemoryContextSwitchTo(caller);
}

static inline JobColumns
columns_to_keep(const Reader *reader, const JobRecord *job)
{
	JobColumns columns = columns_for[reader->options.purpose];

	if (reader->options.resources)
		columns |= JOB_BIT(JOB_REQUEST) | JOB_BIT(JOB_ALLOCATION) | JOB_BIT(JOB_QOS);
	if (reader->options.resources && job_has_doubts(job))
		columns |= JOB_BIT(JOB_DETAILS);
	if (reader->options.qos)
		columns |= JOB_BIT(JOB_QOS);
	if (reader->options.time_limits)
		columns |= JOB_BIT(JOB_TIME_LIMIT);
	if (reader->options.use)
		columns |= USE_COLUMNS;
	if ((job->marks & MARK_OWN) && !(job->marks & MARK_NO_IDENTITY))
		columns |= JOB_BIT(JOB_SOURCE);
	if (job->marks & MARK_PARTIAL)
		columns |= JOB_BIT(JOB_DETAILS) | JOB_BIT(JOB_TIME_LIMIT);
	if (job->marks & MARK_EVENT)
		columns = ALL_JOB_COLUMNS;
	return columns;
}

static void
keep_job(PieceReader *pieces, JobRecord *job)
{
	Reader *reader = pieces->reader;

	job->source = pieces->lines_before + reader->found.last_header;
	if (job->marks & MARK_STEP)
	{
		keep_packed(pieces, job, STEP_COLUMNS);
		return;
	}
	if (reader->options.only_steps)
		return;
	if (reader->options.purpose == FOR_LOAD && !(job->marks & MARK_EVENT))
		check_loadable(reader->format, job);
	reader->found.jobs++;
	job->line = pieces->lines_before + reader->lines.current;
	keep_packed(pieces, job, columns_to_keep(reader, job));
}

static void
keep_jobs(PieceReader *pieces, JobRecord *job)
{
	for (int i = 0; i < pieces->reader->further.count; i++)
		keep_job(pieces, &pieces->reader->further.items[i]);
	if (job)
		keep_job(pieces, job);
}

/* Read records for as long as they are whole. */
static void
take_records(PieceReader *pieces)
{
	Reader *reader = pieces->reader;
	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);

	while (reader->lines.rest.length > 0 && !reader->lines.starved)
	{
		Lines before = reader->lines;
		JobRecord job;

		job_clear(&job);

		bool is_job = reader->format->take_job(reader, &job);

		check_length(reader->lines.starved ? before.rest : lines_between(&before, &reader->lines),
					 "a record");
		if (reader->lines.starved)
		{
			reader->lines = before;
			reader->lines.starved = true;
		}
		else if (reader->cells.in_doubt && !reader->scouting)
		{
			reader->scouting = true;
			pieces->carry.held = before.rest;
			pieces->carry.held_after = before.number;
		}
		else if (!reader->scouting)
			keep_jobs(pieces, is_job ? &job : NULL);
		memset(&reader->further, 0, sizeof(reader->further));
		reader->cells.in_doubt = false;
		reader->line_in_doubt = false;
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static void
set_text(Reader *reader, Span text, int64 lines_before, bool last)
{
	reader->lines = (Lines){text, .keeps_returns = reader->lines.keeps_returns, .partial = !last,
							.number = lines_before};
}

/* The whole file has shown what it can, so go back to the record that was in doubt. */
static void
go_back(PieceReader *pieces)
{
	Reader *reader = pieces->reader;

	reader->cells.evidence |= SHOWS_ALL;
	reader->scouting = false;
	set_text(reader, pieces->carry.held, pieces->carry.held_after, true);
	pieces->carry.tail = pieces->carry.held;
	pieces->carry.held = (Span){0};
}

static NextStep
close_file(PieceReader *pieces)
{
	Reader *reader = pieces->reader;

	reader_finish(reader);
	memset(&reader->further, 0, sizeof(reader->further));
	if (reader->format)
		pieces->roles = reader->format->close_jobs(reader);
	if (reader->further.count > 0)
		pieces->log_end = job_pack(reader->further.items, ALL_JOB_COLUMNS, pieces->context);
	return STEP_DONE;
}

static Span
after_tail(Span tail, Span piece)
{
	if (tail.length == 0)
		return piece;
	if (piece.length == 0)
		return tail;

	char *both = palloc((size_t) tail.length + piece.length);

	memcpy(both, tail.data, tail.length);
	memcpy(both + tail.length, piece.data, piece.length);
	return (Span){both, tail.length + piece.length};
}

NextStep
pieces_read(PieceReader *pieces, Span piece, bool last)
{
	Reader *reader = pieces->reader;
	bool was_scouting = reader->scouting;

	set_text(reader, after_tail(pieces->carry.tail, piece), reader->lines.number, last);
	if (reader->format)
		reader_check_bytes(reader);
	if (reader->format || open_file(pieces))
		take_records(pieces);
	pieces->carry.tail = reader->lines.rest;

	if (!last)
		return reader->scouting ? STEP_KEEP : STEP_GO_ON;
	if (reader->format && reader->scouting)
	{
		go_back(pieces);
		if (was_scouting)
			return STEP_AGAIN;
		take_records(pieces);
	}
	return close_file(pieces);
}

NextStep
pieces_abandon_line(PieceReader *pieces)
{
	pieces->reader->line_in_doubt = false;
	pieces->reader->column = (Span){0};
	return close_file(pieces);
}
