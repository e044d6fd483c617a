#include "batches.h"

#include "query.h"
#include "spool.h"

typedef struct Piece
{
	int64 offset;
	int32 starts[PARTS + 1]; /* of its parts, from there */
	struct Piece *next;
} Piece;

static Spool spool;
static Piece *first_piece;
static Piece **end_of_pieces = &first_piece;
static int64 part_sizes[PARTS];
static bool joined;

void
batches_add(const JobFile *file, const char *jobs, int length, const char *sizes)
{
	Piece *piece = pg_malloc0(sizeof(Piece));

	piece->offset = spool.size;
	for (int part = 0; part < PARTS; part++)
	{
		char *rest;
		int32 size = (int32) strtol(sizes, &rest, 10);

		piece->starts[part + 1] = piece->starts[part] + size;
		part_sizes[part] += size;
		sizes = rest;
	}
	spool_append(&spool, jobs, length);
	*end_of_pieces = piece;
	end_of_pieces = &piece->next;
}

bool
batches_are_empty(void)
{
	return first_piece == NULL;
}

void
batches_join(void)
{
	joined = true;
}

int
batch_bind(int part, int64 bytes)
{
	static StringInfoData batch;
	int end = part;

	for (int64 size = 0; end < PARTS && (size < bytes || joined); end++)
		size += part_sizes[end];
	if (batch.data == NULL)
		initStringInfo(&batch);
	resetStringInfo(&batch);
	for (const Piece *piece = first_piece; piece; piece = piece->next)
		spool_read(&spool, piece->offset + piece->starts[part],
				   piece->starts[end] - piece->starts[part], &batch);
	appendBinaryStringInfo(&batch, log_ends.data, log_ends.len);
	bind_bytes("batch", batch.data, batch.len);
	return end;
}
