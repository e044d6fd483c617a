/*
 * What all our types share: a versioned stored form, one parser and one printer.
 *
 * The binary form is a version byte and then the text, as for jsonb and ltree. So the parser,
 * which builds its result as the aggregate does, checks every way in, and stored values are trusted.
 */
#ifndef FAIRSHARE_VALUE_H
#define FAIRSHARE_VALUE_H

#include "common/compat.h"

/* Every stored value begins with this. */
typedef struct ValueHeader
{
	int32 vl_len_;
	uint32 version;
} ValueHeader;

typedef struct ValueType
{
	const char *name;
	uint32 version; /* of the stored form that this release writes */
	void *(*parse)(const char *text);
	void (*print)(StringInfo out, const void *value);
} ValueType;

/* A zeroed value of a known size, with its header set; an error if it is too large to store. */
extern void *value_new(const ValueType *type, size_t size);

/* Or write one piece by piece: begin reserves `size` zeroed bytes, which include the header. */
extern void value_begin(StringInfo out, size_t size);
extern void *value_finish(StringInfo out, const ValueType *type);

/* Unaligned fields of a value that is written and read in sequence. */
#define value_write(out, field) appendBinaryStringInfo(out, (const char *) &(field), sizeof(field))
#define value_read(cursor, field)                                                                  \
	(memcpy(&(field), cursor, sizeof(field)), (cursor) += sizeof(field))

/* Append a string with its zero byte, and return its offset in the value. */
extern int32 value_write_string(StringInfo out, const char *string);

static inline const char *
value_end(const void *value)
{
	return (const char *) value + VARSIZE(value);
}

#endif
