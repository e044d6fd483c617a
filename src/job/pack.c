#include "job/pack.h"

#include "port/pg_bitutils.h"

/* The known columns follow in order: text as an int32 length and its bytes, others as they are. */
typedef struct PackedHeader
{
	int32 size;
	JobColumns known;
	uint32 marks;
} PackedHeader;

static void __attribute__((noreturn)) report_damage(void)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
			errmsg("these bytes are not packed jobs"));
}

static inline char *
put(char *at, const void *bytes, size_t size)
{
	return (char *) memcpy(at, bytes, size) + size;
}

static inline const char *
take(Span *rest, int size)
{
	const char *bytes = rest->data;

	if (unlikely(size < 0 || size > rest->length))
		report_damage();
	*rest = (Span){bytes + size, rest->length - size};
	return bytes;
}

Span
job_pack(const JobRecord *job, JobColumns columns, MemoryContext context)
{
	PackedHeader header = {.marks = job->marks};
	size_t size = sizeof(header);

	for (JobColumns left = columns; left != 0; left &= left - 1)
	{
		JobColumn column = pg_rightmost_one_pos32(left);

		if (!job_has(job, column))
			continue;
		header.known |= JOB_BIT(column);
		if (job_column_is_span(column))
			size += sizeof(int32) + ((const Span *) job_field(job, column))->length;
		else
			size += sizeof(int64);
	}

	char *packed = MemoryContextAlloc(context, size);

	header.size = (int32) size;

	char *at = put(packed, &header, sizeof(header));

	for (JobColumns left = header.known; left != 0; left &= left - 1)
	{
		JobColumn column = pg_rightmost_one_pos32(left);
		const Span *text = job_field(job, column);

		if (job_column_is_span(column))
		{
			at = put(at, &text->length, sizeof(int32));
			at = put(at, text->data, text->length);
		}
		else
			at = put(at, job_field(job, column), sizeof(int64));
	}
	return (Span){packed, header.size};
}

/* Within these ranges, sums and differences of times cannot overflow. */
static bool
is_in_range(ColumnKind kind, int64 value)
{
	if (kind == KIND_TIME)
		return value >= EARLIEST_TIME && value <= LATEST_TIME;
	if (kind == KIND_DURATION)
		return value >= 0 && value <= LONGEST_DURATION;
	return true;
}

PackCursor
pack_open(Span packed)
{
	PackedHeader header;

	memcpy(&header, take(&packed, sizeof(header)), sizeof(header));
	return (PackCursor){packed, header.known & ALL_JOB_COLUMNS, (uint16) header.marks};
}

static inline JobColumn
next_column(const PackCursor *cursor)
{
	return pg_rightmost_one_pos32(cursor->known);
}

JobColumn
pack_take(PackCursor *cursor, void *field)
{
	JobColumn column = next_column(cursor);

	cursor->known &= cursor->known - 1;
	if (job_column_is_span(column))
	{
		int32 length;

		memcpy(&length, take(&cursor->rest, sizeof(length)), sizeof(length));
		*(Span *) field = (Span){take(&cursor->rest, length), length};
	}
	else
	{
		int64 value;

		memcpy(&value, take(&cursor->rest, sizeof(value)), sizeof(value));
		if (unlikely(!is_in_range(job_columns[column].kind, value)))
			report_damage();
		memcpy(field, &value, sizeof(value));
	}
	return column;
}

JobRecord
job_unpack(Span packed)
{
	PackCursor cursor = pack_open(packed);
	JobRecord job = unknown_job;

	job.marks = cursor.marks;
	while (cursor.known != 0)
		pack_take(&cursor, job_field(&job, next_column(&cursor)));
	return job;
}

JobIds
job_unpack_ids(Span packed)
{
	PackCursor cursor = pack_open(packed);
	JobIds ids = {.raw_id = NO_COUNT};
	Span cluster;

	if (cursor.marks & MARK_NO_IDENTITY)
		return ids;
	if (cursor.known & JOB_BIT(JOB_CLUSTER))
		pack_take(&cursor, &cluster);
	if (cursor.known & JOB_BIT(JOB_ID))
		pack_take(&cursor, &ids.job_id);
	if (cursor.known & JOB_BIT(JOB_RAW_ID))
		pack_take(&cursor, &ids.raw_id);
	return ids;
}

void
jobs_split(PackedJobs *jobs, Span bytes)
{
	while (bytes.length > 0)
	{
		Span start = bytes;
		PackedHeader header;

		CHECK_FOR_INTERRUPTS();
		memcpy(&header, take(&start, sizeof(header)), sizeof(header));
		if (header.size < (int32) sizeof(header))
			report_damage();
		*vector_push(*jobs) = (Span){take(&bytes, header.size), header.size};
	}
}
