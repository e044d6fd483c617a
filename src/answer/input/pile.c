#include "answer/input/pile.h"

#include "commands/tablespace.h"
#include "storage/fd.h"
#include "utils/resowner.h"
#include "utils/wait_event.h"

#include "answer/input/loaded_site.h"
#include "common/value.h"
#include "job/identity.h"
#include "read/reader_sql.h"
#include "read/slurm/sacct.h"

#define PARTS 256

/* A part's jobs are written out once they are this many bytes. */
#define BLOCK_BYTES (16 << 10)

/* A site has few different requests. */
#define MAX_KNOWN_CELLS 20000

/* load takes parts together until they are this many, since each batch costs some statements. */
#define BATCH_BYTES (2 << 20)

/* The first block of the memory for a piece or a part. It is kept, so that none takes fresh pages. */
#define PIECE_MEMORY (4 << 20)

/* Some bytes of the temporary file. */
typedef struct Extent
{
	off_t offset;
	int length;
} Extent;

typedef VECTOR(Extent) Extents;

typedef struct Part
{
	Extents written;
	StringInfoData rest; /* not written yet */
} Part;

struct Pile
{
	Question *question;
	MemoryContext context;
	MemoryContext of_piece;
	File file; /* 0 until it is needed */
	off_t size;
	Part parts[PARTS];
	StringInfoData log_ends; /* events that every part needs */
	JobInputs inputs;
	int64 lines;

	/* Of the file in hand */
	bool is_open;
	ReadOptions reading;
	MemoryContext of_cells;
	NameTable known_cells;
	StringInfoData carry;

	/* Once a value is in doubt, the rest of the file is kept, to be read again when all of it has been seen. */
	bool keeps;
	Extents kept;
};

Pile *
pile_new(Question *question)
{
	Pile *pile = palloc0(sizeof(Pile));

	pile->question = question;
	pile->context = CurrentMemoryContext;
	pile->of_cells = scratch_context();
	pile->of_piece = AllocSetContextCreate(CurrentMemoryContext, "fairshare piece", PIECE_MEMORY,
										   PIECE_MEMORY, 2 * PIECE_MEMORY);
	for (int part = 0; part < PARTS; part++)
		initStringInfo(&pile->parts[part].rest);
	initStringInfo(&pile->log_ends);
	initStringInfo(&pile->carry);
	return pile;
}

static void
write_out(Pile *pile, Extents *extents, Span bytes)
{
	MemoryContext caller = MemoryContextSwitchTo(pile->context);

	if (pile->file == 0)
	{
		ResourceOwner owner = CurrentResourceOwner;

		CurrentResourceOwner = TopTransactionResourceOwner;
		PrepareTempTablespaces();
		pile->file = OpenTemporaryFile(false);
		CurrentResourceOwner = owner;
	}
	if (FileWrite(pile->file, unconstify(char *, bytes.data), bytes.length, pile->size,
				  WAIT_EVENT_BUFFILE_WRITE) != bytes.length)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not write the temporary file of jobs: %m"));
	*vector_push(*extents) = (Extent){pile->size, bytes.length};
	pile->size += bytes.length;
	MemoryContextSwitchTo(caller);
}

static void
read_back(const Pile *pile, Extent extent, StringInfo bytes)
{
	enlargeStringInfo(bytes, extent.length);
	if (FileRead(pile->file, bytes->data + bytes->len, extent.length, extent.offset,
				 WAIT_EVENT_BUFFILE_READ) != extent.length)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read the temporary file of jobs"));
	bytes->len += extent.length;
}

static void
add_jobs(Pile *pile, const PackedJobs *jobs)
{
	for (int i = 0; i < jobs->count; i++)
	{
		Part *part = &pile->parts[job_part(job_unpack_ids(jobs->items[i]), i, PARTS)];

		CHECK_FOR_INTERRUPTS();
		if (part->rest.len > 0 && part->rest.len + jobs->items[i].length >= BLOCK_BYTES)
		{
			write_out(pile, &part->written, (Span){part->rest.data, part->rest.len});
			resetStringInfo(&part->rest);
		}
		value_append(&part->rest, jobs->items[i].data, jobs->items[i].length);

		/* The processor does not foresee so many places. */
		for (int ahead = 1; ahead <= 3; ahead++)
			__builtin_prefetch(
				part->rest.data + Min(part->rest.len + 64 * ahead, part->rest.maxlen), true);
	}
}

void
pile_add(Pile *pile, const JobRecord *job)
{
	Span packed = job_pack(job, ALL_JOB_COLUMNS, CurrentMemoryContext);

	add_jobs(pile, &(PackedJobs){&packed, 1});
}

Span
pile_log_ends(const Pile *pile)
{
	return (Span){pile->log_ends.data, pile->log_ends.len};
}

static void
forget_cells(Pile *pile)
{
	MemoryContextReset(pile->of_cells);

	MemoryContext caller = MemoryContextSwitchTo(pile->of_cells);

	name_table_init(&pile->known_cells, sizeof(KnownCells));
	MemoryContextSwitchTo(caller);
}

static void
open_input(Pile *pile, const char *name)
{
	*vector_push(pile->inputs) = (JobInput){pstrdup(name), .lines_before = pile->lines};
	pile->reading = question_reading(pile->question, name, OPTION_HEADER);
	pile->reading.settles_resumed = pile->reading.purpose != FOR_LOAD;
	pile->reading.only_steps = pile->question->files->coming == FILE_STEPS;
	pile->reading.known_cells = &pile->known_cells;
	forget_cells(pile);
	if (pile->question->files->site)
		pile->reading.zone = pile->question->files->site->zone;
	pile->is_open = true;
	pile->keeps = false;
	pile->kept.count = 0;
	resetStringInfo(&pile->carry);
}

static void
close_input(Pile *pile, const PieceReader *pieces)
{
	JobInput *input = &pile->inputs.items[pile->inputs.count - 1];

	input->format = pieces->reader->format;
	input->roles = pieces->roles;
	input->jobs = pieces->reader->found.jobs;
	input->signs = pieces->reader->found.slurm;
	input->machine_cpus = pieces->reader->machine_cpus;
	pile->lines += pieces->reader->lines.number;
	pile->is_open = false;

	/* It has no jobs, and so lacks nothing that they need. */
	if (pile->reading.only_steps)
		pile->inputs.count--;
	if (pieces->log_end.length > 0)
		value_append(&pile->log_ends, pieces->log_end.data, pieces->log_end.length);
}

static NextStep
read_piece(Pile *pile, Span piece, bool last)
{
	MemoryContext caller = MemoryContextSwitchTo(pile->of_piece);
	PieceReader *pieces = pieces_resume(&pile->reading, (Span){pile->carry.data, pile->carry.len});

	pieces->lines_before = pile->lines;

	NextStep step = reader_run_piece(pieces, piece, last);

	add_jobs(pile, &pieces->jobs);
	if (step == STEP_DONE)
		close_input(pile, pieces);
	else
	{
		Span carry = pieces_carry(pieces);

		resetStringInfo(&pile->carry);
		value_append(&pile->carry, carry.data, carry.length);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(pile->of_piece);
	if (pile->known_cells.entries.count > MAX_KNOWN_CELLS)
		forget_cells(pile);
	return step;
}

void
pile_take(Pile *pile, const char *name, Span piece, bool last)
{
	if (!pile->is_open)
		open_input(pile, name);
	if (pile->keeps)
		write_out(pile, &pile->kept, piece);

	NextStep step = read_piece(pile, piece, last);
	StringInfoData again;

	pile->keeps = step == STEP_KEEP;
	if (step != STEP_AGAIN)
		return;
	initStringInfo(&again);
	for (int i = 0; i < pile->kept.count; i++)
	{
		resetStringInfo(&again);
		read_back(pile, pile->kept.items[i], &again);
		read_piece(pile, (Span){again.data, again.len}, i + 1 == pile->kept.count);
	}
	pfree(again.data);
}

JobInputs
pile_inputs(const Pile *pile)
{
	if (pile->is_open)
		refuse("the end of %s has not come", pile->inputs.items[pile->inputs.count - 1].name);
	return pile->inputs;
}

Period
pile_ended_runs(const Pile *pile)
{
	Period all = {0};

	for (int i = 0; i < pile->inputs.count; i++)
	{
		Period runs = pile->inputs.items[i].signs.ended_runs;

		if (all.start == all.end)
			all = runs;
		else if (runs.start < runs.end)
			all = (Period){Min(all.start, runs.start), Max(all.end, runs.end)};
	}
	return all;
}

/* An array's task is in one part by its JobID, and in another by its JobIDRaw alone. */
static bool
parts_must_join(const Pile *pile)
{
	bool some_have = false, some_lack = false;

	for (int i = 0; i < pile->inputs.count; i++)
	{
		const JobInput *input = &pile->inputs.items[i];

		if (input->roles & ROLE_BIT(ROLE_JOB_ID))
			some_have |= input->format != NULL;
		else
			some_lack |= input->format != NULL;
	}
	return some_have && some_lack;
}

const JobInput *
input_of_line(JobInputs inputs, int64 line)
{
	const JobInput *input = inputs.items + inputs.count - 1;

	while (input > inputs.items && input->lines_before >= line)
		input--;
	return input;
}

static void
settle_resumed(const Pile *pile, Span *row)
{
	JobRecord job = job_unpack(*row);
	const JobInput *input = input_of_line(pile->inputs, job.line);

	sacct_settle_resumed(&job, &input->signs, job.line - input->lines_before);
	job.marks &= ~MARK_MAY_HAVE_RESUMED;
	*row = job_pack(&job, ALL_JOB_COLUMNS, CurrentMemoryContext);
}

/* Of the parts that are visited together. load finds a job's rows of other batches in its table. */
static int
least_bytes(const Pile *pile)
{
	if (asks_for(pile->question, LOAD))
		return BATCH_BYTES;
	return parts_must_join(pile) ? PG_INT32_MAX : 0;
}

void
pile_visit(Pile *pile, PartVisitor visit, void *state)
{
	int least = least_bytes(pile);
	StringInfoData bytes;

	initStringInfo(&bytes);
	for (const Part *part = pile->parts; part < pile->parts + PARTS; part++)
	{
		for (int i = 0; i < part->written.count; i++)
			read_back(pile, part->written.items[i], &bytes);
		value_append(&bytes, part->rest.data, part->rest.len);
		if (bytes.len == 0 || (bytes.len < least && part + 1 < pile->parts + PARTS))
			continue;

		MemoryContext caller = MemoryContextSwitchTo(pile->of_piece);
		PackedJobs rows = {0};

		value_append(&bytes, pile->log_ends.data, pile->log_ends.len);
		jobs_split(&rows, (Span){bytes.data, bytes.len});
		for (int i = 0; i < rows.count; i++)
			if (pack_header(rows.items[i]).marks & MARK_MAY_HAVE_RESUMED)
				settle_resumed(pile, &rows.items[i]);
		visit(&rows, state);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(pile->of_piece);
		resetStringInfo(&bytes);
	}
	pfree(bytes.data);
}

void
pile_close(Pile *pile)
{
	if (pile->file)
		FileClose(pile->file);
	pile->file = 0;
}
