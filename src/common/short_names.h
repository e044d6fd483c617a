/*
 * Ids for names of up to 16 bytes, which the slots hold whole. A lookup touches one cache line where
 * a NameTable's touches three, so this serves as an index in front of one on the hottest path.
 */
#ifndef FAIRSHARE_SHORT_NAMES_H
#define FAIRSHARE_SHORT_NAMES_H

#include "common/name_table.h"

typedef struct ShortName
{
	NameWords words;
	int32 length; /* 0 in a free slot */
	int32 id;
} ShortName;

typedef struct ShortNames
{
	ShortName *slots; /* open addressing */
	int shift;		  /* from a 64-bit hash to a slot */
	int count;
} ShortNames;

/* Give `place` the name, or length 0 if it is not short. Returning a copy would stall the processor. */
static inline bool
short_name_set(ShortName *place, Span name)
{
	place->length = likely(name.length <= 16) ? name.length : 0;
	place->words = name_words(name.data, place->length);
	return place->length != 0;
}

static inline ShortName *
short_names_home(const ShortNames *names, const ShortName *name)
{
	return &names->slots[(name_mix(name->words.high) ^ name->words.low) * NAME_MULTIPLIER >>
						 names->shift];
}

/* The name's slot, or the free one where it belongs. */
static inline ShortName *
short_names_find(const ShortNames *names, const ShortName *name)
{
	ShortName *slot = short_names_home(names, name);

	while (unlikely((name_words_differ(slot->words, name->words) |
					 (uint32) (slot->length ^ name->length)) != 0) &&
		   slot->length != 0)
		slot = slot == &names->slots[PG_UINT64_MAX >> names->shift] ? names->slots : slot + 1;
	return slot;
}

/* It is allocated, and grows, in the table's memory context. */
extern void short_names_init(ShortNames *names, const NameTable *table);

/* Enter a name that is not here yet in both, and return its id. This may move the slots. */
extern int short_names_add(ShortNames *names, NameTable *table, NameWords words, int length);

/* A name's id in the table, which gets it if need be. */
static pg_attribute_always_inline int
short_names_id(ShortNames *names, NameTable *table, const ShortName *name)
{
	const ShortName *slot = short_names_find(names, name);

	return likely(slot->length != 0) ? slot->id
									 : short_names_add(names, table, name->words, name->length);
}

/* The same for any name. */
static pg_attribute_always_inline int
short_names_enter(ShortNames *names, NameTable *table, Span name)
{
	ShortName key;

	return likely(short_name_set(&key, name)) ? short_names_id(names, table, &key)
											  : name_table_id(table, name);
}

/* Prepare for short_names_id. A name that is not short gets length 0, and its id at once. */
static pg_attribute_always_inline void
short_names_announce(ShortNames *names, NameTable *table, Span name, ShortName *key)
{
	if (unlikely(name.length > 16 || name.length == 0))
	{
		*key = (ShortName){.id = name_table_id(table, name)};
		return;
	}

	/* To read the words back from the key would stall the processor. */
	ShortName own = {name_words(name.data, name.length), name.length};
	const ShortName *home = short_names_home(names, &own);

	/* A slot may span two cache lines. */
	__builtin_prefetch(home);
	__builtin_prefetch(&home->id);
	key->words = own.words;
	key->length = own.length;
}

#endif
