/* Adding usage up, and its stored form. */
#include "share/usage.h"

#include "common/int.h"
#include "common/name_table.h"

#define TAG_TEXT 1
#define TAG_NULL 2

/*
 * With many shares nearly every row misses the processor's cache, three times over. Rows therefore
 * wait in a batch, which takes each step together so that the misses overlap.
 */
#define BATCH_ROWS 64

typedef struct UsageCell
{
	ExactSum amount;
	int64 jobs;
} UsageCell;

typedef struct WaitingRow
{
	double amount;
	int key; /* an offset in keys */
	int length;
} WaitingRow;

struct UsageState
{
	NameTable cells;
	StringInfoData keys;
	int waiting;
	WaitingRow batch[BATCH_ROWS];
};

void *
usage_create(void)
{
	UsageState *state = palloc(sizeof(UsageState));

	name_table_init(&state->cells, sizeof(UsageCell));
	initStringInfo(&state->keys);
	state->waiting = 0;
	return state;
}

static inline char *
write_key_part(char *out, Span part)
{
	*out++ = part.data ? TAG_TEXT : TAG_NULL;

	/* Two overlapping words cover most names, and save a call. */
	if (part.length >= 8 && part.length <= 16)
	{
		memcpy(out, part.data, 8);
		memcpy(out + part.length - 8, part.data + part.length - 8, 8);
	}
	else if (part.length >= 4 && part.length < 8)
	{
		memcpy(out, part.data, 4);
		memcpy(out + part.length - 4, part.data + part.length - 4, 4);
	}
	else if (part.data)
		memcpy(out, part.data, part.length);
	out[part.length] = '\0';
	return out + part.length + 1;
}

/* Write a key after the waiting ones, and return its length. */
static inline int
write_key(StringInfo keys, Span share, Span status)
{
	int length = share.length + status.length + 4;

	if (unlikely(length >= keys->maxlen - keys->len))
		enlargeStringInfo(keys, length);
	write_key_part(write_key_part(keys->data + keys->len, share), status);
	return length;
}

static inline void
count_jobs(UsageCell *cell, int64 jobs)
{
	if (unlikely(pg_add_s64_overflow(cell->jobs, jobs, &cell->jobs)))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("a count of jobs is out of range for type bigint"));
}

static void
add_batch(UsageState *state)
{
	NameTable *cells = &state->cells;
	MemoryContext caller = MemoryContextSwitchTo(cells->context);
	int count = state->waiting;
	uint32 hashes[BATCH_ROWS];
	NameEntry *likely_entries[BATCH_ROWS];

	for (int i = 0; i < count; i++)
	{
		hashes[i] = name_hash(state->keys.data + state->batch[i].key, state->batch[i].length);
		__builtin_prefetch(&cells->slots[hashes[i] & cells->mask]);
	}
	for (int i = 0; i < count; i++)
	{
		uint32 position = hashes[i];
		NameEntry *entry = name_table_probe(cells, hashes[i], &position);

		likely_entries[i] = entry;
		if (entry)
		{
			__builtin_prefetch(name_payload(cells, entry));
			__builtin_prefetch(entry->name + state->batch[i].length - 1);
		}
	}
	for (int i = 0; i < count; i++)
	{
		const WaitingRow *row = &state->batch[i];
		const char *key = state->keys.data + row->key;
		NameEntry *entry = likely_entries[i];

		if (unlikely(!entry || entry->length != row->length ||
					 !name_equal(entry->name, key, row->length)))
			entry = name_table_enter(cells, key, row->length);

		UsageCell *cell = name_payload(cells, entry);

		exact_add(&cell->amount, row->amount);
		count_jobs(cell, 1);
	}
	state->waiting = 0;
	state->keys.len = 0;
	MemoryContextSwitchTo(caller);
}

void
usage_add(UsageState *state, Span share, Span status, double amount)
{
	if (unlikely(!isfinite(amount)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share %s has a job with amount %s", quoted(share), float_text(amount)),
				errhint("An amount must be a finite number or NULL."));

	int length = write_key(&state->keys, share, status);

	state->batch[state->waiting++] = (WaitingRow){amount, state->keys.len, length};
	state->keys.len += length;
	if (state->waiting == BATCH_ROWS || state->keys.len > BATCH_ROWS * 1024)
		add_batch(state);
}

static bool
add_to_cell(UsageState *state, Span key, const ExactSum *amount, int64 jobs)
{
	NameTable *cells = &state->cells;
	UsageCell *cell = name_payload(cells, name_table_enter(cells, key.data, key.length));
	MemoryContext caller = MemoryContextSwitchTo(cells->context);

	exact_merge(&cell->amount, amount);
	MemoryContextSwitchTo(caller);
	count_jobs(cell, jobs);
	return cell->jobs == jobs;
}

bool
usage_add_entry(UsageState *state, Span share, Span status, const ExactSum *amount, int64 jobs)
{
	int length = write_key(&state->keys, share, status);

	return add_to_cell(state, (Span){state->keys.data + state->keys.len, length}, amount, jobs);
}

void
usage_merge(void *state, const void *usage)
{
	for (UsageCursor entry = usage_cursor(usage); usage_next(&entry);)
		add_to_cell(state, entry.key, &entry.amount, entry.jobs);
}

void *
usage_flatten(void *state)
{
	NameTable *cells = &((UsageState *) state)->cells;
	StringInfoData out;

	add_batch(state);

	NameEntry **sorted = name_table_sorted(cells);

	value_begin(&out, offsetof(ShareUsage, entries));
	for (int i = 0; i < cells->entries.count; i++)
	{
		const UsageCell *cell = name_payload(cells, sorted[i]);

		CHECK_FOR_INTERRUPTS();
		__builtin_prefetch(sorted[Min(i + 8, cells->entries.count - 1)]);
		value_write(&out, sorted[i]->length);
		appendBinaryStringInfo(&out, sorted[i]->name, sorted[i]->length);
		value_write(&out, cell->jobs);
		exact_pack(&out, &cell->amount);
	}
	pfree(sorted);
	return value_finish(&out, &share_usage_type);
}

UsageCursor
usage_cursor(const ShareUsage *usage)
{
	return (UsageCursor){.next = usage->entries, .end = value_end(usage)};
}

bool
usage_next(UsageCursor *cursor)
{
	const char *next = cursor->next;

	if (cursor->amount.wide)
		pfree(cursor->amount.wide);
	cursor->amount = (ExactSum){0};
	if (next == cursor->end)
		return false;
	CHECK_FOR_INTERRUPTS();

	value_read(next, cursor->key.length);
	cursor->key.data = next;

	int share_length = (int) strlen(next + 1);
	const char *status = next + share_length + 2;

	cursor->share = (Span){*next == TAG_TEXT ? next + 1 : NULL, share_length};
	cursor->status =
		(Span){*status == TAG_TEXT ? status + 1 : NULL, cursor->key.length - share_length - 4};
	next += cursor->key.length;
	value_read(next, cursor->jobs);
	cursor->next = exact_add_packed(&cursor->amount, next);
	return true;
}
