/*
 * A set of names, each with a dense id and a zeroed payload whose address never changes.
 *
 * This is on every aggregate's per-row path. Unlike simplehash.h, it probes with a bare pointer
 * and length, and lets a caller prefetch both the slot and the entry for a batch of rows.
 */
#ifndef FAIRSHARE_NAME_TABLE_H
#define FAIRSHARE_NAME_TABLE_H

#include "common/memory.h"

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
	char *spare;				 /* the unused end of the newest block of entries */
	size_t spare_size;
} NameTable;

static inline uint64
name_word(const char *bytes)
{
	uint64 word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static inline uint64
name_mix(uint64 word)
{
	uint128 product = (uint128) word * UINT64CONST(0x9E3779B97F4A7C15);

	return (uint64) (product >> 64) ^ (uint64) product;
}

/* Stored trees hold an index by this hash: changing it changes their format. */
static inline uint32
name_hash(const char *name, size_t length)
{
	uint64 hash = name_mix(length), tail = 0;

	if (length >= 8)
	{
		for (size_t i = 0; i + 8 < length; i += 8)
			hash = name_mix(hash ^ name_word(name + i));
		tail = name_word(name + length - 8);
	}
	else
		for (size_t i = 0; i < length; i++)
			tail = tail << 8 | (uint8) name[i];
	return (uint32) name_mix(name_mix(hash ^ tail));
}

/* memcmp() == 0 without the call, which costs more than comparing a short name. */
static inline bool
name_equal(const char *a, const char *b, size_t length)
{
	uint64 difference = 0;

	if (length >= 8)
	{
		for (size_t i = 0; i + 8 < length; i += 8)
			difference |= name_word(a + i) ^ name_word(b + i);
		difference |= name_word(a + length - 8) ^ name_word(b + length - 8);
	}
	else
		for (size_t i = 0; i < length; i++)
			difference |= (uint8) (a[i] ^ b[i]);
	return difference == 0;
}

/* The table lives in the current memory context. */
extern void name_table_init(NameTable *table, size_t payload_size);
extern NameEntry *name_table_insert(NameTable *table, const char *name, int length, uint32 hash);

/* The entries in byte order. */
extern NameEntry **name_table_sorted(const NameTable *table);

static inline void *
name_payload(const NameTable *table, const NameEntry *entry)
{
	return (char *) entry - table->payload_size;
}

/* The next entry with this hash from *position on, or NULL. */
static inline NameEntry *
name_table_probe(const NameTable *table, uint32 hash, uint32 *position)
{
	for (;;)
	{
		NameSlot slot = table->slots[(*position)++ & table->mask];

		if (slot.number == 0)
			return NULL;
		if (slot.hash == hash)
			return table->entries.items[slot.number - 1];
	}
}

static inline NameEntry *
name_table_find_hashed(const NameTable *table, const char *name, int length, uint32 hash)
{
	NameEntry *entry;

	for (uint32 position = hash; (entry = name_table_probe(table, hash, &position)) != NULL;)
		if (entry->length == length && name_equal(entry->name, name, length))
			break;
	return entry;
}

static inline NameEntry *
name_table_find(const NameTable *table, const char *name, int length)
{
	return name_table_find_hashed(table, name, length, name_hash(name, length));
}

/* Find the name, or add it. */
static inline NameEntry *
name_table_enter(NameTable *table, const char *name, int length)
{
	uint32 hash = name_hash(name, length);
	NameEntry *entry = name_table_find_hashed(table, name, length, hash);

	return entry ? entry : name_table_insert(table, name, length, hash);
}

static inline NameEntry *
name_table_enter_string(NameTable *table, const char *name)
{
	return name_table_enter(table, name, (int) strlen(name));
}

#endif
