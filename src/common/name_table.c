#include "common/name_table.h"

#include "port/pg_bswap.h"

/* An entry with its first 16 bytes as numbers, which settle most comparisons. */
typedef struct SortedName
{
	uint64 prefix[2];
	NameEntry *entry;
} SortedName;

static inline int
compare_names(const SortedName *a, const SortedName *b)
{
	if (a->prefix[0] != b->prefix[0])
		return a->prefix[0] < b->prefix[0] ? -1 : 1;
	if (a->prefix[1] != b->prefix[1])
		return a->prefix[1] < b->prefix[1] ? -1 : 1;

	int order = memcmp(a->entry->name, b->entry->name, Min(a->entry->length, b->entry->length));

	return order != 0 ? order : a->entry->length - b->entry->length;
}

#define ST_SORT sort_names
#define ST_ELEMENT_TYPE SortedName
#define ST_COMPARE compare_names
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
name_table_init(NameTable *table, size_t payload_size)
{
	*table = (NameTable){
		.context = CurrentMemoryContext,
		.payload_size = MAXALIGN(payload_size),
		.slots = new_array(NameSlot, 16),
		.mask = 15,
	};
}

static void
place(NameTable *table, NameSlot slot)
{
	uint32 position = slot.hash;

	while (table->slots[position & table->mask].number != 0)
		position++;
	table->slots[position & table->mask] = slot;
}

static void
double_slots(NameTable *table)
{
	NameSlot *old = table->slots;
	size_t count = (size_t) table->mask + 1;

	table->slots = new_array(NameSlot, 2 * count);
	table->mask = 2 * count - 1;
	for (size_t i = 0; i < count; i++)
		if (old[i].number != 0)
			place(table, old[i]);
	pfree(old);
}

NameEntry *
name_table_insert(NameTable *table, Span name)
{
	MemoryContext caller = MemoryContextSwitchTo(table->context);
	size_t size = MAXALIGN(table->payload_size + offsetof(NameEntry, name) + name.length + 1);

	if (size > table->spare_size)
	{
		/* Blocks grow with the table, so that a small one stays small. */
		size_t block = (size_t) Min(table->entries.count + 4, 4096) * 64;

		table->spare_size = Max(size, block);
		table->spare = new_array(char, table->spare_size);
	}

	NameEntry *entry = (NameEntry *) (table->spare + table->payload_size);

	table->spare += size;
	table->spare_size -= size;
	entry->id = table->entries.count;
	entry->length = name.length;
	*vector_push(table->entries) = entry;

	if ((uint32) table->entries.count > table->mask / 2)
		double_slots(table);
	if (name.data)
	{
		memcpy(entry->name, name.data, name.length);
		place(table, (NameSlot){name_hash(name.data, name.length), entry->id + 1});
	}
	else
		table->null_entry = entry;
	MemoryContextSwitchTo(caller);
	return entry;
}

int
name_table_id(NameTable *table, Span name)
{
	return name_table_enter(table, name)->id;
}

NameEntry **
name_table_sorted(const NameTable *table)
{
	SortedName *names = new_array(SortedName, table->entries.count);
	NameEntry **sorted = new_array(NameEntry *, table->entries.count);
	int count = 0;

	for (int i = 0; i < table->entries.count; i++)
	{
		NameEntry *entry = table->entries.items[i];
		uint64 prefix[2] = {0};

		memcpy(prefix, entry->name, Min((size_t) entry->length, sizeof(prefix)));
		if (entry != table->null_entry)
			names[count++] = (SortedName){{pg_ntoh64(prefix[0]), pg_ntoh64(prefix[1])}, entry};
	}
	sort_names(names, count);
	for (int i = 0; i < table->entries.count; i++)
		sorted[i] = i < count ? names[i].entry : table->null_entry;
	pfree(names);
	return sorted;
}
