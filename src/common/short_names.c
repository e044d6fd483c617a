#include "common/short_names.h"

/* For 64 slots. */
#define FIRST_SHIFT 58

/* The least slots for each name. A collision costs a mispredicted branch, so a small index is sparse. */
static size_t
slots_per_name(int names)
{
	if (names <= 16)
		return 32;
	return names <= 256 ? 8 : 2;
}

static size_t
slot_count(const ShortNames *names)
{
	return (PG_UINT64_MAX >> names->shift) + 1;
}

static void
allocate_slots(ShortNames *names, const NameTable *table, int shift)
{
	MemoryContext caller = MemoryContextSwitchTo(table->context);

	names->shift = shift;
	names->slots = new_array(ShortName, slot_count(names));
	MemoryContextSwitchTo(caller);
}

void
short_names_init(ShortNames *names, const NameTable *table)
{
	names->count = 0;
	allocate_slots(names, table, FIRST_SHIFT);
}

static void
place(ShortNames *names, const ShortName *name)
{
	*short_names_find(names, name) = *name;
}

/* The reverse of name_words. */
static void
spell(const ShortName *name, char *bytes)
{
	uint128 words = (uint128) name->words.high << 64 | name->words.low;
	int length = name->length, step = length / 8 * 4;
	int offsets[] = {length - 4 - step, length - 4, step, 0};

	for (int i = 0; length >= 4 && i < 4; i++)
		memcpy(bytes + offsets[i], &(uint32){(uint32) (words >> (32 * i))}, 4);
	if (length < 4)
	{
		bytes[0] = (char) (words >> 16);
		bytes[length / 2] = (char) (words >> 8);
		bytes[length - 1] = (char) words;
	}
}

int
short_names_add(ShortNames *names, NameTable *table, NameWords words, int length)
{
	ShortName name = {words, length};
	ShortNames old = *names;
	char bytes[16];

	names->count++;
	if ((size_t) names->count * slots_per_name(names->count) > slot_count(names))
	{
		allocate_slots(names, table, old.shift - 1);
		for (size_t i = 0; i < slot_count(&old); i++)
			if (old.slots[i].length != 0)
				place(names, &old.slots[i]);
		pfree(old.slots);
	}
	spell(&name, bytes);
	name.id = name_table_enter(table, (Span){bytes, (int) Min((size_t) length, sizeof(bytes))})->id;
	place(names, &name);
	return name.id;
}
