#include "job/pack.h"

/* Text begins with a byte for its length. This one says that an int32 follows. */
#define LONG_TEXT 255

#define SHARE_PARTS (JOB_BIT(JOB_ACCOUNT) | JOB_BIT(JOB_OWNER))

#define for_each_column(column)                                                                    \
	_Pragma("GCC unroll 32") for (JobColumn column = 0; (column) < JOB_COLUMNS; (column)++)

static inline char *
put(char *at, const void *bytes, size_t size)
{
	return (char *) memcpy(at, bytes, size) + size;
}

static inline size_t
text_size(Span text)
{
	return 1 + (text.length < LONG_TEXT ? 0 : sizeof(int32)) + text.length;
}

static inline char *
put_text(char *at, Span text)
{
	*at++ = (char) Min(text.length, LONG_TEXT);
	if (unlikely(text.length >= LONG_TEXT))
		at = put(at, &text.length, sizeof(int32));
	return span_put(at, text);
}

static inline bool
share_tells_its_parts(const JobRecord *job, JobColumns columns)
{
	return (~columns & (SHARE_PARTS | JOB_BIT(JOB_SHARE))) == 0 && job->account.length > 0 &&
		   job->account.length <= PG_UINT16_MAX && job_has_default_share(job);
}

Span
job_pack(const JobRecord *job, JobColumns columns, MemoryContext context)
{
	PackedHeader header = {.marks = job->marks};
	size_t size = sizeof(header);

	if (share_tells_its_parts(job, columns))
	{
		header.account_length = (uint16) job->account.length;
		columns &= ~SHARE_PARTS;
	}
	for_each_column(column)
	{
		if (!(columns & JOB_BIT(column)) || !job_has(job, column))
			continue;
		header.known |= JOB_BIT(column);
		if (job_column_is_span(column))
			size += text_size(*(const Span *) job_field(job, column));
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

/* Returns where the next column begins. */
static pg_attribute_always_inline const char *
take_column(const char *at, JobColumn column, void *field)
{
	if (!job_column_is_span(column))
	{
		memcpy(field, at, sizeof(int64));
		return at + sizeof(int64);
	}

	int32 length = (uint8) *at++;

	if (unlikely(length == LONG_TEXT))
	{
		memcpy(&length, at, sizeof(length));
		at += sizeof(length);
	}
	*(Span *) field = (Span){at, length};
	return at + length;
}

void
job_unpack_into(JobRecord *job, Span packed)
{
	PackedHeader header = pack_header(packed);
	const char *at = packed.data + sizeof(header);

	job->marks = header.marks;
	for_each_column(column)
	{
		if (header.known & JOB_BIT(column))
			at = take_column(at, column, job_field(job, column));
		else
			job_copy_column(job, column, &unknown_job, column);
	}
	if (header.account_length > 0)
	{
		int owner_from = header.account_length + 1;

		job->account = (Span){job->share.data, header.account_length};
		job->owner = (Span){job->share.data + owner_from, job->share.length - owner_from};
	}
}

JobIds
job_unpack_ids(Span packed)
{
	PackedHeader header = pack_header(packed);
	const char *at = packed.data + sizeof(header);
	JobIds ids = {.raw_id = NO_COUNT};
	Span cluster;

	if (header.marks & MARK_NO_IDENTITY)
		return ids;
	if (header.known & JOB_BIT(JOB_CLUSTER))
		at = take_column(at, JOB_CLUSTER, &cluster);
	if (header.known & JOB_BIT(JOB_ID))
		at = take_column(at, JOB_ID, &ids.job_id);
	if (header.known & JOB_BIT(JOB_RAW_ID))
		take_column(at, JOB_RAW_ID, &ids.raw_id);
	return ids;
}

void
jobs_split(PackedJobs *jobs, Span bytes)
{
	while (bytes.length > 0)
	{
		int size = pack_header(bytes).size;

		CHECK_FOR_INTERRUPTS();
		*vector_push(*jobs) = (Span){bytes.data, size};
		bytes = (Span){bytes.data + size, bytes.length - size};
	}
}
