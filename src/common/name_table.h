/*
 * A set of names, each with a dense id and a zeroed payload whose address never changes.
 *
 * This is on every aggregate's per-row path. Unlike simplehash.h, it probes with a bare pointer
 * and length, and keeps names and payloads together.
 */
#ifndef FAIRSHARE_NAME_TABLE_H
#define FAIRSHARE_NAME_TABLE_H

#include "common/memory.h"
#include "common/text.h"

/* 2^64 over the golden ratio */
#define NAME_MULTIPLIER UINT64CONST(0x9E3779B97F4A7C15)

/* The payload lies just before this. */
typedef struct NameEntry
{
	int32 id; /* from 0, in order of arrival */
	int32 length;
	char name[FLEXIBLE_ARRAY_MEMBER]; /* with a final zero byte */
} NameEntry;

typedef struct NameSlot
{
	uint32 hash;
	int32 number; /* the id plus 1; 0 in a free slot */
} NameSlot;

typedef struct NameTable
{
	MemoryContext context;
	size_t payload_size;
	NameSlot *slots; /* open addressing, at most half full */
	uint32 mask;
	VECTOR(NameEntry *) entries; /* by id */
	NameEntry *null_entry;		 /* the one that stands for NULL, if any */
	char *spare;				 /* the unused end of the newest block of entries */
	size_t spare_size;
} NameTable;

/* Up to 8 bytes, at any alignment, as a number. */
static inline uint64
name_bytes(const char *bytes, size_t count)
{
	uint64 word = 0;

	memcpy(&word, bytes, count);
	return word;
}

typedef struct NameWords
{
	uint64 high;
	uint64 low;
} NameWords;

/*
 * Up to 16 bytes as two words, which together with the length identify them. From 4 bytes on it
 * takes four overlapping loads, so that names of mixed lengths cause no mispredicted branch.
 */
static inline NameWords
name_words(const char *name, size_t length)
{
	size_t step = length / 8 * 4;

	if (likely(length >= 4))
		return (NameWords){name_bytes(name, 4) << 32 | name_bytes(name + step, 4),
						   name_bytes(name + length - 4, 4) << 32 |
							   name_bytes(name + length - 4 - step, 4)};
	if (length > 0)
		return (NameWords){0, (uint8) name[0] << 16 | (uint8) name[length / 2] << 8 |
								  (uint8) name[length - 1]};
	return (NameWords){0};
}

/* 0 if they are equal. */
static inline uint64
name_words_differ(NameWords a, NameWords b)
{
	return (a.high ^ b.high) | (a.low ^ b.low);
}

/* Spread each bit of a word over all of them. */
static inline uint64
name_mix(uint64 word)
{
	uint128 product = (uint128) word * NAME_MULTIPLIER;

	return (uint64) (product >> 64) ^ (uint64) product;
}

/* Stored trees hold an index by this hash: changing it changes their format. */
static inline uint32
name_hash(const char *name, size_t length)
{
	uint64 hash = length;

	for (; length > 16; name += 8, length -= 8)
		hash = name_mix(hash ^ name_bytes(name, 8));

	NameWords words = name_words(name, length);

	return (uint32) name_mix(name_mix(hash ^ words.high) ^ words.low);
}

/* For a short name, a call to memcmp() costs more than the comparison. */
static inline bool
name_equal(const char *a, const char *b, size_t length)
{
	return length <= 16 ? name_words_differ(name_words(a, length), name_words(b, length)) == 0
						: memcmp(a, b, length) == 0;
}

/* The table lives in the current memory context. */
extern void name_table_init(NameTable *table, size_t payload_size);

/* Add a name that the table does not have. */
extern NameEntry *name_table_insert(NameTable *table, Span name);

/* The id of name_table_enter's entry, out of line. */
extern int name_table_id(NameTable *table, Span name);

/* The entries in byte order, NULL last. */
extern NameEntry **name_table_sorted(const NameTable *table);

static inline void *
name_payload(const NameTable *table, const NameEntry *entry)
{
	return (char *) entry - table->payload_size;
}

static inline bool
name_entry_is(const NameEntry *entry, Span name)
{
	return entry->length == name.length && name_equal(entry->name, name.data, name.length);
}

static pg_attribute_always_inline NameEntry *
name_table_find(const NameTable *table, Span name)
{
	if (unlikely(name.data == NULL))
		return table->null_entry;

	uint32 hash = name_hash(name.data, name.length);

	for (uint32 position = hash;; position++)
	{
		NameSlot slot = table->slots[position & table->mask];

		if (slot.number == 0)
			return NULL;
		if (slot.hash == hash && name_entry_is(table->entries.items[slot.number - 1], name))
			return table->entries.items[slot.number - 1];
	}
}

/* Find the name, which may be NULL, or add it. */
static pg_attribute_always_inline NameEntry *
name_table_enter(NameTable *table, Span name)
{
	NameEntry *entry = name_table_find(table, name);

	return likely(entry != NULL) ? entry : name_table_insert(table, name);
}

static inline Span
name_table_name(const NameTable *table, const NameEntry *entry)
{
	return entry == table->null_entry ? (Span){0} : (Span){entry->name, entry->length};
}

#endif
