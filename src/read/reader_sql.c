#include "read/reader_sql.h"

#include "common/encoding_sql.h"
#include "resource/resources.h"

Span
argument_content(FunctionCallInfo fcinfo, int number)
{
	return utf8_from_server(argument_span(fcinfo, number));
}

ReadOptions
argument_read_options(FunctionCallInfo fcinfo, int number)
{
	return read_options(argument_utf8_json(fcinfo, number, "options"), session_timezone,
						CALLER_READER);
}

static const char *
placed_message(const Reader *reader, int64 line, Span column, const char *message)
{
	return utf8_message(span_of(reader_message(reader, line, column, message)));
}

/* The error in hand if it is the file's fault; any other goes on its way. */
static ErrorData *
catch_file_error(MemoryContext context)
{
	int code = geterrcode();

	if (ERRCODE_TO_CATEGORY(code) != ERRCODE_DATA_EXCEPTION &&
		code != ERRCODE_PROGRAM_LIMIT_EXCEEDED)
		PG_RE_THROW();
	MemoryContextSwitchTo(context);

	ErrorData *error = CopyErrorData();

	FlushErrorState();
	return error;
}

/* The readers take no locks and hold nothing but memory, so an error needs no subtransaction. */
static ErrorData *
try_reading(Reader *reader, void (*read)(Reader *reader, void *state), void *state)
{
	MemoryContext context = CurrentMemoryContext;
	ErrorData *volatile error = NULL;

	PG_TRY();
	{
		read(reader, state);
	}
	PG_CATCH();
	{
		error = catch_file_error(context);
	}
	PG_END_TRY();
	return error;
}

static void
raise_placed(const Reader *reader, ErrorData *error)
{
	error->message = unconstify(
		char *, placed_message(reader, reader->lines.current, reader->column, error->message));
	if (error->detail)
		error->detail = utf8_message(span_of(error->detail));
	if (error->context)
		error->context = utf8_message(span_of(error->context));
	ReThrowError(error);
}

void
reader_run(Reader *reader, void (*read)(Reader *reader, void *state), void *state)
{
	ErrorData *error = try_reading(reader, read, state);

	if (error)
		raise_placed(reader, error);
}

bool
reader_try(Reader *reader, void (*read)(Reader *reader, void *state), void *state)
{
	return try_reading(reader, read, state) == NULL;
}

static void
warn(const Reader *reader, int64 line, const char *message, bool is_of_column)
{
	message = placed_message(reader, line, (Span){0}, message);
	if (reader->options.warn)
		reader->options.warn(&reader->options, message, is_of_column);
	else
		ereport(WARNING, errcode(ERRCODE_WARNING), errmsg("%s", message));
}

void
warn_of_notes(const Reader *reader)
{
	for (NoteKind kind = 0; kind < NOTE_KINDS; kind++)
	{
		const char *message = note_message(reader, kind);

		if (message)
			warn(reader, reader->found.notes[kind].line, message, note_is_of_column(kind));
	}
}

void
reader_run_text(const ReadOptions *options, void (*read)(Reader *reader, void *state), void *state)
{
	Reader *reader = reader_new(options);

	reader->server_text = true;
	reader_run(reader, read, state);
	warn_of_notes(reader);
}

typedef struct PieceCall
{
	PieceReader *pieces;
	Span piece;
	bool last;
	NextStep step;
} PieceCall;

static void
call_read(Reader *reader, void *state)
{
	PieceCall *call = state;

	call->step = pieces_read(call->pieces, call->piece, call->last);
}

static void
call_abandon(Reader *reader, void *state)
{
	PieceCall *call = state;

	call->step = pieces_abandon_line(call->pieces);
}

NextStep
reader_run_piece(PieceReader *pieces, Span piece, bool last)
{
	Reader *reader = pieces->reader;
	PieceCall call = {pieces, piece, last};
	ErrorData *error = try_reading(reader, call_read, &call);

	if (error && !reader->line_in_doubt)
		raise_placed(reader, error);
	if (error)
	{
		warn(reader, reader->lines.current,
			 psprintf("the file stops here with no line end, and the line is left out: %s",
					  error->message),
			 false);
		reader_run(reader, call_abandon, &call);
	}
	if (call.step == STEP_DONE)
		warn_of_notes(reader);
	return call.step;
}

static int
result_columns(const Rows *rows)
{
	return rows->result->setDesc->natts;
}

Datum
emit_jobs(FunctionCallInfo fcinfo, const ReadOptions *options, RepeatRule rule)
{
	Rows *rows = rows_begin(fcinfo);

	if (PG_ARGISNULL(0))
		return (Datum) 0;

	PieceReader *pieces = pieces_resume(options, (Span){0});

	pieces->reader->server_text = true;
	reader_run_piece(pieces, argument_content(fcinfo, 0), true);
	jobs_split(&pieces->jobs, pieces->log_end);
	jobs_settle(&pieces->jobs, rule);
	rows_emit_jobs(rows, &pieces->jobs, Min(result_columns(rows), JOB_COLUMNS));
	return (Datum) 0;
}

typedef struct WholeFile
{
	Span content;
	ShareRecords shares;
	NodeRecords nodes;
} WholeFile;

static void
call_shares(Reader *reader, void *state)
{
	WholeFile *file = state;

	file->shares = reader_shares(reader, file->content);
}

static void
call_nodes(Reader *reader, void *state)
{
	WholeFile *file = state;

	file->nodes = reader_nodes(reader, file->content);
}

static WholeFile
read_whole_file(FunctionCallInfo fcinfo, const ReadOptions *options,
				void (*read)(Reader *reader, void *state))
{
	if (PG_ARGISNULL(0))
		return (WholeFile){0};

	WholeFile file = {argument_content(fcinfo, 0)};

	reader_run_text(options, read, &file);
	return file;
}

Datum
emit_shares(FunctionCallInfo fcinfo, const ReadOptions *options)
{
	Rows *rows = rows_begin(fcinfo);
	ShareRecords shares = read_whole_file(fcinfo, options, call_shares).shares;

	for (int i = 0; i < shares.count; i++)
	{
		const ShareRecord *share = &shares.items[i];

		rows_utf8(rows, share->name);
		rows_utf8(rows, share->parent);
		rows_float(rows, share->weight);
		rows_utf8_json(rows, share->options);
		rows_float(rows, share->raw_usage);

		/* slurm_shares has no more, and slurm_nodes no details. */
		if (rows->column < result_columns(rows))
		{
			rows_utf8_json(rows, share->limits);
			rows_time(rows, share->valid_from);
			rows_time(rows, share->valid_to);
		}
		rows_emit(rows);
	}
	return (Datum) 0;
}

Datum
emit_nodes(FunctionCallInfo fcinfo, const ReadOptions *options)
{
	Rows *rows = rows_begin(fcinfo);
	NodeRecords nodes = read_whole_file(fcinfo, options, call_nodes).nodes;

	for (int i = 0; i < nodes.count; i++)
	{
		NodeRecord *node = nodes.items[i];

		rows_utf8(rows, node->name);
		rows_utf8(rows, node->state);
		rows_utf8_array(rows, node->partitions.items, node->partitions.count);
		rows_utf8_value(rows, node->total, &resources_type);
		rows_utf8_value(rows, node->available, &resources_type);
		if (rows->column < result_columns(rows))
			rows_utf8_json(rows, node->details);
		rows_emit(rows);
	}
	return (Datum) 0;
}
