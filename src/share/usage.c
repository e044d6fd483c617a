/* Adding usage up, and its stored form. */
#include "share/usage.h"

#include "common/int.h"
#include "common/name_table.h"
#include "port/pg_bitutils.h"

/* The first few statuses to come have a cell for every share. Later ones are hashed. */
#define DENSE_STATUSES 8

/*
 * With many shares nearly every row misses the processor's cache: at its hash slot, at its name and
 * at its cell. So rows with a short name pass through a ring. Each arrival moves earlier rows one
 * stage on and prefetches what their next stage needs, which then loads while the scan goes on.
 */
#define STAGE_ROWS 4
#define RING_ROWS (4 * STAGE_ROWS)
#define RING_NAME 44

typedef struct UsageCell
{
	ExactSum amount;
	int64 jobs; /* 0 in a cell that is not in use */
} UsageCell;

typedef struct SparseCell
{
	UsageCell cell;
	int status;
	struct SparseCell *next; /* of the same share */
} SparseCell;

typedef struct WaitingRow
{
	double amount;
	uint32 hash;
	int32 guess; /* at the share's id, or -1 */
	uint8 status;
	uint8 length;
	bool waiting;
	char name[RING_NAME];
} WaitingRow;

/* A short dense status, in the form that is quickest to recognize. */
typedef struct QuickStatus
{
	uint128 words;
	int length;
} QuickStatus;

struct UsageState
{
	NameTable shares; /* the payload is its first SparseCell */
	NameTable statuses;
	UsageCell *dense; /* by share, then status */
	int dense_shares;
	int dense_statuses;
	NameTable sparse; /* by the ids of share and status */
	QuickStatus quick[DENSE_STATUSES];
	uint8 quick_ids[1024]; /* by quick_slot: the id of the last status seen there */
	uint32 arrivals;
	WaitingRow ring[RING_ROWS];
};

void *
usage_create(void)
{
	UsageState *state = palloc0(sizeof(UsageState));

	name_table_init(&state->shares, sizeof(SparseCell *));
	name_table_init(&state->statuses, 0);
	name_table_init(&state->sparse, sizeof(SparseCell));
	return state;
}

static UsageCell *
sparse_cell(UsageState *state, const NameEntry *share, int status)
{
	int key[] = {share->id, status};
	NameEntry *entry = name_table_enter(&state->sparse, (Span){(char *) key, sizeof(key)});
	SparseCell *cell = name_payload(&state->sparse, entry);
	SparseCell **first = name_payload(&state->shares, share);

	if (cell->cell.jobs == 0)
	{
		cell->status = status;
		cell->next = *first;
		*first = cell;
	}
	return &cell->cell;
}

static inline UsageCell *
dense_cell(const UsageState *state, int share, int status)
{
	return &state->dense[(size_t) share * state->dense_statuses + status];
}

static inline bool
has_dense_cell(const UsageState *state, int share, int status)
{
	return share < state->dense_shares && status < state->dense_statuses;
}

static pg_noinline void
grow_dense(UsageState *state)
{
	int shares = (int) pg_nextpower2_32(state->shares.entries.count);
	int statuses = Min(state->statuses.entries.count, DENSE_STATUSES);
	UsageCell *dense = new_array(UsageCell, (size_t) shares * statuses);

	for (int share = 0; share < state->dense_shares; share++)
		memcpy(&dense[(size_t) share * statuses], dense_cell(state, share, 0),
			   state->dense_statuses * sizeof(UsageCell));
	if (state->dense)
		pfree(state->dense);
	state->dense = dense;
	state->dense_shares = shares;
	state->dense_statuses = statuses;
}

/* The cell of a share and status, with `jobs` counted. Call this in the state's memory context. */
static pg_attribute_always_inline UsageCell *
count_in_cell(UsageState *state, const NameEntry *share, int status, int64 jobs)
{
	UsageCell *cell;

	if (likely(status < DENSE_STATUSES))
	{
		if (unlikely(!has_dense_cell(state, share->id, status)))
			grow_dense(state);
		cell = dense_cell(state, share->id, status);
	}
	else
		cell = sparse_cell(state, share, status);

	if (unlikely(pg_add_s64_overflow(cell->jobs, jobs, &cell->jobs)))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("a count of jobs is out of range for type bigint"));
	return cell;
}

static pg_attribute_always_inline void
finish_row(UsageState *state, const WaitingRow *row)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	Span name = {row->name, row->length};
	NameEntry *share = row->guess >= 0 ? state->shares.entries.items[row->guess] : NULL;

	if (unlikely(share == NULL || !name_entry_is(share, name)))
		share = name_table_enter(&state->shares, name);
	exact_add(&count_in_cell(state, share, row->status, 1)->amount, row->amount);
	MemoryContextSwitchTo(caller);
}

/* Move the waiting rows on, and return the place that this frees. */
static inline WaitingRow *
advance_ring(UsageState *state)
{
	uint32 arrival = state->arrivals++;
	WaitingRow *young = &state->ring[(arrival - STAGE_ROWS) % RING_ROWS];
	WaitingRow *older = &state->ring[(arrival - 2 * STAGE_ROWS) % RING_ROWS];
	WaitingRow *oldest = &state->ring[arrival % RING_ROWS];

	young->guess = name_table_guess(&state->shares, young->hash);
	if (likely(young->guess >= 0 && has_dense_cell(state, young->guess, young->status)))
	{
		__builtin_prefetch(&state->shares.entries.items[young->guess]);
		__builtin_prefetch(&dense_cell(state, young->guess, young->status)->amount);
		__builtin_prefetch(&dense_cell(state, young->guess, young->status)->jobs);
	}
	if (likely(older->waiting && older->guess >= 0))
	{
		__builtin_prefetch(state->shares.entries.items[older->guess]);
		__builtin_prefetch(state->shares.entries.items[older->guess]->name + older->length);
	}
	if (likely(oldest->waiting))
		finish_row(state, oldest);
	return oldest;
}

static void
empty_ring(UsageState *state)
{
	for (WaitingRow *row = state->ring; row < state->ring + RING_ROWS; row++)
		if (row->waiting)
		{
			finish_row(state, row);
			row->waiting = false;
		}
}

static bool
add_sum(UsageState *state, const NameEntry *share, int status, const ExactSum *amount, int64 jobs)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);

	UsageCell *cell = count_in_cell(state, share, status, jobs);

	exact_merge(&cell->amount, amount);
	MemoryContextSwitchTo(caller);
	return cell->jobs == jobs;
}

bool
usage_add_entry(UsageState *state, Span share, Span status, const ExactSum *amount, int64 jobs)
{
	return add_sum(state, name_table_enter(&state->shares, share),
				   name_table_enter(&state->statuses, status)->id, amount, jobs);
}

static pg_noinline void
add_at_once(UsageState *state, Span share, Span status, double amount)
{
	ExactSum sum = {0};

	if (!isfinite(amount))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share %s has a job with amount %s", quoted(share), float_text(amount)),
				errhint("An amount must be a finite number or NULL."));
	exact_add(&sum, amount);
	usage_add_entry(state, share, status, &sum, 1);
}

static inline size_t
quick_slot(uint128 words)
{
	return ((uint64) (words >> 64) + 3 * (uint64) words) * NAME_MULTIPLIER >> 54;
}

/* The id of a dense status that is known already, or -1. */
static pg_noinline int
find_dense_status(UsageState *state, Span status)
{
	const NameEntry *entry = name_table_find(&state->statuses, status);

	if (entry == NULL || entry->id >= DENSE_STATUSES)
		return -1;
	if (status.length > 0 && status.length <= 16)
	{
		state->quick[entry->id] =
			(QuickStatus){name_words(status.data, status.length), status.length};
		state->quick_ids[quick_slot(state->quick[entry->id].words)] = entry->id;
	}
	return entry->id;
}

void
usage_add(UsageState *state, Span share, Span status, double amount)
{
	int id = -1;

	if (likely(status.data && status.length > 0 && status.length <= 16))
	{
		uint128 words = name_words(status.data, status.length);

		id = state->quick_ids[quick_slot(words)];
		if (unlikely(state->quick[id].words != words || state->quick[id].length != status.length))
			id = -1;
	}
	if (unlikely(id < 0))
		id = find_dense_status(state, status);
	if (unlikely(id < 0 || share.data == NULL || share.length > RING_NAME || !isfinite(amount)))
	{
		add_at_once(state, share, status, amount);
		return;
	}

	WaitingRow *row = advance_ring(state);

	row->amount = amount;
	row->status = id;
	row->length = share.length;
	row->waiting = true;
	row->guess = -1;
	row->hash = name_hash(share.data, share.length);
	name_table_prefetch(&state->shares, row->hash);

	/* Two overlapping words cover most names, and save a call. */
	if (share.length >= 8 && share.length <= 16)
	{
		memcpy(row->name, share.data, 8);
		memcpy(row->name + share.length - 8, share.data + share.length - 8, 8);
	}
	else
		memcpy(row->name, share.data, share.length);
}

void
usage_merge(void *into, const void *value)
{
	UsageState *state = into;
	const ShareUsage *usage = value;
	UsageCursor entry = usage_cursor(usage);
	int *ids = new_array(int, usage->statuses);

	for (int i = 0; i < usage->statuses; i++)
		ids[i] = name_table_enter(&state->statuses, entry.statuses[i])->id;
	while (usage_next_share(&entry))
	{
		const NameEntry *share = name_table_enter(&state->shares, entry.share);

		while (usage_next_status(&entry))
			add_sum(state, share, ids[entry.status], &entry.amount, entry.jobs);
	}
}

/* One of a share's cells on its way out. */
typedef struct PlacedCell
{
	int32 position; /* of its status */
	const UsageCell *cell;
} PlacedCell;

#define ST_SORT sort_cells
#define ST_ELEMENT_TYPE PlacedCell
#define ST_COMPARE(a, b) ((a)->position - (b)->position)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* `cells` is room for one cell of each status. */
static void
write_share(StringInfo out, const UsageState *state, const NameEntry *share, const int *positions,
			PlacedCell *cells)
{
	SparseCell **first = name_payload(&state->shares, share);
	int32 count = 0;

	for (int status = 0; status < DENSE_STATUSES; status++)
		if (has_dense_cell(state, share->id, status) &&
			dense_cell(state, share->id, status)->jobs > 0)
			cells[count++] = (PlacedCell){positions[status], dense_cell(state, share->id, status)};
	for (const SparseCell *sparse = *first; sparse; sparse = sparse->next)
		cells[count++] = (PlacedCell){positions[sparse->status], &sparse->cell};
	sort_cells(cells, count);

	value_write_name(out, name_table_name(&state->shares, share));
	value_write(out, count);
	for (int i = 0; i < count; i++)
	{
		value_write(out, cells[i].position);
		value_write(out, cells[i].cell->jobs);
		exact_pack(out, &cells[i].cell->amount);
	}
}

void *
usage_flatten(void *from)
{
	UsageState *state = from;
	int count = state->statuses.entries.count;
	StringInfoData out;

	empty_ring(state);

	NameEntry **shares = name_table_sorted(&state->shares);
	NameEntry **statuses = name_table_sorted(&state->statuses);
	int *positions = new_array(int, count);
	PlacedCell *cells = new_array(PlacedCell, count);

	value_begin(&out, offsetof(ShareUsage, entries));
	((ShareUsage *) out.data)->statuses = count;
	for (int i = 0; i < count; i++)
	{
		positions[statuses[i]->id] = i;
		value_write_name(&out, name_table_name(&state->statuses, statuses[i]));
	}
	for (int i = 0; i < state->shares.entries.count; i++)
		write_share(&out, state, shares[i], positions, cells);

	pfree(shares);
	pfree(statuses);
	pfree(positions);
	pfree(cells);
	return value_finish(&out, &share_usage_type);
}

UsageCursor
usage_cursor(const ShareUsage *usage)
{
	UsageCursor cursor = {usage->entries, value_end(usage), new_array(Span, usage->statuses)};

	for (int i = 0; i < usage->statuses; i++)
		cursor.statuses[i] = value_read_name(&cursor.next);
	return cursor;
}

bool
usage_next_share(UsageCursor *cursor)
{
	if (cursor->next == cursor->end)
		return false;
	cursor->share = value_read_name(&cursor->next);
	value_read(cursor->next, cursor->unread);
	return true;
}

bool
usage_next_status(UsageCursor *cursor)
{
	if (cursor->unread-- == 0)
		return false;
	CHECK_FOR_INTERRUPTS();
	value_read(cursor->next, cursor->status);
	value_read(cursor->next, cursor->jobs);
	exact_clear(&cursor->amount);
	cursor->next = exact_add_packed(&cursor->amount, cursor->next);
	return true;
}
