/*
 * What all our types share: a versioned stored form, one parser and one printer.
 *
 * The binary form is a version byte and then the text, as for jsonb and ltree. So the parser,
 * which builds its result as the aggregate does, checks every way in, and stored values are trusted.
 */
#ifndef FAIRSHARE_VALUE_H
#define FAIRSHARE_VALUE_H

#include "common/json.h"

/* Every stored value begins with this. */
typedef struct ValueHeader
{
	int32 vl_len_;
	uint32 version;
} ValueHeader;

/* A value that functions prepare for use carries a hash of the rest, by which they know it again. */
typedef struct DigestedHeader
{
	ValueHeader header;
	uint64 digest[2];
} DigestedHeader;

typedef struct ValueType
{
	const char *name;
	uint32 version; /* of the latest stored form. The type's code reads all from 1 on */
	void *(*parse)(const char *text);
	void (*print)(StringInfo out, const void *value);
	bool digested; /* it begins with a DigestedHeader, which value_finish fills */
} ValueType;

/* While a type's `parse` is given the binary form, which only a release can have written. */
extern bool value_is_binary;

/* A zeroed value of a known size, with its header set; an error if it is too large to store. */
extern void *value_new(const ValueType *type, size_t size);

/* Or write one piece by piece: begin reserves `size` zeroed bytes, which include the header. */
extern void value_begin(StringInfo out, size_t size);
extern void *value_finish(StringInfo out, const ValueType *type);

/*
 * Parse a text form that is one array of records under `key`. The builder is freed before this
 * returns, since a restore then copies the value, while it still holds the text twice.
 */
extern void *value_parse_list(const char *text, const ValueType *type, const char *key,
							  void *(*create)(void), JsonRecordReader read,
							  void *(*build)(void *builder));

/* appendBinaryStringInfo, inline so that a small constant size costs one store. */
static inline void
value_append(StringInfo out, const void *bytes, int size)
{
	if (unlikely(size >= out->maxlen - out->len))
		enlargeStringInfo(out, size);
	memcpy(out->data + out->len, bytes, size);
	out->len += size;
}

/* Unaligned fields of a value that is written and read in sequence. */
#define value_write(out, field) value_append(out, &(field), sizeof(field))
#define value_read(cursor, field)                                                                  \
	(memcpy(&(field), cursor, sizeof(field)), (cursor) += sizeof(field))

/* A name, which may be NULL. Read back, it lies in the value and ends in a zero byte. */
extern void value_write_name(StringInfo out, Span name);

static inline Span
value_read_name(const char **cursor)
{
	int32 length;

	value_read(*cursor, length);
	if (length < 0)
		return (Span){0};
	*cursor += length + 1;
	return (Span){*cursor - length - 1, length};
}

static inline const char *
value_end(const void *value)
{
	return (const char *) value + VARSIZE(value);
}

#endif
