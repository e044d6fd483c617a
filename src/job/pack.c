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

#define for_each_column(column)                                                                    \
	_Pragma("GCC unroll 32") for (JobColumn column = 0; (column) < JOB_COLUMNS; (column)++)

/* Most text is so short that a call of memcpy would cost more than the copy. */
static inline char *
put_text(char *at, Span text)
{
	at = put(at, &text.length, sizeof(int32));
	if (text.length < 4 || text.length > 16)
		return put(at, text.data, text.length);

	int step = text.length / 8 * 4;

	memcpy(at, text.data, 4);
	memcpy(at + step, text.data + step, 4);
	memcpy(at + text.length - 4 - step, text.data + text.length - 4 - step, 4);
	memcpy(at + text.length - 4, text.data + text.length - 4, 4);
	return at + text.length;
}

Span
job_pack(const JobRecord *job, JobColumns columns, MemoryContext context)
{
	PackedHeader header = {.marks = job->marks};
	size_t size = sizeof(header);

	for_each_column(column)
	{
		if (!(columns & JOB_BIT(column)) || !job_has(job, column))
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

	for_each_column(column)
	{
		if (!(header.known & JOB_BIT(column)))
			continue;
		if (job_column_is_span(column))
			at = put_text(at, *(const Span *) job_field(job, column));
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

inline PackCursor
pack_open(Span packed)
{
	PackedHeader header;

	memcpy(&header, take(&packed, sizeof(header)), sizeof(header));
	return (PackCursor){packed, header.known & ALL_JOB_COLUMNS, (uint16) header.marks};
}

static pg_attribute_always_inline void
take_column(Span *rest, JobColumn column, void *field)
{
	if (job_column_is_span(column))
	{
		int32 length;

		memcpy(&length, take(rest, sizeof(length)), sizeof(length));
		*(Span *) field = (Span){take(rest, length), length};
	}
	else
	{
		int64 value;

		memcpy(&value, take(rest, sizeof(value)), sizeof(value));
		if (unlikely(!is_in_range(job_columns[column].kind, value)))
			report_damage();
		memcpy(field, &value, sizeof(value));
	}
}

JobColumn
pack_take(PackCursor *cursor, void *field)
{
	JobColumn column = pg_rightmost_one_pos32(cursor->known);

	cursor->known &= cursor->known - 1;
	take_column(&cursor->rest, column, field);
	return column;
}

JobRecord
job_unpack(Span packed)
{
	PackCursor cursor = pack_open(packed);
	JobRecord job = unknown_job;

	job.marks = cursor.marks;
	for_each_column(column)
	{
		if (cursor.known & JOB_BIT(column))
			take_column(&cursor.rest, column, job_field(&job, column));
	}
	return job;
}

JobIds
job_unpack_ids(Span packed)
{
	PackCursor cursor = pack_open(packed);
	Span cluster, job_id = {0};
	int64 raw_id = NO_COUNT;

	if (cursor.marks & MARK_NO_IDENTITY)
		cursor.known = 0;
	if (cursor.known & JOB_BIT(JOB_CLUSTER))
		take_column(&cursor.rest, JOB_CLUSTER, &cluster);
	if (cursor.known & JOB_BIT(JOB_ID))
		take_column(&cursor.rest, JOB_ID, &job_id);
	if (cursor.known & JOB_BIT(JOB_RAW_ID))
		take_column(&cursor.rest, JOB_RAW_ID, &raw_id);
	return (JobIds){job_id, raw_id};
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
