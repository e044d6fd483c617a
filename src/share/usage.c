/* Adding usage up, and its stored form. */
#include "share/usage.h"

#include "common/int.h"
#include "common/short_names.h"
#include "port/pg_bitutils.h"

/* The first few statuses to come have a cell for every share. Later ones are hashed. */
#define DENSE_STATUSES 8

/*
 * With many shares nearly every row misses the processor's cache twice: at its name and at its
 * cell. So a row waits for this many others, and both are fetched while the server reads those.
 */
#define WAITING_ROWS 8

typedef struct UsageCell
{
	ExactSum amount;
	int64 jobs;
} UsageCell;

/* A difference may have an amount with no jobs, or the reverse. */
static inline bool
is_in_use(const UsageCell *cell)
{
	return cell->jobs != 0 || !exact_is_zero(&cell->amount);
}

StaticAssertDecl((sizeof(UsageCell) & (sizeof(UsageCell) - 1)) == 0,
				 "cells are aligned to their size, which must be a power of two");

typedef struct SparseCell
{
	UsageCell cell;
	int status;
	struct SparseCell *next; /* of the same share */
} SparseCell;

typedef struct PendingRow
{
	ShortName share; /* once its id is known, the length is 0 */
	double amount;
	int status;
	bool is_waiting;
} PendingRow;

struct UsageState
{
	NameTable shares; /* the payload is its first SparseCell */
	NameTable statuses;
	UsageCell *dense; /* by share, then status; aligned, so that no cell spans two cache lines */
	void *dense_block;
	int dense_shares;
	int dense_statuses;
	NameTable sparse; /* by the ids of share and status */
	ShortNames short_shares;
	ShortNames short_statuses;
	bool has_differences; /* so some cells may have come to nothing */
	uint32 arrivals;
	PendingRow waiting[WAITING_ROWS]; /* a ring, by arrival */
};

void *
usage_create(void)
{
	UsageState *state = palloc0(sizeof(UsageState));

	name_table_init(&state->shares, sizeof(SparseCell *));
	name_table_init(&state->statuses, 0);
	name_table_init(&state->sparse, sizeof(SparseCell));
	short_names_init(&state->short_shares, &state->shares);
	short_names_init(&state->short_statuses, &state->statuses);
	return state;
}

static UsageCell *
sparse_cell(UsageState *state, int share, int status)
{
	int key[] = {share, status};
	NameEntry *entry = name_table_enter(&state->sparse, (Span){(char *) key, sizeof(key)});
	SparseCell *cell = name_payload(&state->sparse, entry);
	SparseCell **first = name_payload(&state->shares, state->shares.entries.items[share]);

	/* A status that is hashed is never 0, so this cell is new. */
	if (cell->status == 0)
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
	void *block = new_array(UsageCell, (size_t) shares * statuses + 1);
	UsageCell *dense = (UsageCell *) TYPEALIGN(sizeof(UsageCell), block);

	for (int share = 0; share < state->dense_shares; share++)
		memcpy(&dense[(size_t) share * statuses], dense_cell(state, share, 0),
			   state->dense_statuses * sizeof(UsageCell));
	if (state->dense)
		pfree(state->dense_block);
	state->dense_block = block;
	state->dense = dense;
	state->dense_shares = shares;
	state->dense_statuses = statuses;
}

/* Call this in the state's memory context. It may move the dense cells. */
static inline UsageCell *
cell_of(UsageState *state, int share, int status)
{
	if (unlikely(!has_dense_cell(state, share, status)))
	{
		if (status >= DENSE_STATUSES)
			return sparse_cell(state, share, status);
		grow_dense(state);
	}
	return dense_cell(state, share, status);
}

static pg_noinline void
report_too_many_jobs(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("a count of jobs is out of range for type bigint"));
}

static inline void
count_jobs(UsageCell *cell, int64 jobs)
{
	if (unlikely(pg_add_s64_overflow(cell->jobs, jobs, &cell->jobs)))
		report_too_many_jobs();
}

/* A row's first step: its share's id, by which its cell is fetched. */
static pg_attribute_always_inline void
locate_row(UsageState *state, PendingRow *row)
{
	if (likely(row->share.length != 0))
		row->share.id = short_names_id(&state->short_shares, &state->shares, &row->share);
	row->share.length = 0;
	if (likely(has_dense_cell(state, row->share.id, row->status)))
		__builtin_prefetch(dense_cell(state, row->share.id, row->status));
}

static pg_attribute_always_inline void
book_row(UsageState *state, PendingRow *row)
{
	if (unlikely(!row->is_waiting))
		return;

	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	UsageCell *cell = cell_of(state, row->share.id, row->status);

	count_jobs(cell, 1);
	exact_add(&cell->amount, row->amount);
	MemoryContextSwitchTo(caller);
}

static void
book_waiting_rows(UsageState *state)
{
	for (PendingRow *row = state->waiting; row < state->waiting + WAITING_ROWS; row++)
	{
		locate_row(state, row);
		book_row(state, row);
		row->is_waiting = false;
	}
}

void
usage_add(UsageState *state, Span share, Span status, double amount)
{
	if (unlikely(!isfinite(amount)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("share %s has a job with amount %s", quoted(share), float_text(amount)),
				errhint("An amount must be a finite number or NULL."));

	uint32 arrival = state->arrivals++;
	PendingRow *row = &state->waiting[arrival % WAITING_ROWS];
	ShortName key = {0};

	/* First, so that the rest is done while its slot is fetched. */
	short_names_announce(&state->short_shares, &state->shares, share, &key);
	book_row(state, row);
	row->is_waiting = true;
	row->amount = amount;
	row->share = key;
	row->status = short_names_enter(&state->short_statuses, &state->statuses, status);
	locate_row(state, &state->waiting[(arrival + WAITING_ROWS / 2) % WAITING_ROWS]);
}

/* Returns whether the cell was not in use. */
static bool
add_sum(UsageState *state, int share, int status, const ExactSum *amount, int64 jobs)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	UsageCell *cell = cell_of(state, share, status);
	bool is_new = !is_in_use(cell);

	count_jobs(cell, jobs);
	exact_merge(&cell->amount, amount);
	state->has_differences |= jobs <= 0;
	MemoryContextSwitchTo(caller);
	return is_new;
}

bool
usage_add_entry(UsageState *state, Span share, Span status, const ExactSum *amount, int64 jobs)
{
	return add_sum(state, name_table_id(&state->shares, share),
				   short_names_enter(&state->short_statuses, &state->statuses, status), amount,
				   jobs);
}

static void
take_sum(UsageState *state, int share, int status, const ExactSum *amount, int64 jobs)
{
	ExactSum opposite = {0};

	if (jobs == PG_INT64_MIN)
		report_too_many_jobs();
	exact_subtract(&opposite, amount);
	add_sum(state, share, status, &opposite, -jobs);
	exact_clear(&opposite);
}

static void
combine(UsageState *state, const ShareUsage *usage, bool subtracts)
{
	UsageCursor entry = usage_cursor(usage);
	int *ids = new_array(int, usage->statuses);

	for (int i = 0; i < usage->statuses; i++)
		ids[i] = name_table_enter(&state->statuses, entry.statuses[i])->id;
	while (usage_next_share(&entry))
	{
		int share = name_table_id(&state->shares, entry.share);

		while (usage_next_status(&entry))
			if (subtracts)
				take_sum(state, share, ids[entry.status], &entry.amount, entry.jobs);
			else
				add_sum(state, share, ids[entry.status], &entry.amount, entry.jobs);
	}
}

void
usage_merge(void *state, const void *usage)
{
	combine(state, usage, false);
}

void
usage_subtract(UsageState *state, const ShareUsage *usage)
{
	combine(state, usage, true);
}

/* One of a share's cells on its way out. */
typedef struct StatusCell
{
	int32 position; /* of its status: first its id, and then its place in the value */
	const UsageCell *cell;
} StatusCell;

#define ST_SORT sort_cells
#define ST_ELEMENT_TYPE StatusCell
#define ST_COMPARE(a, b) ((a)->position - (b)->position)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* `cells` is room for one of each status. Returns how many are in use. */
static int32
gather_cells(const UsageState *state, const NameEntry *share, StatusCell *cells)
{
	SparseCell **first = name_payload(&state->shares, share);
	int32 count = 0;

	CHECK_FOR_INTERRUPTS();
	for (int status = 0; has_dense_cell(state, share->id, status); status++)
		if (is_in_use(dense_cell(state, share->id, status)))
			cells[count++] = (StatusCell){status, dense_cell(state, share->id, status)};
	for (const SparseCell *sparse = *first; sparse; sparse = sparse->next)
		if (is_in_use(&sparse->cell))
			cells[count++] = (StatusCell){sparse->status, &sparse->cell};
	return count;
}

/* Equal values have equal bytes, so a status that came to nothing is not written. Returns their places, by id. */
static int *
write_statuses(StringInfo out, const UsageState *state, StatusCell *cells)
{
	int all = state->statuses.entries.count, written = 0;
	NameEntry **statuses = name_table_sorted(&state->statuses);
	int *positions = new_array(int, all);
	bool *is_used = new_array(bool, all);

	for (int i = 0; state->has_differences && i < state->shares.entries.count; i++)
		for (int count = gather_cells(state, state->shares.entries.items[i], cells); count > 0;
			 count--)
			is_used[cells[count - 1].position] = true;
	for (int i = 0; i < all; i++)
		if (!state->has_differences || is_used[statuses[i]->id])
		{
			positions[statuses[i]->id] = written++;
			value_write_name(out, name_table_name(&state->statuses, statuses[i]));
		}
	((ShareUsage *) out->data)->statuses = written;
	pfree(statuses);
	pfree(is_used);
	return positions;
}

static void
write_share(StringInfo out, const UsageState *state, const NameEntry *share, const int *positions,
			StatusCell *cells)
{
	int32 count = gather_cells(state, share, cells);

	if (count == 0)
		return;
	for (int i = 0; i < count; i++)
		cells[i].position = positions[cells[i].position];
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
	StringInfoData out;

	book_waiting_rows(state);
	value_begin(&out, offsetof(ShareUsage, entries));

	NameEntry **shares = name_table_sorted(&state->shares);
	StatusCell *cells = new_array(StatusCell, state->statuses.entries.count);
	int *positions = write_statuses(&out, state, cells);

	for (int i = 0; i < state->shares.entries.count; i++)
	{
		int last = state->shares.entries.count - 1;
		const NameEntry *soon = shares[Min(i + WAITING_ROWS, last)];

		/* As for rows: fetch a later share's name, and the cells of one whose name has come. */
		__builtin_prefetch(shares[Min(i + 2 * WAITING_ROWS, last)]);
		for (int status = 0; has_dense_cell(state, soon->id, status); status += 2)
			__builtin_prefetch(dense_cell(state, soon->id, status));
		write_share(&out, state, shares[i], positions, cells);
	}

	pfree(shares);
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
	if (cursor->unread == 0)
		return false;
	CHECK_FOR_INTERRUPTS();
	cursor->unread--;
	value_read(cursor->next, cursor->status);
	value_read(cursor->next, cursor->jobs);
	exact_clear(&cursor->amount);
	cursor->next = exact_add_packed(&cursor->amount, cursor->next);
	return true;
}
