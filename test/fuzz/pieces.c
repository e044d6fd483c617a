/* Files in pieces, and the bytes that travel between the extension and the command. */
#include "targets.h"

#include "common/pg_prng.h"
#include "read/reader_sql.h"

#define MAX_CUTS 8

/* With no spare room behind it. */
static Span
exact_copy(Span bytes)
{
	char *copy = palloc(bytes.length);

	if (bytes.length > 0)
		memcpy(copy, bytes.data, bytes.length);
	return (Span){copy, bytes.length};
}

/* Half the cuts fall at or beside a line's end. A piece may be empty. */
static int
piece_length(Span rest, pg_prng_state *random)
{
	int length = (int) pg_prng_uint64_range(random, 0, rest.length / 2);

	if (pg_prng_bool(random))
		return length;
	while (length < rest.length && rest.data[length] != '\n' && rest.data[length] != '\r')
		length++;
	length += (int) pg_prng_uint64_range(random, 0, 2);
	return Min(length, rest.length);
}

/* Read as the command does. All that it would learn goes to the client, as one more warning. */
static void
read_with_cuts(const Target *target, Span input, int cuts)
{
	ReadOptions options = take_options(target, &input);
	Span carry = {0}, kept = {0};
	PieceReader *pieces;
	NextStep step = STEP_GO_ON;
	pg_prng_state random;
	StringInfoData jobs;

	initStringInfo(&jobs);
	pg_prng_seed(&random, input_hash(input));
	do
	{
		if (step == STEP_KEEP && kept.data == NULL)
			kept = input;
		if (step == STEP_AGAIN)
		{
			if (kept.data == NULL)
				fail("pieces are wanted again", "none was to be kept");
			input = kept;
			cuts = (int) pg_prng_uint64_range(&random, 0, 2);
		}

		bool last = cuts-- == 0;
		Span piece = {input.data, last ? input.length : piece_length(input, &random)};

		input = (Span){input.data + piece.length, input.length - piece.length};
		pieces = pieces_resume(&options, carry);
		step = reader_run_piece(pieces, exact_copy(piece), last);
		if (step != STEP_DONE)
			carry = exact_copy(pieces_carry(pieces));
		for (int i = 0; i < pieces->jobs.count; i++)
			appendStringInfo(&jobs, " %08x", input_hash(pieces->jobs.items[i]));
	} while (step != STEP_DONE);

	const Reader *reader = pieces->reader;

	ereport(WARNING, errcode(ERRCODE_WARNING),
			errmsg("format %s, lines " INT64_FORMAT ", cpus " INT64_FORMAT ", roles " UINT64_FORMAT
				   ", jobs%s",
				   reader->format ? reader->format->name : "none", reader->lines.number,
				   reader->machine_cpus, (uint64) pieces->roles, jobs.data));
}

static void
read_whole(const Target *target, Span input)
{
	read_with_cuts(target, input, 0);
}

static void
read_in_pieces(const Target *target, Span input)
{
	read_with_cuts(target, input, (int) (1 + input_hash(input) / PURPOSES % MAX_CUTS));
}

void
fuzz_pieces(const Target *target, Span input)
{
	Target own = {.purpose = input_hash(input) % PURPOSES};
	const char *whole = run_statement(read_whole, &own, input);
	const char *in_pieces = run_statement(read_in_pieces, &own, input);

	if (strcmp(whole, in_pieces) != 0)
		fail("the pieces differ from the whole", psprintf("\n%sagainst\n%s", in_pieces, whole));
}
