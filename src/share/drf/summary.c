/* Adding resources up by share and kind, and the stored form of that. */
#include "share/drf/summary.h"

#include "common/int.h"
#include "common/short_names.h"

/* Rows wait in a batch, so that their misses of the processor's cache overlap. */
#define BATCH_ROWS 64

#define CORE_SETS (1 << CORE_RESOURCES)

/* The core resources in byte order of their names. */
static const CoreResource cores_by_name[] = {RESOURCE_CPU, RESOURCE_GPU, RESOURCE_MEMORY,
											 RESOURCE_SCRATCH};

/*
 * One cache line. Its total is `core`, which plain rows add to, plus `sums`.
 * simplehash.h's status byte would make it two, and a report 6% slower: all of bench/dominant's margin.
 */
typedef struct KindCell
{
	int32 share;
	int32 kind;
	int64 jobs; /* 0 in a free slot */
	int64 core[CORE_RESOURCES];
	ExactSum *sums; /* by the kind's resources; NULL until one is needed */
} pg_attribute_aligned(64) KindCell;

typedef struct BatchRow
{
	ShortName share; /* any other name has length 0, and its id already */
	int kind;
	int64 core[CORE_RESOURCES];
} BatchRow;

struct ResourceSums
{
	NameTable shares;
	NameTable statuses; /* the payload is, for each set of core resources, its kind plus one */
	NameTable kinds; /* by the status's id and the resources' names; the payload is the JobKind */
	ShortNames short_shares;
	ShortNames short_statuses;
	KindCell *cells; /* open addressing, at most three quarters full */
	void *cell_block;
	size_t mask;
	size_t cell_count;
	int waiting;
	BatchRow batch[BATCH_ROWS];
};

static void
allocate_cells(ResourceSums *state, size_t slots)
{
	state->cell_block = MemoryContextAllocExtended(
		state->shares.context, (slots + 1) * sizeof(KindCell), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	state->cells = (KindCell *) TYPEALIGN(sizeof(KindCell), state->cell_block);
	state->mask = slots - 1;
}

void *
sums_create(void)
{
	ResourceSums *state = palloc0(sizeof(ResourceSums));

	name_table_init(&state->shares, 0);
	name_table_init(&state->statuses, CORE_SETS * sizeof(int));
	name_table_init(&state->kinds, sizeof(JobKind));
	short_names_init(&state->short_shares, &state->shares);
	short_names_init(&state->short_statuses, &state->statuses);
	allocate_cells(state, 8);
	return state;
}

static inline size_t
home_of(const ResourceSums *state, int share, int kind)
{
	return name_mix((uint64) share << 32 | (uint32) kind) & state->mask;
}

/* Its slot, or the free one where it belongs. */
static inline KindCell *
find_cell(const ResourceSums *state, int share, int kind)
{
	for (size_t slot = home_of(state, share, kind);; slot = (slot + 1) & state->mask)
	{
		KindCell *cell = &state->cells[slot];

		if (cell->jobs == 0 || (cell->share == share && cell->kind == kind))
			return cell;
	}
}

static pg_noinline KindCell *
add_cell(ResourceSums *state, int share, int kind)
{
	if (4 * ++state->cell_count > 3 * state->mask)
	{
		const KindCell *old = state->cells, *end = old + state->mask + 1;
		void *block = state->cell_block;

		allocate_cells(state, 2 * (state->mask + 1));
		for (; old < end; old++)
			if (old->jobs != 0)
				*find_cell(state, old->share, old->kind) = *old;
		pfree(block);
	}

	KindCell *cell = find_cell(state, share, kind);

	*cell = (KindCell){share, kind};
	return cell;
}

/* Count some jobs in their cell, which is good until the next call. */
static inline KindCell *
count_jobs(ResourceSums *state, int share, int kind, int64 jobs)
{
	KindCell *cell = find_cell(state, share, kind);

	if (unlikely(cell->jobs == 0))
		cell = add_cell(state, share, kind);
	if (unlikely(pg_add_s64_overflow(cell->jobs, jobs, &cell->jobs)))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("a count of jobs is out of range for type bigint"));
	return cell;
}

static const JobKind *
kind_at(const ResourceSums *state, int kind)
{
	return name_payload(&state->kinds, state->kinds.entries.items[kind]);
}

/* Call this in the state's memory context, as the two that follow. */
static ExactSum *
sums_of(const ResourceSums *state, KindCell *cell)
{
	if (cell->sums == NULL)
		cell->sums = new_array(ExactSum, kind_at(state, cell->kind)->resources.count);
	return cell->sums;
}

static void
add_core(const JobKind *kind, const int64 *core, ExactSum *sums)
{
	for (int i = 0; i < kind->resources.count; i++)
	{
		CoreResource which = resource_core(kind->resources.items[i]);

		if (which < CORE_RESOURCES)
			exact_add_scaled(&sums[i], core[which], 0);
	}
}

static pg_noinline void
make_room(ResourceSums *state, KindCell *cell)
{
	add_core(kind_at(state, cell->kind), cell->core, sums_of(state, cell));
	memset(cell->core, 0, sizeof(cell->core));
}

/* The names are not kept. */
static int
kind_of(ResourceSums *state, int status, Strings resources)
{
	StringInfoData key;

	initStringInfo(&key);
	value_write(&key, status);
	for (int i = 0; i < resources.count; i++)
		value_append(&key, resources.items[i], (int) strlen(resources.items[i]) + 1);

	int known = state->kinds.entries.count;
	NameEntry *entry = name_table_enter(&state->kinds, (Span){key.data, key.len});

	pfree(key.data);
	if (entry->id < known)
		return entry->id;

	JobKind *kind = name_payload(&state->kinds, entry);
	const char *name = entry->name + sizeof(status);

	kind->status = name_table_name(&state->statuses, state->statuses.entries.items[status]);
	kind->resources =
		(Strings){MemoryContextAlloc(state->kinds.context, resources.count * sizeof(char *)),
				  resources.count};
	for (int i = 0; i < resources.count; name += strlen(name) + 1)
		kind->resources.items[i++] = name;
	return entry->id;
}

static pg_noinline void
add_batch(ResourceSums *state)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	BatchRow *end = state->batch + state->waiting;

	for (BatchRow *row = state->batch; row < end; row++)
	{
		if (likely(row->share.length != 0))
			row->share.id = short_names_id(&state->short_shares, &state->shares, &row->share);
		__builtin_prefetch(&state->cells[home_of(state, row->share.id, row->kind)]);
	}
	for (const BatchRow *row = state->batch; row < end; row++)
	{
		KindCell *cell = count_jobs(state, row->share.id, row->kind, 1);
		uint64 any = 0;

		/* No amount is negative, so the sign bit shows that the next might not fit. */
		for (int core = 0; core < CORE_RESOURCES; core++)
			any |= (uint64) cell->core[core] + (uint64) row->core[core];
		if (unlikely(any > PG_INT64_MAX))
			make_room(state, cell);
		for (int core = 0; core < CORE_RESOURCES; core++)
			cell->core[core] += row->core[core];
	}
	state->waiting = 0;
	MemoryContextSwitchTo(caller);
}

static pg_noinline int
core_kind(ResourceSums *state, int status, int set)
{
	const char *names[CORE_RESOURCES];
	int count = 0;

	for (int i = 0; i < CORE_RESOURCES; i++)
		if (set & 1 << cores_by_name[i])
			names[count++] = core_resource_names[cores_by_name[i]];
	return kind_of(state, status, (Strings){names, count});
}

void
sums_add_plain(ResourceSums *state, Span share, Span status, const int64 *core)
{
	BatchRow *row = &state->batch[state->waiting];
	int id = short_names_enter(&state->short_statuses, &state->statuses, status), set = 0;
	int *kinds = name_payload(&state->statuses, state->statuses.entries.items[id]);

	for (int i = 0; i < CORE_RESOURCES; i++)
	{
		row->core[i] = core[i];
		set |= (core[i] != 0) << i;
	}
	if (unlikely(kinds[set] == 0))
		kinds[set] = core_kind(state, id, set) + 1;
	row->kind = kinds[set] - 1;
	short_names_announce(&state->short_shares, &state->shares, share, &row->share);
	if (++state->waiting == BATCH_ROWS)
		add_batch(state);
}

/* The value's resources that are not 0, in order of name. Returns how many there are. */
static int
list_amounts(const Resources *value, const char **names, int64 *amounts)
{
	int count = 0, named = 0;

	for (int i = 0; i <= CORE_RESOURCES; i++)
	{
		const char *core = i < CORE_RESOURCES ? core_resource_names[cores_by_name[i]] : NULL;

		for (; named < value->named.count &&
			   (!core || strcmp(value->named.items[named].name, core) < 0);
			 named++)
		{
			names[count] = value->named.items[named].name;
			amounts[count++] = value->named.items[named].amount;
		}
		if (core && value->core[cores_by_name[i]] != 0)
		{
			names[count] = core;
			amounts[count++] = value->core[cores_by_name[i]];
		}
	}
	return count;
}

void
sums_add(ResourceSums *state, Span share, Span status, const Resources *value, double factor)
{
	const char *names[MAX_RESOURCE_NAMES + CORE_RESOURCES];
	int64 amounts[MAX_RESOURCE_NAMES + CORE_RESOURCES];
	int count = value ? list_amounts(value, names, amounts) : 0;
	int kind = kind_of(state, short_names_enter(&state->short_statuses, &state->statuses, status),
					   (Strings){names, count});
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	ExactSum *sums =
		sums_of(state, count_jobs(state, name_table_id(&state->shares, share), kind, 1));

	for (int i = 0; i < count; i++)
		exact_add_times(&sums[i], factor, amounts[i]);
	MemoryContextSwitchTo(caller);
}

static bool
add_sums(ResourceSums *state, int share, int kind, const ExactSum *sums, int64 jobs)
{
	MemoryContext caller = MemoryContextSwitchTo(state->shares.context);
	KindCell *cell = count_jobs(state, share, kind, jobs);

	for (int i = 0; i < kind_at(state, kind)->resources.count; i++)
		exact_merge(&sums_of(state, cell)[i], &sums[i]);
	MemoryContextSwitchTo(caller);
	return cell->jobs == jobs;
}

bool
sums_add_entry(ResourceSums *state, Span share, const JobKind *kind, const ExactSum *sums,
			   int64 jobs)
{
	return add_sums(state, name_table_id(&state->shares, share),
					kind_of(state, name_table_id(&state->statuses, kind->status), kind->resources),
					sums, jobs);
}

void
sums_merge(void *into, const void *value)
{
	ResourceSums *state = into;
	const ShareResources *summary = value;
	SummaryCursor entry = summary_cursor(summary);
	int *ids = new_array(int, summary->kinds);

	for (int i = 0; i < summary->kinds; i++)
		ids[i] = kind_of(state, name_table_id(&state->statuses, entry.kinds[i].status),
						 entry.kinds[i].resources);
	while (summary_next_share(&entry))
	{
		int share = name_table_id(&state->shares, entry.share);

		while (summary_next_kind(&entry))
			add_sums(state, share, ids[entry.kind], entry.sums, entry.jobs);
	}
}

/* The place of each id among the names in byte order. */
static int *
positions_of(NameEntry *const *sorted, int count)
{
	int *positions = new_array(int, count);

	for (int i = 0; i < count; i++)
		positions[sorted[i]->id] = i;
	return positions;
}

/* By status, with NULL last, and then by the names in their keys. */
static int
compare_kinds(const void *left, const void *right, void *status_positions)
{
	const NameEntry *a = *(NameEntry *const *) left, *b = *(NameEntry *const *) right;
	int statuses[2];

	memcpy(&statuses[0], a->name, sizeof(int));
	memcpy(&statuses[1], b->name, sizeof(int));
	if (statuses[0] != statuses[1])
		return three_way(((int *) status_positions)[statuses[0]],
						 ((int *) status_positions)[statuses[1]]);

	int order = memcmp(a->name, b->name, Min(a->length, b->length));

	return order != 0 ? order : three_way(a->length, b->length);
}

/* Returns their positions by id. */
static int *
write_kinds(StringInfo out, const ResourceSums *state)
{
	int count = state->kinds.entries.count;
	NameEntry **kinds = name_table_sorted(&state->kinds);

	qsort_interruptible(
		kinds, count, sizeof(NameEntry *), compare_kinds,
		positions_of(name_table_sorted(&state->statuses), state->statuses.entries.count));
	((ShareResources *) out->data)->kinds = count;
	for (int i = 0; i < count; i++)
	{
		const JobKind *kind = kind_at(state, kinds[i]->id);

		value_write_name(out, kind->status);
		value_write(out, kind->resources.count);
		for (int k = 0; k < kind->resources.count; k++)
			value_write_name(out, span_of(kind->resources.items[k]));
	}
	return positions_of(kinds, count);
}

/* A cell on its way out. */
typedef struct PlacedCell
{
	int32 share; /* these two are positions */
	int32 kind;
	const KindCell *cell;
} PlacedCell;

#define ST_SORT sort_cells
#define ST_ELEMENT_TYPE PlacedCell
#define ST_COMPARE(a, b)                                                                           \
	((a)->share != (b)->share ? (a)->share - (b)->share : (a)->kind - (b)->kind)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
write_cell(StringInfo out, const ResourceSums *state, const PlacedCell *placed)
{
	const KindCell *cell = placed->cell;
	const JobKind *kind = kind_at(state, cell->kind);

	CHECK_FOR_INTERRUPTS();
	value_write(out, placed->kind);
	value_write(out, cell->jobs);
	for (int i = 0; i < kind->resources.count; i++)
	{
		ExactSum sum = {0};

		add_core(&(JobKind){.resources = {&kind->resources.items[i], 1}}, cell->core, &sum);
		if (cell->sums)
			exact_merge(&sum, &cell->sums[i]);
		exact_pack(out, &sum);
		exact_clear(&sum);
	}
}

void *
sums_flatten(void *from)
{
	ResourceSums *state = from;
	StringInfoData out;

	add_batch(state);
	value_begin(&out, offsetof(ShareResources, entries));

	MemoryContext scratch = scratch_context(), caller = MemoryContextSwitchTo(scratch);
	NameEntry **shares = name_table_sorted(&state->shares);
	const int *share_positions = positions_of(shares, state->shares.entries.count);
	const int *kind_positions = write_kinds(&out, state);
	PlacedCell *cells = new_array(PlacedCell, state->cell_count), *end = cells;

	for (const KindCell *cell = state->cells; cell <= state->cells + state->mask; cell++)
		if (cell->jobs != 0)
			*end++ = (PlacedCell){share_positions[cell->share], kind_positions[cell->kind], cell};
	sort_cells(cells, end - cells);
	while (cells < end)
	{
		int32 count = 1;

		while (cells + count < end && cells[count].share == cells->share)
			count++;
		value_write_name(&out, name_table_name(&state->shares, shares[cells->share]));
		value_write(&out, count);
		for (; count > 0; count--)
			write_cell(&out, state, cells++);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return value_finish(&out, &share_resources_type);
}
