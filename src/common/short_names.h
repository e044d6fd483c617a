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

static inline bool
is_short_name(Span name)
{
	return name.data && name.length >= 1 && name.length <= 16;
}

static inline ShortName
short_name(Span name)
{
	return (ShortName){name_words(name.data, name.length), name.length};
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
extern int short_names_add(ShortNames *names, NameTable *table, const ShortName *name);

#endif
